/* search_idiom.c: phrases that use only a little of a grade or a search, and so need not make it
 * all. Each turns to the plain way for anything unusual. */
#include "eval/search_idiom.h"

#include "eval/node.h"
#include "search/order.h"
#include "search/search.h"
#include "search/translate.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/outcome.h"

static bool is_grade(const Node *node)
{
    return is_call_of(node, PRIMITIVE_GRADE_UP) || is_call_of(node, PRIMITIVE_GRADE_DOWN);
}

bool is_sort_phrase(const Node *node)
{
    return node->kind == NODE_INDEX && node->item_count == 1 && is_grade(node->items) &&
           is_same_variable(node->items->right, node->left);
}

/* What a take, whose left argument is a constant or a variable, keeps of the grade of b; or none.
 */
static Cell taken_from_grade(Interpreter *apl, const Node *take, const Node *grade, const Cell *b)
{
    if (!cell_is_integer(take->left_leaf))
        return cell_none();
    Cell z = grade_part(&apl->engine, b, cell_integer_of(take->left_leaf),
                        is_call_of(grade, PRIMITIVE_GRADE_DOWN));
    return none_if_failed(z);
}

/* By the row of the grade's own dialect. */
static Cell whole_grade(Interpreter *apl, const Node *grade, Cell b)
{
    return raised(apl, grade, node_primitive(grade->function)->monadic(&apl->engine, b));
}

/* n↑⍋B and n↑⍒B */
static Cell run_take_of_grade(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right->right);
    TRY(b);
    Cell z = taken_from_grade(apl, node, node->right, &b);

    return cell_is_none(&z)
               ? finish_with_right(apl, node, whole_grade(apl, node->right, cell_move(&b)))
               : z;
}

/* ↑⍋B and ↑⍒B */
static Cell run_first_of_grade(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right->right);
    TRY(b);
    Cell z = grade_part(&apl->engine, &b, 1, is_call_of(node->right, PRIMITIVE_GRADE_DOWN));

    if (!cell_is_value(&z))
        z = whole_grade(apl, node->right, cell_move(&b));
    TRY(z);
    return raised(apl, node, first(&apl->engine, z));
}

/* n↑X[⍋X] and n↑X[⍒X] */
static Cell run_take_of_sort(Interpreter *apl, const Node *node)
{
    const Cell *b = node->right->left->leaf;
    OWNED Cell order =
        cell_is_none(b) ? cell_none() : taken_from_grade(apl, node, node->right->items, b);

    if (cell_is_none(&order))
        return finish_with_right(apl, node, evaluate(apl, node->right));
    return raised(apl, node->right, index_array(&apl->engine, b, &order, 1));
}

/* (⍋B)[I] and (⍒B)[I] */
static Cell run_index_of_grade(Interpreter *apl, const Node *node)
{
    OWNED Cell places = evaluate(apl, node->items);
    TRY(places);
    OWNED Cell b = evaluate(apl, node->left->right);
    TRY(b);
    Cell z = grade_at(&apl->engine, &b, &places, is_call_of(node->left, PRIMITIVE_GRADE_DOWN));
    if (cell_is_value(&z))
        return z;

    OWNED Cell order = whole_grade(apl, node->left, cell_move(&b));
    TRY(order);
    return raised(apl, node, index_array(&apl->engine, &order, &places, 1));
}

/* X[⍋X][I] and X[⍒X][I] */
static Cell run_index_of_sort(Interpreter *apl, const Node *node)
{
    const Node *sort = node->left;
    OWNED Cell places = evaluate(apl, node->items);
    TRY(places);
    const Cell *b = sort->left->leaf;
    OWNED Cell order = cell_is_none(b) ? cell_none()
                                       : grade_at(&apl->engine, b, &places,
                                                  is_call_of(sort->items, PRIMITIVE_GRADE_DOWN));
    if (cell_is_value(&order))
        return raised(apl, sort, index_array(&apl->engine, b, &order, 1));

    OWNED Cell sorted = evaluate(apl, sort);
    TRY(sorted);
    return raised(apl, node, index_array(&apl->engine, &sorted, &places, 1));
}

/* X[Y⍳B], where X is pure, so that it may run before the ⍳. */
static Cell run_translate(Interpreter *apl, const Node *node)
{
    const Node *search = node->items;
    OWNED Cell b = evaluate(apl, search->right);
    TRY(b);
    OWNED Cell from = evaluate(apl, search->left);
    TRY(from);
    View items = cell_view(&b);
    OWNED Cell to = is_worth_translating(&items) ? speculate(apl, node->left) : cell_none();
    bool has_table = cell_is_value(&to);

    if (has_table) {
        Cell z = translate(&apl->engine, &to, &from, &b);
        if (cell_is_value(&z))
            return z;
    }
    OWNED Cell index = finish_with_both(apl, search, cell_move(&from), cell_move(&b));
    TRY(index);
    OWNED Cell array = has_table ? cell_move(&to) : evaluate(apl, node->left);
    TRY(array);
    return raised(apl, node, index_array(&apl->engine, &array, &index, 1));
}

static Run *choose_for_index(const Node *node)
{
    const Node *index = node->items;

    if (node->item_count != 1 || index->kind == NODE_ELIDED)
        return NULL;
    if (is_grade(node->left))
        return run_index_of_grade;
    if (is_sort_phrase(node->left))
        return run_index_of_sort;
    /* Some other idiom may know a better way with the search, such as one for a column of keys. */
    bool translates =
        is_call_of(index, PRIMITIVE_INDEX_OF) && node->left->pure && !choose_idiom(index);
    return translates ? run_translate : NULL;
}

Run *choose_search_idiom(const Node *node)
{
    if (node->kind == NODE_INDEX)
        return choose_for_index(node);
    if (is_call_of(node, PRIMITIVE_FIRST) && is_grade(node->right))
        return run_first_of_grade;
    if (!is_call_of(node, PRIMITIVE_TAKE) ||
        (node->left->kind != NODE_CONSTANT && node->left->kind != NODE_VARIABLE))
        return NULL;
    if (is_grade(node->right))
        return run_take_of_grade;
    return is_sort_phrase(node->right) ? run_take_of_sort : NULL;
}
