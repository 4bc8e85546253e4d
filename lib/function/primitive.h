/* primitive.h: what a function glyph means, and the properties by which code recognises it.
 * The rows are in lib/table/primitives.c. */
#pragma once

#include "scalar/scalar.h"

/* One meaning of a glyph. The same meaning has the same id under any glyph and in either dialect.
 * Two rows with one id agree on simple vectors that are not empty, but may differ elsewhere, as the
 * dialects' grades do on nested arrays. Code that goes by the id must call the row for the rest. */
typedef enum {
    PRIMITIVE_NONE,   /* The glyph has no form of this valence. */
    PRIMITIVE_SCALAR, /* Any scalar function; the row's `scalar` says which. */

    /* Monadic. */
    PRIMITIVE_SHAPE,
    PRIMITIVE_TALLY,
    PRIMITIVE_DEPTH,
    PRIMITIVE_RAVEL,
    PRIMITIVE_TABLE,
    PRIMITIVE_REVERSE,
    PRIMITIVE_REVERSE_FIRST,
    PRIMITIVE_TRANSPOSE,
    PRIMITIVE_FIRST,
    PRIMITIVE_ENCLOSE,
    PRIMITIVE_DISCLOSE,
    PRIMITIVE_MIX,
    PRIMITIVE_SPLIT,
    PRIMITIVE_NEST,
    PRIMITIVE_ENLIST,
    PRIMITIVE_TYPE,
    PRIMITIVE_INTERVAL,
    PRIMITIVE_WHERE,
    PRIMITIVE_UNIQUE,
    PRIMITIVE_UNIQUE_MASK,
    PRIMITIVE_GRADE_UP,
    PRIMITIVE_GRADE_DOWN,
    PRIMITIVE_ROLL,
    PRIMITIVE_MATRIX_INVERSE,
    PRIMITIVE_FORMAT,
    PRIMITIVE_SAME,
    PRIMITIVE_HIDE,

    /* Dyadic. */
    PRIMITIVE_RESHAPE,
    PRIMITIVE_CATENATE,
    PRIMITIVE_CATENATE_FIRST,
    PRIMITIVE_ROTATE,
    PRIMITIVE_ROTATE_FIRST,
    PRIMITIVE_TRANSPOSE_BY,
    PRIMITIVE_TAKE,
    PRIMITIVE_DROP,
    PRIMITIVE_PARTITION,
    PRIMITIVE_PARTITIONED_ENCLOSE,
    PRIMITIVE_PICK,
    PRIMITIVE_SQUAD,
    PRIMITIVE_REPLICATE,
    PRIMITIVE_REPLICATE_FIRST,
    PRIMITIVE_EXPAND,
    PRIMITIVE_EXPAND_FIRST,
    PRIMITIVE_MATCH,
    PRIMITIVE_MISMATCH,
    PRIMITIVE_INDEX_OF,
    PRIMITIVE_INTERVAL_INDEX,
    PRIMITIVE_MEMBER,
    PRIMITIVE_FIND,
    PRIMITIVE_WITHOUT,
    PRIMITIVE_UNION,
    PRIMITIVE_APPEND_NEW,
    PRIMITIVE_INTERSECTION,
    PRIMITIVE_COLLATE_UP,
    PRIMITIVE_COLLATE_DOWN,
    PRIMITIVE_ENCODE,
    PRIMITIVE_DECODE,
    PRIMITIVE_DEAL,
    PRIMITIVE_MATRIX_DIVIDE,
    PRIMITIVE_MATRIX_PRODUCT,
    PRIMITIVE_FORMAT_BY,
    PRIMITIVE_LEFT,
    PRIMITIVE_RIGHT,

    PRIMITIVE_COUNT,
} PrimitiveId;

typedef enum {
    IS_RANDOM = 1,      /* It advances ⎕RL. Every other primitive is pure. */
    MONAD_SELECTS = 2,  /* It only moves items, so it may stand in a selective assignment. */
    DYAD_SELECTS = 4,   /* The same, for the items of the right argument. */
    REDUCES_TO_ZERO = 8 /* GNU APL takes 0 for its identity element. */
} PrimitiveFlag;

typedef Cell Monadic(Engine *engine, Cell b);
typedef Cell Dyadic(Engine *engine, Cell a, Cell b);
typedef Cell MonadicAxis(Engine *engine, const Cell *axis, Cell b);
typedef Cell DyadicAxis(Engine *engine, const Cell *axis, Cell a, Cell b);

/* The meanings of one glyph. An entry that takes an axis also serves without one, unless the other
 * is set. If neither is, the scalar function's meaning applies. */
typedef struct {
    const char *glyph;
    const uint32_t *codes; /* The glyph as code points, ending with 0. */
    PrimitiveId monad, dyad;
    unsigned flags; /* Of PrimitiveFlag. */
    const ScalarFunction *scalar;
    Monadic *monadic;
    Dyadic *dyadic;
    MonadicAxis *monadic_axis;
    DyadicAxis *dyadic_axis;
} Primitive;

/* The default dialect's table. It starts with the scalar functions, in the order of ScalarId, and
 * ends with a row that has no glyph. */
extern const Primitive primitive_table[];

/* The rows that take the place of those with the same glyph in Dyalog's dialect. It ends likewise.
 */
extern const Primitive dyalog_primitive_table[];

/* ∊ in that dialect while ⎕ML is 0. */
extern const Primitive type_primitive;

/* A primitive called with an axis or NULL: VALENCE ERROR or AXIS ERROR if it has no such form. */
Cell primitive_monadic(Engine *engine, const Primitive *primitive, const Cell *axis, Cell b);
Cell primitive_dyadic(Engine *engine, const Primitive *primitive, const Cell *axis, Cell a, Cell b);
