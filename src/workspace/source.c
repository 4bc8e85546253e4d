/* source.c: values and functions as APL source. A large or nested value is laid out as in GNU APL:
 * one temporary for each level of nesting is filled a short line at a time. */
#include "workspace/source.h"

#include "eval/definition.h"
#include "format/number.h"
#include "value/namespace.h"
#include "value/text.h"

#define TEMPORARY "⍙¯_%d_∆¯"
#define NAMED_SPACE "⍙¯_n%zu_∆¯"

/* These are GNU APL's, so that 10 ⎕CR gives the same lines. */
enum {
    SHORT_STRING = 60, /* A shorter string is written whole, and so is a shorter strand. */
    SHORT_STRAND = 20,
    LINE_FULL = 64,   /* Columns, after which a line takes no more items. */
    SHORTEST_RUN = 4, /* So many indices in a row are written as n+⍳count. */
};

static bool is_printable(uint32_t code)
{
    return code >= ' ' && code != 0x7F && (code < 0xD800 || code > 0xDFFF) && code <= 0x10FFFF;
}

/* Item i, if it is a character that can stand between quotes; else 0. */
static uint32_t quotable(const View *b, size_t i)
{
    uint32_t code = 0;

    if (type_is_character(b->type))
        code = view_character(b, i);
    else if (b->type == RPT_CELLS && cell_is_character(&view_cells(b)[i]))
        code = cell_character_of(&view_cells(b)[i]);
    return is_printable(code) ? code : 0;
}

/* Whether b is a vector of quotable characters, none of them among `barred`. */
static bool is_string(const View *b, const char *barred)
{
    for (size_t i = 0; i < b->count; i++)
        if (!quotable(b, i) || (quotable(b, i) < 0x80 && strchr(barred, (int)quotable(b, i))))
            return false;
    return b->rank == 1 && (b->count || type_is_character(b->type));
}

static void add_quoted(RavelBuilder *z, uint32_t code)
{
    if (code < 0x80)
        bytes_repeat(z, (char)code, code == '\'' ? 2 : 1);
    else
        bytes_add_utf8(z, &(View){RPT_UNICODE32, 0, 1, NULL, &code}, 0, 1);
}

static void add_string(RavelBuilder *z, const View *b, const char *quote)
{
    bytes_add_string(z, quote);
    for (size_t i = 0; i < b->count; i++)
        add_quoted(z, quotable(b, i));
    bytes_add_string(z, quote);
}

static void add_scalar(RavelBuilder *z, const Cell *scalar, int digits)
{
    char text[NUMBER_TEXT_BYTES];
    View view = cell_view(scalar);

    if (quotable(&view, 0)) {
        add_string(z, &view, "'");
    } else if (cell_is_character(scalar)) {
        bytes_print(z, "(⎕UCS %u)", cell_character_of(scalar));
    } else {
        bytes_add(z, text, number_to_text(text, scalar, digits ? digits : exact_digits(scalar)));
    }
}

static void add_shape(RavelBuilder *z, const View *b)
{
    for (int i = 0; i < b->rank; i++)
        bytes_print(z, i ? " %zu" : "%zu", b->shape[i]);
    bytes_add_string(z, b->rank ? "⍴" : "⍬⍴");
}

static Cell add_strand(RavelBuilder *z, const View *b, int digits)
{
    for (size_t i = 0; i < b->count; i++) {
        OWNED Cell item = view_item(z->engine, b, i);
        TRY(item);
        View view = cell_view(&item);
        /* Scalars, strings, '' and ⍬ need no parentheses. */
        bool bare = cell_is_simple_scalar(&item) || (view.count != 1 && is_string(&view, "")) ||
                    (view.count == 0 && view.rank == 1 && view.type != RPT_CELLS);
        if (i > 0)
            bytes_add_string(z, " ");
        bytes_add_string(z, bare ? "" : "(");
        TRY(source_of_expression(z, &item, digits));
        bytes_add_string(z, bare ? "" : ")");
        TRY(check_interrupt(z->engine));
    }
    return builder_status(z);
}

Cell source_of_expression(RavelBuilder *z, const Cell *value, int digits)
{
    View b = cell_view(value);
    View ravel = {b.type, 1, b.count, &b.count, b.ravel};

    TRY(check_stack(z->engine));
    if (cell_is_namespace(value))
        return fail(z->engine, DOMAIN_ERROR, "no one expression makes a namespace; use 10 ⎕CR");
    if (cell_is_simple_scalar(value)) {
        add_scalar(z, value, digits);
        return builder_status(z);
    }
    if (b.rank > 1 || (b.count == 0 && b.type == RPT_CELLS))
        add_shape(z, &b);
    else if (b.rank == 1 && b.count == 1)
        bytes_add_string(z, ",");

    if (b.type == RPT_CELLS && b.count <= 1) {
        bytes_add_string(z, "⊂");
        return source_of_expression(z, view_cells(&b), digits);
    }
    if (is_string(&ravel, ""))
        add_string(z, &ravel, "'");
    else if (b.count == 0)
        bytes_add_string(z, "⍬");
    else
        return add_strand(z, &ravel, digits);
    return builder_status(z);
}

