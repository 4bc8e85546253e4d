/* tacit.c: writes the parts in order, with parentheses wherever one might bind to its neighbour. */
#include "workspace/tacit.h"

#include "eval/closure.h"
#include "eval/space.h"
#include "value/text.h"
#include "workspace/source.h"

static bool has_parts(const Callable *callable)
{
    return callable->kind == CALLABLE_DERIVED || callable->kind == CALLABLE_OPERATOR;
}

static const Callable *part_of(const Function *function)
{
    return callable_of(without_home(function));
}

bool is_tacit(const Symbol *name, const Callable *callable)
{
    const Definition *definition = definition_of(callable);

    if (!callable || name->system)
        return false;
    return !definition || (definition->code && cell_is_none(&definition->lambda) &&
                           definition->header.name != name);
}

size_t list_parts(const Callable *callable, const Callable *parts[MOST_PARTS])
{
    const Function *whole = &callable->function;
    const Function *all[] = {whole->left.function, whole->middle, whole->right.function,
                             whole->context};
    size_t count = 0;

    for (size_t i = 0; has_parts(callable) && i < MOST_PARTS; i++)
        if (all[i])
            parts[count++] = part_of(all[i]);
    return count;
}

bool is_spelled_in(const Callable *callable, Dialect dialect)
{
    const Function *function = &callable->function;
    const Definition *definition = definition_of(callable);

    if (definition)
        return cell_is_none(&definition->lambda) || definition->header.dialect == dialect;
    if (callable->kind == CALLABLE_SYSTEM)
        return !system_name_of(function)->is_dyalog_twin || dialect == DIALECT_DYALOG;
    if (callable->kind == CALLABLE_PRIMITIVE && function->primitive->codes[1]) /* ⊤∧ */
        return dialect == DIALECT_GNU;
    if (callable->kind == CALLABLE_PRIMITIVE)
        return glyph_primitive(function->primitive->codes[0], dialect) == function->primitive;
    return !function->op || dialect_operator(function->op->id, dialect) == function->op;
}

const Definition *named_definition(const Callable *part)
{
    const Definition *definition = definition_of(part);
    return definition && cell_is_none(&definition->lambda) ? definition : NULL;
}

bool is_wholly_in(const Callable *callable, Dialect dialect, bool has_names)
{
    const Callable *parts[MOST_PARTS];

    if (!has_names && named_definition(callable))
        return false;
    for (size_t i = list_parts(callable, parts); i-- > 0;)
        if (!is_wholly_in(parts[i], dialect, has_names))
            return false;
    return is_spelled_in(callable, dialect);
}

typedef struct {
    RavelBuilder *z;
    const Aliases *aliases;
    uint32_t last; /* The last character written, or 0. */
} Speller;

static Cell add_function(Speller *speller, const Callable *callable);

/* Whether two characters would be read as part of one token. */
static bool run_together(uint32_t before, uint32_t after)
{
    if (before == U'⊤')
        return glyph_bitwise(after) != NULL;
    if (before == '.' || after == '.')
        return is_digit(before) || is_digit(after);
    if (before == '\'')
        return after == '\'';
    return is_name_part(before) && is_name_part(after);
}

/* Takes the text, which may be an error. */
static Cell add_text(Speller *speller, Cell given)
{
    OWNED Cell text = given;
    TRY(text);
    View characters = cell_view(&text);

    if (characters.count == 0)
        return cell_none();
    if (run_together(speller->last, view_character(&characters, 0)))
        bytes_add_string(speller->z, " ");
    speller->last = view_character(&characters, characters.count - 1);
    TRY(bytes_add_text(speller->z, &text));
    return builder_status(speller->z);
}

static Cell add_string(Speller *speller, const char *string)
{
    return add_text(speller, text_from_string(speller->z->engine, string));
}

static Cell add_array(Speller *speller, const Cell *array, bool encloses)
{
    BUILDER source = bytes_new(speller->z->engine);

    bytes_repeat(&source, '(', encloses);
    TRY(source_of_expression(&source, array, ENOUGH_DIGITS));
    bytes_repeat(&source, ')', encloses);
    return add_text(speller, bytes_to_text(&source));
}

static Cell add_enclosed(Speller *speller, const Callable *callable, bool encloses)
{
    TRY(add_string(speller, encloses ? "(" : ""));
    TRY(add_function(speller, callable));
    return add_string(speller, encloses ? ")" : "");
}

static bool is_train(const Callable *callable)
{
    return is_derived_by(&callable->function, OPERATOR_ATOP) ||
           is_derived_by(&callable->function, OPERATOR_FORK);
}

/* / and GNU APL's ∘ would be taken for operators beside a function. */
static bool looks_like_operator(const Callable *callable)
{
    const Primitive *primitive = callable->function.primitive;
    return primitive && glyph_operator(primitive->codes[0]) != OPERATOR_DEFINED;
}

