/* test_lines.c: kernels for many short rows or wide columns give what plain loops give. */
#include "kernel/bit_fold.h"
#include "search/order.h"
#include "structure/structure.h"
#include "fold/fold.h"
#include "support.h"

enum { ROUNDS = 150 };

/* Bits that are mostly alike, so that a line is not always decided at its start. */
static Cell skewed_bits(const Shape *shape)
{
    Cell z = random_array(RPT_BOOL, shape);
    size_t odds = 2 + random_below(30);
    bool usual = random_below(2);

    for (size_t i = 0; i < shape_count(shape); i++)
        bit_set(ravel_to_fill(&z), i, usual != (random_below(odds) == 0));
    return z;
}

static Lines random_lines(void)
{
    if (random_below(2))
        return (Lines){130 + random_below(200), 2 + random_below(70), 1};
    if (random_below(25) == 0)
        return (Lines){1, 3, 33000 + random_below(500)};
    if (random_below(10) == 0)
        return (Lines){1, 120 + random_below(8), 256 + random_below(100)};
    return (Lines){1 + random_below(2), 2 + random_below(20), 200 + random_below(500)};
}

static size_t position_in(Lines lines, size_t line, size_t k)
{
    return (line / lines.inner * lines.length + k) * lines.inner + line % lines.inner;
}

START_TEST(lines_of_bits_are_folded_and_counted_as_defined)
{
    static const int truths[] = {TRUTH_AND, TRUTH_OR, TRUTH_EQUAL, TRUTH_UNEQUAL};

    for (int round = 0; round < ROUNDS; round++) {
        Lines lines = random_lines();
        size_t n = lines.outer * lines.inner;
        int truth = truths[random_below(COUNT_OF(truths))];
        OWNED Cell b = skewed_bits(&(Shape){1, {n * lines.length}});
        OWNED Cell scanned = vector_new(engine, RPT_BOOL, n * lines.length);
        OWNED Cell reduced = vector_new(engine, RPT_BOOL, n);
        OWNED Cell counts = vector_new(engine, RPT_INT8, n);
        const uint64_t *bits = cell_view(&b).ravel;
        bool agrees = true;

        bit_fold_kernels()->scan(truth, ravel_to_fill(&scanned), bits, lines);
        bit_fold_kernels()->reduce(truth, ravel_to_fill(&reduced), bits, lines);
        bit_fold_kernels()->count_short(ravel_to_fill(&counts), bits, lines);
        for (size_t line = 0; line < n; line++) {
            bool result = false;
            int ones = 0;
            for (size_t k = 0; k < lines.length; k++) {
                bool bit = bit_get(bits, position_in(lines, line, k));
                result = k ? truth >> (2 * result + bit) & 1 : bit;
                ones += bit;
                agrees &= bit_get(ravel_to_fill(&scanned), position_in(lines, line, k)) == result;
            }
            agrees &= bit_get(ravel_to_fill(&reduced), line) == result;
            agrees &= ((int8_t *)ravel_to_fill(&counts))[line] == ones;
        }
        ck_assert_msg(agrees, "truth %d on %zu %zu %zu", truth, lines.outer, lines.length,
                      lines.inner);
    }
}
END_TEST

START_TEST(short_rows_are_rotated_and_reversed_as_defined)
{
    for (int round = 0; round < ROUNDS; round++) {
        size_t rows = 2 + random_below(200);
        size_t width = 1 + random_below(20);
        OWNED Cell b = random_array(RPT_INT8 + random_below(4), &(Shape){2, {rows, width}});
        OWNED Cell amounts = random_vector(RPT_INT8, rows);
        OWNED Cell rotated = rotate(engine, NULL, cell_share(&amounts), cell_share(&b));
        OWNED Cell reversed = reverse(engine, NULL, cell_share(&b));
        View views[] = {cell_view(&b), cell_view(&amounts), cell_view(&rotated),
                        cell_view(&reversed)};
        bool agrees = true;

        for (size_t i = 0; i < rows * width; i++) {
            size_t start = i - i % width;
            size_t from = (i + 128 * width + view_integer(&views[1], i / width)) % width;
            agrees &= view_integer(&views[2], i) == view_integer(&views[0], start + from);
            agrees &= view_integer(&views[3], i) ==
                      view_integer(&views[0], start + width - 1 - i % width);
        }
        ck_assert(agrees);
    }
}
END_TEST

