/* rules_structure.c: the primitives that rearrange each cell without looking at its items. */
#include "lift/step.h"
#include "structure/selection.h"
#include "structure/structure.h"

static Cell whole_result(Step *step, Cell value)
{
    step->made = BATCH_WHOLE;
    return value;
}

Cell rule_shape(Step *step)
{
    const Shape *cell = &step->b.shape;
    return whole_result(step,
                        vector_of_integers(step->engine, (const int64_t *)cell->axis, cell->rank));
}

Cell rule_tally(Step *step)
{
    const Shape *cell = &step->b.shape;
    return whole_result(step, cell_integer(cell->rank ? cell->axis[0] : 1));
}

Cell rule_ravel(Step *step)
{
    return take_rows(step, &step->b);
}

Cell rule_table(Step *step)
{
    size_t rows = step->b.shape.rank ? step->b.shape.axis[0] : 1;
    return take_cells(step, &step->b, &(Shape){2, {rows, step->b.count / rows}});
}

Cell rule_reverse(Step *step)
{
    int k = 0;

    if (step->b.shape.rank == 0)
        return step->axis ? cell_none() : take_array(&step->b);
    TRY(choose_cell_axis(step, monad_of(step->f) == PRIMITIVE_REVERSE_FIRST, step->b.shape.rank,
                         &k));
    Cell axis = axis_past_frame(step, k);
    return reverse(step->engine, &axis, take_array(&step->b));
}

Cell rule_transpose(Step *step)
{
    int rank = step->b.shape.rank;
    int destination[MAX_RANK] = {0};

    for (int k = 1; k <= rank; k++)
        destination[k] = rank + 1 - k;
    return transpose_axes(step->engine, destination, take_array(&step->b));
}

Cell rule_transpose_by(Step *step)
{
    int64_t places[MAX_RANK + 1] = {step->engine->io};
    int count = 0;

    if (!is_same_for_all(&step->a))
        return cell_none();
    TRY(read_integers(step->engine, &step->a.batch.array, places + 1, MAX_RANK, &count));
    if (count != step->b.shape.rank)
        return cell_none();
    for (int k = 1; k <= count; k++) {
        if (places[k] < places[0] || places[k] > MAX_RANK)
            return cell_none();
        places[k]++;
    }
    Cell a = vector_of_integers(step->engine, places, count + 1);
    TRY(a);
    return transpose_by(step->engine, a, take_array(&step->b));
}

/* A vector of items is also a frame of enclosed scalars. */
Cell rule_enclose(Step *step)
{
    return batch_to_items(step->engine, batch_move(&step->b.batch), step->n);
}

Cell rule_disclose(Step *step)
{
    if (step->b.shape.rank == 0)
        step->made = BATCH_BOXED;
    else if (step->b.type == RPT_CELLS)
        return cell_none();
    return take_array(&step->b);
}

/* The columns of the rows that the cells make, round and round until there are `count`. */
static Cell cycled_columns(Step *step, size_t count)
{
    Engine *engine = step->engine;
    OWNED Cell columns = interval(engine, cell_integer(step->b.count));
    TRY(columns);
    columns = reshape(engine, cell_integer(count), cell_move(&columns));
    TRY(columns);
    OWNED Cell rows = take_rows(step, &step->b);
    TRY(rows);
    return index_array(engine, &rows, (Cell[]){cell_none(), columns}, 2);
}

Cell rule_reshape(Step *step)
{
    int64_t lengths[MAX_RANK];
    Shape cell = {0};

    if (!is_same_for_all(&step->a))
        return repeat_single_items(step);
    TRY(read_integers(step->engine, &step->a.batch.array, lengths, MAX_RANK, &cell.rank));
    for (int k = 0; k < cell.rank; k++) {
        if (lengths[k] < 0)
            return cell_none();
        cell.axis[k] = lengths[k];
    }
    size_t count = shape_count(&cell);
    if (count > INT32_MAX)
        return cell_none();
    if (count == step->b.count || step->b.count == 1)
        return take_cells(step, &step->b, &cell);
    return as_cells(step, cycled_columns(step, count), &cell);
}

Cell rule_rotate(Step *step)
{
    const Shape *cell = &step->b.shape;
    Shape lines = {0}; /* A value has one count for each of its lines along the axis. */
    int k = 0;

    if (cell->rank == 0 || step->b.count == 0 || step->a.type == RPT_CELLS)
        return cell_none();
    TRY(choose_cell_axis(step, dyad_of(step->f) == PRIMITIVE_ROTATE_FIRST, cell->rank, &k));
    shape_append(&lines, cell->axis, k);
    shape_append(&lines, cell->axis + k + 1, cell->rank - k - 1);
    bool is_single = step->a.count == 1 && step->a.shape.rank <= 1;
    if (!is_single && !shapes_match(&step->a.shape, &lines))
        return cell_none();

    OWNED Cell counts = is_single && is_same_for_all(&step->a) ? take_array(&step->a)
                                                               : take_cells(step, &step->a, &lines);
    TRY(counts);
    Cell b = take_cells(step, &step->b, cell);
    TRY(b);
    Cell axis = axis_past_frame(step, k);
    return rotate(step->engine, &axis, cell_move(&counts), b);
}

