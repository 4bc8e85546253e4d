/* function_record.c: a definition is kept as its text, and a tacit function as a tree of its parts,
 * each of which is a kind and its contents again. */
#include "workspace/function_record.h"

#include "eval/closure.h"
#include "eval/debug.h"
#include "foreign/foreign.h"
#include "value/text.h"
#include "workspace/objects.h"
#include "workspace/tacit.h"

enum {
    FUNCTION = RECORD_FUNCTION,
    BRACES = RECORD_LAMBDA,
    NATIVE = 'N',
    DYALOG_FUNCTION = 'G',
    DYALOG_BRACES = 'D',
    PRIMITIVE = 'P', /* Or a ⎕ name. */
    TACIT = 'T',
    /* Only as parts. */
    ARRAY = RECORD_VARIABLE,
    ABSENT = '-',
    PRIMITIVE_OPERATOR = 'O',
};
enum { TEXT, PROPERTIES, FIXED_AT, STOPS, TRACES, DEFINITION_ITEMS };
enum { SPELLING, IS_DYALOG, GLYPH_ITEMS };
enum { OPERATOR, LEFT, MIDDLE, RIGHT, AXIS, TACIT_ITEMS };
enum { KIND, CONTENTS, PART_ITEMS };

/* Operators that are written without a glyph are saved by name. */
static const char *spelling_of(const Operator *op)
{
    static const char *const names[OPERATOR_COUNT] = {
        [OPERATOR_AXIS] = "axis", [OPERATOR_ATOP] = "atop", [OPERATOR_FORK] = "fork"};
    return names[op->id] ? names[op->id] : op->glyph;
}

/* Writing. */

static uint32_t kind_of_definition(const Definition *definition)
{
    bool is_dyalog = definition->header.dialect == DIALECT_DYALOG;

    if (definition->native.call)
        return NATIVE;
    if (cell_is_none(&definition->lambda))
        return is_dyalog ? DYALOG_FUNCTION : FUNCTION;
    return is_dyalog ? DYALOG_BRACES : BRACES;
}

static Cell definition_contents(Interpreter *apl, const Definition *definition)
{
    bool in_braces = !cell_is_none(&definition->lambda);

    return VECTOR_OF(&apl->engine, cell_share(in_braces ? &definition->lambda : &definition->text),
                     cell_integer(definition->properties), cell_integer(definition->fixed_at),
                     controlled_lines(apl, definition, CONTROL_STOP),
                     controlled_lines(apl, definition, CONTROL_TRACE));
}

static Cell glyph_contents(Engine *engine, const char *spelling, const Callable *callable)
{
    return VECTOR_OF(engine, text_from_string(engine, spelling),
                     cell_integer(!is_spelled_in(callable, DIALECT_GNU)));
}

static Cell part_contents(Interpreter *apl, const Function *function, const Cell *array)
{
    uint32_t kind = array && !cell_is_none(array) ? ARRAY : ABSENT;
    Cell contents = kind == ARRAY ? cell_share(array) : text_from_string(&apl->engine, "");

    if (function)
        cell_replace(&contents, function_contents(apl, callable_of(without_home(function)), &kind));
    return VECTOR_OF(&apl->engine, cell_character(kind), contents);
}

static Cell tacit_contents(Interpreter *apl, const Callable *callable)
{
    Engine *engine = &apl->engine;
    const Function *whole = &callable->function;

    TRY(check_stack(engine));
    TRY(check_interrupt(engine));
    Cell operator= whole->op ? VECTOR_OF(engine, cell_character(PRIMITIVE_OPERATOR),
                                         glyph_contents(engine, spelling_of(whole->op), callable))
                             : part_contents(apl, whole->context, NULL);
    return VECTOR_OF(engine, operator, part_contents(apl, whole->left.function, &whole->left.array),
                     part_contents(apl, whole->middle, NULL),
                     part_contents(apl, whole->right.function, &whole->right.array),
                     part_contents(apl, NULL, &whole->axis));
}

