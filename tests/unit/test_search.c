/* test_search.c: every way of searching and of grading, against the plain definitions. */
#include "support.h"

#include <math.h>

#include "kernel/sort.h"
#include "scalar/definition.h"
#include "search/order.h"
#include "search/search.h"
#include "search/translate.h"
#include "structure/selection.h"
#include "structure/structure.h"

/* The definitions. */

static int plain_order(const Cell *a, const Cell *b)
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

static int order_at(const Cell *a, size_t i, const Cell *b, size_t j)
{
    View left = cell_view(a);
    View right = cell_view(b);
    OWNED Cell x = view_item(engine, &left, i);
    OWNED Cell y = view_item(engine, &right, j);
    return plain_order(&x, &y);
}

static size_t count_of(const Cell *b)
{
    return cell_view(b).count;
}

static int64_t integer_at(const Cell *b, size_t i)
{
    View view = cell_view(b);
    return view_integer(&view, i);
}

/* Unlike ck_assert, this costs nothing when it holds. */
#define EXPECT(condition) ((condition) ? (void)0 : ck_abort_msg("%s", #condition))

/* Arguments with many repeats and near misses. */

static double nudged(double real)
{
    return real * (1 + engine->ct * 0.4 * (double)random_below(6));
}

/* Draws from `variety` items, which for integers are `step` apart. `manner` chooses among the kinds
 * of item that suit the type: see item_from and nested_item. */
typedef struct {
    RavelType type;
    size_t variety;
    int64_t start, step;
    int manner;
} Source;

static Source random_source(RavelType type)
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

static Cell item_from(const Source *source)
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

static Cell array_from(const Source *source, const Shape *shape)
{
    Cell z = array_new(engine, source->type, shape);
    for (size_t i = 0; i < shape_count(shape); i++)
        ravel_store(ravel_to_fill(&z), source->type, i, item_from(source));
    return shape->rank ? z : array_done(engine, z);
}

static Cell vector_from(const Source *source, size_t n)
{
    return array_from(source, &(Shape){1, {n}});
}

static void choose_settings(void)
{
    static const double tolerances[] = {1e-13, 1e-13, 0, 1e-9};
    engine->io = random_below(2);
    engine->ct = tolerances[random_below(COUNT_OF(tolerances))];
}

/* Searching. Of long arguments only a sample of the answers is checked. */

static size_t sample_step(size_t n, size_t cost)
{
    return 1 + random_below(1 + n * cost / 4000);
}

static void check_search(const Cell *a, const Cell *b)
{
    OWNED Cell positions = index_of(engine, cell_share(a), cell_share(b));
    OWNED Cell members = member(engine, cell_share(b), cell_share(a));
    size_t n = count_of(a);

    EXPECT(count_of(&positions) == count_of(b) && count_of(&members) == count_of(b));
    for (size_t j = 0; j < count_of(b); j++) {
        size_t at = integer_at(&positions, j) - engine->io;
        EXPECT(at == n || order_at(a, at, b, j) == 0);
        EXPECT(integer_at(&members, j) == (at < n));
    }
    for (size_t j = 0; j < count_of(b); j += sample_step(count_of(b), n))
        for (size_t i = 0; i < (size_t)integer_at(&positions, j) - engine->io; i++)
            EXPECT(order_at(a, i, b, j) != 0);
}

static void check_firsts(const Cell *b)
{
    OWNED Cell firsts = unique_mask(engine, cell_share(b));
    for (size_t j = 0; j < count_of(b); j += sample_step(count_of(b), count_of(b))) {
        size_t i = 0;
        while (i < j && !(integer_at(&firsts, i) && order_at(b, i, b, j) == 0))
            i++;
        EXPECT(integer_at(&firsts, j) == (i == j));
    }
}

START_TEST(searching_any_two_types_finds_the_first_match)
{
    for (int round = 0; round < 900; round++) {
        choose_settings();
        Source source = random_source(round % RPT_COUNT);
        OWNED Cell a = vector_from(&source, random_length(2500));
        source.type = random_below(3) ? source.type : random_below(RPT_COUNT);
        OWNED Cell b = random_below(9) ? vector_from(&source, random_length(2500))
                                       : array_from(&source, &(Shape){0});
        check_search(&a, random_below(6) ? &b : &a);
        check_firsts(&a);
    }
}
END_TEST

