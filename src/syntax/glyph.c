/* glyph.c: the table of primitives. */
#include "syntax/glyph.h"

#include "format/format.h"
#include "numeric/numeric.h"
#include "operator/operator.h"
#include "search/order.h"
#include "search/search.h"
#include "structure/identity.h"
#include "structure/selection.h"
#include "structure/structure.h"

typedef struct {
    uint32_t code;
    Primitive primitive;
} Row;

#define SCALAR(name) .scalar = &scalar_functions[SCALAR_##name]

static const Row functions[] = {
    {'+', {"+", SCALAR(ADD)}},
    {'-', {"-", SCALAR(SUBTRACT)}},
    {U'×', {"×", SCALAR(MULTIPLY)}},
    {U'÷', {"÷", SCALAR(DIVIDE)}},
    {U'⌈', {"⌈", SCALAR(MAXIMUM)}},
    {U'⌊', {"⌊", SCALAR(MINIMUM)}},
    {'|', {"|", SCALAR(RESIDUE)}},
    {'*', {"*", SCALAR(POWER)}},
    {U'⍟', {"⍟", SCALAR(LOGARITHM)}},
    {U'○', {"○", SCALAR(CIRCLE)}},
    {'!', {"!", SCALAR(BINOMIAL)}},
    {'<', {"<", SCALAR(LESS)}},
    {U'≤', {"≤", SCALAR(LESS_EQUAL)}},
    {'=', {"=", SCALAR(EQUAL)}},
    {U'≥', {"≥", SCALAR(GREATER_EQUAL)}},
    {'>', {">", SCALAR(GREATER)}},
    {U'≠', {"≠", SCALAR(UNEQUAL), .monadic = unique_mask}},
    {U'∧', {"∧", SCALAR(AND)}},
    {U'∨', {"∨", SCALAR(OR)}},
    {U'⍲', {"⍲", SCALAR(NAND)}},
    {U'⍱', {"⍱", SCALAR(NOR)}},
    {'~', {"~", SCALAR(NOT), .dyadic = without}},
    {U'⍴', {"⍴", .monadic = shape, .dyadic = reshape}},
    {',', {",", .monadic_axis = ravel, .dyadic_axis = catenate}},
    {U'⍪', {"⍪", .monadic = table, .monadic_axis = ravel, .dyadic_axis = catenate_first}},
    {U'⌽', {"⌽", .monadic_axis = reverse, .dyadic_axis = rotate}},
    {U'⊖', {"⊖", .monadic_axis = reverse_first, .dyadic_axis = rotate_first}},
    {U'⍉', {"⍉", .monadic = transpose, .dyadic = transpose_by}},
    {U'↑', {"↑", .monadic = first, .monadic_axis = first_along, .dyadic_axis = take}},
    {U'↓', {"↓", .dyadic_axis = drop}},
    {U'⊂', {"⊂", .monadic_axis = enclose, .dyadic_axis = partition}},
    {U'⊃', {"⊃", .monadic_axis = disclose, .dyadic = pick}},
    {U'⌷', {"⌷", .dyadic_axis = squad}},
    {U'≡', {"≡", .monadic = depth, .dyadic = match}},
    {U'≢', {"≢", .monadic = tally, .dyadic = mismatch}},
    {U'⍳', {"⍳", .monadic = interval, .dyadic = index_of}},
    {U'⍸', {"⍸", .monadic = where, .dyadic = interval_index}},
    {U'∊', {"∊", .monadic = enlist, .dyadic = member}},
    {U'⍷', {"⍷", .dyadic = find}},
    {U'∪', {"∪", .monadic = unique, .dyadic = set_union}},
    {U'∩', {"∩", .dyadic = intersection}},
    {U'⍋', {"⍋", .monadic = grade_up, .dyadic = grade_up_collated}},
    {U'⍒', {"⍒", .monadic = grade_down, .dyadic = grade_down_collated}},
    {U'⊤', {"⊤", .dyadic_axis = encode}},
    {U'⊥', {"⊥", .dyadic = decode}},
    {'?', {"?", .monadic = roll, .dyadic = deal}},
    {U'⌹', {"⌹", .monadic_axis = domino, .dyadic = matrix_divide}},
    {U'∘', {"∘", .dyadic = matrix_product}},
    {U'⍕', {"⍕", .monadic = format, .dyadic = format_by}},
    {U'⊢', {"⊢", .monadic = same, .dyadic_axis = right_tack}},
    {U'⊣', {"⊣", .monadic = hide, .dyadic = left_tack}},
    {'/', {"/", .dyadic_axis = replicate}},
    {U'⌿', {"⌿", .dyadic_axis = replicate_first}},
    {'\\', {"\\", .dyadic_axis = expand}},
    {U'⍀', {"⍀", .dyadic_axis = expand_first}},
};

static const Row bitwise_functions[] = {
    {U'∧', {"⊤∧", SCALAR(BIT_AND)}},  {U'∨', {"⊤∨", SCALAR(BIT_OR)}},
    {U'⍲', {"⊤⍲", SCALAR(BIT_NAND)}}, {U'⍱', {"⊤⍱", SCALAR(BIT_NOR)}},
    {'=', {"⊤=", SCALAR(BIT_EQUAL)}}, {U'≠', {"⊤≠", SCALAR(BIT_UNEQUAL)}},
};

uint32_t glyph_canonical(uint32_t code)
{

    /* Each look-alike, then what it stands for. */
    static const uint32_t pairs[] = U"∈∊ϵ∊ε∊∣|∼~◊⋄⬨⋄−-–-^∧⋀∧⋁∨⋆*∗*ρ⍴ι⍳α⍺ω⍵⋸⍷Δ∆▯⎕⊼⍲⊽⍱◦∘⋂∩⋃∪"
                                    U"⩽≤⩾≥⚪○⬦⋄"
                                    U"\u00A0 \u202F \uFEFF \t \r \n \f ";

    if (code >= ' ' && code < 0x80 && code != '^')
        return code;
    for (size_t i = 0; pairs[i]; i += 2)
        if (pairs[i] == code)
            return pairs[i + 1];
    return code;
}

const Primitive *glyph_primitive(uint32_t code, bool bitwise)
{
    const Row *rows = bitwise ? bitwise_functions : functions;

    for (size_t i = 0; i < (bitwise ? COUNT_OF(bitwise_functions) : COUNT_OF(functions)); i++)
        if (rows[i].code == code)
            return &rows[i].primitive;
    return NULL;
}

Operator glyph_operator(uint32_t code)
{
    static const uint32_t glyphs[] = {
        [OPERATOR_REDUCE] = '/',      [OPERATOR_REDUCE_FIRST] = U'⌿', [OPERATOR_SCAN] = '\\',
        [OPERATOR_SCAN_FIRST] = U'⍀', [OPERATOR_EACH] = U'¨',         [OPERATOR_COMMUTE] = U'⍨',
        [OPERATOR_INNER] = '.',       [OPERATOR_POWER] = U'⍣',        [OPERATOR_RANK] = U'⍤',
    };

    for (size_t i = 0; code && i < COUNT_OF(glyphs); i++)
        if (glyphs[i] == code)
            return (Operator)i;
    return OPERATOR_DEFINED;
}
