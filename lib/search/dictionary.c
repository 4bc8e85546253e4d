/* dictionary.c: comparing two values in the order of a dictionary. */
#include "search/dictionary.h"

#include "value/namespace.h"

/* Item i of b as an array. A bit is seen in `room`. */
static View item_view(const View *b, size_t i, uint64_t *room)
{
    if (b->type == RPT_CELLS)
        return cell_view(&view_cells(b)[i]);
    if (b->type != RPT_BOOL)
        return (View){b->type, 0, 1, NULL, view_at(b, i)};
    *room = bit_get(b->ravel, i);
    return (View){RPT_BOOL, 0, 1, NULL, room};
}

/* The length of the axis that is k from the last. An axis that b lacks has length 1. */
static size_t length_from_end(const View *b, int k)
{
    return k < b->rank ? b->shape[b->rank - 1 - k] : 1;
}

/* A view whose item 0 is the prototype of an empty b. */
static View prototype_view(const View *b)
{
    static const int8_t zero = 0;

    if (b->type == RPT_CELLS)
        return *b;
    if (type_is_character(b->type))
        return (View){RPT_UNICODE8, 0, 1, NULL, " "};
    return (View){RPT_INT8, 0, 1, NULL, &zero};
}

static int compare_prototypes(Comparison *comparison, const View *a, const View *b)
{
    View left = prototype_view(a);
    View right = prototype_view(b);
    return compare_by_dictionary(comparison, &left, 0, &right, 0, 1);
}

static int compare_arrays(Comparison *comparison, const View *a, const View *b)
{
    if ((a->count == 0) != (b->count == 0))
        return THREE_WAY(a->count, b->count);

    /* The first padding comes on the last axis along which the shapes differ. Up to there the two
     * ravels run side by side. */
    size_t common = 1;
    int by_shape = 0;
    for (int k = 0; by_shape == 0 && (k < a->rank || k < b->rank); k++) {
        by_shape = THREE_WAY(length_from_end(a, k), length_from_end(b, k));
        common *= min_size(length_from_end(a, k), length_from_end(b, k));
    }
    int by_items = a->count ? compare_by_dictionary(comparison, a, 0, b, 0, common)
                            : compare_prototypes(comparison, a, b);
    if (by_items)
        return by_items;
    return by_shape ? by_shape : THREE_WAY(a->rank, b->rank);
}

static bool is_namespace_at(const View *b, size_t i)
{
    return b->type == RPT_CELLS && cell_is_namespace(&view_cells(b)[i]);
}

/* ⎕NULL, the namespace with this title, comes before everything. No other has a place. */
static bool is_null_at(Comparison *comparison, const View *b, size_t i)
{
    static const char null_title[] = "[Null]";

    if (!is_namespace_at(b, i))
        return false;
    const Cell *title = namespace_title(&view_cells(b)[i]);
    Cell expected =
        short_text_slice((const uint8_t *)null_title, strlen(null_title), 0, strlen(null_title));
    if (!cell_identical(title, &expected))
        comparison->status = fail(comparison->engine, DOMAIN_ERROR, "namespaces have no order");
    return true;
}

static int compare_items_at(Comparison *comparison, const View *a, size_t i, const View *b,
                            size_t j)
{
    uint64_t a_room, b_room;

    if (is_namespace_at(a, i) || is_namespace_at(b, j))
        return is_null_at(comparison, b, j) - is_null_at(comparison, a, i);
    View left = item_view(a, i, &a_room);
    View right = item_view(b, j, &b_room);
    return compare_arrays(comparison, &left, &right);
}

int compare_by_dictionary(Comparison *comparison, const View *a, size_t a_at, const View *b,
                          size_t b_at, size_t n)
{
    if (a->type != RPT_CELLS && b->type != RPT_CELLS) {
        Comparison exact = comparison_within(comparison->engine, COMPARE_EXACTLY);
        if (n && type_is_character(a->type) != type_is_character(b->type))
            return type_is_character(a->type) ? 1 : -1;
        return compare_runs(&exact, a, a_at, b, b_at, n);
    }
    if (!comparison_may_go_on(comparison))
        return 1;
    for (size_t i = 0; i < n; i++) {
        int order = compare_items_at(comparison, a, a_at + i, b, b_at + i);
        if (order)
            return order;
    }
    return 0;
}
