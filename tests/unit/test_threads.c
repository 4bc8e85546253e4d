/* test_threads.c: the pool's contract, and that no number of threads changes an answer. */
#include "trial.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/ravel-apl.h"
#include "value/threads.h"

enum { LOWERED_WORK = 256 };

static void use_threads(int count)
{
    least_shared_work = LOWERED_WORK;
    set_thread_count(count);
}

typedef struct {
    uint8_t visits[5000];
    atomic_bool is_running[MOST_THREADS];
    size_t fails_from; /* Every third chunk fails, from this one on. */
} Visits;

static bool visit(void *context, Chunk chunk)
{
    Visits *v = context;

    if (atomic_exchange(&v->is_running[chunk.thread], true))
        abort();
    for (size_t i = chunk.at; i < chunk.at + chunk.n; i++)
        v->visits[i]++;
    sched_yield();
    v->is_running[chunk.thread] = false;
    return chunk.index < v->fails_from || (chunk.index - v->fails_from) % 3 != 0;
}

START_TEST(chunks_run_once_each_up_to_the_first_failure)
{
    for (int round = 0; round < 60; round++) {
        use_threads(1 + (int)random_below(9));
        Visits v = {.fails_from = random_below(2 * MOST_CHUNKS)};
        size_t count = 1 + random_below(sizeof v.visits);
        Split split = split_work(count, random_below(40000), 1 + random_below(8));

        size_t failure = share_until_failure(engine, split, visit, &v);
        ck_assert_uint_eq(failure, min_size(v.fails_from, split.chunks));
        size_t done = min_size(failure * split.grain, count);
        size_t wrong = 0;
        for (size_t i = 0; i < sizeof v.visits; i++)
            wrong += i < done ? v.visits[i] != 1 : v.visits[i] > (i < count);
        ck_assert_uint_eq(wrong, 0);
    }
}
END_TEST

START_TEST(an_interrupt_stops_a_job)
{
    Visits v = {.fails_from = SIZE_MAX};

    use_threads(3);
    engine->interrupted = true;
    ck_assert(!share_out(engine, split_work(sizeof v.visits, 40000, 1), visit, &v));
    ck_assert_ptr_null(memchr(v.visits, 1, sizeof v.visits));
}
END_TEST

/* No chunk ends until all have begun, which takes a thread for each. */
static bool meet(void *barrier, Chunk chunk)
{
    (void)chunk;
    pthread_barrier_wait(barrier);
    return true;
}

static bool threads_meet(int count)
{
    pthread_barrier_t barrier;

    use_threads(count);
    pthread_barrier_init(&barrier, NULL, count);
    return share_out(engine, (Split){count, 1, count, count}, meet, &barrier);
}

START_TEST(workers_join_in_even_after_sleeping)
{
    ck_assert(threads_meet(4));
    usleep(20000);
    ck_assert(threads_meet(7));
}
END_TEST

START_TEST(a_forked_child_has_workers_of_its_own)
{
    int status = 0;

    ck_assert(threads_meet(4));
    pid_t child = fork();
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(60);
        _exit(threads_meet(4) ? 0 : 1);
    }
    waitpid(child, &status, 0);
    ck_assert_int_eq(status, 0);
}
END_TEST

static void *sum_in_own_interpreter(void *right_answers)
{
    Apl *apl = apl_open();

    for (int round = 0; round < 50; round++) {
        int64_t sum = 0;
        AplValue *value = apl_eval(apl, "X←⌽⍳9999 ⋄ +/2×X[⍋(2|X)+X]");
        apl_read(value, APL_INT64, &sum, 1);
        *(int *)right_answers += sum == 9999 * 10000;
        apl_release(value);
    }
    apl_close(apl);
    return NULL;
}

START_TEST(interpreters_may_run_at_once)
{
    pthread_t hosts[3];
    int right_answers[3] = {0};

    use_threads(3);
    for (int k = 0; k < 3; k++)
        ck_assert(pthread_create(&hosts[k], NULL, sum_in_own_interpreter, &right_answers[k]) == 0);
    for (int k = 0; k < 3; k++) {
        pthread_join(hosts[k], NULL);
        ck_assert_int_eq(right_answers[k], 50);
    }
}
END_TEST

