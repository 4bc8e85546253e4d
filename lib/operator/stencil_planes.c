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
    const View *b;
    bool gives_padding; /* As the left argument. */
} Source;

/* The windows of one slab. */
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

/* `frame` is that of the slab. Where the windows move
 * down one row at a time, the planes of one column of the window are the same items a row apart. So
 * they are parts of one taller plane, and need no copies of their own. */
static Cell item_planes(Engine *engine, const Windows *windows, const Shape *frame)
{
    const Slide *down = &windows->stencil->slide[0];
    size_t sharing = down->move == 1 ? down->size : 1;
    size_t distinct = shape_count(&windows->window) / sharing;
    Shape plane = {1, {shape_count(frame)}};
    Shape taller = *frame;
    OWNED Cell z = array_new(engine, RPT_CELLS, &windows->window);

    TRY(z);
    taller.axis[0] += sharing - 1;
    for (size_t i = 0; i < distinct; i++) {
        OWNED Cell tall = plane_at(engine, windows, offset_in_window(windows, i), &taller);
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

static Cell padding_planes(Engine *engine, const Stencil *stencil, size_t first, const Shape *frame)
{
    Cell planes[MAX_RANK];

    for (int k = 0; k < frame->rank; k++)
        planes[k] = padding_plane(engine, &stencil->slide[k], k ? 0 : first, frame, k);
    return vector_of_cells(engine, planes, frame->rank);
}

static Cell make_windows(Lift *lift, const void *context, size_t first, size_t count, Batch *a,
                         Batch *b)
{
    Engine *engine = lift->engine;
    const Source *source = context;
    const Stencil *stencil = source->stencil;
    const Slide *down = &stencil->slide[0];
    Shape frame = stencil->frame;
    Cell rows = padded_rows(engine, stencil, source->b, first * down->move,
                            (count - 1) * down->move + down->size);

    /* Planes of bits could not share their items, and each would be widened to be added. */
    OWNED Cell padded = array_converted(engine, rows, type_wider(source->b->type, RPT_INT8));
    TRY(padded);
    Windows windows = {stencil, cell_view(&padded), window_shape(stencil, source->b)};
    steps_of(windows.padded.shape, windows.padded.rank, windows.steps);
    frame.axis[0] = count;
    note_width(lift, windows.padded.type, shape_count(&windows.window));
    if (source->gives_padding)
        TRY(set_planes(lift, a, padding_planes(engine, stencil, first, &frame)));
    else
        *a = batch_withheld();
    return set_planes(lift, b, item_planes(engine, &windows, &frame));
}

/* Few definitions read their left argument, and one that tries to without having it declines. */
static bool lift_windows(Engine *engine, const Function *f, Source source, Batch *z)
{
    const Shape *frame = &source.stencil->frame;
    Job job = {f,
               make_windows,
               &source,
               frame->axis[0],
               shape_count(frame) / frame->axis[0],
               .wants_frame = true};

    if (f->lift && job_run(engine, &job, z))
        return true;
    source.gives_padding = true;
    return job_run(engine, &job, z);
}

Cell lifted_windows(Engine *engine, const Function *f, const Stencil *stencil, const View *b)
{
    Shape window = window_shape(stencil, b);
    Batch z;

    if (shape_count(&stencil->frame) < FEWEST_LIFTED || b->type == RPT_CELLS || b->count == 0 ||
        shape_count(&window) > MOST_PLANES || !lift_windows(engine, f, (Source){stencil, b}, &z))
        return cell_none();
    if (z.kind == BATCH_FRAMED)
        return unframed(engine, z.array, &stencil->frame);
    Cell results = in_shape(engine, z.array, &stencil->frame);
    TRY(results);
    return mix(engine, NULL, results);
}
