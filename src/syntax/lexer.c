/* lexer.c: reads left to right. Names are interned here, and a run of numbers is packed at once. */
#include "syntax/lexer.h"

#include "format/number.h"
#include "syntax/array_notation.h"
#include "syntax/scan.h"
#include "value/builder.h"
#include "value/text.h"

enum { MAX_BRACE_DEPTH = 100 };

typedef struct {
    Engine *engine;
    Notation notation;
    Intern *intern;
    Tokens *tokens;
    View text;
    uint32_t *codes; /* A copy of the text, which may be overwritten behind `at`. */
    size_t length, at;
    bool has_met_dot;
    Openings open;
} Lexer;

/* The character `ahead` places on, with look-alikes mapped; 0 past the end. In an array's
 * brackets a line break is a ⋄. */
static uint32_t peek(const Lexer *lexer, size_t ahead)
{
    if (lexer->at + ahead >= lexer->length)
        return 0;
    uint32_t code = lexer->codes[lexer->at + ahead];
    return code == '\n' && lexer->open.brackets ? U'⋄' : glyph_canonical(code);
}

static bool is_gnu(const Lexer *lexer)
{
    return lexer->notation.dialect == DIALECT_GNU;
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
    token.dialect = lexer->notation.dialect;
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

/* The next number of a run, and the columns up to its end; none if the run is over. In GNU APL
 * brackets bind more tightly than a strand, so a number that has them is left out. */
static Cell next_in_run(Lexer *lexer, size_t *used)
{
    size_t gap = blanks_from(lexer, 0);

    TRY(check_interrupt(lexer->engine));
    OWNED Cell number = next_number(lexer, gap, used);
    TRY(number);
    *used += gap;
    bool is_indexed = is_gnu(lexer) && peek(lexer, blanks_from(lexer, *used)) == '[';
    return is_indexed ? cell_none() : cell_move(&number);
}

/* After GNU APL's ⍣ one number stands alone, so that 2+⍣40 5 has an argument. */
static bool number_stands_alone(const Lexer *lexer)
{
    const Tokens *tokens = lexer->tokens;
    return is_gnu(lexer) && tokens->count && tokens->items[tokens->count - 1].op == OPERATOR_POWER;
}

/* Makes one token of a number, which takes `used` columns, and those that follow it. */
static Cell lex_numbers(Lexer *lexer, Cell first, size_t used)
{
    OWNED Cell number = first;
    BUILDER run = builder_growing(lexer->engine, RPT_BOOL);
    size_t start = lexer->at;

    for (lexer->at += used; !number_stands_alone(lexer); lexer->at += used) {
        Cell next = next_in_run(lexer, &used);
        TRY(next);
        if (cell_is_none(&next))
            break;
        builder_add(&run, cell_move(&number));
        number = next;
        TRY(builder_status(&run));
    }
    if (run.count == 0)
        return emit(lexer, start, (Token){.kind = TOKEN_CONSTANT, .value = cell_move(&number)});
    builder_add(&run, cell_move(&number));
    return emit(lexer, start, (Token){.kind = TOKEN_NUMBERS, .value = builder_finish(&run, NULL)});
}

/* What a backslash and this character mean between double quotes; 0 if they are no escape. */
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

static Cell fail_open_string(Lexer *lexer, size_t at)
{
    return fail(lexer->engine, NO_STRING_END, "the string at column %zu is never closed", at + 1);
}

static Cell lex_string(Lexer *lexer)
{
    size_t start = lexer->at;
    size_t end = piece_end(&lexer->text, start, lexer->notation.dialect);
    uint32_t *codes = lexer->codes;
    uint32_t quote = closing_quote(codes[start]);
    size_t n = 0;

    if (end > lexer->length)
        return fail_open_string(lexer, start);
    for (size_t i = start + 1; i < end - 1; i++) {
        uint32_t code = codes[i];
        if (is_stray_byte(code))
            return fail_character(lexer, i);
        if (quote == '"' && code == '\\' && escaped(codes[i + 1])) {
            code = escaped(codes[++i]);
        } else if (is_single_quote(quote) && is_closing(code, quote)) {
            code = '\'';
            i++;
        }
        codes[start + n++] = code;
    }
    lexer->at = end;
    Cell text = n == 1 && is_single_quote(quote) ? cell_character(codes[start])
                                                 : text_from_codes(lexer->engine, codes + start, n);
    return emit(lexer, start, (Token){.kind = TOKEN_CONSTANT, .value = text});
}

static Cell lex_braces(Lexer *lexer)
{
    size_t depth = 0;

    for (size_t at = lexer->at, end = 0; at < lexer->length; at = end) {
        end = piece_end(&lexer->text, at, lexer->notation.dialect);
        if (end > lexer->length)
            return fail_open_string(lexer, at);
        if (lexer->codes[at] == '{')
            depth++;
        else if (lexer->codes[at] == '}')
            depth--;
        if (depth > MAX_BRACE_DEPTH)
            return fail(lexer->engine, DEPTH_LIMIT, "braces nest over %d deep", MAX_BRACE_DEPTH);
        if (depth == 0)
            return emit_next(lexer, end - lexer->at, (Token){.kind = TOKEN_LAMBDA});
    }
    return fail(lexer->engine, UNBALANCED_LEFT_CURLY, "the { at column %zu is never closed",
                lexer->at + 1);
}

/* The next `width` characters are a name. */
static Cell lex_name(Lexer *lexer, size_t width)
{
    uint32_t *codes = lexer->codes + lexer->at;
    bool system = peek(lexer, 0) == U'⎕' || peek(lexer, 0) == U'⍠';

    for (size_t i = 0; i < width; i++) {
        codes[i] = glyph_canonical(codes[i]);
        if (system && codes[i] >= 'a' && codes[i] <= 'z')
            codes[i] += 'A' - 'a';
    }
    View spelling = {RPT_UNICODE32, 1, width, &width, codes};
    size_t length = 0;
    SCRATCH char *name = text_range_to_utf8(lexer->engine, &spelling, 0, width, &length);
    Symbol *symbol = name ? lexer->intern(lexer->engine, name, length) : NULL;
    if (!symbol)
        return out_of_memory(lexer->engine);

    Token token = {.kind = TOKEN_NAME, .symbol = symbol, .is_system = system};
    if (codes[0] == '#')
        token.value = cell_character('#');
    else if (lexer->has_met_dot && is_name_start(codes[0]))
        token.value = text_from_codes(lexer->engine, codes, width);
    return emit_next(lexer, width, token);
}

static size_t name_width(const Lexer *lexer, size_t ahead)
{
    while (is_name_part(peek(lexer, ahead)))
        ahead++;
    return ahead;
}

/* Reads .name as the axis ['name']. */
static Cell lex_named_axis(Lexer *lexer)
{
    TRY(emit_next(lexer, 1, (Token){.kind = TOKEN_OPEN_BRACKET}));
    size_t width = name_width(lexer, 0);
    Cell name = text_from_codes(lexer->engine, lexer->codes + lexer->at, width);
    TRY(emit_next(lexer, width, (Token){.kind = TOKEN_CONSTANT, .value = name}));
    return emit_next(lexer, 0, (Token){.kind = TOKEN_CLOSE_BRACKET});
}

/* A ⎕ name is letters only. ⎕FIO.fopen means ⎕FIO['fopen']. */
static Cell lex_system_name(Lexer *lexer)
{
    size_t width = 1;

    while (is_ascii_letter(peek(lexer, width)))
        width++;
    TRY(lex_name(lexer, width));
    static const uint32_t root[] = {U'⎕', 'T', 'H', 'I', 'S'}; /* Its dot selects a member. */
    bool is_root =
        width == COUNT_OF(root) && memcmp(lexer->codes + lexer->at - width, root, sizeof root) == 0;
    if (is_root)
        lexer->tokens->items[lexer->tokens->count - 1].value = cell_character('#');
    uint32_t initial = peek(lexer, 1);
    bool names_function = (initial >= 'a' && initial <= 'z') || initial == 'Z';
    if (width == 1 || peek(lexer, 0) != '.' || !names_function || is_root)
        return cell_none();
    return lex_named_axis(lexer);
}

static Cell emit_primitive(Lexer *lexer, size_t width, const Primitive *primitive)
{
    return emit_next(lexer, width, (Token){.kind = TOKEN_PRIMITIVE, .primitive = primitive});
}

/* Whether one of GNU APL's names for the parts of ⌹ comes next. Any other makes an inner product.
 */
static bool is_at_part_of_domino(const Lexer *lexer)
{
    static const uint32_t *const starts[] = {U"⌹.integral", U"⌹.poly_", U"⌹.qr_"};

    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        size_t n = 0;
        while (starts[i][n] && peek(lexer, n) == starts[i][n])
            n++;
        if (!starts[i][n])
            return true;
    }
    return false;
}

