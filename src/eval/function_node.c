/* function_node.c: the nodes that stand for functions and operators: making the Callable of one,
 * giving it a name, and showing it. */
#include "eval/closure.h"
#include "eval/definition.h"
#include "eval/dormant.h"
#include "eval/node.h"

static Cell evaluate_operand(Interpreter *apl, const Node *node, Operand *operand)
{
    if (!node)
        return cell_none();
    if (node_is_function(node))
        return evaluate_function(apl, node, (Callable **)&operand->function);
    operand->array = evaluate(apl, node);
    return cell_failed(&operand->array) ? operand->array : cell_none();
}

/* What a name or braces stand for, which the parser took to have one of two roles. */
static Cell look_up(Interpreter *apl, const Node *node, Role role, Role other, Callable **callable)
{
    if (!node->symbol) {
        *callable = callable_share(node->token->lambda);
        return cell_none();
    }
    const Binding *binding = &symbol_visible(node->symbol)->binding;
    if (binding->role != role && binding->role != other)
        return raise_in_statement(apl, node->token, fail_role(apl, node->symbol));
    *callable = callable_share(binding->callable);
    return cell_none();
}

static Cell look_up_function(Interpreter *apl, const Node *node, Callable **callable)
{
    TRY(look_up(apl, node, ROLE_FUNCTION, ROLE_SLASH, callable));
    if ((*callable)->kind == CALLABLE_OPERATOR) {
        CALLABLE *slash = *callable;
        *callable = callable_of_primitive(&apl->engine, slash_primitive(slash));
    }
    return cell_none();
}

/* Sets the operator of `parts` from a node's glyph, name or braces. A name may hold a right operand
 * as well, as after twice←⍣2. */
static Cell evaluate_operator(Interpreter *apl, const Node *node, Function *parts)
{
    CALLABLE *named = NULL;

    if (node->token->kind == TOKEN_OPERATOR) {
        parts->op = dialect_operator(node->token->op, node->token->dialect);
        return cell_none();
    }
    if (node->right)
        TRY(look_up(apl, node, ROLE_DYADIC_OPERATOR, ROLE_DYADIC_OPERATOR, &named));
    else
        TRY(look_up(apl, node, ROLE_MONADIC_OPERATOR, ROLE_SLASH, &named));
    parts_set_operator(parts, named);
    return cell_none();
}

/* From right to left, as everything is evaluated. */
static Cell evaluate_parts(Interpreter *apl, const Node *node, Function *parts)
{
    TRY(evaluate_operand(apl, node->right, &parts->right));
    parts->axis = node->axis ? evaluate(apl, node->axis) : cell_none();
    TRY(parts->axis);
    if (node->middle)
        TRY(evaluate_function(apl, node->middle, (Callable **)&parts->middle));
    if (node->kind == NODE_TRAIN)
        parts->op = &operator_table[node->middle ? OPERATOR_FORK : OPERATOR_ATOP];
    else if (node->kind == NODE_AXIS)
        parts->op = &operator_table[OPERATOR_AXIS];
    else
        TRY(evaluate_operator(apl, node, parts));
    TRY(evaluate_operand(apl, node->left, &parts->left));
    if (!definition_of(parts->context))
        return cell_none();
    TRY(raised_in_statement(apl, bind_to_home(apl, &parts->left)));
    return raised_in_statement(apl, bind_to_home(apl, &parts->right));
}

static Cell evaluate_compound(Interpreter *apl, const Node *node, Callable **callable)
{
    Function parts = parts_new(OPERATOR_DEFINED);
    Cell outcome = evaluate_parts(apl, node, &parts);

    if (cell_failed(&outcome))
        parts_release(&parts);
    else if (node->kind == NODE_OPERATOR)
        *callable = callable_of_operator(&apl->engine, &parts);
    else
        *callable = callable_derived(&apl->engine, &parts);
    return outcome;
}

/* A name that ← has given a function may be given another. One that ∇ defined is safe from ← in the
 * default dialect, as is a variable in both. */
