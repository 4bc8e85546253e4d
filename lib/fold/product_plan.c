/* product_plan.c: chooses the kernel for an inner product, and lays the arguments out for it.
 *
 * The usual arithmetic pairs have kernels, which work in a type that the items' ranges prove exact.
 * So does counting, which serves + ∧ ∨ = and ≠ of equalities, or of any Boolean function of bits.
 */
#include "fold/product_plan.h"

#include "kernel/numeric.h"
#include "kernel/transpose.h"
#include "scalar/whole.h"
#include "value/outcome.h"

enum {
    HUGE_BAND = 1 << 24, /* Terms for each row, beyond which bands are made lower. */
    BAND_ROWS = 192,     /* Of the result, made between checks for an interrupt. */
    MOST_WEIGHTS = 16,   /* These two are for by_weighing. */
    WEIGHED_ROWS = 1024,
    MANY_USES = 24, /* An item that is in so many terms repays being rearranged. */
};

static bool is_transposed(const Inner *p)
{
    return p->a_is_transposed || p->b_is_transposed;
}

/* A register of terms takes about as long as one item does in other kernels. */
static const ProductKernels *kernels_for(const Inner *p)
{
    enum { TERMS_IN_REGISTER = 16 };
    return product_kernels_for(p->rows * p->depth / TERMS_IN_REGISTER * p->columns);
}

/* The ravel of b in `type`, kept in *copy if need be; NULL if that fails. */
static const void *ravel_as(Engine *engine, const View *b, RavelType type, Cell *copy)
{
    if (b->type == type)
        return b->ravel;
    *copy = converted(engine, b, type);
    return cell_failed(copy) ? NULL : ravel_to_fill(copy);
}

/* A kernel, and what becomes of its results: if `counts`, each is how many terms are 1 (or 0, if
 * `inverted`), which is all that f/ needs to know. */
typedef struct {
    ProductKernel *kernel;
    Product product;
    RavelType work, result;
    bool counts, inverted;
    bool converts_a; /* It is put in the working type a band at a time, which stays in the cache. */
} Plan;

static Cell apply_constant(Engine *engine, ScalarId id, int64_t constant, Cell b)
{
    return cell_failed(&b) ? b : eval_VV(engine, &scalar_functions[id], cell_integer(constant), b);
}

static bool follows_from_count(const ScalarFunction *f)
{
    return f->id == SCALAR_ADD || truth_is_symmetric(truth_of(f->id));
}

/* f/ of each set of `depth` Boolean terms, given how many are 1 (or 0, if `inverted`). */
static Cell from_counts(Engine *engine, const Inner *p, bool inverted, Cell counts)
{
    int truth = truth_of(p->f->id);
    int64_t depth = p->depth;

    if (truth == TRUTH_AND || truth == TRUTH_OR)
        return apply_constant(engine, truth == TRUTH_AND ? SCALAR_EQUAL : SCALAR_UNEQUAL,
                              (truth == TRUTH_AND) != inverted ? depth : 0, counts);
    if (inverted)
        counts = apply_constant(engine, SCALAR_SUBTRACT, depth, counts);
    if (truth == TRUTH_NONE)
        return counts;
    return apply_constant(engine, SCALAR_EQUAL, truth == TRUTH_EQUAL ? depth % 2 : 1,
                          apply_constant(engine, SCALAR_RESIDUE, 2, counts));
}

/* Adds the plan's band of rows to z. It goes straight into its place, unless it has yet to change
 * its type or to be worked out from counts. Gives 1, or none if a float overflows. */
static Cell add_band(Engine *engine, RavelBuilder *z, const Inner *p, Plan *plan,
                     size_t scratch_bytes, int threads)
{
    Product *band = &plan->product;
    size_t count = band->rows * p->columns;
    bool direct = !plan->counts && (plan->work == plan->result || plan->result == RPT_COMPLEX);
    OWNED Cell part = direct ? cell_none() : vector_new(engine, plan->work, count);
    TRY(part);

    band->z = direct ? builder_claim(z, count) : ravel_to_fill(&part);
    TRY(builder_status(z));
    if (!multiply_shared(plan->kernel, band, type_bytes(plan->work), scratch_bytes, threads))
        return cell_none();
    if (!direct) {
        part = plan->counts ? from_counts(engine, p, plan->inverted, cell_move(&part))
                            : array_converted(engine, cell_move(&part), plan->result);
        TRY(part);
        View items = cell_view(&part);
        builder_add_range(z, &items, 0, count);
    }
    return cell_integer(1);
}

