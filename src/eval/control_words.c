/* control_words.c: what each control word adds to the statements. Every block has the same layout:
 *
 *     top:     the test of its first arm, which goes to `failure` if that arm is not to run
 *              the arm, then a jump to `exit`, or to `top` in a loop
 *     failure: the next arm, if there is one, with a new `failure` of its own
 *     exit: */
#include <strings.h>

#include "eval/blocks.h"
#include "eval/control.h"
#include "eval/cutter.h"
#include "eval/space.h"
#include "syntax/parser.h"

/* Bits, so that a word can belong to several. */
typedef enum {
    IF = 1,
    WHILE = 2,
    REPEAT = 4,
    FOR = 8,
    SELECT = 16,
    TRAP = 32,
    HOLD = 64,
    SECTION = 128,
    LOOP = WHILE | REPEAT | FOR,
    ANY_BLOCK = 255,
} BlockKind;

/* A test, and those that :AndIf or :OrIf have joined to it. */
typedef struct {
    bool is_open; /* The arm has one. */
    bool has_and, has_or;
    size_t last_test; /* Its position. */
    Mark holds, fails;
} Condition;

struct OpenBlock {
    BlockKind kind;
    const char *name; /* Of the word that opened it. */
    size_t line;
    Mark top, failure, exit;
    Mark again; /* Where :Continue goes. */
    Condition condition;
    size_t slot;       /* The one that a :Case compares with. */
    size_t outer_trap; /* The cutter's, outside the block. */
    bool has_else, has_until;
};

typedef enum { TAKES_NO_MORE, TAKES_EXPRESSION, TAKES_ANYTHING } Sequel;

typedef struct {
    const char *name;
    /* Adds its statements, given the block that it opens or stands in. */
    Cell (*add)(Cutter *cutter, OpenBlock *block, Phrase rest);
    Sequel sequel;
    BlockKind opens;  /* 0 if none. */
    unsigned belongs; /* The kinds of block that it must stand directly in; 0 for anywhere. */
} ControlWord;

static Cell add_test(Cutter *cutter, Condition *condition, Phrase phrase)
{
    condition->last_test = cutter->code->statement_count;
    TRY(add_statement(cutter, STATEMENT_TEST, phrase, condition->fails));
    place_mark(cutter, condition->holds);
    return cell_none();
}

static Cell start_condition(Cutter *cutter, OpenBlock *block, Phrase phrase, Mark fails)
{
    block->condition = (Condition){.is_open = true, .holds = new_mark(cutter), .fails = fails};
    return add_test(cutter, &block->condition, phrase);
}

/* :If and :While */
static Cell add_if(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    return start_condition(cutter, block, rest, block->failure);
}

static Cell check_joining(Cutter *cutter, const Condition *condition)
{
    if (!condition->is_open)
        return fail(cutter->engine, SYNTAX_ERROR, ":AndIf and :OrIf must follow a condition");
    if (condition->has_and && condition->has_or)
        return fail(cutter->engine, SYNTAX_ERROR, ":AndIf and :OrIf cannot be mixed");
    return cell_none();
}

static Cell add_and_if(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    block->condition.has_and = true;
    TRY(check_joining(cutter, &block->condition));
    return add_test(cutter, &block->condition, rest);
}

/* The test before it now skips this one if it holds, and goes on to it if it fails. */
static Cell add_or_if(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    block->condition.has_or = true;
    TRY(check_joining(cutter, &block->condition));
    Links *before = &cutter->links[block->condition.last_test];
    before->next = block->condition.holds;
    before->otherwise = NO_MARK;
    return add_test(cutter, &block->condition, rest);
}

static Cell start_arm(Cutter *cutter, OpenBlock *block)
{
    if (block->has_else)
        return fail(cutter->engine, SYNTAX_ERROR, ":Else must start the last part of a block");
    TRY(add_jump(cutter, block->exit));
    place_mark(cutter, block->failure);
    block->failure = new_mark(cutter);
    block->condition.is_open = false;
    cutter->trap = block->outer_trap;
    return cell_none();
}

static Cell add_else_if(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    TRY(start_arm(cutter, block));
    return add_if(cutter, block, rest);
}

static Cell add_else(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    TRY(start_arm(cutter, block));
    block->has_else = true;
    return add_plain(cutter, rest);
}

static Cell add_comparison(Cutter *cutter, OpenBlock *block, StatementKind kind, Phrase rest)
{
    TRY(start_arm(cutter, block));
    TRY(add_statement(cutter, kind, rest, block->failure));
    last_statement(cutter)->slot = block->slot;
    return cell_none();
}

static Cell add_case(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    return add_comparison(cutter, block, STATEMENT_CASE, rest);
}

static Cell add_case_list(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    return add_comparison(cutter, block, STATEMENT_CASE_LIST, rest);
}

