/* idiom.c: phrases that are quicker as a whole. Each turns to the plain way for anything unusual.
 */
#include "eval/assign.h"
#include "eval/deferred.h"
#include "eval/derived_idiom.h"
#include "eval/index_idiom.h"
#include "eval/search_idiom.h"
#include "search/order.h"
#include "structure/left.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/argument.h"

static NOINLINE Cell run_plain_call(Interpreter *apl, const Node *node)
{
    return choose_call(node)(apl, node);
}

/* i⊃vector */
static NOINLINE Cell run_pick(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    Cell a = evaluate(apl, node->left);
    View array = cell_view(&b);
    size_t position = scalar_position(&apl->engine, &array, &a, 1);

    if (position != SIZE_MAX)
        return raised(apl, node, view_item(&apl->engine, &array, position));
    return finish_with_both(apl, node, a, cell_move(&b));
}

/* The same where both are names or constants, which need not be held. */
static Cell run_pick_of_leaves(Interpreter *apl, const Node *node)
{
    if (LIKELY(cell_is_integer(node->left_leaf) && !cell_is_none(node->right_leaf))) {
        View array = cell_view(node->right_leaf);
        size_t position = scalar_position(&apl->engine, &array, node->left_leaf, 1);
        if (LIKELY(position != SIZE_MAX && array.type != RPT_COMPLEX))
            return view_item(&apl->engine, &array, position);
    }
    return run_pick(apl, node);
}

/* coordinates⌷array, for two names or constants. */
static Cell run_squad(Interpreter *apl, const Node *node)
{
    if (LIKELY(!cell_is_none(node->left_leaf) && !cell_is_none(node->right_leaf))) {
        View array = cell_view(node->right_leaf);
        size_t position = position_of_coordinates(&apl->engine, node->left_leaf, &array);
        if (position != SIZE_MAX && array.type != RPT_CELLS && array.type != RPT_COMPLEX)
            return view_item(&apl->engine, &array, position);
    }
    return run_plain_call(apl, node);
}

/* ≢variable */
static Cell run_tally(Interpreter *apl, const Node *node)
{
    if (UNLIKELY(cell_is_none(node->right_leaf)))
        return run_plain_call(apl, node);
    View array = cell_view(node->right_leaf);
    return cell_integer(array.rank ? (int64_t)array.shape[0] : 1);
}

/* (⊂⍋X)⌷X and (⊂⍒X)⌷X */
static bool is_sort_by_squad(const Node *node)
{
    if (!is_call_of(node, PRIMITIVE_SQUAD) || !is_call_of(node->left, PRIMITIVE_ENCLOSE))
        return false;
    const Node *grade = node->left->right;
    bool is_grade =
        is_call_of(grade, PRIMITIVE_GRADE_UP) || is_call_of(grade, PRIMITIVE_GRADE_DOWN);
    return is_grade && is_same_variable(grade->right, node->right);
}

static Cell run_sort_by_squad(Interpreter *apl, const Node *node)
{
    const Cell *b = node->right_leaf;

    if (!cell_is_none(b) && cell_view(b).rank == 1 && cell_view(b).type != RPT_CELLS) {
        bool descending = is_call_of(node->left->right, PRIMITIVE_GRADE_DOWN);
        Cell z = sort_vector(&apl->engine, cell_share(b), descending);
        if (!cell_failed(&z))
            return z;
    }
    return run_plain_call(apl, node);
}

/* mask/⍳n, where the mask is pure, so that it may run before the ⍳. */
static Cell run_where(Interpreter *apl, const Node *node)
{
    const Node *iota = node->right;
    OWNED Cell n = evaluate(apl, iota->right);
    TRY(n);
    OWNED Cell mask = speculate(apl, node->left);

    if (!cell_failed(&mask)) {
        View bits = cell_view(&mask);
        View length = cell_view(&n);
        if (bits.type == RPT_BOOL && bits.rank == 1 && length.rank <= 1 && length.count == 1 &&
            type_is_integer(length.type) && view_integer(&length, 0) == (int64_t)bits.count)
            return raised(apl, node, where(&apl->engine, cell_move(&mask)));
    }
    OWNED Cell b = raised(apl, iota, interval(&apl->engine, cell_move(&n)));
    TRY(b);
    if (cell_failed(&mask))
        return finish_with_right(apl, node, cell_move(&b));
    return finish_with_both(apl, node, cell_move(&mask), cell_move(&b));
}

