/* run.c: the loop that reads lines and hands each to a command, the ∇ editor or the evaluator. */
#include "command/editor.h"
#include "eval/space.h"
#include "io/command.h"
#include "io/continuation.h"
#include "value/ends.h"
#include "value/text.h"

static Cell indented(Engine *engine, const Cell *line)
{
    OWNED Cell z = text_from_string(engine, INDENT);
    TRY(z);
    TRY(array_extend(engine, &z, AT_BACK, line));
    return cell_move(&z);
}

Cell report_failure(Interpreter *apl, Cell failure, const Cell *line)
{
    if (!cell_failed(&failure) || failed_with(&failure, UNWINDING))
        return failure;

    Engine *engine = &apl->engine;
    Error error = cell_error_of(&failure);
    const char *message = error == USER_ERROR ? input_of(apl)->refusal : error_class(error)->text;
    OWNED Cell title = text_from_string(engine, message);
    OWNED Cell statement = line ? indented(engine, line) : cell_none();
    OWNED Cell caret = text_from_string(engine, INDENT "^");
    Fault fault = {error, .lines = {title, statement, caret}};
    fault.unreadable = !line || cell_failed(&statement);
    if (cell_failed(&title))
        fault.lines[0] = text_from_string(engine, "WS FULL"); /* Short text allocates nothing. */
    engine->interrupted = false;
    Cell outcome = apl->hooks.report(apl, &fault);
    return failed_with(&outcome, UNWINDING) ? outcome : cell_none();
}

Cell run_line(Interpreter *apl, const Cell *line)
{
    View text = cell_view(line);
    uint32_t first = glyph_at(&text, skip_blanks(&text, 0));

    if (is_command_line(&text))
        return report_failure(apl, run_command(apl, line), NULL);
    if (skip_blanks(&text, 0) == text.count)
        return cell_none();
    apl->engine.particulars[0] = '\0';
    if (first == U'∇' || first == U'⍫' || opens_function_file(apl, line))
        return report_failure(apl, edit_function(apl, line), line);
    if (is_space_line(&text))
        return report_failure(apl, run_space_line(apl, line), line);
    return execute_line(apl, line);
}

/* Runs the next line, or drops the top source if it has none. */
static Cell step(Interpreter *apl)
{
    OWNED Cell line = input_unit(apl, INDENT);

    if (failed_with(&line, INTERRUPT))
        return cell_none();
    if (cell_failed(&line))
        return report_failure(apl, line, NULL);
    if (!cell_is_none(&line))
        return run_line(apl, &line);
    input_drop(apl);
    return cell_none();
}

Cell run_input(Interpreter *apl)
{
    while (input_of(apl)->source && !input_of(apl)->ended)
        TRY(step(apl));
    return unwind(apl, UNWIND_ALL);
}

static void run_sequels(Interpreter *apl)
{
    Input *input = input_of(apl);

    while (input->sequel) {
        Sequel *sequel = input->sequel;
        OWNED Cell argument = cell_move(&input->sequel_argument);
        input->sequel = NULL;
        input->window_width = 0;
        if (!input->ended)
            report_failure(apl, sequel(apl, &argument), NULL);
    }
}

void run_all_input(Interpreter *apl)
{
    while (input_of(apl)->source && !input_of(apl)->ended) {
        run_input(apl);
        run_sequels(apl);
    }
}

Cell run_top_source(Interpreter *apl)
{
    Input *input = input_of(apl);
    const Source *outer = input->source->below;
    const Script *script = apl->script;
    bool suspends = apl->suspends;
    bool keeps_mistakes = apl->keeps_mistakes;
    Writer output = apl->hooks.output;
    const Writer *uncaptured = input->uncaptured;

    input->source->has_dialect = true; /* A library means the same whichever dialect copies it. */
    Cell outcome = check_stack(&apl->engine);
    if (cell_failed(&outcome))
        input_drop(apl);
    apl->suspends = apl->keeps_mistakes = false;
    if (uncaptured) /* What the file prints is no part of the result of ⍎')COPY file'. */
        apl->hooks.output = *uncaptured;
    input->uncaptured = NULL;
    while (input->source && input->source != outer && !cell_failed(&outcome))
        outcome = input->ended ? unwind(apl, UNWIND_ALL) : step(apl);
    input->uncaptured = uncaptured;
    apl->hooks.output = output;
    if (apl->script && apl->script != script && !cell_failed(&outcome))
        outcome = fail(&apl->engine, DEFN_ERROR, "a script has no :EndNamespace");
    while (apl->script && apl->script != script)
        abandon_script(apl);
    apl->suspends = suspends;
    apl->keeps_mistakes = keeps_mistakes;
    return outcome;
}

Cell run_file(Interpreter *apl, FILE *file, const char *name)
{
    return input_add(apl, file, name, false) ? run_top_source(apl) : out_of_memory(&apl->engine);
}
