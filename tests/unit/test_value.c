/* test_value.c: storage, updates in place, the builder, and text. */
#include "support.h"

#include "value/builder.h"
#include "value/ends.h"
#include "value/text.h"

/* The definition of joining: the items of a and then b, each in a Cell of its own. */
static Cell item_by_item(const View *a, const View *b)
{
    Cell z = vector_new(engine, RPT_CELLS, a->count + b->count);
    for (size_t i = 0; i < a->count + b->count; i++)
        ravel_store(ravel_to_fill(&z), RPT_CELLS, i,
                    i < a->count ? view_item(engine, a, i) : view_item(engine, b, i - a->count));
    return z;
}

START_TEST(joining_any_two_types_keeps_every_item)
{
    for (int round = 0; round < 2000; round++) {
        OWNED Cell a = random_vector(random_below(RPT_COUNT), 1 + random_length(2100));
        OWNED Cell b = random_vector(random_below(RPT_COUNT), random_length(300));
        View left = cell_view(&a);
        View right = cell_view(&b);

        BUILDER built = builder_growing(engine, RPT_BOOL);
        builder_add_range(&built, &left, 0, left.count);
        for (size_t i = 0; i < right.count; i++)
            builder_add(&built, view_item(engine, &right, i));
        assert_same(builder_finish(&built, NULL), item_by_item(&left, &right));

        Cell appended = vector_slice(engine, &left, 0, left.count);
        array_extend(engine, &appended, AT_BACK, &b);
        assert_same(array_narrowed(engine, appended), item_by_item(&left, &right));
    }
}
END_TEST

START_TEST(a_source_may_yield_more_or_fewer_than_it_announced)
{
    for (size_t yielded = 0; yielded < 200; yielded++) {
        OWNED Cell source = random_vector(random_below(RPT_COUNT), yielded);
        View items = cell_view(&source);
        BUILDER loose = builder_exact(engine, items.type, 70);
        BUILDER shaped = builder_exact(engine, items.type, 70);

        for (size_t i = 0; i < yielded; i++) {
            builder_add(&loose, view_item(engine, &items, i));
            builder_add_range(&shaped, &items, i, 1);
        }
        assert_same(builder_finish(&loose, NULL), cell_share(&source));
        assert_same(builder_finish(&shaped, &(Shape){1, {70}}),
                    yielded == 70 ? cell_share(&source) : cell_error(LENGTH_ERROR));
    }
}
END_TEST

START_TEST(short_text_allocates_nothing)
{
    OWNED Cell text = random_vector(RPT_UNICODE8, 40);
    View all = cell_view(&text);
    size_t used = engine->heap.used;

    for (size_t n = 0; n <= SHORT_LENGTH; n++) {
        for (size_t at = 0; at + n <= all.count; at++) {
            Cell word = vector_slice(engine, &all, at, n);
            ck_assert_uint_eq(cell_view(&word).count, n);
            ck_assert_mem_eq(cell_view(&word).ravel, view_at(&all, at), n);
        }
    }
    ck_assert_uint_eq(engine->heap.used, used);
}
END_TEST

START_TEST(an_update_does_not_show_through_another_reference)
{
    OWNED Cell a = VECTOR_OF(engine, cell_integer(1), cell_integer(0));
    Cell b = cell_share(&a);

    array_set(engine, &b, 1, cell_character('x'));
    assert_same(b, VECTOR_OF(engine, cell_integer(1), cell_character('x')));
    assert_same(cell_share(&a), VECTOR_OF(engine, cell_integer(1), cell_integer(0)));
}
END_TEST

START_TEST(deep_nesting_is_released_without_recursion)
{
    Cell nest = vector_new(engine, RPT_BOOL, 0);
    for (int i = 0; i < 1000000; i++)
        nest = VECTOR_OF(engine, nest);
    cell_release(&nest);
    ck_assert_uint_eq(engine->heap.used, 0);
}
END_TEST

START_TEST(any_bytes_survive_as_text)
{
    const char bytes[] = "caf\xE9 ⍴ 😀 \xE2\x8D";
    OWNED Cell text = text_from_string(engine, bytes);
    View codes = cell_view(&text);
    SCRATCH char *back = text_range_to_utf8(engine, &codes, 0, codes.count, NULL);

    ck_assert_uint_eq(codes.count, 11);
    ck_assert_uint_eq(view_character(&codes, 5), U'⍴');
    ck_assert_str_eq(back, bytes);
}
END_TEST

SUITE(value)
{
    add_test_on_each_set(tests, joining_any_two_types_keeps_every_item);
    tcase_add_test(tests, a_source_may_yield_more_or_fewer_than_it_announced);
    tcase_add_test(tests, short_text_allocates_nothing);
    tcase_add_test(tests, an_update_does_not_show_through_another_reference);
    tcase_add_test(tests, deep_nesting_is_released_without_recursion);
    tcase_add_test(tests, any_bytes_survive_as_text);
}
