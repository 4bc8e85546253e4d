/* group.c: a key's group is its position among the distinct keys. Those are often few, and then the
 * table that finds them stays in the cache. A counting sort brings each group together. */
#include "search/group.h"

#include "kernel/order.h"
#include "search/cells.h"
#include "search/lookup.h"
#include "structure/selection.h"

enum {
    BLOCK = 2048,
    TABLE_SPAN = 1 << 17, /* Of keys that go through a table, which must stay in the cache. */
    TABLE_KEYS = 1 << 26, /* More would keep Ctrl-C waiting. */
};

void groups_release(Groups *groups)
{
    cell_release(&groups->firsts);
    memory_free(groups->group);
    memory_free(groups->sizes);
}

/* Sets each member's group from its position, which counts from ⎕IO, and counts the members. */
static Cell number_members(Engine *engine, Groups *groups, const View *positions)
{
    uint32_t origin = (uint32_t)engine->io;

    groups->group = memory_new(engine, groups->members, sizeof *groups->group);
    groups->sizes = memory_zeroed(engine, groups->count, sizeof *groups->sizes);
    if (!groups->group || !groups->sizes)
        return out_of_memory(engine);
    for (size_t at = 0; at < groups->members; at += BLOCK) {
        size_t n = min_size(groups->members - at, BLOCK);
        uint32_t *block = groups->group + at;
        TRY(ravel_copy(engine, block, RPT_INT32, 0, positions, at, n));
        for (size_t i = 0; i < n; i++)
            block[i] -= origin;
        order_kernels()->tally(groups->sizes, block, n);
        TRY(check_interrupt(engine));
    }
    return cell_none();
}

/* The state of numbering keys from a short range, which have a place each in a table. */
typedef struct {
    uint32_t *group_of; /* One more than the group of each key, or 0 if it has not been met. */
    int64_t low;
    uint64_t *firsts;
} Numbering;

/* It is inlined for each type of key. */
static ALWAYS_INLINE void number_keys(Groups *groups, Numbering table, const void *ravel,
                                      RavelType type)
{
    const View keys = {type, .ravel = ravel};
    uint32_t *restrict group = groups->group;
    uint32_t *restrict sizes = groups->sizes;
    uint32_t count = 0;

    for (size_t i = 0, n = groups->members; i < n; i++) {
        uint32_t *entry = &table.group_of[view_integer(&keys, i) - table.low];
        if (UNLIKELY(*entry == 0)) {
            count++;
            *entry = count;
            bit_set(table.firsts, i, 1);
        }
        group[i] = *entry - 1;
        sizes[group[i]]++;
    }
    groups->count = count;
}

/* Does in one pass what two searches and a tally would. */
static Cell group_by_table(Engine *engine, const View *keys, Range range, Groups *groups)
{
    size_t span = range.high - range.low + 1;
    SCRATCH uint32_t *group_of = memory_zeroed(engine, span, sizeof *group_of);

    groups->group = memory_new(engine, keys->count, sizeof *groups->group);
    groups->sizes = memory_zeroed(engine, span, sizeof *groups->sizes);
    if (!group_of || !groups->group || !groups->sizes)
        return out_of_memory(engine);
    groups->firsts = vector_new(engine, RPT_BOOL, keys->count);
    TRY(groups->firsts);
    Numbering table = {group_of, range.low, ravel_to_fill(&groups->firsts)};
    memset(table.firsts, 0, ravel_bytes(RPT_BOOL, keys->count));
    if (keys->type == RPT_INT8)
        number_keys(groups, table, keys->ravel, RPT_INT8);
    else if (keys->type == RPT_INT16)
        number_keys(groups, table, keys->ravel, RPT_INT16);
    else if (keys->type == RPT_INT32)
        number_keys(groups, table, keys->ravel, RPT_INT32);
    else
        number_keys(groups, table, keys->ravel, keys->type);
    return cell_none();
}

Cell groups_find(Engine *engine, const Cell *keys, Groups *groups)
{
    OWNED Cell items = cell_share(keys);

    TRY(cells_as_items(engine, &items, NULL));
    groups->members = cell_view(&items).count;
    if (groups->members >= INT32_MAX)
        return fail(engine, WS_FULL, "%zu keys are too many to group", groups->members);
    View list = cell_view(&items);
    if (list.count <= TABLE_KEYS && (type_is_integer(list.type) || type_is_character(list.type))) {
        Range range = view_range(&list);
        if ((uint64_t)range.high - range.low < min_size(2 * list.count, TABLE_SPAN))
            return group_by_table(engine, &list, range, groups);
    }
    groups->firsts = look_up(engine, LOOKUP_FIRSTS, &items, &items);
    TRY(groups->firsts);
    OWNED Cell distinct = replicate(engine, NULL, cell_share(&groups->firsts), cell_share(&items));
    TRY(distinct);
    groups->count = cell_view(&distinct).count;

    OWNED Cell found = look_up(engine, LOOKUP_POSITIONS, &distinct, &items);
    TRY(found);
    View positions = cell_view(&found);
    return number_members(engine, groups, &positions);
}

Cell groups_order(Engine *engine, const Groups *groups)
{
    SCRATCH uint32_t *next = memory_new(engine, groups->count, sizeof *next);
    if (!next)
        return out_of_memory(engine);
    Cell z = vector_new(engine, RPT_INT32, groups->members);
    TRY(z);

    for (uint32_t g = 0, start = 0; g < groups->count; g++) {
        next[g] = start;
        start += groups->sizes[g];
    }
    order_kernels()->deal(ravel_to_fill(&z), next, groups->group, groups->members, engine->io);
    return z;
}
