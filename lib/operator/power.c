/* power.c: f⍣N applies f, or its inverse, so many times; f⍣g applies f until new g old. */
#include "operator/operator.h"
#include "value/argument.h"

Cell power_times(Engine *engine, const Function *f, const Cell *times, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    int64_t n;

    TRY(read_integer(engine, times, &n));
    bool inverts = n < 0;
    for (uint64_t turns = inverts ? -(uint64_t)n : (uint64_t)n; turns > 0; turns--) {
        TRY(check_interrupt(engine));
        if (cell_is_none(&b))
            return fail(engine, VALUE_ERROR, "the operand gave no result to go on with");
        b = inverts ? call_inverse(engine, f, cell_share(&a), cell_move(&b))
                    : call_function(engine, f, cell_share(&a), cell_move(&b));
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
        b = required(engine, call_function(engine, f, cell_share(&a), cell_share(&before)));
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
