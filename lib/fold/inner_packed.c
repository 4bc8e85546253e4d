/* inner_packed.c: chooses how to make the inner product of packed matrices.
 *
 * The usual arithmetic pairs have kernels, which work in a type that the items' ranges prove exact.
 * So does counting, which serves + ∧ ∨ = and ≠ of equalities, or of any Boolean function of bits.
 * Other pairs make a block of terms through the hooks and reduce it. */
#include "kernel/product.h"
#include "fold/packed.h"
#include "scalar/whole.h"
#include "value/outcome.h"

enum {
    TINY_PRODUCT = 256,  /* Terms that are quicker to add one by one. */
    HUGE_BAND = 1 << 24, /* Terms for each row, beyond which bands are made lower. */
    BAND_ROWS = 192,     /* Of the result, made between checks for an interrupt. */
};

/* The ravel of b in `type`, kept in *copy if need be; NULL if that fails. */
static const void *ravel_as(Engine *engine, const View *b, RavelType type, Cell *copy)
{
    if (b->type == type)
        return b->ravel;
    *copy = converted(engine, b, type);
    return cell_failed(copy) ? NULL : ravel_to_fill(copy);
}

/* +.× from the right, as it is defined. */
static Cell tiny_product(Engine *engine, const Inner *p)
{
    union {
        int64_t integers[TINY_PRODUCT];
        double reals[TINY_PRODUCT];
    } a, b, z;
    bool real = p->a->type == RPT_FLOAT64 || p->b->type == RPT_FLOAT64;
    RavelType type = real ? RPT_FLOAT64 : RPT_INT64;
    bool failed = false;
    uint64_t magnitudes = 0;
    size_t count = 0;

    ravel_copy(engine, &a, type, 0, p->a, 0, p->a->count);
    ravel_copy(engine, &b, type, 0, p->b, 0, p->b->count);
    for (size_t row = 0; row < p->a->count; row += p->depth)
        for (size_t j = 0; j < p->columns; j++, count++) {
            double total = 0;
            int64_t sum = 0, term;
            for (size_t k = p->depth; real && k--;)
                total += a.reals[row + k] * b.reals[k * p->columns + j];
            for (size_t k = p->depth; !real && k--;) {
                failed |= __builtin_mul_overflow(a.integers[row + k],
                                                 b.integers[k * p->columns + j], &term);
                failed |= __builtin_add_overflow(sum, term, &sum);
            }
            failed |= !__builtin_isfinite(total);
            magnitudes |= sum ^ sum >> 63;
            memcpy(&z.integers[count], real ? (void *)&total : &sum, sizeof sum);
        }
    if (failed)
        return cell_none();
    View results = {type, 1, count, &count, &z};
    if (p->shape->rank == 0)
        return view_item(engine, &results, 0);
    type = real ? type : type_of_integer((int64_t)(magnitudes | 2));
    Cell array = array_new(engine, type, p->shape);
    TRY(array);
    ravel_copy(engine, ravel_to_fill(&array), type, 0, &results, 0, count);
    return array;
}

/* A kernel, and what becomes of its results: if `counts`, each is how many terms are 1 (or 0, if
 * `inverted`), which is all that f/ needs to know. */
