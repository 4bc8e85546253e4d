/* run.c: runs the host's code. Every way of doing so is a piece of source that the session reads as
 * a script; a call is the source (⍺(f)⍵), with its arguments in those two names. The interpreter
 * keeps the code of recent lines, so one that is repeated is not parsed again. */
#include "api/host.h"
#include "syntax/scan.h"
#include "value/text.h"

/* What may be used of the host's stack if the interpreter cannot map one of its own. */
enum { BORROWED_STACK_BYTES = 256 << 10 };

/* There is only one interpreter's stack, so a callback cannot run code on it again. */
static bool is_idle(Apl *apl)
{
    if (!apl->running)
        return true;
    Cell error = fail(engine_of(apl), SYSTEM_ERROR, "the interpreter is already running");
    return host_check(apl, &error);
}

static int run_sources(Interpreter *interpreter)
{
    Apl *apl = host_of(interpreter);
    locale_t before = uselocale(apl->plain_locale);

    run_all_input(interpreter);
    host_flush(apl);
    uselocale(before);
    return 0;
}

/* An error or )OFF ends a script for good, but the host may go on. */
static void reopen_input(Apl *apl)
{
    Input *input = &apl->session.input;

    while (input->source)
        input_drop(&apl->session.apl);
    input->ended = false;
    input->write_error = 0;
    input->open_length = 0;
    engine_of(apl)->interrupted = false;
}

/* With a place for a result, the values of statements go there. */
static bool run_source(Apl *apl, const char *source, Cell *result)
{
    Interpreter *interpreter = &apl->session.apl;
    Engine *engine = &interpreter->engine;

    if (!is_idle(apl))
        return false;
    if (!*source)
        return true;
    engine->interrupted = false;
    engine->particulars[0] = '\0';
    FILE *file = fmemopen((void *)source, strlen(source), "r");
    if (!file || !input_add(interpreter, file, "", false)) {
        Cell error = out_of_memory(engine);
        return host_check(apl, &error);
    }
    apl->running = true;
    apl->failed = false;
    apl->result = result;
    apl->is_strand = false;
    apl->host_locale = uselocale((locale_t)0);
    engine->stack_floor = (uintptr_t)__builtin_frame_address(0) - BORROWED_STACK_BYTES;
    interpreter_run(interpreter, run_sources);
    engine->stack_floor = 0;
    apl->running = false;

    /* Only a lack of memory keeps a stream in memory from being written. */
    Cell outcome = apl->session.input.write_error ? out_of_memory(engine) : cell_none();
    reopen_input(apl);
    return !apl->failed && host_check(apl, &outcome);
}

bool apl_run(Apl *apl, const char *source)
{
    return run_source(apl, source, NULL);
}

AplValue *apl_eval(Apl *apl, const char *source)
{
    OWNED Cell result = cell_none();

    return run_source(apl, source, &result) ? value_of(apl, cell_move(&result)) : NULL;
}

static Cell find_symbol(Apl *apl, const char *name, Symbol **symbol)
{
    Engine *engine = engine_of(apl);
    OWNED Cell text = text_from_string(engine, name);
    TRY(text);
    View view = cell_view(&text);

    TRY(symbol_from_text(&apl->session.apl, &view, 0, view.count, symbol));
    return *symbol ? cell_none() : fail(engine, SYNTAX_ERROR, "'%s' is not a name", name);
}

static Cell get_variable(Apl *apl, const char *name)
{
    Symbol *symbol = NULL;

    TRY(find_symbol(apl, name, &symbol));
    if (symbol_class(symbol) != NAME_VARIABLE && !(symbol->system && symbol->system->get))
        return fail(engine_of(apl), VALUE_ERROR, "%s is not a variable", symbol->name);
    return cell_share(&symbol->binding.value);
}

AplValue *apl_get(Apl *apl, const char *name)
{
    Cell value = get_variable(apl, name);

    /* A system variable holds no value: it has to be run. */
    return cell_is_none(&value) ? apl_eval(apl, name) : value_of(apl, value);
}

