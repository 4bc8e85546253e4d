/* lookup_tables.c: searching integers or characters from a narrow range, by a table with a slot for
 * every value. Items are first turned into offsets into the range; those outside it all get the
 * slot after the last. Also how the other ways of searching record their answers.
 *
 * Threads share the needles. If the table is small they share the haystack too: each fills a table
 * of its own, and those are then merged. A large table of positions is instead cut into parts, and
 * the items are dealt out to those. */
#include "kernel/deal.h"
#include "search/dealing.h"
#include "search/lookup.h"
#include "search/offsets.h"

enum {
    BYTE_FLAGS = 1 << 19, /* More flags than this stay in the cache only as bits. */
    ITEM_WORK = 16,
};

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

/* A table for each chunk of the haystack. Once they are merged, each also has what is in those
 * before it, so the last is for the whole haystack. */
typedef struct {
    const Search *search;
    Range range;
    bool packed; /* Flags are bits, and not bytes. */
    size_t bytes;
    Split haystack;
    char *memory;
} Tables;

static void *table_of(const Tables *tables, size_t chunk)
{
    return tables->memory + chunk * tables->bytes;
}

/* Allocates tables of at least `bytes`: several, if merging them is little beside filling them. */
static bool allocate_tables(Tables *tables, size_t bytes)
{
    Engine *engine = tables->search->engine;
    size_t n = tables->search->haystack.count;

    tables->bytes = (bytes / 64 + 1) * 64;
    if (is_worth_threads(n * ITEM_WORK)) {
        size_t most = max_size(4 * n / tables->bytes, 1);
        tables->haystack = split_among_threads(n, n * ITEM_WORK, CHUNK_ITEMS);
        if (tables->haystack.chunks <= most)
            tables->memory = memory_new(engine, tables->haystack.chunks, tables->bytes);
    }
    if (!tables->memory) {
        tables->haystack = (Split){n, n, 1, 1};
        tables->memory = memory_new(engine, 1, tables->bytes);
    }
    return tables->memory != NULL;
}

static void tables_release(Tables *tables)
{
    memory_free(tables->memory);
}

#define TABLES __attribute__((cleanup(tables_release))) Tables

/* The offsets of the block of a chunk from `at`, and how many there are. */
static size_t chunk_offsets(uint32_t *offsets, const View *b, Chunk chunk, size_t at, Range range)
{
    View before_end = {b->type, 1, chunk.at + chunk.n, NULL, b->ravel};
    return block_offsets(offsets, &before_end, at, range);
}

/* The chunks are of the bytes of a table. */
static void merge_tables(Tables *tables, ChunkTask *merge)
{
    size_t work = tables->bytes * tables->haystack.chunks;

    if (tables->haystack.chunks > 1)
        share_out(NULL, split_work(tables->bytes, 4 * work, 64), merge, tables);
}

static Cell answer_needles(Tables *tables, ChunkTask *answer)
{
    Engine *engine = tables->search->engine;
    size_t n = tables->search->needles.count;

    share_out(engine, split_if_worthwhile(n, n * ITEM_WORK, CHUNK_ITEMS), answer, tables);
    return check_interrupt(engine);
}

static void mark_absent(const Search *search, uint32_t *slots, size_t n)
{
    uint32_t absent = search->haystack.count + search->engine->io;
    convert_kernels()->fill(slots, &absent, sizeof absent, n);
}

static bool write_positions(void *context, Chunk chunk)
{
    const Tables *tables = context;
    const Engine *engine = tables->search->engine;
    uint32_t *table = table_of(tables, chunk.index);
    _Alignas(64) uint32_t block[SEARCH_BLOCK];

    mark_absent(tables->search, table, tables->bytes / sizeof *table);
    /* Backwards, so that the first position of a value is the one that stays. */
    for (size_t blocks = (chunk.n - 1) / SEARCH_BLOCK + 1; blocks-- && !engine->interrupted;) {
        size_t at = chunk.at + blocks * SEARCH_BLOCK;
        size_t n = chunk_offsets(block, &tables->search->haystack, chunk, at, tables->range);
        search_kernels()->write_positions(table, block, n, at + engine->io);
    }
    return true;
}

