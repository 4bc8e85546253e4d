/* expression.c: names, strands, indexing and calls, each from right to left. */
#include "eval/definition.h"
#include "eval/dormant.h"
#include "eval/node.h"
#include "operator/operator.h"
#include "structure/selection.h"

Cell speculate(Interpreter *apl, const Node *node)
{
    bool was_speculating = apl->speculating;

    apl->speculating = true;
    Cell value = evaluate(apl, node);
    apl->speculating = was_speculating;
    return value;
}

Cell run_constant(Interpreter *apl, const Node *node)
{
    (void)apl;
    return cell_share(node->leaf);
}

/* What a call gave, unless that is no value where one is needed. */
static ALWAYS_INLINE Cell result_of(Interpreter *apl, const Node *call, Cell outcome)
{
    if (UNLIKELY(cell_is_none(&outcome)) && !call->optional)
        outcome = fail(&apl->engine, VALUE_ERROR, "the function gave no result");
    return raised(apl, call, outcome);
}

Cell fail_role(Interpreter *apl, const Symbol *symbol)
{
    if (symbol->is_space && symbol_class(symbol) == NAME_UNUSED)
        return fail(&apl->engine, VALUE_ERROR,
                    "%s is a :Namespace script, which is no array; only a name can follow its dot",
                    symbol->name);
    if (symbol_class(symbol_visible(symbol)) == NAME_UNUSED)
        return fail(&apl->engine, VALUE_ERROR, "%s has no value", symbol->name);
    return fail(&apl->engine, SYNTAX_ERROR, "%s changed its class within the statement",
                symbol->name);
}

Cell run_variable(Interpreter *apl, const Node *node)
{
    if (!cell_is_none(node->leaf))
        return cell_share(node->leaf);

    Symbol *symbol = node->symbol ? symbol_visible(node->symbol) : NULL;
    if (symbol)
        wake(&symbol->binding);
    if (symbol && !cell_is_none(&symbol->binding.value))
        return cell_share(&symbol->binding.value);
    if (apl->speculating && !(symbol && symbol->system && symbol->system->localise))
        return cell_error(VALUE_ERROR);
    if (symbol && symbol->system && !symbol->system->localise)
        wake_all(apl);
    if (symbol && symbol->system && symbol->system->get)
        return raised(apl, node, symbol->system->get(apl));
    if (symbol && (!symbol->binding.callable || symbol->binding.role != ROLE_VALUE))
        return raise_at(apl, node, fail_role(apl, symbol));

    const Callable *niladic = symbol ? symbol->binding.callable : node->token->lambda;
    return result_of(apl, node, call_monadic(&apl->engine, &niladic->function, cell_none()));
}

enum { SHORT_STRAND = 8 };

/* With the items on the stack, a strand of numbers is packed at once, and allocates only once. */
static Cell short_strand(Interpreter *apl, const Node *node)
{
    Cell items[SHORT_STRAND];
    size_t i = node->item_count;

    for (const Node *item = node->items; item; item = item->next) {
        Cell value = evaluate(apl, item);
        if (cell_failed(&value)) {
            cells_drop(items + i, node->item_count - i);
            return value;
        }
        cell_store(&items[--i], value);
    }
    return raised(apl, node, vector_of_cells(&apl->engine, items, node->item_count));
}

Cell run_strand(Interpreter *apl, const Node *node)
{
    if (node->item_count <= SHORT_STRAND)
        return short_strand(apl, node);

    OWNED Cell z = vector_new(&apl->engine, RPT_CELLS, node->item_count);
    size_t i = node->item_count;

    if (cell_failed(&z))
        return raise_at(apl, node, z);
    for (const Node *item = node->items; item; item = item->next) {
        Cell value = evaluate(apl, item);
        TRY(value);
        ravel_store(ravel_to_fill(&z), RPT_CELLS, --i, value);
    }
    return raised(apl, node, array_done(&apl->engine, cell_move(&z)));
}

Cell evaluate_indices(Interpreter *apl, const Node *brackets, Brackets *indices)
{
    indices->count = 0;
    if (brackets->item_count > MAX_RANK)
        return raise_in_statement(
            apl, brackets->token,
            fail(&apl->engine, RANK_ERROR, "there are %zu indices", brackets->item_count));

    size_t i = brackets->item_count;
    for (const Node *item = brackets->items; item; item = item->next) {
        Cell index = item->kind == NODE_ELIDED ? cell_none() : evaluate(apl, item);
        if (cell_failed(&index)) {
            cells_drop(indices->items + i, brackets->item_count - i);
            return index;
        }
        indices->items[--i] = index;
    }
    indices->count = (int)brackets->item_count;
    return cell_none();
}

Cell run_index(Interpreter *apl, const Node *node)
{
    BRACKETS indices;
    TRY(evaluate_indices(apl, node, &indices));
    OWNED Cell b = evaluate(apl, node->left);
    TRY(b);

    View array = cell_view(&b);
    size_t position = apl->plain || array.type == RPT_CELLS
                          ? SIZE_MAX
                          : scalar_position(&apl->engine, &array, indices.items, indices.count);
    if (position != SIZE_MAX)
        return raised(apl, node, view_item(&apl->engine, &array, position));
    return raised(apl, node, index_array(&apl->engine, &b, indices.items, indices.count));
}

