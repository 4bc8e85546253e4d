/* encoding.c: hexadecimal, base64, UTF-8, tagged buffers and lines. */
#include "codec/encoding.h"

#include "codec/cdr.h"
#include "io/bytes.h"
#include "value/argument.h"
#include "value/text.h"

enum { TAG_BYTES = 8 }; /* A tagged buffer starts with its tag and its length, 4 bytes each. */

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* Passes on a scalar, a vector or an error. */
static Cell only_vector(Engine *engine, Cell array)
{
    OWNED Cell b = array;
    TRY(b);
    View view = cell_view(&b);
    if (view.rank > 1)
        return fail(engine, RANK_ERROR, "a vector is needed, not shape %s",
                    describe_shape(&view).text);
    return cell_move(&b);
}

/* Room for text in the shape of b, but with so many columns. */
static Cell with_columns(Engine *engine, const View *b, size_t columns)
{
    Shape shape = shape_of(b);

    if (shape.rank == 0)
        shape.rank = 1;
    shape.axis[shape.rank - 1] = columns;
    return array_new(engine, RPT_UNICODE8, &shape);
}

static Cell to_hex(Engine *engine, const Cell *array, const char *digits)
{
    OWNED Cell b = as_bytes(engine, array);
    TRY(b);
    View view = cell_view(&b);
    Cell z = with_columns(engine, &view, 2 * view_columns(&view));
    TRY(z);
    const uint8_t *bytes = view.ravel;
    char *text = ravel_to_fill(&z);

    for (size_t i = 0; i < view.count; i++) {
        text[2 * i] = digits[bytes[i] >> 4];
        text[2 * i + 1] = digits[bytes[i] & 15];
    }
    return z;
}

Cell to_upper_hex(Engine *engine, const Cell *b)
{
    return to_hex(engine, b, "0123456789ABCDEF");
}

Cell to_lower_hex(Engine *engine, const Cell *b)
{
    return to_hex(engine, b, "0123456789abcdef");
}

/* -1 if it is no digit. */
static int hex_value(uint32_t code)
{
    if (code >= '0' && code <= '9')
        return (int)code - '0';
    if (code >= 'A' && code <= 'F')
        return (int)code - 'A' + 10;
    return code >= 'a' && code <= 'f' ? (int)code - 'a' + 10 : -1;
}

Cell from_hex(Engine *engine, const Cell *array)
{
    OWNED Cell b = as_characters(engine, cell_share(array));
    TRY(b);
    View text = cell_view(&b);
    if (view_columns(&text) % 2)
        return fail(engine, LENGTH_ERROR, "the number of hexadecimal digits is odd");
    OWNED Cell z = with_columns(engine, &text, view_columns(&text) / 2);
    TRY(z);
    uint8_t *bytes = ravel_to_fill(&z);

    for (size_t i = 0; i < text.count; i += 2) {
        int high = hex_value(view_character(&text, i));
        int low = hex_value(view_character(&text, i + 1));
        if (high < 0 || low < 0)
            return fail(engine, DOMAIN_ERROR, "item %zu is not a hexadecimal digit",
                        (high < 0 ? i : i + 1) + engine->io);
        bytes[i / 2] = (uint8_t)(high << 4 | low);
    }
    return cell_move(&z);
}

Cell to_base64(Engine *engine, const Cell *array)
{
    OWNED Cell b = only_vector(engine, as_bytes(engine, array));
    TRY(b);
    View view = cell_view(&b);
    Cell z = vector_new(engine, RPT_UNICODE8, (view.count + 2) / 3 * 4);
    TRY(z);
    const uint8_t *bytes = view.ravel;
    char *text = ravel_to_fill(&z);

    for (size_t i = 0; i < view.count; i += 3) {
        size_t n = min_size(view.count - i, 3);
        uint32_t group = 0; /* Three bytes make four digits of six bits. */
        for (size_t k = 0; k < n; k++)
            group |= (uint32_t)bytes[i + k] << (16 - 8 * k);
        for (size_t k = 0; k < 4; k++)
            *text++ = (char)(k <= n ? base64_digits[group >> (18 - 6 * k) & 63] : '=');
    }
    return z;
}

Cell from_base64(Engine *engine, const Cell *array)
{
    OWNED Cell b = only_vector(engine, as_characters(engine, cell_share(array)));
    TRY(b);
    View text = cell_view(&b);
    OWNED Cell z = vector_new(engine, RPT_UNICODE8, text.count - text.count / 4);
    TRY(z);
    uint8_t *bytes = ravel_to_fill(&z);
    /* One more than each digit's value, and 0 for the rest. URLs have - and _ for + and /. */
    uint8_t values[0x80] = {['-'] = 63, ['_'] = 64};
    size_t digits = 0, padding = 0, n = 0;
    uint32_t group = 0;

    for (size_t i = 0; i < 64; i++)
        values[(int)base64_digits[i]] = i + 1;
    for (size_t i = 0; i < text.count; i++) {
        uint32_t code = view_character(&text, i);
        if (code == '=' && digits % 4 >= 2 && digits % 4 + padding < 4) {
            padding++;
        } else if (code < sizeof values && values[code] && !padding) {
            group = group << 6 | (values[code] - 1);
            /* The last three digits of four each complete a byte, with 4, 2 and 0 bits over. */
            size_t place = digits++ % 4;
            if (place > 0)
                bytes[n++] = (uint8_t)(group >> (6 - 2 * place));
        } else if (code != '\n' && code != '\r') {
            return fail(engine, DOMAIN_ERROR, "item %zu is not base64", i + engine->io);
        }
    }
    if ((digits + padding) % 4)
        return fail(engine, LENGTH_ERROR, "base64 comes in groups of four characters");
    vector_truncate(&z, n);
    return cell_move(&z);
}

