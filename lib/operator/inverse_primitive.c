/* inverse_primitive.c: undoing a primitive, by calling others. */
#include <math.h>

#include "fold/lines.h"
#include "numeric/numeric.h"
#include "operator/inverse.h"
#include "search/order.h"
#include "structure/selection.h"
#include "structure/structure.h"

/* These two lend their arguments. */
static Cell scalar_monadic(Engine *engine, ScalarId id, const Cell *b)
{
    return eval_V(engine, &scalar_functions[id], cell_share(b));
}

static Cell scalar_dyadic(Engine *engine, ScalarId id, const Cell *a, const Cell *b)
{
    return eval_VV(engine, &scalar_functions[id], cell_share(a), cell_share(b));
}

static Cell invert_monadic_scalar(Engine *engine, ScalarId id, const Cell *b)
{
    Cell pi = cell_float(M_PI);

    switch (id) {
    case SCALAR_ADD:
    case SCALAR_SUBTRACT:
    case SCALAR_DIVIDE:
    case SCALAR_NOT:
        return scalar_monadic(engine, id, b);
    case SCALAR_POWER:
        return scalar_monadic(engine, SCALAR_LOGARITHM, b);
    case SCALAR_LOGARITHM:
        return scalar_monadic(engine, SCALAR_POWER, b);
    case SCALAR_CIRCLE:
        return scalar_dyadic(engine, SCALAR_DIVIDE, b, &pi);
    default:
        return fail_no_inverse(engine);
    }
}

/* ⍸⍣¯1: how many times each position occurs among ascending indices. */
static Cell count_positions(Engine *engine, const Cell *b)
{
    OWNED Cell integers = as_integers(engine, cell_share(b));
    TRY(integers);
    View indices = cell_view(&integers);
    int64_t last = engine->io - 1;

    if (indices.rank > 1)
        return fail(engine, RANK_ERROR, "the indices must be a vector");
    for (size_t i = 0; i < indices.count; i++) {
        if (view_integer(&indices, i) < last || view_integer(&indices, i) < engine->io)
            return fail(engine, DOMAIN_ERROR, "the indices must ascend from ⎕IO");
        last = view_integer(&indices, i);
    }
    size_t length = (size_t)last + 1 - engine->io;
    Cell z = vector_new(engine, RPT_INT64, length);
    TRY(z);
    int64_t *counts = memset(ravel_to_fill(&z), 0, length * sizeof *counts);
    for (size_t i = 0; i < indices.count; i++)
        counts[view_integer(&indices, i) - engine->io]++;
    return array_narrowed(engine, z);
}

/* The rows of b as items, which undoes their mixing. */
static Cell enclose_rows(Engine *engine, const Cell *b)
{
    int rank = cell_view(b).rank;
    Cell last_axis = cell_integer(rank - 1 + engine->io);

    return enclose(engine, rank ? &last_axis : NULL, cell_share(b));
}

Cell invert_monadic(Engine *engine, const Function *f, const Cell *axis, const Cell *b)
{
    switch (monad_of(f)) {
    case PRIMITIVE_SCALAR:
        return invert_monadic_scalar(engine, f->primitive->scalar->id, b);
    case PRIMITIVE_SAME:
    case PRIMITIVE_REVERSE:
    case PRIMITIVE_REVERSE_FIRST:
    case PRIMITIVE_TRANSPOSE:
    case PRIMITIVE_MATRIX_INVERSE:
        return primitive_monadic(engine, f->primitive, axis, cell_share(b));
    case PRIMITIVE_SPLIT:
        return mix(engine, axis, cell_share(b));
    case PRIMITIVE_MIX:
        return split(engine, axis, cell_share(b));
    case PRIMITIVE_ENCLOSE:
        return disclose(engine, axis, cell_share(b));
    case PRIMITIVE_DISCLOSE:
        return axis ? enclose(engine, axis, cell_share(b)) : enclose_rows(engine, b);
    case PRIMITIVE_WHERE:
        return count_positions(engine, b);
    default:
        return fail_no_inverse(engine);
    }
}

