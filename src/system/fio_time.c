/* fio_time.c: ⎕FIO's clocks and calendar. */
#include <time.h>

#include "system/fio.h"
#include "value/argument.h"

int64_t cycle_count(void)
{
#if defined(__x86_64__)
    __builtin_ia32_lfence(); /* What came before must finish before it is timed. */
    return (int64_t)__builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    int64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return clock_microseconds();
#endif
}

int64_t cycle_frequency(void)
{
    int64_t started = clock_microseconds();
    int64_t first = cycle_count();

    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    double seconds = (double)(clock_microseconds() - started) / 1e6;
    return (int64_t)((double)(cycle_count() - first) / seconds);
}

static Cell time_of_day(Interpreter *apl, const Cell *a __attribute__((unused)), const Cell *b)
{
    int64_t per_second;

    TRY(read_integer(&apl->engine, b, &per_second));
    if (per_second != 1 && per_second != 1000 && per_second != 1000000)
        return fail(&apl->engine, DOMAIN_ERROR, "the divisor must be 1, 1000 or 1000000");
    return cell_integer(clock_microseconds() / (1000000 / per_second));
}

const FioFunction time_functions[] = {
    {50, "gettimeofday", time_of_day, MONADIC, "the time since 1970, in units of ÷B seconds"},
    {0},
};
