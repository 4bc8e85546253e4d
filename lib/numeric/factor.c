/* factor.c: ⌹[1]B, the factors Q, R and ⌹R of a matrix.
 * As in GNU APL, Q is orthogonal rather than unitary: no complex number is conjugated. */
#include "numeric/numeric.h"
#include "scalar/definition.h"

/* Replaces each of `count` vectors x by its mirror image, (scale × v × v+.×x) - x. The vectors
 * start `apart`, and have n items `step` apart, so they may be rows or columns. */
static void reflect(Complex *x, size_t count, size_t apart, size_t step, const Complex *v, size_t n,
                    Complex scale)
{
    for (; count--; x += apart) {
        Complex product = 0;
        for (size_t i = 0; i < n; i++)
            product += v[i] * x[i * step];
        for (size_t i = 0; i < n; i++)
            x[i * step] = scale * product * v[i] - x[i * step];
    }
}

/* Turns the m by n matrix r into R, and the identity q into Q, by Householder's method: for each
 * column, one reflection makes all that is below the diagonal 0. v is scratch. */
static Cell triangulate(Engine *engine, Complex *q, Complex *r, Complex *v, size_t m, size_t n)
{
    for (size_t k = 0; k < m && k < n; k++) {
        Complex squares = 0;
        TRY(check_interrupt(engine));
        for (size_t i = 0; i < m - k; i++) {
            v[i] = r[(k + i) * n + k];
            r[(k + i) * n + k] = 0;
            squares += v[i] * v[i];
        }
        /* With the sign of v[0], so that adding them cancels no digits. */
        Complex length = creal(v[0]) < 0 ? -csqrt(squares) : csqrt(squares);
        r[k * n + k] = length;
        v[0] += length;
        reflect(r + k * n + k + 1, n - k - 1, 1, n, v, m - k, 1 / (length * v[0]));
        reflect(q + k, m, m, 1, v, m - k, 1 / (length * v[0]));
    }
    return cell_none();
}

/* An n by n matrix of the items; an error if one is not finite. */
static Cell finite_matrix(Engine *engine, const Complex *items, size_t n)
{
    OWNED Cell z = matrix_new(engine, RPT_CELLS, n, n);
    TRY(z);
    for (size_t i = 0; i < n * n; i++) {
        Cell item = complex_result(engine, items[i]);
        TRY(item);
        ravel_store(ravel_to_fill(&z), RPT_CELLS, i, item);
    }
    return array_done(engine, cell_move(&z));
}

/* Inverts the leading `size` by `size` part of r, whose rows have n items, from its last row up. */
static void invert_triangle(Complex *inverse, const Complex *r, size_t size, size_t n)
{
    for (size_t i = size; i--;) {
        for (size_t j = 0; j < size; j++) {
            Complex rest = i == j;
            for (size_t k = i + 1; k <= j; k++)
                rest -= r[i * n + k] * inverse[k * size + j];
            inverse[i * size + j] = rest / r[i * n + i];
        }
    }
}

static Cell factor(Engine *engine, const View *b)
{
    size_t m = b->shape[0];
    size_t n = b->shape[1];
    size_t least = min_size(m, n);
    size_t most = max_size(m, n);
    SCRATCH Complex *q = memory_zeroed(engine, 3 * most, most * sizeof *q);
    if (!q)
        return out_of_memory(engine);
    Complex *r = q + most * most;
    Complex *inverse = r + most * most;

    ravel_copy(engine, r, RPT_COMPLEX, 0, b, 0, b->count);
    for (size_t i = 0; i < m; i++)
        q[i * m + i] = 1;
    TRY(triangulate(engine, q, r, inverse, m, n));
    invert_triangle(inverse, r, least, n);
    return VECTOR_OF(engine, finite_matrix(engine, q, m), finite_matrix(engine, r, n),
                     finite_matrix(engine, inverse, least));
}

Cell domino(Engine *engine, const Cell *axis, Cell right)
{
    if (!axis)
        return matrix_inverse(engine, right);
    OWNED Cell b = as_numbers(engine, right);
    TRY(b);
    View matrix = cell_view(&b);

    /* An older spelling of the axis is a tolerance. */
    if (!cell_is_real(axis) || (cell_real_of(axis) != 1 && fabs(cell_real_of(axis)) >= 0.1))
        return fail(engine, DOMAIN_ERROR, "only ⌹[1], the QR factors, is provided");
    if (matrix.rank != 2 || matrix.count == 0)
        return fail(engine, matrix.rank != 2 ? RANK_ERROR : LENGTH_ERROR,
                    "shape %s cannot be factored", describe_shape(&matrix).text);
    return factor(engine, &matrix);
}
