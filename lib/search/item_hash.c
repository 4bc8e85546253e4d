/* item_hash.c: an array is hashed sixteen items at a time. The low bytes of their codes make two
 * words and the rest is mixed in apart, so that 8-bit text needs only to be loaded. */
#include "search/item_hash.h"

static uint64_t code_of_number(ItemHasher *hasher, Complex number)
{
    if (!hasher->tolerant) {
        hasher->met_float = true;
        return 0;
    }
    /* A norm, so that numbers within tolerance of each other have sizes that nearly are. */
    double size = 0.5 * fabs(creal(number)) + 0.3819660112501051 * fabs(cimag(number));
    Cell bits = cell_float(size);
    Grid grid = hasher->grid;
    uint64_t position = grid_position(grid, *(const uint64_t *)cell_view(&bits).ravel);

    if (grid_near_line(grid, position) && hasher->crossings >> hasher->near_lines++ % 64 & 1)
        position = grid_across(grid, position);
    return (uint64_t)grid_tag(grid, position) << 8;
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

static uint64_t hash_text(uint64_t hash, const uint8_t *text, size_t n)
{
    ShortBytes bytes = 0;
    size_t at = 0;

    for (; at + 16 < n; at += 16) {
        memcpy(&bytes, text + at, 16);
        hash = hash_mix(hash, (uint64_t)bytes, (uint64_t)(bytes >> 64));
    }
    memcpy(&bytes, text + n - 16, 16);
    bytes >>= 8 * (at + 16 - n);
    return hash_mix(hash, (uint64_t)bytes, (uint64_t)(bytes >> 64));
}

uint64_t hash_item_slowly(ItemHasher *hasher, const Cell *item)
{
    View b = cell_view(item);
    if (cell_is_simple_scalar(item))
        return code_of_packed(hasher, &b, 0);

    uint64_t hash = (b.count << 32) + (view_columns(&b) - b.count) * 17 + (b.rank ^ 1);
    if (b.type == RPT_UNICODE8 && b.count >= 16)
        return hash_text(hash, b.ravel, b.count);
    if (b.type == RPT_CELLS && !comparison_may_go_on(&hasher->comparison))
        return 0;

    size_t i = 0;
    do {
        uint64_t words[2] = {0, 0};
        for (size_t end = min_size(i + 16, b.count); i < end; i++) {
            uint64_t code = b.type == RPT_CELLS ? hash_item(hasher, view_cells(&b) + i)
                                                : code_of_packed(hasher, &b, i);
            words[i / 8 % 2] |= (code & 0xFF) << i % 8 * 8;
            hash = code >> 8 ? hash_mix(hash, code, i) : hash;
        }
        hash = hash_mix(hash, words[0], words[1]);
    } while (i < b.count);
    return hash;
}
