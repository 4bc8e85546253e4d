/* test_scalar.c: holds every hook, on every kernel set, to its function's per-cell definition. */
#include <math.h>

#include "scalar/hook.h"
#include "scalar/whole.h"
#include "support.h"
#include "value/builder.h"

/* The functions in the table, then ⌊÷. */
static const ScalarFunction *function_at(size_t i)
{
    return i < SCALAR_COUNT ? &scalar_functions[i] : &floor_quotient_function;
}

/* By flavour: anything that fits the type; bits; small numbers, nearly equal if they are floats (2
 * and 3); whole numbers of half the width; and fractions with all their digits. */
static Cell flavoured_item(RavelType type, size_t flavour)
{
    static const double nudges[] = {0, 0, 1e-16, 0.99e-13, 1.01e-13, -0.99e-13, -1.01e-13, 0.25};
    int64_t small = (int64_t)random_below(flavour == 1 ? 2 : 21) - (flavour == 2 ? 8 : 0);

    double fraction = (double)(int64_t)random_word() / 0x1p63;

    if (flavour == 5 && type == RPT_COMPLEX)
        return cell_complex(engine, CMPLX(4 * fraction, (double)small / 7));
    if (flavour == 5 && type == RPT_FLOAT64)
        return cell_float(ldexp(random_below(2) ? fraction : fabs(fraction), (int)small - 15));
    if (flavour == 4 && type == RPT_FLOAT64)
        return cell_float(trunc(ldexp(fraction, 14 + (int)small)) + 0.0);
    if (flavour == 0 || type == RPT_BOOL || type > RPT_FLOAT64 || random_below(2000) == 0)
        return random_item(type);
    if (type == RPT_FLOAT64)
        return cell_float((double)small * (1 + nudges[random_below(COUNT_OF(nudges))]));
    if (flavour == 4)
        return cell_integer((int64_t)random_word() >>
                            (64 - 4 * type_bytes(type) - random_below(2)));
    return cell_integer(small + (flavour == 3));
}

static Cell flavoured_vector(RavelType type, size_t n)
{
    size_t flavour = random_below(6);
    Cell z = vector_new(engine, type, n);
    for (size_t i = 0; i < n; i++)
        ravel_store(ravel_to_fill(&z), type, i, flavoured_item(type, flavour));
    return z;
}

static Cell defined_item(const ScalarFunction *function, const View *a, size_t a_at, const View *b,
                         size_t b_at)
{
    OWNED Cell right = view_item(engine, b, b->count == 1 ? 0 : b_at);
    if (!a)
        return function->monadic(engine, &right);
    OWNED Cell left = view_item(engine, a, a->count == 1 ? 0 : a_at);
    return function->dyadic(engine, &left, &right);
}

static bool is_nearly(const Cell *actual, const Cell *expected)
{
    Complex wanted = cell_complex_of(expected);
    double error = cabs(cell_complex_of(actual) - wanted);

    if (!cell_is_complex(expected))
        return !cell_is_complex(actual) && error <= 2e-15 * cabs(wanted) + 1e-320;
    return error <= 1e-12 * cabs(wanted) + 1e-320;
}

/* Only long runs of transcendental functions may be approximate, and never where the answer is an
 * integer. A large integer must not pass for a float, nor the other way round. */
static void check_item(const ScalarFunction *function, const View *a, const View *b,
                       const Cell *actual, const Cell *expected)
{
    bool approximate = function->id >= SCALAR_POWER && function->id <= SCALAR_CIRCLE &&
                       max_size(b->count, a ? a->count : 0) >= APPROXIMATE_RUN;
    bool is_exact = cell_is_integer(expected) && function->id != SCALAR_LOGARITHM;
    bool same = same_value(actual, expected) && is_whole(actual) == is_whole(expected);

    if (!same && approximate && !is_exact && cell_is_number(actual) && cell_is_number(expected))
        same = is_nearly(actual, expected);
    if (cell_is_float(actual) && cell_float_of(actual) == 0 && signbit(cell_float_of(actual)))
        same = false;
    Complex got = cell_is_number(actual) ? cell_complex_of(actual) : NAN;
    Complex wanted = cell_is_number(expected) ? cell_complex_of(expected) : NAN;
    if (!same)
        ck_abort_msg("%s on types %d and %d, set %d: %.17gJ%.17g is not %.17gJ%.17g",
                     function->glyph, a ? (int)a->type : -1, b->type, kernel_set, creal(got),
                     cimag(got), creal(wanted), cimag(wanted));
}

static Cell copy_of(const Cell *array)
{
    View items = cell_view(array);
    return items.rank ? vector_slice(engine, &items, 0, items.count) : cell_share(array);
}

