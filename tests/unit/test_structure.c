/* test_structure.c: the structural functions against definitions that fetch one item at a time. */
#include "support.h"

#include "structure/structure.h"
#include "value/builder.h"

enum { ROUNDS = 500 };

/* The arguments of one trial. Each definition uses those that it needs. */
typedef struct {
    View a, b;
    int axis, axes[MAX_RANK];
    int64_t amount[MAX_RANK];
    size_t count;
} Trial;

/* The item of the result at an index, which the definition may overwrite. */
typedef Cell Definition(const Trial *trial, size_t *index);

static Cell defined(const Shape *shape, const Trial *trial, Definition *item_of)
{
    size_t count = shape_count(shape);
    if (count == 0)
        return empty_like(engine, shape, &trial->b);

    Cell z = array_new(engine, RPT_CELLS, shape);
    for (size_t i = 0; i < count; i++) {
        size_t index[MAX_RANK];
        for (size_t k = shape->rank, rest = i; k-- > 0; rest /= shape->axis[k])
            index[k] = rest % shape->axis[k];
        ravel_store(ravel_to_fill(&z), RPT_CELLS, i, item_of(trial, index));
    }
    return shape->rank ? z : array_done(engine, z);
}

/* The item at an index, or the fill if the index is outside the array. */
static Cell item_at(const View *b, const size_t *index)
{
    size_t at = 0;
    for (int k = 0; k < b->rank; k++) {
        if (index[k] >= b->shape[k])
            return prototype_of(engine, b);
        at = at * b->shape[k] + index[k];
    }
    return view_item(engine, b, at);
}

static RavelType any_type(void)
{
    return random_below(4) ? random_below(RPT_COUNT) : RPT_BOOL;
}

/* Rows of every size, many short ones as often as a few long ones. */
static Shape any_shape(void)
{
    Shape shape = {1 + (int)random_below(random_below(2) ? 2 : 4)};
    size_t room = random_below(16) ? 1500 : 20000;
    int start = (int)random_below(shape.rank);

    for (int i = 0; i < shape.rank; i++) {
        bool takes_all_room = i + 1 == shape.rank && random_below(2);
        size_t length = room;
        if (!takes_all_room)
            length = random_below(2) ? 1 + random_below(min_size(room, 20))
                                     : random_length(min_size(room, 300));
        shape.axis[(start + i) % shape.rank] = length;
        room /= max_size(length, 1);
    }
    return shape;
}

static Cell any_array(Trial *trial, Shape *shape)
{
    *shape = any_shape();
    Cell b = random_array(any_type(), shape);
    trial->b = cell_view(&b);
    trial->axis = (int)random_below(shape->rank);
    return b;
}

static Cell axis_of(const Trial *trial)
{
    return cell_integer(trial->axis + engine->io);
}

static Cell integers(const int64_t *items, int n)
{
    return vector_of_integers(engine, items, n);
}

static Shape without_axis(Shape shape, int k)
{
    for (shape.rank--; k < shape.rank; k++)
        shape.axis[k] = shape.axis[k + 1];
    return shape;
}

static Cell reversed_item(const Trial *trial, size_t *index)
{
    index[trial->axis] = trial->b.shape[trial->axis] - 1 - index[trial->axis];
    return item_at(&trial->b, index);
}

static Cell rotated_item(const Trial *trial, size_t *index)
{
    int64_t length = (int64_t)trial->b.shape[trial->axis];
    size_t row = 0;

    for (int k = 0; trial->a.rank && k < trial->b.rank; k++)
        row = k == trial->axis ? row : row * trial->b.shape[k] + index[k];
    index[trial->axis] += view_integer(&trial->a, row) % length + length;
    index[trial->axis] %= length;
    return item_at(&trial->b, index);
}

START_TEST(reverse_and_rotate_along_any_axis)
{
    for (int round = 0; round < ROUNDS; round++) {
        Trial trial;
        Shape shape;
        OWNED Cell b = any_array(&trial, &shape);
        Cell axis = axis_of(&trial);
        assert_same(reverse(engine, &axis, cell_share(&b)), defined(&shape, &trial, reversed_item));

        Shape rows = random_below(3) ? (Shape){0} : without_axis(shape, trial.axis);
        OWNED Cell a = random_array(random_below(RPT_FLOAT64), &rows);
        trial.a = cell_view(&a);
        assert_same(rotate(engine, &axis, cell_share(&a), cell_share(&b)),
                    defined(&shape, &trial, rotated_item));
    }
}
END_TEST

