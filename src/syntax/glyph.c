/* glyph.c: finds a character in the tables of primitives and operators. */
#include "syntax/glyph.h"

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
    for (const Primitive *row = primitive_table; code && row->glyph; row++) {
        const uint32_t *codes = row->codes;
        if (bitwise ? codes[0] == U'⊤' && codes[1] == code : codes[0] == code && !codes[1])
            return row;
    }
    return NULL;
}

OperatorId glyph_operator(uint32_t code)
{
    for (const Operator *row = operator_table; code && row < operator_table + OPERATOR_COUNT; row++)
        if (row->codes && row->codes[0] == code && !row->codes[1] && row->id != OPERATOR_COMPOSE)
            return row->id;
    return OPERATOR_DEFINED;
}
