/* accumulate.c: works on a vector of the selected items. Where a position is repeated, its first
 * occurrence is the *slot* that holds the running result for them all. */
#include "operator/accumulate.h"

#include <math.h>

#include "search/lookup.h"
#include "structure/selection.h"
#include "structure/structure.h"

static bool are_all_different(const View *slots, int origin)
{
    for (size_t i = 0; i < slots->count; i++)
        if (view_integer(slots, i) != (int64_t)i + origin)
            return false;
    return true;
}

/* These two add in place, and give false if a sum is out of range. */
static bool add_integers(int64_t *z, const View *slots, int origin, const View *b)
{
    bool overflowed = false;

    for (size_t i = 0; i < slots->count; i++) {
        int64_t *sum = &z[view_integer(slots, i) - origin];
        overflowed |= __builtin_add_overflow(*sum, view_integer(b, b->count == 1 ? 0 : i), sum);
    }
    return !overflowed;
}

static bool add_floats(double *z, const View *slots, int origin, const View *b)
{
    bool are_finite = true;

    for (size_t i = 0; i < slots->count; i++) {
        double *sum = &z[view_integer(slots, i) - origin];
        *sum += view_real(b, b->count == 1 ? 0 : i);
        are_finite &= isfinite(*sum);
    }
    return are_finite;
}

/* Counts and sums by group, with no call for each item. None if they need the general way. */
static Cell add_into_slots(Engine *engine, const Cell *items, const View *slots, const View *b)
{
    View old = cell_view(items);
    RavelType type = common_type(&old, b);

    if (!type_is_real(type))
        return cell_none();
    bool are_integers = type_is_integer(type);
    OWNED Cell z = cell_share(items);
    TRY(array_make_writable(engine, &z, are_integers ? RPT_INT64 : RPT_FLOAT64));
    void *sums = ravel_to_fill(&z);
    bool added = are_integers ? add_integers(sums, slots, engine->io, b)
                              : add_floats(sums, slots, engine->io, b);
    return added ? cell_move(&z) : cell_none();
}

static Cell apply_in_slots(Engine *engine, const Function *f, Cell given, const View *slots,
                           const View *b)
{
    OWNED Cell z = given;
    int origin = engine->io;

    for (size_t i = 0; i < slots->count; i++) {
        View items = cell_view(&z);
        size_t slot = (size_t)(view_integer(slots, i) - origin);
        OWNED Cell left = view_item(engine, &items, slot);
        TRY(left);
        Cell right = view_item(engine, b, b->count == 1 ? 0 : i);
        TRY(right);
        Cell item = call_dyadic(engine, f, cell_move(&left), right);
        if (cell_is_none(&item))
            return fail(engine, VALUE_ERROR, "the function gave no result");
        TRY(item);
        TRY(array_set(engine, &z, slot, item));
        TRY(check_interrupt(engine));
    }
    return cell_move(&z);
}

Cell accumulate(Engine *engine, const Function *f, const View *a, const Cell *positions,
                const Cell *b)
{
    OWNED Cell items = index_ravel(engine, a, positions);
    TRY(items);
    OWNED Cell firsts = look_up(engine, LOOKUP_POSITIONS, positions, positions);
    TRY(firsts);
    View slots = cell_view(&firsts);
    View given = cell_view(b);
    const ScalarFunction *scalar = dyadic_scalar_of(f);

    if (scalar && are_all_different(&slots, engine->io)) {
        Shape shape = {given.count == 1 ? 0 : 1, {given.count}};
        Cell right = array_reshaped(engine, cell_share(b), &shape);
        TRY(right);
        return eval_VV(engine, scalar, cell_move(&items), right);
    }
    OWNED Cell results = scalar == &scalar_functions[SCALAR_ADD]
                             ? add_into_slots(engine, &items, &slots, &given)
                             : cell_none();
    if (cell_is_none(&results))
        results = apply_in_slots(engine, f, cell_move(&items), &slots, &given);
    TRY(results);
    View finals = cell_view(&results);
    return array_done(engine, index_ravel(engine, &finals, &firsts));
}
