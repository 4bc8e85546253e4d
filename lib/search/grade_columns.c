/* grade_columns.c: grading records, which are the rows of a nested matrix or the items of a vector
 * of vectors. Comparing two records is slow, but a column of them is a vector of one kind, which
 * has a quick grade of its own. So the records are put in order by their first column; then those
 * that tie are put in order by the next, all the ties at once; and so on until none are left. */
#include "search/compare.h"
#include "search/grade.h"
#include "value/builder.h"

enum { FEW_RECORDS = 32 };

/* The records that are not yet told apart. They lie in runs of the grade, each of two or more. */
typedef struct {
    const Grade *grade;
    size_t count;
    int32_t *places; /* Where each is in the grade, in ascending order. */
    int32_t *runs;   /* For each, which of the `count` is the first of its run. */
    /* Scratch, with room for every record. */
    int32_t *by_column, *next, *sources, *rows;
} Ties;

static size_t tied_row(const Ties *ties, size_t i)
{
    return ties->grade->order[ties->places[i]] - ties->grade->engine->io;
}

static bool is_matrix(const Grade *grade)
{
    return grade->b.count > grade->rows;
}

/* Vectors go by length first, so that is their column 0. Past its end a vector has zeros, which
 * matter only beside others of the same length. */
static Cell field_of(const Grade *grade, size_t row, size_t column, size_t width)
{
    if (is_matrix(grade))
        return cell_share(view_cells(&grade->b) + row * width + column);
    View record = cell_view(view_cells(&grade->b) + row);
    if (column == 0)
        return cell_integer((int64_t)record.count);
    return column <= record.count ? view_item(grade->engine, &record, column - 1) : cell_integer(0);
}

static Cell column_of(const Ties *ties, size_t column, size_t width)
{
    BUILDER z = builder_exact(ties->grade->engine, RPT_BOOL, ties->count);

    for (size_t i = 0; i < ties->count; i++)
        builder_add(&z, field_of(ties->grade, tied_row(ties, i), column, width));
    return builder_finish(&z, NULL);
}

/* Deals the records back to their own runs in the order of `by_column`. sources[i] gets which of
 * them is now the ith. */
static void reorder_runs(Ties *ties)
{
    int32_t *order = ties->grade->order;

    for (size_t i = 0; i < ties->count; i++) {
        ties->next[i] = i;
        ties->rows[i] = order[ties->places[i]];
    }
    for (size_t i = 0; i < ties->count; i++) {
        int32_t source = ties->by_column[i] - ties->grade->engine->io;
        int32_t to = ties->next[ties->runs[source]]++;
        ties->sources[to] = source;
        order[ties->places[to]] = ties->rows[source];
    }
}

static bool same_fields(Comparison *comparison, const View *fields, size_t i, size_t j)
{
    if (fields->type == RPT_CELLS)
        return same_items(comparison, view_cells(fields) + i, view_cells(fields) + j);
    if (fields->type == RPT_FLOAT64)
        return view_real(fields, i) == view_real(fields, j);
    if (fields->type == RPT_COMPLEX)
        return compare_runs(comparison, fields, i, fields, j, 1) == 0;
    return view_integer(fields, i) == view_integer(fields, j);
}

/* Cuts the runs where the fields differ. A run is dropped if it has one record, or no more columns.
 */
static Cell split_runs(Ties *ties, const View *fields, size_t column)
{
    const Grade *grade = ties->grade;
    Comparison comparison = comparison_within(grade->engine, COMPARE_EXACTLY);
    size_t kept = 0;

    for (size_t start = 0, end; start < ties->count; start = end) {
        end = start + 1;
        while (end < ties->count && ties->runs[end] == ties->runs[start] &&
               same_fields(&comparison, fields, ties->sources[start], ties->sources[end]))
            end++;
        if (end - start == 1 ||
            (!is_matrix(grade) &&
             cell_view(view_cells(&grade->b) + tied_row(ties, start)).count <= column))
            continue;
        for (size_t i = start, first = kept; i < end; i++, kept++) {
            ties->places[kept] = ties->places[i];
            ties->runs[kept] = first;
        }
    }
    ties->count = kept;
    return comparison.status;
}

/* Empty vectors go by their prototypes, which are in no column. */
static bool has_records(const Grade *grade)
{
    if (grade->b.type != RPT_CELLS || grade->rows < FEW_RECORDS)
        return false;
    for (size_t i = 0; !is_matrix(grade) && i < grade->rows; i++) {
        View item = cell_view(view_cells(&grade->b) + i);
        if (item.rank != 1 || item.count == 0)
            return false;
    }
    return true;
}

Cell grade_by_columns(const Grade *grade, bool *done)
{
    Engine *engine = grade->engine;
    size_t n = grade->rows;
    size_t width = grade->b.count / n;

    *done = has_records(grade);
    if (!*done)
        return cell_none();
    TRY(check_stack(engine));
    SCRATCH int32_t *memory = memory_zeroed(engine, n, 6 * sizeof *memory);
    if (!memory)
        return out_of_memory(engine);
    Ties ties = {
        grade,         n, memory, memory + n, memory + 2 * n, memory + 3 * n, memory + 4 * n,
        memory + 5 * n};

    order_kernels()->ramp(grade->order, engine->io, 1, n);
    order_kernels()->ramp(ties.places, 0, 1, n);
    for (size_t column = 0; ties.count && (column < width || !is_matrix(grade)); column++) {
        TRY(check_interrupt(engine));
        OWNED Cell vector = column_of(&ties, column, width);
        TRY(vector);
        View fields = cell_view(&vector);
        TRY(fill_grade(&(Grade){engine, fields, ties.count, grade->descending, ties.by_column}));
        reorder_runs(&ties);
        if (column + 1 < width || !is_matrix(grade))
            TRY(split_runs(&ties, &fields, column));
    }
    return cell_none();
}
