/* editor.c: the ∇ editor. Lines have decimal numbers while the function is open, and the
 * workspace is not touched until it is closed.
 *
 *   [n] text       sets line n          [⎕] [m⎕] [⎕n] [⎕m-n]   show all, from m, up to n, or both
 *   [∆n] [∆m-n]    delete               [→]                    abandons the changes */
#include "command/editor.h"

#include <inttypes.h>

#include "io/multiline.h"
#include "io/output.h"
#include "syntax/scan.h"
#include "value/builder.h"
#include "value/text.h"

enum { WHOLE = 1000000, ABSENT = -1 }; /* Line numbers are counted in millionths. */

typedef struct {
    int64_t number;
    Cell text;
} Line;

typedef struct {
    Interpreter *apl;
    Line *lines; /* In order; the first is the header. */
    size_t count;
    int64_t current, step;
    size_t file_line; /* Of the header, if the text is that of a file; else 0. */
    uint32_t closer;  /* The ∇ or ⍫ that ended the latest input, or 0. */
    Dialect dialect;
    size_t open_braces; /* After the lines of a file that have been read. */
    bool abandoned;
    bool ends_with_file; /* It had no opening ∇, and needs no closing one. */
} Editor;

/* What stands in brackets. */
typedef struct {
    uint32_t action; /* ⎕, ∆, → or 0. */
    int64_t from, to, step;
    size_t end;
} Request;

typedef struct {
    char text[40];
} Label;

static void editor_release(Editor *editor)
{
    for (size_t i = 0; i < editor->count; i++)
        cell_release(&editor->lines[i].text);
    memory_free(editor->lines);
}

static Label label_of(int64_t number)
{
    char digits[32];
    char bracketed[36];
    Label label;
    int n =
        snprintf(digits, sizeof digits, "%" PRId64 ".%06d", number / WHOLE, (int)(number % WHOLE));

    while (digits[n - 1] == '0')
        n--;
    if (digits[n - 1] == '.')
        n--;
    snprintf(bracketed, sizeof bracketed, "[%.*s]", n, digits);
    snprintf(label.text, sizeof label.text, "%-4s ", bracketed);
    return label;
}

static Cell set_line(Editor *editor, Cell line)
{
    OWNED Cell text = line;
    size_t at = editor->count;

    TRY(text);
    if (!memory_reserve(&editor->apl->engine, &editor->lines, at + 1, sizeof(Line)))
        return out_of_memory(&editor->apl->engine);
    while (at && editor->lines[at - 1].number >= editor->current)
        at--;
    Line *place = &editor->lines[at];
    if (at < editor->count && place->number == editor->current) {
        cell_release(&place->text);
    } else {
        memmove(place + 1, place, (editor->count - at) * sizeof *place);
        editor->count++;
    }
    *place = (Line){editor->current, cell_move(&text)};
    editor->current += editor->step;
    return cell_none();
}

static bool is_within(const Line *line, const Request *request)
{
    return line->number >= request->from && (request->to == ABSENT || line->number <= request->to);
}

/* Labels and comments stand out one column to the left. */
static bool stands_out(const View *line)
{
    size_t at = 0;

    while (is_name_part(glyph_at(line, at)))
        at++;
    return glyph_at(line, at) == (at ? ':' : U'⍝') || glyph_at(line, 0) == '#';
}

static Cell list_lines(Editor *editor, const Request *request)
{
    if (is_within(editor->lines, request))
        print(editor->apl, "    ∇\n");
    for (const Line *line = editor->lines; line < editor->lines + editor->count; line++) {
        View text = cell_view(&line->text);
        Label label = label_of(line->number);
        if (!is_within(line, request))
            continue;
        print(editor->apl, "%-*s", stands_out(&text) ? 5 : 6, label.text);
        TRY(write_line(editor->apl, &line->text));
    }
    if (is_within(&editor->lines[editor->count - 1], request))
        print(editor->apl, "    ∇\n");
    return cell_none();
}

static Cell delete_lines(Editor *editor, const Request *request)
{
    size_t kept = 1;

    if (request->from <= 0)
        return fail(&editor->apl->engine, DEFN_ERROR, "∆ needs a line number other than 0");
    for (size_t i = 1; i < editor->count; i++)
        if (is_within(&editor->lines[i], request))
            cell_release(&editor->lines[i].text);
        else
            editor->lines[kept++] = editor->lines[i];
    editor->count = kept;
    return cell_none();
}

