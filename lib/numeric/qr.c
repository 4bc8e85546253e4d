/* qr.c: least squares by Householder reflections, with column pivoting.
 *
 * Step k brings the longest remaining column of B to place k, and reflects everything so that this
 * column has only zeros below row k. That leaves an upper triangle R, from which the unknowns
 * follow by substitution. B is singular if a pivot is within ⎕CT of nothing, measured against the
 * first.
 *
 * A reflection is x←x-scale×v×v+.×x, where v is a 1 in row k followed by the numbers that are kept
 * in column k in place of its zeros.
 *
 * Each step passes over the whole system. So a tall one is first condensed: a band of rows that
 * fits the cache is reflected into a triangle by itself, which has the same sums of squared errors
 * but for a constant. Those triangles, stacked, are a much shorter system with the same solution.
 */
#include <math.h>

#include "kernel/linear.h"
#include "numeric/system.h"
#include "value/threads.h"

enum {
    BAND_ROWS = 512, /* At least. */
    PANEL = 4, /* Reflections that a column of a band takes while it is in the nearest cache. */
};

/* A smaller sum of squares has lost digits to underflow, and is nothing beside the largest item. */
#define LEAST_SQUARES 0x1p-960

typedef struct {
    double scale;    /* 0 if there was nothing to reflect. */
    size_t exchange; /* The place that the column came from. */
} Step;

/* Applies the reflection of step k to a column. */
static void reflect(const System *system, double scale, size_t k, double *column)
{
    const LinearKernels *kernels = linear_kernels_for(system->rows * system->unknowns);
    const double *v = column_of(system, k) + k + 1;
    size_t below = system->rows - k - 1;

    if (scale == 0)
        return;
    double amount = kernels->dot(column[k], v, column + k + 1, below) * scale;
    column[k] -= amount;
    kernels->subtract_multiple(column + k + 1, v, amount, below);
}

/* Finds the reflection that clears column k below row k, keeps it there, and returns its scale. */
static double make_reflection(const System *system, size_t k)
{
    double *corner = column_of(system, k) + k;
    size_t below = system->rows - k - 1;
    double squares = linear_kernels()->dot(0, corner + 1, corner + 1, below);

    if (squares < LEAST_SQUARES)
        return 0;
    /* With this sign the subtraction loses no digits. */
    double pivot = -copysign(sqrt(squares + *corner * *corner), *corner);
    double head = *corner - pivot;
    linear_kernels()->divide(corner + 1, head, below);
    *corner = pivot;
    return -head / pivot;
}

static void exchange(double *restrict a, double *restrict b, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        double item = a[i];
        a[i] = b[i];
        b[i] = item;
    }
}

/* Work on the columns from `first` on, each of which is independent of the others. */
typedef struct {
    const Engine *engine;
    const System *system;
    const Step *steps;
    size_t step, first;
    double *squares; /* Gets the square of the length of each column of B, below row `step`. */
} Columns;

static Cell for_columns(Engine *engine, ChunkTask *task, Columns *columns, size_t n, size_t passes)
{
    size_t work = n * passes * columns->system->rows * sizeof(double);

    if (n > 0)
        share_out(engine, split_if_worthwhile(n, work, 1), task, columns);
    return check_interrupt(engine);
}

static double squares_from(const System *system, size_t row, size_t column)
{
    const double *rest = column_of(system, column) + row;
    return linear_kernels()->dot(0, rest, rest, system->rows - row);
}

static bool reflect_columns(void *context, Chunk chunk)
{
    const Columns *c = context;
    size_t end = c->first + chunk.at + chunk.n;

    for (size_t j = c->first + chunk.at; j < end && !c->engine->interrupted; j++) {
        reflect(c->system, c->steps[c->step].scale, c->step, column_of(c->system, j));
        if (j < c->system->unknowns)
            c->squares[j] = squares_from(c->system, c->step + 1, j);
    }
    return true;
}

/* Turns B into R, and applies each reflection to the first `width` columns of the system. */
static Cell triangulate(Engine *engine, const System *system, Step *steps, size_t width)
{
    SCRATCH double *squares = memory_new(engine, system->unknowns, sizeof *squares);
    if (!squares)
        return out_of_memory(engine);

    for (size_t j = 0; j < system->unknowns; j++)
        squares[j] = squares_from(system, 0, j);
    for (size_t k = 0; k < system->unknowns; k++) {
        size_t longest = k;
        for (size_t j = k + 1; j < system->unknowns; j++)
            if (squares[j] > squares[longest])
                longest = j;
        if (sqrt(squares[longest]) <= engine->ct * fabs(system->items[0]))
            return fail(engine, DOMAIN_ERROR, "the matrix is singular");
        if (longest != k)
            exchange(column_of(system, k), column_of(system, longest), system->rows);
        steps[k] = (Step){make_reflection(system, k), longest};
        Columns rest = {engine, system, steps, k, k + 1, squares};
        TRY(for_columns(engine, reflect_columns, &rest, width - k - 1, 2));
    }
    return cell_none();
}