/* Long enough for the table to grow, for tags to collide, and for the haystack to be sifted. */
START_TEST(long_haystacks_give_the_same_answers)
{
    static const RavelType types[] = {RPT_INT32, RPT_INT64, RPT_FLOAT64, RPT_FLOAT64, RPT_CELLS};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        Source source = {types[i], 90000, 0, 10000000019, i < 3 ? 2 : 1};
        OWNED Cell a = vector_from(&source, 70000);
        OWNED Cell b = vector_from(&source, 100);
        OWNED Cell few = index_of(engine, cell_share(&a), cell_share(&b));
        for (size_t j = 0; j < count_of(&b); j++) {
            View needles = cell_view(&b);
            assert_same(index_of(engine, cell_share(&a), vector_slice(engine, &needles, j, 1)),
                        vector_of_integers(engine, &(int64_t){integer_at(&few, j)}, 1));
        }
        check_search(&a, &a);
    }
}
END_TEST

/* Some of these numbers straddle a line of the grid by which floats are hashed. */
START_TEST(a_match_is_found_across_any_line_of_the_grid)
{
    for (size_t width = 0; width < 9; width += 1 + width) {
        Cell sides[2];
        for (int side = 0; side < 2; side++) {
            sides[side] = vector_new(engine, width ? RPT_CELLS : RPT_FLOAT64, 6000);
            for (size_t i = 0; i < 6000; i++) {
                Cell item = cell_float((1 + i * 0.7071067811865476) * (1 + side * 0.9e-13));
                if (width) {
                    Cell list = vector_new(engine, RPT_FLOAT64, width);
                    ravel_fill(ravel_to_fill(&list), RPT_FLOAT64, 0, &item, width);
                    item = list;
                }
                ravel_store(ravel_to_fill(&sides[side]), cell_view(&sides[side]).type, i, item);
            }
        }
        OWNED Cell positions = index_of(engine, sides[0], sides[1]);
        for (int64_t i = 0; i < 6000; i++)
            EXPECT(integer_at(&positions, i) == i + engine->io);
    }
}
END_TEST

/* A few tolerances from its neighbours, or else an integer too large for floats to tell from its
 * own. */
static Cell crowded_item(int manner)
{
    size_t k = random_below(900);
    Cell real = cell_float(1.7e9 * (1 + 0.3e-13 * k));
    Cell integer = cell_integer(1700000000000000000 + 1000 * k);

    switch (random_below(8) ? manner : (int)random_below(5)) {
    case 0:
        return VECTOR_OF(engine, real, cell_float(nudged(0.5)));
    case 1:
        return random_below(50) ? integer : cell_float(cell_real_of(&integer));
    case 2:
        return cell_complex(engine,
                            CMPLX(1.7e9 * (1 + 0.3e-13 * random_below(9)), cell_real_of(&real)));
    case 3:
        return VECTOR_OF(engine, cell_character('a' + k % 2), VECTOR_OF(engine, integer, real));
    default:
        return random_item(RPT_CELLS);
    }
}

START_TEST(crowded_numbers_are_found_at_any_depth)
{
    for (int manner = 0; manner < 4; manner++) {
        OWNED Cell a = vector_new(engine, RPT_CELLS, 1200);
        OWNED Cell b = vector_new(engine, RPT_CELLS, 1200);
        for (size_t i = 0; i < 1200; i++) {
            ravel_store(ravel_to_fill(&a), RPT_CELLS, i, crowded_item(manner));
            ravel_store(ravel_to_fill(&b), RPT_CELLS, i, crowded_item(manner));
        }
        check_search(&a, &b);
        check_firsts(&a);
    }
}
END_TEST

