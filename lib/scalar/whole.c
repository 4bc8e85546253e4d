/* whole.c: finds the integers in a ravel of floats. */
#include "scalar/whole.h"

#include "scalar/scalar.h"
#include "value/builder.h"

/* The float that item i is, or NULL if it is something else. */
static const double *float_at(const View *b, size_t i)
{
    if (b->type == RPT_CELLS)
        return cell_is_float(&view_cells(b)[i]) ? cell_view(&view_cells(b)[i]).ravel : NULL;
    const double *parts = view_at(b, i);
    return b->type == RPT_FLOAT64 || (b->type == RPT_COMPLEX && parts[1] == 0) ? parts : NULL;
}

bool is_whole_at(const View *b, size_t i)
{
    if (type_is_integer(b->type))
        return true;
    const double *real = float_at(b, i);
    Cell item = real ? cell_float(*real) : cell_none();
    return is_whole(&item);
}

bool has_whole_float(const View *b, double least)
{
    if (b->type == RPT_FLOAT64)
        return map_kernels()->has_whole(b->ravel, b->count, least);
    for (size_t i = 0; (b->type == RPT_COMPLEX || b->type == RPT_CELLS) && i < b->count; i++) {
        const double *real = float_at(b, i);
        if (real && fabs(*real) >= least && map_kernels()->has_whole(real, 1, least))
            return true;
    }
    return false;
}

/* Stores MAP_NOT_WHOLE for each item that is not whole. b is FLOAT64 or COMPLEX. */
static void convert_wholes(int64_t *z, const View *b, size_t at, size_t n)
{
    MapLoop *convert = map_kernels()->maps[MAP_WHOLE][RPT_INT64].loop;
    const MapTerms terms = {0};

    if (b->type == RPT_FLOAT64) {
        convert(z, view_at(b, at), view_at(b, at), n, 0, &terms);
        return;
    }
    for (size_t i = 0; i < n; i++)
        z[i] = is_whole_at(b, at + i) ? (int64_t)*float_at(b, at + i) : MAP_NOT_WHOLE;
}

Cell slice_as_integers(Engine *engine, const View *b, size_t at, size_t n)
{
    enum { BLOCK = 1024 }; /* Most floats are not whole, which the first block shows. */

    if (b->type != RPT_FLOAT64)
        return type_is_integer(b->type) ? vector_slice(engine, b, at, n) : cell_none();
    OWNED Cell z = vector_new(engine, RPT_INT64, n);
    TRY(z);
    int64_t *integers = ravel_to_fill(&z);
    for (size_t done = 0; done < n; done += BLOCK) {
        size_t part = min_size(n - done, BLOCK);
        convert_wholes(integers + done, b, at + done, part);
        if (convert_kernels()->range[RPT_INT64](integers + done, part).low == MAP_NOT_WHOLE)
            return cell_none();
    }
    return cell_move(&z);
}

static Cell apply(Engine *engine, ScalarId id, Cell a, const Cell *b)
{
    TRY(a);
    return eval_VV(engine, &scalar_functions[id], a, cell_share(b));
}

Cell wholes_split(Engine *engine, const View *b, Wholes *wholes)
{
    *wholes = (Wholes){cell_none(), cell_none()};
    OWNED Cell marked = array_like(engine, RPT_INT64, b);
    TRY(marked);
    convert_wholes(ravel_to_fill(&marked), b, 0, b->count);
    marked = array_done(engine, marked);

    wholes->others = apply(engine, SCALAR_EQUAL, cell_integer(MAP_NOT_WHOLE), &marked);
    TRY(wholes->others);
    Cell kept = eval_V(engine, &scalar_functions[SCALAR_NOT], cell_share(&wholes->others));
    wholes->integers = array_narrowed(engine, apply(engine, SCALAR_MULTIPLY, kept, &marked));
    return cell_failed(&wholes->integers) ? wholes->integers : cell_none();
}

Cell wholes_joined(Engine *engine, Cell mask, Cell inexact, Cell exact)
{
    OWNED Cell which = mask;
    OWNED Cell floats = inexact;
    OWNED Cell integers = exact;
    TRY(which);
    TRY(floats);
    TRY(integers);

    View choices = cell_view(&which);
    View sides[] = {cell_view(&integers), cell_view(&floats)};
    Range range = view_range(&choices);
    if (range.low != 0)
        return cell_move(&floats);
    if (range.high == 0)
        return cell_move(&integers);

    BUILDER z = builder_exact(engine, RPT_BOOL, choices.count);
    for (size_t at = 0, end; at < choices.count; at = end) {
        bool is_inexact = view_integer(&choices, at) != 0;
        for (end = at + 1; end < choices.count; end++)
            if ((view_integer(&choices, end) != 0) != is_inexact)
                break;
        builder_add_range(&z, &sides[is_inexact], at, end - at);
    }
    Shape shape = shape_of(&choices);
    return builder_finish(&z, &shape);
}