/* Whether ⌊a÷b is what C's division gives. Within these bounds neither rounding nor ⎕CT can carry
 * a quotient over a whole number. */
static inline bool divides_as_integers(const Cell *a, const Cell *b)
{
    return cell_is_integer(a) && cell_is_integer(b) && cell_integer_of(a) >= 0 &&
           cell_integer_of(a) < INT64_C(1) << 50 && cell_integer_of(b) > 0 &&
           cell_integer_of(b) <= 1 << 20;
}

static inline Cell integer_quotient(const Cell *a, const Cell *b)
{
    uint64_t dividend = (uint64_t)cell_integer_of(a);
    uint64_t divisor = (uint64_t)cell_integer_of(b);
    bool is_power_of_two = (divisor & (divisor - 1)) == 0;
    uint64_t z = is_power_of_two ? dividend >> __builtin_ctzll(divisor) : dividend / divisor;

    return cell_integer((int64_t)z);
}

/* ⌊A÷B */
static NOINLINE Cell run_floor_quotient(Interpreter *apl, const Node *node)
{
    const Node *quotient = node->right;
    OWNED Cell b = evaluate(apl, quotient->right);
    TRY(b);
    Cell a = evaluate(apl, quotient->left);
    TRY(a);

    if (divides_as_integers(&a, &b))
        return integer_quotient(&a, &b);
    Cell z = eval_floor_quotient(&apl->engine, a, cell_move(&b));
    if (!cell_failed(&z))
        return z;
    z = raise_at(apl, quotient, z); /* A user who mends the error gives the quotient. */
    TRY(z);
    return raised(apl, node, eval_V(&apl->engine, node->primitive->scalar, z));
}

/* The same with names or constants, which need no stack frame. */
static Cell run_quotient_of_leaves(Interpreter *apl, const Node *node)
{
    const Node *quotient = node->right;

    if (LIKELY(divides_as_integers(quotient->left_leaf, quotient->right_leaf)))
        return integer_quotient(quotient->left_leaf, quotient->right_leaf);
    return run_floor_quotient(apl, node);
}

static bool joins_leaves(const Node *node)
{
    return node->kind == NODE_DYADIC && node_is_leaf(node->left) && node_is_leaf(node->right);
}

bool is_floor_quotient(const Node *node)
{
    return is_scalar_call(node, NODE_MONADIC, SCALAR_MINIMUM) &&
           is_scalar_call(node->right, NODE_DYADIC, SCALAR_DIVIDE);
}

bool is_where(const Node *node)
{
    return is_call_of(node, PRIMITIVE_REPLICATE) && is_call_of(node->right, PRIMITIVE_INTERVAL) &&
           node->left->pure;
}

Run *choose_idiom(const Node *node)
{
    Run *searching = choose_search_idiom(node);
    Run *deferred = choose_deferred(node);
    Run *derived = choose_derived_idiom(node);

    if (searching)
        return searching;
    if (deferred)
        return deferred;
    if (derived)
        return derived;
    if (node->kind == NODE_ASSIGN)
        return node->function ? choose_modified(node) : NULL;
    if (node->kind == NODE_INDEX)
        return choose_index_idiom(node);
    if (is_call_of(node, PRIMITIVE_PICK))
        return joins_leaves(node) ? run_pick_of_leaves : run_pick;
    if (is_call_of(node, PRIMITIVE_SQUAD) && joins_leaves(node))
        return run_squad;
    if (is_sort_by_squad(node))
        return run_sort_by_squad;
    if (is_call_of(node, PRIMITIVE_TALLY) && node->right->kind == NODE_VARIABLE)
        return run_tally;
    if (is_where(node))
        return run_where;
    if (is_floor_quotient(node))
        return joins_leaves(node->right) ? run_quotient_of_leaves : run_floor_quotient;
    return NULL;
}
