/* blend.c: assignment under a mask, which blends two ravels in one pass. */
#include "kernel/mask.h"
#include "structure/selection.h"

/* Blends into cells that own their items. Those that leave or enter are counted in bulk. */
static void blend_cells(Cell *z, const uint64_t *whole_mask, const Cell *a, bool single, size_t n)
{
    enum { BATCH = 256 };
    const MaskKernels *kernels = mask_kernels();
    Cell leaving[BATCH];
    Cell entering[BATCH];

    for (size_t done = 0; done < n; done += BATCH) {
        const uint64_t *mask = whole_mask + done / 64;
        size_t part = min_size(BATCH, n - done);
        size_t ones = convert_kernels()->count_ones(mask, 0, part);
        kernels->compress(leaving, mask, z + done, part, ones, sizeof *z);
        kernels->blend(z + done, mask, single ? a : a + done, single, z + done, part, sizeof *z);
        kernels->compress(entering, mask, z + done, part, ones, sizeof *z);
        cells_share(entering, ones);
        cells_drop(leaving, ones);
    }
}

Cell mask_assign(Engine *engine, Cell *place, const Cell *mask, const Cell *source)
{
    View target = cell_view(place);
    View given = cell_view(source);
    const uint64_t *bits = cell_view(mask).ravel;
    bool single = given.rank == 0;
    RavelType type = type_for_update(&target, &given);
    OWNED Cell a = array_converted(engine, cell_share(source), type);
    TRY(a);
    const void *items = cell_view(&a).ravel;

    /* A shared array is blended straight into a new one, which saves copying it first. */
    if (type == target.type && !array_is_unique(place)) {
        Cell z = vector_new(engine, type, target.count);
        TRY(z);
        mask_kernels()->blend(ravel_to_fill(&z), bits, items, single, target.ravel, target.count,
                              type_bytes(type));
        if (type == RPT_CELLS)
            cells_share(ravel_to_fill(&z), target.count);
        cell_replace(place, z);
        return cell_none();
    }
    /* The mask may be the place itself, whose bits widening would free. */
    __attribute__((unused)) OWNED Cell held = type == RPT_BOOL ? cell_none() : cell_share(mask);
    TRY(array_make_writable(engine, place, type));
    void *z = ravel_to_fill(place);
    if (type == RPT_CELLS)
        blend_cells(z, bits, items, single, target.count);
    else
        mask_kernels()->blend(z, bits, items, single, z, target.count, type_bytes(type));
    return cell_none();
}
