/* dealing.c: each chunk counts its items for every bin. That gives it a place of its own within
 * each bin, to which a second pass moves them. */
#include "search/dealing.h"

#include "kernel/deal.h"
#include "kernel/order.h"

enum { ITEM_WORK = 32 };

typedef struct {
    const Engine *engine;
    const Dealing *dealing;
    void *z;
    uint32_t (*places)[MOST_BINS]; /* By chunk and bin: first a count, and then the next place. */
} Passes;

static bool count_chunk(void *context, Chunk chunk)
{
    const Passes *passes = context;
    const Dealing *dealing = passes->dealing;
    uint32_t *counts = memset(passes->places[chunk.index], 0, dealing->bins * sizeof *counts);
    _Alignas(64) uint32_t bins[DEAL_BLOCK];

    for (size_t at = chunk.at, end = chunk.at + chunk.n; at < end; at += DEAL_BLOCK) {
        size_t n = min_size(end - at, DEAL_BLOCK);
        dealing->source(dealing->context, bins, NULL, at, n);
        order_kernels()->tally(counts, bins, n);
        if (passes->engine->interrupted)
            return false;
    }
    return true;
}

static bool deal_chunk(void *context, Chunk chunk)
{
    const Passes *passes = context;
    const Dealing *dealing = passes->dealing;
    uint32_t *next = passes->places[chunk.index];
    _Alignas(64) uint32_t bins[DEAL_BLOCK];
    _Alignas(64) int64_t room[DEAL_BLOCK];

    for (size_t at = chunk.at, end = chunk.at + chunk.n; at < end; at += DEAL_BLOCK) {
        size_t n = min_size(end - at, DEAL_BLOCK);
        const void *items = dealing->source(dealing->context, bins, room, at, n);
        if (dealing->bytes == sizeof(int32_t))
            deal_kernels()->deal_32(passes->z, next, bins, items, n);
        else
            deal_kernels()->deal_64(passes->z, next, bins, items, n);
        if (passes->engine->interrupted)
            return false;
    }
    return true;
}

static void counts_to_places(const Passes *passes, Dealing *dealing, size_t chunks)
{
    uint32_t place = 0;

    for (size_t bin = 0; bin < dealing->bins; bin++) {
        dealing->starts[bin] = place;
        for (size_t k = 0; k < chunks; k++) {
            uint32_t count = passes->places[k][bin];
            passes->places[k][bin] = place;
            place += count;
        }
    }
    dealing->starts[dealing->bins] = place;
}

bool deal_into_bins(Engine *engine, Dealing *dealing, void *z)
{
    Split split = split_among_threads(dealing->count, dealing->count * ITEM_WORK, 64);
    SCRATCH void *places = memory_new(engine, split.chunks, MOST_BINS * sizeof(uint32_t));
    Passes passes = {engine, dealing, z, places};

    if (!places || !share_out(engine, split, count_chunk, &passes))
        return false;
    counts_to_places(&passes, dealing, split.chunks);
    return share_out(engine, split, deal_chunk, &passes);
}
