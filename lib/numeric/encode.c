/* encode.c: A⊤B. It is defined by the scalar functions, an item at a time. Where the arguments show
 * that every number on the way is held exactly, a block of numbers is worked at once. */
#include "kernel/map.h"
#include "kernel/numeric.h"
#include "numeric/numeric.h"
#include "numeric/radix.h"
#include "scalar/definition.h"
#include "scalar/scalar.h"
#include "value/builder.h"

enum { BATCH = 1024, FEW = 8 };

#define EXACT_LIMIT 0x1p50 /* The split_digit kernel is exact below this. */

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
        bool rounded_up = b % a != cell_integer_of(&digit); /* C's quotients go towards 0. */
        *rest = cell_integer(b / a - rounded_up);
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

/* The definition. Each vector along the first axis of a is a system of radices. */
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
            for (size_t place = a->count / systems; place--;) {
                size_t i = place * systems + system;
                OWNED Cell radix = view_item(engine, a, i);
                TRY(radix);
                Cell digit = next_digit(engine, &radix, &rest);
                TRY(digit);
                ravel_store(ravel_to_fill(&z), RPT_CELLS, i * b->count + j, digit);
            }
        }
    return array_done(engine, cell_move(&z));
}

/* ⌊number÷radix for a radix that is not negative. A radix of 0 leaves nothing. */
static inline int64_t floor_quotient(int64_t number, int64_t radix)
{
    if (radix == 0)
        return 0;
    bool power_of_two = (radix & (radix - 1)) == 0;
    return power_of_two ? number >> __builtin_ctzll(radix) : number / radix - (number % radix < 0);
}

/* These encode n numbers of b, from `at`, by a vector of radices that are not negative. */

static void encode_few(void *z, RavelType type, const View *a, const View *b, size_t at, size_t n)
{
    for (size_t j = at; j < at + n; j++) {
        int64_t rest = view_integer(b, j);
        for (size_t i = a->count; i--;) {
            int64_t radix = view_integer(a, i);
            int64_t quotient = floor_quotient(rest, radix);
            ravel_store_integer(z, type, i * b->count + j, rest - (uint64_t)quotient * radix);
            rest = quotient;
        }
    }
}

static void encode_bits(Engine *engine, void *z, const View *a, const View *b, size_t at, size_t n)
{
    _Alignas(64) int32_t numbers[BATCH];
    uint64_t planes[8][BATCH / 64];

    ravel_copy(engine, numbers, RPT_INT32, 0, b, at, n);
    memset(numbers + n, 0, -n % 64 * sizeof *numbers);
    for (size_t bit = 0; bit < a->count; bit++) {
        int shift = (int)min_size(bit, 31); /* Higher bits are copies of the sign. */
        if (bit % 8 == 0)
            numeric_kernels()->bit_planes(planes[0], BATCH / 64, numbers, shift, n);
        convert_kernels()->copy_bits(z, (a->count - 1 - bit) * b->count + at, planes[bit % 8], 0,
                                     n);
    }
}

/* For numbers and radices that fit `work`, which is INT16 or INT32, where no radix is 1. These have
 * the kernels of ⌊B÷A and A|B. */
static void encode_narrow(void *z, RavelType type, RavelType work, const View *a, const View *b,
                          size_t at, size_t n)
{
    _Alignas(64) int32_t numbers[BATCH];
    _Alignas(64) int32_t digits[BATCH];
    const MapKernels *kernels = map_kernels_for(b->count);
    const MapTerms terms = {0};

    ravel_copy(NULL, numbers, work, 0, b, at, n);
    for (size_t i = a->count; i--;) {
        int32_t radix = (int32_t)view_integer(a, i); /* Its low bytes are the same as INT16. */
        if (radix)
            kernels->maps[MAP_LEFTOVER][work].loop(digits, &radix, numbers, n, A_REPEATED, &terms);
        ravel_copy(NULL, z, type, i * b->count + at,
                   &(View){work, 1, n, &n, radix ? digits : numbers}, 0, n);
        if (radix == 0)
            memset(numbers, 0, n * type_bytes(work));
        else if (i > 0)
            kernels->maps[MAP_SHARES][work].loop(numbers, numbers, &radix, n, B_REPEATED, &terms);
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
            numeric_kernels_for(b->count)->split_digit(digits, numbers, radix, n);
        }
        ravel_copy(engine, z, type, i * b->count + at, &row, 0, n);
    }
}

