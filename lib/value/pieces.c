/* pieces.c: making pieces, a pack at a time. */
#include "value/pieces.h"

#include "value/loose_copy.h"

enum {
    FIRST_PACK = 256, /* Bytes for pieces. Each later pack has twice as many... */
    FULL_PACK = 3840, /* ...up to this, with which its block is 4 KiB. */
};

/* The pack that is being filled. It holds one reference of its own, and its pieces' references are
 * added when it is closed. */
typedef struct {
    Engine *engine;
    Value *pack;
    char *next, *end;
    size_t pieces;
    size_t reach; /* The most bytes in a loose copy so far. */
} Packer;

static ALWAYS_INLINE void packer_close(Packer *packer)
{
    if (!packer->pack)
        return;
    packer->pack->references += packer->pieces;
    cell_drop((Cell){TAG_ARRAY, (uintptr_t)packer->pack});
    packer->pack = NULL;
    packer->pieces = 0;
}

#define PACKER __attribute__((cleanup(packer_close))) Packer

static NOINLINE Cell pack_new(Engine *engine, size_t bytes)
{
    TRY(check_interrupt(engine));
    return vector_new(engine, RPT_INT8, bytes + PACK_SLACK);
}

/* Starts a pack with room for so many bytes. Returns none or an error. */
static ALWAYS_INLINE Cell packer_open(Packer *packer, size_t bytes)
{
    packer_close(packer);
    Cell pack = pack_new(packer->engine, bytes);
    TRY(pack);
    packer->pack = cell_value(&pack);
    packer->next = ravel_to_fill(&pack);
    packer->end = packer->next + bytes;
    return cell_none();
}

/* A piece whose items are yet to be set. Bits have a word even if there are none. */
static ALWAYS_INLINE Cell packer_take(Packer *packer, RavelType type, size_t n)
{
    size_t alignment = type == RPT_BOOL ? sizeof(uint64_t) : type_bytes(type);
    size_t bytes = type == RPT_BOOL ? ravel_bytes(type, n | !n) : n * alignment;
    size_t skipped = -(uintptr_t)packer->next & (alignment - 1);

    if (UNLIKELY(!packer->pack || skipped + bytes > (size_t)(packer->end - packer->next))) {
        size_t usual = packer->pack ? 2 * (packer->pack->count - PACK_SLACK) : FIRST_PACK;
        TRY(packer_open(packer, max_size(bytes, min_size(usual, FULL_PACK))));
        skipped = 0;
    }
    Cell piece = cell_piece(packer->pack, packer->next + skipped, type, n);
    packer->next += skipped + bytes;
    packer->pieces++;
    return piece;
}

static ALWAYS_INLINE void *piece_to_fill(const Cell *piece)
{
    return (void *)piece_view(piece).ravel;
}

static ALWAYS_INLINE bool suits_piece(RavelType type, size_t n)
{
    return n <= LONGEST_PIECE && type != RPT_COMPLEX && type != RPT_CELLS;
}

static ALWAYS_INLINE Cell packed_bits(Packer *packer, const uint64_t *bits, size_t at, size_t n)
{
    Cell z = packer_take(packer, RPT_BOOL, n);
    TRY(z);
    uint64_t *words = piece_to_fill(&z);

    words[0] = 0;
    for (size_t i = 0; i < n; i += 64)
        words[i / 64] = bits_load(bits, at + i, min_size(n - i, 64));
    return z;
}

static NOINLINE Cell lone_vector(Engine *engine, View b, size_t at, size_t n)
{
    TRY(check_interrupt(engine));
    return vector_slice(engine, &b, at, n);
}

/* vector_slice, as short text or a piece if it can be. */
static ALWAYS_INLINE Cell packed_slice(Packer *packer, const View *b, size_t at, size_t n)
{
    size_t size = type_bytes(b->type);

    if (b->type == RPT_UNICODE8 && n <= SHORT_LENGTH)
        return short_text_slice(b->ravel, b->count, at, n);
    if (!suits_piece(b->type, n))
        return lone_vector(packer->engine, *b, at, n);
    if (b->type == RPT_BOOL)
        return packed_bits(packer, b->ravel, at, n);

    Cell z = packer_take(packer, b->type, n);
    TRY(z);
    copy_loosely(piece_to_fill(&z), view_at(b, at), n * size, (b->count - at) * size >= PACK_SLACK,
                 &packer->reach);
    return z;
}

Cell pieces_between(Engine *engine, Cell *z, const View *b, size_t at, const size_t *edges,
                    size_t n)
{
    const View items = *b; /* A copy can stay in registers while the pieces are stored. */
    PACKER packer = {engine};

    for (size_t i = 0; i < n; i++, edges += 2) {
        Cell piece = packed_slice(&packer, &items, at + edges[0], edges[1] - edges[0]);
        TRY(piece);
        cell_store(&z[i], piece);
    }
    return check_interrupt(engine);
}

/* Vectors that lie end to end, and how far the cutting has got. */
typedef struct {
    const uint32_t *lengths;
    size_t step, n;
    const int32_t *places; /* Of the vectors among the results; NULL if they go in order. */
    size_t i, at;          /* The next vector, and the position of its first item. */
} Cuts;

static ALWAYS_INLINE void put_next(Cell *z, Cuts *cuts, Cell vector, size_t length)
{
    cell_store(&z[cuts->places ? (size_t)cuts->places[cuts->i] : cuts->i], vector);
    cuts->i++;
    cuts->at += length;
}

