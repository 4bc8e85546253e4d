/* space.c: opens and ends scripts, and finds the names in them.
 *
 * A script that sets ⎕IO or its like does so only for its own functions. So when it ends, each of
 * those gets a *gate*, which is what code outside calls: it puts the script's settings in force for
 * the call. */
#include "eval/space.h"

#include "eval/callable.h"

struct Script {
    Script *outer;
    Symbol *space;
    const Frame *frame; /* The innermost when it was opened, as by ⍎')COPY' in a function. */
    Settings before;
};

typedef struct {
    Callable callable; /* Its `context` is the function behind it. */
    Settings settings;
} Gate;

static Settings settings_of(const Engine *engine)
{
    return (Settings){engine->io, engine->pp, engine->ml, engine->div, engine->ct};
}

/* Gives those that were in force. */
static Settings swap_settings(Engine *engine, Settings settings)
{
    Settings before = settings_of(engine);

    engine->io = settings.io;
    engine->pp = settings.pp;
    engine->ml = settings.ml;
    engine->div = settings.div;
    engine->ct = settings.ct;
    return before;
}

static Cell gate_dyadic(Engine *engine, const Function *self, Cell a, Cell b)
{
    Callable *inner = callable_share(self->context); /* The call may erase the gate. */
    Settings outside = swap_settings(engine, ((const Gate *)self)->settings);
    Cell z = call_function(engine, &inner->function, a, b);

    swap_settings(engine, outside);
    callable_release(inner);
    return z;
}

static Cell gate_monadic(Engine *engine, const Function *self, Cell b)
{
    return gate_dyadic(engine, self, cell_none(), b);
}

/* Makes the symbol's twin stand for its gate. */
static Cell add_gate(Interpreter *apl, Symbol *symbol, Settings settings)
{
    if (!symbol->twin)
        symbol->twin = symbol_new(&apl->engine, symbol->name, strlen(symbol->name));
    Gate *gate = symbol->twin ? memory_new(&apl->engine, 1, sizeof *gate) : NULL;
    if (!gate)
        return out_of_memory(&apl->engine);

    Function function = {gate_monadic, gate_dyadic, .defined = true,
                         .context = callable_share(symbol->binding.callable)};
    *gate = (Gate){{function, 1, CALLABLE_GATE}, settings};
    binding_replace(apl, &symbol->twin->binding,
                    (Binding){cell_none(), &gate->callable, symbol->binding.role, true});
    return cell_none();
}

bool is_directly_in(const Symbol *symbol, const Symbol *space)
{
    if (!space)
        return bare_name(symbol) == symbol->name;
    size_t length = strlen(space->name);
    return bare_name(symbol) == symbol->name + length + 1 &&
           strncmp(symbol->name, space->name, length) == 0;
}

bool is_within(const char *name, const char *space)
{
    size_t length = strlen(space);
    return strncmp(name, space, length) == 0 && (name[length] == '\0' || name[length] == '.');
}

Settings script_settings(const Interpreter *apl, const Symbol *space)
{
    for (size_t i = 0; i < apl->symbols.count; i++) {
        const Symbol *symbol = apl->symbols.all[i];
        if (symbol->twin && symbol->twin->binding.callable && is_directly_in(symbol, space))
            return ((const Gate *)symbol->twin->binding.callable)->settings;
    }
    return settings_of(&apl->engine);
}

Cell complete_script(Interpreter *apl, Symbol *space, Settings settings)
{
    space->is_space = true;
    for (size_t i = 0; i < apl->symbols.count; i++) {
        Symbol *symbol = apl->symbols.all[i];
        if (is_directly_in(symbol, space) && symbol_class(symbol) == NAME_FUNCTION &&
            symbol->binding.role != ROLE_SLASH)
            TRY(add_gate(apl, symbol, settings));
    }
    return cell_none();
}

Symbol *running_space(const Interpreter *apl)
{
    const Frame *floor = apl->script ? apl->script->frame : NULL;

    for (const Frame *frame = apl->frame; frame && frame != floor; frame = frame->caller)
        if (frame->statement && frame->statement->code)
            return frame->statement->code->space;
    return apl->script ? apl->script->space : NULL;
}

