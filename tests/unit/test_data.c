/* test_data.c: namespaces against a plain model, and data that is written and read back. */
#include "trial.h"

#include <stdlib.h>

#include "codec/atoms.h"
#include "config.h"
#include "io/bytes.h"
#include "value/namespace.h"
#include "value/text.h"

/* Short, long and wide keys, which are stored in three ways. */
static Cell key_numbered(size_t number)
{
    static const char *const stems[] = {"k", "a key too long for its cell ", "ключ"};
    char text[64];

    snprintf(text, sizeof text, "%s%zu", stems[number % COUNT_OF(stems)], number);
    return namespace_key(engine, text_from_string(engine, text));
}

START_TEST(members_are_found_as_in_a_list)
{
    enum { KEYS = 40 };
    int64_t model[KEYS] = {0}; /* 0 where the key is absent. */
    OWNED Cell space = namespace_new(engine, cell_none());

    for (int64_t turn = 1; turn < 2000; turn++) {
        size_t number = random_below(turn % 500 < 250 ? KEYS : 6);
        OWNED Cell key = key_numbered(number);
        OWNED Cell sharer = namespace_like(engine, &space);
        size_t position = namespace_find(&space, &key);

        ck_assert_int_eq(position == NO_MEMBER ? 0
                                               : cell_integer_of(namespace_member(&space, &key)),
                         model[number]);
        model[number] = position != NO_MEMBER && random_below(2) ? 0 : turn;
        if (model[number])
            assert_same(namespace_set(engine, &space, &key, cell_integer(turn)), cell_none());
        else
            assert_same(namespace_remove(engine, &space, position), cell_none());
        ck_assert_uint_eq(namespace_find(&sharer, &key), position);
    }
}
END_TEST

enum { NODES = 12, LINKS = 2 };

static void mark_reachable(size_t links[NODES][LINKS], size_t node, bool *reached)
{
    if (reached[node])
        return;
    reached[node] = true;
    for (size_t k = 0; k < LINKS; k++)
        mark_reachable(links, links[node][k], reached);
}

static size_t count_namespaces(void)
{
    size_t count = 0;
    for (const Namespace *space = engine->heap.namespaces; space; space = space->next)
        count++;
    return count;
}

/* Each node holds one other directly and one inside an array. The array of node 0 is kept. */
START_TEST(collecting_keeps_exactly_what_is_reachable)
{
    for (int round = 0; round < 200; round++) {
        Cell nodes[NODES];
        size_t links[NODES][LINKS];
        bool reached[NODES] = {false};
        size_t alive = 0;

        for (size_t i = 0; i < NODES; i++)
            nodes[i] = namespace_new(engine, cell_none());
        for (size_t i = 0; i < NODES; i++) {
            links[i][0] = random_below(NODES);
            links[i][1] = random_below(NODES);
            namespace_set_named(engine, &nodes[i], "direct", cell_share(&nodes[links[i][0]]));
            namespace_set_named(
                engine, &nodes[i], "inside",
                VECTOR_OF(engine, cell_integer(1), cell_share(&nodes[links[i][1]])));
        }
        Cell kept = cell_share(&namespace_values(&nodes[0])[1]);
        cells_drop(nodes, NODES);
        mark_reachable(links, links[0][1], reached);
        for (size_t i = 0; i < NODES; i++)
            alive += reached[i];

        collect_cycles(engine);
        ck_assert_uint_eq(count_namespaces(), alive);
        cell_drop(kept);
        collect_cycles(engine);
        ck_assert_uint_eq(engine->heap.used, 0);
    }
}
END_TEST

START_TEST(numbers_are_read_as_the_c_library_reads_them)
{
    for (int round = 0; round < 5000; round++) {
        char text[64];
        double scale = (double)powers_of_ten[random_below(20)];
        snprintf(text, sizeof text, round % 4 ? "%.*f" : "%.*e", (int)random_below(19),
                 (double)(int64_t)random_word() / scale);
        Cell number = number_from_ascii(engine, text, strlen(text));
        ck_assert_msg(cell_real_of(&number) == strtod(text, NULL), "%s", text);
    }
}
END_TEST

START_TEST(pooled_strings_are_those_that_decoding_gives)
{
    static const char *const pieces[] = {"a", "b", "é", "⍴", "0123456"};
    StringPool pool = {engine};

    for (int round = 0; round < 5000; round++) {
        BUILDER z = bytes_new(engine);
        for (size_t n = random_below(round % 8 ? 5 : 20); n > 0; n--)
            bytes_add_string(&z, pieces[random_below(COUNT_OF(pieces))]);
        assert_same(pool_string(&pool, z.count ? z.ravel : "", z.count), bytes_to_text(&z));
    }
    pool_release(&pool);
}
END_TEST

