/* test_updates.c: random reads and updates of large arrays give what the plain path gives on fresh
 * copies, also when arrays are shared and allocations fail. */
#include "trial.h"

#include <stdarg.h>

#include "value/text.h"

#define PICK(list) (list)[random_below(COUNT_OF(list))]

static const char *const variables[] = {"A", "B", "N"};

/* Two sessions that are given the same lines. */
typedef struct {
    Trial quick, plain;
} Pair;

typedef struct {
    char text[1000];
} Text;

__attribute__((format(printf, 1, 2))) static Text text_of(const char *format, ...)
{
    Text z;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(z.text, sizeof z.text, format, arguments);
    va_end(arguments);
    return z;
}

static void pair_run(Pair *pair, const char *line)
{
    ck_assert_str_eq(trial_run(&pair->quick, line), "");
    ck_assert_str_eq(trial_run(&pair->plain, line), "");
}

static void start_again(Pair *pair)
{
    static const char *const items[] = {"0.5+⍳S",        "100000×⍳S",   "(⍳S),¨1",
                                        "⎕UCS 70000+⍳S", "S⍴1 'a' 2.5", "0J1+⍳S"};
    static const char *const shapes[] = {"300", "300", "20 15", "100 3", "6 5 10"};

    pair_run(pair, text_of("⎕IO←%zu ⋄ S←300", random_below(2)).text);
    pair_run(pair, text_of("A←%s⍴%s", PICK(shapes), PICK(items)).text);
    pair_run(pair, text_of("B←%s⍴%s ⋄ N←A B(⍳3)", PICK(shapes), PICK(items)).text);
    if (random_below(12) == 0)
        pair_run(pair, "A←9000⍴0 1 1");
}

/* An expression's shape; of rank 0 if it fails. */
static Shape shape_in(Pair *pair, const char *expression)
{
    OWNED Cell value = trial_value(&pair->plain, expression);
    View items = cell_failed(&value) ? (View){0} : cell_view(&value);
    return shape_of(&items);
}

/* Seldom outside the axis. */
static Text random_index(size_t length)
{
    return text_of("(⎕IO+%zu)", random_below(40) && length ? random_below(length) : length);
}

static Text random_amount(size_t length)
{
    size_t size = random_below(random_below(2) ? 4 : length + 2);
    return text_of("(%s%zu)", random_below(2) ? "¯" : "", size);
}

static Text random_list(size_t length)
{
    Text first = random_index(length);
    return random_below(2)
               ? first
               : text_of("(%zu⍴%s,%s)", random_below(4), first.text, random_index(length).text);
}

/* A part for each axis, with a separator between them. */
static Text for_each_axis(const Shape *shape, Text (*part)(size_t), const char *separator)
{
    Text z = {""};

    for (int k = 0; k < shape->rank; k++) {
        bool is_elided = *separator == ';' && random_below(2);
        z = text_of("%s%s%s", z.text, k ? separator : "",
                    is_elided ? "" : part(shape->axis[k]).text);
    }
    return shape->rank ? z : text_of("⍬");
}

/* The expression with one more selecting function applied to it. */
static Text one_step_further(Pair *pair, const char *b)
{
    static const char *const monads[] = {",", ",", "⌽", "⊖",  "⍉",  "⍪",
                                         "↑", "⊃", "∊", "↑¨", "⌽¨", "⌽[⎕IO]"};
    Shape shape = shape_in(pair, b);
    size_t length = shape.rank ? shape.axis[0] : 1;
    const char *cut = random_below(2) ? "↑" : "↓";

    switch (random_below(14)) {
    case 0:
    case 1:
        return text_of("(%s)%s%s", for_each_axis(&shape, random_amount, ",").text, cut, b);
    case 2:
        return text_of("%s%s[⎕IO]%s", random_amount(length).text, cut, b);
    case 3:
        return text_of("(%s)⌷%s", for_each_axis(&shape, random_list, " ").text, b);
    case 4:
    case 5:
        return text_of("(%s)[%s]", b, for_each_axis(&shape, random_list, ";").text);
    case 6:
        return text_of("(⊂%s)⊃%s", for_each_axis(&shape, random_index, ",").text, b);
    case 7:
        return text_of("(%s)[2⍴⊂,%s]", b, for_each_axis(&shape, random_index, ",").text);
    case 8:
        return text_of("%s%s%s", random_amount(length).text, random_below(2) ? "⌽" : "⊖", b);
    case 9:
        return text_of("(%zu %zu)⍴%s", 1 + random_below(30), random_below(30), b);
    case 10:
        return text_of(random_below(2) ? "(%d⍴⎕IO)⍉%s" : "(1⌽⍳%d)⍉%s", shape.rank, b);
    case 11:
        return text_of("(%zu⍴0 1 1)%s%s", length, random_below(2) ? "/" : "⌿", b);
    default:
        return text_of("%s%s", PICK(monads), b);
    }
}

