/* test_kept_index.c: a kept index gives the answers of a scan, whatever happens to its array. */
#include "support.h"

#include <math.h>

#include <stdio.h>

#include "search/compare.h"
#include "search/kept_index.h"
#include "search/order.h"
#include "search/search.h"
#include "value/builder.h"
#include "value/ends.h"
#include "value/text.h"

typedef enum { INTEGERS, FLOATS, CLOSE_FLOATS, COMPLEXES, WORDS, PAIRS, MIXED, KINDS } Kind;

/* One of `variety` keys. Close floats are near enough for ⎕CT to join neighbours. */
static Cell random_key(Kind kind, size_t variety)
{
    int64_t n = (int64_t)random_below(variety);
    double wobble = 1 + 4e-14 * (double)random_below(5);
    char word[40];

    switch (kind) {
    case INTEGERS:
        return cell_integer(n * 7919 + 100000);
    case FLOATS:
        return cell_float((double)n + 0.5);
    case CLOSE_FLOATS:
        return cell_float((double)(n + 1) / 7 * wobble);
    case COMPLEXES:
        return cell_complex(engine, (double)(n % 50) * wobble + floor((double)n / 50 + 1) * 1.0i);
    case WORDS:
        snprintf(word, sizeof word, n % 3 ? "k%d" : "a rather longer key, %d", (int)n);
        return text_from_string(engine, word);
    case PAIRS:
        return VECTOR_OF(engine, cell_integer(n),
                         random_below(300) ? cell_integer(3) : cell_float(3 * wobble));
    default:
        return random_key(random_below(MIXED), variety);
    }
}

static Cell random_keys(Kind kind, size_t variety, size_t n)
{
    BUILDER z = builder_exact(engine, RPT_BOOL, n);

    for (size_t i = 0; i < n; i++)
        builder_add(&z, random_key(kind, variety));
    return builder_finish(&z, NULL);
}

static int64_t position_by_scanning(const View *haystack, KeyLayout keys, const View *needle)
{
    Comparison comparison = comparison_within(engine, engine->ct);
    size_t row = 0;

    while (
        row * keys.stride < haystack->count &&
        compare_runs(&comparison, haystack, row * keys.stride + keys.column, needle, 0, keys.width))
        row++;
    return (int64_t)row + engine->io;
}

/* Tells whether an index answered. */
static bool check_a_search(const Cell *haystack, KeyLayout keys, Kind kind, size_t variety)
{
    View items = cell_view(haystack);
    size_t row = random_below(items.count / keys.stride);
    OWNED Cell needle =
        random_below(3) ? vector_slice(engine, &items, row * keys.stride + keys.column, keys.width)
                        : random_keys(kind, variety, keys.width);
    View wanted = cell_view(&needle);

    if (random_below(4) == 0)
        note_search(haystack, (size_t)1 << 40);
    engine->heap.fail_countdown = random_below(30) ? 0 : 1 + random_below(3);
    Cell found = look_up_kept(engine, LOOKUP_POSITIONS, haystack, &keys, &wanted, 0);
    engine->heap.fail_countdown = 0;
    if (cell_is_none(&found))
        return false;
    ck_assert_int_eq(cell_integer_of(&found), position_by_scanning(&items, keys, &wanted));
    return true;
}

static void change_at_random(Cell *table, KeyLayout keys, Kind kind, size_t variety)
{
    size_t count = cell_view(table).count;
    size_t n = keys.stride * (1 + random_below(3));
    size_t choice = random_below(40);

    if (choice < 18) {
        OWNED Cell more = random_keys(kind, variety, n);
        array_extend(engine, table, choice < 14 ? AT_BACK : AT_FRONT, &more);
    } else if (choice < 32) {
        *table = array_part(engine, *table, choice < 27 ? 0 : n, &(Shape){1, {count - n}});
    } else if (choice < 39) {
        OWNED Cell repeat = view_item(engine, (View[]){cell_view(table)}, random_below(count));
        array_set(engine, table, random_below(count),
                  random_below(2) ? cell_share(&repeat) : random_key(kind, variety));
    } else {
        engine->ct = (double[]){0, 1e-13, 1e-13, 1e-10}[random_below(4)];
    }
}

