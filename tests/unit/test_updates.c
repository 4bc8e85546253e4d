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

START_TEST(updates_agree_with_the_plain_path)
{
    Pair pair;
    int failures = 0;
    int rounds = 1500;

    trial_open(&pair.quick);
    trial_open(&pair.plain);
    pair.plain.session.apl.plain = true;
    for (int round = 0; round < rounds; round++) {
        if (round % 15 == 0)
            start_again(&pair);
        Text statement = random_statement(&pair);
        OWNED Cell actual = run_despite_failures(&pair, statement.text);
        OWNED Cell expected = trial_value(&pair.plain, statement.text);
        bool are_silent = cell_is_none(&actual) && cell_is_none(&expected);
        if (!are_silent && !same_value(&actual, &expected))
            ck_abort_msg("%s differs in round %d", statement.text, round);
        assert_same_variables(&pair, statement.text);
        renew_plain_variables(&pair);
        failures += cell_failed(&expected);
    }
    ck_assert_int_lt(failures, rounds / 2);
    trial_close(&pair.quick);
    trial_close(&pair.plain);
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
    tcase_add_test(tests, small_reads_and_updates_copy_nothing);
}