static Text random_selection(Pair *pair, const char *base)
{
    Text z = text_of("%s", base);

    for (size_t steps = 1 + random_below(4); steps > 0; steps--)
        z = one_step_further(pair, z.text);
    return z;
}

static Text random_statement(Pair *pair)
{
    static const char *const sources[] = {"A", "A", "B", "N", "⎕IO⊃N", "⊃N[⎕IO+1]"};
    static const char *const readers[] = {"", "", "⍴", "≢", "↑", "3↑"};
    static const char *const values[] = {"7", "2.5", "'x'", "⊂1 2", "1 2", "1E15", "3↑,B"};
    static const char *const functions[] = {"+", "+", "⌈", ",", "{⍺ ⍵}", "÷"};
    static const char *const changes[] = {"A←A⍪7",
                                          "A←2.5⍪A",
                                          "A←A,[⎕IO]1↑[⎕IO]A",
                                          "A←(¯1↓A)⍪1↑A",
                                          "A←(¯1↑A)⍪1↓A",
                                          "A←1↓A",
                                          "A←¯2↓A",
                                          "A←(1+≢A)↑A",
                                          "A←(¯1-≢A)↑A",
                                          "A←1⊖A",
                                          "A←¯1⊖A",
                                          "A⍪←1↑A",
                                          "A⍪⍨←¯1↑A",
                                          "A↓⍨←1",
                                          "A←7@⎕IO⊢A",
                                          "A←-@(⎕IO+1 2)⊢A",
                                          "(↑⌽)A",
                                          "(≢∘⍉)A",
                                          "3↑A↓⍨2",
                                          "(290↓A)⍳↑⌽A",
                                          "N[⊂⎕IO+2 1]+←1",
                                          "((⌽N)[,⊂⎕IO+0 1])←⊂1 2",
                                          "A[⊂(⍴⍴A)⍴1]←3",
                                          "((⍴⍴A)⍴1)⌷A",
                                          "N←⊂N",
                                          "A←((¯1↓A),1),2.5",
                                          "A←(A,⍬),⊂1 2",
                                          "A←(¯1↓A)⍪7",
                                          "A←(⊂1 2)⍪1↓A",
                                          "B←A",
                                          "B←1↓A",
                                          "B←,A",
                                          "A←B⍪0",
                                          "A←A{⍺⍪⍵}1↑A",
                                          "(A B)⍪←1 2",
                                          "N[⎕IO]←⊂A",
                                          "A←⎕IO⊃N",
                                          "(⎕IO⊃N)←(⎕IO⊃N)⍪1",
                                          "(⎕IO⊃N)←(¯1↓⎕IO⊃N)⍪2",
                                          "(⎕IO⊃N)⍪←3",
                                          "N[⎕IO+0 0]⍪←4",
                                          "(,A)⍳↑⌽,A",
                                          "(,B)⍳7",
                                          "7∊⎕IO⌷⍉A",
                                          "(⎕IO⌷⍉A)⍳⊂↑⊖A",
                                          "(A,0)[⎕IO+0,≢A]",
                                          "¯2↑1,A"};
    const char *source = PICK(sources);

    switch (random_below(6)) {
    case 0:
        return text_of("%s%s", PICK(readers), random_selection(pair, source).text);
    case 1:
        return text_of("(%s)←%s", random_selection(pair, source).text, PICK(values));
    case 2:
        return text_of("(%s)%s←%s", random_selection(pair, source).text, PICK(functions),
                       PICK(values));
    case 3: {
        Text target = random_selection(pair, source);
        return text_of("(%s)%s←(⍴%s)⍴⍳9", target.text, random_below(2) ? "+" : "", target.text);
    }
    default:
        return text_of("%s", PICK(changes));
    }
}

