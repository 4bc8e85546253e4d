/* edit.c: )EDIT, which opens a function in the user's own editor. The text waits in a draft file
 * until it has become a function, so a mistake loses nothing. */
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command/editor.h"
#include "io/multiline.h"
#include "session/tools.h"
#include "syntax/lines.h"
#include "syntax/scan.h"
#include "value/outcome.h"
#include "value/text.h"

static Cell fail_file(Interpreter *apl, const char *path)
{
    return refuse(apl, "NOT EDITED: %s: %s", path, strerror(errno));
}

static Cell make_draft_directory(Session *session)
{
    const char *root = getenv("TMPDIR");
    SCRATCH char *path = memory_new(&session->apl.engine, PATH_MAX, 1);

    if (!path)
        return out_of_memory(&session->apl.engine);
    snprintf(path, PATH_MAX, "%s/apl-XXXXXX", root && *root ? root : "/tmp");
    if (!mkdtemp(path))
        return fail_file(&session->apl, path);
    session->drafts = path;
    path = NULL;
    return cell_none();
}

void discard_draft_directory(Session *session)
{
    if (session->drafts)
        rmdir(session->drafts);
    memory_free(session->drafts);
    session->drafts = NULL;
}

static Cell write_text(Interpreter *apl, const Symbol *name)
{
    const Definition *old = binding_definition(&name->binding);

    if (!old) {
        print(apl, "%s\n", name->name);
        return cell_none();
    }
    if (!cell_is_none(&old->lambda))
        return write_line(apl, &old->lambda);
    View lines = cell_view(&old->text);
    for (size_t i = 0; i < lines.count; i++)
        TRY(write_line(apl, &view_cells(&lines)[i]));
    return cell_none();
}

/* Leaves an earlier draft as it is. */
static Cell write_draft(Interpreter *apl, const Symbol *name, const char *path)
{
    FILE *file = fopen(path, "wxe");
    Writer screen = apl->hooks.output;

    if (!file)
        return errno == EEXIST ? cell_none() : fail_file(apl, path);
    apl->hooks.output = (Writer){write_stream, file};
    Cell outcome = write_text(apl, name);
    apl->hooks.output = screen;
    bool spoilt = ferror(file);
    if (fclose(file) || spoilt)
        outcome = fail_file(apl, path);
    if (cell_failed(&outcome))
        unlink(path);
    return outcome;
}

static bool run_editor(Interpreter *apl, char *path)
{
    char *command[] = {"sh", "-c", "eval \"${VISUAL:-${EDITOR:-vi}}\" '\"$1\"'", "sh", path, NULL};
    pid_t editor = 0;
    int status = -1;

    output_flush(apl);
    if (posix_spawn(&editor, "/bin/sh", NULL, NULL, command, environ))
        return false;
    while (waitpid(editor, &status, 0) < 0 && errno == EINTR)
        continue;
    apl->engine.interrupted = 0;
    return status == 0;
}

/* The lines of a file, without the blank ones at either end. */
static Cell read_draft(Interpreter *apl, const char *path)
{
    BUILDER lines = builder_growing(&apl->engine, RPT_CELLS);
    FILE *file = fopen(path, "re");
    Cell blank = text_from_string(&apl->engine, "");

    if (!file)
        return fail_file(apl, path);
    if (!input_add(apl, file, "", false))
        return out_of_memory(&apl->engine);
    for (size_t blanks = 0; !cell_failed(&lines.array);) {
        Cell line = input_statement(apl, "", true);
        if (cell_is_none(&line))
            break;
        if (!cell_failed(&line) && cell_view(&line).count == 0) {
            if (lines.count)
                blanks++;
            continue;
        }
        builder_add_repeat(&lines, &blank, blanks);
        builder_add(&lines, line);
        blanks = 0;
    }
    input_drop(apl);
    return builder_finish(&lines, NULL);
}

/* Whether lines are one pair of braces. A header may start with a brace too, as in {Z}←F B. */
static bool is_in_braces(const View *lines, Dialect dialect)
{
    View first = cell_view(view_cells(lines));
    return glyph_at(&first, 0) == '{' &&
           (lines->count == 1 || open_braces_after(&first, 0, dialect));
}

static Cell define_braces(Interpreter *apl, const View *lines, Symbol *name, Dialect dialect,
                          Definition **made)
{
    OWNED Cell source = join_lines(&apl->engine, view_cells(lines), lines->count);
    TRY(source);
    return definition_from_braces(apl, &source, name, dialect, made);
}

static Cell define_from_draft(Interpreter *apl, Symbol *name, const char *path)
{
    OWNED Cell text = read_draft(apl, path);
    Definition *definition = NULL;
    size_t bad = 0;

    TRY(text);
    View lines = cell_view(&text);
    if (lines.count == 0)
        return cell_none();
    const Definition *old = binding_definition(&name->binding);
    Dialect dialect = old ? old->header.dialect : apl->dialect;
    Cell outcome = is_in_braces(&lines, dialect)
                       ? define_braces(apl, &lines, name, dialect, &definition)
                       : definition_from_lines(apl, &text, dialect, &definition, &bad);
    if (cell_failed(&outcome) && bad == 0)
        return outcome;
    if (cell_failed(&outcome))
        return fail(&apl->engine, cell_error_of(&outcome), "line [%zu]: %s", bad,
                    apl->engine.particulars);
    return definition_install(apl, definition);
}

static bool wants_another_try(Interpreter *apl)
{
    if (!input_of(apl)->read_terminal)
        return false;
    print(apl, "Edit again? [Y/n] ");
    OWNED Cell reply = keyboard_line(apl, "");
    if (!cell_is_value(&reply))
        return false;
    View text = cell_view(&reply);
    return (glyph_at(&text, skip_blanks(&text, 0)) | 0x20) != 'n';
}

static Cell edit_draft(Interpreter *apl, Symbol *name, char *path)
{
    bool is_new = access(path, F_OK) != 0;

    TRY(write_draft(apl, name, path));
    for (;; is_new = false) {
        if (!run_editor(apl, path)) {
            if (is_new)
                unlink(path);
            record_particulars(&apl->engine, "set VISUAL or EDITOR to the editor that you use");
            return refuse(apl, "NOT EDITED: the editor failed");
        }
        Cell outcome = define_from_draft(apl, name, path);
        if (!cell_failed(&outcome)) {
            unlink(path);
            return outcome;
        }
        TRY(report_failure(apl, outcome, NULL));
        if (!wants_another_try(apl))
            break;
    }
    print(apl, "The text is kept for the next )EDIT %s, in %s\n", name->name, path);
    return cell_none();
}

Cell edit_in_editor(Interpreter *apl, const Arguments *arguments)
{
    Session *session = session_of(apl);
    OWNED Cell word = text_from_string(&apl->engine, arguments->word[0]);
    Symbol *name = NULL;
    char path[PATH_MAX];

    TRY(word);
    View text = cell_view(&word);
    TRY(symbol_from_text(apl, &text, 0, text.count, &name));
    if (!name || name->system)
        return fail(&apl->engine, DEFN_ERROR, "%s cannot name a function", arguments->word[0]);
    TRY(check_editable(apl, name));
    if (!session->drafts)
        TRY(make_draft_directory(session));
    snprintf(path, sizeof path, "%s/%s.apl", session->drafts, name->name);
    return edit_draft(apl, name, path);
}
