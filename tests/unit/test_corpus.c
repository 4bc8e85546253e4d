/* test_corpus.c: replays the fuzzers' corpus, and damages a saved workspace in every place. */
#include "trial.h"

#include <stdlib.h>

#include "../fuzz/targets.h"
#include "workspace/image.h"

#define FIXTURE "tests/fixtures/version-1.aplw"

static void replay_line(const FuzzTarget *target, char *line)
{
    for (char *mark = strstr(line, "⏎"); mark; mark = strstr(mark, "⏎")) {
        *mark = '\n';
        memmove(mark + 1, mark + strlen("⏎"), strlen(mark + strlen("⏎")) + 1);
    }
    target->run((const uint8_t *)line, strlen(line));
}

/* A target aborts on a leak, and the sanitizers on anything worse. */
START_TEST(the_corpus_runs_clean)
{
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        bool is_binary = strcmp(target->name, "workspace") == 0;
        char name[64];
        size_t length;
        snprintf(name, sizeof name, "tests/fuzz/corpus/%s", target->name);
        char *text = read_file(source_path(is_binary ? FIXTURE : name), &length);
        ck_assert_uint_gt(length, 24);
        for (size_t at = 16; is_binary && at < length - 8; at += 8) {
            char kept = text[at];
            text[at] = (char)random_below(12);
            target->run((const uint8_t *)text + 16, length - 24);
            text[at] = kept;
        }
        for (char *rest = text; rest && !is_binary;)
            replay_line(target, strsep(&rest, "\n"));
        free(text);
    }
}

static bool is_refused(char *bytes, size_t n)
{
    FILE *file = fmemopen(bytes, n, "r");
    OWNED Cell array = image_read(engine, file, n, NULL);

    fclose(file);
    return cell_failed(&array);
}

START_TEST(any_damage_to_a_saved_file_is_refused)
{
    size_t length;
    char *bytes = read_file(source_path(FIXTURE), &length);

    ck_assert(!is_refused(bytes, length));
    ck_assert(is_refused(bytes, length + 1));
    for (size_t at = 1; at < length; at++) {
        char flip = (char)(1 << random_below(8));
        ck_assert(is_refused(bytes, at));
        bytes[at] ^= flip;
        ck_assert(is_refused(bytes, length));
        bytes[at] ^= flip;
    }
    free(bytes);
}

START_TEST(every_array_comes_back)
{
    for (int round = 0; round < 500; round++) {
        Shape shape = {(int)random_below(4), {random_below(4), random_length(70), random_below(3)}};
        OWNED Cell array = random_array(random_below(RPT_COUNT), &shape);
        char *bytes;
        size_t n;
        FILE *file = open_memstream(&bytes, &n);
        assert_same(image_write(engine, file, &array), cell_none());
        fclose(file);
        file = fmemopen(bytes, n, "r");
        assert_same(image_read(engine, file, n, NULL), cell_move(&array));
        fclose(file);
        free(bytes);
    }
}

SUITE(corpus)
{
    tcase_add_test(tests, the_corpus_runs_clean);
    tcase_add_test(tests, any_damage_to_a_saved_file_is_refused);
    tcase_add_test(tests, every_array_comes_back);
}
