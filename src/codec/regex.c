/* regex.c: GNU APL's ⎕RE. */
#include "codec/file_bytes.h"
#include "codec/pattern.h"
#include "value/argument.h"

#ifdef HAVE_PCRE2
typedef struct {
    Engine *engine;
    uint32_t options;
    uint32_t form; /* The flag that chooses the result: ↓ ⊂ / or 0. */
    bool global, must_match;
    Pattern *pattern;
} Regex;

/* PCRE2's option for a flag, or 0. */
static uint32_t option_of_flag(uint32_t flag)
{
    switch (flag) {
    case 'i':
        return PCRE2_CASELESS;
    case 'm':
        return PCRE2_MULTILINE;
    case 's':
        return PCRE2_DOTALL;
    case 'x':
        return PCRE2_EXTENDED;
    default:
        return 0;
    }
}

static Cell read_flags(Regex *regex, const Cell *axis)
{
    OWNED Cell x = as_characters(regex->engine, cell_share(axis));
    TRY(x);
    View flags = cell_view(&x);

    for (size_t i = 0; i < flags.count; i++) {
        uint32_t flag = view_character(&flags, i);
        if (option_of_flag(flag))
            regex->options |= option_of_flag(flag);
        else if (flag == 'g')
            regex->global = true;
        else if (flag == 'E')
            regex->must_match = true;
        else if ((flag == U'↓' || flag == U'⊂' || flag == '/') && !regex->form)
            regex->form = flag;
        else
            return fail(regex->engine, DOMAIN_ERROR, "the flags are i m s x g E and one of ↓ ⊂ /");
    }
    return cell_none();
}

/* Group *next, alone or followed by the later groups that lie inside it: (a(b))c matches abc as
 * 'abc' ('ab' (,'b')). Moves *next past them. */
static Cell group_tree(Regex *regex, const View *subject, int *next)
{
    const size_t *bounds = regex->pattern->bounds;
    BUILDER z = builder_growing(regex->engine, RPT_CELLS);
    size_t own = (size_t)(*next)++;
    size_t start = bounds[2 * own];
    size_t end = max_size(start, bounds[2 * own + 1]);
    int64_t span[] = {(int64_t)start, (int64_t)(end - start)};
    OWNED Cell whole = regex->form ? vector_of_integers(regex->engine, span, 2)
                                   : vector_slice(regex->engine, subject, start, end - start);

    TRY(whole);
    TRY(check_stack(regex->engine));
    while (*next < regex->pattern->groups) {
        const size_t *inner = bounds + 2 * (size_t)*next;
        if (inner[0] < start || inner[0] >= end || inner[1] > end) {
            if (own && inner[0] != PCRE2_UNSET)
                break;
            ++*next;
            continue;
        }
        View pair = cell_view(&whole);
        if (z.count == 0 && regex->form)
            builder_add_range(&z, &pair, 0, 2);
        else if (z.count == 0)
            builder_add(&z, cell_share(&whole));
        builder_add(&z, group_tree(regex, subject, next));
        TRY(builder_status(&z));
    }
    return z.count ? builder_finish(&z, NULL) : cell_move(&whole);
}

/* Extends a result for ⊂ or / with zeros, then with `mark` from start to end. */
static void add_marks(RavelBuilder *z, size_t start, size_t end, int64_t mark)
{
    Cell marks[] = {cell_integer(0), cell_integer(mark)};

    builder_add_repeat(z, &marks[0], start - min_size(start, z->count));
    builder_add_repeat(z, &marks[1], end - min_size(end, z->count));
}

static Cell match_string(Regex *regex, const Cell *text)
{
    BUILDER z = builder_growing(regex->engine, RPT_BOOL);
    OWNED Cell wide = as_code_points(regex->engine, text);
    TRY(wide);
    View codes = cell_view(&wide);
    View subject = codes.count ? cell_view(text) : codes;
    const size_t *bounds = regex->pattern->bounds;
    bool marks = regex->form == U'⊂' || regex->form == '/';
    Pattern *pattern = regex->pattern;

    TRY(pattern_find(pattern, codes.ravel, codes.count, 0, false));
    if (!pattern->groups && regex->must_match && !regex->global && !marks)
        return fail(regex->engine, DOMAIN_ERROR, "no match");
    if (pattern->groups && !regex->global && !marks)
        return group_tree(regex, &subject, &(int){0});

    for (int64_t number = 1; pattern->groups; number++) {
        if (marks)
            add_marks(&z, bounds[0], bounds[1], regex->form == '/' ? 1 : number);
        else
            builder_add(&z, group_tree(regex, &subject, &(int){0}));
        TRY(builder_status(&z));
        if (!regex->global)
            break;
        TRY(pattern_find(pattern, codes.ravel, codes.count, bounds[1], bounds[0] >= bounds[1]));
    }
    if (marks)
        add_marks(&z, codes.count, 0, 0);
    return builder_finish(&z, NULL);
}

static Cell match_each(Regex *regex, const Cell *array)
{
    View b = cell_view(array);
    Shape shape = shape_of(&b);
    BUILDER z = builder_exact(regex->engine, RPT_CELLS, b.count);

    if (b.rank <= 1 && (b.type != RPT_CELLS || (b.count && view_is_simple(&b))))
        return match_string(regex, array);
    for (size_t i = 0; i < b.count; i++) {
        OWNED Cell item = view_item(regex->engine, &b, i);
        TRY(item);
        builder_add(&z, match_string(regex, &item));
        TRY(builder_status(&z));
    }
    return builder_finish(&z, &shape);
}

static Cell search(Engine *engine, const Cell *axis, const Cell *a, const Cell *b)
{
    __attribute__((cleanup(pattern_release))) Pattern pattern = {engine};
    Regex regex = {engine, PCRE2_UCP | PCRE2_NEVER_UTF, .pattern = &pattern};

    if (axis)
        TRY(read_flags(&regex, axis));
    TRY(pattern_compile(&pattern, a, regex.options, PCRE2_NEWLINE_LF));
    return match_each(&regex, b);
}
#endif

static Cell dyadic_re(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;

#ifdef HAVE_PCRE2
    return search(&apl->engine, axis, &a, &b);
#else
    (void)axis;
    (void)a;
    (void)b;
    return fail_without(&apl->engine, "⎕RE", "PCRE2", "libpcre2-dev");
#endif
}

static const SystemName names[] = {{"⎕RE", .dyadic = dyadic_re, .takes_axis = true}};
const SystemNames regex_names = {names, COUNT_OF(names)};
