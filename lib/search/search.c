/* search.c: ⍳, ∊ and the set functions, in terms of look_up. */
#include "search/search.h"

#include "scalar/rows.h"
#include "search/cells.h"
#include "search/kept_index.h"
#include "search/lookup.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/builder.h"
#include "value/ends.h"

/* The index vector for each ravel position in `positions`; ⍬ for one past the end of a. */
NOINLINE static Cell coordinates(Engine *engine, const View *a, Cell found)
{
    OWNED Cell positions = found;
    TRY(positions);
    View view = cell_view(&positions);
    if (view.count == 0)
        return cell_move(&positions);

    BUILDER z = builder_exact(engine, RPT_CELLS, view.count);
    for (size_t i = 0; i < view.count; i++) {
        int64_t index[MAX_RANK];
        size_t at = view_integer(&view, i) - engine->io;
        int length = at < a->count ? a->rank : 0;
        for (int k = length - 1; k >= 0; k--) {
            index[k] = at % a->shape[k] + engine->io;
            at /= a->shape[k];
        }
        builder_add(&z, vector_of_integers(engine, index, length));
        TRY(builder_status(&z));
        TRY(check_interrupt(engine));
    }
    Shape shape = shape_of(&view);
    return builder_finish(&z, &shape);
}

Cell index_of(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    Cell positions = look_up(engine, LOOKUP_POSITIONS, &a, &b);
    View haystack = cell_view(&a);

    return haystack.rank <= 1 ? positions : coordinates(engine, &haystack, positions);
}

Cell member(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    return look_up(engine, LOOKUP_MEMBERS, &b, &a);
}

Cell unique_mask(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    return look_up(engine, LOOKUP_FIRSTS, &b, &b);
}

static Cell check_is_list(Engine *engine, const Cell *b)
{
    View view = cell_view(b);
    if (view.rank > 1)
        return fail(engine, RANK_ERROR, "a set is a scalar or a vector, but this has shape %s",
                    describe_shape(&view).text);
    return cell_none();
}

/* Whether a sample of a long vector of integers shows that most are the same as the one before. */
static bool is_in_runs(const View *b)
{
    enum { SAMPLES = 32, LEAST_ITEMS = 2048 };
    size_t repeats = 0;

    if (b->count < LEAST_ITEMS || b->type < RPT_INT16 || !type_is_integer(b->type))
        return false;
    for (size_t k = 0, at = 0; k < SAMPLES; k++, at += b->count / SAMPLES)
        repeats += view_integer(b, at) == view_integer(b, at + 1);
    return repeats > SAMPLES / 2;
}

/* (1,2≠/b)/b. Comparing neighbours is several times as quick as any table. */
static Cell first_of_each_run(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    Cell changes = combine_rows(engine, &scalar_functions[SCALAR_UNEQUAL], (RowSource){&items, 0},
                                (RowSource){&items, 1}, 1, items.count - 1, NULL);
    TRY(changes);
    Cell starts = catenate(engine, NULL, cell_integer(1), changes);
    TRY(starts);
    return replicate(engine, NULL, starts, cell_move(&b));
}

/* ∪b for a vector that keeps no index. */
static Cell first_of_each(Engine *engine, Cell right)
{
    View items = cell_view(&right);
    OWNED Cell b = is_in_runs(&items) ? first_of_each_run(engine, right) : right;
    TRY(b);
    Cell firsts = look_up(engine, LOOKUP_FIRSTS, &b, &b);

    TRY(firsts);
    return replicate(engine, NULL, firsts, cell_move(&b));
}

/* a∪b, given that the items of a are all different. */
static Cell add_to_set(Engine *engine, Cell left, Cell b)
{
    OWNED Cell a = left;
    Cell fresh = without(engine, b, cell_share(&a));

    TRY(fresh);
    fresh = first_of_each(engine, fresh);
    TRY(fresh);
    return catenate(engine, NULL, cell_move(&a), fresh);
}

