/* pattern.c: PCRE2, with its memory from the heap and its errors as ours. */
#include "codec/pattern.h"

#ifdef HAVE_PCRE2
#include "io/input.h"
#include "value/argument.h"

enum { WORTH_COMPILING = 4096 }; /* Characters of subject, after which machine code is made. */

void pattern_release(Pattern *pattern)
{
    pcre2_match_data_free(pattern->match);
    pcre2_match_context_free(pattern->matcher);
    pcre2_code_free(pattern->code);
    pcre2_compile_context_free(pattern->compiler);
    pcre2_general_context_free(pattern->allocator);
}

static void *allocate(size_t bytes, void *engine)
{
    return memory_new(engine, bytes, 1);
}

static void deallocate(void *memory, void *engine __attribute__((unused)))
{
    memory_free(memory);
}

Cell as_code_points(Engine *engine, const Cell *text)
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
static Cell allow_interrupt(Pattern *pattern, uint32_t *options)
{
    if (!input_of(interpreter_of(pattern->engine))->read_terminal)
        return cell_none();
    pattern->matcher = pcre2_match_context_create(NULL);
    if (!pattern->matcher)
        return out_of_memory(pattern->engine);
    pcre2_set_callout(pattern->matcher, stop_if_interrupted, pattern->engine);
    *options |= PCRE2_AUTO_CALLOUT;
    return cell_none();
}

Cell pattern_compile(Pattern *pattern, const Cell *text, uint32_t options, uint32_t newline)
{
    Engine *engine = pattern->engine;
    OWNED Cell a = as_code_points(engine, text);
    TRY(a);
    View codes = cell_view(&a);
    int error;
    size_t at;

    TRY(allow_interrupt(pattern, &options));
    pattern->allocator = pcre2_general_context_create(allocate, deallocate, engine);
    if (pattern->allocator)
        pattern->compiler = pcre2_compile_context_create(pattern->allocator);
    if (!pattern->compiler)
        return out_of_memory(engine);
    pcre2_set_newline(pattern->compiler, newline);
    pattern->code =
        pcre2_compile(codes.ravel, codes.count, options, &error, &at, pattern->compiler);
    if (!pattern->code)
        return library_error(engine, error, "pattern", at);
    pattern->match = pcre2_match_data_create_from_pattern(pattern->code, NULL);
    if (!pattern->match)
        return out_of_memory(engine);
    pattern->bounds = pcre2_get_ovector_pointer(pattern->match);
    return cell_none();
}

Cell pattern_find(Pattern *pattern, const uint32_t *codes, size_t n, size_t at, bool must_advance)
{
    uint32_t options = PCRE2_NO_UTF_CHECK | (must_advance ? PCRE2_NOTEMPTY_ATSTART : 0);

    TRY(check_interrupt(pattern->engine));
    if (at == 0 && pattern->searched < WORTH_COMPILING) {
        pattern->searched += n;
        /* Compiled code ignores the case of only ASCII letters in a back reference. */
        uint32_t back_references = 0;
        pcre2_pattern_info(pattern->code, PCRE2_INFO_BACKREFMAX, &back_references);
        if (pattern->searched >= WORTH_COMPILING &&
            back_references == 0) /* It may fail harmlessly. */
            pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
    }
    int found = pcre2_match(pattern->code, codes, n, at, options, pattern->match, pattern->matcher);
    if (found == PCRE2_ERROR_JIT_STACKLIMIT)
        found = pcre2_match(pattern->code, codes, n, at, options | PCRE2_NO_JIT, pattern->match,
                            pattern->matcher);
    pattern->groups = found < 0 ? 0 : found;
    if (found < 0 && found != PCRE2_ERROR_NOMATCH)
        return library_error(pattern->engine, found, "subject", at);
    return cell_none();
}
#endif
