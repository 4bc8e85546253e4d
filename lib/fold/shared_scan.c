/* shared_scan.c: scans that are shared among threads.
 *
 * Many lines are simply divided. One line of integers takes two passes: the first reduces each
 * chunk, which tells what is carried into the next, and the second scans them all at once. A line
 * of floats is never cut, since that would change the order of its sums. */
#include "fold/packed.h"
#include "fold/parted.h"
#include "kernel/convert.h"

typedef struct {
    FoldOp op;
    View z;
    const View *b;
    Lines lines;
    int64_t carries[MOST_CHUNKS + 1]; /* Into each chunk, and out of the last. */
} Scan;

static View slice_of(const View *b, size_t at, size_t n)
{
    return (View){b->type, 1, n, NULL, (const char *)b->ravel + ravel_bytes(b->type, at)};
}

static bool scan_planes(void *context, Chunk chunk)
{
    const Scan *scan = context;
    size_t plane = scan->lines.length * scan->lines.inner;
    View z = slice_of(&scan->z, chunk.at * plane, chunk.n * plane);
    View b = slice_of(scan->b, chunk.at * plane, chunk.n * plane);

    return scan_numbers(scan->op, &z, &b, (Lines){chunk.n, scan->lines.length, scan->lines.inner});
}

static int64_t combined(FoldOp op, int64_t a, int64_t b)
{
    if (op == FOLD_ADD)
        return a + b;
    return (a > b) == (op == FOLD_MAXIMUM) ? a : b;
}

/* The kernel takes no carry, so that goes into the first item of a copy of each block. */
static bool scan_with_carry(void *context, Chunk chunk)
{
    const Scan *scan = context;
    const View *z = &scan->z;
    void *ravel = (void *)z->ravel;
    int64_t carry = scan->carries[chunk.index];

    if (scan->op != FOLD_ADD && scan->carries[chunk.index + 1] == carry) { /* No new extreme. */
        convert_kernels()->fill((void *)view_at(z, chunk.at), &carry, type_bytes(z->type), chunk.n);
        return true;
    }
    if (sums_narrow_items(scan->op, z->type, scan->b->type)) {
        View b = slice_of(scan->b, chunk.at, chunk.n);
        sum_narrow_items((int32_t *)ravel + chunk.at, &b, (int32_t)carry);
        return true;
    }
    for (size_t at = chunk.at, end = chunk.at + chunk.n; at < end; at += SCAN_BLOCK) {
        size_t n = min_size(end - at, SCAN_BLOCK);
        void *block = (void *)view_at(z, at);
        if (ravel != scan->b->ravel)
            ravel_copy(NULL, ravel, z->type, at, scan->b, at, n);
        ravel_store_integer(ravel, z->type, at, combined(scan->op, carry, view_integer(z, at)));
        scan_kernels()->scan[z->type](scan->op, block, block, (Lines){1, n, 1});
        carry = view_integer(z, at + n - 1);
    }
    return true;
}

static void scan_vector(Scan *scan, const ScalarFunction *f, size_t work)
{
    PartedFold totals;
    int64_t *carries = scan->carries;

    parted_start(&totals, f, scan->b->type, scan->b->count, work);
    parted_add_all(&totals, scan->b);
    carries[0] = scan->op == FOLD_ADD ? 0 : view_integer(scan->b, 0);
    for (size_t k = 0; k < totals.split.chunks; k++)
        carries[k + 1] = combined(scan->op, carries[k], (int64_t)totals.parts[k].integer);
    share_out(NULL, totals.split, scan_with_carry, scan);
}

bool scan_numbers_shared(const ScalarFunction *f, const View *z, const View *b, Lines lines)
{
    size_t work = scan_work(z, b);
    Scan scan = {fold_op_of(f->id), *z, b, lines};

    if (lines.outer > 1) {
        bool is_short = lines.length * lines.inner < CHUNK_ITEMS;
        size_t planes = is_short || b->type == RPT_BOOL ? 64 : 1;
        return share_out(NULL, split_work(lines.outer, work, planes), scan_planes, &scan);
    }
    if (lines.inner > 1 || z->type == RPT_FLOAT64 || scan.op == FOLD_SUBTRACT)
        return scan_numbers(scan.op, z, b, lines);
    scan_vector(&scan, f, work);
    return true;
}
