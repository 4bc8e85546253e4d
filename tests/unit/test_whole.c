/* test_whole.c: whole numbers give the same answers in a ravel of floats as in one of integers. */
#include "numeric/numeric.h"
#include "operator/operator.h"
#include "scalar/hook.h"
#include "scalar/whole.h"
#include "support.h"

enum { ROUNDS = 600 };

/* The same numbers in two ravel types. */
typedef struct {
    Cell integers, floats;
} Twins;

static void twins_release(Twins *twins)
{
    cell_release(&twins->integers);
    cell_release(&twins->floats);
}
#define TWINS __attribute__((cleanup(twins_release))) Twins

static Twins random_twins(Shape shape, int most_bits)
{
    int bits = random_below(2) ? most_bits : 1 + (int)random_below(most_bits);
    bool has_signs = random_below(2);
    Twins twins = {array_new(engine, RPT_INT64, &shape), array_new(engine, RPT_FLOAT64, &shape)};

    for (size_t i = 0; i < shape_count(&shape); i++) {
        int64_t size = (int64_t)(random_word() >> (64 - bits));
        Cell item = cell_integer(has_signs && random_below(2) ? -size : size);
        ravel_store(ravel_to_fill(&twins.integers), RPT_INT64, i, item);
        ravel_store(ravel_to_fill(&twins.floats), RPT_FLOAT64, i, item);
    }
    return twins;
}

/* Takes both. Integers must be the very same. Floats, which come of overflow, may be rounded apart.
 */
static void assert_same_integers(const char *what, Cell from_floats, Cell from_integers)
{
    OWNED Cell actual = from_floats;
    OWNED Cell expected = from_integers;

    ck_assert_msg(cell_failed(&actual) == cell_failed(&expected), "%s: only one fails", what);
    if (cell_failed(&expected))
        return;
    View got = cell_view(&actual);
    View wanted = cell_view(&expected);
    ck_assert(same_shape(&got, &wanted));
    for (size_t i = 0; i < wanted.count; i++) {
        OWNED Cell x = view_item(engine, &got, i);
        OWNED Cell y = view_item(engine, &wanted, i);
        if (cell_is_integer(&y) && !(is_whole(&x) && whole_of(&x) == whole_of(&y)))
            ck_abort_msg("%s: %.17g is not the integer %.17g", what, cell_real_of(&x),
                         cell_real_of(&y));
    }
}

static const Cell *either(const Twins *twins)
{
    return random_below(4) ? &twins->floats : &twins->integers;
}

START_TEST(scalar_functions_see_integers)
{
    for (int round = 0; round < 3 * ROUNDS; round++) {
        const ScalarFunction *f = &scalar_functions[random_below(SCALAR_COUNT)];
        if (!f->dyadic || f->id == SCALAR_LOGARITHM || f->id == SCALAR_BINOMIAL)
            f = round % 2 ? &floor_quotient_function : &scalar_functions[SCALAR_MULTIPLY];
        Shape shape = {1, {1 + random_length(300)}};
        bool is_wide = random_below(4) == 0;
        TWINS a = random_twins(random_below(3) ? shape : (Shape){1, {1}}, is_wide ? 62 : 33);
        TWINS b = random_twins(shape, f->id == SCALAR_POWER ? 3 : 33);
        const Cell *left = is_wide ? &a.integers : either(&a);
        assert_same_integers(f->glyph, eval_VV(engine, f, cell_share(left), cell_share(&b.floats)),
                             eval_VV(engine, f, cell_share(&a.integers), cell_share(&b.integers)));
    }
}
END_TEST

static Cell folded(int how, const Function *f, bool first_axis, const Cell *b)
{
    if (how == 0)
        return reduce(engine, f, NULL, first_axis, cell_share(b));
    if (how == 1)
        return scan(engine, f, NULL, first_axis, cell_share(b));
    return reduce_windows(engine, f, NULL, first_axis, cell_integer(how), cell_share(b));
}

START_TEST(folds_see_integers)
{
    static const ScalarId ids[] = {SCALAR_ADD, SCALAR_ADD, SCALAR_SUBTRACT, SCALAR_MULTIPLY};

    for (int round = 0; round < ROUNDS; round++) {
        ScalarId id = ids[random_below(COUNT_OF(ids))];
        Function f = function_of_scalar(id);
        Shape shape = {1 + (int)random_below(2), {2 + random_length(140), 2 + random_length(5)}};
        TWINS b = random_twins(shape, id == SCALAR_MULTIPLY ? 14 : 33);
        bool first_axis = random_below(2);
        int how = (int)random_below(random_below(4) ? 2 : 40);
        assert_same_integers(scalar_functions[id].glyph, folded(how, &f, first_axis, &b.floats),
                             folded(how, &f, first_axis, &b.integers));
    }
}
END_TEST

START_TEST(products_see_integers)
{
    static const ScalarId pairs[][2] = {{SCALAR_ADD, SCALAR_MULTIPLY},
                                        {SCALAR_MAXIMUM, SCALAR_MULTIPLY},
                                        {SCALAR_MINIMUM, SCALAR_ADD}};

    for (int round = 0; round < ROUNDS; round++) {
        const ScalarId *pair = pairs[random_below(COUNT_OF(pairs))];
        Function f = function_of_scalar(pair[0]);
        Function g = function_of_scalar(pair[1]);
        size_t depth = 1 + random_length(40);
        TWINS a = random_twins((Shape){2, {1 + random_length(9), depth}}, 33);
        TWINS b = random_twins((Shape){2, {depth, 1 + random_length(9)}}, round % 2 ? 24 : 33);
        assert_same_integers(
            "inner product",
            inner_product(engine, &f, &g, cell_share(either(&a)), cell_share(&b.floats)),
            inner_product(engine, &f, &g, cell_share(&a.integers), cell_share(&b.integers)));
    }
}
END_TEST

SUITE(whole)
{
    tcase_add_test(tests, scalar_functions_see_integers);
    tcase_add_test(tests, folds_see_integers);
    tcase_add_test(tests, products_see_integers);
}
