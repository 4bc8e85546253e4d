/* lift_definition.c: runs the statements of a function once for all cells. At a guard or an :If the
 * cells are parted, and each part goes on along its own branch. Loops and recursion are declined.
 */
#include "eval/lift_definition.h"

#include "eval/code.h"
#include "eval/lift_node.h"
#include "value/argument.h"

static void locals_cleanup(Locals *locals)
{
    for (size_t i = 0; i < locals->definition->local_count; i++)
        batch_cleanup(&locals->values[i]);
}
#define LOCALS __attribute__((cleanup(locals_cleanup))) Locals

/* Starts with every name unassigned, and makes these the locals of the lift. */
static void locals_open(Locals *locals, Lift *lift, const Definition *definition, Locals *caller)
{
    locals->caller = caller;
    locals->definition = definition;
    locals->lift = lift;
    for (size_t i = 0; i < definition->local_count; i++)
        locals->values[i] = batch_absent();
    lift->scope = locals;
}

/* Whether someone is watching the calls, or they do more than bind a few names. */
static bool must_be_called(const Interpreter *apl, const Definition *definition)
{
    return apl->plain || apl->watcher || definition->role != ROLE_FUNCTION ||
           definition->local_count > MOST_LIFTED_LOCALS ||
           definition->plain_count < definition->local_count;
}

/* A statement's tree depends on the roles of its names. So while it is found, the locals that have
 * values are bound to a stand-in, as they would be to their values in a real call. */
static const Node *root_of(Interpreter *apl, const Locals *locals, Statement *statement)
{
    const Definition *definition = locals->definition;
    Binding hidden[MOST_LIFTED_LOCALS];

    if (statement->stops || statement->traces || statement->action || statement->trap)
        return NULL;
    for (size_t i = 0; i < definition->local_count; i++) {
        Binding *binding = &definition->locals[i].symbol->binding;
        hidden[i] = *binding;
        *binding = definition->locals[i].fresh;
        if (locals->values[i].kind != BATCH_ABSENT)
            binding->value = cell_integer(0);
    }
    const Tree *tree = statement_tree(apl, statement);
    for (size_t i = 0; i < definition->local_count; i++)
        definition->locals[i].symbol->binding = hidden[i];
    return tree ? tree->root : NULL;
}

static Cell lift_statements(Lift *lift, Statement *statement, Batch *z);

typedef struct {
    const Locals *locals;
    Statement *test;
} Fork;

/* Where a test leads; NULL at the end of the function. */
static Statement *after_test(const Statement *test, bool holds)
{
    return holds ? test->next : test->otherwise;
}

/* Part 1 has the cells that passed the test. */
static Cell lift_branch(Lift *part, const int32_t *cells, size_t k, void *context, Batch *z)
{
    const Fork *fork = context;
    const Definition *definition = fork->locals->definition;
    LOCALS locals;

    locals_open(&locals, part, definition, fork->locals->caller);
    for (size_t i = 0; i < definition->local_count; i++)
        TRY(batch_select(part->engine, &fork->locals->values[i], cells, part->n,
                         &locals.values[i]));
    return lift_statements(part, after_test(fork->test, k), z);
}

static Cell lift_test(Lift *lift, Statement *test, Batch *condition, Batch *z)
{
    Locals *locals = lift->scope;
    PARTS parts = {0};

    TRY(batch_settle(lift, condition));
    Shape cell = batch_cell_shape(condition);
    if (condition->kind == BATCH_BOXED || cell.rank > 1 || shape_count(&cell) != 1)
        return declined();
    OWNED Cell bits = as_booleans(lift->engine, cell_move(&condition->array));
    TRY(bits);
    View truth = cell_view(&bits);
    if (condition->kind == BATCH_WHOLE)
        return lift_statements(lift, after_test(test, view_integer(&truth, 0)), z);

    for (size_t i = 0; i < locals->definition->local_count; i++)
        TRY(batch_settle(lift, &locals->values[i]));
    TRY(parts_by_mask(lift->engine, &bits, &parts));
    return lift_parts(lift, &parts, lift_branch, &(Fork){locals, test}, z);
}

