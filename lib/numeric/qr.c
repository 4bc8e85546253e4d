/* qr.c: least squares by Householder reflections, with column pivoting.
 *
 * Step k brings the longest remaining column of B to place k, and reflects everything so that this
 * column has only zeros below row k. That leaves an upper triangle R, from which the unknowns
 * follow by substitution. B is singular if a pivot is within ⎕CT of nothing, measured against the
 * first.
 *
 * A reflection is x←x-scale×v×v+.×x, where v is a 1 in row k followed by the numbers that are kept
 * in column k in place of its zeros. */
#include <math.h>

#include "kernel/linear.h"
#include "numeric/system.h"

typedef struct {
    double scale;    /* 0 if there was nothing to reflect. */
    size_t exchange; /* The place that the column came from. */
} Step;

/* Applies the reflection of step k to a column. */
static void reflect(const System *system, const Step *steps, size_t k, double *column)
{
    const LinearKernels *kernels = linear_kernels();
    const double *v = column_of(system, k) + k + 1;
    size_t below = system->rows - k - 1;

    if (steps[k].scale == 0)
        return;
    double amount = kernels->dot(column[k], v, column + k + 1, below) * steps[k].scale;
    column[k] -= amount;
    kernels->subtract_multiple(column + k + 1, v, amount, below);
}

/* Finds the reflection that clears column k below row k, keeps it there, and returns its scale. */
static double make_reflection(const System *system, size_t k)
{
    double *corner = column_of(system, k) + k;
    size_t below = system->rows - k - 1;
    double squares = linear_kernels()->dot(0, corner + 1, corner + 1, below);

    if (squares == 0)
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

/* The column of B, from k on, that is longest from row k down; *length gets how long. */
static size_t longest_column(const System *system, size_t k, double *length)
{
    size_t longest = k;
    double most = 0;

    for (size_t j = k; j < system->unknowns; j++) {
        const double *rest = column_of(system, j) + k;
        double squares = linear_kernels()->dot(0, rest, rest, system->rows - k);
        if (squares > most) {
            most = squares;
            longest = j;
        }
    }
    *length = sqrt(most);
    return longest;
}

/* Turns B into R, and applies each reflection to the first `width` columns of the system. */
static Cell triangulate(Engine *engine, const System *system, Step *steps, size_t width)
{
    for (size_t k = 0; k < system->unknowns; k++) {
        double length;
        steps[k].exchange = longest_column(system, k, &length);
        if (length <= engine->ct * fabs(system->items[0]))
            return fail(engine, DOMAIN_ERROR, "the matrix is singular");
        if (steps[k].exchange != k)
            exchange(column_of(system, k), column_of(system, steps[k].exchange), system->rows);
        steps[k].scale = make_reflection(system, k);
        for (size_t j = k + 1; j < width; j++) {
            TRY(check_interrupt(engine));
            reflect(system, steps, k, column_of(system, j));
        }
    }
    return cell_none();
}

Cell solve_by_reflection(Engine *engine, const System *system)
{
    size_t n = system->unknowns;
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
Cell invert_by_reflection(Engine *engine, const System *system)
{
    size_t n = system->unknowns;
    SCRATCH Step *steps = memory_new(engine, n, sizeof *steps);
    if (!steps)
        return out_of_memory(engine);

    TRY(triangulate(engine, system, steps, n));
    for (size_t i = 0; i < n; i++) {
        double *row = column_of(system, n + i);
        for (size_t k = i; k < n; k++) {
            const double *r = column_of(system, k);
            row[k] = ((k == i) - linear_kernels()->dot(0, r + i, row + i, k - i)) / r[k];
        }
        for (size_t k = n; k--;) {
            TRY(check_interrupt(engine));
            reflect(system, steps, k, row);
        }
    }
    for (size_t k = n; k--;)
        if (steps[k].exchange != k)
            exchange(column_of(system, n + k), column_of(system, n + steps[k].exchange),
                     system->rows);
    return cell_none();
}
