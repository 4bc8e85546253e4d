/* step.h: one call of a primitive or of a derived function on whole and framed batches, and the
 * rules that turn it into a call on arrays. Most rules only move the axis past the frame: ⌽ of each
 * row of a batch is ⌽[2] of its array. */
#pragma once

#include "lift/lift.h"

/* An argument, and what is known of each of its values. */
typedef struct {
    Batch batch;
    Shape shape;
    size_t count;
    RavelType type;
} Side;

/* At least one side is framed, and there are at least two cells. */
typedef struct {
    Lift *lift;
    Engine *engine;
    size_t n;
    const Function *f;
    const Cell *axis; /* As it was written, or NULL. */
    Side a, b;
    BatchKind made; /* Of the rule's result; framed unless it says otherwise. */
} Step;

/* Gives the array of the results, or an error. If it does not cover the case it gives none, and
 * must then not have taken an argument. */
typedef Cell Rule(Step *step);

Side side_of(Batch batch);

static inline bool is_same_for_all(const Side *side)
{
    return side->batch.kind == BATCH_WHOLE;
}

static inline bool is_framed(const Side *side)
{
    return side->batch.kind == BATCH_FRAMED;
}

static inline bool is_absent(const Side *side)
{
    return side->batch.kind == BATCH_ABSENT;
}

static inline bool shapes_match(const Shape *a, const Shape *b)
{
    return a->rank == b->rank && memcmp(a->axis, b->axis, a->rank * sizeof *a->axis) == 0;
}

/* Takes an argument's array as it is. */
static inline Cell take_array(Side *side)
{
    return cell_move(&side->batch.array);
}

/* Takes an argument as n cells of the given shape. A value of one item is repeated to fill it. */
Cell take_cells(Step *step, Side *side, const Shape *cell);

/* Takes an argument as a matrix, with one row for the items of each value. */
static inline Cell take_rows(Step *step, Side *side)
{
    return take_cells(step, side, &(Shape){1, {side->count}});
}

/* An array, which may be an error, as n cells of the given shape. */
static inline Cell as_cells(Step *step, Cell array, const Shape *cell)
{
    Shape shape = shape_framed(step->n, cell);
    return in_shape(step->engine, array, &shape);
}

/* The axis of a framed array that is axis k, from 0, of its cells. */
static inline Cell axis_past_frame(const Step *step, int k)
{
    return cell_integer(step->engine->io + 1 + k);
}

/* Reads the step's axis for cells of a rank above 0, counted from 0. Returns none or an error. */
Cell choose_cell_axis(const Step *step, bool first_axis, int rank, int *k);

/* These three pass on an error in any argument. */
Cell apply_scalar(Engine *engine, ScalarId id, Cell a, Cell b);
Cell reduce_last(Engine *engine, ScalarId id, Cell b);
Cell move_axis_first(Engine *engine, Cell array, int axis);

/* rules_scalar.c */
Rule rule_scalar, rule_outer, rule_inner;
Cell scalar_between(Step *step, const ScalarFunction *f);
Cell scalar_outer(Step *step, const ScalarFunction *f);

/* rules_structure.c */
Rule rule_shape, rule_tally, rule_ravel, rule_table, rule_reverse, rule_transpose, rule_enclose;
Rule rule_disclose, rule_reshape, rule_rotate, rule_transpose_by, rule_take_or_drop, rule_catenate;

/* rules_selection.c */
Rule rule_first, rule_pick, rule_squad, rule_replicate, rule_expand, rule_where;

/* The items of a vector, cut into vectors of the given lengths. */
Cell cut_runs(Engine *engine, const View *items, const int32_t *lengths, size_t n);

/* Each row of b replicated by the same row of `counts`, as boxed vectors. Errors pass through. */
Cell replicate_rows(Step *step, Cell counts, Cell b);

/* A⍴B or A/B, where each cell has one count and one simple item. It is a Rule. */
Cell repeat_single_items(Step *step);

/* rules_search.c */
Rule rule_match, rule_member, rule_index_of, rule_interval_index, rule_find, rule_filter;
Rule rule_unique, rule_grade, rule_encode, rule_decode;

/* rules_operator.c */
Rule rule_fold, rule_each, rule_rank;

/* Whether f only passes arguments among its operands, as trains do, and the lift of such an f. */
bool is_composition(const Function *f);
Cell lift_composition(Lift *lift, const Function *f, Batch a, Batch b, Batch *z);

/* boxed.c: the few primitives that are quickest on values as they lie, whatever their shapes.
 * Gives the items of the results, an error, or none if f is not one of them. */
Cell apply_to_items(Lift *lift, const Function *f, const Batch *a, const Batch *b);

/* ragged.c: the same for a monadic f and the items of a boxed batch, if they are pieces. */
Cell apply_to_pieces(Lift *lift, const Function *f, const Cell *items);

/* regroup.c. Each sets *z and *done if its parts are large enough to be worth lifting. */

/* Lifts f on each set of cells in which the boxed arguments have one type and shape. */
Cell lift_by_shape(Lift *lift, const Function *f, const Batch *a, const Batch *b, Batch *z,
                   bool *done);

/* Lifts f on each set of cells in which `key`, which is a or b, is the same integer. */
Cell lift_by_value(Lift *lift, const Function *f, const Batch *a, const Batch *b, const Batch *key,
                   Batch *z, bool *done);
