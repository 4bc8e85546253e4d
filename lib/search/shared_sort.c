/* shared_sort.c: keys are dealt into bins that cut the range of a sample evenly, and each bin is
 * sorted by one thread. A bin that would be more than a thread's share is cut up again. */
#include "search/shared_sort.h"

#include "kernel/deal.h"
#include "kernel/sort.h"
#include "search/dealing.h"
#include "search/grade.h"

enum {
    SAMPLE = 256,
    KEY_WORK = 32,   /* It is several times as much, but dealing must be paid for. */
    BIN_KEYS = 256,  /* Bins are not made so many as to have fewer, on average. */
    MOST_ROUNDS = 3, /* Of dealing. */
};

/* Keys to be sorted from b into z. b may be z or the spare room. */
typedef struct {
    char *z, *spare;
    const char *b;
    size_t n, bytes;
} Keys;

static void sort_alone(const Engine *engine, Keys keys)
{
    if (keys.bytes == sizeof(int32_t))
        sort_kernels()->sort_32((int32_t *)keys.z, (int32_t *)keys.spare, (const int32_t *)keys.b,
                                keys.n, &engine->interrupted);
    else
        sort_kernels()->sort_64((int64_t *)keys.z, (int64_t *)keys.spare, (const int64_t *)keys.b,
                                keys.n, &engine->interrupted);
}

/* The very ends of the sample are passed over, lest one stray key stretch the range. */
static KeyBins choose_bins(const Engine *engine, Keys keys)
{
    View items = {keys.bytes == sizeof(int32_t) ? RPT_INT32 : RPT_INT64, .ravel = keys.b};
    size_t step = keys.n / SAMPLE;
    int64_t sample[SAMPLE];
    int64_t spare[SAMPLE];

    for (size_t i = 0; i < SAMPLE; i++) /* Unevenly, since the keys may have a period. */
        sample[i] = view_integer(&items, i * step + i * i % step);
    sort_kernels()->sort_64(sample, spare, sample, SAMPLE, &engine->interrupted);

    KeyBins bins = {sample[1], sample[SAMPLE - 2], 0};
    uint64_t span = (uint64_t)bins.high - (uint64_t)bins.low;
    while (span >> bins.shift > min_size(keys.n / BIN_KEYS + 1, MOST_BINS - 3))
        bins.shift++;
    return bins;
}

typedef struct {
    const Engine *engine;
    Keys keys;
    KeyBins bins;
    Dealing dealing;
    size_t crowd; /* A bin with more keys than this is left for another round. */
} Round;

static const void *number_keys(const void *context, uint32_t *bins, void *room, size_t at, size_t n)
{
    const Round *round = context;
    const void *keys = round->keys.b + at * round->keys.bytes;

    (void)room;
    if (round->keys.bytes == sizeof(int32_t))
        deal_kernels()->number_32(bins, keys, n, round->bins);
    else
        deal_kernels()->number_64(bins, keys, n, round->bins);
    return keys;
}

static Keys keys_in_bin(const Round *round, size_t bin)
{
    const uint32_t *starts = round->dealing.starts;
    Keys all = round->keys;
    size_t offset = starts[bin] * all.bytes;

    return (Keys){all.z + offset, all.spare + offset, all.b + offset, starts[bin + 1] - starts[bin],
                  all.bytes};
}

/* Whether a bin is so narrow that all its keys are alike. */
static bool is_uniform(const Round *round, size_t bin)
{
    return round->bins.shift == 0 && bin > 0 && bin < last_bin(round->bins);
}

/* A chunk is a range of the keys, and has the bins that start in it. */
static bool sort_bins(void *context, Chunk chunk)
{
    const Round *round = context;
    const uint32_t *starts = round->dealing.starts;

    for (size_t bin = 0; starts[bin] < chunk.at + chunk.n; bin++) {
        if (starts[bin] < chunk.at)
            continue;
        Keys keys = keys_in_bin(round, bin);
        if (is_uniform(round, bin) && keys.z != keys.b)
            memcpy(keys.z, keys.b, keys.n * keys.bytes);
        else if (!is_uniform(round, bin) && keys.n > 0 && keys.n <= round->crowd)
            sort_alone(round->engine, keys);
    }
    return true;
}

static bool is_worth_dealing(Keys keys)
{
    return keys.n >= SAMPLE && keys.n <= UINT32_MAX && is_worth_threads(keys.n * KEY_WORK);
}

