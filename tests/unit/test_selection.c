/* test_selection.c: selection and its assignments, held to item-by-item definitions. */
#include "structure/selection.h"
#include "support.h"
#include "value/builder.h"

enum { TRIALS = 2000, LONGEST = 1500 };

/* Rank 1 to 3, with at most one long axis. */
static Cell random_subject(void)
{
    Shape shape = {1 + (int)random_below(3)};

    for (int k = 0; k < shape.rank; k++)
        shape.axis[k] = random_below(20) ? 1 + random_below(random_below(3) ? 4 : 18) : 0;
    shape.axis[random_below(shape.rank)] = random_length(LONGEST >> 2 * (shape.rank - 1));
    return random_array(random_below(RPT_COUNT), &shape);
}

/* Integers in any numeric type that holds them. */
static Cell stored_anyhow(const int64_t *items, const Shape *shape)
{
    Cell z = vector_of_integers(engine, items, shape_count(shape));
    if (random_below(3) == 0)
        z = array_converted(engine, z, type_wider(cell_view(&z).type, random_below(RPT_COMPLEX)));
    return array_reshaped(engine, z, shape);
}

/* Counts up to `most`, at a random density. Returns their sum. */
static size_t random_counts(int64_t *counts, size_t n, size_t most)
{
    static const size_t per_thousand[] = {0, 5, 30, 100, 300, 500, 700, 990, 1000};
    size_t density = per_thousand[random_below(COUNT_OF(per_thousand))];
    size_t total = 0;

    for (size_t i = 0; i < n; i++)
        total += counts[i] = random_below(1000) < density ? 1 + random_below(most) : 0;
    return total;
}

/* Place i of the axis gets cell from[i] of b, or fill items where that is negative. */
static Cell rearranged(const Cell *array, int axis, const int64_t *from, size_t n)
{
    View b = cell_view(array);
    Shape shape = shape_of(&b);
    size_t inner = view_product(&b, axis + 1, b.rank);
    shape.axis[axis] = n;
    if (shape_count(&shape) == 0)
        return empty_like(engine, &shape, &b);

    BUILDER builder = builder_growing(engine, RPT_CELLS);
    for (size_t i = 0; i < shape_count(&shape); i++) {
        int64_t cell = from[i / inner % n];
        size_t at = (i / inner / n * b.shape[axis] + (cell < 0 ? 0 : cell)) * inner + i % inner;
        OWNED Cell item = b.count ? view_item(engine, &b, at) : prototype_of(engine, &b);
        builder_add(&builder, cell < 0 ? type_of_item(engine, &item) : cell_move(&item));
    }
    return builder_finish(&builder, &shape);
}

START_TEST(replicate_repeats_cells)
{
    static int64_t chosen[LONGEST], counts[2 * LONGEST], from[400 * LONGEST];

    for (int trial = 0; trial < TRIALS; trial++) {
        OWNED Cell b = random_subject();
        View items = cell_view(&b);
        int axis = (int)random_below(items.rank);
        size_t length = items.shape[axis];
        size_t most = random_below(2) ? 1 : 1 + random_below(items.count < 200 ? 200 : 6);
        bool single = random_below(5) == 0;
        bool gaps = random_below(6) == 0 && length > 1 && !single;
        size_t n = 0, total = 0;

        random_counts(chosen, length, most);
        for (size_t i = 0; i < length; i++) {
            if (gaps && random_below(2))
                for (int64_t k = counts[n++] = -1 - (int64_t)random_below(3); k < 0; k++)
                    from[total++] = -1;
            for (int64_t k = counts[n++] = chosen[single ? 0 : i]; k > 0; k--)
                from[total++] = i;
        }
        Cell a = stored_anyhow(counts, &(Shape){!(single && n), {n}});
        engine->io = (int)random_below(2);
        Cell given = cell_integer(axis + engine->io);
        assert_same(replicate(engine, &given, a, cell_share(&b)),
                    rearranged(&b, axis, from, total));
    }
}
END_TEST

