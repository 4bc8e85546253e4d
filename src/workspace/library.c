/* library.c: GNU APL's rules for finding workspace files, and )WSID, )LIB, )LIBS and )DROP. */
#include "workspace/library.h"

#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Too long a path becomes one that names nothing. */
__attribute__((format(printf, 1, 2))) static Path path_of(const char *format, ...)
{
    Path path;
    va_list arguments;

    va_start(arguments, format);
    if (vsnprintf(path.text, PATH_MAX, format, arguments) >= PATH_MAX)
        path.text[0] = '\0';
    va_end(arguments);
    return path;
}

static bool has_entry(const char *directory, const char *name)
{
    return access(path_of("%s/%s", directory, name).text, F_OK) == 0;
}

/* The nearest directory, from this one upwards, that has workspaces and wslib1; else this one. */
static void find_root(char root[PATH_MAX])
{
    const char *given = getenv("APL_LIB_ROOT");

    if (given || !getcwd(root, PATH_MAX)) {
        snprintf(root, PATH_MAX, "%s", given ? given : ".");
        return;
    }
    Path above = path_of("%s/", root);
    for (char *slash = strrchr(above.text, '/'); slash; slash = strrchr(above.text, '/')) {
        *slash = '\0';
        if (has_entry(above.text, "workspaces") && has_entry(above.text, "wslib1")) {
            memcpy(root, above.text, PATH_MAX);
            return;
        }
    }
}

/* The lines LIBREF-n = path of GNU APL's preferences. */
static void read_preferences(Workspace *workspace, const char *directory)
{
    const char *home = getenv("HOME");
    FILE *file = home ? fopen(path_of("%s/%s/preferences", home, directory).text, "re") : NULL;
    char line[PATH_MAX];
    char path[PATH_MAX];
    char digit[2];

    while (file && fgets(line, sizeof line, file))
        if (sscanf(line, " LIBREF-%1[0-9]%*[ \t=]%[^\r\n]", digit, path) == 2)
            memcpy(workspace->paths[*digit - '0'], path, strlen(path) + 1);
    if (file)
        fclose(file);
}

Cell workspace_prepare(Interpreter *apl)
{
    if (apl->system->workspace)
        return cell_none();
    Workspace *workspace = memory_zeroed(&apl->engine, 1, sizeof *workspace);
    if (!workspace)
        return out_of_memory(&apl->engine);

    find_root(workspace->root);
    read_preferences(workspace, ".config/gnu-apl");
    read_preferences(workspace, ".gnu-apl");
    apl->system->workspace = workspace;
    return cell_none();
}

static bool is_library_number(const char *word)
{
    return word && isdigit((uint8_t)word[0]) && !word[1];
}

Cell read_title(Interpreter *apl, char *const **words, Title *title)
{
    TRY(workspace_prepare(apl));
    *title = apl->system->workspace->title;
    if (!**words)
        return cell_none();

    char *const *word = *words;
    title->library = -1;
    if (is_library_number(word[0]) && word[1]) {
        title->library = *word[0] - '0';
        word++;
    }
    *words = word + 1;
    if (snprintf(title->name, PATH_MAX, "%s", *word) >= PATH_MAX)
        return fail(&apl->engine, LENGTH_ERROR, "the name is too long");
    return cell_none();
}

static Path directory_of(const Workspace *workspace, int library)
{
    const char *elsewhere = workspace->paths[library < 0 ? 0 : library];

    if (*elsewhere)
        return path_of("%s", elsewhere);
    if (library > 0)
        return path_of("%s/wslib%d", workspace->root, library);
    return path_of("%s/workspaces", workspace->root);
}

static bool is_path(const char *name)
{
    return *name == '/' || !strncmp(name, "./", 2) || !strncmp(name, "../", 3);
}

static bool ends_with(const char *name, const char *suffix)
{
    return strlen(name) >= strlen(suffix) && !strcmp(name + strlen(name) - strlen(suffix), suffix);
}

Path library_path(Interpreter *apl, const Title *title, const char *suffix, const char *or_suffix)
{
    const char *name = title->name;

    if (ends_with(name, suffix) || ends_with(name, or_suffix))
        suffix = "";
    if (is_path(name))
        return path_of("%s%s", name, suffix);
    return path_of("%s/%s%s", directory_of(apl->system->workspace, title->library).text, name,
                   suffix);
}

