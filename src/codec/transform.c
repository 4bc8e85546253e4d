/* transform.c: what ⎕R and ⎕S make of a match, by a template such as '<\1>', by codes or by a
 * function. */
#include "codec/search.h"

#ifdef HAVE_PCRE2
#include "syntax/lexer.h"
#include "value/argument.h"
#include "value/namespace.h"
#include "value/outcome.h"
#include "value/text.h"

enum { CODE_OFFSET, CODE_LENGTH, CODE_BLOCK, CODE_PATTERN, CODE_COUNT };

static Cell as_string(Engine *engine, const Cell *array, const char *what)
{
    OWNED Cell b = as_characters(engine, cell_share(array));

    if (cell_failed(&b) && cell_error_of(&b) != DOMAIN_ERROR)
        return cell_move(&b);
    if (cell_failed(&b) || cell_view(&b).rank > 1)
        return fail(engine, cell_failed(&b) ? DOMAIN_ERROR : RANK_ERROR,
                    "%s must be a string or a vector of strings", what);
    View text = cell_view(&b);
    return text.rank == 1 ? cell_move(&b) : vector_slice(engine, &text, 0, 1);
}

Cell as_strings(Engine *engine, const Cell *array, const char *what)
{
    View b = cell_view(array);
    BUILDER z = builder_exact(engine, RPT_CELLS, b.type == RPT_CELLS ? b.count : 1);

    if (view_is_simple(&b) || b.rank > 1)
        return VECTOR_OF(engine, as_string(engine, array, what));
    for (size_t i = 0; i < b.count; i++)
        builder_add(&z, as_string(engine, &view_cells(&b)[i], what));
    return builder_finish(&z, NULL);
}

static Cell read_codes(Search *search, const Cell *array)
{
    if (search->replaces)
        return fail(search->engine, DOMAIN_ERROR, "codes are for ⎕S; ⎕R replaces with text");
    search->codes = as_integers(search->engine, cell_share(array));
    TRY(search->codes);
    View codes = cell_view(&search->codes);
    Range range = view_range(&codes);
    if (codes.rank > 1 || range.low < 0 || range.high >= CODE_COUNT)
        return fail(search->engine, DOMAIN_ERROR,
                    "the codes are 0 offset, 1 length, 2 line and 3 pattern");
    return cell_none();
}

Cell read_transformation(Search *search, const Operand *operand)
{
    search->function = operand->function;
    if (search->function)
        return cell_none();

    View b = cell_view(&operand->array);
    if (type_is_numeric(b.type) && (b.count || !search->replaces))
        return read_codes(search, &operand->array);
    search->templates = as_strings(search->engine, &operand->array, "the transformation");
    TRY(search->templates);
    size_t count = cell_view(&search->templates).count;
    if (count != 1 && count != search->pattern_count)
        return fail(search->engine, LENGTH_ERROR, "there are %zu patterns and %zu transformations",
                    search->pattern_count, count);
    return cell_none();
}

/* A part of the block. */
typedef struct {
    size_t start, length;
} Span;

static bool group_is_set(const Pattern *pattern, size_t group)
{
    return group < (size_t)pattern->groups && pattern->bounds[2 * group] != PCRE2_UNSET;
}

/* Empty for a group that took no part in the match. */
static Span span_of(const Pattern *pattern, size_t group)
{
    if (!group_is_set(pattern, group))
        return (Span){0, 0};
    size_t start = pattern->bounds[2 * group];
    return (Span){start, max_size(pattern->bounds[2 * group + 1], start) - start};
}

/* A template, as it is being read for one match. */
typedef struct {
    Search *search;
    const Pattern *pattern;
    View text;
    size_t at;
} Template;

/* The next character; 0 at the end. */
static uint32_t take(Template *template)
{
    return template->at < template->text.count ? view_character(&template->text, template->at++)
                                               : 0;
}

static Cell fail_template(const Template *template)
{
    return fail(template->search->engine, DOMAIN_ERROR,
                "the transformation is malformed at character %zu; a backslash is written \\\\",
                template->at);
}

/* Reads digits in a base up to the closing character. False if anything else comes first. */
static bool take_number(Template *template, uint32_t base, uint32_t closing, uint32_t *number)
{
    *number = 0;
    for (size_t count = 0; count <= 6; count++) {
        uint32_t code = take(template);
        uint32_t digit = is_digit(code) ? code - '0' : (code | 0x20) - 'a' + 10;
        if (code == closing)
            return count > 0;
        if (digit >= base || !(is_digit(code) || is_ascii_letter(code)))
            return false;
        *number = *number * base + digit;
    }
    return false;
}

