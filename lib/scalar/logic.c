/* logic.c: the definitions of the comparisons, ∧ ∨ ⍲ ⍱ ~ and their bitwise forms. */
#include "kernel/tolerance.h"
#include "scalar/definition.h"

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

/* Negative, zero or positive. Characters come before numbers. */
static ALWAYS_INLINE int order(const Engine *engine, const Cell *a, const Cell *b)
{
    if (both_integers(a, b))
        return ORDER_OF(cell_integer_of(a), cell_integer_of(b));
    if (both_real(a, b)) {
        double left = cell_real_of(a);
        double right = cell_real_of(b);
        return within_tolerance(left, right, engine->ct) ? 0 : ORDER_OF(left, right);
    }
    if (cell_is_character(a) && cell_is_character(b))
        return ORDER_OF(cell_character_of(a), cell_character_of(b));
    if (!both_numbers(a, b))
        return cell_is_character(a) ? -1 : 1;
    return complex_order(cell_complex_of(a), cell_complex_of(b), engine->ct);
}

#define DEFINE_COMPARISON(name, relation)                            \
    Cell scalar_##name(Engine *engine, const Cell *a, const Cell *b) \
    {                                                                \
        return cell_integer(order(engine, a, b) relation 0);         \
    }
DEFINE_COMPARISON(less, <)
DEFINE_COMPARISON(less_equal, <=)
DEFINE_COMPARISON(equal, ==)
DEFINE_COMPARISON(greater_equal, >=)
DEFINE_COMPARISON(greater, >)
DEFINE_COMPARISON(unequal, !=)

static bool to_boolean(const Cell *scalar, int64_t *bit)
{
    return cell_to_integer(scalar, bit) && (uint64_t)*bit <= 1;
}

/* `table` has the result for a and b in bit 2a+b. */
static Cell truth(Engine *engine, const Cell *a, const Cell *b, unsigned table)
{
    int64_t left, right;
    if (!to_boolean(a, &left) || !to_boolean(b, &right))
        return fail(engine, DOMAIN_ERROR, "an item is neither 0 nor 1");
    return cell_integer(table >> (2 * left + right) & 1);
}

Cell scalar_nand(Engine *engine, const Cell *a, const Cell *b)
{
    return truth(engine, a, b, 0x7);
}

Cell scalar_nor(Engine *engine, const Cell *a, const Cell *b)
{
    return truth(engine, a, b, 0x1);
}

Cell scalar_not(Engine *engine, const Cell *b)
{
    return scalar_nor(engine, b, b);
}

/* Stein's algorithm, which shifts and subtracts where Euclid's would divide. */
static uint64_t integer_divisor(int64_t left, int64_t right)
{
    uint64_t a = integer_magnitude(left);
    uint64_t b = integer_magnitude(right);

    if (a == 0 || b == 0)
        return a | b;
    int shared_twos = __builtin_ctzll(a | b);
    for (a >>= __builtin_ctzll(a); b != 0;) {
        b >>= __builtin_ctzll(b);
        uint64_t smaller = a < b ? a : b;
        b = (a < b ? b : a) - smaller;
        a = smaller;
    }
    return a << shared_twos;
}

static double real_divisor(double a, double b, double ct)
{
    double least = fmin(a, b) * INTEGER_TOLERANCE;
    while (a > least) {
        double rest = real_residue(a, b, ct);
        b = a;
        a = rest;
    }
    return b;
}

static Cell gaussian_divisor(Engine *engine, Complex a, Complex b)
{
    if (cabs(a - complex_round(a)) >= INTEGER_TOLERANCE ||
        cabs(b - complex_round(b)) >= INTEGER_TOLERANCE)
        return fail(engine, DOMAIN_ERROR, "a complex number has a part that is not whole");
    Complex smaller = complex_round(cabs(a) < cabs(b) ? a : b);
    b = complex_round(cabs(a) < cabs(b) ? b : a);
    while (smaller != 0) {
        Complex rest = b - smaller * complex_round(b / smaller);
        b = smaller;
        smaller = cabs(rest) < cabs(b) ? rest : 0;
    }
    return complex_result(engine, b);
}

/* The greatest common divisor. */
Cell scalar_or(Engine *engine, const Cell *a, const Cell *b)
{
    int64_t left, right;

    if (!both_numbers(a, b))
        return fail_character(engine);
    if (cell_to_integer(a, &left) && cell_to_integer(b, &right))
        return left && right ? wide_result(integer_divisor(left, right))
                             : cell_integer(left | right);
    if (cell_complex_of(a) == 0 || cell_complex_of(b) == 0)
        return scalar_add(engine, a, b);
    if (!both_real(a, b))
        return gaussian_divisor(engine, cell_complex_of(a), cell_complex_of(b));
    return real_result(engine,
                       real_divisor(fabs(cell_real_of(a)), fabs(cell_real_of(b)), engine->ct));
}

/* The least common multiple. */
Cell scalar_and(Engine *engine, const Cell *a, const Cell *b)
{
    int64_t left, right;

    if (cell_to_integer(a, &left) && cell_to_integer(b, &right)) {
        if ((uint64_t)(left | right) <= 1)
            return cell_integer(left & right);
        __int128 share = integer_magnitude(left) / integer_divisor(left, right);
        return wide_result((left < 0 ? -share : share) * right);
    }
    OWNED Cell divisor = scalar_or(engine, a, b);
    TRY(divisor);
    OWNED Cell share = scalar_divide(engine, b, &divisor);
    TRY(share);
    return scalar_multiply(engine, a, &share);
}

static bool to_word(const Cell *scalar, int64_t *word)
{
    *word = cell_character_of(scalar);
    return cell_is_character(scalar) || cell_to_integer(scalar, word);
}

/* `table` as for truth(). The result is a character if b is. */
static Cell bitwise(Engine *engine, const Cell *a, const Cell *b, unsigned table)
{
    int64_t left, right;
    if (!to_word(a, &left) || !to_word(b, &right) || (cell_is_character(a) && cell_is_number(b)))
        return fail(engine, DOMAIN_ERROR, "an item is not an integer");

    int64_t z = (table & 1 ? ~left & ~right : 0) | (table & 2 ? ~left & right : 0) |
                (table & 4 ? left & ~right : 0) | (table & 8 ? left & right : 0);
    return cell_is_character(b) ? cell_character((uint32_t)z) : cell_integer(z);
}

#define DEFINE_BITWISE(name, table)                                      \
    Cell scalar_bit_##name(Engine *engine, const Cell *a, const Cell *b) \
    {                                                                    \
        return bitwise(engine, a, b, table);                             \
    }
DEFINE_BITWISE(and, 0x8)
DEFINE_BITWISE(or, 0xE)
DEFINE_BITWISE(nand, 0x7)
DEFINE_BITWISE(nor, 0x1)
DEFINE_BITWISE(equal, 0x9)
DEFINE_BITWISE(unequal, 0x6)

Cell scalar_bit_not(Engine *engine, const Cell *b)
{
    return cell_is_character(b) ? fail_character(engine) : scalar_bit_nor(engine, b, b);
}

/* The integer that b is near. */
Cell scalar_bit_integer(Engine *engine, const Cell *b)
{
    return cell_is_character(b) ? fail_character(engine) : scalar_bit_and(engine, b, b);
}
