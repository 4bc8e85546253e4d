/* clock.c: ⎕FIO's clocks, calendar and entropy. */
#include <errno.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include "fio/fio.h"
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

/* It belongs to the machine and takes 20 ms to measure, so it is measured once. */
int64_t cycle_frequency(void)
{
    static _Atomic int64_t frequency;

    if (!frequency) {
        int64_t started = clock_microseconds();
        int64_t first = cycle_count();
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
        double seconds = (double)(clock_microseconds() - started) / 1e6;
        frequency = (int64_t)((double)(cycle_count() - first) / seconds);
    }
    return frequency;
}

static Cell time_of_day(FioCall *call)
{
    int64_t per_second;

    TRY(read_integer(call->engine, call->b, &per_second));
    if (per_second != 1 && per_second != 1000 && per_second != 1000000)
        return fail(call->engine, DOMAIN_ERROR, "the divisor must be 1, 1000 or 1000000");
    return cell_integer(clock_microseconds() / (1000000 / per_second));
}

enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, SUMMER, DATE_FIELDS = 9 };

/* Reads B, which has from `least` to `most` items, over the defaults in `date`. */
static Cell read_date(FioCall *call, int64_t *date, int least, int most)
{
    int count;

    TRY(read_integers(call->engine, call->b, date, most, &count));
    if (count < least)
        return fail(call->engine, LENGTH_ERROR, "the date needs at least %d items", least);
    for (int i = 0; i < count; i++)
        if (date[i] < INT32_MIN / 2 || date[i] > INT32_MAX)
            return fail(call->engine, DOMAIN_ERROR, "%" PRId64 " is too large in a date", date[i]);
    return cell_none();
}

static struct tm calendar_time(const int64_t *date)
{
    return (struct tm){.tm_year = (int)date[YEAR] - 1900,
                       .tm_mon = (int)date[MONTH] - 1,
                       .tm_mday = (int)date[DAY],
                       .tm_hour = (int)date[HOUR],
                       .tm_min = (int)date[MINUTE],
                       .tm_sec = (int)date[SECOND],
                       .tm_isdst = (int)date[SUMMER]};
}

static Cell make_time(FioCall *call)
{
    int64_t date[DATE_FIELDS] = {[SUMMER] = -1};

    TRY(read_date(call, date, SUMMER, DATE_FIELDS));
    struct tm time = calendar_time(date);
    int64_t seconds = mktime(&time);
    int64_t fields[] = {seconds, time.tm_wday, time.tm_yday, time.tm_isdst};
    return vector_of_integers(call->engine, fields, COUNT_OF(fields));
}

static Cell seconds_since_epoch(FioCall *call)
{
    static const int least[] = {[MONTH] = 1, [DAY] = 1, [HOUR] = 0, [MINUTE] = 0, [SECOND] = 0};
    static const int largest[] = {
        [MONTH] = 12, [DAY] = 31, [HOUR] = 23, [MINUTE] = 59, [SECOND] = 60};
    int64_t date[DATE_FIELDS] = {[MONTH] = 1, [DAY] = 1};

    TRY(read_date(call, date, 1, SUMMER));
    for (int i = MONTH; i <= SECOND; i++)
        if (date[i] < least[i] || date[i] > largest[i])
            return fail(call->engine, DOMAIN_ERROR, "item %d of the date is out of range", i + 1);
    if (date[YEAR] >= 0 && date[YEAR] < 100)
        date[YEAR] += 2000;
    struct tm time = calendar_time(date);
    return cell_integer(mktime(&time));
}

static Cell split_time(FioCall *call)
{
    int64_t seconds;
    struct tm time;

    TRY(read_integer(call->engine, call->b, &seconds));
    bool is_universal = call->variant;
    time_t moment = seconds;
    if (!(is_universal ? gmtime_r(&moment, &time) : localtime_r(&moment, &time)))
        return fail(call->engine, DOMAIN_ERROR, "the time is beyond the calendar");
    int64_t fields[] = {time.tm_year + INT64_C(1900),
                        time.tm_mon + 1,
                        time.tm_mday,
                        time.tm_hour,
                        time.tm_min,
                        time.tm_sec,
                        time.tm_wday,
                        time.tm_yday,
                        time.tm_isdst};
    return vector_of_integers(call->engine, fields, COUNT_OF(fields));
}

static Cell random_bytes(FioCall *call)
{
    int64_t words[4] = {0};
    int64_t as_vector = 0;
    int64_t n;

    if (call->a)
        TRY(read_integer(call->engine, call->a, &as_vector));
    if (as_vector != 0 && as_vector != 1)
        return fail(call->engine, DOMAIN_ERROR, "the left argument must be 0 or 1");
    TRY(read_integer(call->engine, call->b, &n));
    int most = as_vector ? sizeof words : sizeof *words;
    if (n < 1 || n > most)
        return fail(call->engine, LENGTH_ERROR, "the number of bytes must be from 1 to %d", most);
    if (getentropy(words, n) < 0)
        return fail(call->engine, SYSTEM_ERROR, "no random bytes: %s", strerror(errno));
    return as_vector ? bytes_to_integers(call->engine, words, n) : cell_integer(*words);
}

const FioFunction time_functions[] = {
    {50, "gettimeofday", time_of_day, MONADIC, "the time since 1970, in units of ÷B seconds"},
    {51, "mktime", make_time, MONADIC, "seconds wday yday dst of the local time Y M D h m s [dst]"},
    {52, "localtime", split_time, MONADIC, "Y M D h m s wday yday dst, B seconds after 1970"},
    {53, "gmtime", split_time, MONADIC, "the same in universal time", true},
    {60, "random", random_bytes, AMBIVALENT,
     "B random bytes, as an integer or, if A is 1, a vector"},
    {61, "secs_epoch", seconds_since_epoch, MONADIC,
     "seconds from 1970 to the local standard time Y [M D h m s]"},
    {0},
};
