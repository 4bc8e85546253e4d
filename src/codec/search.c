/* search.c: Dyalog's operators ⎕R and ⎕S. The input becomes one document of 32-bit characters,
 * which is searched a block at a time. */
#include "codec/search.h"

#include "codec/file_bytes.h"
#include "codec/variant.h"
#include "value/argument.h"

#ifdef HAVE_PCRE2
/* In the order of the words that choose them. */
enum { MODE_LINE, MODE_DOCUMENT, MODE_MIXED };
enum { RESULT_IMPLIED, RESULT_SIMPLE, RESULT_NESTED };

typedef struct {
    int mode, result;
    View ending; /* What stands between the strings of a nested input. */
    bool normalises, overlaps;
    int64_t limit;  /* The first so many matches in a block; if negative, only that one. */
    uint32_t flags; /* PCRE2's. */
} Options;

static Cell read_ending(Engine *engine, const Cell *given, Options *options)
{
    static const uint32_t endings[][2] = {{'\r', '\n'}, {'\r'}, {'\n'},   {'\v'},
                                          {0x85},       {'\f'}, {0x2028}, {0x2029}};
    int choice = 0;

    TRY(option_choice(engine, given, "EOL", "CRLF CR LF VT NEL FF LS PS", &choice));
    options->ending = (View){RPT_UNICODE32, 1, endings[choice][1] ? 2 : 1, NULL, endings[choice]};
    return cell_none();
}

/* The option Regex has a flag for the patterns and one for the templates, or one for both. */
static Cell read_literalness(Search *search, const Cell *given, bool *has_literal_patterns)
{
    const Cell *value = option_value(search->engine, given, "Regex");

    if (!value)
        return cell_none();
    OWNED Cell flags = as_booleans(search->engine, cell_share(value));
    if (cell_failed(&flags) || cell_view(&flags).count == 0 || cell_view(&flags).count > 2)
        return fail(search->engine, DOMAIN_ERROR, "the option Regex is one or two Booleans");
    View bits = cell_view(&flags);
    *has_literal_patterns = !view_integer(&bits, 0);
    search->is_literal = !view_integer(&bits, bits.count - 1);
    return cell_none();
}

static Cell read_flags(Search *search, const Cell *given, Options *options)
{
    Engine *engine = search->engine;
    bool ignores_case = false, dot_all = false, greedy = true, properties = false, literal = false;

    TRY(option_flag(engine, given, "IC", &ignores_case));
    TRY(option_flag(engine, given, "DotAll", &dot_all));
    TRY(option_flag(engine, given, "Greedy", &greedy));
    TRY(option_flag(engine, given, "UCP", &properties));
    TRY(read_literalness(search, given, &literal));
    if (dot_all && options->mode == MODE_LINE)
        return fail(engine, DOMAIN_ERROR, "DotAll needs the Mode 'D' or 'M'");

    /* Only in its UTF mode does PCRE2 know the case of letters beyond ASCII. */
    options->flags = ignores_case ? PCRE2_CASELESS | PCRE2_UTF : 0;
    if (literal) {
        options->flags |= PCRE2_LITERAL;
        return cell_none();
    }
    options->flags |= (dot_all ? PCRE2_DOTALL : 0) | (greedy ? 0 : PCRE2_UNGREEDY);
    options->flags |= (properties ? PCRE2_UCP : 0) | (ignores_case ? 0 : PCRE2_NEVER_UTF);
    options->flags |= options->mode == MODE_MIXED ? PCRE2_MULTILINE : 0;
    return cell_none();
}

static Cell read_options(Search *search, const Cell *given, Options *options)
{
    Engine *engine = search->engine;

    TRY(option_choice(engine, given, "Mode", "L D M", &options->mode));
    TRY(option_choice(engine, given, "ResultText", "Implied Simple Nested", &options->result));
    TRY(option_flag(engine, given, "NEOL", &options->normalises));
    TRY(option_flag(engine, given, "OM", &options->overlaps));
    TRY(option_integer(engine, given, "ML", &options->limit));
    TRY(read_ending(engine, given, options));
    return read_flags(search, given, options);
}

