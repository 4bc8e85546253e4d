/* item_hash.c: text whose characters all fit 8 bits is hashed as bytes, sixteen at a time, however
 * it is stored. Any other array is hashed an item at a time, by a code that does not depend on
 * storage: the integer, the code point, the square of the grid, or the hash of a nested item. */
#include "search/item_hash.h"

#include "search/records.h"

static uint64_t code_of_number(ItemHasher *hasher, Complex number)
{
    if (!hasher->tolerant) {
        hasher->met_float = true;
        return 0;
    }
    /* A norm, so that numbers within tolerance of each other have sizes that nearly are. */
    double size = 0.5 * fabs(creal(number)) + 0.3819660112501051 * fabs(cimag(number));
    Grid grid = hasher->grid;
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    uint64_t position = grid_position(grid, bits);

    if (grid_near_line(grid, position)) {
        if (hasher->crossings >> hasher->near_lines % 64 & 1)
            position = grid_across(grid, position);
        hasher->near_lines++;
    }
    return grid_tag(grid, position);
}

static ALWAYS_INLINE uint64_t code_of_packed(ItemHasher *hasher, const View *b, size_t i)
{
    if (type_is_character(b->type))
        return view_character(b, i);
    if (type_is_integer(b->type) && !hasher->tolerant)
        return view_integer(b, i);
    return code_of_number(hasher, b->type == RPT_COMPLEX ? ((const Complex *)b->ravel)[i]
                                                         : view_real(b, i));
}

static inline uint64_t with_bytes(uint64_t hash, ShortBytes bytes)
{
    return hash_mix(hash, (uint64_t)bytes, (uint64_t)(bytes >> 64));
}

/* For at least 16 bytes. The last piece is loaded so as to end with the text, and shifted down. */
static uint64_t hash_bytes(uint64_t hash, const uint8_t *text, size_t n)
{
    ShortBytes bytes;
    size_t at = 0;

    for (; at + sizeof bytes < n; at += sizeof bytes) {
        memcpy(&bytes, text + at, sizeof bytes);
        hash = with_bytes(hash, bytes);
    }
    memcpy(&bytes, text + n - sizeof bytes, sizeof bytes);
    return with_bytes(hash, bytes >> 8 * (at + sizeof bytes - n));
}

/* The same hash for 8-bit characters of any number, in any storage. */
static NOINLINE uint64_t hash_as_bytes(uint64_t hash, View b)
{
    for (size_t at = 0; at == 0 || at < b.count; at += sizeof(ShortBytes)) {
        ShortBytes bytes = 0;
        for (size_t i = min_size(at + sizeof bytes, b.count); i-- > at;)
            bytes = bytes << 8 | (b.type == RPT_CELLS ? cell_character_of(view_cells(&b) + i)
                                                      : view_character(&b, i));
        hash = with_bytes(hash, bytes);
    }
    return hash;
}

/* Multiplying carries a code only upwards, so the rotation brings the top bits down again. */
static inline uint64_t with_code(uint64_t hash, uint64_t code)
{
    return ((hash << 26 | hash >> 38) ^ code) * 0x9E3779B97F4A7C15;
}

/* For integers or characters, of a type that is a constant. */
static ALWAYS_INLINE uint64_t hash_exact(uint64_t start, View b, RavelType type)
{
    uint64_t hash = start;
    uint64_t all = 0;

    b.type = type;
    /* The end of a short vector would be a mispredicted branch. So the items go four at a time,
     * and the steps that are beyond the end are made but not kept. */
    for (size_t first = 0; first < b.count; first += 4) {
#pragma GCC unroll 4
        for (size_t i = first; i < first + 4; i++) {
            uint64_t code = view_integer(&b, min_size(i, b.count - 1));
            all |= code;
            hash ^= (hash ^ with_code(hash, code)) & -(uint64_t)(i < b.count);
        }
    }
    return type_is_character(type) && all <= UINT8_MAX ? hash_as_bytes(start, b) : hash;
}

static NOINLINE uint64_t hash_cells(ItemHasher *hasher, uint64_t start, View b)
{
    uint64_t hash = start;
    bool are_bytes = true;

    if (!comparison_may_go_on(&hasher->comparison))
        return 0;
    for (const Cell *item = view_cells(&b); item < view_cells(&b) + b.count; item++) {
        are_bytes &= cell_item_type(item) == RPT_UNICODE8;
        hash = with_code(hash, hash_item(hasher, item));
    }
    return are_bytes ? hash_as_bytes(start, b) : hash;
}

uint64_t hash_item_slowly(ItemHasher *hasher, const Cell *item)
{
    View b = cell_view(item);
    if (cell_is_namespace(item))
        return hash_namespace(hasher, item);
    if (cell_is_simple_scalar(item))
        return code_of_packed(hasher, &b, 0);
    if (b.count >= LONG_ITEM && !comparison_may_go_on(&hasher->comparison))
        return 0;

    /* For a vector this is what hash_item starts a short text from. */
    uint64_t hash = (b.count << 32) + (view_columns(&b) - b.count) * 17 + (b.rank ^ 1);
    if (b.count == 0)
        return with_bytes(hash, 0);
    switch (hasher->tolerant && type_is_integer(b.type) ? RPT_FLOAT64 : b.type) {
    case RPT_UNICODE8:
        return b.count >= sizeof(ShortBytes) ? hash_bytes(hash, b.ravel, b.count)
                                             : hash_as_bytes(hash, b);
    case RPT_UNICODE16:
        return hash_exact(hash, b, RPT_UNICODE16);
    case RPT_INT8:
        return hash_exact(hash, b, RPT_INT8);
    case RPT_INT16:
        return hash_exact(hash, b, RPT_INT16);
    case RPT_INT32:
        return hash_exact(hash, b, RPT_INT32);
    case RPT_CELLS:
        return hash_cells(hasher, hash, b);
    case RPT_FLOAT64:
    case RPT_COMPLEX:
        for (size_t i = 0; i < b.count; i++)
            hash = with_code(hash, code_of_packed(hasher, &b, i));
        return hash;
    default:
        return hash_exact(hash, b, b.type);
    }
}
