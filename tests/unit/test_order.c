/* test_order.c: every way of grading and sorting, against the plain definitions. */
#include "plain_order.h"

#include <math.h>

#include "kernel/sort.h"
#include "search/order.h"
#include "search/search.h"
#include "structure/selection.h"
#include "structure/structure.h"

/* Rows rise or fall strictly, or tie and keep their order; so this is also a permutation. */
static void check_grade(const Cell *b, const Cell *grade, bool descending)
{
    size_t n = cell_view(b).shape[0];
    size_t width = n ? count_of(b) / n : 0;

    engine->ct = 0;
    EXPECT(count_of(grade) == n);
    for (size_t k = 1; k < n; k++) {
        size_t i = integer_at(grade, k - 1) - engine->io;
        size_t j = integer_at(grade, k) - engine->io;
        int order = 0;
        EXPECT(i < n && j < n);
        for (size_t column = 0; column < width && !order; column++)
            order = order_at(b, i * width + column, b, j * width + column);
        EXPECT(order ? (order > 0) == descending : i < j);
    }
}

static Source ordered_source(int round)
{
    Source source = random_source(round % RPT_COUNT);
    source.type = source.type == RPT_COMPLEX ? RPT_CELLS : source.type;
    source.manner += source.type == RPT_CELLS && source.manner == 0;
    return source;
}

START_TEST(grade_is_exact_and_stable)
{
    for (int round = 0; round < 700; round++) {
        choose_settings();
        Source source = ordered_source(round);
        bool descending = random_below(2);
        int rank = 1 + (random_below(3) == 0);
        size_t n = round % 47 == 0 && rank == 1 ? 17000 + random_below(9000)
                                                : random_length(rank == 1 ? 3000 : 300);
        source.variety = rank == 1 ? source.variety : 1 + random_below(3);
        OWNED Cell b = array_from(&source, &(Shape){rank, {n, random_length(50)}});
        if (rank == 1 && random_below(4) == 0)
            b = sort_vector(engine, b, random_below(2));

        OWNED Cell grade = (descending ? grade_down : grade_up)(engine, cell_share(&b));
        check_grade(&b, &grade, descending);
        if (rank == 1) {
            Cell sorted = index_array(engine, &b, &grade, 1);
            assert_same(
                sort_vector(engine, random_below(2) ? cell_share(&b) : cell_move(&b), descending),
                sorted);
        }
    }
}
END_TEST

/* With one item changed it has the range of a permutation, but is none. */
START_TEST(a_permutation_is_graded_like_any_vector)
{
    for (int round = 0; round < 60; round++) {
        choose_settings();
        bool descending = random_below(2);
        size_t n = 1 + random_length(3000);
        OWNED Cell b = grade_up(engine, random_vector(RPT_FLOAT64, n));
        if (round % 2)
            array_set(engine, &b, random_below(n), cell_integer(n / 2));
        OWNED Cell grade = (descending ? grade_down : grade_up)(engine, cell_share(&b));
        check_grade(&b, &grade, descending);
    }
}
END_TEST

START_TEST(part_of_a_grade_is_taken_from_the_whole)
{
    size_t answered = 0;

    for (int round = 0; round < 200; round++) {
        choose_settings();
        Source source = random_source(RPT_INT8 + random_below(5));
        bool descending = random_below(2);
        int64_t count = (int64_t)random_below(120) - 60;
        OWNED Cell b = vector_from(&source, 500 + random_below(2000));
        Cell part = grade_part(engine, &b, count, descending);
        if (cell_is_none(&part))
            continue;
        answered++;
        assert_same(part, take(engine, NULL, cell_integer(count),
                               (descending ? grade_down : grade_up)(engine, cell_share(&b))));
    }
    EXPECT(answered > 100);
}
END_TEST

START_TEST(places_of_a_grade_are_those_of_the_whole)
{
    size_t answered = 0;

    for (int round = 0; round < 40; round++) {
        choose_settings();
        Source source = random_source(RPT_INT8 + random_below(5));
        bool descending = random_below(2);
        OWNED Cell b = vector_from(&source, 2000 + random_below(9000));
        int64_t place = engine->io + random_below(count_of(&b) - 9);
        OWNED Cell places = vector_of_integers(engine, (int64_t[]){place + 9, place, place + 1}, 3);
        OWNED Cell whole = (descending ? grade_down : grade_up)(engine, cell_share(&b));
        Cell part = grade_at(engine, &b, &places, descending);
        if (cell_is_none(&part))
            continue;
        answered++;
        assert_same(part, index_array(engine, &whole, &places, 1));
    }
    EXPECT(answered > 20);
}
END_TEST

START_TEST(keys_are_sorted_however_they_are_spread)
{
    enum { N = 40000 };
    static int64_t keys[N], sorted[N], spare[N];

    for (int round = 0; round < 12; round++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < N; i++) {
            uint64_t word = random_word();
            uint64_t spreads[] = {word,
                                  word >> word % 64,
                                  word % 3 << 62,
                                  i < N / 2 ? i : N - i,
                                  (word >> 50 << 50) + word % 999,
                                  word % 99 ? word >> 30 : word};
            keys[i] = spreads[round / 2];
            sum += keys[i] * (uint64_t)keys[i];
        }
        int64_t *z = round % 2 ? keys : sorted;
        sort_kernels()->sort_64(z, spare, keys, N, &engine->interrupted);
        for (size_t i = 0; i < N; i++) {
            EXPECT(i == 0 || z[i - 1] <= z[i]);
            sum -= z[i] * (uint64_t)z[i];
        }
        EXPECT(sum == 0);
    }
}
END_TEST

START_TEST(each_item_falls_between_two_boundaries)
{
    for (int round = 0; round < 600; round++) {
        choose_settings();
        Source source = ordered_source(round);
        OWNED Cell a = unique(
            engine, sort_vector(engine, vector_from(&source, 1 + random_length(600)), false));
        source.type = random_below(3) ? source.type : random_below(RPT_COUNT);
        OWNED Cell b = vector_from(&source, random_length(1200));
        OWNED Cell z = interval_index(engine, cell_share(&a), cell_share(&b));
        if (cell_view(&a).type == RPT_CELLS && source.manner <= 2)
            continue; /* Within a tolerance, lists of floats have no consistent order. */

        EXPECT(!cell_failed(&z));
        for (size_t j = 0; j < count_of(&b); j++) {
            size_t reached = integer_at(&z, j) + 1 - engine->io;
            EXPECT(reached == 0 || order_at(&a, reached - 1, &b, j) <= 0);
            EXPECT(reached == count_of(&a) || order_at(&a, reached, &b, j) > 0);
        }
    }
}
END_TEST

SUITE(order)
{
    add_test_on_each_set(tests, grade_is_exact_and_stable);
    tcase_add_test(tests, a_permutation_is_graded_like_any_vector);
    add_test_on_each_set(tests, part_of_a_grade_is_taken_from_the_whole);
    tcase_add_test(tests, places_of_a_grade_are_those_of_the_whole);
    add_test_on_each_set(tests, keys_are_sorted_however_they_are_spread);
    add_test_on_each_set(tests, each_item_falls_between_two_boundaries);
}