static bool is_digit_at(const View *line, size_t at)
{
    return glyph_at(line, at) >= '0' && glyph_at(line, at) <= '9';
}

/* Reads a line number, if one is next. *step gets the value of its last digit. */
static int64_t read_number(const View *line, size_t *at, int64_t *step)
{
    enum { MOST_DIGITS = 9 };
    size_t start = skip_blanks(line, *at);
    int64_t number = 0;

    *step = WHOLE;
    for (*at = start; is_digit_at(line, *at) && *at < start + MOST_DIGITS; ++*at)
        number = number * 10 + (int64_t)(glyph_at(line, *at) - '0') * WHOLE;
    if (glyph_at(line, *at) == '.') {
        for (++*at; is_digit_at(line, *at) && *step > 1; ++*at) {
            *step /= 10;
            number += (glyph_at(line, *at) - '0') * *step;
        }
    }
    if (*at == start)
        return ABSENT;
    *at = skip_blanks(line, *at);
    return number;
}

/* False unless a well-formed request starts at `at`. */
static bool read_request(const View *line, size_t at, Request *request)
{
    int64_t unused = 0;

    if (glyph_at(line, at++) != '[')
        return false;
    *request = (Request){.to = ABSENT};
    request->from = read_number(line, &at, &request->step);
    uint32_t action = glyph_at(line, at);
    if (action == U'⎕' || action == U'∆' || action == U'→') {
        request->action = action;
        at++;
        int64_t first = read_number(line, &at, &unused);
        bool ranged = glyph_at(line, at) == '-';
        if (ranged)
            at++;
        request->to = ranged ? read_number(line, &at, &unused) : first;
        if (request->from == ABSENT && (ranged || action == U'∆'))
            request->from = first;
        else if (action == U'∆' && request->to == ABSENT)
            request->to = request->from;
    }
    request->end = at + 1;
    return glyph_at(line, at) == ']' && (request->action || request->from != ABSENT);
}

static Cell obey(Editor *editor, const Request *request)
{
    if (request->from != editor->current) /* The lines no longer follow those of the file. */
        editor->file_line = 0;
    switch (request->action) {
    case U'⎕':
        return list_lines(editor, request);
    case U'∆':
        return delete_lines(editor, request);
    case U'→':
        editor->abandoned = true;
        return cell_none();
    default:
        editor->current = request->from;
        editor->step = request->step;
        return cell_none();
    }
}

static bool is_del(uint32_t code)
{
    return code == U'∇' || code == U'⍫';
}

/* The position of the ∇ or ⍫ that closes the definition, or the line's length. It stands last,
 * even in a comment, or just before one. */
static size_t find_closer(const View *line, size_t at)
{
    size_t end = line->count;

    while (end > at && glyph_at(line, end - 1) == ' ')
        end--;
    if (end > at && is_del(glyph_at(line, end - 1)))
        return end - 1;
    for (; at < end; at = skip_piece(line, at))
        if (is_del(glyph_at(line, at)) && glyph_at(line, skip_blanks(line, at + 1)) == U'⍝')
            return at;
    return line->count;
}

/* Whether a line of a file is part of a dfn of several lines, where ∇ and [ are APL's. A ∇ that
 * stands alone still ends the definition. */
static bool is_in_dfn(Editor *editor, const View *line)
{
    size_t first = skip_blanks(line, 0);

    if (input_is_typed(input_of(editor->apl)) ||
        (is_del(glyph_at(line, first)) && skip_blanks(line, first + 1) == line->count))
        return false;
    editor->open_braces = open_braces_after(line, editor->open_braces, editor->dialect);
    return editor->open_braces > 0;
}

/* Takes the part of a line of input from `at` on: requests, then text, then a closing ∇. */
static Cell take_input(Editor *editor, const View *line, size_t at)
{
    size_t end = find_closer(line, at);
    bool bare = at == 0;

    if (bare && is_in_dfn(editor, line))
        return set_line(editor, vector_slice(&editor->apl->engine, line, 0, line->count));
    for (Request request; glyph_at(line, skip_blanks(line, at)) == '['; bare = false) {
        if (!read_request(line, skip_blanks(line, at), &request))
            return fail(&editor->apl->engine, DEFN_ERROR,
                        "the editor knows [n], [⎕], [⎕m-n], [∆n], [∆m-n] and [→]");
        TRY(obey(editor, &request));
        at = skip_blanks(line, request.end);
    }
    editor->closer = glyph_at(line, end);
    /* A file's blank lines are kept, so that a report can give the line in the file. But GNU APL
     * drops them, and its programs may count on that in a branch such as →⎕LC+2. */
    const Input *input = input_of(editor->apl);
    bool keeps_blank = bare && !editor->closer && !input_is_typed(input) && !input->asides;
    while (end > at && glyph_at(line, end - 1) == ' ')
        end--;
    if (at < end || keeps_blank)
        return set_line(editor, vector_slice(&editor->apl->engine, line, at, end - at));
    return cell_none();
}

