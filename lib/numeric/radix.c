/* radix.c: encode and decode.
 *
 * Both are defined by the scalar functions, an item at a time. Where the arguments show that every
 * number on the way is held exactly, a block of columns is worked at once in floats. */
#include <math.h>

#include "kernel/numeric.h"
#include "numeric/numeric.h"
#include "scalar/definition.h"
#include "value/builder.h"

enum { BATCH = 512, FEW = 8 };

#define EXACT_LIMIT 0x1p50

/* Unlike as_numbers, it keeps large integers that stand beside floats as they are. */
static Cell check_numbers(Engine *engine, const Cell *array)
{
    if (type_is_numeric(cell_view(array).type))
        return cell_none();
    OWNED Cell numbers = as_numbers(engine, cell_share(array));
    TRY(numbers);
    return cell_none();
}

static double largest_size(Range range)
{
    return fmax(fabs((double)range.low), fabs((double)range.high));
}

/* Takes the lowest digit off *rest. A radix of 0 takes all of it. */
static Cell next_digit(Engine *engine, const Cell *radix, Cell *rest)
{
    OWNED Cell digit = scalar_residue(engine, radix, rest);
    TRY(digit);
    if (cell_complex_of(radix) == 0) {
        cell_replace(rest, cell_integer(0));
        return cell_move(&digit);
    }
    if (both_integers(radix, rest) && cell_integer_of(radix) != -1) {
        int64_t a = cell_integer_of(radix);
        int64_t b = cell_integer_of(rest);
        *rest = cell_integer(b / a - (b % a != cell_integer_of(&digit)));
        return cell_move(&digit);
    }
    OWNED Cell multiple = scalar_subtract(engine, rest, &digit);
    TRY(multiple);
    cell_replace(rest, scalar_divide(engine, &multiple, radix));
    TRY(*rest);
    if (cell_is_float(rest))
        *rest = whole_result(rint(cell_float_of(rest)));
    return cell_move(&digit);
}

static Cell encode_items(Engine *engine, const View *a, const View *b, const Shape *shape)
{
    OWNED Cell z = array_new(engine, RPT_CELLS, shape);
    TRY(z);
    size_t systems = view_product(a, 1, a->rank);

    for (size_t system = 0; system < systems; system++)
        for (size_t j = 0; j < b->count; j++) {
            TRY(check_interrupt(engine));
            OWNED Cell rest = view_item(engine, b, j);
            TRY(rest);
            for (size_t i = a->count + system; i >= systems;) {
                OWNED Cell radix = view_item(engine, a, i -= systems);
                TRY(radix);
                Cell digit = next_digit(engine, &radix, &rest);
                TRY(digit);
                ravel_store(ravel_to_fill(&z), RPT_CELLS, i * b->count + j, digit);
            }
        }
    return array_done(engine, cell_move(&z));
}

/* These three encode n numbers of b, from `at`, by a vector of radices that are not negative. */

static void encode_few(void *z, RavelType type, const View *a, const View *b, size_t at, size_t n)
{
    for (size_t j = at; j < at + n; j++) {
        int64_t rest = view_integer(b, j);
        for (size_t i = a->count; i--;) {
            int64_t radix = view_integer(a, i);
            int64_t quotient = radix & (radix - 1) ? rest / radix - (rest % radix < 0)
                               : radix             ? rest >> __builtin_ctzll(radix)
                                                   : 0;
            ravel_store_integer(z, type, i * b->count + j, rest - (uint64_t)quotient * radix);
            rest = quotient;
        }
    }
}

static void encode_bits(Engine *engine, void *z, const View *a, const View *b, size_t at, size_t n)
{
    _Alignas(64) int32_t numbers[BATCH];
    _Alignas(64) int8_t bits[BATCH];

    ravel_copy(engine, numbers, RPT_INT32, 0, b, at, n);
    for (size_t i = 0; i < a->count; i++) {
        numeric_kernels()->pick_bit(bits, numbers, (int)min_size(a->count - 1 - i, 31), n);
        convert_kernels()->to_bits(z, i * b->count + at, bits, RPT_INT8, n);
    }
}

static void encode_floats(Engine *engine, void *z, RavelType type, const View *a, const View *b,
                          size_t at, size_t n)
{
    _Alignas(64) double numbers[BATCH];
    _Alignas(64) double digits[BATCH];
    View row = {RPT_FLOAT64, 1, n, &n, digits};

    ravel_copy(engine, numbers, RPT_FLOAT64, 0, b, at, n);
    for (size_t i = a->count; i--;) {
        double radix = view_real(a, i);
        if (radix == 0) {
            memcpy(digits, numbers, n * sizeof *digits);
            memset(numbers, 0, n * sizeof *numbers);
        } else {
            numeric_kernels()->split_digit(digits, numbers, radix, n);
        }
        ravel_copy(engine, z, type, i * b->count + at, &row, 0, n);
    }
}

