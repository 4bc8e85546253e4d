/* builder.h: assembles a result piece by piece, widening its type as the pieces need.
 *
 * With a known count, room is reserved once and builder_claim hands out runs to fill with no check
 * for each item; otherwise the room grows geometrically. A source that yields more or fewer items
 * than it announced gets a longer or shorter ravel, never an overrun or an unset item.
 *
 * The first failure sticks and later additions do nothing, so only builder_finish needs testing.
 * A loop that calls APL functions should also TRY(builder_status(...)), to stop at once. */
#pragma once

#include "value/array.h"

typedef struct {
    Engine *engine;
    Cell array; /* None until the first item; the error after a failure. */
    void *ravel;
    RavelType type;
    size_t count, capacity, announced;
} RavelBuilder;

/* `type` is the least that the result will have; RPT_BOOL leaves the choice to the items. */
static inline RavelBuilder builder_exact(Engine *engine, RavelType type, size_t count)
{
    return (RavelBuilder){engine, cell_none(), NULL, type, 0, 0, count};
}

static inline RavelBuilder builder_growing(Engine *engine, RavelType type)
{
    return builder_exact(engine, type, 0);
}

void builder_release(RavelBuilder *builder);

/* A builder that is released on every way out of its block. */
#define BUILDER __attribute__((cleanup(builder_release))) RavelBuilder

static inline Cell builder_status(const RavelBuilder *builder)
{
    return cell_failed(&builder->array) ? builder->array : cell_none();
}

/* Room for n more items of `type`, which holds those so far. False after a failure. */
bool builder_reserve(RavelBuilder *builder, RavelType type, size_t n);

/* The next n slots, in the builder's type (not BOOL). The caller sets every one, or gives the
 * unused end back with builder_unclaim. NULL after a failure. */
static inline void *builder_claim(RavelBuilder *builder, size_t n)
{
    if (UNLIKELY(n >= builder->capacity - builder->count) &&
        !builder_reserve(builder, builder->type, n))
        return NULL;
    builder->count += n;
    return (char *)builder->ravel + (builder->count - n) * type_bytes(builder->type);
}

static inline void builder_unclaim(RavelBuilder *builder, size_t n)
{
    builder->count -= n;
}

/* Adds one item. An error in its place fails the builder, and none is a VALUE ERROR. */
void builder_add_slowly(RavelBuilder *builder, Cell item);
static inline void builder_add(RavelBuilder *builder, Cell item)
{
    bool is_value = !cell_failed(&item) && !cell_is_none(&item);
    if (is_value && builder->count < builder->capacity && ravel_fits(builder->type, &item))
        ravel_store(builder->ravel, builder->type, builder->count++, item);
    else
        builder_add_slowly(builder, item);
}

void builder_add_range(RavelBuilder *builder, const View *b, size_t at, size_t n);
void builder_add_repeat(RavelBuilder *builder, const Cell *item, size_t n);

/* The finished array, as a vector if shape is NULL; LENGTH ERROR if the items do not fill the
 * shape. With no items its prototype is blank for a character type, else 0. */
Cell builder_finish(RavelBuilder *builder, const Shape *shape);
