/* test_search.c: every way of searching, against the plain definitions. */
#include "plain_order.h"

#include <math.h>

#include "scalar/definition.h"
#include "search/order.h"
#include "search/search.h"
#include "search/translate.h"
#include "structure/selection.h"
#include "structure/structure.h"

/* Of long arguments only a sample of the answers is checked. */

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
    add_test_on_each_set(tests, translating_is_searching_and_indexing);
    tcase_add_test(tests, crowded_numbers_are_found_at_any_depth);
    tcase_add_test(tests, a_long_pattern_may_repeat_itself);
    tcase_add_test(tests, arrays_match_whatever_their_storage);
    tcase_add_test(tests, any_allocation_may_fail);
}
