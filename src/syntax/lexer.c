/* lexer.c: reads left to right. Names are interned here, and a run of numbers is packed at once. */
#include "syntax/lexer.h"

#include "format/number.h"
#include "value/builder.h"
#include "value/text.h"

enum { MAX_BRACE_DEPTH = 100 };

typedef struct {
    Engine *engine;
    Intern *intern;
    Tokens *tokens;
    uint32_t *codes; /* The lexer's own copy, which it may overwrite behind `at`. */
    size_t length, at;
} Lexer;

/* The character `ahead` places on, with look-alikes mapped; 0 past the end. */
static uint32_t peek(const Lexer *lexer, size_t ahead)
{
    return lexer->at + ahead < lexer->length ? glyph_canonical(lexer->codes[lexer->at + ahead]) : 0;
}

static size_t blanks_from(const Lexer *lexer, size_t ahead)
{
    while (peek(lexer, ahead) == ' ')
        ahead++;
    return ahead;
}

/* Adds a token that runs from `start` to here. It takes token.value, which may be an error. */
static Cell emit(Lexer *lexer, size_t start, Token token)
{
    Tokens *tokens = lexer->tokens;

    TRY(token.value);
    if (!memory_reserve(lexer->engine, &tokens->items, tokens->count + 1, sizeof token)) {
        cell_drop(token.value);
        return out_of_memory(lexer->engine);
    }
    token.start = (uint32_t)start;
    token.end = (uint32_t)lexer->at;
    tokens->items[tokens->count++] = token;
    return cell_none();
}

static Cell emit_next(Lexer *lexer, size_t width, Token token)
{
    lexer->at += width;
    return emit(lexer, lexer->at - width, token);
}

static Cell next_number(Lexer *lexer, size_t ahead, size_t *used)
{
    size_t at = lexer->at + ahead;
    return number_from_text(lexer->engine, lexer->codes + at, lexer->length - at, used);
}

/* A number joins the run before it unless brackets follow, which bind more tightly. After ⍣ one
 * number stands alone, so that 2+⍣40 5 has an argument. */
static Cell lex_numbers(Lexer *lexer, Cell number, size_t used)
{
    const Tokens *tokens = lexer->tokens;
    bool alone = tokens->count && tokens->items[tokens->count - 1].op == OPERATOR_POWER;
    size_t start = lexer->at;
    BUILDER run = builder_growing(lexer->engine, RPT_BOOL);

    for (lexer->at += used; !alone; lexer->at += used) {
        size_t gap = blanks_from(lexer, 0);
        OWNED Cell next = lexer->engine->interrupted ? check_interrupt(lexer->engine)
                                                     : next_number(lexer, gap, &used);
        used += gap;
        if (cell_is_none(&next) || cell_failed(&next) ||
            peek(lexer, blanks_from(lexer, used)) == '[') {
            if (!cell_failed(&next))
                break;
            cell_drop(number);
            return next;
        }
        builder_add(&run, number);
        number = cell_move(&next);
        alone = cell_failed(&run.array);
    }
    if (cell_is_none(&run.array))
        return emit(lexer, start, (Token){.kind = TOKEN_CONSTANT, .value = number});
    builder_add(&run, number);
    return emit(lexer, start, (Token){.kind = TOKEN_NUMBERS, .value = builder_finish(&run, NULL)});
}

static uint32_t closing_quote(uint32_t code)
{
    return code == '\'' || code == '"' ? code : code == U'«' ? U'»' : 0;
}

/* The position after the string that opens at `at`, or 0 if it never ends. */
static size_t string_end(const Lexer *lexer, size_t at)
{
    uint32_t quote = closing_quote(lexer->codes[at]);

    for (at++; at < lexer->length; at++) {
        uint32_t next = at + 1 < lexer->length ? lexer->codes[at + 1] : 0;
        if (quote == '"' ? lexer->codes[at] == '\\'
                         : quote == '\'' && lexer->codes[at] == quote && next == quote)
            at++;
        else if (lexer->codes[at] == quote)
            return at + 1;
    }
    return 0;
}

/* What a backslash and this character mean between double quotes, or 0 if they stand as they are.
 */
static uint32_t escaped(uint32_t code)
{
    static const char pairs[] = "a\ab\bt\tn\nv\vf\fr\r[\033\"\"\\\\";

    for (size_t i = 0; pairs[i]; i += 2)
        if ((uint32_t)pairs[i] == code)
            return (uint32_t)pairs[i + 1];
    return 0;
}