/* Makes a pack of as many of the next vectors as fit, whose items are all copied at once. */
static ALWAYS_INLINE Cell cut_pack(Packer *packer, Cell *z, const View *b, Cuts *cuts)
{
    const size_t size = type_bytes(b->type);
    const size_t first = cuts->i;
    const void *items = view_at(b, cuts->at);

    TRY(packer_open(packer, min_size((b->count - cuts->at) * size, FULL_PACK)));
    char *next = packer->next;
    while (cuts->i < cuts->n) {
        size_t length = cuts->lengths[cuts->i * cuts->step];
        if (length * size > (size_t)(packer->end - next))
            break;
        put_next(z, cuts, cell_piece(packer->pack, next, b->type, length), length);
        next += length * size;
    }
    memcpy(packer->next, items, next - packer->next);
    packer->next = next;
    packer->pieces = cuts->i - first;
    return cell_none();
}

/* The same for vectors of up to 56 bits, which take a word each. Each is read by one load, so the
 * last ones, where that would pass the end, are left. */
static ALWAYS_INLINE Cell cut_bit_pack(Packer *packer, Cell *z, const View *b, Cuts *cuts)
{
    const size_t first = cuts->i;
    const size_t end = first + min_size(cuts->n - first, FULL_PACK / sizeof(uint64_t));

    TRY(packer_open(packer, (end - first) * sizeof(uint64_t)));
    uint64_t *word = (uint64_t *)packer->next;
    for (; cuts->i < end && cuts->at + 64 <= b->count; word++) {
        size_t length = cuts->lengths[cuts->i * cuts->step];
        uint64_t bits;
        memcpy(&bits, (const char *)b->ravel + cuts->at / 8, sizeof bits);
        *word = bits >> cuts->at % 8 & (((uint64_t)1 << length) - 1);
        put_next(z, cuts, cell_piece(packer->pack, word, RPT_BOOL, length), length);
    }
    packer->next = (char *)word;
    packer->pieces = cuts->i - first;
    return cell_none();
}

static ALWAYS_INLINE Cell cut_all(Engine *engine, Cell *z, const View b, Cuts cuts)
{
    PACKER packer = {engine};
    size_t lengths = cuts.n ? cuts.lengths[0] : 0;

    /* LONGEST_PIECE is all ones, so the bitwise or of the lengths tells whether any is beyond it.
     */
    for (size_t i = 0; cuts.step && i < cuts.n; i++)
        lengths |= cuts.lengths[i];
    bool in_bulk = suits_piece(b.type, lengths) && b.type != RPT_BOOL && b.type != RPT_UNICODE8;
    while (in_bulk && cuts.i < cuts.n)
        TRY(cut_pack(&packer, z, &b, &cuts));
    while (b.type == RPT_BOOL && lengths <= 56 && cuts.i < cuts.n && cuts.at + 64 <= b.count)
        TRY(cut_bit_pack(&packer, z, &b, &cuts));
    while (cuts.i < cuts.n) {
        size_t length = cuts.lengths[cuts.i * cuts.step];
        Cell piece = packed_slice(&packer, &b, cuts.at, length);
        TRY(piece);
        put_next(z, &cuts, piece, length);
    }
    return check_interrupt(engine);
}

Cell pieces_cut(Engine *engine, Cell *z, const View *b, const uint32_t *lengths, size_t step,
                size_t n)
{
    return cut_all(engine, z, *b, (Cuts){lengths, step, n});
}

__attribute__((nonnull)) Cell pieces_dealt(Engine *engine, Cell *z, const View *b,
                                           const uint32_t *lengths, size_t step,
                                           const int32_t *places, size_t n)
{
    return cut_all(engine, z, *b, (Cuts){lengths, step, n, places});
}

/* The low bytes of an integer or a character are that item in any type that holds it. */
static ALWAYS_INLINE void widen_scalar(View *scalar, RavelType type)
{
    if (scalar->rank == 0 && scalar->type < type &&
        (type_is_integer(type) || (type_is_character(scalar->type) && type_is_character(type))))
        scalar->type = type;
}

/* Gives none if they are not for pieces_paired. */
static ALWAYS_INLINE Cell paired(Packer *packer, const Cell *a, const Cell *b)
{
    if (!cell_is_piece(a)) {
        ShortBytes left, right;
        size_t left_count = short_text_read(a, &left);
        size_t count = left_count + short_text_read(b, &right);
        if (count <= SHORT_LENGTH)
            return short_text_of(left | right << 8 * left_count, count);
    }
    View x = cell_view(a);
    View y = cell_view(b);
    if (x.type != y.type) {
        widen_scalar(&x, y.type);
        widen_scalar(&y, x.type);
    }
    size_t size = type_bytes(x.type);
    if (x.type != y.type || x.type == RPT_BOOL || (x.rank | y.rank) > 1 ||
        !suits_piece(x.type, x.count + y.count))
        return cell_none();

    Cell z = packer_take(packer, x.type, x.count + y.count);
    TRY(z);
    char *items = piece_to_fill(&z);
    copy_loosely(items, x.ravel, x.count * size, cell_is_piece(a), &packer->reach);
    copy_loosely(items + x.count * size, y.ravel, y.count * size, cell_is_piece(b), &packer->reach);
    return z;
}

size_t pieces_paired(Engine *engine, Cell *z, const Cell *a, size_t a_step, const Cell *b,
                     size_t b_step, size_t n)
{
    PACKER packer = {engine};

    for (size_t i = 0; i < n; i++) {
        Cell pair = paired(&packer, &a[i * a_step], &b[i * b_step]);
        if (cell_is_none(&pair) || cell_failed(&pair))
            return i;
        cell_store(&z[i], pair);
    }
    return n;
}
