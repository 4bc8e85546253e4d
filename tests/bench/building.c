/* building.c: what exact-size building gains over a check for each item, and the cost of selecting
 * and copying strings. Each figure cycles through many inputs, so that no branch predictor can
 * learn them. Each is taken twice, in alternating order, and ~ marks two that are over 2% apart. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "kernel/kernel.h"
#include "kernel/numeric.h"
#include "structure/selection.h"
#include "value/builder.h"

enum { ITEMS = 512 << 10, ROWS = 8192, SETS = 64, REPEATS = 9 };

static Engine engine;
static uint64_t seed = 1;

typedef void Job(void);

static double least_nanoseconds(Job *job)
{
    double least = INFINITY;

    for (int i = 0; i < REPEATS; i++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        job();
        clock_gettime(CLOCK_MONOTONIC, &end);
        least = fmin(least, 1e9 * (double)(end.tv_sec - start.tv_sec) +
                                (double)(end.tv_nsec - start.tv_nsec));
    }
    return least;
}

/* Prints a row: the time for an item in each way, and their ratio. */
static void compare(const char *name, Job *plain, Job *ours, size_t items)
{
    Job *const order[] = {plain, ours, ours, plain};
    double t[4];

    for (int i = 0; i < 4; i++)
        t[i] = least_nanoseconds(order[i]) / (double)items;
    bool noisy = fabs(t[0] / t[3] - 1) > 0.02 || fabs(t[1] / t[2] - 1) > 0.02;
    printf("%-40s %8.3f %8.3f %6.1f×%s\n", name, fmin(t[0], t[3]), fmin(t[1], t[2]),
           fmin(t[0], t[3]) / fmin(t[1], t[2]), noisy ? " ~" : "");
}

/* Building from chunks. */

static uint8_t bytes[ITEMS];
static int32_t words[ITEMS];
static Complex pairs[ITEMS];
static size_t lengths[ITEMS + 1]; /* Of the chunks in which the items arrive. A zero ends them. */

static void cut_chunks(size_t average)
{
    size_t count = 0;

    for (size_t left = ITEMS; left > 0; count++) {
        lengths[count] = min_size(1 + random_under(&seed, 2 * average - 1), left);
        left -= lengths[count];
    }
    lengths[count] = 0;
}

/* A source is a way in which a primitive comes by its items. They are macros so that each is
 * compiled into its loop, as a primitive's is. A row has the source's name, the C type and ravel
 * type of its items, the item at position i, and whether that one is kept. */
#define SOURCES(X)                                            \
    X(copied_u8, uint8_t, RPT_UNICODE8, bytes[i], 1)          \
    X(mapped_u8, uint8_t, RPT_UNICODE8, bytes[i] ^ 0x20, 1)   \
    X(mapped_i32, int32_t, RPT_INT32, words[i] * 3, 1)        \
    X(mapped_16_bytes, Complex, RPT_COMPLEX, pairs[i] + 1, 1) \
    X(range, int32_t, RPT_INT32, (int32_t)i, 1)               \
    X(repeat, int32_t, RPT_INT32, 7, 1)                       \
    X(filter, int32_t, RPT_INT32, words[i], bytes[i] & 1)

/* In the body, the chunk starts at position `at` and has *n items. */
#define FOR_EACH_CHUNK for (size_t at = 0, *n = lengths; *n; at += *n++)

/* The plain way: the builder z checks its room for each item. */
#define CHECKED_ITEMS(Item, from, to, item, kept) \
    for (size_t i = from; i < to; i++)            \
        if (kept)                                 \
    *(Item *)builder_claim(&z, 1) = item

/* Our way: room for the chunk is claimed at once, and what was not kept is given back. */
#define CLAIMED_ITEMS(Item, from, to, item, kept)              \
    do {                                                       \
        Item *restrict run = builder_claim(&z, (to) - (from)); \
        size_t count = 0;                                      \
        for (size_t i = from, end = to; i < end; i++) {        \
            run[count] = item;                                 \
            count += kept;                                     \
        }                                                      \
        builder_unclaim(&z, (to) - (from)-count);              \
    } while (0)

#define DEFINE_JOB(name, builder, body)      \
    static void name(void)                   \
    {                                        \
        BUILDER z = builder;                 \
        FOR_EACH_CHUNK                       \
        {                                    \
            body;                            \
        }                                    \
        cell_drop(builder_finish(&z, NULL)); \
    }
#define DEFINE_JOBS(name, Item, type, item, kept)                   \
    DEFINE_JOB(name##_checked, builder_growing(&engine, type),      \
               CHECKED_ITEMS(Item, at, at + *n, item, kept))        \
    DEFINE_JOB(name##_claimed, builder_exact(&engine, type, ITEMS), \
               CLAIMED_ITEMS(Item, at, at + *n, item, kept))
SOURCES(DEFINE_JOBS)

/* Two sources, one after the other. */
#define CHAIN(ITEMS_OF)                              \
    ITEMS_OF(int32_t, at, at + *n / 2, words[i], 1); \
    ITEMS_OF(int32_t, at + *n / 2, at + *n, (int32_t)i, 1)
DEFINE_JOB(chain_checked, builder_growing(&engine, RPT_INT32), CHAIN(CHECKED_ITEMS))
DEFINE_JOB(chain_claimed, builder_exact(&engine, RPT_INT32, ITEMS), CHAIN(CLAIMED_ITEMS))

static void measure_chunks(size_t average)
{
    printf("\nchunks of about %-4zu (ns an item)        checked    exact\n", average);
    cut_chunks(average);
#define MEASURE(name, ...) compare(#name, name##_checked, name##_claimed, ITEMS);
    SOURCES(MEASURE)
    MEASURE(chain, 0)
}

