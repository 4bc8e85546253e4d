/* shared_product.c: gives each thread some rows of an inner product. A kernel adds the terms of an
 * item in one order however many rows it has, unless it has only one. */
#include "fold/packed.h"
#include "value/threads.h"

enum {
    LOW_BAND = 16,     /* Fewer rows do not repay a thread. */
    TERMS_IN_WORK = 8, /* So many bytes of terms take as long as moving one. */
};

typedef struct {
    ProductKernel *kernel;
    const Product *whole;
    size_t item_bytes, scratch_bytes;
} Bands;

static size_t product_work(const Product *p, size_t item_bytes)
{
    return p->rows * p->depth * item_bytes * (1 + p->columns / TERMS_IN_WORK);
}

/* The chunks are of all the rows but one, which the last takes too, so that it has at least two. */
static bool multiply_band(void *context, Chunk chunk)
{
    const Bands *bands = context;
    Product band = *bands->whole;
    bool is_last = chunk.at + chunk.n == band.rows - 1;

    band.z = (char *)band.z + chunk.at * band.columns * bands->item_bytes;
    band.a = (const char *)band.a + chunk.at * product_row_step(&band) * bands->item_bytes;
    band.rows = chunk.n + is_last;
    band.scratch = (char *)band.scratch + chunk.thread * bands->scratch_bytes;
    return bands->kernel(&band);
}

/* Their memory must not be the cause of a WS FULL, so they are used only if there is plenty. */
int threads_for_product(const Engine *engine, const Product *product, size_t item_bytes,
                        size_t scratch_bytes)
{
    if (product->rows <= LOW_BAND || !is_worth_threads(product_work(product, item_bytes)))
        return 1;
    size_t threads = min_size(thread_count(), product->rows / LOW_BAND + 1);
    size_t bytes = threads * scratch_bytes + product->rows * product->columns * item_bytes;
    return engine->heap.used + 4 * bytes < engine->heap.limit ? (int)threads : 1;
}

bool multiply_shared(ProductKernel *kernel, const Product *product, size_t item_bytes,
                     size_t scratch_bytes, int threads)
{
    if (threads == 1 || product->rows == 1)
        return kernel(product);

    /* Each band packs the right argument for itself, so there are as few as possible. */
    Split split = split_among_threads(product->rows - 1, product_work(product, item_bytes), 8);
    split.threads = (int)min_size(split.threads, threads);
    return share_out(NULL, split, multiply_band,
                     &(Bands){kernel, product, item_bytes, scratch_bytes});
}
