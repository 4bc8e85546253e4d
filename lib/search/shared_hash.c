/* shared_hash.c: searching by hashing, on several threads.
 *
 * Asking only reads the table, so the needles are simply divided. To fill it, the tags are dealt
 * into bins by the part of the table that they belong in, and each part is one thread's. The few
 * that would overflow from the end of a part are entered afterwards. */
#include "kernel/deal.h"
#include "search/dealing.h"
#include "search/hashing.h"

enum {
    ITEM_WORK = 64,
    SAMPLE_RUNS = 16,
    SAMPLE_RUN = 64,
    SAMPLE = SAMPLE_RUNS * SAMPLE_RUN,
};

/* Whether the haystack seems to have so many different items that their table is large. A small one
 * is filled quickly as it is. Among s items out of d different ones, about s×s÷2×d are repeats. */
static bool needs_large_table(const Hashing *hashing)
{
    const View *a = &hashing->search->haystack;
    Bucket buckets[SAMPLE / BUCKET_LOAD] = {0};
    TagTable table = {buckets, COUNT_OF(buckets), 0};
    uint32_t tags[SAMPLE_RUN];
    uint32_t unused[SAMPLE_RUN];

    if (a->count < SAMPLE)
        return true;
    for (size_t k = 0; k < SAMPLE_RUNS; k++) {
        const uint32_t *run =
            packed_tags(hashing, tags, view_at(a, a->count / SAMPLE_RUNS * k), SAMPLE_RUN);
        search_kernels()->enter_tags(unused, &table, run, SAMPLE_RUN, 0);
    }
    size_t different = SAMPLE * SAMPLE / (2 * (SAMPLE - table.entries) + 1);
    return different * (sizeof(Bucket) / BUCKET_LOAD) >= least_shared_work;
}

typedef struct {
    Hashing *hashing;
    int shift; /* A part of the table has 2 to this power buckets. */
    uint64_t *entries;
    Dealing dealing;
    size_t overflows[MOST_CHUNKS]; /* For each part. They are moved to the front of its entries. */
} Filling;

static const void *entries_of_block(const void *context, uint32_t *bins, void *room, size_t at,
                                    size_t n)
{
    const Filling *filling = context;
    const Hashing *hashing = filling->hashing;
    _Alignas(64) uint32_t own_tags[DEAL_BLOCK];
    const uint32_t *tags =
        packed_tags(hashing, own_tags, view_at(&hashing->search->haystack, at), n);

    deal_kernels()->number_tags(bins, &hashing->table, tags, n, filling->shift);
    if (room)
        deal_kernels()->make_entries(room, tags, n, at);
    return room;
}

/* Items that share a tag but differ go on its chain. Nearly all are duplicates, so they are picked
 * out without a branch and fetched before they are compared. */
static void link_repeats(Hashing *hashing, const uint32_t *firsts, const uint64_t *entries,
                         size_t n)
{
    const uint64_t *items = hashing->search->haystack.ravel;
    uint16_t repeats[SEARCH_BLOCK];
    size_t count = 0;

    for (size_t i = 0; i < n; i++) {
        repeats[count] = i;
        count += firsts[i] < (uint32_t)entries[i];
    }
    for (size_t k = 0; k < count; k++) {
        __builtin_prefetch(items + firsts[repeats[k]]);
        __builtin_prefetch(items + (uint32_t)entries[repeats[k]]);
    }
    for (size_t k = 0; k < count; k++)
        link_item(hashing, firsts[repeats[k]], (uint32_t)entries[repeats[k]]);
}

/* Enters n entries in buckets before `end`. Returns how many overflowed, or SIZE_MAX if it gave up
 * because the chains grew long. */
static size_t enter_before(Hashing hashing, uint64_t *entries, size_t n, size_t end)
{
    uint32_t firsts[SEARCH_BLOCK];
    size_t overflows = 0;

    for (size_t at = 0; at < n; at += SEARCH_BLOCK) {
        size_t part = min_size(n - at, SEARCH_BLOCK);
        deal_kernels()->enter_entries(firsts, &hashing.table, entries + at, part, end);
        if (hashing.next)
            link_repeats(&hashing, firsts, entries + at, part);
        if (hashing.steps > CROWD * (at + SEARCH_BLOCK) || hashing.search->engine->interrupted)
            return SIZE_MAX;
        for (size_t i = 0; i < part; i++)
            if (UNLIKELY(firsts[i] == NOT_ENTERED))
                entries[overflows++] = entries[at + i];
    }
    return overflows;
}

/* The chunk is one part of the table. */
static bool fill_part(void *context, Chunk buckets)
{
    Filling *filling = context;
    const uint32_t *start = &filling->dealing.starts[buckets.index];

    memset(filling->hashing->table.buckets + buckets.at, 0, buckets.n * sizeof(Bucket));
    filling->overflows[buckets.index] = enter_before(*filling->hashing, filling->entries + start[0],
                                                     start[1] - start[0], buckets.at + buckets.n);
    return filling->overflows[buckets.index] != SIZE_MAX;
}

