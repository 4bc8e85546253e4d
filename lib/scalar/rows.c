/* rows.c: a long row gets a call of the hook to itself. Short rows would spend their time on calls,
 * so a block of them is laid out end to end, and the hook takes that as one run. */
#include "scalar/rows.h"

#include "kernel/mask.h"
#include "kernel/move.h"
#include "scalar/hook.h"
#include "value/builder.h"
#include "value/threads.h"

enum {
    SHORT_ROW_BYTES = 384, /* With a bit counted as a byte. */
    BLOCK_ROWS = 64,       /* A block has a multiple of these, so that its bits start on a word. */
    BLOCK_BYTES = BLOCK_ROWS * SHORT_ROW_BYTES,
    BATCH_BITS = 1 << 15,
};

static inline Items items_at(RowSource rows, size_t i)
{
    return (Items){rows.items->ravel, rows.at + i * rows.step, rows.repeated};
}

static Cell row_at(Engine *engine, RowSource rows, size_t i, size_t n)
{
    return vector_slice(engine, rows.items, rows.at + i * rows.step, rows.repeated ? 1 : n);
}

static bool hook_rows(const Engine *engine, const Hook *hook, void *z, size_t z_step, RowSource a,
                      RowSource b, size_t first, size_t rows, size_t n)
{
    for (size_t i = first; i < first + rows; i++)
        if (engine->interrupted ||
            hook_apply(hook, z, (i - first) * z_step, items_at(a, i), items_at(b, i), n) < n)
            return false;
    return true;
}

/* Copies so many rows of n items, from row `first`, to the start of the buffer. */
static void lay_out(void *buffer, RowSource source, size_t first, size_t rows, size_t n)
{
    const View *items = source.items;
    size_t bytes = type_bytes(items->type);
    size_t at = source.at + first * source.step;

    if (!source.repeated && bytes) {
        move_kernels()->copy_rows(buffer, view_at(items, at),
                                  &(Rows){rows, n * bytes, n * bytes, source.step * bytes});
    } else if (!source.repeated) {
        move_kernels()->copy_bit_rows(buffer, 0, items->ravel, at,
                                      &(Rows){rows, n, n, source.step});
    } else {
        const void *start = bytes ? view_at(items, at) : (const uint64_t *)items->ravel + at / 64;
        mask_kernels()->repeat(buffer, &(Counts){NULL, RPT_INT64, rows, n, rows * n}, start, bytes);
    }
}

/* Whether lay_out can do it. Items are repeated only from a run of them, and bits only from whole
 * words, the last of which has zeros after them. */
static bool can_lay_out(RowSource source, size_t rows)
{
    if (!source.repeated || source.step == 0)
        return true;
    return source.step == 1 &&
           (source.items->type != RPT_BOOL || (source.at == 0 && source.items->count == rows));
}

/* The same rows as one run, in the buffer if they are not one already. If all rows are alike, it
 * is filled only while it is fresh. */
static Items block_at(void *buffer, bool is_fresh, RowSource source, size_t first, size_t rows,
                      size_t n)
{
    if (source.repeated ? source.step == 0 : source.step == n)
        return items_at(source, first);
    if (is_fresh || source.step)
        lay_out(buffer, source, first, rows, n);
    return (Items){buffer, 0, false};
}

static size_t row_bytes(RowSource a, RowSource b, size_t n)
{
    return n * max_size(max_size(type_bytes(a.items->type), type_bytes(b.items->type)), 1);
}

/* A result to be filled through one hook. */
typedef struct {
    const Engine *engine;
    const Hook *hook;
    void *z;
    RowSource a, b;
    size_t rows, n;
} Filling;

/* Each of these fills the rows of a chunk, and is false if the hook stops or on an interrupt. */

static bool fill_by_blocks(const Filling *f, Chunk rows)
{
    _Alignas(64) char left[BLOCK_BYTES];
    _Alignas(64) char right[BLOCK_BYTES];
    size_t n = f->n;
    size_t height = BLOCK_ROWS * max_size(SHORT_ROW_BYTES / 3 / row_bytes(f->a, f->b, n), 1);

    /* row_bytes counts a bit as a byte, so eight times as many rows of bits fit. */
    if (f->a.items->type == RPT_BOOL && f->b.items->type == RPT_BOOL)
        height *= 8;
    for (size_t first = rows.at, end = rows.at + rows.n; first < end; first += height) {
        size_t count = min_size(height, end - first);
        Items x = block_at(left, first == rows.at, f->a, first, count, n);
        Items y = block_at(right, first == rows.at, f->b, first, count, n);
        if (f->engine->interrupted ||
            hook_apply(f->hook, f->z, first * n, x, y, count * n) < count * n)
            return false;
    }
    return true;
}

/* A kernel starts its bits on a word, so such rows are made apart and then joined in batches. */
static bool fill_by_batches(const Filling *f, Chunk rows)
{
    uint64_t padded[BATCH_BITS / 64] = {0};
    size_t n = f->n;
    size_t step = bit_words(n) * 64;

    for (size_t i = rows.at, end = rows.at + rows.n, batch; i < end; i += batch) {
        batch = min_size(BATCH_BITS / step, end - i);
        if (!hook_rows(f->engine, f->hook, padded, step, f->a, f->b, i, batch, n))
            return false;
        move_kernels()->copy_bit_rows(f->z, i * n, padded, 0, &(Rows){batch, n, n, step});
    }
    return true;
}