/* N items of each kind, and matrices of R rows and C columns. `late` is 0 but for two items. */
static const char inputs[] =
    "p←1=?N⍴2 ⋄ s←¯50+?N⍴100 ⋄ i←?N⍴N ⋄ j←?N⍴N ⋄ h←?N⍴2000000000 ⋄ l←h×?N⍴1000000\n"
    "f←(?N⍴1E9)÷7E8 ⋄ g←¯0.5+(?N⍴1E9)÷1E9 ⋄ t←⎕UCS 900+?N⍴300 ⋄ late←(⍳N)∊?2⍴N\n"
    "w←(1+3|j)⍴¨⎕UCS 96+?N⍴26 ⋄ R←⌊N÷C ⋄ P←R C⍴p ⋄ S←R C⍴s ⋄ H←R C⍴h ⋄ F←R C⍴g\n"
    "Q←41 41⍴?1681⍴999 ⋄ u←(60⌊R)↑g\n";

/* clang-format off */
static const char *const phrases[] = {
    /* Scalar functions that overflow, fail or leave the reals part of the way, in place or not. */
    "f+g", "s<i", "p∧⌽p", "s×s", "h×h", "l×l", "⌊g×1E3", "*g", "1○⌽f", "f*g", "⍟⌽f-9×late", "97|h",
    "(⌽s)+127×late", "(⌽h)×⌽1+late×9", "(⌽l)×⌽1+late×1E9", "(⌽f)÷⌽~late", "(⌽g×~late)÷⌽~late",
    "(⌽0.5×h)×⌽2+late×1E4", "(⌽g)*0.5", "|⌽f+0J1×g", "(⌽p)≠⌽late", "t=⌽t",
    /* Chains. */
    "1+f×2+f×3+g", "(p×f)+(~p)×g", "(3×h)+5×i", "(i+late×h)×j+1", "(f>0.2)∧g<0", "1+f÷~late",
    "+/f×g", "-/f+*g", "+/s×i", "⌈/f-g", "⌊/h+i", "+/(f>0.5)∧g<0", "≠/s<i", "∧/0=late×i", "</g>0.49",
    "(g>0)/f×g+1", "+/F×F+1", "+⌿F×F+1",
    /* Reductions and scans. */
    "+/g", "-/g", "+/h", "+/l", "+/p", "⌈/g", "⌊/s", "+/F", "-/F", "⌈/H", "+/S", "+⌿F", "⌊⌿S",
    "+/3 N⍴g", "+/[2](⌊R÷3)3 C⍴g", "¯2-/h", "3+/g", "2</H", "+\\p", "+\\s", "+\\h",
    "+\\⌽l÷1", "⌈\\h", "⌊\\⌽s", "-\\s", "+\\F", "+\\P", "+\\S", "⌈\\H", "+⍀S",
    /* Products. */
    "(C↑g)∘.×R↑f", "(R↑i)∘.<C↑j", "(R↑p)∘.∧C↑p", "(R↑f)∘.*C↑g", "(R↑h)∘.×C↑h", "F+[1]R↑g", "F×⍤1⊢C↑f",
    "F+.×C 9⍴f", "F+.×C↑f", "S+.×C 5⍴s", "F⌊.+C 3⍴g", "P∨.∧C 7⍴p", "S+.=C 2⍴s", "⌹Q", "(41↑g)⌹Q",
    "⌹41 17↑Q", "(41 3⍴g)⌹41 17↑Q",
    /* Selecting and moving. */
    "p/f", "p/s", "late/h", "p/w", "p/⍳N", "(4|s)/h", "3/t", "f[i]", "s[j+N×late]", "F[?99⍴R;]", "⌽h",
    "⌽S", "⊖F", "⍉F", "⍉S", "⍉P", "2 3 1⍉(⌊R÷3)3 C⍴h", "H,H", "P,P", "1 1↓P", "¯1 ¯1↓H",
    /* Searching and sorting. */
    "i⍳j", "(7|i)⍳j", "i∊j", "s∊i", "∪i", "∪99|h", "∪999|h", "h⍳h[j],i", "l⍳l[j],h", "∪l[j]", "∪h[j]", "h∊h[j]",
    "f⍳f[j]×1+1E¯14×s", "f[j]⍳f", "∪f[j]", "(1+1E¯14×i)⍳1+1E¯14×j", "w⍳⌽w", "w∊9↑w", "t⍳⌽t",
    "w⍳w,⊂,1.5", "⍋h", "⍒g", "⍋l[j]", "⍋w", "⍋H", "h[⍋h]", "g[⍒g]", "f[⍋f]", "{⍵[⍋⍵]}h×late",
    "{⍵[⍋⍵]}l×s>40", "{⍵[⍋⍵]}2*i÷N÷900",
    /* Lifted operators. */
    "+/⍤1⊢F", "{+/*⍵}⍤1⊢F", "{⍵[⍋⍵]}⍤1⊢H", "(9|i){+/⍵}⌸g", "{1○⍵}¨g", "u∘.{⍺×*⍵}u",
};
/* clang-format on */