/* A tall system, and the short one that gets a triangle for each of its bands. */
typedef struct {
    const Engine *engine;
    const System *tall, *condensed;
    size_t bands, band_rows; /* The last band also has the rows that are left over. */
} Condensing;

static void condense_band(const Condensing *c, size_t i)
{
    const size_t n = c->tall->unknowns;
    const size_t width = n + c->tall->sides;
    System band = *c->tall;

    band.items += i * c->band_rows;
    band.rows = i + 1 < c->bands ? c->band_rows : band.rows - i * c->band_rows;
    for (size_t first = 0; first < n && !c->engine->interrupted; first += PANEL) {
        size_t end = min_size(first + PANEL, n);
        double scales[PANEL] = {0};
        for (size_t j = first; j < width; j++) {
            for (size_t k = first; k < min_size(j, end); k++)
                reflect(&band, scales[k - first], k, column_of(&band, j));
            if (j < end)
                scales[j - first] = make_reflection(&band, j);
        }
    }
    for (size_t j = 0; j < width; j++)
        memcpy(column_of(c->condensed, j) + i * n, column_of(&band, j),
               min_size(j + 1, n) * sizeof(double));
}

static bool condense_bands(void *context, Chunk bands)
{
    for (size_t i = bands.at; i < bands.at + bands.n; i++)
        condense_band(context, i);
    return true;
}

static Cell solve_condensed(Engine *engine, const System *system, size_t band_rows)
{
    const size_t n = system->unknowns;
    const size_t width = n + system->sides;
    const size_t bands = system->rows / band_rows;
    SCRATCH double *items = memory_zeroed(engine, width, bands * n * sizeof *items);
    if (!items)
        return out_of_memory(engine);

    System condensed = {bands * n, n, system->sides, bands * n, items};
    size_t work = system->rows * width * n * sizeof *items / 2;
    share_out(engine, split_if_worthwhile(bands, work, 1), condense_bands,
              &(Condensing){engine, system, &condensed, bands, band_rows});
    TRY(check_interrupt(engine));
    TRY(solve_by_reflection(engine, &condensed));
    for (size_t j = n; j < width; j++)
        memcpy(column_of(system, j), column_of(&condensed, j), n * sizeof *items);
    return cell_none();
}

Cell solve_by_reflection(Engine *engine, const System *system)
{
    size_t n = system->unknowns;
    size_t band_rows = max_size(BAND_ROWS, n * LINEAR_UNIT);

    if (system->rows >= 2 * band_rows)
        return solve_condensed(engine, system, band_rows);

    SCRATCH Step *steps = memory_new(engine, n, sizeof *steps);
    if (!steps)
        return out_of_memory(engine);

    TRY(triangulate(engine, system, steps, n + system->sides));
    for (size_t side = 0; side < system->sides; side++) {
        double *x = column_of(system, n + side);
        TRY(check_interrupt(engine));
        for (size_t k = n; k--;) {
            double rest = x[k];
            for (size_t j = k + 1; j < n; j++)
                rest -= column_of(system, j)[k] * x[j];
            x[k] = rest / column_of(system, k)[k];
        }
        for (size_t k = n; k--;) /* Back to the order in which the unknowns were given. */
            if (steps[k].exchange != k)
                exchange(x + k, x + steps[k].exchange, 1);
    }
    return cell_none();
}

/* ⌹B is (⌹R)+.×⍉Q, where Q is all the reflections. So each of its rows is a row of ⌹R, padded with
 * zeros, that has gone through the reflections from last to first. */
static bool make_rows_of_inverse(void *context, Chunk chunk)
{
    const Columns *c = context;
    size_t n = c->system->unknowns;

    for (size_t i = chunk.at; i < chunk.at + chunk.n; i++) {
        double *row = column_of(c->system, c->first + i);
        for (size_t k = i; k < n; k++) {
            const double *r = column_of(c->system, k);
            row[k] = ((k == i) - linear_kernels()->dot(0, r + i, row + i, k - i)) / r[k];
        }
        for (size_t k = n; k-- && !c->engine->interrupted;)
            reflect(c->system, c->steps[k].scale, k, row);
    }
    return true;
}

Cell invert_by_reflection(Engine *engine, const System *system)
{
    size_t n = system->unknowns;
    SCRATCH Step *steps = memory_new(engine, n, sizeof *steps);
    if (!steps)
        return out_of_memory(engine);

    TRY(triangulate(engine, system, steps, n));
    Columns sides = {engine, system, steps, .first = n};
    TRY(for_columns(engine, make_rows_of_inverse, &sides, n, n));
    for (size_t k = n; k--;)
        if (steps[k].exchange != k)
            exchange(column_of(system, n + k), column_of(system, n + steps[k].exchange),
                     system->rows);
    return cell_none();
}
