/* batch.h: one value for each of the n cells that an operator works on.
 *
 * To lift a function is to apply it to batches: f⍤1 of a matrix becomes one call of a primitive on
 * the matrix, in place of a call for each row. Lifting is speculative. Any error only means "not
 * lifted", and the operator's plain loop then gives the answer or raises the error. So nothing that
 * is lifted may have an effect. */
#pragma once

#include "function/function.h"
#include "value/outcome.h"

typedef enum {
    BATCH_ABSENT, /* The left argument of a monadic call, or an elided index. */
    BATCH_WHOLE,  /* The array is the value for every cell. */
    BATCH_FRAMED, /* Its first axis has length n, and its major cells are the values. Not empty. */
    BATCH_BOXED,  /* It is a nested vector, whose n items are the values. */

    /* The rest put off making the values. batch_settle turns them into one of the above. */
    BATCH_ROWS,    /* The cells make a table, and the vector has one item for each of its rows... */
    BATCH_COLUMNS, /* ...or for each of its columns. */
    BATCH_PLANES,  /* The array has a value's shape. Each item is that position of all n values. */
    BATCH_KEYED,   /* Value k has those items of the vector whose group is k. A scalar n is ⍳n. */
} BatchKind;

/* It is given away and lent as a Cell is. */
typedef struct Batch {
    Cell array;
    BatchKind kind;
} Batch;

/* What a lift has needed so far, from which the size of the next slab of cells is chosen. */
typedef struct {
    size_t widest;  /* The most bits that one cell has had in a framed batch. */
    size_t made;    /* The bits in the framed results of all steps. */
    bool is_uneven; /* Cells were regrouped, or taken one at a time. */
    bool is_paired; /* They were grouped by the shapes of two arguments, which makes many groups. */
    bool is_costly; /* A transcendental was applied, whose time hardly depends on the cache. */
} Effort;

/* For BATCH_KEYED: the group of each item, and how many items each group has. */
typedef struct {
    const int32_t *group_of;
    const int32_t *sizes;
} Keys;

/* The cells that batches belong to. A part of them, or their items, gets a Lift of its own. */
typedef struct Lift {
    Engine *engine;
    size_t n;
    Effort *effort;
    void *scope;      /* The evaluator's: the local names of the functions being lifted. */
    size_t columns;   /* For BATCH_ROWS and BATCH_COLUMNS. */
    const Keys *keys; /* For BATCH_KEYED. */
} Lift;

/* The outcome for something that cannot be lifted. */
static inline Cell declined(void)
{
    return cell_error(DOMAIN_ERROR);
}

static inline Lift lift_of_part(const Lift *lift, size_t n)
{
    return (Lift){lift->engine, n, lift->effort, lift->scope};
}

static inline Batch batch_absent(void)
{
    return (Batch){cell_none(), BATCH_ABSENT};
}

/* A left argument that the call has, but that was not made in the hope that nothing reads it. */
static inline Batch batch_withheld(void)
{
    return (Batch){cell_integer(0), BATCH_ABSENT};
}

static inline Batch batch_whole(Cell value)
{
    return (Batch){value, BATCH_WHOLE};
}

static inline Batch batch_share(const Batch *batch)
{
    return (Batch){cell_share(&batch->array), batch->kind};
}

static inline Batch batch_move(Batch *place)
{
    return (Batch){cell_move(&place->array), place->kind};
}

static inline void batch_cleanup(const Batch *batch)
{
    cell_cleanup(&batch->array);
}

/* A batch that is released on every way out of its block. */
#define BATCH __attribute__((cleanup(batch_cleanup))) Batch

/* Whether the value may differ from cell to cell. */
static inline bool batch_varies(const Batch *batch)
{
    return batch->kind != BATCH_ABSENT && batch->kind != BATCH_WHOLE;
}

/* Whether the cells may have different prototypes. Empty results from them cannot be one frame,
 * which has only one. */
static inline bool has_own_fills(const Batch *batch)
{
    return batch->kind == BATCH_FRAMED && cell_view(&batch->array).type == RPT_CELLS;
}

/* False also for an error or none. */
static inline bool is_empty_array(const Cell *result)
{
    return cell_is_value(result) && cell_view(result).count == 0;
}

static inline bool batch_is_put_off(const Batch *batch)
{
    return batch->kind == BATCH_ROWS || batch->kind == BATCH_COLUMNS ||
           batch->kind == BATCH_PLANES || batch->kind == BATCH_KEYED;
}

/* Records that each cell has needed so many items of this type. */
static inline void note_width(Lift *lift, RavelType type, size_t count)
{
    size_t bits = count * max_size(8 * type_bytes(type), 1);
    lift->effort->widest = max_size(lift->effort->widest, bits);
}

/* The size of a framed batch; 0 for any other. */
static inline size_t batch_bits(const Batch *batch)
{
    if (batch->kind != BATCH_FRAMED)
        return 0;
    View items = cell_view(&batch->array);
    return items.count * max_size(8 * type_bytes(items.type), 1);
}

/* Makes *z a batch of an array, which may be an error, and releases what was there. A boxed vector
 * of simple scalars becomes framed, and a frame of empty cells whole. Returns none or an error. */
Cell batch_set(Lift *lift, Batch *z, BatchKind kind, Cell array);

/* Makes the values of a batch that has put that off. Returns none or an error. */
Cell batch_settle(Lift *lift, Batch *batch);

/* The rest are for settled batches. */

/* The shape of one value of a whole or framed batch. */
Shape batch_cell_shape(const Batch *batch);

/* The value for cell i; none if the batch is absent. */
Cell batch_value(Engine *engine, const Batch *batch, size_t i);

/* The n values as the items of a vector. */
Cell batch_to_items(Engine *engine, Batch batch, size_t n);

/* The n values of a whole or framed batch as the major cells of an array. */
Cell batch_to_frame(Engine *engine, Batch batch, size_t n);

/* Sets *z to the values of the cells at n positions, counted from 0. Returns none or an error. */
Cell batch_select(Engine *engine, const Batch *batch, const int32_t *positions, size_t n, Batch *z);

/* The shape of n cells of the given shape. */
static inline Shape shape_framed(size_t n, const Shape *cell)
{
    Shape shape;

    shape.rank = 1;
    shape.axis[0] = n;
    shape_append(&shape, cell->axis, cell->rank);
    return shape;
}

/* array_reshaped, which passes an error on and leaves an array of that shape alone. */
Cell in_shape(Engine *engine, Cell array, const Shape *shape);

/* A framed array, with its first axis replaced by the axes of the frame that it stands for. */
Cell unframed(Engine *engine, Cell array, const Shape *frame);
