/* test_operator.c: holds the operators' packed paths to their item-by-item definitions, which they
 * follow when the operand is a function that they know nothing about. */
#include "support.h"
#include "syntax/glyph.h"

#include "fold/running.h"
#include "operator/operator.h"
#include "structure/structure.h"

/* One primitive twice: as the operators know it, and behind a call that they cannot see into. */
typedef struct {
    Primitive primitive;
    Function known, opaque;
} TwinOperand;

static Cell forward_monadic(Engine *engine, const Function *self, Cell b)
{
    return primitive_monadic(engine, self->context, NULL, b);
}

static Cell forward_dyadic(Engine *engine, const Function *self, Cell a, Cell b)
{
    return primitive_dyadic(engine, self->context, NULL, a, b);
}

static void make_operand(TwinOperand *f, Primitive primitive)
{
    f->primitive = primitive;
    f->known = function_of_primitive(&f->primitive);
    f->opaque = (Function){forward_monadic, forward_dyadic, .context = &f->primitive};
}

static void scalar_operand(TwinOperand *f, ScalarId id)
{
    make_operand(f, primitive_table[id]);
}

#define ONE_OF(...) \
    ((const int[]){__VA_ARGS__})[random_below(sizeof((int[]){__VA_ARGS__}) / sizeof(int))]

static ScalarId random_comparison(void)
{
    return ONE_OF(SCALAR_LESS, SCALAR_LESS_EQUAL, SCALAR_EQUAL, SCALAR_GREATER,
                  SCALAR_GREATER_EQUAL, SCALAR_UNEQUAL);
}

/* Mostly one that has a kernel, and never one that rounds. */
static ScalarId random_function(RavelType type)
{
    if (type == RPT_BOOL && random_below(3))
        return ONE_OF(SCALAR_AND, SCALAR_OR, SCALAR_NAND, SCALAR_NOR, SCALAR_POWER, SCALAR_BINOMIAL,
                      SCALAR_RESIDUE, SCALAR_BIT_UNEQUAL, SCALAR_EQUAL, SCALAR_UNEQUAL,
                      random_comparison(), random_comparison());
    return ONE_OF(SCALAR_ADD, SCALAR_ADD, SCALAR_SUBTRACT, SCALAR_MULTIPLY, SCALAR_MAXIMUM,
                  SCALAR_MINIMUM, random_comparison());
}

static RavelType random_type(void)
{
    return ONE_OF(RPT_BOOL, RPT_BOOL, RPT_INT8, RPT_INT16, RPT_INT32, RPT_INT64, RPT_FLOAT64,
                  RPT_FLOAT64, random_below(RPT_CELLS));
}

static RavelType bits_or_any_real(void)
{
    bool wants_bits = random_below(2) == 0;
    RavelType type = random_below(RPT_COMPLEX);
    return wants_bits ? RPT_BOOL : type;
}

/* Items whose sums, or products, are exact in any order. Bits may be very sparse or very dense. */
static Cell exact_array(RavelType type, const Shape *shape, bool products)
{
    Cell z = random_array(type, shape);
    size_t rarity = ONE_OF(2, 2, 20, 2000);
    bool usual = random_below(2);
    size_t most_bits = type == RPT_INT64 ? 44 : 24;
    int bits = 1 + random_below(products ? 1 : most_bits);

    for (size_t i = 0; shape->rank && type_is_numeric(type) && i < shape_count(shape); i++) {
        int64_t small = (int64_t)random_word() >> (63 - bits);
        if (products && (small == 0 || small == -2) && random_below(50))
            small = 1;
        if (type == RPT_BOOL)
            bit_set(ravel_to_fill(&z), i, usual ^ (random_below(rarity) == 0));
        else if (type == RPT_COMPLEX)
            ((Complex *)ravel_to_fill(&z))[i] = i % 3 ? CMPLX(small, 0) : CMPLX(0, small | 1);
        else if (type == RPT_FLOAT64)
            ((double *)ravel_to_fill(&z))[i] = (double)small / (products ? 1 : 4);
        else if (products || type == RPT_INT64)
            ravel_store(ravel_to_fill(&z), type, i, cell_integer(small));
    }
    return z;
}

/* Some axes are long and some short, with about `room` items at most. */
static Shape random_shape(int rank, size_t room)
{
    Shape shape = {rank};

    for (int i = 0, first = random_below(3); i < rank; i++) {
        size_t length = 1 + (random_below(3) ? random_length(room - 1) : random_below(4));
        shape.axis[(first + i) % rank] = length;
        room = max_size(room / length, 1);
    }
    return shape;
}

