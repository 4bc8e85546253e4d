/* listing.c: spells a statement as GNU APL's error reports do: from its tokens, with a blank only
 * where two would run together. */
#include "eval/code.h"
#include "eval/definition.h"
#include "eval/fault.h"
#include "value/builder.h"
#include "value/text.h"

#include <stdio.h>

/* Whether a token needs a blank between it and another such: a literal or a name, but no glyph. */
static bool is_word(const Token *token, const View *text)
{
    uint32_t first = view_character(text, token->start);
    bool is_literal = token->kind == TOKEN_CONSTANT || token->kind == TOKEN_NUMBERS;

    return (is_literal || token->kind == TOKEN_NAME) && first != U'→' && first != U'⍎' &&
           first != U'⍬';
}

static void add_token(RavelBuilder *line, const Token *token, const View *text)
{
    uint32_t previous = 0;

    if (token->kind == TOKEN_CONSTANT || token->kind == TOKEN_LAMBDA) {
        builder_add_range(line, text, token->start, token->end - token->start);
        return;
    }
    for (size_t i = token->start; i < token->end; i++) {
        uint32_t code = glyph_canonical(view_character(text, i));
        if (code != ' ' || previous != ' ')
            builder_add(line, cell_character(code));
        previous = code;
    }
}

/* Adds a statement to the line, and finds the columns of the two marked tokens. */
static void add_statement(RavelBuilder *line, const Statement *statement, const Token *marked[2],
                          size_t columns[2])
{
    View text = cell_view(statement->text);

    if (!statement->tokens)
        builder_add_range(line, &text, 0, text.count);
    for (size_t i = 0; statement->tokens && i < statement->token_count; i++) {
        const Token *token = &statement->tokens[i];
        if (i && token->end > token->start && is_word(token, &text) &&
            token[-1].end > token[-1].start && is_word(token - 1, &text))
            builder_add(line, cell_character(' '));
        for (int k = 0; k < 2; k++)
            if (token == marked[k])
                columns[k] = line->count;
        add_token(line, token, &text);
    }
}

Cell frame_statement(Interpreter *apl, const Frame *frame)
{
    BUILDER line = builder_growing(&apl->engine, RPT_UNICODE8);

    if (frame->statement)
        add_statement(&line, frame->statement, (const Token *[2]){NULL}, (size_t[2]){0});
    return builder_finish(&line, NULL);
}

size_t frame_line(const Frame *frame)
{
    return frame->statement ? frame->statement->line : 0;
}

Cell frame_position(Interpreter *apl, const Frame *frame, const char *suffix)
{
    const char *name = frame->definition->header.name->name;
    size_t room = strlen(name) + strlen(suffix) + 24;
    SCRATCH char *text = memory_new(&apl->engine, room, 1);

    if (!text)
        return out_of_memory(&apl->engine);
    snprintf(text, room, "%s[%zu]%s", name, frame_line(frame), suffix);
    return text_from_string(&apl->engine, text);
}

static Cell caret_line(Engine *engine, const size_t columns[2])
{
    size_t length = max_size(columns[0], columns[1]) + 1;
    OWNED Cell z = vector_new(engine, RPT_UNICODE8, length);
    TRY(z);

    char *carets = memset(ravel_to_fill(&z), ' ', length);
    carets[columns[0]] = carets[columns[1]] = '^';
    return cell_move(&z);
}

void fault_locate(Interpreter *apl, Fault *fault, const Token *left, const Token *right)
{
    Engine *engine = &apl->engine;
    const Frame *frame = apl->frame;
    BUILDER line = builder_growing(engine, RPT_UNICODE8);
    OWNED Cell margin = frame->kind == FRAME_FUNCTION ? frame_position(apl, frame, "  ")
                                                      : text_from_string(engine, "      ");

    if (!cell_failed(&margin)) {
        View text = cell_view(&margin);
        builder_add_range(&line, &text, 0, text.count);
    }
    size_t columns[2] = {line.count, line.count};
    if (frame->statement)
        add_statement(&line, frame->statement, (const Token *[]){left, right}, columns);
    Cell lines[] = {builder_finish(&line, NULL), caret_line(engine, columns)};
    for (int i = 0; i < 2; i++)
        cell_replace(&fault->lines[i + 1],
                     cell_failed(&lines[i]) ? text_from_string(engine, "") : lines[i]);
}
