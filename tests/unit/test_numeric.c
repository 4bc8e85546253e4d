/* test_numeric.c: encode, decode, roll, deal and matrix division, held to their definitions. */
#include <math.h>

#include "numeric/numeric.h"
#include "support.h"

enum { TRIALS = 600, LONGEST = 1100 };

/* An array of CELLS takes the item-by-item path. */
static Cell unpacked(const Cell *array)
{
    return array_converted(engine, cell_share(array), RPT_CELLS);
}

static Cell random_radices(size_t n)
{
    static const int64_t usual[] = {2, 10, 0, 1, 3, 16, 49, 60, 256, 1000000, 1LL << 40, -3};
    int64_t radices[70];
    bool same = random_below(2);

    for (size_t i = 0; i < n; i++)
        radices[i] = same && i ? radices[0] : usual[random_below(same ? 2 : COUNT_OF(usual))];
    return vector_of_integers(engine, radices, n);
}

START_TEST(packed_encode_is_the_definition)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        Cell a = random_radices(1 + random_below(trial % 10 ? 5 : 70));
        OWNED Cell b = random_vector(random_below(RPT_FLOAT64), random_length(LONGEST));
        assert_same(encode(engine, NULL, cell_share(&a), cell_share(&b)),
                    encode(engine, NULL, cell_share(&a), unpacked(&b)));
        cell_drop(a);
    }
}
END_TEST

START_TEST(packed_decode_is_the_definition)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t digits = 1 + random_below(trial % 10 ? 5 : 70);
        OWNED Cell a = random_radices(random_below(2) ? digits : 1);
        OWNED Cell b =
            random_array(random_below(RPT_FLOAT64),
                         &(Shape){1 + (trial % 4 > 0), {digits, random_length(LONGEST)}});
        assert_same(decode(engine, cell_share(&a), cell_share(&b)),
                    decode(engine, cell_share(&a), unpacked(&b)));
    }
}
END_TEST

/* Sevenths, so that nothing is exact. */
static Cell random_fractions(const Shape *shape)
{
    Cell z = array_new(engine, RPT_FLOAT64, shape);
    for (size_t i = 0; i < shape_count(shape); i++)
        ((double *)ravel_to_fill(&z))[i] = ((double)random_below(9000) - 3000) / 7;
    return z;
}

START_TEST(fractions_are_encoded_as_defined)
{
    for (int trial = 0; trial < TRIALS / 6; trial++) {
        size_t digits = 1 + random_below(4);
        OWNED Cell a = trial % 3 ? random_radices(digits) : random_fractions(&(Shape){1, {digits}});
        OWNED Cell b = random_fractions(&(Shape){1, {random_length(LONGEST)}});
        assert_same(encode(engine, NULL, cell_share(&a), cell_share(&b)),
                    encode(engine, NULL, cell_share(&a), unpacked(&b)));
    }
}
END_TEST

static Cell random_reals(size_t rows, size_t columns)
{
    Shape shape = {2, {rows, columns}};
    return random_below(3) ? random_array(random_below(RPT_FLOAT64), &shape)
                           : random_fractions(&shape);
}

START_TEST(every_row_of_radices_decodes_as_defined)
{
    for (int trial = 0; trial < TRIALS / 3; trial++) {
        size_t digits = 1 + random_below(5);
        OWNED Cell a = random_reals(random_length(2 * LONGEST), random_below(2) ? digits : 1);
        OWNED Cell b = random_reals(random_below(5) ? digits : 1, 1 + random_below(3));
        assert_same(decode(engine, cell_share(&a), cell_share(&b)),
                    decode(engine, cell_share(&a), unpacked(&b)));
    }
}
END_TEST

START_TEST(an_array_rolls_as_its_items_do)
{
    int64_t bounds[LONGEST], expected[LONGEST];

    for (int trial = 0; trial < TRIALS; trial++) {
        size_t n = random_length(LONGEST);
        int shift = 2 + (int)random_below(62);
        uint64_t seed = engine->rl = random_word() >> 1;
        engine->io = (int)random_below(2);
        for (size_t i = 0; i < n; i++) {
            bounds[i] = 1 + (int64_t)(random_word() >> shift);
            Cell drawn = roll(engine, cell_integer(bounds[i]));
            expected[i] = cell_integer_of(&drawn);
            ck_assert(expected[i] >= engine->io && expected[i] - engine->io < bounds[i]);
        }
        uint64_t after = engine->rl;
        engine->rl = seed;
        assert_same(roll(engine, vector_of_integers(engine, bounds, n)),
                    vector_of_integers(engine, expected, n));
        ck_assert(engine->rl == after && after <= INT64_MAX);
    }
}
END_TEST

START_TEST(deal_is_distinct_and_even)
{
    static const size_t cases[][2] = {{5, 5}, {3, 20}, {2, 100}, {200, 200}, {30, 700}};

    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        size_t n = cases[c][0], size = cases[c][1], rounds = 30 * size;
        size_t last_seen[700] = {0}, came_last[700] = {0};
        bool distinct = true;
        for (size_t round = 1; round <= rounds; round++) {
            OWNED Cell z = deal(engine, cell_integer(n), cell_integer(size));
            View hand = cell_view(&z);
            for (size_t i = 0; i < n; i++) {
                size_t card = view_integer(&hand, i) - 1;
                distinct = distinct && hand.count == n && card < size && last_seen[card] != round;
                last_seen[card % size] = round;
                came_last[card % size] += i == n - 1;
            }
        }
        double chi_squared = 0;
        for (size_t i = 0; i < size; i++)
            chi_squared += (came_last[i] - 30.0) * (came_last[i] - 30.0) / 30;
        ck_assert(distinct);
        ck_assert(chi_squared < size + 8 * sqrt(2 * size));
    }
}
END_TEST