/* Whole arrays, shared or unique. */
static void check_evaluation(const ScalarFunction *function, const Cell *left, const Cell *right)
{
    View x = cell_view(left ? left : right);
    View y = cell_view(right);
    const View *a = left ? &x : NULL;
    Cell b = random_below(2) ? cell_share(right) : copy_of(right);
    OWNED Cell z =
        !left ? eval_V(engine, function, b)
              : eval_VV(engine, function, random_below(2) ? cell_share(left) : copy_of(left), b);
    size_t n = max_size(x.count, y.count);

    for (size_t i = 0; i < n; i++) {
        OWNED Cell expected = defined_item(function, a, i, &y, i);
        if (cell_failed(&expected)) {
            assert_same(cell_move(&z), expected);
            return;
        }
        if (cell_failed(&z))
            continue;
        View results = cell_view(&z);
        OWNED Cell actual = view_item(engine, &results, i);
        check_item(function, a, &y, &actual, &expected);
    }
    ck_assert(!cell_failed(&z) && cell_view(&z).count == n);
}

/* Runs that start anywhere, at every level of the hook; the items around them stay as they are. */
static void check_runs(const ScalarFunction *function, const Cell *left, const Cell *right)
{
    View x = cell_view(left ? left : right);
    View y = cell_view(right);
    const View *a = left ? &x : NULL;
    size_t count = max_size(x.count, y.count);
    Hook hook;

    for (bool more = hook_choose(&hook, engine, function, a, &y); more; more = hook_widen(&hook)) {
        size_t a_at = random_below(count), b_at = random_below(count), at = random_below(70);
        size_t n = count - max_size(a_at, b_at);
        Items runs[] = {items_of(&x, a_at), items_of(&y, b_at)};
        runs[0].repeated |= random_below(4) == 0;
        runs[1].repeated |= random_below(4) == 0;

        OWNED Cell before = random_vector(hook.result, at + n + 3);
        OWNED Cell z = copy_of(&before);
        size_t done = hook_apply(&hook, ravel_to_fill(&z), at, runs[0], runs[1], n);
        View old = cell_view(&before);
        View new = cell_view(&z);
        for (size_t i = 0; i < new.count; i++) {
            OWNED Cell actual = view_item(engine, &new, i);
            OWNED Cell expected =
                i < at || i >= at + done
                    ? view_item(engine, &old, i)
                    : defined_item(function, a, runs[0].repeated ? a_at : a_at + i - at, &y,
                                   runs[1].repeated ? b_at : b_at + i - at);
            check_item(function, a, &y, &actual, &expected);
        }
    }
}

static void check_types(const ScalarFunction *function, int a_type, RavelType b_type)
{
    static const double tolerances[] = {1e-13, 1e-13, 0, 1e-9};
    size_t n = max_size(
        random_below(6) ? random_length(70) : 250 + random_length(random_below(4) ? 70 : 900), 1);
    size_t lone = random_below(3);
    OWNED Cell a = a_type < 0 ? cell_none() : flavoured_vector(a_type, lone == 0 ? 1 : n);
    OWNED Cell b = flavoured_vector(b_type, lone == 1 && a_type >= 0 ? 1 : n);
    Cell *single = lone == 0 ? &a : &b;

    if (lone < 2 && a_type >= 0 && random_below(2)) {
        View items = cell_view(single);
        cell_replace(single, view_item(engine, &items, 0));
    }

    engine->ct = tolerances[random_below(COUNT_OF(tolerances))];
    engine->div = random_below(8) == 0;
    check_evaluation(function, a_type < 0 ? NULL : &a, &b);
    check_runs(function, a_type < 0 ? NULL : &a, &b);
}

START_TEST(hooks_follow_definitions)
{
    for (size_t i = 0; i <= SCALAR_COUNT; i++) {
        const ScalarFunction *function = function_at(i);
        for (RavelType b = RPT_BOOL; b < RPT_CELLS; b++) {
            for (int round = 0; function->monadic && round < 40; round++)
                check_types(function, -1, b);
            for (RavelType a = RPT_BOOL; function->dyadic && a < RPT_CELLS; a++)
                for (int round = type_is_real(type_wider(a, b))
                                     ? 20
                                     : 2 + 10 * type_is_numeric(type_wider(a, b));
                     round; round--)
                    check_types(function, (int)a, b);
        }
    }
}
END_TEST

/* The functions that take a constant: each circle function, and common powers and bases. */
START_TEST(constants_follow_definitions)
{
    static const ScalarId ids[] = {SCALAR_CIRCLE, SCALAR_POWER, SCALAR_LOGARITHM};

    for (int halves = -24; halves <= 24; halves++)
        for (size_t i = 0; i < COUNT_OF(ids); i++)
            for (int round = 0; round < 6; round++) {
                Cell constant = halves % 2 ? cell_float(halves / 2.0) : cell_integer(halves / 2);
                OWNED Cell items = flavoured_vector(RPT_INT64 + round % 3, 300);
                bool on_left = ids[i] != SCALAR_POWER;
                check_evaluation(&scalar_functions[ids[i]], on_left ? &constant : &items,
                                 on_left ? &items : &constant);
                check_runs(&scalar_functions[ids[i]], on_left ? &constant : &items,
                           on_left ? &items : &constant);
            }
}
END_TEST

SUITE(scalar)
{
    add_test_on_each_set(tests, constants_follow_definitions);
    add_test_on_each_set(tests, hooks_follow_definitions);
}
