/* test_format.c: digits against the C library, and pictures against storage and one another. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support.h"

#include "format/decimal.h"
#include "format/format.h"
#include "format/number.h"
#include "value/text.h"

/* Any finite float half of the time; otherwise one of an everyday size. */
static double random_float(void)
{
    double fraction = ldexp((double)(int64_t)random_word(), -63);
    return ldexp(fraction,
                 random_below(2) ? (int)random_below(2098) - 1074 : (int)random_below(90) - 30);
}

static Cell read_literal(const char *literal)
{
    OWNED Cell text = array_converted(engine, text_from_string(engine, literal), RPT_UNICODE32);
    View codes = cell_view(&text);
    size_t used;
    Cell number = number_from_text(engine, codes.ravel, codes.count, &used);
    if (!cell_failed(&number) && used != codes.count)
        ck_abort_msg("only %zu characters of %s were read", used, literal);
    return number;
}

static Cell random_number(int kind)
{
    if (kind == 0)
        return cell_integer((int64_t)random_word() >> random_below(64));
    if (kind == 1)
        return cell_float(random_float());
    return cell_complex(engine, CMPLX(random_float(), random_float()));
}

START_TEST(seventeen_digits_read_back_exactly)
{
    for (int round = 0; round < 30000; round++) {
        OWNED Cell number = random_number(round % 3);
        char text[NUMBER_TEXT_BYTES];
        number_to_text(text, &number, EXACT_DIGITS);
        OWNED Cell read = read_literal(text);
        if (cell_failed(&read) || cell_complex_of(&read) != cell_complex_of(&number) ||
            (cell_is_integer(&number) && !cell_identical(&read, &number)))
            ck_abort_msg("%s does not read back", text);
    }
}
END_TEST

static double rounded_by_printf(double real, int precision)
{
    char text[40];
    snprintf(text, sizeof text, "%.*e", precision - 1, real);
    return strtod(text, NULL);
}

START_TEST(digits_are_those_of_printf_except_beside_a_tie)
{
    for (int round = 0; round < 30000; round++) {
        double real = fabs(random_float());
        int precision = 1 + (int)random_below(16);
        Decimal decimal = decimal_of_float(real, precision);
        double shown = float_of_digits(decimal.digits, decimal.exponent + 1 - decimal.count);
        if (decimal.count > precision || shown < rounded_by_printf(real * (1 - 4e-15), precision) ||
            shown > rounded_by_printf(real * (1 + 4e-15), precision))
            ck_abort_msg("%.17g to %d digits is not %.17g", real, precision, shown);
    }
}
END_TEST

START_TEST(literals_are_read_as_strtod_reads_them)
{
    for (int round = 0; round < 30000; round++) {
        char digits[1000] = {0}, apl[1100], c[1100];
        size_t n = 2 + random_below(round % 100 ? 24 : 900);
        for (size_t i = 0; i < n; i++)
            digits[i] = (char)('0' + (round % 2 ? random_below(10) : 5 * (random_below(5) == 0)));
        digits[random_below(n)] = '.';
        int exponent = round % 4 ? (int)random_below(40) - 20 : (int)random_below(700) - 350;
        snprintf(apl, sizeof apl, "%sE%s%d", digits, exponent < 0 ? "¯" : "", abs(exponent));
        snprintf(c, sizeof c, "%se%d", digits, exponent);
        double real = strtod(c, NULL);
        Cell expected = isinf(real) ? cell_error(BAD_NUMBER) : cell_float(real);
        Cell read = read_literal(apl);
        if (!cell_identical(&read, &expected))
            ck_abort_msg("%s is misread", apl);
    }
    assert_same(read_literal("9007199254740993E0"), cell_float(0x1p53));
    assert_same(read_literal("9007199254740993.000000000000000000001"), cell_float(0x1p53 + 2));
    assert_same(read_literal("¯9223372036854775808"), cell_integer(INT64_MIN));
}
END_TEST

static void write_to_stream(void *stream, const char *bytes, size_t n)
{
    fwrite(bytes, 1, n, stream);
}