static Cell add_select(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    TRY(add_keeper(cutter, STATEMENT_KEEP, rest, NO_MARK));
    block->slot = last_statement(cutter)->slot + SLOT_OF_VALUE;
    return add_jump(cutter, block->failure);
}

static Cell add_trap(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    TRY(add_keeper(cutter, STATEMENT_TRAP, rest, block->failure));
    block->slot = last_statement(cutter)->slot + SLOT_OF_NUMBER;
    cutter->trap = cutter->code->statement_count;
    return cell_none();
}

/* With one thread there is nothing to wait for, so the tokens are only evaluated. */
static Cell add_hold(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    (void)block;
    return add_keeper(cutter, STATEMENT_KEEP, rest, NO_MARK);
}

static Cell add_nothing(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    (void)cutter;
    (void)block;
    (void)rest;
    return cell_none();
}

/* Its test always holds. It is there so that Ctrl-C can stop a loop that has no other. */
static Cell add_repeat(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    TRY(add_statement(cutter, STATEMENT_TEST, (Phrase){rest.tokens - 2, 2}, block->failure));
    last_statement(cutter)->action = &always_holds;
    return cell_none();
}

/* names :In array, or names :InEach arrays */
static Cell add_for(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    const Token *tokens = rest.tokens;
    size_t n = 0;

    while (n < rest.count && tokens[n].kind != TOKEN_COLON)
        n++;
    bool has_array = n + 2 < rest.count && tokens[n + 1].kind == TOKEN_NAME;
    const char *word = has_array ? bare_name(tokens[n + 1].symbol) : "";
    bool is_each = strcasecmp(word, "InEach") == 0;
    if (n == 0 || names_before(tokens, tokens + n) != tokens ||
        !(is_each || strcasecmp(word, "In") == 0))
        return fail(cutter->engine, SYNTAX_ERROR, "a loop starts as in :For name :In array");

    TRY(add_keeper(cutter, STATEMENT_KEEP, phrase_after(rest, n + 2), NO_MARK));
    size_t slot = last_statement(cutter)->slot;
    place_mark(cutter, block->top);
    TRY(add_statement(cutter, STATEMENT_TEST, (Phrase){tokens, n}, block->failure));
    last_statement(cutter)->action = is_each && n > 1 ? &takes_item_of_each : &takes_next_item;
    last_statement(cutter)->slot = slot;
    return cell_none();
}

static void close_block(Cutter *cutter, const OpenBlock *block)
{
    place_mark(cutter, block->failure);
    place_mark(cutter, block->exit);
    if (block->kind == TRAP)
        cutter->trap = block->outer_trap;
    cutter->block_count--;
}

/* The block stays open for any :AndIf or :OrIf. */
static Cell add_until(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    block->has_until = true;
    place_mark(cutter, block->again);
    return start_condition(cutter, block, rest, block->top);
}

void settle_until(Cutter *cutter)
{
    const OpenBlock *block = cutter->block_count ? &cutter->blocks[cutter->block_count - 1] : NULL;

    if (block && block->has_until)
        close_block(cutter, block);
}

static Cell add_end(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    place_mark(cutter, block->again);
    if (block->kind & LOOP)
        TRY(add_jump(cutter, block->top));
    close_block(cutter, block);
    return block->kind == SECTION ? cell_none() : add_plain(cutter, rest);
}

static Cell jump_in_loop(Cutter *cutter, bool leaves)
{
    for (size_t i = cutter->block_count; i-- > 0;)
        if (cutter->blocks[i].kind & LOOP)
            return add_jump(cutter, leaves ? cutter->blocks[i].exit : cutter->blocks[i].again);
    return fail(cutter->engine, SYNTAX_ERROR, ":%s is not in a loop",
                leaves ? "Leave" : "Continue");
}

static Cell add_leave(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    (void)block;
    (void)rest;
    return jump_in_loop(cutter, true);
}

static Cell add_continue(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    (void)block;
    (void)rest;
    return jump_in_loop(cutter, false);
}

static Cell add_return(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    (void)block;
    (void)rest;
    return add_jump(cutter, END_MARK);
}

/* The word takes the place of the arrow. */
static Cell add_go_to(Cutter *cutter, OpenBlock *block, Phrase rest)
{
    (void)block;
    return add_statement(cutter, STATEMENT_BRANCH, (Phrase){rest.tokens - 1, rest.count + 1},
                         NO_MARK);
}

