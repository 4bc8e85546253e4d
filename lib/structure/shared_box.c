/* shared_box.c: shares the copying of a box among threads, by cutting it along one axis. */
#include "structure/shared_box.h"

#include "value/threads.h"

enum {
    TILE = 64, /* So many rows are whole tiles for a transposing kernel, and whole words of bits. */
    LONG_AXIS = 4 * TILE,
};

typedef struct {
    void *z;
    size_t z_at;
    const View *b;
    size_t b_at;
    const Box *box;
    int axis;
} Cutting;

static bool move_slice(void *context, Chunk chunk)
{
    const Cutting *c = context;
    Extent cut = c->box->extent[c->axis];
    Box slice = {0};

    for (int k = 0; k < c->box->rank; k++) {
        Extent axis = c->box->extent[k];
        box_add(&slice, k == c->axis ? chunk.n : axis.length, axis.z_step, axis.b_step);
    }
    move_box_alone(c->z, c->z_at + chunk.at * cut.z_step, c->b, c->b_at + chunk.at * cut.b_step,
                   &slice);
    return true;
}

/* The outermost axis that is long, or else the longest. */
static int axis_to_cut(const Box *box)
{
    int best = 0;

    for (int k = 1; k < box->rank && box->extent[best].length < LONG_AXIS; k++)
        if (box->extent[k].length > box->extent[best].length)
            best = k;
    return best;
}

/* Whether the cells along the first axis lie one after another in z, from the start of a word. */
static bool has_separate_words(size_t z_at, const Box *box)
{
    ptrdiff_t last = 0;

    for (int k = 1; k < box->rank; k++) {
        if (box->extent[k].z_step < 0)
            return false;
        last += (ptrdiff_t)(box->extent[k].length - 1) * box->extent[k].z_step;
    }
    return z_at % 64 == 0 && last < box->extent[0].z_step;
}

static size_t box_work(const Box *box, RavelType type)
{
    size_t count = 1;

    for (int k = 0; k < box->rank; k++)
        count *= box->extent[k].length;
    return type == RPT_BOOL ? count : 2 * count * type_bytes(type);
}

void move_box(void *z, size_t z_at, const View *b, size_t b_at, const Box *box)
{
    size_t work = box_work(box, b->type);
    bool are_bits = b->type == RPT_BOOL;

    if (!is_worth_threads(work) || box->rank == 0 || (are_bits && !has_separate_words(z_at, box))) {
        move_box_alone(z, z_at, b, b_at, box);
        return;
    }
    int axis = are_bits ? 0 : axis_to_cut(box);
    size_t length = box->extent[axis].length;
    size_t multiple = are_bits || length >= LONG_AXIS ? TILE : 1;
    share_out(NULL, split_work(length, work, multiple), move_slice,
              &(Cutting){z, z_at, b, b_at, box, axis});
}