START_TEST(expand_leaves_gaps)
{
    static int64_t mask[8 * LONGEST], from[8 * LONGEST];

    for (int trial = 0; trial < TRIALS / 2; trial++) {
        OWNED Cell b = random_subject();
        View items = cell_view(&b);
        int axis = (int)random_below(items.rank);
        size_t gaps = random_below(6), n = 0;

        for (size_t i = 0; i <= items.shape[axis]; i++) {
            for (size_t k = random_below(gaps + 1); k--; from[n++] = -1)
                mask[n] = 0;
            mask[n] = 1;
            from[n++] = i;
        }
        Cell given = cell_integer(axis + 1);
        n--;
        assert_same(expand(engine, &given, stored_anyhow(mask, &(Shape){1, {n}}), cell_share(&b)),
                    rearranged(&b, axis, from, n));
    }
}
END_TEST

START_TEST(where_lists_positions)
{
    static int64_t counts[40000], positions[3 * 40000];

    for (int trial = 0; trial < TRIALS / 4; trial++) {
        size_t n = trial % 50 ? random_length(LONGEST) : COUNT_OF(counts) - random_below(64);
        size_t total = 0;
        engine->io = (int)random_below(2);
        random_counts(counts, n, random_below(3) ? 1 : 3);
        for (size_t i = 0; i < n; i++)
            for (int64_t k = 0; k < counts[i]; k++)
                positions[total++] = (int64_t)i + engine->io;
        assert_same(where(engine, stored_anyhow(counts, &(Shape){1, {n}})),
                    vector_of_integers(engine, positions, total));
    }
}
END_TEST

typedef struct {
    Cell indices[3];
    Shape shape;
    size_t count, positions[40 * LONGEST];
} Choice;

static void choose(Choice *choice, const View *b)
{
    int64_t rows[LONGEST + 1];
    size_t room = COUNT_OF(choice->positions);

    for (int k = 0; k < b->rank; k++)
        room /= max_size(b->shape[k], 1);
    choice->shape.rank = 0;
    choice->count = 1;
    choice->positions[0] = 0;
    for (int k = 0; k < b->rank; k++) {
        size_t length = b->shape[k];
        bool elided = length == 0 || random_below(3) == 0;
        size_t longest = min_size(LONGEST, length * room);
        Shape shape = {elided || !longest || random_below(4),
                       {elided ? length : random_length(longest)}};
        size_t n = shape_count(&shape);
        size_t reach = random_below(2) ? length : 1 + random_below(length + !length);
        room = n > length ? room * length / n : room;
        for (size_t i = 0; i < n; i++)
            rows[i] = (int64_t)(elided ? i : random_below(reach)) + engine->io;
        choice->indices[k] = elided ? cell_none() : stored_anyhow(rows, &shape);
        shape_append(&choice->shape, shape.axis, shape.rank);
        for (size_t i = choice->count *= n; i--;)
            choice->positions[i] = choice->positions[i / n] * length + rows[i % n] - engine->io;
    }
}

static Cell copy_of(const Cell *array)
{
    Cell z = cell_share(array);
    array_make_writable(engine, &z, cell_view(&z).type);
    return z;
}

START_TEST(indexing_reads_and_writes_positions)
{
    static Choice choice;

    for (int trial = 0; trial < TRIALS / 2; trial++) {
        OWNED Cell b = random_subject();
        View items = cell_view(&b);
        engine->io = (int)random_below(2);
        choose(&choice, &items);

        BUILDER builder = builder_growing(engine, RPT_CELLS);
        for (size_t i = 0; i < choice.count; i++)
            builder_add(&builder, view_item(engine, &items, choice.positions[i]));
        assert_same(index_array(engine, &b, choice.indices, items.rank),
                    choice.count ? builder_finish(&builder, &choice.shape)
                                 : empty_like(engine, &choice.shape, &items));

        OWNED Cell source = random_array(random_below(2) ? items.type : random_below(RPT_COUNT),
                                         random_below(3) ? &choice.shape : &(Shape){0});
        View given = cell_view(&source);
        Cell expected = array_converted(engine, copy_of(&b), RPT_CELLS);
        Cell actual = random_below(2) ? cell_share(&b) : copy_of(&b);
        for (size_t i = 0; i < choice.count; i++)
            array_set(engine, &expected, choice.positions[i],
                      view_item(engine, &given, i % given.count));
        assert_same(index_assign(engine, &actual, choice.indices, items.rank, &source),
                    cell_none());
        assert_same(actual, expected);
        cells_drop(choice.indices, items.rank);
    }
}
END_TEST

