/* symbol.c: the table of names, and changes to their bindings. */
#include "eval/definition.h"
#include "eval/dormant.h"
#include "eval/shadow.h"
#include "eval/space.h"
#include "value/text.h"

enum { LEAST_ROOM = 256 };

static size_t hash_name(const char *name, size_t length)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)name[i]) * UINT64_C(0x100000001B3);
    return hash ^ hash >> 32;
}

static Symbol **bucket_of(const SymbolTable *table, const char *name, size_t length)
{
    return &table->buckets[hash_name(name, length) & (table->bucket_count - 1)];
}

static void link_symbol(SymbolTable *table, Symbol *symbol)
{
    Symbol **bucket = bucket_of(table, symbol->name, strlen(symbol->name));

    symbol->next = *bucket;
    *bucket = symbol;
}

static void unlink_symbol(SymbolTable *table, const Symbol *symbol)
{
    Symbol **link = bucket_of(table, symbol->name, strlen(symbol->name));

    while (*link != symbol)
        link = &(*link)->next;
    *link = symbol->next;
}

/* Gives the table room for `room` symbols, a power of two. False, with the table unchanged, if
 * there is no memory. */
static bool resize_table(Engine *engine, SymbolTable *table, size_t room)
{
    SymbolTable resized = {.all = memory_new(engine, room, sizeof(Symbol *)),
                           .count = table->count,
                           .buckets = memory_zeroed(engine, room, sizeof(Symbol *)),
                           .bucket_count = room};
    bool has_memory = resized.all && resized.buckets;
    SymbolTable unwanted = has_memory ? *table : resized;

    if (has_memory) {
        for (size_t i = 0; i < table->count; i++) {
            resized.all[i] = table->all[i];
            link_symbol(&resized, table->all[i]);
        }
        *table = resized;
    }
    memory_free(unwanted.all);
    memory_free(unwanted.buckets);
    return has_memory;
}

static bool is_quad_name(const char *name)
{
    return strncmp(name, "⎕", strlen("⎕")) == 0;
}

Symbol *symbol_new(Engine *engine, const char *name, size_t length)
{
    Symbol *symbol = memory_zeroed(engine, 1, sizeof *symbol + length + 1);

    if (symbol) {
        memcpy(symbol->name, name, length);
        symbol->binding = (Binding){.value = cell_none(), .read_only = is_quad_name(symbol->name)};
    }
    return symbol;
}

Symbol *symbol_intern(Interpreter *apl, const char *name, size_t length)
{
    SymbolTable *table = &apl->symbols;
    Symbol *symbol = table->buckets ? *bucket_of(table, name, length) : NULL;

    for (; symbol; symbol = symbol->next)
        if (strncmp(symbol->name, name, length) == 0 && !symbol->name[length])
            return symbol;
    bool is_full = table->count == table->bucket_count;
    if (is_full && !resize_table(&apl->engine, table, max_size(LEAST_ROOM, 4 * table->count)))
        return NULL;
    symbol = symbol_new(&apl->engine, name, length);
    if (!symbol)
        return NULL;
    table->all[table->count++] = symbol;
    link_symbol(table, symbol);
    return symbol;
}

static void symbol_destroy(Interpreter *apl, Symbol *symbol)
{
    if (symbol->twin)
        symbol_destroy(apl, symbol->twin);
    binding_clear(apl, &symbol->binding);
    memory_free(symbol);
}

void symbols_free_unused(Interpreter *apl, size_t first)
{
    SymbolTable *table = &apl->symbols;
    size_t kept = first;

    for (size_t i = first; i < table->count; i++) {
        Symbol *symbol = table->all[i];
        if (symbol_class(symbol) == NAME_UNUSED) {
            unlink_symbol(table, symbol);
            symbol_destroy(apl, symbol);
        } else {
            table->all[kept++] = symbol;
        }
    }
    table->count = kept;
    size_t room = LEAST_ROOM;
    while (room < 2 * kept)
        room *= 4;
    if (table->bucket_count > room)
        resize_table(&apl->engine, table, room);
}

/* Whether it is a ⎕ name or one such as ⍵, which are the same in every space. */
static bool is_glyph_name(const char *name)
{
    static const char *const initials[] = {"⎕", "⍺", "⍵", "∇", "⍶", "⍹", "χ",
                                           "λ", "⍞", "⍎", "⍠", "→", "#"};

    for (size_t i = 0; i < COUNT_OF(initials); i++)
        if (strncmp(name, initials[i], strlen(initials[i])) == 0)
            return true;
    return false;
}

Symbol *symbol_for_lexer(Engine *engine, const char *name, size_t length)
{
    Interpreter *apl = interpreter_of(engine);
    const Symbol *space = running_space(apl);

    return symbol_in_space(apl, space && !is_glyph_name(name) ? space : NULL, name, length);
}

