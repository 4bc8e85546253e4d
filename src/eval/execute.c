/* execute.c: runs a line of input, or the argument of ⍎, whose code is kept for the next time. */
#include "eval/call.h"
#include "eval/code.h"
#include "eval/dormant.h"
#include "eval/fault.h"
#include "eval/member.h"
#include "eval/shadow.h"
#include "eval/space.h"
#include "format/number.h"
#include "operator/operator.h"
#include "structure/structure.h"
#include "syntax/lines.h"
#include "value/argument.h"
#include "value/outcome.h"
#include "value/text.h"

enum { LONGEST_KEPT = 1000 };

/* Gives the value of a statement that yields one. */
static Cell run_code(Interpreter *apl, Frame *frame, const Code *code)
{
    for (Statement *statement = code->entry; statement;) {
        Cell value = statement_run(apl, frame, statement);
        if (statement->yields && !cell_failed(&value)) {
            apl->committed = statement_is_shy(apl, statement);
            return value;
        }
        Cell outcome = statement_conclude(apl, &statement, value);
        if (frame->kind == FRAME_IMMEDIATE && unwinds_for(apl, &outcome, UNWIND_REPEAT))
            statement = code->entry;
        else
            TRY(outcome);
    }
    return cell_none();
}

Dialect running_dialect(const Interpreter *apl)
{
    for (const Frame *frame = apl->frame; frame && !frame->suspended; frame = frame->caller)
        if (frame->statement && frame->statement->code)
            return frame->statement->code->dialect;
    return apl->dialect;
}

static bool is_same_text(const View *a, const View *b)
{
    return a->count == b->count && a->type == b->type &&
           memcmp(a->ravel, b->ravel, ravel_bytes(a->type, a->count)) == 0;
}

/* The code of one line, which is kept for the next time. Sets *code to a new reference. */
static Cell kept_code(Interpreter *apl, const Cell *line, Origin origin, Code **code)
{
    View text = cell_view(line);
    uint32_t hash = origin.dialect ^ (uint32_t)((uintptr_t)origin.scope >> 4);
    size_t bad_line;

    for (size_t i = 0; i < min_size(text.count, LONGEST_KEPT); i++)
        hash = (hash ^ view_character(&text, i)) * 0x01000193;
    Code **kept = &apl->executed[(hash ^ hash >> 16) % EXECUTE_CACHE];
    View known = *kept ? cell_view(&(*kept)->lines->text) : text;

    if (*kept && (*kept)->kind == origin.kind && (*kept)->dialect == origin.dialect &&
        (*kept)->scope == origin.scope && (*kept)->space == running_space(apl) &&
        is_same_text(&text, &known)) {
        *code = *kept;
        (*code)->references++;
        return cell_none();
    }
    TRY(code_new(apl, line, 1, origin, code, &bad_line));
    if (text.count <= LONGEST_KEPT) {
        code_release(*kept);
        *kept = *code;
        (*code)->references++;
    }
    return cell_none();
}

static Cell code_to_execute(Interpreter *apl, const Cell *line, Code **code)
{
    Origin origin = {CODE_EXECUTED, running_dialect(apl), current_scope(apl)};
    return kept_code(apl, line, origin, code);
}

/* Input has several lines if braces or a control structure take them. */
static Cell code_of_input(Interpreter *apl, const Cell *input, Code **code)
{
    View text = cell_view(input);
    OWNED Cell split = lines_of_source(&apl->engine, &text, 0, text.count);
    TRY(split);
    View lines = cell_view(&split);
    Origin origin = {CODE_INPUT, apl->dialect, current_scope(apl)};
    size_t bad_line = 0;

    if (apl->keeps_input && lines.count == 1)
        return kept_code(apl, view_cells(&lines), origin, code);
    Cell outcome = code_new(apl, view_cells(&lines), lines.count, origin, code, &bad_line);
    if (!cell_failed(&outcome) || lines.count == 1 || bad_line == 0)
        return outcome;
    /* The report shows only the line at fault. */
    apl->frame->statement = &(Statement){.text = &view_cells(&lines)[bad_line - 1]};
    outcome = raise_in_statement(apl, NULL, outcome);
    apl->frame->statement = NULL;
    return outcome;
}

static Cell run_in_frame(Interpreter *apl, FrameKind kind, const Cell *line, bool localises)
{
    Statement unread = {.text = line};
    Frame frame = {apl->frame, .statement = &unread, .kind = kind};
    Code *code = NULL;

    apl->frame = &frame;
    Cell outcome = check_stack(&apl->engine);
    if (!cell_failed(&outcome))
        outcome = kind == FRAME_EXECUTE ? code_to_execute(apl, line, &code)
                                        : code_of_input(apl, line, &code);
    if (code && localises && code->scope)
        outcome = shadow_targets(apl, code);
    outcome = cell_failed(&outcome) ? raise_in_statement(apl, NULL, outcome)
                                    : run_code(apl, &frame, code);
    frame_pop(apl, &frame);
    code_release(code);
    return outcome;
}

