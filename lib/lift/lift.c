/* lift.c: chooses how to lift one call. In order of preference:
 *   - with whole arguments there is just one call to make;
 *   - a definition, train or composition lifts its parts;
 *   - framed arguments go to the function's rule;
 *   - boxed ones are grouped by shape, so that each group is framed;
 *   - a pure function with no rule is called for each cell, and the lift goes on after it. */
#include "lift/put_off.h"
#include "lift/step.h"
#include "value/builder.h"

/* What a rule can take beyond simple arguments with no axis. */
enum {
    AXIS = 1,
    NESTED = 2,
    /* The argument settles the result's shape, so cells that agree in it are lifted together. */
    BY_LEFT = 4,
    BY_RIGHT = 8,
    LOOKS_UP = 16, /* A whole argument is only consulted, and is not repeated for each cell. */
};

typedef struct {
    Rule *rule;
    unsigned takes;
} RuleRow;

static const RuleRow primitive_rules[PRIMITIVE_COUNT] = {
    [PRIMITIVE_SCALAR] = {rule_scalar, NESTED},
    [PRIMITIVE_SHAPE] = {rule_shape, NESTED},
    [PRIMITIVE_TALLY] = {rule_tally, NESTED},
    [PRIMITIVE_RAVEL] = {rule_ravel, NESTED},
    [PRIMITIVE_ENLIST] = {rule_ravel},
    [PRIMITIVE_TABLE] = {rule_table, NESTED},
    [PRIMITIVE_REVERSE] = {rule_reverse, AXIS | NESTED},
    [PRIMITIVE_REVERSE_FIRST] = {rule_reverse, AXIS | NESTED},
    [PRIMITIVE_TRANSPOSE] = {rule_transpose, NESTED},
    [PRIMITIVE_FIRST] = {rule_first, NESTED},
    [PRIMITIVE_ENCLOSE] = {rule_enclose, NESTED},
    [PRIMITIVE_DISCLOSE] = {rule_disclose, NESTED},
    [PRIMITIVE_MIX] = {rule_disclose, NESTED},
    [PRIMITIVE_INTERVAL] = {NULL, BY_RIGHT},
    [PRIMITIVE_FORMAT] = {NULL, BY_RIGHT},
    [PRIMITIVE_WHERE] = {rule_where},
    [PRIMITIVE_UNIQUE] = {rule_unique},
    [PRIMITIVE_UNIQUE_MASK] = {rule_unique},
    [PRIMITIVE_GRADE_UP] = {rule_grade},
    [PRIMITIVE_GRADE_DOWN] = {rule_grade},

    [PRIMITIVE_RESHAPE] = {rule_reshape, NESTED | BY_LEFT},
    [PRIMITIVE_CATENATE] = {rule_catenate, AXIS | NESTED},
    [PRIMITIVE_CATENATE_FIRST] = {rule_catenate, AXIS | NESTED},
    [PRIMITIVE_ROTATE] = {rule_rotate, AXIS | NESTED},
    [PRIMITIVE_ROTATE_FIRST] = {rule_rotate, AXIS | NESTED},
    [PRIMITIVE_TRANSPOSE_BY] = {rule_transpose_by, NESTED},
    [PRIMITIVE_TAKE] = {rule_take_or_drop, NESTED | BY_LEFT},
    [PRIMITIVE_DROP] = {rule_take_or_drop, NESTED | BY_LEFT},
    [PRIMITIVE_PICK] = {rule_pick, NESTED | LOOKS_UP},
    [PRIMITIVE_SQUAD] = {rule_squad, NESTED | LOOKS_UP},
    [PRIMITIVE_REPLICATE] = {rule_replicate, AXIS | NESTED | BY_LEFT},
    [PRIMITIVE_REPLICATE_FIRST] = {rule_replicate, AXIS | NESTED | BY_LEFT},
    [PRIMITIVE_EXPAND] = {rule_expand, AXIS},
    [PRIMITIVE_EXPAND_FIRST] = {rule_expand, AXIS},
    [PRIMITIVE_MATCH] = {rule_match},
    [PRIMITIVE_MISMATCH] = {rule_match},
    [PRIMITIVE_MEMBER] = {rule_member, NESTED | LOOKS_UP},
    [PRIMITIVE_INDEX_OF] = {rule_index_of, NESTED | LOOKS_UP},
    [PRIMITIVE_INTERVAL_INDEX] = {rule_interval_index, LOOKS_UP},
    [PRIMITIVE_FIND] = {rule_find},
    [PRIMITIVE_WITHOUT] = {rule_filter, LOOKS_UP},
    [PRIMITIVE_INTERSECTION] = {rule_filter, LOOKS_UP},
    [PRIMITIVE_ENCODE] = {rule_encode},
    [PRIMITIVE_DECODE] = {rule_decode},
};

