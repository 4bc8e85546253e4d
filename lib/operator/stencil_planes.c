/* stencil_planes.c: lifts the operand of ⌺. A slab is some rows of windows, and it is handed over
 * as planes: for each position in the window, the items that all those windows have there. */
#include "lift/job.h"
#include "lift/put_off.h"
#include "operator/stencil.h"
#include "structure/box.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/ends.h"

enum { MOST_PLANES = 512 }; /* A larger window has work enough for a call of its own. */

typedef struct {
    const Stencil *stencil;
    View padded;
    Shape window;
    ptrdiff_t steps[MAX_RANK]; /* Of the padded array. */
} Windows;

/* How far item i of a window lies from its first. */
static size_t offset_in_window(const Windows *windows, size_t i)
{
    size_t offset = 0;

    for (int k = windows->window.rank - 1; k >= 0; k--) {
        offset += i % windows->window.axis[k] * windows->steps[k];
        i /= windows->window.axis[k];
    }
    return offset;
}

/* The item at `offset` in every window of a frame, as a vector. */
static Cell plane_at(Engine *engine, const Windows *windows, size_t offset, const Shape *frame)
{
    ptrdiff_t plane_steps[MAX_RANK];
    Box box = {0};

    steps_of(frame->axis, frame->rank, plane_steps);
    for (int k = 0; k < frame->rank; k++)
        box_add(&box, frame->axis[k], plane_steps[k],
                windows->stencil->slide[k].move * windows->steps[k]);
    Cell plane = vector_new(engine, windows->padded.type, shape_count(frame));
    TRY(plane);
    move_box(ravel_to_fill(&plane), 0, &windows->padded, offset, &box);
    return array_done(engine, plane);
}

/* `frame` is that of the slab, which starts at row `first` of the windows. Where the windows move
 * down one row at a time, the planes of one column of the window are the same items a row apart. So
 * they are parts of one taller plane, and need no copies of their own. */
static Cell item_planes(Engine *engine, const Windows *windows, size_t first, const Shape *frame)
{
    const Slide *down = &windows->stencil->slide[0];
    size_t start = first * down->move * windows->steps[0];
    size_t sharing = down->move == 1 ? down->size : 1;
    size_t distinct = shape_count(&windows->window) / sharing;
    Shape plane = {1, {shape_count(frame)}};
    Shape taller = *frame;
    OWNED Cell z = array_new(engine, RPT_CELLS, &windows->window);

    TRY(z);
    taller.axis[0] += sharing - 1;
    for (size_t i = 0; i < distinct; i++) {
        OWNED Cell tall = plane_at(engine, windows, start + offset_in_window(windows, i), &taller);
        TRY(tall);
        for (size_t k = 0; k < sharing; k++) {
            Cell part =
                array_part(engine, cell_share(&tall), k * (plane.axis[0] / frame->axis[0]), &plane);
            TRY(part);
            ravel_store(ravel_to_fill(&z), RPT_CELLS, k * distinct + i, part);
        }
    }
    return cell_move(&z);
}

/* The padding on axis k of every window of the slab. */
static Cell padding_plane(Engine *engine, const Slide *slide, size_t first, const Shape *frame,
                          int k)
{
    View axes = {.rank = frame->rank, .shape = frame->axis};
    Cell z = vector_new(engine, RPT_INT16, frame->axis[k]);

    TRY(z);
    int16_t *paddings = ravel_to_fill(&z);
    for (size_t i = 0; i < frame->axis[k]; i++)
        paddings[i] = (int16_t)padding_along(slide, first + i);
    z = array_narrowed(engine, z);
    TRY(z);
    z = replicate(engine, NULL, cell_integer(view_product(&axes, k + 1, axes.rank)), z);
    TRY(z);
    return reshape(engine, cell_integer(shape_count(frame)), z);
}

static Cell make_windows(Lift *lift, const void *context, size_t first, size_t count, Batch *a,
                         Batch *b)
{
    const Windows *windows = context;
    Shape frame = windows->stencil->frame;
    Cell paddings[MAX_RANK];

    frame.axis[0] = count;
    for (int k = 0; k < frame.rank; k++)
        paddings[k] =
            padding_plane(lift->engine, &windows->stencil->slide[k], k ? 0 : first, &frame, k);
    note_width(lift, windows->padded.type, shape_count(&windows->window));
    TRY(set_planes(lift, a, vector_of_cells(lift->engine, paddings, frame.rank)));
    return set_planes(lift, b, item_planes(lift->engine, windows, first, &frame));
}

Cell lifted_windows(Engine *engine, const Function *f, const Stencil *stencil, const Cell *padded)
{
    const Shape *frame = &stencil->frame;
    Windows windows = {stencil, cell_view(padded)};
    size_t count = shape_count(frame);
    Batch z;

    windows.window = window_shape(stencil, &windows.padded);
    if (count < FEWEST_LIFTED || windows.padded.type == RPT_CELLS || windows.padded.count == 0 ||
        shape_count(&windows.window) > MOST_PLANES)
        return cell_none();
    /* Planes of bits could not share their items, and each would be widened to be added. */
    OWNED Cell bytes =
        array_converted(engine, cell_share(padded), type_wider(windows.padded.type, RPT_INT8));
    TRY(bytes);
    windows.padded = cell_view(&bytes);
    steps_of(windows.padded.shape, windows.padded.rank, windows.steps);
    Job job = {
        f, make_windows, &windows, frame->axis[0], count / frame->axis[0], .wants_frame = true};
    if (!job_run(engine, &job, &z))
        return cell_none();
    if (z.kind == BATCH_FRAMED)
        return unframed(engine, z.array, frame);
    Cell results = in_shape(engine, z.array, frame);
    TRY(results);
    return mix(engine, NULL, results);
}
