/* modified.c: target f←value, whose result is the value.
 *
 * A name becomes name f value, and so does an item that is picked. For a list of names, brackets or
 * any other selection, f is applied to each item in turn. */
#include "eval/assign.h"
#include "eval/dormant.h"
#include "eval/target.h"
#include "value/builder.h"

/* Each of these returns none or an error, which may have been raised already. */
typedef Cell Modify(Interpreter *apl, const Node *target, const Function *f, const Cell *b);

/* Whether place f←b only adds to one end of the array's ravel, and to which. */
static bool adds_to_end(const Engine *engine, const Function *f, const Cell *place, const Cell *b,
                        End *end)
{
    View array = cell_view(place);
    View more = cell_view(b);
    const Cell *axis;

    *end = AT_BACK;
    if (is_derived_by(f, OPERATOR_COMMUTE) && f->left.function) {
        *end = AT_FRONT;
        f = f->left.function;
    }
    PrimitiveId meaning = meaning_of(f, true, &axis);
    if (meaning != PRIMITIVE_CATENATE && meaning != PRIMITIVE_CATENATE_FIRST)
        return false;
    if (axis && !(cell_is_integer(axis) && cell_integer_of(axis) == engine->io))
        return false;
    return array_can_extend(&array, &more, axis || meaning == PRIMITIVE_CATENATE_FIRST);
}

static Cell modify_name(Interpreter *apl, const Node *name, const Function *f, const Cell *b)
{
    Engine *engine = &apl->engine;
    Cell *place = place_of(name);
    End end;

    if (!apl->plain && place && adds_to_end(engine, f, place, b, &end)) {
        PERMIT permit = permit_writes(apl, place);
        return array_extend(engine, place, end, b);
    }
    Cell z = modified_by(engine, f, fetch_target(apl, name), cell_share(b));
    TRY(z);
    return symbol_assign(apl, symbol_visible(name->symbol), z);
}

static Cell modify_names(Interpreter *apl, const Node *names, const Function *f, const Cell *b)
{
    Engine *engine = &apl->engine;
    View given = cell_view(b);
    TRY(check_suits_names(engine, names, &given));
    OWNED Cell values = run_strand(apl, names);
    TRY(values);
    View old = cell_view(&values);
    BUILDER z = builder_exact(engine, RPT_CELLS, old.count);

    for (size_t i = 0; i < old.count; i++) {
        Cell item = view_item(engine, &given, given.count > 1 ? i : 0);
        builder_add(&z, modified_by(engine, f, view_item(engine, &old, i), item));
        TRY(builder_status(&z));
    }
    OWNED Cell results = builder_finish(&z, NULL);
    TRY(results);
    return assign_each(apl, names, &results);
}

static Cell modify_selection(Interpreter *apl, const Node *node, const Function *f, const Cell *b)
{
    TARGET target;
    TRY(target_evaluate(apl, node, &target));
    return target_assign(apl, &target, f, b);
}

static ALWAYS_INLINE Cell finish_modifying(Interpreter *apl, const Node *node, Modify *modify,
                                           Cell right)
{
    OWNED Cell b = right;
    CALLABLE *callable = NULL;

    TRY(b);
    TRY(evaluate_function(apl, node->function, &callable));
    Cell outcome = modify(apl, node->left, &callable->function, &b);
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &b);
}

static NOINLINE Cell finish_modifying_name(Interpreter *apl, const Node *node, Cell b)
{
    return finish_modifying(apl, node, modify_name, b);
}

static Cell run_modify_name(Interpreter *apl, const Node *node)
{
    return finish_modifying_name(apl, node, evaluate(apl, node->right));
}

Cell run_modified(Interpreter *apl, const Node *node)
{
    if (is_name(node->left))
        return run_modify_name(apl, node);
    if (is_name_list(node->left))
        return finish_modifying(apl, node, modify_names, evaluate(apl, node->right));
    if (is_name(source_of(node->left)))
        return finish_modifying(apl, node, modify_selection, evaluate(apl, node->right));
    return run_bad_target(apl, node);
}

/* Counters and sums: a scalar function of two real numbers. */

/* The result, if it is real too; else none, and the general way finds it or its error. */
static ALWAYS_INLINE Cell real_result(Engine *engine, const Node *node, const Cell *a,
                                      const Cell *b)
{
    const ScalarFunction *function = node->primitive->scalar;
    int64_t sum;

    if (cell_is_integer(a) && cell_is_integer(b) && function == &scalar_functions[SCALAR_ADD] &&
        !__builtin_add_overflow(cell_integer_of(a), cell_integer_of(b), &sum))
        return cell_integer(sum);
    if (!cell_is_real(a) || !cell_is_real(b))
        return cell_none();
    Cell z = function->dyadic(engine, a, b);
    if (cell_is_real(&z))
        return z;
    cell_drop(z);
    return cell_none();
}

/* name f←b */
static Cell run_modify_number(Interpreter *apl, const Node *node)
{
    Cell b = evaluate(apl, node->right);
    Cell *place = place_of(node->left);
    Cell z = place ? real_result(&apl->engine, node, place, &b) : cell_none();

    if (cell_is_none(&z))
        return finish_modifying_name(apl, node, b);
    cell_store(place, z);
    return assigned(node, &b);
}

/* False, with nothing changed, unless the indices select one real item that keeps its type. */
static bool modify_real_item(Interpreter *apl, const Node *node, const Brackets *indices,
                             const Cell *b)
{
    Cell *place = place_of(node->left->left);

    if (!place || !array_is_unique(place))
        return false;
    View array = cell_view(place);
    size_t position = scalar_position(&apl->engine, &array, indices->items, indices->count);
    if (position == SIZE_MAX || !type_is_real(array.type))
        return false;
    Cell old = view_item(&apl->engine, &array, position);
    Cell z = real_result(&apl->engine, node, &old, b);
    if (cell_is_none(&z) || !ravel_fits(array.type, &z))
        return false;
    ravel_store(ravel_to_fill(place), array.type, position, z);
    return true;
}

/* name[i;j;…] f←b */
static Cell run_modify_item(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    TARGET target;
    TRY(target_evaluate(apl, node->left, &target));

    if (modify_real_item(apl, node, &target.steps->brackets, &b))
        return assigned(node, &b);
    Cell outcome = target_assign(apl, &target, &node->function->callable->function, &b);
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &b);
}

Run *choose_modified(const Node *node)
{
    const Node *target = node->left;
    const Callable *fixed = node->function->callable;
    bool is_scalar = node->primitive && fixed && dyadic_scalar_of(&fixed->function);

    if (is_name(target))
        return is_scalar ? run_modify_number : run_modify_name;
    return is_scalar && target->kind == NODE_INDEX && is_name(target->left) ? run_modify_item
                                                                            : NULL;
}