static bool clear_links(void *links, Chunk chunk)
{
    memset((uint32_t *)links + chunk.at, 0, chunk.n * sizeof(uint32_t));
    return true;
}

/* A task cannot allocate, so there are links for every item from the start. */
static bool allocate_table(Hashing *hashing)
{
    Engine *engine = hashing->search->engine;
    const View *a = &hashing->search->haystack;
    size_t size = a->count / BUCKET_LOAD + 1;
    char *memory = memory_new(engine, size + 1, sizeof(Bucket));

    hashing->table_memory = memory;
    if (!memory)
        return false;
    hashing->table = (TagTable){(Bucket *)(memory + -(uintptr_t)memory % sizeof(Bucket)), size, 0};
    if (type_bytes(a->type) == sizeof(uint32_t))
        return true;
    hashing->next = memory_new(engine, a->count, sizeof(uint32_t));
    return hashing->next &&
           share_out(engine, split_work(a->count, a->count * sizeof(uint32_t), CHUNK_ITEMS),
                     clear_links, hashing->next);
}

static bool fill_table(Hashing *hashing)
{
    Engine *engine = hashing->search->engine;
    size_t n = hashing->search->haystack.count;
    size_t size = hashing->table.size;
    SCRATCH uint64_t *entries = memory_new(engine, n, sizeof *entries);
    Filling filling = {hashing, 0, entries};

    while (size >> filling.shift >= MOST_CHUNKS)
        filling.shift++;
    size_t parts = ((size - 1) >> filling.shift) + 1;
    Split split = {size, (size_t)1 << filling.shift, parts, (int)min_size(parts, thread_count())};
    filling.dealing = (Dealing){entries_of_block, &filling, n, sizeof *entries, parts};
    if (!entries || !deal_into_bins(engine, &filling.dealing, entries) ||
        !share_out(engine, split, fill_part, &filling))
        return false;
    for (size_t k = 0; k < parts; k++)
        if (enter_before(*hashing, entries + filling.dealing.starts[k], filling.overflows[k],
                         SIZE_MAX) != 0)
            return false;
    return true;
}

/* Whether a float is a first depends on the answers for those before it. */
static bool has_independent_answers(const Search *search)
{
    RavelType type = search->haystack.type;
    return search->question != LOOKUP_FIRSTS || (type != RPT_FLOAT64 && type != RPT_CELLS);
}

bool enter_on_threads(Hashing *hashing)
{
    const View *a = &hashing->search->haystack;

    if (a->type == RPT_CELLS || !is_worth_threads(a->count * sizeof(Bucket) / BUCKET_LOAD) ||
        !has_independent_answers(hashing->search) || !needs_large_table(hashing))
        return false;
    if (allocate_table(hashing) && fill_table(hashing))
        return true;
    hashing_release(hashing);
    return false;
}

/* Deeper items are hashed and compared with the engine's help, which a task cannot have. */
static bool has_simple_items(void *cells, Chunk chunk)
{
    for (size_t i = chunk.at; i < chunk.at + chunk.n; i++) {
        const Cell *item = (const Cell *)cells + i;
        if (cell_view(item).type == RPT_CELLS || cell_is_namespace(item))
            return false;
    }
    return true;
}

static bool is_shallow(const View *b)
{
    return b->type != RPT_CELLS || share_out(NULL, split_work(b->count, b->count * ITEM_WORK, 64),
                                             has_simple_items, (void *)b->ravel);
}

static bool ask_chunk(void *context, Chunk chunk)
{
    Hashing own = *(const Hashing *)context;
    size_t end = chunk.at + chunk.n;
    Batch batch;

    own.steps = 0;
    batch.side = &own.search->needles;
    for (batch.at = chunk.at; batch.at < end; batch.at += SEARCH_BLOCK) {
        batch.n = min_size(end - batch.at, SEARCH_BLOCK);
        hash_batch(&own, &batch, false, true);
        if (own.outcome || own.steps > CROWD * (batch.at - chunk.at + SEARCH_BLOCK))
            return false;
    }
    return true;
}

bool ask_on_threads(const Hashing *hashing)
{
    const Search *search = hashing->search;
    size_t n = search->needles.count;

    if (hashing->outcome || !is_worth_threads(n * ITEM_WORK))
        return false;
    /* A long haystack would take more time to look over than the needles take to find. */
    if (search->haystack.type == RPT_CELLS && search->haystack.count > 4 * n)
        return false;
    return is_shallow(&search->needles) && is_shallow(&search->haystack) &&
           share_out(search->engine, split_work(n, n * ITEM_WORK, CHUNK_ITEMS), ask_chunk,
                     (void *)hashing);
}