static Cell transposed_item(const Trial *trial, size_t *index)
{
    size_t source[MAX_RANK];
    for (int k = 0; k < trial->b.rank; k++)
        source[k] = index[trial->axes[k]];
    return item_at(&trial->b, source);
}

START_TEST(transpose_by_any_order_or_diagonal)
{
    for (int round = 0; round < 2 * ROUNDS; round++) {
        Trial trial;
        Shape shape;
        OWNED Cell b = any_array(&trial, &shape);
        int rank = shape.rank;

        shape.rank -= rank > 1 && random_below(5) == 0;
        for (int k = 0; k < rank; k++) {
            int other = (int)random_below(k + 1);
            trial.axes[k] = k == other ? 0 : trial.axes[other];
            trial.axes[other] = k % shape.rank;
            shape.axis[k] = SIZE_MAX;
        }
        for (int k = 0; k < rank; k++) {
            trial.amount[k] = trial.axes[k] + engine->io;
            shape.axis[trial.axes[k]] = min_size(shape.axis[trial.axes[k]], trial.b.shape[k]);
        }
        assert_same(transpose_by(engine, integers(trial.amount, rank), cell_share(&b)),
                    defined(&shape, &trial, transposed_item));
    }
}
END_TEST

static Cell window_item(const Trial *trial, size_t *index)
{
    for (int k = 0; k < trial->b.rank; k++)
        index[k] += trial->amount[k];
    return item_at(&trial->b, index);
}

START_TEST(take_and_drop_cut_a_window)
{
    for (int round = 0; round < 2 * ROUNDS; round++) {
        Trial trial;
        Shape shape;
        OWNED Cell b = any_array(&trial, &shape);
        bool dropping = round % 2;
        int64_t amounts[MAX_RANK];

        for (int k = 0; k < shape.rank; k++) {
            size_t length = shape.axis[k];
            size_t size = random_below(2) ? random_below(length * 3 / 2 + 2) : !dropping * length;
            bool back = random_below(2);
            amounts[k] = back ? -(int64_t)size : (int64_t)size;
            shape.axis[k] = dropping ? length - min_size(size, length) : size;
            trial.amount[k] = back == dropping ? 0 : (int64_t)(length - shape.axis[k]);
        }
        Cell expected = defined(&shape, &trial, window_item);
        assert_same(
            (dropping ? drop : take)(engine, NULL, integers(amounts, shape.rank), cell_move(&b)),
            expected);
    }
}
END_TEST

/* `count` is the length of a along the axis. */
static Cell joined_item(const Trial *trial, size_t *index)
{
    const View *side = index[trial->axis] < trial->count ? &trial->a : &trial->b;

    if (side == &trial->b)
        index[trial->axis] -= trial->count;
    if (side->rank < trial->axes[0])
        memmove(index + trial->axis, index + trial->axis + 1, 4 * sizeof *index);
    return item_at(side, index);
}

/* A scalar, a slab that lacks the axis, or an array of full rank. */
static Cell any_side(RavelType type, Shape shape, int axis, size_t *length)
{
    int kind = (int)random_below(4);

    *length = shape.axis[axis] = kind < 2 ? 1 : random_below(shape.axis[axis] + 2);
    shape = kind == 0 ? (Shape){0} : kind == 1 ? without_axis(shape, axis) : shape;
    return random_array(type, &shape);
}

START_TEST(catenate_any_types_along_any_axis)
{
    for (int round = 0; round < 2 * ROUNDS; round++) {
        Trial trial;
        Shape shape;
        size_t length;
        OWNED Cell a = any_array(&trial, &shape);
        OWNED Cell b =
            any_side(round % 4 < 2 ? trial.b.type : any_type(), shape, trial.axis, &length);
        Cell axis = axis_of(&trial);

        trial.count = round % 2 ? length : shape.axis[trial.axis];
        trial.axes[0] = shape.rank;
        shape.axis[trial.axis] += length;
        Cell *left = round % 2 ? &b : &a, *right = round % 2 ? &a : &b;
        trial.a = cell_view(left);
        trial.b = cell_view(right);
        Cell expected = defined(&shape, &trial, joined_item);
        assert_same(catenate(engine, trial.axis == shape.rank - 1 ? NULL : &axis, cell_move(left),
                             cell_move(right)),
                    expected);
    }
}
END_TEST

