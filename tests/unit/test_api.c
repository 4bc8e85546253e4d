/* test_api.c: libapl, as a host sees it. tests/python reaches it through Python as well. */
#include "support.h"

#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>

#include "api/ravel-apl.h"
#include "value/threads.h"

static char printed[4096];

static void collect(void *context, const char *bytes, size_t n)
{
    (void)context;
    strncat(printed, bytes, min_size(n, sizeof printed - strlen(printed) - 1));
}

static Apl *open_collecting(void)
{
    Apl *apl = apl_open();

    ck_assert_ptr_nonnull(apl);
    printed[0] = '\0';
    apl_on_output(apl, collect, NULL);
    return apl;
}

/* Takes the value. */
static double number_in(Apl *apl, AplValue *value)
{
    double number = 0;

    ck_assert_msg(apl_read(value, APL_FLOAT64, &number, 1), "%s", apl_error_report(apl));
    apl_release(value);
    return number;
}

static double evaluate(Apl *apl, const char *source)
{
    return number_in(apl, apl_eval(apl, source));
}

/* Takes the value. */
static bool assign(Apl *apl, const char *name, AplValue *value)
{
    bool succeeded = apl_set(apl, name, value);

    apl_release(value);
    return succeeded;
}

static void count_call(void *count)
{
    ++*(int *)count;
}

START_TEST(run_displays_values_and_eval_returns_the_last)
{
    Apl *apl = open_collecting();

    ck_assert(apl_run(apl, "∇Z←F X\n'in F'\nZ←X×2\n∇\nF 2\n⊣'fio' ⎕FIO[43] 1\n⍞←'open'"));
    ck_assert_str_eq(printed, "in F\n4\nfioopen");
    printed[0] = '\0';
    ck_assert_double_eq(evaluate(apl, "1 ⋄ ⎕←2\nF 3\nY←4"), 6);
    ck_assert_str_eq(printed, "2\nin F\n");

    AplValue *nothing = apl_eval(apl, "");
    ck_assert(nothing && apl_view(nothing).type == APL_NOTHING);
    ck_assert(!assign(apl, "X", nothing));
    apl_close(apl);
}
END_TEST

START_TEST(an_error_or_off_ends_only_the_call)
{
    Apl *apl = open_collecting();

    ck_assert(!apl_run(apl, "A←1\n∇F\n1 2+1 2 3\n∇\nF\nA←2"));
    ck_assert_str_eq(apl_error_name(apl), "LENGTH ERROR");
    ck_assert_str_eq(apl_error_message(apl), "left has shape 2, right has shape 3");
    ck_assert_ptr_nonnull(strstr(apl_error_report(apl), "in F[1]"));
    ck_assert(!apl_run(apl, "⎕ES 'my own'"));
    ck_assert_str_eq(apl_error_name(apl), "my own");
    ck_assert(!apl_run(apl, ")SAVE a b c"));
    ck_assert_str_eq(apl_error_name(apl), "BAD COMMAND");
    ck_assert(!apl_run(apl, "A←⍞"));
    ck_assert(apl_run(apl, ")OFF 3\nA←3"));
    ck_assert_double_eq(evaluate(apl, "A+≢⎕LC"), 1);
    ck_assert_str_eq(printed, "");
    apl_close(apl);
}
END_TEST

START_TEST(variables_and_calls)
{
    Apl *apl = open_collecting();
    AplValue *three = apl_integer(apl, 3);

    ck_assert(assign(apl, "⎕IO", apl_integer(apl, 0)));
    ck_assert_double_eq(number_in(apl, apl_get(apl, "⎕IO")), 0);
    ck_assert(!apl_set(apl, "⎕IO", three));
    ck_assert(!apl_set(apl, "A←1 ⋄ B", three));
    ck_assert_ptr_null(apl_get(apl, "A"));
    ck_assert_str_eq(apl_error_name(apl), "VALUE ERROR");
    ck_assert_double_eq(number_in(apl, apl_call1(apl, "{+/⍳⍵+1}", three)), 6);
    ck_assert_double_eq(number_in(apl, apl_call2(apl, "*", three, three)), 27);
    ck_assert_ptr_null(apl_call2(apl, "+", apl_real(apl, NAN), three));
    ck_assert_str_eq(apl_error_message(apl), "APL has no NaN or infinity");
    apl_release(three);
    apl_close(apl);
}
END_TEST

START_TEST(a_lent_array_is_shared_never_written_and_given_back_once)
{
    Apl *apl = open_collecting();
    double items[] = {3, 1, 2};
    int returns = 0;

    assign(apl, "X", apl_lend(apl, APL_FLOAT64, 1, (size_t[]){3}, items, count_call, &returns));
    AplValue *same = apl_get(apl, "X");
    ck_assert(apl_view(same).items == items && !apl_view(same).is_private);
    ck_assert_double_eq(evaluate(apl, "X[1]←10 ⋄ X←X+1 ⋄ +/X"), 16);
    ck_assert(items[0] == 3 && items[1] == 1);
    apl_close(apl);
    ck_assert_int_eq(returns, 0);
    apl_release(same);
    ck_assert_int_eq(returns, 1);
}
END_TEST

