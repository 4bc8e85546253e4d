/* report.c: the three lines of APL2's report, then the particulars, a near name and the calls. */
#include "session/report.h"

#include <ctype.h>

#include "eval/definition.h"
#include "io/bytes.h"
#include "session/dialect_hint.h"
#include "value/text.h"

enum { LONGEST_NAME = 64, MOST_CALLS = 10, LONGEST_STATEMENT = 2000, EXCERPT = 76 };

/* The edits that turn one name into another. Swapping neighbours is one, and case is free. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t m = strlen(a);
    size_t n = strlen(b);
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];

    if (m > LONGEST_NAME || n > LONGEST_NAME)
        return SIZE_MAX;
    /* cost[i][j] is the distance between the first i bytes of a and the first j of b. */
    for (size_t i = 0; i <= m; i++) {
        for (size_t j = 0; j <= n; j++) {
            size_t best = i + j;
            if (i && j) {
                bool differ = toupper((uint8_t)a[i - 1]) != toupper((uint8_t)b[j - 1]);
                size_t by_gap = min_size(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = min_size(by_gap, cost[i - 1][j - 1] + differ);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = min_size(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[m][n];
}

/* The name in use that is nearest, if one in three characters at most differs; else NULL. */
static const char *near_name(const Interpreter *apl, const Symbol *unknown)
{
    size_t least = min_size(count_characters(unknown->name, strlen(unknown->name)) / 3, 2) + 1;
    const char *nearest = NULL;

    for (size_t i = 0; i < apl->symbols.count; i++) {
        const Symbol *symbol = apl->symbols.all[i];
        bool in_use = symbol != unknown && (symbol->system || symbol_class(symbol) != NAME_UNUSED);
        size_t distance = in_use ? edit_distance(unknown->name, symbol->name) : SIZE_MAX;
        if (distance < least) {
            least = distance;
            nearest = symbol->name;
        }
    }
    return nearest;
}

static void print_call(Interpreter *apl, const Frame *frame)
{
    const Definition *definition = frame->definition;

    print(apl, "  in %s[%zu]", definition->header.name->name, frame_line(frame));
    if (definition->file)
        print(apl, " at %s:%zu", definition->file, definition->file_line + frame_line(frame));
    print(apl, "\n");
}

/* The calls since the latest line of input, innermost first, then where that line was read. */
static void print_calls(Interpreter *apl)
{
    size_t calls = 0;

    for (const Frame *frame = apl->frame; frame && frame->kind != FRAME_IMMEDIATE;
         frame = frame->caller)
        if (frame->kind == FRAME_FUNCTION && calls++ < MOST_CALLS)
            print_call(apl, frame);
    if (calls > MOST_CALLS)
        print(apl, "  and %zu more calls\n", calls - MOST_CALLS);
    for (const Source *source = input_of(apl)->source; source && source->line;
         source = source->below)
        if (source->name[0])
            print(apl, "  at %s:%zu\n", source->name, source->line);
}

/* GNU APL ends some messages with a + that points to )MORE. It is left out where the particulars
 * follow. */
static void print_title(Session *session, const Fault *fault)
{
    Interpreter *apl = &session->apl;
    SCRATCH char *title = NULL;
    Error error = fault->error;
    bool plus = error == VALUE_ERROR || error == INDEX_ERROR || error == SYNTAX_ERROR ||
                error >= DEFN_ERROR;
    View text = cell_view(&fault->lines[0]);
    size_t n = text.count;

    if (session->detailed && fault->unreadable && glyph_at(&text, n - 1) == '+')
        n--;
    title = text_range_to_utf8(&apl->engine, &text, 0, n, NULL);
    if (!title)
        print(apl, "%s\n", error_class(error)->text);
    else if (session->colour)
        print(apl, ERROR_COLOUR "%s" PLAIN_COLOUR "\n", title);
    else
        print(apl, plus && !session->detailed ? "%s+\n" : "%s\n", title);
}

/* The statement and its carets; of an enormous one, only the part around the first caret. */
static Cell print_statement(Session *session, const Fault *fault)
{
    View carets = cell_view(&fault->lines[2]);
    bool cuts = session->detailed && cell_view(&fault->lines[1]).count > LONGEST_STATEMENT;
    size_t start = cuts ? max_size(skip_blanks(&carets, 0), EXCERPT / 2) - EXCERPT / 2 : 0;

    for (int i = 1; i < 3; i++) {
        View line = cell_view(&fault->lines[i]);
        OWNED Cell part = cuts && start < line.count
                              ? vector_slice(&session->apl.engine, &line, start,
                                             min_size(line.count - start, EXCERPT))
                              : cell_share(&fault->lines[i]);
        TRY(part);
        TRY(write_line(&session->apl, &part));
    }
    return cell_none();
}

static Cell print_report(Session *session, const Fault *fault)
{
    Interpreter *apl = &session->apl;
    const char *particulars = apl->engine.particulars;

    if (session->input.always_more && !session->detailed && *particulars)
        print(apl, "%s\n", particulars);
    if (session->terminal && (session->input.open_length || fault->error == INTERRUPT))
        print(apl, "\n");
    print_title(session, fault);
    if (!fault->unreadable)
        TRY(print_statement(session, fault));
    if (!session->detailed)
        return cell_none();

    const char *near = fault->unknown ? near_name(apl, fault->unknown) : NULL;
    if (near)
        print(apl, "%s; did you mean %s?\n", particulars, near);
    else if (*particulars)
        print(apl, "%s\n", particulars);
    const char *hint = dyalog_hint(apl);
    if (hint && fault->error != INTERRUPT)
        print(apl, "in Dyalog APL %s; for its meanings use --dyalog or )DIALECT DYALOG\n", hint);
    print_calls(apl);
    return cell_none();
}

Cell report_fault(Interpreter *apl, const Fault *fault)
{
    Session *session = session_of(apl);
    Writer screen = apl->hooks.output;

    if (session->strict && session->detailed) {
        output_flush(apl);
        apl->hooks.output = (Writer){write_stream, session->errors};
    }
    Cell outcome = print_report(session, fault);
    apl->hooks.output = screen;
    if (session->strict)
        return input_end(apl, STATUS_ERROR);
    TRY(output_status(apl));
    return outcome;
}
