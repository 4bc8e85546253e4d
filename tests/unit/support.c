/* support.c: the unit tests' main program and helpers. */
#include "value/pieces.h"
#include "support.h"

#include <stdlib.h>

static Engine the_engine;
Engine *engine = &the_engine;

static SRunner *runner;
static uint64_t random_state;

static void set_up(void)
{
    const char *seed = getenv("APL_TEST_SEED");
    random_state = seed ? strtoull(seed, NULL, 10) : 1;
    engine_init(engine);
}

static void tear_down(void)
{
    ck_assert_msg(engine->heap.used == 0, "%zu bytes were never released", engine->heap.used);
    engine_destroy(engine);
}

static void use_portable(void)
{
    kernel_set = wide_kernel_set = KERNELS_PORTABLE;
}

static void use_avx2(void)
{
    kernel_set = wide_kernel_set = KERNELS_AVX2;
}

static void use_avx512(void)
{
    kernel_set = wide_kernel_set = KERNELS_AVX512;
}

static void use_vbmi(void)
{
    kernel_set = wide_kernel_set = KERNELS_VBMI;
}

/* As in the program: the set that APL_KERNELS names, or else the best. */
static void use_usual(void)
{
    ck_assert(kernel_set_choose(getenv("APL_KERNELS")));
}

/* Of the suite that is being registered. CK_RUN_CASE chooses among them by the name of the set. */
static TCase *cases_by_set[KERNEL_SET_COUNT];

static TCase *add_case(Suite *suite, const char *name, SFun choose_kernels)
{
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, choose_kernels, NULL);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, 600);
    suite_add_tcase(suite, tests);
    return tests;
}

void register_suite(const char *name, void (*add_tests)(TCase *tests))
{
    static const SFun choosers[] = {use_portable, use_avx2, use_avx512, use_vbmi};
    Suite *suite = suite_create(name);

    for (int set = 0; set < KERNEL_SET_COUNT; set++)
        cases_by_set[set] = add_case(suite, kernel_set_name(set), choosers[set]);
    add_tests(add_case(suite, "any", use_usual));
    if (!runner)
        runner = srunner_create(NULL);
    srunner_add_suite(runner, suite);
}

void add_test_on_each_set(TCase *tests, const TTest *test)
{
    const char *only = getenv("APL_KERNELS");

    (void)tests;
#ifdef __x86_64__
    __builtin_cpu_init(); /* Suites are registered before main. */
#endif
    for (int set = 0; set < KERNEL_SET_COUNT; set++)
        if (kernel_set_available(set) && (!only || strcmp(only, kernel_set_name(set)) == 0))
            tcase_add_test(cases_by_set[set], test);
}

