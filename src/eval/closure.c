/* closure.c: calls an operand with the bindings of its home swapped in. */
#include "eval/closure.h"

#include "eval/code.h"
#include "eval/definition.h"

typedef struct {
    Callable callable; /* Its `context` is the Callable inside. */
    Scope *scope;
    size_t activations[]; /* Of that scope and each one outside it. */
} Closure;

/* The frame that has put the values of one call aside, or NULL. */
static Frame *frame_hiding(const Interpreter *apl, const Scope *scope, size_t activation)
{
    for (Frame *frame = apl->frame; frame; frame = frame->caller)
        if (frame->definition && frame->definition->code->scope == scope &&
            frame->hidden_activation == activation)
            return frame;
    return NULL;
}

static void swap_with_hidden(Frame *frame, Scope *scope)
{
    const Definition *definition = frame->definition;
    size_t activation = scope->activation;

    for (size_t i = 0; i < definition->plain_count; i++) {
        Binding current = definition->locals[i].symbol->binding;
        definition->locals[i].symbol->binding = frame->hidden[i];
        frame->hidden[i] = current;
    }
    scope->activation = frame->hidden_activation;
    frame->hidden_activation = activation;
}

/* Makes one scope as it was at home, then the next one out, and then calls. */
static Cell call_at_home(Interpreter *apl, const Function *inner, Scope *scope,
                         const size_t *activation, Cell a, Cell b)
{
    if (!scope)
        return call_function(&apl->engine, inner, a, b);

    Frame *holder = scope->activation == *activation ? NULL : frame_hiding(apl, scope, *activation);
    if (holder)
        swap_with_hidden(holder, scope);
    Cell z = call_at_home(apl, inner, scope->outer, activation + 1, a, b);
    if (holder)
        swap_with_hidden(holder, scope);
    return z;
}

static Cell closure_dyadic(Engine *engine, const Function *self, Cell a, Cell b)
{
    const Closure *closure = (const Closure *)self;
    return call_at_home(interpreter_of(engine), self->context, closure->scope, closure->activations,
                        a, b);
}

static Cell closure_monadic(Engine *engine, const Function *self, Cell b)
{
    return closure_dyadic(engine, self, cell_none(), b);
}

/* Whether a dfn anywhere in a function, which may be NULL, uses the names of a dfn around it. */
static bool needs_home(const Function *function)
{
    const Callable *callable = callable_of(function);

    if (!function || !function->defined)
        return false;
    if (callable->kind == CALLABLE_DEFINED) {
        const Definition *definition = definition_of(callable);
        return definition->is_dfn && definition->code->scope->captures;
    }
    if (callable->kind != CALLABLE_DERIVED)
        return false;
    /* A defined operator's operands have their homes already. */
    if (!function->op && definition_of(function->context))
        return needs_home(function->context);
    return needs_home(function->left.function) || needs_home(function->middle) ||
           needs_home(function->right.function);
}

Cell bind_to_home(Interpreter *apl, Operand *operand)
{
    Scope *home = current_scope(apl);
    size_t count = 0;

    if (!home || !needs_home(operand->function))
        return cell_none();
    for (const Scope *scope = home; scope; scope = scope->outer)
        count++;
    Closure *closure = memory_new(&apl->engine, 1, sizeof *closure + count * sizeof(size_t));
    if (!closure)
        return out_of_memory(&apl->engine);

    Function function = {closure_monadic, closure_dyadic, .defined = true,
                         .context = callable_of(operand->function)};
    *closure = (Closure){{function, 1, CALLABLE_CLOSURE}, scope_share(home)};
    size_t *activation = closure->activations;
    for (const Scope *scope = home; scope; scope = scope->outer)
        *activation++ = scope->activation;
    operand->function = &closure->callable.function;
    return cell_none();
}

const Function *without_home(const Function *function)
{
    CallableKind kind = callable_of(function)->kind;
    return kind == CALLABLE_CLOSURE || kind == CALLABLE_GATE ? without_home(function->context)
                                                             : function;
}

void closure_destroy(Callable *callable)
{
    callable_release(callable->function.context);
    scope_release(((Closure *)callable)->scope);
    memory_free(callable);
}
