/* threads.c: how much of each family of primitives is shared among threads, and what that predicts
 * for more cores than this machine has.
 *
 * Each phrase is timed on one thread, on all that there are, and in a rehearsal for 16: its jobs
 * are cut up for that many, and one thread does them. The time outside those jobs is the serial
 * part. The prediction adds to it the busiest thread's part of each job, and a price for starting
 * one. It takes memory to keep up with every core, which for the cheapest operations it will not.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "api/ravel-apl.h"
#include "value/threads.h"

enum { PREDICTED_THREADS = 16, JOB_MICROSECONDS = 3, LEAST_RUNS = 5, TRIAL_MICROSECONDS = 100000 };

static const char inputs[] = "N←1000000 ⋄ p←1=?N⍴2 ⋄ s←?N⍴50 ⋄ i←?N⍴N ⋄ j←?N⍴N\n"
                             "h←?N⍴2000000000 ⋄ k←h[j] ⋄ f←(?N⍴1E9)÷1E9 ⋄ g←f[j]\n"
                             "M←1000 1000⍴f ⋄ Q←500 500⍴f\n";

static const struct {
    const char *family, *phrase;
} cases[] = {
    {"scalar function", "f+g"},
    {"transcendental", "*f"},
    {"chain", "1+f×2+f×3+g"},
    {"reduced chain", "+/f×g"},
    {"sum", "+/f"},
    {"row sums", "+/M"},
    {"column sums", "+⌿M"},
    {"integer scan", "+\\s"},
    {"outer product", "f[⍳1000]∘.×g[⍳1000]"},
    {"inner product", "Q+.×Q"},
    {"matrix inverse", "⌹Q"},
    {"compress", "p/f"},
    {"indexing", "f[j]"},
    {"transposition", "⍉M"},
    {"search, dense", "i⍳j"},
    {"search, sparse", "h⍳k"},
    {"search, floats", "f⍳g"},
    {"membership", "i∊j"},
    {"unique", "∪i"},
    {"sort", "f[⍋f]"},
    {"grade, integers", "⍋h"},
    {"grade, floats", "⍋f"},
    {"lifted primitive", "+/⍤1⊢M"},
    {"lifted lambda", "{+/*⍵}⍤1⊢M"},
};

typedef struct {
    double microseconds;
    Rehearsal rehearsal;
} Run;

static double microseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static void insist(Apl *apl, bool succeeded)
{
    if (succeeded)
        return;
    fputs(apl_error_report(apl), stderr);
    exit(EXIT_FAILURE);
}

static Run quickest_run(Apl *apl, const char *phrase, int threads, bool rehearses)
{
    double end = microseconds() + TRIAL_MICROSECONDS;
    Run best = {0};

    set_thread_count(threads);
    for (int k = 0; k < LEAST_RUNS || microseconds() < end; k++) {
        Run run = {0};
        if (rehearses)
            set_rehearsal(&run.rehearsal);
        double start = microseconds();
        AplValue *value = apl_eval(apl, phrase);
        run.microseconds = microseconds() - start;
        if (rehearses)
            set_rehearsal(NULL);
        insist(apl, value != NULL);
        apl_release(value);
        if (k == 0 || run.microseconds < best.microseconds)
            best = run;
    }
    return best;
}

static void report(Apl *apl, const char *family, const char *phrase, int cores)
{
    double alone = quickest_run(apl, phrase, 1, false).microseconds;
    double together = quickest_run(apl, phrase, cores, false).microseconds;
    Run cut = quickest_run(apl, phrase, PREDICTED_THREADS, true);
    double entry = quickest_run(apl, "N", 1, false).microseconds; /* The cost of the call itself. */
    double serial = cut.microseconds - entry - (double)cut.rehearsal.shared / 1e3;
    double predicted = serial + (double)cut.rehearsal.critical / 1e3 +
                       (double)cut.rehearsal.jobs * JOB_MICROSECONDS;

    printf("%-18s%10.0f%10.2f%9.1f%%%11.1f   %s\n", family, alone, alone / together,
           100 * serial / cut.microseconds, alone / predicted, phrase);
}

int main(void)
{
    Apl *apl = apl_open();
    int cores = thread_count();

    if (!apl)
        return EXIT_FAILURE;
    insist(apl, apl_run(apl, inputs));
    printf("%-18s%10s%10s%10s%11s\n", "", "time, us", "speed-up", "serial", "predicted");
    printf("%-18s%10s%7s%3d%10s%8s%3d\n", "Family", "on 1", "on", cores, "part", "on",
           PREDICTED_THREADS);
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        report(apl, cases[k].family, cases[k].phrase, cores);
    apl_close(apl);
    return EXIT_SUCCESS;
}
