/* bytes.c: strings of bytes, and their forms as APL arrays. */
#include "io/bytes.h"

#include <stdarg.h>
#include <stdio.h>

#include "value/argument.h"
#include "value/text.h"

void bytes_add(RavelBuilder *z, const void *bytes, size_t n)
{
    char *room = n ? builder_claim(z, n) : NULL;
    if (room)
        memcpy(room, bytes, n);
}

void bytes_repeat(RavelBuilder *z, char byte, size_t n)
{
    char *room = builder_claim(z, n);
    if (room)
        memset(room, byte, n);
}

/* A first try suits a number. If the text is longer, that tells its length for the second. */
void bytes_print(RavelBuilder *z, const char *format, ...)
{
    for (size_t size = 32;;) {
        char *room = builder_claim(z, size);
        va_list arguments;

        if (!room)
            return;
        va_start(arguments, format);
        int length = vsnprintf(room, size, format, arguments);
        va_end(arguments);
        builder_unclaim(z, (size_t)length < size ? size - length : size);
        if (length < 0)
            builder_add(z, out_of_memory(z->engine));
        if (length < 0 || (size_t)length < size)
            return;
        size = (size_t)length + 1;
    }
}

void bytes_add_utf8(RavelBuilder *z, const View *text, size_t at, size_t n)
{
    size_t length;
    SCRATCH char *bytes = text_range_to_utf8(z->engine, text, at, n, &length);

    if (bytes)
        bytes_add(z, bytes, length);
    else
        builder_add(z, out_of_memory(z->engine));
}

Cell bytes_add_text(RavelBuilder *z, const Cell *text)
{
    OWNED Cell b = as_characters(z->engine, cell_share(text));
    TRY(b);
    View characters = cell_view(&b);
    if (characters.rank > 1)
        return fail(z->engine, RANK_ERROR, "a vector of characters is needed, not shape %s",
                    describe_shape(&characters).text);
    bytes_add_utf8(z, &characters, 0, characters.count);
    return builder_status(z);
}

Cell bytes_to_text(const RavelBuilder *z)
{
    TRY(builder_status(z));
    return text_from_utf8(z->engine, z->count ? z->ravel : "", z->count);
}

size_t count_characters(const char *bytes, size_t n)
{
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        count += (bytes[i] & 0xC0) != 0x80;
    return count;
}

/* U+FF80 to U+FFFF are what a signed char becomes in 16 bits. */
static bool to_byte(const Cell *item, int64_t *byte)
{
    if (!cell_is_character(item))
        return cell_to_integer(item, byte) && *byte >= INT8_MIN && *byte <= UINT8_MAX;
    *byte = cell_character_of(item);
    return *byte <= UINT8_MAX || (*byte >= 0xFF80 && *byte <= 0xFFFF);
}

Cell as_bytes(Engine *engine, const Cell *array)
{
    View b = cell_view(array);
    if (type_bytes(b.type) == 1)
        return cell_share(array);

    OWNED Cell z = array_like(engine, RPT_UNICODE8, &b);
    TRY(z);
    uint8_t *bytes = ravel_to_fill(&z);
    for (size_t i = 0; i < b.count; i++) {
        OWNED Cell item = view_item(engine, &b, i);
        int64_t byte;
        TRY(item);
        if (!to_byte(&item, &byte))
            return fail(engine, DOMAIN_ERROR, "item %zu is not a byte", i + engine->io);
        bytes[i] = (uint8_t)byte;
    }
    return cell_move(&z);
}

Cell bytes_to_integers(Engine *engine, const void *bytes, size_t n)
{
    Cell z = vector_new(engine, RPT_INT16, n);
    TRY(z);
    int16_t *integers = ravel_to_fill(&z);
    for (size_t i = 0; i < n; i++)
        integers[i] = ((const uint8_t *)bytes)[i];
    return z;
}