static bool has_short_rows(const Filling *f)
{
    return f->rows > 2 && row_bytes(f->a, f->b, f->n) <= SHORT_ROW_BYTES &&
           can_lay_out(f->a, f->rows) && can_lay_out(f->b, f->rows);
}

static bool fill_rows(void *filling, Chunk rows)
{
    const Filling *f = filling;
    RavelType type = f->hook->result;

    if (has_short_rows(f))
        return fill_by_blocks(f, rows);
    if (type == RPT_BOOL && f->n % 64 && f->rows > 1 && f->n <= BATCH_BITS / 2)
        return fill_by_batches(f, rows);
    char *z = (char *)f->z + ravel_bytes(type, rows.at * f->n);
    return hook_rows(f->engine, f->hook, z, f->n, f->a, f->b, rows.at, rows.n, f->n);
}

/* The same for some columns of every row. */
static bool fill_columns(void *filling, Chunk columns)
{
    Filling f = *(const Filling *)filling;
    char *z = (char *)f.z + ravel_bytes(f.hook->result, columns.at);

    f.a.at += f.a.repeated ? 0 : columns.at;
    f.b.at += f.b.repeated ? 0 : columns.at;
    return hook_rows(f.engine, f.hook, z, f.n, f.a, f.b, 0, f.rows, columns.n);
}

/* No two threads may write to one word of bits. */
static bool fill(Filling *f, const ScalarFunction *function)
{
    size_t count = f->rows * f->n;
    size_t work = ravel_bytes(f->hook->result, count) + f->rows * row_bytes(f->a, f->b, f->n) / 2 +
                  count * arithmetic_work(function, f->b.items);
    bool rows_share_words = f->hook->result == RPT_BOOL && f->n % 64;

    if (!is_worth_threads(work))
        return fill_rows(f, (Chunk){.n = f->rows});
    if (f->n / CHUNK_ITEMS > f->rows && (f->rows == 1 || !rows_share_words))
        return share_out(f->engine, split_work(f->n, work, CHUNK_ITEMS), fill_columns, f);
    size_t multiple = rows_share_words || has_short_rows(f) ? BLOCK_ROWS : 1;
    return share_out(f->engine, split_work(f->rows, work, multiple), fill_rows, f);
}

/* A few integers are often stored wider than they need be, and would make the many that they meet
 * be widened too. If so, the source is pointed at a narrow copy, which is returned. */
static Cell narrow_few(Engine *engine, RowSource *few, const View *other, size_t results,
                       View *room)
{
    const View *items = few->items;

    if (!type_is_integer(items->type) || items->type <= other->type || items->count < 2 ||
        results < BLOCK_BYTES / 8 || items->count > results / 8)
        return cell_none();
    Cell copy = array_narrowed(engine, vector_slice(engine, items, 0, items->count));
    TRY(copy);
    *room = cell_view(&copy);
    few->items = room;
    return copy;
}

/* One row that meets many of a wider type would be converted for each. If so, the source is pointed
 * at a wide copy, which is returned. */
static Cell widen_only_row(Engine *engine, RowSource *row, const View *other, size_t rows,
                           View *room)
{
    const View *items = row->items;

    if (row->step || row->repeated || rows < 4 || items->count < 2 || items->type == RPT_BOOL ||
        items->type >= other->type || other->type > RPT_INT32)
        return cell_none();
    Cell copy = array_converted(engine, vector_slice(engine, items, 0, items->count), other->type);
    TRY(copy);
    *room = cell_view(&copy);
    row->items = room;
    return copy;
}

Cell combine_rows(Engine *engine, const ScalarFunction *f, RowSource a, RowSource b, size_t rows,
                  size_t n, const Shape *shape)
{
    View rooms[2];
    OWNED Cell narrow_a = narrow_few(engine, &a, b.items, rows * n, &rooms[0]);
    TRY(narrow_a);
    OWNED Cell narrow_b = narrow_few(engine, &b, a.items, rows * n, &rooms[1]);
    TRY(narrow_b);
    OWNED Cell wide_a = widen_only_row(engine, &a, b.items, rows, &rooms[0]);
    TRY(wide_a);
    OWNED Cell wide_b = widen_only_row(engine, &b, a.items, rows, &rooms[1]);
    TRY(wide_b);
    Hook hook;

    /* A hook that stops short mostly does so early, and the next starts afresh. */
    for (bool hooked = hook_choose(&hook, engine, f, a.items, b.items); hooked;
         hooked = hook_widen(&hook)) {
        OWNED Cell z = result_new(engine, hook.result, shape, rows * n);
        TRY(z);
        if (fill(&(Filling){engine, &hook, ravel_to_fill(&z), a, b, rows, n}, f))
            return array_done(engine, cell_move(&z));
    }

    BUILDER z = builder_exact(engine, RPT_BOOL, rows * n);
    for (size_t i = 0; i < rows; i++) {
        TRY(check_interrupt(engine));
        OWNED Cell row = row_at(engine, b, i, n);
        TRY(row);
        Cell left = row_at(engine, a, i, n);
        TRY(left);
        row = eval_VV(engine, f, left, cell_move(&row));
        TRY(row);
        View items = cell_view(&row);
        builder_add_range(&z, &items, 0, n);
    }
    return builder_finish(&z, shape);
}
