/* box.c: reduces a copy of any rank to calls of one two-dimensional kernel. */
#include "structure/box.h"

#include "kernel/gather.h"
#include "kernel/transpose.h"
#include "structure/shared_box.h"

void box_add(Box *box, size_t length, ptrdiff_t z_step, ptrdiff_t b_step)
{
    if (length == 1)
        return;
    if (box->rank) {
        /* Axes that follow on from each other on both sides are one axis. */
        const Extent *outer = &box->extent[box->rank - 1];
        if (outer->z_step == z_step * (ptrdiff_t)length &&
            outer->b_step == b_step * (ptrdiff_t)length) {
            length *= outer->length;
            box->rank--;
        }
    }
    box->extent[box->rank++] = (Extent){length, z_step, b_step};
}

void steps_of(const size_t *axes, int rank, ptrdiff_t *steps)
{
    size_t step = 1;

    for (int k = rank - 1; k >= 0; k--) {
        steps[k] = (ptrdiff_t)step;
        step *= axes[k];
    }
}

void move_fill(void *z, RavelType type, size_t z_at, const Cell *item, size_t n)
{
    if (type == RPT_CELLS)
        convert_kernels()->fill((Cell *)z + z_at, item, sizeof *item, n);
    else if (n)
        ravel_fill(z, type, z_at, item, n);
}

void move_rows(void *z, size_t z_at, const View *b, size_t b_at, Rows rows)
{
    ptrdiff_t size = (ptrdiff_t)type_bytes(b->type);

    if (rows.count == 1 || rows.width == 0) {
        move_run(z, z_at, b, b_at, rows.width);
    } else if (b->type == RPT_BOOL) {
        move_kernels()->copy_bit_rows(z, z_at, b->ravel, b_at, &rows);
    } else {
        Rows bytes = {rows.count, rows.width * size, rows.z_step * size, rows.b_step * size};
        move_kernels()->copy_rows((char *)z + z_at * size, view_at(b, b_at), &bytes);
    }
}

static void move_transposed(void *z, size_t z_at, const View *b, size_t b_at, Rows rows)
{
    size_t size = type_bytes(b->type);

    if (b->type == RPT_BOOL)
        transpose_kernels()->bits(z, z_at, b->ravel, b_at, &rows);
    else
        transpose_kernels()->items((char *)z + z_at * size, view_at(b, b_at), size, &rows);
}

/* The two axes that a kernel takes, and the others, which are looped over. */
typedef struct {
    void (*move)(void *z, size_t z_at, const View *b, size_t b_at, Rows rows);
    Rows rows;
    int rank;
    Extent outer[MAX_RANK];
} Plan;

/* Takes axis k out of those to loop over. With k < 0, for no axis, it gives one of length 1. */
static Extent take_extent(Plan *plan, int k)
{
    if (k < 0)
        return (Extent){1, 0, 0};
    Extent extent = plan->outer[k];
    plan->rank--;
    for (; k < plan->rank; k++)
        plan->outer[k] = plan->outer[k + 1];
    return extent;
}

/* The innermost axis, unless it is too short to pay for a call and another is longer. */
static int axis_of_rows(const Plan *plan)
{
    int best = plan->rank - 1;

    for (int k = best - 1; k >= 0 && plan->outer[best].length < 8; k--)
        if (plan->outer[k].length > plan->outer[best].length)
            best = k;
    return best;
}

/* A kernel copies rows of neighbouring items. If the items are neighbours along different axes on
 * the two sides, those two axes are transposed instead. */
static void plan_copy(Plan *plan, const Box *box)
{
    int last = box->rank - 1;
    int adjacent = -1; /* The axis along which the items of b are neighbours. */
    size_t width = 1;

    plan->rank = box->rank;
    for (int k = 0; k <= last; k++) {
        plan->outer[k] = box->extent[k];
        if (box->extent[k].b_step == 1)
            adjacent = k;
    }
    if (adjacent >= 0 && box->extent[last].z_step == 1) {
        Extent inner = take_extent(plan, last);
        width = inner.length;
        if (adjacent != last) {
            Extent across = take_extent(plan, adjacent);
            plan->move = move_transposed;
            plan->rows = (Rows){inner.length, across.length, across.z_step, inner.b_step};
            return;
        }
    }
    Extent down = take_extent(plan, axis_of_rows(plan));
    plan->move = move_rows;
    plan->rows = (Rows){down.length, width, down.z_step, down.b_step};
}

/* Loops over outer axis k and those inside it. */
static void follow(const Plan *plan, int k, void *z, size_t z_at, const View *b, size_t b_at)
{
    if (k == plan->rank) {
        plan->move(z, z_at, b, b_at, plan->rows);
        return;
    }
    Extent extent = plan->outer[k];
    for (size_t i = 0; i < extent.length; i++)
        follow(plan, k + 1, z, z_at + i * extent.z_step, b, b_at + i * extent.b_step);
}

/* Many small cells that are each rearranged alike, as by 0 2 1⍉, would take a call of a kernel
 * each. So the positions within one cell are listed, and gathered from all. False if the box is
 * unlike that. */
static bool move_small_cells(void *z, size_t z_at, const View *b, size_t b_at, const Box *box)
{
    enum { SMALL_CELL = 256, MANY_CELLS = 16 };
    int64_t positions[SMALL_CELL];
    size_t size = type_bytes(b->type);
    size_t count = 1;

    if (box->rank < 3 || size == 0 || box->extent[0].length < MANY_CELLS ||
        box->extent[box->rank - 1].b_step == 1)
        return false;
    positions[0] = 0;
    for (int k = box->rank - 1; k > 0; k--) {
        Extent axis = box->extent[k];
        if (axis.z_step != (ptrdiff_t)count || axis.b_step < 0 || axis.length > SMALL_CELL / count)
            return false;
        for (size_t i = count; i < axis.length * count; i++)
            positions[i] = positions[i - count] + axis.b_step;
        count *= axis.length;
    }
    Extent cells = box->extent[0];
    if (cells.z_step != (ptrdiff_t)count || positions[count - 1] >= cells.b_step ||
        b_at + cells.length * cells.b_step > b->count)
        return false;
    gather_kernels()->gather_columns((char *)z + z_at * size, view_at(b, b_at), cells.length,
                                     &(Indices){positions, RPT_INT64, count, 0, cells.b_step},
                                     size);
    return true;
}

void move_box_alone(void *z, size_t z_at, const View *b, size_t b_at, const Box *box)
{
    Plan plan;

    if (move_small_cells(z, z_at, b, b_at, box))
        return;
    plan_copy(&plan, box);
    follow(&plan, 0, z, z_at, b, b_at);
}
