/* test_ends.c: arrays that share a store behave as if each had its own items. */
#include "support.h"

#include "value/builder.h"
#include "value/ends.h"

enum { HOLDERS = 4, LONG = 400 };

/* A vector, and a copy of what it should be, which shares no store with anything. */
typedef struct {
    Cell array, model;
} Holder;

static Cell joined_by_item(const Cell *a, const Cell *b)
{
    View front = cell_view(a);
    View back = cell_view(b);
    BUILDER z = builder_exact(engine, RPT_CELLS, front.count + back.count);

    builder_add_range(&z, &front, 0, front.count);
    builder_add_range(&z, &back, 0, back.count);
    return builder_finish(&z, NULL);
}

static Cell copy_of(const Cell *array)
{
    View b = cell_view(array);
    return vector_slice(engine, &b, 0, b.count);
}

static void refill(Holder *holder, RavelType type)
{
    cell_replace(&holder->array, random_vector(type, type == RPT_BOOL ? 9000 : LONG + 700));
    cell_replace(&holder->model, copy_of(&holder->array));
}

/* One call in four has an allocation fail. */
static void maybe_fail_soon(void)
{
    engine->heap.fail_countdown = random_below(4) ? 0 : 1 + random_below(3);
}

static bool succeeded(const Cell *outcome)
{
    engine->heap.fail_countdown = 0;
    ck_assert(!cell_failed(outcome) || cell_error_of(outcome) == WS_FULL);
    return !cell_failed(outcome);
}

static void cut_at_random(Holder *holder)
{
    View model = cell_view(&holder->model);
    size_t at = random_below(2) * random_below(min_size(model.count, 9));
    Shape shape = {1, {model.count - at - random_below(min_size(model.count - at, 9))}};

    maybe_fail_soon();
    Cell part = cell_none();
    if (random_below(2) || !array_keep_part(&holder->array, at, &shape))
        part = array_part(engine, cell_share(&holder->array), at, &shape);
    if (!succeeded(&part))
        return;
    if (!cell_is_none(&part))
        cell_replace(&holder->array, part);
    cell_replace(&holder->model, array_slice(engine, &model, at, &shape));
}

static void extend_with(Holder *holder, const Cell *more, const Cell *more_model)
{
    End end = random_below(2) ? AT_FRONT : AT_BACK;

    maybe_fail_soon();
    Cell outcome = array_extend(engine, &holder->array, end, more);
    if (succeeded(&outcome))
        cell_replace(&holder->model, end == AT_BACK ? joined_by_item(&holder->model, more_model)
                                                    : joined_by_item(more_model, &holder->model));
}

static void set_at_random(Holder *holder, RavelType type)
{
    size_t i = random_below(cell_view(&holder->model).count);
    OWNED Cell item = random_item(type);

    maybe_fail_soon();
    Cell outcome = array_set(engine, &holder->array, i, cell_share(&item));
    if (succeeded(&outcome)) {
        cell_replace(&holder->model, copy_of(&holder->model));
        array_set(engine, &holder->model, i, cell_share(&item));
    }
}

static void change_at_random(Holder *holder, const Holder *other, RavelType type)
{
    RavelType added = random_below(100) ? type : random_below(RPT_COUNT);
    size_t choice = random_below(12);

    if (choice < 4) {
        cut_at_random(holder);
    } else if (choice < 8) {
        OWNED Cell more = random_vector(added, random_below(9));
        extend_with(holder, &more, &more);
    } else if (choice < 9) {
        set_at_random(holder, added);
    } else {
        cell_replace(&holder->array, cell_share(&other->array));
        cell_replace(&holder->model, cell_share(&other->model));
    }
}

START_TEST(no_change_shows_through_another_holder)
{
    for (int type = 0; type < RPT_COUNT; type++) {
        Holder holders[HOLDERS] = {{{0}}};
        for (int i = 0; i < HOLDERS; i++)
            refill(&holders[i], type);
        for (int round = 0; round < 300; round++) {
            size_t in_use = 1 + round / 25 % HOLDERS;
            change_at_random(&holders[random_below(in_use)], &holders[random_below(in_use)], type);
            for (size_t i = 0; i < in_use; i++)
                if (!same_value(&holders[i].array, &holders[i].model))
                    ck_abort_msg("type %d differs in round %d", type, round);
        }
        for (int i = 0; i < HOLDERS; i++) {
            cell_release(&holders[i].array);
            cell_release(&holders[i].model);
        }
    }
}
END_TEST

