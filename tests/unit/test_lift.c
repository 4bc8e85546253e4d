/* test_lift.c: a lifted operator gives exactly what its loop over the cells gives.
 *
 * Operands are random expressions, trains and dfns, and arguments random frames and ragged vectors.
 * The loop is forced by LOOP, a defined operator, which nothing can see into. Floats are multiples
 * of a quarter, so that no order of adding can change a bit. */
#include <stdarg.h>

#include "lift/job.h"
#include "trial.h"

enum { TRIALS = 600, SOURCE_BYTES = 2048 };

typedef struct {
    char text[SOURCE_BYTES];
    size_t length;
} Text;

__attribute__((format(printf, 2, 3))) static void put(Text *text, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    text->length +=
        vsnprintf(text->text + text->length, SOURCE_BYTES - text->length, format, values);
    va_end(values);
    ck_assert_uint_lt(text->length, SOURCE_BYTES);
}

#define ONE_OF(...) \
    ((const char *[]){__VA_ARGS__})[random_below(COUNT_OF(((const char *[]){__VA_ARGS__})))]

static const char *scalar_function(void)
{
    return ONE_OF("+", "-", "×", "⌈", "⌊", "=", "≠", "<", "≥", "|", "+", "⌈");
}

static const char *monadic_function(void)
{
    return ONE_OF("-", "|", "⌊", "×", "⍴", "≢", ",", "⍪", "⌽", "⊖", "⍉", "↑", "⊂", "⊃", "∊", "⍋",
                  "⍒", "∪", "≠", "⍕", "≡", "⊢", "+/", "⌈/", "-/", "+⌿", "⌊⌿", "+\\", "⌈\\", "-⍀",
                  ",/", "⌽[1]", "+/[1]", "≢¨", "⌽¨", "+/¨", "(⌽⍤1)", "(+/⍤1)", "{⍺-2×⍵}/", "{⍺⌈⍵}/",
                  "{⍵+1}¨", "(⌽⍣2)", "×⍨", "⍸0<", "⌊7÷1+|", "⎕UCS", "⍳3|⌊", "∧/0<", "∨\\2<", "↓");
}

static const char *dyadic_function(void)
{
    if (random_below(2))
        return scalar_function();
    return ONE_OF(",", ",", "⍪", ",[0.5]", ",[1.5]", ",[1]", "⌽", "⊖", "≡", "≢", "∊", "⍳", "⍷", "~",
                  "∩", "⊣", "⊢", "∘.+", "∘.=", "+.×", "∧.=", "⌈.+", "↑", "↓", "⍴", "/", "⊃", "⌷",
                  "⊥", "⊤", ",¨", "(+⍤0 1)", "(-⍤1 0)", "(,⍤2 1)", "(,⍤1)", "-⍨");
}

/* A function with a left argument that suits it. */
static const char *bound_function(void)
{
    return ONE_OF("1↑", "2↑", "¯3↑", "1↓", "¯1↓", "1 1↓", "2 ¯2↑", "1⌽", "¯2⊖", "2⍴", "2 2⍴", "0⍴",
                  "⍬⍴", "2/", "1 0 1/", "1 0 1⌿", "1 0 1 1\\", "2+/", "¯2-/", "2{⍺×⍵+1}/", "1⊃",
                  "2⊃", "1⌷", "1 2⌷", "2 1⍉", "1 1⍉", "2⊥", "4 4⊤", "1 3 5⍸", "1 2 3⍳", "'ab'⍷",
                  "1 2⍷", "0,", "⍬,");
}

static const char *constant(void)
{
    return ONE_OF("1", "2", "0", "¯1", "0.5", "'a'", "(1 2 3)", "(,2)", "V", "⍬", "(2 3⍴⍳6)",
                  "(⊂1 2)");
}

static void put_expression(Text *text, bool dyadic, int depth);

static void put_operand(Text *text, bool dyadic, int depth)
{
    put(text, "(");
    put_expression(text, dyadic, depth);
    put(text, ")");
}

static void put_index(Text *text, bool dyadic, int depth)
{
    const char *argument = dyadic && random_below(2) ? "⍺" : "⍵";

    switch (random_below(6)) {
    case 0:
        put(text, "%s[%s%s]", argument, ONE_OF("⍋", "⍒"), argument);
        return;
    case 1:
        put(text, "%s[%s]", argument, ONE_OF("1", "2 1", "1;", ";1 2", "1;2", "1+2|⍵", "1+2|⍵;"));
        return;
    case 2:
        put(text, "(%s%s%s)/%s", argument, ONE_OF(">", "≠", "|"), ONE_OF("2", "'a'"), argument);
        return;
    case 3:
        put(text, "M[%s]", ONE_OF("1+2|⍵;", ";1+3|⍵", "1+2|⍵;1+3|⍵", "2;⍵"));
        return;
    default:
        put(text, "%s[1+3|", ONE_OF("V", "W"));
        put_expression(text, dyadic, depth - 1);
        put(text, "]");
    }
}

