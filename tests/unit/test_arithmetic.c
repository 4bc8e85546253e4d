/* test_arithmetic.c: the kernels that reach a quotient, a product or a power by another road than
 * the definition's, on the numbers that would show it. */
#include <math.h>

#include "scalar/chain.h"
#include "support.h"

enum { TRIALS = 300, LONGEST = 700 };

static Cell unpacked(const Cell *array)
{
    return array_converted(engine, cell_share(array), RPT_CELLS);
}

static void check_function(ScalarId id, const Cell *a, const Cell *b)
{
    const ScalarFunction *f = &scalar_functions[id];
    assert_same(eval_VV(engine, f, cell_share(a), cell_share(b)),
                eval_VV(engine, f, unpacked(a), cell_share(b)));
}

/* Often with a long run of ones or of zeros, which is where rounding is hardest. */
static double random_significand(void)
{
    uint64_t bits = random_word() >> 12 >> (random_below(2) ? 0 : random_below(52));
    return 1 + (double)(random_below(2) ? bits : bits ^ low_bits(52)) * 0x1p-52;
}

START_TEST(a_repeated_divisor_rounds_as_division_does)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        int spread = trial % 4 ? 20 : 1020;
        double divisor = trial % 3
                             ? ldexp(random_significand(), (int)random_below(2 * spread) - spread)
                             : (double)(1 + random_below(1000));
        Cell b = cell_float(trial % 2 ? divisor : -divisor);
        size_t n = 2 + random_length(LONGEST);
        OWNED Cell a = vector_new(engine, RPT_FLOAT64, n);
        int scale = (int)random_below(2 * spread) - spread;
        for (size_t i = 0; i < n; i++) {
            double dividend = ldexp(random_significand(), scale);
            ((double *)ravel_to_fill(&a))[i] = (double)((int)random_below(3) - 1) * dividend;
        }
        OWNED Cell integers = random_vector(RPT_INT8 + random_below(4), n);
        check_function(SCALAR_DIVIDE, &a, &b);
        check_function(SCALAR_DIVIDE, &integers, (Cell[]){cell_integer(1 + random_below(1000))});
    }
}
END_TEST

static Cell random_wholes(RavelType type, size_t n, int bits, bool has_signs)
{
    Cell z = vector_new(engine, type, n);

    for (size_t i = 0; i < n; i++) {
        int64_t size = (int64_t)(random_word() >> (64 - bits));
        ravel_store(ravel_to_fill(&z), type, i,
                    cell_integer(has_signs && random_below(2) ? -size : size));
    }
    return z;
}

START_TEST(whole_floats_give_exact_integers)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t n = 2 + random_length(LONGEST);
        OWNED Cell a =
            random_wholes(RPT_FLOAT64, n, 33 - (int)random_below(trial % 2 ? 2 : 20), true);
        OWNED Cell b =
            random_wholes(RPT_FLOAT64, trial % 5 ? n : 1, 33 - (int)random_below(5), true);
        if (trial % 7 == 0)
            ((double *)ravel_to_fill(&a))[random_below(n)] = 0.5;
        check_function(SCALAR_ADD, &a, &b);
        check_function(SCALAR_SUBTRACT, &a, &b);
        check_function(SCALAR_MULTIPLY, &a, &b);
    }
}
END_TEST

/* A few items lie beside a power of two, where the halves of a lane and the limits of kernels are.
 */
static Cell random_longs(size_t n, int bits)
{
    Cell z = random_wholes(RPT_INT64, n, bits, true);

    for (size_t i = random_below(4); i > 0; i--) {
        int64_t edge = (int64_t)(((uint64_t)1 << (bits - random_below(2))) - 1 - random_below(2));
        ((int64_t *)ravel_to_fill(&z))[random_below(n)] = random_below(2) ? edge : -edge - 1;
    }
    return z;
}

START_TEST(long_integers_multiply_and_divide_exactly)
{
    for (int trial = 0; trial < 10 * TRIALS; trial++) {
        size_t n = 2 + random_length(LONGEST);
        int short_bits = 1 + (int)random_below(33);
        OWNED Cell shorter = random_longs(trial % 3 ? n : 1, short_bits);
        OWNED Cell longer = random_longs(n, 64 - short_bits - (int)random_below(4));
        OWNED Cell dividends = random_longs(n, 63 - (int)random_below(trial % 2 ? 3 : 30));
        Cell modulus = cell_integer((int64_t)(random_word() >> (64 - short_bits)));
        check_function(SCALAR_MULTIPLY, &shorter, &longer);
        check_function(SCALAR_MULTIPLY, &longer, &shorter);
        check_function(SCALAR_RESIDUE, &modulus, &dividends);
        check_function(SCALAR_RESIDUE, &shorter, &dividends);
    }
}
END_TEST

