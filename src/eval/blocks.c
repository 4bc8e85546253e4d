/* blocks.c: cuts each line at its diamonds, makes statements of the pieces, and links them. */
#include "eval/blocks.h"

#include "eval/branch.h"
#include "eval/control.h"
#include "eval/cutter.h"
#include "eval/header.h"
#include "eval/space.h"

Mark new_mark(Cutter *cutter)
{
    if (memory_reserve(cutter->engine, &cutter->marks, cutter->mark_count + 1, sizeof(size_t)))
        return cutter->mark_count++;
    cutter->lacks_memory = true;
    return NO_MARK;
}

Mark place_mark(Cutter *cutter, Mark mark)
{
    if (mark > END_MARK)
        cutter->marks[mark] = cutter->code->statement_count;
    return mark;
}

Cell add_statement(Cutter *cutter, StatementKind kind, Phrase phrase, Mark otherwise)
{
    Code *code = cutter->code;
    size_t position = code->statement_count;

    if (!memory_reserve(cutter->engine, &code->statements, position + 1, sizeof(Statement)) ||
        !memory_reserve(cutter->engine, &cutter->links, position + 1, sizeof(Links)))
        return out_of_memory(cutter->engine);
    cutter->links[position] = (Links){NO_MARK, otherwise, cutter->trap};
    code->statements[code->statement_count++] =
        (Statement){.kind = kind,
                    .tokens = phrase.tokens,
                    .token_count = phrase.count,
                    .code = code,
                    .text = &code->lines[cutter->line - code->first_line].text,
                    .line = cutter->line};
    return cell_none();
}

Cell add_jump(Cutter *cutter, Mark target)
{
    return add_statement(cutter, STATEMENT_JUMP, (Phrase){0}, target);
}

Cell add_plain(Cutter *cutter, Phrase phrase)
{
    StatementKind kind = STATEMENT_EXPRESSION;

    if (phrase.count == 0)
        return cell_none();
    if (phrase.tokens->kind == TOKEN_NAME && phrase.tokens->symbol->system == &branch_name)
        kind = phrase.count == 1 ? STATEMENT_ESCAPE : STATEMENT_BRANCH;
    return add_statement(cutter, kind, phrase, NO_MARK);
}

Cell add_keeper(Cutter *cutter, StatementKind kind, Phrase phrase, Mark otherwise)
{
    TRY(add_statement(cutter, kind, phrase, otherwise));
    last_statement(cutter)->slot = cutter->code->slot_count;
    cutter->code->slot_count += SLOTS_OF_KEEPER;
    return cell_none();
}

/* numbers::result. The result is reached only by an error in the statements after it. */
static Cell add_error_guard(Cutter *cutter, Phrase numbers, Phrase result)
{
    size_t position = cutter->code->statement_count;
    Mark handler = new_mark(cutter);

    TRY(add_keeper(cutter, STATEMENT_TRAP, numbers, handler));
    last_statement(cutter)->is_error_guard = true;
    cutter->code->slot_count += cutter->code->scope->count;
    place_mark(cutter, handler);
    TRY(add_plain(cutter, result));
    TRY(add_jump(cutter, END_MARK));
    cutter->links[position].next = place_mark(cutter, new_mark(cutter));
    cutter->trap = position + 1;
    return cell_none();
}

/* condition:result */
static Cell add_guard(Cutter *cutter, Phrase condition, Phrase result)
{
    Mark after = new_mark(cutter);

    TRY(add_statement(cutter, STATEMENT_TEST, condition, after));
    TRY(add_plain(cutter, result));
    TRY(add_jump(cutter, END_MARK));
    place_mark(cutter, after);
    return cell_none();
}

/* ⍺←default */
static Cell add_default_argument(Cutter *cutter, Phrase phrase)
{
    Mark after = new_mark(cutter);

    TRY(add_statement(cutter, STATEMENT_TEST, phrase, after));
    last_statement(cutter)->action = &lacks_left_argument;
    TRY(add_plain(cutter, phrase));
    place_mark(cutter, after);
    return cell_none();
}

static Cell add_dfn_piece(Cutter *cutter, Phrase piece)
{
    const Token *tokens = piece.tokens;

    /* A lambda that has gained a guard may still list its locals. */
    while (piece.count >= 2 && is_list_of_locals(tokens + piece.count - 2, 2))
        piece.count -= 2;
    for (size_t i = 0; i < piece.count; i++) {
        if (tokens[i].kind != TOKEN_COLON && tokens[i].kind != TOKEN_DOUBLE_COLON)
            continue;
        if (i == 0)
            return fail(cutter->engine, SYNTAX_ERROR, "a guard needs something before its colon");
        if (tokens[i].kind == TOKEN_COLON)
            return add_guard(cutter, (Phrase){tokens, i}, phrase_after(piece, i + 1));
        return add_error_guard(cutter, (Phrase){tokens, i}, phrase_after(piece, i + 1));
    }
    if (piece.count > 2 && token_is_named(tokens, "⍺") && tokens[1].kind == TOKEN_ASSIGN)
        return add_default_argument(cutter, piece);
    return add_plain(cutter, piece);
}