Cell to_utf8(Engine *engine, const Cell *b)
{
    BUILDER bytes = bytes_new(engine);

    TRY(bytes_add_text(&bytes, b));
    return bytes_to_integers(engine, bytes.ravel, bytes.count);
}

Cell from_utf8(Engine *engine, const Cell *array)
{
    OWNED Cell b = only_vector(engine, as_bytes(engine, array));
    TRY(b);
    View bytes = cell_view(&b);
    return text_from_utf8(engine, bytes.ravel, bytes.count);
}

Cell to_tagged(Engine *engine, const Cell *array)
{
    OWNED Cell b = only_vector(engine, cell_share(array));
    TRY(b);
    View items = cell_view(&b);
    if (items.count == 0 || items.count > UINT32_MAX)
        return fail(engine, LENGTH_ERROR, "a tag and under 2*32 bytes are needed");
    OWNED Cell first = view_item(engine, &items, 0);
    TRY(first);
    int64_t tag;
    if (!cell_to_integer(&first, &tag) || tag < INT32_MIN || tag > UINT32_MAX)
        return fail(engine, DOMAIN_ERROR, "the tag must be an integer of 32 bits");
    OWNED Cell rest = vector_slice(engine, &items, 1, items.count - 1);
    TRY(rest);
    OWNED Cell bytes = as_bytes(engine, &rest);
    TRY(bytes);

    Cell z = vector_new(engine, RPT_UNICODE8, TAG_BYTES + items.count - 1);
    TRY(z);
    char *buffer = ravel_to_fill(&z);
    store_big_endian(buffer, (uint32_t)tag);
    store_big_endian(buffer + 4, items.count - 1);
    memcpy(buffer + TAG_BYTES, cell_view(&bytes).ravel, items.count - 1);
    return z;
}

Cell from_tagged(Engine *engine, const Cell *array)
{
    BUILDER z = builder_growing(engine, RPT_CELLS);
    OWNED Cell b = only_vector(engine, as_bytes(engine, array));
    TRY(b);
    View bytes = cell_view(&b);

    if (bytes.count < TAG_BYTES || load_big_endian(view_at(&bytes, 4)) != bytes.count - TAG_BYTES)
        return fail(engine, LENGTH_ERROR, "the buffer is not as long as its header says");
    bytes.type = RPT_UNICODE8;
    builder_add(&z, cell_integer((int32_t)load_big_endian(bytes.ravel)));
    builder_add_range(&z, &bytes, TAG_BYTES, bytes.count - TAG_BYTES);
    return builder_finish(&z, NULL);
}

static size_t line_end(const View *text, size_t at)
{
    if (text->type == RPT_UNICODE8) {
        const char *end = memchr(view_at(text, at), '\n', text->count - at);
        return end ? (size_t)(end - (const char *)text->ravel) : text->count;
    }
    while (at < text->count && view_character(text, at) != '\n')
        at++;
    return at;
}

Cell to_lines(Engine *engine, const Cell *array)
{
    BUILDER z = builder_growing(engine, RPT_CELLS);
    OWNED Cell b = only_vector(engine, as_characters(engine, cell_share(array)));
    TRY(b);
    View text = cell_view(&b);
    size_t at = 0;

    do {
        size_t end = line_end(&text, at);
        builder_add(&z, vector_slice(engine, &text, at, end - at));
        TRY(check_interrupt(engine));
        at = end + 1;
    } while (at < text.count);
    return builder_finish(&z, NULL);
}

Cell from_lines(Engine *engine, const Cell *array)
{
    BUILDER z = builder_growing(engine, RPT_UNICODE8);
    OWNED Cell b = only_vector(engine, cell_share(array));
    TRY(b);
    View lines = cell_view(&b);

    if (lines.count && lines.type != RPT_CELLS)
        return fail(engine, DOMAIN_ERROR, "the lines must be a nested vector of strings");
    for (size_t i = 0; i < lines.count; i++) {
        OWNED Cell line = only_vector(engine, as_characters(engine, view_item(engine, &lines, i)));
        TRY(line);
        View text = cell_view(&line);
        builder_add_range(&z, &text, 0, text.count);
        builder_add(&z, cell_character('\n'));
    }
    return builder_finish(&z, NULL);
}
