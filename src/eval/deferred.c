/* deferred.c: puts off the functions that only move items until it is known which are needed.
 *
 * A *link* is a call of such a function, and a chain of them leads down to a *base*. Everything is
 * evaluated in the usual order, but while the base is large, each link is applied to a route and
 * not to the array. In the end the items are gathered if they are few; if not, the links are
 * applied after all. A link that a route declines is applied at once, and so raises its own error.
 */
#include "eval/deferred.h"

#include "eval/step.h"
#include "search/kept_index.h"
#include "structure/structure.h"
#include "value/builder.h"
#include "value/ends.h"

enum {
    MOST_STEPS = 6, /* Any links below these count as the base. */
    FEW = 32,       /* Gathering one item costs about as much as moving this many in bulk. */
};

typedef struct {
    Interpreter *apl;
    Cell base;
    Cell tail; /* If it is not none, the base is these two vectors, not yet catenated. */
    Step steps[MOST_STEPS]; /* The outermost first. */
    int opened;
    int first_put_off, put_off; /* The outermost of the steps in the route, and how many. */
    bool has_route;
    Route route;
} Deferred;

static void deferred_open(Deferred *deferred, Interpreter *apl)
{
    deferred->apl = apl;
    deferred->base = deferred->tail = cell_none();
    deferred->opened = deferred->put_off = 0;
    deferred->has_route = false;
    deferred->route.list_count = 0;
}

static void deferred_release(Deferred *deferred)
{
    for (int i = 0; i < deferred->opened; i++)
        step_release(&deferred->steps[i]);
    route_release(&deferred->route);
    cell_drop(deferred->base);
    cell_drop(deferred->tail);
}

#define DEFERRED __attribute__((cleanup(deferred_release))) Deferred

/* Recognising. */

/* The meaning of the primitive that a node calls, with or without an axis or ⍨. */
static ALWAYS_INLINE PrimitiveId meaning_written(const Node *node)
{
    if (node->kind != NODE_MONADIC && node->kind != NODE_DYADIC)
        return PRIMITIVE_NONE;
    const Primitive *primitive = node->primitive;
    if (!primitive && (node->function->kind == NODE_AXIS || is_commuted(node)))
        primitive = node_primitive(node->function->left);
    if (!primitive)
        return PRIMITIVE_NONE;
    return node->left ? primitive->dyad : primitive->monad;
}

static bool has_elided_index(const Node *brackets)
{
    for (const Node *item = brackets->items; item; item = item->next)
        if (item->kind == NODE_ELIDED)
            return true;
    return false;
}

/* Brackets that name every index cost no more than their indices did, so they are no link. */
static ALWAYS_INLINE bool is_link(const Node *node)
{
    switch (meaning_written(node)) {
    case PRIMITIVE_TAKE:
    case PRIMITIVE_DROP:
    case PRIMITIVE_SQUAD:
    case PRIMITIVE_REVERSE:
    case PRIMITIVE_REVERSE_FIRST:
    case PRIMITIVE_ROTATE:
    case PRIMITIVE_ROTATE_FIRST:
    case PRIMITIVE_TRANSPOSE:
    case PRIMITIVE_TRANSPOSE_BY:
    case PRIMITIVE_RESHAPE:
    case PRIMITIVE_RAVEL:
    case PRIMITIVE_TABLE:
        return true;
    default:
        return node->kind == NODE_INDEX && has_elided_index(node);
    }
}

/* Whether a node may need less than all of its argument. */
static bool is_reader(const Node *node)
{
    switch (meaning_written(node)) {
    case PRIMITIVE_TAKE:
    case PRIMITIVE_DROP:
    case PRIMITIVE_SQUAD:
    case PRIMITIVE_RESHAPE:
    case PRIMITIVE_FIRST:
    case PRIMITIVE_PICK:
    case PRIMITIVE_SHAPE:
    case PRIMITIVE_TALLY:
        return true;
    default:
        return node->kind == NODE_INDEX;
    }
}

static ALWAYS_INLINE bool joins_variable(const Node *node)
{
    return is_call_of(node, PRIMITIVE_CATENATE) &&
           (node->left->kind == NODE_VARIABLE || node->right->kind == NODE_VARIABLE);
}

static ALWAYS_INLINE bool is_large(const Cell *array)
{
    if (cell_is_none(array))
        return false;
    View items = cell_view(array);
    return is_worth_sharing(&items);
}

static ALWAYS_INLINE const Node *base_of(const Node *node)
{
    while (is_link(node))
        node = argument_of(node);
    return node;
}