static Cell invert_dyadic_scalar(Engine *engine, ScalarId id, const Cell *a, const Cell *b)
{
    OWNED Cell opposite = cell_none();

    switch (id) {
    case SCALAR_ADD:
        return scalar_dyadic(engine, SCALAR_SUBTRACT, b, a);
    case SCALAR_MULTIPLY:
        return scalar_dyadic(engine, SCALAR_DIVIDE, b, a);
    case SCALAR_SUBTRACT:
    case SCALAR_DIVIDE:
    case SCALAR_EQUAL:
    case SCALAR_UNEQUAL:
    case SCALAR_BIT_EQUAL:
    case SCALAR_BIT_UNEQUAL:
        return scalar_dyadic(engine, id, a, b);
    case SCALAR_POWER:
        return scalar_dyadic(engine, SCALAR_LOGARITHM, a, b);
    case SCALAR_LOGARITHM:
        return scalar_dyadic(engine, SCALAR_POWER, a, b);
    case SCALAR_CIRCLE:
        opposite = scalar_monadic(engine, SCALAR_SUBTRACT, a);
        TRY(opposite);
        return scalar_dyadic(engine, SCALAR_CIRCLE, &opposite, b);
    default:
        return fail_no_inverse(engine);
    }
}

/* How many digits in one radix the largest number of b needs. 0 needs none. */
static Cell count_digits(Engine *engine, const Cell *a, const Cell *b, int64_t *digits)
{
    OWNED Cell numbers = as_numbers(engine, cell_share(b));
    TRY(numbers);
    View items = cell_view(&numbers);
    double radix = 0;

    TRY(read_number(engine, a, &radix));
    if (radix <= 1 || !type_is_real(items.type))
        return fail(engine, DOMAIN_ERROR, "the radix must be above 1, and the numbers real");
    long double limit = 1; /* It holds every 64-bit integer exactly. */
    *digits = 0;
    for (size_t i = 0; i < items.count; i++) {
        long double size = type_is_integer(items.type) ? fabsl((long double)view_integer(&items, i))
                                                       : fabs(view_real(&items, i));
        for (; size >= limit || (size > 0 && *digits == 0); limit *= radix) {
            TRY(check_interrupt(engine));
            ++*digits;
        }
    }
    return cell_none();
}

/* A⊥⍣¯1: the digits of b. A scalar radix gives as many as the numbers need. */
static Cell digits_of(Engine *engine, const Cell *a, const Cell *b)
{
    Cell radices = cell_none();
    int64_t digits = 0;

    if (cell_view(a).rank == 0) {
        TRY(count_digits(engine, a, b, &digits));
        radices = reshape(engine, cell_integer(digits), cell_share(a));
    } else {
        radices = cell_share(a);
    }
    TRY(radices);
    return encode(engine, NULL, radices, cell_share(b));
}

/* f with another left argument, which may be an error. */
static Cell call_with_left(Engine *engine, const Function *f, const Cell *axis, Cell a,
                           const Cell *b)
{
    TRY(a);
    return primitive_dyadic(engine, f->primitive, axis, a, cell_share(b));
}

/* Compress and expand undo each other under the same mask. */
static Cell call_with_mask(Engine *engine, DyadicAxis *f, const Cell *axis, const Cell *a,
                           const Cell *b)
{
    Cell mask = as_booleans(engine, cell_share(a));

    TRY(mask);
    return f(engine, axis, mask, cell_share(b));
}