static FILE *open_first(const char *stem, const char *const *suffixes, Path *path)
{
    struct stat status;

    for (; *suffixes; suffixes++) {
        Path candidate = path_of("%s%s", stem, *suffixes);
        if (stat(candidate.text, &status) == 0 && S_ISREG(status.st_mode)) {
            *path = candidate;
            return fopen(path->text, "re");
        }
    }
    errno = ENOENT;
    return NULL;
}

/* Opens a file of the wslib5 that is in the same directory as a program or shared library. */
static FILE *open_beside(Path code, const char *name, const char *const *suffixes, Path *path)
{
    char *slash = strrchr(code.text, '/');

    if (!slash)
        return NULL;
    *slash = '\0';
    return open_first(path_of("%s/wslib5/%s", code.text, name).text, suffixes, path);
}

/* Our own library 5 lies beside the interpreter's code in a build tree or the Python package, and
 * in the data directory after installation. dladdr names the shared object that the code is in,
 * but for a program it gives only argv[0], so Linux is asked too. */
static FILE *open_supplied(const char *name, const char *const *suffixes, Path *path)
{
    static const char data_directory[] = PKGDATADIR;
    Path program = {""};
    Dl_info object;
    FILE *file = NULL;

    if (dladdr(data_directory, &object) && object.dli_fname)
        file = open_beside(path_of("%s", object.dli_fname), name, suffixes, path);
    if (!file && readlink("/proc/self/exe", program.text, PATH_MAX - 1) > 0)
        file = open_beside(program, name, suffixes, path);
    if (!file)
        file = open_first(path_of("%s/wslib5/%s", data_directory, name).text, suffixes, path);
    return file;
}

static Path without_suffix(Path path)
{
    *strrchr(path.text, '.') = '\0';
    return path;
}

/* Looks in the directory of the file whose lines are being run, if there is one. */
static FILE *open_beside_script(const Interpreter *apl, const char *name,
                                const char *const *suffixes, Path *path)
{
    const Source *source = input_of(apl)->source;
    const char *slash = source ? strrchr(source->name, '/') : NULL;

    errno = ENOENT;
    if (!slash || *name == '/')
        return NULL;
    return open_first(path_of("%.*s/%s", (int)(slash - source->name), source->name, name).text,
                      suffixes, path);
}

FILE *library_open(Interpreter *apl, const Title *title, const char *const *suffixes, Path *path)
{
    Path stem = *path = library_path(apl, title, "", "");
    FILE *file = open_first(stem.text, suffixes, path);

    /* A program written for GNU APL expects )SAVE name to have made name.xml. */
    if (!file && errno == ENOENT && ends_with(stem.text, ".xml"))
        file = open_first(without_suffix(stem).text, (const char *[]){SAVED_SUFFIX, NULL}, path);
    if (file || errno != ENOENT)
        return file;
    if (title->library == 5)
        return open_supplied(title->name, suffixes, path);
    if (title->library >= 0)
        return NULL;
    file = open_first(title->name, suffixes, path);
    return file || errno != ENOENT ? file : open_beside_script(apl, title->name, suffixes, path);
}

static void print_title(Interpreter *apl, const char *verb, const Title *title)
{
    if (*title->name && title->library > 0)
        print(apl, "%s %d %s\n", verb, title->library, title->name);
    else
        print(apl, "%s %s\n", verb, *title->name ? title->name : "CLEAR WS");
}

static Cell identify(Interpreter *apl, const Arguments *arguments)
{
    char *const *words = arguments->word;
    Title title;

    TRY(read_title(apl, &words, &title));
    print_title(apl, arguments->count ? "WAS" : "IS", &apl->system->workspace->title);
    apl->system->workspace->title = title;
    return cell_none();
}

static const char *const workspace_suffixes[] = {SAVED_SUFFIX, ".apl", ".xml", NULL};

void drop_workspace_suffix(char *name)
{
    for (const char *const *suffix = workspace_suffixes; *suffix; suffix++)
        if (ends_with(name, *suffix) && strlen(name) > strlen(*suffix))
            name[strlen(name) - strlen(*suffix)] = '\0';
}

static int is_workspace_file(const struct dirent *entry)
{
    for (const char *const *suffix = workspace_suffixes; *suffix; suffix++)
        if (entry->d_name[0] != '.' && ends_with(entry->d_name, *suffix))
            return true;
    return false;
}

