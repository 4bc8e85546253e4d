/* step.c: what the rules share. */
#include "lift/step.h"

#include "fold/fold.h"
#include "structure/selection.h"
#include "structure/structure.h"

Side side_of(Batch batch)
{
    Side side;

    side.batch = batch;
    side.shape.rank = 0;
    side.count = 0;
    side.type = RPT_BOOL;
    if (batch.kind != BATCH_ABSENT) {
        side.shape = batch_cell_shape(&batch);
        side.count = shape_count(&side.shape);
        side.type = cell_view(&batch.array).type;
    }
    return side;
}

Cell take_cells(Step *step, Side *side, const Shape *cell)
{
    Engine *engine = step->engine;
    size_t count = shape_count(cell);
    Cell values = batch_to_frame(engine, batch_move(&side->batch), step->n);

    if (side->count != count) {
        values = in_shape(engine, values, &(Shape){1, {step->n}});
        TRY(values);
        values = replicate(engine, NULL, cell_integer(count), values);
    }
    return as_cells(step, values, cell);
}

Cell choose_cell_axis(const Step *step, bool first_axis, int rank, int *k)
{
    *k = first_axis ? 0 : rank - 1;
    return read_axis(step->engine, step->axis, rank, k);
}

Cell apply_scalar(Engine *engine, ScalarId id, Cell a, Cell b)
{
    if (cell_failed(&a) || cell_failed(&b))
        return discard_arguments(a, b, declined());
    return eval_VV(engine, &scalar_functions[id], a, b);
}

Cell reduce_last(Engine *engine, ScalarId id, Cell b)
{
    Function f = function_of_scalar(id);

    TRY(b);
    return reduce(engine, &f, NULL, false, b);
}

Cell move_axis_first(Engine *engine, Cell array, int axis)
{
    int destination[MAX_RANK];

    if (cell_failed(&array) || axis == 0)
        return array;
    for (int k = 0; k < MAX_RANK; k++)
        destination[k] = k < axis ? k + 1 : k;
    destination[axis] = 0;
    return transpose_axes(engine, destination, array);
}
