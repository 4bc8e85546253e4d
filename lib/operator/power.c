/* power.c: f⍣N, with the inverses that a negative N needs, and f⍣g. */
#include <math.h>

#include "operator/lines.h"

static Cell apply_scalar(Engine *engine, ScalarId id, Cell a, Cell b)
{
    const ScalarFunction *function = &scalar_functions[id];
    return cell_is_none(&a) ? eval_V(engine, function, b) : eval_VV(engine, function, a, b);
}

/* Undoes f B or A f B. As in GNU APL, A-B is undone by adding A. */
static Cell undo(Engine *engine, const Function *f, const Cell *left, Cell right)
{
    OWNED Cell a = cell_share(left);
    OWNED Cell b = right;
    bool dyadic = !cell_is_none(&a);
    ScalarId id = dyadic_scalar_of(f) ? dyadic_scalar_of(f)->id : SCALAR_COUNT;

    if (dyadic && (id == SCALAR_ADD || id == SCALAR_MULTIPLY))
        return apply_scalar(engine, id == SCALAR_ADD ? SCALAR_SUBTRACT : SCALAR_DIVIDE,
                            cell_move(&b), cell_move(&a));
    if (id == SCALAR_CIRCLE && !dyadic)
        return apply_scalar(engine, SCALAR_DIVIDE, cell_move(&b), cell_float(M_PI));
    if (id == SCALAR_CIRCLE) {
        a = apply_scalar(engine, SCALAR_SUBTRACT, cell_none(), cell_move(&a));
        TRY(a);
    } else if (id == SCALAR_POWER || id == SCALAR_LOGARITHM) {
        id = id == SCALAR_POWER ? SCALAR_LOGARITHM : SCALAR_POWER;
    } else if (id == SCALAR_SUBTRACT && dyadic) {
        id = SCALAR_ADD;
    } else if (id != SCALAR_ADD && id != SCALAR_SUBTRACT && id != SCALAR_DIVIDE) {
        return fail(engine, DOMAIN_ERROR, "the operand has no inverse");
    }
    return apply_scalar(engine, id, cell_move(&a), cell_move(&b));
}

static Cell apply_once(Engine *engine, const Function *f, const Cell *a, Cell b)
{
    return cell_is_none(a) ? call_monadic(engine, f, b) : call_dyadic(engine, f, cell_share(a), b);
}

Cell power_times(Engine *engine, const Function *f, const Cell *times, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    int64_t n;

    TRY(read_integer(engine, times, &n));
    for (; n; n -= n < 0 ? -1 : 1) {
        TRY(check_interrupt(engine));
        if (cell_is_none(&b))
            return fail(engine, VALUE_ERROR, "the operand gave no result to go on with");
        b = n < 0 ? undo(engine, f, &a, cell_move(&b)) : apply_once(engine, f, &a, cell_move(&b));
        TRY(b);
    }
    return cell_move(&b);
}

Cell power_until(Engine *engine, const Function *f, const Function *g, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;

    for (int64_t done = 0; !done;) {
        TRY(check_interrupt(engine));
        OWNED Cell before = cell_move(&b);
        b = required(engine, apply_once(engine, f, &a, cell_share(&before)));
        TRY(b);
        OWNED Cell test =
            required(engine, call_dyadic(engine, g, cell_share(&b), cell_move(&before)));
        TRY(test);
        TRY(read_integer(engine, &test, &done));
        if (done != 0 && done != 1)
            return fail(engine, DOMAIN_ERROR, "the condition must give 0 or 1");
    }
    return cell_move(&b);
}