START_TEST(reduce_follows_its_definition)
{
    for (int trial = 0; trial < 4000; trial++) {
        RavelType type = random_type();
        ScalarId id = random_function(type);
        Shape shape = random_shape(1 + random_below(3), trial % 100 ? 3000 : 140000);
        OWNED Cell b = exact_array(type, &shape, id == SCALAR_MULTIPLY);
        Cell axis = cell_integer(1 + random_below(shape.rank));
        const Cell *given = random_below(2) ? &axis : NULL;
        TwinOperand f;
        scalar_operand(&f, id);
        assert_same(reduce(engine, &f.known, given, trial % 2, cell_share(&b)),
                    reduce(engine, &f.opaque, given, trial % 2, cell_share(&b)));
    }
}

START_TEST(short_reductions_round_and_overflow_as_defined)
{
    for (int trial = 0; trial < 4000; trial++) {
        Shape shape = {2, {1 + random_below(40), 1 + random_below(trial % 3 ? 5 : 40)}};
        OWNED Cell b = random_array(ONE_OF(RPT_INT64, RPT_FLOAT64, RPT_INT8), &shape);
        TwinOperand f;
        scalar_operand(&f, ONE_OF(SCALAR_ADD, SCALAR_SUBTRACT, SCALAR_MAXIMUM, SCALAR_BIT_OR));
        if (cell_view(&b).type == RPT_FLOAT64 && f.primitive.scalar->id != SCALAR_BIT_OR)
            b = eval_VV(engine, &scalar_functions[SCALAR_MULTIPLY], cell_move(&b),
                        cell_float(trial % 4 ? 0.1 : 3e296));
        assert_same(reduce(engine, &f.known, NULL, trial % 2, cell_share(&b)),
                    reduce(engine, &f.opaque, NULL, trial % 2, cell_share(&b)));
    }
}

/* Enough rows to fill many registers and words, and no more than leave a ragged end. */
START_TEST(many_short_rows_follow_their_definitions)
{
    for (int trial = 0; trial < 200; trial++) {
        RavelType type = bits_or_any_real();
        Shape shape = {
            2, {128 + random_below(trial % 4 ? 40 : 400), 2 + random_below(trial % 8 ? 20 : 200)}};
        OWNED Cell b = exact_array(type, &shape, false);
        TwinOperand f;
        scalar_operand(&f, type != RPT_BOOL
                               ? ONE_OF(SCALAR_ADD, SCALAR_SUBTRACT, SCALAR_MAXIMUM, SCALAR_MINIMUM)
                               : ONE_OF(SCALAR_ADD, SCALAR_AND, SCALAR_OR, random_comparison()));
        assert_same(reduce(engine, &f.known, NULL, false, cell_share(&b)),
                    reduce(engine, &f.opaque, NULL, false, cell_share(&b)));
        Cell cells = array_converted(engine, cell_share(&b), RPT_CELLS);
        assert_same(scan(engine, &f.known, NULL, trial % 3 == 0, cell_share(&b)),
                    scan(engine, &f.known, NULL, trial % 3 == 0, cells));
    }
}

START_TEST(windows_follow_their_definition)
{
    for (int trial = 0; trial < 2500; trial++) {
        RavelType type = random_type();
        ScalarId id = random_function(type);
        Shape shape = random_shape(1 + random_below(3), 500);
        OWNED Cell b = exact_array(type, &shape, id == SCALAR_MULTIPLY);
        int along = random_below(shape.rank);
        Cell axis = cell_integer(1 + along);
        int64_t n = random_below(min_size(shape.axis[along] + 3, trial % 2 ? 5 : 100));
        Cell width = cell_integer(random_below(3) ? n : -n);
        TwinOperand f;
        scalar_operand(&f, id);
        if (n)
            assert_same(reduce_windows(engine, &f.known, &axis, false, width, cell_share(&b)),
                        reduce_windows(engine, &f.opaque, &axis, false, width, cell_share(&b)));
    }
}

START_TEST(scan_follows_its_definition)
{
    for (int trial = 0; trial < 1500; trial++) {
        RavelType type = random_type();
        ScalarId id = random_function(type);
        Shape shape =
            random_shape(1 + random_below(3), type == RPT_BOOL && trial % 4 == 0 ? 700 : 200);
        OWNED Cell b = exact_array(type, &shape, id == SCALAR_MULTIPLY);
        Cell axis = cell_integer(1 + random_below(shape.rank));
        TwinOperand f;
        scalar_operand(&f, id);
        Cell expected = scan(engine, &f.opaque, &axis, false, cell_share(&b));
        assert_same(scan(engine, &f.known, &axis, false, cell_move(&b)), expected);
    }
}