/* Whether some count is beyond its axis. A nested value would then be filled with its own
 * prototype, where a frame has only one. */
static bool overtakes(const int64_t *counts, const Shape *cell)
{
    for (int k = 0; k < cell->rank; k++)
        if (counts[k] > (int64_t)cell->axis[k] || counts[k] < -(int64_t)cell->axis[k])
            return true;
    return false;
}

Cell rule_take_or_drop(Step *step)
{
    const Shape *cell = &step->b.shape;
    bool takes = dyad_of(step->f) == PRIMITIVE_TAKE;
    int64_t counts[MAX_RANK + 1] = {takes ? step->n : 0};
    int given = 0;

    if (!is_same_for_all(&step->a))
        return cell_none();
    TRY(read_integers(step->engine, &step->a.batch.array, counts + 1, MAX_RANK, &given));
    if (given == 0 || given > cell->rank)
        return cell_none();
    for (int k = given; k < cell->rank; k++)
        counts[k + 1] = takes ? cell->axis[k] : 0;
    if (takes && step->b.type == RPT_CELLS && overtakes(counts + 1, cell))
        return cell_none();
    Cell a = vector_of_integers(step->engine, counts, cell->rank + 1);
    TRY(a);
    return (takes ? take : drop)(step->engine, NULL, a, take_array(&step->b));
}

/* The shape that a value has once it is ready to be joined to one of the other shape along axis k
 * of a result of this rank; false if it is neither that shape, nor one section of it, nor a scalar.
 */
static bool joining_shape(const Shape *own, const Shape *other, int rank, int k, Shape *joining)
{
    if (own->rank == rank) {
        *joining = *own;
        return true;
    }
    const Shape *section = own->rank ? own : other;
    int after = section->rank == rank ? k + 1 : k;
    if (section->rank < rank - 1)
        return false;
    joining->rank = 0;
    shape_append(joining, section->axis, k);
    shape_append(joining, (size_t[]){1}, 1);
    shape_append(joining, section->axis + after, section->rank - after);
    return true;
}

Cell rule_catenate(Step *step)
{
    Side *a = &step->a;
    Side *b = &step->b;
    int rank = a->shape.rank > b->shape.rank ? a->shape.rank : b->shape.rank;
    Shape x, y;
    int k = 0;

    if (step->axis && axis_is_fractional(step->engine, step->axis, &k)) {
        if (k < 0 || k > rank)
            return cell_none();
        rank++;
    } else {
        if (rank == 0 && step->axis)
            return cell_none();
        rank += rank == 0;
        TRY(choose_cell_axis(step, dyad_of(step->f) == PRIMITIVE_CATENATE_FIRST, rank, &k));
    }
    if (rank >= MAX_RANK || !joining_shape(&a->shape, &b->shape, rank, k, &x) ||
        !joining_shape(&b->shape, &a->shape, rank, k, &y) || !shape_count(&x) || !shape_count(&y))
        return cell_none();

    OWNED Cell left = take_cells(step, a, &x);
    TRY(left);
    Cell right = take_cells(step, b, &y);
    TRY(right);
    Cell axis = axis_past_frame(step, k);
    return catenate(step->engine, &axis, cell_move(&left), right);
}

Cell lift_strand(Lift *lift, Batch *items, size_t count, Batch *z)
{
    Engine *engine = lift->engine;
    OWNED Cell rows = cell_none();
    bool varies = false;

    for (size_t i = 0; i < count; i++)
        varies |= batch_varies(&items[i]);
    size_t n = varies ? lift->n : 1;
    for (size_t i = 0; i < count; i++) {
        TRY(batch_settle(lift, &items[i]));
        Cell row = in_shape(engine, batch_to_items(engine, batch_share(&items[i]), n),
                            &(Shape){2, {1, n}});
        TRY(row);
        rows = i ? catenate_first(engine, NULL, cell_move(&rows), row) : row;
        TRY(rows);
    }
    if (!varies)
        return batch_set(lift, z, BATCH_WHOLE, ravel(engine, NULL, cell_move(&rows)));
    return batch_set(lift, z, BATCH_FRAMED, transpose(engine, cell_move(&rows)));
}
