/* definition.c: makes, installs and frees definitions. */
#include "eval/definition.h"

#include <time.h>

#include "eval/call.h"
#include "eval/code.h"
#include "syntax/lines.h"
#include "syntax/scan.h"
#include "value/argument.h"

Cell definition_add_local(Engine *engine, Definition *definition, Symbol *symbol, size_t line)
{
    if (!symbol || symbol->seen || (symbol->system && !symbol->system->localise))
        return cell_none();
    if (!memory_reserve(engine, &definition->locals, definition->local_count + 1, sizeof(Local)))
        return out_of_memory(engine);
    symbol->seen = true;
    definition->locals[definition->local_count++] =
        (Local){symbol, {line ? cell_integer((int64_t)line) : cell_none(), .read_only = line != 0}};
    if (!symbol->system)
        definition->plain_count = definition->local_count;
    return cell_none();
}

void definition_end_locals(Definition *definition)
{
    for (size_t i = 0; i < definition->local_count; i++)
        definition->locals[i].symbol->seen = false;
}

/* Adds either the settings among n tokens, or the other names. */
static Cell add_listed(Engine *engine, Definition *definition, const Token *tokens, size_t n,
                       bool settings)
{
    for (size_t i = 0; i < n; i++)
        if (tokens[i].kind == TOKEN_NAME && (tokens[i].symbol->system != NULL) == settings)
            TRY(definition_add_local(engine, definition, tokens[i].symbol, 0));
    return cell_none();
}

/* The same for the list that ends the header, and for the lines that go on with it. */
static Cell add_declared(Engine *engine, Definition *definition, const Token *tokens, size_t n,
                         bool settings)
{
    const Code *code = definition->code;

    TRY(add_listed(engine, definition, tokens, n, settings));
    for (const Line *line = code->lines; line < code->lines + code->line_count; line++)
        if (is_list_of_locals(line->tokens.items, line->tokens.count))
            TRY(add_listed(engine, definition, line->tokens.items, line->tokens.count, settings));
    return cell_none();
}

static Cell list_locals(Engine *engine, Definition *definition, const Token *tokens, size_t n)
{
    const Header *header = &definition->header;
    const Code *code = definition->code;
    Symbol *named[] = {header->result,        header->left, header->left_operand,
                       header->right_operand, header->axis, header->right};

    for (size_t i = 0; i < COUNT_OF(named); i++)
        TRY(definition_add_local(engine, definition, named[i], 0));
    TRY(add_listed(engine, definition, header->results.names, header->results.count, false));
    TRY(add_listed(engine, definition, header->rights.names, header->rights.count, false));
    for (size_t i = 0; i < code->line_count; i++)
        TRY(definition_add_local(engine, definition, code->lines[i].label, i + 1));
    TRY(add_declared(engine, definition, tokens, n, false));
    return add_declared(engine, definition, tokens, n, true);
}

Role header_role(const Header *header)
{
    if (header->right_operand)
        return ROLE_DYADIC_OPERATOR;
    if (header->left_operand)
        return ROLE_MONADIC_OPERATOR;
    return header->right ? ROLE_FUNCTION : ROLE_VALUE;
}

Definition *definition_new(Engine *engine, Function function, Role role, Cell text)
{
    Definition *definition = memory_new(engine, 1, sizeof *definition);

    if (definition)
        *definition = (Definition){.callable = {function, 1, CALLABLE_DEFINED},
                                   .role = role,
                                   .text = text,
                                   .lambda = cell_none(),
                                   .fixed_at = time(NULL)};
    else
        cell_drop(text);
    return definition;
}

Cell definition_from_header(Interpreter *apl, const Header *header, const Token *locals, size_t n,
                            Cell lines, Definition **made, size_t *bad_line)
{
    Function function = header->dialect == DIALECT_DYALOG ? dyalog_function : defined_function;
    DEFINITION *definition = definition_new(&apl->engine, function, header_role(header), lines);

    if (!definition)
        return out_of_memory(&apl->engine);
    definition->header = *header;
    definition->may_be_shy = header->is_shy;
    definition->is_elaborate = header->is_shy || header->results.count || header->rights.count;
    View text = cell_view(&definition->text);
    TRY(code_new(apl, view_cells(&text) + 1, text.count - 1,
                 (Origin){CODE_FUNCTION, header->dialect}, &definition->code, bad_line));
    Cell outcome = list_locals(&apl->engine, definition, locals, n);
    definition_end_locals(definition);
    TRY(outcome);
    *made = (Definition *)callable_share(&definition->callable);
    return cell_none();
}