/* Gives ⍺ or ⍵ a value, or none. False if there is no memory for the name. */
static bool set_argument(Apl *apl, const char *name, const Cell *value)
{
    Symbol *symbol = symbol_intern(&apl->session.apl, name, strlen(name));

    if (symbol)
        cell_replace(&symbol->binding.value, value ? cell_share(value) : cell_none());
    return symbol != NULL;
}

/* Runs source in which ⍵ is `right`, and ⍺ is `left` unless that is NULL. */
static AplValue *eval_with(Apl *apl, const char *source, const Cell *left, const Cell *right)
{
    if (!is_idle(apl))
        return NULL;
    bool is_ready = source && set_argument(apl, "⍺", left) && set_argument(apl, "⍵", right);
    AplValue *result =
        is_ready ? apl_eval(apl, source) : value_of(apl, out_of_memory(engine_of(apl)));
    set_argument(apl, "⍺", NULL);
    set_argument(apl, "⍵", NULL);
    return result;
}

/* For memory_free; NULL if there is no room. */
static char *joined(Apl *apl, const char *before, const char *text, const char *after)
{
    size_t size = strlen(before) + strlen(text) + strlen(after) + 1;
    char *whole = memory_new(engine_of(apl), size, 1);

    if (whole)
        stpcpy(stpcpy(stpcpy(whole, before), text), after);
    return whole;
}

/* The source of a function, for memory_free, without the comment that it may end with. */
static char *without_last_comment(Apl *apl, const char *function)
{
    Dialect dialect = apl->session.apl.dialect;
    OWNED Cell text = text_from_string(engine_of(apl), function);
    size_t end = 0;

    if (cell_failed(&text))
        return NULL;
    View view = cell_view(&text);
    for (size_t at = 0; at < view.count; at = piece_end(&view, at, dialect))
        if (glyph_at(&view, at) != ' ' && !starts_comment(&view, at, dialect))
            end = min_size(piece_end(&view, at, dialect), view.count);
    return text_range_to_utf8(engine_of(apl), &view, 0, end, NULL);
}

/* The outer parentheses make a shy result one that would be shown, and so is returned. */
static char *source_of_call(Apl *apl, const char *function, bool is_dyadic)
{
    const char *before = is_dyadic ? "(⍺(" : "((";

    if (!strstr(function, "⍝") && !strchr(function, '#'))
        return joined(apl, before, function, ")⍵)");
    SCRATCH char *bare = without_last_comment(apl, function);
    return bare ? joined(apl, before, bare, ")⍵)") : NULL;
}

static AplValue *call(Apl *apl, const char *function, const Cell *left, const Cell *right)
{
    SCRATCH char *source = source_of_call(apl, function, left != NULL);
    AplValue *result = eval_with(apl, source, left, right);

    if (!result || !apl->is_strand)
        return result;
    /* With an array for f, (f)⍵ is no error but a vector of two items. */
    apl_release(result);
    return value_of(apl, fail(engine_of(apl), SYNTAX_ERROR,
                              "%s is not a function that takes arguments", function));
}

AplValue *apl_call1(Apl *apl, const char *function, const AplValue *right)
{
    return host_accepts(apl, right) ? call(apl, function, NULL, &right->cell) : NULL;
}

AplValue *apl_call2(Apl *apl, const char *function, const AplValue *left, const AplValue *right)
{
    if (!host_accepts(apl, left) || !host_accepts(apl, right))
        return NULL;
    return call(apl, function, &left->cell, &right->cell);
}

bool apl_set(Apl *apl, const char *name, const AplValue *value)
{
    Symbol *symbol = NULL;

    if (!host_accepts(apl, value) || !is_idle(apl))
        return false;
    Cell outcome = find_symbol(apl, name, &symbol);
    if (!host_check(apl, &outcome))
        return false;
    if (!symbol->system) {
        outcome = symbol_assign(&apl->session.apl, symbol, cell_share(&value->cell));
        return host_check(apl, &outcome);
    }
    /* Assigning to a system variable can do anything that code can, as ⎕← does. */
    SCRATCH char *source = joined(apl, "", symbol->name, "←⍵");
    AplValue *nothing = eval_with(apl, source, NULL, &value->cell);
    bool succeeded = nothing != NULL;
    apl_release(nothing);
    return succeeded;
}