/* The same bits in the same type, or the same error with the same particulars. */
static void check_phrase(Trial *trial, const char *phrase, int threads)
{
    char *particulars = trial->session.apl.engine.particulars;
    char expected_particulars[PARTICULARS_BYTES];
    uint64_t seed = trial->session.apl.engine.rl;

    use_threads(1);
    OWNED Cell expected = trial_value(trial, phrase);
    memcpy(expected_particulars, particulars, PARTICULARS_BYTES);
    use_threads(threads);
    trial->session.apl.engine.rl = seed;
    OWNED Cell actual = trial_value(trial, phrase);

    ck_assert_msg(same_value(&actual, &expected), "%s differs on %d threads", phrase, threads);
    if (cell_failed(&expected)) {
        Error error = cell_error_of(&expected);
        ck_assert_msg(strstr(phrase, "late") && (error == DOMAIN_ERROR || error == INDEX_ERROR),
                      "%s fails: %s", phrase, particulars);
        ck_assert_str_eq(particulars, expected_particulars);
    } else {
        ck_assert_msg(cell_view(&actual).type == cell_view(&expected).type,
                      "%s is stored otherwise on %d threads", phrase, threads);
    }
}

static void check_all_phrases(size_t n, size_t columns, int threads)
{
    Trial trial;

    trial_open(&trial);
    trial.session.apl.engine.rl = 1 + random_below(1000000);
    trial_assign(&trial, "N", cell_integer((int64_t)n));
    trial_assign(&trial, "C", cell_integer((int64_t)columns));
    ck_assert_str_eq(trial_run(&trial, inputs), "");
    for (size_t k = 0; k < COUNT_OF(phrases); k++)
        check_phrase(&trial, phrases[k], threads);
    trial_close(&trial);
}

START_TEST(answers_are_those_of_one_thread)
{
    check_all_phrases(4097 + random_below(2000), 2 + random_below(8), 7);
    check_all_phrases(4097 + random_below(2000), 60 + random_below(540), 2);
}
END_TEST

/* Long enough for a sum of floats to be cut into parts. */
START_TEST(long_answers_are_those_of_one_thread)
{
    check_all_phrases(65536 + random_below(64), 1000 + random_below(2000), 3);
}
END_TEST

START_TEST(a_long_sum_is_the_same_fused_or_not)
{
    Trial trial;

    use_threads(2);
    trial_open(&trial);
    ck_assert_str_eq(trial_run(&trial, "⎕CT←0 ⋄ f←÷?100003⍴999 ⋄ g←f×⌽f ⋄ h←⌽f\n"
                                       "((+/g)=+/f×h),((-/g)=-/f×h),(+/g)=+/2 100003⍴g\n"),
                     "1 1 1 1\n");
    trial_close(&trial);
}
END_TEST

SUITE(threads)
{
    tcase_add_test(tests, chunks_run_once_each_up_to_the_first_failure);
    tcase_add_test(tests, an_interrupt_stops_a_job);
    tcase_add_test(tests, workers_join_in_even_after_sleeping);
    tcase_add_test(tests, a_forked_child_has_workers_of_its_own);
    tcase_add_test(tests, interpreters_may_run_at_once);
    add_test_on_each_set(tests, answers_are_those_of_one_thread);
    tcase_add_test(tests, long_answers_are_those_of_one_thread);
    tcase_add_test(tests, a_long_sum_is_the_same_fused_or_not);
}
