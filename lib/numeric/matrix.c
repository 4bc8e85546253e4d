/* matrix.c: matrix inverse and division, by Householder reflections with column pivoting.
 *
 * B and A stand side by side in one matrix. Reflections make B triangular, and substitution then
 * leaves the least-squares solution where A was. A complex system is solved as a real one of twice
 * the size, in which x+iy becomes the block 2 2⍴x,(-y),y,x. B is singular if a pivot is within
 * ⎕CT of nothing, measured against the first. */
#include <math.h>

#include "kernel/numeric.h"
#include "numeric/numeric.h"
#include "scalar/definition.h"

enum { BAND_ITEMS = 3500 };

typedef struct {
    size_t rows, unknowns, width; /* The last width - unknowns columns are A's. */
    double *items;
    double *v, *spare; /* Room for a column, and for a row. */
    size_t *unknown;   /* Which one each of B's columns now stands for. */
} System;

static double *row_of(const System *system, size_t i)
{
    return system->items + i * system->width;
}

/* A power of two near the largest item. Dividing by it keeps squares from overflowing. */
static int exponent_of(const double *items, size_t n)
{
    double largest = 0;
    int exponent;

    for (size_t i = 0; i < n; i++)
        largest = fabs(items[i]) > largest ? fabs(items[i]) : largest;
    frexp(largest, &exponent);
    return exponent < -1000 ? -1000 : exponent;
}

/* Places a matrix at a column of the system. Returns the exponent that it was scaled down by. */
static int place(const System *system, size_t at, const View *matrix, size_t columns, bool blocks)
{
    const double *item = matrix->ravel;
    size_t parts = matrix->type == RPT_COMPLEX ? 2 : 1;
    int exponent = exponent_of(item, matrix->count * parts);
    double scale = ldexp(1, -exponent);

    for (size_t i = 0; i < system->rows; i += parts) {
        double *z = row_of(system, i) + at;
        for (size_t j = 0; j < columns; j++, item += parts, z += 1 + blocks) {
            for (size_t part = 0; part < parts; part++)
                z[part * system->width] = item[part] * scale;
            if (blocks) {
                z[1] = -z[system->width];
                z[system->width + 1] = z[0];
            }
        }
    }
    return exponent;
}

/* Reflects column k of some rows into its place in row k. */
static void eliminate(const System *system, size_t k, size_t first, size_t rows)
{
    double *corner = row_of(system, k) + k;
    double *below = row_of(system, first) + k;
    double *v = system->v;
    double sum = 0;

    for (size_t i = 0; i < rows; i++) {
        v[i] = below[i * system->width];
        below[i * system->width] = 0;
        sum += v[i] * v[i];
    }
    if (sum == 0)
        return;
    double pivot = -copysign(sqrt(sum + *corner * *corner), *corner);
    double head = *corner - pivot;
    for (size_t i = 0; i < rows; i++)
        v[i] /= head;
    *corner = pivot;
    numeric_kernels()->reflect(corner + 1, below + 1, rows, system->width - k - 1, system->width, v,
                               -head / pivot, system->spare);
}

/* Makes a tall system square, a cache-sized band of rows at a time. That needs no pivots. */
static Cell fold_rows(Engine *engine, System *system)
{
    size_t n = system->unknowns;
    size_t band = max_size(BAND_ITEMS / system->width, 16);

    for (size_t k = 0; k < n; k++) {
        TRY(check_interrupt(engine));
        eliminate(system, k, k + 1, n - k - 1);
    }
    for (size_t first = n; first < system->rows; first += band) {
        TRY(check_interrupt(engine));
        for (size_t k = 0; k < n; k++)
            eliminate(system, k, first, min_size(band, system->rows - first));
    }
    system->rows = n;
    return cell_none();
}

/* Brings the longest remaining column of B to place k, and returns its length. */
static double choose_pivot(System *system, size_t k)
{
    size_t n = system->unknowns - k;
    double *squares = memset(system->spare, 0, n * sizeof *squares);
    size_t best = 0;

    for (size_t i = k; i < system->rows; i++)
        numeric_kernels()->add_squares(squares, row_of(system, i) + k, n);
    for (size_t j = 1; j < n; j++)
        best = squares[j] > squares[best] ? j : best;
    for (size_t i = 0; i < system->rows; i++) {
        double *row = row_of(system, i) + k;
        double item = row[best];
        row[best] = row[0];
        row[0] = item;
    }
    size_t unknown = system->unknown[k + best];
    system->unknown[k + best] = system->unknown[k];
    system->unknown[k] = unknown;
    return sqrt(squares[best]);
}

static Cell triangulate(Engine *engine, System *system)
{
    if (system->rows > 4 * system->unknowns && system->rows * system->width > BAND_ITEMS)
        TRY(fold_rows(engine, system));
    for (size_t j = 0; j < system->unknowns; j++)
        system->unknown[j] = j;
    for (size_t k = 0; k < system->unknowns; k++) {
        TRY(check_interrupt(engine));
        if (choose_pivot(system, k) <= engine->ct * fabs(system->items[0]))
            return fail(engine, DOMAIN_ERROR, "the matrix is singular");
        eliminate(system, k, k + 1, system->rows - k - 1);
    }
    return cell_none();
}

