/* cutter.h: the state that blocks.c and control_words.c share while they make statements.
 *
 * A statement often leads to one that is not made yet. So it names a *mark*, which is put in its
 * place later, and at the end marks become pointers. */
#pragma once

#include "eval/code.h"

typedef size_t Mark;
enum { NO_MARK, END_MARK }; /* The first means the next statement. */

/* Where a statement leads. */
typedef struct {
    Mark next, otherwise;
    size_t trap; /* One more than the position of the trap that covers it, or 0. */
} Links;

typedef struct OpenBlock OpenBlock;

typedef struct {
    Engine *engine;
    Code *code;
    size_t line;   /* The number of the one being cut. */
    Links *links;  /* One for each statement. */
    size_t *marks; /* The position of each. */
    size_t mark_count;
    bool lacks_memory; /* For a mark; it is reported at the end. */
    size_t trap;       /* As in Links, for the statements to come. */
    OpenBlock *blocks; /* The control structures that have not ended, innermost last. */
    size_t block_count;
} Cutter;

/* A run of tokens. */
typedef struct {
    const Token *tokens;
    size_t count;
} Phrase;

static inline Phrase phrase_after(Phrase phrase, size_t n)
{
    return (Phrase){phrase.tokens + n, phrase.count - n};
}

/* blocks.c. Each that gives a Cell gives none or an error. */

Mark new_mark(Cutter *cutter);

/* Makes a mark stand for the next statement to be added, and gives it. */
Mark place_mark(Cutter *cutter, Mark mark);

Cell add_statement(Cutter *cutter, StatementKind kind, Phrase phrase, Mark otherwise);
Cell add_jump(Cutter *cutter, Mark target);

/* An expression or a branch; nothing if the phrase is empty. */
Cell add_plain(Cutter *cutter, Phrase phrase);

/* A STATEMENT_KEEP or STATEMENT_TRAP, with slots of its own. */
Cell add_keeper(Cutter *cutter, StatementKind kind, Phrase phrase, Mark otherwise);

static inline Statement *last_statement(const Cutter *cutter)
{
    return &cutter->code->statements[cutter->code->statement_count - 1];
}

/* control_words.c */

/* Adds what a control word stands for. `rest` is what follows it in its statement. */
Cell add_control_word(Cutter *cutter, const char *word, Phrase rest);

/* Ends a loop whose :Until can have no more :AndIf or :OrIf. */
void settle_until(Cutter *cutter);

/* Fails if a block is still open, and sets the cutter's line to where it began. */
Cell check_all_ended(Cutter *cutter);
