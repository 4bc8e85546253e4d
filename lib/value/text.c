/* text.c: UTF-8 conversion. ASCII is a packed ravel as it stands, so it is only copied. */
#include "value/text.h"

#include "value/argument.h"
#include "value/builder.h"

enum { CHUNK = 1024, LONGEST_SEQUENCE = 6 };

static bool is_ascii(const void *bytes, size_t n)
{
    return n == 0 || convert_kernels()->range[RPT_UNICODE8](bytes, n).high < 0x80;
}

static bool open_converter(iconv_t *converter, const char *to, const char *from)
{
    if (!*converter) {
        iconv_t opened = iconv_open(to, from);
        *converter = (intptr_t)opened == -1 ? NULL : opened;
    }
    return *converter;
}

static void add_codes(RavelBuilder *z, const uint32_t *codes, size_t n)
{
    View view = {RPT_UNICODE32, 1, n, &n, codes};
    RavelType type = type_wider(z->type, type_of_character(view_range(&view).high));

    if (builder_reserve(z, type, n))
        ravel_copy(z->engine, builder_claim(z, n), type, 0, &view, 0, n);
}

Cell text_from_codes(Engine *engine, const uint32_t *codes, size_t n)
{
    BUILDER z = builder_exact(engine, RPT_UNICODE8, n);
    add_codes(&z, codes, n);
    return builder_finish(&z, NULL);
}

Cell text_from_utf8(Engine *engine, const char *bytes, size_t n)
{
    if (is_ascii(bytes, n))
        return vector_slice(engine, &(View){RPT_UNICODE8, 1, n, &n, bytes}, 0, n);
    if (!open_converter(&engine->decoder, "WCHAR_T", "UTF-8"))
        return out_of_memory(engine);

    BUILDER z = builder_exact(engine, RPT_UNICODE8, n);
    for (char *in = (char *)bytes; n;) {
        uint32_t codes[CHUNK];
        char *out = (char *)codes;
        size_t room = sizeof codes;
        iconv(engine->decoder, &in, &n, &out, &room);
        if (room == sizeof codes) { /* Nothing was decoded, so the next byte is a stray one. */
            codes[0] = 0xDC00 + (uint8_t)*in++;
            room -= sizeof *codes;
            n--;
        }
        add_codes(&z, codes, CHUNK - room / sizeof *codes);
    }
    return builder_finish(&z, NULL);
}

Cell text_from_string(Engine *engine, const char *string)
{
    return text_from_utf8(engine, string, strlen(string));
}

/* Writes n ≤ CHUNK code points and returns the new end. A stray byte is written as it came, and
 * anything else that UTF-8 cannot hold becomes '?'. */
static char *encode(iconv_t encoder, char *out, uint32_t *codes, size_t n)
{
    char *in = (char *)codes;
    size_t left = n * sizeof *codes;
    size_t room = n * LONGEST_SEQUENCE;

    while (iconv(encoder, &in, &left, &out, &room) == (size_t)-1) {
        uint32_t code = codes[n - left / sizeof *codes];
        *out++ = (char)(is_stray_byte(code) ? code : '?');
        in += sizeof *codes;
        left -= sizeof *codes;
    }
    return out;
}

/* Encodes into *bytes, which grows, leaving room for a terminator. False if there is no memory. */
static bool encode_range(Engine *engine, const View *text, size_t at, size_t n, char **bytes,
                         size_t *used)
{
    if (!open_converter(&engine->encoder, "UTF-8", "WCHAR_T"))
        return false;
    *used = 0;
    for (size_t done = 0; done < n; done += CHUNK) {
        uint32_t codes[CHUNK];
        size_t part = min_size(n - done, CHUNK);
        if (!memory_reserve(engine, bytes, *used + part * LONGEST_SEQUENCE + 1, 1))
            return false;
        ravel_copy(engine, codes, RPT_UNICODE32, 0, text, at + done, part);
        *used = encode(engine->encoder, *bytes + *used, codes, part) - *bytes;
    }
    return true;
}

char *text_range_to_utf8(Engine *engine, const View *text, size_t at, size_t n, size_t *length)
{
    char *bytes = memory_new(engine, n + 1, 1);
    size_t used = n;

    if (!bytes)
        return NULL;
    if (n && text->type == RPT_UNICODE8 && is_ascii(view_at(text, at), n)) {
        memcpy(bytes, view_at(text, at), n);
    } else if (n && !encode_range(engine, text, at, n, &bytes, &used)) {
        memory_free(bytes);
        return NULL;
    }
    bytes[used] = '\0';
    if (length)
        *length = used;
    return bytes;
}

Cell read_string(Engine *engine, const Cell *text, char **string)
{
    OWNED Cell b = as_characters(engine, cell_share(text));
    TRY(b);
    View view = cell_view(&b);
    if (view.rank > 1)
        return fail(engine, RANK_ERROR, "text must be a vector, not shape %s",
                    describe_shape(&view).text);
    if (view.count && view_range(&view).low == 0)
        return fail(engine, DOMAIN_ERROR, "the text holds a NUL character");
    *string = text_range_to_utf8(engine, &view, 0, view.count, NULL);
    return *string ? cell_none() : out_of_memory(engine);
}