static void put_expression(Text *text, bool dyadic, int depth)
{
    switch (depth == 0 ? 0 : random_below(10)) {
    case 0:
        put(text, "%s", dyadic && random_below(2) ? "⍺" : "⍵");
        return;
    case 1:
        put_index(text, dyadic, depth);
        return;
    case 2:
        put_operand(text, dyadic, depth - 1);
        put(text, "%s%s", random_below(4) ? dyadic_function() : " ", constant());
        return;
    case 3:
        put(text, "%s%s", constant(), dyadic_function());
        break;
    case 4:
    case 5:
        put_operand(text, dyadic, depth - 1);
        put(text, "%s", dyadic_function());
        break;
    case 6:
    case 7:
        put(text, "%s", bound_function());
        break;
    default:
        put(text, "%s", monadic_function());
    }
    put_operand(text, dyadic, depth - 1);
}

static void put_function(Text *text, bool dyadic)
{
    const char *outer =
        dyadic ? dyadic_function() : ONE_OF("+/", "⌽", "≢", ",", "⌈/", "↑", "⍋", "⊂");

    switch (random_below(10)) {
    case 0:
    case 1:
        put(text, "%s", outer);
        return;
    case 2:
        put(text, "(%s)%s(%s)", outer, scalar_function(), dyadic ? "⊢" : "≢");
        return;
    case 3:
        put(text, "(%s)%s(%s)", dyadic || random_below(2) ? outer : "-", ONE_OF("∘", "⍥"),
            ONE_OF("⌽", "-", ","));
        return;
    case 4:
        put(text, "{2>↑∊⍵:");
        put_expression(text, dyadic, 1);
        put(text, " ⋄ t←");
        put_expression(text, dyadic, 1);
        put(text, " ⋄ t%s⍵}", dyadic_function());
        return;
    default:
        put(text, "{%s", dyadic ? "⍺⊢⍵⊢" : "⍵⊢");
        put_expression(text, dyadic, 1 + (int)random_below(3));
        put(text, "}");
    }
}

/* An expression for n random items of one kind. */
static void put_items(Text *text, const char *count)
{
    const char *form =
        ONE_OF("?%s⍴4", "?%s⍴4", "?%s⍴4", "¯1+?%s⍴2", "0.25×?%s⍴20", "¯150+100×?%s⍴5",
               "'abc'[?%s⍴3]", "(1 'a' 2.5)[?%s⍴3]", "(1(2 3)'ab')[?%s⍴3]");
    const char *gap = strstr(form, "%s");

    put(text, "%.*s(%s)%s", (int)(gap - form), form, count, gap + 2);
}

/* Some cells, of one shape if they are framed, and otherwise as the items of a vector. */
static void put_cells(Text *text, size_t n, bool is_framed)
{
    char count[64];
    const char *cell = ONE_OF("", " 3", " 3", " 1", " 2 3", " 3 3", " 0", " 20");

    if (is_framed || random_below(4) == 0) {
        snprintf(count, sizeof count, "%zu%s", n, is_framed ? cell : "");
        put_items(text, count);
        return;
    }
    put(text, "({");
    put_items(text, ONE_OF("⍵", "⍵", "⍵-1", "3", "2 3", "⍵,2", "5×⍵"));
    put(text, "}LOOP¨?%zu⍴4)", n);
}

static Trial trial;

static void open_with_names(void)
{
    char seed[64];

    trial_open(&trial);
    snprintf(seed, sizeof seed, "⎕RL←%zu\n", 1 + random_below(1 << 30));
    trial_run(&trial, seed);
    ck_assert_str_eq(trial_run(&trial, "∇Z←A (F LOOP) B\n→(2=⎕NC 'A')/3\nZ←F B ⋄ →0\nZ←A F B\n∇\n"
                                       "V←3 1 2\nW←'x' 'yz' (1 2)\nM←2 3⍴⍳6\n"),
                     "");
}

static void assign(const char *name, const Text *source)
{
    Cell value = trial_value(&trial, source->text);

    ck_assert_msg(!cell_failed(&value), "%s", source->text);
    trial_assign(&trial, name, value);
}