static const RuleRow operator_rules[OPERATOR_COUNT] = {
    [OPERATOR_REDUCE] = {rule_fold, AXIS | NESTED},
    [OPERATOR_REDUCE_FIRST] = {rule_fold, AXIS | NESTED},
    [OPERATOR_SCAN] = {rule_fold, AXIS | NESTED},
    [OPERATOR_SCAN_FIRST] = {rule_fold, AXIS | NESTED},
    [OPERATOR_EACH] = {rule_each, NESTED},
    [OPERATOR_RANK] = {rule_rank, NESTED},
    [OPERATOR_OUTER] = {rule_outer},
    [OPERATOR_INNER] = {rule_inner, LOOKS_UP},
};

/* f without the axis that follows it. */
static const Function *base_of(const Function *f)
{
    return is_derived_by(f, OPERATOR_AXIS) && f->left.function ? f->left.function : f;
}

static RuleRow row_of(const Function *f, bool dyadic)
{
    const Function *base = base_of(f);

    if (base->primitive)
        return primitive_rules[dyadic ? dyad_of(base) : monad_of(base)];
    return f->op && function_is_sound(f) ? operator_rules[f->op->id] : (RuleRow){NULL};
}

static bool has_rule(const Function *f, bool dyadic)
{
    RuleRow row = row_of(f, dyadic);
    return row.rule || row.takes;
}

bool can_lift(const Function *f, bool dyadic)
{
    return f->lift || is_composition(f) || has_rule(f, dyadic);
}

/* Results this large are better used at once, by the plain loop, than kept until all are made. */
static bool is_piling_up(const Engine *engine, size_t used_before, size_t results)
{
    enum { BYTES_EACH = 2048, ALLOWANCE = 128 };
    return engine->heap.used > used_before + (results + ALLOWANCE) * BYTES_EACH;
}

static Cell call_for_each_cell(Lift *lift, const Function *f, const Batch *a, const Batch *b)
{
    Engine *engine = lift->engine;
    BUILDER z = builder_exact(engine, RPT_BOOL, lift->n);
    size_t used_before = engine->heap.used;

    if (!f->pure)
        return declined();
    lift->effort->is_uneven = true;
    for (size_t i = 0; i < lift->n; i++) {
        TRY(check_interrupt(engine));
        OWNED Cell right = batch_value(engine, b, i);
        TRY(right);
        Cell left = batch_value(engine, a, i);
        TRY(left);
        builder_add(&z, call_function(engine, f, left, cell_move(&right)));
        TRY(builder_status(&z));
        if (i == 0)
            used_before += lift->n * sizeof(Cell);
        if (is_piling_up(engine, used_before, i))
            return declined();
    }
    return builder_finish(&z, NULL);
}

/* Whether repeating a whole argument for each cell would make a batch far too large. */
static bool would_swell(const Side *side, const Side *other)
{
    enum { LARGE_VALUE = 4096 };
    return is_same_for_all(side) && side->count > LARGE_VALUE && side->count > other->count;
}

static bool rule_applies(const RuleRow *row, const Step *step)
{
    bool nested = step->a.type == RPT_CELLS || step->b.type == RPT_CELLS;
    bool swells = would_swell(&step->a, &step->b) || would_swell(&step->b, &step->a);

    return row->rule && step->n > 1 && (!step->axis || row->takes & AXIS) &&
           (!nested || row->takes & NESTED) && (!swells || row->takes & LOOKS_UP);
}

/* Gives none, with the arguments still in place, if the rule does not cover the case. */
static Cell apply_rule(Lift *lift, const Function *f, Batch *a, Batch *b, BatchKind *made)
{
    RuleRow row = row_of(f, a->kind != BATCH_ABSENT);
    Step step = {lift,
                 lift->engine,
                 lift->n,
                 base_of(f),
                 f->op ? axis_of(f) : NULL,
                 side_of(batch_move(a)),
                 side_of(batch_move(b)),
                 BATCH_FRAMED};
    bool fills_differ = has_own_fills(&step.a.batch) || has_own_fills(&step.b.batch);
    Cell z = rule_applies(&row, &step) ? row.rule(&step) : cell_none();

    if (fills_differ && is_empty_array(&z))
        cell_replace(&z, declined());
    *a = step.a.batch;
    *b = step.b.batch;
    *made = step.made;
    return z;
}

static bool has_boxed(const Batch *a, const Batch *b)
{
    return a->kind == BATCH_BOXED || b->kind == BATCH_BOXED;
}