/* The powers lie on both sides of the end of INT32. */
START_TEST(powers_of_integers_are_exact)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t n = 2 + random_length(LONGEST);
        int base_bits = 1 + (int)random_below(11);
        OWNED Cell a = random_wholes(RPT_INT16, n, base_bits, true);
        OWNED Cell b = trial % 2 ? cell_integer(30 / base_bits + random_below(3))
                                 : random_wholes(RPT_INT8, n, base_bits < 4 ? 4 : 2, false);
        check_function(SCALAR_POWER, &a, &b);
    }
}
END_TEST

START_TEST(long_powers_are_near_the_definition)
{
    const ScalarFunction *power = &scalar_functions[SCALAR_POWER];

    for (int trial = 0; trial < TRIALS / 3; trial++) {
        size_t n = 32 + random_below(100);
        OWNED Cell many = vector_new(engine, RPT_FLOAT64, n);
        for (size_t i = 0; i < n; i++)
            ((double *)ravel_to_fill(&many))[i] =
                ldexp(random_significand(), (int)random_below(12) - 6);
        Cell one = cell_float(trial % 2 ? -(double)random_below(11) / 2 : random_significand());
        const Cell *a = trial % 2 ? &many : &one;
        const Cell *b = trial % 2 ? &one : &many;
        OWNED Cell z = eval_VV(engine, power, cell_share(a), cell_share(b));
        OWNED Cell expected = eval_VV(engine, power, unpacked(a), cell_share(b));
        View got = cell_view(&z);
        View wanted = cell_view(&expected);
        for (size_t i = 0; i < n; i++)
            ck_assert(fabs(view_real(&got, i) / view_real(&wanted, i) - 1) < 2e-15);
    }
}
END_TEST

START_TEST(binomials_are_the_same_from_a_table)
{
    for (int trial = 0; trial < TRIALS / 10; trial++) {
        size_t n = 512 + random_below(LONGEST);
        OWNED Cell a =
            random_wholes(RPT_INT8, trial % 5 ? n : 1, 1 + (int)random_below(2), trial % 2);
        OWNED Cell b =
            random_wholes(RPT_INT16, trial % 7 ? n : 1, 1 + (int)random_below(4), trial % 3);
        OWNED Cell cells = unpacked(&b);
        const ScalarFunction *f = &scalar_functions[SCALAR_BINOMIAL];
        assert_same(eval_VV(engine, f, cell_share(&a), cell_share(&b)),
                    eval_VV(engine, f, unpacked(&a), cell_share(&cells)));
    }
}
END_TEST

START_TEST(a_chain_rounds_a_quotient_up_as_defined)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t n = 2 + random_length(LONGEST);
        OWNED Cell a = random_vector(random_below(RPT_COMPLEX), n);
        OWNED Cell b = trial % 3 ? cell_integer(1 + random_below(1 << random_below(31)))
                                 : random_vector(RPT_INT16, n);
        const ScalarFunction *divide = &scalar_functions[SCALAR_DIVIDE];
        const ScalarFunction *ceiling = &scalar_functions[SCALAR_MAXIMUM];
        ChainStep steps[] = {{.leaf = &b}, {.leaf = &a}, {divide, true}, {ceiling, false}};
        Cell z = chain_evaluate(engine, &(Chain){steps, COUNT_OF(steps)});
        if (!cell_is_none(&z))
            assert_same(
                z, eval_V(engine, ceiling, eval_VV(engine, divide, unpacked(&a), cell_share(&b))));
        else
            ck_assert(trial % 3 == 0 || cell_view(&a).type > RPT_INT32);
    }
}
END_TEST

SUITE(arithmetic)
{
    add_test_on_each_set(tests, a_repeated_divisor_rounds_as_division_does);
    add_test_on_each_set(tests, whole_floats_give_exact_integers);
    add_test_on_each_set(tests, long_integers_multiply_and_divide_exactly);
    add_test_on_each_set(tests, powers_of_integers_are_exact);
    add_test_on_each_set(tests, a_chain_rounds_a_quotient_up_as_defined);
    add_test_on_each_set(tests, long_powers_are_near_the_definition);
    tcase_add_test(tests, binomials_are_the_same_from_a_table);
}
