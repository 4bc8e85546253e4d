/* status.c: the ⎕ names that tell of the time, the memory and the calls in progress. */
#include <math.h>
#include <time.h>
#include <unistd.h>

#include "eval/code.h"
#include "eval/definition.h"
#include "io/output.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/text.h"

/* The user, then milliseconds of computing, of connection, and of typing, which is left at 0. */
static Cell get_ai(Interpreter *apl)
{
    int64_t account[] = {1001, clock() / (CLOCKS_PER_SEC / 1000),
                         (clock_microseconds() - apl->system->started) / 1000, 0, 0};
    return vector_of_integers(&apl->engine, account, COUNT_OF(account));
}

void time_stamp(Interpreter *apl, int64_t microseconds, int64_t stamp[7])
{
    time_t seconds = microseconds / 1000000 + lround(time_zone(apl) * 3600);
    struct tm date = {0};

    gmtime_r(&seconds, &date);
    int64_t parts[] = {
        date.tm_year + 1900, date.tm_mon + 1,           date.tm_mday, date.tm_hour, date.tm_min,
        date.tm_sec,         microseconds / 1000 % 1000};
    memcpy(stamp, parts, sizeof parts);
}

static Cell get_ts(Interpreter *apl)
{
    int64_t stamp[7];

    time_stamp(apl, clock_microseconds(), stamp);
    return vector_of_integers(&apl->engine, stamp, COUNT_OF(stamp));
}

static Cell get_ul(Interpreter *apl)
{
    (void)apl;
    return cell_integer(1);
}

static Cell get_wa(Interpreter *apl)
{
    const Heap *heap = &apl->engine.heap;
    return cell_integer((int64_t)(heap->limit - min_size(heap->used, heap->limit)));
}

static Cell delay(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    int64_t started = clock_microseconds();
    double seconds;

    (void)axis;
    TRY(read_number(&apl->engine, &b, &seconds));
    if (seconds < 0)
        return fail(&apl->engine, DOMAIN_ERROR, "a delay cannot be negative");
    output_flush(apl);
    for (;;) {
        double elapsed = (double)(clock_microseconds() - started) / 1e6;
        TRY(check_interrupt(&apl->engine));
        if (elapsed >= seconds)
            return cell_float(elapsed);
        usleep((useconds_t)ceil(1e6 * fmin(seconds - elapsed, 0.1)));
    }
}

static Cell get_lc(Interpreter *apl)
{
    BUILDER z = builder_growing(&apl->engine, RPT_BOOL);

    for (const Frame *frame = apl->frame; frame; frame = frame->caller)
        if (frame->kind == FRAME_FUNCTION)
            builder_add(&z, cell_integer((int64_t)frame_line(frame)));
    return builder_finish(&z, NULL);
}

enum { FRAME_NAME = 1, FRAME_LINE, FRAME_POSITION, FRAME_STATEMENT };

/* The text between the diamonds around the statement, with any label or comment. */
static Cell statement_as_written(Interpreter *apl, const Frame *frame)
{
    const Statement *statement = frame->statement;

    if (!statement || !statement->token_count)
        return frame_statement(apl, frame);
    View line = cell_view(statement->text);
    size_t start = statement->tokens[0].start;
    size_t end = statement->tokens[statement->token_count - 1].end;
    size_t before = start;

    while (before && glyph_at(&line, before - 1) != U'⋄')
        before--;
    if (before == 0)
        start = skip_blanks(&line, 0);
    if (glyph_at(&line, skip_blanks(&line, end)) == U'⍝')
        end = line.count;
    return vector_slice(&apl->engine, &line, start, end - start);
}

static Cell describe_frame(Interpreter *apl, const Frame *frame, int64_t aspect)
{
    bool is_function = frame->kind == FRAME_FUNCTION;

    if (aspect == FRAME_LINE)
        return cell_integer(is_function ? (int64_t)frame_line(frame) : 0);
    if (aspect == FRAME_STATEMENT)
        return statement_as_written(apl, frame);
    if (!is_function) {
        char mark[16];
        snprintf(mark, sizeof mark, "%s%s", frame->kind == FRAME_EXECUTE ? "⍎" : "◊",
                 aspect == FRAME_POSITION ? "[0]" : "");
        return text_from_string(&apl->engine, mark);
    }
    return aspect == FRAME_NAME
               ? text_from_string(&apl->engine, frame->definition->header.name->name)
               : frame_position(apl, frame, "");
}

/* ⎕SI aspect describes every frame, outermost first; level ⎕SI aspect describes one. */
static Cell state_indicator(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    int64_t aspect;
    int64_t level;
    size_t count = 0;

    (void)axis;
    TRY(read_integer(&apl->engine, &b, &aspect));
    if (aspect < FRAME_NAME || aspect > FRAME_STATEMENT)
        return fail(&apl->engine, DOMAIN_ERROR, "⎕SI takes 1, 2, 3 or 4");
    for (const Frame *frame = apl->frame; frame; frame = frame->caller)
        count++;
    OWNED Cell z = vector_new(&apl->engine, RPT_CELLS, count);
    TRY(z);
    size_t i = count;
    for (const Frame *frame = apl->frame; frame; frame = frame->caller) {
        Cell item = describe_frame(apl, frame, aspect);
        TRY(item);
        ravel_store(ravel_to_fill(&z), RPT_CELLS, --i, item);
    }
    if (cell_is_none(&a))
        return array_done(&apl->engine, cell_move(&z));

    TRY(read_integer(&apl->engine, &a, &level));
    i = (size_t)level + (level < 0 ? count : 0);
    if (i >= count)
        return fail(&apl->engine, DOMAIN_ERROR, "there are %zu levels", count);
    return cell_share((Cell *)ravel_to_fill(&z) + i);
}

static Cell whole_state_indicator(Interpreter *apl, const Cell *axis, Cell b)
{
    return state_indicator(apl, axis, cell_none(), b);
}

static const SystemName names[] = {
    {"⎕AI", .get = get_ai}, {"⎕DL", .monadic = delay},
    {"⎕LC", .get = get_lc}, {"⎕SI", .monadic = whole_state_indicator, .dyadic = state_indicator},
    {"⎕TS", .get = get_ts}, {"⎕UL", .get = get_ul},
    {"⎕WA", .get = get_wa},
};
const SystemNames status_names = {names, COUNT_OF(names)};