static Cell fail_character(Lexer *lexer, size_t at)
{
    uint32_t code = lexer->codes[at];

    if (is_stray_byte(code))
        return fail(lexer->engine, NON_APL_CHARACTER,
                    "byte %02X at column %zu is not UTF-8; save the file as UTF-8", code & 0xFF,
                    at + 1);
    if (code >= U'‘' && code <= U'‟')
        return fail(lexer->engine, NON_APL_CHARACTER,
                    "the quote at column %zu is a curly one; use ' or \"", at + 1);
    return fail(lexer->engine, NON_APL_CHARACTER, "U+%04X at column %zu means nothing in APL", code,
                at + 1);
}

static Cell lex_string(Lexer *lexer)
{
    size_t start = lexer->at;
    size_t end = string_end(lexer, start);
    uint32_t *codes = lexer->codes;
    uint32_t quote = codes[start];
    size_t n = 0;

    if (!end)
        return fail(lexer->engine, NO_STRING_END, "the string at column %zu is never closed",
                    start + 1);
    for (size_t i = start + 1; i < end - 1; i++) {
        uint32_t code = codes[i];
        if (is_stray_byte(code))
            return fail_character(lexer, i);
        if (quote == '"' && code == '\\' && escaped(codes[i + 1]))
            code = escaped(codes[++i]);
        else if (quote == '\'' && code == quote)
            i++;
        codes[start + n++] = code;
    }
    lexer->at = end;
    Cell text = n == 1 && quote == '\'' ? cell_character(codes[start])
                                        : text_from_codes(lexer->engine, codes + start, n);
    return emit(lexer, start, (Token){.kind = TOKEN_CONSTANT, .value = text});
}

static bool is_comment(uint32_t code)
{
    return code == U'⍝' || code == '#';
}

static Cell lex_lambda(Lexer *lexer)
{
    size_t depth = 0;

    for (size_t at = lexer->at; at < lexer->length && !is_comment(lexer->codes[at]); at++) {
        uint32_t code = lexer->codes[at];
        if (closing_quote(code) && string_end(lexer, at))
            at = string_end(lexer, at) - 1;
        else if (closing_quote(code))
            return fail(lexer->engine, NO_STRING_END, "the string at column %zu is never closed",
                        at + 1);
        else if (code == '{' && ++depth > MAX_BRACE_DEPTH)
            return fail(lexer->engine, DEPTH_LIMIT, "braces nest over %d deep", MAX_BRACE_DEPTH);
        else if (code == '}' && --depth == 0)
            return emit_next(lexer, at + 1 - lexer->at, (Token){.kind = TOKEN_LAMBDA});
    }
    return fail(lexer->engine, UNBALANCED_LEFT_CURLY, "the { at column %zu is never closed",
                lexer->at + 1);
}

/* The next `width` characters are a name. */
static Cell lex_name(Lexer *lexer, size_t width)
{
    uint32_t *codes = lexer->codes + lexer->at;
    bool system = peek(lexer, 0) == U'⎕';

    for (size_t i = 0; i < width; i++) {
        codes[i] = glyph_canonical(codes[i]);
        if (system && codes[i] - 'a' < 26)
            codes[i] += 'A' - 'a';
    }
    View spelling = {RPT_UNICODE32, 1, width, &width, codes};
    size_t length = 0;
    SCRATCH char *name = text_range_to_utf8(lexer->engine, &spelling, 0, width, &length);
    Symbol *symbol = name ? lexer->intern(lexer->engine, name, length) : NULL;
    if (!symbol)
        return out_of_memory(lexer->engine);
    return emit_next(lexer, width, (Token){.kind = TOKEN_NAME, .symbol = symbol});
}

static size_t name_width(const Lexer *lexer, size_t ahead)
{
    while (is_name_part(peek(lexer, ahead)))
        ahead++;
    return ahead;
}

/* A ⎕ name is letters only. ⎕FIO.fopen means ⎕FIO['fopen']. */
static Cell lex_system_name(Lexer *lexer)
{
    size_t width = 1;

    while ((peek(lexer, width) | 0x20) - 'a' < 26)
        width++;
    TRY(lex_name(lexer, width));
    if (width == 1 || peek(lexer, 0) != '.' ||
        (peek(lexer, 1) - 'a' >= 26 && peek(lexer, 1) != 'Z'))
        return cell_none();

    TRY(emit_next(lexer, 1, (Token){.kind = TOKEN_OPEN_BRACKET}));
    width = name_width(lexer, 0);
    Cell member = text_from_codes(lexer->engine, lexer->codes + lexer->at, width);
    TRY(emit_next(lexer, width, (Token){.kind = TOKEN_CONSTANT, .value = member}));
    return emit_next(lexer, 0, (Token){.kind = TOKEN_CLOSE_BRACKET});
}