START_TEST(translating_is_searching_and_indexing)
{
    for (int round = 0; round < 200; round++) {
        choose_settings();
        Source source = random_source(round % 2 ? RPT_INT8 : RPT_UNICODE8);
        source.variety = 1 + random_below(200);
        OWNED Cell from = vector_from(&source, random_length(900));
        OWNED Cell b = vector_from(&source, 1024 + random_length(300));
        OWNED Cell to = round % 3 ? random_vector(RPT_UNICODE8, count_of(&from) + random_below(2))
                                  : cell_share(&from);
        OWNED Cell positions = index_of(engine, cell_share(&from), cell_share(&b));
        Cell z = translate(engine, &to, &from, &b);
        assert_same(cell_is_none(&z) ? cell_error(INDEX_ERROR) : z,
                    index_array(engine, &to, &positions, 1));
    }
}
END_TEST

START_TEST(arrays_match_whatever_their_storage)
{
    for (int round = 0; round < 1500; round++) {
        RavelType type = random_below(RPT_COUNT);
        OWNED Cell a = random_vector(type, 1 + random_length(600));
        View items = cell_view(&a);
        RavelType wider = type_joined(random_below(RPT_COUNT), &items);
        OWNED Cell b = array_converted(engine, vector_slice(engine, &items, 0, items.count), wider);
        if (random_below(2))
            array_set(engine, &b, random_below(items.count), random_item(type));
        assert_same(match(engine, cell_share(&a), cell_share(&b)),
                    cell_integer(!plain_order(&a, &b)));
    }
}
END_TEST

static bool plainly_begins_at(const Cell *a, const Cell *b, size_t start)
{
    View pattern = cell_view(a);
    View text = cell_view(b);
    size_t width = view_columns(&pattern), columns = view_columns(&text);
    size_t height = pattern.rank == 2 ? pattern.shape[0] : 1;
    bool begins = pattern.rank <= text.rank && start % columns + width <= columns &&
                  start / columns + height <= text.count / columns;

    for (size_t i = 0; begins && i < pattern.count; i++)
        begins = order_at(a, i, b, start + i / width * columns + i % width) == 0;
    return begins;
}

START_TEST(a_pattern_is_found_wherever_it_begins)
{
    for (int round = 0; round < 500; round++) {
        Source source = random_source(round % RPT_COUNT);
        source.variety = 1 + random_below(4);
        int rank = random_below(3);
        OWNED Cell b = array_from(
            &source, &(Shape){rank, {random_length(rank == 1 ? 9000 : 70), random_length(70)}});
        source.type = random_below(3) ? source.type : random_below(RPT_COUNT);
        OWNED Cell a =
            array_from(&source, &(Shape){random_below(3), {random_below(7), random_below(4)}});
        OWNED Cell z = find(engine, cell_share(&a), cell_share(&b));
        for (size_t i = 0; i < count_of(&b); i++)
            EXPECT(integer_at(&z, i) == plainly_begins_at(&a, &b, i));
    }
}
END_TEST

START_TEST(a_long_pattern_may_repeat_itself)
{
    for (int round = 0; round < 2 * RPT_COUNT; round++) {
        Source source = random_source(round % RPT_COUNT);
        int rank = round < RPT_COUNT ? 1 : 2;
        size_t period = 1 + random_below(3);
        Shape text = rank == 1 ? (Shape){1, {500}} : (Shape){2, {3, 240}};
        OWNED Cell b = reshape(engine, vector_of_integers(engine, (int64_t *)text.axis, rank),
                               vector_from(&source, period));
        View items = cell_view(&b);
        OWNED Cell a =
            array_slice(engine, &items, 0, rank == 1 ? &(Shape){1, {70}} : &(Shape){2, {2, 72}});
        array_set(engine, &b, random_below(items.count), item_from(&source));
        OWNED Cell z = find(engine, cell_share(&a), cell_share(&b));
        for (size_t i = 0; i < count_of(&b); i++)
            EXPECT(integer_at(&z, i) == plainly_begins_at(&a, &b, i));
    }
}
END_TEST

/* Ordering. */

/* Rows rise or fall strictly, or tie and keep their order; so this is also a permutation. */
static void check_grade(const Cell *b, const Cell *grade, bool descending)
{
    size_t n = cell_view(b).shape[0];
    size_t width = n ? count_of(b) / n : 0;

    engine->ct = 0;
    EXPECT(count_of(grade) == n);
    for (size_t k = 1; k < n; k++) {
        size_t i = integer_at(grade, k - 1) - engine->io;
        size_t j = integer_at(grade, k) - engine->io;
        int order = 0;
        EXPECT(i < n && j < n);
        for (size_t column = 0; column < width && !order; column++)
            order = order_at(b, i * width + column, b, j * width + column);
        EXPECT(order ? (order > 0) == descending : i < j);
    }
}

