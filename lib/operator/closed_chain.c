/* closed_chain.c: reduces or compresses a chain's blocks as they are made. */
#include "operator/closed_chain.h"

#include "kernel/mask.h"
#include "primitive/selection.h"
#include "scalar/pipeline.h"

Cell chain_reduce(Engine *engine, const ScalarFunction *function, bool first_axis,
                  const Chain *chain)
{
    (void)engine, (void)function, (void)first_axis, (void)chain;
    return cell_none();
}

static Cell unless_failed(Cell z)
{
    return cell_failed(&z) ? cell_none() : z;
}

static Cell compressed_blocks(Pipeline *items, const View *mask)
{
    const uint64_t *words = mask->ravel;
    size_t bytes = type_bytes(items->result.type);
    OWNED Cell z = vector_new(items->engine, items->result.type,
                              convert_kernels()->count_ones(words, 0, mask->count));
    if (cell_failed(&z))
        return cell_none();

    char *next = ravel_to_fill(&z);
    for (size_t at = 0; at < mask->count; at += items->block) {
        size_t n = min_size(items->block, mask->count - at);
        size_t ones = convert_kernels()->count_ones(words, at, n);
        const void *block = pipeline_block(items, at, n);
        if (!block)
            return cell_none();
        mask_kernels()->compress(next, words + at / 64, block, n, ones, bytes);
        next += ones * bytes;
    }
    return cell_move(&z);
}

/* The mask is made whole, since it takes a bit for each item and settles the result's length. */
Cell chain_compress(Engine *engine, const Chain *mask, const Chain *items)
{
    OWNED Cell a = chain_evaluate(engine, mask);
    if (cell_is_none(&a))
        return a;

    View bits = cell_view(&a);
    Cell z = cell_none();
    PIPELINE pipeline;
    pipeline_init(&pipeline, engine, items);
    if (bits.type == RPT_BOOL && bits.rank == 1 && same_shape(&bits, &pipeline.result))
        while (cell_is_none(&z) && pipeline_begin_pass(&pipeline) &&
               pipeline.result.type != RPT_BOOL)
            z = compressed_blocks(&pipeline, &bits);
    if (!cell_is_none(&z))
        return z;

    Cell b = chain_evaluate(engine, items);
    return cell_is_none(&b) ? b : unless_failed(replicate(engine, NULL, cell_move(&a), b));
}
