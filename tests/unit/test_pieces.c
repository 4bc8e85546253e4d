/* test_pieces.c: a piece is the vector that vector_slice would give, and behaves as that does. */
#include "search/search.h"
#include "structure/structure.h"
#include "support.h"
#include "trial.h"
#include "value/pieces.h"

enum { ROUNDS = 300, MOST_PIECES = 400 };

/* A vector, and the lengths that it is to be cut into. */
typedef struct {
    Cell items;
    uint32_t lengths[MOST_PIECES];
    size_t n;
} Ragged;

static void ragged_release(Ragged *ragged)
{
    cell_release(&ragged->items);
}
#define RAGGED __attribute__((cleanup(ragged_release))) Ragged

static Ragged random_ragged(RavelType type)
{
    static const size_t bounds[] = {2, 5, 18, 40, LONGEST_PIECE + 1, LONGEST_PIECE + 9};
    size_t bound = bounds[random_below(COUNT_OF(bounds))];
    Ragged ragged = {.n = 1 + random_below(bound > 20 ? 30 : MOST_PIECES)};
    size_t total = 0;

    for (size_t i = 0; i < ragged.n; i++) {
        ragged.lengths[i] = (uint32_t)random_below(bound);
        total += ragged.lengths[i];
    }
    ragged.items = random_vector(type, total);
    return ragged;
}

static Cell cut_up(const Ragged *ragged)
{
    View items = cell_view(&ragged->items);
    Cell z = vector_new(engine, RPT_CELLS, ragged->n);
    Cell outcome = pieces_cut(engine, ravel_to_fill(&z), &items, ragged->lengths, 1, ragged->n);

    ck_assert(!cell_failed(&outcome));
    return z;
}

START_TEST(cutting_gives_slices_and_joining_undoes_it)
{
    for (int round = 0; round < ROUNDS; round++) {
        RAGGED ragged = random_ragged(random_below(RPT_CELLS));
        OWNED Cell cut = cut_up(&ragged);
        View items = cell_view(&ragged.items);
        const Cell *pieces = cell_view(&cut).ravel;

        for (size_t i = 0, at = 0; i < ragged.n; at += ragged.lengths[i], i++) {
            size_t from = random_below(ragged.lengths[i] + 1);
            size_t rest = ragged.lengths[i] - from;
            assert_same(cell_share(&pieces[i]),
                        vector_slice(engine, &items, at, ragged.lengths[i]));
            assert_same(piece_of_vector(engine, &pieces[i], from, rest),
                        vector_slice(engine, &items, at + from, rest));
        }
        assert_same(pieces_joined(engine, pieces, ragged.n, items.count),
                    cell_share(&ragged.items));
    }
}
END_TEST

START_TEST(pairs_are_catenated_and_compared_as_vectors_are)
{
    for (int round = 0; round < ROUNDS; round++) {
        RAGGED ragged = random_ragged(random_below(RPT_CELLS));
        OWNED Cell cut = cut_up(&ragged);
        OWNED Cell again = cut_up(&ragged);
        const Cell *pieces = cell_view(&cut).ravel;
        const Cell *copies = cell_view(&again).ravel;
        Cell pairs[MOST_PIECES];
        size_t made = pieces_paired(engine, pairs, pieces, 1, copies + 1, 1, ragged.n - 1);

        for (size_t i = 0; i < made; i++)
            assert_same(pairs[i],
                        catenate(engine, NULL, cell_share(&pieces[i]), cell_share(&copies[i + 1])));
        for (size_t i = 0; i < ragged.n; i++) {
            const Cell *other = &copies[random_below(ragged.n)];
            if (are_kindred_pieces(&pieces[i], other))
                ck_assert(are_identical_pieces(&pieces[i], other) == same_value(&pieces[i], other));
        }
    }
}
END_TEST

/* In each line X is a piece in one run, and an array with a header in the other. */
START_TEST(a_piece_changes_as_any_vector_does)
{
    static const char *const changes[] = {
        "X[1]←0.5", "X←X,X",   "X←1↓X",     "X+←1",    "(1↑X)←'a'", "X←⌽X",        "X←2 2⍴X",
        "X←X∪7",    "X←X⍳X",   "X←X[⍋X]",   "X←+\\X",  "X←¯1↓X,3",  "X←(X=↑X)/X",  "X←(X=X)\\X",
        "X←⍕X",     "X←,[1]X", "X←(X∊X)⊂X", "X←200↑X", "X←⍉⍪X",     "((X=↑X)/X)←9"};
    static const char *const items[] = {"¯1+?2 9⍴2", "?2 9⍴50", "0.5+?2 127⍴900", "?2 70⍴1E9"};
    Trial trial;
    char line[256];

    trial_open(&trial);
    for (size_t i = 0; i < COUNT_OF(changes) * COUNT_OF(items); i++) {
        const char *change = changes[i / COUNT_OF(items)];
        snprintf(line, sizeof line, "M←%s ⋄ P←⊂[2]M ⋄ X←↑P ⋄ %s ⋄ Y←X ⋄ X←M[1;] ⋄ %s\n(X≡Y),M≡⊃P\n",
                 items[i % COUNT_OF(items)], change, change);
        ck_assert_msg(strcmp(trial_run(&trial, line), "1 1\n") == 0, "%s", line);
    }
    trial_close(&trial);
}
END_TEST

