/* support.h: what every unit test shares: an engine, seeded random arrays, and assertions. */
#pragma once

/* fail is Check's old name for ck_abort. Ours, which makes an APL error, may be defined already. */
#pragma push_macro("fail")
#undef fail
#include <check.h>
#undef fail
#pragma pop_macro("fail")

#include "value/array.h"

/* Fresh for each test. A test fails if it leaves anything allocated. */
extern Engine *engine;

/* Opens the function that adds a file's tests to `tests`. CK_RUN_SUITE=name runs it alone. */
#define SUITE(name)                                                        \
    static void add_##name##_tests(TCase *tests);                          \
    __attribute__((constructor)) static void register_##name##_suite(void) \
    {                                                                      \
        register_suite(#name, add_##name##_tests);                         \
    }                                                                      \
    static void add_##name##_tests(TCase *tests)
void register_suite(const char *name, void (*add_tests)(TCase *tests));

/* Adds a test that runs once on each kernel set that this CPU has, or on that of APL_KERNELS. */
void add_test_on_each_set(TCase *tests, const TTest *test);

/* The generator restarts from one seed for each test; APL_TEST_SEED chooses another. */
uint64_t random_word(void);
size_t random_below(size_t bound);

/* A length on either side of a vector or word boundary; `longest` at most. */
size_t random_length(size_t longest);

/* A simple scalar that fits the type, often at one of its edges. For CELLS, any item. */
Cell random_item(RavelType type);

/* Stored in exactly this type. */
Cell random_vector(RavelType type, size_t n);
Cell random_array(RavelType type, const Shape *shape);

/* Exactly the same shape, items and prototype, whatever the storage. Errors compare by class. */
bool same_value(const Cell *a, const Cell *b);

/* Takes both. */
#define assert_same(actual, expected) assert_same_at(__FILE__, __LINE__, actual, expected)
void assert_same_at(const char *file, int line, Cell actual, Cell expected);
