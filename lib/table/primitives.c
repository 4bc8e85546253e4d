/* primitives.c: the table of primitive functions. */
#include "fold/fold.h"
#include "format/format.h"
#include "numeric/numeric.h"
#include "search/order.h"
#include "search/search.h"
#include "structure/identity.h"
#include "structure/selection.h"
#include "structure/structure.h"

/* A row starts with its glyph and the ids of its two meanings. Any flags come next. */
#define ROW(glyph, monad, dyad) glyph, U##glyph, PRIMITIVE_##monad, PRIMITIVE_##dyad
#define SCALAR(name) .scalar = &scalar_functions[SCALAR_##name]
#define BOTH_SELECT (MONAD_SELECTS | DYAD_SELECTS)

const Primitive primitive_table[] = {
    {ROW("+", SCALAR, SCALAR), SCALAR(ADD)},
    {ROW("-", SCALAR, SCALAR), SCALAR(SUBTRACT)},
    {ROW("×", SCALAR, SCALAR), SCALAR(MULTIPLY)},
    {ROW("÷", SCALAR, SCALAR), SCALAR(DIVIDE)},
    {ROW("⌈", SCALAR, SCALAR), SCALAR(MAXIMUM)},
    {ROW("⌊", SCALAR, SCALAR), SCALAR(MINIMUM)},
    {ROW("|", SCALAR, SCALAR), SCALAR(RESIDUE)},
    {ROW("*", SCALAR, SCALAR), SCALAR(POWER)},
    {ROW("⍟", SCALAR, SCALAR), SCALAR(LOGARITHM)},
    {ROW("○", SCALAR, SCALAR), SCALAR(CIRCLE)},
    {ROW("!", SCALAR, SCALAR), SCALAR(BINOMIAL)},
    {ROW("<", NONE, SCALAR), SCALAR(LESS)},
    {ROW("≤", NONE, SCALAR), SCALAR(LESS_EQUAL)},
    {ROW("=", NONE, SCALAR), SCALAR(EQUAL)},
    {ROW("≥", NONE, SCALAR), SCALAR(GREATER_EQUAL)},
    {ROW(">", NONE, SCALAR), SCALAR(GREATER)},
    {ROW("≠", UNIQUE_MASK, SCALAR), SCALAR(UNEQUAL), .monadic = unique_mask},
    {ROW("∧", NONE, SCALAR), SCALAR(AND)},
    {ROW("∨", NONE, SCALAR), SCALAR(OR)},
    {ROW("⍲", NONE, SCALAR), SCALAR(NAND)},
    {ROW("⍱", NONE, SCALAR), SCALAR(NOR)},
    {ROW("~", SCALAR, WITHOUT), SCALAR(NOT), .dyadic = without},
    {ROW("⊤∧", SCALAR, SCALAR), SCALAR(BIT_AND)},
    {ROW("⊤∨", SCALAR, SCALAR), SCALAR(BIT_OR)},
    {ROW("⊤⍲", NONE, SCALAR), SCALAR(BIT_NAND)},
    {ROW("⊤⍱", SCALAR, SCALAR), SCALAR(BIT_NOR)},
    {ROW("⊤=", NONE, SCALAR), SCALAR(BIT_EQUAL)},
    {ROW("⊤≠", NONE, SCALAR), SCALAR(BIT_UNEQUAL)},

    {ROW("⍴", SHAPE, RESHAPE), DYAD_SELECTS | REDUCES_TO_ZERO, .monadic = shape, .dyadic = reshape},
    {ROW(",", RAVEL, CATENATE), MONAD_SELECTS | REDUCES_TO_ZERO, .monadic_axis = ravel,
     .dyadic_axis = catenate},
    {ROW("⍪", TABLE, CATENATE_FIRST), MONAD_SELECTS | REDUCES_TO_ZERO, .monadic = table,
     .monadic_axis = ravel, .dyadic_axis = catenate_first},
    {ROW("⌽", REVERSE, ROTATE), BOTH_SELECT | REDUCES_TO_ZERO, .monadic_axis = reverse,
     .dyadic_axis = rotate},
    {ROW("⊖", REVERSE_FIRST, ROTATE_FIRST), BOTH_SELECT | REDUCES_TO_ZERO,
     .monadic_axis = reverse_first, .dyadic_axis = rotate_first},
    {ROW("⍉", TRANSPOSE, TRANSPOSE_BY), BOTH_SELECT | REDUCES_TO_ZERO, .monadic = transpose,
     .dyadic = transpose_by},
    {ROW("↑", FIRST, TAKE), BOTH_SELECT | REDUCES_TO_ZERO, .monadic = first,
     .monadic_axis = first_along, .dyadic_axis = take},
    {ROW("↓", NONE, DROP), DYAD_SELECTS, .dyadic_axis = drop},
    {ROW("⊂", ENCLOSE, PARTITION), BOTH_SELECT, .monadic_axis = enclose, .dyadic_axis = partition},
    {ROW("⊃", DISCLOSE, PICK), BOTH_SELECT, .monadic_axis = disclose, .dyadic = pick},
    {ROW("⌷", NONE, SQUAD), DYAD_SELECTS, .dyadic_axis = squad},
    {ROW("≡", DEPTH, MATCH), .monadic = depth, .dyadic = match},
    {ROW("≢", TALLY, MISMATCH), .monadic = tally, .dyadic = mismatch},
    {ROW("⍳", INTERVAL, INDEX_OF), .monadic = interval, .dyadic = index_of},
    {ROW("⍸", WHERE, INTERVAL_INDEX), .monadic = where, .dyadic = interval_index},
    {ROW("∊", ENLIST, MEMBER), MONAD_SELECTS, .monadic = enlist, .dyadic = member},
    {ROW("⍷", NONE, FIND), .dyadic = find},
    {ROW("∪", UNIQUE, UNION), .monadic = unique, .dyadic = set_union},
    {ROW("∩", NONE, INTERSECTION), .dyadic = intersection},
    {ROW("⍋", GRADE_UP, COLLATE_UP), .monadic = grade_up, .dyadic = grade_up_collated},
    {ROW("⍒", GRADE_DOWN, COLLATE_DOWN), .monadic = grade_down, .dyadic = grade_down_collated},
    {ROW("⊤", NONE, ENCODE), .dyadic_axis = encode},
    {ROW("⊥", NONE, DECODE), .dyadic = decode},
    {ROW("?", ROLL, DEAL), IS_RANDOM, .monadic = roll, .dyadic = deal},
    {ROW("⌹", MATRIX_INVERSE, MATRIX_DIVIDE), REDUCES_TO_ZERO, .monadic_axis = domino,
     .dyadic = matrix_divide},
    {ROW("∘", NONE, MATRIX_PRODUCT), .dyadic = matrix_product},
    {ROW("⍕", FORMAT, FORMAT_BY), .monadic = format, .dyadic = format_by},
    {ROW("⊢", SAME, RIGHT), BOTH_SELECT, .monadic = same, .dyadic_axis = right_tack},
    {ROW("⊣", HIDE, LEFT), .monadic = hide, .dyadic = left_tack},
    {ROW("/", NONE, REPLICATE), DYAD_SELECTS, .dyadic_axis = replicate},
    {ROW("⌿", NONE, REPLICATE_FIRST), DYAD_SELECTS, .dyadic_axis = replicate_first},
    {ROW("\\", NONE, EXPAND), DYAD_SELECTS, .dyadic_axis = expand},
    {ROW("⍀", NONE, EXPAND_FIRST), DYAD_SELECTS, .dyadic_axis = expand_first},
    {NULL},
};
