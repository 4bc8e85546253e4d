/* index_idiom.c: each way of running brackets turns to the plain one for anything unusual. */
#include "eval/index_idiom.h"

#include "search/order.h"
#include "structure/left.h"
#include "structure/selection.h"
#include "value/ends.h"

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

Run *choose_index_idiom(const Node *node)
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