/* A call that has no parts to lift, on settled arguments of which one varies. */
static Cell lift_step(Lift *lift, const Function *f, Batch *a, Batch *b, bool may_group, Batch *z)
{
    bool dyadic = a->kind != BATCH_ABSENT;
    unsigned takes = row_of(f, dyadic).takes;
    BatchKind made = BATCH_BOXED;
    bool done = false;

    Cell results =
        has_boxed(a, b) ? apply_to_items(lift, f, a, b) : apply_rule(lift, f, a, b, &made);
    if (!cell_is_none(&results))
        return batch_set(lift, z, made, results);
    if (may_group && has_boxed(a, b) && row_of(f, dyadic).rule)
        TRY(lift_by_shape(lift, f, a, b, z, &done));
    else if (takes & (BY_LEFT | BY_RIGHT))
        TRY(lift_by_value(lift, f, a, b, takes & BY_LEFT ? a : b, z, &done));
    return done ? cell_none() : batch_set(lift, z, BATCH_BOXED, call_for_each_cell(lift, f, a, b));
}

/* The argument that f gives back unchanged, or NULL. */
static Batch *passed_through(const Function *f, Batch *a, Batch *b)
{
    PrimitiveId id = a->kind == BATCH_ABSENT ? monad_of(f) : dyad_of(f);

    if (id == PRIMITIVE_LEFT)
        return a;
    return id == PRIMITIVE_SAME || id == PRIMITIVE_RIGHT ? b : NULL;
}

static Cell lift_put_off(Lift *lift, const Function *f, Batch *a, Batch *b, Batch *z, bool *done)
{
    switch (batch_is_put_off(a) ? a->kind : b->kind) {
    case BATCH_PLANES:
        return lift_on_planes(lift, f, a, b, z, done);
    case BATCH_KEYED:
        return lift_on_keyed(lift, f, a, b, z, done);
    default:
        return lift_on_table(lift, f, a, b, z, done);
    }
}

static Cell replace_batch(Batch *z, Batch *source)
{
    cell_replace(&z->array, cell_move(&source->array));
    z->kind = source->kind;
    return cell_none();
}

static Cell lift_any(Lift *lift, const Function *f, Batch left, Batch right, bool may_group,
                     Batch *z)
{
    BATCH a = left;
    BATCH b = right;
    bool done = false;

    TRY(check_stack(lift->engine));
    TRY(check_interrupt(lift->engine));
    if (passed_through(f, &a, &b))
        return replace_batch(z, passed_through(f, &a, &b));
    if (f->pure && !batch_varies(&a) && !batch_varies(&b))
        return batch_set(lift, z, BATCH_WHOLE,
                         call_function(lift->engine, f, cell_move(&a.array), cell_move(&b.array)));

    bool is_put_off = batch_is_put_off(&a) || batch_is_put_off(&b);
    if (f->lift || is_composition(f)) {
        if (may_group && has_boxed(&a, &b) && !is_put_off)
            TRY(lift_by_shape(lift, f, &a, &b, z, &done));
        if (done)
            return cell_none();
        return (f->lift ? f->lift : lift_composition)(lift, f, batch_move(&a), batch_move(&b), z);
    }
    if (!batch_varies(&a) && !batch_varies(&b))
        return declined();
    if (is_put_off)
        TRY(lift_put_off(lift, f, &a, &b, z, &done));
    if (!done) {
        TRY(batch_settle(lift, &a));
        TRY(batch_settle(lift, &b));
        TRY(lift_step(lift, f, &a, &b, may_group, z));
    }
    lift->effort->made += batch_bits(z);
    return cell_none();
}

Cell lift_call(Lift *lift, const Function *f, Batch a, Batch b, Batch *z)
{
    return lift_any(lift, f, a, b, true, z);
}

Cell lift_ungrouped(Lift *lift, const Function *f, Batch a, Batch b, Batch *z)
{
    return lift_any(lift, f, a, b, false, z);
}

Cell lift_itemwise(Lift *lift, const Function *f, Batch left, Batch right, Batch *z)
{
    BATCH a = left;
    BATCH b = right;

    TRY(batch_settle(lift, &b));
    if (!cell_is_none(&a.array))
        return declined();
    if (batch_varies(&b) && cell_view(&b.array).type == RPT_CELLS) {
        Function pure = *f;
        pure.pure = true;
        return batch_set(lift, z, BATCH_BOXED, call_for_each_cell(lift, &pure, &a, &b));
    }
    return batch_set(lift, z, b.kind, call_monadic(lift->engine, f, cell_move(&b.array)));
}
