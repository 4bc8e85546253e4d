/* hook.h: applying a scalar function to runs of packed items, with no allocation.
 *
 * A hook is a kernel together with the types it works in. It gives the same answers as the
 * function's per-cell definition, and stops short at an item that it cannot hold or that is an
 * error. The caller then widens the hook or, when none is wider, turns to the definition. */
#pragma once

#include "kernel/map.h"
#include "scalar/scalar.h"

/* The items of a ravel from position `at`, or the item at `at` over and over. */
typedef struct {
    const void *ravel;
    size_t at;
    bool repeated;
} Items;

/* From this many items, transcendental results may differ from the definitions' in their last bits.
 */
enum { APPROXIMATE_RUN = 32 };

/* Where one argument of the kernel comes from. */
typedef struct {
    enum __attribute__((packed)) { FROM_A, FROM_B, FROM_CONSTANT } from;
    uint8_t type;
} HookInput;

typedef struct {
    RavelType result; /* The rest is private to lib/scalar. */
    HookInput left, right;
    uint8_t level, top; /* The map in use, and the last that gives the definition's answers. */
    uint8_t enough;     /* A type that is known to hold every result. */
    size_t count;       /* Of the items in the whole call. */
    bool is_long; /* There are items enough to repay narrowing results and preparing constants. */
    const Map *map, *row; /* The row of the kernel table has a map for each level. */
    const Map *widening;  /* If set, it stands in for the next level, with no conversions. */
    uint64_t constant;    /* A ravel of one item. */
    MapTerms terms;
} Hook;

/* The narrowest hook for runs of a and b; a is NULL for the monadic function. False if there is
 * none. It also serves other ravels of the same types, except that a side whose count is 1 is
 * taken to be that constant. */
bool hook_choose(Hook *hook, const Engine *engine, const ScalarFunction *function, const View *a,
                 const View *b);

/* Moves on to a hook that holds more, whose `result` may differ. False if there is none. */
bool hook_widen(Hook *hook);

/* For hook_apply, whose arguments would not fit in registers. */
size_t hook_apply_to(const Hook *hook, void *z, size_t at, const Items *a, const Items *b,
                     size_t n);

/* Stores up to n results of type hook->result in z from position `at`, and returns how many. Later
 * items are untouched, so z may be the very items of a or b if their type is the result's. */
static ALWAYS_INLINE size_t hook_apply(const Hook *hook, void *z, size_t at, Items a, Items b,
                                       size_t n)
{
    return hook_apply_to(hook, z, at, &a, &b, n);
}

/* ⌊A÷B as one function, and ⌈A÷B, which only chains use. They have no rows in scalar_functions, and
 * take the ids after the last. */
#define SCALAR_FLOOR_QUOTIENT SCALAR_COUNT
#define SCALAR_CEILING_QUOTIENT (SCALAR_COUNT + 1)
extern const ScalarFunction floor_quotient_function, ceiling_quotient_function;

/* The items of b from `at`, or its only item. */
static inline Items items_of(const View *b, size_t at)
{
    return (Items){b->ravel, b->count == 1 ? 0 : at, b->count == 1};
}

static inline bool is_comparison(const ScalarFunction *function)
{
    return function->id >= SCALAR_LESS && function->id <= SCALAR_UNEQUAL;
}

/* The work of one item beyond reading and writing it, in the bytes of threads.h. b is the right
 * argument. It need only be right within a factor of two or three. */
static inline size_t arithmetic_work(const ScalarFunction *function, const View *b)
{
    switch (function->id) {
    case SCALAR_DIVIDE:
    case SCALAR_RESIDUE:
    case SCALAR_FLOOR_QUOTIENT:
        return 4;
    case SCALAR_POWER:
        return b->count == 1 ? 4 : 24;
    case SCALAR_LOGARITHM:
    case SCALAR_CIRCLE:
    case SCALAR_BINOMIAL:
        return 24;
    default:
        return 0;
    }
}

/* ⊤∧ and the others that work on each bit of an integer. */
static inline bool is_bitwise(const ScalarFunction *function)
{
    return function->id >= SCALAR_BIT_AND && function->id <= SCALAR_BIT_UNEQUAL;
}

/* Monadic + ⌈ ⌊ ⊤∧ and ⊤∨. */
static inline bool leaves_integers_alone(const ScalarFunction *function)
{
    ScalarId id = function->id;
    return id == SCALAR_ADD || id == SCALAR_MAXIMUM || id == SCALAR_MINIMUM ||
           id == SCALAR_BIT_AND || id == SCALAR_BIT_OR;
}
