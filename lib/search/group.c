/* group.c: a key's group is its position among the distinct keys. Those are often few, and then the
 * table that finds them stays in the cache. A counting sort brings each group together. */
#include "search/group.h"

#include "kernel/order.h"
#include "search/cells.h"
#include "search/lookup.h"
#include "structure/selection.h"

enum { BLOCK = 2048 };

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

Cell groups_find(Engine *engine, const Cell *keys, Groups *groups)
{
    OWNED Cell items = cell_share(keys);

    TRY(cells_as_items(engine, &items, NULL));
    groups->members = cell_view(&items).count;
    if (groups->members >= INT32_MAX)
        return fail(engine, WS_FULL, "%zu keys are too many to group", groups->members);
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
