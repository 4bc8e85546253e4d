/* definition.c: reads a header, and makes, installs and frees definitions. */
#include "eval/definition.h"

#include <time.h>

#include "eval/call.h"
#include "eval/code.h"
#include "value/argument.h"

typedef struct {
    const Token *at, *end;
} Reader;

static bool accept(Reader *reader, TokenKind kind)
{
    if (reader->at == reader->end || reader->at->kind != kind)
        return false;
    reader->at++;
    return true;
}

static Symbol *accept_name(Reader *reader)
{
    if (!accept(reader, TOKEN_NAME))
        return NULL;
    if (!reader->at[-1].symbol->system)
        return reader->at[-1].symbol;
    reader->at--;
    return NULL;
}

/* The function, or an operator and its operands in parentheses, with any axis. */
static bool read_function(Reader *reader, Header *header)
{
    bool is_operator = accept(reader, TOKEN_OPEN_PAREN);

    header->left_operand = is_operator ? accept_name(reader) : NULL;
    header->name = accept_name(reader);
    header->right_operand = is_operator ? accept_name(reader) : NULL;
    if (!header->name || (is_operator && !accept(reader, TOKEN_CLOSE_PAREN)))
        return false;
    if (!accept(reader, TOKEN_OPEN_BRACKET))
        return true;
    header->axis = accept_name(reader);
    return header->axis && accept(reader, TOKEN_CLOSE_BRACKET);
}

bool is_list_of_locals(const Token *tokens, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (tokens[i].kind != (i % 2 ? TOKEN_NAME : TOKEN_SEMICOLON))
            return false;
    return n % 2 == 0;
}

/* Leaves the reader at the list of locals. */
static bool read_header(Reader *reader, Header *header)
{
    Reader start = *reader;
    Symbol *result = accept_name(reader);

    if (result && accept(reader, TOKEN_ASSIGN))
        start = *reader;
    else
        result = NULL;
    for (int dyadic = 1; dyadic >= 0; dyadic--) {
        *reader = start;
        *header = (Header){.result = result, .left = dyadic ? accept_name(reader) : NULL};
        if (!read_function(reader, header))
            continue;
        header->right = accept_name(reader);
        if (header->right || !(header->left || header->left_operand || header->axis))
            return is_list_of_locals(reader->at, reader->end - reader->at);
    }
    return false;
}

/* Of a name that is given twice the first counts. `seen` marks those added so far. */
static void add_local(Definition *definition, Symbol *symbol, size_t line)
{
    if (!symbol || symbol->seen)
        return;
    symbol->seen = true;
    definition->locals[definition->local_count++] =
        (Local){symbol, {line ? cell_integer((int64_t)line) : cell_none(), .read_only = line != 0}};
}

static Cell list_locals(Engine *engine, Definition *definition, const Token *tokens, size_t n)
{
    const Header *header = &definition->header;
    const Code *code = definition->code;
    Symbol *named[] = {header->result,        header->left, header->left_operand,
                       header->right_operand, header->axis, header->right};

    definition->locals = memory_new(engine, COUNT_OF(named) + n + code->line_count, sizeof(Local));
    if (!definition->locals)
        return out_of_memory(engine);
    for (size_t i = 0; i < COUNT_OF(named); i++)
        add_local(definition, named[i], 0);
    for (size_t i = 0; i < code->line_count; i++)
        add_local(definition, code->lines[i].label, i + 1);
    for (size_t i = 1; i < n; i += 2)
        if (!tokens[i].symbol->system)
            add_local(definition, tokens[i].symbol, 0);
    definition->plain_count = definition->local_count;
    for (size_t i = 1; i < n; i += 2)
        if (tokens[i].symbol->system && tokens[i].symbol->system->localise)
            add_local(definition, tokens[i].symbol, 0);
    for (size_t i = 0; i < definition->local_count; i++)
        definition->locals[i].symbol->seen = false;
    return cell_none();
}

/* Takes the text. NULL if there is no memory. */
static Definition *definition_new(Engine *engine, Function function, Role role, Cell text)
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
    Role role = header->right_operand  ? ROLE_DYADIC_OPERATOR
                : header->left_operand ? ROLE_MONADIC_OPERATOR
                : header->right        ? ROLE_FUNCTION
                                       : ROLE_VALUE;
    Definition *definition = definition_new(&apl->engine, defined_function, role, lines);

    if (!definition)
        return out_of_memory(&apl->engine);
    definition->header = *header;
    View text = cell_view(&definition->text);
    Cell outcome = code_new(apl, view_cells(&text) + 1, text.count - 1, true, header->dialect,
                            &definition->code, bad_line);
    if (!cell_failed(&outcome))
        outcome = list_locals(&apl->engine, definition, locals, n);
    if (cell_failed(&outcome))
        definition_release(definition);
    else
        *made = definition;
    return outcome;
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

/* Braces around a header's name mark it as optional, which a left argument is anyway. */
static Cell unwrap_names(Interpreter *apl, const Cell *line, Tokens *tokens)
{
    View text = cell_view(line);

    for (size_t i = 0; i < tokens->count; i++) {
        Token *token = &tokens->items[i];
        if (token->kind != TOKEN_LAMBDA)
            continue;
        TRY(symbol_from_text(apl, &text, token->start + 1, token->end - token->start - 2,
                             &token->symbol));
        token->kind = token->symbol ? TOKEN_NAME : TOKEN_LAMBDA;
    }
    return cell_none();
}

static Cell read_lines(Interpreter *apl, const Cell *lines, Dialect dialect, Definition **made,
                       size_t *bad_line)
{
    View text = cell_view(lines);
    LEXED tokens = {NULL, 0};
    Header header;

    if (text.count) {
        TRY(lex(&apl->engine, view_cells(&text), (Notation){dialect}, symbol_for_lexer, &tokens));
        TRY(unwrap_names(apl, view_cells(&text), &tokens));
    }
    Reader reader = {tokens.items, tokens.count ? tokens.items + tokens.count : tokens.items};
    if (!read_header(&reader, &header) || strncmp(header.name->name, "⎕", strlen("⎕")) == 0)
        return fail(&apl->engine, DEFN_ERROR,
                    "the header is not of a form such as Z←A NAME B;LOCAL");
    header.dialect = dialect;
    return definition_from_header(apl, &header, reader.at, reader.end - reader.at,
                                  cell_share(lines), made, bad_line);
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
        cell_is_none(&definition->lambda) && definition_is_active(apl, old))
        old->successor = (Definition *)callable_share(&definition->callable);
    binding_set_callable(apl, &name->binding, &definition->callable);
    return cell_none();
}

void definition_destroy(Definition *definition)
{
    if (definition->native.destroy)
        definition->native.destroy(definition->native.context);
    code_release(definition->code);
    definition_release(definition->successor);
    cell_release(&definition->text);
    cell_release(&definition->lambda);
    memory_free(definition->locals);
    memory_free(definition->file);
    memory_free(definition);
}
