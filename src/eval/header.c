/* header.c: tries the forms that a header can have. */
#include "eval/header.h"

#include "eval/interpreter.h"
#include "value/builder.h"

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
    const Token *token = reader->at;

    if (token == reader->end || token->kind != TOKEN_NAME || token->symbol->system)
        return NULL;
    reader->at++;
    return token->symbol;
}

/* A name, or a list of them in parentheses, of which it gives the first. NULL if neither is next.
 */
static Symbol *accept_names(Reader *reader, NameList *list)
{
    Reader inside = *reader;

    if (!accept(&inside, TOKEN_OPEN_PAREN))
        return accept_name(reader);
    NameList names = {inside.at, 0};
    while (accept_name(&inside))
        names.count++;
    if (names.count == 0 || !accept(&inside, TOKEN_CLOSE_PAREN))
        return NULL;
    *reader = inside;
    *list = names;
    return names.names->symbol;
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

/* Reads all after the result, up to the locals. Nothing changes unless it has that form. */
static bool read_call(Reader *reader, bool is_dyadic, Header *header)
{
    Reader rest = *reader;
    Header call = *header;

    call.left = is_dyadic ? accept_name(&rest) : NULL;
    if (!read_function(&rest, &call))
        return false;
    call.right = accept_names(&rest, &call.rights);
    bool needs_right = call.left || call.left_operand || call.axis;
    if ((needs_right && !call.right) || !is_list_of_locals(rest.at, rest.end - rest.at))
        return false;
    *reader = rest;
    *header = call;
    return true;
}

/* Braces mark a left argument as optional, which it is anyway, and a result as shy. They are made
 * blanks, so that the lexer does not take them for a function. */
static Cell without_braces(Engine *engine, const View *text, bool *starts_with_brace)
{
    BUILDER z = builder_exact(engine, text->type, text->count);
    bool has_started = false;

    for (size_t i = 0; i < text->count; i++) {
        uint32_t code = view_character(text, i);
        *starts_with_brace |= code == '{' && !has_started;
        has_started |= glyph_canonical(code) != ' ';
        builder_add(&z, cell_character(code == '{' || code == '}' ? ' ' : code));
    }
    return builder_finish(&z, NULL);
}

/* Of the left argument, which is the first name after any ←. */
static bool is_in_braces(const View *text, const Tokens *tokens, const Header *header)
{
    const Token *left = tokens->items;

    while (header->result && left->kind != TOKEN_ASSIGN)
        left++;
    left += header->result != NULL;
    for (size_t at = left->end; at < left[1].start; at++)
        if (view_character(text, at) == '}')
            return true;
    return false;
}

Cell read_header(Interpreter *apl, const Cell *line, Dialect dialect, Tokens *tokens,
                 Header *header, size_t *locals)
{
    View text = cell_view(line);
    bool starts_with_brace = false;
    OWNED Cell plain = without_braces(&apl->engine, &text, &starts_with_brace);

    TRY(plain);
    TRY(lex(&apl->engine, &plain, (Notation){dialect}, symbol_for_lexer, tokens));
    Reader reader = {tokens->items, tokens->count ? tokens->items + tokens->count : NULL};
    *header =
        (Header){.is_shy = starts_with_brace && dialect == DIALECT_DYALOG, .dialect = dialect};
    header->result = accept_names(&reader, &header->results);
    if (!header->result || !accept(&reader, TOKEN_ASSIGN)) {
        *header = (Header){.dialect = dialect};
        reader.at = tokens->items;
    }
    bool is_read = read_call(&reader, true, header) || read_call(&reader, false, header);
    if (!is_read || strncmp(header->name->name, "⎕", strlen("⎕")) == 0)
        return fail(&apl->engine, DEFN_ERROR,
                    "the header is not of a form such as Z←A NAME B;LOCAL");
    header->needs_left =
        header->left && dialect == DIALECT_DYALOG && !is_in_braces(&text, tokens, header);
    *locals = reader.at - tokens->items;
    return cell_none();
}