static Cell editor_text(const Editor *editor)
{
    BUILDER text = builder_exact(&editor->apl->engine, RPT_CELLS, editor->count);

    for (size_t i = 0; i < editor->count; i++)
        builder_add(&text, cell_share(&editor->lines[i].text));
    return builder_finish(&text, NULL);
}

/* On failure, the line at fault becomes the current one. */
static Cell compile(Editor *editor, Definition **made)
{
    Engine *engine = &editor->apl->engine;
    OWNED Cell text = editor_text(editor);
    size_t bad = 0;

    TRY(text);
    Cell outcome = definition_from_lines(editor->apl, &text, editor->dialect, made, &bad);
    if (cell_failed(&outcome) && bad && bad < editor->count) {
        editor->current = editor->lines[bad].number;
        record_particulars(engine, "line %s%s", label_of(editor->current).text,
                           engine->particulars);
    }
    return outcome;
}

static bool is_control_line(const Editor *editor, int64_t number)
{
    for (size_t i = 0; i < editor->count; i++) {
        View text = cell_view(&editor->lines[i].text);
        if (editor->lines[i].number == number)
            return glyph_at(&text, skip_blanks(&text, 0)) == ':';
    }
    return false;
}

/* Under --script, as in GNU APL, each line that cannot be read is reported and left out. That is
 * not done to a control word, without which the rest would mean something else. */
static Cell compile_readable(Editor *editor, Definition **made)
{
    if (!input_of(editor->apl)->asides || editor->dialect == DIALECT_DYALOG)
        return compile(editor, made);
    for (;;) {
        editor->current = 0;
        Cell outcome = compile(editor, made);
        size_t unbalanced =
            cell_failed(&outcome) || (*made)->is_dfn ? 0 : first_unbalanced_line(*made);
        if (unbalanced) {
            definition_release(*made);
            editor->current = editor->lines[unbalanced].number;
            record_particulars(&editor->apl->engine, "line %shas unbalanced brackets",
                               label_of(editor->current).text);
        } else if (!failed_with(&outcome, DEFN_ERROR) || !editor->current ||
                   is_control_line(editor, editor->current)) {
            return outcome;
        }
        print_aside(editor->apl, "SYNTAX ERROR+\n");
        TRY(delete_lines(editor, &(Request){.from = editor->current, .to = editor->current}));
    }
}

static Cell close_function(Editor *editor)
{
    const Source *source = input_of(editor->apl)->source;
    size_t size = strlen(source->name) + 1;
    Definition *definition = NULL;

    TRY(compile_readable(editor, &definition));
    if (editor->closer == U'⍫')
        definition->properties = LOCKED;
    if (editor->file_line && size > 1) {
        definition->file = memory_new(&editor->apl->engine, size, 1);
        definition->file_line = editor->file_line;
        if (!definition->file) {
            definition_release(definition);
            return out_of_memory(&editor->apl->engine);
        }
        memcpy(definition->file, source->name, size);
    }
    return definition_install(editor->apl, definition);
}

Cell check_editable(Interpreter *apl, const Symbol *name)
{
    const Definition *old = binding_definition(&name->binding);

    if (!old && name->binding.callable)
        return fail(&apl->engine, DEFN_ERROR, "%s has no lines to edit; assign it again",
                    name->name);
    if (!old && symbol_class(name) != NAME_UNUSED)
        return fail(&apl->engine, DEFN_ERROR, "%s is in use, and is not a function", name->name);
    if (old && (old->properties & NOT_DISPLAYABLE || old->native.call))
        return fail(&apl->engine, DEFN_ERROR, "%s is locked", name->name);
    return cell_none();
}

/* Takes a header. A function that exists is reopened if a request follows, or if its name alone
 * is typed; otherwise it is about to be replaced. */
