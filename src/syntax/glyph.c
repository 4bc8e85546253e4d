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

static const Primitive *find_row(const Primitive *table, uint32_t first, uint32_t second)
{
    for (const Primitive *row = table; row->glyph; row++)
        if (row->codes[0] == first && row->codes[1] == second)
            return row;
    return NULL;
}

const Primitive *glyph_primitive(uint32_t code, Dialect dialect)
{
    if (dialect == DIALECT_GNU)
        return find_row(primitive_table, code, 0);
    if (code == U'∘')
        return NULL;
    const Primitive *own = find_row(dyalog_primitive_table, code, 0);
    return own ? own : find_row(primitive_table, code, 0);
}

const Primitive *glyph_at_level(const Primitive *row, int migration_level)
{
    uint32_t code = row->codes[0];

    if (migration_level == 0 && code == U'∊')
        return &type_primitive;
    if ((migration_level >= 2 && (code == U'↑' || code == U'⊃' || code == U'≡')) ||
        (migration_level == 3 && code == U'⊂'))
        return glyph_primitive(code, DIALECT_GNU);
    return row;
}

const Primitive *glyph_bitwise(uint32_t code)
{
    return code ? find_row(primitive_table, U'⊤', code) : NULL;
}

const Operator *dialect_operator(OperatorId id, Dialect dialect)
{
    bool has_own = dialect == DIALECT_DYALOG && dyalog_operator_table[id].apply;
    return has_own ? &dyalog_operator_table[id] : &operator_table[id];
}

OperatorId glyph_operator(uint32_t code)
{
    for (const Operator *row = operator_table; code && row < operator_table + OPERATOR_COUNT; row++)
        if (row->codes && row->codes[0] == code && !row->codes[1])
            return row->id;
    return OPERATOR_DEFINED;
}