/* Selecting and copying strings. */

static Cell strings[2][SETS], keys[SETS], masks[SETS], inverses[SETS];
static const Cell *sliced; /* The SETS arrays from which slices are being copied. */

/* A selection takes from strings[0] where the mask is true, and from strings[1] where it is false.
 * Either side may instead be one string, used throughout. */
typedef enum { NEITHER_SIDE, TRUE_SIDE, FALSE_SIDE } Side;
static Side scalar_side;

static Cell random_strings(void)
{
    BUILDER z = builder_exact(&engine, RPT_CELLS, ROWS);
    View text = {RPT_UNICODE8, 1, ITEMS, NULL, bytes};

    for (size_t i = 0; i < ROWS; i++)
        builder_add(&z, vector_slice(&engine, &text, i, 3 + random_under(&seed, 17)));
    return builder_finish(&z, NULL);
}

/* A negative percentage means true for the first half. */
static void make_masks(int percent)
{
    for (size_t set = 0; set < SETS; set++) {
        cell_replace(&masks[set], vector_new(&engine, RPT_BOOL, ROWS));
        cell_replace(&inverses[set], vector_new(&engine, RPT_BOOL, ROWS));
        for (size_t i = 0; i < ROWS; i++) {
            bool bit = percent < 0 ? i < ROWS / 2 : (int)random_under(&seed, 100) < percent;
            bit_set(ravel_to_fill(&masks[set]), i, bit);
            bit_set(ravel_to_fill(&inverses[set]), i, !bit);
        }
    }
}

static void select_by_items(void)
{
    for (size_t set = 0; set < SETS; set++) {
        BUILDER z = builder_growing(&engine, RPT_CELLS);
        View mask = cell_view(&masks[set]);
        View a = cell_view(&strings[0][set]);
        View b = cell_view(&strings[1][set]);
        for (size_t i = 0; i < ROWS; i++)
            if (bit_get(mask.ravel, i))
                builder_add(&z, view_item(&engine, &a, scalar_side == TRUE_SIDE ? 0 : i));
            else
                builder_add(&z, view_item(&engine, &b, scalar_side == FALSE_SIDE ? 0 : i));
        cell_drop(builder_finish(&z, NULL));
    }
}

/* As (mask/z)←source. Only the source can be a scalar, so for FALSE_SIDE the two change places. */
static void select_in_one_pass(void)
{
    for (size_t set = 0; set < SETS; set++) {
        bool swapped = scalar_side == FALSE_SIDE;
        View others = cell_view(&strings[swapped][set]);
        OWNED Cell source = scalar_side == NEITHER_SIDE
                                ? cell_share(&strings[0][set])
                                : array_slice(&engine, &others, 0, &(Shape){0});
        OWNED Cell z = cell_share(&strings[!swapped][set]);
        mask_assign(&engine, &z, swapped ? &inverses[set] : &masks[set], &source);
    }
}

static void measure_masks(const char *name, int percent)
{
    static const char *const sides[] = {"array, array", "scalar, array", "array, scalar"};
    char title[64];

    make_masks(percent);
    for (scalar_side = NEITHER_SIDE; scalar_side <= FALSE_SIDE; scalar_side++) {
        snprintf(title, sizeof title, "%s: %s", name, sides[scalar_side]);
        compare(title, select_by_items, select_in_one_pass, SETS * ROWS);
    }
}

static ALWAYS_INLINE void copy_slices(bool by_items)
{
    BUILDER z = builder_exact(&engine, cell_view(sliced).type, by_items ? 0 : ITEMS);

    FOR_EACH_CHUNK
    {
        View b = cell_view(&sliced[at / ROWS]);
        size_t start = min_size(at % ROWS, ROWS - *n);
        if (by_items)
            for (size_t i = 0; i < *n; i++)
                builder_add(&z, view_item(&engine, &b, start + i));
        else
            builder_add_range(&z, &b, start, *n);
    }
    cell_drop(builder_finish(&z, NULL));
}

static void copy_by_items(void)
{
    copy_slices(true);
}

static void copy_by_ranges(void)
{
    copy_slices(false);
}

static void measure_slices(const char *name, const Cell *arrays, size_t average)
{
    sliced = arrays;
    cut_chunks(average);
    compare(name, copy_by_items, copy_by_ranges, ITEMS);
}

int main(void)
{
    engine_init(&engine);
    kernel_set_choose(getenv("APL_KERNELS"));
    for (size_t i = 0; i < ITEMS; i++) {
        words[i] = (int32_t)random_under(&seed, 1 << 24);
        bytes[i] = (uint8_t)words[i];
        pairs[i] = bytes[i];
    }
    for (size_t set = 0; set < SETS; set++) {
        strings[0][set] = random_strings();
        strings[1][set] = random_strings();
        keys[set] =
            vector_slice(&engine, &(View){RPT_INT32, 1, ITEMS, NULL, words}, set * ROWS, ROWS);
    }
    measure_chunks(16);
    measure_chunks(1024);

    printf("\nselection by mask (ns a string)          by items one pass\n");
    static const int percents[] = {100, 99, 90, 50, 10, 1, 0};
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        char name[16];
        snprintf(name, sizeof name, "%d%% true", percents[i]);
        measure_masks(name, percents[i]);
    }
    measure_masks("true then false", -1);

    printf("\ncopying slices (ns an item)              by items   ranges\n");
    measure_slices("strings, short", strings[0], 16);
    measure_slices("strings, long", strings[0], 1024);
    measure_slices("integer keys, short", keys, 16);
    measure_slices("integer keys, long", keys, 1024);
    return 0;
}
