/* workspace.c: )SAVE, )DUMP, )LOAD and the )COPY family. What a file holds is told from its first
 * bytes, whatever its name. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "value/text.h"
#include "workspace/dump.h"
#include "workspace/image.h"
#include "workspace/library.h"
#include "workspace/objects.h"
#include "workspace/source.h"
#include "workspace/xml.h"

typedef enum { FORM_SOURCE, FORM_IMAGE, FORM_XML, FORM_ABSENT } Form;

static Form form_of(FILE *file)
{
    char start[16] = "";
    ssize_t n = pread(fileno(file), start, sizeof start, 0);

    if (n > 0 && memcmp(start, "<?xml", strlen("<?xml")) == 0)
        return FORM_XML;
    /* An image whose first bytes are damaged still has the zeros of its version. */
    bool has_zeros = n == sizeof start && memcmp(start + 12, "\0\0\0", 4) == 0;
    return has_zeros || (n > 0 && memcmp(start, IMAGE_MAGIC, min_size(n, 8)) == 0) ? FORM_IMAGE
                                                                                   : FORM_SOURCE;
}

static Cell write_image(Interpreter *apl, FILE *file, const Cell *records)
{
    return image_write(&apl->engine, file, records);
}

static Cell report_written(Interpreter *apl, const char *name)
{
    print_time(apl, "", clock_microseconds(), "  ", name);
    return cell_none();
}

static Form form_at(const char *path)
{
    FILE *file = fopen(path, "r+e");
    Form form = file ? form_of(file) : FORM_ABSENT;

    if (file)
        fclose(file);
    return form;
}

/* In GNU APL, name and name.xml are one workspace. So a save under either replaces the other. */
static Path saved_path(Interpreter *apl, const Title *title)
{
    Path path = library_path(apl, title, SAVED_SUFFIX, ".xml");
    Path twin = path;
    char *dot = strrchr(twin.text, '.');

    if (dot)
        snprintf(dot, twin.text + PATH_MAX - dot, "%s",
                 strcmp(dot, ".xml") ? ".xml" : SAVED_SUFFIX);
    return form_at(path.text) == FORM_ABSENT && form_at(twin.text) == FORM_IMAGE ? twin : path;
}

/* As in GNU APL, a named workspace does not replace another's file. */
static Cell check_replaceable(Interpreter *apl, const char *path)
{
    const Title *own = &apl->system->workspace->title;
    Form form = form_at(path);

    if (form == FORM_XML)
        return fail(&apl->engine, DOMAIN_ERROR, "%s is a GNU APL XML workspace", path);
    if (form != FORM_ABSENT && *own->name && strcmp(saved_path(apl, own).text, path) != 0)
        return fail(&apl->engine, DOMAIN_ERROR, "THIS WS IS %s", own->name);
    return cell_none();
}

static Cell write_workspace(Interpreter *apl, const char *path)
{
    TRY(check_replaceable(apl, path));
    OWNED Cell records = objects_collect(apl);
    TRY(records);
    return replace_file(apl, path, write_image, &records);
}

static Cell save(Interpreter *apl, const Arguments *arguments)
{
    char *const *words = arguments->word;
    Title title;

    TRY(read_title(apl, &words, &title));
    if (!*title.name)
        return refuse(apl, "NOT SAVED: THIS WS IS CLEAR WS+");
    Path path = saved_path(apl, &title);
    TRY(refuse_because(apl, "NOT SAVED", write_workspace(apl, path.text)));
    apl->system->workspace->title = title;
    return report_written(apl, arguments->count ? "" : title.name);
}

static Cell dump(Interpreter *apl, const Arguments *arguments)
{
    char *const *words = arguments->word;
    Title title;

    TRY(read_title(apl, &words, &title));
    if (!*title.name)
        return refuse(apl, "NOT DUMPED: THIS WS IS CLEAR WS+");
    OWNED Cell source = workspace_source(apl);
    TRY(source);
    Path path = library_path(apl, &title, ".apl", ".apl");
    TRY(refuse_because(apl, "NOT DUMPED", replace_file(apl, path.text, write_bytes, &source)));
    return report_written(apl, "");
}

/* A workspace file that has been found. */
typedef struct {
    Title title;
    char *const *names; /* The words after the title. */
    Path path;
    FILE *file; /* NULL once it has been handed on. */
    Form form;
    struct stat status;
} Opened;

static void opened_close(Opened *opened)
{
    if (opened->file)
        fclose(opened->file);
}

