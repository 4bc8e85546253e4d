/* defined_folds.c: reduce, scan and inner product with operands that are not primitives. {⍺+⍵} runs
 * as + does, and any other pure function is lifted across the lines that it folds. A primitive's
 * error would not show the line of the definition, so after one the definition runs instead. */
#include "fold/lines.h"
#include "lift/operators.h"
#include "operator/operator.h"
#include "value/outcome.h"

static Cell reduce_plainly(Engine *engine, const Function *f, const Cell *axis, bool first_axis,
                           Cell a, Cell b)
{
    if (cell_is_none(&a))
        return reduce(engine, f, axis, first_axis, b);
    return reduce_windows(engine, f, axis, first_axis, a, b);
}

/* Whether the operand is sure to be called. Otherwise a primitive would give its identity element,
 * where a defined function has none. */
static bool is_called(const Cell *a, const Cell *b)
{
    return cell_view(b).count && (cell_is_none(a) || (cell_is_integer(a) && cell_integer_of(a)));
}

Cell reduce_by_any(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell left,
                   Cell right)
{
    if (f->primitive)
        return reduce_plainly(engine, f, axis, first_axis, left, right);

    OWNED Cell a = left;
    OWNED Cell b = right;
    View items = cell_view(&b);
    Function room;
    const Function *plain = plain_operand(engine, f, &room);
    Cell z = cell_none();
    int along = 0;

    TRY(choose_axis(engine, axis, first_axis, &items, &along));
    if (plain != f && is_called(&a, &b))
        z = reduce_plainly(engine, plain, axis, first_axis, cell_share(&a), cell_share(&b));
    else if (items.rank)
        z = lifted_fold(engine, NULL, f, along, &a, &b);
    return cell_is_value(&z)
               ? z
               : reduce_plainly(engine, f, axis, first_axis, cell_move(&a), cell_move(&b));
}

Cell scan_by_any(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell right)
{
    OWNED Cell b = right;
    Function room;
    const Function *plain = plain_operand(engine, f, &room);
    View items = cell_view(&b);
    /* +\ adds floats from the left, so a short scan keeps to its definition, as a short sum does.
     */
    bool rounds_alike = type_is_integer(items.type) || items.count >= LONG_FOLD;
    Cell z = plain != f && rounds_alike ? scan(engine, plain, axis, first_axis, cell_share(&b))
                                        : cell_none();

    return cell_is_value(&z) ? z : scan(engine, f, axis, first_axis, cell_move(&b));
}

/* Whether the product is just f/ of g between rows and columns, with no quirk of enclosing. */
static bool is_regular(const Cell *a, const Cell *b)
{
    View x = cell_view(a);
    View y = cell_view(b);

    return x.type != RPT_CELLS && y.type != RPT_CELLS && x.count && y.count && x.rank && y.rank &&
           view_columns(&x) == y.shape[0];
}

Cell inner_by_any(Engine *engine, const Function *f, const Function *g, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    Function rooms[2];
    const Function *plain_f = plain_operand(engine, f, &rooms[0]);
    const Function *plain_g = plain_operand(engine, g, &rooms[1]);
    Cell z = cell_none();

    if ((plain_f != f || plain_g != g) && dyadic_scalar_of(plain_f) && dyadic_scalar_of(plain_g) &&
        is_regular(&a, &b))
        z = inner_product(engine, plain_f, plain_g, cell_share(&a), cell_share(&b));
    return cell_is_value(&z) ? z : inner_product(engine, f, g, cell_move(&a), cell_move(&b));
}
