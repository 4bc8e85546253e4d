/* reduce_packed.c: chooses how to reduce packed items.
 *
 * + - ⌈ ⌊, × on floats and every Boolean function on bits have kernels. Other functions combine
 * whole rows through their hooks, after a transpose if the rows would be short. */
#include "fold/packed.h"
#include "fold/parted.h"
#include "kernel/map.h"
#include "kernel/short_rows.h"
#include "value/outcome.h"

enum {
    SHORT_FOLD = 160,       /* Rows up to this width are reduced several at a time. */
    GROUP_ROWS = 64,        /* Narrow rows that are folded side by side. */
    WIDE_WINDOW = 16,       /* Beyond this, even windows of floats are put together from halves. */
    STRETCH_BYTES = 1 << 30 /* Read by overlapping windows between checks for an interrupt. */
};

static FoldOp kernel_op(const ScalarFunction *f, RavelType type)
{
    FoldOp op = fold_op_of(f->id);
    return !type_is_real(type) || (op == FOLD_MULTIPLY && type != RPT_FLOAT64) ? FOLD_NONE : op;
}

static NOINLINE Cell reduce_long(const ScalarFunction *f, const View *b)
{
    Fold fold;
    fold_start(&fold, f, b->count);
    return fold_add(&fold, b) ? fold_result(&fold) : cell_none();
}

static NOINLINE Cell reduce_in_parts(const ScalarFunction *f, const View *b)
{
    PartedFold fold;
    parted_start(&fold, f, b->type, b->count, ravel_bytes(b->type, b->count));
    return parted_add_all(&fold, b) ? parted_result(&fold) : cell_none();
}

static inline Cell reduce_bits(const ScalarFunction *f, const View *b)
{
    const uint64_t *words = b->ravel;
    int truth = truth_of(f->id);

    if (b->count <= 64 && (truth == TRUTH_AND || truth == TRUTH_OR))
        return cell_integer(truth == TRUTH_OR ? *words != 0 : *words == low_bits(b->count));
    if (f->id == SCALAR_ADD && is_worth_threads(b->count / 8))
        return reduce_in_parts(f, b);
    if (f->id == SCALAR_ADD)
        return cell_integer(convert_kernels_for(b->count / 64)->count_ones(words, 0, b->count));
    return reduce_long(f, b);
}

Cell reduce_vector(const ScalarFunction *f, const View *b)
{
    FoldOp op = kernel_op(f, b->type);
    uint64_t place;

    if (b->type == RPT_BOOL)
        return reduce_bits(f, b);
    if (op == FOLD_NONE)
        return cell_none();
    if (b->count > FOLD_SPAN && op != FOLD_MULTIPLY)
        return reduce_in_parts(f, b);

    View result = {fold_type(op, b->type), .ravel = &place};
    uint64_t magnitudes =
        fold_kernels()->rows[fold_is_extreme(op)][b->type](op, &place, b->ravel, 1, b->count);
    if (!fold_is_sound(magnitudes, b->count))
        return cell_none();
    return b->type == RPT_FLOAT64 ? cell_float(view_real(&result, 0))
                                  : cell_integer(view_integer(&result, 0));
}

/* ∧/ and ∨/ of rows that are as long as an integer compare those with all ones, or with 0. False
 * for any other reduction. */
static bool compare_whole_rows(int truth, uint64_t *z, const View *b, Lines lines)
{
    size_t n = lines.length;

    if ((truth != TRUTH_AND && truth != TRUTH_OR) || lines.inner > 1 || n < 8 || n > 64 ||
        n & (n - 1))
        return false;
    const Map *equal = &map_kernels()->maps[MAP_EQUAL][RPT_INT8 + __builtin_ctzll(n / 8)];
    int64_t undecided = truth == TRUTH_AND ? -1 : 0;
    equal->loop(z, b->ravel, &undecided, lines.outer, B_REPEATED,
                &(MapTerms){.variant = truth == TRUTH_OR});
    return true;
}

