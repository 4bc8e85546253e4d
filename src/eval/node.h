/* node.h: running a tree. Each node is given the function that suits its shape. That function
 * raises its own errors, so it gives a value or UNWINDING, or none if the node is optional. */
#pragma once

#include "eval/callable.h"
#include "eval/fault.h"
#include "syntax/tree.h"

static ALWAYS_INLINE Cell evaluate(Interpreter *apl, const Node *node)
{
    return cell_is_none(node->leaf) ? node->run(apl, node) : cell_share(node->leaf);
}

/* The value of a pure node, or an error that nobody has been told of. */
Cell speculate(Interpreter *apl, const Node *node);

/* Raises what a node's own work gave, if that is an error. */
static ALWAYS_INLINE Cell raised(Interpreter *apl, const Node *node, Cell outcome)
{
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : outcome;
}

/* prepare.c: chooses how each node of a tree runs. */
void prepare(Interpreter *apl, Node *root);
void unprepare(Tree *tree);

/* expression.c: the plain way to run each kind of node. */
Run run_constant, run_variable, run_strand, run_index, run_call, run_each_line;

/* Whether an axis of ⎕FIO is 49, or that function's name. */
bool chooses_line_reader(const Cell *axis);
Run *choose_call(const Node *call);

/* The rest of a primitive's dyadic call, given the right argument, or both. */
Cell finish_with_right(Interpreter *apl, const Node *call, Cell b);
Cell finish_with_both(Interpreter *apl, const Node *call, Cell a, Cell b);

/* The error of a name that has no value, or not the role that the parser took it to have. */
Cell fail_role(Interpreter *apl, const Symbol *symbol);

/* modified.c: target f←value */
Run run_modified;

/* The rest of any call, given the right argument. */
Cell call_with_right(Interpreter *apl, const Node *call, Cell b);

/* dfn_call.c: the call of a name that ends a dfn. */
Run run_tail_call;

/* function_node.c: a function or operator as a whole statement, which names it or shows it. */
Run run_function;

/* Sets *callable to a new reference. Returns none or UNWINDING. */
Cell evaluate_function(Interpreter *apl, const Node *function, Callable **callable);

static inline void callable_cleanup(Callable **callable)
{
    callable_release(*callable);
}
#define CALLABLE __attribute__((cleanup(callable_cleanup))) Callable

/* The values between brackets, leftmost first. */
typedef struct {
    Cell items[MAX_RANK];
    int count;
} Brackets;

static inline void brackets_release(Brackets *indices)
{
    for (int i = 0; i < indices->count; i++)
        cell_drop(indices->items[i]);
}
#define BRACKETS __attribute__((cleanup(brackets_release))) Brackets

/* Always leaves *indices fit to release. Returns none or UNWINDING. */
Cell evaluate_indices(Interpreter *apl, const Node *brackets, Brackets *indices);

/* The position in the ravel that scalar indices select, or SIZE_MAX if they are anything else. */
static ALWAYS_INLINE size_t scalar_position(const Engine *engine, const View *array,
                                            const Cell *indices, int count)
{
    size_t position = 0;

    for (int i = 0; i < count; i++) {
        size_t index = (size_t)cell_integer_of(&indices[i]) - (size_t)engine->io;
        if (array->rank != count || !cell_is_integer(&indices[i]) || index >= array->shape[i])
            return SIZE_MAX;
        position = position * array->shape[i] + index;
    }
    return position;
}

/* scalar_node.c, idiom.c: quicker ways to the same answers. NULL if the node has none. */
Run *choose_scalar(const Node *call);
Run *choose_scalar_assignment(const Node *value); /* These two fall back on the next. */
Run *choose_scalar_branch(const Node *condition);
Run run_assign, run_branch_if;
Run *choose_idiom(const Node *node);
bool is_floor_quotient(const Node *node);
bool is_where(const Node *node);

/* fusion.c: marks the chains of scalar functions under a prepared root. */
void fuse(Node *root);
void resume_fusing(const Node *member, const Cell *result);

/* reduced_table.c: a reduction of scalar functions of outer products. */
bool is_reduced_table(const Node *node);
Run run_reduced_table;

/* assign.c */
Run *choose_assignment(Interpreter *apl, const Node *assignment);

/* The variable that an assignment changes a part of. */
Cell fetch_target(Interpreter *apl, const Node *variable);

/* What an assignment of this value gives. */
static inline Cell assigned(const Node *assignment, Cell *value)
{
    return assignment->discarded ? cell_none() : cell_move(value);
}

/* The meaning of the primitive that a node calls with no axis; else PRIMITIVE_NONE. */
static inline PrimitiveId primitive_called(const Node *node)
{
    if (!node->primitive || node->kind == NODE_ASSIGN)
        return PRIMITIVE_NONE;
    return node->left ? node->primitive->dyad : node->primitive->monad;
}

static inline bool is_call_of(const Node *node, PrimitiveId id)
{
    return primitive_called(node) == id;
}

static inline bool is_scalar_call(const Node *node, NodeKind valence, ScalarId id)
{
    return node->kind == valence && node->primitive &&
           node->primitive->scalar == &scalar_functions[id];
}

static inline bool is_same_variable(const Node *a, const Node *b)
{
    return a->kind == NODE_VARIABLE && b->kind == NODE_VARIABLE && a->symbol &&
           a->symbol == b->symbol;
}

/* The scalar function that a node calls, with no axis, or NULL. */
static inline const ScalarFunction *scalar_function_of(const Node *node)
{
    return is_call_of(node, PRIMITIVE_SCALAR) ? node->primitive->scalar : NULL;
}
