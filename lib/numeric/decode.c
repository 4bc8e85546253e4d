/* decode.c: A⊥B, by Horner's rule. Each row of A meets each column of B.
 *
 * It is defined by the scalar functions, an item at a time. Where one type is known to hold every
 * number on the way, a block of results is worked at once: along the columns of B, as in 2⊥bits, or
 * along the rows of A, as in (⍪X)⊥coefficients, whichever are more. */
#include "kernel/numeric.h"
#include "numeric/numeric.h"
#include "numeric/radix.h"
#include "scalar/definition.h"
#include "structure/box.h"
#include "value/builder.h"

enum { BLOCK_BYTES = 8192, FEW = 8, MOST_WEIGHTS = 64, LEAST_GROUP = 3 };

/* Where the items of one decoding lie. A step is 0 for an axis that is extended. */
typedef struct {
    View a, b;
    size_t length;                     /* Digits in each number. */
    size_t rows, row_step, radix_step; /* Of a. */
    size_t columns, digit_step;        /* Of b. */
    size_t group; /* So many digits, if they are integers, are sure to make one that fits INT32. */
} Decoding;

typedef struct {
    _Alignas(64) char bytes[BLOCK_BYTES];
} Room;

static inline size_t radix_at(const Decoding *d, size_t row, size_t place)
{
    return row * d->row_step + place * d->radix_step;
}

static inline size_t digit_at(const Decoding *d, size_t column, size_t place)
{
    return column + place * d->digit_step;
}

/* Decodes integers until one overflows, and returns how many digits *sum has taken in. */
static size_t decode_integers(const Decoding *d, size_t row, size_t column, int64_t *sum)
{
    int64_t whole = 0;
    size_t place = 0;

    for (int64_t next; place < d->length; place++) {
        if (__builtin_mul_overflow(whole, view_integer(&d->a, radix_at(d, row, place)), &next) ||
            __builtin_add_overflow(next, view_integer(&d->b, digit_at(d, column, place)), &next))
            break;
        whole = next;
    }
    *sum = whole;
    return place;
}

/* The same for floats, until a number on the way is so large that, if whole, it must be an integer.
 */
static size_t decode_floats(const Decoding *d, size_t row, size_t column, double *sum)
{
    size_t place = 0;

    for (*sum = 0; place < d->length; place++) {
        double product = *sum * view_real(&d->a, radix_at(d, row, place));
        double next = product + view_real(&d->b, digit_at(d, column, place));
        if (fabs(product) + fabs(next) >= FLOAT_SAFE_INTEGER)
            break;
        *sum = next;
    }
    return place;
}

static Cell decode_item(Engine *engine, const Decoding *d, size_t row, size_t column)
{
    RavelType type = type_wider(d->a.type, d->b.type);
    OWNED Cell sum = cell_integer(0);
    size_t place = 0;

    if (type_is_integer(type)) {
        int64_t whole;
        place = decode_integers(d, row, column, &whole);
        sum = cell_integer(whole);
    } else if (type == RPT_FLOAT64) {
        double real;
        place = decode_floats(d, row, column, &real);
        sum = cell_float(real);
    }
    for (; place < d->length; place++) {
        TRY(check_interrupt(engine));
        OWNED Cell radix = view_item(engine, &d->a, radix_at(d, row, place));
        TRY(radix);
        OWNED Cell digit = view_item(engine, &d->b, digit_at(d, column, place));
        TRY(digit);
        if (place > 0)
            cell_replace(&sum, scalar_multiply(engine, &sum, &radix));
        TRY(sum);
        cell_replace(&sum, scalar_add(engine, &sum, &digit));
        TRY(sum);
    }
    return cell_move(&sum);
}

static double largest_item(const View *b)
{
    if (b->type == RPT_FLOAT64)
        return numeric_kernels()->largest(b->ravel, b->count);
    return b->type == RPT_BOOL ? 1 : largest_size(view_range(b));
}

/* A type that holds every radix, digit and sum on the way; CELLS if none is sure to. It also
 * sets the group. */
static RavelType result_type(Decoding *d)
{
    RavelType type = type_wider(d->a.type, d->b.type);
    if (!type_is_real(type))
        return RPT_CELLS;

    double radix = largest_item(&d->a);
    double digit = largest_item(&d->b);
    double bound = 0;
    for (size_t place = 0; place < d->length; place++) {
        bound = bound * radix + digit;
        d->group += bound <= INT32_MAX && d->group < MOST_WEIGHTS;
    }
    if (type == RPT_FLOAT64)
        return bound < FLOAT_SAFE_INTEGER ? type : RPT_CELLS;
    bound = fmax(bound, radix);
    return bound < 0x1.fp62 ? type_wider(RPT_INT8, type_of_integer((int64_t)bound)) : RPT_CELLS;
}

/* n items of b, from `at` and `step` apart, side by side in `type`: in the room or where they are.
 */
static const void *fetch(Room *room, RavelType type, const View *b, size_t at, size_t step,
                         size_t n)
{
    Room gathered;
    View items = *b;

    if (step == 1 && b->type == type)
        return view_at(b, at);
    if (step > 1) {
        move_rows(&gathered, 0, b, at, (Rows){n, 1, 1, step});
        items.ravel = &gathered;
        at = 0;
    }
    ravel_copy(NULL, room, type, 0, &items, at, n);
    return room;
}