/* The definition is quadratic, so long scans are held to the scan of unpacked items. */
START_TEST(long_scans_do_not_depend_on_storage)
{
    for (int trial = 0; trial < 300; trial++) {
        RavelType type = bits_or_any_real();
        ScalarId id = type != RPT_BOOL
                          ? ONE_OF(SCALAR_ADD, SCALAR_SUBTRACT, SCALAR_MAXIMUM, SCALAR_MINIMUM)
                          : ONE_OF(SCALAR_ADD, SCALAR_AND, SCALAR_NOR, random_comparison());
        Shape shape = random_shape(1 + random_below(3), 20000);
        OWNED Cell b = exact_array(type, &shape, false);
        Cell axis = cell_integer(1 + random_below(shape.rank));
        TwinOperand f;
        scalar_operand(&f, id);
        Cell cells = array_converted(engine, cell_share(&b), RPT_CELLS);
        assert_same(scan(engine, &f.known, &axis, false, cell_share(&b)),
                    scan(engine, &f.known, &axis, false, cells));
    }
}

START_TEST(blocks_fold_exactly_as_the_whole_does)
{
    for (int trial = 0; trial < 600; trial++) {
        RavelType type = random_below(RPT_COMPLEX);
        size_t n = LONG_FOLD + random_length(5000);
        OWNED Cell b = exact_array(type, &(Shape){1, {n}}, false);
        if (type == RPT_FLOAT64)
            b = eval_VV(engine, &scalar_functions[SCALAR_DIVIDE], cell_move(&b), cell_float(7));
        View items = cell_view(&b);
        TwinOperand f;
        Fold fold;
        scalar_operand(&f, type != RPT_BOOL
                               ? ONE_OF(SCALAR_ADD, SCALAR_SUBTRACT, SCALAR_MAXIMUM, SCALAR_MINIMUM)
                               : (int)random_function(type));
        fold_start(&fold, f.primitive.scalar, n);
        for (size_t at = 0, part; at < n; at += part) {
            part = min_size(n - at, 64 * (1 + random_below(8)));
            OWNED Cell block = vector_slice(engine, &items, at, part);
            View view = cell_view(&block);
            ck_assert(fold_add(&fold, &view));
        }
        Cell result = fold_result(&fold);
        kernel_set = wide_kernel_set = random_below(wide_kernel_set + 1);
        assert_same(result, reduce(engine, &f.known, NULL, false, cell_share(&b)));
        kernel_set_choose(NULL);
    }
}

START_TEST(outer_product_and_rank_follow_their_definitions)
{
    for (int trial = 0; trial < 800; trial++) {
        Shape left = random_shape(random_below(3), trial % 20 ? 70 : 2000);
        Shape right = random_shape(random_below(3), trial % 20 ? 150 : 8);
        OWNED Cell a = random_array(random_type(), &left);
        OWNED Cell b = random_array(random_type(), &right);
        OWNED Cell ranks =
            VECTOR_OF(engine, cell_integer(random_below(3)), cell_integer(random_below(3)));
        TwinOperand f;
        scalar_operand(&f, random_function(cell_view(&a).type));
        assert_same(outer_product(engine, &f.known, cell_share(&a), cell_share(&b)),
                    outer_product(engine, &f.opaque, cell_share(&a), cell_share(&b)));
        assert_same(at_rank(engine, &f.known, &ranks, NULL, cell_share(&a), cell_share(&b)),
                    at_rank(engine, &f.opaque, &ranks, NULL, cell_share(&a), cell_share(&b)));
    }
}

START_TEST(inner_product_follows_its_definition)
{
    for (int trial = 0; trial < 1500; trial++) {
        Shape sizes = random_shape(3, trial % 50 ? 6000 : 300000);
        RavelType type = random_type();
        bool usual = random_below(3) == 0;
        ScalarId outer = usual ? SCALAR_ADD : random_function(random_below(2) ? type : RPT_BOOL);
        ScalarId inner = usual ? SCALAR_MULTIPLY : random_function(type);
        if (trial % 10 == 0) {
            outer = random_function(RPT_BOOL);
            inner = ONE_OF(SCALAR_EQUAL, SCALAR_UNEQUAL);
        }
        /* Products may be rounded differently, and so may powers where libmvec takes over. */
        bool by_libmvec =
            outer == SCALAR_POWER && type > RPT_BOOL && sizes.axis[0] * sizes.axis[2] >= 256;
        if ((outer == SCALAR_MULTIPLY || by_libmvec) && inner < SCALAR_LESS)
            continue;
        bool small = inner == SCALAR_MULTIPLY && type >= RPT_INT32;
        OWNED Cell a = exact_array(type, &(Shape){2, {sizes.axis[0], sizes.axis[1]}}, false);
        OWNED Cell b = exact_array(trial % 4 || !small ? type : RPT_INT8,
                                   &(Shape){2, {sizes.axis[1], sizes.axis[2]}}, small);
        TwinOperand f, g;
        scalar_operand(&f, outer);
        scalar_operand(&g, inner);
        assert_same(inner_product(engine, &f.known, &g.known, cell_share(&a), cell_share(&b)),
                    inner_product(engine, &f.opaque, &g.opaque, cell_share(&a), cell_share(&b)));
    }
}

