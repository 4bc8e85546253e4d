/* hook_compare.c: chooses the kernel for a comparison.
 *
 * = and < serve all six, since A>B is B<A and A≥B is ~A<B. Against a constant, the numbers that are
 * tolerantly equal to it are found once; then each item needs only one exact test, of whether it
 * lies in a range. */
#include "kernel/tolerance.h"
#include "scalar/hook_choice.h"

/* What a comparison gives for an item that is below, equal to or above the other side. */
typedef struct {
    bool below, equal, above;
} Outcomes;

/* The items for which a comparison gives `inside`. It gives the opposite for all others. */
typedef struct {
    double low, high;
    bool inside;
} Span;

/* The truth table on bits says it all: 0 f 1, then 0 f 0, then 1 f 0. */
static Outcomes outcomes_for(const ScalarFunction *function, bool item_on_left)
{
    bool less = function->truth & 0x2;
    bool equal = function->truth & 0x1;
    bool greater = function->truth & 0x4;
    return item_on_left ? (Outcomes){less, equal, greater} : (Outcomes){greater, equal, less};
}

static uint64_t bits_of(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

/* The next float up, for a direction of 1, or down, for ¯1. This is nextafter, but inline. */
static double neighbour(double real, int direction)
{
    if (real == 0)
        return direction * 0x1p-1074;
    uint64_t bits = bits_of(real) + (uint64_t)(real > 0 ? direction : -direction);
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* The last float in that direction that is tolerantly equal to `real`. */
static double last_equal(double real, int direction, double ct)
{
    if (ct == 0 || real == 0)
        return real;
    double last = real + direction * fabs(real * ct);
    while (!within_tolerance(last, real, ct))
        last = neighbour(last, -direction);
    while (within_tolerance(neighbour(last, direction), real, ct))
        last = neighbour(last, direction);
    return last;
}

/* For = and ≠ the span is the constant's equals. For the others it is all that lies on one side,
 * the one away from zero, so that it holds floats of only one sign. */
static Span span_for(Outcomes outcomes, double constant, double ct)
{
    double low = last_equal(constant, -1, ct);
    double high = last_equal(constant, 1, ct);

    if (outcomes.below == outcomes.above)
        return (Span){low, high, outcomes.equal};
    bool equals_go_above = outcomes.equal == outcomes.above;
    if (constant > 0 || (constant == 0 && !equals_go_above))
        return (Span){equals_go_above ? low : neighbour(high, 1), INFINITY, outcomes.above};
    return (Span){-INFINITY, equals_go_above ? neighbour(low, -1) : high, outcomes.below};
}

/* As unsigned integers, the floats of one sign are in order of magnitude. */
static bool use_float_span(Hook *hook, Span span)
{
    if (span.low <= 0 && span.high >= 0)
        return false;
    hook->terms.low = bits_of(span.low > 0 ? span.low : span.high);
    hook->terms.high = bits_of(span.low > 0 ? span.high : span.low);
    return use_variant(hook, MAP_OUTSIDE, span.inside);
}

/* The finite ends of the span are within 2*53 of zero. */
static bool use_integer_span(Hook *hook, Span span, RavelType type)
{
    int64_t most = INT64_MAX >> (64 - 8 * type_bytes(type));
    int64_t low = -most - 1;
    int64_t high = most;

    if (span.low > (double)low)
        low = (int64_t)span.low + ((double)(int64_t)span.low < span.low);
    if (span.high < (double)high)
        high = (int64_t)span.high - ((double)(int64_t)span.high > span.high);

    /* An empty span is the opposite of a full one, which runs from 1 all the way round to 0. */
    bool is_empty = low > high;
    hook->terms.low = is_empty ? 1 : low;
    hook->terms.high = is_empty ? 0 : high;
    return use_variant(hook, MAP_OUTSIDE, span.inside != is_empty);
}

/* Leaves the hook as it was if there is no such span. */
static NOINLINE bool choose_span(Hook *hook, const ScalarFunction *function, const View *a,
                                 const View *b)
{
    bool items_on_left = a->count != 1;
    const View *items = items_on_left ? a : b;
    double constant = view_real(items_on_left ? b : a, 0);

    if (items->type == RPT_BOOL || fabs(constant) >= 0x1p52)
        return false;
    double ct = type_is_integer(input_type(hook)) ? 0 : hook->terms.ct;
    Span span = span_for(outcomes_for(function, items_on_left), constant, ct);
    Hook spanned = *hook;
    spanned.left = spanned.right = items_on_left ? hook->left : hook->right;
    bool found = items->type == RPT_FLOAT64 ? use_float_span(&spanned, span)
                                            : use_integer_span(&spanned, span, items->type);
    if (found)
        *hook = spanned;
    return found;
}

bool choose_comparison(Hook *hook, const ScalarFunction *function, const View *a, const View *b)
{
    ScalarId id = function->id;

    /* Every character comes before every number. */
    if (type_is_character(a->type) != type_is_character(b->type)) {
        bool holds = outcomes_for(function, type_is_character(a->type)).below;
        hook->right = with_constant(hook, cell_integer(0))->left;
        return use_variant(hook, MAP_LOGIC, holds ? TABLE_ALWAYS : 0);
    }

    /* An integer that the items' own type holds is compared as quickly without a span. */
    bool has_constant = hook->is_long && (a->count == 1 || b->count == 1);
    RavelType type = input_type(hook);
    bool is_direct = type_is_integer(type) && type == (a->count == 1 ? b : a)->type;
    if (has_constant && type_is_real(type) && !is_direct && choose_span(hook, function, a, b))
        return true;

    if (id == SCALAR_EQUAL || id == SCALAR_UNEQUAL)
        return use_variant(hook, MAP_EQUAL, id == SCALAR_UNEQUAL);
    if (id == SCALAR_GREATER || id == SCALAR_LESS_EQUAL)
        swap_inputs(hook);
    return use_variant(hook, MAP_LESS, id == SCALAR_LESS_EQUAL || id == SCALAR_GREATER_EQUAL);
}
