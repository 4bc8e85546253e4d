/* in_apl.c: the ⎕ functions that are written in APL. Each is one dfn in a file of lib/apl, which is
 * part of the program and is read when the function is first called. */
#include "quad/in_apl.h"

#include "eval/definition.h"
#include "io/embedded.h"
#include "value/text.h"

EMBED_TEXT(map_source, EMBEDDED_FILE("../lib/apl/map.apl"));
EMBED_TEXT(character_class_source, EMBEDDED_FILE("../lib/apl/character-class.apl"));

static Cell read_source(Interpreter *apl, const char *source, Definition **made)
{
    size_t up_to_last_brace = (size_t)(strrchr(source, '}') + 1 - source);
    OWNED Cell text = text_from_utf8(&apl->engine, source, up_to_last_brace);

    TRY(text);
    TRY(definition_from_dfn(apl, &text, NULL, DIALECT_GNU, NULL, made));
    (*made)->properties = NOT_DISPLAYABLE | NOT_SUSPENDABLE;
    return cell_none();
}

/* An error must look like that of a function written in C. The dfn may not be suspended, so it
 * signals any error to its caller, and the trap keeps the caller's :Trap from seeing it sooner. */
static Cell call_as_primitive(Interpreter *apl, Definition *dfn, Cell a, Cell b)
{
    size_t trap_depth = apl->trap_depth;
    const Frame *trap_frame = apl->trap_frame;

    apl->trap_depth = apl->call_depth + 1;
    apl->trap_frame = apl->frame;
    Cell z = call_function(&apl->engine, &dfn->callable.function, a, b);
    apl->trap_depth = trap_depth;
    apl->trap_frame = trap_frame;
    return unwinds_for(apl, &z, UNWIND_SIGNAL) ? cell_error(apl->in_flight.error) : z;
}

static Cell call_source(Interpreter *apl, const char *source, Definition **kept, Cell a, Cell b)
{
    Cell outcome = *kept ? cell_none() : read_source(apl, source, kept);

    if (cell_failed(&outcome))
        return discard_arguments(a, b, outcome);
    return call_as_primitive(apl, *kept, a, b);
}

static Cell map(Interpreter *apl, const Cell *axis, Cell a, Cell b)
{
    (void)axis;
    return call_source(apl, map_source, &apl->system->map, a, b);
}

static Cell is_in_class(Interpreter *apl, const Cell *axis, Cell a, Cell b)
{
    (void)axis;
    return call_source(apl, character_class_source, &apl->system->character_class, a, b);
}

static Cell character_class(Interpreter *apl, const Cell *axis, Cell b)
{
    return is_in_class(apl, axis, cell_none(), b);
}

void forget_functions_in_apl(System *system)
{
    definition_release(system->map);
    definition_release(system->character_class);
    system->map = NULL;
    system->character_class = NULL;
}

static const SystemName names[] = {
    {"⎕CC", .monadic = character_class, .dyadic = is_in_class},
    {"⎕MAP", .dyadic = map},
};
const SystemNames names_in_apl = {names, COUNT_OF(names)};