static bool has_radix_of_one(const View *a)
{
    for (size_t i = 0; i < a->count; i++)
        if (view_integer(a, i) == 1)
            return true;
    return false;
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
    RavelType work = type_wider(type_wider(b->type, RPT_INT16), type_of_integer(radices.high));
    bool is_narrow = work <= RPT_INT32 && !has_radix_of_one(a);

    for (size_t at = 0; at < b->count; at += BATCH) {
        size_t n = min_size(BATCH, b->count - at);
        TRY(check_interrupt(engine));
        if (n <= FEW || !exact)
            encode_few(ravel_to_fill(&z), type, a, b, at, n);
        else if (radices.low == 2 && radices.high == 2 && b->type < RPT_INT64)
            encode_bits(engine, ravel_to_fill(&z), a, b, at, n);
        else if (is_narrow)
            encode_narrow(ravel_to_fill(&z), type, work, a, b, at, n);
        else
            encode_floats(engine, ravel_to_fill(&z), type, a, b, at, n);
    }
    return array_done(engine, cell_move(&z));
}

/* Sets n digits for one radix from the vector of floats *rest, and takes them off it. */
static Cell next_float_digits(Engine *engine, double *digits, const View *a, size_t i, Cell *rest)
{
    size_t n = cell_view(rest).count;
    double radix = view_real(a, i);
    OWNED Cell residues = eval_VV(engine, &scalar_functions[SCALAR_RESIDUE],
                                  view_item(engine, a, i), cell_share(rest));
    TRY(residues);
    View found = cell_view(&residues);
    ravel_copy(engine, digits, RPT_FLOAT64, 0, &found, 0, n);
    cell_release(&residues); /* It may be *rest itself. */

    if (radix == 0)
        memset(ravel_to_fill(rest), 0, n * sizeof *digits);
    else
        numeric_kernels()->carry(ravel_to_fill(rest), digits, radix, n);
    return cell_none();
}

/* For real numbers and a vector of real radices, as in 0 1⊤B. Gives none if a number on the way is
 * so large that it matters whether it is held as an integer or as a float. */
static Cell encode_reals(Engine *engine, const View *a, const View *b, const Shape *shape)
{
    double limit = fmin(FLOAT_SAFE_INTEGER, 0.25 / engine->ct);
    OWNED Cell z = array_new(engine, RPT_FLOAT64, shape);
    TRY(z);

    for (size_t at = 0; at < b->count; at += BATCH) {
        size_t n = min_size(BATCH, b->count - at);
        OWNED Cell rest = vector_new(engine, RPT_FLOAT64, n);
        TRY(rest);
        TRY(check_interrupt(engine));
        ravel_copy(engine, ravel_to_fill(&rest), RPT_FLOAT64, 0, b, at, n);
        for (size_t i = a->count; i--;) {
            if (!(numeric_kernels()->largest(ravel_to_fill(&rest), n) < limit) ||
                fabs(view_real(a, i)) >= limit)
                return cell_none();
            TRY(next_float_digits(engine, (double *)ravel_to_fill(&z) + i * b->count + at, a, i,
                                  &rest));
        }
        if (!isfinite(numeric_kernels()->largest(ravel_to_fill(&rest), n)))
            return cell_none();
    }
    return cell_move(&z);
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
    if (type_is_real(radices.type) && type_is_real(numbers.type) && radices.rank <= 1 &&
        numbers.count > FEW) {
        Cell z = encode_reals(engine, &radices, &numbers, &shape);
        if (!cell_is_none(&z))
            return z;
    }
    TRY(check_numbers(engine, &a));
    TRY(check_numbers(engine, &b));
    return encode_items(engine, &radices, &numbers, &shape);
}
