/* display.c: an array's picture as output, with long lines folded at ⎕PW.
 *
 * The first line is cut into pieces, and all the others at the same places. APL2 prints the pieces
 * of each line in turn. Dyalog APL prints the first piece of every line, then every second piece.
 */
#include "format/format.h"
#include "format/layout.h"
#include "format/members.h"
#include "value/namespace.h"
#include "value/text.h"

enum {
    FOLD_INDENT = 6,
    BUFFER_BYTES = 4096,
    BLOCK_ITEMS = 64,
    BLOCK_CODES = BLOCK_ITEMS * NUMERAL_BYTES,
};

typedef struct {
    Engine *engine;
    const Style *style;
    const Writer *writer;
    size_t width;       /* Of the page. */
    bool has_open_line; /* Its newline is written when the next starts. */
    size_t *pieces;     /* The lengths that the first line was cut to; the others follow it. */
    size_t piece_count;
    uint32_t *held; /* The lines so far, where they are to be folded together. */
    size_t held_count;
    size_t used; /* Bytes of the buffer. */
    char *buffer;
} Printer;

static void flush(Printer *printer)
{
    if (printer->used)
        printer->writer->write(printer->writer->context, printer->buffer, printer->used);
    printer->used = 0;
}

/* What is written for character i of n. In Dyalog APL a carriage return starts a new line. */
static inline uint32_t code_to_print(const Style *style, const uint32_t *codes, size_t i, size_t n)
{
    if (codes[i] == '\r' && style->as_dyalog && (i + 1 == n || codes[i + 1] != '\n'))
        return '\n';
    return is_spacing(codes[i]) ? ' ' : codes[i];
}

static NOINLINE Cell print_encoded(Printer *printer, const uint32_t *codes, size_t n)
{
    uint32_t plain[BUFFER_BYTES];

    for (size_t i = 0; i < n; i++)
        plain[i] = code_to_print(printer->style, codes, i, n);
    View view = {RPT_UNICODE32, 1, n, &n, plain};
    size_t length;
    SCRATCH char *bytes = text_range_to_utf8(printer->engine, &view, 0, n, &length);
    if (!bytes)
        return out_of_memory(printer->engine);
    flush(printer);
    printer->writer->write(printer->writer->context, bytes, length);
    return cell_none();
}

/* Prints n ≤ BUFFER_BYTES characters. Most text is ASCII, which needs no encoding, so it is copied
 * as such before it is known to be. */
static Cell print_codes(Printer *printer, const uint32_t *codes, size_t n)
{
    if (printer->used + n > BUFFER_BYTES)
        flush(printer);
    char *next = printer->buffer + printer->used;
    uint32_t bits = 0;
    for (size_t i = 0; i < n; i++) {
        uint32_t code = code_to_print(printer->style, codes, i, n);
        next[i] = (char)code;
        bits |= code;
    }
    if (bits >= 0x80)
        return print_encoded(printer, codes, n);
    printer->used += n;
    return cell_none();
}

/* Starts a line of output with one piece of a folded line. */
static Cell print_piece(Printer *printer, const uint32_t *codes, size_t n, bool is_continued)
{
    if (printer->has_open_line)
        TRY(print_codes(printer, U"\n      ", is_continued ? 1 + FOLD_INDENT : 1));
    printer->has_open_line = true;
    while (n > 0 && is_spacing(codes[n - 1]))
        n--;
    for (size_t done = 0; done < n; done += BUFFER_BYTES)
        TRY(print_codes(printer, codes + done, min_size(n - done, BUFFER_BYTES)));
    return check_interrupt(printer->engine);
}

/* How many of n characters go on a line: all, or those up to the last blank that fits. Dyalog APL
 * takes no notice of the blanks within text. */
static size_t piece_length(const Printer *printer, const uint32_t *codes, size_t n,
                           bool is_continued)
{
    size_t room = printer->width - (is_continued ? FOLD_INDENT : 0);

    if (n <= room)
        return n;
    for (size_t length = room; length > 1; length--)
        if ((codes[length - 1] == ' ' && !printer->style->as_dyalog) ||
            codes[length - 1] == SEPARATOR)
            return length;
    return room;
}

static Cell choose_pieces(Printer *printer, const uint32_t *line, size_t width)
{
    for (size_t x = 0; x < width;) {
        if (!memory_reserve(printer->engine, &printer->pieces, printer->piece_count + 1, sizeof x))
            return out_of_memory(printer->engine);
        size_t length = piece_length(printer, line + x, width - x, x > 0);
        printer->pieces[printer->piece_count++] = length;
        x += length;
    }
    return cell_none();
}

/* Prints `count` lines of this width, which are cut into pieces: all the first pieces, and so on.
 */
static Cell print_folded(Printer *printer, const uint32_t *lines, size_t count, size_t width)
{
    for (size_t i = 0, x = 0; i < printer->piece_count; i++) {
        if (i > 0 && count > 1)
            TRY(print_piece(printer, lines, 0, false));
        for (size_t y = 0; y < count; y++)
            TRY(print_piece(printer, lines + y * width + x, printer->pieces[i], i > 0));
        x += printer->pieces[i];
    }
    return cell_none();
}

static Cell hold_line(Printer *printer, const uint32_t *line, size_t width)
{
    size_t at = printer->held_count * width;

    if (!memory_reserve(printer->engine, &printer->held, at + width, sizeof *line))
        return out_of_memory(printer->engine);
    memcpy(printer->held + at, line, width * sizeof *line);
    printer->held_count++;
    return cell_none();
}