#ifdef HAVE_LIBCSV
/* The same lines twice. The second has a quote on each, which sends it through libcsv. */
static void add_random_lines(RavelBuilder *plain, RavelBuilder *quoted)
{
    static const char *const cells[] = {"",    " ",  "1",   "-2.5", " 3 ", "1.234",
                                        "1e3", "NA", "007", "a b",  "\té", "4\t"};
    static const char *const endings[] = {"\n", "\r\n", "\r"};

    for (size_t rows = 1 + random_below(5); rows > 0; rows--) {
        const char *ending = endings[random_below(COUNT_OF(endings))];
        bytes_add_string(plain, "x");
        bytes_add_string(quoted, "\"x\"");
        for (size_t n = 3 + (random_below(12) == 0); n > 0; n--) {
            const char *cell = cells[random_below(COUNT_OF(cells))];
            bytes_print(plain, ";%s", cell);
            bytes_print(quoted, ";%s", cell);
        }
        bytes_add_string(plain, ending);
        bytes_add_string(quoted, ending);
    }
}

START_TEST(plain_lines_are_cut_as_libcsv_cuts_them)
{
    Trial trial;

    trial_open(&trial);
    for (int round = 0; round < 500; round++) {
        BUILDER plain = bytes_new(&trial.session.apl.engine);
        BUILDER quoted = bytes_new(&trial.session.apl.engine);
        add_random_lines(&plain, &quoted);
        trial_assign(&trial, "P", bytes_to_text(&plain));
        trial_assign(&trial, "Q", bytes_to_text(&quoted));
        /* The option 'missing' turns off the quick conversion of plain numbers. */
        assert_same(trial_value(&trial, "⎕CSV['text' 'separator' ';'] P"),
                    trial_value(&trial, "⎕CSV['text' 'separator' ';' 'missing' '?'] Q"));
        assert_same(trial_value(&trial, "⎕CSV['text' 'separator' ';' 'types' 'T'] P"),
                    trial_value(&trial, "⎕CSV['text' 'separator' ';' 'types' 'T'] Q"));
    }
    trial_close(&trial);
}
END_TEST
#endif

#ifdef HAVE_YAJL
/* Adds JSON exactly as the compact layout writes it. */
static void add_random_json(RavelBuilder *z, int depth)
{
    static const char *const atoms[] = {"null",   "true", "-0.1",      "9223372036854775807",
                                        "1E-300", "\"\"", "\"é\\n😀\"", "7"};
    bool is_object = random_below(2);

    if (depth == 0 || random_below(4) == 0) {
        bytes_add_string(z, atoms[random_below(COUNT_OF(atoms))]);
        return;
    }
    bytes_add_string(z, is_object ? "{" : "[");
    for (size_t i = 0, n = random_below(depth == 1 ? 12 : 4); i < n; i++) {
        bytes_add_string(z, i ? "," : "");
        if (is_object)
            bytes_print(z, "\"%s%zu\":", random_below(4) ? "k" : "ключ", n - i);
        add_random_json(z, depth - 1);
    }
    bytes_add_string(z, is_object ? "}" : "]");
}

START_TEST(json_comes_back_as_it_was)
{
    Trial trial;

    trial_open(&trial);
    for (int round = 0; round < 300; round++) {
        BUILDER z = bytes_new(&trial.session.apl.engine);
        add_random_json(&z, 4);
        trial_assign(&trial, "T", bytes_to_text(&z));
        assert_same(trial_value(&trial, "2 (⎕JSON⍠'Compact' 1) ⎕JSON T"), bytes_to_text(&z));
    }
    trial_close(&trial);
}
END_TEST
#endif

SUITE(data)
{
    tcase_add_test(tests, members_are_found_as_in_a_list);
    tcase_add_test(tests, collecting_keeps_exactly_what_is_reachable);
    tcase_add_test(tests, numbers_are_read_as_the_c_library_reads_them);
    tcase_add_test(tests, pooled_strings_are_those_that_decoding_gives);
#ifdef HAVE_LIBCSV
    tcase_add_test(tests, plain_lines_are_cut_as_libcsv_cuts_them);
#endif
#ifdef HAVE_YAJL
    tcase_add_test(tests, json_comes_back_as_it_was);
#endif
}