/* The rows of a band for one thread. */
static size_t band_height(const Plan *plan)
{
    const Product *whole = &plan->product;

    if (plan->converts_a)
        return max_size(2, 2 * BLOCK_ITEMS / whole->depth);
    size_t least = whole->depth * whole->columns > HUGE_BAND ? BAND_ROWS / 4 : BAND_ROWS;
    return max_size(least, BLOCK_ITEMS / whole->columns);
}

/* Makes the result a band of rows at a time. */
static Cell run_plan(Engine *engine, const Inner *p, Plan plan)
{
    Product *band = &plan.product;
    const char *a = band->a;
    size_t bytes = type_bytes(plan.work);
    size_t room =
        min_size(band->depth, PRODUCT_DEPTH) * min_size(band->columns + 32, PRODUCT_WIDTH);
    size_t scratch_bytes = (room * bytes / 64 + 1) * 64;
    int threads = plan.converts_a ? 1 : threads_for_product(engine, band, bytes, scratch_bytes);
    size_t height = threads * band_height(&plan);
    size_t converted_bytes = plan.converts_a ? min_size(2 * height, p->rows) * p->depth * bytes : 0;
    SCRATCH char *scratch = memory_new(engine, threads * scratch_bytes + converted_bytes + 64, 1);
    BUILDER z = builder_exact(engine, plan.result, p->rows * p->columns);

    if (!scratch)
        return out_of_memory(engine);
    band->scratch = scratch + -(uintptr_t)scratch % 64;
    char *converted_rows = (char *)band->scratch + threads * scratch_bytes;
    for (size_t i = 0; i < p->rows; i += band->rows) {
        TRY(check_interrupt(engine));
        band->rows = p->rows - i < 2 * height ? p->rows - i : height;
        band->a = plan.converts_a ? converted_rows : a + i * product_row_step(band) * bytes;
        if (plan.converts_a)
            ravel_copy(engine, converted_rows, plan.work, 0, p->a, i * p->depth,
                       band->rows * p->depth);
        Cell added = add_band(engine, &z, p, &plan, scratch_bytes, threads);
        if (!cell_is_value(&added))
            return added;
    }
    return builder_finish(&z, p->shape);
}

/* Runs the kernel for f and g, if there is one, on both arguments in the working type. */
static Cell by_kernel(Engine *engine, const Inner *p, Plan plan, FoldOp f, int g)
{
    OWNED Cell a = cell_none();
    OWNED Cell b = cell_none();

    plan.kernel = kernels_for(p)->find(plan.work, f, g);
    if (!plan.kernel)
        return cell_none();
    plan.converts_a = p->columns == 1 && p->a->type != plan.work;
    plan.product = (Product){.a = plan.converts_a ? NULL : ravel_as(engine, p->a, plan.work, &a),
                             .b = ravel_as(engine, p->b, plan.work, &b),
                             .rows = p->rows,
                             .depth = p->depth,
                             .columns = p->columns,
                             .a_is_transposed = p->a_is_transposed,
                             .stored_rows = p->rows,
                             .b_is_transposed = p->b_is_transposed};
    TRY(a);
    TRY(b);
    return run_plan(engine, p, plan);
}

/* +.× of items that fit INT16, with sums that fit INT32. One instruction takes two terms at once,
 * if they lie side by side: so the rows of b are interleaved in pairs. An odd depth is padded with
 * 0. */
static Cell by_short_pairs(Engine *engine, const Inner *p)
{
    size_t pairs = (p->depth + 1) / 2;
    SCRATCH int32_t *a = memory_new(engine, (p->rows + p->columns) * pairs + p->columns, sizeof *a);
    if (!a)
        return out_of_memory(engine);
    int32_t *b = a + p->rows * pairs;
    int16_t *two_rows = (int16_t *)(b + p->columns * pairs);

    for (size_t i = 0; i < p->rows; i++) {
        a[(i + 1) * pairs - 1] = 0;
        ravel_copy(engine, a + i * pairs, RPT_INT16, 0, p->a, i * p->depth, p->depth);
    }
    for (size_t k = 0; k < p->depth; k += 2) {
        size_t given = min_size(p->depth - k, 2) * p->columns;
        ravel_copy(engine, two_rows, RPT_INT16, 0, p->b, k * p->columns, given);
        memset(two_rows + given, 0, (2 * p->columns - given) * sizeof *two_rows);
        transpose_kernels()->interleave(b + k / 2 * p->columns, two_rows, two_rows + p->columns,
                                        sizeof *two_rows, p->columns);
    }
    Plan plan = {.kernel = kernels_for(p)->find(RPT_INT32, FOLD_ADD, TERM_SHORT_PAIRS),
                 .product = {NULL, a, b, p->rows, pairs, p->columns},
                 .work = RPT_INT32,
                 .result = RPT_INT32};
    return run_plan(engine, p, plan);
}