/* Runs `before (f) after` lifted and looped. Returns whether that gave a value. */
static bool compare(const char *before, const Text *f, const char *after, const Text *data)
{
    Text lifted = {0};
    Text looped = {0};

    put(&lifted, "%s(%s)%s", before, f->text, after);
    put(&looped, "%s((%s)LOOP)%s", before, f->text, after);
    OWNED Cell actual = trial_value(&trial, lifted.text);
    trial.session.apl.plain = true;
    OWNED Cell expected = trial_value(&trial, looped.text);
    trial.session.apl.plain = false;
    ck_assert_msg(same_value(&actual, &expected), "%s differs, where B←%s", lifted.text,
                  data->text);
    return !cell_failed(&actual);
}

static void check_operator(const char *before, const char *after, bool dyadic, bool is_framed)
{
    size_t values = 0;

    open_with_names();
    for (int i = 0; i < TRIALS; i++) {
        size_t n = FEWEST_LIFTED + random_below(i % 8 ? 8 : 120);
        Text a = {0}, b = {0}, f = {0};
        put_cells(&a, n, is_framed);
        put_cells(&b, n, is_framed);
        put_function(&f, dyadic);
        assign("A", &a);
        assign("B", &b);
        put(&b, " and A←%s", a.text);
        values += compare(before, &f, after, &b);
    }
    ck_assert_uint_gt(values, TRIALS / 5);
    trial_close(&trial);
}

static const struct {
    const char *before, *after;
    bool dyadic, is_framed;
} operators[] = {
    {"", "¨B", false, false},        {"A", "¨B", true, false},      {"(⊂↑A)", "¨B", true, false},
    {"A", "¨⊂↑B", true, false},      {"(", "⍤¯1)B", false, true},   {"A(", "⍤¯1)B", true, true},
    {"V(", "⍤1 ¯1)B", true, true},   {"A(", "⍤¯1 1)V", true, true}, {"(5↑A)∘.", "4↑B", true, false},
    {"2", "/B", true, false},        {"(3|⍳≢B)", "⌸B", true, true}, {"(", "⌺3)B", true, true},
    {"(", "⌺3 2)8 3⍴B", true, true},
};

START_TEST(a_lift_gives_what_the_loop_gives)
{
    check_operator(operators[_i].before, operators[_i].after, operators[_i].dyadic,
                   operators[_i].is_framed);
}
END_TEST

/* Enough cells for several slabs, whose results differ in type or in shape. */
START_TEST(slabs_are_joined_in_order)
{
    static const char *const functions[] = {"{⍵×⍵×⍵×⍵}", "{(⍵>30000)↑⍵}", "{⍵>20000:'a' ⋄ ⍵}",
                                            "{⍵,0.5}",   "{⍳3|⍵}",        "{+/(7|⍵)↑V}"};
    Text data = {0};

    open_with_names();
    put(&data, "⍳40000");
    assign("B", &data);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        Text f = {0};
        put(&f, "%s", functions[i]);
        ck_assert(compare("", &f, "¨B", &data));
        ck_assert(compare("(", &f, "⍤0)B", &data));
    }
    trial_close(&trial);
}
END_TEST

/* A defined identity function in the way keeps the table from being reduced as it is made. */
START_TEST(a_table_is_reduced_as_if_it_were_made)
{
    open_with_names();
    for (int i = 0; i < TRIALS; i++) {
        Text a = {0}, b = {0}, table = {0}, fused = {0}, stepped = {0};
        const char *reduction = ONE_OF("+/", "+⌿", "⌈/", "⌊⌿", "-⌿", "∨/", "≠⌿");
        put_items(&a, i % 30 ? ONE_OF("1", "3", "70", "2 2", "0") : "700");
        put_items(&b, ONE_OF("1", "5", "30", "63", "64", "90"));
        assign(i % 7 % 2 ? "A" : "B", &a);
        assign(i % 7 % 2 ? "B" : "A", &b);
        put(&table, "%s%sA∘.%sB", ONE_OF("", "2=", "|", "(B∘.<A)+", "(A∘.<B)×", "V[2]×", "V+"),
            ONE_OF("", "1+"), random_below(4) ? scalar_function() : "{|⍺-⍵}");
        put(&fused, "%s%s", reduction, table.text);
        put(&stepped, "%s⊢LOOP %s", reduction, table.text);
        OWNED Cell actual = trial_value(&trial, fused.text);
        OWNED Cell expected = trial_value(&trial, stepped.text);
        ck_assert_msg(same_value(&actual, &expected), "%s on %s and %s", fused.text, a.text,
                      b.text);
    }
    trial_close(&trial);
}
END_TEST

