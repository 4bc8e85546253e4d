/* parted.c: each part is a Fold of its own, and their results are joined in order. */
#include "fold/parted.h"

#include <math.h>

static bool is_float_sum(ScalarId id, RavelType type)
{
    return type == RPT_FLOAT64 && (id == SCALAR_ADD || id == SCALAR_SUBTRACT);
}

void parted_start(PartedFold *whole, const ScalarFunction *function, RavelType type, size_t total,
                  size_t work)
{
    bool shares = is_worth_threads(work);

    whole->function = function;
    whole->type = type;
    whole->split = (Split){total, total, 1, 1};
    if (is_float_sum(function->id, type) && total > FOLD_SPAN) {
        size_t grain = ((total - 1) / MOST_CHUNKS / FOLD_SPAN + 1) * FOLD_SPAN;
        size_t chunks = (total - 1) / grain + 1;
        whole->split =
            (Split){total, grain, chunks, shares ? (int)min_size(chunks, thread_count()) : 1};
    } else if (shares && !is_float_sum(function->id, type)) {
        whole->split = split_work(total, work, CHUNK_ITEMS);
    }
}

/* The Fold is told of all the items that are left, so that only the last part sees an end. */
void parted_open(const PartedFold *whole, Chunk part, Fold *fold)
{
    fold_start(fold, whole->function, whole->split.count - part.at);
}

void parted_close(PartedFold *whole, Chunk part, const Fold *fold)
{
    double real = fold->real;

    if (is_float_sum(fold->id, whole->type))
        real = fold_kernels()->sum_total(fold_op_of(fold->id), &fold->sum);
    whole->parts[part.index] = (FoldPart){fold->integer, real, fold->magnitudes, fold->map};
}

typedef struct {
    PartedFold *whole;
    const View *b;
} Adding;

static bool add_part(void *context, Chunk part)
{
    const Adding *adding = context;
    const View *b = adding->b;
    const char *start = (const char *)b->ravel + ravel_bytes(b->type, part.at);
    Fold fold;

    parted_open(adding->whole, part, &fold);
    if (!fold_add(&fold, &(View){b->type, 1, part.n, &part.n, start}))
        return false;
    parted_close(adding->whole, part, &fold);
    return true;
}

bool parted_add_all(PartedFold *whole, const View *b)
{
    return share_out(NULL, whole->split, add_part, &(Adding){whole, b});
}

/* A part followed by the rest. Parts have even lengths, so an alternating sum only adds them. */
static FoldPart joined(FoldOp op, const FoldPart *part, FoldPart rest)
{
    rest.magnitudes |= part->magnitudes;
    if (op == FOLD_ADD || op == FOLD_SUBTRACT) {
        rest.integer += part->integer;
        rest.real += part->real;
    } else if (fold_is_extreme(op)) {
        if ((part->integer > rest.integer) == (op == FOLD_MAXIMUM))
            rest.integer = part->integer;
        if ((part->real > rest.real) == (op == FOLD_MAXIMUM))
            rest.real = part->real;
    } else {
        rest.integer = part->map >> (int)rest.integer & 1;
    }
    return rest;
}

Cell parted_result(const PartedFold *whole)
{
    FoldOp op = fold_op_of(whole->function->id);
    FoldPart all = whole->parts[whole->split.chunks - 1];

    for (size_t k = whole->split.chunks - 1; k--;)
        all = joined(op, &whole->parts[k], all);
    if (whole->type == RPT_FLOAT64)
        return isfinite(all.real) ? cell_float(all.real) : cell_none();
    return fold_integer_result(all.integer, all.magnitudes, whole->split.count);
}
