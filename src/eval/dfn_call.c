/* dfn_call.c: runs a dfn. Its result is the value of the first statement that is not an assignment.
 *
 * If that statement is a call of another dfn, the frame is no longer needed. So its node only works
 * out the arguments and leaves them in apl->tail_call, and the call is made from here once the
 * frame is gone. A loop of tail calls then takes no more stack than one call. */
#include "eval/lift_definition.h"
#include "eval/locals.h"
#include "eval/node.h"

/* Whether the running dfn can end before `callee` starts. */
static bool can_give_way(const Frame *frame, const Callable *callee)
{
    const Definition *running = frame->definition;
    const Definition *next = definition_of(callee);

    if (callee == running->header.self->binding.callable)
        return true;
    if (!next || !next->is_dfn || running->plain_count < running->local_count || frame->has_shadows)
        return false;
    return next->code->scope->outer != running->code->scope || !next->code->scope->captures;
}

Cell run_tail_call(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    const Binding *binding = &symbol_visible(node->function->symbol)->binding;

    if (binding->role != ROLE_FUNCTION || !can_give_way(apl->frame, binding->callable))
        return call_with_right(apl, node, cell_move(&b));
    CALLABLE *callee = callable_share(binding->callable);
    Cell a = node->left ? evaluate(apl, node->left) : cell_none();
    TRY(a);
    if (UNLIKELY(must_interrupt(apl)))
        return raise_in_statement(apl, node->token, refuse_call(apl, a, cell_move(&b)));
    apl->tail_call = (TailCall){callable_share(callee), a, cell_move(&b)};
    return cell_none();
}

static ALWAYS_INLINE void bind_arguments(const Header *header, Cell a, Cell b)
{
    cell_store(&header->right->binding.value, b);
    cell_store(&header->left->binding.value, a);
}

/* Starts the running dfn afresh for a tail call of ∇. Its operands and settings stay. */
static void restart(Interpreter *apl, const Definition *dfn)
{
    const Header *header = &dfn->header;
    TailCall call = apl->tail_call;

    apl->tail_call.callee = NULL;
    callable_release(call.callee);
    for (size_t i = 0; i < dfn->plain_count; i++) {
        const Local *local = &dfn->locals[i];
        const Symbol *symbol = local->symbol;
        if (symbol->outer || symbol == header->left || symbol == header->right)
            restore_name(apl, local, &local->fresh);
    }
    bind_arguments(header, call.a, call.b);
}

static ALWAYS_INLINE Cell run_statements(Interpreter *apl, Frame *frame, const Definition *dfn)
{
    for (Statement *statement = dfn->code->entry; statement;) {
        Cell value = statement_run(apl, frame, statement);
        if (statement->returns && LIKELY(!cell_failed(&value))) {
            if (!cell_is_none(&value)) {
                apl->committed = statement_is_shy(apl, statement);
                return value;
            }
            if (apl->tail_call.callee != dfn->header.self->binding.callable)
                return value;
            restart(apl, dfn);
            statement = dfn->code->entry;
        } else if (cell_is_none(&value)) {
            statement = statement->next;
        } else if (LIKELY(is_decided(apl, statement, &value))) {
            statement = cell_integer_of(&value) ? statement->next : statement->otherwise;
        } else {
            Statement *next = statement;
            TRY(conclude_in_call(apl, frame, &next, value));
            statement = next;
        }
    }
    return cell_none();
}

/* It may leave a tail call to be made. */
static ALWAYS_INLINE Cell call_once(Interpreter *apl, Definition *dfn, const Function *parts,
                                    Cell a, Cell b)
{
    if (UNLIKELY(!may_call(apl, dfn)))
        return refuse_call(apl, a, b);

    Scope *scope = dfn->code->scope;
    Binding hidden[dfn->local_count];
    Frame frame;
    enter_call(apl, &frame, dfn, hidden);
    frame.hidden_activation = scope->activation;
    scope->activation = apl->call_depth;
    bind_arguments(&dfn->header, a, b);
    if (parts)
        bind_parts(apl, &dfn->header, parts);

    Cell z = run_statements(apl, &frame, dfn);
    dfn->may_be_shy |= apl->committed || cell_is_none(&z);
    scope->activation = frame.hidden_activation;
    leave_call(apl, &frame);
    return z;
}

static NOINLINE Cell make_tail_calls(Interpreter *apl)
{
    Cell z = cell_none();

    while (apl->tail_call.callee) {
        TailCall call = apl->tail_call;
        apl->tail_call.callee = NULL;
        z = call_once(apl, definition_of(call.callee), NULL, call.a, call.b);
        callable_release(call.callee);
    }
    return z;
}

static ALWAYS_INLINE Cell call_to_end(Interpreter *apl, Definition *dfn, const Function *parts,
                                      Cell a, Cell b)
{
    Cell z = call_once(apl, dfn, parts, a, b);
    return UNLIKELY(cell_is_none(&z)) ? make_tail_calls(apl) : z;
}

Cell call_dfn_with_parts(Interpreter *apl, Definition *dfn, const Function *parts, Cell a, Cell b)
{
    return call_to_end(apl, dfn, parts, a, b);
}

static Cell dfn_monadic(Engine *engine, const Function *self, Cell b)
{
    return call_to_end(interpreter_of(engine), (Definition *)self, NULL, cell_none(), b);
}

static Cell dfn_dyadic(Engine *engine, const Function *self, Cell a, Cell b)
{
    return call_to_end(interpreter_of(engine), (Definition *)self, NULL, a, b);
}

const Function dfn_function = {dfn_monadic,
                               dfn_dyadic,
                               .defined = true,
                               .with_axis = defined_with_axis,
                               .lift = definition_lift,
                               .plain_primitive = definition_plain_primitive};
