/* running.c: carries a long reduction from one block to the next. */
#include "fold/running.h"

#include <math.h>

void fold_start(Fold *fold, const ScalarFunction *function, size_t total)
{
    *fold = (Fold){function->id, total, .map = MAP_SAME};
}

static void add_integer(Fold *fold, FoldOp op, int64_t integer)
{
    if (!fold_is_extreme(op))
        fold->integer += integer;
    else if (fold->seen == 0 || (integer > fold->integer) == (op == FOLD_MAXIMUM))
        fold->integer = integer;
}

/* f/B runs from the right, but blocks arrive from the left. In x f y, fixing the bit x leaves one
 * of four *maps* of y: always 0, always 1, y or ~y. For ∧, a 1 gives y and a 0 gives always 0. So
 * we compose the maps of all bits but the last, and apply the result to that one. Once the map is
 * constant, later blocks cannot change it and are skipped. */
static void add_to_map(Fold *fold, int truth, const View *block)
{
    bool last = fold->seen + block->count == fold->total;

    if (fold->map == MAP_SAME || fold->map == MAP_NOT)
        fold->map = map_composed(
            fold->map, bit_fold_kernels()->map_of_run(truth, block->ravel, 0, block->count - last));
    if (last)
        fold->integer = fold->map >> bit_get(block->ravel, block->count - 1) & 1;
}

/* +/ -/ ⌈/ or ⌊/ of a block of bits. In -/ each 1 at an odd position counts as ¯1. */
static int64_t fold_bits(FoldOp op, const View *block)
{
    const uint64_t *words = block->ravel;
    int64_t odd = 0;

    if (fold_is_extreme(op)) {
        int truth = op == FOLD_MAXIMUM ? TRUTH_OR : TRUTH_AND;
        return bit_fold_kernels()->map_of_run(truth, words, 0, block->count) >> (words[0] & 1) & 1;
    }
    for (size_t i = 0; op == FOLD_SUBTRACT && i < block->count; i += 64)
        odd += __builtin_popcountll(bits_load(words, i, min_size(block->count - i, 64)) &
                                    0xAAAAAAAAAAAAAAAA);
    return (int64_t)convert_kernels()->count_ones(words, 0, block->count) - 2 * odd;
}

/* Takes a block of integers, or of floats for ⌈ or ⌊, in spans that a kernel can sum safely. */
static void add_numbers(Fold *fold, FoldOp op, const View *block)
{
    for (size_t at = 0, n; at < block->count; at += n, fold->seen += n) {
        uint64_t place;
        View result = {fold_type(op, block->type), .ravel = &place};
        n = min_size(block->count - at, FOLD_SPAN);
        fold->magnitudes |= fold_kernels()->rows[fold_is_extreme(op)][block->type](
            op, &place, view_at(block, at), 1, n);
        if (block->type != RPT_FLOAT64)
            add_integer(fold, op, view_integer(&result, 0));
        else if (fold->seen == 0 || (view_real(&result, 0) > fold->real) == (op == FOLD_MAXIMUM))
            fold->real = view_real(&result, 0);
    }
}

bool fold_add(Fold *fold, const View *block)
{
    FoldOp op = fold_op_of(fold->id);
    bool real = block->type == RPT_FLOAT64;
    size_t end = fold->seen + block->count;

    if (fold->seen == 0)
        fold->real_items = real;
    if (op == FOLD_NONE || op == FOLD_MULTIPLY) {
        if (block->type != RPT_BOOL || !truth_of(fold->id))
            return false;
        add_to_map(fold, truth_of(fold->id), block);
    } else if (!type_is_real(block->type) || real != fold->real_items) {
        return false;
    } else if (block->type == RPT_BOOL) {
        add_integer(fold, op, fold_bits(op, block));
    } else if (real && !fold_is_extreme(op)) {
        fold_kernels()->sum_add(op, &fold->sum, block->ravel, block->count);
    } else {
        add_numbers(fold, op, block);
    }
    fold->seen = end;
    return true;
}

Cell fold_result(const Fold *fold)
{
    FoldOp op = fold_op_of(fold->id);

    if (!fold->real_items)
        return fold_integer_result(fold->integer, fold->magnitudes, fold->total);
    double real = fold_is_extreme(op) ? fold->real : fold_kernels()->sum_total(op, &fold->sum);
    return isfinite(real) ? cell_float(real) : cell_none();
}