static Source ordered_source(int round)
{
    Source source = random_source(round % RPT_COUNT);
    source.type = source.type == RPT_COMPLEX ? RPT_CELLS : source.type;
    source.manner += source.type == RPT_CELLS && source.manner == 0;
    return source;
}

START_TEST(grade_is_exact_and_stable)
{
    for (int round = 0; round < 700; round++) {
        choose_settings();
        Source source = ordered_source(round);
        bool descending = random_below(2);
        int rank = 1 + (random_below(3) == 0);
        size_t n = round % 47 == 0 && rank == 1 ? 17000 + random_below(9000)
                                                : random_length(rank == 1 ? 3000 : 300);
        source.variety = rank == 1 ? source.variety : 1 + random_below(3);
        OWNED Cell b = array_from(&source, &(Shape){rank, {n, random_length(50)}});
        if (rank == 1 && random_below(4) == 0)
            b = sort_vector(engine, b, random_below(2));

        OWNED Cell grade = (descending ? grade_down : grade_up)(engine, cell_share(&b));
        check_grade(&b, &grade, descending);
        if (rank == 1) {
            Cell sorted = index_array(engine, &b, &grade, 1);
            assert_same(
                sort_vector(engine, random_below(2) ? cell_share(&b) : cell_move(&b), descending),
                sorted);
        }
    }
}
END_TEST

/* With one item changed it has the range of a permutation, but is none. */
START_TEST(a_permutation_is_graded_like_any_vector)
{
    for (int round = 0; round < 60; round++) {
        choose_settings();
        bool descending = random_below(2);
        size_t n = 1 + random_length(3000);
        OWNED Cell b = grade_up(engine, random_vector(RPT_FLOAT64, n));
        if (round % 2)
            array_set(engine, &b, random_below(n), cell_integer(n / 2));
        OWNED Cell grade = (descending ? grade_down : grade_up)(engine, cell_share(&b));
        check_grade(&b, &grade, descending);
    }
}
END_TEST

START_TEST(part_of_a_grade_is_taken_from_the_whole)
{
    size_t answered = 0;

    for (int round = 0; round < 200; round++) {
        choose_settings();
        Source source = random_source(RPT_INT8 + random_below(5));
        bool descending = random_below(2);
        int64_t count = (int64_t)random_below(120) - 60;
        OWNED Cell b = vector_from(&source, 500 + random_below(2000));
        Cell part = grade_part(engine, &b, count, descending);
        if (cell_is_none(&part))
            continue;
        answered++;
        assert_same(part, take(engine, NULL, cell_integer(count),
                               (descending ? grade_down : grade_up)(engine, cell_share(&b))));
    }
    EXPECT(answered > 100);
}
END_TEST

START_TEST(places_of_a_grade_are_those_of_the_whole)
{
    size_t answered = 0;

    for (int round = 0; round < 40; round++) {
        choose_settings();
        Source source = random_source(RPT_INT8 + random_below(5));
        bool descending = random_below(2);
        OWNED Cell b = vector_from(&source, 2000 + random_below(9000));
        int64_t place = engine->io + random_below(count_of(&b) - 9);
        OWNED Cell places = vector_of_integers(engine, (int64_t[]){place + 9, place, place + 1}, 3);
        OWNED Cell whole = (descending ? grade_down : grade_up)(engine, cell_share(&b));
        Cell part = grade_at(engine, &b, &places, descending);
        if (cell_is_none(&part))
            continue;
        answered++;
        assert_same(part, index_array(engine, &whole, &places, 1));
    }
    EXPECT(answered > 20);
}
END_TEST