static void sort_in_rounds(Engine *engine, Keys keys, int rounds)
{
    if (rounds == 0 || !is_worth_dealing(keys)) {
        sort_alone(engine, keys);
        return;
    }
    Round round = {engine, keys, choose_bins(engine, keys), .crowd = keys.n / thread_count() / 2};
    if (engine->interrupted)
        return;
    char *dealt = keys.b == keys.z ? keys.spare : keys.z;
    round.dealing = (Dealing){number_keys, &round, keys.n, keys.bytes, last_bin(round.bins) + 1};
    if (!deal_into_bins(engine, &round.dealing, dealt)) {
        sort_alone(engine, keys);
        return;
    }

    round.keys.b = dealt;
    round.crowd = max_size(round.crowd, least_shared_work / KEY_WORK);
    share_out(engine, split_work(keys.n, keys.n * KEY_WORK, 1), sort_bins, &round);
    for (size_t bin = 0; bin < round.dealing.bins; bin++)
        if (keys_in_bin(&round, bin).n > round.crowd && !is_uniform(&round, bin))
            sort_in_rounds(engine, keys_in_bin(&round, bin), rounds - 1);
}

void shared_sort(Engine *engine, void *z, void *spare, const void *b, size_t n, size_t bytes)
{
    Keys keys = {z, spare, b, n, bytes};

    if (is_worth_dealing(keys))
        sort_in_rounds(engine, keys, MOST_ROUNDS);
    else
        sort_alone(engine, keys);
}

/* The passes before and after sorting. */

typedef struct {
    char *room;
    RavelType type;
    const View *b;
} Conversion;

static bool convert_chunk(void *context, Chunk chunk)
{
    const Conversion *c = context;
    order_keys(c->room + chunk.at * type_bytes(c->type), c->type, c->b, chunk.at, chunk.n);
    return true;
}

const void *shared_order_keys(void *room, RavelType type, const View *b)
{
    size_t work = 2 * b->count * type_bytes(type);
    bool are_keys = b->type != RPT_FLOAT64 && type_bytes(b->type) == type_bytes(type);

    if (are_keys || !is_worth_threads(work))
        return order_keys(room, type, b, 0, b->count);
    share_out(NULL, split_work(b->count, work, CHUNK_ITEMS), convert_chunk,
              &(Conversion){room, type, b});
    return room;
}

typedef struct {
    int64_t *keys;
    int32_t *positions;
    Packing packing;
} Packed;

static bool ramp_chunk(void *context, Chunk chunk)
{
    const Packed *p = context;
    int32_t start = (int32_t)(p->packing.start + (int64_t)chunk.at);

    order_kernels()->ramp(p->positions + chunk.at, start, 1, chunk.n);
    return true;
}

void shared_ramp(int32_t *z, int32_t start, size_t n)
{
    if (is_worth_threads(n * sizeof *z))
        share_out(NULL, split_work(n, n * sizeof *z, CHUNK_ITEMS), ramp_chunk,
                  &(Packed){NULL, z, {start}});
    else
        order_kernels()->ramp(z, start, 1, n);
}

static size_t pack_chunk(void *context, Chunk chunk)
{
    const Packed *p = context;
    return order_kernels()->pack(p->keys + chunk.at, p->positions + chunk.at, chunk.n, p->packing);
}

static size_t unpack_chunk(void *context, Chunk chunk)
{
    const Packed *p = context;
    const int64_t *keys = p->keys + chunk.at;
    int bits = p->packing.index_bits;
    bool starts_with_tie = chunk.at > 0 && keys[-1] >> bits == keys[0] >> bits;

    return starts_with_tie + order_kernels()->unpack(p->positions + chunk.at, keys, chunk.n, bits);
}

static size_t packing_work(size_t n)
{
    return n * (sizeof(int64_t) + sizeof(int32_t));
}

static size_t sum_over_chunks(ChunkCounter *counter, Packed *packed, size_t n)
{
    Split split = split_work(n, packing_work(n), CHUNK_ITEMS);
    size_t sums[MOST_CHUNKS + 1];

    count_chunks(sums, split, packing_work(n), counter, packed);
    return sums[split.chunks];
}

bool shared_pack(int64_t *keys, const int32_t *positions, size_t n, Packing packing)
{
    if (!is_worth_threads(packing_work(n)))
        return order_kernels()->pack(keys, positions, n, packing);
    return sum_over_chunks(pack_chunk, &(Packed){keys, (int32_t *)positions, packing}, n) > 0;
}

size_t shared_unpack(int32_t *positions, const int64_t *keys, size_t n, int index_bits)
{
    if (!is_worth_threads(packing_work(n)))
        return order_kernels()->unpack(positions, keys, n, index_bits);
    Packed packed = {(int64_t *)keys, positions, {.index_bits = index_bits}};
    return sum_over_chunks(unpack_chunk, &packed, n);
}
