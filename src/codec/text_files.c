/* text_files.c: Dyalog's ⎕NGET, ⎕NPUT and ⎕NEXISTS. A file is UTF-8 unless an encoding is given. */
#include <errno.h>
#include <glob.h>
#include <strings.h>
#include <sys/stat.h>

#include "codec/atoms.h"
#include "codec/file_bytes.h"
#include "codec/lines.h"
#include "codec/variant.h"
#include "fio/fio.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/text.h"

/* The flags after a file's name. */
enum { GET_TEXT, GET_LINES, GET_MATRIX };
enum { PUT_NEW, PUT_OVER, PUT_AFTER, LAST_FLAG = PUT_AFTER };

/* The option NEOL: which line endings in the text are replaced by the file's own. */
enum { KEEP_ALL_AND_ADD_NONE = -1, KEEP_ALL, REPLACE_LINE_FEEDS, REPLACE_ALL };

static const View line_feed = {RPT_UNICODE8, 1, 1, NULL, "\n"};

/* B is a name, or a name and a flag. Gives the name. */
static Cell read_name_and_flag(Engine *engine, const Cell *array, int64_t *flag)
{
    View b = cell_view(array);

    *flag = 0;
    if (b.type != RPT_CELLS)
        return as_characters(engine, cell_share(array));
    if (b.rank > 1 || b.count == 0 || b.count > 2)
        return fail(engine, LENGTH_ERROR, "give a file's name, or its name and a flag");
    if (b.count == 2)
        TRY(read_integer(engine, &view_cells(&b)[1], flag));
    if (*flag < 0 || *flag > LAST_FLAG)
        return fail(engine, DOMAIN_ERROR, "the flag is 0, 1 or 2");
    return as_characters(engine, cell_share(view_cells(&b)));
}

/* An encoding under iconv's name for it. */
typedef struct {
    char name[40];
    bool has_mark; /* Writing starts with a byte-order mark. */
} Encoding;

static bool is_unicode(const Encoding *encoding)
{
    return strncasecmp(encoding->name, "UTF-", strlen("UTF-")) == 0;
}

static bool is_utf8(const Encoding *encoding)
{
    return strcasecmp(encoding->name, "UTF-8") == 0;
}

static bool drop_suffix(char *name, const char *suffix)
{
    char *last = strrchr(name, '-');

    if (!last || strcasecmp(last, suffix) != 0)
        return false;
    *last = '\0';
    return true;
}

static Cell read_encoding(Engine *engine, const Cell *text, Encoding *encoding)
{
    SCRATCH char *name = NULL;

    TRY(read_string(engine, text, &name));
    if (!*name)
        return cell_none();
    bool asks_for_mark = drop_suffix(name, "-BOM");
    bool asks_for_none = drop_suffix(name, "-NOBOM");
    snprintf(encoding->name, sizeof encoding->name, "%.32s",
             strcasecmp(name, "ANSI") == 0 ? "Windows-1252" : name);
    encoding->has_mark =
        is_unicode(encoding) && !asks_for_none && (asks_for_mark || !is_utf8(encoding));
    return cell_none();
}

/* Whether it is UTF-16 or UTF-32 with no LE or BE, for which iconv handles the mark itself. */
static bool lacks_order(const Encoding *encoding)
{
    return strcasecmp(encoding->name, "UTF-16") == 0 || strcasecmp(encoding->name, "UTF-32") == 0;
}

