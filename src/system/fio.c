/* fio.c: ⎕FIO, which chooses a subfunction by the number or name in its axis. */
#include "system/fio.h"

#include "value/argument.h"

static Cell monadic_fio(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    int64_t number;

    TRY(read_integer(&apl->engine, axis ? axis : &b, &number));
    if (axis && number == time_functions->number)
        return time_functions->call(apl, NULL, &b);
    if (!axis && (number == -1 || number == -2))
        return cell_integer(number == -1 ? cycle_count() : cycle_frequency());
    return fail(&apl->engine, DOMAIN_ERROR, "⎕FIO has no such function");
}

static const SystemName names[] = {{"⎕FIO", .monadic = monadic_fio, .takes_axis = true}};
const SystemNames fio_names = {names, COUNT_OF(names)};
