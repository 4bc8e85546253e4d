/* screenful.c: shows the first screen of a huge result, in a time that its size does not affect. */
#include "session/terminal.h"

#include <sys/ioctl.h>

#include "structure/structure.h"
#include "value/builder.h"

/* A result that fits in MOST_SCREENS is shown whole. */
enum { MOST_SCREENS = 3, MOST_ITEMS = 200000 };

typedef struct {
    Engine *engine;
    Window most;  /* The rows and columns that any one array keeps. */
    size_t items; /* How many more may be kept. */
    bool cut;
} Budget;

Window window_of(const Session *session)
{
    struct winsize size;

    if (ioctl(fileno(session->input.screen), TIOCGWINSZ, &size) || !size.ws_row || !size.ws_col)
        return (Window){24, 80};
    return (Window){size.ws_row, size.ws_col};
}

/* The leading corner of an array, and of each of its items. */
static Cell corner_of(Budget *budget, const Cell *array)
{
    View view = cell_view(array);
    int64_t lengths[MAX_RANK];
    size_t rows = 1;

    TRY(check_stack(budget->engine));
    if (cell_is_simple_scalar(array))
        return cell_share(array);
    for (int k = view.rank - 2; k >= 0; k--) {
        lengths[k] = (int64_t)min_size(view.shape[k], max_size(budget->most.rows / rows, 1));
        rows *= max_size(lengths[k], 1);
    }
    if (view.rank)
        lengths[view.rank - 1] = (int64_t)min_size(view_columns(&view), budget->most.columns);
    for (int k = 0; k < view.rank; k++)
        budget->cut |= (size_t)lengths[k] < view.shape[k];

    OWNED Cell counts = vector_of_integers(budget->engine, lengths, view.rank);
    TRY(counts);
    OWNED Cell corner = take(budget->engine, NULL, cell_move(&counts), cell_share(array));
    TRY(corner);
    View kept = cell_view(&corner);
    budget->items -= min_size(budget->items, kept.count);
    if (budget->items == 0)
        budget->most = (Window){1, 1};
    if (kept.type != RPT_CELLS || kept.count == 0)
        return cell_move(&corner);

    BUILDER z = builder_exact(budget->engine, RPT_CELLS, kept.count);
    Shape shape = shape_of(&kept);
    for (size_t i = 0; i < kept.count; i++)
        builder_add(&z, corner_of(budget, &view_cells(&kept)[i]));
    return builder_finish(&z, &shape);
}

/* A writer that passes on what fits in a window, and counts the lines. */
typedef struct {
    Interpreter *apl;
    Window window;
    size_t row, column;
} Clipper;

static void clip(void *context, const char *bytes, size_t n)
{
    Clipper *clipper = context;

    for (const char *byte = bytes; byte < bytes + n; byte++) {
        bool starts = (*byte & 0xC0) != 0x80;
        clipper->column = *byte == '\n' ? 0 : clipper->column + starts;
        if (clipper->row < clipper->window.rows && clipper->column < clipper->window.columns)
            print(clipper->apl, "%c", *byte);
        else if (clipper->row < clipper->window.rows &&
                 clipper->column == clipper->window.columns && starts)
            print(clipper->apl, "…");
        clipper->row += *byte == '\n';
    }
}

/* A simple vector is folded as usual; the rows of anything else are cut at the edge. */
static Cell show_corner(Interpreter *apl, const Cell *value, Window window)
{
    View view = cell_view(value);
    bool folds = view.rank == 1 && view.type != RPT_CELLS && !input_of(apl)->boxing;
    size_t rows = max_size(window.rows, 4) - 3; /* The input, the note and the prompt take three. */
    Budget budget = {&apl->engine, {rows, window.columns * (folds ? rows : 1)}, MOST_ITEMS};
    Clipper clipper = {apl, {rows, folds ? window.columns + 1 : window.columns}};
    int width = apl->engine.pw;
    OWNED Cell drawn = boxed(apl, corner_of(&budget, value));

    TRY(drawn);
    apl->engine.pw = folds ? width : INT32_MAX;
    Cell outcome = display_value(apl, &drawn, &(Writer){clip, &clipper});
    apl->engine.pw = width;
    TRY(outcome);
    print(apl, "… the shape is %s; put ⎕← in front to see it all\n", describe_shape(&view).text);
    return output_status(apl);
}

Cell show_screenful(Interpreter *apl, const Cell *value)
{
    Window window = window_of(session_of(apl));
    size_t rows = MOST_SCREENS * window.rows;
    Budget budget = {&apl->engine, {rows, rows * window.columns}, rows * window.columns};
    Clipper counter = {apl};

    if (!input_is_typed(input_of(apl)) || apl->frame->kind != FRAME_IMMEDIATE)
        return show_value(apl, value);
    OWNED Cell drawn = corner_of(&budget, value);
    TRY(drawn);
    if (budget.cut || budget.items == 0)
        return show_corner(apl, value, window);
    drawn = boxed(apl, cell_move(&drawn));
    TRY(drawn);
    TRY(display_value(apl, &drawn, &(Writer){clip, &counter}));
    return counter.row > rows ? show_corner(apl, value, window)
                              : print_value(apl, cell_move(&drawn));
}
