/* encodings.c: A ⎕UCS B, between text and the integers that UTF-8, UTF-16 or UTF-32 makes of it. */
#include <iconv.h>

#include "io/system.h"
#include "value/argument.h"
#include "value/text.h"

/* A unit is one integer of the encoding. It has the bits of a character of type `unit`. */
typedef struct {
    const char *name, *iconv_name;
    RavelType unit;
} Encoding;

static const Encoding encodings[] = {
    {"UTF-8", "UTF-8", RPT_UNICODE8},
    {"UTF-16", "UTF-16LE", RPT_UNICODE16},
    {"UTF-32", "UTF-32LE", RPT_UNICODE32},
};
static const Encoding *const code_points = &encodings[2];

/* The units of one encoding as those of another, in a character vector. */
static Cell recode(Engine *engine, const Encoding *to, const Encoding *from, const View *units)
{
    size_t most = units->count * (from == code_points ? 4 / type_bytes(to->unit) : 1);
    OWNED Cell z = vector_new(engine, to->unit, most);
    TRY(z);
    char *in = (char *)units->ravel;
    char *out = ravel_to_fill(&z);
    size_t in_left = ravel_bytes(from->unit, units->count);
    size_t out_left = ravel_bytes(to->unit, most);

    iconv_t converter = iconv_open(to->iconv_name, from->iconv_name);
    if (converter == (iconv_t)-1)
        return fail(engine, DOMAIN_ERROR, "the C library cannot convert %s", to->name);
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    if (in_left)
        return fail(engine, DOMAIN_ERROR, "item %zu is not valid in %s",
                    units->count - in_left / type_bytes(from->unit) + engine->io, from->name);
    vector_truncate(&z, most - out_left / type_bytes(to->unit));
    return cell_move(&z);
}

static Cell encode(Engine *engine, const Encoding *encoding, Cell text)
{
    OWNED Cell codes = array_converted(engine, text, RPT_UNICODE32);
    TRY(codes);
    View b = cell_view(&codes);
    OWNED Cell z = recode(engine, encoding, code_points, &b);

    TRY(z);
    z = array_converted(engine, cell_move(&z), RPT_UNICODE32);
    TRY(z);
    array_retype(&z, RPT_INT32);
    return array_narrowed(engine, cell_move(&z));
}

/* Bytes may be signed, as they are when read from a file as integers. */
static Cell decode(Engine *engine, const Encoding *encoding, Cell numbers)
{
    OWNED Cell integers = as_integers(engine, numbers);
    TRY(integers);
    View b = cell_view(&integers);
    Range range = view_range(&b);
    int64_t limit = (int64_t)1 << 8 * type_bytes(encoding->unit);

    if (range.low < -limit / 2 || range.high >= limit)
        return fail(engine, DOMAIN_ERROR, "an integer is too large for %s", encoding->name);
    OWNED Cell units = vector_new(engine, encoding->unit, b.count);
    TRY(units);
    for (size_t i = 0; i < b.count; i++)
        ravel_store_integer(ravel_to_fill(&units), encoding->unit, i, view_integer(&b, i));
    View stored = cell_view(&units);
    return array_narrowed(engine, recode(engine, code_points, encoding, &stored));
}

Cell unicode_encoded(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = array_done(engine, right);
    SCRATCH char *name = NULL;

    (void)axis;
    TRY(b);
    TRY(read_string(engine, &a, &name));
    if (cell_view(&b).rank > 1)
        return fail(engine, RANK_ERROR, "only a scalar or a vector can be encoded or decoded");
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        if (strcmp(name, encodings[i].name) != 0)
            continue;
        if (type_is_character(cell_view(&b).type))
            return encode(engine, &encodings[i], cell_move(&b));
        return decode(engine, &encodings[i], cell_move(&b));
    }
    return fail(engine, DOMAIN_ERROR, "the encoding must be UTF-8, UTF-16 or UTF-32");
}