static Cell encode_integers(Engine *engine, const View *a, Range radices, const View *b,
                            const Shape *shape)
{
    RavelType type = type_of_integer(radices.high ? radices.high - 1 : 0);
    if (radices.low == 0)
        type = type_wider(type, b->type);
    OWNED Cell z = array_new(engine, type, shape);
    TRY(z);
    bool exact = radices.high < EXACT_LIMIT &&
                 (b->type < RPT_INT64 || largest_size(view_range(b)) < EXACT_LIMIT);

    for (size_t at = 0; at < b->count; at += BATCH) {
        size_t n = min_size(BATCH, b->count - at);
        TRY(check_interrupt(engine));
        if (n <= FEW || !exact)
            encode_few(ravel_to_fill(&z), type, a, b, at, n);
        else if (radices.low == 2 && radices.high == 2 && b->type < RPT_INT64)
            encode_bits(engine, ravel_to_fill(&z), a, b, at, n);
        else
            encode_floats(engine, ravel_to_fill(&z), type, a, b, at, n);
    }
    return array_done(engine, cell_move(&z));
}

/* The digits that the integers of b need, with one for the sign if any is negative. */
static Cell count_digits(Engine *engine, const Cell *a, const Cell *b, int64_t *count)
{
    int64_t radix;
    OWNED Cell integers = as_integers(engine, cell_share(b));
    TRY(integers);
    if (!cell_to_integer(a, &radix) || radix < 2)
        return fail(engine, DOMAIN_ERROR, "digits can be counted only for a whole radix above 1");
    View items = cell_view(&integers);
    Range range = view_range(&items);

    *count = range.low < 0;
    if (range.low < 0 && ~range.low > range.high)
        range.high = ~range.low;
    for (; range.high > 0; range.high /= radix)
        ++*count;
    return cell_none();
}

/* A⊤[N]B has N digits in the radix A, or as many as B needs if N is 0. */
static Cell radices_for(Engine *engine, const Cell *axis, const View *a, const Cell *b)
{
    int64_t count;
    Cell read = read_integer(engine, axis, &count);

    if (cell_failed(&read) || count < 0)
        return fail(engine, AXIS_ERROR, "the number of digits must be 0 or more");
    if (a->count != 1)
        return fail(engine, LENGTH_ERROR, "one radix is needed, not %zu", a->count);
    OWNED Cell radix = view_item(engine, a, 0);
    TRY(radix);
    if (count == 0)
        TRY(count_digits(engine, &radix, b, &count));
    BUILDER builder = builder_exact(engine, RPT_BOOL, count);
    builder_add_repeat(&builder, &radix, count);
    return builder_finish(&builder, NULL);
}

Cell encode(Engine *engine, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View radices = cell_view(&a);
    View numbers = cell_view(&b);

    if (axis) {
        cell_replace(&a, radices_for(engine, axis, &radices, &b));
        TRY(a);
        radices = cell_view(&a);
    }
    Shape shape = shape_of(&radices);
    shape_append(&shape, numbers.shape, numbers.rank);
    if (radices.count == 0 || numbers.count == 0)
        return array_new(engine, RPT_BOOL, &shape);
    if (type_is_integer(radices.type) && type_is_integer(numbers.type) && radices.rank <= 1) {
        Range range = view_range(&radices);
        if (range.low >= 0)
            return encode_integers(engine, &radices, range, &numbers, &shape);
    }
    TRY(check_numbers(engine, &a));
    TRY(check_numbers(engine, &b));
    return encode_items(engine, &radices, &numbers, &shape);
}

/* Where the items of one decoding lie. A step is 0 for an axis that is extended. */
typedef struct {
    View a, b;
    size_t length;
    size_t rows, row_step, radix_step; /* Of a. */
    size_t columns, digit_step;        /* Of b. */
} Decoding;

static Cell decode_item(Engine *engine, const Decoding *d, size_t row, size_t column)
{
    size_t radix_at = row * d->row_step;
    int64_t whole = 0;
    size_t i = 0;

    if (type_is_integer(d->a.type) && type_is_integer(d->b.type))
        for (int64_t next; i < d->length; i++, whole = next)
            if (__builtin_mul_overflow(whole, view_integer(&d->a, radix_at + i * d->radix_step),
                                       &next) ||
                __builtin_add_overflow(next, view_integer(&d->b, column + i * d->digit_step),
                                       &next))
                break;

    OWNED Cell sum = cell_integer(whole);
    for (; i < d->length; i++) {
        OWNED Cell radix = view_item(engine, &d->a, radix_at + i * d->radix_step);
        TRY(radix);
        OWNED Cell digit = view_item(engine, &d->b, column + i * d->digit_step);
        TRY(digit);
        cell_replace(&sum, i ? scalar_multiply(engine, &sum, &radix) : sum);
        TRY(sum);
        cell_replace(&sum, scalar_add(engine, &sum, &digit));
        TRY(sum);
    }
    return cell_move(&sum);
}

