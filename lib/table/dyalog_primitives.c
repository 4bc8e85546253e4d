/* dyalog_primitives.c: the primitive functions to which Dyalog APL gives other meanings. */
#include "format/format.h"
#include "search/cells.h"
#include "search/dictionary.h"
#include "search/order.h"
#include "search/search.h"
#include "structure/identity.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "table/row.h"

/* ∊B with ⎕ML←0: B with its numbers made 0 and its characters blank. */
static Cell type_of(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    return type_of_item(engine, &b);
}

/* Too many indices are a LENGTH ERROR, where APL2 has a RANK ERROR. */
static Cell squad_by_length(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    View indices = cell_view(&a);
    bool are_too_many = indices.rank <= 1 && indices.count > (size_t)cell_view(&b).rank;
    Cell z = squad(engine, axis, a, b);

    return are_too_many && cell_failed(&z) ? cell_error(LENGTH_ERROR) : z;
}

const Primitive type_primitive = {ROW("∊", TYPE, MEMBER), .monadic = type_of, .dyadic = member};

const Primitive dyalog_primitive_table[] = {
    {ROW("↑", MIX, TAKE), DYAD_SELECTS, .monadic_axis = mix, .dyadic_axis = take},
    {ROW("⊃", FIRST, PICK), BOTH_SELECT, .monadic = first, .dyadic = pick},
    {ROW("⊂", ENCLOSE, PARTITIONED_ENCLOSE), BOTH_SELECT, .monadic_axis = enclose,
     .dyadic_axis = partitioned_enclose},
    {ROW("⌷", SAME, SQUAD), BOTH_SELECT, .monadic = same, .dyadic_axis = squad_by_length},
    {ROW("≡", DEPTH, MATCH), .monadic = signed_depth, .dyadic = match},
    {ROW(",", RAVEL, CATENATE), MONAD_SELECTS, .monadic_axis = ravel,
     .dyadic_axis = catenate_like_left},
    {ROW("⍪", TABLE, CATENATE_FIRST), MONAD_SELECTS, .monadic = table,
     .dyadic_axis = catenate_first_like_left},
    {ROW("⍳", INTERVAL, INDEX_OF), .monadic = interval, .dyadic = index_of_cells},
    {ROW("⍸", WHERE, INTERVAL_INDEX), .monadic = where_coordinates,
     .dyadic = dictionary_interval_index},
    {ROW("≠", UNIQUE_MASK, SCALAR), SCALAR(UNEQUAL), .monadic = unique_cells_mask},
    {ROW("∪", UNIQUE, APPEND_NEW), .monadic = unique_cells, .dyadic = append_new},
    {ROW("∩", NONE, INTERSECTION), .dyadic = keep_members},
    {ROW("⍋", GRADE_UP, COLLATE_UP), .monadic = dictionary_grade_up, .dyadic = grade_up_collated},
    {ROW("⍒", GRADE_DOWN, COLLATE_DOWN), .monadic = dictionary_grade_down,
     .dyadic = grade_down_collated},
    {ROW("⍕", FORMAT, FORMAT_BY), .monadic = dyalog_format, .dyadic = dyalog_format_by},
    {ROW("⊣", SAME, LEFT), MONAD_SELECTS, .monadic = same, .dyadic = left_tack},
    {NULL},
};
