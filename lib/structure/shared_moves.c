/* shared_moves.c: each chunk is one call of the kernel. Where the place of its results depends on
 * the chunks before, the results of every chunk are counted first. */
#include "structure/shared_moves.h"

#include "kernel/convert.h"

static size_t count_ones(void *mask, Chunk chunk)
{
    return convert_kernels()->count_ones(mask, chunk.at, chunk.n);
}

void count_ones_in_chunks(size_t *starts, Split split, const uint64_t *mask)
{
    count_chunks(starts, split, split.count / 8, count_ones, (void *)mask);
}

/* The items of b, or their positions if b is NULL, that a mask selects. */
typedef struct {
    char *z;
    const uint64_t *mask;
    const char *b;
    int64_t origin;
    size_t bytes;
    size_t starts[MOST_CHUNKS + 1];
} Masking;

static bool select_chunk(void *context, Chunk chunk)
{
    const Masking *m = context;
    size_t start = m->starts[chunk.index];
    size_t ones = m->starts[chunk.index + 1] - start;
    char *z = m->z + start * m->bytes;
    const uint64_t *mask = m->mask + chunk.at / 64;

    if (ones && m->b)
        mask_kernels()->compress(z, mask, m->b + chunk.at * m->bytes, chunk.n, ones, m->bytes);
    else if (ones)
        mask_kernels()->where(z, mask, m->origin + (int64_t)chunk.at, chunk.n, ones, m->bytes);
    return true;
}

static void select_all(Masking *m, size_t n)
{
    Split split = split_work(n, n * m->bytes, CHUNK_ITEMS);

    count_ones_in_chunks(m->starts, split, m->mask);
    share_out(NULL, split, select_chunk, m);
}

void compress_on_threads(void *z, const uint64_t *mask, const void *b, size_t n, size_t bytes)
{
    select_all(&(Masking){z, mask, b, 0, bytes}, n);
}

void where_on_threads(void *z, const uint64_t *mask, int64_t origin, size_t n, size_t bytes)
{
    select_all(&(Masking){z, mask, NULL, origin, bytes}, n);
}

typedef struct {
    char *z;
    const Counts *counts; /* They are bytes, or all alike. */
    const char *b;
    size_t bytes;
    size_t starts[MOST_CHUNKS + 1];
} Repetition;

static size_t count_copies(void *context, Chunk chunk)
{
    const Counts *counts = ((const Repetition *)context)->counts;

    if (!counts->each)
        return chunk.n * counts->most;
    return mask_kernels()->sum_counts((const int8_t *)counts->each + chunk.at, chunk.n);
}

static bool repeat_chunk(void *context, Chunk chunk)
{
    const Repetition *r = context;
    size_t start = r->starts[chunk.index];
    Counts part = *r->counts;

    if (part.each)
        part.each = (const int8_t *)part.each + chunk.at;
    part.n = chunk.n;
    part.total = r->starts[chunk.index + 1] - start;
    if (part.total)
        mask_kernels()->repeat(r->z + start * r->bytes, &part, r->b + chunk.at * r->bytes,
                               r->bytes);
    return true;
}

void repeat_on_threads(void *z, const Counts *counts, const void *b, size_t bytes, size_t work)
{
    Repetition r = {z, counts, b, bytes};
    Split split = split_work(counts->n, work, 64);

    count_chunks(r.starts, split, counts->each ? counts->n : 0, count_copies, &r);
    share_out(NULL, split, repeat_chunk, &r);
}

typedef struct {
    char *z;
    const void *b;
    const Indices *indices;
    size_t bytes;
} Gathering;

static bool gather_chunk(void *context, Chunk chunk)
{
    const Gathering *g = context;
    Indices part = *g->indices;

    part.items = (const char *)part.items + chunk.at * type_bytes(part.type);
    part.count = chunk.n;
    return gather_kernels()->gather(g->z + chunk.at * g->bytes, g->b, &part, g->bytes);
}

bool gather_on_threads(void *z, const void *b, const Indices *indices, size_t bytes, size_t work)
{
    Split split = split_work(indices->count, work, bytes < CHUNK_ITEMS ? 64 : 1);
    return share_out(NULL, split, gather_chunk, &(Gathering){z, b, indices, bytes});
}

typedef struct {
    char *z;
    const char *b;
    size_t bytes, width;
} Reversal;

static bool reverse_rows(void *context, Chunk rows)
{
    const Reversal *r = context;
    size_t start = rows.at * r->width * r->bytes;

    move_kernels()->reverse(r->z + start, r->b + start, r->bytes, rows.n, r->width);
    return true;
}

static bool reverse_part_of_vector(void *context, Chunk part)
{
    const Reversal *r = context;
    size_t from = r->width - part.at - part.n;

    move_kernels()->reverse(r->z + part.at * r->bytes, r->b + from * r->bytes, r->bytes, 1, part.n);
    return true;
}

void reverse_on_threads(char *z, const char *b, size_t bytes, size_t count, size_t width)
{
    Reversal r = {z, b, bytes, width};
    size_t work = 2 * bytes * count * width;

    if (count == 1)
        share_out(NULL, split_work(width, work, CHUNK_ITEMS), reverse_part_of_vector, &r);
    else
        share_out(NULL, split_work(count, work, 1), reverse_rows, &r);
}
