/* inner.c: A f.g B and A∘B: their shapes, their empty cases, and the row-by-column definition. */
#include "fold/packed.h"
#include "structure/structure.h"

/* Column j of b, seen as a matrix with this many columns. */
static Cell column_of(Engine *engine, const View *b, size_t j, size_t columns)
{
    if (columns == 1 || b->count == 0)
        return vector_slice(engine, b, 0, b->count);
    BUILDER z = builder_exact(engine, b->type, b->count / columns);
    for (; j < b->count; j += columns)
        builder_add_range(&z, b, j, 1);
    return builder_finish(&z, NULL);
}

static Cell row_by_column(Engine *engine, const Function *f, const Function *g, bool first_axis,
                          Cell row, Cell column)
{
    Cell terms = required(engine, call_on_items(engine, g, row, column));
    TRY(terms);
    return reduce(engine, f, NULL, first_axis, terms);
}

/* As in GNU APL, a nested f/ is enclosed once more to become an item, unless f is defined. */
static Cell by_definition(Engine *engine, const Function *f, const Function *g, const View *a,
                          const View *b, const Shape *shape)
{
    size_t rows = view_product(a, 0, a->rank - 1);
    size_t columns = view_product(b, 1, b->rank);
    size_t length = view_columns(a);
    BUILDER z = builder_exact(engine, RPT_BOOL, rows * columns);

    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++) {
            Cell item =
                row_by_column(engine, f, g, false, vector_slice(engine, a, i * length, length),
                              column_of(engine, b, j, columns));
            TRY(item);
            if (shape->rank == 0 && (f->defined || g->defined))
                return item;
            builder_add(&z, f->defined && cell_view(&item).rank == 0 ? first(engine, item) : item);
            TRY(builder_status(&z));
            TRY(check_interrupt(engine));
        }
    return builder_finish(&z, shape);
}

Cell inner_product(Engine *engine, const Function *f, const Function *g, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View x = cell_view(&a);
    View y = cell_view(&b);
    size_t length = y.rank ? y.shape[0] : 1;
    bool scalar = dyadic_scalar_of(g);
    bool agree = view_columns(&x) == length;
    bool single = x.count == 1 || y.count == 1;
    Shape shape;

    /* Where either is a vector, it is for g to say whether the lengths agree. */
    if (!agree && !single &&
        ((x.rank > 1 && y.rank > 1) || (scalar && length != 1 && view_columns(&x) != 1)))
        return fail(engine, LENGTH_ERROR, "rows of %zu items meet columns of %zu", view_columns(&x),
                    length);
    shape.rank = 0;
    shape_append(&shape, x.shape, x.rank - 1);
    shape_append(&shape, y.shape + 1, y.rank - 1);
    size_t count = shape_count(&shape);
    if (count == 0 || count == SIZE_MAX)
        return array_new(engine, RPT_BOOL, &shape);
    if (scalar && dyadic_scalar_of(f) && (x.count == 0 || y.count == 0))
        return identities(engine, f, &shape);
    if (!scalar || !dyadic_scalar_of(f) || x.type == RPT_CELLS || y.type == RPT_CELLS ||
        (!agree && !single))
        return by_definition(engine, f, g, &x, &y, &shape);
    if (!agree) {
        Cell z = row_by_column(engine, f, g, x.count == 1, cell_move(&a), cell_move(&b));
        TRY(z);
        return array_reshaped(engine, z, &shape);
    }
    size_t rows = x.count / length;
    Inner inner = {
        dyadic_scalar_of(f), dyadic_scalar_of(g), &x, &y, rows, length, count / rows, &shape};
    return inner_packed(engine, &inner, f);
}

/* The leading rows×columns of an array, which is seen as a matrix of shape `whole`. */
static Cell corner(Engine *engine, Cell array, Shape whole, size_t rows, size_t columns)
{
    OWNED Cell matrix = array_reshaped(engine, array, &whole);
    TRY(matrix);
    if (rows == whole.axis[0] && columns == whole.axis[1])
        return cell_move(&matrix);
    Cell counts = VECTOR_OF(engine, cell_integer(rows), cell_integer(columns));
    TRY(counts);
    return take(engine, NULL, counts, cell_move(&matrix));
}

Cell matrix_product(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View x = cell_view(&a);
    View y = cell_view(&b);

    if (x.rank == 0 || y.rank == 0)
        return eval_VV(engine, &scalar_functions[SCALAR_MULTIPLY], cell_move(&a), cell_move(&b));
    if (x.rank > 2 || y.rank > 2)
        return fail(engine, RANK_ERROR, "∘ multiplies vectors and matrices only");
    if (!view_is_simple(&x) || !view_is_simple(&y))
        return fail(engine, DOMAIN_ERROR, "∘ multiplies simple arrays only");

    Shape rows = {2, {x.rank == 2 ? x.shape[0] : 1, view_columns(&x)}};
    Shape columns = {2, {y.shape[0], y.rank == 2 ? y.shape[1] : 1}};
    size_t length = min_size(rows.axis[1], columns.axis[0]);
    a = corner(engine, cell_move(&a), rows, rows.axis[0], length);
    TRY(a);
    b = corner(engine, cell_move(&b), columns, length, columns.axis[1]);
    TRY(b);
    Function f = function_of_scalar(SCALAR_ADD);
    Function g = function_of_scalar(SCALAR_MULTIPLY);
    return inner_product(engine, &f, &g, cell_move(&a), cell_move(&b));
}