/* A CELLS vector of character vectors, from a vector of character scalars or vectors. */
static Cell as_lines(Engine *engine, const Cell *lines)
{
    View items = cell_view(lines);
    OWNED Cell z = vector_new(engine, RPT_CELLS, items.count);
    TRY(z);

    for (size_t i = 0; i < items.count; i++) {
        OWNED Cell item = as_characters(engine, view_item(engine, &items, i));
        TRY(item);
        View text = cell_view(&item);
        if (text.rank > 1)
            return fail(engine, DOMAIN_ERROR, "line %zu is not a vector", i);
        Cell line = text.rank ? cell_share(&item) : vector_slice(engine, &text, 0, 1);
        TRY(line);
        ravel_store(ravel_to_fill(&z), RPT_CELLS, i, line);
    }
    return cell_move(&z);
}

/* Makes a definition of lines that are name←{…}, and leaves *made as it is for any others. */
static Cell read_named_braces(Interpreter *apl, const View *lines, Dialect dialect,
                              Definition **made)
{
    View first = cell_view(view_cells(lines));
    size_t open = open_braces_after(&first, 0, dialect);

    if (!open && lines->count > 1)
        return cell_none();
    OWNED Cell source = join_lines(&apl->engine, view_cells(lines), lines->count);
    TRY(source);
    LEXED tokens = {NULL, 0};
    TRY(lex(&apl->engine, &source, (Notation){dialect}, symbol_for_lexer, &tokens));
    Symbol *name = assigned_name(tokens.items, tokens.count);
    if (!name || tokens.items[2].kind != TOKEN_LAMBDA)
        return cell_none();

    View text = cell_view(&source);
    const Token *token = &tokens.items[2];
    OWNED Cell braces = vector_slice(&apl->engine, &text, token->start, token->end - token->start);
    TRY(braces);
    return definition_from_braces(apl, &braces, name, dialect, made);
}

static Cell read_lines(Interpreter *apl, const Cell *lines, Dialect dialect, Definition **made,
                       size_t *bad_line)
{
    View text = cell_view(lines);
    LEXED tokens = {NULL, 0};
    Header header;
    size_t locals = 0;

    if (text.count == 0)
        return fail(&apl->engine, DEFN_ERROR, "there is no header");
    *made = NULL;
    TRY(read_named_braces(apl, &text, dialect, made));
    if (*made)
        return cell_none();
    TRY(read_header(apl, view_cells(&text), dialect, &tokens, &header, &locals));
    TRY(definition_from_header(apl, &header, tokens.items + locals, tokens.count - locals,
                               cell_share(lines), made, bad_line));
    (*made)->header_tokens = tokens;
    tokens = (Tokens){NULL, 0};
    return cell_none();
}

Cell definition_from_lines(Interpreter *apl, const Cell *lines, Dialect dialect, Definition **made,
                           size_t *bad_line)
{
    *bad_line = 0;
    OWNED Cell text = as_lines(&apl->engine, lines);
    TRY(text);
    Cell outcome = read_lines(apl, &text, dialect, made, bad_line);
    return cell_failed(&outcome) && cell_error_of(&outcome) != WS_FULL ? cell_error(DEFN_ERROR)
                                                                       : outcome;
}

Cell definition_from_native(Interpreter *apl, Symbol *name, Native native, bool niladic, Cell text,
                            Definition **made)
{
    Definition *definition =
        definition_new(&apl->engine, native_function, niladic ? ROLE_VALUE : ROLE_FUNCTION, text);

    if (!definition) {
        native.destroy(native.context);
        return out_of_memory(&apl->engine);
    }
    definition->header.name = name;
    definition->native = native;
    *made = definition;
    return cell_none();
}

Definition *binding_definition(const Binding *binding)
{
    return definition_of(binding->callable);
}

bool definition_is_active(const Interpreter *apl, const Definition *definition)
{
    for (const Frame *frame = apl->frame; frame; frame = frame->caller)
        for (const Definition *running = frame->definition; running; running = running->successor)
            if (running == definition)
                return true;
    return false;
}

Cell definition_install(Interpreter *apl, Definition *definition)
{
    Symbol *name = definition->header.name;
    Definition *old = binding_definition(&name->binding);

    if (name->system || (!name->binding.callable && symbol_class(name) != NAME_UNUSED)) {
        definition_release(definition);
        return fail(&apl->engine, DEFN_ERROR, "%s is a variable or a label", name->name);
    }
    if (old && old->code && definition->code && !old->successor && old->header.name == name &&
        cell_is_none(&old->lambda) && cell_is_none(&definition->lambda) &&
        definition_is_active(apl, old))
        old->successor = (Definition *)callable_share(&definition->callable);
    binding_set_callable(apl, &name->binding, &definition->callable);
    return cell_none();
}

void definition_destroy(Definition *definition)
{
    if (definition->native.destroy)
        definition->native.destroy(definition->native.context);
    if (definition->header.self)
        dfn_own_name(definition)->binding = (Binding){.value = cell_none()};
    code_release(definition->code);
    tokens_release(&definition->header_tokens);
    definition_release(definition->successor);
    cell_release(&definition->text);
    cell_release(&definition->lambda);
    memory_free(definition->locals);
    memory_free(definition->file);
    memory_free(definition);
}
