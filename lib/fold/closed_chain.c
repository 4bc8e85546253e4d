/* closed_chain.c: reduces or compresses a chain's blocks as they are made.
 *
 * A long row is folded block by block. Shorter rows are gathered into slabs that stay in the cache,
 * for reduce() itself. */
#include "fold/closed_chain.h"

#include "kernel/mask.h"
#include "fold/lines.h"
#include "fold/parted.h"
#include "scalar/pipeline.h"
#include "scalar/whole.h"
#include "structure/selection.h"
#include "structure/shared_moves.h"
#include "value/outcome.h"

enum {
    SLAB = 8192,      /* Items. */
    NARROW_SLAB = 32, /* reduce() sums floats down fewer columns in an order of its own. */
};

/* One row of the chain, from position `start`. */
typedef struct {
    size_t start;
    PartedFold whole;
} LongRow;

static bool fold_part(Pipeline *pipeline, void *long_row, Chunk part)
{
    LongRow *row = long_row;
    size_t start = row->start + part.at;
    Fold fold;

    parted_open(&row->whole, part, &fold);
    /* A sum of floats can take its first items with no block between. SIZE_MAX is a failure. */
    if (fold.id == SCALAR_ADD || fold.id == SCALAR_SUBTRACT)
        fold.seen = pipeline_sum(pipeline, fold.sum.lanes, start, part.n);
    if (fold.seen == SIZE_MAX)
        return false;
    fold.real_items = fold.seen > 0;
    for (size_t at = fold.seen; at < part.n; at += pipeline->block) {
        View block = {pipeline->result.type, 1, min_size(pipeline->block, part.n - at),
                      &block.count};
        block.ravel = pipeline_block(pipeline, start + at, block.count);
        if (!block.ravel || !fold_add(&fold, &block))
            return false;
    }
    parted_close(&row->whole, part, &fold);
    return true;
}

static Cell folded_row(Pipeline *pipeline, const ScalarFunction *function, size_t start,
                       size_t length)
{
    LongRow row;

    row.start = start;
    parted_start(&row.whole, function, pipeline->result.type, length,
                 pipeline_work(pipeline, length));
    if (!pipeline_share(pipeline, row.whole.split, fold_part, &row))
        return cell_none();

    /* If the row may be of whole floats, with a large integer for its sum, reduce() must look. */
    Cell z = parted_result(&row.whole);
    if (!may_hide_integers(&z))
        return z;
    View first = {pipeline->result.type, .ravel = pipeline_block(pipeline, start, 1)};
    return first.ravel && !is_whole_at(&first, 0) ? z : cell_none();
}

/* A multiple of 8, so that every slab starts on a byte of a Boolean leaf. */
static size_t rows_in_slab(size_t width)
{
    return (SLAB / width + 8) / 8 * 8;
}

/* The reduction of some rows of the chain, followed by the row `carry` unless that is none. */
static Cell reduced_slab(Pipeline *pipeline, const Function *f, bool first_axis, size_t at,
                         size_t rows, size_t width, const Cell *carry)
{
    Engine *engine = pipeline->engine;
    RavelType type = pipeline->result.type;
    OWNED Cell slab = matrix_new(engine, type, rows + !cell_is_none(carry), width);

    if (cell_failed(&slab) || !pipeline_fill(pipeline, ravel_to_fill(&slab), at, rows * width))
        return cell_none();
    if (!cell_is_none(carry)) {
        View row = cell_view(carry);
        if (row.type != type && !(row.type < type && type_is_integer(type)))
            return cell_none();
        ravel_copy(engine, ravel_to_fill(&slab), type, rows * width, &row, 0, width);
    }
    return none_if_failed(reduce(engine, f, NULL, first_axis, cell_move(&slab)));
}