Cell function_contents(Interpreter *apl, const Callable *callable, uint32_t *kind)
{
    const Function *function = without_home(&callable->function);

    callable = callable_of(function);
    if (callable->kind == CALLABLE_DEFINED) {
        *kind = kind_of_definition(definition_of(callable));
        return definition_contents(apl, definition_of(callable));
    }
    *kind = PRIMITIVE;
    if (callable->kind == CALLABLE_PRIMITIVE)
        return glyph_contents(&apl->engine, function->primitive->glyph, callable);
    if (callable->kind == CALLABLE_SYSTEM)
        return glyph_contents(&apl->engine, system_name_of(function)->name, callable);
    *kind = TACIT;
    return tacit_contents(apl, callable);
}

/* Reading. */

Cell fail_malformed(Interpreter *apl)
{
    return fail(&apl->engine, DOMAIN_ERROR, "the file is damaged: a record is malformed");
}

static Cell define(Interpreter *apl, uint32_t kind, const Cell *text, Symbol *name,
                   Definition **made)
{
    Dialect dialect =
        kind == DYALOG_FUNCTION || kind == DYALOG_BRACES ? DIALECT_DYALOG : DIALECT_GNU;
    size_t bad_line = 0;

    if (kind == NATIVE)
        return foreign_from_text(apl, text, made);
    if ((kind == BRACES || kind == DYALOG_BRACES) && is_text(text))
        return definition_from_braces(apl, text, name, dialect, made);
    if ((kind == FUNCTION || kind == DYALOG_FUNCTION) && cell_view(text).rank == 1)
        return definition_from_lines(apl, text, dialect, made, &bad_line);
    return fail_malformed(apl);
}

static Cell read_definition(Interpreter *apl, uint32_t kind, const Cell *contents, Symbol *name,
                            Callable **made)
{
    const Cell *items = items_of_record(contents, DEFINITION_ITEMS);
    DEFINITION *definition = NULL;

    if (!items || !cell_is_integer(&items[PROPERTIES]) || !cell_is_integer(&items[FIXED_AT]) ||
        (uint64_t)cell_integer_of(&items[FIXED_AT]) >> 36)
        return fail_malformed(apl);
    TRY(define(apl, kind, &items[TEXT], name, &definition));
    TRY(control_lines(apl, definition, CONTROL_STOP, &items[STOPS]));
    TRY(control_lines(apl, definition, CONTROL_TRACE, &items[TRACES]));
    definition->properties = cell_integer_of(&items[PROPERTIES]) & LOCKED;
    definition->fixed_at = cell_integer_of(&items[FIXED_AT]);
    *made = callable_share(&definition->callable);
    return cell_none();
}

/* Sets *spelling to a string for memory_free. */
static Cell read_glyph(Interpreter *apl, const Cell *contents, char **spelling, Dialect *dialect)
{
    const Cell *items = items_of_record(contents, GLYPH_ITEMS);

    if (!items || !is_text(&items[SPELLING]) || !cell_is_integer(&items[IS_DYALOG]))
        return fail_malformed(apl);
    *dialect = cell_integer_of(&items[IS_DYALOG]) ? DIALECT_DYALOG : DIALECT_GNU;
    return read_string(&apl->engine, &items[SPELLING], spelling);
}

static Cell read_primitive(Interpreter *apl, const Cell *contents, Callable **made)
{
    SCRATCH char *spelling = NULL;
    Dialect dialect = DIALECT_GNU;

    TRY(read_glyph(apl, contents, &spelling, &dialect));
    const Primitive *row = dialect == DIALECT_DYALOG ? dyalog_primitive_table : primitive_table;
    while (row->glyph && strcmp(row->glyph, spelling) != 0)
        row++;
    if (row->glyph) {
        *made = callable_of_primitive(&apl->engine, row);
        return *made ? cell_none() : out_of_memory(&apl->engine);
    }
    const Symbol *symbol = symbol_intern(apl, spelling, strlen(spelling));
    if (!symbol)
        return out_of_memory(&apl->engine);
    if (dialect == DIALECT_DYALOG)
        symbol = symbol->twin;
    if (!symbol || !symbol->system || !symbol->binding.callable)
        return fail_malformed(apl);
    *made = callable_share(symbol->binding.callable);
    return cell_none();
}

