/* records.c: comparing and hashing records, which may hold each other in rings.
 *
 * Two records are taken to be the same from the moment that their comparison starts. If they are
 * not, some member will show it and the whole comparison ends there. So no pair is compared twice,
 * and a ring is gone round once. The notes link the records that are taken to be the same. */
#include "search/records.h"

#include "value/namespace.h"

/* The record that stands for all those which are taken to be the same as this one. */
static const Cell *representative(const Cell *record, uint64_t walk)
{
    record = &namespace_of(record)->self;
    for (;;) {
        uintptr_t *link = namespace_note(record, walk);
        if (!*link)
            return record;
        record = (const Cell *)*link;
        if (*namespace_note(record, walk)) /* Shortens the way for next time. */
            *link = *namespace_note(record, walk);
    }
}

/* For two records with as many members. */
static int compare_members(Comparison *comparison, const Cell *a, const Cell *b)
{
    SCRATCH size_t *left = namespace_sorted(comparison->engine, a);
    SCRATCH size_t *right = namespace_sorted(comparison->engine, b);
    int order = 0;

    if (!left || !right) {
        comparison->status = out_of_memory(comparison->engine);
        return 1;
    }
    for (size_t i = 0; i < namespace_count(a) && order == 0; i++) {
        order = compare_keys(&namespace_keys(a)[left[i]], &namespace_keys(b)[right[i]]);
        if (order == 0)
            order = compare_items(comparison, &namespace_values(a)[left[i]],
                                  &namespace_values(b)[right[i]]);
    }
    return order;
}

static int compare_records(Comparison *comparison, const Cell *a, const Cell *b)
{
    if (namespace_count(a) != namespace_count(b))
        return THREE_WAY(namespace_count(a), namespace_count(b));
    if (!comparison_may_go_on(comparison))
        return 1;

    uint64_t outer_walk = comparison->walk;
    if (!outer_walk)
        comparison->walk = namespace_walk(comparison->engine);
    const Cell *left = representative(a, comparison->walk);
    const Cell *right = representative(b, comparison->walk);
    int order = 0;
    if (left != right) {
        *namespace_note(left, comparison->walk) = (uintptr_t)right;
        order = compare_members(comparison, a, b);
    }
    comparison->walk = outer_walk;
    return order;
}

int compare_namespaces(Comparison *comparison, const Cell *a, const Cell *b)
{
    if (!cell_is_namespace(a))
        return cell_is_simple_scalar(a) ? -1 : 1;
    if (!cell_is_namespace(b))
        return cell_is_simple_scalar(b) ? 1 : -1;
    if (cell_is_record(a) && cell_is_record(b))
        return compare_records(comparison, a, b);
    if (cell_is_record(a) || cell_is_record(b))
        return cell_is_record(a) ? -1 : 1;
    return THREE_WAY((uintptr_t)namespace_of(a), (uintptr_t)namespace_of(b));
}

/* The hashes of the members are added, so their order does not matter. A record inside a record
 * counts only by its size, which keeps the hash out of rings. */
uint64_t hash_namespace(ItemHasher *hasher, const Cell *space)
{
    uint64_t hash = namespace_count(space);

    if (!cell_is_record(space))
        return hash_mix(0, (uintptr_t)namespace_of(space), 0);
    hasher->met_record = true;
    if (hasher->is_in_record)
        return hash;
    hasher->is_in_record = true;
    for (size_t i = 0; i < namespace_count(space); i++)
        hash += hash_mix(0, hash_key(&namespace_keys(space)[i]),
                         hash_item(hasher, &namespace_values(space)[i]));
    hasher->is_in_record = false;
    return hash;
}