static Cell displayed(const Cell *b)
{
    char *bytes;
    size_t n;
    FILE *stream = open_memstream(&bytes, &n);
    Cell outcome = display(engine, b, &(Writer){write_to_stream, stream});
    fclose(stream);
    Cell z = cell_failed(&outcome) ? outcome : text_from_utf8(engine, bytes, n);
    free(bytes);
    return z;
}

static Cell random_small_array(void)
{
    Shape shape = {(int)random_below(4),
                   {1 + random_below(3), 1 + random_below(4), 1 + random_below(4)}};
    if (shape.rank == 1)
        shape.axis[0] = 1 + random_length(300);
    return array_done(engine, random_array(random_below(RPT_COUNT), &shape));
}

/* Every way of turning an array into text, by number. */
enum { WAYS = 7 };
static Cell as_text(int way, const Cell *b)
{
    static const int styles[] = {8, 25, 29};
    switch (way) {
    case 0:
        return displayed(b);
    case 1:
        return format(engine, cell_share(b));
    case 2:
        return format_by(engine, cell_integer(-3), cell_share(b));
    case 3:
        return format_by(engine, cell_integer(2), cell_share(b));
    default:
        return format_drawing(engine, styles[way - 4], cell_share(b));
    }
}

START_TEST(storage_never_changes_the_text)
{
    for (int round = 0; round < 1500; round++) {
        OWNED Cell b = random_small_array();
        View view = cell_view(&b);
        RavelType wider = view.type < RPT_INT64 && round % 2 ? RPT_FLOAT64 : RPT_CELLS;
        OWNED Cell same =
            view.rank ? array_converted(engine, cell_share(&b), wider) : cell_share(&b);
        engine->pp = 1 + (int)random_below(17);
        engine->pw = 30 + (int)random_below(70);
        for (int way = 0; way < WAYS; way++)
            assert_same(as_text(way, &b), as_text(way, &same));
    }
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    for (int round = 0; round < 20 * WAYS; round++) {
        OWNED Cell b = array_done(engine, random_array(RPT_CELLS, &(Shape){2, {2, 3}}));
        OWNED Cell expected = as_text(round % WAYS, &b);
        for (size_t nth = 1, is_reached = true; is_reached; nth++) {
            engine->heap.fail_countdown = nth;
            Cell z = as_text(round % WAYS, &b);
            is_reached = engine->heap.fail_countdown == 0;
            engine->heap.fail_countdown = 0;
            if (!cell_failed(&z) || cell_error_of(&z) != WS_FULL)
                assert_same(z, cell_share(&expected));
        }
    }
}
END_TEST

START_TEST(deep_nesting_is_an_error)
{
    OWNED Cell b = cell_integer(1);
    for (int depth = 0; depth < 200000; depth++)
        b = VECTOR_OF(engine, b, cell_integer(2));
    assert_same(displayed(&b), cell_error(DEPTH_LIMIT));
    assert_same(format_drawing(engine, 8, cell_share(&b)), cell_error(DEPTH_LIMIT));
}
END_TEST

START_TEST(a_display_can_be_interrupted)
{
    OWNED Cell vector = random_vector(RPT_INT32, 1000);
    OWNED Cell rowless = matrix_new(engine, RPT_BOOL, (size_t)1 << 40, 0);
    engine->interrupted = true;
    for (int way = 0; way < WAYS; way++)
        assert_same(as_text(way, &vector), cell_error(INTERRUPT));
    assert_same(displayed(&rowless), cell_error(INTERRUPT));
}
END_TEST

SUITE(format)
{
    tcase_add_test(tests, seventeen_digits_read_back_exactly);
    tcase_add_test(tests, digits_are_those_of_printf_except_beside_a_tie);
    tcase_add_test(tests, literals_are_read_as_strtod_reads_them);
    tcase_add_test(tests, storage_never_changes_the_text);
    tcase_add_test(tests, any_allocation_may_fail);
    tcase_add_test(tests, deep_nesting_is_an_error);
    tcase_add_test(tests, a_display_can_be_interrupted);
}