static Cell compile_patterns(Search *search, const Cell *operand, uint32_t flags)
{
    if (cell_is_none(operand))
        return fail(search->engine, SYNTAX_ERROR, "the left operand is the patterns");
    search->texts = as_strings(search->engine, operand, "the patterns");
    TRY(search->texts);
    View texts = cell_view(&search->texts);

    search->patterns = memory_zeroed(search->engine, texts.count + 1, sizeof(Pattern));
    if (!search->patterns)
        return out_of_memory(search->engine);
    search->pattern_count = texts.count;
    for (size_t i = 0; i < texts.count; i++) {
        search->patterns[i].engine = search->engine;
        TRY(pattern_compile(&search->patterns[i], &view_cells(&texts)[i], flags,
                            PCRE2_NEWLINE_ANY));
    }
    return cell_none();
}

static void search_release(Search *search)
{
    for (size_t i = 0; i < search->pattern_count; i++)
        pattern_release(&search->patterns[i]);
    memory_free(search->patterns);
    cell_release(&search->texts);
    cell_release(&search->templates);
    cell_release(&search->codes);
    cell_release(&search->block_text);
    cell_release(&search->details);
}

/* Whether the match that a pattern found earlier cannot be its next one from `at`. */
static bool is_overtaken(const Pattern *pattern, size_t at, bool must_advance)
{
    return pattern->groups &&
           (pattern->bounds[0] < at || (must_advance && pattern->bounds[1] <= at));
}

/* Sets *best to the first pattern among those that match soonest from `at`, or to NULL. Each keeps
 * its match until the search has passed that, so no text is searched twice. */
static Cell next_match(Search *search, size_t at, bool must_advance, Pattern **best)
{
    bool is_start = at == 0 && !must_advance;

    *best = NULL;
    for (Pattern *pattern = search->patterns; pattern < search->patterns + search->pattern_count;
         pattern++) {
        if (is_start || is_overtaken(pattern, at, must_advance))
            TRY(pattern_find(pattern, search->block.ravel, search->block.count, at, must_advance));
        if (pattern->groups && (!*best || pattern->bounds[0] < (*best)->bounds[0]))
            *best = pattern;
    }
    return cell_none();
}

static bool is_wanted(const Options *options, int64_t number)
{
    return options->limit >= 0 || number + options->limit == 0;
}

static bool is_last_wanted(const Options *options, int64_t number)
{
    return number == options->limit || number + options->limit == 0;
}

/* With overlaps, every pattern that matches at a place has its turn there. */
static Cell search_overlapping(Search *search, const Options *options, RavelBuilder *z)
{
    int64_t number = 0;

    for (size_t at = 0; at <= search->block.count; at++) {
        Pattern *first;
        TRY(next_match(search, at, false, &first));
        if (!first)
            break;
        at = max_size(at, first->bounds[0]);
        for (size_t i = first - search->patterns; i < search->pattern_count; i++) {
            if (!search->patterns[i].groups || search->patterns[i].bounds[0] != at)
                continue;
            if (is_wanted(options, ++number))
                TRY(transform(search, i, z));
            if (is_last_wanted(options, number))
                return cell_none();
        }
    }
    return cell_none();
}

static Cell search_block(Search *search, const Options *options, RavelBuilder *z)
{
    const View *block = &search->block;
    size_t copied = 0;
    size_t at = 0;
    bool was_empty = false;

    for (int64_t number = 1;; number++) {
        Pattern *pattern;
        TRY(next_match(search, at, was_empty, &pattern));
        if (!pattern)
            break;
        size_t start = max_size(pattern->bounds[0], at);
        at = max_size(pattern->bounds[1], start);
        was_empty = start == at;
        if (is_wanted(options, number)) {
            if (search->replaces)
                builder_add_range(z, block, copied, start - copied);
            TRY(transform(search, pattern - search->patterns, z));
            copied = at;
        }
        if (is_last_wanted(options, number))
            break;
    }
    if (search->replaces)
        builder_add_range(z, block, copied, block->count - copied);
    return builder_status(z);
}