static Cell repeated_item(const Trial *trial, size_t *index)
{
    if (trial->b.count == 0)
        return prototype_of(engine, &trial->b);
    return view_item(engine, &trial->b, *index % trial->b.count);
}

START_TEST(reshape_repeats_the_items)
{
    for (int round = 0; round < ROUNDS; round++) {
        OWNED Cell b = random_vector(any_type(), random_length(200));
        Trial trial = {.b = cell_view(&b)};
        Shape shape = {1, {random_length(round % 50 ? 1000 : 200000)}};
        Cell expected = defined(&shape, &trial, repeated_item);
        assert_same(reshape(engine, cell_integer((int64_t)shape.axis[0]), cell_move(&b)), expected);
    }
}
END_TEST

START_TEST(interval_counts_in_the_narrowest_type)
{
    for (int round = 0; round < 200; round++) {
        size_t n = random_length(40000);
        engine->io = round % 2;
        OWNED Cell z = interval(engine, cell_integer((int64_t)n));
        View items = cell_view(&z);
        size_t right = 0;
        for (size_t i = 0; i < n; i++)
            right += view_integer(&items, i) == (int64_t)i + engine->io;
        ck_assert(items.count == n && right == n);
        ck_assert(n == 0 || items.type == type_of_integer((int64_t)n - 1 + engine->io));
    }
}
END_TEST

START_TEST(partition_cuts_where_the_key_rises)
{
    for (int round = 0; round < ROUNDS; round++) {
        size_t n = 2 + random_length(1500), rarity = 1 + random_below(30);
        OWNED Cell b = random_vector(round % 3 ? RPT_UNICODE8 : any_type(), n);
        View items = cell_view(&b);
        int64_t keys[1503] = {1};
        BUILDER runs = builder_growing(engine, RPT_CELLS);

        for (size_t i = 1; i < n; i++)
            keys[i] = random_below(rarity) ? keys[i - 1] : (int64_t)random_below(2 + round % 2);
        for (size_t i = 1, start = 0; i <= n; i++) {
            if (keys[i - 1] && (keys[i] == 0 || keys[i] > keys[i - 1]))
                builder_add(&runs, vector_slice(engine, &items, start, i - start));
            start = keys[i] > keys[i - 1] ? i : start;
        }
        assert_same(partition(engine, NULL, integers(keys, (int)n), cell_share(&b)),
                    builder_finish(&runs, NULL));
    }
}
END_TEST

static void add_leaves(RavelBuilder *leaves, Cell given)
{
    OWNED Cell b = given;
    View items = cell_view(&b);

    if (cell_is_simple_scalar(&b))
        builder_add(leaves, cell_move(&b));
    else
        for (size_t i = 0; i < items.count; i++)
            add_leaves(leaves, view_item(engine, &items, i));
}

static Cell mixed_item(const Trial *trial, size_t *index)
{
    View item = cell_view(&view_cells(&trial->b)[index[0]]);
    return item_at(&item, index + 1);
}

/* Items of one rank and of two types; `shape` gets the least shape that holds them all. */
static Cell ragged_items(Shape *shape)
{
    RavelType types[] = {any_type(), any_type(), RPT_UNICODE8};
    size_t choice = random_below(3);

    *shape = (Shape){2 + (int)random_below(2), {1 + random_below(30), 1, 1}};
    Cell z = vector_new(engine, RPT_CELLS, shape->axis[0]);
    for (size_t i = 0; i < shape->axis[0]; i++) {
        Shape own = {shape->rank - 1, {random_below(20) + !i, random_below(5) + !i}};
        OWNED Cell item = random_array(types[choice ? choice : random_below(2)], &own);
        View items = cell_view(&item);
        ravel_store(ravel_to_fill(&z), RPT_CELLS, i, array_slice(engine, &items, 0, &own));
        for (int k = 0; k < own.rank; k++)
            shape->axis[k + 1] = max_size(shape->axis[k + 1], own.axis[k]);
    }
    return z;
}