/* A file's characters. It notes in the encoding whether the file has a mark. */
static Cell load_text(Interpreter *apl, const Cell *name, Encoding *encoding)
{
    Engine *engine = &apl->engine;
    OWNED Cell bytes = load_bytes_of(apl, name);

    TRY(bytes);
    if (!is_utf8(encoding))
        TRY(recode(engine, &bytes, "UTF-8", encoding->name));
    View b = cell_view(&bytes);
    size_t mark = byte_order_mark(b.ravel, b.count);
    encoding->has_mark = mark || (lacks_order(encoding) && encoding->has_mark);
    if (view_range(&b).high < 0x80)
        return cell_move(&bytes);

    OWNED Cell z = text_from_utf8(engine, (const char *)b.ravel + mark, b.count - mark);
    TRY(z);
    View text = cell_view(&z);
    size_t stray = first_stray_byte(&text);
    if (stray == text.count)
        return cell_move(&z);

    size_t line = 1;
    for (size_t i = 0; i < stray; i++)
        line += view_character(&text, i) == '\n';
    return fail(engine, DOMAIN_ERROR,
                "line %zu is not UTF-8 text; give the encoding as the left argument, such as "
                "'Windows-1252' or 'UTF-16'",
                line);
}

/* The code points of the first LF, CR, CRLF or NEL. */
static Cell first_newline(Engine *engine, const View *text)
{
    for (size_t at = 0; at < text->count;) {
        LineEnd line = find_line_end(text, at);
        int64_t codes[] = {line.end < line.next ? view_character(text, line.end) : 0, '\n'};
        if (codes[0] == '\n' || codes[0] == '\r' || codes[0] == 0x85)
            return vector_of_integers(engine, codes, line.next - line.end);
        at = line.next;
    }
    return vector_new(engine, RPT_BOOL, 0);
}

static bool has_only_line_feeds(const View *text)
{
    for (size_t at = 0; at < text->count;) {
        LineEnd line = find_line_end(text, at);
        if (line.end < line.next && view_character(text, line.end) != '\n')
            return false;
        at = line.next;
    }
    return true;
}

static Cell arrange_text(Engine *engine, const Cell *array, int64_t flag)
{
    View text = cell_view(array);

    if (flag == GET_TEXT) {
        if (has_only_line_feeds(&text))
            return cell_share(array);
        BUILDER z = builder_exact(engine, RPT_UNICODE8, text.count);
        add_with_endings(&z, &text, &line_feed, false);
        return builder_finish(&z, NULL);
    }
    Cell lines = split_lines(engine, &text, false);
    return flag == GET_LINES || cell_failed(&lines) ? lines : disclose(engine, NULL, lines);
}

static Cell get_encoded(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = right;
    Encoding encoding = {"UTF-8"};
    int64_t flag;

    (void)axis;
    if (!cell_is_none(&a))
        TRY(read_encoding(engine, &a, &encoding));
    OWNED Cell name = read_name_and_flag(engine, &b, &flag);
    TRY(name);
    OWNED Cell text = load_text(apl, &name, &encoding);
    TRY(text);

    View characters = cell_view(&text);
    BUILDER used = bytes_new(engine);
    bytes_add_string(&used, encoding.name);
    if (is_unicode(&encoding))
        bytes_add_string(&used, encoding.has_mark ? "-BOM" : "-NOBOM");
    return VECTOR_OF(engine, arrange_text(engine, &text, flag), bytes_to_text(&used),
                     first_newline(engine, &characters));
}

static Cell get(Interpreter *apl, const Cell *axis, Cell b)
{
    return get_encoded(apl, axis, cell_none(), b);
}

/* How ⎕NPUT is to write. */
typedef struct {
    Encoding encoding;
    uint8_t newline[2];
    size_t newline_length;
    int64_t endings; /* The option NEOL. */
} Style;

static Cell read_newline(Engine *engine, const Cell *array, Style *style)
{
    int64_t codes[2];
    int count;

    TRY(read_integers(engine, array, codes, COUNT_OF(codes), &count));
    if (count == 0)
        return cell_none();
    bool is_pair = count == 2 && codes[0] == '\r' && codes[1] == '\n';
    if (!is_pair && (count == 2 || (codes[0] != '\n' && codes[0] != '\r' && codes[0] != 0x85)))
        return fail(engine, DOMAIN_ERROR, "the newline is 10, 13, 13 10 or 133");
    style->newline_length = count;
    for (int i = 0; i < count; i++)
        style->newline[i] = (uint8_t)codes[i];
    return cell_none();
}

