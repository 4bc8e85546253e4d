/* cell.h: the handle for every APL value.
 *
 * A Cell holds a simple scalar, a short string, a counted reference to an array or to a short
 * vector in a pack (pieces.h), an error, or nothing.
 * One rule of ownership holds everywhere, on failure as on success:
 *   Cell          is given away: the function releases it or returns it;
 *   const Cell *  is lent until the function returns;
 *   Cell *        is a place to update, left as it was on failure.
 *
 * The items of a nested array are Cells too: the item (1 2) is the Cell of the vector 1 2.
 * The fields of Cell and Value, and the tags, are private to lib/value. */
#pragma once

#include <string.h>

#include "kernel/ravel_type.h"
#include "value/error.h"
#include "value/heap.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE __attribute__((always_inline)) inline
#define NOINLINE __attribute__((noinline))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct Engine Engine;

/* Two registers. The low byte of head is a tag. All bits zero is the integer 0. */
typedef struct {
    uint64_t head, body;
} Cell;

enum {
    TAG_INTEGER,
    TAG_FLOAT,
    TAG_CHARACTER,
    TAG_NONE,
    TAG_ERROR,
    TAG_SHORT = 0x10, /* Plus the length. The other 15 bytes are characters, then zeros. */
    TAG_ARRAY = 0x80, /* This bit marks a counted reference. */
    TAG_COMPLEX,
    TAG_NAMESPACE,
    TAG_PIECE = TAG_ARRAY | TAG_SHORT, /* Its Value is only the pack; piece_view reads the rest. */
    SHORT_LENGTH = 15,
    LONGEST_PIECE = 127, /* Items. So a piece is never worth sharing or indexing. */
};

/* An allocated array. Header, shape and ravel are usually one block, with spare room at either end
 * of the ravel; store.h tells of the exceptions. An empty nested array keeps its prototype as
 * item 0. */
typedef struct Value {
    size_t references;
    union {
        Heap *heap;
        struct Store *store; /* If has_store. */
    };
    void *ravel;
    size_t count;
    uint8_t type, rank;
    uint8_t has_store : 1;
    uint8_t is_guarded : 1;    /* Its items must not be written, even by its only holder. */
    uint8_t end_copies : 2;    /* How many times running it was copied to change one end. */
    uint8_t searches : 4;      /* How many times it was scanned since it last changed. */
    uint64_t block_units : 40; /* The size of the block that starts with this header. */
    size_t shape[];
} Value;

void value_destroy(Value *value);

static inline Value *cell_value(const Cell *cell)
{
    return (Value *)(uintptr_t)cell->body;
}

static inline void *value_ravel(const Value *value)
{
    return value->ravel;
}

static inline Block value_block(Value *value)
{
    return (Block){value, (size_t)value->block_units * BLOCK_UNIT};
}

/* The bytes of a header and its shape, in whole units. */
static inline size_t value_header_bytes(int rank)
{
    return (sizeof(Value) + rank * sizeof(size_t) + BLOCK_UNIT - 1) / BLOCK_UNIT * BLOCK_UNIT;
}

/* Making. */

static inline Cell cell_integer(int64_t integer)
{
    return (Cell){TAG_INTEGER, (uint64_t)integer};
}

/* The number must be finite. */
static inline Cell cell_float(double real)
{
    Cell cell = {TAG_FLOAT, 0};
    memcpy(&cell.body, &real, sizeof real);
    return cell;
}

static inline Cell cell_character(uint32_t code)
{
    return (Cell){TAG_CHARACTER, code};
}

/* A float if the imaginary part is zero; otherwise it allocates, and so may fail. */
Cell cell_complex(Engine *engine, Complex number);

/* No value: the result of a function that has none, an elided index, or plain success. */
static inline Cell cell_none(void)
{
    return (Cell){TAG_NONE, 0};
}

/* An error whose particulars are already recorded. New errors come from fail(). */
static inline Cell cell_error(Error error)
{
    return (Cell){TAG_ERROR, error};
}

/* Asking. */

static inline bool cell_failed(const Cell *cell)
{
    return UNLIKELY(cell->head == TAG_ERROR);
}

static inline bool cell_is_none(const Cell *cell)
{
    return cell->head == TAG_NONE;
}

static inline bool cell_is_integer(const Cell *cell)
{
    return cell->head == TAG_INTEGER;
}

static inline bool cell_is_float(const Cell *cell)
{
    return cell->head == TAG_FLOAT;
}

static inline bool cell_is_real(const Cell *cell)
{
    return cell->head <= TAG_FLOAT;
}

static inline bool cell_is_complex(const Cell *cell)
{
    return cell->head == TAG_COMPLEX;
}

