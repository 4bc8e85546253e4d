/* rows.c: applies a scalar function to rows that lie anywhere in two ravels, and lays rows out. */
#include "kernel/move.h"
#include "fold/packed.h"
#include "scalar/hook.h"
#include "structure/structure.h"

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

/* A kernel starts its bits on a word, so such rows are made apart and then joined in batches. */
static bool fill_rows(const Engine *engine, const Hook *hook, void *z, RowSource a, RowSource b,
                      size_t rows, size_t n)
{
    enum { BATCH_BITS = 1 << 15 };
    size_t step = bit_words(n) * 64;

    if (hook->result != RPT_BOOL || step == n || rows == 1 || step > BATCH_BITS / 2)
        return hook_rows(engine, hook, z, n, a, b, 0, rows, n);

    uint64_t padded[BATCH_BITS / 64] = {0};
    for (size_t i = 0, batch; i < rows; i += batch) {
        batch = min_size(BATCH_BITS / step, rows - i);
        if (!hook_rows(engine, hook, padded, step, a, b, i, batch, n))
            return false;
        move_kernels()->copy_bit_rows(z, i * n, padded, 0, &(Rows){batch, n, n, step});
    }
    return true;
}

Cell combine_rows(Engine *engine, const ScalarFunction *f, RowSource a, RowSource b, size_t rows,
                  size_t n, const Shape *shape)
{
    Hook hook;

    /* A hook that stops short mostly does so early, and the next starts afresh. */
    for (bool hooked = hook_choose(&hook, engine, f, a.items, b.items); hooked;
         hooked = hook_widen(&hook)) {
        OWNED Cell z = result_new(engine, hook.result, shape, rows * n);
        TRY(z);
        if (fill_rows(engine, &hook, ravel_to_fill(&z), a, b, rows, n))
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

Cell transposed(Engine *engine, const View *b, size_t rows)
{
    Cell matrix = array_slice(engine, b, 0, &(Shape){2, {rows, b->count / rows}});
    TRY(matrix);
    return transpose(engine, matrix);
}

Cell repeated(Engine *engine, const View *b, size_t copies)
{
    Cell items = vector_slice(engine, b, 0, b->count);
    TRY(items);
    return reshape(engine, cell_integer(copies * b->count), items);
}

Cell converted(Engine *engine, const View *b, RavelType type)
{
    Cell z = vector_new(engine, type, b->count);
    TRY(z);
    ravel_copy(engine, ravel_to_fill(&z), type_is_character(b->type) ? RPT_UNICODE32 : type, 0, b,
               0, b->count);
    return z;
}