static bool merge_positions(void *context, Chunk bytes)
{
    const Tables *tables = context;
    size_t end = (bytes.at + bytes.n) / sizeof(uint32_t);

    for (size_t k = 1; k < tables->haystack.chunks; k++) {
        const uint32_t *earlier = table_of(tables, k - 1);
        uint32_t *table = table_of(tables, k);
        for (size_t i = bytes.at / sizeof *table; i < end; i++)
            table[i] = min_size(table[i], earlier[i]);
    }
    return true;
}

static bool read_positions(void *context, Chunk chunk)
{
    const Tables *tables = context;
    const Search *search = tables->search;
    const uint32_t *table = table_of(tables, tables->haystack.chunks - 1);
    _Alignas(64) uint32_t block[SEARCH_BLOCK];

    for (size_t at = chunk.at; at < chunk.at + chunk.n; at += SEARCH_BLOCK) {
        size_t n = chunk_offsets(block, &search->needles, chunk, at, tables->range);
        search_kernels()->read_positions(answers_at(search, at, RPT_INT32, block), table, block, n);
        if (search->type != RPT_INT32)
            store_positions(search, at, block, RPT_INT32, n);
        if (search->engine->interrupted)
            return false;
    }
    return true;
}

/* One table of positions, in parts of 2 to the power `shift` slots. */
typedef struct {
    const Tables *tables;
    int shift;
    uint64_t *entries;
    Dealing dealing;
} Parts;

static const void *entries_of_block(const void *context, uint32_t *bins, void *room, size_t at,
                                    size_t n)
{
    const Parts *parts = context;
    const Search *search = parts->tables->search;
    _Alignas(64) uint32_t offsets[DEAL_BLOCK];

    search_kernels()->offsets[search->haystack.type](offsets, view_at(&search->haystack, at), n,
                                                     parts->tables->range);
    /* With `low` one part up, the first part is bin 0. */
    deal_kernels()->number_32(bins, (const int32_t *)offsets, n,
                              (KeyBins){1 << parts->shift, INT32_MAX, parts->shift});
    if (room)
        deal_kernels()->make_entries(room, offsets, n, at + search->engine->io);
    return room;
}

static bool write_part(void *context, Chunk slots)
{
    const Parts *parts = context;
    const uint32_t *start = &parts->dealing.starts[slots.index];
    uint32_t *table = table_of(parts->tables, 0);

    mark_absent(parts->tables->search, table + slots.at, slots.n);
    for (const uint64_t *first = parts->entries + start[0], *entry = parts->entries + start[1];
         entry > first; entry--)
        table[entry[-1] >> 32] = (uint32_t)entry[-1];
    return true;
}

/* False if it declines. */
static bool write_positions_in_parts(const Tables *tables, size_t slots)
{
    Engine *engine = tables->search->engine;
    size_t n = tables->search->haystack.count;

    if (tables->haystack.chunks > 1 || !is_worth_threads(tables->bytes))
        return false;
    SCRATCH uint64_t *entries = memory_new(engine, n, sizeof *entries);
    Parts parts = {tables, 0, entries};
    while (slots >> parts.shift >= MOST_CHUNKS)
        parts.shift++;
    size_t count = ((slots - 1) >> parts.shift) + 1;
    Split split = {slots, (size_t)1 << parts.shift, count, (int)min_size(count, thread_count())};
    parts.dealing = (Dealing){entries_of_block, &parts, n, sizeof *entries, count};
    return entries && deal_into_bins(engine, &parts.dealing, entries) &&
           share_out(engine, split, write_part, &parts);
}

Cell search_by_position_table(const Search *search, Range range)
{
    size_t slots = range.high - range.low + 2;
    TABLES tables = {search, range};

    if (!allocate_tables(&tables, slots * sizeof(uint32_t)))
        return out_of_memory(search->engine);
    if (!write_positions_in_parts(&tables, slots))
        share_out(NULL, tables.haystack, write_positions, &tables);
    merge_tables(&tables, merge_positions);
    return answer_needles(&tables, read_positions);
}