START_TEST(narrow_integers_are_placed_as_wide_ones_are)
{
    for (int round = 0; round < ROUNDS; round++) {
        int64_t edges[40];
        size_t count = 1 + random_below(COUNT_OF(edges));
        size_t gap = round % 2 ? 20 : 5000;

        edges[0] = -(int64_t)random_below(10 * gap);
        for (size_t i = 1; i < count; i++)
            edges[i] = edges[i - 1] + 1 + (int64_t)random_below(gap);
        OWNED Cell a = vector_of_integers(engine, edges, count);
        OWNED Cell b = random_vector(RPT_INT8 + random_below(2), 20 + random_below(700));
        assert_same(interval_index(engine, cell_share(&a), cell_share(&b)),
                    interval_index(engine, cell_share(&a),
                                   array_converted(engine, cell_share(&b), RPT_INT64)));
    }
}
END_TEST

START_TEST(narrow_residues_and_alternating_sums_are_those_of_wide_integers)
{
    const ScalarFunction *residue = &scalar_functions[SCALAR_RESIDUE];
    Function minus = function_of_scalar(SCALAR_SUBTRACT);

    for (int round = 0; round < ROUNDS; round++) {
        size_t n = 2 + random_below(5000);
        OWNED Cell a = random_vector(RPT_INT8 + random_below(2), n);
        OWNED Cell b = random_vector(RPT_INT16, n);
        assert_same(eval_VV(engine, residue, cell_share(&a), cell_share(&b)),
                    eval_VV(engine, residue, cell_share(&a),
                            array_converted(engine, cell_share(&b), RPT_INT64)));
        assert_same(scan(engine, &minus, NULL, false, cell_share(&a)),
                    scan(engine, &minus, NULL, false,
                         array_converted(engine, cell_share(&a), RPT_FLOAT64)));
    }
}
END_TEST

START_TEST(a_product_with_bits_is_that_with_bytes)
{
    Function plus = function_of_scalar(SCALAR_ADD);
    Function times = function_of_scalar(SCALAR_MULTIPLY);

    for (int round = 0; round < ROUNDS / 3; round++) {
        size_t depth = 500 + random_below(300);
        size_t lines = 1 + random_below(5);
        OWNED Cell numbers = random_vector(RPT_INT8 + random_below(3), depth);
        OWNED Cell rows = skewed_bits(&(Shape){2, {lines, depth}});
        OWNED Cell expected = inner_product(engine, &plus, &times,
                                            array_converted(engine, cell_share(&rows), RPT_INT8),
                                            cell_share(&numbers));
        if (round % 2)
            numbers = array_converted(engine, numbers, RPT_FLOAT64);
        assert_same(inner_product(engine, &plus, &times, cell_share(&rows), cell_share(&numbers)),
                    cell_share(&expected));
        assert_same(inner_product(engine, &plus, &times, cell_share(&numbers),
                                  transpose(engine, cell_share(&rows))),
                    cell_share(&expected));
    }
}
END_TEST

SUITE(lines)
{
    add_test_on_each_set(tests, narrow_residues_and_alternating_sums_are_those_of_wide_integers);
    add_test_on_each_set(tests, a_product_with_bits_is_that_with_bytes);
    add_test_on_each_set(tests, lines_of_bits_are_folded_and_counted_as_defined);
    add_test_on_each_set(tests, short_rows_are_rotated_and_reversed_as_defined);
    add_test_on_each_set(tests, narrow_integers_are_placed_as_wide_ones_are);
}