static Cell print_line(void *context, const uint32_t *line, size_t width)
{
    Printer *printer = context;

    if (width <= printer->width)
        return print_piece(printer, line, width, false);
    if (!printer->pieces)
        TRY(choose_pieces(printer, line, width));
    if (printer->style->as_dyalog)
        return hold_line(printer, line, width);
    return print_folded(printer, line, 1, width);
}

/* Writes at most BLOCK_CODES characters for the items from *at, and moves it past them. */
static size_t write_block(const Printer *printer, uint32_t *codes, const View *b, size_t *at)
{
    Engine *engine = printer->engine;
    Notation notation = {engine->pp, .omits_e0 = true, .as_dyalog = printer->style->as_dyalog};
    bool is_text = type_is_character(b->type);
    size_t from = *at;
    size_t n = min_size(b->count - from, is_text ? BLOCK_CODES : BLOCK_ITEMS);
    uint8_t text[BLOCK_CODES];

    *at += n;
    if (is_text) {
        ravel_copy(engine, codes, RPT_UNICODE32, 0, b, from, n);
        return n;
    }
    size_t length = write_numerals(text, b, from, n, notation);
    if (*at == b->count) /* No blank follows the last number. */
        length--;
    copy_numeral(engine, codes, text, length);
    for (size_t i = 0; i < length; i++)
        codes[i] = text[i] == ' ' ? SEPARATOR : codes[i];
    return length;
}

/* A packed vector is folded as it is written, so however long it is it needs little memory. */
static Cell print_vector(Printer *printer, const View *b)
{
    size_t room = min_size(printer->width, b->count * NUMERAL_BYTES) + BLOCK_CODES;
    SCRATCH uint32_t *codes = memory_new(printer->engine, room, sizeof *codes);

    if (!codes)
        return out_of_memory(printer->engine);
    for (size_t at = 0, held = 0; at < b->count;) {
        const uint32_t *next = codes;
        held += write_block(printer, codes + held, b, &at);
        /* Until the end, a line's worth is held back, since it may not be the whole line. */
        while (held > (at < b->count ? printer->width : 0)) {
            size_t length = piece_length(printer, next, held, printer->has_open_line);
            TRY(print_piece(printer, next, length, printer->has_open_line));
            next += length;
            held -= length;
        }
        if (next > codes)
            memmove(codes, next, held * sizeof *codes);
    }
    return cell_none();
}

static Cell print_laid_out(Printer *printer, const View *b)
{
    LAYOUT layout = {printer->engine, .style = printer->style, .omits_e0 = b->rank <= 1};
    TRY(layout_measure(&layout, b));
    TRY(layout_draw(&layout, b, print_line, printer));
    return print_folded(printer, printer->held, printer->held_count, layout_width(&layout));
}

/* Most lines that a program prints are a little plain ASCII: some text, or a few numbers that are
 * not negative. Those need neither folding nor encoding. Gives the length of such a line, having
 * written it, and 0 for any other array. */
static size_t write_plain_line(Engine *engine, const Style *style, const View *b, uint8_t *text)
{
    if (b->rank > 1 || b->count == 0)
        return 0;
    size_t length = 0;
    if (b->type == RPT_UNICODE8 && b->count < BUFFER_BYTES) {
        length = b->count;
        memcpy(text, b->ravel, length);
    } else if (type_is_numeric(b->type) && b->count < BLOCK_ITEMS && has_usual_signs(engine)) {
        Notation notation = {engine->pp, .omits_e0 = true, .as_dyalog = style->as_dyalog};
        length = write_numerals(text, b, 0, b->count, notation) - 1;
    }
    bool is_plain = true;
    for (size_t i = 0; i < length; i++)
        is_plain &= text[i] < 0x80 && text[i] != '\r';
    return is_plain ? length : 0;
}

static Cell print(Engine *engine, const Style *style, const Cell *b, const Writer *writer,
                  size_t width, bool ends_line)
{
    char buffer[BUFFER_BYTES];
    View items = cell_view(b);
    size_t length = write_plain_line(engine, style, &items, (uint8_t *)buffer);

    if (length > 0 && length <= width) {
        buffer[length] = '\n';
        writer->write(writer->context, buffer, length + ends_line);
        return check_interrupt(engine);
    }
    Printer printer = {engine, style, writer, width, .buffer = buffer};
    OWNED Cell plain = without_namespaces(engine, cell_share(b));
    TRY(plain);
    View view = cell_view(&plain);
    bool is_packed_vector = view.rank <= 1 && view.type != RPT_CELLS && view.count;
    Cell outcome =
        is_packed_vector ? print_vector(&printer, &view) : print_laid_out(&printer, &view);

    if (printer.has_open_line && ends_line)
        print_codes(&printer, U"\n", 1);
    flush(&printer);
    memory_free(printer.pieces);
    memory_free(printer.held);
    return outcome;
}

Cell display(Engine *engine, const Cell *b, const Writer *writer)
{
    if (cell_is_record(b))
        return display_record(engine, b, writer);
    return print(engine, &plain_style, b, writer, (size_t)engine->pw, true);
}

Cell display_bare(Engine *engine, const Cell *b, const Writer *writer)
{
    return print(engine, &plain_style, b, writer, SIZE_MAX, false);
}

Cell dyalog_display(Engine *engine, const Cell *b, const Writer *writer)
{
    return print(engine, &dyalog_style, b, writer, (size_t)engine->pw, true);
}

Cell dyalog_display_bare(Engine *engine, const Cell *b, const Writer *writer)
{
    return print(engine, &dyalog_style, b, writer, SIZE_MAX, false);
}