/* Whether an item needs a level of its own: an array, or a namespace. */
static bool is_nested_item(const View *b, size_t i)
{
    return b->type == RPT_CELLS && !cell_is_number(&view_cells(b)[i]) &&
           !cell_is_character(&view_cells(b)[i]);
}

static bool is_zero_item(const View *b, size_t i)
{
    if (b->type == RPT_CELLS)
        return cell_is_real(&view_cells(b)[i]) && cell_real_of(&view_cells(b)[i]) == 0;
    return type_is_real(b->type) && view_real(b, i) == 0;
}

/* Adds the items at n positions. Characters side by side share their quotes, and then commas join
 * the pieces. */
static void add_items(RavelBuilder *z, const View *b, const size_t *positions, size_t n)
{
    bool has_string = false;

    for (size_t i = 1; i < n; i++)
        has_string |= quotable(b, positions[i - 1]) && quotable(b, positions[i]);
    for (size_t i = 0; i < n && !cell_failed(&z->array); i++) {
        OWNED Cell item = view_item(z->engine, b, positions[i]);
        if (cell_failed(&item)) {
            builder_add(z, item);
        } else if (i && quotable(b, positions[i - 1]) && quotable(b, positions[i])) {
            builder_unclaim(z, 1); /* The closing quote. */
            add_quoted(z, cell_character_of(&item));
            bytes_add_string(z, "'");
        } else {
            bytes_repeat(z, has_string ? ',' : ' ', i > 0);
            add_scalar(z, &item, ENOUGH_DIGITS);
        }
    }
}

/* The columns that item i and its index add to a line, given whether it goes on with a string. */
static size_t item_columns(RavelBuilder *z, const View *b, size_t i, bool in_string)
{
    size_t start = z->count;

    bytes_print(z, "%zu  ", i);
    add_items(z, b, &i, 1);
    if (cell_failed(&z->array))
        return LINE_FULL;
    size_t columns = count_characters((char *)z->ravel + start, z->count - start);
    builder_unclaim(z, z->count - start);
    return in_string && quotable(b, i) ? columns - strlen("' '") : columns;
}

static void start_line(RavelBuilder *z, int level)
{
    bytes_repeat(z, ' ', 2 * (size_t)level + 2);
}

/* Assigns a line's worth of the simple items from *at, and moves *at past them. */
static void add_line_of_items(RavelBuilder *z, const View *b, int level, size_t *at)
{
    size_t positions[LINE_FULL];
    size_t columns = min_size(2 * (size_t)level + 2, LINE_FULL / 2);
    size_t n = 0;

    for (; *at < b->count && columns < LINE_FULL; ++*at) {
        if (is_nested_item(b, *at))
            continue;
        columns += item_columns(z, b, *at, n && quotable(b, positions[n - 1]));
        positions[n++] = *at;
    }
    if (n == 0)
        return;
    start_line(z, level);
    bytes_print(z, TEMPORARY "[", level);
    if (n >= SHORTEST_RUN && positions[n - 1] - positions[0] == n - 1)
        bytes_print(z, "%zu+⍳%zu", positions[0], n);
    else
        for (size_t i = 0; i < n; i++)
            bytes_print(z, i ? " %zu" : "%zu", positions[i]);
    bytes_add_string(z, "]←");
    add_items(z, b, positions, n);
    bytes_add_string(z, "\n");
}

static Cell add_simple_items(RavelBuilder *z, const View *b, int level, size_t simple)
{
    size_t zeros = 0;

    for (size_t i = 0; i < b->count; i++)
        zeros += is_zero_item(b, i);
    if (zeros == simple)
        return cell_none();
    start_line(z, level);
    bytes_print(z, "⍝ L%d: ", level);
    if (zeros)
        bytes_print(z, "%zu+", zeros);
    bytes_print(z, "%zu simple item(s)...\n", simple - zeros);
    for (size_t at = 0; at < b->count;) {
        add_line_of_items(z, b, level, &at);
        TRY(builder_status(z));
        TRY(check_interrupt(z->engine));
    }
    return cell_none();
}

static bool is_short_string(const View *b)
{
    return b->count < SHORT_STRING && is_string(b, "'\"\\");
}

static void add_reshape(RavelBuilder *z, const View *b, int level)
{
    start_line(z, level);
    if (b->rank == 1 && b->count) {
        bytes_print(z, "⍝ no (need for) L%d final reshape\n", level);
        return;
    }
    bytes_print(z, TEMPORARY "←", level);
    add_shape(z, b);
    bytes_print(z, TEMPORARY "   ⍝ L%d final reshape\n", level, level);
}