static Cell substitute(Engine *engine, const System *system)
{
    size_t n = system->unknowns;
    size_t sides = system->width - n;

    for (size_t k = n; k--;) {
        double *row = row_of(system, k);
        TRY(check_interrupt(engine));
        for (size_t j = k + 1; j < n; j++)
            numeric_kernels()->combine(row + n, 1, row_of(system, j) + n, -row[j], sides);
        for (size_t j = 0; j < sides; j++)
            row[n + j] /= row[k];
    }
    return cell_none();
}

static Cell read_solution(Engine *engine, const System *system, double *z, size_t parts,
                          int exponent)
{
    size_t sides = system->width - system->unknowns;

    for (size_t k = 0; k < system->unknowns; k++) {
        size_t unknown = system->unknown[k];
        double *to = z + unknown / parts * parts * sides + unknown % parts;
        for (size_t j = 0; j < sides; j++) {
            to[j * parts] = ldexp(row_of(system, k)[system->unknowns + j], exponent) + 0.0;
            if (!isfinite(to[j * parts]))
                return fail_not_finite(engine);
        }
    }
    return cell_none();
}

/* Fills z, which is not empty, with A⌹B, for arrays of one type. No A means the identity. */
static Cell solve(Engine *engine, Cell *z, const View *a, const View *b, size_t rows)
{
    size_t parts = b->type == RPT_COMPLEX ? 2 : 1;
    size_t columns = b->count / rows;
    size_t sides = a ? a->count / rows : rows;
    System system = {rows * parts, columns * parts, columns * parts + sides};
    SCRATCH double *items = memory_zeroed(engine, system.rows + 1, system.width * sizeof *items);
    SCRATCH double *v = memory_new(engine, system.rows, sizeof *v);
    SCRATCH size_t *unknown = memory_new(engine, system.unknowns, sizeof *unknown);
    if (!items || !v || !unknown)
        return out_of_memory(engine);
    system.items = items;
    system.v = v;
    system.spare = row_of(&system, system.rows);
    system.unknown = unknown;

    int exponent = -place(&system, 0, b, columns, parts == 2);
    if (a)
        exponent += place(&system, system.unknowns, a, sides, false);
    else
        for (size_t i = 0; i < rows; i++)
            row_of(&system, i * parts)[system.unknowns + i] = 1;
    TRY(triangulate(engine, &system));
    TRY(substitute(engine, &system));
    return read_solution(engine, &system, ravel_to_fill(z), parts, exponent);
}

/* Checks that an argument is a matrix of numbers, or less, and gives its number of rows. */
static Cell read_matrix(Engine *engine, Cell *array, size_t *rows)
{
    View b = cell_view(array);

    if (b.rank > 2)
        return fail(engine, RANK_ERROR, "a matrix is needed, not shape %s",
                    describe_shape(&b).text);
    *rows = b.rank ? b.shape[0] : 1;
    *array = as_numbers(engine, cell_move(array));
    return cell_failed(array) ? *array : cell_none();
}

/* A⌹B, or ⌹B if a is none. */
static Cell divide(Engine *engine, Cell *a, Cell *b)
{
    bool inverting = cell_is_none(a);
    size_t rows, a_rows;

    TRY(read_matrix(engine, b, &rows));
    TRY(inverting ? cell_none() : read_matrix(engine, a, &a_rows));
    View right = cell_view(b);
    View left = inverting ? right : cell_view(a);
    if (!inverting && a_rows != rows)
        return fail(engine, LENGTH_ERROR, "left has %zu rows, right has %zu", a_rows, rows);
    if (rows < view_product(&right, 1, right.rank))
        return fail(engine, LENGTH_ERROR, "there are more unknowns than equations");

    RavelType type = type_wider(RPT_FLOAT64, type_wider(left.type, right.type));
    Shape shape = {0};
    shape_append(&shape, right.shape + 1, right.rank - 1);
    shape_append(&shape, inverting ? right.shape : left.shape + 1,
                 inverting ? right.rank > 0 : left.rank - 1);
    OWNED Cell z = array_new(engine, type, &shape);
    TRY(z);
    if (cell_view(&z).count == 0)
        return cell_move(&z);

    *b = array_converted(engine, cell_move(b), type);
    TRY(*b);
    right = cell_view(b);
    if (!inverting) {
        *a = array_converted(engine, cell_move(a), type);
        TRY(*a);
        left = cell_view(a);
    }
    TRY(solve(engine, &z, inverting ? NULL : &left, &right, rows));
    return array_done(engine, cell_move(&z));
}

Cell matrix_divide(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    return divide(engine, &a, &b);
}

Cell matrix_inverse(Engine *engine, Cell b)
{
    return matrix_divide(engine, cell_none(), b);
}
