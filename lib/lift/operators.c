/* operators.c: cuts the arguments of each, rank, outer product and reduce into slabs. */
#include "lift/operators.h"

#include "lift/step.h"
#include "structure/box.h"
#include "structure/structure.h"
#include "value/ends.h"
#include "value/outcome.h"

/* An argument, and the batch that each slab is to get of it. */
typedef struct {
    const Cell *array;
    BatchKind kind;
    Shape cell; /* Of a framed one. */
} Source;

static Cell slab_of(Lift *lift, const Source *source, size_t first, size_t count, Batch *z)
{
    Engine *engine = lift->engine;

    if (source->kind == BATCH_ABSENT)
        return cell_none();
    if (source->kind == BATCH_WHOLE || source->kind == BATCH_COLUMNS)
        return batch_set(lift, z, source->kind, cell_share(source->array));
    Shape shape = shape_framed(count, &source->cell);
    size_t at = first * shape_count(&source->cell);
    return batch_set(lift, z, source->kind,
                     array_passing_part(engine, cell_share(source->array), at, &shape));
}

static Cell make_slab(Lift *lift, const void *context, size_t first, size_t count, Batch *a,
                      Batch *b)
{
    const Source *sources = context;

    lift->columns = lift->n / count;
    TRY(slab_of(lift, &sources[0], first, count, a));
    return slab_of(lift, &sources[1], first, count, b);
}

static bool is_worth_lifting(const Function *f, const Cell *a, size_t n)
{
    return n >= FEWEST_LIFTED && can_lift(f, !cell_is_none(a));
}

/* If the array has a single item, that goes into *only. */
static Cell items_source(Engine *engine, const Cell *array, Cell *only, Source *source)
{
    source->array = array;
    source->kind = cell_is_none(array) ? BATCH_ABSENT : BATCH_BOXED;
    source->cell.rank = 0;
    if (cell_is_none(array) || cell_view(array).count > 1)
        return cell_none();
    *only = first(engine, cell_share(array));
    source->array = only;
    source->kind = BATCH_WHOLE;
    return cell_failed(only) ? *only : cell_none();
}

static Cell lift_items(Engine *engine, void *scope, const Function *f, const Cell *a, const Cell *b,
                       size_t n)
{
    OWNED Cell only_a = cell_none();
    OWNED Cell only_b = cell_none();
    Source sources[2];
    Batch z;

    TRY(items_source(engine, a, &only_a, &sources[0]));
    TRY(items_source(engine, b, &only_b, &sources[1]));
    return job_run(engine, &(Job){f, make_slab, sources, n, 1, .scope = scope}, &z) ? z.array
                                                                                    : declined();
}

Cell lifted_each(Engine *engine, const Function *f, const Cell *a, const Cell *b, size_t n)
{
    return is_worth_lifting(f, a, n) ? none_if_failed(lift_items(engine, NULL, f, a, b, n))
                                     : cell_none();
}

Cell lifted_outer(Engine *engine, const Function *f, const Cell *a, const Cell *b)
{
    size_t rows = cell_view(a).count;
    size_t columns = cell_view(b).count;
    Batch z;

    if (rows == 1 || columns == 1)
        return lifted_each(engine, f, a, b, rows * columns);
    if (!is_worth_lifting(f, a, rows * columns))
        return cell_none();
    OWNED Cell list = ravel(engine, NULL, cell_share(b));
    Source sources[] = {{a, BATCH_ROWS}, {&list, BATCH_COLUMNS}};
    if (cell_failed(&list) || !job_run(engine, &(Job){f, make_slab, sources, rows, columns}, &z))
        return cell_none();
    return z.array;
}

static void cells_source(Framed framed, Source *source)
{
    source->array = framed.array;
    source->kind = BATCH_ABSENT;
    source->cell.rank = 0;
    if (cell_is_none(framed.array))
        return;
    View items = cell_view(framed.array);
    source->kind = framed.frame_rank ? BATCH_FRAMED : BATCH_WHOLE;
    shape_append(&source->cell, items.shape + framed.frame_rank, items.rank - framed.frame_rank);
}

