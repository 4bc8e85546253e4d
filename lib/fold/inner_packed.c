/* inner_packed.c: the inner product of packed matrices. A kernel makes it if there is one for the
 * pair of functions; otherwise a block of terms is made through the hooks, and reduced. Whole
 * floats whose products must be exact are done again as integers. */
#include "fold/product_plan.h"
#include "scalar/whole.h"
#include "structure/shared_moves.h"
#include "fold/fold.h"
#include "value/outcome.h"

enum {
    TINY_PRODUCT = 256,  /* Terms that are quicker to add one by one. */
    FEW_TRANSPOSED = 64, /* With more rows, transposing first costs little beside the rest. */
};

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

static bool is_tiny(const Inner *p)
{
    return (double)p->a->count * p->columns <= TINY_PRODUCT;
}

static Cell by_any_kernel(Engine *engine, const Inner *p)
{
    if (!is_tiny(p))
        return product_by_kernel(engine, p);
    bool is_real = type_is_real(type_wider(p->a->type, p->b->type));
    return is_real && is_sum_of_products(p) ? tiny_product(engine, p) : cell_none();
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

static bool has_whole_row(const Inner *p)
{
    if (p->a_is_transposed)
        return has_whole_line(p->a, p->rows, 1, p->rows);
    return has_whole_line(p->a, p->rows, p->depth, 1);
}

static bool has_whole_column(const Inner *p)
{
    if (p->b_is_transposed)
        return has_whole_line(p->b, p->columns, p->depth, 1);
    return has_whole_line(p->b, p->columns, 1, p->columns);
}

/* Whether a whole row may meet a whole column. The fewer are looked at first. */
static bool has_whole_terms(const Inner *p)
{
    if (p->rows < p->columns)
        return has_whole_row(p) && has_whole_column(p);
    return has_whole_column(p) && has_whole_row(p);
}

/* Whether a kernel for floats may have worked on integers that grew too large for it. Their
 * products can cancel, so a small result proves nothing. */
static bool may_have_rounded_integers(const Inner *p, const Cell *z)
{
    if (type_wider(p->a->type, p->b->type) != RPT_FLOAT64 || !cell_is_value(z))
        return false;
    if (is_tiny(p) && may_hide_integers(z))
        return true;
    if (!has_whole_terms(p))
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

/* Whether it is +.× between long lines of bits and one line of other real numbers. */
static bool sums_selections(const Inner *p)
{
    enum { LONG_LINE = 512 };
    bool bits_are_left = p->a->type == RPT_BOOL;
    RavelType other = bits_are_left ? p->b->type : p->a->type;

    return is_sum_of_products(p) && p->depth >= LONG_LINE && other != RPT_BOOL &&
           type_is_real(other) &&
           (bits_are_left ? p->columns == 1 : p->b->type == RPT_BOOL && p->rows == 1);
}

/* Each result of such a product is the sum of the numbers that one line of bits selects. */
static Cell by_selecting(Engine *engine, const Inner *p, const Function *f)
{
    bool bits_are_left = p->a->type == RPT_BOOL;
    const View *numbers = bits_are_left ? p->b : p->a;
    OWNED Cell turned = bits_are_left ? cell_none() : transposed(engine, p->b, p->depth);
    TRY(turned);
    View lines = bits_are_left ? *p->a : cell_view(&turned);
    BUILDER z = builder_exact(engine, RPT_BOOL, p->rows * p->columns);

    for (size_t at = 0; at < lines.count; at += p->depth) {
        OWNED Cell mask = vector_slice(engine, &lines, at, p->depth);
        TRY(mask);
        size_t ones = convert_kernels()->count_ones(cell_view(&mask).ravel, 0, p->depth);
        Cell chosen = vector_new(engine, numbers->type, ones);
        TRY(chosen);
        shared_compress(ravel_to_fill(&chosen), cell_view(&mask).ravel, numbers->ravel, p->depth,
                        ones, type_bytes(numbers->type));
        builder_add(&z, reduce(engine, f, NULL, false, chosen));
        TRY(builder_status(&z));
        TRY(check_interrupt(engine));
    }
    return builder_finish(&z, p->shape);
}

Cell inner_packed(Engine *engine, const Inner *inner, const Function *f)
{
    if (sums_selections(inner))
        return by_selecting(engine, inner, f);

    Cell z = by_any_kernel(engine, inner);
    if (may_have_rounded_integers(inner, &z))
        cell_replace(&z, in_integers(engine, inner, f));
    if (cell_is_none(&z) && inner->rows == 1 && inner->columns > 1 &&
        inner->columns < 4 * SHORT_RUN && inner->depth > 4 * SHORT_RUN)
        return by_long_columns(engine, inner, f);
    return cell_is_none(&z) ? by_terms(engine, inner, f) : z;
}

/* (⍉M)f.g V is V f.g M, if the order of g's arguments does not matter. */
static Cell by_exchanging(Engine *engine, const Function *f, const Function *g, const Cell *matrix,
                          const Cell *vector)
{
    FoldOp op = fold_op_of(dyadic_scalar_of(g)->id);

    if (op == FOLD_NONE || op == FOLD_SUBTRACT || cell_view(matrix).count <= TINY_PRODUCT)
        return cell_none();
    return inner_product(engine, f, g, cell_share(vector), cell_share(matrix));
}

Cell transposed_product(Engine *engine, const Function *f, const Function *g, const Cell *a,
                        const Cell *b, bool transposes_left)
{
    View x = cell_view(a);
    View y = cell_view(b);

    if (x.rank != 2 || !dyadic_scalar_of(f) || !dyadic_scalar_of(g) ||
        !type_is_real(type_wider(x.type, y.type)))
        return cell_none();
    if (transposes_left && y.rank == 1 && y.count == x.shape[0])
        return by_exchanging(engine, f, g, a, b);
    int inner = transposes_left ? 0 : 1; /* The axis of each, as it is stored, that is folded. */
    int outer = transposes_left ? 1 : 0;
    if (y.rank != 2 || x.shape[inner] != y.shape[inner])
        return cell_none();

    Inner p = {.f = dyadic_scalar_of(f),
               .g = dyadic_scalar_of(g),
               .a = &x,
               .b = &y,
               .rows = x.shape[outer],
               .depth = x.shape[inner],
               .columns = y.shape[outer],
               .shape = &(Shape){2, {x.shape[outer], y.shape[outer]}},
               .a_is_transposed = transposes_left,
               .b_is_transposed = !transposes_left};
    if (p.rows < 2 || p.rows > FEW_TRANSPOSED || p.columns < 2 || is_tiny(&p))
        return cell_none();
    OWNED Cell z = product_by_kernel(engine, &p);
    return may_have_rounded_integers(&p, &z) ? cell_none() : cell_move(&z);
}