/* `is_joined` is as for split_lines. */
static Cell search_document(Search *search, const Options *options, const View *document,
                            bool is_joined, RavelBuilder *z)
{
    bool one_more = true;

    for (size_t at = 0; at < document->count || one_more; search->block_number++) {
        LineEnd line = options->mode == MODE_LINE ? find_line_end(document, at)
                                                  : (LineEnd){document->count, document->count};
        search->block = (View){RPT_UNICODE32, 1, line.end - at, NULL, view_at(document, at)};
        cell_release(&search->block_text);
        TRY(options->overlaps ? search_overlapping(search, options, z)
                              : search_block(search, options, z));
        if (search->replaces)
            builder_add_range(z, document, line.end, line.next - line.end);
        one_more = is_joined && line.next > line.end;
        at = line.next;
    }
    return builder_status(z);
}

static Cell join_strings(RavelBuilder *z, const Options *options, const View *strings)
{
    for (size_t i = 0; i < strings->count; i++) {
        View text = cell_view(&view_cells(strings)[i]);
        if (i > 0)
            builder_add_range(z, &options->ending, 0, options->ending.count);
        if (options->normalises)
            add_with_endings(z, &text, &options->ending, false);
        else
            builder_add_range(z, &text, 0, text.count);
    }
    return builder_status(z);
}

static View view_of_codes(const RavelBuilder *z)
{
    return (View){RPT_UNICODE32, 1, z->count, &z->count, z->count ? z->ravel : U""};
}

static Cell run_search(Search *search, const Options *options, const Cell *input)
{
    Engine *engine = search->engine;
    BUILDER joined = builder_growing(engine, RPT_UNICODE32);
    BUILDER z = builder_growing(engine, search->replaces ? RPT_UNICODE32 : RPT_BOOL);
    OWNED Cell strings = as_strings(engine, input, "the text to search");
    TRY(strings);
    View lines = cell_view(&strings);
    View given = cell_view(input);
    bool is_nested = !view_is_simple(&given);

    TRY(join_strings(&joined, options, &lines));
    View document = view_of_codes(&joined);
    if (options->flags & PCRE2_UTF && view_range(&document).high > 0x10FFFF)
        return fail(engine, DOMAIN_ERROR, "the text has a character beyond Unicode");
    if (lines.count)
        TRY(search_document(search, options, &document, is_nested, &z));
    builder_release(&joined);

    if (!search->replaces)
        return z.count || cell_is_none(&search->templates) ? builder_finish(&z, NULL)
                                                           : no_lines(engine);
    View text = view_of_codes(&z);
    if (options->result == RESULT_NESTED || (options->result == RESULT_IMPLIED && is_nested))
        return split_lines(engine, &text, is_nested && lines.count);
    return narrow_slice(engine, &text, 0, text.count);
}

static Cell search_or_replace(Interpreter *apl, const Function *self, bool replaces, const Cell *b)
{
    __attribute__((cleanup(search_release))) Search search = {apl,
                                                              &apl->engine,
                                                              replaces,
                                                              .templates = cell_none(),
                                                              .codes = cell_none(),
                                                              .details = cell_none()};
    Options options = {MODE_LINE};

    TRY(read_options(&search, axis_of(self), &options));
    TRY(compile_patterns(&search, &self->left.array, options.flags));
    TRY(read_transformation(&search, &self->right));
    return run_search(&search, &options, b);
}
#else
static Cell search_or_replace(Interpreter *apl, const Function *self, bool replaces, const Cell *b)
{
    (void)self;
    (void)b;
    return fail_without(&apl->engine, replaces ? "⎕R" : "⎕S", "PCRE2", "libpcre2-dev");
}
#endif

static Cell call_derived(Interpreter *apl, const Function *self, bool replaces, Cell left,
                         Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;

    if (!cell_is_none(&a))
        return fail(&apl->engine, DOMAIN_ERROR, "there are no output streams; use ⎕NPUT");
    Cell z = search_or_replace(apl, self, replaces, &b);
    apl->committed = false; /* Whatever the transformation's last result was. */
    return z;
}

static Cell call_replace(Interpreter *apl, const Function *self, Cell a, Cell b)
{
    return call_derived(apl, self, true, a, b);
}

static Cell call_search(Interpreter *apl, const Function *self, Cell a, Cell b)
{
    return call_derived(apl, self, false, a, b);
}

static const SystemName names[] = {
    {"⎕R", .derived = call_replace, .is_dyalog_twin = true},
    {"⎕S", .derived = call_search},
};
const SystemNames search_names = {names, COUNT_OF(names)};