bool lifted_rank(Engine *engine, const Function *f, Framed a, Framed b, size_t n, Batch *z)
{
    Source sources[2];

    /* With no frame to cut or join, a primitive gains from as few as two cells. */
    if (!is_worth_lifting(f, a.array, f->primitive && n > 1 ? FEWEST_LIFTED : n))
        return false;
    cells_source(a, &sources[0]);
    cells_source(b, &sources[1]);
    return job_run(engine, &(Job){f, make_slab, sources, n, 1, .wants_frame = true}, z);
}

/* How many leading axes f⍤k loops over. A positive k is the rank of a cell, and a negative one
 * counts the leading axes themselves. Either is cut down to what the array has. */
static int frame_rank(int rank, int64_t k)
{
    if (k >= rank)
        return 0;
    if (k <= -rank)
        return rank;
    return (int)(k >= 0 ? rank - k : -k);
}

Cell read_frame_ranks(Engine *engine, const Cell *ranks, int *left, int *right)
{
    bool dyadic = *left >= 0;
    int64_t given[3];
    int n = 0;

    /* The ranks are (monadic, left, right); fewer are reused from the right. */
    TRY(read_integers(engine, ranks, given, 3, &n));
    if (n == 0)
        return fail(engine, LENGTH_ERROR, "⍤ needs one, two or three ranks");
    *right = frame_rank(*right, given[dyadic || n < 3 ? n - 1 : 0]);
    *left = dyadic ? frame_rank(*left, given[n == 3]) : 0;
    return cell_none();
}

/* So many positions along an axis of b, starting at `from`. */
static Cell section(Engine *engine, const Cell *b, int axis, size_t from, size_t count)
{
    View items = cell_view(b);
    size_t outer = view_product(&items, 0, axis);
    size_t inner = view_product(&items, axis + 1, items.rank);

    if (outer == 1)
        return array_part(engine, cell_share(b), from * inner, &(Shape){1, {count * inner}});
    Cell z = vector_new(engine, items.type, outer * count * inner);
    TRY(z);
    move_rows(ravel_to_fill(&z), 0, &items, from * inner,
              (Rows){outer, count * inner, count * inner, items.shape[axis] * inner});
    return moved_done(engine, z);
}

/* All lines are folded side by side, one position at a time from the right. */
static Cell fold_sections(Engine *engine, void *scope, const Function *f, int axis, int64_t width,
                          const Cell *b)
{
    View items = cell_view(b);
    size_t steps = width < 0 ? -(uint64_t)width : (uint64_t)width;
    size_t windows = items.shape[axis] - steps + 1;
    size_t n = items.count / items.shape[axis] * windows;
    OWNED Cell z = cell_none();

    for (size_t k = steps; k-- > 0;) {
        OWNED Cell next = section(engine, b, axis, width < 0 ? steps - 1 - k : k, windows);
        TRY(next);
        cell_replace(&z, cell_is_none(&z) ? cell_move(&next)
                                          : lift_items(engine, scope, f, &next, &z, n));
        TRY(z);
    }
    return cell_move(&z);
}

Cell lifted_fold(Engine *engine, void *scope, const Function *f, int axis, const Cell *a,
                 const Cell *b)
{
    View items = cell_view(b);
    int64_t length = (int64_t)items.shape[axis];
    int64_t width = length;
    Shape shape = shape_of(&items);

    if (!cell_is_none(a))
        width = cell_is_integer(a) ? cell_integer_of(a) : 0;
    if (width > length || width < -length || (width > -2 && width < 2) || items.count == 0)
        return cell_none();
    int64_t steps = width < 0 ? -width : width;
    shape.axis[axis] = length - steps + 1;
    if (!is_worth_lifting(f, b, shape_count(&shape) / 4))
        return cell_none();
    if (cell_is_none(a)) {
        shape.rank = axis;
        shape_append(&shape, items.shape + axis + 1, items.rank - axis - 1);
    }
    return none_if_failed(
        in_shape(engine, fold_sections(engine, scope, f, axis, width, b), &shape));
}
