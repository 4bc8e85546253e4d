/* fix.c: Dyalog's ⎕FIX, which defines the scripts and functions of some lines or of a file. It runs
 * them as )COPY would, and then looks for the names that have changed. */
#include <errno.h>

#include "eval/callable.h"
#include "eval/space.h"
#include "io/bytes.h"
#include "io/input.h"
#include "search/search.h"
#include "value/argument.h"
#include "value/text.h"

#define FILE_PREFIX "file://"

/* What a symbol stood for. The callable is held, so that no new one can take its address. */
typedef struct {
    Callable *callable;
    bool is_space;
} Meaning;

typedef struct {
    Meaning *of_symbol;
    size_t count;
} Meanings;

static Cell remember_meanings(Interpreter *apl, Meanings *meanings)
{
    meanings->of_symbol = memory_new(&apl->engine, apl->symbols.count, sizeof(Meaning));
    if (!meanings->of_symbol)
        return out_of_memory(&apl->engine);
    meanings->count = apl->symbols.count;
    for (size_t i = 0; i < meanings->count; i++) {
        const Symbol *symbol = apl->symbols.all[i];
        Callable *callable = symbol->binding.callable;
        meanings->of_symbol[i] =
            (Meaning){callable ? callable_share(callable) : NULL, symbol->is_space};
    }
    return cell_none();
}

static void meanings_release(Meanings *meanings)
{
    for (size_t i = 0; i < meanings->count; i++)
        callable_release(meanings->of_symbol[i].callable);
    memory_free(meanings->of_symbol);
}

/* The new functions and scripts. A function in a script counts as that script. */
static Cell changed_names(Interpreter *apl, const Meanings *before)
{
    const Symbol *space = running_space(apl);
    BUILDER names = builder_growing(&apl->engine, RPT_CELLS);

    for (size_t i = 0; i < apl->symbols.count; i++) {
        const Symbol *symbol = apl->symbols.all[i];
        Meaning was = i < before->count ? before->of_symbol[i] : (Meaning){NULL, false};
        bool is_same = was.callable == symbol->binding.callable && was.is_space == symbol->is_space;
        if (is_same || (space && (symbol == space || !is_within(symbol->name, space->name))))
            continue;
        const char *name = space ? symbol->name + strlen(space->name) + 1 : symbol->name;
        builder_add(&names, text_from_utf8(&apl->engine, name, strcspn(name, ".")));
    }
    Cell all = builder_finish(&names, NULL);
    TRY(all);
    return unique(&apl->engine, all);
}

static Cell run_dyalog_file(Interpreter *apl, FILE *file, const char *name)
{
    Source *source = input_add(apl, file, name, false);

    if (!source)
        return out_of_memory(&apl->engine);
    source->dialect = DIALECT_DYALOG;
    source->is_function = true;
    return run_top_source(apl);
}

static Cell fix_file(Interpreter *apl, const Cell *address)
{
    SCRATCH char *text = NULL;

    TRY(read_string(&apl->engine, address, &text));
    if (strncmp(text, FILE_PREFIX, strlen(FILE_PREFIX)) != 0)
        return fail(&apl->engine, DOMAIN_ERROR, "⎕FIX takes lines, or " FILE_PREFIX " and a path");
    const char *path = text + strlen(FILE_PREFIX);
    FILE *file = fopen(path, "re");
    if (!file)
        return fail(&apl->engine, SYSTEM_ERROR, "cannot read %s: %s", path, strerror(errno));
    return run_dyalog_file(apl, file, path);
}

static Cell fix_lines(Interpreter *apl, const View *lines)
{
    BUILDER text = bytes_new(&apl->engine);

    if (lines->rank > 1)
        return fail(&apl->engine, RANK_ERROR, "the lines must be a vector");
    for (size_t i = 0; i < lines->count; i++) {
        TRY(bytes_add_text(&text, &view_cells(lines)[i]));
        bytes_add_string(&text, "\n");
    }
    bytes_add_string(&text, "\n"); /* fmemopen may refuse an empty buffer. */
    TRY(builder_status(&text));
    /* The stream has a buffer of its own, since it outlives this call if the lines unwind. */
    FILE *file = fmemopen(NULL, text.count + 1, "w+");
    if (!file)
        return out_of_memory(&apl->engine);
    fwrite(text.ravel, 1, text.count, file);
    rewind(file);
    return run_dyalog_file(apl, file, "⎕FIX");
}

/* With 1 the shy result is the first name, and with 2 all of them. */
static Cell fix_with_mode(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    __attribute__((cleanup(meanings_release))) Meanings before = {NULL, 0};
    OWNED Cell a = left;
    OWNED Cell b = right;
    View source = cell_view(&b);
    int64_t mode;

    (void)axis;
    TRY(read_integer(&apl->engine, &a, &mode));
    if (mode != 1 && mode != 2)
        return fail(&apl->engine, DOMAIN_ERROR, "the left argument must be 1 or 2");
    TRY(remember_meanings(apl, &before));
    TRY(source.type == RPT_CELLS ? fix_lines(apl, &source) : fix_file(apl, &b));
    OWNED Cell names = changed_names(apl, &before);
    TRY(names);
    View fixed = cell_view(&names);
    apl->committed = true;
    return mode == 1 && fixed.count ? view_item(&apl->engine, &fixed, 0) : cell_move(&names);
}

static Cell fix(Interpreter *apl, const Cell *axis, Cell b)
{
    return fix_with_mode(apl, axis, cell_integer(1), b);
}

static const SystemName names[] = {{"⎕FIX", .monadic = fix, .dyadic = fix_with_mode}};
const SystemNames fix_names = {names, COUNT_OF(names)};