START_TEST(a_bad_index_is_found_anywhere)
{
    int64_t rows[LONGEST];

    for (int trial = 0; trial < TRIALS / 2; trial++) {
        size_t length = 1 + random_length(300), n = 1 + random_length(LONGEST - 1);
        Cell b = random_vector(random_below(RPT_COUNT), length);
        Cell before = copy_of(&b);
        const int64_t bad[] = {0, -1, length + 1, length + 256, -127, 1 + (1LL << 32), INT64_MIN};
        for (size_t i = 0; i < n; i++)
            rows[i] = 1 + (int64_t)random_below(length);
        rows[random_below(n)] = bad[random_below(COUNT_OF(bad))];
        OWNED Cell index = vector_of_integers(engine, rows, n);
        OWNED Cell item = random_item(RPT_CELLS);
        OWNED Cell source = cell_is_simple_scalar(&item) ? cell_share(&item) : cell_integer(7);

        assert_same(index_array(engine, &b, &index, 1), cell_error(INDEX_ERROR));
        assert_same(index_assign(engine, &b, &index, 1, &source), cell_error(INDEX_ERROR));
        assert_same(b, before);
    }
}
END_TEST

START_TEST(mask_assignment_blends)
{
    int64_t bits[LONGEST];

    for (int trial = 0; trial < TRIALS / 2; trial++) {
        Shape shape = {1, {1 + random_length(LONGEST - 1)}};
        RavelType type = random_below(RPT_COUNT);
        OWNED Cell b = random_array(type, &shape);
        OWNED Cell source = random_array(random_below(4) ? type : random_below(RPT_COUNT),
                                         random_below(3) ? &shape : &(Shape){0});
        View given = cell_view(&source);
        random_counts(bits, shape.axis[0], 1);
        OWNED Cell mask = vector_of_integers(engine, bits, shape.axis[0]);
        Cell expected = array_converted(engine, copy_of(&b), RPT_CELLS);
        Cell actual = random_below(2) ? cell_share(&b) : copy_of(&b);

        for (size_t i = 0; i < shape.axis[0]; i++)
            if (bits[i])
                array_set(engine, &expected, i, view_item(engine, &given, i % given.count));
        assert_same(mask_assign(engine, &actual, &mask, &source), cell_none());
        assert_same(actual, expected);
    }
}
END_TEST

START_TEST(an_array_can_be_assigned_into_itself)
{
    Cell v = vector_of_integers(engine, (int64_t[]){3, 1, 2}, 3);
    Cell path = cell_integer(2);

    assert_same(index_assign(engine, &v, &v, 1, &v), cell_none());
    OWNED Cell sorted = vector_of_integers(engine, (int64_t[]){1, 2, 3}, 3);
    assert_same(copy_of(&v), cell_share(&sorted));
    assert_same(pick_assign(engine, &v, &path, &v), cell_none());
    assert_same(v, VECTOR_OF(engine, cell_integer(1), cell_share(&sorted), cell_integer(3)));
}
END_TEST

START_TEST(a_failed_allocation_changes_nothing)
{
    static Choice choice;

    for (int trial = 0; trial < TRIALS / 4; trial++) {
        Shape shape = {1 + (int)random_below(2), {1 + random_below(5), 1 + random_below(5)}};
        OWNED Cell b = random_array(random_below(RPT_COUNT), &shape);
        View items = cell_view(&b);
        choose(&choice, &items);
        OWNED Cell source = random_array(random_below(RPT_COUNT), &choice.shape);
        Cell place = cell_share(&b);

        engine->heap.fail_countdown = 1 + random_below(4);
        Cell outcome = index_assign(engine, &place, choice.indices, items.rank, &source);
        engine->heap.fail_countdown = 0;
        if (cell_failed(&outcome))
            ck_assert(cell_error_of(&outcome) == WS_FULL && same_value(&place, &b));
        cell_drop(place);
        cells_drop(choice.indices, items.rank);
    }
}
END_TEST

SUITE(selection)
{
    add_test_on_each_set(tests, replicate_repeats_cells);
    add_test_on_each_set(tests, expand_leaves_gaps);
    add_test_on_each_set(tests, where_lists_positions);
    add_test_on_each_set(tests, indexing_reads_and_writes_positions);
    add_test_on_each_set(tests, a_bad_index_is_found_anywhere);
    add_test_on_each_set(tests, mask_assignment_blends);
    tcase_add_test(tests, an_array_can_be_assigned_into_itself);
    tcase_add_test(tests, a_failed_allocation_changes_nothing);
}