static Cell open_function(Editor *editor, Cell header, bool requested)
{
    Interpreter *apl = editor->apl;
    Definition *probe = NULL;

    TRY(set_line(editor, header));
    View first = cell_view(&editor->lines->text);
    editor->open_braces = open_braces_after(&first, 0, editor->dialect);
    if (editor->open_braces) /* name←{ starts a dfn. */
        return cell_none();
    TRY(compile(editor, &probe));
    Header names = probe->header;
    bool name_alone = probe->local_count == 0;
    definition_release(probe);

    const Definition *old = binding_definition(&names.name->binding);
    if (names.name->binding.callable && !requested && (!name_alone || input_of(apl)->source->file))
        return cell_none();
    TRY(check_editable(apl, names.name));
    if (!old && requested && name_alone)
        return fail(&apl->engine, DEFN_ERROR, "there is no function %s", names.name->name);
    if (!old)
        return cell_none();
    if (!cell_is_none(&old->lambda) && (!old->is_dfn || old->header.name != names.name))
        return fail(&apl->engine, DEFN_ERROR, "%s is a lambda; use )EDIT", names.name->name);
    View text = cell_view(&old->text);
    editor->dialect = old->header.dialect;
    editor->current = 0;
    editor->file_line = 0;
    for (size_t i = 0; i < text.count; i++)
        TRY(set_line(editor, view_item(&apl->engine, &text, i)));
    return cell_none();
}

static Cell take_opening(Editor *editor, const View *line)
{
    size_t del = skip_blanks(line, 0);
    editor->ends_with_file = !is_del(glyph_at(line, del));
    size_t start = editor->ends_with_file ? del : skip_blanks(line, del + 1);
    size_t closer = find_closer(line, start);
    size_t end = start;
    Request request;

    /* The header ends at the first request. An axis, as in F[X], is not one. */
    while (end < closer && !read_request(line, end, &request))
        end = glyph_at(line, end) == U'⍝' ? closer : end + 1;
    TRY(open_function(editor, vector_slice(&editor->apl->engine, line, start, end - start),
                      end < closer));
    return take_input(editor, line, end);
}

static Cell take_next_line(Editor *editor)
{
    Interpreter *apl = editor->apl;
    const Source *source = input_of(apl)->source;
    bool typed = input_is_typed(input_of(apl));
    size_t line_before = source->line;
    OWNED Cell line = input_statement(apl, label_of(editor->current).text, !typed);

    if (failed_with(&line, INTERRUPT))
        return cell_none();
    if (cell_is_none(&line) && editor->ends_with_file) {
        editor->closer = U'∇';
        return cell_none();
    }
    if (cell_is_none(&line))
        return fail(&apl->engine, DEFN_ERROR, "the input ended before the closing ∇");
    TRY(line);
    View text = cell_view(&line);
    Cell outcome = take_input(editor, &text, 0);
    if (failed_with(&outcome, DEFN_ERROR))
        return report_failure(apl, outcome, &line);
    TRY(outcome);
    /* Blank lines stand for the rest of a literal, so that later lines match the file's. */
    for (size_t i = line_before + 1; i < source->line && editor->file_line && !typed; i++)
        TRY(set_line(editor, text_from_string(&apl->engine, "")));
    return cell_none();
}

bool opens_function_file(Interpreter *apl, const Cell *line)
{
    const Source *source = input_of(apl)->source;
    View text = cell_view(line);
    LEXED tokens = {NULL, 0};
    Header header;
    size_t locals = 0;

    if (!source || !source->is_function || source->line != 1)
        return false;
    Cell outcome = read_header(apl, line, apl->dialect, &tokens, &header, &locals);
    /* Braces that end the line, as in f←{⍵}, are a dfn's. */
    bool is_dfn =
        locals && glyph_at(&text, skip_blanks(&text, tokens.items[locals - 1].end)) == '}';
    return !cell_failed(&outcome) && !is_dfn;
}

Cell edit_function(Interpreter *apl, const Cell *opening)
{
    const Input *input = input_of(apl);
    __attribute__((cleanup(editor_release)))
    Editor editor = {apl, .step = WHOLE, .dialect = apl->dialect};
    View line = cell_view(opening);

    editor.file_line = input->source->line;
    TRY(take_opening(&editor, &line));
    for (;; editor.closer = 0) {
        while (!editor.closer && !editor.abandoned)
            TRY(take_next_line(&editor));
        Cell outcome = editor.abandoned ? cell_none() : close_function(&editor);
        if (!cell_failed(&outcome) || !input_is_typed(input))
            return outcome;
        TRY(report_failure(apl, outcome, NULL));
        print(apl, "The function is still open: mend it and type ∇, or give up with [→]\n");
    }
}