int main(void)
{
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* SplitMix64. */
uint64_t random_word(void)
{
    uint64_t word = random_state += 0x9E3779B97F4A7C15;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
    word = (word ^ word >> 27) * 0x94D049BB133111EB;
    return word ^ word >> 31;
}

size_t random_below(size_t bound)
{
    return random_word() % bound;
}

/* Kernels go wrong at the ends of registers and words, so the length is within 1 of a power of two,
 * or of twice or three times one. */
size_t random_length(size_t longest)
{
    size_t bits_in_longest = 64 - __builtin_clzll(longest | 1);
    size_t multiple = 1 + random_below(3);
    size_t boundary = multiple << random_below(bits_in_longest + 1);

    return (boundary + random_below(3) - 1) % (longest + 1);
}

/* A quarter are at the limits of the width, a quarter are of any size, and the rest are tiny. */
static int64_t random_integer(int bits)
{
    int64_t highest = INT64_MAX >> (64 - bits);

    switch (random_below(8)) {
    case 0:
        return highest - (int64_t)random_below(2);
    case 1:
        return -highest - (int64_t)random_below(2);
    case 2:
    case 3:
        return (int64_t)random_word() >> (64 - bits + random_below(bits));
    default:
        return (int64_t)random_below(9) - 4;
    }
}

/* Eighths, so that most sums of them are exact in any order. */
static double random_real(void)
{
    return (double)random_integer(random_below(2) ? 8 : 40) / (double)(1 << random_below(4));
}

/* Mostly a to e, so that searches find something; else one of the last five of the type. */
static uint32_t random_character(RavelType type)
{
    static const uint32_t highest_code[] = {
        [RPT_UNICODE8] = 0xFF, [RPT_UNICODE16] = 0xFFFF, [RPT_UNICODE32] = 0x10FFFF};
    uint32_t last = random_below(4) ? 'e' : highest_code[type];

    return last - (uint32_t)random_below(5);
}

static RavelType random_packed_type(void)
{
    return (RavelType)random_below(RPT_CELLS);
}

Cell random_item(RavelType type)
{
    if (type == RPT_BOOL)
        return cell_integer((int64_t)random_below(2));
    if (type_is_integer(type))
        return cell_integer(random_integer(8 * (int)type_bytes(type)));
    if (type == RPT_FLOAT64)
        return cell_float(random_real());
    if (type == RPT_COMPLEX)
        return cell_complex(engine, CMPLX(random_real(), random_real()));
    if (type_is_character(type))
        return cell_character(random_character(type));
    if (random_below(2))
        return random_item(random_packed_type());

    OWNED Cell vector =
        random_vector(random_below(2) ? RPT_UNICODE8 : random_packed_type(), random_below(20));
    /* Slicing gives short text the form that needs no allocation, and cutting gives a piece. */
    View items = cell_view(&vector);
    Cell piece = cell_none();
    if (items.count % 2) {
        pieces_cut(engine, &piece, &items, &(uint32_t){items.count}, 0, 1);
        return piece;
    }
    return vector_slice(engine, &items, 0, items.count);
}

Cell random_array(RavelType type, const Shape *shape)
{
    Cell z = array_new(engine, type, shape);
    ck_assert(!cell_failed(&z));
    for (size_t i = 0; i < shape_count(shape); i++)
        ravel_store(ravel_to_fill(&z), type, i, random_item(type));
    return shape->rank ? z : array_done(engine, z);
}

Cell random_vector(RavelType type, size_t n)
{
    return random_array(type, &(Shape){1, {n}});
}

static bool same_scalar(const Cell *a, const Cell *b)
{
    if (cell_is_number(a) && cell_is_number(b) && !(cell_is_integer(a) && cell_is_integer(b)))
        return cell_complex_of(a) == cell_complex_of(b);
    return cell_identical(a, b);
}

/* The bits after the last item of a Boolean array must be zero. */
static bool tail_is_clear(const View *view)
{
    return view->type != RPT_BOOL || view->count % 64 == 0 ||
           ((const uint64_t *)view->ravel)[view->count / 64] >> view->count % 64 == 0;
}

bool same_value(const Cell *a, const Cell *b)
{
    if (cell_failed(a) || cell_failed(b) || cell_is_none(a) || cell_is_none(b))
        return cell_identical(a, b);
    if (cell_is_simple_scalar(a) || cell_is_simple_scalar(b))
        return same_scalar(a, b);

    View left = cell_view(a);
    View right = cell_view(b);
    if (!same_shape(&left, &right) || !tail_is_clear(&left) || !tail_is_clear(&right))
        return false;
    /* Empty arrays are compared once, by their prototypes. */
    for (size_t i = 0; i < max_size(left.count, 1); i++) {
        OWNED Cell x = left.count ? view_item(engine, &left, i) : prototype_of(engine, &left);
        OWNED Cell y = left.count ? view_item(engine, &right, i) : prototype_of(engine, &right);
        if (!same_value(&x, &y))
            return false;
    }
    return true;
}

static const char *outcome_name(const Cell *cell)
{
    return cell_failed(cell) ? error_class(cell_error_of(cell))->text : "a value";
}

void assert_same_at(const char *file, int line, Cell actual, Cell expected)
{
    if (!same_value(&actual, &expected))
        ck_abort_msg("%s:%d: got %s, which differs from %s", file, line, outcome_name(&actual),
                     outcome_name(&expected));
    cell_drop(actual);
    cell_drop(expected);
}
