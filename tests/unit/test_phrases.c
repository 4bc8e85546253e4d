/* test_phrases.c: phrases that are run as a whole, against spellings that keep their parts apart.
 */
#include "trial.h"

enum { TRIALS = 400 };

/* Mostly 8-bit text, as a scalar or a vector of any length. */
static Cell random_text(bool is_mixed)
{
    RavelType type = is_mixed && random_below(4) == 0 ? random_below(RPT_CELLS) : RPT_UNICODE8;

    if (random_below(5) == 0)
        return random_item(type);
    OWNED Cell stored = random_vector(type, random_below(random_below(4) ? 16 : 50));
    View items = cell_view(&stored);
    return vector_slice(engine, &items, 0, items.count);
}

static Cell random_texts(Shape shape, bool is_mixed)
{
    Cell z = array_new(engine, RPT_CELLS, &shape);

    for (size_t i = 0; i < shape_count(&shape); i++)
        ravel_store(ravel_to_fill(&z), RPT_CELLS, i, random_text(is_mixed));
    return array_done(engine, z);
}

START_TEST(joining_is_enlisting_the_pairs)
{
    Trial trial;

    trial_open(&trial);
    for (int round = 0; round < TRIALS; round++) {
        Shape list = {1, {random_below(12)}};
        Shape other = {random_below(2), {round % 20 ? list.axis[0] : 3}};
        trial_assign(&trial, round % 2 ? "A" : "B", random_texts(list, round % 3 == 0));
        trial_assign(&trial, round % 2 ? "B" : "A", random_texts(other, round % 3 == 0));
        assert_same(trial_value(&trial, "∊A,¨B"), trial_value(&trial, "∊⊢A,¨B"));
        assert_same(trial_value(&trial, ",/A,¨B"), trial_value(&trial, ",/⊢A,¨B"));
    }
    trial_close(&trial);
}
END_TEST

START_TEST(a_transposed_argument_gives_the_same_product)
{
    Trial trial;

    trial_open(&trial);
    for (int round = 0; round < TRIALS / 4; round++) {
        size_t depth = random_length(300);
        Shape left = {1 + (round % 10 > 0), {depth, random_below(20)}};
        Shape right = {1 + (round % 7 > 0), {depth + (round % 13 == 0), random_below(6)}};
        trial_assign(&trial, "A", random_array(random_below(RPT_COMPLEX), &left));
        trial_assign(&trial, "B", random_array(random_below(RPT_INT64), &right));
        if (right.rank == 2) /* With a vector, floats are added in another order. */
            assert_same(trial_value(&trial, "(⍉A)+.×B"), trial_value(&trial, "(⊢⍉A)+.×B"));
        assert_same(trial_value(&trial, "(⍉A)⌈.⌊B"), trial_value(&trial, "(⊢⍉A)⌈.⌊B"));
        assert_same(trial_value(&trial, "(⊢⍉A)+.×⍉⍉B"), trial_value(&trial, "(⊢⍉A)+.×B"));
    }
    trial_close(&trial);
}
END_TEST

START_TEST(executing_each_text_is_executing_them_one_by_one)
{
    Trial trial;

    trial_open(&trial);
    for (int round = 0; round < TRIALS / 4; round++) {
        Shape shape = {(int)random_below(3), {1 + random_below(9), 2}};
        trial_assign(&trial, "N", random_array(random_below(RPT_UNICODE8), &shape));
        trial_run(&trial, round % 4 ? "T←⍕¨N\n" : "T←(⍕¨N),¨(⍴N)⍴' 5' '' '+1'\n");
        assert_same(trial_value(&trial, "⍎¨T"), trial_value(&trial, "{⍎⍵}¨T"));
    }
    trial_close(&trial);
}
END_TEST

START_TEST(formatting_each_integer_is_formatting_them_one_by_one)
{
    Trial trial;

    trial_open(&trial);
    for (int round = 0; round < TRIALS / 8; round++) {
        Shape shape = {1 + (int)random_below(2), {random_length(300), 2}};
        trial_assign(&trial, "N", random_array(random_below(RPT_FLOAT64), &shape));
        assert_same(trial_value(&trial, "⍕¨N"), trial_value(&trial, "⍕¨'CELLS' ⎕RPT N"));
    }
    trial_close(&trial);
}
END_TEST

/* Half of the tables are mostly the same as their indices. Some indices are out of range. */
START_TEST(a_table_of_bytes_is_indexed_as_any_other)
{
    Trial trial;

    trial_open(&trial);
    for (int round = 0; round < TRIALS / 8; round++) {
        trial_assign(&trial, "T", random_vector(RPT_UNICODE8, 60 + random_below(120)));
        trial_assign(&trial, "I", random_vector(RPT_INT8, 2000 + random_below(20000)));
        trial_run(&trial, round % 3 ? "⎕IO←1\n" : "⎕IO←0\n");
        if (round % 2)
            trial_run(&trial, "T←(⎕UCS ⍳50),50↓T\n");
        trial_run(&trial, "I←⎕IO+(127⌊≢T)|I\n");
        if (round % 5 == 0)
            trial_run(&trial, round % 2 ? "I[1999]←⎕IO-1\n" : "I[1999]←127\n");
        assert_same(trial_value(&trial, "T['INT8' ⎕RPT I]"),
                    trial_value(&trial, "T['INT32' ⎕RPT I]"));
        assert_same(trial_value(&trial, "T~↑T"), trial_value(&trial, "T~2⍴↑T"));
    }
    trial_close(&trial);
}
END_TEST

