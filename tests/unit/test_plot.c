/* test_plot.c: )PLOT in characters and as SVG, and the choice of ticks. */
#include "trial.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "session/plot.h"

static Trial trial;

static void assert_holds(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part), "no %s in\n%.2000s", part, text);
}

/* The SVG of a plot, for free(). */
static char *svg_of(const char *arguments)
{
    char command[200];
    size_t length;

    snprintf(command, sizeof command, ")PLOT %s --file p.svg", arguments);
    ck_assert_str_eq(trial_run(&trial, command), "");
    return read_file("p.svg", &length);
}

START_TEST(text_has_the_x_values_and_the_labels)
{
    trial_open(&trial);
    const char *text = trial_run(&trial, "X←1990+5×⍳6\n)PLOT (⍳6)(6⍴2) --x X --title 'A --x B' "
                                         "--xlabel 'year' --ylabel 2 3 --legend 'up' 'flat'");
    assert_holds(text, "  A --x B\n2 3\n");
    assert_holds(text, " 2020\n");
    assert_holds(text, "  year\n");
    assert_holds(text, "• up   + flat\n");
    trial_close(&trial);
}
END_TEST

START_TEST(svg_places_points_and_keeps_labels_as_text)
{
    enter_scratch_directory();
    trial_open(&trial);
    char *svg = svg_of("0 1 0 --x 0 1 4 --title '<b>&⍴'");
    double x[3], y[3];

    assert_holds(svg, ">&#60;b&#62;&#38;⍴</text>");
    /* NOLINTNEXTLINE(cert-err34-c): the count of conversions is checked. */
    ck_assert_int_eq(sscanf(strstr(svg, "points="), "points=' %lf,%lf %lf,%lf %lf,%lf'", &x[0],
                            &y[0], &x[1], &y[1], &x[2], &y[2]),
                     6);
    ck_assert_double_eq_tol((x[1] - x[0]) / (x[2] - x[0]), 0.25, 0.001);
    ck_assert(y[0] == y[2] && y[1] < y[0]);
    free(svg);
    trial_close(&trial);
}
END_TEST

START_TEST(a_long_series_makes_a_small_file_that_keeps_its_spike)
{
    enter_scratch_directory();
    trial_open(&trial);
    char *svg = svg_of("12345=⍳50000");

    ck_assert_uint_lt(strlen(svg), 50000);
    assert_holds(strstr(svg, "points="), ",24.0 ");
    free(svg);
    trial_close(&trial);
}
END_TEST

START_TEST(extreme_values_are_drawn)
{
    static const char *const plots[] = {
        "5",        "0 0 0",     "¯1E308 1E308 --x 1.7E308 ¯1.7E308",
        "0 4E¯324", "1E17+0 16", "1 2 --x 3 3",
        "2 3⍴⍳6",   "1 2 (3 4)", "(1 2)(3 4 5) --x (9 8)(1 2 3)",
    };
    char command[100];

    enter_scratch_directory();
    trial_open(&trial);
    for (size_t i = 0; i < COUNT_OF(plots); i++) {
        char *svg = svg_of(plots[i]);
        ck_assert_msg(!strstr(svg, "nan") && !strstr(svg, "inf"), "%s", plots[i]);
        free(svg);
        snprintf(command, sizeof command, ")PLOT %s", plots[i]);
        assert_holds(trial_run(&trial, command), "┬");
    }
    trial_close(&trial);
}
END_TEST

START_TEST(mistakes_are_explained_and_write_nothing)
{
    static const char *const mistakes[][2] = {
        {")PLOT 1 2 --x 1 2 3 --file p.svg", "3 values for a series of 2"},
        {")PLOT 1 2 --x (1 2)(3 4)", "2 vectors for 1 series"},
        {")PLOT 'text'", "DOMAIN ERROR"},
        {")PLOT 2 2 2⍴1", "RANK ERROR"},
        {")PLOT 1 2 --title", "--title needs an expression"},
        {")PLOT 1 2 --title ⎕UCS 27", "U+001B"},
        {")PLOT 2 2⍴1 --legend 'a' 'b' 'c'", "3 names for 2 series"},
        {")PLOT 1 2 --file 'p.png'", "must end in .svg"},
    };

    enter_scratch_directory();
    trial_open(&trial);
    trial.session.detailed = true;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        assert_holds(trial_run(&trial, mistakes[i][0]), mistakes[i][1]);
    trial.session.apl.safe = true;
    assert_holds(trial_run(&trial, ")PLOT 1 2 --file p.svg"), "--safe");
    ck_assert_int_ne(access("p.svg", F_OK), 0);
    trial_close(&trial);
}
END_TEST

START_TEST(ticks_rise_within_their_span)
{
    for (int round = 0; round < 2000; round++) {
        double scale = pow(10, (double)random_below(40) - 20);
        double low = ((double)random_below(2000) - 1000) * scale;
        Span span = {low, low + (double)(1 + random_below(1000)) * scale};
        int most = 1 + (int)random_below(MOST_TICKS - 1);
        Ticks ticks = ticks_within(span, most, false);

        ck_assert(ticks.count >= 1 && ticks.count <= most);
        ck_assert(ticks.value[0] >= span.low && ticks.value[ticks.count - 1] <= span.high);
        for (int i = 1; i < ticks.count; i++)
            ck_assert(ticks.value[i] > ticks.value[i - 1]);
    }
}
END_TEST

SUITE(plot)
{
    tcase_add_test(tests, text_has_the_x_values_and_the_labels);
    tcase_add_test(tests, svg_places_points_and_keeps_labels_as_text);
    tcase_add_test(tests, a_long_series_makes_a_small_file_that_keeps_its_spike);
    tcase_add_test(tests, extreme_values_are_drawn);
    tcase_add_test(tests, mistakes_are_explained_and_write_nothing);
    tcase_add_test(tests, ticks_rise_within_their_span);
}