START_TEST(keys_are_sorted_however_they_are_spread)
{
    enum { N = 40000 };
    static int64_t keys[N], sorted[N], spare[N];

    for (int round = 0; round < 12; round++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < N; i++) {
            uint64_t word = random_word();
            uint64_t spreads[] = {word,
                                  word >> word % 64,
                                  word % 3 << 62,
                                  i < N / 2 ? i : N - i,
                                  (word >> 50 << 50) + word % 999,
                                  word % 99 ? word >> 30 : word};
            keys[i] = spreads[round / 2];
            sum += keys[i] * (uint64_t)keys[i];
        }
        int64_t *z = round % 2 ? keys : sorted;
        sort_kernels()->sort_64(z, spare, keys, N, &engine->interrupted);
        for (size_t i = 0; i < N; i++) {
            EXPECT(i == 0 || z[i - 1] <= z[i]);
            sum -= z[i] * (uint64_t)z[i];
        }
        EXPECT(sum == 0);
    }
}
END_TEST

START_TEST(each_item_falls_between_two_boundaries)
{
    for (int round = 0; round < 600; round++) {
        choose_settings();
        Source source = ordered_source(round);
        OWNED Cell a = unique(
            engine, sort_vector(engine, vector_from(&source, 1 + random_length(600)), false));
        source.type = random_below(3) ? source.type : random_below(RPT_COUNT);
        OWNED Cell b = vector_from(&source, random_length(1200));
        OWNED Cell z = interval_index(engine, cell_share(&a), cell_share(&b));
        if (cell_view(&a).type == RPT_CELLS && source.manner <= 2)
            continue; /* Within a tolerance, lists of floats have no consistent order. */

        EXPECT(!cell_failed(&z));
        for (size_t j = 0; j < count_of(&b); j++) {
            size_t reached = integer_at(&z, j) + 1 - engine->io;
            EXPECT(reached == 0 || order_at(&a, reached - 1, &b, j) <= 0);
            EXPECT(reached == count_of(&a) || order_at(&a, reached, &b, j) > 0);
        }
    }
}
END_TEST

static Cell sort_both(Engine *owner, Cell a, Cell b)
{
    return VECTOR_OF(owner, sort_vector(owner, a, true), grade_up(owner, b));
}

START_TEST(any_allocation_may_fail)
{
    Cell (*const functions[])(Engine *, Cell, Cell) = {
        index_of,          member,   find, set_union, intersection, without, interval_index,
        grade_up_collated, sort_both};

    for (int round = 0; round < 400; round++) {
        Source source = random_source(round % RPT_COUNT);
        OWNED Cell a = vector_from(&source, random_length(600));
        source.type = random_below(2) ? source.type : random_below(RPT_COUNT);
        OWNED Cell b = vector_from(&source, random_length(600));
        Cell (*function)(Engine *, Cell, Cell) = functions[round % COUNT_OF(functions)];
        OWNED Cell expected = function(engine, cell_share(&a), cell_share(&b));

        for (size_t allocation = 1; allocation < 12; allocation++) {
            engine->heap.fail_countdown = allocation;
            OWNED Cell z = function(engine, cell_share(&a), cell_share(&b));
            engine->heap.fail_countdown = 0;
            EXPECT((cell_failed(&z) && cell_error_of(&z) == WS_FULL) || same_value(&z, &expected));
        }
    }
}
END_TEST

SUITE(search)
{
    add_test_on_each_set(tests, searching_any_two_types_finds_the_first_match);
    add_test_on_each_set(tests, long_haystacks_give_the_same_answers);
    add_test_on_each_set(tests, a_match_is_found_across_any_line_of_the_grid);
    add_test_on_each_set(tests, a_pattern_is_found_wherever_it_begins);
    add_test_on_each_set(tests, grade_is_exact_and_stable);
    add_test_on_each_set(tests, keys_are_sorted_however_they_are_spread);
    add_test_on_each_set(tests, each_item_falls_between_two_boundaries);
    add_test_on_each_set(tests, translating_is_searching_and_indexing);
    add_test_on_each_set(tests, part_of_a_grade_is_taken_from_the_whole);
    tcase_add_test(tests, places_of_a_grade_are_those_of_the_whole);
    tcase_add_test(tests, crowded_numbers_are_found_at_any_depth);
    tcase_add_test(tests, a_long_pattern_may_repeat_itself);
    tcase_add_test(tests, a_permutation_is_graded_like_any_vector);
    tcase_add_test(tests, arrays_match_whatever_their_storage);
    tcase_add_test(tests, any_allocation_may_fail);
}
