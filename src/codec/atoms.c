/* atoms.c: numbers are respelled for lib/format. The pool is a small table in which a new string
 * takes the place of whichever had the same hash. */
#include "codec/atoms.h"

#include "value/outcome.h"
#include "value/short_text.h"
#include "value/text.h"

enum {
    POOL_BITS = 12,
    POOLED_BYTES = 47,  /* Longer strings seldom repeat. */
    WORTH_POOLING = 64, /* Strings, before which a table would cost more than it saves. */
};

typedef struct PooledString {
    Cell text;
    uint8_t length;
    char bytes[POOLED_BYTES];
} PooledString;

Cell number_from_ascii(Engine *engine, const char *text, size_t n)
{
    char copy[PLAIN_DIGITS + sizeof "-."] = ""; /* With a null, for the scan to stop at. */
    PlainNumber plain = scan_plain_number(memcpy(copy, text, min_size(n, sizeof copy - 1)));
    if (is_plain_number(&plain) && (size_t)(plain.end - copy) == n)
        return plain_number_value(&plain);

    SCRATCH uint32_t *codes = memory_new(engine, n + 1, sizeof *codes);
    size_t used = 0;
    if (!codes)
        return out_of_memory(engine);
    for (size_t i = 0; i < n; i++)
        codes[i] = text[i] == '-' ? U'¯' : (uint8_t)text[i];

    OWNED Cell z = number_from_text(engine, codes, n, &used);
    TRY(z);
    if (!cell_is_real(&z) || used != n)
        return fail(engine, BAD_NUMBER, "a number is malformed");
    return cell_move(&z);
}

size_t number_to_ascii(char text[NUMBER_TEXT_BYTES], const Cell *number)
{
    static const char high_minus[] = "¯";
    size_t length = number_to_text(text, number, exact_digits(number));
    size_t n = 0;

    for (size_t i = 0; i < length; i++) {
        if (text[i] == high_minus[0])
            continue;
        text[n++] = (char)(text[i] == high_minus[1] ? '-' : text[i]);
    }
    text[n] = '\0';
    return n;
}

size_t first_stray_byte(const View *text)
{
    if (text->type == RPT_UNICODE8)
        return text->count;

    size_t i = 0;
    while (i < text->count && !is_stray_byte(view_character(text, i)))
        i++;
    return i;
}

static Cell decode(Engine *engine, const char *bytes, size_t n)
{
    OWNED Cell z = text_from_utf8(engine, bytes, n);
    TRY(z);
    View text = cell_view(&z);

    if (first_stray_byte(&text) < text.count)
        return cell_none();
    if (text.type == RPT_UNICODE8 && text.count <= SHORT_LENGTH)
        return vector_slice(engine, &text, 0, text.count); /* This form needs no memory. */
    return cell_move(&z);
}

/* Up to 8 bytes as one word. It reads no others, yet needs no loop. */
static inline uint64_t load_bytes(const char *bytes, size_t n)
{
    const uint8_t *at = (const uint8_t *)bytes;
    uint32_t first, last;

    if (n == 0)
        return 0;
    if (n < sizeof first)
        return at[0] | (uint64_t)at[n / 2] << 8 * (n / 2) | (uint64_t)at[n - 1] << 8 * (n - 1);
    memcpy(&first, at, sizeof first);
    memcpy(&last, at + n - sizeof last, sizeof last);
    return first | (uint64_t)last << 8 * (n - sizeof last);
}

static NOINLINE Cell look_in_pool(StringPool *pool, const char *bytes, size_t n)
{
    if (!pool->entries && ++pool->unpooled == WORTH_POOLING)
        pool->entries = memory_zeroed(pool->engine, 1 << POOL_BITS, sizeof *pool->entries);
    if (!pool->entries || n > POOLED_BYTES)
        return decode(pool->engine, bytes, n);

    uint64_t hash = 0;
    for (size_t at = 0; at < n; at += 8)
        hash = (hash ^ load_bytes(bytes + at, min_size(n - at, 8))) * UINT64_C(0x9E3779B97F4A7C15);
    PooledString *entry = &pool->entries[hash >> (64 - POOL_BITS)];

    if (entry->length != n || memcmp(entry->bytes, bytes, n) != 0) {
        Cell text = decode(pool->engine, bytes, n);
        if (!cell_is_value(&text))
            return text;
        cell_replace(&entry->text, text);
        entry->length = (uint8_t)n;
        memcpy(entry->bytes, bytes, n);
    }
    return cell_share(&entry->text);
}

Cell pool_string(StringPool *pool, const char *bytes, size_t n)
{
    /* A short string of ASCII fits in its Cell as it is. */
    if (n <= SHORT_LENGTH) {
        uint64_t low = load_bytes(bytes, min_size(n, 8));
        uint64_t high = n > 8 ? load_bytes(bytes + 8, n - 8) : 0;
        if (((low | high) & UINT64_C(0x8080808080808080)) == 0)
            return short_text_of((ShortBytes)high << 64 | low, n);
    }
    return look_in_pool(pool, bytes, n);
}

void pool_release(StringPool *pool)
{
    for (size_t i = 0; pool->entries && i < 1 << POOL_BITS; i++)
        cell_release(&pool->entries[i].text);
    memory_free(pool->entries);
}
