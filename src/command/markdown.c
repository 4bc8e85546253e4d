/* markdown.c: cuts the text into blocks, takes the marks out of each, and fills its words. */
#include "command/markdown.h"

#include "io/bytes.h"

enum { MOST_COLUMNS = 8, GAP = 2 };

static size_t backticks_at(const char *text)
{
    return strspn(text, "`");
}

/* Adds the code that starts at `text` with some backticks and ends with as many, and returns where
 * it ends. Code that holds backticks is padded with a blank on each side. */
static const char *add_code(RavelBuilder *z, const char *text, const char *end)
{
    size_t ticks = backticks_at(text);
    const char *first = text + ticks;
    const char *last = first;

    while (last < end && backticks_at(last) != ticks)
        last += max_size(backticks_at(last), 1);
    size_t padding = ticks > 1 && last - first > 2 && *first == ' ' ? 1 : 0;
    for (const char *at = first + padding; at + padding < last; at++)
        if (!starts_with(at, "\\|")) /* So a table writes a bar. */
            bytes_add(z, *at == '\n' ? " " : at, 1);
    return last + ticks;
}

/* Adds prose as one line, without the marks of code, of bold type and of links. */
static void add_plain(RavelBuilder *z, const char *text, const char *end)
{
    while (text < end) {
        if (*text == '`') {
            text = add_code(z, text, end);
        } else if (starts_with(text, "](")) {
            text += strcspn(text, ")") + 1;
        } else if (starts_with(text, "**")) {
            text += 2;
        } else if (starts_with(text, "\\|") ||
                   (*text == '[' && starts_with(text + strcspn(text, "]"), "]("))) {
            text++;
        } else {
            bytes_add(z, *text == '\n' ? " " : text, 1);
            text++;
        }
    }
}

/* Prints prose on a line that has reached column `margin`, where later lines start too. */
static Cell fill(Interpreter *apl, const char *text, const char *end, size_t margin)
{
    BUILDER plain = bytes_new(&apl->engine);
    size_t column = margin;

    add_plain(&plain, text, end);
    bytes_repeat(&plain, '\0', 1);
    TRY(builder_status(&plain));
    const char *word = plain.ravel;
    for (word += strspn(word, " "); *word; word += strspn(word, " ")) {
        size_t n = strcspn(word, " ");
        size_t width = count_characters(word, n);
        if (column > margin && column + 1 + width >= (size_t)apl->engine.pw) {
            print(apl, "\n%*s", (int)margin, "");
            column = margin;
        }
        print(apl, "%s%.*s", column > margin ? " " : "", (int)n, word);
        column += column > margin ? width + 1 : width;
        word += n;
    }
    print(apl, "\n");
    return cell_none();
}

/* Sets edges[k] to the bar before cell k, and gives the number of cells. */
static size_t cut_row(const char *row, const char *edges[MOST_COLUMNS + 1])
{
    size_t bars = 0;

    for (const char *at = row; *at != '\n' && bars <= MOST_COLUMNS; at++)
        if (*at == '|' && (at == row || at[-1] != '\\'))
            edges[bars++] = at;
    return bars - 1;
}

/* Measures, or else prints, the cells of a row but the last. */
static Cell lay_out_cells(Interpreter *apl, const char *const *edges, size_t n, size_t *widths,
                          bool prints)
{
    for (size_t k = 0; k + 1 < n; k++) {
        BUILDER cell = bytes_new(&apl->engine);
        add_plain(&cell, edges[k] + 1, edges[k + 1]);
        bytes_repeat(&cell, '\0', 1);
        TRY(builder_status(&cell));
        size_t width = count_characters(cell.ravel, strlen(cell.ravel));
        widths[k] = max_size(widths[k], width);
        if (prints)
            print(apl, "%s%*s", (const char *)cell.ravel, (int)(widths[k] - width), "");
    }
    return cell_none();
}

/* The columns are aligned, and the last one is filled. */
static Cell print_table(Interpreter *apl, const char *text, const char *end)
{
    const char *edges[MOST_COLUMNS + 1];
    size_t widths[MOST_COLUMNS] = {0};
    size_t margin = 1;

    for (const char *row = text; row < end; row = next_line(row))
        TRY(lay_out_cells(apl, edges, cut_row(row, edges), widths, false));
    for (size_t k = 0; k < MOST_COLUMNS; k++)
        margin += widths[k];
    for (const char *row = text; row < end; row = next_line(row)) {
        size_t n = cut_row(row, edges);
        bool is_rule = row[strspn(row, "|-: ")] == '\n';
        if (is_rule || n == 0)
            continue;
        TRY(lay_out_cells(apl, edges, n, widths, true));
        print(apl, " ");
        TRY(fill(apl, edges[n - 1] + 1, edges[n], margin));
    }
    return cell_none();
}

static Cell print_list(Interpreter *apl, const char *text, const char *end)
{
    while (text < end) {
        const char *item_end = next_line(text);
        while (item_end < end && !starts_with(item_end, "- "))
            item_end = next_line(item_end);
        print(apl, "- ");
        TRY(fill(apl, text + GAP, item_end, GAP));
        text = item_end;
    }
    return cell_none();
}

/* A ¦ marks a line of output that would otherwise be read as input, or that is blank. */
static void print_example(Interpreter *apl, const char *text, const char *end)
{
    for (const char *line = next_line(text); next_line(line) < end; line = next_line(line)) {
        const char *start = starts_with(line, "¦") ? line + strlen("¦") : line;
        print(apl, "%.*s", (int)(next_line(line) - start), start);
    }
}

/* A block runs to the next blank line, but an example to its closing fence. */
static const char *block_end(const char *text, const char *end)
{
    const char *closer = starts_with(text, "```") ? "```" : "\n";
    const char *line = next_line(text);

    while (line < end && !starts_with(line, closer))
        line = next_line(line);
    return line < end && *closer == '`' ? next_line(line) : line;
}

Cell print_markdown(Interpreter *apl, const char *text, const char *end)
{
    while (text < end) {
        const char *stop = block_end(text, end);
        if (starts_with(text, "```"))
            print_example(apl, text, stop);
        else if (*text == '|')
            TRY(print_table(apl, text, stop));
        else if (starts_with(text, "- "))
            TRY(print_list(apl, text, stop));
        else
            TRY(fill(apl, text + strspn(text, "#"), stop, 0));
        text = stop + strspn(stop, "\n");
        if (text < end)
            print(apl, "\n");
    }
    return cell_none();
}
