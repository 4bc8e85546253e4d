/* cdr.c: APL2's Common Data Representation. Each array is a header, its shape and its items, padded
 * to 16 bytes. The header and shape are big-endian and the items little-endian. A nested array's
 * items are offsets, from its own start, of the arrays that follow it. */
#include "codec/cdr.h"

#include <math.h>

#include "io/bytes.h"

enum { SIZE_AT = 4, COUNT_AT = 8, TYPE_AT = 12, RANK_AT = 13, HEADER_BYTES = 16, MARK = 0x2020 };
enum { CDR_BITS, CDR_INTEGER, CDR_FLOAT, CDR_COMPLEX, CDR_BYTES, CDR_UNICODE, CDR_NESTED = 7 };

/* How the items of each simple type are laid out. */
static const RavelType ravel_types[] = {
    [CDR_BITS] = RPT_BOOL,       [CDR_INTEGER] = RPT_INT32,  [CDR_FLOAT] = RPT_FLOAT64,
    [CDR_COMPLEX] = RPT_COMPLEX, [CDR_BYTES] = RPT_UNICODE8, [CDR_UNICODE] = RPT_UNICODE32,
};

static size_t item_bytes(int type, size_t count)
{
    if (type == CDR_BITS)
        return (count + 7) / 8;
    return type == CDR_NESTED ? 4 * max_size(count, 1) : count * type_bytes(ravel_types[type]);
}

/* For an array in its narrowest type. CDR's integers have 32 bits, so wider ones go as floats. */
static int cdr_type(const View *b)
{
    static const uint8_t types[RPT_COUNT] = {
        [RPT_BOOL] = CDR_BITS,         [RPT_INT8] = CDR_INTEGER,   [RPT_INT16] = CDR_INTEGER,
        [RPT_INT32] = CDR_INTEGER,     [RPT_INT64] = CDR_FLOAT,    [RPT_FLOAT64] = CDR_FLOAT,
        [RPT_COMPLEX] = CDR_COMPLEX,   [RPT_UNICODE8] = CDR_BYTES, [RPT_UNICODE16] = CDR_UNICODE,
        [RPT_UNICODE32] = CDR_UNICODE, [RPT_CELLS] = CDR_NESTED,
    };
    return types[b->type];
}

static Cell add_simple(RavelBuilder *z, const View *b, int type)
{
    Range range = b->type == RPT_INT64 ? view_range(b) : (Range){0, 0};
    if (range.low < -(INT64_C(1) << 53) || range.high > INT64_C(1) << 53)
        return fail(z->engine, DOMAIN_ERROR, "CDR cannot hold an integer beyond 2*53 exactly");

    size_t size = item_bytes(type, b->count);
    SCRATCH uint8_t *items = memory_zeroed(z->engine, size + 1, 1);
    if (!items)
        return out_of_memory(z->engine);
    if (type == CDR_BITS) /* The first item is a byte's highest bit, and ours is its lowest. */
        for (size_t i = 0; i < b->count; i++)
            items[i / 8] |= view_integer(b, i) << (7 - i % 8);
    else
        ravel_copy(z->engine, items, ravel_types[type], 0, b, 0, b->count);
    bytes_add(z, items, size);
    return cell_none();
}

static Cell too_large(Engine *engine)
{
    return fail(engine, DOMAIN_ERROR, "the array is too large for CDR");
}

/* Adds the header and the shape. The size is filled in once it is known. */
static Cell add_header(RavelBuilder *z, const View *b, int type)
{
    uint8_t header[HEADER_BYTES + 4 * MAX_RANK] = {[TYPE_AT] = type, [RANK_AT] = b->rank};

    if (b->count > UINT32_MAX)
        return too_large(z->engine);
    store_big_endian(header, MARK);
    store_big_endian(header + COUNT_AT, b->count);
    for (int i = 0; i < b->rank; i++) {
        if (b->shape[i] > UINT32_MAX)
            return too_large(z->engine);
        store_big_endian(header + HEADER_BYTES + 4 * (size_t)i, b->shape[i]);
    }
    bytes_add(z, header, HEADER_BYTES + 4 * (size_t)b->rank);
    return cell_none();
}

