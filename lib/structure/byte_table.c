/* byte_table.c: indexing a table of bytes by many bytes, as in a change of case. The gather kernel
 * holds only short tables in registers. A ByteMap holds any, and skips the parts that are uniform.
 */
#include "kernel/search.h"
#include "structure/shared_moves.h"

bool gather_by_byte_map(void *z, const uint8_t *table, const Indices *indices)
{
    enum { BLOCK = 16 * SEARCH_BLOCK };
    const SearchKernels *kernels = search_kernels_for(indices->count / 16);
    int64_t end = (int64_t)min_size(indices->origin + indices->length, INT8_MAX + 1);
    ByteMap plain, relative;

    byte_map_clear(&plain, table[0], false);
    byte_map_clear(&relative, table[0] - indices->origin, true);
    for (int64_t i = indices->origin; i < end; i++) {
        byte_map_set(&plain, i, table[i - indices->origin]);
        byte_map_set(&relative, i, table[i - indices->origin] - i);
    }
    bool is_relative = __builtin_popcount(relative.rows) < __builtin_popcount(plain.rows);

    for (size_t at = 0; at < indices->count; at += BLOCK) {
        const uint8_t *part = (const uint8_t *)indices->items + at;
        size_t n = min_size(indices->count - at, BLOCK);
        Range range = convert_kernels()->range[RPT_INT8](part, n);
        if (range.low < indices->origin || range.high >= end)
            return false;
        kernels->map_bytes((uint8_t *)z + at, is_relative ? &relative : &plain, part, n);
    }
    return true;
}