/* Whether i⊃vector is small, for two names or constants. */
static bool picks_small_item(const Engine *engine, const Node *pick)
{
    if (cell_is_none(pick->right_leaf))
        return false;
    View items = cell_view(pick->right_leaf);
    size_t position = scalar_position(engine, &items, pick->left_leaf, 1);
    return position != SIZE_MAX &&
           (items.type != RPT_CELLS || !is_large(&view_cells(&items)[position]));
}

/* Whether it can be seen, with nothing evaluated, that putting off would not pay. */
static ALWAYS_INLINE bool has_small_base(const Engine *engine, const Node *node)
{
    const Node *base = base_of(node);

    if (!cell_is_none(base->leaf))
        return !is_large(base->leaf);
    if (joins_variable(base))
        return !is_large(base->left_leaf) && !is_large(base->right_leaf);
    return is_call_of(base, PRIMITIVE_PICK) && picks_small_item(engine, base);
}

/* Whether a node gives an array that already exists. One that is computed costs its whole size in
 * any case, so that putting off would save little on large arrays, and lose on small ones. */
static bool is_at_hand(const Node *node)
{
    if (node->kind != NODE_MONADIC && node->kind != NODE_DYADIC)
        return node->kind != NODE_STRAND;
    PrimitiveId meaning = primitive_called(node);
    return meaning == PRIMITIVE_PICK || meaning == PRIMITIVE_FIRST ||
           meaning == PRIMITIVE_DISCLOSE || joins_variable(node);
}

/* Whether a node cuts several axes. Two such cuts in a row are one copy by way of a route. */
static bool cuts_axes(const Node *node)
{
    return (is_call_of(node, PRIMITIVE_DROP) || is_call_of(node, PRIMITIVE_TAKE)) &&
           node->left->kind == NODE_CONSTANT && cell_view(&node->left->value).count > 1;
}

/* Settling. */

/* Item `position` of the base. */
static Cell base_item(const Deferred *deferred, size_t position)
{
    Engine *engine = &deferred->apl->engine;
    View front = cell_view(&deferred->base);

    if (position < front.count)
        return view_item(engine, &front, position);
    View back = cell_view(&deferred->tail);
    return view_item(engine, &back, position - front.count);
}

static Cell gather_from_both(const Deferred *deferred)
{
    const Route *route = &deferred->route;
    BUILDER z = builder_exact(route->engine, RPT_BOOL, route->count);

    for (size_t i = 0; i < route->count; i++)
        builder_add(&z, base_item(deferred, route_position(route, i)));
    return builder_finish(&z, &route->shape);
}

/* The result of the steps that were put off, by way of the route; none if that would be slower. */
static Cell gather(const Deferred *deferred)
{
    const Route *route = &deferred->route;
    View base = cell_view(&deferred->base);

    if (!cell_is_none(&deferred->tail)) {
        size_t count = base.count + cell_view(&deferred->tail).count;
        return route->count && route->count <= count / FEW ? gather_from_both(deferred)
                                                           : cell_none();
    }
    if (route->count == 0) /* A nested result takes its prototype from the step before. */
        return base.type == RPT_CELLS ? cell_none()
                                      : empty_like(route->engine, &route->shape, &base);
    if (deferred->put_off > 1 && (route->count <= base.count / FEW || route_is_rows(route)))
        return route_gather(route, &deferred->base);
    return cell_none();
}

/* The same, the plain way. It takes the base. */
static Cell replay(Deferred *deferred)
{
    Engine *engine = &deferred->apl->engine;
    Cell z = cell_move(&deferred->base);

    if (!cell_is_none(&deferred->tail))
        z = catenate(engine, NULL, z, cell_move(&deferred->tail));
    for (int i = deferred->put_off; i-- > 0 && !cell_failed(&z);)
        z = step_apply(engine, &deferred->steps[deferred->first_put_off + i], z);
    return z;
}

/* The value so far, or an error that has not been raised. Nothing is put off afterwards. */
static Cell settle(Deferred *deferred)
{
    Engine *engine = &deferred->apl->engine;
    int origin = engine->io;

    if (!deferred->has_route)
        return cell_move(&deferred->base);

    engine->io = deferred->route.origin; /* An argument may have changed it since. */
    Cell z = gather(deferred);
    if (cell_is_none(&z))
        z = replay(deferred);
    engine->io = origin;

    cell_release(&deferred->base);
    cell_release(&deferred->tail);
    route_release(&deferred->route);
    deferred->has_route = false;
    deferred->put_off = 0;
    return z;
}