#define OPENED __attribute__((cleanup(opened_close))) Opened

static FILE *take_file(Opened *opened)
{
    FILE *file = opened->file;

    opened->file = NULL;
    return file;
}

static Cell open_workspace(Interpreter *apl, const char *command, char *const *words,
                           Opened *opened)
{
    static const char *const suffixes[] = {SAVED_SUFFIX, "", ".apl", ".xml", NULL};

    TRY(read_title(apl, &words, &opened->title));
    opened->names = words;
    opened->file = library_open(apl, &opened->title, suffixes, &opened->path);
    if (!opened->file || fstat(fileno(opened->file), &opened->status))
        return refuse(apl, "%s %s (file %s) failed: %s", command, opened->title.name,
                      opened->path.text, strerror(errno));
    const char *suffix = strrchr(opened->path.text, '.');
    bool named_as_image = suffix && (!strcmp(suffix, SAVED_SUFFIX) || !strcmp(suffix, ".xml"));
    opened->form = form_of(opened->file);
    if (opened->form == FORM_SOURCE && named_as_image)
        opened->form = FORM_IMAGE;
    return cell_none();
}

static Cell read_image(Interpreter *apl, const Opened *opened)
{
    OWNED Cell null = symbol_intern(apl, "⎕NULL", strlen("⎕NULL"))->system->get(apl);
    TRY(null);
    return image_read(&apl->engine, opened->file, opened->status.st_size, &null);
}

static void report_omissions(Interpreter *apl, const Omissions *omissions)
{
    if (omissions->state_indicator)
        print_aside(apl, "The saved state indicator is dropped.\n");
    if (omissions->packed_variables)
        print_aside(apl, "Variables that 40 ⎕CR had packed were saved without their items: %zu.\n",
                    omissions->packed_variables);
}

/* The checked records of a saved workspace, ours or GNU APL's. */
static Cell read_records(Interpreter *apl, const Opened *opened)
{
    Omissions omissions = {false, 0};
    OWNED Cell records = opened->form == FORM_XML ? xml_read(apl, opened->file, &omissions)
                                                  : read_image(apl, opened);

    TRY(records);
    TRY(objects_check(apl, &records));
    report_omissions(apl, &omissions);
    return cell_move(&records);
}

static void report_read(Interpreter *apl, Form form, int64_t seconds)
{
    bool dumped = form == FORM_SOURCE;
    print_time(apl, dumped ? "DUMPED " : "SAVED ", seconds * 1000000, dumped ? "  " : " ", "");
}

/* The sequel of )LOAD. Its argument has the records, or the path of the source. */
static Cell finish_load(Interpreter *apl, const Cell *argument)
{
    enum { CONTENTS, NAME, LIBRARY, SECONDS, QUIET };
    View all = cell_view(argument);
    const Cell *parts = view_cells(&all);
    Form form = cell_view(&parts[CONTENTS]).type == RPT_CELLS ? FORM_IMAGE : FORM_SOURCE;
    SCRATCH char *name = NULL;
    SCRATCH char *path = NULL;
    FILE *file = NULL;

    TRY(read_string(&apl->engine, &parts[NAME], &name));
    if (form == FORM_SOURCE) {
        TRY(read_string(&apl->engine, &parts[CONTENTS], &path));
        file = fopen(path, "re");
        if (!file)
            return refuse(apl, "NOT LOADED: %s: %s", path, strerror(errno));
    }
    system_clear(apl);
    Title *title = &apl->system->workspace->title;
    title->library = (int)cell_integer_of(&parts[LIBRARY]);
    snprintf(title->name, PATH_MAX, "%s", name);
    drop_workspace_suffix(title->name);
    if (form == FORM_SOURCE || !cell_integer_of(&parts[QUIET]))
        report_read(apl, form, cell_integer_of(&parts[SECONDS]));
    TRY(file ? run_file(apl, file, path)
             : objects_install(apl, &parts[CONTENTS], (Choice){&(char *){NULL}, .settings = true}));
    OWNED Cell latent = cell_share(&apl->system->latent);
    return cell_is_none(&latent) ? latent : run_line(apl, &latent);
}

static Cell load_named(Interpreter *apl, const Arguments *arguments, bool quiet)
{
    Engine *engine = &apl->engine;
    OPENED opened = {.file = NULL};

    TRY(open_workspace(apl, ")LOAD", arguments->word, &opened));
    Cell contents = opened.form == FORM_SOURCE ? text_from_string(engine, opened.path.text)
                                               : read_records(apl, &opened);
    TRY(refuse_because(apl, "NOT LOADED", contents));
    return after_unwinding(apl, finish_load,
                           VECTOR_OF(engine, contents, text_from_string(engine, opened.title.name),
                                     cell_integer(opened.title.library),
                                     cell_integer(opened.status.st_mtime), cell_integer(quiet)));
}