/* +.× of short rows of narrow integers and one column, with sums that fit INT32. Widening the rows
 * would take longer than transposing a block of them, and then each column has one weight. */
static Cell by_weighing(Engine *engine, const Inner *p)
{
    _Alignas(64) int16_t columns[MOST_WEIGHTS * WEIGHED_ROWS];
    _Alignas(64) int32_t sums[WEIGHED_ROWS];
    int32_t weights[MOST_WEIGHTS];
    OWNED Cell z = array_new(engine, RPT_INT32, p->shape);
    TRY(z);

    ravel_copy(engine, weights, RPT_INT32, 0, p->b, 0, p->depth);
    for (size_t i = 0; i < p->rows; i += WEIGHED_ROWS) {
        TRY(check_interrupt(engine));
        Rows rows = {min_size(p->rows - i, WEIGHED_ROWS), p->depth, WEIGHED_ROWS, p->depth};
        transpose_kernels()->items((char *)columns, view_at(p->a, i * p->depth),
                                   type_bytes(p->a->type), &rows);
        DigitRows digits = {columns, 0, WEIGHED_ROWS, p->depth};
        numeric_kernels_for(p->rows)->weigh[p->a->type](sums, weights, &digits, rows.count);
        memcpy((int32_t *)ravel_to_fill(&z) + i, sums, rows.count * sizeof *sums);
    }
    return cell_move(&z);
}

/* The kernels do not test for overflow, so the type to work in is chosen by a bound on every
 * integer on the way. Floats multiply faster than INT64, and are exact below 2*53. */
static Cell by_arithmetic(Engine *engine, const Inner *p, FoldOp f, FoldOp g)
{
    Plan plan = {.work = RPT_FLOAT64, .result = RPT_FLOAT64};
    bool floats = p->a->type == RPT_FLOAT64 || p->b->type == RPT_FLOAT64;
    double a = p->a->type == RPT_FLOAT64 ? 0 : view_magnitude(p->a) + 1;
    double b = p->b->type == RPT_FLOAT64 ? 0 : view_magnitude(p->b) + 1;
    size_t summed_terms = f == FOLD_ADD ? p->depth : 1;
    double bound = floats || g != FOLD_MULTIPLY ? a + b : a * b * summed_terms;

    if (bound >= (floats ? FLOAT_SAFE_INTEGER : 0x1p62))
        return cell_none();
    if (!floats) {
        plan.result = type_wider(type_of_integer((int64_t)bound), RPT_INT32);
        plan.work = bound < 0x1p53 && plan.result == RPT_INT64 ? RPT_FLOAT64 : plan.result;
    }
    bool are_short = plan.work == RPT_INT32 && fmax(a, b) <= INT16_MAX;
    bool is_large = min_size(p->rows, min_size(p->depth, p->columns)) >= MANY_USES;
    if (are_short && is_large && is_sum_of_products(p) && !is_transposed(p))
        return by_short_pairs(engine, p);
    bool is_one_short_column =
        p->columns == 1 && p->depth <= MOST_WEIGHTS && p->rows >= WEIGHED_ROWS / 4;
    if (plan.work == RPT_INT32 && is_one_short_column &&
        (p->a->type == RPT_INT8 || p->a->type == RPT_INT16) && is_sum_of_products(p))
        return by_weighing(engine, p);
    return by_kernel(engine, p, plan, f, g);
}

/* Copies each of n rows of bits to whole words: word k of row i goes to z[i×across + k×down]. */
static void spread_rows(uint64_t *z, const uint64_t *b, size_t n, size_t depth, size_t across,
                        size_t down, bool negated)
{
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; k < depth; k += 64) {
            size_t part = min_size(depth - k, 64);
            z[i * across + k / 64 * down] =
                bits_load(b, i * depth + k, part) ^ (negated ? low_bits(part) : 0);
        }
}

/* Counts the terms that are 1, for 64 pairs of bits at a time. Every g but = and ≠ is ∧, with its
 * arguments or its result negated: it singles out one `pair` of bits, whose number is 2a+b. */