/* Evaluating. These return none or UNWINDING. */

static Cell set_base(Deferred *deferred, Cell base)
{
    TRY(base);
    deferred->base = base;
    return cell_none();
}

static Cell defer_catenation(Deferred *deferred, const Node *node)
{
    Interpreter *apl = deferred->apl;
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    OWNED Cell a = evaluate(apl, node->left);
    TRY(a);
    View front = cell_view(&a);
    View back = cell_view(&b);
    size_t count = front.count + back.count;

    if (front.rank > 1 || back.rank > 1 || !(is_large(&a) || is_large(&b)))
        return set_base(deferred, finish_with_both(apl, node, cell_move(&a), cell_move(&b)));
    route_start(&deferred->route, &apl->engine,
                &(View){.rank = 1, .count = count, .shape = &count});
    deferred->has_route = true;
    deferred->base = cell_move(&a);
    deferred->tail = cell_move(&b);
    return cell_none();
}

/* Adds a step to the route, if the base is large and the route can take it. */
static bool put_off(Deferred *deferred, const Step *step)
{
    Engine *engine = &deferred->apl->engine;

    if (!deferred->has_route) {
        View base = cell_view(&deferred->base);
        if (!is_worth_sharing(&base))
            return false;
        route_start(&deferred->route, engine, &base);
        deferred->has_route = true;
    }
    if (deferred->route.origin != engine->io || !step_follow(step, &deferred->route))
        return false;
    deferred->first_put_off = (int)(step - deferred->steps);
    deferred->put_off++;
    return true;
}

/* The result of a step that needs only the route's shape, or one item; else none. */
static Cell read_off_route(const Deferred *deferred, const Step *step)
{
    const Route *route = &deferred->route;
    PrimitiveId meaning = step_meaning(step);

    switch (meaning) {
    case PRIMITIVE_FIRST:
        return route->count ? base_item(deferred, route_position(route, 0)) : cell_none();
    case PRIMITIVE_PICK: {
        View path = cell_view(&step->left);
        size_t at = path.rank <= 1 && path.count == 1 ? picked_position(route, &path, 0) : SIZE_MAX;
        return at == SIZE_MAX ? cell_none() : base_item(deferred, at);
    }
    default:
        return route_measure(route, meaning);
    }
}

static Cell apply_now(Deferred *deferred, const Step *step)
{
    Interpreter *apl = deferred->apl;
    const Node *node = step->node;
    Cell b = settle(deferred);

    if (cell_failed(&b))
        return raise_at(apl, argument_of(node), b);
    /* A wrong axis can be mended through ⎕X, and then the argument is needed again. */
    OWNED Cell kept = node->function && node->function->axis ? cell_share(&b) : cell_none();
    Cell z = step_apply(&apl->engine, step, b);
    return cell_failed(&z) ? raise_keeping(apl, node, z, &kept) : z;
}

static Cell defer(Deferred *deferred, const Node *node);

/* Evaluates a node's argument and the other parts of its step. */
static Cell open_step(Deferred *deferred, const Node *node, Step **opened)
{
    Step *step = *opened = &deferred->steps[deferred->opened++];

    step_open(step, node);
    TRY(step_evaluate_before(deferred->apl, step));
    TRY(defer(deferred, argument_of(node)));
    return step_evaluate_after(deferred->apl, step);
}

static Cell defer(Deferred *deferred, const Node *node)
{
    Step *step;

    if (joins_variable(node))
        return defer_catenation(deferred, node);
    if (!is_link(node) || deferred->opened == MOST_STEPS)
        return set_base(deferred, evaluate(deferred->apl, node));
    TRY(open_step(deferred, node, &step));
    return put_off(deferred, step) ? cell_none() : set_base(deferred, apply_now(deferred, step));
}

static NOINLINE Cell read_deferred(Interpreter *apl, const Node *node)
{
    DEFERRED deferred;
    Step *step;

    deferred_open(&deferred, apl);
    TRY(open_step(&deferred, node, &step));
    if (!deferred.has_route)
        return apply_now(&deferred, step);

    Cell z = read_off_route(&deferred, step);
    if (!cell_is_none(&z))
        return raised(apl, node, z);
    if (put_off(&deferred, step))
        return raised(apl, node, settle(&deferred));
    return apply_now(&deferred, step);
}

static Cell run_reader(Interpreter *apl, const Node *node)
{
    if (!has_small_base(&apl->engine, argument_of(node)))
        return read_deferred(apl, node);
    return node->kind == NODE_INDEX ? run_index(apl, node) : choose_call(node)(apl, node);
}