static const ControlWord control_words[] = {
    {"If", add_if, TAKES_EXPRESSION, .opens = IF},
    {"While", add_if, TAKES_EXPRESSION, .opens = WHILE},
    {"Repeat", add_repeat, TAKES_NO_MORE, .opens = REPEAT},
    {"For", add_for, TAKES_EXPRESSION, .opens = FOR},
    {"Select", add_select, TAKES_EXPRESSION, .opens = SELECT},
    {"Trap", add_trap, TAKES_EXPRESSION, .opens = TRAP},
    {"Hold", add_hold, TAKES_EXPRESSION, .opens = HOLD},
    {"Section", add_nothing, TAKES_ANYTHING, .opens = SECTION},

    {"AndIf", add_and_if, TAKES_EXPRESSION, .belongs = IF | WHILE | REPEAT},
    {"OrIf", add_or_if, TAKES_EXPRESSION, .belongs = IF | WHILE | REPEAT},
    {"ElseIf", add_else_if, TAKES_EXPRESSION, .belongs = IF},
    {"Else", add_else, TAKES_ANYTHING, .belongs = IF | SELECT | TRAP | HOLD},
    {"Case", add_case, TAKES_EXPRESSION, .belongs = SELECT | TRAP},
    {"CaseList", add_case_list, TAKES_EXPRESSION, .belongs = SELECT | TRAP},

    {"Until", add_until, TAKES_EXPRESSION, .belongs = WHILE | REPEAT},
    {"End", add_end, TAKES_ANYTHING, .belongs = ANY_BLOCK},
    {"EndIf", add_end, TAKES_ANYTHING, .belongs = IF},
    {"EndWhile", add_end, TAKES_ANYTHING, .belongs = WHILE},
    {"EndRepeat", add_end, TAKES_ANYTHING, .belongs = REPEAT},
    {"EndFor", add_end, TAKES_ANYTHING, .belongs = FOR},
    {"EndSelect", add_end, TAKES_ANYTHING, .belongs = SELECT},
    {"EndTrap", add_end, TAKES_ANYTHING, .belongs = TRAP},
    {"EndHold", add_end, TAKES_ANYTHING, .belongs = HOLD},
    {"EndSection", add_end, TAKES_ANYTHING, .belongs = SECTION},

    {"Leave", add_leave, TAKES_NO_MORE},
    {"Continue", add_continue, TAKES_NO_MORE},
    {"Return", add_return, TAKES_NO_MORE},
    {"GoTo", add_go_to, TAKES_EXPRESSION},
};

static const ControlWord *find_control_word(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(control_words); i++)
        if (strcasecmp(control_words[i].name, name) == 0)
            return &control_words[i];
    return NULL;
}

int block_depth_change(const char *name)
{
    const ControlWord *word = find_control_word(name);

    if (word && (word->add == add_end || word->add == add_until))
        return -1;
    return word && word->opens;
}

static Cell open_block(Cutter *cutter, const ControlWord *word)
{
    if (!memory_reserve(cutter->engine, &cutter->blocks, cutter->block_count + 1,
                        sizeof(OpenBlock)))
        return out_of_memory(cutter->engine);

    OpenBlock *block = &cutter->blocks[cutter->block_count++];
    *block = (OpenBlock){word->opens, word->name, cutter->line, .outer_trap = cutter->trap};
    block->top = place_mark(cutter, new_mark(cutter));
    block->failure = new_mark(cutter);
    block->exit = new_mark(cutter);
    block->again = new_mark(cutter);
    return cell_none();
}

static Cell check_place(Cutter *cutter, const ControlWord *word, const OpenBlock *block,
                        Phrase rest)
{
    Engine *engine = cutter->engine;

    if (word->sequel == TAKES_EXPRESSION && rest.count == 0)
        return fail(engine, SYNTAX_ERROR, "an expression must follow :%s", word->name);
    if (word->sequel == TAKES_NO_MORE && rest.count)
        return fail(engine, SYNTAX_ERROR, "nothing may follow :%s", word->name);
    if (word->belongs && !block)
        return fail(engine, SYNTAX_ERROR, ":%s is in no block", word->name);
    if (word->belongs && !(word->belongs & block->kind))
        return fail(engine, SYNTAX_ERROR, ":%s does not belong to the :%s of line %zu", word->name,
                    block->name, block->line);
    return cell_none();
}

Cell add_control_word(Cutter *cutter, const char *name, Phrase rest)
{
    const ControlWord *word = find_control_word(name);

    if (!word)
        return fail(cutter->engine, SYNTAX_ERROR, ":%s is not a control word of Ravel APL", name);
    if (word->add != add_and_if && word->add != add_or_if)
        settle_until(cutter);
    if (word->opens)
        TRY(open_block(cutter, word));
    OpenBlock *block = cutter->block_count ? &cutter->blocks[cutter->block_count - 1] : NULL;
    TRY(check_place(cutter, word, block, rest));
    return word->add(cutter, block, rest);
}

Cell check_all_ended(Cutter *cutter)
{
    settle_until(cutter);
    if (cutter->block_count == 0)
        return cell_none();

    const OpenBlock *block = &cutter->blocks[cutter->block_count - 1];
    cutter->line = block->line;
    return fail(cutter->engine, SYNTAX_ERROR, "the :%s has no :End%s", block->name, block->name);
}
