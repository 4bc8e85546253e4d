/* shared_reduce.c: reductions of many lines, shared among threads. No line is cut, so each is
 * reduced in the same order as on one thread. */
#include "fold/packed.h"
#include "value/threads.h"

typedef struct {
    FoldOp op;
    char *z;
    const View *b;
    const Windows *windows;
    bool by_rows;
    bool cuts_run; /* The chunks are of neighbouring columns, and not of the outer axes. */
    uint64_t magnitudes[MOST_CHUNKS];
} Reduction;

static bool reduce_chunk(void *context, Chunk chunk)
{
    Reduction *r = context;
    Windows part = *r->windows;
    size_t b_at = r->cuts_run ? chunk.at : chunk.at * part.stride;
    size_t z_at = r->cuts_run ? chunk.at : chunk.at * part.run;
    View items = {r->b->type, .ravel = view_at(r->b, b_at)};
    char *z = r->z + z_at * type_bytes(fold_type(r->op, items.type));

    if (r->cuts_run)
        part.run = chunk.n;
    else
        part.outer = chunk.n;
    r->magnitudes[chunk.index] = reduce_by_kernel(r->op, z, &items, &part, r->by_rows);
    return true;
}

uint64_t reduce_by_kernel_shared(FoldOp op, void *z, const View *b, const Windows *w, bool by_rows)
{
    enum { STRIP_BYTES = 2048 }; /* The CPU does not fetch narrower strips of columns ahead. */
    size_t work = windows_work(b, w);
    Reduction r = {op, z, b, w, by_rows, .cuts_run = w->outer == 1};
    /* Short rows are reduced many at a time. */
    size_t rows = w->stride < BLOCK_ITEMS / 8 ? 64 : 1;
    Split split = r.cuts_run ? split_among_threads(w->run, work, STRIP_BYTES / type_bytes(b->type))
                             : split_work(w->outer, work, rows);
    uint64_t magnitudes = 0;

    share_out(NULL, split, reduce_chunk, &r);
    for (size_t k = 0; k < split.chunks; k++)
        magnitudes |= r.magnitudes[k];
    return magnitudes;
}

typedef struct {
    const ScalarFunction *f;
    const View *b;
    size_t length;
    Cell *results;
} LongRows;

static bool reduce_rows_of_chunk(void *context, Chunk chunk)
{
    const LongRows *rows = context;

    for (size_t i = chunk.at; i < chunk.at + chunk.n; i++) {
        View row = view_part(rows->b, i * rows->length, &rows->length);
        rows->results[i] = reduce_vector(rows->f, &row);
        if (cell_is_none(&rows->results[i]))
            return false;
    }
    return true;
}

bool reduce_long_rows(const ScalarFunction *f, Cell *results, const View *b, size_t length)
{
    size_t rows = b->count / length;
    size_t work = ravel_bytes(b->type, b->count);
    Split split = {rows, rows, 1, 1};

    /* A few very long rows are better shared one at a time. */
    if (is_worth_threads(work) && (rows >= MOST_CHUNKS || !is_worth_threads(work / rows / 4)))
        split = split_work(rows, work, 1);
    return share_out(NULL, split, reduce_rows_of_chunk, &(LongRows){f, b, length, results});
}