/* For firsts it also answers, as if the chunk were all the haystack. */
static bool write_flags(void *context, Chunk chunk)
{
    const Tables *tables = context;
    const Search *search = tables->search;
    bool firsts = search->question == LOOKUP_FIRSTS;
    size_t values = tables->range.high - tables->range.low + 1;
    char *table = memset(table_of(tables, chunk.index), 0, tables->bytes);
    _Alignas(64) uint32_t block[SEARCH_BLOCK];

    if (firsts)
        memset(answers_at(search, chunk.at, RPT_BOOL, NULL), 0, ravel_bytes(RPT_BOOL, chunk.n));
    /* Once every value has been seen, the rest adds nothing. */
    for (size_t at = chunk.at, seen = 0;
         at < chunk.at + chunk.n && seen < values && !search->engine->interrupted;
         at += SEARCH_BLOCK) {
        size_t n = chunk_offsets(block, &search->haystack, chunk, at, tables->range);
        search_kernels()->write_flags(firsts ? answers_at(search, at, RPT_BOOL, NULL) : NULL, table,
                                      tables->packed, block, n);
        while (!tables->packed && table[seen])
            seen++;
    }
    return true;
}

static bool merge_flags(void *context, Chunk bytes)
{
    const Tables *tables = context;
    size_t end = (bytes.at + bytes.n) / sizeof(uint64_t);

    for (size_t k = 1; k < tables->haystack.chunks; k++) {
        const uint64_t *earlier = table_of(tables, k - 1);
        uint64_t *table = table_of(tables, k);
        for (size_t i = bytes.at / sizeof *table; i < end; i++)
            table[i] |= earlier[i];
    }
    return true;
}

static bool read_flags(void *context, Chunk chunk)
{
    const Tables *tables = context;
    const Search *search = tables->search;
    const void *table = table_of(tables, tables->haystack.chunks - 1);
    _Alignas(64) uint32_t block[SEARCH_BLOCK];

    for (size_t at = chunk.at; at < chunk.at + chunk.n; at += SEARCH_BLOCK) {
        size_t n = chunk_offsets(block, &search->needles, chunk, at, tables->range);
        search_kernels()->read_flags(answers_at(search, at, RPT_BOOL, NULL), table, tables->packed,
                                     block, n);
        if (search->engine->interrupted)
            return false;
    }
    return true;
}

/* An item is no first if it is in an earlier chunk of the haystack. CHUNK_ITEMS never span two. */
static bool strike_out_repeats(void *context, Chunk chunk)
{
    const Tables *tables = context;
    const Search *search = tables->search;
    _Alignas(64) uint32_t block[CHUNK_ITEMS];
    uint64_t repeats[CHUNK_ITEMS / 64];

    for (size_t at = chunk.at; at < chunk.at + chunk.n; at += CHUNK_ITEMS) {
        size_t own = at / tables->haystack.grain;
        size_t n = min_size(chunk.at + chunk.n - at, CHUNK_ITEMS);
        uint64_t *firsts = answers_at(search, at, RPT_BOOL, NULL);
        if (own == 0 || convert_kernels()->count_ones(firsts, 0, n) == 0)
            continue;
        chunk_offsets(block, &search->haystack, (Chunk){.at = at, .n = n}, at, tables->range);
        search_kernels()->read_flags(repeats, table_of(tables, own - 1), tables->packed, block, n);
        for (size_t i = 0; i < bit_words(n); i++)
            firsts[i] &= ~repeats[i];
    }
    return true;
}

Cell search_by_flag_table(const Search *search, Range range)
{
    size_t values = range.high - range.low + 1;
    size_t items = search->haystack.count + search->needles.count;
    TABLES tables = {search, range, .packed = values > min_size(BYTE_FLAGS, 32 * items)};

    if (!allocate_tables(&tables, (tables.packed ? values / 8 : values) + 8))
        return out_of_memory(search->engine);
    share_out(NULL, tables.haystack, write_flags, &tables);
    merge_tables(&tables, merge_flags);
    if (search->question != LOOKUP_FIRSTS)
        return answer_needles(&tables, read_flags);
    if (tables.haystack.chunks > 1)
        return answer_needles(&tables, strike_out_repeats);
    return check_interrupt(search->engine);
}
