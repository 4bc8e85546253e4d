/* derived_idiom.c: (⍉A)f.g B, A f.g ⍉B, ∊A,¨B and ,/A,¨B. Each turns to the plain way for anything
 * unusual. */
#include "eval/derived_idiom.h"

#include "eval/node.h"
#include "fold/fold.h"
#include "structure/join.h"
#include "structure/structure.h"
#include "value/outcome.h"

static bool is_primitive(Operand operand)
{
    return operand.function && operand.function->primitive;
}

/* The function of a call, if it is the same every time and this operator derived it from
 * primitives; else NULL. */
static const Function *derived_function(const Node *call, NodeKind valence, OperatorId id)
{
    if (call->kind != valence || !call->function->callable)
        return NULL;
    const Function *f = &call->function->callable->function;
    if (!is_derived_by(f, id) || axis_of(f) || !is_primitive(f->left))
        return NULL;
    return id != OPERATOR_INNER || is_primitive(f->right) ? f : NULL;
}

static Cell apply_transpose(Interpreter *apl, const Node *call, Cell b)
{
    return raised(apl, call, call->primitive->monadic(&apl->engine, b));
}

static Cell run_transposed_product(Interpreter *apl, const Node *node)
{
    const Function *f = &node->function->callable->function;
    bool is_left = is_call_of(node->left, PRIMITIVE_TRANSPOSE);
    OWNED Cell b = evaluate(apl, is_left ? node->right : node->right->right);
    TRY(b);
    OWNED Cell a = evaluate(apl, is_left ? node->left->right : node->left);
    TRY(a);

    Cell z = transposed_product(&apl->engine, f->left.function, f->right.function, &a, &b, is_left);
    if (cell_is_value(&z))
        return z;
    if (is_left)
        a = apply_transpose(apl, node->left, cell_move(&a));
    else
        b = apply_transpose(apl, node->right, cell_move(&b));
    TRY(a);
    TRY(b);
    return raised(apl, node, call_dyadic(&apl->engine, f, cell_move(&a), cell_move(&b)));
}

static bool catenates_by(const Node *call, NodeKind valence, OperatorId id)
{
    const Function *f = derived_function(call, valence, id);
    return f && dyad_of(f->left.function) == PRIMITIVE_CATENATE;
}

static Cell run_join(Interpreter *apl, const Node *node)
{
    Engine *engine = &apl->engine;
    const Node *pairing = node->right;
    OWNED Cell b = evaluate(apl, pairing->right);
    TRY(b);
    OWNED Cell a = evaluate(apl, pairing->left);
    TRY(a);

    Cell z = join_pairs(engine, &a, &b);
    if (cell_is_value(&z))
        return node->primitive ? z : raised(apl, node, enclose(engine, NULL, z));
    const Function *pair = &pairing->function->callable->function;
    z = raised(apl, pairing, call_dyadic(engine, pair, cell_move(&a), cell_move(&b)));
    TRY(z);
    return call_with_right(apl, node, z);
}

Run *choose_derived_idiom(const Node *node)
{
    if (derived_function(node, NODE_DYADIC, OPERATOR_INNER) &&
        (is_call_of(node->left, PRIMITIVE_TRANSPOSE) ||
         is_call_of(node->right, PRIMITIVE_TRANSPOSE)))
        return run_transposed_product;
    bool joins =
        is_call_of(node, PRIMITIVE_ENLIST) || catenates_by(node, NODE_MONADIC, OPERATOR_REDUCE);
    return joins && catenates_by(node->right, NODE_DYADIC, OPERATOR_EACH) ? run_join : NULL;
}
