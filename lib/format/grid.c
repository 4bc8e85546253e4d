/* grid.c: a nested array as a table with ruled lines, as Dyalog's ]box on shows it. Each item is
 * made into a picture, a matrix of characters, which is then copied into its place in the grid. */
#include "format/format.h"
#include "format/numeral.h"

/* An array of any rank is ruled as a stack of its planes, whose columns line up. */
typedef struct {
    View pictures;
    size_t columns, rows, plane_rows;
    size_t *widths, *heights; /* Of each column and each row. */
    size_t width;             /* Of the whole picture. */
} Grid;

static size_t picture_height(const View *picture)
{
    return picture->rank == 2 ? picture->shape[0] : 1;
}

/* The lines that the grid takes. */
static size_t measure_grid(Grid *grid)
{
    size_t height = grid->rows + grid->rows / grid->plane_rows;

    for (size_t i = 0; i < grid->pictures.count; i++) {
        View picture = cell_view(&view_cells(&grid->pictures)[i]);
        size_t *column_width = &grid->widths[i % grid->columns];
        size_t *row_height = &grid->heights[i / grid->columns];
        *column_width = max_size(*column_width, view_columns(&picture));
        *row_height = max_size(*row_height, max_size(picture_height(&picture), 1));
    }
    grid->width = grid->columns + 1;
    for (size_t x = 0; x < grid->columns; x++)
        grid->width += grid->widths[x];
    for (size_t y = 0; y < grid->rows; y++)
        height += grid->heights[y];
    return height;
}

/* Draws one line from four signs: its left end, what fills a column, what parts two, and its right
 * end. Gives the start of the next line. */
static uint32_t *draw_line(const Grid *grid, uint32_t *line, const uint32_t *signs)
{
    for (size_t x = 0; x < grid->columns; x++) {
        *line++ = x == 0 ? signs[0] : signs[2];
        fill_codes(line, signs[1], grid->widths[x]);
        line += grid->widths[x];
    }
    *line = signs[3];
    return line + 1;
}

static uint32_t *draw_row(Engine *engine, const Grid *grid, uint32_t *top, size_t row)
{
    uint32_t *next = top;
    uint32_t *corner = top + 1;

    for (size_t y = 0; y < grid->heights[row]; y++)
        next = draw_line(grid, next, U"│ ││");
    for (size_t x = 0; x < grid->columns; x++) {
        View picture = cell_view(&view_cells(&grid->pictures)[row * grid->columns + x]);
        size_t width = view_columns(&picture);
        for (size_t y = 0; width && y < picture_height(&picture); y++)
            ravel_copy(engine, corner + y * grid->width, RPT_UNICODE32, 0, &picture, y * width,
                       width);
        corner += grid->widths[x] + 1;
    }
    return next;
}

static Cell rule(Engine *engine, const View *pictures)
{
    size_t columns = view_columns(pictures);
    size_t rows = pictures->count / columns;
    SCRATCH size_t *sizes = memory_zeroed(engine, columns + rows, sizeof *sizes);
    if (!sizes)
        return out_of_memory(engine);
    size_t plane_rows = pictures->rank < 2 ? 1 : pictures->shape[pictures->rank - 2];
    Grid grid = {*pictures, columns, rows, plane_rows, sizes, sizes + columns};
    size_t height = measure_grid(&grid);

    Cell z = matrix_new(engine, RPT_UNICODE32, height, grid.width);
    TRY(z);
    uint32_t *next = ravel_to_fill(&z);
    for (size_t row = 0; row < rows; row++) {
        next = draw_line(&grid, next, row % plane_rows == 0 ? U"┌─┬┐" : U"├─┼┤");
        next = draw_row(engine, &grid, next, row);
        if ((row + 1) % plane_rows == 0)
            next = draw_line(&grid, next, U"└─┴┘");
    }
    return z;
}

Cell format_grid(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);

    if (items.count == 0 || view_is_simple(&items))
        return dyalog_picture(engine, cell_move(&b));
    TRY(check_stack(engine));
    OWNED Cell pictures = array_like(engine, RPT_CELLS, &items);
    TRY(pictures);
    for (size_t i = 0; i < items.count; i++) {
        TRY(check_interrupt(engine));
        Cell picture = format_grid(engine, cell_share(&view_cells(&items)[i]));
        TRY(picture);
        ravel_store(ravel_to_fill(&pictures), RPT_CELLS, i, picture);
    }
    View ruled = cell_view(&pictures);
    return rule(engine, &ruled);
}
