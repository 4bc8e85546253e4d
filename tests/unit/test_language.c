/* test_language.c: neither storage, nor the kernel set, nor fusion and the evaluator's short cuts
 * may change an answer. */
#include "trial.h"

#include <math.h>
#include <stdlib.h>

#include "kernel/kernel.h"

static bool near_scalar(const Cell *a, const Cell *b)
{
    if (!cell_is_number(a) || !cell_is_number(b) || (cell_is_integer(a) && cell_is_integer(b)))
        return cell_identical(a, b);
    return cabs(cell_complex_of(a) - cell_complex_of(b)) <= 1e-9 * (1 + cabs(cell_complex_of(a)));
}

/* As same_value, but for the rounding that sums and transcendentals are allowed. */
static bool near_value(const Cell *a, const Cell *b)
{
    if (same_value(a, b))
        return true;
    if (cell_failed(a) || cell_failed(b))
        return false;
    if (cell_is_simple_scalar(a) || cell_is_simple_scalar(b))
        return near_scalar(a, b);
    View left = cell_view(a);
    View right = cell_view(b);
    bool near = left.count && same_shape(&left, &right);
    for (size_t i = 0; near && i < left.count; i++) {
        OWNED Cell x = view_item(engine, &left, i);
        OWNED Cell y = view_item(engine, &right, i);
        near = near_value(&x, &y);
    }
    return near;
}

#define PICK(list) (list)[random_below(COUNT_OF(list))]

static const char *const scalars[] = {"+", "-", "×", "÷", "⌈", "⌊", "|", "<", "≤", "=", "≥",
                                      ">", "≠", "∧", "∨", "⍲", "⍱", "*", "⍟", "○", "!"};
static const char *const others[] = {"~", "⍴", ",", "⍪", "⌽", "⊖",  "⍉", "↑",  "↓",  "⊂", "⊃", "⌷",
                                     "≡", "≢", "⍳", "⍸", "∊", "⍷",  "∪", "∩",  "⍋",  "⍒", "⊤", "⊥",
                                     "⍕", "⊢", "⊣", "/", "⌿", "\\", "⍀", "⊤∧", "⊤≠", "⌹", "∘"};
/* f and g stand for functions. */
static const char *const forms[] = {
    "fB",    "AfB",   "AfB",  "AfB",       "f[1]B",      "Af[1]B",  "Af[2]B",     "s/B",
    "s⌿B",   "s\\B",  "s⍀B",  "2s/B",      "¯3s⌿B",      "A∘.sB",   "As.sB",      "f¨B",
    "Af¨B",  "Af⍨B",  "f⍨B",  "(f⍤1)B",    "A(f⍤0 1)B",  "B[A]",    "B[A;]",      "(f⍣2)B",
    "B[⍋B]", "A/⍳⍴B", "⌊A÷B", "B⊣B[A]←↑A", "B⊣(A/B)←↑A", "B⊣B←B,A", "B⊣(A⊃B)←⊂A",
};

static void write_form(char *text)
{
    for (const char *at = PICK(forms); *at; at++)
        if (*at == 's' || *at == 'f')
            text = stpcpy(text, *at == 's' || random_below(3) == 0 ? PICK(scalars) : PICK(others));
        else
            *text++ = *at;
    *text = '\0';
}

static Shape random_shape(void)
{
    Shape shape = {(int)random_below(4)};

    for (int i = 0; i < shape.rank; i++)
        shape.axis[i] = shape.rank == 1 && random_below(2) ? random_length(140) : random_below(5);
    return shape;
}

/* Of six kinds: two of bits, then indices, signed integers, halves and letters. */
static Cell small_item(size_t kind)
{
    static const size_t varieties[] = {2, 2, 4, 9, 9, 9};
    int64_t n = (int64_t)random_below(varieties[kind]);

    if (kind < 3)
        return cell_integer(n);
    if (kind == 3)
        return cell_integer(n - 4);
    return kind == 4 ? cell_float((double)n / 2) : cell_character('a' + n);
}

/* Booleans, small counts, small integers, halves or letters, in the narrowest type. */
static Cell small_array(const Shape *shape)
{
    size_t kind = random_below(6);
    Cell z = array_new(engine, RPT_CELLS, shape);

    for (size_t i = 0; i < shape_count(shape); i++)
        ravel_store(ravel_to_fill(&z), RPT_CELLS, i, small_item(kind));
    return array_done(engine, z);
}

static Cell stored_at_random(const Cell *array)
{
    RavelType narrowest = cell_view(array).type;
    RavelType type = narrowest + random_below(RPT_COUNT - narrowest);

    if (type_is_character(type) != type_is_character(narrowest))
        type = RPT_CELLS;
    if (cell_is_simple_scalar(array))
        return cell_is_integer(array) && type == RPT_FLOAT64 ? cell_float(cell_real_of(array))
                                                             : cell_share(array);
    return array_converted(engine, cell_share(array), type);
}

static void choose_any_kernels(void)
{
    do
        kernel_set = wide_kernel_set = random_below(KERNEL_SET_COUNT);
    while (!kernel_set_available(kernel_set));
}