/* Apart gives each vector a header of its own. */
START_TEST(pieces_give_what_vectors_with_headers_give)
{
    static const char *const phrases[] = {
        "+/¨X",  "-/¨X", "⌈/¨X",    "⌊⌿¨X",       "×/¨X",      "⌽¨X",    "⊃X",     "⊃2 20⍴X",
        "∊X",    "∊⌽X",  "3↑¨X",    "¯3↑¨X",      "2↓¨X",      "X,¨X",   "X,¨≢¨X", "1,¨X",
        "X≡¨⌽X", "X⍳⌽X", "∪X",      "X-⌽¨X",      "X×≢¨X",     "X≡⌽⌽X",  "X≡Y",    "X≡1⌽Y",
        "↑¨X",   "⍴¨X",  "X≡¨⊂1 1", "∊X 0.5 X",   "∊X 'a'",    "∨/¨X>1", "∧/¨X>1", "≠/¨X>1",
        "X∊1↓X", "≠X",   "1⌽¨X",    "(≢¨X)⍴¨↑¨X", "(≢¨X)/¨↑¨X"};
    static const char *const items[] = {"¯1+?N⍴2",  "¯2+?N⍴4",   "300×?N⍴3",
                                        "1E5×?N⍴3", "0.25×?N⍴9", "1E12×?N⍴3"};
    Trial trial;
    char line[256];

    trial_open(&trial);
    trial_run(&trial, "∇Z←Apart B;I\nZ←B ⋄ I←0\nL:→((≢B)<I←I+1)/0\nZ[I]←⊂(I⊃B)[⍳⍴I⊃B] ⋄ →L\n∇\n");
    for (int round = 0; round < ROUNDS / 3; round++) {
        snprintf(
            line, sizeof line, "⎕RL←%zu ⋄ N←+/L←?%zu⍴%zu ⋄ P←%zu↓¨(L/⍳⍴L)⊂%s ⋄ Q←Apart P ⋄ Y←0+P\n",
            1 + random_below(1 << 30), 8 + random_below(200), 1 + random_below(round % 2 ? 6 : 40),
            random_below(2), items[random_below(COUNT_OF(items))]);
        ck_assert_str_eq(trial_run(&trial, line), "");
        for (size_t i = 0; i < COUNT_OF(phrases); i++) {
            trial_run(&trial, "X←P\n");
            OWNED Cell actual = trial_value(&trial, phrases[i]);
            trial_run(&trial, "X←Q\n");
            OWNED Cell expected = trial_value(&trial, phrases[i]);
            ck_assert_msg(same_value(&actual, &expected), "%s after %s", phrases[i], line);
        }
    }
    trial_close(&trial);
}
END_TEST

/* A defined operator in the way makes the reduction follow its definition. */
START_TEST(reductions_of_arrays_and_into_arrays_follow_their_definitions)
{
    static const char *const functions[] = {"+", "-", "⌈", "×", "=", "∨"};
    static const char *const items[] = {"¯1+?S⍴2", "¯2+?S⍴4", "0.25×?S⍴9"};
    Trial trial;
    char line[256];

    trial_open(&trial);
    trial_run(&trial, "∇Z←A (F LOOP) B\n→2\nZ←A F B\n∇\n");
    for (int round = 0; round < ROUNDS / 3; round++) {
        const char *f = functions[random_below(COUNT_OF(functions))];
        snprintf(line, sizeof line,
                 "S←%zu %zu ⋄ M←%s ⋄ X←⊂[2]M\n((%s/X)≡%sLOOP/X),((,/M)≡,LOOP/M),(2,/M)≡2,LOOP/M\n",
                 2 + random_below(12), 2 + random_below(90), items[random_below(COUNT_OF(items))],
                 f, f);
        ck_assert_msg(strcmp(trial_run(&trial, line), "1 1 1\n") == 0, "%s", line);
    }
    trial_close(&trial);
}
END_TEST

SUITE(pieces)
{
    tcase_add_test(tests, cutting_gives_slices_and_joining_undoes_it);
    tcase_add_test(tests, pairs_are_catenated_and_compared_as_vectors_are);
    tcase_add_test(tests, a_piece_changes_as_any_vector_does);
    tcase_add_test(tests, reductions_of_arrays_and_into_arrays_follow_their_definitions);
    tcase_add_test(tests, pieces_give_what_vectors_with_headers_give);
}