static Cell load(Interpreter *apl, const Arguments *arguments)
{
    return load_named(apl, arguments, false);
}

static Cell load_quietly(Interpreter *apl, const Arguments *arguments)
{
    return load_named(apl, arguments, true);
}

static Cell copy_from(Interpreter *apl, Opened *opened, bool protects)
{
    bool is_source = opened->form == FORM_SOURCE;

    if (is_source)
        report_read(apl, FORM_SOURCE, opened->status.st_mtime);
    if (is_source && !protects && !*opened->names)
        return run_file(apl, take_file(opened), opened->path.text);
    OWNED Cell records = is_source ? objects_of_source(apl, take_file(opened), opened->path.text)
                                   : read_records(apl, opened);
    TRY(refuse_because(apl, "NOT COPIED", cell_failed(&records) ? records : cell_none()));
    if (!is_source)
        report_read(apl, FORM_IMAGE, opened->status.st_mtime);
    return objects_install(apl, &records, (Choice){opened->names, .protects = protects});
}

static Cell copy_named(Interpreter *apl, const char *command, char *const *words, bool protects)
{
    OPENED opened = {.file = NULL};
    Cell outcome = open_workspace(apl, command, words, &opened);

    return cell_failed(&outcome) ? refusal_aside(apl, outcome) : copy_from(apl, &opened, protects);
}

static Cell copy(Interpreter *apl, const Arguments *arguments)
{
    return copy_named(apl, ")COPY", arguments->word, false);
}

static Cell copy_protected(Interpreter *apl, const Arguments *arguments)
{
    return copy_named(apl, ")PCOPY", arguments->word, true);
}

static void announce_first_copy(Interpreter *apl, const Title *title)
{
    if (input_of(apl)->terse)
        return;
    print(apl, "NEW )COPY_ONCE workspace: ");
    if (title->library != 0)
        print(apl, "%d ", title->library);
    print(apl, "%s\n", title->name);
}

static Cell copy_once(Interpreter *apl, const Arguments *arguments)
{
    OPENED opened = {.file = NULL};
    Cell outcome = open_workspace(apl, ")COPY_ONCE", arguments->word, &opened);

    if (cell_failed(&outcome)) {
        announce_first_copy(apl, &opened.title);
        return refusal_aside(apl, outcome);
    }
    Workspace *workspace = apl->system->workspace;
    FileIdentity identity = {opened.status.st_dev, opened.status.st_ino};
    for (size_t i = 0; i < workspace->copied_count; i++)
        if (memcmp(&workspace->copied[i], &identity, sizeof identity) == 0)
            return cell_none();
    if (!memory_reserve(&apl->engine, &workspace->copied, workspace->copied_count + 1,
                        sizeof identity))
        return out_of_memory(&apl->engine);
    workspace->copied[workspace->copied_count++] = identity;
    announce_first_copy(apl, &opened.title);
    return copy_from(apl, &opened, false);
}

/* Saves the workspace as CONTINUE, and leaves. */
static Cell save_and_leave(Interpreter *apl, const Arguments *arguments)
{
    TRY(workspace_prepare(apl));
    Title *title = &apl->system->workspace->title;
    Title own = *title;

    *title = (Title){-1, "CONTINUE"};
    Cell outcome = save(apl, arguments);
    *title = own;
    return cell_failed(&outcome) ? outcome : input_end(apl, 0);
}

const Command workspace_commands[] = {
    {")CONTINUE", save_and_leave, 0, 0, "", false},
    {")COPY", copy, 1, ANY_NUMBER, "[library] name [object…]", true},
    {")COPY_ONCE", copy_once, 1, ANY_NUMBER, "[library] name [object…]", true},
    {")DUMP", dump, 0, 2, "[[library] name]", false},
    {")DUMPV", dump, 0, 2, "[[library] name]", false},
    {")LOAD", load, 1, 2, "[library] name", true},
    {")PCOPY", copy_protected, 1, ANY_NUMBER, "[library] name [object…]", true},
    {")QLOAD", load_quietly, 1, 2, "[library] name", true},
    {")SAVE", save, 0, 2, "[[library] name]", false},
    {NULL},
};
