/* plain_order.h: what the tests of searching and of ordering share. */
#pragma once

#include "support.h"

/* Unlike ck_assert, this costs nothing when it holds. */
#define EXPECT(condition) ((condition) ? (void)0 : ck_abort_msg("%s", #condition))

/* Below, at or above 0 as a comes before, matches or comes after b; and the same for two items. */
int plain_order(const Cell *a, const Cell *b);
int order_at(const Cell *a, size_t i, const Cell *b, size_t j);

size_t count_of(const Cell *b);
int64_t integer_at(const Cell *b, size_t i);

/* The number, moved by up to twice ⎕CT. */
double nudged(double real);

/* Draws from `variety` items, which for integers are `step` apart. `manner` chooses among the kinds
 * of item that suit the type: see item_from and nested_item. */
typedef struct {
    RavelType type;
    size_t variety;
    int64_t start, step;
    int manner;
} Source;

Source random_source(RavelType type);
Cell item_from(const Source *source);
Cell array_from(const Source *source, const Shape *shape);
Cell vector_from(const Source *source, size_t n);

/* Sets ⎕IO and ⎕CT at random. */
void choose_settings(void);