static Cell add_piece(Cutter *cutter, Phrase piece)
{
    const Token *tokens = piece.tokens;

    if (piece.count >= 2 && tokens[0].kind == TOKEN_COLON && tokens[1].kind == TOKEN_NAME)
        return add_control_word(cutter, bare_name(tokens[1].symbol), phrase_after(piece, 2));
    if (piece.count == 0)
        return cell_none();
    settle_until(cutter);
    return cutter->code->kind == CODE_DFN ? add_dfn_piece(cutter, piece) : add_plain(cutter, piece);
}

/* GNU APL's condition →→ this ←→ that ←← is :If, :Else and :EndIf. */
static Cell add_piece_and_ending(Cutter *cutter, Phrase piece, TokenKind ending)
{
    if (ending == TOKEN_THEN)
        return add_control_word(cutter, "If", piece);
    TRY(add_piece(cutter, piece));
    if (ending == TOKEN_DIAMOND)
        return cell_none();
    return add_control_word(cutter, ending == TOKEN_ELSE ? "Else" : "EndIf", (Phrase){0});
}

static Cell add_line(Cutter *cutter, Line *line)
{
    const Token *tokens = line->tokens.items;
    size_t n = line->tokens.count;

    if (cutter->code->kind == CODE_FUNCTION) {
        if (is_list_of_locals(tokens, n))
            return cell_none();
        if (n >= 2 && tokens[0].kind == TOKEN_NAME && !tokens[0].symbol->system &&
            tokens[1].kind == TOKEN_COLON)
            line->label = tokens[0].symbol;
    }
    for (size_t start = line->label ? 2 : 0, end = start; start < n; start = ++end) {
        while (end < n && !ends_statement(&tokens[end]))
            end++;
        TRY(add_piece_and_ending(cutter, (Phrase){tokens + start, end - start},
                                 end < n ? tokens[end].kind : TOKEN_DIAMOND));
    }
    return cell_none();
}

/* The position that a mark of the statement at `from` stands for. */
static size_t position_of(const Cutter *cutter, Mark mark, size_t from)
{
    if (mark == NO_MARK)
        return from + 1;
    return mark == END_MARK ? cutter->code->statement_count : cutter->marks[mark];
}

/* The statement that runs when control reaches a position. */
static Statement *reached(const Cutter *cutter, size_t position)
{
    const Code *code = cutter->code;

    while (position < code->statement_count && code->statements[position].kind == STATEMENT_JUMP)
        position = position_of(cutter, cutter->links[position].otherwise, position);
    return position < code->statement_count ? &code->statements[position] : NULL;
}

static void link_statements(const Cutter *cutter)
{
    Code *code = cutter->code;
    bool has_result = code->kind == CODE_EXECUTED || code->kind == CODE_DFN;

    for (size_t i = 0; i < code->statement_count; i++) {
        Statement *statement = &code->statements[i];
        const Links *links = &cutter->links[i];
        statement->next = reached(cutter, position_of(cutter, links->next, i));
        statement->otherwise = reached(cutter, position_of(cutter, links->otherwise, i));
        statement->trap = links->trap ? &code->statements[links->trap - 1] : NULL;
        statement->yields =
            has_result && !statement->next && statement->kind == STATEMENT_EXPRESSION;
    }
    for (size_t i = 0, position = 0; i < code->line_count; i++) {
        while (position < code->statement_count &&
               code->statements[position].line < code->first_line + i)
            position++;
        code->lines[i].first = reached(cutter, position);
    }
    code->entry = reached(cutter, 0);
}

static Cell add_lines(Cutter *cutter)
{
    Code *code = cutter->code;

    for (size_t i = 0; i < code->line_count; i++) {
        cutter->line = code->first_line + i;
        TRY(add_line(cutter, &code->lines[i]));
    }
    TRY(check_all_ended(cutter));
    if (cutter->lacks_memory)
        return out_of_memory(cutter->engine);
    link_statements(cutter);
    return cell_none();
}

Cell cut_statements(Engine *engine, Code *code, size_t *bad_line)
{
    Cutter cutter = {engine, code, .mark_count = END_MARK + 1};
    Cell outcome = add_lines(&cutter);

    *bad_line = cutter.line;
    memory_free(cutter.links);
    memory_free(cutter.marks);
    memory_free(cutter.blocks);
    return outcome;
}