/* Decodes the places from `first` up to `end`, no more than a group, for one row of a and n columns
 * of b. Each digit has a weight: the product of the radices after it. That may wrap, but the sum
 * comes out right all the same. Returns the product of all these radices, which may wrap too. */
static uint64_t weigh_places(Room *sums, const Decoding *d, size_t row, size_t column, size_t n,
                             size_t first, size_t end)
{
    int32_t weights[MOST_WEIGHTS];
    uint64_t weight = 1;
    DigitRows digits = {d->b.ravel, digit_at(d, column, first), d->digit_step, end - first};

    for (size_t place = end; place-- > first;) {
        weights[place - first] = (int32_t)weight;
        weight *= (uint64_t)view_integer(&d->a, radix_at(d, row, place));
    }
    numeric_kernels_for(d->columns)->weigh[d->b.type]((int32_t *)sums, weights, &digits, n);
    return weight;
}

/* For INT64 results. Each group of digits becomes one large digit. */
static void decode_groups(Room *sums, const Decoding *d, size_t row, size_t column, size_t n)
{
    Room narrow, digits;

    memset(sums, 0, n * sizeof(int64_t));
    for (size_t place = 0; place < d->length; place += d->group) {
        size_t end = min_size(place + d->group, d->length);
        uint64_t radix = weigh_places(&narrow, d, row, column, n, place, end);
        convert_kernels()->convert[RPT_INT64][RPT_INT32](&digits, &narrow, n);
        numeric_kernels_for(d->columns)->shift_in_digits[RPT_INT64](sums, &radix, &digits, n);
    }
}

/* The results for one row of a and n columns of b. */
static void decode_columns(Room *sums, RavelType type, const Decoding *d, size_t row, size_t column,
                           size_t n)
{
    Room digits;
    Cell radix; /* Room for one item of any type. */
    bool has_narrow_digits = d->b.type <= RPT_INT32;

    if (has_narrow_digits && type == RPT_INT32 && d->group == d->length) {
        weigh_places(sums, d, row, column, n, 0, d->length);
        return;
    }
    if (has_narrow_digits && type == RPT_INT64 && d->group >= LEAST_GROUP) {
        decode_groups(sums, d, row, column, n);
        return;
    }
    ravel_copy(NULL, sums, type, 0, &d->b, column, n);
    for (size_t place = 1; place < d->length; place++) {
        ravel_store(&radix, type, 0, view_item(NULL, &d->a, radix_at(d, row, place)));
        numeric_kernels_for(d->columns)
            ->shift_in_digits[type](
                sums, &radix, fetch(&digits, type, &d->b, digit_at(d, column, place), 1, n), n);
    }
}

/* The results for n rows of a and one column of b. */
static void decode_rows(Room *sums, RavelType type, const Decoding *d, size_t row, size_t column,
                        size_t n)
{
    Room room;
    const void *radices = NULL;
    Cell digit; /* Room for one item of any type. */

    ravel_store(&digit, type, 0, view_item(NULL, &d->b, column));
    convert_kernels()->fill(sums, &digit, type_bytes(type), n);
    for (size_t place = 1; place < d->length; place++) {
        if (!radices || d->radix_step)
            radices = fetch(&room, type, &d->a, radix_at(d, row, place), d->row_step, n);
        ravel_store(&digit, type, 0, view_item(NULL, &d->b, digit_at(d, column, place)));
        numeric_kernels_for(d->rows)->shift_by_radices[type](sums, radices, &digit, n);
    }
}

static Cell decode_blocks(Engine *engine, const Decoding *d, RavelType least, const Shape *shape)
{
    RavelType type = type_wider(least, d->b.type == RPT_BOOL ? RPT_INT32 : RPT_INT16);
    bool by_rows = d->rows > d->columns;
    size_t lines = by_rows ? d->columns : d->rows;
    size_t length = by_rows ? d->rows : d->columns;
    /* A block must fit its room in the type of the radices too, which may be wider than they need.
     */
    size_t block = BLOCK_BYTES / type_bytes(type_wider(type, d->a.type));
    OWNED Cell z = array_new(engine, type, shape);
    TRY(z);

    for (size_t at = 0; at < length; at += block)
        for (size_t line = 0; line < lines; line++) {
            Room sums;
            View part = {type, 1, min_size(block, length - at), NULL, &sums};
            TRY(check_interrupt(engine));
            if (by_rows)
                decode_rows(&sums, type, d, at, line, part.count);
            else
                decode_columns(&sums, type, d, line, at, part.count);
            if (by_rows && lines > 1)
                move_rows(ravel_to_fill(&z), at * lines + line, &part, 0,
                          (Rows){part.count, 1, lines, 1});
            else
                move_run(ravel_to_fill(&z), line * length + at, &part, 0, part.count);
        }
    return array_converted(engine, cell_move(&z), least);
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
    RavelType type = count > FEW ? result_type(&d) : RPT_CELLS;
    if (type != RPT_CELLS)
        return decode_blocks(engine, &d, type, &shape);

    BUILDER builder = builder_exact(engine, RPT_BOOL, count);
    for (size_t row = 0; row < d.rows; row++)
        for (size_t column = 0; column < d.columns; column++) {
            builder_add(&builder, decode_item(engine, &d, row, column));
            TRY(builder_status(&builder));
            TRY(check_interrupt(engine));
        }
    return builder_finish(&builder, &shape);
}