Symbol *symbol_in_space(Interpreter *apl, const Symbol *space, const char *name, size_t length)
{
    if (!space)
        return symbol_intern(apl, name, length);

    size_t prefix = strlen(space->name);
    SCRATCH char *whole = memory_new(&apl->engine, prefix + 1 + length, 1);
    if (!whole)
        return NULL;
    memcpy(whole, space->name, prefix);
    whole[prefix] = '.';
    memcpy(whole + prefix + 1, name, length);
    return symbol_intern(apl, whole, prefix + 1 + length);
}

static size_t next_dot(const View *text, size_t at)
{
    while (at < text->count && view_character(text, at) != '.')
        at++;
    return at;
}

Cell symbol_from_path(Interpreter *apl, const View *text, Symbol **symbol)
{
    if (next_dot(text, 0) == text->count)
        return symbol_from_text(apl, text, 0, text->count, symbol);

    bool is_from_root = view_character(text, 0) == '#' && next_dot(text, 0) == 1;
    *symbol = is_from_root ? NULL : running_space(apl);
    for (size_t at = is_from_root ? 2 : 0, end = 0; at <= text->count; at = end + 1) {
        const Symbol *space = *symbol;
        end = next_dot(text, at);
        TRY(symbol_from_text(apl, text, at, end - at, symbol));
        if (!*symbol || (*symbol)->system) {
            *symbol = NULL;
            return cell_none();
        }
        *symbol = symbol_in_space(apl, space, bare_name(*symbol), strlen(bare_name(*symbol)));
        if (!*symbol)
            return out_of_memory(&apl->engine);
    }
    return cell_none();
}

Cell erase_scripted(Interpreter *apl, const Cell *text)
{
    View path = cell_view(text);
    size_t known = apl->symbols.count;
    Symbol *named = NULL;

    if (type_is_character(path.type) && path.rank <= 1)
        TRY(symbol_from_path(apl, &path, &named));
    bool is_in_use = named && symbol_class(named) != NAME_UNUSED;
    bool is_qualified = named && next_dot(&path, 0) < path.count && !is_directly_in(named, NULL);
    bool is_scripted = is_in_use ? is_qualified : named && named->is_space;
    for (size_t i = 0; is_scripted && i < apl->symbols.count; i++) {
        Symbol *symbol = apl->symbols.all[i];
        if (!is_within(symbol->name, named->name))
            continue;
        symbol->is_space = false;
        binding_clear(apl, &symbol->binding);
        if (symbol->twin)
            binding_clear(apl, &symbol->twin->binding);
    }
    symbols_free_unused(apl, known);
    return cell_integer(is_scripted);
}

static bool starts_with_word(const View *line, const char *word)
{
    size_t at = 0;

    while (at < line->count && glyph_canonical(view_character(line, at)) == ' ')
        at++;
    for (; *word; word++, at++)
        if (at == line->count || (view_character(line, at) | 0x20) != (uint32_t)*word)
            return false;
    return at == line->count || !is_name_part(view_character(line, at));
}

bool is_space_line(const View *line)
{
    return starts_with_word(line, ":namespace") || starts_with_word(line, ":endnamespace");
}

Cell enter_script(Interpreter *apl, Symbol *space)
{
    Script *script = memory_new(&apl->engine, 1, sizeof *script);
    if (!script)
        return out_of_memory(&apl->engine);
    *script = (Script){apl->script, space, apl->frame, settings_of(&apl->engine)};
    apl->script = script;
    return cell_none();
}

static Cell open_script(Interpreter *apl, Symbol *space)
{
    if (space->system || symbol_class(space) != NAME_UNUSED)
        return fail(&apl->engine, DEFN_ERROR, "%s is in use", space->name);
    TRY(enter_script(apl, space));
    space->is_space = true;
    return cell_none();
}

void abandon_script(Interpreter *apl)
{
    Script *script = apl->script;

    if (!script)
        return;
    swap_settings(&apl->engine, script->before);
    apl->script = script->outer;
    memory_free(script);
}

Cell run_space_line(Interpreter *apl, const Cell *line)
{
    View text = cell_view(line);
    bool opens = starts_with_word(&text, ":namespace");
    LEXED tokens = {NULL, 0};

    TRY(lex(&apl->engine, line, (Notation){apl->dialect}, symbol_for_lexer, &tokens));
    if (opens && (tokens.count != 3 || tokens.items[2].kind != TOKEN_NAME))
        return fail(&apl->engine, SYNTAX_ERROR, "one name must follow :Namespace");
    if (opens)
        return open_script(apl, tokens.items[2].symbol);
    if (!apl->script)
        return fail(&apl->engine, SYNTAX_ERROR, ":EndNamespace is in no script");
    Cell outcome = complete_script(apl, apl->script->space, settings_of(&apl->engine));
    abandon_script(apl);
    return outcome;
}

