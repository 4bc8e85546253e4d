/* planes.c: the windows of a stencil, held as one vector for each position in the window.
 *
 * Nine planes for a 3 3 window are nine shifted copies of the argument, as a nested 3 3 matrix. A
 * function that pervades, or that only moves items, does to that matrix just what it would do to
 * each window. So +/,⍵ is eight additions of long vectors. */
#include "fold/fold.h"
#include "lift/put_off.h"
#include "structure/structure.h"

/* A stencil makes bytes of bits, and one plane by itself is likely to be wanted as bits again. */
static Cell set_lone_plane(Lift *lift, Batch *z, Cell plane)
{
    TRY(plane);
    if (cell_view(&plane).rank != 1) /* A reduction of no planes gives only its identity. */
        return discard_arguments(cell_none(), plane, declined());
    bool is_bytes = cell_view(&plane).type == RPT_INT8;
    return batch_set(lift, z, BATCH_FRAMED, is_bytes ? array_narrowed(lift->engine, plane) : plane);
}

Cell set_planes(Lift *lift, Batch *z, Cell planes)
{
    TRY(planes);
    View items = cell_view(&planes);
    if (items.rank == 0)
        return set_lone_plane(lift, z, first(lift->engine, planes));
    if (items.count == 0)
        return discard_arguments(cell_none(), planes, declined());
    return batch_set(lift, z, BATCH_PLANES, planes);
}

Cell settle_planes(Lift *lift, Batch *batch)
{
    Engine *engine = lift->engine;
    View planes = cell_view(&batch->array);
    Shape cell = shape_of(&planes);
    Shape shape = shape_framed(lift->n, &cell);
    Cell rows = in_shape(engine, cell_share(&batch->array), &(Shape){1, {planes.count}});

    TRY(rows);
    rows = disclose(engine, NULL, rows);
    TRY(rows);
    return batch_set(lift, batch, BATCH_FRAMED, in_shape(engine, transpose(engine, rows), &shape));
}

/* Whether an argument can meet planes in a scalar function. */
static bool is_itemwise(const Batch *batch)
{
    if (batch->kind == BATCH_ABSENT || batch->kind == BATCH_PLANES)
        return true;
    View items = cell_view(&batch->array);
    if (batch->kind == BATCH_FRAMED)
        return items.type != RPT_CELLS && items.rank == 1;
    return batch->kind == BATCH_WHOLE && items.type != RPT_CELLS;
}

static Cell take_as_planes(Engine *engine, Batch *batch)
{
    Cell array = cell_move(&batch->array);
    return batch->kind == BATCH_FRAMED ? enclose(engine, NULL, array) : array;
}

static Cell call_on_planes(Engine *engine, const Function *f, Batch *a, Batch *b)
{
    OWNED Cell left = take_as_planes(engine, a);
    TRY(left);
    Cell right = take_as_planes(engine, b);
    TRY(right);
    return call_function(engine, f, cell_move(&left), right);
}

static bool only_moves_items(PrimitiveId id)
{
    static const bool moves[PRIMITIVE_COUNT] = {
        [PRIMITIVE_RAVEL] = true,     [PRIMITIVE_TABLE] = true,
        [PRIMITIVE_REVERSE] = true,   [PRIMITIVE_REVERSE_FIRST] = true,
        [PRIMITIVE_TRANSPOSE] = true, [PRIMITIVE_TRANSPOSE_BY] = true,
        [PRIMITIVE_ROTATE] = true,    [PRIMITIVE_ROTATE_FIRST] = true,
        [PRIMITIVE_RESHAPE] = true,   [PRIMITIVE_TAKE] = true,
        [PRIMITIVE_DROP] = true,      [PRIMITIVE_SQUAD] = true,
        [PRIMITIVE_REPLICATE] = true, [PRIMITIVE_REPLICATE_FIRST] = true};
    return moves[id];
}

static bool is_scalar_reduction(const Function *f)
{
    return (is_derived_by(f, OPERATOR_REDUCE) || is_derived_by(f, OPERATOR_REDUCE_FIRST)) &&
           f->left.function && dyadic_scalar_of(f->left.function);
}

static bool is_vector(const Batch *batch)
{
    return batch->kind != BATCH_ABSENT && batch->kind != BATCH_FRAMED &&
           cell_view(&batch->array).rank == 1;
}

/* Between vectors, f.g is f/ of g. */
static bool is_scalar_product(const Function *f, const Batch *a, const Batch *b)
{
    return is_derived_by(f, OPERATOR_INNER) && function_is_sound(f) &&
           dyadic_scalar_of(f->left.function) && dyadic_scalar_of(f->right.function) &&
           is_vector(a) && is_vector(b);
}

Cell lift_on_planes(Lift *lift, const Function *f, Batch *a, Batch *b, Batch *z, bool *done)
{
    Engine *engine = lift->engine;
    bool monadic = a->kind == BATCH_ABSENT;
    PrimitiveId id = monadic ? monad_of(f) : dyad_of(f);
    bool pervades = is_itemwise(a) && is_itemwise(b);

    *done = true;
    if ((id == PRIMITIVE_SCALAR && pervades) || (only_moves_items(id) && !batch_varies(a)) ||
        (is_scalar_reduction(f) && monadic))
        return set_planes(lift, z, call_on_planes(engine, f, a, b));
    if (pervades && is_scalar_product(f, a, b)) {
        Cell terms = call_on_planes(engine, f->right.function, a, b);
        TRY(terms);
        return set_planes(lift, z, reduce(engine, f->left.function, NULL, false, terms));
    }
    if (id == PRIMITIVE_ENLIST)
        return set_planes(lift, z, ravel(engine, NULL, cell_move(&b->array)));
    if (id == PRIMITIVE_SHAPE || id == PRIMITIVE_TALLY)
        return batch_set(lift, z, BATCH_WHOLE, call_on_planes(engine, f, a, b));
    if (id == PRIMITIVE_FIRST ||
        (id == PRIMITIVE_PICK && !batch_varies(a) && cell_view(&a->array).count == 1))
        return set_lone_plane(lift, z, call_on_planes(engine, f, a, b));
    *done = false;
    return cell_none();
}