static Cell reduced_rows(Pipeline *pipeline, const Function *f, const Shape *shape)
{
    size_t length = view_columns(&pipeline->result);
    size_t rows = pipeline->result.count / length;
    size_t step = length >= SLAB || rows == 1 ? 1 : rows_in_slab(length);
    Cell none = cell_none();
    BUILDER z = builder_exact(pipeline->engine, RPT_BOOL, rows);

    for (size_t row = 0; row < rows; row += step) {
        OWNED Cell part = step == 1 && length >= LONG_FOLD
                              ? folded_row(pipeline, f->primitive->scalar, row * length, length)
                              : reduced_slab(pipeline, f, false, row * length,
                                             min_size(step, rows - row), length, &none);
        if (cell_is_none(&part))
            return none;
        View items = cell_view(&part);
        builder_add_range(&z, &items, 0, items.count);
    }
    return none_if_failed(builder_finish(&z, shape));
}

/* From the last slab to the first, each with the result so far as one more row. Sums of narrow
 * integers outgrow that row, but are exact in any order. */
static Cell reduced_columns(Pipeline *pipeline, const Function *f, const Shape *shape)
{
    const ScalarFunction *function = f->primitive->scalar;
    size_t rows = pipeline->result.shape[0];
    size_t width = pipeline->result.count / rows;
    size_t step = rows_in_slab(width);
    bool apart = function->id == SCALAR_ADD && pipeline->result.type <= RPT_INT32;
    Cell none = cell_none();
    OWNED Cell z = none;

    bool sums = function->id == SCALAR_ADD || function->id == SCALAR_SUBTRACT;
    if (sums && !type_is_integer(pipeline->result.type) && width < NARROW_SLAB)
        return none;
    for (size_t end = rows, row; end; end = row) {
        row = (end - 1) / step * step;
        Cell part =
            reduced_slab(pipeline, f, true, row * width, end - row, width, apart ? &none : &z);
        if (apart && end != rows && !cell_is_none(&part))
            part = none_if_failed(eval_VV(pipeline->engine, function, part, cell_move(&z)));
        cell_replace(&z, part);
        if (cell_is_none(&z))
            return none;
    }
    return none_if_failed(array_reshaped(pipeline->engine, cell_move(&z), shape));
}

Cell chain_reduce(Engine *engine, const ScalarFunction *function, bool first_axis,
                  const Chain *chain)
{
    Function f = function_of_scalar(function->id);
    Cell z = cell_none();
    PIPELINE pipeline;

    pipeline_init(&pipeline, engine, chain);
    while (cell_is_none(&z) && pipeline_begin_pass(&pipeline)) {
        const View *items = &pipeline.result;
        Shape shape = {0};
        shape_append(&shape, items->shape + first_axis, items->rank - 1);
        z = first_axis && items->rank > 1 ? reduced_columns(&pipeline, &f, &shape)
                                          : reduced_rows(&pipeline, &f, &shape);
    }
    return z;
}

typedef struct {
    const uint64_t *mask;
    char *z;
    size_t starts[MOST_CHUNKS + 1]; /* Of each chunk's items in z. */
} Compression;

static bool compress_chunk(Pipeline *items, void *compression, Chunk chunk)
{
    const Compression *c = compression;
    size_t bytes = type_bytes(items->result.type);
    char *next = c->z + c->starts[chunk.index] * bytes;

    for (size_t at = chunk.at, end = chunk.at + chunk.n; at < end; at += items->block) {
        size_t n = min_size(items->block, end - at);
        size_t ones = convert_kernels()->count_ones(c->mask, at, n);
        const void *block = pipeline_block(items, at, n);
        if (!block)
            return false;
        mask_kernels()->compress(next, c->mask + at / 64, block, n, ones, bytes);
        next += ones * bytes;
    }
    return true;
}

static Cell compressed_blocks(Pipeline *items, const View *mask)
{
    Split split = split_if_worthwhile(mask->count, pipeline_work(items, mask->count), CHUNK_ITEMS);
    Compression c;

    count_ones_in_chunks(c.starts, split, mask->ravel);
    OWNED Cell z = vector_new(items->engine, items->result.type, c.starts[split.chunks]);
    if (cell_failed(&z))
        return cell_none();
    c.mask = mask->ravel;
    c.z = ravel_to_fill(&z);
    return pipeline_share(items, split, compress_chunk, &c) ? cell_move(&z) : cell_none();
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
    return cell_is_none(&b) ? b : none_if_failed(replicate(engine, NULL, cell_move(&a), b));
}
