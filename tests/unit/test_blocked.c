/* test_blocked.c: the folds that work a block or a tile at a time, against their definitions.
 * An array of CELLS takes the item-by-item path. */
#include "fold/fold.h"
#include "numeric/numeric.h"
#include "structure/structure.h"
#include "support.h"

enum { TRIALS = 120 };

static Cell unpacked(const Cell *array)
{
    return array_converted(engine, cell_share(array), RPT_CELLS);
}

/* Whole numbers of either sign and up to so many bits. If the type allows they are then divided by
 * `divisor`: by 4, sums are exact in any order, and by 7 they are not. */
static Cell random_numbers(RavelType type, Shape shape, int bits, double divisor)
{
    if (type == RPT_BOOL)
        return random_array(type, &shape);
    Cell z = array_new(engine, type, &shape);
    size_t parts = shape_count(&shape) * (type == RPT_COMPLEX ? 2 : 1);

    bits = (int)min_size(bits, 8 * type_bytes(type));
    for (size_t i = 0; i < parts; i++) {
        int64_t whole = (int64_t)random_word() >> (64 - bits);
        if (type_is_integer(type))
            ravel_store_integer(ravel_to_fill(&z), type, i, whole);
        else
            ((double *)ravel_to_fill(&z))[i] = (double)whole / divisor;
    }
    return z;
}

START_TEST(moving_folds_follow_their_definition)
{
    static const ScalarId ids[] = {SCALAR_ADD, SCALAR_ADD, SCALAR_MAXIMUM, SCALAR_MINIMUM};

    for (int trial = 0; trial < TRIALS; trial++) {
        Function f = function_of_scalar(ids[random_below(COUNT_OF(ids))]);
        RavelType type = random_below(RPT_COMPLEX);
        size_t width = 2 + random_below(trial % 4 ? 9 : 90);
        size_t length = width + random_below(trial % 5 ? 40 : 1200);
        size_t others = 1 + 20000 / (length * width);
        size_t inner = random_below(2) ? 1 : 1 + random_below(others);
        Shape shape = {3, {1 + others / inner, length, inner}};
        int most_bits = type == RPT_FLOAT64 ? 30 : 64; /* Sums of the largest integers overflow. */
        int bits = most_bits - (int)random_below(trial % 2 ? most_bits : 3);
        OWNED Cell b = random_numbers(type, shape, bits, width < 64 ? 7 : 4);
        Cell axis = cell_integer(engine->io + 1);
        Cell a = cell_integer(trial % 3 ? (int64_t)width : -(int64_t)width);
        assert_same(reduce_windows(engine, &f, &axis, false, a, cell_share(&b)),
                    reduce_windows(engine, &f, &axis, false, a, unpacked(&b)));
    }
}
END_TEST

/* One side is long, or all are middling. */
static Shape random_sizes(void)
{
    if (random_below(8) == 0)
        return (Shape){3, {24 + random_below(9), 24 + random_below(9), 24 + random_below(20)}};
    Shape sizes = {3, {1 + random_below(13), 1 + random_below(13), 1 + random_below(3)}};
    sizes.axis[random_below(3)] = 1 + random_length(600);
    return sizes;
}

START_TEST(products_of_every_shape_follow_their_definition)
{
    Function add = function_of_scalar(SCALAR_ADD);
    Function multiply = function_of_scalar(SCALAR_MULTIPLY);
    Function minimum = function_of_scalar(SCALAR_MINIMUM);

    for (int trial = 0; trial < TRIALS; trial++) {
        Shape sizes = random_sizes();
        RavelType types[] = {random_below(RPT_COMPLEX + 1), random_below(RPT_COMPLEX + 1)};
        bool is_usual = trial % 4 || type_wider(types[0], types[1]) == RPT_COMPLEX;
        const Function *f = is_usual ? &add : &minimum;
        const Function *g = is_usual ? &multiply : &add;
        int bits = 2 + (int)random_below(16);
        OWNED Cell a =
            random_numbers(types[0], (Shape){2, {sizes.axis[0], sizes.axis[1]}}, bits, 4);
        OWNED Cell b =
            random_numbers(types[1], (Shape){2, {sizes.axis[1], sizes.axis[2]}}, bits, 4);
        OWNED Cell expected = inner_product(engine, f, g, unpacked(&a), cell_share(&b));
        assert_same(inner_product(engine, f, g, cell_share(&a), cell_share(&b)),
                    cell_share(&expected));

        OWNED Cell turned = transpose(engine, cell_share(&a));
        Cell z = transposed_product(engine, f, g, &turned, &b, true);
        if (!cell_is_none(&z))
            assert_same(z, cell_share(&expected));
        cell_replace(&turned, transpose(engine, cell_share(&b)));
        z = transposed_product(engine, f, g, &a, &turned, false);
        if (!cell_is_none(&z))
            assert_same(z, cell_share(&expected));
    }
}
END_TEST

/* Digits and radices are small enough for most results to fit INT32 or INT64. */
START_TEST(digits_are_weighed_as_defined)
{
    Function add = function_of_scalar(SCALAR_ADD);
    Function multiply = function_of_scalar(SCALAR_MULTIPLY);

    for (int trial = 0; trial < TRIALS / 2; trial++) {
        size_t digits = 1 + random_below(trial % 3 ? 9 : 50);
        OWNED Cell a = random_numbers(RPT_INT8, (Shape){1, {random_below(2) ? digits : 1}},
                                      digits > 9 ? 2 : 6, 1);
        OWNED Cell b =
            random_numbers(random_below(RPT_INT64), (Shape){2, {digits, random_length(2200)}},
                           1 + (int)random_below(12), 1);
        assert_same(decode(engine, cell_share(&a), cell_share(&b)),
                    decode(engine, cell_share(&a), unpacked(&b)));

        OWNED Cell rows = transpose(engine, cell_share(&b));
        assert_same(inner_product(engine, &add, &multiply, cell_share(&rows), cell_share(&a)),
                    inner_product(engine, &add, &multiply, unpacked(&rows), cell_share(&a)));
    }
}
END_TEST

SUITE(blocked)
{
    add_test_on_each_set(tests, moving_folds_follow_their_definition);
    add_test_on_each_set(tests, products_of_every_shape_follow_their_definition);
    add_test_on_each_set(tests, digits_are_weighed_as_defined);
}
