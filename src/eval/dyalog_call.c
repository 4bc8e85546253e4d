/* dyalog_call.c: what Dyalog APL adds to the call of a ∇ function.
 *
 * Such a function sees the locals of a dfn that calls it, as it would any caller's. But those are
 * private symbols, and its own tokens point at the table. So each that it mentions is lent: the
 * binding moves to the table's symbol for the call. The private one, now unassigned, stands for
 * that. */
#include "eval/call.h"
#include "eval/code.h"

typedef struct {
    Symbol *lender, *borrower;
    Binding hidden;
} Loan;

static bool mentions(const Code *code, const Symbol *symbol)
{
    for (const Line *line = code->lines; line < code->lines + code->line_count; line++)
        for (size_t i = 0; i < line->tokens.count; i++)
            if (line->tokens.items[i].kind == TOKEN_NAME && line->tokens.items[i].symbol == symbol)
                return true;
    return false;
}

static bool is_own_local(const Definition *definition, const Symbol *symbol)
{
    for (size_t i = 0; i < definition->local_count; i++)
        if (definition->locals[i].symbol == symbol)
            return true;
    return false;
}

/* The symbol in the table that a dfn's local is to be lent to, or NULL. */
static Symbol *borrower_of(const Definition *callee, const Symbol *local)
{
    Symbol *outer = local->outer;

    if (symbol_class(local) == NAME_UNUSED)
        return NULL;
    while (outer && outer->is_private)
        outer = outer->outer;
    return outer && !is_own_local(callee, outer) && mentions(callee->code, outer) ? outer : NULL;
}

static Binding take_binding(Interpreter *apl, Symbol *symbol)
{
    Binding binding = symbol->binding;

    if (binding.role != ROLE_VALUE)
        symbol_make_fickle(apl, symbol);
    symbol->binding = (Binding){.value = cell_none()};
    return binding;
}

static Cell call_plainly(Engine *engine, const Function *self, Cell a, Cell b)
{
    return defined_function.dyadic(engine, self, a, b);
}

static size_t count_names(const Scope *scope)
{
    return scope ? scope->count + count_names(scope->outer) : 0;
}

static NOINLINE Cell call_lending(Interpreter *apl, const Function *self, const Scope *scope,
                                  Cell a, Cell b)
{
    Loan loans[count_names(scope)];
    size_t count = 0;

    for (; scope; scope = scope->outer) {
        for (size_t i = 0; i < scope->count; i++) {
            Symbol *local = scope->names[i].symbol;
            Symbol *borrower = borrower_of((const Definition *)self, local);
            if (!borrower || borrower->seen) /* An inner dfn has lent that name. */
                continue;
            borrower->seen = true;
            loans[count++] = (Loan){local, borrower, take_binding(apl, borrower)};
            symbol_rebind(apl, borrower, take_binding(apl, local));
        }
    }
    for (size_t i = 0; i < count; i++)
        loans[i].borrower->seen = false;
    Cell z = call_plainly(&apl->engine, self, a, b);
    for (const Loan *loan = loans; loan < loans + count; loan++) {
        symbol_rebind(apl, loan->lender, take_binding(apl, loan->borrower));
        symbol_rebind(apl, loan->borrower, loan->hidden);
    }
    return z;
}

static Cell dyalog_dyadic(Engine *engine, const Function *self, Cell a, Cell b)
{
    Interpreter *apl = interpreter_of(engine);
    const Definition *caller = apl->frame ? apl->frame->definition : NULL;

    if (caller && caller->is_dfn)
        return call_lending(apl, self, caller->code->scope, a, b);
    return call_plainly(engine, self, a, b);
}

static Cell dyalog_monadic(Engine *engine, const Function *self, Cell b)
{
    const Header *header = &((const Definition *)self)->header;

    if (header->needs_left)
        return discard_arguments(
            cell_none(), b,
            fail(engine, VALENCE_ERROR, "%s needs a left argument", header->name->name));
    return dyalog_dyadic(engine, self, cell_none(), b);
}

const Function dyalog_function = {dyalog_monadic, dyalog_dyadic, .defined = true,
                                  .with_axis = defined_with_axis};
