/* targets.c: each target feeds bytes to one reader, in a safe session with little memory. */
#include "targets.h"

#include <stdlib.h>

#include "foreign/foreign.h"
#include "kernel/kernel.h"
#include "session/session.h"
#include "syntax/parser.h"
#include "value/text.h"
#include "workspace/image.h"
#include "workspace/objects.h"
#include "workspace/xml.h"

enum { MEMORY = 4 << 20, STEPS = 300 };

typedef void Reader(Session *session, const char *bytes, size_t n);

static void in_session(Reader *reader, const uint8_t *bytes, size_t n)
{
    static FILE *nowhere;
    Session session;

    if (!nowhere)
        nowhere = fopen("/dev/null", "w");
    if (n == 0 || !session_open(&session, NULL, nowhere, nowhere))
        return;
    /* Choices that the bytes do not make follow from their count, so the fuzzer varies them too. */
    kernel_set_choose(n % 2 ? NULL : "portable");
    session.apl.safe = true;
    session.apl.steps_left = STEPS;
    session.apl.engine.heap.limit = MEMORY;
    reader(&session, (const char *)bytes, n);
    session_close(&session);
    if (session.apl.engine.heap.used)
        abort();
}

/* A name's first letter gives its role. */
static Role role_by_spelling(const Token *token)
{
    static const Role roles[] = {ROLE_VALUE, ROLE_FUNCTION, ROLE_MONADIC_OPERATOR,
                                 ROLE_DYADIC_OPERATOR};

    if (token->kind == TOKEN_LAMBDA)
        return ROLE_FUNCTION;
    return roles[(uint8_t)token->symbol->name[0] % COUNT_OF(roles)];
}

static void read_syntax(Session *session, const char *bytes, size_t n)
{
    Engine *engine = &session->apl.engine;
    OWNED Cell line = text_from_utf8(engine, bytes, n);
    LEXED tokens = {NULL, 0};
    Notation notation = {n % 2 ? DIALECT_DYALOG : DIALECT_GNU, n % 3 == 0};
    Cell lexed =
        cell_failed(&line) ? line : lex(engine, &line, notation, symbol_for_lexer, &tokens);
    Tree tree = {0};
    const Token *culprit;
    size_t count = 0;

    /* The parser takes one statement: the tokens before the first ⋄ or its like. */
    while (!cell_failed(&lexed) && count < tokens.count && tokens.items[count].kind < TOKEN_DIAMOND)
        count++;
    if (count)
        parse(engine, &(Grammar){role_by_spelling, NULL, notation}, tokens.items, count, &tree,
              &culprit);
    tree_release(&tree);
}

static Cell refuse_call(Interpreter *apl, const Cell *axis, Cell b)
{
    (void)axis;
    cell_drop(b);
    return fail(&apl->engine, DOMAIN_ERROR, "the fuzzer may not call this");
}

/* Nothing here may wait, or read the machine's files. Dyalog's ⎕JSON reads none, and stays. */
static void read_program(Session *session, const char *bytes, size_t n)
{
    static const SystemName barred[] = {
        {"⎕DL", .monadic = refuse_call},      {"⎕FIO", .monadic = refuse_call},
        {"⎕CSV", .monadic = refuse_call},     {"⎕NGET", .monadic = refuse_call},
        {"⎕NEXISTS", .monadic = refuse_call}, {"⎕JSON", .monadic = refuse_call},
    };

    for (size_t i = 0; i < COUNT_OF(barred); i++) {
        Symbol *symbol = symbol_intern(&session->apl, barred[i].name, strlen(barred[i].name));
        binding_clear(&session->apl, &symbol->binding);
    }
    if (!register_system_names(&session->apl, barred, COUNT_OF(barred)))
        return;
    if (!memmem(bytes, n, "/dev", 4) && !memmem(bytes, n, "/proc", 5))
        session_feed(session, bytes, n);
}

/* As docs/workspaces.md defines it. */
static uint64_t checksum_of(const uint64_t *words, size_t count)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < count; i++) {
        sum = (sum ^ words[i]) * UINT64_C(0x9E3779B97F4A7C15);
        sum = sum << 32 | sum >> 32;
    }
    return sum;
}

/* A fuzzer would never guess a checksum, so the bytes are only the body of a saved workspace. Two
 * words of header go before them, and the checksum after. */
static void read_workspace(Session *session, const char *bytes, size_t n)
{
    size_t count = 2 + n / 8 + 1;
    uint64_t *words = calloc(count, 8);

    memcpy(words, IMAGE_MAGIC "\1", sizeof IMAGE_MAGIC + 1);
    memcpy(words + 2, bytes, n / 8 * 8);
    words[count - 1] = checksum_of(words, count - 1);
    FILE *file = fmemopen(words, count * 8, "r");
    OWNED Cell records = image_read(&session->apl.engine, file, count * 8, NULL);
    Cell checked = cell_failed(&records) ? records : objects_check(&session->apl, &records);
    if (!cell_failed(&checked)) {
        objects_install(&session->apl, &records, (Choice){&(char *){NULL}, .settings = true});
        const char *use = "{2 ⎕TF ⍵}¨⊂[2]⎕NL 2 3 4\n";
        session_feed(session, use, strlen(use));
    }
    fclose(file);
    free(words);
}