/* Prints the sorted files' names without their suffixes, each once. */
static Cell print_stems(Interpreter *apl, struct dirent **entries, size_t count)
{
    SCRATCH const char **stems = memory_new(&apl->engine, count + 1, sizeof *stems);
    size_t n = 0;

    if (!stems)
        return out_of_memory(&apl->engine);
    for (size_t i = 0; i < count; i++) {
        drop_workspace_suffix(entries[i]->d_name);
        if (n == 0 || strcmp(stems[n - 1], entries[i]->d_name) != 0)
            stems[n++] = entries[i]->d_name;
    }
    return print_columns(apl, stems, n);
}

static Cell list_library(Interpreter *apl, const Arguments *arguments)
{
    const char *word = arguments->count ? arguments->word[0] : "0";
    struct dirent **entries;

    TRY(workspace_prepare(apl));
    Path directory = is_library_number(word) ? directory_of(apl->system->workspace, *word - '0')
                                             : path_of("%s", word);
    int count = scandir(directory.text, &entries, is_workspace_file, alphasort);
    if (count < 0)
        return refuse(apl, "IMPROPER LIBRARY REFERENCE '%s': %s", word, strerror(errno));
    Cell outcome = print_stems(apl, entries, count);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return outcome;
}

static Cell libraries(Interpreter *apl, const Arguments *arguments)
{
    TRY(workspace_prepare(apl));
    Workspace *workspace = apl->system->workspace;
    char *const *word = arguments->word;

    if (arguments->count == 2 && !is_library_number(word[0]))
        return refuse(apl, "Invalid library reference %s", word[0]);
    if (arguments->count == 2) {
        snprintf(workspace->paths[*word[0] - '0'], PATH_MAX, "%s", word[1]);
        print(apl, "LIBRARY REFERENCE %s SET TO %s\n", word[0], word[1]);
    } else if (arguments->count == 1) {
        snprintf(workspace->root, PATH_MAX, "%s", word[0]);
        print(apl, "LIBRARY ROOT SET TO %s\n", word[0]);
    } else {
        print(apl, "Library root: %s\n", workspace->root);
        for (int library = 0; library < LIBRARIES; library++) {
            Path directory = directory_of(workspace, library);
            print(apl, "%d  %s  %s\n", library,
                  has_entry(directory.text, ".") ? "present" : "missing", directory.text);
        }
    }
    return cell_none();
}

/* Only a file of the library itself is deleted, never one that library_open would fall back on. */
static bool delete_workspace(Interpreter *apl, const Title *title)
{
    Path stem = library_path(apl, title, "", "");

    for (const char *const *suffix = workspace_suffixes; *suffix; suffix++) {
        bool deleted = unlink(library_path(apl, title, *suffix, *suffix).text) == 0;
        if (deleted || errno != ENOENT)
            return deleted;
    }
    return ends_with(stem.text, ".xml") &&
           unlink(path_of("%s" SAVED_SUFFIX, without_suffix(stem).text).text) == 0;
}

static Cell drop(Interpreter *apl, const Arguments *arguments)
{
    char *const *words = arguments->word;
    Title title;

    TRY(read_title(apl, &words, &title));
    if (!delete_workspace(apl, &title))
        return refuse(apl, "%s NOT DROPPED: %s+", title.name, strerror(errno));
    print_time(apl, "", clock_microseconds(), "  ", "");
    return cell_none();
}

void print_time(Interpreter *apl, const char *before, int64_t microseconds, const char *gap,
                const char *after)
{
    int64_t t[7];

    time_stamp(apl, microseconds, t);
    if (!input_of(apl)->terse)
        print(apl, "%s%d-%02d-%02d%s%02d:%02d:%02d (GMT%+g)%s%s\n", before, (int)t[0], (int)t[1],
              (int)t[2], gap, (int)t[3], (int)t[4], (int)t[5], time_zone(apl), *after ? "  " : "",
              after);
}

Cell refuse_because(Interpreter *apl, const char *words, Cell outcome)
{
    if (!cell_failed(&outcome) || failed_with(&outcome, UNWINDING) ||
        failed_with(&outcome, WS_FULL) || failed_with(&outcome, USER_ERROR))
        return outcome;
    Cell refusal = refuse(apl, "%s: %s", words, apl->engine.particulars);
    apl->engine.particulars[0] = '\0';
    return refusal;
}

const Command library_commands[] = {
    {")DROP", drop, 1, 2, "[library] name", false},
    {")LIB", list_library, 0, 1, "[library|directory]", true},
    {")LIBS", libraries, 0, 2, "[[library] directory]", true},
    {")WSID", identify, 0, 2, "[[library] name]", true},
    {"]LIB", list_library, 0, 1, "[library|directory]", true},
    {NULL},
};