/* What the test shows is that nothing is left allocated when it ends. */
START_TEST(an_array_may_be_extended_by_itself)
{
    Cell versions[40] = {random_vector(RPT_CELLS, LONG)};

    for (size_t i = 1; i < COUNT_OF(versions); i++) {
        const Cell *earlier = &versions[random_below(i)];
        OWNED Cell inner = VECTOR_OF(engine, cell_share(earlier));
        OWNED Cell outer = VECTOR_OF(engine, cell_share(&inner));
        OWNED Cell plain = cell_integer(7);
        const Cell *choices[] = {&inner, &outer, &plain};
        versions[i] = cell_share(&versions[i - 1]);
        assert_same(array_extend(engine, &versions[i], AT_BACK, choices[i % 3]), cell_none());
        ck_assert_uint_eq(cell_view(&versions[i]).count, LONG + i);
    }
    cells_drop(versions, COUNT_OF(versions));
}
END_TEST

START_TEST(a_queue_is_seldom_copied)
{
    enum { LENGTH = 2000, TURNS = 20000 };
    OWNED Cell queue = random_vector(RPT_FLOAT64, LENGTH);
    Cell item = cell_float(0.5);
    int copies = 0;

    for (int turn = 0; turn < TURNS; turn++) {
        const double *before = cell_view(&queue).ravel;
        Cell next = array_part(engine, cell_share(&queue), 1, &(Shape){1, {LENGTH - 1}});
        array_extend(engine, &next, AT_BACK, &item);
        copies += cell_view(&next).ravel != before + 1;
        cell_replace(&queue, next);
    }
    ck_assert_int_le(copies, 10 * TURNS / LENGTH);
}
END_TEST

START_TEST(a_small_part_keeps_little_alive)
{
    OWNED Cell array = random_vector(RPT_FLOAT64, 50000);

    for (size_t n = 50000; n > 100; n -= n / 5) {
        cell_replace(&array, array_part(engine, cell_share(&array), 0, &(Shape){1, {n}}));
        ck_assert_uint_le(engine->heap.used, 9 * n * sizeof(double));
    }
}
END_TEST

START_TEST(an_item_that_is_cut_off_is_freed)
{
    OWNED Cell list = random_vector(RPT_CELLS, LONG);
    size_t used = engine->heap.used;

    array_set(engine, &list, 0, random_vector(RPT_FLOAT64, 50000));
    cell_replace(&list, array_part(engine, cell_share(&list), 1, &(Shape){1, {LONG - 1}}));
    ck_assert_uint_le(engine->heap.used, used + 1024);
}
END_TEST

static void count_release(void *count)
{
    ++*(int *)count;
}

START_TEST(a_borrowed_ravel_is_never_written)
{
    double host[LONG + 1] = {0};
    int releases = 0;
    Cell lent =
        array_borrowed(engine, RPT_FLOAT64, &(Shape){1, {LONG}}, host, count_release, &releases);
    Cell item = cell_float(0.5);

    ck_assert(!array_is_unique(&lent));
    Cell part = array_part(engine, cell_share(&lent), 1, &(Shape){1, {LONG - 2}});
    ck_assert_ptr_eq(cell_view(&part).ravel, host + 1);
    array_set(engine, &lent, 0, item);
    ck_assert_int_eq(releases, 0);
    array_extend(engine, &part, AT_BACK, &item);
    ck_assert_int_eq(releases, 1);
    for (size_t i = 0; i < COUNT_OF(host); i++)
        ck_assert(host[i] == 0);
    cell_drop(lent);
    cell_drop(part);
}
END_TEST

SUITE(ends)
{
    tcase_add_test(tests, no_change_shows_through_another_holder);
    tcase_add_test(tests, an_array_may_be_extended_by_itself);
    tcase_add_test(tests, a_queue_is_seldom_copied);
    tcase_add_test(tests, a_small_part_keeps_little_alive);
    tcase_add_test(tests, an_item_that_is_cut_off_is_freed);
    tcase_add_test(tests, a_borrowed_ravel_is_never_written);
}
