/* test_number_text.c: the quick ways of reading and of formatting numbers, against the plain ones.
 */
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "format/decimal.h"
#include "format/format.h"
#include "format/number.h"
#include "value/builder.h"

enum { TRIALS = 4000, LONGEST_LINE = 120 };

static size_t add_digits(uint32_t *codes, size_t n)
{
    for (size_t count = random_below(8) ? random_below(5) : random_below(22); count > 0; count--)
        codes[n++] = '0' + (random_below(4) ? random_below(10) : 0);
    return n;
}

/* Mostly a number; sometimes with a part missing, or one too many. */
static size_t add_word(uint32_t *codes, size_t n)
{
    static const uint32_t oddities[] = U"EeJ¯.+x";

    if (random_below(3) == 0)
        codes[n++] = U'¯';
    n = add_digits(codes, n);
    if (random_below(2))
        codes[n++] = '.';
    n = add_digits(codes, n);
    if (random_below(6) == 0) {
        codes[n++] = oddities[random_below(COUNT_OF(oddities) - 1)];
        codes[n++] = '0' + random_below(10);
    }
    return n;
}

/* What the lexer makes of numbers with blanks between; none for anything else. */
static Cell read_plainly(const uint32_t *codes, size_t n)
{
    BUILDER z = builder_growing(engine, RPT_BOOL);

    for (size_t at = 0, used = 0; at < n; at += used + 1) {
        OWNED Cell number = number_from_text(engine, codes + at, n - at, &used);
        if (codes[at] == ' ')
            continue;
        if (cell_is_none(&number) || cell_failed(&number) ||
            (at + used < n && codes[at + used] != ' '))
            return cell_none();
        builder_add(&z, cell_move(&number));
    }
    return z.count ? builder_finish(&z, z.count == 1 ? &(Shape){0} : NULL) : cell_none();
}

START_TEST(a_list_is_read_as_its_numbers_are)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        uint32_t codes[2 * LONGEST_LINE];
        size_t n = 0;
        for (size_t words = random_below(5); words > 0 && n < LONGEST_LINE; words--) {
            n = add_word(codes, n);
            for (size_t blanks = (words > 1) + random_below(2); blanks > 0; blanks--)
                codes[n++] = ' ';
        }
        OWNED Cell text = vector_slice(engine, &(View){RPT_UNICODE32, 1, n, &n, codes}, 0, n);
        if (trial % 4)
            text = array_narrowed(engine, text);
        OWNED Cell z = numbers_from_text(engine, &text);
        OWNED Cell expected = read_plainly(codes, n);
        if (cell_is_none(&z) != cell_is_none(&expected) ||
            (!cell_is_none(&z) && !same_value(&z, &expected)))
            ck_abort_msg("trial %d is read differently", trial);
    }
}
END_TEST

/* Often at a tie between two roundings, or nearly 0. */
static Cell decimal_matrix(size_t rows, size_t columns)
{
    Cell z = matrix_new(engine, RPT_FLOAT64, rows, columns);
    double scale = pow(10, (double)random_below(9));
    int shift = 10 + (int)random_below(53);

    for (size_t i = 0; i < rows * columns; i++)
        ((double *)ravel_to_fill(&z))[i] = (double)((int64_t)random_word() >> shift) / scale;
    return z;
}

START_TEST(packed_numbers_fill_fields_as_cells_do)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t rows = 1 + random_below(9), columns = 1 + random_below(3);
        OWNED Cell b = trial % 3
                           ? decimal_matrix(rows, columns)
                           : random_array(random_below(RPT_COMPLEX), &(Shape){2, {rows, columns}});
        int64_t control[] = {random_below(2) ? 0 : random_below(25), (int64_t)random_below(14) - 1};
        engine->fc[3] = random_below(2) ? '*' : '0';
        assert_same(format_by(engine, vector_of_integers(engine, control, 2), cell_share(&b)),
                    format_by(engine, vector_of_integers(engine, control, 2),
                              array_converted(engine, cell_share(&b), RPT_CELLS)));
    }
}
END_TEST

/* Of up to ten digits, so that some are too long for the kernel. */
static Cell short_integers(const Shape *shape)
{
    Cell z = array_new(engine, RPT_INT64, shape);
    bool has_signs = random_below(2);

    for (size_t i = 0; i < shape_count(shape); i++) {
        int64_t size = (int64_t)random_below(powers_of_ten[random_below(11)]);
        size =
            random_below(8) ? size : (int64_t)(powers_of_ten[random_below(10)] - random_below(2));
        ((int64_t *)ravel_to_fill(&z))[i] = has_signs && random_below(2) ? -size : size;
    }
    return random_below(4) ? array_narrowed(engine, z) : z;
}

START_TEST(packed_integers_are_formatted_as_cells_are)
{
    for (int trial = 0; trial < TRIALS / 10; trial++) {
        Shape shape = {1 + (int)random_below(3), {1 + random_length(300), 1 + random_below(3), 2}};
        OWNED Cell b =
            trial % 2 ? short_integers(&shape) : random_array(random_below(RPT_FLOAT64), &shape);
        OWNED Cell cells = array_converted(engine, cell_share(&b), RPT_CELLS);
        int64_t control[] = {random_below(16), random_below(4)};
        assert_same(format(engine, cell_share(&b)), format(engine, cell_share(&cells)));
        assert_same(dyalog_format(engine, cell_share(&b)),
                    dyalog_format(engine, cell_share(&cells)));
        assert_same(format_by(engine, vector_of_integers(engine, control, 2), cell_share(&b)),
                    format_by(engine, vector_of_integers(engine, control, 2), cell_share(&cells)));
    }
}
END_TEST

START_TEST(correct_rounding_is_that_of_printf)
{
    for (int trial = 0; trial < 5 * TRIALS; trial++) {
        double real =
            ldexp((double)(random_word() >> random_below(60) | 1), -(int)random_below(80));
        int precision = 1 + (int)random_below(EXACT_DIGITS - 1);
        Decimal decimal = decimal_correctly_rounded(real, precision);
        char text[40];
        snprintf(text, sizeof text, "%.*e", precision - 1, real);
        if (float_of_digits(decimal.digits, decimal.exponent + 1 - decimal.count) !=
            strtod(text, NULL))
            ck_abort_msg("%.17g is not rounded to %s", real, text);
    }
}
END_TEST

SUITE(number_text)
{
    tcase_add_test(tests, correct_rounding_is_that_of_printf);
    tcase_add_test(tests, a_list_is_read_as_its_numbers_are);
    add_test_on_each_set(tests, packed_numbers_fill_fields_as_cells_do);
    add_test_on_each_set(tests, packed_integers_are_formatted_as_cells_are);
}