START_TEST(structural_operands_follow_their_definitions)
{
    const uint32_t glyphs[] = U"≢⍴↑-";

    for (int trial = 0; trial < 1000; trial++) {
        Shape shape = random_shape(1 + random_below(2), 30);
        OWNED Cell b = random_array(trial % 4 ? RPT_CELLS : random_type(), &shape);
        TwinOperand f;
        make_operand(&f, *glyph_primitive(glyphs[random_below(COUNT_OF(glyphs) - 1)], false));
        assert_same(each(engine, &f.known, cell_none(), cell_share(&b)),
                    each(engine, &f.opaque, cell_none(), cell_share(&b)));

        make_operand(&f, *glyph_primitive(trial % 2 ? ',' : U'⍪', false));
        for (size_t i = 0; trial % 4 == 1 && i < shape_count(&shape); i++)
            cell_replace((Cell *)ravel_to_fill(&b) + i,
                         random_array(random_type(), &(Shape){2, {2, random_below(3)}}));
        assert_same(reduce(engine, &f.known, NULL, trial % 3, cell_share(&b)),
                    reduce(engine, &f.opaque, NULL, trial % 3, cell_share(&b)));
    }
}

static Cell any_operator(int which, const Function *f, const Function *g, const Cell *array)
{
    Cell b = cell_share(array);
    Cell one = cell_integer(1);

    switch (which) {
    case 0:
        return reduce(engine, f, NULL, false, b);
    case 1:
        return reduce(engine, f, NULL, true, b);
    case 2:
        return reduce_windows(engine, f, NULL, true, cell_integer(cell_view(array).shape[0] / 2),
                              b);
    case 3:
        return scan(engine, f, NULL, true, b);
    case 4:
        return outer_product(engine, f, b, cell_integer(3));
    case 5:
        return at_rank(engine, f, &one, NULL, cell_share(array), b);
    default:
        b = transpose(engine, b);
        TRY(b);
        return inner_product(engine, f, g, b, cell_share(array));
    }
}

START_TEST(any_allocation_may_fail)
{
    for (int trial = 0; trial < 400; trial++) {
        RavelType type = ONE_OF(random_type(), random_type(), RPT_CELLS);
        Shape shape = {2, {ONE_OF(3, 40, type < RPT_COMPLEX ? 300 : 20), 1 + random_below(5)}};
        OWNED Cell b = exact_array(type, &shape, true);
        TwinOperand f, g;
        scalar_operand(&f, random_function(type));
        scalar_operand(&g, random_function(type));
        OWNED Cell expected = any_operator(trial % 7, &f.known, &g.known, &b);
        for (size_t failing = 1; failing < 30; failing++) {
            engine->heap.fail_countdown = failing;
            OWNED Cell z = any_operator(trial % 7, &f.known, &g.known, &b);
            engine->heap.fail_countdown = 0;
            ck_assert(same_value(&z, &expected) ||
                      (cell_failed(&z) && cell_error_of(&z) == WS_FULL));
        }
    }
}

SUITE(operator)
{
    add_test_on_each_set(tests, reduce_follows_its_definition);
    add_test_on_each_set(tests, short_reductions_round_and_overflow_as_defined);
    add_test_on_each_set(tests, many_short_rows_follow_their_definitions);
    add_test_on_each_set(tests, windows_follow_their_definition);
    add_test_on_each_set(tests, scan_follows_its_definition);
    add_test_on_each_set(tests, long_scans_do_not_depend_on_storage);
    add_test_on_each_set(tests, inner_product_follows_its_definition);
    tcase_add_test(tests, blocks_fold_exactly_as_the_whole_does);
    tcase_add_test(tests, outer_product_and_rank_follow_their_definitions);
    tcase_add_test(tests, structural_operands_follow_their_definitions);
    tcase_add_test(tests, any_allocation_may_fail);
}
