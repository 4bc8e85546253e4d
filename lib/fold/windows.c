/* windows.c: the windows of a block of results are the fold of shifted copies of its items.
 *
 * A wide window would take many copies. So it is put together from four windows of a quarter of its
 * width, and up to three single items; and so are those. Sums of fewer than LONG_FOLD floats may
 * not be regrouped, and take all their copies. */
#include "fold/windows.h"

#include "kernel/move.h"
#include "kernel/windows.h"
#include "value/threads.h"

enum {
    BLOCK_BYTES = 8192,  /* Of results. */
    REACH_BYTES = 16384, /* The most by which a block's items may outnumber its results. */
    PARTS = 4,
    LEAST_RESULTS = 64,
};

typedef struct {
    _Alignas(64) char bytes[BLOCK_BYTES + REACH_BYTES];
} Room;

typedef struct {
    FoldOp op;
    RavelType type; /* Of the results, and of the work. */
    const View *b;
    Windows windows;
    size_t apart;       /* The items of a window. */
    size_t widest_flat; /* A wider window is put together from parts. */
    size_t block;       /* Results. */
    const WindowKernels *kernels;
    char *z;
} Slide;

/* The results for n windows of `width` items. The parts go to the two spare rooms by turns. */
static bool fold_block(const Slide *s, void *z, const char *items, size_t width, size_t n,
                       Room *spare, Room *other)
{
    const void *runs[LONG_FOLD];
    size_t step = s->apart * type_bytes(s->type);
    size_t part = width > s->widest_flat ? width / PARTS : 0;
    size_t count = 0;

    if (part) {
        size_t needed = n + (PARTS - 1) * part * s->apart;
        if (!fold_block(s, spare, items, part, needed, other, spare))
            return false;
        for (; count < PARTS; count++)
            runs[count] = spare->bytes + count * part * step;
    }
    bool is_reversed = s->windows.step < 0 && !part;
    for (size_t k = PARTS * part; k < width; k++)
        runs[count++] = items + (is_reversed ? width - 1 - k : k) * step;
    return s->kernels->fold_runs[s->type](s->op, z, runs, count, n, FLOAT_SAFE_INTEGER);
}

/* The items beyond the start of a window that it takes in. */
static size_t reach_of(const Slide *s)
{
    return (s->windows.n - 1) * s->apart;
}

/* The windows that start at n positions from `at`. */
static bool slide_block(const Slide *s, void *z, size_t at, size_t n)
{
    Room converted, spares[2];
    const void *items = &converted;

    if (s->b->type == s->type)
        items = view_at(s->b, at);
    else
        ravel_copy(NULL, &converted, s->type, 0, s->b, at, n + reach_of(s));
    return fold_block(s, z, items, s->windows.n, n, &spares[0], &spares[1]);
}

/* For a chunk of the results, of which each plane has many. */
static bool slide_in_planes(void *slide, Chunk chunk)
{
    const Slide *s = slide;
    const Windows *w = &s->windows;

    for (size_t at = chunk.at, end = chunk.at + chunk.n, n; at < end; at += n) {
        size_t within = at % w->run;
        n = min_size(min_size(end - at, w->run - within), s->block);
        if (!slide_block(s, s->z + at * type_bytes(s->type), at / w->run * w->stride + within, n))
            return false;
    }
    return true;
}

/* For a chunk of small planes. Windows run on from one into the next, and those are then dropped.
 */
static bool slide_across_planes(void *slide, Chunk chunk)
{
    const Slide *s = slide;
    const Windows *w = &s->windows;
    size_t size = type_bytes(s->type);
    _Alignas(64) char results[BLOCK_BYTES];

    for (size_t at = chunk.at, end = chunk.at + chunk.n, n; at < end; at += n) {
        n = min_size(end - at, s->block / w->stride);
        if (!slide_block(s, results, at * w->stride, n * w->stride - reach_of(s)))
            return false;
        Rows kept = {n, w->run * size, w->run * size, w->stride * size};
        move_kernels()->copy_rows(s->z + at * w->run * size, results, &kept);
    }
    return true;
}

/* A type that holds every result and all on the way; CELLS if there is none, or no kernel. */
static RavelType working_type(FoldOp op, const View *b, size_t width)
{
    if (!type_is_real(b->type) || (op != FOLD_ADD && !fold_is_extreme(op)))
        return RPT_CELLS;
    if (fold_is_extreme(op) || b->type == RPT_FLOAT64)
        return b->type == RPT_BOOL ? RPT_CELLS : b->type;

    Range sums = b->type == RPT_BOOL ? (Range){0, 1} : view_range(b);
    if (__builtin_mul_overflow(sums.low, width, &sums.low) ||
        __builtin_mul_overflow(sums.high, width, &sums.high))
        return RPT_CELLS;
    return type_wider(b->type, type_of_range(sums.low, sums.high));
}

Cell slide_windows(Engine *engine, const ScalarFunction *f, const View *b, Lines lines,
                   ptrdiff_t width, const Shape *shape)
{
    Slide s = {fold_op_of(f->id), .b = b, .windows = windows_of(lines, width),
               .apart = lines.inner};
    const Windows *w = &s.windows;
    size_t count = w->outer * w->run;

    /* With few windows to a line, most of a block's work would be on what lies beyond them. */
    if (count < LEAST_RESULTS || PARTS * w->run < w->stride)
        return cell_none();
    s.type = working_type(s.op, b, w->n);
    if (s.type == RPT_CELLS)
        return cell_none();
    size_t size = type_bytes(s.type);
    bool keeps_order = s.type == RPT_FLOAT64 && s.op == FOLD_ADD && w->n < LONG_FOLD;
    s.widest_flat = keeps_order ? w->n : 2 * PARTS - 1;
    s.block = BLOCK_BYTES / size;
    s.kernels = window_kernels_for(w->n > 2 * PARTS ? count : 0);
    bool needs_rooms = w->n > s.widest_flat || s.type != b->type;
    if (needs_rooms && reach_of(&s) * size > REACH_BYTES)
        return cell_none();

    OWNED Cell z = array_new(engine, s.type, shape);
    TRY(z);
    s.z = ravel_to_fill(&z);
    size_t work = 2 * count * size;
    bool done =
        w->stride * size <= BLOCK_BYTES / 32
            ? share_out(engine, split_if_worthwhile(w->outer, work, 1), slide_across_planes, &s)
            : share_out(engine, split_if_worthwhile(count, work, s.block), slide_in_planes, &s);
    TRY(check_interrupt(engine));
    return done ? cell_move(&z) : cell_none();
}