static void read_xml(Session *session, const char *bytes, size_t n)
{
    FILE *file = fmemopen((void *)bytes, n, "r");
    OWNED Cell records = xml_read(&session->apl, file, &(Omissions){false, 0});
    Cell checked = cell_failed(&records) ? records : objects_check(&session->apl, &records);

    if (!cell_failed(&checked))
        objects_install(&session->apl, &records, (Choice){&(char *){NULL}, .settings = true});
    fclose(file);
}

static void read_declaration(Session *session, const char *bytes, size_t n)
{
    Engine *engine = &session->apl.engine;
    OWNED Cell text =
        VECTOR_OF(engine, text_from_string(engine, "name"), text_from_utf8(engine, bytes, n));
    DEFINITION *definition = NULL;

    if (!cell_failed(&text))
        foreign_from_text(&session->apl, &text, &definition);
}

/* Runs a program with the first line of the bytes as the format F, and the rest as the text T. */
static void use_as_format(Session *session, const char *bytes, size_t n, const char *program)
{
    Interpreter *apl = &session->apl;
    const char *newline = memchr(bytes, '\n', n);
    size_t cut = newline ? (size_t)(newline - bytes) : n;
    Cell parts[] = {text_from_utf8(&apl->engine, bytes, cut),
                    text_from_utf8(&apl->engine, bytes + cut, n - cut)};
    const char *names[] = {"F", "T"};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!cell_failed(&parts[i]))
            symbol_assign(apl, symbol_intern(apl, names[i], 1), parts[i]);
    session->apl.suspends = session->apl.keeps_mistakes = false;
    session_feed(session, program, strlen(program));
}

static void read_c_format(Session *session, const char *bytes, size_t n)
{
    use_as_format(session, bytes, n,
                  "F ⎕FIO[55] T\nF ⎕FIO[58] ,⊂T\nF ⎕FIO[58] ,¯7\nF ⎕FIO[58] 1.5 T\n"
                  "F ⎕FIO[58] 3 1E300 'x'\n(F 2 T) ⎕FIO[22] 1\n");
}

static void read_picture(Session *session, const char *bytes, size_t n)
{
    use_as_format(session, bytes, n,
                  "F⍕0\nF⍕2 2⍴¯1234.5 0.004 1E15 7\n⎕FC←1↓T\nF⍕¯0.5 99999 1E¯300\n"
                  "(¯70+⎕UCS F)⍕2 2⍴1.5 ¯1E20 'ab' 3J4\n");
}

static void read_csv(Session *session, const char *bytes, size_t n)
{
    use_as_format(session, bytes, n,
                  "X←⎕CSV['text'] F,T\nX ⎕CSV['text'] ''\n⎕CSV['text' 'header'] F,T\n"
                  "⎕CSV['text' 'header' 'columns' 'fill' 0 'missing' (F 9)] T\n"
                  "⎕CSV['text' 'types' 'N' 'decimal' ',' 'separator' ';'] T\n");
}

static void read_json(Session *session, const char *bytes, size_t n)
{
    use_as_format(session, bytes, n,
                  "⎕←X←0 ⎕JSON F,T\nX≡0 ⎕JSON 3 ⎕JSON X\n10 ⎕CR 'X'\n"
                  "2 (⎕JSON⍠'M') 0 (⎕JSON⍠'M') F,T\n");
}

/* The first line is a pattern, and then a transformation. */
static void read_search(Session *session, const char *bytes, size_t n)
{
    use_as_format(session, bytes, n,
                  "(F ⎕S '&') T\n(F '.' ⎕S 0 1 2 3⍠('OM' 1)('Mode' 'M')) T\n"
                  "('(?<a>.)(b)?' ⎕S F⍠1) T T\n");
}

#define TARGET(reader)                                        \
    static void fuzz_##reader(const uint8_t *bytes, size_t n) \
    {                                                         \
        in_session(read_##reader, bytes, n);                  \
    }
TARGET(syntax)
TARGET(program)
TARGET(workspace)
TARGET(declaration)
TARGET(c_format)
TARGET(picture)
TARGET(csv)
TARGET(json)
TARGET(search)
TARGET(xml)

const FuzzTarget fuzz_targets[] = {
    {"syntax", fuzz_syntax},
    {"program", fuzz_program},
    {"workspace", fuzz_workspace},
    {"declaration", fuzz_declaration},
    {"c-format", fuzz_c_format},
    {"picture", fuzz_picture},
    {"csv", fuzz_csv},
    {"json", fuzz_json},
    {"search", fuzz_search},
    {"xml", fuzz_xml},
    {NULL},
};