/* ∪b, given that the first n items are all different: only the rest are looked at. */
static Cell unique_after(Engine *engine, Cell right, size_t n)
{
    OWNED Cell b = right;
    View items = cell_view(&b);

    if (n == items.count)
        return cell_move(&b);
    OWNED Cell rest = vector_slice(engine, &items, n, items.count - n);
    TRY(rest);
    Cell set = array_part(engine, cell_move(&b), 0, &(Shape){1, {n}});
    TRY(set);
    return add_to_set(engine, set, cell_move(&rest));
}

/* ∪b for a large b that may be a set with a few items added. */
static Cell unique_of_large(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    size_t count = cell_view(&b).count;
    size_t distinct = known_distinct(engine, &b);

    if (is_worth_an_index(cell_view(&b).type, distinct, count - distinct))
        return unique_after(engine, cell_move(&b), distinct);

    bool is_temporary = !array_is_shared(&b);
    Cell z = first_of_each(engine, cell_share(&b));
    TRY(z);
    if (is_temporary && count - cell_view(&z).count <= count / 32)
        note_unique(&z, &b);
    return z;
}

Cell unique(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    if (cell_view(&b).rank > 1)
        return unique_cells(engine, cell_move(&b));
    if (cell_view(&b).count <= 1)
        return cell_move(&b);
    if (is_worth_an_index(cell_view(&b).type, cell_view(&b).count, 1))
        return unique_of_large(engine, cell_move(&b));
    return first_of_each(engine, cell_move(&b));
}

Cell set_union(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    TRY(check_is_list(engine, &a));
    TRY(check_is_list(engine, &b));
    if (cell_view(&a).count == 0 && cell_view(&b).count == 0)
        return cell_move(&b);

    View set = cell_view(&a);
    if (is_worth_an_index(set.type, set.count, cell_view(&b).count) &&
        known_distinct(engine, &a) == set.count)
        return add_to_set(engine, cell_move(&a), cell_move(&b));

    Cell both = catenate(engine, NULL, cell_move(&a), cell_move(&b));
    TRY(both);
    return unique(engine, both);
}

/* Which items of a are in b, or which are not. For text and one character that is a comparison. */
static Cell members_mask(Engine *engine, const Cell *a, const Cell *b, bool present)
{
    if (cell_is_character(b) && type_is_character(cell_view(a).type))
        return eval_VV(engine, &scalar_functions[present ? SCALAR_EQUAL : SCALAR_UNEQUAL],
                       cell_share(a), cell_share(b));
    Cell mask = look_up(engine, LOOKUP_MEMBERS, b, a);
    TRY(mask);
    return present ? mask : eval_V(engine, &scalar_functions[SCALAR_NOT], mask);
}

/* The items of a that are in b, or those that are not. */
static Cell filter(Engine *engine, Cell left, const Cell *b, bool present)
{
    OWNED Cell a = left;
    TRY(check_is_list(engine, &a));
    if (present)
        TRY(check_is_list(engine, b));
    Cell mask = members_mask(engine, &a, b, present);
    TRY(mask);
    return replicate(engine, NULL, mask, cell_move(&a));
}

Cell intersection(Engine *engine, Cell a, Cell right)
{
    OWNED Cell b = right;
    OWNED Cell z = filter(engine, a, &b, true);
    TRY(z);
    View model = cell_view(&b);
    return cell_view(&z).count ? cell_move(&z) : empty_like(engine, &(Shape){.rank = 1}, &model);
}

Cell without(Engine *engine, Cell a, Cell right)
{
    OWNED Cell b = right;
    return filter(engine, a, &b, false);
}

Cell append_new(Engine *engine, Cell left, Cell b)
{
    OWNED Cell a = left;
    OWNED Cell fresh = filter(engine, b, &a, false);

    TRY(fresh);
    TRY(check_is_list(engine, &a));
    return catenate_like_left(engine, NULL, cell_move(&a), cell_move(&fresh));
}

Cell keep_members(Engine *engine, Cell a, Cell right)
{
    OWNED Cell b = right;
    return filter(engine, a, &b, true);
}
