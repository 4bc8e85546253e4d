/* matrix.c: ⌹B and A⌹B. It sets the arguments out as a System, chooses how to solve that, and reads
 * the result back.
 *
 * A complex system is solved as a real one of twice the size. An item x+iy of B becomes the block
 * 2 2⍴x,(-y),y,x, and one of A or of the result becomes the column x,y. */
#include <math.h>
#include <stdlib.h>

#include "kernel/linear.h"
#include "kernel/numeric.h"
#include "kernel/transpose.h"
#include "numeric/numeric.h"
#include "numeric/system.h"
#include "scalar/definition.h"

/* Elimination takes a fraction of the time, but for small systems that is not worth its doubts. */
enum { LEAST_TO_ELIMINATE = 16 };

typedef enum { BY_ELIMINATION, BY_REFLECTION, BY_INVERTING } Method;

/* A⌹B as it was asked, for arrays of one type. No A means the identity matrix. */
typedef struct {
    const View *a, *b;
    size_t rows, columns, sides; /* The shape of B, and the columns of A. */
    size_t parts;                /* Floats in an item. */
} Problem;

/* Copies a matrix into columns of the system that are `apart`. To keep squares from overflowing, it
 * is scaled down by a power of two near its largest item; the exponent is returned. */
static int place(const System *system, double *z, size_t apart, const Problem *problem,
                 const View *matrix)
{
    size_t parts = problem->parts;
    size_t columns = matrix->count / problem->rows;
    int exponent;

    frexp(numeric_kernels()->largest(matrix->ravel, matrix->count * parts), &exponent);
    if (exponent < -1000)
        exponent = -1000;
    if (columns == 1)
        memcpy(z, matrix->ravel, matrix->count * parts * sizeof *z);
    else
        transpose_kernels()->items(
            (char *)z, matrix->ravel, parts * sizeof *z,
            &(Rows){problem->rows, columns, apart * system->stride / parts, columns});
    double scale = ldexp(1, -exponent);
    for (size_t j = 0; j < columns; j++)
        linear_kernels()->multiply(z + j * apart * system->stride, scale, problem->rows * parts);
    return exponent;
}

/* Fills a system of zeros. Returns the power of two by which its solution is too small. */
static int set_out(const System *system, const Problem *problem, Method method)
{
    size_t parts = problem->parts;
    size_t given = problem->columns * parts;
    int exponent = -place(system, system->items, parts, problem, problem->b);

    for (size_t j = 0; parts == 2 && j < given; j += 2) {
        const double *first = column_of(system, j);
        double *second = column_of(system, j + 1);
        for (size_t i = 0; i < problem->rows * parts; i += 2) {
            second[i] = -first[i + 1];
            second[i + 1] = first[i];
        }
    }
    for (size_t j = given; j < system->unknowns; j++) /* Unknowns that only round the size up. */
        column_of(system, j)[j] = 1;
    if (problem->a)
        return exponent +
               place(system, column_of(system, system->unknowns), 1, problem, problem->a);
    for (size_t i = 0; method != BY_INVERTING && i < problem->rows; i++)
        column_of(system, system->unknowns + i)[i * parts] = 1;
    return exponent;
}

static Cell read_solution(Engine *engine, double *z, const System *system, const Problem *problem,
                          Method method, int exponent)
{
    const double *solution = column_of(system, system->unknowns);
    size_t parts = problem->parts;
    size_t unknown_step = method == BY_INVERTING ? system->stride : 1;
    size_t side_step = method == BY_INVERTING ? parts : system->stride;
    bool is_moderate = abs(exponent) < 1000; /* Then the scale is itself a float. */
    double scale = is_moderate ? ldexp(1, exponent) : 0;

    for (size_t k = 0; k < problem->columns * parts; k++) {
        double *row = z + k / parts * parts * problem->sides + k % parts;
        for (size_t j = 0; j < problem->sides; j++) {
            double item = solution[k * unknown_step + j * side_step];
            row[j * parts] = (is_moderate ? item * scale : ldexp(item, exponent)) + 0.0;
        }
    }
    if (!isfinite(numeric_kernels()->largest(z, problem->columns * parts * problem->sides)))
        return fail_not_finite(engine);
    return cell_none();
}

static size_t in_whole_units(size_t n)
{
    return (n + LINEAR_UNIT - 1) / LINEAR_UNIT * LINEAR_UNIT;
}

static Cell solve_by(Engine *engine, double *z, const Problem *problem, Method method)
{
    System system = {problem->rows * problem->parts, problem->columns * problem->parts,
                     problem->sides};
    bool solved = true;

    if (method == BY_ELIMINATION)
        system.rows = system.unknowns = in_whole_units(system.rows);
    if (method == BY_INVERTING)
        system.sides = system.unknowns;
    /* Columns start on cache lines, an odd number apart, so that a row is spread over the cache. */
    system.stride = in_whole_units(system.rows) | LINEAR_UNIT;
    SCRATCH char *memory =
        memory_zeroed(engine, system.unknowns + system.sides + 1, system.stride * sizeof(double));
    if (!memory)
        return out_of_memory(engine);
    system.items = (double *)(memory + -(uintptr_t)memory % 64);

    int exponent = set_out(&system, problem, method);
    if (method == BY_ELIMINATION)
        TRY(solve_by_elimination(engine, &system, &solved));
    else if (method == BY_REFLECTION)
        TRY(solve_by_reflection(engine, &system));
    else
        TRY(invert_by_reflection(engine, &system));
    if (!solved)
        return solve_by(engine, z, problem, BY_REFLECTION);
    return read_solution(engine, z, &system, problem, method, exponent);
}

/* Fills z, which is not empty, with A⌹B. */
static Cell solve(Engine *engine, Cell *z, const View *a, const View *b, size_t rows)
{
    Problem problem = {
        a, b, rows, b->count / rows, a ? a->count / rows : rows, b->type == RPT_COMPLEX ? 2 : 1};
    Method method = BY_REFLECTION;

    if (rows == problem.columns && rows * problem.parts >= LEAST_TO_ELIMINATE)
        method = BY_ELIMINATION;
    else if (rows > problem.columns && !a)
        method = BY_INVERTING; /* An identity matrix would take room in the square of the rows. */
    return solve_by(engine, ravel_to_fill(z), &problem, method);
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
    size_t rows = 0, a_rows = 0;

    TRY(read_matrix(engine, b, &rows));
    if (!inverting)
        TRY(read_matrix(engine, a, &a_rows));
    View right = cell_view(b);
    View left = inverting ? right : cell_view(a);
    if (!inverting && a_rows != rows)
        return fail(engine, LENGTH_ERROR, "left has %zu rows, right has %zu", a_rows, rows);
    if (rows < view_product(&right, 1, right.rank))
        return fail(engine, LENGTH_ERROR, "there are more unknowns than equations");

    RavelType type = type_wider(RPT_FLOAT64, type_wider(left.type, right.type));
    Shape shape = {0};
    shape_append(&shape, right.shape + 1, right.rank - 1);
    if (inverting)
        shape_append(&shape, right.shape, right.rank > 0);
    else
        shape_append(&shape, left.shape + 1, left.rank - 1);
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