START_TEST(an_index_agrees_with_a_scan)
{
    static const KeyLayout layouts[] = {{1, 0, 1}, {1, 0, 1}, {3, 1, 1}, {2, 0, 2}};
    int answered = 0;

    for (size_t trial = 0; trial < KINDS * COUNT_OF(layouts); trial++) {
        Kind kind = trial % KINDS;
        KeyLayout keys = layouts[trial / KINDS];
        size_t variety = trial / KINDS == 0 || random_below(2) ? 10000000 : 300;
        OWNED Cell table = random_keys(kind, variety, 300 * keys.stride);
        OWNED Cell earlier = cell_share(&table);
        for (int round = 0; round < 250; round++) {
            change_at_random(&table, keys, kind, variety);
            answered += check_a_search(&table, keys, kind, variety);
            if (keys.stride > 1) /* A second index of the same array. */
                answered += check_a_search(&table, (KeyLayout){keys.stride, 0, 1}, kind, variety);
            if (random_below(20) == 0)
                cell_replace(&earlier, random_below(2) ? cell_share(&table) : cell_none());
            if (!cell_is_none(&earlier))
                check_a_search(&earlier, keys, kind, variety);
        }
    }
    ck_assert_int_gt(answered, 3000);
}
END_TEST

START_TEST(a_growing_set_stays_a_set)
{
    for (Kind kind = 0; kind < KINDS; kind++) {
        OWNED Cell set = unique(engine, random_keys(kind, 900, 500));
        for (int round = 0; round < 60; round++) {
            OWNED Cell more = random_keys(kind, 900, 1 + random_below(3));
            View items = cell_view(&set);
            Cell fresh = vector_slice(engine, &items, 0, items.count);
            Cell expected = set_union(engine, fresh, cell_share(&more));
            if (round % 2) {
                set = set_union(engine, set, cell_share(&more));
            } else {
                array_extend(engine, &set, AT_BACK, &more);
                set = unique(engine, set);
            }
            assert_same(cell_share(&set), expected);
        }
        ck_assert_ptr_nonnull(engine->heap.indexed_stores);
    }
}
END_TEST

/* Adds, cuts or overwrites an item, mostly so that the floats still ascend. */
static void change_boundaries(Cell *bounds)
{
    View items = cell_view(bounds);
    size_t i = random_below(items.count);
    double step = random_below(12) ? 1 : -1;
    Cell below = cell_float(view_real(&items, 0) - step);
    Cell above = cell_float(view_real(&items, items.count - 1) + step);
    size_t choice = random_below(10);

    if (choice < 3)
        array_extend(engine, bounds, AT_FRONT, &below);
    else if (choice < 6)
        array_extend(engine, bounds, AT_BACK, &above);
    else if (choice < 9)
        *bounds = array_part(engine, *bounds, random_below(2), &(Shape){1, {items.count - 1}});
    else
        array_set(engine, bounds, i,
                  cell_float(view_real(&items, i) + (random_below(2) ? 2 : 0.1)));
}

START_TEST(boundaries_are_checked_after_every_change)
{
    for (int trial = 0; trial < 100; trial++) {
        OWNED Cell bounds = vector_new(engine, RPT_FLOAT64, 200);
        OWNED Cell earlier = cell_none();
        for (size_t i = 0; i < 200; i++)
            array_set(engine, &bounds, i, cell_float((double)i + 0.5));
        for (int round = 0; round < 30; round++) {
            View items = cell_view(&bounds);
            Cell needle = cell_integer((int64_t)random_below(200));
            Cell fresh = vector_slice(engine, &items, 0, items.count);
            assert_same(interval_index(engine, cell_share(&bounds), needle),
                        interval_index(engine, fresh, needle));
            if (random_below(8) == 0)
                cell_replace(&earlier, cell_share(&bounds));
            if (round > 2)
                change_boundaries(&bounds);
        }
    }
}
END_TEST

START_TEST(only_repeated_searches_make_an_index_and_it_gives_way)
{
    OWNED Cell table = random_keys(INTEGERS, 10000000, 20000);
    Cell absent = cell_integer(1);
    size_t used = engine->heap.used;

    assert_same(look_up(engine, LOOKUP_MEMBERS, &table, &absent), cell_integer(0));
    ck_assert_uint_eq(engine->heap.used, used);
    for (int i = 0; i < 300; i++)
        assert_same(look_up(engine, LOOKUP_MEMBERS, &table, &absent), cell_integer(0));
    ck_assert_uint_gt(engine->heap.used, used + 20000 * 8);

    heap_trim(&engine->heap);
    engine->heap.limit = engine->heap.held;
    OWNED Cell other = vector_new(engine, RPT_FLOAT64, 20000);
    ck_assert(!cell_failed(&other));
    ck_assert_ptr_null(engine->heap.indexed_stores);
}
END_TEST

SUITE(kept_index)
{
    tcase_add_test(tests, an_index_agrees_with_a_scan);
    tcase_add_test(tests, a_growing_set_stays_a_set);
    tcase_add_test(tests, boundaries_are_checked_after_every_change);
    tcase_add_test(tests, only_repeated_searches_make_an_index_and_it_gives_way);
}
