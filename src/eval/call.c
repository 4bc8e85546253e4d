/* call.c: calls a ∇ function, a lambda or a native function. */
#include "eval/control.h"
#include "eval/dormant.h"
#include "eval/lift_definition.h"
#include "eval/locals.h"
#include "value/builder.h"

Cell fail_interrupted(Interpreter *apl)
{
    return fail(&apl->engine, INTERRUPT,
                apl->steps_left ? "stopped by the user" : "too many steps");
}

Cell refuse_call(Interpreter *apl, Cell a, Cell b)
{
    if (must_interrupt(apl))
        return discard_arguments(a, b, fail_interrupted(apl));
    return discard_arguments(
        a, b, fail(&apl->engine, DEPTH_LIMIT, "calls are nested %zu deep", apl->call_depth));
}

/* GNU APL gives a local setting its default. In a dfn and in Dyalog APL it keeps its value. One
 * that cannot be saved, for lack of memory, is left as it is. */
static void hide_setting(Interpreter *apl, const Definition *definition, size_t i, Binding *hidden)
{
    const SystemName *setting = definition->locals[i].symbol->system;

    *hidden = (Binding){.value = setting->get(apl)};
    if (!cell_failed(&hidden->value) && !definition->is_dfn &&
        definition->header.dialect == DIALECT_GNU)
        setting->localise(apl);
}

static void restore_setting(Interpreter *apl, const Local *local, const Binding *hidden)
{
    if (!cell_failed(&hidden->value))
        local->symbol->system->set(apl, hidden->value);
}

void hide_settings(Interpreter *apl, const Definition *definition, Binding *hidden)
{
    for (size_t i = definition->plain_count; i < definition->local_count; i++)
        hide_setting(apl, definition, i, &hidden[i]);
}

void restore_settings(Interpreter *apl, const Definition *definition, const Binding *hidden)
{
    for (size_t i = definition->plain_count; i < definition->local_count; i++)
        restore_setting(apl, &definition->locals[i], &hidden[i]);
}

static size_t position_of(const Definition *definition, const Symbol *symbol)
{
    size_t i = 0;

    while (i < definition->local_count && definition->locals[i].symbol != symbol)
        i++;
    return i;
}

static void restore_dropped_locals(Interpreter *apl, const Frame *frame, const Definition *new)
{
    const Definition *old = frame->definition;

    for (size_t i = 0; i < old->local_count; i++) {
        if (position_of(new, old->locals[i].symbol) < new->local_count)
            continue;
        if (i < old->plain_count)
            restore_name(apl, &old->locals[i], &frame->hidden[i]);
        else
            restore_setting(apl, &old->locals[i], &frame->hidden[i]);
    }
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
    restore_dropped_locals(apl, frame, new);
    for (size_t i = 0; i < new->local_count; i++) {
        const Local *local = &new->locals[i];
        size_t before = position_of(old, local->symbol);
        if (before < old->local_count) {
            hidden[i] = frame->hidden[before];
            if (is_label(local) || is_label(&old->locals[before]))
                binding_replace(apl, &local->symbol->binding, local->fresh);
        } else if (i < new->plain_count) {
            hide_name(apl, local, &hidden[i]);
        } else {
            hide_setting(apl, new, i, &hidden[i]);
        }
    }
    if (frame->moved)
        memory_free(frame->hidden);
    frame->definition = (Definition *)callable_share(&new->callable);
    frame->statement = NULL;
    frame->hidden = hidden;
    frame->moved = true;
    definition_release(old);
    return true;
}

NOINLINE Cell conclude_in_call(Interpreter *apl, Frame *frame, Statement **statement, Cell value)
{
    Cell outcome = statement_conclude(apl, statement, value);

    if (!unwinds_for(apl, &outcome, UNWIND_BRANCH))
        return outcome;
    while (frame->definition->successor)
        if (!move_to_successor(apl, frame))
            return out_of_memory(&apl->engine);
    *statement = code_line(frame->definition->code, apl->branch_target);
    apl->resumed = *statement;
    return cell_none();
}

static NOINLINE Statement *find_target(Statement *branch, int64_t line)
{
    branch->latest_line = line;
    branch->latest_target = code_line(branch->code, line);
    return branch->latest_target;
}

/* A new statement has line 0 and no target, which is right for →0. */
static ALWAYS_INLINE Statement *target_of(Statement *branch, int64_t line)
{
    return LIKELY(line == branch->latest_line) ? branch->latest_target : find_target(branch, line);
}