/* Whether no link leads back, as those of a loop do. */
static bool leads_on(const Statement *statement)
{
    return (!statement->next || statement->next > statement) &&
           (!statement->otherwise || statement->otherwise > statement);
}

static Cell take_result(Locals *locals, Batch *z)
{
    const Symbol *name = locals->definition->header.result;
    Batch *result = name ? local_named(locals, name) : NULL;

    if (!result || result->kind == BATCH_ABSENT)
        return declined();
    cell_replace(&z->array, cell_move(&result->array));
    z->kind = result->kind;
    return cell_none();
}

static Cell lift_statements(Lift *lift, Statement *statement, Batch *z)
{
    Interpreter *apl = interpreter_of(lift->engine);

    for (; statement; statement = statement->next) {
        bool is_test = statement->kind == STATEMENT_TEST;
        if ((statement->kind != STATEMENT_EXPRESSION && !is_test) || !leads_on(statement))
            return declined();
        const Node *root = root_of(apl, lift->scope, statement);
        if (!root)
            return declined();
        if (statement->returns)
            return lift_node(lift, root, z);
        /* Any other value would be shown. */
        if (!is_test && (root->kind != NODE_ASSIGN || root->parenthesised))
            return declined();
        BATCH value = batch_absent();
        TRY(lift_node(lift, root, &value));
        if (is_test)
            return lift_test(lift, statement, &value, z);
    }
    return take_result(lift->scope, z);
}

static bool is_being_lifted(const Lift *lift, const Definition *definition)
{
    for (const Locals *locals = lift->scope; locals; locals = locals->caller)
        if (locals->definition == definition)
            return true;
    return false;
}

/* Whether its statements could be lifted, as far as their kinds tell. */
static bool is_straight(const Code *code)
{
    for (const Statement *s = code->statements; s < code->statements + code->statement_count; s++)
        if (s->kind == STATEMENT_BRANCH || !leads_on(s))
            return false;
    return true;
}

static void bind_argument(Locals *locals, const Symbol *name, Batch *argument)
{
    if (name)
        *local_named(locals, name) = batch_move(argument);
}

Cell definition_lift(Lift *lift, const Function *self, Batch left, Batch right, Batch *z)
{
    const Definition *definition = (const Definition *)self;
    const Header *header = &definition->header;
    bool takes_left = header->left || !cell_is_none(&definition->lambda);
    Locals *caller = lift->scope;
    BATCH a = left;
    BATCH b = right;

    if (must_be_called(interpreter_of(lift->engine), definition) ||
        !is_straight(definition->code) || is_being_lifted(lift, definition) ||
        (!cell_is_none(&a.array) && !takes_left) || header->left == header->right)
        return declined();

    LOCALS locals;
    locals_open(&locals, lift, definition, caller);
    bind_argument(&locals, header->right, &b);
    bind_argument(&locals, header->left, &a);
    Cell outcome = lift_statements(lift, definition->code->entry, z);
    lift->scope = caller;
    return outcome;
}

static bool names(const Node *node, const Symbol *symbol)
{
    return node->kind == NODE_VARIABLE && node->symbol == symbol;
}

const Primitive *definition_plain_primitive(Engine *engine, const Function *self)
{
    const Definition *definition = (const Definition *)self;
    const Header *header = &definition->header;
    Statement *only = definition->code->entry;
    Lift unused = {engine};

    if (must_be_called(interpreter_of(engine), definition) || !header->left || !only ||
        only->next || only->kind != STATEMENT_EXPRESSION || header->left == header->right)
        return NULL;
    Locals locals;
    locals_open(&locals, &unused, definition, NULL);
    local_named(&locals, header->left)->kind = BATCH_WHOLE;
    local_named(&locals, header->right)->kind = BATCH_WHOLE;

    const Node *call = root_of(interpreter_of(engine), &locals, only);
    if (call && !only->returns) {
        bool gives_result = call->kind == NODE_ASSIGN && !call->function && !call->parenthesised &&
                            names(call->left, header->result);
        call = gives_result ? call->right : NULL;
    }
    bool is_plain = call && call->kind == NODE_DYADIC && call->primitive &&
                    !(call->primitive->flags & IS_RANDOM) && names(call->left, header->left) &&
                    names(call->right, header->right);
    return is_plain ? call->primitive : NULL;
}
