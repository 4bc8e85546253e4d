/* moving.c: tells a route what each primitive that only moves items does. */
#include "operator/moving.h"

#include "value/argument.h"
#include "value/ends.h"

PrimitiveId meaning_of(const Function *function, bool dyadic, const Cell **axis)
{
    *axis = NULL;
    if (is_derived_by(function, OPERATOR_AXIS) && function->left.function) {
        *axis = &function->axis;
        function = function->left.function;
    }
    return dyadic ? dyad_of(function) : monad_of(function);
}

static bool follow_reshape(Route *route, const Cell *lengths)
{
    int64_t given[MAX_RANK];
    Shape shape;
    Cell outcome = read_integers(route->engine, lengths, given, MAX_RANK, &shape.rank);

    if (cell_failed(&outcome))
        return false;
    for (int k = 0; k < shape.rank; k++) {
        if (given[k] < 0)
            return false;
        shape.axis[k] = (size_t)given[k];
    }
    return route_reshape(route, &shape);
}

static bool follow_table(Route *route)
{
    size_t rows = route->shape.rank ? route->shape.axis[0] : 1;
    return rows && route_reshape(route, &(Shape){2, {rows, route->count / rows}});
}

static bool follow_ravel(Route *route)
{
    Shape vector;

    vector.rank = 1;
    vector.axis[0] = route->count;
    return route_reshape(route, &vector);
}

bool route_apply(Route *route, const Function *f, const Cell *a)
{
    const Cell *axis;
    int last = route->shape.rank - 1;

    if (is_derived_by(f, OPERATOR_COMPOSE) && !f->left.function && f->right.function)
        return cell_is_none(a) && route_apply(route, f->right.function, &f->left.array);
    switch (meaning_of(f, !cell_is_none(a), &axis)) {
    case PRIMITIVE_TAKE:
        return route_cut(route, axis, false, a);
    case PRIMITIVE_DROP:
        return route_cut(route, axis, true, a);
    case PRIMITIVE_SQUAD:
        return route_squad(route, axis, a);
    case PRIMITIVE_REVERSE:
        return route_reverse(route, axis, last);
    case PRIMITIVE_REVERSE_FIRST:
        return route_reverse(route, axis, 0);
    case PRIMITIVE_ROTATE:
        return route_rotate(route, axis, last, a);
    case PRIMITIVE_ROTATE_FIRST:
        return route_rotate(route, axis, 0, a);
    case PRIMITIVE_REPLICATE:
        return route_compress(route, axis, last, a);
    case PRIMITIVE_REPLICATE_FIRST:
        return route_compress(route, axis, 0, a);
    case PRIMITIVE_TRANSPOSE:
        return !axis && route_transpose(route, NULL);
    case PRIMITIVE_TRANSPOSE_BY:
        return !axis && route_transpose(route, a);
    case PRIMITIVE_RESHAPE:
        return !axis && follow_reshape(route, a);
    case PRIMITIVE_RAVEL:
        return !axis && follow_ravel(route);
    case PRIMITIVE_TABLE:
        return !axis && follow_table(route);
    default:
        return false;
    }
}

Cell route_measure(const Route *route, PrimitiveId meaning)
{
    const Shape *shape = &route->shape;

    if (meaning == PRIMITIVE_SHAPE)
        return vector_of_integers(route->engine, (const int64_t *)shape->axis, shape->rank);
    if (meaning == PRIMITIVE_TALLY)
        return cell_integer(shape->rank ? (int64_t)shape->axis[0] : 1);
    return cell_none();
}

Cell glance_through(Engine *engine, const Function *f, const Function *g, const Cell *a,
                    const Cell *b)
{
    PrimitiveId meaning = monad_of(f);
    View items = cell_view(b);

    if (!is_worth_sharing(&items) ||
        (meaning != PRIMITIVE_FIRST && meaning != PRIMITIVE_SHAPE && meaning != PRIMITIVE_TALLY))
        return cell_none();

    __attribute__((cleanup(route_release))) Route route;
    route_start(&route, engine, &items);
    if (!route_apply(&route, g, a))
        return cell_none();
    if (meaning == PRIMITIVE_FIRST && route.count)
        return view_item(engine, &items, route_position(&route, 0));
    return route_measure(&route, meaning);
}