Cell call_with_right(Interpreter *apl, const Node *node, Cell right)
{
    OWNED Cell b = right;
    CALLABLE *callable = NULL;

    TRY(evaluate_function(apl, node->function, &callable));
    Cell a = node->left ? evaluate(apl, node->left) : cell_none();
    TRY(a);
    /* A wrong axis can be mended through ⎕X, and then the argument is needed again. */
    OWNED Cell kept = node->function->axis ? cell_share(&b) : cell_none();
    Cell z = call_function(&apl->engine, &callable->function, a, cell_move(&b));
    return cell_failed(&z) ? raise_keeping(apl, node, z, &kept) : result_of(apl, node, z);
}

Cell run_call(Interpreter *apl, const Node *node)
{
    Cell b = evaluate(apl, node->right);
    TRY(b);
    return call_with_right(apl, node, b);
}

bool chooses_line_reader(const Cell *axis)
{
    static const char name[] = "read_text";
    View x = cell_view(axis);

    if (x.type == RPT_UNICODE8)
        return x.count == strlen(name) && memcmp(x.ravel, name, x.count) == 0;
    bool is_real = type_is_integer(x.type) || x.type == RPT_FLOAT64;
    return is_real && x.count == 1 && view_real(&x, 0) == 49;
}

/* f ⎕FIO[49] B, in which GNU APL takes f as an operand, to be called on each line. The axis has no
 * effects, so it is worked out again here to see whether it was 49. */
Cell run_each_line(Interpreter *apl, const Node *node)
{
    OWNED Cell lines = evaluate(apl, node->right);
    CALLABLE *callable = NULL;

    TRY(lines);
    OWNED Cell axis = evaluate(apl, node->right->function->axis);
    TRY(axis);
    if (!chooses_line_reader(&axis))
        return call_with_right(apl, node, cell_move(&lines));
    TRY(evaluate_function(apl, node->function, &callable));
    return result_of(apl, node,
                     each(&apl->engine, &callable->function, cell_none(), cell_move(&lines)));
}

/* The next three hold no reference: the tree has one, or the call makes its own at once. */

static Cell run_fixed_monadic(Interpreter *apl, const Node *node)
{
    Cell b = evaluate(apl, node->right);
    TRY(b);
    return result_of(apl, node, call_monadic(&apl->engine, &node->function->callable->function, b));
}

static Cell run_fixed_dyadic(Interpreter *apl, const Node *node)
{
    Cell b = evaluate(apl, node->right);
    TRY(b);
    Cell a = evaluate(apl, node->left);

    if (cell_failed(&a)) {
        cell_drop(b);
        return a;
    }
    const Function *function = &node->function->callable->function;
    return result_of(apl, node, call_dyadic(&apl->engine, function, a, b));
}

static Cell run_named_monadic(Interpreter *apl, const Node *node)
{
    const Binding *binding = &node->function->symbol->binding;
    Cell b = evaluate(apl, node->right);

    TRY(b);
    if (UNLIKELY(binding->role != ROLE_FUNCTION))
        return call_with_right(apl, node, b);
    return result_of(apl, node, call_monadic(&apl->engine, &binding->callable->function, b));
}

static Cell run_named_dyadic(Interpreter *apl, const Node *node)
{
    const Binding *binding = &node->function->symbol->binding;
    OWNED Cell b = evaluate(apl, node->right);

    TRY(b);
    if (UNLIKELY(binding->role != ROLE_FUNCTION))
        return call_with_right(apl, node, cell_move(&b));
    CALLABLE *callable = callable_share(binding->callable);
    Cell a = evaluate(apl, node->left);
    TRY(a);
    return result_of(apl, node, call_dyadic(&apl->engine, &callable->function, a, cell_move(&b)));
}

static Cell run_primitive_monadic(Interpreter *apl, const Node *node)
{
    const Primitive *primitive = node->primitive;
    Cell b = evaluate(apl, node->right);

    TRY(b);
    if (primitive->monadic)
        return raised(apl, node, primitive->monadic(&apl->engine, b));
    return raised(apl, node, primitive_monadic(&apl->engine, primitive, NULL, b));
}

static ALWAYS_INLINE Cell apply_primitive(Interpreter *apl, const Node *call, Cell a, Cell b)
{
    const Primitive *primitive = call->primitive;

    if (cell_failed(&a)) {
        cell_drop(b);
        return a;
    }
    if (primitive->dyadic_axis)
        return raised(apl, call, primitive->dyadic_axis(&apl->engine, NULL, a, b));
    if (primitive->dyadic)
        return raised(apl, call, primitive->dyadic(&apl->engine, a, b));
    return raised(apl, call, primitive_dyadic(&apl->engine, primitive, NULL, a, b));
}

Cell finish_with_both(Interpreter *apl, const Node *call, Cell a, Cell b)
{
    return apply_primitive(apl, call, a, b);
}

Cell finish_with_right(Interpreter *apl, const Node *call, Cell b)
{
    TRY(b);
    return apply_primitive(apl, call, evaluate(apl, call->left), b);
}

static Cell run_primitive_dyadic(Interpreter *apl, const Node *node)
{
    Cell b = evaluate(apl, node->right);
    TRY(b);
    return apply_primitive(apl, node, evaluate(apl, node->left), b);
}

Run *choose_call(const Node *call)
{
    if (call->primitive)
        return call->left ? run_primitive_dyadic : run_primitive_monadic;
    if (call->function->kind == NODE_FUNCTION && call->function->symbol)
        return call->left ? run_named_dyadic : run_named_monadic;
    if (call->function->callable && !call->left)
        return run_fixed_monadic;
    return call->function->callable && !call->function->axis ? run_fixed_dyadic : run_call;
}