/* Reads a name up to >, and gives the number of its group. */
static bool take_group_name(Template *template, uint32_t *group)
{
    uint32_t name[64];

    for (size_t n = 0; n < COUNT_OF(name); n++) {
        name[n] = take(template);
        if (name[n] != '>')
            continue;
        name[n] = 0;
        int number = pcre2_substring_number_from_name(template->pattern->code, name);
        *group = (uint32_t)number;
        return number >= 0;
    }
    return false;
}

/* Reads the rest of what starts with `code` and stands for a part of the block. */
static bool take_span(Template *template, uint32_t code, Span *span)
{
    uint32_t group = is_digit(code) ? code - '0' : 0;
    bool is_group = code == '&' || is_digit(code) ||
                    (code == '(' && take_number(template, 10, ')', &group)) ||
                    (code == '<' && take_group_name(template, &group));

    *span = is_group ? span_of(template->pattern, group) : (Span){0, template->search->block.count};
    return is_group || code == '%';
}

/* Adds a part of the block in upper case, lower case or folded, for the letter u, l or f. */
static Cell add_in_case(Search *search, Span span, uint32_t letter, RavelBuilder *z)
{
    enum { UPPER = 1, LOWER = -1, FOLDED = -3 };
    int64_t other = letter == 'l' ? LOWER : FOLDED;
    const Symbol *converter = symbol_intern(search->apl, "⎕C", strlen("⎕C"));
    OWNED Cell text = narrow_slice(search->engine, &search->block, span.start, span.length);

    TRY(text);
    text = converter->system->dyadic(search->apl, NULL, cell_integer(letter == 'u' ? UPPER : other),
                                     text);
    TRY(text);
    View changed = cell_view(&text);
    builder_add_range(z, &changed, 0, changed.count);
    return cell_none();
}

/* Adds what follows a backslash. */
static Cell add_escape(Template *template, RavelBuilder *z)
{
    uint32_t code = take(template);
    Span span;

    switch (code) {
    case 'n':
    case 'r':
        builder_add(z, cell_character(code == 'n' ? '\n' : '\r'));
        return cell_none();
    case '\\':
    case '%':
    case '&':
        builder_add(z, cell_character(code));
        return cell_none();
    case 'x':
        if (take(template) != '{' || !take_number(template, 16, '}', &code) || code > 0x10FFFF)
            return fail_template(template);
        builder_add(z, cell_character(code));
        return cell_none();
    case 'u':
    case 'l':
    case 'f':
        if (!take_span(template, take(template), &span))
            return fail_template(template);
        return add_in_case(template->search, span, code, z);
    default:
        if (!take_span(template, code, &span))
            return fail_template(template);
        builder_add_range(z, &template->search->block, span.start, span.length);
        return cell_none();
    }
}

static Cell add_by_template(Search *search, size_t i, RavelBuilder *z)
{
    View all = cell_view(&search->templates);
    Template template = {search, &search->patterns[i], cell_view(&view_cells(&all)[i % all.count])};

    while (template.at < template.text.count) {
        uint32_t code = take(&template);
        Span span;
        if (search->is_literal || (code != '\\' && code != '&' && code != '%'))
            builder_add(z, cell_character(code));
        else if (code == '\\')
            TRY(add_escape(&template, z));
        else if (take_span(&template, code, &span))
            builder_add_range(z, &search->block, span.start, span.length);
    }
    return builder_status(z);
}

static Cell item_by_template(Search *search, size_t i)
{
    BUILDER z = builder_growing(search->engine, RPT_UNICODE32);

    TRY(add_by_template(search, i, &z));
    return narrow_slice(search->engine, &(View){RPT_UNICODE32, 1, z.count, &z.count, z.ravel}, 0,
                        z.count);
}

static Cell item_by_codes(const Search *search, size_t i)
{
    Span match = span_of(&search->patterns[i], 0);
    size_t facts[CODE_COUNT] = {match.start, match.length, search->block_number, i};
    View codes = cell_view(&search->codes);
    BUILDER z = builder_exact(search->engine, RPT_BOOL, codes.count);

    if (codes.rank == 0)
        return cell_integer((int64_t)facts[view_integer(&codes, 0)]);
    for (size_t k = 0; k < codes.count; k++)
        builder_add(&z, cell_integer((int64_t)facts[view_integer(&codes, k)]));
    return builder_finish(&z, NULL);
}

