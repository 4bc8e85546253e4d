/* packed.h: the operators' paths for a scalar operand and packed arguments that are not empty.
 * Where a function may give none, the caller then goes item by item. A NULL shape is a vector's. */
#pragma once

#include "fold/lines.h"
#include "kernel/product.h"
#include "scalar/rows.h"

enum {
    SHORT_RUN = 16,    /* Fewer items do not repay a call of a hook. */
    BLOCK_ITEMS = 4096 /* As many as stay in the cache between two passes. */
};

/* A vector of n items of b, which is not BOOL unless `at` is 0. The view keeps the pointer n. */
static inline View view_part(const View *b, size_t at, const size_t *n)
{
    return (View){b->type, 1, *n, n, view_at(b, at)};
}

/* The largest size of any integer in b. */
static inline double view_magnitude(const View *b)
{
    Range range = view_range(b);
    return -(double)range.low > (double)range.high ? -(double)range.low : (double)range.high;
}

/* rows.c: b's items as a matrix of so many rows, transposed; as a vector of so many copies; and as
 * a vector of another packed type, in which characters become their code points. */
Cell transposed(Engine *engine, const View *b, size_t rows);
Cell repeated(Engine *engine, const View *b, size_t copies);
Cell converted(Engine *engine, const View *b, RavelType type);

/* reduce_packed.c: f/ of a vector, and of the windows of every line. Both may
 * give none. */
Cell reduce_vector(const ScalarFunction *f, const View *b);
Cell reduce_packed(Engine *engine, const ScalarFunction *f, const View *b, Lines lines,
                   ptrdiff_t width, const Shape *shape);

/* reduce_packed.c: reduces windows by a kernel, and returns what fold_is_sound takes. With
 * `by_rows` they are whole rows. shared_reduce.c does the same on several threads. */
uint64_t reduce_by_kernel(FoldOp op, void *z, const View *b, const Windows *w, bool by_rows);
uint64_t reduce_by_kernel_shared(FoldOp op, void *z, const View *b, const Windows *w, bool by_rows);

static inline size_t windows_work(const View *b, const Windows *w)
{
    return w->outer * w->run * w->n * type_bytes(b->type);
}

/* shared_reduce.c: reduce_vector for each row. False if it gives none for one. */
bool reduce_long_rows(const ScalarFunction *f, Cell *results, const View *b, size_t length);

/* scan_packed.c: it may give none, and may overwrite *b if that is unique. */
Cell scan_packed(Engine *engine, const ScalarFunction *f, const Cell *b, Lines lines);

/* scan_packed.c: scans b into the ravel of z, whose type holds the results. False if a float is not
 * finite. shared_scan.c does the same on several threads. */
bool scan_numbers(FoldOp op, const View *z, const View *b, Lines lines);
bool scan_numbers_shared(const ScalarFunction *f, const View *z, const View *b, Lines lines);

static inline size_t scan_work(const View *z, const View *b)
{
    return ravel_bytes(z->type, z->count) + ravel_bytes(b->type, b->count);
}

/* scan_packed.c: +\ of a vector of bits or bytes, going on from `sum`. */
void sum_narrow_items(int32_t *z, const View *b, int32_t sum);

static inline bool sums_narrow_items(FoldOp op, RavelType z_type, RavelType b_type)
{
    return op == FOLD_ADD && z_type == RPT_INT32 && b_type <= RPT_INT8;
}

/* shared_product.c: how many threads a product should have, and a call of its kernel on at most so
 * many. The scratch has `scratch_bytes` for each. */
int threads_for_product(const Engine *engine, const Product *product, size_t item_bytes,
                        size_t scratch_bytes);
bool multiply_shared(ProductKernel *kernel, const Product *product, size_t item_bytes,
                     size_t scratch_bytes, int threads);

/* inner_packed.c: A f.g B for matrices of rows×depth and depth×columns. */
typedef struct {
    const ScalarFunction *f, *g;
    const View *a, *b;
    size_t rows, depth, columns;
    const Shape *shape;
    bool a_is_transposed, b_is_transposed; /* As stored. These are only for product_by_kernel. */
} Inner;
Cell inner_packed(Engine *engine, const Inner *inner, const Function *f);