static bool is_hash(const Token *token)
{
    return token_is_named(token, "#");
}

static bool is_this(const Token *token)
{
    return token_is_named(token, "⎕THIS");
}

/* How many tokens from `at` name a space before a dot and a name: 1 for X, # or ⎕THIS, 2 for ##,
 * else 0. */
static size_t qualifier_length(const Token *at, const Token *end)
{
    size_t length = at + 1 < end && is_hash(at) && is_hash(at + 1) ? 2 : 1;
    const Token *dot = at + length;

    if (dot + 1 >= end || at->kind != TOKEN_NAME || dot->op != OPERATOR_INNER ||
        dot[1].kind != TOKEN_NAME || dot[1].is_system)
        return 0;
    return is_hash(at) || is_this(at) || symbol_visible(at->symbol)->is_space ? length : 0;
}

Cell go_to_parent(Interpreter *apl, Symbol **space)
{
    const char *bare = *space ? bare_name(*space) : NULL;

    if (!bare || bare == (*space)->name) {
        *space = NULL;
        return cell_none();
    }
    *space = symbol_intern(apl, (*space)->name, bare - 1 - (*space)->name);
    return *space ? cell_none() : out_of_memory(&apl->engine);
}

/* Sets *meant to what a qualifier and the name after it mean, or leaves it NULL if that is a matter
 * for members.c. */
static Cell resolve_qualified(Interpreter *apl, const Code *code, const Token *at, size_t length,
                              Symbol **meant)
{
    const char *name = bare_name(at[length + 1].symbol);
    Symbol *space = is_hash(at) ? NULL : symbol_visible(at->symbol);

    if (length == 2 || is_this(at))
        space = code->space;
    if (length == 2)
        TRY(go_to_parent(apl, &space));
    Symbol *symbol = symbol_in_space(apl, space, name, strlen(name));
    if (!symbol)
        return out_of_memory(&apl->engine);
    if (space || code->space || length == 2 || symbol->is_space)
        *meant = symbol;
    return cell_none();
}

/* Code outside a script calls its functions through their gates, while those are up to date. */
static Symbol *through_gate(const Code *code, Symbol *symbol)
{
    const Callable *gate = symbol->twin ? symbol->twin->binding.callable : NULL;
    bool is_inside = code->space && is_directly_in(symbol, code->space);

    return gate && !is_inside && gate->function.context == symbol->binding.callable ? symbol->twin
                                                                                    : symbol;
}

Cell join_qualified_names(Interpreter *apl, Statement *statement)
{
    Token *tokens = (Token *)statement->tokens;

    for (size_t i = 0; i < statement->token_count;) {
        Token *end = tokens + statement->token_count;
        bool is_member = i > 0 && tokens[i - 1].op == OPERATOR_INNER && !is_hash(&tokens[i]) &&
                         i > 1 && tokens[i - 2].kind == TOKEN_NAME;
        size_t length = is_member ? 0 : qualifier_length(&tokens[i], end);
        Symbol *meant = NULL;
        if (length)
            TRY(resolve_qualified(apl, statement->code, &tokens[i], length, &meant));
        if (!meant) {
            i++;
            continue;
        }
        /* The joined token stays at i, where it may qualify the next name in its turn. */
        Token *last = &tokens[i + length + 1];
        for (Token *token = &tokens[i]; token <= last; token++)
            cell_replace(&token->value, cell_none());
        tokens[i].symbol = through_gate(statement->code, meant);
        tokens[i].end = last->end;
        memmove(&tokens[i + 1], last + 1, (end - last - 1) * sizeof *tokens);
        statement->token_count -= length + 1;
        for (Token *spare = tokens + statement->token_count; spare < end; spare++)
            *spare = (Token){.kind = TOKEN_DIAMOND, .value = cell_none()};
    }
    return cell_none();
}

Cell check_no_script(Interpreter *apl)
{
    for (size_t i = 0; i < apl->symbols.count; i++) {
        const Symbol *symbol = apl->symbols.all[i];
        if (bare_name(symbol) != symbol->name && symbol_class(symbol) != NAME_UNUSED)
            return fail(&apl->engine, DOMAIN_ERROR,
                        "%s is of a :Namespace script, which a transfer file cannot hold",
                        symbol->name);
    }
    return cell_none();
}
