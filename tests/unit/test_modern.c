/* test_modern.c: key, stencil, at, and Dyalog's primitives. Each is held to a plain definition in
 * APL, on random arrays of every ravel type. */
#include "trial.h"

enum { ROUNDS = 60 };

/* Two expressions that must have the same value. */
typedef struct {
    const char *phrase, *definition;
} Law;

static Trial trial;

static void open_trial(void)
{
    trial_open(&trial);
    trial.session.apl.dialect = DIALECT_DYALOG;
    trial_assign(&trial, "seed", cell_integer((int64_t)random_below(INT32_MAX) + 1));
    ck_assert_str_eq(trial_run(&trial, "⎕CT←0 ⋄ ⎕RL←seed\n"), "");
}

/* M and N are matrices of one width whose rows repeat, V is a vector whose items do, and B is a
 * mask as long as V. None is empty. */
static void draw_arrays(void)
{
    RavelType type = (RavelType)random_below(RPT_COUNT);
    size_t n = 1 + random_length(150);

    trial_assign(&trial, "n", cell_integer((int64_t)n));
    trial_assign(&trial, "rows", random_array(type, &(Shape){2, {9, 1 + random_below(12)}}));
    trial_assign(&trial, "B", random_vector(RPT_BOOL, n));
    trial_assign(&trial, "origin", cell_integer((int64_t)random_below(2)));
    const char *source = "⎕IO←origin ⋄ M←rows[?n⍴6;] ⋄ N←rows[?20⍴9;] ⋄ V←(,rows)[?n⍴9]\n";
    ck_assert_str_eq(trial_run(&trial, source), "");
}

static void check_laws(const Law *laws, size_t count)
{
    open_trial();
    for (int round = 0; round < ROUNDS; round++) {
        draw_arrays();
        for (size_t i = 0; i < count; i++) {
            OWNED Cell actual = trial_value(&trial, laws[i].phrase);
            OWNED Cell expected = trial_value(&trial, laws[i].definition);
            ck_assert_msg(!cell_failed(&expected), "%s fails", laws[i].definition);
            ck_assert_msg(same_value(&actual, &expected), "%s is not %s in round %d",
                          laws[i].phrase, laws[i].definition, round);
        }
    }
    trial_close(&trial);
}

START_TEST(searches_take_major_cells)
{
    static const Law laws[] = {
        {"M⍳N", "(↓M)⍳↓N"},
        {"M⍳N[⎕IO;]", "(↓M)⍳⊂N[⎕IO;]"},
        {"≠M", "≠↓M"},
        {"∪M", "↑∪↓M"},
        {"M[⍋M;]⍸N", "(⎕IO-1)++/(↓N)∘.{⎕IO=⊃⍋⍵ ⍺}↓M"},
        {"V∪,N", "V,(~(,N)∊V)/,N"},
    };
    check_laws(laws, COUNT_OF(laws));
}
END_TEST

/* A second column sends the words through the merge sort alone. */
START_TEST(words_are_graded_as_in_a_dictionary)
{
    static const Law laws[] = {
        {"⍋W←((?n⍴1+⊃⌽⍴M)-⎕IO)↓¨↓M", "⍋W,[⎕IO+0.5]0"},
        {"⍒W", "⍒W,[⎕IO+0.5]0"},
        {"⍋W←W,(⊂n⍴⊃W),V", "⍋W,[⎕IO+0.5]0"},
        {"⍋↓M", "⍋M"},
    };
    check_laws(laws, COUNT_OF(laws));
}
END_TEST

START_TEST(key_groups_by_first_appearance)
{
    static const Law laws[] = {
        {"{⊂⍵}⌸V", "{⍸V∊⊂⍵}¨∪V"},         {"{⍺}⌸M", "∪M"},
        {"M{⊂⍵}⌸V", "{((↓M)∊⊂⍵)/V}¨∪↓M"}, {"B{⊂⍵}⌸M", "{(B=⍵)⌿M}¨∪B"},
        {"V{+/⍵}⌸B", "{+/B∧V∊⊂⍵}¨∪V"},
    };
    check_laws(laws, COUNT_OF(laws));
}
END_TEST

START_TEST(stencil_cuts_padded_windows)
{
    static const Law laws[] = {
        {"({⊂⍵}⌺3)V,V", "{3↑(⍵-⎕IO)↓(2+2×n)↑(¯1-2×n)↑V,V}¨⍳2×n"},
        {"({⍺}⌺5)⍳n+4", "⍪2 1,(n⍴0),¯1 ¯2"},
        {"({⊂⍵}⌺3 5)P←N,N,N,N", "{3 5↑(⍵-⎕IO)↓(2 4+⍴P)↑(¯1 ¯2-⍴P)↑P}¨⍳⍴P"},
        {"({⊂⍵}⌺(⍪2 3))N", "{2↑(3×⍵-⎕IO)↓N}¨⍳7"},
    };
    check_laws(laws, COUNT_OF(laws));
}
END_TEST

START_TEST(at_is_an_assignment)
{
    static const Law laws[] = {
        {"('x'@{B})V", "Z⊣Z[⍸B]←'x'⊣Z←V"},
        {"(⌽@{B})V", "Z⊣Z[⍸B]←⌽B/V⊣Z←V"},
        {"(⊖@(⍸B))M", "Z⊣Z[⍸B;]←⊖B⌿M⊣Z←M"},
        {"(0.5@{(⍴⍵)⍴B})M", "(⍴M)⍴Z⊣Z[⍸(⍴Z)⍴B]←0.5⊣Z←,M"},
        {"(0.5@(⍸(⍴M)⍴B))M", "(0.5@{(⍴⍵)⍴B})M"},
        {"M[⌽⍳⍴M]", "⌽M"},
        {"(↓M)[⊖⍳⍴M]", "⊖M"},
    };
    check_laws(laws, COUNT_OF(laws));
}
END_TEST

START_TEST(pieces_start_at_dividers)
{
    static const Law laws[] = {
        {"(1,B)⊂V", "{(⍵=+\\n↑1,B)/V}¨(1-⎕IO)+⍳1++/B"},
        {"(1,B)⊂[⎕IO]M", "{(⍵=+\\n↑1,B)⌿M}¨(1-⎕IO)+⍳1++/B"},
        {"↑↓M", "M"},
        {"↓[⎕IO]M", "↓⍉M"},
    };
    check_laws(laws, COUNT_OF(laws));
}
END_TEST

SUITE(modern)
{
    tcase_add_test(tests, searches_take_major_cells);
    tcase_add_test(tests, words_are_graded_as_in_a_dictionary);
    tcase_add_test(tests, key_groups_by_first_appearance);
    tcase_add_test(tests, stencil_cuts_padded_windows);
    tcase_add_test(tests, at_is_an_assignment);
    tcase_add_test(tests, pieces_start_at_dividers);
}