static ALWAYS_INLINE Cell run_body(Interpreter *apl, Frame *frame)
{
    for (Statement *statement = frame->definition->code->entry; statement;) {
        Cell value = statement_run(apl, frame, statement);
        if (LIKELY(cell_is_none(&value))) {
            statement = statement->next;
        } else if (LIKELY(cell_is_integer(&value) && statement->kind == STATEMENT_BRANCH &&
                          !must_interrupt(apl))) {
            statement = target_of(statement, cell_integer_of(&value));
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

static void bind_function(Interpreter *apl, Symbol *symbol, const Function *function)
{
    symbol_rebind(
        apl, symbol,
        (Binding){cell_none(), callable_share(callable_of(function)), ROLE_FUNCTION, true});
}

static void bind_operand(Interpreter *apl, Symbol *symbol, const Operand *operand)
{
    if (symbol && operand->function)
        bind_function(apl, symbol, operand->function);
    else if (symbol)
        symbol_rebind(apl, symbol, (Binding){.value = cell_share(&operand->array)});
}

NOINLINE void bind_parts(Interpreter *apl, const Header *header, const Function *parts)
{
    bind_operand(apl, header->left_operand, &parts->left);
    bind_operand(apl, header->right_operand, &parts->right);
    bind_operand(apl, header->axis, &(Operand){NULL, parts->axis});
    if (header->self && header->left_operand)
        bind_function(apl, header->self, parts);
}

/* Checks the arguments against a header that lacks a left one, or has a list on the right. A lambda
 * just ignores a left argument that it does not use. Returns none or an error. */
static NOINLINE Cell check_arguments(Engine *engine, const Definition *definition, Cell *a,
                                     const Cell *b)
{
    const Header *header = &definition->header;

    if (!header->left && !cell_is_none(a)) {
        if (cell_is_none(&definition->lambda) || !header->right)
            return fail(engine, VALENCE_ERROR, "%s takes no left argument", header->name->name);
        cell_replace(a, cell_none());
    }
    if (header->rights.count == 0)
        return cell_none();
    View items = cell_view(b);
    if (items.rank > 1 || (items.rank == 1 && items.count != header->rights.count))
        return fail(engine, items.rank > 1 ? RANK_ERROR : LENGTH_ERROR, "%s takes %zu items",
                    header->name->name, header->rights.count);
    return cell_none();
}

static Cell spread_argument(Interpreter *apl, const Header *header)
{
    OWNED Cell b = cell_move(&header->right->binding.value);
    View items = cell_view(&b);

    for (size_t i = 0; i < header->rights.count; i++) {
        Cell item = view_item(&apl->engine, &items, items.rank ? i : 0);
        TRY(item);
        TRY(symbol_assign(apl, header->rights.names[i].symbol, item));
    }
    return cell_none();
}

static Cell gather_results(Engine *engine, const NameList *results)
{
    BUILDER z = builder_exact(engine, RPT_BOOL, results->count);

    for (size_t i = 0; i < results->count; i++) {
        Symbol *symbol = results->names[i].symbol;
        wake(&symbol->binding);
        if (cell_is_none(&symbol->binding.value))
            return fail(engine, VALUE_ERROR, "the result %s has no value", symbol->name);
        builder_add(&z, cell_share(&symbol->binding.value));
    }
    return builder_finish(&z, NULL);
}

static ALWAYS_INLINE Cell take_result(const Header *header)
{
    if (!header->result)
        return cell_none();
    wake(&header->result->binding);
    return cell_move(&header->result->binding.value);
}

/* Runs a function whose header has a list of names or a shy result. */
static NOINLINE Cell run_elaborately(Interpreter *apl, Frame *frame)
{
    if (frame->definition->header.rights.count)
        TRY(spread_argument(apl, &frame->definition->header));
    TRY(run_body(apl, frame));

    const Header *header = &frame->definition->header;
    apl->committed = header->is_shy;
    return header->results.count ? gather_results(&apl->engine, &header->results)
                                 : take_result(header);
}

static ALWAYS_INLINE Cell run_plainly(Interpreter *apl, Frame *frame)
{
    TRY(run_body(apl, frame));
    return take_result(&frame->definition->header);
}

static ALWAYS_INLINE Cell invoke(Interpreter *apl, Definition *definition, const Function *parts,
                                 Cell a, Cell b)
{
    const Header *header = &definition->header;

    if (UNLIKELY(definition->is_elaborate || (!cell_is_none(&a) && !header->left))) {
        Cell arguments[] = {a, b};
        Cell outcome = check_arguments(&apl->engine, definition, &arguments[0], &arguments[1]);
        a = arguments[0];
        if (cell_failed(&outcome))
            return discard_arguments(a, b, outcome);
    }
    if (UNLIKELY(!may_call(apl, definition)))
        return refuse_call(apl, a, b);

    Binding hidden[definition->local_count + 1];
    Frame frame;
    enter_call(apl, &frame, definition, hidden);
    if (header->right)
        cell_store(&header->right->binding.value, b);
    if (!cell_is_none(&a))
        cell_replace(&header->left->binding.value, a);
    if (parts)
        bind_parts(apl, header, parts);

    Cell z = UNLIKELY(definition->is_elaborate) ? run_elaborately(apl, &frame)
                                                : run_plainly(apl, &frame);
    leave_call(apl, &frame);
    return z;
}

Cell call_with_parts(Interpreter *apl, Definition *definition, const Function *parts, Cell a,
                     Cell b)
{
    if (definition->is_dfn)
        return call_dfn_with_parts(apl, definition, parts, a, b);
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

Cell defined_with_axis(Engine *engine, const Function *self, const Cell *axis, Cell a, Cell b)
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

const Function defined_function = {
    defined_monadic,         defined_dyadic,
    .defined = true,         .with_axis = defined_with_axis,
    .lift = definition_lift, .plain_primitive = definition_plain_primitive};
const Function native_function = {native_monadic, native_dyadic, .defined = true};
