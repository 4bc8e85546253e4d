/* lookup_bytes.c: searching where the haystack has at most 256 possible values, so that its table
 * can be held in registers. Wider items are first turned into bytes: their offsets into its range.
 */
#include "kernel/gather.h"
#include "search/lookup.h"
#include "search/translate.h"
#include "value/argument.h"

/* The different bytes of a haystack, in the order in which they first occur, and where that is. */
typedef struct {
    ByteSet set;
    size_t count;
    uint8_t bytes[256];
    size_t positions[256];
} Alphabet;

/* So many bytes take a kernel as long as one wider item does. */
static const SearchKernels *kernels_for_bytes(const View *b)
{
    enum { BYTES_IN_ITEM = 16 };
    return search_kernels_for(b->count / BYTES_IN_ITEM);
}

/* Takes in n bytes, of which the first is at position `at`. */
static void add_to_alphabet(Alphabet *alphabet, const uint8_t *bytes, size_t at, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        if (!byte_set_has(&alphabet->set, bytes[i])) {
            byte_set_add(&alphabet->set, bytes[i]);
            alphabet->bytes[alphabet->count] = bytes[i];
            alphabet->positions[alphabet->count++] = at + i;
        } else if (at + i > 256) { /* By now few are new, so it pays to skip ahead. */
            i += search_kernels()->first_outside_set(&alphabet->set, bytes + i, n - i) - 1;
        }
    }
}

/* Sets *bytes to the next items of b as bytes, in the room or where they are, and counts them. */
static size_t next_bytes(const uint8_t **bytes, uint8_t *room, const View *b, size_t at,
                         Range range)
{
    _Alignas(64) uint32_t offsets[SEARCH_BLOCK];
    size_t n = min_size(b->count - at, SEARCH_BLOCK);

    if (type_bytes(b->type) == 1) {
        *bytes = view_at(b, at);
        return min_size(b->count - at, STINT);
    }
    search_kernels()->offsets[b->type](offsets, view_at(b, at), n, range);
    convert_kernels()->convert[RPT_UNICODE8][RPT_UNICODE32](room, offsets, n);
    *bytes = room;
    return n;
}

static Cell read_alphabet(Engine *engine, Alphabet *alphabet, const View *b, Range range)
{
    _Alignas(64) uint8_t room[SEARCH_BLOCK];
    const uint8_t *bytes;

    alphabet->set = (ByteSet){0};
    alphabet->count = 0;
    for (size_t at = 0, n; at < b->count; at += n) {
        n = next_bytes(&bytes, room, b, at, range);
        add_to_alphabet(alphabet, bytes, at, n);
        TRY(check_interrupt(engine));
    }
    return cell_none();
}

/* The answer for each byte. A map serves if they all fit a byte; else they are gathered. */
typedef struct {
    bool are_bytes;
    ByteMap map;
    int64_t wide[256]; /* Room for them in the type of the answers, from byte 128 round to 127. */
} Positions;

static void list_positions(Positions *z, const Search *search, const Alphabet *alphabet)
{
    int io = search->engine->io;
    size_t absent = search->haystack.count + io;

    z->are_bytes = absent <= UINT8_MAX;
    if (z->are_bytes)
        byte_map_clear(&z->map, absent, false);
    else
        convert_kernels()->fill(z->wide, &absent, type_bytes(search->type), 256);
    for (size_t i = 0; i < alphabet->count; i++) {
        if (z->are_bytes)
            byte_map_set(&z->map, alphabet->bytes[i], alphabet->positions[i] + io);
        else
            ravel_store_integer(z->wide, search->type, alphabet->bytes[i] ^ 128,
                                alphabet->positions[i] + io);
    }
}

static void answer_positions(const Search *search, const Positions *positions, const uint8_t *bytes,
                             size_t at, size_t n)
{
    size_t size = type_bytes(search->type);
    uint8_t *z = (uint8_t *)search->answers + at * size;

    if (!positions->are_bytes) {
        gather_kernels()->gather(z, positions->wide, &(Indices){bytes, RPT_INT8, n, INT8_MIN, 256},
                                 size);
    } else if (size == 1) {
        kernels_for_bytes(&search->needles)->map_bytes(z, &positions->map, bytes, n);
    } else {
        _Alignas(64) uint8_t block[SEARCH_BLOCK];
        for (size_t done = 0; done < n; done += SEARCH_BLOCK) {
            size_t part = min_size(n - done, SEARCH_BLOCK);
            kernels_for_bytes(&search->needles)
                ->map_bytes(block, &positions->map, bytes + done, part);
            convert_kernels()->convert[RPT_UNICODE16][RPT_UNICODE8](z + done * size, block, part);
        }
    }
}