static Cell by_bit_kernel(Engine *engine, const ScalarFunction *f, const View *b, Lines lines,
                          const Shape *shape)
{
    int truth = truth_of(f->id);
    RavelType count_type = lines.length <= INT8_MAX ? RPT_INT8 : RPT_INT32;
    Cell z = result_new(engine, truth ? RPT_BOOL : count_type, shape, lines.outer * lines.inner);

    TRY(z);
    if (compare_whole_rows(truth, ravel_to_fill(&z), b, lines))
        return array_done(engine, z);
    if (truth)
        bit_fold_kernels()->reduce(truth, ravel_to_fill(&z), b->ravel, lines);
    else if (count_type == RPT_INT8)
        bit_fold_kernels()->count_short(ravel_to_fill(&z), b->ravel, lines);
    else
        bit_fold_kernels()->count(ravel_to_fill(&z), b->ravel, lines);
    return array_done(engine, z);
}

static Cell widened(Engine *engine, const ScalarFunction *f, const View *b, RavelType type,
                    Lines lines, ptrdiff_t width, const Shape *shape)
{
    OWNED Cell wide = converted(engine, b, type);
    TRY(wide);
    View items = cell_view(&wide);
    return reduce_packed(engine, f, &items, lines, width, shape);
}

/* Reduces each of the rows that b makes, and returns what fold_is_sound takes. */
static uint64_t fold_rows(FoldOp op, void *z, const View *b, size_t rows, size_t width)
{
    bool is_short = rows >= SHORT_RUN && width > 4 && width <= SHORT_FOLD;
    size_t done = is_short ? short_row_kernels()->fold(op, z, b->ravel, b->type, rows, width) : 0;
    void *rest = (char *)z + done * type_bytes(fold_type(op, b->type));

    return fold_kernels()->rows[fold_is_extreme(op)][b->type](op, rest, view_at(b, done * width),
                                                              rows - done, width);
}

uint64_t reduce_by_kernel(FoldOp op, void *z, const View *b, const Windows *w, bool by_rows)
{
    if (by_rows)
        return fold_rows(op, z, b, w->outer, w->n);
    return fold_kernels()->columns[fold_is_extreme(op)][b->type](op, z, b->ravel, w);
}

static uint64_t run_kernel(FoldOp op, void *z, const View *b, const Windows *w, bool by_rows)
{
    return is_worth_threads(windows_work(b, w)) ? reduce_by_kernel_shared(op, z, b, w, by_rows)
                                                : reduce_by_kernel(op, z, b, w, by_rows);
}

/* Wide windows read each item many times over, which can take minutes. So the kernel is given a
 * stretch of them at a time. Returns none or INTERRUPT. */
static Cell run_in_stretches(Engine *engine, FoldOp op, char *z, const View *b, const Windows *w,
                             uint64_t *magnitudes)
{
    size_t most = max_size(STRETCH_BYTES / ravel_bytes(b->type, w->n), SHORT_RUN);
    size_t result_bytes = type_bytes(fold_type(op, b->type));
    Windows stretch = *w;

    stretch.outer = 1;
    for (size_t line = 0; line < w->outer; line++) {
        for (size_t at = 0; at < w->run; at += most) {
            View items = {b->type, .ravel = view_at(b, line * w->stride + at)};
            stretch.run = min_size(most, w->run - at);
            *magnitudes |= run_kernel(op, z, &items, &stretch, false);
            z += stretch.run * result_bytes;
            TRY(check_interrupt(engine));
        }
    }
    return cell_none();
}

static Cell by_kernel(Engine *engine, FoldOp op, const View *b, const Windows *w, bool by_rows,
                      const Shape *shape)
{
    OWNED Cell z = result_new(engine, fold_type(op, b->type), shape, w->outer * w->run);
    TRY(z);
    size_t work = windows_work(b, w);
    uint64_t magnitudes = 0;

    if (work > STRETCH_BYTES && work > WIDE_WINDOW * ravel_bytes(b->type, b->count))
        TRY(run_in_stretches(engine, op, ravel_to_fill(&z), b, w, &magnitudes));
    else
        magnitudes = run_kernel(op, ravel_to_fill(&z), b, w, by_rows);
    return fold_is_sound(magnitudes, w->n) ? array_done(engine, cell_move(&z)) : cell_none();
}