static Cell random_matrix(RavelType type, size_t rows, size_t columns)
{
    Cell z = matrix_new(engine, type, rows, columns);
    for (size_t i = 0; i < rows * columns * type_bytes(type) / sizeof(double); i++)
        ((double *)ravel_to_fill(&z))[i] = (double)(int64_t)random_word() / 0x1p63;
    return z;
}

static Complex entry(const Cell *matrix, size_t i, size_t j)
{
    View b = cell_view(matrix);
    OWNED Cell item = view_item(engine, &b, i * b.shape[1] + j);
    return cell_complex_of(&item);
}

/* What is left of A after the least-squares fit is orthogonal to every column of B. */
START_TEST(division_solves_the_normal_equations)
{
    for (int trial = 0; trial < TRIALS / 4; trial++) {
        size_t n = 1 + random_below(trial % 8 ? 20 : 70);
        size_t rows = random_below(2) ? n : n + random_below(50);
        size_t sides = trial % 3 ? 1 + random_below(3) : rows;
        OWNED Cell a = random_matrix(RPT_FLOAT64 + random_below(2), rows, sides);
        OWNED Cell b = random_matrix(RPT_FLOAT64 + random_below(2), rows, n);
        OWNED Cell x = trial % 3 ? matrix_divide(engine, cell_share(&a), cell_share(&b))
                                 : matrix_inverse(engine, cell_share(&b));
        ck_assert(!cell_failed(&x));
        for (size_t side = 0; side < sides; side += 1 + random_below(1 + n / 2)) {
            Complex overlap = 0;
            for (size_t i = 0, column = random_below(n); i < rows; i++) {
                Complex rest = trial % 3 ? entry(&a, i, side) : i == side;
                for (size_t j = 0; j < n; j++)
                    rest -= entry(&b, i, j) * entry(&x, j, side);
                overlap += rest * conj(entry(&b, i, column));
            }
            ck_assert(cabs(overlap) < 1e-9);
        }
    }
}
END_TEST

/* Such a system is condensed first. Its first column fades to nothing, as a decay does, and a copy
 * of a column makes it singular. */
START_TEST(tall_systems_solve_the_normal_equations)
{
    for (int trial = 0; trial < 6; trial++) {
        size_t n = 2 + random_below(9);
        size_t rows = 2048 + random_below(3000);
        OWNED Cell a = random_matrix(RPT_FLOAT64 + trial % 2, rows, 2);
        OWNED Cell b = random_matrix(RPT_FLOAT64, rows, n);
        double *items = ravel_to_fill(&b);
        for (size_t i = 0; i < rows; i++)
            items[i * n] = exp(-0.35 * (double)i);

        OWNED Cell x = matrix_divide(engine, cell_share(&a), cell_share(&b));
        ck_assert(!cell_failed(&x));
        for (size_t column = 0; column < n; column++) {
            Complex overlap = 0;
            for (size_t i = 0; i < rows; i++) {
                Complex rest = entry(&a, i, 1);
                for (size_t j = 0; j < n; j++)
                    rest -= items[i * n + j] * entry(&x, j, 1);
                overlap += rest * items[i * n + column];
            }
            ck_assert(cabs(overlap) < 1e-9);
        }
        for (size_t i = 0; i < rows; i++)
            items[i * n] = items[i * n + 1];
        assert_same(matrix_divide(engine, cell_share(&a), cell_share(&b)),
                    cell_error(DOMAIN_ERROR));
    }
}
END_TEST

/* The second matrix makes elimination double the last column at every step. */
START_TEST(elimination_hands_over_what_it_cannot_be_trusted_with)
{
    enum { N = 60 };
    Cell singular = random_matrix(RPT_FLOAT64, N, N);
    double *items = ravel_to_fill(&singular);
    for (size_t j = 0; j < N; j++)
        items[7 * N + j] = items[j] + items[N + j];
    assert_same(matrix_inverse(engine, singular), cell_error(DOMAIN_ERROR));

    OWNED Cell b = matrix_new(engine, RPT_FLOAT64, N, N);
    items = ravel_to_fill(&b);
    for (size_t i = 0; i < N; i++)
        for (size_t j = 0; j < N; j++)
            items[i * N + j] = j == i || j == N - 1 ? 1 : -(j < i);
    OWNED Cell a = random_matrix(RPT_FLOAT64, N, 1);
    OWNED Cell x = matrix_divide(engine, cell_share(&a), cell_share(&b));
    for (size_t i = 0; i < N; i++) {
        Complex rest = entry(&a, i, 0);
        for (size_t j = 0; j < N; j++)
            rest -= entry(&b, i, j) * entry(&x, j, 0);
        ck_assert(cabs(rest) < 1e-12);
    }
}
END_TEST

SUITE(numeric)
{
    add_test_on_each_set(tests, fractions_are_encoded_as_defined);
    add_test_on_each_set(tests, every_row_of_radices_decodes_as_defined);
    tcase_add_test(tests, tall_systems_solve_the_normal_equations);
    tcase_add_test(tests, elimination_hands_over_what_it_cannot_be_trusted_with);
    add_test_on_each_set(tests, packed_encode_is_the_definition);
    add_test_on_each_set(tests, packed_decode_is_the_definition);
    add_test_on_each_set(tests, an_array_rolls_as_its_items_do);
    add_test_on_each_set(tests, deal_is_distinct_and_even);
    add_test_on_each_set(tests, division_solves_the_normal_equations);
}
