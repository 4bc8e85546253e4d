/* plain_order.c: how items compare, written plainly, and items that are hard to order. */
#include "plain_order.h"

#include "scalar/definition.h"

/* The definitions. */

int plain_order(const Cell *a, const Cell *b)
{
    if (cell_is_simple_scalar(a) && cell_is_simple_scalar(b)) {
        Cell equal = scalar_equal(engine, a, b);
        if (cell_integer_of(&equal))
            return 0;
        if (cell_is_character(a) != cell_is_character(b))
            return cell_is_character(a) ? -1 : 1;
        if (cell_is_complex(a) || cell_is_complex(b)) {
            Complex difference = cell_complex_of(a) - cell_complex_of(b);
            return (creal(difference) ? creal(difference) : cimag(difference)) < 0 ? -1 : 1;
        }
        Cell less = scalar_less(engine, a, b);
        return cell_integer_of(&less) ? -1 : 1;
    }
    if (cell_is_simple_scalar(a) || cell_is_simple_scalar(b))
        return cell_is_simple_scalar(a) ? -1 : 1;

    View left = cell_view(a);
    View right = cell_view(b);
    int order = left.rank - right.rank;
    for (int i = 0; i < left.rank && !order; i++)
        order = (left.shape[i] > right.shape[i]) - (left.shape[i] < right.shape[i]);
    for (size_t i = 0; i < max_size(left.count, 1) && !order; i++) {
        OWNED Cell x = left.count ? view_item(engine, &left, i) : prototype_of(engine, &left);
        OWNED Cell y = left.count ? view_item(engine, &right, i) : prototype_of(engine, &right);
        order = plain_order(&x, &y);
    }
    return order;
}

int order_at(const Cell *a, size_t i, const Cell *b, size_t j)
{
    View left = cell_view(a);
    View right = cell_view(b);
    OWNED Cell x = view_item(engine, &left, i);
    OWNED Cell y = view_item(engine, &right, j);
    return plain_order(&x, &y);
}

size_t count_of(const Cell *b)
{
    return cell_view(b).count;
}

int64_t integer_at(const Cell *b, size_t i)
{
    View view = cell_view(b);
    return view_integer(&view, i);
}

/* Arguments with many repeats and near misses. */

double nudged(double real)
{
    return real * (1 + engine->ct * 0.4 * (double)random_below(6));
}

Source random_source(RavelType type)
{
    static const int64_t steps[] = {1, 1, 7, 1000, 1000003, 10000000019};
    return (Source){type, 1 + random_length(6000), random_below(2) ? 0 : (int64_t)random_word(),
                    steps[random_below(COUNT_OF(steps))], random_below(6)};
}

static Cell nested_item(const Source *source, size_t k)
{
    static const RavelType types[] = {RPT_UNICODE8, RPT_UNICODE8, RPT_FLOAT64,
                                      RPT_INT16,    RPT_UNICODE8, RPT_UNICODE8};
    RavelType type = types[source->manner];
    if (type == RPT_UNICODE8 && random_below(9) == 0)
        type = source->manner == 4 ? RPT_CELLS : RPT_UNICODE16;
    size_t n = k % (source->step > 7 ? 40 : 9);
    OWNED Cell z = vector_new(engine, type, n);
    for (size_t i = 0; i < n; i++) {
        int digit = i + 3 < n ? 0 : (int)(k * (i + 1) / 40 % 5);
        Cell item = cell_character('a' + digit);
        if (type == RPT_FLOAT64)
            item = cell_float(nudged(digit - 1));
        else if (type == RPT_INT16)
            item = cell_integer(digit * 200 - 1);
        ravel_store(ravel_to_fill(&z), type, i, item);
    }
    View view = cell_view(&z);
    return random_below(9) ? vector_slice(engine, &view, 0, n) : cell_move(&z);
}

Cell item_from(const Source *source)
{
    RavelType type = source->type;
    size_t k = random_below(source->variety);
    uint64_t value = (uint64_t)source->start + k * source->step;
    int unused = 64 - 8 * (int)type_bytes(type);

    if (source->manner == 0 || type == RPT_BOOL)
        return random_item(type);
    if (type == RPT_CELLS)
        return source->manner == 1 && k % 2 ? cell_float(nudged(k)) : nested_item(source, k);
    if (type == RPT_COMPLEX)
        return cell_complex(engine, CMPLX(nudged((k - k % 3) / 3.0), k % 3));
    if (type == RPT_FLOAT64 && source->manner == 1)
        return cell_float(1 + engine->ct * 0.3 * k);
    if (type == RPT_FLOAT64)
        return cell_float(source->manner == 2 ? nudged((int64_t)value)
                                              : (double)k / source->step - (source->manner == 3));
    if (type_is_integer(type))
        return cell_integer((int64_t)(value << unused) >> unused);
    return cell_character((value << unused >> unused) % 0x110000);
}

Cell array_from(const Source *source, const Shape *shape)
{
    Cell z = array_new(engine, source->type, shape);
    for (size_t i = 0; i < shape_count(shape); i++)
        ravel_store(ravel_to_fill(&z), source->type, i, item_from(source));
    return shape->rank ? z : array_done(engine, z);
}

Cell vector_from(const Source *source, size_t n)
{
    return array_from(source, &(Shape){1, {n}});
}

void choose_settings(void)
{
    static const double tolerances[] = {1e-13, 1e-13, 0, 1e-9};
    engine->io = random_below(2);
    engine->ct = tolerances[random_below(COUNT_OF(tolerances))];
}
