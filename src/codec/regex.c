/* regex.c: ⎕RE, on PCRE2's 32-bit library, so that positions count characters. */
#include "config.h"
#include "io/input.h"
#include "value/argument.h"
#include "value/builder.h"

#ifdef HAVE_PCRE2
#define PCRE2_CODE_UNIT_WIDTH 32
#include <pcre2.h>

enum { WORTH_COMPILING = 4096 }; /* Characters of subject, after which machine code is made. */

typedef struct {
    Engine *engine;
    uint32_t options;
    uint32_t form; /* The flag that chooses the result: ↓ ⊂ / or 0. */
    bool global, must_match;
    size_t searched;
    pcre2_general_context *allocator;
    pcre2_compile_context *compiler;
    pcre2_match_context *matcher;
    pcre2_code *code;
    pcre2_match_data *match;
} Regex;

static void regex_release(Regex *regex)
{
    pcre2_match_data_free(regex->match);
    pcre2_match_context_free(regex->matcher);
    pcre2_code_free(regex->code);
    pcre2_compile_context_free(regex->compiler);
    pcre2_general_context_free(regex->allocator);
}

static void *allocate(size_t bytes, void *engine)
{
    return memory_new(engine, bytes, 1);
}

static void deallocate(void *memory, void *engine __attribute__((unused)))
{
    memory_free(memory);
}