static Cell by_long_rows(Engine *engine, const ScalarFunction *f, const View *b, Lines lines,
                         const Shape *shape)
{
    SCRATCH Cell *results = memory_new(engine, lines.outer, sizeof *results);
    if (!results)
        return out_of_memory(engine);
    if (!reduce_long_rows(f, results, b, lines.length))
        return cell_none();

    BUILDER z = builder_exact(engine, RPT_BOOL, lines.outer);
    for (size_t i = 0; i < lines.outer; i++)
        builder_add(&z, results[i]);
    return builder_finish(&z, shape);
}

/* The real and imaginary parts are summed as columns. */
static Cell by_parts(Engine *engine, const ScalarFunction *f, const View *b, Lines lines,
                     ptrdiff_t width, const Shape *shape)
{
    View parts = {RPT_FLOAT64, 1, 2 * b->count, &parts.count, b->ravel};
    lines.inner *= 2;
    OWNED Cell sums = reduce_packed(engine, f, &parts, lines, width, NULL);
    if (!cell_is_value(&sums))
        return cell_move(&sums);

    parts = cell_view(&sums);
    Cell z = result_new(engine, RPT_COMPLEX, shape, parts.count / 2);
    TRY(z);
    ravel_copy(engine, ravel_to_fill(&z), RPT_FLOAT64, 0, &parts, 0, parts.count);
    return array_done(engine, z);
}

/* Many narrow rows are folded as a few wide ones, and then across those. The groups are even, so
 * an alternating sum keeps its signs. */
static Cell by_groups(Engine *engine, const ScalarFunction *f, const View *b, Lines lines,
                      const Shape *shape)
{
    Lines groups = {1, lines.length / GROUP_ROWS, GROUP_ROWS * lines.inner};
    size_t grouped = groups.length * groups.inner;
    View most = view_part(b, 0, &grouped);
    const ScalarFunction *within = f->id == SCALAR_SUBTRACT ? &scalar_functions[SCALAR_ADD] : f;
    OWNED Cell partial = reduce_packed(engine, within, &most, groups, groups.length, NULL);
    if (!cell_is_value(&partial))
        return cell_move(&partial);

    View items = cell_view(&partial);
    BUILDER rest = builder_exact(engine, items.type, items.count + b->count - grouped);
    builder_add_range(&rest, &items, 0, items.count);
    builder_add_range(&rest, b, grouped, b->count - grouped);
    cell_replace(&partial, builder_finish(&rest, NULL));
    TRY(partial);
    items = cell_view(&partial);
    lines.length = items.count / lines.inner;
    return reduce_packed(engine, f, &items, lines, lines.length, shape);
}

/* Many short rows become a few long ones, which are folded down the columns. Each row has `run`
 * results. */
static Cell by_transposing(Engine *engine, const ScalarFunction *f, const View *b, Lines lines,
                           ptrdiff_t width, size_t run, const Shape *shape)
{
    OWNED Cell z = transposed(engine, b, lines.outer);
    TRY(z);
    View items = cell_view(&z);
    Lines down = {1, lines.length, lines.outer};
    cell_replace(&z, reduce_packed(engine, f, &items, down, width, run == 1 ? shape : NULL));
    if (!cell_is_value(&z) || run == 1)
        return cell_move(&z);
    items = cell_view(&z);
    cell_replace(&z, transposed(engine, &items, run));
    TRY(z);
    return shape ? array_reshaped(engine, cell_move(&z), shape) : cell_move(&z);
}

/* An even window is two halves, and an odd one is an item and an even window. */
static Cell by_halves(Engine *engine, const ScalarFunction *f, const View *b, Lines lines,
                      const Windows *w, const Shape *shape)
{
    size_t part = w->n % 2 ? w->n - 1 : w->n / 2;
    OWNED Cell folded = reduce_packed(engine, f, b, lines, part, NULL);
    if (!cell_is_value(&folded))
        return cell_move(&folded);

    View items = cell_view(&folded);
    size_t stride = items.count / w->outer;
    RowSource left = w->n % 2 ? (RowSource){b, 0, w->stride} : (RowSource){&items, 0, stride};
    RowSource right = {&items, (w->n - part) * lines.inner, stride};
    return combine_rows(engine, f, left, right, w->outer, w->run, shape);
}