Cell execute_line(Interpreter *apl, const Cell *line)
{
    size_t trap_depth = apl->trap_depth;

    apl->trap_depth = 0;
    Cell outcome = run_in_frame(apl, FRAME_IMMEDIATE, line, false);
    wake_all(apl);
    apl->trap_depth = trap_depth;
    if (!cell_failed(&outcome) || apl->unwind == UNWIND_ALL)
        return outcome;
    if (apl->unwind == UNWIND_ABANDON || !apl->frame || !apl->frame->suspended)
        return cell_none();
    return apl->unwind == UNWIND_ESCAPE ? unwind(apl, UNWIND_ABANDON) : outcome;
}

static bool is_command(const View *text)
{
    size_t i = 0;

    while (i < text->count && view_character(text, i) == ' ')
        i++;
    return i + 1 < text->count &&
           (view_character(text, i) == ')' || view_character(text, i) == ']') &&
           is_name_start(view_character(text, i + 1));
}

/* The value of text that is only numbers, which needs no lexer, parser or frame; otherwise none. A
 * failure gives none too, so that the plain way reports it. */
static Cell execute_numbers(Interpreter *apl, const Cell *text)
{
    Cell z = apl->plain ? cell_none() : numbers_from_text(&apl->engine, text);

    if (!cell_is_value(&z))
        return cell_none();
    apl->committed = false;
    return z;
}

static Cell execute_source(Interpreter *apl, const Cell *text, bool localises)
{
    Cell numbers = execute_numbers(apl, text);
    if (!cell_is_none(&numbers))
        return numbers;
    if (cell_view(text).rank > 1)
        return fail(&apl->engine, RANK_ERROR, "the text to execute has rank %d",
                    cell_view(text).rank);
    OWNED Cell line = as_characters(&apl->engine, cell_share(text));
    TRY(line);
    if (must_interrupt(apl))
        return fail_interrupted(apl);
    wake_all(apl);
    View characters = cell_view(&line);
    return is_command(&characters) ? apl->hooks.command(apl, &line)
                                   : run_in_frame(apl, FRAME_EXECUTE, &line, localises);
}

Cell execute_text(Interpreter *apl, const Cell *text)
{
    return execute_source(apl, text, true);
}

Cell execute_text_globally(Interpreter *apl, const Cell *text)
{
    return execute_source(apl, text, false);
}

Cell execute_trapped(Interpreter *apl, const Cell *text)
{
    size_t trap_depth = apl->trap_depth;
    const Frame *trap_frame = apl->trap_frame;

    apl->trap_depth = apl->call_depth + 1;
    apl->trap_frame = apl->frame;
    Cell outcome = raised_in_statement(apl, execute_text(apl, text));
    wake_all(apl);
    apl->trap_depth = trap_depth;
    apl->trap_frame = trap_frame;
    return outcome;
}

/* Takes the start of the message. */
static Cell signal_from_each(Interpreter *apl, Error error, const int64_t type[2], Cell message)
{
    Cell parts = VECTOR_OF(&apl->engine, message, text_from_string(&apl->engine, " in macro ⍎¨"));
    TRY(parts);
    return signal_fault(apl, error, type, enlist(&apl->engine, parts), false);
}

static Cell fail_in_each(Interpreter *apl, Error error, const char *message)
{
    int64_t type[] = {error_class(error)->major, error_class(error)->minor};
    return signal_from_each(apl, error, type, text_from_string(&apl->engine, message));
}

static Cell execute_item(Engine *engine, const Function *self, Cell item)
{
    Interpreter *apl = interpreter_of(engine);
    OWNED Cell text = item;
    const Fault *fault = &apl->in_flight;
    Cell z = execute_numbers(apl, &text);

    if (cell_is_none(&z))
        z = execute_trapped(apl, &text);
    if (unwinds_for(apl, &z, UNWIND_TRAPPED))
        return signal_from_each(apl, fault->error, fault->type, cell_share(&fault->lines[0]));
    if (unwinds_for(apl, &z, UNWIND_BRANCH))
        return fail_in_each(apl, SYNTAX_ERROR, "SYNTAX ERROR: →N");
    if (unwinds_for(apl, &z, UNWIND_ESCAPE))
        return fail_in_each(apl, SYNTAX_ERROR, "SYNTAX ERROR: →");
    *(size_t *)self->context += !cell_is_none(&z);
    return cell_is_none(&z) ? cell_integer(0) : z;
}

Cell execute_each(Interpreter *apl, Cell right)
{
    OWNED Cell b = right;
    Cell numbers = apl->plain ? cell_none() : numbers_from_texts(&apl->engine, &b);
    if (cell_is_value(&numbers)) {
        apl->committed = false;
        return numbers;
    }

    size_t count = cell_view(&b).count;
    size_t values = 0;
    Function function = {execute_item, .defined = true, .context = &values};
    OWNED Cell z = count ? each(&apl->engine, &function, cell_none(), cell_move(&b)) : cell_none();

    TRY(z);
    if (values == 0)
        return cell_none();
    return values == count ? cell_move(&z) : fail_in_each(apl, VALUE_ERROR, "VALUE ERROR");
}

static Cell execute(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;

    (void)axis;
    return execute_text(apl, &b);
}

const SystemName execute_name = {"⍎", .monadic = execute, .dyadic = execute_within};