Cell symbol_from_text(Interpreter *apl, const View *text, size_t at, size_t n, Symbol **symbol)
{
    *symbol = NULL;
    while (n && view_character(text, at + n - 1) == ' ')
        n--;
    if (n == 0)
        return cell_none();

    OWNED Cell name = vector_slice(&apl->engine, text, at, n);
    TRY(name);
    LEXED tokens = {NULL, 0};
    Notation notation = {DIALECT_GNU, .in_dfn = current_scope(apl) != NULL};
    Cell outcome = lex(&apl->engine, &name, notation, symbol_for_lexer, &tokens);
    if (cell_failed(&outcome))
        return cell_error_of(&outcome) == WS_FULL ? outcome : cell_none();
    if (tokens.count != 1 || tokens.items->kind != TOKEN_NAME || tokens.items->end != n)
        return cell_none();

    Symbol *found = tokens.items->symbol;
    if (is_quad_name(found->name) ? found->system != NULL : !found->system || found->system->get)
        *symbol = found;
    return cell_none();
}

bool register_system_names(Interpreter *apl, const SystemName *names, size_t count)
{
    for (const SystemName *name = names; name < names + count; name++) {
        Symbol *symbol = symbol_intern(apl, name->name, strlen(name->name));
        if (symbol && name->is_dyalog_twin) {
            symbol->twin = symbol_new(&apl->engine, name->name, strlen(name->name));
            symbol = symbol->twin;
        }
        if (!symbol)
            return false;
        symbol->system = name;
        symbol->binding.read_only = true;
        if (name->get)
            continue;
        symbol->binding.role = name->derived ? ROLE_DYADIC_OPERATOR : ROLE_FUNCTION;
        symbol->binding.callable = callable_of_system_name(&apl->engine, name);
        if (!symbol->binding.callable)
            return false;
    }
    return true;
}

NameClass binding_class(const Binding *binding)
{
    if (binding->role == ROLE_MONADIC_OPERATOR || binding->role == ROLE_DYADIC_OPERATOR)
        return NAME_OPERATOR;
    if (binding->callable)
        return NAME_FUNCTION;
    if (cell_is_none(&binding->value))
        return NAME_UNUSED;
    return binding->read_only ? NAME_LABEL : NAME_VARIABLE;
}

NameClass symbol_class(const Symbol *symbol)
{
    return symbol->system ? NAME_SYSTEM : binding_class(&symbol->binding);
}

Binding *symbol_global(Interpreter *apl, Symbol *symbol)
{
    Binding *binding = &symbol->binding;

    for (const Frame *frame = apl->frame; frame; frame = frame->caller) {
        for (size_t i = 0; frame->definition && i < frame->definition->local_count; i++)
            if (frame->definition->locals[i].symbol == symbol)
                binding = &frame->hidden[i];
        Binding *shadowed = shadowed_binding(apl, frame, symbol);
        if (shadowed)
            binding = shadowed;
    }
    return binding;
}

Cell symbol_assign(Interpreter *apl, Symbol *symbol, Cell value)
{
    if (!symbol->binding.read_only) {
        cell_replace(&symbol->binding.value, value);
        return cell_none();
    }
    if (symbol->system && symbol->system->set)
        return symbol->system->set(apl, value);
    if (is_rebindable(symbol) || is_dormant(&symbol->binding)) {
        symbol_rebind(apl, symbol, (Binding){.value = value});
        return cell_none();
    }
    cell_drop(value);
    return fail(&apl->engine, SYNTAX_ERROR, "%s is not a variable", symbol->name);
}

void binding_replace(Interpreter *apl, Binding *binding, Binding replacement)
{
    Binding old = *binding;

    *binding = replacement;
    apl->epoch += old.role != replacement.role;
    cell_drop(old.value);
    callable_release(old.callable);
}

void symbol_make_fickle(Interpreter *apl, Symbol *symbol)
{
    if (!symbol->is_fickle)
        apl->epoch++;
    symbol->is_fickle = true;
}

void symbol_rebind(Interpreter *apl, Symbol *symbol, Binding replacement)
{
    Binding old = symbol->binding;

    symbol->binding = replacement;
    if (old.role != replacement.role)
        symbol_make_fickle(apl, symbol);
    cell_drop(old.value);
    callable_release(old.callable);
}

void binding_clear(Interpreter *apl, Binding *binding)
{
    binding_set_value(apl, binding, cell_none());
}

void binding_set_value(Interpreter *apl, Binding *binding, Cell value)
{
    binding_replace(apl, binding, (Binding){.value = value});
}

void binding_set_callable(Interpreter *apl, Binding *binding, Callable *callable)
{
    binding_replace(apl, binding, (Binding){cell_none(), callable, callable_role(callable), true});
}

void symbols_destroy(Interpreter *apl)
{
    SymbolTable *table = &apl->symbols;

    for (size_t i = 0; i < table->count; i++)
        symbol_destroy(apl, table->all[i]);
    memory_free(table->all);
    memory_free(table->buckets);
    *table = (SymbolTable){0};
}