/* A type that holds every result and in which floats give the defined ones; else CELLS. */
static RavelType type_for_floats(const Decoding *d)
{
    if (!type_is_real(d->a.type) || !type_is_real(d->b.type) || d->columns <= FEW)
        return RPT_CELLS;
    if (d->a.type == RPT_FLOAT64 || d->b.type == RPT_FLOAT64)
        return RPT_FLOAT64;

    double radix = largest_size(view_range(&d->a));
    double digit = d->b.type == RPT_BOOL ? 1 : largest_size(view_range(&d->b));
    double bound = 0;
    for (size_t i = 0; i < d->length && bound < EXACT_LIMIT; i++)
        bound = bound * radix + digit;
    return bound < EXACT_LIMIT ? type_wider(RPT_INT8, type_of_integer((int64_t)bound)) : RPT_CELLS;
}

static Cell decode_floats(Engine *engine, const Decoding *d, RavelType type, const Shape *shape)
{
    _Alignas(64) double sums[BATCH];
    _Alignas(64) double digits[BATCH];
    OWNED Cell z = array_new(engine, type, shape);
    TRY(z);

    for (size_t row = 0; row < d->rows; row++)
        for (size_t at = 0; at < d->columns; at += BATCH) {
            View part = {RPT_FLOAT64, 1, min_size(BATCH, d->columns - at), NULL, sums};
            TRY(check_interrupt(engine));
            ravel_copy(engine, sums, RPT_FLOAT64, 0, &d->b, at, part.count);
            for (size_t i = 1; i < d->length; i++) {
                double radix = view_real(&d->a, row * d->row_step + i * d->radix_step);
                ravel_copy(engine, digits, RPT_FLOAT64, 0, &d->b, at + i * d->digit_step,
                           part.count);
                numeric_kernels()->combine(sums, radix, digits, 1, part.count);
            }
            for (size_t j = 0; type == RPT_FLOAT64 && j < part.count; j++)
                if (!isfinite(sums[j]))
                    return fail_not_finite(engine);
            ravel_copy(engine, ravel_to_fill(&z), type, row * d->columns + at, &part, 0,
                       part.count);
        }
    return array_done(engine, cell_move(&z));
}

Cell decode(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    Decoding d = {cell_view(&a), cell_view(&b)};
    size_t radices = view_columns(&d.a);
    size_t digits = d.b.rank ? d.b.shape[0] : 1;

    if (radices != digits && radices != 1 && digits != 1)
        return fail(engine, LENGTH_ERROR, "there are %zu radices for %zu digits", radices, digits);
    TRY(check_numbers(engine, &a));
    TRY(check_numbers(engine, &b));
    d.length = radices == 1 ? digits : radices;
    d.rows = view_product(&d.a, 0, d.a.rank - 1);
    d.row_step = radices;
    d.radix_step = radices > 1;
    d.columns = view_product(&d.b, 1, d.b.rank);
    d.digit_step = digits > 1 ? d.columns : 0;
    if (d.a.rank <= 1 && d.b.rank <= 1)
        return decode_item(engine, &d, 0, 0);

    Shape shape = {0};
    shape_append(&shape, d.a.shape, d.a.rank - 1);
    shape_append(&shape, d.b.shape + 1, d.b.rank - 1);
    size_t count = shape_count(&shape);
    if (count == 0 || count == SIZE_MAX || d.length == 0) {
        Cell z = array_new(engine, RPT_BOOL, &shape);
        TRY(z);
        memset(ravel_to_fill(&z), 0, ravel_bytes(RPT_BOOL, count));
        return array_done(engine, z);
    }
    RavelType type = type_for_floats(&d);
    if (type != RPT_CELLS)
        return decode_floats(engine, &d, type, &shape);

    BUILDER builder = builder_exact(engine, RPT_BOOL, count);
    for (size_t row = 0; row < d.rows; row++)
        for (size_t column = 0; column < d.columns; column++) {
            builder_add(&builder, decode_item(engine, &d, row, column));
            TRY(builder_status(&builder));
            TRY(check_interrupt(engine));
        }
    return builder_finish(&builder, &shape);
}
