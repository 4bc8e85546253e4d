/* call.c: hides a function's locals, runs its statements, and brings back what was hidden. */
#include "eval/call.h"

#include "eval/code.h"
#include "eval/fault.h"

Cell fail_interrupted(Interpreter *apl)
{
    return fail(&apl->engine, INTERRUPT,
                apl->steps_left ? "stopped by the user" : "too many steps");
}

/* The value goes word by word, for the reason that cell_load gives. */
static ALWAYS_INLINE void binding_copy(Binding *place, const Binding *binding)
{
    cell_store(&place->value, cell_load(&binding->value));
    memcpy(&place->callable, &binding->callable, sizeof *place - sizeof(Cell));
}

static ALWAYS_INLINE void hide_name(Interpreter *apl, const Local *local, Binding *hidden)
{
    Binding *binding = &local->symbol->binding;

    binding_copy(hidden, binding);
    if (UNLIKELY(binding->role != ROLE_VALUE))
        apl->epoch++;
    *binding = local->fresh;
}

static ALWAYS_INLINE void restore_name(Interpreter *apl, const Local *local, const Binding *hidden)
{
    Binding *binding = &local->symbol->binding;

    Cell value = cell_load(&binding->value);

    if (UNLIKELY((uintptr_t)binding->callable | hidden->role)) {
        binding_replace(apl, binding, *hidden);
        return;
    }
    binding_copy(binding, hidden);
    cell_drop(value);
}

/* A setting that cannot be saved, for lack of memory, is left as it is. */
static void hide_setting(Interpreter *apl, const Local *local, Binding *hidden)
{
    *hidden = (Binding){.value = local->symbol->system->get(apl)};
    if (!cell_failed(&hidden->value))
        local->symbol->system->localise(apl);
}

static void restore_setting(Interpreter *apl, const Local *local, const Binding *hidden)
{
    if (!cell_failed(&hidden->value))
        local->symbol->system->set(apl, hidden->value);
}

static size_t position_of(const Definition *definition, const Symbol *symbol)
{
    size_t i = 0;

    while (i < definition->local_count && definition->locals[i].symbol != symbol)
        i++;
    return i;
}

/* Makes a frame one of the function that replaced its own. Locals that both have keep their values.
 * False if there is no memory. */
static bool move_to_successor(Interpreter *apl, Frame *frame)
{
    Definition *old = frame->definition;
    Definition *new = old->successor;
    Binding *hidden = memory_new(&apl->engine, new->local_count, sizeof *hidden);

    if (!hidden)
        return false;
    for (size_t i = 0; i < old->local_count; i++)
        if (position_of(new, old->locals[i].symbol) == new->local_count)
            (i < old->plain_count ? restore_name : restore_setting)(apl, &old->locals[i],
                                                                    &frame->hidden[i]);
    for (size_t i = 0; i < new->local_count; i++) {
        const Local *local = &new->locals[i];
        size_t before = position_of(old, local->symbol);
        if (before == old->local_count) {
            (i < new->plain_count ? hide_name : hide_setting)(apl, local, &hidden[i]);
            continue;
        }
        hidden[i] = frame->hidden[before];
        if (is_label(local) || is_label(&old->locals[before]))
            binding_replace(apl, &local->symbol->binding, local->fresh);
    }
    if (frame->moved)
        memory_free(frame->hidden);
    *frame = (Frame){frame->caller,          (Definition *)callable_share(&new->callable),
                     .fault = frame->fault,  .hidden = hidden,
                     .kind = FRAME_FUNCTION, .moved = true};
    definition_release(old);
    return true;
}

/* What is left of a statement when the quick cases are over, a branch from ⍎ or from input
 * included. */
static NOINLINE Cell conclude(Interpreter *apl, Frame *frame, Statement **statement, Cell value)
{
    Cell outcome = statement_conclude(apl, statement, value);

    if (!cell_failed(&outcome) || apl->unwind != UNWIND_BRANCH)
        return outcome;
    while (frame->definition->successor)
        if (!move_to_successor(apl, frame))
            return out_of_memory(&apl->engine);
    apl->resumed = *statement = code_line(frame->definition->code, apl->branch_target);
    return cell_none();
}

static ALWAYS_INLINE Cell run_body(Interpreter *apl, Frame *frame)
{
    for (Statement *statement = code_line(frame->definition->code, 1); statement;) {
        Cell value = statement_run(apl, frame, statement);
        if (LIKELY(cell_is_none(&value))) {
            statement = statement->next;
        } else if (LIKELY(cell_is_integer(&value) && statement->kind == STATEMENT_BRANCH &&
                          !must_interrupt(apl))) {
            statement = code_line(frame->definition->code, cell_integer_of(&value));
        } else {
            Statement *next = statement;
            TRY(conclude(apl, frame, &next, value));
            statement = next;
        }
    }
    Symbol *result = frame->definition->header.result;
    return result ? cell_move(&result->binding.value) : cell_none();
}