/* The plain definition of what the pass over floats looks for, at every position and alignment. */
START_TEST(flawed_floats_are_found_wherever_they_lie)
{
    static const double specials[] = {NAN, -NAN, INFINITY, -INFINITY, -0.0, 0, -5e-324, -1.7e308};
    Apl *apl = open_collecting();
    double floats[2001];

    least_shared_work = 256;
    for (int round = 0; round < 1000; round++) {
        set_thread_count(round % 4 ? 1 : 3);
        size_t n = 1 + random_length(COUNT_OF(floats) - 2);
        size_t at = random_below(n);
        char *items = (char *)floats + (random_below(4) ? 0 : random_below(8));
        double special = specials[random_below(COUNT_OF(specials))];
        int returns = 0;
        for (size_t i = 0; i < n; i++)
            memcpy(items + 8 * i, i == at ? &special : &(double){-1.5}, sizeof special);

        AplValue *lent = apl_lend(apl, APL_FLOAT64, 1, &n, items, count_call, &returns);
        ck_assert_int_eq(lent != NULL, isfinite(special) != 0);
        if (lent) {
            double seen = ((const double *)apl_view(lent).items)[at];
            ck_assert(seen == special && (seen != 0 || !signbit(seen)));
        }
        apl_release(lent);
        ck_assert_int_eq(returns, 1);
    }
    apl_close(apl);
}
END_TEST

START_TEST(items_are_read_in_any_type_that_holds_them)
{
    Apl *apl = open_collecting();
    AplValue *pair = apl_eval(apl, "(1 300÷1) 'a⍴'");
    AplValue *numbers = apl_item(pair, 0);
    AplValue *text = apl_item(pair, 1);
    int16_t shorts[2];

    ck_assert(apl_read(numbers, APL_INT16, shorts, 2) && shorts[0] == 1 && shorts[1] == 300);
    ck_assert(!apl_read(numbers, APL_INT8, shorts, 2));
    ck_assert(!apl_read(numbers, APL_INT16, shorts, 1));
    ck_assert(!apl_read(text, APL_INT16, shorts, 2));
    ck_assert(!apl_read(text, APL_CHAR8, shorts, 2));
    ck_assert_ptr_null(apl_string(numbers));
    ck_assert_ptr_null(apl_item(pair, 2));
    ck_assert_ptr_null(apl_array(apl, APL_INT16, 2, (size_t[]){SIZE_MAX, 2}, shorts));
    apl_close(apl);
    ck_assert_str_eq(apl_string(text), "a⍴");
    apl_release(text);
    apl_release(numbers);
    apl_release(pair);
}
END_TEST

START_TEST(limits_hold_and_values_stay_with_their_interpreter)
{
    Apl *apl = open_collecting();
    Apl *other = apl_open();

    ck_assert(!assign(apl, "X", apl_integer(other, 1)));
    apl_limit_memory(apl, 1 << 20);
    apl_make_safe(apl);
    ck_assert(!apl_run(apl, "X←0.5+⍳1E6"));
    ck_assert_str_eq(apl_error_name(apl), "WS FULL");
    ck_assert(!apl_run(apl, ")HOST true"));
    ck_assert_double_eq(evaluate(other, "≢X←0.5+⍳1E6"), 1e6);
    apl_close(other);
    apl_close(apl);
}
END_TEST

/* Check's assertions are for one thread, so this gives the total as text. */
static void *add_up(void *total)
{
    Apl *apl = apl_open();

    apl_run(apl, "S←0");
    for (int i = 0; i < 200; i++)
        apl_run(apl, "S←S+≢∪⍕¨⍳50");
    AplValue *text = apl_eval(apl, "⍕S");
    snprintf(total, 16, "%s", text ? apl_string(text) : "failed");
    apl_release(text);
    apl_close(apl);
    return NULL;
}

START_TEST(interpreters_run_side_by_side)
{
    pthread_t threads[3];
    char totals[3][16];

    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, add_up, totals[i]), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        ck_assert_str_eq(totals[i], "10000");
    }
}
END_TEST

static void try_to_run_then_interrupt(void *apl, const char *bytes, size_t n)
{
    (void)bytes;
    (void)n;
    ck_assert(!apl_run(apl, "1"));
    ck_assert_str_eq(apl_error_message(apl), "the interpreter is already running");
    apl_interrupt(apl);
}

START_TEST(a_callback_can_interrupt_but_not_run)
{
    Apl *apl = apl_open();

    apl_on_output(apl, try_to_run_then_interrupt, apl);
    ck_assert(!apl_run(apl, "∇F\n'started'\nL:→L\n∇\n'0' ⎕EA 'F'"));
    ck_assert_str_eq(apl_error_name(apl), "INTERRUPT");
    apl_interrupt(apl);
    ck_assert_double_eq(evaluate(apl, "{⍵}2"), 2);
    apl_close(apl);
}
END_TEST

static void note_locale(void *seen, const char *bytes, size_t n)
{
    (void)bytes;
    (void)n;
    *(locale_t *)seen = uselocale((locale_t)0);
}

START_TEST(the_host_keeps_its_locale)
{
    Apl *apl = apl_open();
    locale_t seen = (locale_t)0;

    apl_on_output(apl, note_locale, &seen);
    ck_assert(apl_run(apl, "1"));
    ck_assert(seen == LC_GLOBAL_LOCALE && uselocale((locale_t)0) == LC_GLOBAL_LOCALE);
    apl_close(apl);
}
END_TEST

SUITE(api)
{
    tcase_add_test(tests, run_displays_values_and_eval_returns_the_last);
    tcase_add_test(tests, an_error_or_off_ends_only_the_call);
    tcase_add_test(tests, variables_and_calls);
    tcase_add_test(tests, a_lent_array_is_shared_never_written_and_given_back_once);
    add_test_on_each_set(tests, flawed_floats_are_found_wherever_they_lie);
    tcase_add_test(tests, items_are_read_in_any_type_that_holds_them);
    tcase_add_test(tests, limits_hold_and_values_stay_with_their_interpreter);
    tcase_add_test(tests, interpreters_run_side_by_side);
    tcase_add_test(tests, a_callback_can_interrupt_but_not_run);
    tcase_add_test(tests, the_host_keeps_its_locale);
}