static inline bool cell_is_number(const Cell *cell)
{
    return cell_is_real(cell) || cell_is_complex(cell);
}

static inline bool cell_is_character(const Cell *cell)
{
    return cell->head == TAG_CHARACTER;
}

/* See namespace.h. */
static inline bool cell_is_namespace(const Cell *cell)
{
    return cell->head == TAG_NAMESPACE;
}

static inline bool cell_is_piece(const Cell *cell)
{
    return (uint8_t)cell->head == TAG_PIECE;
}

/* Depth 0: one number, one character or one namespace. */
static inline bool cell_is_simple_scalar(const Cell *cell)
{
    return cell->head <= TAG_CHARACTER || cell_is_complex(cell) || cell_is_namespace(cell);
}

/* True only if both are the same value; equal values that are stored apart may give false. */
static inline bool cell_identical(const Cell *a, const Cell *b)
{
    return a->head == b->head && a->body == b->body;
}

/* Reading a scalar whose kind is known. */

static inline Error cell_error_of(const Cell *cell)
{
    return (Error)cell->body;
}

static inline int64_t cell_integer_of(const Cell *cell)
{
    return (int64_t)cell->body;
}

static inline double cell_float_of(const Cell *cell)
{
    double real;
    memcpy(&real, &cell->body, sizeof real);
    return real;
}

/* An integer or a float. */
static inline double cell_real_of(const Cell *cell)
{
    return cell_is_integer(cell) ? (double)cell_integer_of(cell) : cell_float_of(cell);
}

/* Any number. */
static inline Complex cell_complex_of(const Cell *cell)
{
    if (cell_is_complex(cell))
        return *(const Complex *)value_ravel(cell_value(cell));
    return cell_real_of(cell);
}

static inline uint32_t cell_character_of(const Cell *cell)
{
    return (uint32_t)cell->body;
}

/* The narrowest ravel type that holds this as one item. */
static inline RavelType cell_item_type(const Cell *item)
{
    if (cell_is_integer(item))
        return type_of_integer(cell_integer_of(item));
    if (cell_is_float(item))
        return RPT_FLOAT64;
    if (cell_is_character(item))
        return type_of_character(cell_character_of(item));
    return cell_is_complex(item) ? RPT_COMPLEX : RPT_CELLS;
}

/* Owning. */

/* A Cell is loaded and stored word by word. A compiler moves a whole struct as one vector, and a
 * vector load stalls on the two narrower stores that came just before it. */
static ALWAYS_INLINE Cell cell_load(const Cell *place)
{
    return (Cell){place->head, place->body};
}

static ALWAYS_INLINE void cell_store(Cell *place, Cell cell)
{
    place->head = cell.head;
    place->body = cell.body;
}

/* One more reference to the same value. */
static ALWAYS_INLINE Cell cell_share(const Cell *cell)
{
    if (cell->head & TAG_ARRAY)
        cell_value(cell)->references++;
    return cell_load(cell);
}

/* Takes the value out, leaving nothing to release. */
static ALWAYS_INLINE Cell cell_move(Cell *place)
{
    Cell cell = cell_load(place);
    place->head = TAG_NONE;
    return cell;
}

/* Releases a Cell that is in no place. Never fails and never recurses. */
static ALWAYS_INLINE void cell_drop(Cell cell)
{
    if ((cell.head & TAG_ARRAY) && --cell_value(&cell)->references == 0)
        value_destroy(cell_value(&cell));
}

static ALWAYS_INLINE void cell_release(Cell *place)
{
    cell_drop(cell_move(place));
}

/* Stores `cell` and releases what was there. */
static ALWAYS_INLINE void cell_replace(Cell *place, Cell cell)
{
    Cell old = cell_load(place);
    cell_store(place, cell);
    cell_drop(old);
}

/* The same for n Cells, with no branch that depends on which of them are counted.
 * cells_share makes Cells that were copied as plain bytes into owners. */
void cells_share(const Cell *cells, size_t n);
void cells_drop(const Cell *cells, size_t n);

/* It must not write to the local: Clang keeps one that is returned in the result's own place, and
 * cleans it up before the result is read. */
static ALWAYS_INLINE void cell_cleanup(const Cell *local)
{
    cell_drop(cell_load(local));
}

/* A local that is released on every way out of its block. Always initialise it. */
#define OWNED __attribute__((cleanup(cell_cleanup)))

/* Passes an error on to the caller. Takes a local, or a call that gives an error or none. */
#define TRY(outcome)             \
    do {                         \
        Cell tried = (outcome);  \
        if (cell_failed(&tried)) \
            return tried;        \
    } while (0)
