/* pieces.c: copying a vector of random length costs a mispredicted branch, which is more than the
 * copy. So every piece is copied in as many units of 16 bytes as the longest needs, and a shorter
 * one copies its last unit over again. */
#include "value/pieces.h"

#include "value/allocate.h"
#include "value/short_text.h"

enum { UNIT = 16, MOST_UNITS = 12 };

/* Blocks that were freed together lie evenly spaced on their list. Following it waits for memory at
 * every step, so the block that is likely to come several steps later is fetched now. */
static ALWAYS_INLINE Cell piece_new(Engine *engine, RavelType type, size_t count)
{
    enum { AHEAD = 12 };
    Cell z = value_allocate(engine, type, 1, &count, count, count);
    TRY(z);
    Block block = value_block(cell_value(&z));

    if (block.bytes <= HEAP_TINY) {
        uintptr_t next = (uintptr_t)engine->heap.free_lists[block.bytes / BLOCK_UNIT];
        uintptr_t later = next + AHEAD * (next - (uintptr_t)block.start);
        __builtin_prefetch((void *)later, 1);
        __builtin_prefetch((void *)(later + 63), 1);
    }
    return z;
}

/* 0 if the pieces are bits, or long enough to be copied as usual. */
static size_t units_for(RavelType type, size_t longest)
{
    size_t units = (longest * type_bytes(type) + UNIT - 1) / UNIT;
    return units <= MOST_UNITS ? units : 0;
}

/* Copies the bytes that end at b to those that end at z. If there are fewer than a unit, some
 * before them are read and overwritten too. */
static ALWAYS_INLINE void copy_backwards(char *z, const char *b, size_t bytes, size_t units)
{
    size_t furthest = max_size(bytes, UNIT);

    for (size_t k = 1; k <= units; k++) {
        size_t back = min_size(k * UNIT, furthest);
        memcpy(z - back, b - back, UNIT);
    }
}

/* An ordinary array has its header before its items, so reading back into that is safe. */
static ALWAYS_INLINE bool follows_header(const Cell *piece)
{
    return piece->head == TAG_ARRAY && !cell_value(piece)->has_store;
}

/* It goes from the last piece to the first, so each covers what the one after it spilt. */
Cell pieces_joined(Engine *engine, const Cell *pieces, size_t n, size_t total, size_t longest)
{
    RavelType type = cell_view(pieces).type;
    size_t size = type_bytes(type);
    size_t units = units_for(type, longest);
    Cell z = vector_new(engine, type, total);
    TRY(z);
    char *ravel = ravel_to_fill(&z);

    for (size_t i = n, end = total; i-- > 0;) {
        View piece = cell_view(&pieces[i]);
        size_t bytes = piece.count * size;
        /* Short text stands in its Cell, just after the Cell of the piece before. */
        bool may_read_back =
            follows_header(&pieces[i]) || (cell_is_short_text(&pieces[i]) && i > 0);
        if (LIKELY(units && may_read_back && end * size >= UNIT))
            copy_backwards(ravel + end * size, (const char *)piece.ravel + bytes, bytes, units);
        else if (size)
            memcpy(ravel + end * size - bytes, piece.ravel, bytes);
        else if (piece.count)
            convert_kernels()->copy_bits((uint64_t *)ravel, end - piece.count, piece.ravel, 0,
                                         piece.count);
        end -= piece.count;
    }
    return z;
}

/* A new array's ravel fills whole units, so there is room for the last. */
static ALWAYS_INLINE void copy_forwards(char *z, const char *b, size_t bytes, size_t units)
{
    size_t last = (max_size(bytes, 1) - 1) / UNIT * UNIT;

    for (size_t k = 0; k < units; k++) {
        size_t at = min_size(k * UNIT, last);
        memcpy(z + at, b + at, UNIT);
    }
}

static ALWAYS_INLINE Cell piece_at(Engine *engine, const View *b, size_t at, size_t n, size_t units)
{
    size_t size = type_bytes(b->type);

    if (b->type == RPT_UNICODE8 && n <= SHORT_LENGTH)
        return short_text_slice(b->ravel, b->count, at, n);
    bool has_slack = (at + n) * size + UNIT <= b->count * size;
    if (UNLIKELY(b->type == RPT_BOOL ? n - 1 >= 64 : !units || !has_slack))
        return vector_slice(engine, b, at, n);
    Cell z = piece_new(engine, b->type, n);
    TRY(z);
    if (b->type == RPT_BOOL)
        *(uint64_t *)ravel_to_fill(&z) = bits_load(b->ravel, at, n);
    else
        copy_forwards(ravel_to_fill(&z), (const char *)b->ravel + at * size, n * size, units);
    return z;
}

