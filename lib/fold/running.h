/* running.h: reducing a vector of packed items that arrives a block at a time. The answer is
 * exactly that of reduce(). */
#pragma once

#include "kernel/bit_fold.h"
#include "scalar/scalar.h"

/* The fields are private to running.c and parted.c. */
typedef struct {
    ScalarId id;
    size_t total, seen;
    bool real_items;
    uint64_t magnitudes;
    __int128 integer;
    double real;
    FloatSum sum;
    BitMap map;
} Fold;

/* Starts f/ of `total` items, at least LONG_FOLD. A sum of more than FOLD_SPAN floats is made of
 * several of these, as parted.h tells. */
void fold_start(Fold *fold, const ScalarFunction *function, size_t total);

/* Takes the next items, left to right: a multiple of 64 unless they are the last. Blocks may differ
 * in type. False if this function cannot take them so: there are forms for + - ⌈ ⌊ on integers or
 * on floats, and for every Boolean function on bits. */
bool fold_add(Fold *fold, const View *block);

/* After the last block; none if an item-by-item reduction has to decide. */
Cell fold_result(const Fold *fold);

/* The result of reducing so many integers; none if it has overflowed, or may have. */
static inline Cell fold_integer_result(__int128 integer, uint64_t magnitudes, size_t total)
{
    bool is_sound = fold_is_sound(magnitudes, total) && integer == (int64_t)integer;
    return is_sound ? cell_integer((int64_t)integer) : cell_none();
}

/* The kernels' name for a function, or FOLD_NONE. */
static inline FoldOp fold_op_of(ScalarId id)
{
    switch (id) {
    case SCALAR_ADD:
        return FOLD_ADD;
    case SCALAR_SUBTRACT:
        return FOLD_SUBTRACT;
    case SCALAR_MULTIPLY:
        return FOLD_MULTIPLY;
    case SCALAR_MAXIMUM:
        return FOLD_MAXIMUM;
    case SCALAR_MINIMUM:
        return FOLD_MINIMUM;
    default:
        return FOLD_NONE;
    }
}

/* The truth table of a function that takes bits to bits, or TRUTH_NONE. Bit 2a+b is a f b. */
static inline int truth_of(ScalarId id)
{
    static const uint8_t tables[SCALAR_COUNT] = {[SCALAR_MULTIPLY] = TRUTH_AND,
                                                 [SCALAR_MAXIMUM] = TRUTH_OR,
                                                 [SCALAR_MINIMUM] = TRUTH_AND,
                                                 [SCALAR_RESIDUE] = 2,
                                                 [SCALAR_POWER] = 13,
                                                 [SCALAR_BINOMIAL] = 11,
                                                 [SCALAR_LESS] = 2,
                                                 [SCALAR_LESS_EQUAL] = 11,
                                                 [SCALAR_EQUAL] = TRUTH_EQUAL,
                                                 [SCALAR_GREATER] = 4,
                                                 [SCALAR_GREATER_EQUAL] = 13,
                                                 [SCALAR_UNEQUAL] = TRUTH_UNEQUAL,
                                                 [SCALAR_AND] = TRUTH_AND,
                                                 [SCALAR_OR] = TRUTH_OR,
                                                 [SCALAR_NAND] = 7,
                                                 [SCALAR_NOR] = 1,
                                                 [SCALAR_BIT_AND] = TRUTH_AND,
                                                 [SCALAR_BIT_OR] = TRUTH_OR,
                                                 [SCALAR_BIT_UNEQUAL] = TRUTH_UNEQUAL};
    return tables[id];
}

/* Apart from rounding and overflow. */
static inline bool is_associative(ScalarId id)
{
    return id == SCALAR_ADD || id == SCALAR_MULTIPLY || id == SCALAR_MAXIMUM ||
           id == SCALAR_MINIMUM || id == SCALAR_AND || id == SCALAR_OR || id == SCALAR_BIT_AND ||
           id == SCALAR_BIT_OR || id == SCALAR_BIT_EQUAL || id == SCALAR_BIT_UNEQUAL;
}