/* Whether the source of an array is one token, or numbers that make one. */
static bool is_literal(const Cell *array)
{
    View items = cell_view(array);

    if (items.rank > 1 || items.type == RPT_CELLS || (items.rank == 1 && items.count == 1))
        return false;
    for (size_t i = 0; type_is_character(items.type) && i < items.count; i++)
        if (view_character(&items, i) < ' ' || view_character(&items, i) == 0x7F)
            return false;
    return true;
}

static Cell add_left_operand(Speller *speller, const Operand *operand)
{
    if (!operand->function)
        return add_array(speller, &operand->array, !is_literal(&operand->array));
    const Callable *part = part_of(operand->function);
    return add_enclosed(speller, part, is_train(part) || looks_like_operator(part));
}

/* GNU APL's ⍣ takes just one number of several. */
static Cell add_right_operand(Speller *speller, const Function *whole, const Operand *operand)
{
    const Cell *array = &operand->array;

    if (operand->function) {
        const Callable *part = part_of(operand->function);
        return add_enclosed(speller, part, has_parts(part) || looks_like_operator(part));
    }
    bool is_cut = is_derived_by(whole, OPERATOR_POWER) && cell_view(array).rank;
    return add_array(speller, array, is_cut || !is_literal(array));
}

/* Whether a derived function starts or ends with an array, which could join a neighbour's. */
static bool has_array_at_edge(const Function *function)
{
    if (!cell_is_none(&function->right.array))
        return true;
    for (; function && has_parts(callable_of(function)); function = function->left.function)
        if (!cell_is_none(&function->left.array))
            return true;
    return false;
}

static Cell add_carriage(Speller *speller, const Function *function, bool is_last)
{
    const Callable *part = part_of(function);

    if (!has_parts(part))
        return add_enclosed(speller, part, looks_like_operator(part));
    /* A fork at the right end is just more of the same train. */
    if (is_last && is_derived_by(&part->function, OPERATOR_FORK))
        return add_function(speller, part);
    return add_enclosed(speller, part, is_train(part) || has_array_at_edge(&part->function));
}

static Cell add_train(Speller *speller, const Function *train)
{
    if (train->left.function)
        TRY(add_carriage(speller, train->left.function, false));
    else
        TRY(add_left_operand(speller, &train->left));
    if (train->middle)
        TRY(add_carriage(speller, train->middle, false));
    return add_carriage(speller, train->right.function, true);
}

static Cell add_axis(Speller *speller, const Function *function)
{
    if (!axis_of(function))
        return cell_none();
    TRY(add_string(speller, "["));
    TRY(add_array(speller, &function->axis, false));
    return add_string(speller, "]");
}

/* An operator, with whichever of its operands it has. */
static Cell add_operation(Speller *speller, const Function *whole)
{
    bool has_left = has_operand(&whole->left);

    if (is_derived_by(whole, OPERATOR_OUTER) || is_derived_by(whole, OPERATOR_AXIS)) {
        TRY(add_string(speller, whole->op->glyph));
        if (has_left)
            TRY(add_right_operand(speller, whole, &whole->left));
        return add_axis(speller, whole);
    }
    if (has_left)
        TRY(add_left_operand(speller, &whole->left));
    TRY(whole->op ? add_string(speller, whole->op->glyph) : add_function(speller, whole->context));
    TRY(add_axis(speller, whole));
    return has_operand(&whole->right) ? add_right_operand(speller, whole, &whole->right)
                                      : cell_none();
}

static Cell add_function(Speller *speller, const Callable *callable)
{
    const Function *function = &callable->function;
    const Definition *definition = definition_of(callable);

    TRY(check_stack(speller->z->engine));
    TRY(check_interrupt(speller->z->engine));
    for (size_t i = 0; speller->aliases && i < speller->aliases->count; i++)
        if (speller->aliases->parts[i] == callable)
            return add_string(speller, speller->aliases->names[i]);
    if (definition && !cell_is_none(&definition->lambda))
        return add_text(speller, cell_share(&definition->lambda));
    if (definition)
        return add_string(speller, bare_name(definition->header.name));
    if (callable->kind == CALLABLE_PRIMITIVE)
        return add_string(speller, function->primitive->glyph);
    if (callable->kind == CALLABLE_SYSTEM)
        return add_string(speller, system_name_of(function)->name);
    return is_train(callable) ? add_train(speller, function) : add_operation(speller, function);
}

Cell source_of_naming(RavelBuilder *z, const char *name, const Callable *callable,
                      const Aliases *aliases)
{
    bytes_print(z, "%s←", name);
    return add_function(&(Speller){z, aliases, 0}, part_of(&callable->function));
}

Cell spell_function(Interpreter *apl, const Callable *callable)
{
    BUILDER z = bytes_new(&apl->engine);

    TRY(add_function(&(Speller){&z, NULL, 0}, part_of(&callable->function)));
    return bytes_to_text(&z);
}