static Cell *place_in(Trial *trial, const char *name)
{
    return &symbol_intern(&trial->session.apl, name, strlen(name))->binding.value;
}

static void assert_same_variables(Pair *pair, const char *statement)
{
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (!same_value(place_in(&pair->quick, variables[i]), place_in(&pair->plain, variables[i])))
            ck_abort_msg("%s differs after %s", variables[i], statement);
}

/* Gives the plain session copies, which have no store and no index. */
static void renew_plain_variables(Pair *pair)
{
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        View items = cell_view(place_in(&pair->plain, variables[i]));
        Shape shape = shape_of(&items);
        trial_assign(&pair->plain, variables[i],
                     array_slice(&pair->plain.session.apl.engine, &items, 0, &shape));
    }
}

/* Runs a statement in the quick session, at first with allocations that fail. */
static Cell run_despite_failures(Pair *pair, const char *statement)
{
    Heap *heap = &pair->quick.session.apl.engine.heap;
    Interpreter *apl = &pair->quick.session.apl;
    OWNED Cell text = text_from_string(&apl->engine, statement);

    for (size_t countdown = random_below(3) ? 0 : 1;; countdown += 1 + random_below(4)) {
        heap->fail_countdown = countdown;
        Cell value = execute_trapped(apl, &text);
        bool has_failed = countdown && heap->fail_countdown == 0;
        heap->fail_countdown = 0;
        if (!cell_failed(&value))
            return value;
        if (!has_failed)
            return cell_error(apl->in_flight.error);
        assert_same_variables(pair, statement);
    }
}

/* Runs a statement in both sessions and compares them. Tells whether it failed. */
static bool check_statement(Pair *pair, const char *statement)
{
    OWNED Cell actual = run_despite_failures(pair, statement);
    OWNED Cell expected = trial_value(&pair->plain, statement);
    bool are_silent = cell_is_none(&actual) && cell_is_none(&expected);

    if (!are_silent && !same_value(&actual, &expected))
        ck_abort_msg("%s differs", statement);
    assert_same_variables(pair, statement);
    renew_plain_variables(pair);
    return cell_failed(&expected);
}

static void pair_open(Pair *pair)
{
    trial_open(&pair->quick);
    trial_open(&pair->plain);
    pair->plain.session.apl.plain = true;
}

static void pair_close(Pair *pair)
{
    trial_close(&pair->quick);
    trial_close(&pair->plain);
}

START_TEST(updates_agree_with_the_plain_path)
{
    Pair pair;
    int failures = 0;
    int rounds = 1500;

    pair_open(&pair);
    for (int round = 0; round < rounds; round++) {
        if (round % 15 == 0)
            start_again(&pair);
        failures += check_statement(&pair, random_statement(&pair).text);
    }
    ck_assert_int_lt(failures, rounds / 2);
    pair_close(&pair);
}
END_TEST

