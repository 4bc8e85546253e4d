/* reduce.c: f/B and N f/B: their shapes, their empty cases, and the item-by-item definition. */
#include "fold/packed.h"
#include "fold/windows.h"
#include "scalar/rows.h"
#include "scalar/whole.h"
#include "fold/nested.h"
#include "structure/structure.h"

static bool is_catenate(const Function *f)
{
    return dyad_of(f) == PRIMITIVE_CATENATE || dyad_of(f) == PRIMITIVE_CATENATE_FIRST;
}

/* The rank that all n items have, with scalars counted as vectors; 0 if they differ. */
static int common_rank(const View *b, size_t at, ptrdiff_t step, size_t n, size_t *total)
{
    int rank = 1;

    *total = b->type == RPT_CELLS ? 0 : n;
    for (size_t i = 0; b->type == RPT_CELLS && i < n; i++) {
        View item = cell_view(&view_cells(b)[at + i * step]);
        int own_rank = item.rank ? item.rank : 1;
        if (i && rank != own_rank)
            return 0;
        rank = own_rank;
        *total += item.count;
    }
    return rank;
}

/* ,/ of n vectors or scalars, which have `total` items in all. */
static Cell join_vectors(Engine *engine, const View *b, size_t at, ptrdiff_t step, size_t n,
                         size_t total)
{
    if (b->type != RPT_CELLS && step == 1)
        return vector_slice(engine, b, at, n);
    BUILDER z = builder_exact(engine, RPT_BOOL, total);
    for (size_t i = 0; i < n; i++, at += step) {
        if (b->type != RPT_CELLS) {
            builder_add_range(&z, b, at, 1);
            continue;
        }
        View item = cell_view(&view_cells(b)[at]);
        builder_add_range(&z, &item, 0, item.count);
    }
    return builder_finish(&z, NULL);
}

/* Catenation is associative among arrays of one rank, so no item need be copied n times. */
static Cell join_halves(Engine *engine, const Function *f, const View *b, size_t at, ptrdiff_t step,
                        size_t n)
{
    if (n == 1)
        return view_item(engine, b, at);
    Cell right = join_halves(engine, f, b, at + n / 2 * step, step, n - n / 2);
    TRY(right);
    return call_on_items(engine, f, join_halves(engine, f, b, at, step, n / 2), right);
}

Cell fold_items(Engine *engine, const Function *f, const View *b, size_t at, ptrdiff_t step,
                size_t n)
{
    if (n > 1 && is_catenate(f)) {
        size_t total;
        int rank = common_rank(b, at, step, n, &total);
        if (rank == 1 && total)
            return join_vectors(engine, b, at, step, n, total);
        if (rank > 1)
            return join_halves(engine, f, b, at, step, n);
    }
    if (dyad_of(f) == PRIMITIVE_RIGHT || dyad_of(f) == PRIMITIVE_LEFT)
        return view_item(engine, b, dyad_of(f) == PRIMITIVE_LEFT ? at : at + (n - 1) * step);
    OWNED Cell z = view_item(engine, b, at + --n * step);
    while (n--) {
        TRY(z);
        TRY(check_interrupt(engine));
        Cell item = view_item(engine, b, at + n * step);
        z = required(engine, call_on_items(engine, f, item, cell_move(&z)));
    }
    return cell_move(&z);
}

Cell identities(Engine *engine, const Function *f, const Shape *shape)
{
    const ScalarFunction *scalar = dyadic_scalar_of(f);
    size_t count = shape_count(shape);
    bool has_zero = f->primitive && f->primitive->flags & REDUCES_TO_ZERO;

    /* GNU APL gives that 0 only for a result of at most one item. */
    if (!scalar && !(has_zero && (shape->rank == 0 || count == 0)))
        return fail(engine, DOMAIN_ERROR, "the operand has no identity element");
    Cell identity = scalar ? scalar_identity(engine, scalar) : cell_integer(0);
    TRY(identity);
    RavelType type = cell_item_type(&identity);
    Cell z = array_new(engine, type, shape);
    TRY(z);
    ravel_fill(ravel_to_fill(&z), type, 0, &identity, count);
    return array_done(engine, z);
}

static Cell fold_windows(Engine *engine, const Function *f, const View *b, Lines lines,
                         ptrdiff_t width, const Shape *shape);

/* Redoes in integers the windows of floats whose items are all whole. */
static Cell with_exact_windows(Engine *engine, const Function *f, const View *b, Lines lines,
                               ptrdiff_t width, const Shape *shape, Cell in_floats)
{
    OWNED Cell z = in_floats;
    WHOLES wholes;
    TRY(wholes_split(engine, b, &wholes));
    View others = cell_view(&wholes.others);
    View integers = cell_view(&wholes.integers);
    Function any = function_of_scalar(SCALAR_OR);

    Cell mask = fold_windows(engine, &any, &others, lines, width, shape);
    TRY(mask);
    return wholes_joined(engine, mask, cell_move(&z),
                         fold_windows(engine, f, &integers, lines, width, shape));
}

