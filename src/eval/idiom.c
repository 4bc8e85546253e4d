/* idiom.c: phrases that are quicker as a whole. Each turns to the plain way for anything unusual.
 */
#include "eval/assign.h"
#include "eval/deferred.h"
#include "eval/derived_idiom.h"
#include "eval/search_idiom.h"
#include "search/order.h"
#include "structure/left.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/ends.h"

static NOINLINE Cell run_plain_call(Interpreter *apl, const Node *node)
{
    return choose_call(node)(apl, node);
}

static NOINLINE Cell index_slowly(Interpreter *apl, const Node *node, Cell given)
{
    OWNED Cell index = given;
    TRY(index);
    OWNED Cell b = evaluate(apl, node->left);
    TRY(b);
    return raised(apl, node, index_array(&apl->engine, &b, &index, 1));
}

/* Item `index` of a packed vector in a place; none if that is not the case, or may fail. */
static ALWAYS_INLINE Cell packed_item(Engine *engine, const Cell *vector, const Cell *index)
{
    if (UNLIKELY(cell_is_none(vector)))
        return cell_none();
    View array = cell_view(vector);
    size_t position = scalar_position(engine, &array, index, 1);
    if (UNLIKELY(position == SIZE_MAX || array.type == RPT_CELLS || array.type == RPT_COMPLEX))
        return cell_none();
    return view_item(engine, &array, position);
}

/* vector[i] */
static NOINLINE Cell run_vector_index(Interpreter *apl, const Node *node)
{
    Cell index = evaluate(apl, node->items);
    Cell item = packed_item(&apl->engine, node->left_leaf, &index);

    return LIKELY(!cell_is_none(&item)) ? item : index_slowly(apl, node, index);
}

/* The same with a name or a constant for i, which needs no stack frame. */
static Cell run_index_by_leaf(Interpreter *apl, const Node *node)
{
    Cell item = packed_item(&apl->engine, node->left_leaf, node->items->leaf);
    return LIKELY(!cell_is_none(&item)) ? item : run_vector_index(apl, node);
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

/* X[⍋X] and X[⍒X]. Nested and mixed items are left to the dialect's own grade. */
static Cell run_sort(Interpreter *apl, const Node *node)
{
    if (!cell_is_none(node->left_leaf) && cell_view(node->left_leaf).rank == 1 &&
        cell_view(node->left_leaf).type != RPT_CELLS) {
        bool descending = is_call_of(node->items, PRIMITIVE_GRADE_DOWN);
        Cell z = sort_vector(&apl->engine, cell_share(node->left_leaf), descending);
        if (!cell_failed(&z))
            return z;
    }
    return run_index(apl, node);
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

/* The N and K of ⍳N, K+⍳N or (⍳N)+K. */
typedef struct {
    const Node *length, *offset;
} WrittenSpan;

/* `length` is NULL if the index has no such form. */
static WrittenSpan span_written(const Node *index)
{
    if (is_call_of(index, PRIMITIVE_INTERVAL))
        return (WrittenSpan){index->right, NULL};
    if (!is_scalar_call(index, NODE_DYADIC, SCALAR_ADD))
        return (WrittenSpan){NULL, NULL};
    if (is_call_of(index->right, PRIMITIVE_INTERVAL))
        return (WrittenSpan){index->right->right, index->left};
    return (WrittenSpan){is_call_of(index->left, PRIMITIVE_INTERVAL) ? index->left->right : NULL,
                         index->right};
}

/* Brackets list their indices from the right. */
static const Node *first_index(const Node *brackets)
{
    const Node *index = brackets->items;

    while (index->kind == NODE_ELIDED && index->next)
        index = index->next;
    return index->next ? NULL : index;
}

/* A[K+⍳N;…], with the other indices elided. It is N↑K↓A, which needs no indices, and no copy if
 * that is most of A. */
static Cell run_span(Interpreter *apl, const Node *node)
{
    WrittenSpan span = span_written(first_index(node));
    OWNED Cell length = speculate(apl, span.length);
    OWNED Cell offset = span.offset ? speculate(apl, span.offset) : cell_integer(0);

    if (cell_failed(&length) || !cell_is_integer(&offset) || cell_is_none(node->left_leaf))
        return run_index(apl, node);
    View lengths = cell_view(&length);
    View array = cell_view(node->left_leaf);
    if (lengths.rank > 1 || lengths.count != 1 || !type_is_integer(lengths.type) ||
        (size_t)array.rank != node->item_count)
        return run_index(apl, node);
    size_t n = (size_t)view_integer(&lengths, 0);
    size_t skipped = (size_t)cell_integer_of(&offset);
    if (array.count == 0 || n == 0 || n > array.shape[0] || skipped > array.shape[0] - n)
        return run_index(apl, node);

    Shape shape = shape_of(&array);
    size_t at = skipped * view_product(&array, 1, array.rank);
    shape.axis[0] = n;
    return raised(apl, node, array_part(&apl->engine, cell_share(node->left_leaf), at, &shape));
}

static bool joins_leaves(const Node *node)
{
    return node->kind == NODE_DYADIC && node_is_leaf(node->left) && node_is_leaf(node->right);
}

static Run *choose_index_idiom(const Node *node)
{
    const Node *index = first_index(node);

    if (!index || index->kind == NODE_ELIDED || !node_is_leaf(node->left))
        return NULL;
    if (index->pure && span_written(index).length)
        return run_span;
    if (node->item_count != 1)
        return NULL;
    bool graded = is_call_of(index, PRIMITIVE_GRADE_UP) || is_call_of(index, PRIMITIVE_GRADE_DOWN);
    if (graded && is_same_variable(index->right, node->left))
        return run_sort;
    return node_is_leaf(index) ? run_index_by_leaf : run_vector_index;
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