/* Each changes its right argument, and some then fail, or look at the value that it had. */
static const char *const updaters[] = {
    "Set←{0:0 ⋄ a←⍵ ⋄ a[⍺]←a[⍺+1] ⋄ a}",
    "Swap←{⍵[⍺,1]@(1,⍺)⊢⍵}",
    "Top←{(¯2↓⍵),⍵[⍺+⍳3]}",
    "Front←{⍵[⍺+⍳3],2↓⍵}",
    "Turn←{1↓(¯1↓⍵),⍵[⍺+⍳2]}",
    "Both←{0:0 ⋄ a←⍵ ⋄ a[⍺]←a[1] ⋄ a[2]←⍵[⍺] ⋄ a}",
    "Fail←{0:0 ⋄ a←⍵ ⋄ a[⍺]←a[1] ⋄ a[⍺×1000]←a[2] ⋄ a}",
    "Guard←{a←⍵ ⋄ 3::a ⋄ a←⍺ Set a ⋄ a←⍺ Fail a ⋄ a}",
    "Many←{⍺=0:⍵ ⋄ (⍺-1)∇ ⍵[⍺+1]@⍺⊢⍵}",
    "Deep←{⍺≤1:⍵ ⋄ a←(⍺-1)∇ ⍺ Set ⍵ ⋄ a[⍺+1]←⍵[⍺] ⋄ a}",
    "∇Z←I Loop Z\nnext:Z[I]←Z[I+2] ⋄ →(0<I←I-1)/next\n∇",
    "∇A←I Push A\nA←A,A[I] ⋄ (I⌷A)←A[1] ⋄ A←¯2↓A ⋄ A,←A[I+⍳2]\n∇",
    "∇Z←I Peek V\nZ←V ⋄ Z[I]←Z[1] ⋄ Z[I+1]←A[I]\n∇",
    "∇Z←I Ask V\nZ←V ⋄ Z[I]←Z[1] ⋄ Z[2]←Z[(⎕NC 'A')+⎕NC 'V']\n∇",
    "∇Z←I Keep V;T\nZ←V ⋄ V←0 ⋄ T←I Set Z\n∇",
    "∇Z←I Find V\nZ←V ⋄ Z[I]←Z[1+50|+/{Z⍳Z[⍵]}¨⍳I]\n∇",
    "Inner←{0:0 ⋄ s←⍵ ⋄ (⍺⊃1⊃s)←1⊃2⊃s ⋄ s}",
    "Fields←{0:0 ⋄ (p q)←⍵ ⋄ p←⍺ Push p ⋄ q[⍺]←q[1] ⋄ p q}",
    "Field←{0:0 ⋄ s←⍵ ⋄ (1⊃⍺⊃s)←9 ⋄ s}",
};

static Text random_update(void)
{
    static const char *const names[] = {"Set",   "Swap", "Top",  "Front", "Turn", "Both",
                                        "Fail",  "Many", "Deep", "Loop",  "Push", "Peek",
                                        "Guard", "Ask",  "Keep", "Find"};
    static const char *const others[] = {"B←A",
                                         "B←1↓A",
                                         "B←⌽A",
                                         "N←(⌽A)(⌽B)",
                                         "N←A A",
                                         "N←(1↓A)B",
                                         "A←1⊃N",
                                         "(2⊃N)←3 Set 2⊃N",
                                         "N[1]←⊂3 Top 1⊃N",
                                         "N[1]←⊂3 Fail 2⊃N",
                                         "N[2]←⊂3 Loop 1⊃N",
                                         "{0:0 ⋄ s←⍵ ⋄ t←1⊃s ⋄ t[2]←t[3] ⋄ s[2]←⊂t ⋄ s}⌽¨N",
                                         "N←3 Inner N",
                                         "N←4 Fields N",
                                         "N←2 Inner 5 Fields N",
                                         "A←7 Field A",
                                         "A←{⌽⍵}@2 5⊢A",
                                         "A←A[4](⊣@2)A",
                                         "(A B)←2 Fields A B",
                                         "(1⊃N)←(¯1↓1⊃N),A[2]",
                                         "(2⊃N)←B[3]@1⊢2⊃N",
                                         "A←((¯1↓A),A[1])⊣A",
                                         "(A≡3 Set A),A≡(¯1↓A),A[1]",
                                         "↑{0:0 ⋄ r←⎕NS '' ⋄ r.v←⌽⍵ ⋄ r.v←(¯2↓r.v),⍵[1] ⋄ ⊂r.v}A",
                                         "↑{0:0 ⋄ r←⎕NS '' ⋄ r.v←⍵ ⋄ r.v←⍵[1]@2⊢r.v ⋄ ⊂r.v}A"};
    const char *first = PICK(names);
    const char *second = PICK(names);
    size_t i = 1 + random_below(random_below(4) ? 6 : 40);

    switch (random_below(8)) {
    case 0:
        return text_of("A←3 %s %zu %s A", second, i, first);
    case 1:
        return text_of("B←%zu %s A", i, first);
    case 2:
        return text_of("(A B)←(%zu %s A)(2 %s B)", i, first, second);
    case 3:
    case 4:
        return text_of("A←%zu %s A", i, first);
    default:
        return text_of("%s", PICK(others));
    }
}

