/* rules_search.c: searching, ordering and changing the radix in each cell. Where the array that is
 * searched is whole, one search serves all cells. Where it is short, every pair is compared. */
#include "fold/packed.h"
#include "kernel/short_rows.h"
#include "lift/step.h"
#include "numeric/numeric.h"
#include "search/search.h"
#include "search/order.h"
#include "value/builder.h"
#include "value/outcome.h"
#include "structure/structure.h"

/* The step's own primitive on the arrays as they are. */
static Cell on_arrays(Step *step)
{
    return call_dyadic(step->engine, step->f, take_array(&step->a), take_array(&step->b));
}

Cell rule_match(Step *step)
{
    bool negated = dyad_of(step->f) == PRIMITIVE_MISMATCH;

    if (!shapes_match(&step->a.shape, &step->b.shape)) {
        step->made = BATCH_WHOLE;
        return cell_integer(negated);
    }
    Cell items = scalar_between(step, &scalar_functions[negated ? SCALAR_UNEQUAL : SCALAR_EQUAL]);
    return reduce_last(step->engine, negated ? SCALAR_OR : SCALAR_AND,
                       as_cells(step, items, &(Shape){1, {step->b.count}}));
}

static bool is_short_search(const Side *sought, const Side *searched)
{
    enum { MOST_PAIRS = 512 };

    return sought->type != RPT_CELLS && searched->type != RPT_CELLS && searched->shape.rank == 1 &&
           sought->count && searched->count && sought->count <= MOST_PAIRS / searched->count;
}

Cell rule_member(Step *step)
{
    if (is_same_for_all(&step->b))
        return member(step->engine, take_array(&step->a), take_array(&step->b));
    if (step->b.shape.rank == 0 && step->a.type != RPT_CELLS && step->b.type != RPT_CELLS)
        return scalar_between(step, &scalar_functions[SCALAR_EQUAL]);
    if (!is_short_search(&step->a, &step->b))
        return cell_none();
    return reduce_last(step->engine, SCALAR_OR,
                       scalar_outer(step, &scalar_functions[SCALAR_EQUAL]));
}

/* For each item of a, the position from 0 of its first match in the vector b: +/∧\a∘.≠b. */
static Cell count_misses(Step *step)
{
    Function all = function_of_scalar(SCALAR_AND);
    Cell misses = scalar_outer(step, &scalar_functions[SCALAR_UNEQUAL]);

    TRY(misses);
    return reduce_last(step->engine, SCALAR_ADD, scan(step->engine, &all, NULL, false, misses));
}

Cell rule_index_of(Step *step)
{
    if (is_same_for_all(&step->a))
        return step->a.shape.rank == 1 ? on_arrays(step) : cell_none();
    if (!is_short_search(&step->b, &step->a))
        return cell_none();
    Side searched = step->a;
    step->a = step->b;
    step->b = searched;
    Cell positions = count_misses(step);
    return step->engine->io ? apply_scalar(step->engine, SCALAR_ADD, cell_integer(1), positions)
                            : positions;
}

Cell rule_interval_index(Step *step)
{
    return is_same_for_all(&step->a) && step->a.shape.rank == 1 ? on_arrays(step) : cell_none();
}

Cell rule_find(Step *step)
{
    bool fits =
        is_same_for_all(&step->a) && step->a.count && step->a.shape.rank <= step->b.shape.rank;
    return fits ? on_arrays(step) : cell_none();
}

/* A~B and A∩B */
Cell rule_filter(Step *step)
{
    Engine *engine = step->engine;

    if (step->a.shape.rank != 1 || step->b.shape.rank > 1 || !is_framed(&step->a))
        return cell_none();
    /* An empty A∩B has the prototype of B. */
    bool are_alike = step->a.type != RPT_CELLS && step->b.type != RPT_CELLS &&
                     type_is_character(step->a.type) == type_is_character(step->b.type);
    if (dyad_of(step->f) != PRIMITIVE_WITHOUT && !are_alike)
        return cell_none();
    OWNED Cell items = cell_share(&step->a.batch.array);
    Cell kept = rule_member(step);
    if (!cell_is_value(&kept))
        return kept;
    if (dyad_of(step->f) == PRIMITIVE_WITHOUT)
        kept = eval_V(engine, &scalar_functions[SCALAR_NOT], kept);
    return replicate_rows(step, kept, cell_move(&items));
}

/* Whether the cells are short vectors of items that compare exactly, and in which order. */
static bool has_short_rows(const Side *b)
{
    return b->shape.rank == 1 && b->count <= SHORT_ROW && b->type != RPT_COMPLEX &&
           b->type != RPT_CELLS;
}