Cell invert_dyadic(Engine *engine, const Function *f, const Cell *axis, const Cell *a,
                   const Cell *b)
{
    Function add = function_of_scalar(SCALAR_ADD);
    Function multiply = function_of_scalar(SCALAR_MULTIPLY);

    switch (dyad_of(f)) {
    case PRIMITIVE_ROTATE:
    case PRIMITIVE_ROTATE_FIRST:
        return call_with_left(engine, f, axis, scalar_monadic(engine, SCALAR_SUBTRACT, a), b);
    case PRIMITIVE_TRANSPOSE_BY:
        return call_with_left(engine, f, axis, grade_up(engine, cell_share(a)), b);
    case PRIMITIVE_EXPAND:
        return call_with_mask(engine, replicate, axis, a, b);
    case PRIMITIVE_EXPAND_FIRST:
        return call_with_mask(engine, replicate_first, axis, a, b);
    case PRIMITIVE_REPLICATE:
        return call_with_mask(engine, expand, axis, a, b);
    case PRIMITIVE_REPLICATE_FIRST:
        return call_with_mask(engine, expand_first, axis, a, b);
    default:
        break;
    }
    switch (axis ? PRIMITIVE_NONE : dyad_of(f)) {
    case PRIMITIVE_SCALAR:
        return invert_dyadic_scalar(engine, f->primitive->scalar->id, a, b);
    case PRIMITIVE_RIGHT:
        return cell_share(b);
    case PRIMITIVE_ENCODE:
        return decode(engine, cell_share(a), cell_share(b));
    case PRIMITIVE_DECODE:
        return digits_of(engine, a, b);
    case PRIMITIVE_MATRIX_DIVIDE: { /* b is a⌹x, so x+.×b is a. */
        Cell inverse = domino(engine, NULL, cell_share(b));
        TRY(inverse);
        return inner_product(engine, &add, &multiply, cell_share(a), inverse);
    }
    default:
        return fail_no_inverse(engine);
    }
}

Cell invert_on_left(Engine *engine, const ScalarFunction *f, const Cell *a, const Cell *b)
{
    bool takes_root = f->id == SCALAR_POWER;

    switch (f->id) {
    case SCALAR_ADD:
    case SCALAR_MULTIPLY:
    case SCALAR_EQUAL:
    case SCALAR_UNEQUAL:
    case SCALAR_BIT_EQUAL:
    case SCALAR_BIT_UNEQUAL:
        return invert_dyadic_scalar(engine, f->id, a, b);
    case SCALAR_SUBTRACT:
        return scalar_dyadic(engine, SCALAR_ADD, b, a);
    case SCALAR_DIVIDE:
        return scalar_dyadic(engine, SCALAR_MULTIPLY, b, a);
    case SCALAR_POWER:       /* b*÷a */
    case SCALAR_LOGARITHM: { /* a*÷b */
        OWNED Cell exponent = scalar_monadic(engine, SCALAR_DIVIDE, takes_root ? a : b);
        TRY(exponent);
        return scalar_dyadic(engine, SCALAR_POWER, takes_root ? b : a, &exponent);
    }
    default:
        return fail_no_inverse(engine);
    }
}

Cell invert_selfie(Engine *engine, const ScalarFunction *f, const Cell *b)
{
    Cell two = cell_integer(2);
    Cell half = cell_float(0.5);

    if (f->id == SCALAR_ADD)
        return scalar_dyadic(engine, SCALAR_DIVIDE, b, &two);
    if (f->id == SCALAR_MULTIPLY)
        return scalar_dyadic(engine, SCALAR_POWER, b, &half);
    if (f->id == SCALAR_MAXIMUM || f->id == SCALAR_MINIMUM)
        return cell_share(b);
    return fail_no_inverse(engine);
}

/* With an associative f, each result is the one before it combined with the next item. So every
 * item but the first is recovered from two neighbouring results. */
Cell invert_scan(Engine *engine, const ScalarFunction *f, const Cell *axis, bool first_axis,
                 const Cell *b)
{
    View items = cell_view(b);
    int along;

    if (!is_associative(f->id) && f->id != SCALAR_EQUAL && f->id != SCALAR_UNEQUAL)
        return fail_no_inverse(engine);
    TRY(choose_axis(engine, axis, first_axis, &items, &along));
    if (items.rank == 0 || items.count == 0)
        return cell_share(b);

    Cell k = cell_integer(along + engine->io);
    OWNED Cell before = drop(engine, &k, cell_integer(-1), cell_share(b));
    TRY(before);
    OWNED Cell after = drop(engine, &k, cell_integer(1), cell_share(b));
    TRY(after);
    OWNED Cell rest = invert_dyadic_scalar(engine, f->id, &before, &after);
    TRY(rest);
    Cell head = take(engine, &k, cell_integer(1), cell_share(b));
    TRY(head);
    return catenate(engine, &k, head, cell_move(&rest));
}