static Cell by_counting_bits(Engine *engine, const Inner *p, int truth)
{
    bool parity = truth == TRUTH_EQUAL || truth == TRUTH_UNEQUAL;
    bool inverted = truth == TRUTH_EQUAL || __builtin_popcount(truth) == 3;
    int pair = parity ? 3 : __builtin_ctz(inverted ? ~truth : truth);
    size_t words = bit_words(p->depth);
    OWNED Cell columns = transposed(engine, p->b, p->depth);
    TRY(columns);
    SCRATCH uint64_t *a = memory_new(engine, (p->rows + p->columns) * words, sizeof *a);
    if (!a)
        return out_of_memory(engine);

    uint64_t *b = a + p->rows * words;
    spread_rows(a, p->a->ravel, p->rows, p->depth, words, 1, !(pair & 2));
    spread_rows(b, cell_view(&columns).ravel, p->columns, p->depth, 1, p->columns, !(pair & 1));
    int term = parity ? TERM_UNLIKE_BITS : TERM_BOTH_BITS;
    Plan plan = {.kernel = kernels_for(p)->find(RPT_INT64, FOLD_ADD, term),
                 .product = {NULL, a, b, p->rows, words, p->columns},
                 .work = RPT_INT64,
                 .result = RPT_BOOL,
                 .counts = true,
                 .inverted = inverted};
    return run_plan(engine, p, plan);
}

/* Whether equal items are those that are equal as INT32. */
static bool compares_as_integers(RavelType a, RavelType b)
{
    return type_is_character(a) ? type_is_character(b) : a <= RPT_INT32 && b <= RPT_INT32;
}

/* +.× of complex numbers is a product of reals. A row of a is already its parts by turns. A row of
 * b is followed by itself times 0J1, so each sum takes in both parts of each factor. */
static Cell by_real_parts(Engine *engine, const Inner *p)
{
    OWNED Cell a = cell_none();
    OWNED Cell b = cell_none();
    const double *x = ravel_as(engine, p->a, RPT_COMPLEX, &a);
    TRY(a);
    const double *y = ravel_as(engine, p->b, RPT_COMPLEX, &b);
    TRY(b);
    double bound = numeric_kernels()->largest(x, 2 * p->a->count) *
                   numeric_kernels()->largest(y, 2 * p->b->count) * 2 * p->depth;
    if (bound >= FLOAT_SAFE_INTEGER) /* Some results may have to be exact integers. */
        return cell_none();

    size_t width = 2 * p->columns;
    SCRATCH double *doubled = memory_new(engine, 2 * p->depth * width, sizeof *doubled);
    if (!doubled)
        return out_of_memory(engine);
    for (size_t k = 0; k < p->depth; k++, y += width) {
        double *turned = doubled + (2 * k + 1) * width;
        memcpy(turned - width, y, width * sizeof *y);
        for (size_t j = 0; j < width; j += 2) {
            turned[j] = -y[j + 1];
            turned[j + 1] = y[j];
        }
    }
    Plan plan = {.kernel = kernels_for(p)->find(RPT_FLOAT64, FOLD_ADD, FOLD_MULTIPLY),
                 .product = {NULL, x, doubled, p->rows, 2 * p->depth, width},
                 .work = RPT_FLOAT64,
                 .result = RPT_COMPLEX};
    return run_plan(engine, p, plan);
}

Cell product_by_kernel(Engine *engine, const Inner *p)
{
    FoldOp f = fold_op_of(p->f->id);
    FoldOp g = fold_op_of(p->g->id);
    RavelType type = type_wider(p->a->type, p->b->type);

    /* With one row, converting b would cost as much as the product. */
    bool is_ready = p->a->type == p->b->type && type >= RPT_INT32;
    if (type_is_real(type) && type != RPT_BOOL && f != FOLD_NONE && g != FOLD_NONE)
        return p->rows > 1 || is_ready ? by_arithmetic(engine, p, f, g) : cell_none();
    if (is_transposed(p))
        return cell_none();
    if (type == RPT_COMPLEX && is_sum_of_products(p))
        return p->rows > 1 ? by_real_parts(engine, p) : cell_none();
    if (!follows_from_count(p->f))
        return cell_none();
    if (p->rows * p->columns > 1 && type == RPT_BOOL && truth_of(p->g->id))
        return by_counting_bits(engine, p, truth_of(p->g->id));
    if ((p->g->id == SCALAR_EQUAL || p->g->id == SCALAR_UNEQUAL) &&
        compares_as_integers(p->a->type, p->b->type) && p->columns > 1 && p->depth <= INT32_MAX &&
        (p->rows > 1 || p->columns < SHORT_RUN)) {
        Plan plan = {.work = RPT_INT32, .counts = true, .inverted = p->g->id == SCALAR_UNEQUAL};
        return by_kernel(engine, p, plan, FOLD_ADD, TERM_EQUAL);
    }
    return cell_none();
}