static Cell add_array(RavelBuilder *z, Cell array)
{
    OWNED Cell narrowed = array_narrowed(z->engine, array);
    TRY(narrowed);
    TRY(check_stack(z->engine));
    TRY(check_interrupt(z->engine));
    if (cell_is_namespace(&narrowed))
        return fail(z->engine, DOMAIN_ERROR, "CDR cannot hold a namespace");
    View b = cell_view(&narrowed);
    int type = cdr_type(&b);
    size_t start = z->count;

    TRY(add_header(z, &b, type));
    size_t offsets = z->count;
    if (type == CDR_NESTED)
        bytes_repeat(z, 0, item_bytes(type, b.count));
    else
        TRY(add_simple(z, &b, type));
    bytes_repeat(z, 0, (HEADER_BYTES - z->count % HEADER_BYTES) % HEADER_BYTES);

    for (size_t i = 0; type == CDR_NESTED && i < max_size(b.count, 1); i++) {
        TRY(builder_status(z));
        memcpy((char *)z->ravel + offsets + 4 * i, &(uint32_t){z->count - start}, 4);
        TRY(add_array(z, cell_share(&view_cells(&b)[i])));
    }
    TRY(builder_status(z));
    if (z->count > UINT32_MAX)
        return too_large(z->engine);
    store_big_endian((char *)z->ravel + start + SIZE_AT, z->count - start);
    return cell_none();
}

Cell cdr_encode(Engine *engine, const Cell *array)
{
    BUILDER z = bytes_new(engine);

    TRY(add_array(&z, cell_share(array)));
    return builder_finish(&z, NULL);
}

static Cell damaged(Engine *engine)
{
    return fail(engine, DOMAIN_ERROR, "the bytes are not an array in CDR");
}

static Cell read_simple(Engine *engine, const uint8_t *items, int type, const Shape *shape)
{
    OWNED Cell z = array_new(engine, ravel_types[type], shape);
    TRY(z);
    size_t count = shape_count(shape);
    void *ravel = ravel_to_fill(&z);

    if (type == CDR_BITS)
        for (size_t i = 0; i < count; i++)
            bit_set(ravel, i, items[i / 8] >> (7 - i % 8) & 1);
    else
        memcpy(ravel, items, item_bytes(type, count));
    if (type == CDR_FLOAT || type == CDR_COMPLEX)
        for (size_t i = 0; i < item_bytes(type, count) / sizeof(double); i++)
            if (!isfinite(((double *)ravel)[i]))
                return damaged(engine);
    return array_done(engine, cell_move(&z));
}

/* Reads the array at the start of *size bytes, and sets *size to how many it takes. Items must
 * follow one another without overlapping, so the work is bounded by the size. */
static Cell read_array(Engine *engine, const uint8_t *bytes, size_t *size)
{
    TRY(check_stack(engine));
    if (*size < HEADER_BYTES || load_big_endian(bytes + SIZE_AT) > *size)
        return damaged(engine);
    *size = load_big_endian(bytes + SIZE_AT);
    size_t count = load_big_endian(bytes + COUNT_AT);
    int type = bytes[TYPE_AT];
    Shape shape = {bytes[RANK_AT]};
    size_t used = HEADER_BYTES + 4 * (size_t)shape.rank;
    if ((type > CDR_UNICODE && type != CDR_NESTED) || shape.rank > MAX_RANK ||
        used + item_bytes(type, count) > *size)
        return damaged(engine);
    for (int i = 0; i < shape.rank; i++)
        shape.axis[i] = load_big_endian(bytes + HEADER_BYTES + 4 * (size_t)i);
    if (shape_count(&shape) != count)
        return damaged(engine);
    const uint8_t *items = bytes + used;
    if (type != CDR_NESTED)
        return read_simple(engine, items, type, &shape);

    BUILDER z = builder_exact(engine, RPT_CELLS, count);
    for (size_t i = 0; i < max_size(count, 1); i++) {
        uint32_t offset;
        memcpy(&offset, items + 4 * i, sizeof offset);
        if (count == 0 && offset == 0) /* GNU APL keeps no prototype. */
            break;
        if (offset < used || offset > *size)
            return damaged(engine);
        size_t item_size = *size - offset;
        OWNED Cell item = read_array(engine, bytes + offset, &item_size);
        TRY(item);
        if (count == 0)
            return empty_of_item(engine, &shape, &item);
        builder_add(&z, cell_move(&item));
        used = offset + item_size;
    }
    return builder_finish(&z, &shape);
}

Cell cdr_decode(Engine *engine, const Cell *bytes)
{
    OWNED Cell b = as_bytes(engine, bytes);
    TRY(b);
    View view = cell_view(&b);
    return read_array(engine, view.ravel, &view.count);
}
