/* timing.c: )TIME and )PROFILE. Both count in the cycles of ⎕FIO ¯1. */
#include <stdlib.h>

#include "eval/code.h"
#include "eval/definition.h"
#include "eval/fault.h"
#include "fio/fio.h"
#include "session/tools.h"
#include "value/text.h"

enum { MOST_LINES = 15 };

typedef struct {
    char text[32];
} Duration;

static Duration duration_of(double cycles)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    double amount = cycles / (double)cycle_frequency();
    size_t unit = 0;
    Duration duration;

    for (; amount < 1 && unit + 1 < COUNT_OF(units); unit++)
        amount *= 1000;
    int decimals = 0; /* Enough for three digits in all. */
    if (amount < 100)
        decimals = amount < 10 ? 2 : 1;
    snprintf(duration.text, sizeof duration.text, "%.*f %s", decimals, amount, units[unit]);
    return duration;
}

/* Raises *elements to the count of the largest variable that the text names. */
static Cell count_elements(Interpreter *apl, const Cell *text, size_t *elements)
{
    LEXED tokens = {NULL, 0};

    TRY(lex(&apl->engine, text, (Notation){apl->dialect}, symbol_for_lexer, &tokens));
    for (size_t i = 0; i < tokens.count; i++) {
        const Token *token = &tokens.items[i];
        if (token->kind == TOKEN_NAME && symbol_class(token->symbol) == NAME_VARIABLE)
            *elements = max_size(*elements, cell_view(&token->symbol->binding.value).count);
    }
    return cell_none();
}

/* Sets the cycles that n runs take, and raises *elements to the count of the result. */
static Cell run_batch(Interpreter *apl, const Cell *text, size_t n, int64_t *cycles,
                      size_t *elements)
{
    int64_t start = cycle_count();

    for (size_t i = 0; i < n; i++) {
        OWNED Cell z = execute_text(apl, text);
        TRY(z);
        if (i == 0 && !cell_is_none(&z))
            *elements = max_size(*elements, cell_view(&z).count);
    }
    *cycles = cycle_count() - start;
    return cell_none();
}

/* Runs the expression for a third of a second, in batches that grow until the clock can time them.
 */
Cell time_expression(Interpreter *apl, const Arguments *arguments)
{
    OWNED Cell text = text_from_string(&apl->engine, arguments->rest);
    int64_t allowed = cycle_frequency() / 3;
    int64_t total = 0;
    size_t runs = 0;
    size_t elements = 1;
    double best = 0;

    TRY(text);
    for (size_t batch = 1; total < allowed;) {
        int64_t cycles = 0;
        TRY(run_batch(apl, &text, batch, &cycles, &elements));
        double each = (double)cycles / (double)batch;
        best = runs && best < each ? best : each;
        total += cycles;
        runs += batch;
        if (cycles < allowed / 1000)
            batch *= 2;
    }
    TRY(count_elements(apl, &text, &elements));
    print(apl, "best %s, mean %s over %zu run%s\n", duration_of(best).text,
          duration_of((double)total / (double)runs).text, runs, runs == 1 ? "" : "s");
    if (elements > 1)
        print(apl, "%.3f cycles per element, for %zu elements\n", best / (double)elements,
              elements);
    else
        print(apl, "%.0f cycles\n", best);
    return cell_none();
}

/* The time spent on one line, without the functions that it calls. */
typedef struct {
    Definition *definition; /* A reference, or NULL for the expression itself. */
    size_t line;
    int64_t cycles;
} Tally;

/* The tallies of a function are together: one for each line, and line 0 for the sum. */
typedef struct Profile {
    Tally *tallies;
    size_t count;
    size_t current;
    int64_t since;
    size_t depth; /* Of calls, when it began. */
} Profile;

static size_t tally_count(const Definition *definition)
{
    return definition ? cell_view(&definition->text).count : 1;
}

/* Where a function's tallies start; 0 if there is no memory for them. */
static size_t tallies_of(Interpreter *apl, Profile *profile, Definition *definition)
{
    size_t at = 0;

    while (at < profile->count && profile->tallies[at].definition != definition)
        at += tally_count(profile->tallies[at].definition);
    if (at < profile->count)
        return at;
    if (!memory_reserve(&apl->engine, &profile->tallies, at + tally_count(definition),
                        sizeof(Tally)))
        return 0;
    for (size_t line = 0; line < tally_count(definition); line++)
        profile->tallies[profile->count++] = (Tally){definition, line};
    if (definition)
        callable_share(&definition->callable);
    return at;
}