static Cell check_renaming(Interpreter *apl, const Node *naming)
{
    const Symbol *name = naming->left->symbol;
    const Definition *old = binding_definition(&name->binding);
    bool is_protected = old && cell_is_none(&old->lambda) && old->header.name == name &&
                        naming->token->dialect == DIALECT_GNU;

    if (is_rebindable(name))
        return cell_none();
    wake_all(apl);
    if (naming->left->token->is_system || name->system || name->is_private ||
        strcmp(name->name, "λ") == 0)
        return fail(&apl->engine, SYNTAX_ERROR, "%s cannot name a function", name->name);
    if (is_protected || (!name->binding.callable && symbol_class(name) != NAME_UNUSED))
        return fail(&apl->engine, SYNTAX_ERROR, "%s is in use; )ERASE it first", name->name);
    return cell_none();
}

static Cell evaluate_naming(Interpreter *apl, const Node *node, Callable **callable)
{
    CALLABLE *named = NULL;

    TRY(evaluate_function(apl, node->right, &named));
    Cell outcome = check_renaming(apl, node);
    if (cell_failed(&outcome))
        return raise_in_statement(apl, node->start, outcome);
    Symbol *name = node->left->symbol;
    Binding binding = {cell_none(), callable_share(named), callable_role(named), true};
    if (apl->call_depth) /* The name is likely to be local. */
        symbol_rebind(apl, name, binding);
    else
        binding_replace(apl, &name->binding, binding);
    *callable = callable_share(named);
    return cell_none();
}

Cell evaluate_function(Interpreter *apl, const Node *node, Callable **callable)
{
    bool is_glyph = node->token->kind == TOKEN_OPERATOR;

    if (node->callable) {
        *callable = callable_share(node->callable);
        return cell_none();
    }
    if (node->kind == NODE_NAMING)
        return evaluate_naming(apl, node, callable);
    if (node->kind == NODE_OPERATOR && !is_glyph && !node->right) {
        const Binding *binding = node->symbol ? &symbol_visible(node->symbol)->binding : NULL;
        Role role = binding && binding->callable ? binding->role : ROLE_MONADIC_OPERATOR;
        return look_up(apl, node, role, role, callable);
    }
    if (node->kind == NODE_FUNCTION)
        TRY(look_up_function(apl, node, callable));
    else if (node->kind == NODE_PRIMITIVE)
        *callable = callable_of_primitive(&apl->engine, node_primitive(node));
    else
        TRY(evaluate_compound(apl, node, callable));
    return *callable ? cell_none()
                     : raise_in_statement(apl, node->token, out_of_memory(&apl->engine));
}

/* GNU APL refuses a function without its argument, and its own kinds are still refused. So is
 * any in a defined function, where it can only be a mistake. */
static bool is_shown(const Interpreter *apl, const Node *node, const Callable *callable)
{
    const Definition *definition = definition_of(callable);

    if (apl->frame->kind == FRAME_FUNCTION)
        return false;
    if (node->token->dialect == DIALECT_DYALOG)
        return true;
    return !node->symbol->system && (!definition || definition->is_dfn);
}

Cell run_function(Interpreter *apl, const Node *node)
{
    CALLABLE *callable = NULL;

    TRY(evaluate_function(apl, node, &callable));
    if (node->kind == NODE_NAMING && node->optional)
        return cell_none();
    const SystemName *system =
        node->kind == NODE_FUNCTION && node->symbol ? node->symbol->system : NULL;
    if (system && system->may_stand_alone)
        return raised(apl, node, system->monadic(apl, NULL, cell_integer(0)));
    if (node->kind != NODE_NAMING && node->optional && is_shown(apl, node, callable))
        return raised(apl, node, apl->hooks.spell(apl, callable));
    Error error = node->kind == NODE_OPERATOR ? SYNTAX_ERROR : VALENCE_ERROR;
    return raise_in_statement(apl, NULL, fail(&apl->engine, error, "the function has no argument"));
}