/* Whether floats keep every integer in the array, so that they can be asked for the same answer. */
static bool is_safe_as_floats(const Cell *array)
{
    View b = cell_view(array);
    bool safe = true;

    for (size_t i = 0; safe && i < b.count; i++) {
        OWNED Cell item = view_item(engine, &b, i);
        safe = cell_is_simple_scalar(&item)
                   ? !cell_is_number(&item) || cabs(cell_complex_of(&item)) < 1e10
                   : is_safe_as_floats(&item);
    }
    return safe;
}

START_TEST(storage_changes_no_answer)
{
    Trial trial;
    char text[80];

    trial_open(&trial);
    for (int round = 0; round < 60000; round++) {
        Shape shape = random_shape();
        OWNED Cell b = small_array(&shape);
        if (random_below(3))
            shape = random_below(2) ? random_shape() : (Shape){1, {shape.axis[0]}};
        OWNED Cell a = small_array(&shape);
        write_form(text);
        trial.session.apl.engine.heap.limit = 4 << 20;
        trial.session.apl.engine.io = (int)random_below(2);
        trial_assign(&trial, "A", cell_share(&a));
        trial_assign(&trial, "B", cell_share(&b));
        OWNED Cell expected = trial_value(&trial, text);
        for (int variant = 0; variant < 4 && !failed_with(&expected, WS_FULL); variant++) {
            choose_any_kernels();
            trial_assign(&trial, "A", stored_at_random(&a));
            trial_assign(&trial, "B", stored_at_random(&b));

            OWNED Cell actual = trial_value(&trial, text);

            if (near_value(&actual, &expected) || failed_with(&actual, WS_FULL) ||
                (!cell_failed(&expected) && !is_safe_as_floats(&expected)))
                continue;
            ck_abort_msg("%s differs with ⎕IO=%d, %s kernels and\n%.900s", text,
                         trial.session.apl.engine.io, kernel_set_name(kernel_set),
                         trial_run(&trial, "(⎕RPT A)(⎕RPT B) ⋄ 2 ⎕TF 'A' ⋄ 2 ⎕TF 'B'"));
        }
    }
    trial_close(&trial);
}

static char *write_tree(char *text, int depth)
{
    static const char *const leaves[] = {"P", "Q", "I", "J",  "L",   "F", "G",
                                         "C", "2", "0", "¯3", "0.5", "K"};
    static const char *const exact[] = {"+", "-", "×", "+", "-", "×", "÷", "⌈",
                                        "⌊", "|", "<", "≤", "=", "≠", "∧", "∨"};
    static const char *const monadic[] = {"-", "|", "~", "×", "⌊", "⌈", "÷"};

    if (depth == 0 || random_below(5) == 0)
        return stpcpy(text, PICK(leaves));
    *text++ = '(';
    text = random_below(5) ? stpcpy(write_tree(text, depth - 1), PICK(exact))
                           : stpcpy(text, PICK(monadic));
    return stpcpy(write_tree(text, depth - 1), ")");
}

/* The last items overflow, divide by zero or are no Booleans, so that late blocks fail. */
static const char *const operands[] = {
    "⎕RL←1 ⋄ P←1=?S⍴2 ⋄ Q←1=?S⍴9 ⋄ I←¯50+?S⍴100 ⋄ J←?S⍴100000 ⋄ L←?S⍴1E12 ⋄ F←(?S⍴1000)÷8 ⋄ G←F-60 "
    "⋄ C←I+0J1×P ⋄ K←7",
    "(¯1↑,Q)←2 ⋄ (¯1↑,L)←9223372036854775807 ⋄ (¯2↑,F)←1E308 0 ⋄ (¯1↑,J)←0",
};

START_TEST(fusion_and_short_cuts_change_no_answer)
{
    static const char *const shapes[] = {"S←⍬", "S←3", "S←9001", "S←70 131", "S←3001 3"};
    static const char *const closers[] = {
        "", "", "", "+/", "⌈/", "⌊⌿", "∧/", "+⌿", "≠/", "P/", "(I>J÷2000)/", "1↓¯2↓", "¯1 2↓3 ¯1↓"};
    Trial quick, plain;
    char text[2000];

    trial_open(&quick);
    trial_open(&plain);
    plain.session.apl.plain = true;
    for (size_t round = 0; round < 3000; round++) {
        const char *setup[] = {shapes[round / 600], operands[0],
                               round / 300 % 2 ? operands[1] : " "};
        for (size_t i = 0; round % 300 == 0 && i < 2 * COUNT_OF(setup); i++)
            ck_assert_str_eq(trial_run(i % 2 ? &plain : &quick, setup[i / 2]), "");
        write_tree(stpcpy(text, PICK(closers)), 1 + (int)random_below(3));
        OWNED Cell expected = trial_value(&plain, text);
        OWNED Cell actual = trial_value(&quick, text);
        bool sums = *text == '+';
        ck_assert_msg(sums ? near_value(&actual, &expected) : same_value(&actual, &expected),
                      "%s differs in round %zu", text, round);
    }
    trial_close(&quick);
    trial_close(&plain);
}

SUITE(language)
{
    tcase_add_test(tests, storage_changes_no_answer);
    add_test_on_each_set(tests, fusion_and_short_cuts_change_no_answer);
}