Cell pieces_cut(Engine *engine, Cell *z, const View *b, const uint32_t *lengths, size_t step,
                size_t n)
{
    const View items = *b;
    uint32_t longest = lengths[0];

    for (size_t i = 0; step && i < n; i++)
        longest = lengths[i * step] > longest ? lengths[i * step] : longest;
    size_t units = items.type == RPT_CELLS ? 0 : units_for(items.type, max_size(longest, 1));
    for (size_t i = 0, at = 0; i < n; i++) {
        size_t length = lengths[i * step];
        TRY(check_interrupt(engine));
        Cell piece = piece_at(engine, &items, at, length, units);
        TRY(piece);
        cell_store(&z[i], piece);
        at += length;
    }
    return cell_none();
}

typedef struct {
    View rows;
    size_t width, at; /* The width is 0 for a pack that is passed over. */
} Pack;

Cell pieces_dealt(Engine *engine, Cell *z, const Cell *arrays, size_t pack_count,
                  const int32_t *pack_of, size_t n)
{
    SCRATCH Pack *packs = memory_new(engine, pack_count, sizeof *packs);
    size_t widest = 0;

    if (!packs)
        return out_of_memory(engine);
    for (size_t k = 0; k < pack_count; k++) {
        View rows = cell_view(&arrays[k]);
        packs[k] = (Pack){rows, rows.rank == 2 ? rows.shape[1] : 0, 0};
        widest = max_size(widest, packs[k].width * type_bytes(rows.type));
    }
    size_t units = units_for(RPT_INT8, widest);
    for (size_t i = 0; i < n; i++) {
        Pack *pack = &packs[pack_of[i]];
        if (pack->width == 0)
            continue;
        Cell piece = piece_at(engine, &pack->rows, pack->at, pack->width, units);
        TRY(piece);
        cell_store(&z[i], piece);
        pack->at += pack->width;
    }
    return cell_none();
}

/* a,b for two arrays with headers. The copies spill into the new header, so that is put back. */
static ALWAYS_INLINE Cell paired_arrays(Engine *engine, const View *a, const View *b, size_t units)
{
    size_t count = a->count + b->count;
    size_t size = type_bytes(a->type);
    Cell z = piece_new(engine, a->type, count);
    TRY(z);
    char *ravel = ravel_to_fill(&z);
    char header_end[UNIT];

    memcpy(header_end, ravel - UNIT, UNIT);
    copy_backwards(ravel + count * size, view_at(b, b->count), b->count * size, units);
    copy_backwards(ravel + a->count * size, view_at(a, a->count), a->count * size, units);
    memcpy(ravel - UNIT, header_end, UNIT);
    return z;
}

/* None if they are not for pieces_paired. *units grows to suit the longest so far. */
static ALWAYS_INLINE Cell paired(Engine *engine, const Cell *a, const Cell *b, size_t *units)
{
    ShortBytes left, right;
    size_t left_count = short_text_read(a, &left);
    size_t count = left_count + short_text_read(b, &right);

    if (count <= SHORT_LENGTH)
        return short_text_of(left | right << 8 * left_count, count);
    View x = cell_view(a);
    View y = cell_view(b);
    size_t size = type_bytes(x.type);
    size_t needed = (max_size(x.count, y.count) * size + UNIT - 1) / UNIT;
    if (x.type != y.type || x.type == RPT_CELLS || !size || (x.rank | y.rank) > 1 ||
        needed > MOST_UNITS)
        return cell_none();
    *units = max_size(*units, needed);
    if (follows_header(a) && follows_header(b))
        return paired_arrays(engine, &x, &y, *units);

    Cell z = vector_new(engine, x.type, x.count + y.count);
    TRY(z);
    memcpy(ravel_to_fill(&z), x.ravel, x.count * size);
    memcpy((char *)ravel_to_fill(&z) + x.count * size, y.ravel, y.count * size);
    return z;
}

size_t pieces_paired(Engine *engine, Cell *z, const Cell *a, size_t a_step, const Cell *b,
                     size_t b_step, size_t n)
{
    size_t units = 1;

    for (size_t i = 0; i < n; i++) {
        prefetch_later_item(a, i, n * a_step);
        prefetch_later_item(b, i, n * b_step);
        Cell pair = paired(engine, &a[i * a_step], &b[i * b_step], &units);
        if (cell_is_none(&pair) || cell_failed(&pair))
            return i;
        cell_store(&z[i], pair);
    }
    return n;
}

Cell piece_of_vector(Engine *engine, const Cell *b, size_t at, size_t n)
{
    enum { UNITS = 4 };
    View items = cell_view(b);
    size_t bytes = n * type_bytes(items.type);

    if (items.type == RPT_UNICODE8 && n <= SHORT_LENGTH)
        return short_text_slice(items.ravel, items.count, at, n);
    if (!follows_header(b) || items.type == RPT_BOOL || items.type == RPT_CELLS ||
        bytes > UNITS * UNIT)
        return vector_slice(engine, &items, at, n);
    View part = {items.type, 1, n, &n, view_at(&items, at)};
    View nothing = {items.type, 1, 0, NULL, part.ravel};
    return paired_arrays(engine, &nothing, &part, UNITS);
}
