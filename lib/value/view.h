/* view.h: reading any value as an array, so that scalars and short strings are no special case. */
#pragma once

#include "kernel/bits.h"
#include "kernel/convert.h"
#include "value/engine.h"

enum { MAX_RANK = 16 };

/* Valid while the Cell it came from is neither moved nor released. The type may be wider than the
 * items need: FLOAT64 may hold whole numbers, and CELLS may hold nothing but simple scalars. */
typedef struct {
    RavelType type;
    int rank;
    size_t count;
    const size_t *shape;
    const void *ravel;
} View;

/* A shape under construction. */
typedef struct {
    int rank;
    size_t axis[MAX_RANK];
} Shape;

extern const size_t short_lengths[LONGEST_PIECE + 1];

/* After its tag, a piece has a byte for its type, two for its length, and four for the distance
 * from the pack's header to its items. This does not count the reference. */
static ALWAYS_INLINE Cell cell_piece(const Value *pack, const void *items, RavelType type, size_t n)
{
    uint64_t distance = (const char *)items - (const char *)pack;
    return (Cell){TAG_PIECE | type << 8 | n << 16 | distance << 32, (uintptr_t)pack};
}

static ALWAYS_INLINE View piece_view(const Cell *piece)
{
    size_t length = (uint16_t)(piece->head >> 16);
    return (View){(uint8_t)(piece->head >> 8), 1, length, &short_lengths[length],
                  (const char *)cell_value(piece) + (piece->head >> 32)};
}

/* A scalar is seen in the narrowest type that holds it. Not for an error or none. */
static ALWAYS_INLINE View cell_view(const Cell *cell)
{
    /* As signed bytes, the tags of Cells that have a Value to themselves are the lowest. */
    if (LIKELY((int8_t)cell->head < (int8_t)TAG_PIECE)) {
        const Value *value = cell_value(cell);
        return (View){value->type, value->rank, value->count, value->shape, value_ravel(value)};
    }
    if (cell->head & TAG_ARRAY)
        return piece_view(cell);
    if (cell->head & TAG_SHORT) {
        size_t length = cell->head & SHORT_LENGTH;
        return (View){RPT_UNICODE8, 1, length, &short_lengths[length], (const char *)cell + 1};
    }
    /* With strict aliasing off, the low bytes of the body are a ravel of any width. */
    return (View){cell_item_type(cell), 0, 1, &short_lengths[1], &cell->body};
}

/* The address of item i, for any type but BOOL. */
static inline const void *view_at(const View *view, size_t i)
{
    return (const char *)view->ravel + i * type_bytes(view->type);
}

/* The length of the last axis; 1 for a scalar. */
static inline size_t view_columns(const View *view)
{
    return view->rank ? view->shape[view->rank - 1] : 1;
}

/* Item i of an integer type, or its code point if the type is a character one. */
static ALWAYS_INLINE int64_t view_integer(const View *view, size_t i)
{
    switch (view->type) {
    case RPT_BOOL:
        return bit_get(view->ravel, i);
    case RPT_INT8:
        return ((const int8_t *)view->ravel)[i];
    case RPT_INT16:
        return ((const int16_t *)view->ravel)[i];
    case RPT_INT32:
        return ((const int32_t *)view->ravel)[i];
    case RPT_UNICODE8:
        return ((const uint8_t *)view->ravel)[i];
    case RPT_UNICODE16:
        return ((const uint16_t *)view->ravel)[i];
    case RPT_UNICODE32:
        return ((const uint32_t *)view->ravel)[i];
    default:
        return ((const int64_t *)view->ravel)[i];
    }
}

static inline uint32_t view_character(const View *view, size_t i)
{
    return (uint32_t)view_integer(view, i);
}

/* Item i of a real type. */
static inline double view_real(const View *view, size_t i)
{
    if (view->type == RPT_FLOAT64)
        return ((const double *)view->ravel)[i];
    return (double)view_integer(view, i);
}

/* The items of a CELLS view, lent. If it is empty, item 0 is the prototype. */
static inline const Cell *view_cells(const View *view)
{
    return view->ravel;
}

/* Item i of any type, as a Cell of the caller's own. Only a complex item can fail. */
static ALWAYS_INLINE Cell view_item(Engine *engine, const View *view, size_t i)
{
    if (type_is_integer(view->type))
        return cell_integer(view_integer(view, i));
    if (view->type == RPT_FLOAT64)
        return cell_float(((const double *)view->ravel)[i]);
    if (view->type == RPT_CELLS)
        return cell_share(&view_cells(view)[i]);
    if (view->type == RPT_COMPLEX)
        return cell_complex(engine, ((const Complex *)view->ravel)[i]);
    return cell_character(view_character(view, i));
}

/* The product of the lengths of axes from..to-1. Only an empty array's can wrap. */
static inline size_t view_product(const View *view, int from, int to)
{
    size_t product = 1;
    for (int i = from; i < to; i++)
        product *= view->shape[i];
    return product;
}

static inline bool same_shape(const View *a, const View *b)
{
    if (a->rank != b->rank)
        return false;
    for (int i = 0; i < a->rank; i++)
        if (a->shape[i] != b->shape[i])
            return false;
    return true;
}

static inline Shape shape_of(const View *view)
{
    Shape shape;
    shape.rank = view->rank;
    for (int i = 0; i < view->rank; i++)
        shape.axis[i] = view->shape[i];
    return shape;
}

/* Adds n axes at the end. Past MAX_RANK only the rank grows, and making the array fails. */
static inline void shape_append(Shape *shape, const size_t *axes, int n)
{
    for (int i = 0; i < n; i++, shape->rank++)
        if (shape->rank < MAX_RANK)
            shape->axis[shape->rank] = axes[i];
}

/* The number of items, or SIZE_MAX if that overflows or the rank is over the limit. */
size_t shape_count(const Shape *shape);

/* No item is an array. */
bool view_is_simple(const View *view);

/* The least and greatest item of an integer or character type; 0 and 0 if there are none. */
Range view_range(const View *view);

/* The narrowest type that holds items of `type` and those of b unchanged. Integers of `type`
 * itself are taken to be safe as floats. */
RavelType type_joined(RavelType type, const View *b);

/* The narrowest type that holds the items of both unchanged. An empty side has no say. */
RavelType common_type(const View *a, const View *b);

/* Integers below this size keep their meaning as floats: ⎕CT does not merge neighbours, and a whole
 * float is displayed in full. */
#define FLOAT_SAFE_INTEGER INT64_C(10000000000)

/* For particulars: "2 3", or "⍬" for a scalar, as in `describe_shape(&view).text`. */
typedef struct {
    char text[96];
} ShapeText;
ShapeText describe_shape(const View *view);

/* RANK ERROR or LENGTH ERROR, whichever tells the shapes apart, with both as particulars. */
Cell fail_shapes(Engine *engine, const View *a, const View *b);
