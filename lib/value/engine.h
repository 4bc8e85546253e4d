/* engine.h: the state that array operations share, errors with their particulars, and memory for
 * things that are not arrays. */
#pragma once

#include <iconv.h>
#include <signal.h>

#include "value/cell.h"

enum { FORMAT_CONTROLS = 6, PARTICULARS_BYTES = 400 };

/* The bounds of ⎕PP, ⎕PW and ⎕CT. */
enum { MAX_PRECISION = 17, MIN_WIDTH = 30, MAX_WIDTH = 10000 };
#define MAX_TOLERANCE 1e-9

struct Overwrite;

struct Engine {
    int io;                       /* ⎕IO */
    double ct;                    /* ⎕CT */
    int pp;                       /* ⎕PP */
    int pw;                       /* ⎕PW */
    uint32_t fc[FORMAT_CONTROLS]; /* ⎕FC */
    uint64_t rl;                  /* ⎕RL: the whole state of the random generator. */
    int div;                      /* ⎕DIV: if 1, dividing by zero gives 0. */
    int ml;                       /* ⎕ML: how many of APL2's meanings Dyalog code takes. */

    volatile sig_atomic_t interrupted; /* Set by a signal handler; the evaluator clears it. */
    uintptr_t stack_floor;             /* Recursion stops at this address. */
    Heap heap;
    struct LateCopy *late_copies; /* For these two, see late_copy.h. The second may be NULL. */
    bool (*make_way)(Engine *engine, const struct Overwrite *write);
    iconv_t decoder, encoder;            /* Opened on first use. */
    char particulars[PARTICULARS_BYTES]; /* Of the latest error, in UTF-8, for )MORE. */
};

/* Holds the settings of a clear workspace, and nothing else. */
extern const Engine clear_settings;

/* Gives the engine a clear workspace's settings, no memory limit, and 4 MiB of the caller's stack.
 */
void engine_init(Engine *engine);
void engine_reset_settings(Engine *engine);
void engine_destroy(Engine *engine);

/* Makes an error and records its particulars: a phrase in lower case, with no full stop. */
__attribute__((cold, format(printf, 2, 3))) void record_particulars(Engine *engine,
                                                                    const char *format, ...);
#define fail(engine, error, ...) (record_particulars(engine, __VA_ARGS__), cell_error(error))

/* TRY this in every function that recurses over the user's data or code. */
static inline Cell check_stack(Engine *engine)
{
    if (UNLIKELY((uintptr_t)__builtin_frame_address(0) < engine->stack_floor))
        return fail(engine, DEPTH_LIMIT, "calls or arrays are nested too deeply");
    return cell_none();
}

/* A kernel cannot be interrupted, so it is given at most this many items between two checks. */
enum { STINT = 1 << 20 };

/* TRY this at least every few milliseconds in a loop that can run long. */
static inline Cell check_interrupt(Engine *engine)
{
    if (UNLIKELY(engine->interrupted))
        return fail(engine, INTERRUPT, "stopped by the user");
    return cell_none();
}

/* Uninitialised room for `count` things, aligned to 16; NULL if there is none. */
void *memory_new(Engine *engine, size_t count, size_t size);
void *memory_zeroed(Engine *engine, size_t count, size_t size);
void memory_free(void *memory);

/* Makes *place, a pointer that is NULL or from memory_new, hold at least `count` things. It grows
 * geometrically and keeps the contents. False, with *place unchanged, if there is no room. */
bool memory_reserve(Engine *engine, void *place, size_t count, size_t size);

/* The WS FULL to return when one of the above fails. */
static inline Cell out_of_memory(Engine *engine)
{
    return fail(engine, WS_FULL, "not enough memory");
}

static inline void memory_release(void *place)
{
    void *memory;
    memcpy(&memory, place, sizeof memory);
    memory_free(memory);
}

/* A pointer from memory_new that is freed on every way out of its block. */
#define SCRATCH __attribute__((cleanup(memory_release)))

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}