/* The items of b in a type that the kernels for short rows take. */
static Cell as_row_keys(Engine *engine, const Cell *b)
{
    View items = cell_view(b);
    RavelType type = type_is_character(items.type) ? RPT_INT32 : type_wider(items.type, RPT_INT32);

    return type == items.type ? cell_share(b) : converted(engine, &items, type);
}

/* What the kernel for short rows makes of each row, in an array of `type` and of b's shape. */
static Cell by_row_kernel(Engine *engine, const Cell *b, RowOutcome outcome, bool descending)
{
    View items = cell_view(b);
    OWNED Cell wide = as_row_keys(engine, b);
    TRY(wide);
    View keys = cell_view(&wide);
    Cell z = array_like(engine, outcome == ROWS_SORTED ? keys.type : RPT_INT8, &items);
    TRY(z);
    RowOrder order = {outcome, descending, engine->io, items.shape[0], items.shape[1]};

    short_row_kernels()->order[keys.type](ravel_to_fill(&z), keys.ravel, &order);
    return z;
}

/* ∪B and ≠B. Floats are left out, since equality within ⎕CT is not transitive. */
Cell rule_unique(Step *step)
{
    if (!has_short_rows(&step->b) || step->b.type == RPT_FLOAT64)
        return cell_none();
    Cell firsts = array_converted(
        step->engine, by_row_kernel(step->engine, &step->b.batch.array, ROWS_FIRSTS, false),
        RPT_BOOL);
    if (monad_of(step->f) == PRIMITIVE_UNIQUE_MASK)
        return firsts;
    return replicate_rows(step, firsts, take_array(&step->b));
}

Cell rule_grade(Step *step)
{
    if (!has_short_rows(&step->b))
        return cell_none();
    return by_row_kernel(step->engine, &step->b.batch.array, ROWS_GRADED,
                         monad_of(step->f) == PRIMITIVE_GRADE_DOWN);
}

static Cell sort_long_rows(Engine *engine, const Cell *b, bool descending)
{
    View rows = cell_view(b);
    Shape shape = shape_of(&rows);
    BUILDER z = builder_exact(engine, rows.type, rows.count);

    for (size_t at = 0; at < rows.count; at += rows.shape[1]) {
        OWNED Cell row = vector_slice(engine, &rows, at, rows.shape[1]);
        TRY(row);
        row = sort_vector(engine, cell_move(&row), descending);
        TRY(row);
        View sorted = cell_view(&row);
        builder_add_range(&z, &sorted, 0, sorted.count);
        TRY(check_interrupt(engine));
    }
    return builder_finish(&z, &shape);
}

Cell lift_sort(Lift *lift, Batch *b, bool descending, Batch *z, bool *done)
{
    TRY(batch_settle(lift, b));
    if (b->kind != BATCH_FRAMED)
        return cell_none();
    Side rows = side_of(*b);
    if (rows.shape.rank != 1 || rows.type == RPT_COMPLEX || rows.type == RPT_CELLS)
        return cell_none();
    *done = true;
    if (!has_short_rows(&rows))
        return batch_set(lift, z, BATCH_FRAMED,
                         sort_long_rows(lift->engine, &b->array, descending));
    Cell sorted = by_row_kernel(lift->engine, &b->array, ROWS_SORTED, descending);
    TRY(sorted);
    if (type_is_character(rows.type))
        array_retype(&sorted, RPT_UNICODE32);
    return batch_set(lift, z, BATCH_FRAMED, array_converted(lift->engine, sorted, rows.type));
}

Cell rule_encode(Step *step)
{
    int rank = step->a.shape.rank;

    if (!is_same_for_all(&step->a) || step->a.count == 0)
        return cell_none();
    return move_axis_first(step->engine, on_arrays(step), rank);
}

Cell rule_decode(Step *step)
{
    Engine *engine = step->engine;
    Side *a = &step->a;
    Side *b = &step->b;

    if (a->shape.rank > 1 || b->shape.rank != 1 || a->count == 0 || b->count == 0 ||
        (a->count != b->count && a->count != 1))
        return cell_none();
    if (is_same_for_all(b)) {
        Cell radices = take_rows(step, a);
        TRY(radices);
        return decode(engine, radices, take_array(b));
    }
    if (!is_same_for_all(a))
        return cell_none();
    Cell digits = transpose(engine, take_array(b));
    TRY(digits);
    return decode(engine, take_array(a), digits);
}
