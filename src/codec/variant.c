/* variant.c: the operator ⍠, also spelled ⎕OPT. */
#include "codec/variant.h"

#include "eval/callable.h"
#include "io/system.h"
#include "value/argument.h"
#include "value/namespace.h"
#include "value/text.h"

/* The options of each function. The first is the principal one, which a lone value sets. */
static const struct {
    const char *function, *options;
} takers[] = {
    {"⎕JSON", "Format Compact Null HighRank Charset Dialect"},
    {"⎕NEXISTS", "Wildcard"},
    {"⎕NPUT", "NEOL"},
    {"⎕R", "IC Mode DotAll EOL NEOL ML Greedy UCP Regex ResultText"},
    {"⎕S", "IC Mode DotAll EOL NEOL ML Greedy UCP Regex OM"},
};

/* The position of a word among some with blanks between them, or -1. */
static int find_word(const char *words, const char *word)
{
    for (int i = 0; *words; i++) {
        size_t n = strcspn(words, " ");
        if (n == strlen(word) && memcmp(words, word, n) == 0)
            return i;
        words += n + (words[n] == ' ');
    }
    return -1;
}

const Cell *option_value(Engine *engine, const Cell *options, const char *name)
{
    if (!options)
        return NULL;
    OWNED Cell key = text_from_string(engine, name); /* So short that it cannot fail. */
    return namespace_member(options, &key);
}

Cell option_integer(Engine *engine, const Cell *options, const char *name, int64_t *integer)
{
    const Cell *value = option_value(engine, options, name);
    Cell outcome = value ? read_integer(engine, value, integer) : cell_none();

    if (cell_failed(&outcome))
        return fail(engine, DOMAIN_ERROR, "the option %s is a whole number", name);
    return outcome;
}

Cell option_flag(Engine *engine, const Cell *options, const char *name, bool *flag)
{
    int64_t integer = *flag;
    Cell outcome = option_integer(engine, options, name, &integer);

    if (cell_failed(&outcome) || (integer != 0 && integer != 1))
        return fail(engine, DOMAIN_ERROR, "the option %s is 0 or 1", name);
    *flag = integer;
    return cell_none();
}

Cell option_choice(Engine *engine, const Cell *options, const char *name, const char *words,
                   int *choice)
{
    const Cell *value = option_value(engine, options, name);
    SCRATCH char *word = NULL;

    if (!value)
        return cell_none();
    Cell outcome = read_string(engine, value, &word);
    if (cell_failed(&outcome) || find_word(words, word) < 0)
        return fail(engine, DOMAIN_ERROR, "the option %s is one of: %s", name, words);
    *choice = find_word(words, word);
    return cell_none();
}

/* The options that are being gathered for one call. */
typedef struct {
    Engine *engine;
    const char *function, *known;
    const Cell *record;
} Gathering;

/* Whether an array is a name and a value. */
static bool is_pair(const View *b)
{
    return b->type == RPT_CELLS && b->rank == 1 && b->count == 2 &&
           type_is_character(cell_view(view_cells(b)).type);
}

static Cell add_pair(const Gathering *options, const View *pair)
{
    SCRATCH char *name = NULL;

    if (!is_pair(pair))
        return fail(options->engine, DOMAIN_ERROR, "each option is a name and a value");
    TRY(read_string(options->engine, view_cells(pair), &name));
    if (find_word(options->known, name) < 0)
        return fail(options->engine, DOMAIN_ERROR, "%s has no option '%.60s'; it has: %s",
                    options->function, name, options->known);
    return namespace_set_named(options->engine, options->record, name,
                               cell_share(&view_cells(pair)[1]));
}

static Cell add_principal(const Gathering *options, const View *scalar)
{
    OWNED Cell key = text_from_utf8(options->engine, options->known, strcspn(options->known, " "));
    return namespace_set(options->engine, options->record, &key,
                         view_item(options->engine, scalar, 0));
}

static Cell add_operand(const Gathering *options, const Cell *operand)
{
    if (cell_is_none(operand))
        return fail(options->engine, SYNTAX_ERROR, "the right operand of ⍠ is an array of options");

    View b = cell_view(operand);
    if (b.rank == 0)
        return add_principal(options, &b);
    if (is_pair(&b) || (b.type != RPT_CELLS && b.count))
        return add_pair(options, &b);
    for (size_t i = 0; i < b.count; i++) {
        View pair = cell_view(&view_cells(&b)[i]);
        TRY(add_pair(options, &pair));
    }
    return cell_none();
}

static Cell call_variant(Interpreter *apl, const Function *self, Cell left, Cell right);

static bool is_variant(const Function *function)
{
    const SystemName *name = function ? system_name_of(function) : NULL;
    return name && name->derived == call_variant;
}

/* In f⍠A⍠B, the options of B are added last, and so prevail. */
static Cell gather(const Gathering *options, const Function *function)
{
    if (!is_variant(function))
        return cell_none();
    TRY(check_stack(options->engine));
    TRY(gather(options, function->left.function));
    return add_operand(options, &function->right.array);
}

static const char *options_of(const SystemName *name)
{
    for (size_t i = 0; name && i < COUNT_OF(takers); i++)
        if (strcmp(takers[i].function, name->name) == 0)
            return takers[i].options;
    return NULL;
}

static Cell call_variant(Interpreter *apl, const Function *self, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = right;
    const Function *base = self;

    while (is_variant(base))
        base = base->left.function;
    const SystemName *name = base ? system_name_of(base) : NULL;
    if (!options_of(name))
        return fail(engine, DOMAIN_ERROR, "only ⎕R, ⎕S, ⎕JSON, ⎕NPUT and ⎕NEXISTS take options");
    OWNED Cell record = namespace_new(engine, cell_none());
    TRY(record);
    TRY(gather(&(Gathering){engine, name->name, options_of(name), &record}, self));

    apl->committed = false;
    if (name->derived) {
        Function with_options = *base;
        with_options.axis = record;
        return name->derived(apl, &with_options, cell_move(&a), cell_move(&b));
    }
    if (cell_is_none(&a) && name->monadic)
        return name->monadic(apl, &record, cell_move(&b));
    if (!cell_is_none(&a) && name->dyadic)
        return name->dyadic(apl, &record, cell_move(&a), cell_move(&b));
    return fail(engine, VALENCE_ERROR, "%s does not take that many arguments", name->name);
}

static const SystemName names[] = {
    {"⍠", .derived = call_variant},
    {"⎕OPT", .derived = call_variant},
};
const SystemNames variant_names = {names, COUNT_OF(names)};