/* The offset or the length of each group, with ¯1 for one that took no part. */
static Cell group_measures(Engine *engine, const Pattern *pattern, bool wants_offsets)
{
    BUILDER z = builder_exact(engine, RPT_INT32, pattern->groups);

    for (size_t group = 0; group < (size_t)pattern->groups; group++) {
        Span span = span_of(pattern, group);
        size_t measure = wants_offsets ? span.start : span.length;
        builder_add(&z, cell_integer(group_is_set(pattern, group) ? (int64_t)measure : -1));
    }
    return builder_finish(&z, NULL);
}

/* PCRE2's table has an entry of one size for each name: the group's number, the name and a 0. */
static Cell group_name(Engine *engine, const Pattern *pattern, uint32_t group)
{
    const uint32_t *entry;
    uint32_t count, size;

    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMEENTRYSIZE, &size);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, &entry);
    for (; count; count--, entry += size) {
        size_t n = 0;
        while (entry[1 + n])
            n++;
        if (*entry == group)
            return text_from_codes(engine, entry + 1, n);
    }
    return text_from_string(engine, "");
}

static Cell group_names(Engine *engine, const Pattern *pattern)
{
    BUILDER z = builder_exact(engine, RPT_CELLS, pattern->groups);

    for (uint32_t group = 0; group < (uint32_t)pattern->groups; group++)
        builder_add(&z, group_name(engine, pattern, group));
    return builder_finish(&z, NULL);
}

static Cell set_detail(Search *search, const char *name, Cell value)
{
    return namespace_set_named(search->engine, &search->details, name, value);
}

/* The function gets the same namespace each time, so it can keep notes there. */
static Cell describe_match(Search *search, size_t i)
{
    Engine *engine = search->engine;
    const Pattern *pattern = &search->patterns[i];
    Span match = span_of(pattern, 0);
    View texts = cell_view(&search->texts);

    if (cell_is_none(&search->details))
        search->details = namespace_new(engine, text_from_string(engine, "#.[Namespace]"));
    TRY(search->details);
    if (cell_is_none(&search->block_text))
        search->block_text = narrow_slice(engine, &search->block, 0, search->block.count);
    TRY(set_detail(search, "Match",
                   narrow_slice(engine, &search->block, match.start, match.length)));
    TRY(set_detail(search, "Offsets", group_measures(engine, pattern, true)));
    TRY(set_detail(search, "Lengths", group_measures(engine, pattern, false)));
    TRY(set_detail(search, "Names", group_names(engine, pattern)));
    TRY(set_detail(search, "Block", cell_share(&search->block_text)));
    TRY(set_detail(search, "BlockNum", cell_integer((int64_t)search->block_number)));
    TRY(set_detail(search, "Pattern", cell_share(&view_cells(&texts)[i])));
    TRY(set_detail(search, "PatternNum", cell_integer((int64_t)i)));
    TRY(set_detail(search, "ReplaceMode", cell_integer(search->replaces)));
    return set_detail(search, "TextOnly", cell_integer(search->replaces));
}

static Cell add_by_function(Search *search, size_t i, RavelBuilder *z)
{
    TRY(describe_match(search, i));
    OWNED Cell result =
        call_monadic(search->engine, search->function, cell_share(&search->details));
    TRY(result);

    if (!search->replaces) {
        if (!cell_is_none(&result))
            builder_add(z, cell_move(&result));
        return builder_status(z);
    }
    if (!cell_is_none(&result))
        result = as_characters(search->engine, result);
    if (!cell_is_value(&result) || cell_view(&result).rank > 1)
        return fail(search->engine, DOMAIN_ERROR, "the function of ⎕R must give a string");
    View text = cell_view(&result);
    builder_add_range(z, &text, 0, text.count);
    return builder_status(z);
}

Cell transform(Search *search, size_t i, RavelBuilder *z)
{
    if (search->function)
        return add_by_function(search, i, z);
    if (search->replaces)
        return add_by_template(search, i, z);
    builder_add(z, cell_is_none(&search->codes) ? item_by_template(search, i)
                                                : item_by_codes(search, i));
    return builder_status(z);
}
#endif