typedef struct {
    ProductKernel *kernel;
    Product product;
    RavelType work, result;
    bool counts, inverted;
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

/* Makes the result a band of rows at a time. A band goes straight into its place, unless it has yet
 * to change its type or to be worked out from counts. */
static Cell run_plan(Engine *engine, const Inner *p, Plan plan)
{
    Product *band = &plan.product;
    size_t bytes = type_bytes(plan.work);
    bool direct = !plan.counts && plan.work == plan.result;
    size_t room = min_size(band->depth, PRODUCT_DEPTH) * min_size(p->columns + 32, PRODUCT_WIDTH);
    size_t scratch_bytes = (room * bytes / 64 + 1) * 64;
    int threads = threads_for_product(engine, band, bytes, scratch_bytes);
    size_t least_height = band->depth * p->columns > HUGE_BAND ? BAND_ROWS / 4 : BAND_ROWS;
    size_t height = threads * max_size(least_height, BLOCK_ITEMS / p->columns);
    SCRATCH char *scratch = memory_new(engine, threads * scratch_bytes + 64, 1);
    BUILDER z = builder_exact(engine, plan.result, p->rows * p->columns);

    if (!scratch)
        return out_of_memory(engine);
    band->scratch = scratch + -(uintptr_t)scratch % 64;
    for (size_t i = 0; i < p->rows; i += band->rows) {
        TRY(check_interrupt(engine));
        band->rows = p->rows - i < 2 * height ? p->rows - i : height;
        size_t count = band->rows * p->columns;
        OWNED Cell part = direct ? cell_none() : vector_new(engine, plan.work, count);
        TRY(part);
        band->z = direct ? builder_claim(&z, count) : ravel_to_fill(&part);
        TRY(builder_status(&z));
        if (!multiply_shared(plan.kernel, band, bytes, scratch_bytes, threads))
            return cell_none();
        band->a = (const char *)band->a + band->rows * band->depth * bytes;
        if (direct)
            continue;
        part = plan.counts ? from_counts(engine, p, plan.inverted, cell_move(&part))
                           : array_converted(engine, cell_move(&part), plan.result);
        TRY(part);
        View items = cell_view(&part);
        builder_add_range(&z, &items, 0, count);
    }
    return builder_finish(&z, p->shape);
}

/* Runs the kernel for f and g, if there is one, on both arguments in the working type. */
static Cell by_kernel(Engine *engine, const Inner *p, Plan plan, FoldOp f, int g)
{
    OWNED Cell a = cell_none();
    OWNED Cell b = cell_none();

    plan.kernel = product_kernels()->find(plan.work, f, g);
    if (!plan.kernel)
        return cell_none();
    plan.product = (Product){NULL,
                             ravel_as(engine, p->a, plan.work, &a),
                             ravel_as(engine, p->b, plan.work, &b),
                             p->rows,
                             p->depth,
                             p->columns};
    TRY(a);
    TRY(b);
    return run_plan(engine, p, plan);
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
    Plan plan = {.kernel = product_kernels()->find(RPT_INT64, FOLD_ADD, term),
                 .product = {NULL, a, b, p->rows, words, p->columns},
                 .work = RPT_INT64,
                 .result = RPT_BOOL,
                 .counts = true,
                 .inverted = inverted};
    return run_plan(engine, p, plan);
}

/* The terms of some rows of a, against the only column of b. */
static Cell terms_of_rows(Engine *engine, const Inner *p, const View *tiled, size_t i, size_t rows)
{
    return combine_rows(engine, p->g, (RowSource){p->a, i * p->depth}, (RowSource){tiled}, 1,
                        rows * p->depth, &(Shape){2, {rows, p->depth}});
}

/* The terms of row i of a against all of b, to be reduced down the columns. */
static Cell terms_of_row(Engine *engine, const Inner *p, size_t i)
{
    return combine_rows(engine, p->g, (RowSource){p->a, i * p->depth, 1, true},
                        (RowSource){p->b, 0, p->columns}, p->depth, p->columns,
                        &(Shape){2, {p->depth, p->columns}});
}

/* For any scalar f and g: makes a block of the terms a g b, and reduces it. A single column of b is
 * repeated, so that one block serves `height` rows of a. */
static Cell by_terms(Engine *engine, const Inner *p, const Function *f)
{
    bool one_column = p->columns == 1;
    size_t height = one_column ? min_size(4 * BLOCK_ITEMS / p->depth + 1, p->rows) : 1;
    OWNED Cell copies = height > 1 ? repeated(engine, p->b, height) : cell_none();
    TRY(copies);
    View tiled = height > 1 ? cell_view(&copies) : *p->b;
    BUILDER z = builder_exact(engine, RPT_BOOL, p->rows * p->columns);

    for (size_t i = 0; i < p->rows; i += height) {
        OWNED Cell part = one_column
                              ? terms_of_rows(engine, p, &tiled, i, min_size(p->rows - i, height))
                              : terms_of_row(engine, p, i);
        TRY(part);
        part = reduce(engine, f, NULL, !one_column, cell_move(&part));
        TRY(part);
        if (height == p->rows)
            return array_reshaped(engine, cell_move(&part), p->shape);
        View items = cell_view(&part);
        builder_add_range(&z, &items, 0, items.count);
        TRY(builder_status(&z));
    }
    return builder_finish(&z, p->shape);
}

/* Whether equal items are those that are equal as INT32. */
static bool compares_as_integers(RavelType a, RavelType b)
{
    return type_is_character(a) ? type_is_character(b) : a <= RPT_INT32 && b <= RPT_INT32;
}

static Cell by_any_kernel(Engine *engine, const Inner *p)
{
    FoldOp f = fold_op_of(p->f->id);
    FoldOp g = fold_op_of(p->g->id);
    RavelType type = type_wider(p->a->type, p->b->type);
    bool tiny = (double)p->a->count * p->columns <= TINY_PRODUCT;
    bool sum_of_products = f == FOLD_ADD && g == FOLD_MULTIPLY && type_is_real(type);

    if (tiny)
        return sum_of_products ? tiny_product(engine, p) : cell_none();
    if (p->rows * p->columns > 1 && type == RPT_BOOL && truth_of(p->g->id) &&
        follows_from_count(p->f))
        return by_counting_bits(engine, p, truth_of(p->g->id));
    if ((p->g->id == SCALAR_EQUAL || p->g->id == SCALAR_UNEQUAL) && follows_from_count(p->f) &&
        compares_as_integers(p->a->type, p->b->type) && p->columns > 1 && p->depth <= INT32_MAX &&
        (p->rows > 1 || p->columns < SHORT_RUN)) {
        Plan plan = {.work = RPT_INT32, .counts = true, .inverted = p->g->id == SCALAR_UNEQUAL};
        return by_kernel(engine, p, plan, FOLD_ADD, TERM_EQUAL);
    }
    /* With one row or column, converting an argument would cost as much as the product. */
    if (type_is_real(type) && type != RPT_BOOL && f != FOLD_NONE && g != FOLD_NONE &&
        ((p->rows > 1 && p->columns > 1) || (p->a->type == p->b->type && type >= RPT_INT32)))
        return by_arithmetic(engine, p, f, g);
    return cell_none();
}

/* One row against a few long columns would make short runs, so each column becomes a row. */
static Cell by_long_columns(Engine *engine, const Inner *p, const Function *f)
{
    OWNED Cell columns = transposed(engine, p->b, p->depth);
    TRY(columns);
    View rows = cell_view(&columns);
    Cell terms = combine_rows(engine, p->g, (RowSource){p->a}, (RowSource){&rows, 0, p->depth},
                              p->columns, p->depth, &(Shape){2, {p->columns, p->depth}});
    TRY(terms);
    Cell z = reduce(engine, f, NULL, false, terms);
    TRY(z);
    return array_reshaped(engine, z, p->shape);
}

/* Whether any of some lines, which start `apart` and have items `step` apart, may be all whole.
 * Their first few items are enough to rule out nearly all others. */
static bool has_whole_line(const View *b, size_t lines, size_t apart, size_t step)
{
    size_t length = min_size(b->count / lines, SHORT_RUN);

    for (size_t line = 0; line < lines; line++) {
        size_t k = 0;
        while (k < length && is_whole_at(b, line * apart + k * step))
            k++;
        if (k == length)
            return true;
    }
    return false;
}

static double largest_magnitude(const View *b)
{
    if (b->type != RPT_FLOAT64)
        return view_magnitude(b);
    Cell high = reduce_vector(&scalar_functions[SCALAR_MAXIMUM], b);
    Cell low = reduce_vector(&scalar_functions[SCALAR_MINIMUM], b);
    return fmax(cell_real_of(&high), -cell_real_of(&low));
}

/* Whether a kernel for floats may have worked on integers that grew too large for it. Their
 * products can cancel, so a small result proves nothing. */
static bool may_have_rounded_integers(const Inner *p, const Cell *z)
{
    if (type_wider(p->a->type, p->b->type) != RPT_FLOAT64 || !cell_is_value(z))
        return false;
    if (p->a->count * p->columns <= TINY_PRODUCT && may_hide_integers(z))
        return true;
    if (!has_whole_line(p->a, p->rows, p->depth, 1) ||
        !has_whole_line(p->b, p->columns, 1, p->columns))
        return false;
    return may_hide_integers(z) ||
           largest_magnitude(p->a) * largest_magnitude(p->b) * p->depth >= 0x1p53;
}

/* The same product in integers; none unless every item is whole. */
static Cell in_integers(Engine *engine, const Inner *p, const Function *f)
{
    OWNED Cell a = slice_as_integers(engine, p->a, 0, p->a->count);
    if (!cell_is_value(&a))
        return cell_move(&a);
    OWNED Cell b = slice_as_integers(engine, p->b, 0, p->b->count);
    if (!cell_is_value(&b))
        return cell_move(&b);

    View sides[] = {cell_view(&a), cell_view(&b)};
    Inner exact = *p;
    exact.a = &sides[0];
    exact.b = &sides[1];
    return inner_packed(engine, &exact, f);
}

Cell inner_packed(Engine *engine, const Inner *inner, const Function *f)
{
    Cell z = by_any_kernel(engine, inner);
    if (may_have_rounded_integers(inner, &z))
        cell_replace(&z, in_integers(engine, inner, f));
    if (cell_is_none(&z) && inner->rows == 1 && inner->columns > 1 &&
        inner->columns < 4 * SHORT_RUN && inner->depth > 4 * SHORT_RUN)
        return by_long_columns(engine, inner, f);
    return cell_is_none(&z) ? by_terms(engine, inner, f) : z;
}