Cell search_bytes(const Search *search, Range range)
{
    _Alignas(64) uint8_t room[SEARCH_BLOCK];
    const uint8_t *bytes;
    Alphabet alphabet;
    Positions positions;

    TRY(read_alphabet(search->engine, &alphabet, &search->haystack, range));
    if (search->question == LOOKUP_FIRSTS) {
        memset(search->answers, 0, ravel_bytes(RPT_BOOL, search->needles.count));
        for (size_t i = 0; i < alphabet.count; i++)
            bit_set(search->answers, alphabet.positions[i], 1);
        return cell_none();
    }
    if (search->question == LOOKUP_POSITIONS)
        list_positions(&positions, search, &alphabet);
    for (size_t at = 0, n; at < search->needles.count; at += n) {
        n = next_bytes(&bytes, room, &search->needles, at, range);
        if (search->question == LOOKUP_POSITIONS)
            answer_positions(search, &positions, bytes, at, n);
        else
            kernels_for_bytes(&search->needles)
                ->bytes_in_set((uint64_t *)search->answers + at / 64, &alphabet.set, bytes, n);
        TRY(check_interrupt(search->engine));
    }
    return cell_none();
}

/* Fills both maps from bytes to the items of x: the plain one, and the one of differences. Bytes
 * for which x has no item are left out of `valid`. */
static Cell make_maps(Engine *engine, ByteMap maps[2], ByteSet *valid, const View *x, const View *y)
{
    const uint8_t *items = x->ravel;
    bool has_default = x->count > y->count;
    Alphabet alphabet;

    TRY(read_alphabet(engine, &alphabet, y, (Range){0}));
    memset(valid, 0, sizeof *valid);
    byte_map_clear(&maps[0], has_default ? items[y->count] : 0, false);
    byte_map_clear(&maps[1], 0, true);
    for (int byte = 0; has_default && byte < 256; byte++)
        if (!byte_set_has(&alphabet.set, byte)) {
            byte_set_add(valid, byte);
            byte_map_set(&maps[1], byte, items[y->count] - byte);
        }
    for (size_t i = 0; i < alphabet.count && alphabet.positions[i] < x->count; i++) {
        uint8_t byte = alphabet.bytes[i];
        byte_set_add(valid, byte);
        byte_map_set(&maps[0], byte, items[alphabet.positions[i]]);
        byte_map_set(&maps[1], byte, items[alphabet.positions[i]] - byte);
    }
    return cell_none();
}

Cell translate(Engine *engine, const Cell *to, const Cell *from, const Cell *b)
{
    View x = cell_view(to);
    View y = cell_view(from);
    View items = cell_view(b);
    ByteMap maps[2];
    ByteSet valid;

    if (x.rank != 1 || type_bytes(x.type) != 1 || y.rank != 1 || y.type != items.type ||
        !is_worth_translating(&items))
        return cell_none();
    TRY(make_maps(engine, maps, &valid, &x, &y));
    const ByteMap *map = &maps[__builtin_popcount(maps[1].rows) < __builtin_popcount(maps[0].rows)];
    bool is_total = x.count > y.count; /* Even a byte that is not found has an item. */
    OWNED Cell z = array_like(engine, x.type, &items);
    TRY(z);
    for (size_t at = 0; at < items.count; at += 16 * SEARCH_BLOCK) {
        size_t n = min_size(items.count - at, 16 * SEARCH_BLOCK);
        if (!is_total &&
            kernels_for_bytes(&items)->first_outside_set(&valid, view_at(&items, at), n) < n)
            return cell_none();
        kernels_for_bytes(&items)->map_bytes((uint8_t *)ravel_to_fill(&z) + at, map,
                                             view_at(&items, at), n);
        TRY(check_interrupt(engine));
    }
    return cell_move(&z);
}