/* The definition, from the right, but each step combines all the windows at once. */
static Cell by_hooks(Engine *engine, const ScalarFunction *f, const View *b, const Windows *w,
                     const Shape *shape)
{
    OWNED Cell z = cell_none();
    RowSource right = {b, w->start + (w->n - 1) * w->step, w->stride};
    View items;

    for (size_t k = w->n - 1; k--; right = (RowSource){&items, 0, w->run}) {
        RowSource left = {b, w->start + k * w->step, w->stride};
        cell_replace(&z, combine_rows(engine, f, left, right, w->outer, w->run, k ? NULL : shape));
        TRY(z);
        TRY(check_interrupt(engine));
        items = cell_view(&z);
    }
    return cell_move(&z);
}

/* Whether n items may be taken in any order. */
static bool may_regroup(const ScalarFunction *f, RavelType type, size_t n)
{
    int truth = type == RPT_BOOL ? truth_of(f->id) : TRUTH_NONE;
    FoldOp op = kernel_op(f, type);

    if (truth)
        return truth_is_symmetric(truth);
    return fold_is_extreme(op) || (op == FOLD_ADD && (type != RPT_FLOAT64 || n >= LONG_FOLD));
}

/* Whether a sum of n items may go past INT64. It then rounds, so their order matters after all. */
static bool may_overflow(FoldOp op, const View *b, size_t n)
{
    return op == FOLD_ADD && b->type == RPT_INT64 && view_magnitude(b) * n >= 0x1.fp62;
}

Cell reduce_packed(Engine *engine, const ScalarFunction *f, const View *b, Lines lines,
                   ptrdiff_t width, const Shape *shape)
{
    Windows w = windows_of(lines, width);
    FoldOp op = kernel_op(f, b->type);
    bool whole = (size_t)width == lines.length;
    bool by_rows = whole && lines.inner == 1;
    bool sums = f->id == SCALAR_ADD || f->id == SCALAR_SUBTRACT;

    if (b->type == RPT_CELLS || (b->type == RPT_COMPLEX && b->count < SHORT_RUN))
        return cell_none();
    if (b->type == RPT_COMPLEX && sums)
        return by_parts(engine, f, b, lines, width, shape);
    bool is_tall_and_narrow =
        w.outer == 1 && w.run > 1 && w.run < GROUP_ROWS / 2 && w.n >= 4 * GROUP_ROWS;
    if (whole && is_tall_and_narrow && (op == FOLD_SUBTRACT || may_regroup(f, b->type, w.n)))
        return by_groups(engine, f, b, lines, shape);
    if (whole && b->type == RPT_BOOL && (truth_of(f->id) || (op == FOLD_ADD && w.n <= INT32_MAX)))
        return by_bit_kernel(engine, f, b, lines, shape);
    bool has_short_runs = lines.inner == 1 && w.run < SHORT_RUN && w.outer >= SHORT_RUN;
    if (has_short_runs && (!whole || op == FOLD_NONE))
        return by_transposing(engine, f, b, lines, width, w.run, shape);
    bool is_wide = w.n > (b->type == RPT_FLOAT64 ? WIDE_WINDOW : 2);
    if (is_wide && lines.length - w.n > WIDE_WINDOW && may_regroup(f, b->type, w.n) &&
        !may_overflow(op, b, w.n))
        return by_halves(engine, f, b, lines, &w, shape);
    if (op == FOLD_NONE || (!whole && (w.n == 2 || b->type == RPT_BOOL)))
        return w.run < SHORT_RUN / 4 ? cell_none() : by_hooks(engine, f, b, &w, shape);
    if (b->type == RPT_BOOL)
        return widened(engine, f, b, RPT_INT8, lines, width, shape);
    if (w.n > FOLD_SPAN && by_rows)
        return by_long_rows(engine, f, b, lines, shape);
    if (w.n > FOLD_SPAN && sums && b->type < RPT_INT32)
        return widened(engine, f, b, RPT_INT32, lines, width, shape);
    return by_kernel(engine, op, b, &w, by_rows, shape);
}