/* Folds every window of `width` items in each line. */
static Cell fold_windows(Engine *engine, const Function *f, const View *b, Lines lines,
                         ptrdiff_t width, const Shape *shape)
{
    const ScalarFunction *scalar = dyadic_scalar_of(f);
    Cell packed = scalar ? reduce_packed(engine, scalar, b, lines, width, shape) : cell_none();
    /* Whole floats may stand for integers, whose large sums and products must be exact. */
    bool is_doubtful = !type_is_integer(b->type) && may_hide_integers(&packed) &&
                       !fold_is_extreme(fold_op_of(scalar->id));
    if (is_doubtful && b->count >= LONG_FOLD)
        return with_exact_windows(engine, f, b, lines, width, shape, packed);
    if (!is_doubtful && !cell_is_none(&packed))
        return packed;
    cell_drop(packed);

    Windows w = windows_of(lines, width);
    Cell joined = is_catenate(f) ? catenate_windows(engine, b, &w, shape) : cell_none();
    if (!cell_is_none(&joined))
        return joined;
    BUILDER z = builder_exact(engine, RPT_BOOL, w.outer * w.run);
    for (size_t i = 0; i < w.outer; i++)
        for (size_t j = 0; j < w.run; j++) {
            builder_add(&z, fold_items(engine, f, b, w.start + i * w.stride + j, w.step, w.n));
            TRY(builder_status(&z));
            TRY(check_interrupt(engine));
        }
    return builder_finish(&z, shape);
}

static NOINLINE Cell reduce_lines(Engine *engine, const Function *f, const Cell *axis,
                                  bool first_axis, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    int along;

    TRY(choose_axis(engine, axis, first_axis, &items, &along));
    if (items.rank == 0)
        return cell_move(&b);

    Lines lines = lines_along(&items, along);
    Shape shape;
    shape.rank = 0;
    shape_append(&shape, items.shape, along);
    shape_append(&shape, items.shape + along + 1, items.rank - along - 1);
    if (lines.length == 0)
        return identities(engine, f, &shape);
    if (items.count == 0 || lines.length == 1)
        return array_reshaped(engine, cell_move(&b), &shape);
    return fold_windows(engine, f, &items, lines, lines.length, &shape);
}

/* Whether b is nested, and catenating its items is enlisting it. */
static bool are_simple_vectors(const View *b)
{
    if (b->type != RPT_CELLS || b->count < 2 || cell_view(view_cells(b)).count < 2)
        return false;
    for (size_t i = 0; i < b->count; i++) {
        View item = cell_view(&view_cells(b)[i]);
        if (item.type == RPT_CELLS || item.rank > 1)
            return false;
    }
    return true;
}

static inline Cell enclosed(Engine *engine, Cell b)
{
    return cell_failed(&b) || cell_is_simple_scalar(&b) ? b : enclose(engine, NULL, b);
}

Cell reduce(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell b)
{
    View items = cell_view(&b);
    const ScalarFunction *scalar = dyadic_scalar_of(f);

    if (axis || items.rank != 1 || items.count == 0 || items.type == RPT_COMPLEX)
        return reduce_lines(engine, f, axis, first_axis, b);
    if (!scalar && is_catenate(f) && are_simple_vectors(&items))
        return enclosed(engine, enlist(engine, b));
    Cell z = scalar ? reduce_vector(scalar, &items) : cell_none();
    if (cell_is_float(&z) && may_hide_integers(&z) &&
        (items.count < LONG_FOLD || is_whole_at(&items, 0)))
        return reduce_lines(engine, f, axis, first_axis, b);
    if (scalar && items.type == RPT_CELLS)
        z = reduce_like_items(engine, f, &b);
    if (cell_is_none(&z))
        z = fold_items(engine, f, &items, 0, 1, items.count);
    cell_drop(b);
    return enclosed(engine, z);
}

static Cell read_width(Engine *engine, const Cell *a, size_t length, int64_t *width)
{
    View given = cell_view(a);

    if (given.count != 1)
        return fail(engine, LENGTH_ERROR, "one window size is needed, not %zu", given.count);
    OWNED Cell item = view_item(engine, &given, 0);
    TRY(item);
    if (!cell_to_integer(&item, width))
        return fail(engine, DOMAIN_ERROR, "the window size is not an integer");
    if ((*width < 0 ? -(uint64_t)*width : (uint64_t)*width) > length + 1)
        return fail(engine, DOMAIN_ERROR, "the window is too long for an axis of %zu", length);
    return cell_none();
}

Cell reduce_windows(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell left,
                    Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View items = cell_view(&b);
    int along;
    int64_t width = 0;

    TRY(choose_axis(engine, axis, first_axis, &items, &along));
    Lines lines = lines_along(&items, along);
    TRY(read_width(engine, &a, lines.length, &width));
    size_t n = width < 0 ? -(uint64_t)width : (uint64_t)width;
    if (n == 1)
        return cell_move(&b);

    Shape shape = shape_of(&items);
    if (shape.rank == 0)
        shape.rank = 1;
    shape.axis[along] = lines.length + 1 - n;
    if (n == 0)
        return identities(engine, f, &shape);
    if (shape_count(&shape) == 0)
        return empty_like(engine, &shape, &items);
    const ScalarFunction *scalar = dyadic_scalar_of(f);
    if (scalar && n == 2 && items.rank == 1 && items.type != RPT_CELLS) /* Such as 2-/ and 2≠/. */
        return combine_rows(engine, scalar, (RowSource){&items, width < 0},
                            (RowSource){&items, width > 0}, 1, items.count - 1, NULL);
    Cell z = scalar ? slide_windows(engine, scalar, &items, lines, width, &shape) : cell_none();
    return cell_is_none(&z) ? fold_windows(engine, f, &items, lines, width, &shape) : z;
}