static bool names_encoding(Engine *engine, const Cell *array)
{
    static const char *const usual[] = {"UTF-8",    "UTF-16",   "UTF-16LE", "UTF-16BE",    "UTF-32",
                                        "UTF-32LE", "UTF-32BE", "ASCII",    "Windows-1252"};
    Encoding encoding = {""};

    read_encoding(engine, array, &encoding);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (strcasecmp(encoding.name, usual[i]) == 0)
            return true;
    return false;
}

/* Whether a left argument is the content with its encoding and newline, and not just lines. */
static bool has_style(Engine *engine, const View *a)
{
    if (a->type != RPT_CELLS || a->rank > 1 || a->count == 0 || a->count > 3 || view_is_simple(a))
        return false;
    View first = cell_view(view_cells(a));
    View last = cell_view(&view_cells(a)[a->count - 1]);
    return a->count == 1 || first.type == RPT_CELLS || first.rank > 1 ||
           (type_is_numeric(last.type) && last.count) || names_encoding(engine, &view_cells(a)[1]);
}

/* Adds text, and the newline that ends it if it has none or if `always`. */
static Cell add_text(RavelBuilder *z, const Style *style, const Cell *array, bool always)
{
    OWNED Cell b = as_characters(z->engine, cell_share(array));
    TRY(b);
    View text = cell_view(&b);
    View newline = {RPT_UNICODE8, 1, style->newline_length, NULL, style->newline};

    if (text.rank > 1)
        return fail(z->engine, DOMAIN_ERROR, "each line must be a vector");
    if (style->endings >= REPLACE_LINE_FEEDS)
        add_with_endings(z, &text, &newline, style->endings == REPLACE_LINE_FEEDS);
    else
        builder_add_range(z, &text, 0, text.count);
    bool is_open = text.count && find_line_end(&text, text.count - 1).end == text.count;
    if (always || (is_open && style->endings != KEEP_ALL_AND_ADD_NONE))
        builder_add_range(z, &newline, 0, newline.count);
    return builder_status(z);
}

/* A row of a matrix without the blanks at its end, or an item of a vector. */
static Cell line_of(Engine *engine, const View *b, size_t i)
{
    if (b->rank == 1)
        return view_item(engine, b, i);

    size_t at = i * b->shape[1];
    size_t n = b->shape[1];
    while (n && type_is_character(b->type) && view_character(b, at + n - 1) == ' ')
        n--;
    return vector_slice(engine, b, at, n);
}

static Cell add_content(RavelBuilder *z, const Style *style, const Cell *content)
{
    View b = cell_view(content);

    if (b.rank > 2)
        return fail(z->engine, RANK_ERROR, "the content is text, a vector of lines or a matrix");
    if (b.rank == 0 || (b.rank == 1 && view_is_simple(&b)))
        return add_text(z, style, content, false);
    for (size_t i = 0; i < b.shape[0]; i++) {
        OWNED Cell line = line_of(z->engine, &b, i);
        TRY(line);
        TRY(add_text(z, style, &line,
                     i + 1 < b.shape[0] || style->endings != KEEP_ALL_AND_ADD_NONE));
        TRY(check_interrupt(z->engine));
    }
    return cell_none();
}

static Cell encode_content(Engine *engine, Style *style, const Cell *content)
{
    BUILDER characters = builder_growing(engine, RPT_UNICODE8);
    BUILDER utf8 = bytes_new(engine);
    Encoding *encoding = &style->encoding;

    TRY(add_content(&characters, style, content));
    OWNED Cell text = builder_finish(&characters, NULL);
    TRY(text);
    if (encoding->has_mark)
        bytes_add_string(&utf8, "\uFEFF");
    TRY(bytes_add_text(&utf8, &text));
    OWNED Cell bytes = builder_finish(&utf8, NULL);
    TRY(bytes);
    if (lacks_order(encoding))
        memcpy(encoding->name + strlen(encoding->name), "LE", sizeof "LE");
    if (!is_utf8(encoding))
        TRY(recode(engine, &bytes, encoding->name, "UTF-8"));
    return cell_move(&bytes);
}

