/* test_chain.c: holds random chains of scalar functions, open and closed, to the plain path. */
#include "fold/closed_chain.h"
#include "operator/operator.h"
#include "structure/selection.h"
#include "support.h"

enum { ROUNDS = 1500, MOST_LEAVES = 6 };

typedef struct {
    ChainStep steps[CHAIN_STEPS];
    Cell leaves[MOST_LEAVES];
    int leaf_count;
    Chain chain;
} Expression;

static void expression_release(Expression *expression)
{
    cells_drop(expression->leaves, expression->leaf_count);
}
#define EXPRESSION __attribute__((cleanup(expression_release))) Expression

/* Small numbers, now and then with one of any size somewhere among them. */
static Cell random_leaf(const Shape *shape)
{
    RavelType type = random_below(random_below(8) ? RPT_COMPLEX : RPT_COUNT);
    if (random_below(3) == 0)
        return random_below(2) ? cell_integer((int64_t)random_below(4)) : random_item(type);
    if (type == RPT_BOOL || !type_is_real(type))
        return random_array(type, shape);

    Cell z = array_new(engine, type, shape);
    size_t count = shape_count(shape);
    double unit = type == RPT_FLOAT64 ? 0.1 : 1;
    for (size_t i = 0; i < count; i++) {
        int64_t small = 1 + (int64_t)(random_word() % 8);
        ravel_store(ravel_to_fill(&z), type, i,
                    unit == 1 ? cell_integer(small) : cell_float(unit * (double)small));
    }
    if (random_below(2))
        ravel_store(ravel_to_fill(&z), type, random_below(count), random_item(type));
    return z;
}

static const ScalarFunction *random_function(bool dyadic)
{
    for (;;) {
        const ScalarFunction *function =
            &scalar_functions[random_below(random_below(4) ? SCALAR_POWER : SCALAR_COUNT)];
        if (function->id != SCALAR_BINOMIAL && (dyadic ? !!function->dyadic : !!function->monadic))
            return function;
    }
}

/* Adds the steps of a random tree, and gives its value by the plain path. */
static Cell grow(Expression *expression, const Shape *shape, size_t leaves)
{
    ChainStep step = {NULL, leaves > 1, NULL};
    Cell z;

    if (leaves == 1 && (random_below(4) || expression->chain.count > CHAIN_STEPS / 2)) {
        step.leaf = &expression->leaves[expression->leaf_count];
        expression->leaves[expression->leaf_count++] = random_leaf(shape);
        z = cell_share(step.leaf);
    } else {
        size_t on_left = step.dyadic ? 1 + random_below(leaves - 1) : 0;
        OWNED Cell b = grow(expression, shape, leaves - on_left);
        OWNED Cell a = on_left ? grow(expression, shape, on_left) : cell_none();
        step.function = random_function(step.dyadic);
        if (cell_failed(&a) || cell_failed(&b))
            z = cell_failed(&b) ? b : a;
        else if (step.dyadic)
            z = eval_VV(engine, step.function, cell_move(&a), cell_move(&b));
        else
            z = eval_V(engine, step.function, cell_move(&b));
    }
    expression->steps[expression->chain.count++] = step;
    expression->chain.steps = expression->steps;
    return z;
}

static Shape random_shape(size_t rank)
{
    static const size_t widths[] = {1, 3, 64, 100, 700, 1500};
    size_t count = 2 + random_below(random_below(4) ? 1500 : 20000);
    size_t width = widths[random_below(COUNT_OF(widths))];
    return rank == 1   ? (Shape){1, {count}}
           : rank == 2 ? (Shape){2, {count / width + 2, width}}
                       : (Shape){3, {count / width / 2 + 1, 2, width}};
}

/* Takes both. Gives 1 if the chain did not decline. */
static int check_fused(Cell fused, Cell plain)
{
    ck_assert(!cell_failed(&fused));
    if (cell_is_none(&fused)) {
        cell_drop(plain);
        return 0;
    }
    assert_same(fused, plain);
    return 1;
}

START_TEST(chains_follow_the_plain_path)
{
    int fused = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Shape shape = random_shape(1 + random_below(3));
        EXPRESSION b = {0};
        Cell plain = grow(&b, &shape, 1 + random_below(MOST_LEAVES));
        fused += check_fused(chain_evaluate(engine, &b.chain), plain);
    }
    ck_assert_int_gt(fused, ROUNDS / 3);
}
END_TEST

START_TEST(reductions_follow_the_plain_path)
{
    int fused = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Shape shape = random_shape(1 + random_below(3));
        EXPRESSION b = {0};
        Cell plain = grow(&b, &shape, 2 + random_below(2));
        Primitive primitive =
            primitive_table[random_below(2) ? SCALAR_ADD : random_function(true)->id];
        Function f = function_of_primitive(&primitive);
        bool first_axis = random_below(2);
        if (!cell_failed(&plain))
            plain = reduce(engine, &f, NULL, first_axis, plain);
        fused += check_fused(chain_reduce(engine, primitive.scalar, first_axis, &b.chain), plain);
    }
    ck_assert_int_gt(fused, ROUNDS / 4);
}
END_TEST

START_TEST(compressions_follow_the_plain_path)
{
    int fused = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Shape shape = random_shape(1);
        OWNED Cell mask = random_array(RPT_BOOL, &shape);
        EXPRESSION b = {0};
        Cell plain = grow(&b, &shape, 1 + random_below(3));
        if (!cell_failed(&plain))
            plain = replicate(engine, NULL, cell_share(&mask), plain);
        Chain a = {&(ChainStep){.leaf = &mask}, 1};
        fused += check_fused(chain_compress(engine, &a, &b.chain), plain);
    }
    ck_assert_int_gt(fused, ROUNDS / 3);
}
END_TEST

SUITE(chain)
{
    add_test_on_each_set(tests, chains_follow_the_plain_path);
    tcase_add_test(tests, reductions_follow_the_plain_path);
    tcase_add_test(tests, compressions_follow_the_plain_path);
}
