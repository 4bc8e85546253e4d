/* limit.c: the memory limit for the mailing list's table: what it costs one core merely to move the
 * bytes of each kind of row, in the cycles of ⎕FIO ¯1. It is compiled for the CPU that builds it.
 */
#include <stdio.h>
#include <stdlib.h>

#include "fio/fio.h"

enum { ITEMS = 1000000, RUNS = 200 };

typedef void Loop(uint64_t *restrict z, const uint64_t *a, const uint64_t *b, size_t words);

/* A comparison's result is one bit an item, which is too little to count. */
static NOINLINE void read_two(uint64_t *restrict z, const uint64_t *a, const uint64_t *b,
                              size_t words)
{
    uint64_t all = 0;

    for (size_t i = 0; i < words; i++)
        all |= a[i] ^ b[i];
    *z = all;
}

static NOINLINE void read_two_write_one(uint64_t *restrict z, const uint64_t *a, const uint64_t *b,
                                        size_t words)
{
    for (size_t i = 0; i < words; i++)
        z[i] = a[i] ^ b[i];
}

/* From the interpreter's heap, so that it has the same huge pages as an array. */
static uint64_t *filled(Engine *engine, int byte)
{
    uint64_t *words = memory_new(engine, ITEMS, sizeof *words);

    if (!words)
        abort();
    return memset(words, byte, ITEMS * sizeof *words);
}

static void report(Engine *engine, const char *row, Loop *loop, size_t item_bytes)
{
    SCRATCH uint64_t *z = filled(engine, 0);
    SCRATCH uint64_t *a = filled(engine, 1);
    SCRATCH uint64_t *b = filled(engine, 2);
    size_t least = SIZE_MAX;

    for (int run = 0; run < RUNS; run++) {
        int64_t start = cycle_count();
        loop(z, a, b, ITEMS * item_bytes / sizeof *z);
        __asm__ volatile("" : : "r"(z) : "memory"); /* The result counts as used. */
        least = min_size(least, (size_t)(cycle_count() - start));
    }
    printf("%-30s %.3f\n", row, (double)least / ITEMS);
}

int main(void)
{
    Engine engine;

    engine_init(&engine);
    printf("\nmemory limit (cycles an item)\n");
    report(&engine, "8-byte comparison", read_two, 8);
    report(&engine, "8-byte arithmetic, max, min", read_two_write_one, 8);
    report(&engine, "2-byte comparison", read_two, 2);
    engine_destroy(&engine);
    return 0;
}