/* A variable that is being written level by level. */
typedef struct {
    Dump *dump;
    RavelBuilder *z;
    int deepest; /* The last level used. */
} Levels;

/* A namespace's note. One that is met twice is given a name when it is first written, and from then
 * on the note is FIRST_NAME plus the number of that name. */
enum { NEVER_MET, MET_ONCE, MET_AGAIN, FIRST_NAME };

static Cell add_level(Levels *levels, const Cell *value, int level);

/* Whether a value is few enough numbers and characters to be written as they would be typed. */
static bool is_short_strand(const View *b)
{
    if (b->rank > 1 || b->count >= SHORT_STRAND || (b->count == 0 && b->type == RPT_CELLS))
        return false;
    for (size_t i = 0; i < b->count; i++)
        if (is_nested_item(b, i))
            return false;
    return true;
}

static Cell add_member(Levels *levels, const Cell *key, const Cell *value, int level)
{
    RavelBuilder *z = levels->z;
    View b = cell_view(value);
    bool is_short = is_short_strand(&b) || is_short_string(&b);

    if (!is_short)
        TRY(add_level(levels, value, level + 1));
    start_line(z, level);
    bytes_print(z, TEMPORARY "[", level);
    TRY(source_of_expression(z, key, ENOUGH_DIGITS));
    bytes_add_string(z, "]←");
    if (is_short)
        TRY(source_of_expression(z, value, ENOUGH_DIGITS));
    else
        bytes_print(z, TEMPORARY, level + 1);
    bytes_add_string(z, "\n");
    return cell_none();
}

static Cell add_empty_namespace(RavelBuilder *z, const Cell *space)
{
    OWNED Cell null_title = text_from_string(z->engine, "[Null]");

    if (cell_is_record(space)) {
        bytes_print(z, "38 ⎕CR %zu", max_size(2 * namespace_count(space), 8));
    } else if (same_key(namespace_title(space), &null_title)) {
        bytes_add_string(z, "⎕NULL");
    } else {
        bytes_add_string(z, "38 ⎕CR ");
        TRY(source_of_expression(z, namespace_title(space), ENOUGH_DIGITS));
    }
    return cell_none();
}

static Cell add_namespace(Levels *levels, const Cell *space, int level)
{
    RavelBuilder *z = levels->z;
    uintptr_t *note = namespace_note(space, levels->dump->walk);

    if (*note >= FIRST_NAME) {
        bytes_print(z, NAMED_SPACE "\n", (size_t)*note - FIRST_NAME);
        return cell_none();
    }
    if (*note == MET_AGAIN) {
        *note = FIRST_NAME + levels->dump->named;
        bytes_print(z, NAMED_SPACE "←", levels->dump->named++);
    }
    TRY(add_empty_namespace(z, space));
    bytes_add_string(z, "\n");
    for (size_t i = 0; i < namespace_count(space); i++)
        TRY(add_member(levels, &namespace_keys(space)[i], &namespace_values(space)[i], level));
    return builder_status(z);
}

/* The items of an array or, since an empty one is made from it, its prototype. */
static View items_to_write(const View *b)
{
    if (b->count || b->type == RPT_CELLS)
        return (View){b->type, 1, max_size(b->count, 1), NULL, b->ravel};
    if (type_is_character(b->type))
        return (View){RPT_UNICODE8, 1, 1, NULL, " "};
    return (View){RPT_INT8, 1, 1, NULL, ""};
}

static Cell add_array(Levels *levels, const View *b, int level)
{
    RavelBuilder *z = levels->z;
    View items = items_to_write(b);
    size_t nested = 0;

    for (size_t i = 0; i < items.count; i++)
        nested += is_nested_item(&items, i);
    bytes_print(z, "%zu⍴0   ⍝ L%d zeroes\n", items.count, level);
    TRY(add_simple_items(z, &items, level, items.count - nested));
    if (nested) {
        start_line(z, level);
        bytes_print(z, "⍝ L%d: %zu nested item(s)...\n", level, nested);
    }
    for (size_t i = 0; i < items.count; i++) {
        if (!is_nested_item(&items, i))
            continue;
        TRY(add_level(levels, &view_cells(&items)[i], level + 1));
        start_line(z, level);
        bytes_print(z, TEMPORARY "[%zu]←⊂" TEMPORARY "\n", level, i, level + 1);
    }
    add_reshape(z, b, level);
    return builder_status(z);
}