START_TEST(updates_of_arguments_agree_with_the_plain_path)
{
    static const char *const arrays[] = {"0.5+⍳2300", "100000×⍳4600", "(⍳1200),¨1", "0J1+⍳1200",
                                         "⎕UCS 70000+⍳4600"};
    Pair pair;
    int failures = 0;
    int rounds = 400;

    pair_open(&pair);
    for (size_t i = 0; i < COUNT_OF(updaters); i++)
        pair_run(&pair, updaters[i]);
    for (int round = 0; round < rounds; round++) {
        if (round % 20 == 0)
            pair_run(&pair, text_of("A←%s ⋄ B←⌽A ⋄ N←(⌽B)(⌽A)", PICK(arrays)).text);
        failures += check_statement(&pair, random_update().text);
    }
    ck_assert_int_lt(failures, rounds / 3);
    pair_close(&pair);
}
END_TEST

START_TEST(updates_of_arguments_leave_the_items_where_they_are)
{
    static const char *const statements[] = {"A←3 Set A",       "A←3 Swap A", "A←3 Top A",
                                             "A←9 Many A",      "A←9 Loop A", "A←3 Push A",
                                             "A←2 Set 3 Top A", "A←{⍵+1}@3⊢A"};
    Trial trial;

    trial_open(&trial);
    for (size_t i = 0; i < COUNT_OF(updaters); i++)
        trial_run(&trial, updaters[i]);
    trial_run(&trial, "A←0.5+⍳20000 ⋄ A←¯10↓A");
    const void *items = cell_view(place_in(&trial, "A")).ravel;
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        ck_assert_str_eq(trial_run(&trial, statements[i]), "");
        ck_assert_msg(cell_view(place_in(&trial, "A")).ravel == items, "%s", statements[i]);
    }
    trial_close(&trial);
}
END_TEST

/* With no room for a second copy of any array, a statement that made one would be WS FULL. */
START_TEST(small_reads_and_updates_copy_nothing)
{
    static const char *const statements[] = {"(5⌷V)←1",       "(↑V)←1",
                                             "(¯2↑V)←1 2",    "((,M)[7])←1",
                                             "(1 1⍉M)←0",     "((1⊃N)[7])←1",
                                             "(7⊃1⊃N)←1",     "((⊃N[1])[7])←1",
                                             "(3↑⌽1⊃N)+←1",   "V[1 1 2]+←1",
                                             "M[2;]×←2",      "X←⍴,M",
                                             "X←(,⍉M)[7]",    "X←↑⌽V",
                                             "X←3↑40000↓V",   "X←M[;3][7]",
                                             "X←(V,'a')[7]",  "X←≢5⌽V",
                                             "V←1↓V",         "V←(¯2↓V),1",
                                             "V←0,1↓V",       "V,←1",
                                             "V←0@7⊢V",       "X←(↑⌽)V",
                                             "(5↑59990↓V)←0", "(3↑¨M[1;1 2])←0",
                                             "N[⊂1 7]+←1",    "{V[⍵]←0 ⋄ V,←⍵ ⋄ 0:0}7",
                                             "X←↑V↓⍨40000",   "X←(35000↓V)⍳0",
                                             "M←1 0↓M",       "V←{¯1↓⍵}V",
                                             "V←V{⍺,⍵}1",     "(1⊃N)←¯1↓1⊃N",
                                             "(1⊃N),←1",      "(1⊃N)←(¯1↓1⊃N),1"};
    Trial trial;
    Heap *heap = &trial.session.apl.engine.heap;

    trial_open(&trial);
    trial_run(&trial, "V←0.5+⍳60000 ⋄ M←300 200⍴V+1 ⋄ N←(V+2) 0");
    heap_trim(heap);
    heap->limit = heap->held + 140000;
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        ck_assert_str_eq(trial_run(&trial, statements[i]), "");
    trial_close(&trial);
}
END_TEST

SUITE(updates)
{
    tcase_add_test(tests, updates_agree_with_the_plain_path);
    tcase_add_test(tests, updates_of_arguments_agree_with_the_plain_path);
    tcase_add_test(tests, updates_of_arguments_leave_the_items_where_they_are);
    tcase_add_test(tests, small_reads_and_updates_copy_nothing);
}