static Cell lex_function(Lexer *lexer, uint32_t code)
{
    const Primitive *bitwise = code == U'⊤' ? glyph_primitive(peek(lexer, 1), true) : NULL;
    Token token = {.primitive = glyph_primitive(code, false), .op = glyph_operator(code)};
    size_t dot = blanks_from(lexer, 1);

    if (bitwise)
        return emit_next(lexer, 2, (Token){.kind = TOKEN_PRIMITIVE, .primitive = bitwise});
    if (code == U'∘' && peek(lexer, dot) == '.' && peek(lexer, dot + 1) - '0' >= 10)
        return emit_next(lexer, dot + 1, (Token){.kind = TOKEN_OPERATOR, .op = OPERATOR_OUTER});
    if (code == U'¯' || code == '$' || code == U'∇' || code == U'⍫')
        return fail(lexer->engine, SYNTAX_ERROR, "column %zu cannot start a token", lexer->at + 1);
    if (!token.op && !token.primitive)
        return fail_character(lexer, lexer->at);
    token.kind = token.op ? TOKEN_OPERATOR : TOKEN_PRIMITIVE;
    return emit_next(lexer, 1, token);
}

static Cell lex_arrow(Lexer *lexer, uint32_t code)
{
    uint32_t next = peek(lexer, 1);

    if (code == U'→')
        return next == U'→' ? emit_next(lexer, 2, (Token){.kind = TOKEN_THEN}) : lex_name(lexer, 1);
    if (next == U'→' || next == U'←')
        return emit_next(lexer, 2, (Token){.kind = next == U'→' ? TOKEN_ELSE : TOKEN_END});
    return emit_next(lexer, 1, (Token){.kind = TOKEN_ASSIGN});
}

static bool is_one_of(uint32_t code, const uint32_t *set, size_t *index)
{
    for (*index = 0; set[*index]; ++*index)
        if (set[*index] == code)
            return true;
    return false;
}

static Cell lex_token(Lexer *lexer)
{
    uint32_t code = peek(lexer, 0);
    size_t n = 0;

    if (is_name_start(code))
        return lex_name(lexer, name_width(lexer, 1));
    Cell number = next_number(lexer, 0, &n);
    TRY(number);
    if (!cell_is_none(&number))
        return lex_numbers(lexer, number, n);
    if (is_one_of(code, U"()[];:⋄", &n)) /* In the order of TokenKind. */
        return emit_next(lexer, 1, (Token){.kind = TOKEN_OPEN_PAREN + n});
    if (is_one_of(code, U"⍺⍵⍶⍹χλ⍞⍎", &n))
        return lex_name(lexer, 1);
    if (closing_quote(code))
        return lex_string(lexer);

    switch (code) {
    case U'←':
    case U'→':
        return lex_arrow(lexer, code);
    case U'⎕':
        return lex_system_name(lexer);
    case U'⍬':
        return emit_next(
            lexer, 1,
            (Token){.kind = TOKEN_CONSTANT, .value = vector_new(lexer->engine, RPT_BOOL, 0)});
    case '{':
        return lex_lambda(lexer);
    case '}':
        return fail(lexer->engine, UNBALANCED_RIGHT_CURLY, "the } at column %zu closes nothing",
                    lexer->at + 1);
    default:
        return lex_function(lexer, code);
    }
}

Cell lex(Engine *engine, const Cell *line, Intern *intern, Tokens *tokens)
{
    View text = cell_view(line);
    SCRATCH uint32_t *codes =
        text.count < UINT32_MAX ? memory_new(engine, text.count, sizeof *codes) : NULL;
    Lexer lexer = {engine, intern, tokens, codes, text.count, 0};

    if (!codes)
        return out_of_memory(engine);
    ravel_copy(engine, codes, RPT_UNICODE32, 0, &text, 0, text.count);
    while ((lexer.at += blanks_from(&lexer, 0)) < lexer.length && !is_comment(codes[lexer.at]))
        TRY(lex_token(&lexer));
    return cell_none();
}

void tokens_release(Tokens *tokens)
{
    for (size_t i = 0; i < tokens->count; i++)
        cell_release(&tokens->items[i].value);
    memory_free(tokens->items);
    *tokens = (Tokens){NULL, 0};
}