/* The same, more quickly, where the base is the name at the far right. */
static Cell run_reader_of_name(Interpreter *apl, const Node *node)
{
    const Node *base = node->right;

    while (base->right)
        base = base->right;
    if (!cell_is_none(base->leaf) && !is_large(base->leaf))
        return choose_call(node)(apl, node);
    return read_deferred(apl, node);
}

static bool reads_name_on_right(const Node *node)
{
    if (node->kind == NODE_INDEX || is_commuted(node))
        return false;
    return is_link(node->right) ? reads_name_on_right(node->right) : node_is_leaf(node->right);
}

/* Searching a column of a matrix, which can keep an index as a vector does. */

/* Whether the route is a vector of the base's items at one place in each row. */
static bool find_column(const Deferred *deferred, KeyLayout *keys)
{
    const Leg *leg = deferred->has_route ? route_strides(&deferred->route) : NULL;

    if (!leg || leg->rank != 1 || leg->axis[0].step < 1 || !cell_is_none(&deferred->tail))
        return false;
    *keys = (KeyLayout){(size_t)leg->axis[0].step, leg->offset, 1};
    return keys->column < keys->stride &&
           keys->stride * leg->axis[0].length == cell_view(&deferred->base).count;
}

/* The answers from the base's index; or else none, with the cost of the search to come noted. */
static Cell search_column(const Deferred *deferred, Lookup question, const Cell *needles)
{
    const Cell *base = &deferred->base;
    View wanted = cell_view(needles);
    size_t rows = deferred->route.count;
    KeyLayout keys;

    if (!find_column(deferred, &keys) ||
        !is_worth_an_index(cell_view(base).type, rows, wanted.count))
        return cell_none();
    Cell z = look_up_kept(&deferred->apl->engine, question, base, &keys, &wanted, wanted.rank);
    if (cell_is_none(&z))
        note_search(base, SCANS_TO_GATHER * rows);
    return z;
}

/* A haystack does not outlive its search, so even a small part of the base may share its items. */
static Cell settle_haystack(Deferred *deferred)
{
    const Route *route = &deferred->route;

    if (!deferred->has_route || !cell_is_none(&deferred->tail) || !route_is_run(route))
        return settle(deferred);
    return array_passing_part(route->engine, cell_share(&deferred->base), route->legs->offset,
                              &route->shape);
}

static NOINLINE Cell search_deferred(Interpreter *apl, const Node *node, Lookup question)
{
    bool is_on_left = question == LOOKUP_POSITIONS;
    DEFERRED haystack;
    deferred_open(&haystack, apl);

    OWNED Cell needles = is_on_left ? evaluate(apl, node->right) : defer(&haystack, node->right);
    TRY(needles);
    if (is_on_left)
        TRY(defer(&haystack, node->left));
    else
        needles = evaluate(apl, node->left);
    TRY(needles);

    Cell z = search_column(&haystack, question, &needles);
    if (!cell_is_none(&z))
        return raised(apl, node, z);
    Cell items = raised(apl, node, settle_haystack(&haystack));
    TRY(items);
    if (is_on_left)
        return finish_with_both(apl, node, items, cell_move(&needles));
    return finish_with_both(apl, node, cell_move(&needles), items);
}

static Cell run_index_of(Interpreter *apl, const Node *node)
{
    if (has_small_base(&apl->engine, node->left))
        return choose_call(node)(apl, node);
    return search_deferred(apl, node, LOOKUP_POSITIONS);
}

static Cell run_member_of(Interpreter *apl, const Node *node)
{
    if (has_small_base(&apl->engine, node->right))
        return choose_call(node)(apl, node);
    return search_deferred(apl, node, LOOKUP_MEMBERS);
}

/* Whether a node is a chain of links on an array that already exists. */
static bool is_chain(const Node *node)
{
    return is_link(node) && is_at_hand(base_of(node));
}

Run *choose_deferred(const Node *node)
{
    if (is_call_of(node, PRIMITIVE_INDEX_OF) && is_chain(node->left))
        return run_index_of;
    if (is_call_of(node, PRIMITIVE_MEMBER) && is_chain(node->right))
        return run_member_of;
    if (!is_reader(node))
        return NULL;

    const Node *argument = argument_of(node);
    if (is_chain(argument))
        return reads_name_on_right(node) ? run_reader_of_name : run_reader;
    return joins_variable(argument) || (cuts_axes(node) && cuts_axes(argument)) ? run_reader : NULL;
}