/* Writes a file that must be new, or adds to one. */
static Cell write_keeping(Interpreter *apl, const char *path, bool appends, const Cell *bytes)
{
    View b = cell_view(bytes);

    if (apl->safe)
        return fail_unsafe(apl, "writing a file");
    FILE *file = fopen(path, appends ? "ae" : "wxe");
    if (!file && errno == EEXIST)
        return fail(&apl->engine, DOMAIN_ERROR,
                    "%s exists; after its name, give 1 to replace it or 2 to add to it", path);
    bool is_written = file && fwrite(b.ravel, 1, b.count, file) == b.count;
    if (file && fclose(file) != 0)
        is_written = false;
    if (!is_written)
        return fail(&apl->engine, DOMAIN_ERROR, "cannot write %s: %s", path, strerror(errno));
    return cell_integer((int64_t)b.count);
}

/* Sets the style from the options and the left argument, and *content to its part of that. */
static Cell read_style(Engine *engine, const Cell *options, const Cell **content, Style *style)
{
    View a = cell_view(*content);

    TRY(option_integer(engine, options, "NEOL", &style->endings));
    if (style->endings < KEEP_ALL_AND_ADD_NONE || style->endings > REPLACE_ALL)
        return fail(engine, DOMAIN_ERROR, "the option NEOL is ¯1, 0, 1 or 2");
    if (!has_style(engine, &a))
        return cell_none();
    *content = view_cells(&a);
    if (a.count > 1)
        TRY(read_encoding(engine, &view_cells(&a)[1], &style->encoding));
    return a.count > 2 ? read_newline(engine, &view_cells(&a)[2], style) : cell_none();
}

/* The file is opened last, so a bad line leaves it as it was. */
static Cell put(Interpreter *apl, const Cell *options, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = right;
    Style style = {{"UTF-8"}, "\n", 1, REPLACE_LINE_FEEDS};
    const Cell *content = &a;
    SCRATCH char *path = NULL;
    struct stat status;
    int64_t flag;

    OWNED Cell name = read_name_and_flag(engine, &b, &flag);
    TRY(name);
    TRY(read_string(engine, &name, &path));
    TRY(read_style(engine, options, &content, &style));
    if (flag == PUT_AFTER && stat(path, &status) == 0 && status.st_size > 0)
        style.encoding.has_mark = false;
    OWNED Cell bytes = encode_content(engine, &style, content);
    TRY(bytes);

    Cell count = flag == PUT_OVER ? store_bytes_in(apl, &name, &bytes)
                                  : write_keeping(apl, path, flag == PUT_AFTER, &bytes);
    apl->committed = true;
    return count;
}

static Cell name_exists(Engine *engine, const Cell *name, bool has_wildcards)
{
    SCRATCH char *path = NULL;
    struct stat status;
    glob_t found;

    TRY(read_string(engine, name, &path));
    if (!has_wildcards)
        return cell_integer(lstat(path, &status) == 0);
    bool any = glob(path, GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return cell_integer(any);
}

static Cell exists(Interpreter *apl, const Cell *options, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell b = right;
    View names = cell_view(&b);
    BUILDER z = builder_exact(engine, RPT_BOOL, names.count);
    bool has_wildcards = false;

    TRY(option_flag(engine, options, "Wildcard", &has_wildcards));
    if (view_is_simple(&names))
        return name_exists(engine, &b, has_wildcards);
    for (size_t i = 0; i < names.count; i++)
        builder_add(&z, name_exists(engine, &view_cells(&names)[i], has_wildcards));
    Shape shape = shape_of(&names);
    return builder_finish(&z, &shape);
}

static const SystemName names[] = {
    {"⎕NEXISTS", .monadic = exists},
    {"⎕NGET", .monadic = get, .dyadic = get_encoded},
    {"⎕NPUT", .dyadic = put},
};
const SystemNames text_file_names = {names, COUNT_OF(names)};
