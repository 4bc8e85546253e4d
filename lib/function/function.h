/* function.h: what an operator is given to call.
 *
 * A Function is a primitive, an operator with its operands, or opaque: a definition or a ⎕ name.
 * Trains, compositions and f[axis] are operators too, so code in lib/ can see into them all.
 * A Function borrows its parts; whoever made it keeps them alive. */
#pragma once

#include "function/primitive.h"

typedef struct Function Function;
struct Lift;
struct Batch;

/* The rows are in lib/table/operators.c. */
typedef enum {
    OPERATOR_DEFINED, /* No primitive operator; it has no row. */
    OPERATOR_REDUCE,
    OPERATOR_REDUCE_FIRST,
    OPERATOR_SCAN,
    OPERATOR_SCAN_FIRST,
    OPERATOR_EACH,
    OPERATOR_COMMUTE, /* f⍨ and A⍨ */
    OPERATOR_OUTER,
    OPERATOR_INNER,
    OPERATOR_POWER,
    OPERATOR_RANK,    /* f⍤k and f⍤g */
    OPERATOR_COMPOSE, /* f∘g, A∘f and f∘A */
    OPERATOR_OVER,
    OPERATOR_BEHIND,
    OPERATOR_KEY,
    OPERATOR_STENCIL,
    OPERATOR_AT,
    OPERATOR_AXIS, /* left[axis] */
    OPERATOR_ATOP, /* (left right) */
    OPERATOR_FORK, /* (left middle right) */
    OPERATOR_COUNT,
} OperatorId;

/* What may stand on one side of an operator. */
typedef enum { TAKES_NOTHING, TAKES_FUNCTION, TAKES_ARRAY, TAKES_EITHER } OperandKind;

typedef struct {
    OperatorId id;
    const char *glyph;     /* Empty if it is written without one. */
    const uint32_t *codes; /* The glyph as code points, ending with 0. */
    OperandKind left, right;
    /* Calls the derived function, whose operands suit the row. `a` is none in a monadic call. */
    Cell (*apply)(Engine *engine, const Function *self, Cell a, Cell b);
    bool takes_axis;
} Operator;

extern const Operator operator_table[OPERATOR_COUNT];

/* The rows that take their places in Dyalog's dialect. The others here have no `apply`. */
extern const Operator dyalog_operator_table[OPERATOR_COUNT];

/* A function, or else an array, which is none if there is no such operand. */
typedef struct {
    const Function *function;
    Cell array;
} Operand;

struct Function {
    /* Both calls are always set. A defined function may give none. */
    Cell (*monadic)(Engine *engine, const Function *self, Cell b);
    Cell (*dyadic)(Engine *engine, const Function *self, Cell a, Cell b);
    const Primitive *primitive; /* Set for a bare primitive, so that operators can specialise. */
    bool defined;               /* It runs the user's code, which may have effects. */
    bool pure;                  /* It has no effect and draws no random number. */
    void *context;              /* An opaque function's own. */
    /* Set for an opaque function that may take an axis. */
    Cell (*with_axis)(Engine *engine, const Function *self, const Cell *axis, Cell a, Cell b);
    /* Set for an opaque function that may be able to lift itself; see lift/lift.h. */
    Cell (*lift)(struct Lift *lift, const Function *self, struct Batch a, struct Batch b,
                 struct Batch *z);
    /* If set, gives the primitive that a dyadic call comes to, as + for {⍺+⍵}, or NULL. */
    const Primitive *(*plain_primitive)(Engine *engine, const Function *self);

    const Operator *op; /* Set if a primitive operator derived it from the parts below. */
    Operand left, right;
    const Function *middle;
    Cell axis; /* None if none was written. */
};

static inline Cell call_monadic(Engine *engine, const Function *function, Cell b)
{
    return function->monadic(engine, function, b);
}

static inline Cell call_dyadic(Engine *engine, const Function *function, Cell a, Cell b)
{
    return function->dyadic(engine, function, a, b);
}

/* Either of them: `a` is none in a monadic call. */
static inline Cell call_function(Engine *engine, const Function *function, Cell a, Cell b)
{
    if (cell_is_none(&a))
        return call_monadic(engine, function, b);
    return call_dyadic(engine, function, a, b);
}

/* a f[axis] b, or f[axis] b if `a` is none. */
Cell call_with_axis(Engine *engine, const Function *f, const Cell *axis, Cell a, Cell b);

/* Releases the arguments of a call that fails before it starts, and gives the error. */
static inline Cell discard_arguments(Cell a, Cell b, Cell error)
{
    cell_drop(a);
    cell_drop(b);
    return error;
}

/* An operand's result, where an operator cannot do without one. */
static inline Cell required(Engine *engine, Cell result)
{
    if (UNLIKELY(cell_is_none(&result)))
        return fail(engine, DOMAIN_ERROR, "the operand gave no result");
    return result;
}

/* The meaning of a bare primitive in each valence; PRIMITIVE_NONE for any other function. */
static inline PrimitiveId monad_of(const Function *function)
{
    return function->primitive ? function->primitive->monad : PRIMITIVE_NONE;
}

static inline PrimitiveId dyad_of(const Function *function)
{
    return function->primitive ? function->primitive->dyad : PRIMITIVE_NONE;
}

/* The scalar function that this is when called with one argument, or with two; else NULL. */
static inline const ScalarFunction *monadic_scalar_of(const Function *function)
{
    return monad_of(function) == PRIMITIVE_SCALAR ? function->primitive->scalar : NULL;
}

static inline const ScalarFunction *dyadic_scalar_of(const Function *function)
{
    return dyad_of(function) == PRIMITIVE_SCALAR ? function->primitive->scalar : NULL;
}

static inline bool is_derived_by(const Function *function, OperatorId id)
{
    return function->op && function->op->id == id;
}

/* A derived function's axis, or NULL. */
static inline const Cell *axis_of(const Function *derived)
{
    return cell_is_none(&derived->axis) ? NULL : &derived->axis;
}

Function function_of_primitive(const Primitive *primitive);

static inline Function function_of_scalar(ScalarId id)
{
    return function_of_primitive(&primitive_table[id]);
}

/* Completes a function of which only `op` and the parts are set. If the operator does not accept
 * them, each call gives the error. */
void function_derive(Function *derived);

/* Whether the operator of a derived function accepts its parts. */
bool function_is_sound(const Function *derived);

/* f, or the primitive that it comes to as a dyadic operand, which is made in *room. */
static inline const Function *plain_operand(Engine *engine, const Function *f, Function *room)
{
    const Primitive *primitive = f->plain_primitive ? f->plain_primitive(engine, f) : NULL;

    if (!primitive)
        return f;
    *room = function_of_primitive(primitive);
    return room;
}
