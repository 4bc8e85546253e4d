/* member.c: reading members. */
#include "eval/member.h"

#include "eval/dormant.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/namespace.h"
#include "value/text.h"

static bool is_root(const Cell *space)
{
    const Cell *title = namespace_title(space);

    if (cell_is_none(title))
        return false;
    View text = cell_view(title);
    return text.count == 1 && view_character(&text, 0) == (uint8_t)ROOT_TITLE[0];
}

/* The global binding of a name that can be a variable, or NULL. */
static Binding *root_binding(Interpreter *apl, const Cell *key)
{
    View name = cell_view(key);
    Symbol *symbol = NULL;

    symbol_from_text(apl, &name, 0, name.count, &symbol);
    Binding *binding = symbol ? symbol_global(apl, symbol) : NULL;
    if (binding)
        wake(binding);
    return binding && !binding->read_only ? binding : NULL;
}

Cell *member_place(Interpreter *apl, const Cell *space, const Cell *key)
{
    Cell *place = namespace_member(space, key);

    if (place || !is_root(space))
        return place;
    Binding *binding = root_binding(apl, key);
    return binding && !cell_is_none(&binding->value) ? &binding->value : NULL;
}

Cell member_get(Interpreter *apl, const Cell *space, const Cell *key)
{
    const Cell *place = member_place(apl, space, key);
    return place ? cell_share(place) : fail_no_member(&apl->engine, VALUE_ERROR, space, key);
}

Cell member_set(Interpreter *apl, const Cell *space, const Cell *key, Cell value)
{
    if (!is_root(space))
        return namespace_set(&apl->engine, space, key, value);

    OWNED Cell b = value;
    TRY(b);
    Binding *binding = root_binding(apl, key);
    if (!binding)
        return fail(&apl->engine, SYNTAX_ERROR, "that name cannot be a variable");
    binding_set_value(apl, binding, cell_move(&b));
    return cell_none();
}

Cell member_remove(Interpreter *apl, const Cell *space, const Cell *key)
{
    if (!is_root(space))
        return namespace_remove(&apl->engine, space, namespace_find(space, key));
    binding_clear(apl, root_binding(apl, key));
    return cell_none();
}

Cell fail_no_namespace(Engine *engine, const Node *member)
{
    Error error = member->token->dialect == DIALECT_DYALOG ? VALUE_ERROR : DOMAIN_ERROR;
    return fail(engine, error, "what stands left of the dot is not a namespace");
}

Cell evaluate_holder(Interpreter *apl, const Node *member)
{
    return member->left ? evaluate(apl, member->left) : cell_share(&member->scope->value);
}

static Cell evaluate_within(Interpreter *apl, const Node *within, const Cell *space)
{
    Cell outer = swap_scope(within, cell_share(space));
    Cell z = evaluate(apl, within->right);

    cell_drop(swap_scope(within, outer));
    return z;
}

/* Evaluates a node for one namespace, or for each in an array. */
static Cell select_from(Interpreter *apl, const Node *node, const Cell *spaces)
{
    Engine *engine = &apl->engine;
    View b = cell_view(spaces);

    if (cell_is_namespace(spaces))
        return node->kind == NODE_MEMBER ? member_get(apl, spaces, &node->value)
                                         : evaluate_within(apl, node, spaces);
    if (b.type != RPT_CELLS && b.count)
        return fail_no_namespace(engine, node);
    TRY(check_stack(engine));
    TRY(check_interrupt(engine));

    BUILDER z = builder_exact(engine, RPT_BOOL, b.count);
    for (size_t i = 0; i < b.count; i++) {
        builder_add(&z, select_from(apl, node, &view_cells(&b)[i]));
        TRY(builder_status(&z));
    }
    Shape shape = shape_of(&b);
    return builder_finish(&z, &shape);
}

/* Within A.( ), a name that A lacks means the variable. */
static Cell read_inner(Interpreter *apl, const Node *node)
{
    const Cell *space = &node->scope->value;

    if (!member_place(apl, space, &node->value)) {
        for (Symbol *symbol = node->token->symbol; symbol; symbol = symbol->outer) {
            wake(&symbol->binding);
            if (!cell_is_none(&symbol->binding.value))
                return cell_share(&symbol->binding.value);
        }
    }
    return member_get(apl, space, &node->value);
}

Cell run_member(Interpreter *apl, const Node *node)
{
    return node->left ? run_within(apl, node) : raised(apl, node, read_inner(apl, node));
}

Cell run_within(Interpreter *apl, const Node *node)
{
    OWNED Cell spaces = evaluate(apl, node->left);
    TRY(spaces);
    return raised(apl, node, select_from(apl, node, &spaces));
}

static void add_text(RavelBuilder *z, Cell text)
{
    OWNED Cell b = as_characters(z->engine, text);

    if (cell_failed(&b)) {
        builder_add(z, b);
        return;
    }
    View characters = cell_view(&b);
    builder_add_range(z, &characters, 0, characters.count);
}

/* The text becomes λ.(text), with λ standing for the namespace meanwhile. */
Cell execute_within(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell space = left;
    OWNED Cell text = right;
    BUILDER line = builder_growing(engine, RPT_UNICODE16);
    Symbol *holder = symbol_intern(apl, "λ", strlen("λ"));

    (void)axis;
    if (!holder)
        return out_of_memory(engine);
    if (type_is_character(cell_view(&space).type)) {
        if (cell_view(&space).count == 0)
            return execute_text(apl, &text);
        cell_replace(&space, execute_text(apl, &space));
        TRY(space);
    }
    if (!cell_is_namespace(&space))
        return fail(engine, DOMAIN_ERROR, "the left argument of ⍎ is a namespace or its name");
    if (is_root(&space))
        return execute_text_globally(apl, &text);

    add_text(&line, text_from_string(engine, "λ.("));
    add_text(&line, cell_move(&text));
    builder_add(&line, cell_character(')'));
    OWNED Cell source = builder_finish(&line, NULL);
    TRY(source);

    Cell earlier = cell_move(&holder->binding.value);
    holder->binding.value = cell_share(&space);
    Cell z = execute_text_globally(apl, &source);
    cell_replace(&holder->binding.value, earlier);
    return z;
}
