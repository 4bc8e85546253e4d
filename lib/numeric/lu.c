/* lu.c: Gaussian elimination with partial pivoting, which factors B into a lower triangle L and an
 * upper one U, both kept where B was.
 *
 * Every job is cut in two until it is LINEAR_UNIT wide, and what one half does to the other is a
 * matrix product. So nearly all the work is done by one kernel, on blocks that fit the cache. What
 * is done to one column does not depend on those beside it, so threads share the columns. */
#include <math.h>

#include "kernel/linear.h"
#include "kernel/numeric.h"
#include "numeric/system.h"
#include "value/threads.h"

/* The most of L or U that one call of the kernel reads, and the most columns that it updates. */
enum { BLOCK_ROWS = 192, BLOCK_DEPTH = 128, BLOCK_COLUMNS = 1024 };

/* The items of B are scaled to below 1. A pivot outside these bounds casts doubt on the result. */
#define LEAST_PIVOT 1e-7
#define GREATEST_PIVOT 1e4

/* A run of rows or of columns. */
typedef struct {
    size_t at, n;
} Span;

static Span first_half(Span span)
{
    return (Span){span.at, span.n / LINEAR_UNIT / 2 * LINEAR_UNIT};
}

static Span second_half(Span span)
{
    size_t first = first_half(span).n;
    return (Span){span.at + first, span.n - first};
}

/* M[rows;columns]←M[rows;columns]-M[rows;inner]+.×M[inner;columns], unless it is interrupted. */
static void update(const Engine *engine, const System *system, Span rows, Span inner, Span columns)
{
    for (size_t j = 0; j < columns.n; j += BLOCK_COLUMNS)
        for (size_t k = 0; k < inner.n; k += BLOCK_DEPTH)
            for (size_t i = 0; i < rows.n && !engine->interrupted; i += BLOCK_ROWS) {
                double *column = column_of(system, columns.at + j);
                linear_kernels_for(system->rows * system->rows)
                    ->subtract_product(&(Update){
                        .z = column + rows.at + i,
                        .a = column_of(system, inner.at + k) + rows.at + i,
                        .b = column + inner.at + k,
                        .rows = min_size(rows.n - i, BLOCK_ROWS),
                        .depth = min_size(inner.n - k, BLOCK_DEPTH),
                        .columns = min_size(columns.n - j, BLOCK_COLUMNS),
                        .stride = system->stride,
                    });
            }
}

/* Divides M[rows;columns] by the lower or the upper triangle of M[rows;rows]. */
static void substitute(const Engine *engine, const System *system, bool upper, Span rows,
                       Span columns)
{
    if (rows.n == LINEAR_UNIT) {
        const LinearKernels *kernels = linear_kernels();
        (upper ? kernels->solve_upper
               : kernels->solve_lower)(column_of(system, columns.at) + rows.at, columns.n,
                                       column_of(system, rows.at) + rows.at, system->stride);
        return;
    }
    Span earlier = upper ? second_half(rows) : first_half(rows);
    Span later = upper ? first_half(rows) : second_half(rows);
    substitute(engine, system, upper, earlier, columns);
    update(engine, system, later, earlier, columns);
    substitute(engine, system, upper, later, columns);
}

/* Exchanges each of `rows` in turn with the row that held its pivot. */
static void exchange_rows(const System *system, const size_t *pivots, Span rows, Span columns)
{
    for (size_t j = columns.at; j < columns.at + columns.n; j++) {
        double *column = column_of(system, j);
        for (size_t i = rows.at; i < rows.at + rows.n; i++) {
            double item = column[pivots[i]];
            column[pivots[i]] = column[i];
            column[i] = item;
        }
    }
}

/* Factors a few columns one at a time. False if a pivot is doubtful. */
static bool factor_panel(const System *system, size_t *pivots, Span columns)
{
    const LinearKernels *kernels = linear_kernels();

    for (size_t k = columns.at; k < columns.at + columns.n; k++) {
        double *column = column_of(system, k);
        size_t below = system->rows - k - 1;
        double largest = numeric_kernels()->largest(column + k, below + 1);
        if (!(largest >= LEAST_PIVOT && largest <= GREATEST_PIVOT))
            return false;
        size_t pivot = k;
        while (fabs(column[pivot]) != largest)
            pivot++;
        pivots[k] = pivot;
        exchange_rows(system, pivots, (Span){k, 1}, columns);
        kernels->divide(column + k + 1, column[k], below);
        for (size_t j = k + 1; j < columns.at + columns.n; j++) {
            double *other = column_of(system, j);
            kernels->subtract_multiple(other + k + 1, column + k + 1, other[k], below);
        }
    }
    return true;
}

/* What factoring the columns `done` does to some others, which start at column `first`. */
typedef struct {
    const Engine *engine;
    const System *system;
    const size_t *pivots;
    Span done;
    size_t first;
} Elimination;

static bool eliminate_in_chunk(void *context, Chunk chunk)
{
    const Elimination *e = context;
    const System *system = e->system;
    Span columns = {e->first + chunk.at, chunk.n};
    size_t below = e->done.at + e->done.n;

    exchange_rows(system, e->pivots, e->done, columns);
    substitute(e->engine, system, false, e->done, columns);
    update(e->engine, system, (Span){below, system->rows - below}, e->done, columns);
    if (e->first == system->unknowns) /* These are the sides, and all of U is known. */
        substitute(e->engine, system, true, e->done, columns);
    return true;
}

static Cell eliminate(Engine *engine, const System *system, const size_t *pivots, Span done,
                      Span columns)
{
    Elimination e = {engine, system, pivots, done, columns.at};
    size_t work = (system->rows - done.at) * done.n * columns.n;

    if (is_worth_threads(work))
        share_out(engine, split_among_threads(columns.n, work, 4), eliminate_in_chunk, &e);
    else
        eliminate_in_chunk(&e, (Chunk){.n = columns.n});
    return check_interrupt(engine);
}

/* Factors columns to which all those before have been applied. It clears *sound if it gives up. */
static Cell factor(Engine *engine, const System *system, size_t *pivots, Span columns, bool *sound)
{
    if (columns.n == LINEAR_UNIT) {
        *sound = factor_panel(system, pivots, columns);
        return cell_none();
    }
    Span left = first_half(columns);
    Span right = second_half(columns);
    TRY(factor(engine, system, pivots, left, sound));
    if (!*sound)
        return cell_none();
    TRY(eliminate(engine, system, pivots, left, right));
    TRY(factor(engine, system, pivots, right, sound));
    if (*sound)
        exchange_rows(system, pivots, right, left);
    return cell_none();
}

Cell solve_by_elimination(Engine *engine, const System *system, bool *solved)
{
    Span all = {0, system->unknowns};
    Span sides = {system->unknowns, system->sides};
    SCRATCH size_t *pivots = memory_new(engine, all.n, sizeof *pivots);
    if (!pivots)
        return out_of_memory(engine);

    TRY(factor(engine, system, pivots, all, solved));
    return *solved ? eliminate(engine, system, pivots, all, sides) : cell_none();
}