/* Some of the lengths and offsets are out of range, or not single integers. */
START_TEST(a_span_of_indices_is_indexed_as_any_others)
{
    static const char *const phrases[][2] = {
        {"A[⍳N]", "A[⊢⍳N]"},         {"A[K+⍳N]", "A[⊢K+⍳N]"},       {"A[(⍳N)+K]", "A[⊢(⍳N)+K]"},
        {"A[K+⍳N;]", "A[⊢K+⍳N;]"},   {"A[;K+⍳N]", "A[;⊢K+⍳N]"},     {"A[⍳N;;]", "A[⊢⍳N;;]"},
        {"A[K+⍳,N]", "A[⊢K+⍳,N]"},   {"A[(,K)+⍳N]", "A[⊢(,K)+⍳N]"}, {"A[⍳N÷2]", "A[⊢⍳N÷2]"},
        {"A[K+⍳N;1]", "A[⊢K+⍳N;1]"},
    };
    Trial trial;

    trial_open(&trial);
    for (int round = 0; round < TRIALS; round++) {
        size_t length = random_length(2000);
        Shape shape = {1 + random_below(3) * random_below(2), {length, random_below(4), 2}};
        trial.session.apl.engine.io = (int)random_below(2);
        trial_assign(&trial, "A", random_array(random_below(RPT_COUNT), &shape));
        trial_assign(&trial, "N", cell_integer((int64_t)random_below(length + 3) - 1));
        trial_assign(&trial, "K", cell_integer((int64_t)random_length(length + 1) - 1));
        for (size_t i = 0; i < COUNT_OF(phrases); i++)
            assert_same(trial_value(&trial, phrases[i][0]), trial_value(&trial, phrases[i][1]));
    }
    trial_close(&trial);
}
END_TEST

/* Each pair is a phrase and a spelling that keeps it from its own kernel. */
START_TEST(bits_and_few_rows_move_as_wide_integers_do)
{
    static const char *const phrases[][2] = {
        {"T[P]", "T[W P]"},
        {"P[;N|R]", "(W P)[;N|R]"},
        {"P[⌽⍳≢P;]", "(W P)[⌽⍳≢P;]"},
        {"R/P", "R/W P"},
        {"∧/P", "⌊/W P"},
        {"∨/~P", "⌈/W~P"},
        {"≠⍀⍉P", "2|+⍀⍉W P"},
        {"∧⍀⍉P", "⌊⍀⍉W P"},
        {"⍉M", "⍉W M"},
        {"⎕UCS ⎕UCS 100|M", "100|M"},
        {"∪R/,M", "∪0.5+¯0.5+R/,M"},
        {"M[;⍳N]÷R", "(W M[;⍳N])÷R"},
    };
    Trial trial;

    trial_open(&trial);
    trial_run(&trial, "⎕IO←0 ⋄ W←{'INT64' ⎕RPT ⍵}\n");
    for (int round = 0; round < TRIALS / 2; round++) {
        size_t width = round % 2 ? (size_t)8 << random_below(4) : 1 + random_below(70);
        Shape few_rows = {2, {1 + random_below(16), 70 + random_length(400)}};
        trial_assign(&trial, "N", cell_integer((int64_t)width));
        trial_assign(&trial, "R", cell_integer(1 + (int64_t)random_length(70)));
        trial_assign(&trial, "T", random_vector(random_below(RPT_COUNT), 1 + random_below(3)));
        trial_assign(&trial, "M", random_array(RPT_INT8 + random_below(3), &few_rows));
        trial_assign(&trial, "P",
                     random_array(RPT_INT8, &(Shape){2, {1 + random_length(300), width}}));
        trial_run(&trial, round % 3 ? "P←1≠N|P\n" : "P←1=2|P\n");
        for (size_t i = 0; i < COUNT_OF(phrases); i++)
            assert_same(trial_value(&trial, phrases[i][0]), trial_value(&trial, phrases[i][1]));
    }
    trial_close(&trial);
}
END_TEST

SUITE(phrases)
{
    tcase_add_test(tests, a_span_of_indices_is_indexed_as_any_others);
    add_test_on_each_set(tests, bits_and_few_rows_move_as_wide_integers_do);
    tcase_add_test(tests, joining_is_enlisting_the_pairs);
    tcase_add_test(tests, executing_each_text_is_executing_them_one_by_one);
    tcase_add_test(tests, formatting_each_integer_is_formatting_them_one_by_one);
    tcase_add_test(tests, a_table_of_bytes_is_indexed_as_any_other);
    tcase_add_test(tests, a_transposed_argument_gives_the_same_product);
}
