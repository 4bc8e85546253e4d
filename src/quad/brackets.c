/* brackets.c: finds the lines that GNU APL refuses to have in a function. */
#include "eval/code.h"
#include "eval/definition.h"
#include "io/system.h"

static bool is_balanced(const Tokens *tokens)
{
    int64_t parentheses = 0;
    int64_t brackets = 0;

    for (size_t i = 0; i < tokens->count && parentheses >= 0 && brackets >= 0; i++) {
        TokenKind kind = tokens->items[i].kind;
        parentheses += (kind == TOKEN_OPEN_PAREN) - (kind == TOKEN_CLOSE_PAREN);
        brackets += (kind == TOKEN_OPEN_BRACKET) - (kind == TOKEN_CLOSE_BRACKET);
    }
    return parentheses == 0 && brackets == 0;
}

size_t first_unbalanced_line(const Definition *definition)
{
    for (size_t i = 0; definition->code && i < definition->code->line_count; i++)
        if (!is_balanced(&definition->code->lines[i].tokens))
            return i + 1;
    return 0;
}