/* Makes the temporary of this level equal to the value. */
static Cell add_level(Levels *levels, const Cell *value, int level)
{
    RavelBuilder *z = levels->z;
    View b = cell_view(value);

    TRY(check_stack(z->engine));
    TRY(check_interrupt(z->engine));
    if (level > levels->deepest)
        levels->deepest = level;
    start_line(z, level);
    bytes_print(z, TEMPORARY "←", level);
    if (cell_is_namespace(value))
        return add_namespace(levels, value, level);
    if (!is_short_string(&b))
        return add_array(levels, &b, level);
    add_string(z, &b, "\"");
    bytes_add_string(z, "\n");
    return builder_status(z);
}

/* The level after the deepest holds ⎕IO meanwhile. */
static Cell add_levels(Dump *dump, const char *name, const Cell *value)
{
    RavelBuilder *z = dump->z;
    BUILDER body = bytes_new(z->engine);
    Levels levels = {dump, &body, 0};

    TRY(add_level(&levels, value, 0));
    int spare = levels.deepest + 1;
    bytes_print(z, TEMPORARY "←⎕IO ◊ ⎕IO←0   ⍝ %s←\n", spare, name);
    bytes_add(z, body.ravel, body.count);
    bytes_print(z, "⎕IO←" TEMPORARY " ◊ %s←" TEMPORARY "\n⊣⎕EX ⊃", spare, name, 0);
    for (int level = 0; level <= spare; level++)
        bytes_print(z, " '" TEMPORARY "'", level);
    return cell_none();
}

Dump dump_begin(RavelBuilder *z)
{
    return (Dump){z, namespace_walk(z->engine), 0};
}

Cell dump_survey(const Dump *dump, const Cell *value)
{
    if (cell_is_none(value) || !namespaces_exist(dump->z->engine))
        return cell_none();
    View b = cell_view(value);
    const Cell *items = view_cells(&b);
    size_t count = b.type == RPT_CELLS ? b.count : 0;

    TRY(check_stack(dump->z->engine));
    TRY(check_interrupt(dump->z->engine));
    if (cell_is_namespace(value)) {
        uintptr_t *note = namespace_note(value, dump->walk);
        *note = *note == NEVER_MET ? MET_ONCE : MET_AGAIN;
        items = namespace_values(value);
        count = *note == MET_ONCE ? namespace_count(value) : 0;
    }
    for (size_t i = 0; i < count; i++)
        TRY(dump_survey(dump, &items[i]));
    return cell_none();
}

Cell dump_variable(Dump *dump, const char *name, const Cell *value)
{
    RavelBuilder *z = dump->z;
    View b = cell_view(value);

    if (is_short_string(&b)) {
        bytes_print(z, "%s←", name);
        add_string(z, &b, "\"");
    } else if (is_short_strand(&b)) {
        bytes_print(z, "%s←", name);
        TRY(source_of_expression(z, value, ENOUGH_DIGITS));
    } else {
        TRY(add_levels(dump, name, value));
    }
    bytes_add_string(z, "\n");
    return builder_status(z);
}

void dump_end(const Dump *dump)
{
    for (size_t i = 0; i < dump->named; i++)
        bytes_print(dump->z, "⊣⎕EX '" NAMED_SPACE "'\n", i);
}

Cell source_of_value(RavelBuilder *z, const char *name, const Cell *value)
{
    Dump dump = dump_begin(z);

    TRY(dump_survey(&dump, value));
    TRY(dump_variable(&dump, name, value));
    dump_end(&dump);
    return builder_status(z);
}

/* Labels and comments stand out by one column. */
static Cell add_function_line(RavelBuilder *z, const Cell *line, bool indents)
{
    View text = cell_view(line);
    size_t i = 0;

    while (i < text.count &&
           !(view_character(&text, i) < 0x80 && strchr(":'\" ", (int)view_character(&text, i))))
        i++;
    bool outdented = i < text.count && view_character(&text, i) == ':';
    outdented |= text.count && view_character(&text, 0) == U'⍝';
    bytes_add_string(z, outdented || !indents ? "\n" : "\n ");
    return bytes_add_text(z, line);
}

Cell source_of_definition(RavelBuilder *z, const char *name, const Definition *definition,
                          bool indents)
{
    View lines = cell_view(&definition->text);

    if (definition->native.call) {
        bytes_print(z, "⊣'%s' ⎕NA ", name);
        TRY(source_of_expression(z, &view_cells(&lines)[1], ENOUGH_DIGITS));
    } else if (!cell_is_none(&definition->lambda)) {
        bytes_print(z, "%s←", name);
        TRY(bytes_add_text(z, &definition->lambda));
    } else {
        bytes_add_string(z, "∇");
        TRY(bytes_add_text(z, view_cells(&lines)));
        for (size_t i = 1; i < lines.count; i++)
            TRY(add_function_line(z, &view_cells(&lines)[i], indents));
        bytes_add_string(z, definition->properties & NOT_DISPLAYABLE ? "\n⍫" : "\n∇");
    }
    bytes_add_string(z, "\n");
    return builder_status(z);
}