/* A glyph that can be a function as well as an operator is left for the parser to decide. */
static Cell lex_glyph(Lexer *lexer, uint32_t code)
{
    const Primitive *bitwise = code == U'⊤' && is_gnu(lexer) ? glyph_bitwise(peek(lexer, 1)) : NULL;
    const Primitive *primitive = glyph_primitive(code, lexer->notation.dialect);
    OperatorId op = glyph_operator(code);

    lexer->has_met_dot |= code == '.';
    if (bitwise)
        return emit_primitive(lexer, 2, bitwise);
    if (op != OPERATOR_DEFINED)
        return emit_next(lexer, 1,
                         (Token){.kind = TOKEN_OPERATOR, .primitive = primitive, .op = op});
    if (is_gnu(lexer) && is_at_part_of_domino(lexer)) {
        TRY(emit_primitive(lexer, 1, primitive));
        return lex_named_axis(lexer);
    }
    if (primitive)
        return emit_primitive(lexer, 1, primitive);
    if (code == U'¯' || code == '$' || code == U'∇' || code == U'⍫')
        return fail(lexer->engine, SYNTAX_ERROR, "column %zu cannot start a token", lexer->at + 1);
    return fail_character(lexer, lexer->at);
}

/* ∘. is one operator, and name∘←value is an old spelling of name⊢←value. */
static Cell lex_jot(Lexer *lexer)
{
    size_t next = blanks_from(lexer, 1);

    if (peek(lexer, next) == '.' && !is_digit(peek(lexer, next + 1)))
        return emit_next(lexer, next + 1, (Token){.kind = TOKEN_OPERATOR, .op = OPERATOR_OUTER});
    if (peek(lexer, next) == U'←')
        return emit_primitive(lexer, 1, glyph_primitive(U'⊢', lexer->notation.dialect));
    return lex_glyph(lexer, U'∘');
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

/* ⍺, ⍵ or ∇. In a dfn, each of them doubled is another name. */
static Cell lex_dfn_name(Lexer *lexer, uint32_t code)
{
    if (has_dfn_syntax(lexer->notation))
        return lex_name(lexer, peek(lexer, 1) == code ? 2 : 1);
    return code == U'∇' ? lex_glyph(lexer, code) : lex_name(lexer, 1);
}

static Cell emit_mark(Lexer *lexer, TokenKind kind)
{
    count_opening(&lexer->open, peek(lexer, 0), lexer->notation.dialect);
    return emit_next(lexer, 1, (Token){.kind = kind});
}

/* Anything but a number, a string or a name of letters. */
static Cell lex_symbol(Lexer *lexer, uint32_t code)
{
    switch (code) {
    case '(':
        return emit_mark(lexer, TOKEN_OPEN_PAREN);
    case ')':
        return emit_mark(lexer, TOKEN_CLOSE_PAREN);
    case '[':
        return emit_mark(lexer, TOKEN_OPEN_BRACKET);
    case ']':
        return emit_mark(lexer, TOKEN_CLOSE_BRACKET);
    case ';':
        return emit_mark(lexer, TOKEN_SEMICOLON);
    case ':':
        if (lexer->notation.in_dfn && peek(lexer, 1) == ':')
            return emit_next(lexer, 2, (Token){.kind = TOKEN_DOUBLE_COLON});
        return emit_mark(lexer, TOKEN_COLON);
    case U'⋄':
        return emit_mark(lexer, TOKEN_DIAMOND);
    case U'⍺':
    case U'⍵':
    case U'∇':
        return lex_dfn_name(lexer, code);
    case U'⍶':
    case U'⍹':
    case U'χ':
    case U'λ':
    case U'⍞':
    case U'⍎':
    case U'⍠':
    case '#':
        return lex_name(lexer, 1);
    case U'←':
    case U'→':
        return lex_arrow(lexer, code);
    case U'∘':
        return lex_jot(lexer);
    case U'⎕':
        return lex_system_name(lexer);
    case U'⍬':
        return emit_next(
            lexer, 1,
            (Token){.kind = TOKEN_CONSTANT, .value = vector_new(lexer->engine, RPT_BOOL, 0)});
    case '{':
        return lex_braces(lexer);
    case '}':
        return fail(lexer->engine, UNBALANCED_RIGHT_CURLY, "the } at column %zu closes nothing",
                    lexer->at + 1);
    default:
        return lex_glyph(lexer, code);
    }
}

static Cell lex_token(Lexer *lexer)
{
    uint32_t code = peek(lexer, 0);
    size_t used = 0;

    if (is_name_start(code))
        return lex_name(lexer, name_width(lexer, 1));
    if (closing_quote(code))
        return lex_string(lexer);
    Cell number = next_number(lexer, 0, &used);
    TRY(number);
    return cell_is_none(&number) ? lex_symbol(lexer, code) : lex_numbers(lexer, number, used);
}

Cell lex(Engine *engine, const Cell *line, Notation notation, Intern *intern, Tokens *tokens)
{
    View text = cell_view(line);
    SCRATCH uint32_t *codes =
        text.count < UINT32_MAX ? memory_new(engine, text.count, sizeof *codes) : NULL;
    Lexer lexer = {engine, notation, intern, tokens, text, codes, text.count, 0};

    if (!codes)
        return out_of_memory(engine);
    ravel_copy(engine, codes, RPT_UNICODE32, 0, &text, 0, text.count);
    for (;;) {
        lexer.at += blanks_from(&lexer, 0);
        bool is_comment = starts_comment(&text, lexer.at, notation.dialect);
        if (lexer.at == lexer.length || (is_comment && !lexer.open.brackets))
            break;
        if (is_comment)
            lexer.at = piece_end(&text, lexer.at, notation.dialect);
        else
            TRY(lex_token(&lexer));
    }
    return is_gnu(&lexer) ? cell_none() : expand_array_notation(engine, &text, intern, tokens);
}

void tokens_release(Tokens *tokens)
{
    for (size_t i = 0; i < tokens->count; i++)
        cell_release(&tokens->items[i].value);
    memory_free(tokens->items);
    *tokens = (Tokens){NULL, 0};
}