static Cell read_flags(Regex *regex, const Cell *axis)
{
    OWNED Cell x = as_characters(regex->engine, cell_share(axis));
    TRY(x);
    View flags = cell_view(&x);

    for (size_t i = 0; i < flags.count; i++) {
        uint32_t flag = view_character(&flags, i);
        uint32_t option = flag == 'i'   ? PCRE2_CASELESS
                          : flag == 'm' ? PCRE2_MULTILINE
                          : flag == 's' ? PCRE2_DOTALL
                          : flag == 'x' ? PCRE2_EXTENDED
                                        : 0;
        if (option)
            regex->options |= option;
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

static Cell as_code_points(Engine *engine, const Cell *text)
{
    OWNED Cell b = as_characters(engine, cell_share(text));
    TRY(b);
    if (cell_view(&b).rank > 1)
        return fail(engine, RANK_ERROR, "a pattern or subject must be a vector");
    return array_converted(engine, cell_move(&b), RPT_UNICODE32);
}

static Cell library_error(Engine *engine, int code, const char *place, size_t at)
{
    PCRE2_UCHAR wide[120];
    char message[COUNT_OF(wide)] = "";

    if (code == PCRE2_ERROR_CALLOUT)
        return check_interrupt(engine);
    if (code == PCRE2_ERROR_NOMEMORY || code == PCRE2_ERROR_HEAP_FAILED)
        return out_of_memory(engine);
    for (int i = pcre2_get_error_message(code, wide, COUNT_OF(wide)); i-- > 0;)
        message[i] = (char)wide[i];
    return fail(engine, DOMAIN_ERROR, "%s, after %zu characters of the %s", message, at, place);
}

static int stop_if_interrupted(pcre2_callout_block *block, void *engine)
{
    (void)block;
    return ((Engine *)engine)->interrupted ? PCRE2_ERROR_CALLOUT : 0;
}

/* One match can take minutes, and PCRE2 can only be stopped from a callout. A callout before each
 * item of the pattern slows matching down, so they are put in only where someone can type Ctrl-C.
 */
static Cell allow_interrupt(Regex *regex)
{
    if (!input_of(interpreter_of(regex->engine))->read_terminal)
        return cell_none();
    regex->matcher = pcre2_match_context_create(NULL);
    if (!regex->matcher)
        return out_of_memory(regex->engine);
    pcre2_set_callout(regex->matcher, stop_if_interrupted, regex->engine);
    regex->options |= PCRE2_AUTO_CALLOUT;
    return cell_none();
}

static Cell compile(Regex *regex, const Cell *pattern)
{
    OWNED Cell a = as_code_points(regex->engine, pattern);
    TRY(a);
    View text = cell_view(&a);
    int error;
    size_t at;

    TRY(allow_interrupt(regex));
    regex->allocator = pcre2_general_context_create(allocate, deallocate, regex->engine);
    regex->compiler = regex->allocator ? pcre2_compile_context_create(regex->allocator) : NULL;
    if (!regex->compiler)
        return out_of_memory(regex->engine);
    regex->code =
        pcre2_compile(text.ravel, text.count, regex->options | PCRE2_UCP | PCRE2_NEVER_UTF, &error,
                      &at, regex->compiler);
    if (!regex->code)
        return library_error(regex->engine, error, "pattern", at);
    regex->match = pcre2_match_data_create_from_pattern(regex->code, NULL);
    return regex->match ? cell_none() : out_of_memory(regex->engine);
}

/* Looks from `at`, and sets *groups to how many have bounds, or to 0 if there is no match. */
static Cell find(Regex *regex, const View *codes, size_t at, uint32_t options, int *groups)
{
    TRY(check_interrupt(regex->engine));
    *groups = pcre2_match(regex->code, codes->ravel, codes->count, at, options, regex->match,
                          regex->matcher);
    if (*groups == PCRE2_ERROR_JIT_STACKLIMIT)
        return find(regex, codes, at, options | PCRE2_NO_JIT, groups);
    if (*groups == PCRE2_ERROR_NOMATCH)
        *groups = 0;
    return *groups < 0 ? library_error(regex->engine, *groups, "subject", at) : cell_none();
}

/* Group *next, alone or followed by the later groups that lie inside it. Moves *next past them. */
static Cell group_tree(Regex *regex, const View *subject, int groups, int *next)
{
    const size_t *bounds = pcre2_get_ovector_pointer(regex->match);
    BUILDER z = builder_growing(regex->engine, RPT_CELLS);
    size_t own = (size_t)(*next)++;
    size_t start = bounds[2 * own];
    size_t end = max_size(start, bounds[2 * own + 1]);
    int64_t span[] = {(int64_t)start, (int64_t)(end - start)};
    OWNED Cell whole = regex->form ? vector_of_integers(regex->engine, span, 2)
                                   : vector_slice(regex->engine, subject, start, end - start);

    TRY(whole);
    TRY(check_stack(regex->engine));
    while (*next < groups) {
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
        builder_add(&z, group_tree(regex, subject, groups, next));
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
    const size_t *bounds = pcre2_get_ovector_pointer(regex->match);
    bool marks = regex->form == U'⊂' || regex->form == '/';
    int groups;

    /* Where there is no machine code, matching still works. */
    if (regex->searched < WORTH_COMPILING && (regex->searched += codes.count) >= WORTH_COMPILING)
        pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE);
    TRY(find(regex, &codes, 0, 0, &groups));
    if (!groups && regex->must_match && !regex->global && !marks)
        return fail(regex->engine, DOMAIN_ERROR, "no match");
    if (groups && !regex->global && !marks)
        return group_tree(regex, &subject, groups, &(int){0});

    for (int64_t number = 1; groups; number++) {
        if (marks)
            add_marks(&z, bounds[0], bounds[1], regex->form == '/' ? 1 : number);
        else
            builder_add(&z, group_tree(regex, &subject, groups, &(int){0}));
        TRY(builder_status(&z));
        if (!regex->global)
            break;
        TRY(find(regex, &codes, bounds[1], bounds[0] < bounds[1] ? 0 : PCRE2_NOTEMPTY_ATSTART,
                 &groups));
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
    __attribute__((cleanup(regex_release))) Regex regex = {engine};

    if (axis)
        TRY(read_flags(&regex, axis));
    TRY(compile(&regex, a));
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
    return fail(
        &apl->engine, DOMAIN_ERROR,
        "⎕RE needs PCRE2, which this apl was built without: install libpcre2-dev and rebuild");
#endif
}

static const SystemName names[] = {{"⎕RE", .dyadic = dyadic_re, .takes_axis = true}};
const SystemNames regex_names = {names, COUNT_OF(names)};
