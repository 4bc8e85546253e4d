/* lookup_tables.c: searching integers or characters from a narrow range, by a table with a slot for
 * every value. Items are first turned into offsets into the range; those outside it all get the
 * slot after the last. Also how the other ways of searching record their answers. */
#include "search/lookup.h"

enum { BYTE_FLAGS = 1 << 19 }; /* More flags than this stay in the cache only as bits. */

void store_positions(const Search *search, size_t at, const void *positions, RavelType type,
                     size_t n)
{
    ravel_copy(search->engine, search->answers, search->type, at,
               &(View){type, 1, n, &n, positions}, 0, n);
}

void search_answer(const Search *search, size_t at, uint32_t *positions, size_t n)
{
    const SearchKernels *kernels = search_kernels();
    uint64_t *bits = answers_at(search, at, RPT_BOOL, NULL);

    if (search->question == LOOKUP_FIRSTS) {
        kernels->compare_ramp(bits, positions, n, at, 1, true);
    } else if (search->question == LOOKUP_MEMBERS) {
        kernels->compare_ramp(bits, positions, n, search->haystack.count, 0, false);
    } else {
        kernels->add_origin(answers_at(search, at, RPT_INT32, positions), positions, n,
                            search->engine->io);
        if (search->type != RPT_INT32)
            store_positions(search, at, positions, RPT_INT32, n);
    }
}

/* The offsets into the range of a block of items from `at`, and how many there are. */
static size_t block_offsets(uint32_t *offsets, const View *b, size_t at, Range range)
{
    size_t n = min_size(b->count - at, SEARCH_BLOCK);
    search_kernels()->offsets[b->type](offsets, view_at(b, at), n, range);
    return n;
}

/* Filling the table would cost more than the search, so only the slots that will be read are set.
 */
void search_by_small_table(const Search *search, Range range)
{
    const SearchKernels *kernels = search_kernels();
    _Alignas(64) uint32_t items[SEARCH_BLOCK], needles[SEARCH_BLOCK];
    uint32_t table[SMALL_TABLE + 1];
    size_t n = block_offsets(items, &search->haystack, 0, range);
    size_t m = block_offsets(needles, &search->needles, 0, range);

#pragma GCC unroll 4
    for (size_t j = 0; j < m; j++)
        table[needles[j]] = n;
    kernels->write_positions(table, items, n, 0);
    kernels->read_positions(needles, table, needles, m);
    search_answer(search, 0, needles, m);
}

Cell search_by_position_table(const Search *search, Range range)
{
    const SearchKernels *kernels = search_kernels();
    size_t slots = range.high - range.low + 2;
    uint32_t absent = search->haystack.count + search->engine->io;
    _Alignas(64) uint32_t block[SEARCH_BLOCK];
    SCRATCH uint32_t *table = memory_new(search->engine, slots, sizeof *table);
    if (!table)
        return out_of_memory(search->engine);

    convert_kernels()->fill(table, &absent, sizeof absent, slots);
    /* Backwards, so that the first position of a value is the one that stays. */
    for (size_t blocks = (search->haystack.count - 1) / SEARCH_BLOCK + 1; blocks--;) {
        size_t n = block_offsets(block, &search->haystack, blocks * SEARCH_BLOCK, range);
        kernels->write_positions(table, block, n, blocks * SEARCH_BLOCK + search->engine->io);
        TRY(check_interrupt(search->engine));
    }
    for (size_t at = 0; at < search->needles.count; at += SEARCH_BLOCK) {
        size_t n = block_offsets(block, &search->needles, at, range);
        kernels->read_positions(answers_at(search, at, RPT_INT32, block), table, block, n);
        if (search->type != RPT_INT32)
            store_positions(search, at, block, RPT_INT32, n);
        TRY(check_interrupt(search->engine));
    }
    return cell_none();
}

Cell search_by_flag_table(const Search *search, Range range)
{
    const SearchKernels *kernels = search_kernels();
    bool firsts = search->question == LOOKUP_FIRSTS;
    size_t values = range.high - range.low + 1;
    bool packed =
        values > min_size(BYTE_FLAGS, 32 * (search->haystack.count + search->needles.count));
    _Alignas(64) uint32_t block[SEARCH_BLOCK];
    SCRATCH char *table = memory_zeroed(search->engine, (packed ? values / 8 : values) + 8, 1);
    if (!table)
        return out_of_memory(search->engine);

    if (firsts)
        memset(search->answers, 0, ravel_bytes(RPT_BOOL, search->needles.count));
    /* Once every value has been seen, the rest of the haystack adds nothing. */
    for (size_t at = 0, seen = 0; at < search->haystack.count && seen < values;
         at += SEARCH_BLOCK) {
        size_t n = block_offsets(block, &search->haystack, at, range);
        kernels->write_flags(firsts ? answers_at(search, at, RPT_BOOL, NULL) : NULL, table, packed,
                             block, n);
        TRY(check_interrupt(search->engine));
        while (!packed && table[seen])
            seen++;
    }
    for (size_t at = 0; !firsts && at < search->needles.count; at += SEARCH_BLOCK) {
        size_t n = block_offsets(block, &search->needles, at, range);
        kernels->read_flags(answers_at(search, at, RPT_BOOL, NULL), table, packed, block, n);
        TRY(check_interrupt(search->engine));
    }
    return cell_none();
}
