/* representation.c: ⎕DR, which names the narrowest type of an array as Dyalog APL numbers them, and
 * reads an array's bits as another type. Booleans fill each byte from its highest bit. */
#include <math.h>

#include "io/system.h"
#include "value/argument.h"

/* Ten times the bits, plus the kind. Dyalog APL has no integers of 64 bits; 643 follows the rule.
 */
static const int type_codes[RPT_COUNT] = {
    [RPT_BOOL] = 11,       [RPT_INT8] = 83,       [RPT_INT16] = 163,    [RPT_INT32] = 323,
    [RPT_INT64] = 643,     [RPT_FLOAT64] = 645,   [RPT_COMPLEX] = 1289, [RPT_UNICODE8] = 80,
    [RPT_UNICODE16] = 160, [RPT_UNICODE32] = 320, [RPT_CELLS] = 326,
};

static size_t type_bits(RavelType type)
{
    return max_size(8 * type_bytes(type), 1);
}

static bool has_only_whole_floats(const View *b)
{
    for (size_t i = 0; b->type == RPT_FLOAT64 && i < b->count; i++)
        if (view_real(b, i) != trunc(view_real(b, i)) || fabs(view_real(b, i)) > INT32_MAX)
            return false;
    return b->type == RPT_FLOAT64;
}

/* The array in the narrowest type for its values, so that the way it is stored does not show. */
static Cell squeezed(Engine *engine, Cell array)
{
    Cell b = array_done(engine, array);
    TRY(b);
    View items = cell_view(&b);

    return array_narrowed(engine, has_only_whole_floats(&items) ? as_integers(engine, b) : b);
}

static Cell representation(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = squeezed(&apl->engine, right);

    (void)axis;
    TRY(b);
    return cell_integer(type_codes[cell_view(&b).type]);
}

static Cell read_type(Engine *engine, const Cell *code, RavelType *type)
{
    int64_t given;

    TRY(read_integer(engine, code, &given));
    for (int t = 0; t < RPT_COUNT; t++) {
        *type = (RavelType)t;
        if (type_codes[t] == given && *type != RPT_CELLS)
            return cell_none();
    }
    return fail(engine, DOMAIN_ERROR, "%lld is not the number of a simple type", (long long)given);
}

static uint8_t reversed_bits(uint8_t byte)
{
    uint8_t z = 0;

    for (int i = 0; i < 8; i++)
        z |= (byte >> i & 1) << (7 - i);
    return z;
}

/* Bits that were no floats may be infinite, not a number or ¯0, none of which an array may hold. */
static Cell settle_floats(Engine *engine, double *reals, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        if (!isfinite(reals[i]))
            return fail(engine, DOMAIN_ERROR, "the bits are not those of a finite number");
        if (reals[i] == 0)
            reals[i] = 0;
    }
    return cell_none();
}

static Cell check_codes(Engine *engine, const View *text)
{
    if (view_range(text).high > 0x10FFFF)
        return fail(engine, DOMAIN_ERROR, "the bits are not those of a character");
    return cell_none();
}

static Cell reinterpret(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = squeezed(engine, right);
    RavelType type;

    (void)axis;
    TRY(b);
    TRY(read_type(engine, &a, &type));
    View items = cell_view(&b);
    size_t row_bits = view_columns(&items) * type_bits(items.type);
    if (items.type == RPT_CELLS)
        return fail(engine, DOMAIN_ERROR, "only a simple array of one kind has bits to read");
    if (type == items.type)
        return cell_move(&b);
    if (row_bits % type_bits(type))
        return fail(engine, LENGTH_ERROR, "rows of %zu bits do not make items of %zu", row_bits,
                    type_bits(type));

    Shape shape = shape_of(&items);
    shape.rank += shape.rank == 0;
    shape.axis[shape.rank - 1] = row_bits / type_bits(type);
    OWNED Cell z = array_new(engine, type, &shape);
    TRY(z);
    uint8_t *bytes = ravel_to_fill(&z);
    size_t n = items.count * type_bits(items.type) / 8;
    memcpy(bytes, items.ravel, n);
    for (size_t i = 0; (type == RPT_BOOL || items.type == RPT_BOOL) && i < n; i++)
        bytes[i] = reversed_bits(bytes[i]);
    View result = cell_view(&z);
    if (type == RPT_FLOAT64 || type == RPT_COMPLEX)
        TRY(settle_floats(engine, (double *)bytes, n / sizeof(double)));
    if (type == RPT_UNICODE32)
        TRY(check_codes(engine, &result));
    return array_done(engine, cell_move(&z));
}

static const SystemName names[] = {
    {"⎕DR", .monadic = representation, .dyadic = reinterpret},
};
const SystemNames representation_names = {names, COUNT_OF(names)};