static Cell read_operator(Interpreter *apl, const Cell *contents, const Operator **op)
{
    SCRATCH char *spelling = NULL;
    Dialect dialect = DIALECT_GNU;

    TRY(read_glyph(apl, contents, &spelling, &dialect));
    for (const Operator *row = operator_table; row < operator_table + OPERATOR_COUNT; row++) {
        if (row->apply && strcmp(spelling_of(row), spelling) == 0) {
            *op = dialect_operator(row->id, dialect);
            return cell_none();
        }
    }
    return fail_malformed(apl);
}

/* Sets whichever of *function, *array and *op the part is, unless that one is NULL. */
static Cell read_part(Interpreter *apl, const Cell *part, const Function **function, Cell *array,
                      const Operator **op)
{
    const Cell *items = items_of_record(part, PART_ITEMS);

    if (!items || !cell_is_character(&items[KIND]))
        return fail_malformed(apl);
    uint32_t kind = cell_character_of(&items[KIND]);
    if (kind == ABSENT)
        return cell_none();
    if (kind == ARRAY && array) {
        *array = cell_share(&items[CONTENTS]);
        return cell_none();
    }
    if (kind == PRIMITIVE_OPERATOR && op)
        return read_operator(apl, &items[CONTENTS], op);
    if (!function)
        return fail_malformed(apl);
    return function_from_contents(apl, kind, &items[CONTENTS], NULL, (Callable **)function);
}

static bool is_function_or_absent(const Function *part)
{
    return !part || callable_role(callable_of(part)) == ROLE_FUNCTION;
}

/* Whether the parser could have put these parts together. */
static bool is_well_formed(const Function *parts)
{
    const Callable *defined = parts->context;
    bool has_left = has_operand(&parts->left);
    bool has_right = has_operand(&parts->right);

    if (!is_function_or_absent(parts->left.function) || !is_function_or_absent(parts->middle) ||
        !is_function_or_absent(parts->right.function))
        return false;
    if ((parts->middle != NULL) != is_derived_by(parts, OPERATOR_FORK))
        return false;
    if (!parts->op) {
        Role role = has_right ? ROLE_DYADIC_OPERATOR : ROLE_MONADIC_OPERATOR;
        return defined && defined->kind != CALLABLE_OPERATOR && callable_role(defined) == role &&
               (has_left || has_right);
    }
    if (!has_left)
        return *parts->op->glyph && (!has_right || parts->op->right != TAKES_NOTHING);
    if (!*parts->op->glyph && (has_right ? !parts->right.function : !axis_of(parts)))
        return false;
    return has_right == (parts->op->right != TAKES_NOTHING);
}

static Cell read_parts(Interpreter *apl, const Cell *contents, Function *parts)
{
    const Cell *items = items_of_record(contents, TACIT_ITEMS);

    TRY(check_stack(&apl->engine));
    TRY(check_interrupt(&apl->engine));
    if (!items)
        return fail_malformed(apl);
    TRY(read_part(apl, &items[OPERATOR], (const Function **)&parts->context, NULL, &parts->op));
    TRY(read_part(apl, &items[LEFT], &parts->left.function, &parts->left.array, NULL));
    TRY(read_part(apl, &items[MIDDLE], &parts->middle, NULL, NULL));
    TRY(read_part(apl, &items[RIGHT], &parts->right.function, &parts->right.array, NULL));
    TRY(read_part(apl, &items[AXIS], NULL, &parts->axis, NULL));
    return is_well_formed(parts) ? cell_none() : fail_malformed(apl);
}

static Cell read_tacit(Interpreter *apl, const Cell *contents, Callable **made)
{
    Function parts = parts_new(OPERATOR_DEFINED);
    Cell outcome = read_parts(apl, contents, &parts);

    if (cell_failed(&outcome)) {
        parts_release(&parts);
        return outcome;
    }
    *made = has_operand(&parts.left) ? callable_derived(&apl->engine, &parts)
                                     : callable_of_operator(&apl->engine, &parts);
    return *made ? cell_none() : out_of_memory(&apl->engine);
}

Cell function_from_contents(Interpreter *apl, uint32_t kind, const Cell *contents, Symbol *name,
                            Callable **made)
{
    if (kind == PRIMITIVE)
        return read_primitive(apl, contents, made);
    if (kind == TACIT)
        return read_tacit(apl, contents, made);
    return read_definition(apl, kind, contents, name, made);
}