START_TEST(disclose_pads_and_enlist_flattens)
{
    for (int round = 0; round < ROUNDS; round++) {
        Shape shape;
        OWNED Cell b = ragged_items(&shape);
        BUILDER leaves = builder_growing(engine, RPT_CELLS);

        assert_same(disclose(engine, NULL, cell_share(&b)),
                    defined(&shape, &(Trial){.b = cell_view(&b)}, mixed_item));
        add_leaves(&leaves, cell_share(&b));
        assert_same(enlist(engine, cell_share(&b)), builder_finish(&leaves, NULL));
    }
}
END_TEST

START_TEST(disclose_undoes_enclose_along_an_axis)
{
    for (int round = 0; round < ROUNDS; round++) {
        Trial trial;
        Shape shape;
        OWNED Cell b = any_array(&trial, &shape);
        Cell axis = axis_of(&trial);
        assert_same(disclose(engine, &axis, enclose(engine, &axis, cell_share(&b))),
                    cell_share(&b));
    }
}
END_TEST

START_TEST(short_text_is_cut_and_joined_without_memory)
{
    OWNED Cell b = random_vector(RPT_UNICODE8, 15);
    View text = cell_view(&b);

    engine->heap.fail_countdown = 1;
    for (size_t n = 0; n <= 15; n++) {
        for (size_t k = 0; k <= n; k++) {
            Cell front =
                take(engine, NULL, cell_integer((int64_t)k), vector_slice(engine, &text, 0, n));
            Cell back =
                drop(engine, NULL, cell_integer((int64_t)k), vector_slice(engine, &text, 0, n));
            assert_same(back, vector_slice(engine, &text, k, n - k));
            assert_same(catenate(engine, NULL, front, back), vector_slice(engine, &text, 0, n));
        }
    }
    ck_assert(engine->heap.fail_countdown == 1);
}
END_TEST

/* One of several functions that allocate more than once, applied to a matrix. */
static Cell apply_one(int which, const Cell *b)
{
    Cell axis = cell_integer(1);
    View items = cell_view(b);
    int64_t keys[] = {1, 2, 0, 1};

    switch (which) {
    case 0:
        return catenate(engine, NULL, cell_character('a'), cell_share(b));
    case 1:
        return take(engine, &axis, cell_integer(-6), cell_share(b));
    case 2:
        return enclose(engine, &axis, cell_share(b));
    case 3:
        return disclose(engine, NULL, cell_share(b));
    case 4:
        return enlist(engine, cell_share(b));
    case 5:
        return reshape(engine, cell_integer(300), cell_share(b));
    case 6:
        return catenate_first(engine, NULL, cell_share(b), cell_character('a'));
    default: {
        Cell a = integers(keys, (int)items.shape[0]);
        TRY(a);
        return (which == 7 ? partition : rotate)(engine, &axis, a, cell_share(b));
    }
    }
}

START_TEST(any_allocation_may_fail)
{
    for (int round = 0; round < 9 * 40; round++) {
        OWNED Cell b = random_array(round % 2 ? RPT_CELLS : any_type(), &(Shape){2, {4, 4}});
        OWNED Cell expected = apply_one(round % 9, &b);

        for (size_t failing = 1;; failing++) {
            engine->heap.fail_countdown = failing;
            OWNED Cell z = apply_one(round % 9, &b);
            bool reached = engine->heap.fail_countdown == 0;
            engine->heap.fail_countdown = 0;
            ck_assert(cell_failed(&z) ? reached && cell_error_of(&z) == WS_FULL
                                      : same_value(&z, &expected));
            if (!reached)
                break;
        }
    }
}
END_TEST

SUITE(structure)
{
    add_test_on_each_set(tests, reverse_and_rotate_along_any_axis);
    add_test_on_each_set(tests, transpose_by_any_order_or_diagonal);
    add_test_on_each_set(tests, take_and_drop_cut_a_window);
    add_test_on_each_set(tests, catenate_any_types_along_any_axis);
    add_test_on_each_set(tests, reshape_repeats_the_items);
    add_test_on_each_set(tests, interval_counts_in_the_narrowest_type);
    add_test_on_each_set(tests, partition_cuts_where_the_key_rises);
    add_test_on_each_set(tests, disclose_pads_and_enlist_flattens);
    tcase_add_test(tests, disclose_undoes_enclose_along_an_axis);
    tcase_add_test(tests, any_allocation_may_fail);
    tcase_add_test(tests, short_text_is_cut_and_joined_without_memory);
}