/* Its own time is charged to nothing. */
static void watch(Interpreter *apl)
{
    Profile *profile = session_of(apl)->profile;
    const Frame *frame = owning_frame(apl);
    bool inside = frame && frame->kind == FRAME_FUNCTION && apl->call_depth > profile->depth;

    profile->tallies[profile->current].cycles += cycle_count() - profile->since;
    profile->current = inside ? tallies_of(apl, profile, frame->definition) : 0;
    if (profile->current)
        profile->current += min_size(frame_line(frame), tally_count(frame->definition) - 1);
    profile->since = cycle_count();
}

static int compare_tallies(const void *a, const void *b)
{
    int64_t difference = ((const Tally *)b)->cycles - ((const Tally *)a)->cycles;
    return (difference > 0) - (difference < 0);
}

static Cell print_tally(Interpreter *apl, const Tally *tally, int64_t total)
{
    const Definition *definition = tally->definition;

    print(apl, "%5.1f%% %9s  %s", 100 * (double)tally->cycles / (double)total,
          duration_of((double)tally->cycles).text,
          definition ? definition->header.name->name : "(the expression)");
    if (!tally->line) {
        print(apl, "\n");
        return cell_none();
    }
    View lines = cell_view(&definition->text);
    View text = cell_view(&view_cells(&lines)[tally->line]);
    size_t start = definition->properties & NOT_DISPLAYABLE ? text.count : skip_blanks(&text, 0);
    OWNED Cell shown = vector_slice(&apl->engine, &text, start, text.count - start);
    TRY(shown);
    print(apl, "[%zu]  ", tally->line);
    return write_line(apl, &shown);
}

/* Of single lines, or else of whole functions. The tallies are sorted. */
static Cell print_costliest(Interpreter *apl, const Profile *profile, int64_t total, bool lines)
{
    size_t shown = 0;

    for (size_t i = 0; i < profile->count && shown < MOST_LINES; i++) {
        const Tally *tally = &profile->tallies[i];
        if (tally->cycles && (tally->line > 0) == lines) {
            TRY(print_tally(apl, tally, total));
            shown++;
        }
    }
    return cell_none();
}

static Cell print_profile(Interpreter *apl, Profile *profile)
{
    Tally *tallies = profile->tallies;
    int64_t total = 1;

    for (size_t i = 0; i < profile->count; i++) {
        total += tallies[i].cycles;
        if (tallies[i].line)
            tallies[i - tallies[i].line].cycles += tallies[i].cycles;
    }
    qsort(tallies, profile->count, sizeof *tallies, compare_tallies);
    print(apl, "By function, %s in all:\n", duration_of((double)total).text);
    TRY(print_costliest(apl, profile, total, false));
    if (profile->count > 1) {
        print(apl, "By line:\n");
        TRY(print_costliest(apl, profile, total, true));
    }
    return cell_none();
}

Cell profile_expression(Interpreter *apl, const Arguments *arguments)
{
    Session *session = session_of(apl);
    OWNED Cell text = text_from_string(&apl->engine, arguments->rest);
    Profile profile = {.depth = apl->call_depth};

    TRY(text);
    if (session->profile)
        return refuse(apl, "NOT PROFILED: an earlier )PROFILE has not ended");
    tallies_of(apl, &profile, NULL);
    if (!profile.tallies)
        return out_of_memory(&apl->engine);
    session->profile = &profile;
    interpreter_watch(apl, watch);
    profile.since = cycle_count();
    OWNED Cell z = execute_text(apl, &text);
    watch(apl);
    interpreter_watch(apl, NULL);
    session->profile = NULL;

    Cell outcome = cell_failed(&z) ? z : print_profile(apl, &profile);
    for (size_t i = 0; i < profile.count; i++)
        if (profile.tallies[i].line == 0)
            definition_release(profile.tallies[i].definition);
    memory_free(profile.tallies);
    return outcome;
}
