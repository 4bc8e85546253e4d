/* rules_scalar.c: scalar functions between cells, and their outer and inner products. */
#include "fold/fold.h"
#include "kernel/short_rows.h"
#include "lift/step.h"
#include "scalar/rows.h"
#include "scalar/whole.h"
#include "structure/selection.h"
#include "structure/structure.h"

enum { LARGEST_TABLE = 1024 }; /* Of pairs of items in one cell, beyond which a loop is as quick. */

/* The side whose shape a result takes, or NULL if they do not agree. A value of one item extends,
 * though a frame of such values would not. */
static const Side *result_side(const Side *a, const Side *b)
{
    if (a->count == 1)
        return b->shape.rank == 0 ? a : b;
    if (b->count == 1)
        return a;
    return shapes_match(&a->shape, &b->shape) ? b : NULL;
}

static bool is_one_for_all(const Side *side)
{
    return is_same_for_all(side) && side->count == 1;
}

static RowSource rows_of(const Side *side, const View *items, size_t width)
{
    return (RowSource){items, 0, is_framed(side) ? side->count : 0, side->count < width};
}

static Cell take_conforming(Step *step, Side *side, const Shape *cell)
{
    return is_one_for_all(side) ? take_array(side) : take_cells(step, side, cell);
}

Cell scalar_between(Step *step, const ScalarFunction *f)
{
    Side *a = &step->a;
    Side *b = &step->b;
    const Side *model = result_side(a, b);

    if (!model || model->count == 0)
        return cell_none();
    bool conform = is_one_for_all(a) || is_one_for_all(b) ||
                   (is_framed(a) && is_framed(b) && a->count == b->count);
    if (conform || a->type == RPT_CELLS || b->type == RPT_CELLS) {
        OWNED Cell y = take_conforming(step, b, &model->shape);
        TRY(y);
        Cell x = take_conforming(step, a, &model->shape);
        TRY(x);
        return eval_VV(step->engine, f, x, cell_move(&y));
    }
    View x = cell_view(&a->batch.array);
    View y = cell_view(&b->batch.array);
    Shape shape = shape_framed(step->n, &model->shape);
    return combine_rows(step->engine, f, rows_of(a, &x, model->count), rows_of(b, &y, model->count),
                        step->n, model->count, &shape);
}

Cell rule_scalar(Step *step)
{
    const ScalarFunction *f = step->f->primitive->scalar;
    bool raises = f->id == SCALAR_POWER && (is_absent(&step->a) || batch_varies(&step->b.batch));

    step->lift->effort->is_costly |= raises || f->id == SCALAR_LOGARITHM || f->id == SCALAR_CIRCLE;
    return is_absent(&step->a) ? eval_V(step->engine, f, take_array(&step->b))
                               : scalar_between(step, f);
}

/* For every cell, f between each item of a and each of b. Both are simple. */
Cell scalar_outer(Step *step, const ScalarFunction *f)
{
    Engine *engine = step->engine;
    Side *a = &step->a;
    Side *b = &step->b;
    Shape cell = a->shape;

    if (a->count == 0 || b->count == 0 || a->count > LARGEST_TABLE / b->count)
        return cell_none();
    shape_append(&cell, b->shape.axis, b->shape.rank);
    OWNED Cell left = take_rows(step, a);
    TRY(left);
    OWNED Cell right = is_same_for_all(b) ? take_array(b) : take_rows(step, b);
    TRY(right);
    if (is_framed(b) && a->count > 1)
        right = replicate_first(engine, NULL, cell_integer(a->count), cell_move(&right));
    TRY(right);

    View x = cell_view(&left);
    View y = cell_view(&right);
    Shape shape = shape_framed(step->n, &cell);
    return combine_rows(engine, f, (RowSource){&x, 0, 1, true},
                        (RowSource){&y, 0, is_framed(b) ? b->count : 0}, x.count, b->count, &shape);
}

Cell rule_outer(Step *step)
{
    const ScalarFunction *f = dyadic_scalar_of(step->f->left.function);

    return f && !is_absent(&step->a) ? scalar_outer(step, f) : cell_none();
}

/* The frame stands aside as the second axis of b, where the product passes it on. */
static Cell inner_with_whole_left(Step *step, const Function *f, const Function *g)
{
    int rank = step->a.shape.rank;
    Cell b = move_axis_first(step->engine, take_array(&step->b), 1);

    TRY(b);
    return move_axis_first(step->engine, inner_product(step->engine, f, g, take_array(&step->a), b),
                           rank - 1);
}

/* +.× between the small matrices of two frames, where that can be done in floats. */
static Cell small_products(Step *step)
{
    Engine *engine = step->engine;
    size_t depth = step->b.shape.axis[0];
    SmallProducts sizes = {step->n, step->a.count / depth, depth, step->b.count / depth};
    RavelType type = type_wider(step->a.type, step->b.type);
    bool is_exact = type <= RPT_INT16 ||
                    (type == RPT_FLOAT64 && step->a.type != RPT_INT64 && step->b.type != RPT_INT64);

    if (!is_exact || step->a.count * sizes.columns > SMALL_PRODUCT)
        return cell_none();
    Shape shape = shape_framed(step->n, &step->a.shape);
    shape.rank--;
    shape_append(&shape, step->b.shape.axis + 1, step->b.shape.rank - 1);
    OWNED Cell a = array_converted(engine, cell_share(&step->a.batch.array), RPT_FLOAT64);
    TRY(a);
    OWNED Cell b = array_converted(engine, cell_share(&step->b.batch.array), RPT_FLOAT64);
    TRY(b);
    OWNED Cell z = array_new(engine, RPT_FLOAT64, &shape);
    TRY(z);
    if (!short_row_kernels()->multiply(ravel_to_fill(&z), cell_view(&a).ravel, cell_view(&b).ravel,
                                       &sizes))
        return cell_none();
    if (type != RPT_FLOAT64)
        return array_converted(engine, cell_move(&z), RPT_INT64);
    return may_hide_integers(&z) ? cell_none() : cell_move(&z);
}

Cell rule_inner(Step *step)
{
    const Function *f = step->f->left.function;
    const Function *g = step->f->right.function;
    const Shape *x = &step->a.shape;
    const Shape *y = &step->b.shape;

    if (!dyadic_scalar_of(f) || !dyadic_scalar_of(g) || x->rank == 0 || y->rank == 0 ||
        x->axis[x->rank - 1] != y->axis[0] || step->a.count == 0 || step->b.count == 0)
        return cell_none();
    if (is_same_for_all(&step->b))
        return inner_product(step->engine, f, g, take_array(&step->a), take_array(&step->b));
    if (x->rank == 1 && y->rank == 1)
        return reduce_last(step->engine, dyadic_scalar_of(f)->id,
                           scalar_between(step, dyadic_scalar_of(g)));
    if (is_same_for_all(&step->a))
        return inner_with_whole_left(step, f, g);
    bool multiplies =
        dyadic_scalar_of(f)->id == SCALAR_ADD && dyadic_scalar_of(g)->id == SCALAR_MULTIPLY;
    return multiplies ? small_products(step) : cell_none();
}
