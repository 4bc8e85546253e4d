/* conversion.c: dyadic ⎕CR, which draws or converts an array as its left argument says. */
#include "system/system.h"
#include "value/argument.h"

static Cell convert(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    int64_t number;

    (void)axis;
    TRY(read_integer(&apl->engine, &a, &number));
    if (number == (int)number && is_drawing_style((int)number))
        return format_drawing(&apl->engine, (int)number, cell_move(&b));
    return fail(&apl->engine, DOMAIN_ERROR, "⎕CR has no such conversion");
}

static const SystemName names[] = {{"⎕CR", .monadic = canonical_representation, .dyadic = convert}};
const SystemNames conversion_names = {names, COUNT_OF(names)};