static void bind_operand(Interpreter *apl, Symbol *symbol, const Operand *operand)
{
    if (symbol && operand->function)
        binding_set_callable(apl, &symbol->binding, callable_share(callable_of(operand->function)));
    else if (symbol)
        binding_set_value(apl, &symbol->binding, cell_share(&operand->array));
}

static NOINLINE void bind_parts(Interpreter *apl, const Header *header, const Function *parts)
{
    bind_operand(apl, header->left_operand, &parts->left);
    bind_operand(apl, header->right_operand, &parts->right);
    bind_operand(apl, header->axis, &(Operand){NULL, parts->axis});
}

static ALWAYS_INLINE void leave(Interpreter *apl, Frame *frame)
{
    Definition *definition = frame->definition;
    const Local *locals = definition->locals;
    size_t plain_count = definition->plain_count;

    for (size_t i = 0; i < plain_count; i++)
        restore_name(apl, &locals[i], &frame->hidden[i]);
    for (size_t i = plain_count; UNLIKELY(i < definition->local_count); i++)
        restore_setting(apl, &locals[i], &frame->hidden[i]);
    if (UNLIKELY(frame->moved))
        memory_free(frame->hidden);
    apl->call_depth--;
    frame_pop(apl, frame);
    definition_release(definition);
}

static NOINLINE Cell refuse(Interpreter *apl, const Definition *definition, Cell a, Cell b)
{
    bool surplus = !cell_is_none(&a) && !definition->header.left;

    cell_drop(a);
    cell_drop(b);
    if (surplus)
        return fail(&apl->engine, VALENCE_ERROR, "%s takes no left argument",
                    definition->header.name->name);
    if (must_interrupt(apl))
        return fail_interrupted(apl);
    return fail(&apl->engine, DEPTH_LIMIT, "calls are nested %zu deep", apl->call_depth);
}

static ALWAYS_INLINE Cell invoke(Interpreter *apl, Definition *definition, const Function *parts,
                                 Cell a, Cell b)
{
    const Header *header = &definition->header;
    const Local *locals = definition->locals;
    size_t plain_count = definition->plain_count;
    uintptr_t stack_needed = apl->engine.stack_floor + definition->local_count * sizeof(Binding);

    if (UNLIKELY((!cell_is_none(&a) && !header->left) || apl->call_depth == MAX_CALL_DEPTH ||
                 (uintptr_t)__builtin_frame_address(0) < stack_needed || must_interrupt(apl)))
        return refuse(apl, definition, a, b);

    Binding hidden[definition->local_count + 1];
    Frame frame = {apl->frame, definition, .hidden = hidden, .kind = FRAME_FUNCTION};
    callable_share(&definition->callable);
    apl->frame = &frame;
    apl->call_depth++;
    for (size_t i = 0; i < plain_count; i++)
        hide_name(apl, &locals[i], &hidden[i]);
    for (size_t i = plain_count; UNLIKELY(i < definition->local_count); i++)
        hide_setting(apl, &locals[i], &hidden[i]);
    if (header->right)
        cell_store(&header->right->binding.value, b);
    if (!cell_is_none(&a))
        cell_replace(&header->left->binding.value, a);
    if (parts)
        bind_parts(apl, header, parts);

    Cell z = run_body(apl, &frame);
    leave(apl, &frame);
    return z;
}

Cell call_with_parts(Interpreter *apl, Definition *definition, const Function *parts, Cell a,
                     Cell b)
{
    return invoke(apl, definition, parts, a, b);
}

static Cell defined_monadic(Engine *engine, const Function *self, Cell b)
{
    return invoke(interpreter_of(engine), (Definition *)self, NULL, cell_none(), b);
}

static Cell defined_dyadic(Engine *engine, const Function *self, Cell a, Cell b)
{
    return invoke(interpreter_of(engine), (Definition *)self, NULL, a, b);
}

static Cell defined_with_axis(Engine *engine, const Function *self, const Cell *axis, Cell a,
                              Cell b)
{
    Definition *definition = (Definition *)self;
    Function parts = parts_new(OPERATOR_DEFINED);

    if (!definition->header.axis)
        return discard_arguments(a, b, fail(engine, AXIS_ERROR, "the function takes no axis"));
    parts.axis = *axis;
    return call_with_parts(interpreter_of(engine), definition, &parts, a, b);
}

static Cell native_dyadic(Engine *engine, const Function *self, Cell a, Cell b)
{
    const Native *native = &((const Definition *)self)->native;
    return native->call(interpreter_of(engine), native->context, a, b);
}

static Cell native_monadic(Engine *engine, const Function *self, Cell b)
{
    return native_dyadic(engine, self, cell_none(), b);
}

const Function defined_function = {defined_monadic, defined_dyadic, .defined = true,
                                   .with_axis = defined_with_axis};
const Function native_function = {native_monadic, native_dyadic, .defined = true};