START_TEST(occurrences_are_counted_as_by_comparing_every_pair)
{
    open_with_names();
    for (int i = 0; i < TRIALS / 6; i++) {
        Text a = {0}, b = {0};
        const char *form = ONE_OF("", "¯20+", "100000×", "⎕UCS 300×", "⎕UCS ", "1E15×", "0.5×");
        put(&a, "%s?%zu⍴%zu", form, 20 + random_below(40), 1 + random_below(60));
        put(&b, "%s?%zu⍴%zu", form, 20 + random_below(400), 1 + random_below(60));
        assign("A", &a);
        assign("B", &b);
        assert_same(trial_value(&trial, "+/A∘.=B"), trial_value(&trial, "+/⊢LOOP A∘.=B"));
        assert_same(trial_value(&trial, "+⌿A∘.=B"), trial_value(&trial, "+⌿⊢LOOP A∘.=B"));
        assert_same(trial_value(&trial, "∨/A∘.=B"), trial_value(&trial, "∨/⊢LOOP A∘.=B"));
        assert_same(trial_value(&trial, "∨⌿A∘.=B"), trial_value(&trial, "∨⌿⊢LOOP A∘.=B"));
    }
    trial_close(&trial);
}
END_TEST

/* A scalar function pervades, so it does to each item what it does to the whole. */
START_TEST(ragged_items_are_pervaded_one_by_one)
{
    open_with_names();
    for (int i = 0; i < TRIALS / 2; i++) {
        size_t n = i % 40 ? 16 + random_below(20) : 4200;
        Text a = {0}, b = {0}, f = {0}, whole = {0}, looped = {0};
        put_cells(&b, n, false);
        assign("B", &b);
        put(&a, "%s", ONE_OF("2", "0.5", "⍳≢B", "B", "⌽¨B", "⊂1 2 3", "2|⍳≢B", "⌽B"));
        assign("A", &a);
        put(&f, "{%s⍺%s%s⍵}", ONE_OF("", "-", "1+", "⍵⌈"), scalar_function(),
            ONE_OF("", "|", "2.5×"));
        put(&whole, "A%sB", f.text);
        put(&looped, "A(%sLOOP)¨B", f.text);
        OWNED Cell actual = trial_value(&trial, whole.text);
        OWNED Cell expected = trial_value(&trial, looped.text);
        /* The two meet the functions in different orders, so may stop at different errors. */
        bool both_fail = cell_failed(&actual) && cell_failed(&expected);
        ck_assert_msg(both_fail || same_value(&actual, &expected), "%s on %s and %s", whole.text,
                      a.text, b.text);
    }
    trial_close(&trial);
}
END_TEST

/* The kernels for short rows differ between instruction sets. */
START_TEST(short_rows_are_ordered_and_multiplied_as_defined)
{
    open_with_names();
    for (int i = 0; i < TRIALS / 6; i++) {
        Text data = {0}, f = {0};
        char shape[64];
        size_t side = 1 + random_below(10);
        if (i % 3)
            snprintf(shape, sizeof shape, "%zu %zu", 8 + random_below(30), 1 + random_below(100));
        else
            snprintf(shape, sizeof shape, "9 %zu %zu", side, side);
        put(&data, "%s", ONE_OF("", "", "4000000000×"));
        put(&data, "%s?%s⍴9", ONE_OF("", "0.25×", "¯300×"), shape);
        assign("B", &data);
        put(&f, "%s", i % 3 ? ONE_OF("⍋", "⍒", "{⍵[⍋⍵]}", "{⍵[⍒⍵]}", "∪", "≠") : "{⍵+.×⌽⍵}");
        ck_assert(compare("(", &f, "⍤¯1)B", &data));
    }
    trial_close(&trial);
}
END_TEST

SUITE(lift)
{
    tcase_add_loop_test(tests, a_lift_gives_what_the_loop_gives, 0, COUNT_OF(operators));
    tcase_add_test(tests, slabs_are_joined_in_order);
    add_test_on_each_set(tests, short_rows_are_ordered_and_multiplied_as_defined);
    tcase_add_test(tests, a_table_is_reduced_as_if_it_were_made);
    tcase_add_test(tests, occurrences_are_counted_as_by_comparing_every_pair);
    tcase_add_test(tests, ragged_items_are_pervaded_one_by_one);
}
