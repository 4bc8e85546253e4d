/* merge.c: the front half is set aside, and merged with the back half into its own place. */
#include "search/merge.h"

enum { SHORT_MERGE = 8 }; /* For so few rows, testing whether they are in order seldom pays. */

static bool comes_before(const Merging *merging, size_t row, size_t other)
{
    size_t width = merging->width;
    int io = merging->comparison->engine->io;
    int order = merging->compare(merging->comparison, merging->b, (row - io) * width, merging->b,
                                 (other - io) * width, width);
    return merging->descending ? order > 0 : order < 0;
}

Cell merge_sort(const Merging *merging, int32_t *order, size_t n)
{
    size_t half = n / 2;
    int32_t *front = merging->spare;

    if (n <= 1)
        return cell_none();
    TRY(merge_sort(merging, order, half));
    TRY(merge_sort(merging, order + half, n - half));
    bool is_worth_testing = n > SHORT_MERGE || merging->is_nearly_sorted;
    if (!is_worth_testing || comes_before(merging, order[half], order[half - 1])) {
        for (size_t i = 0; i < half; i++)
            front[i] = order[i];
        for (size_t i = 0, j = half, out = 0; i < half; out++) {
            bool from_back = j < n && comes_before(merging, order[j], front[i]);
            order[out] = from_back ? order[j++] : front[i++];
        }
    }
    TRY(merging->comparison->status);
    return check_interrupt(merging->comparison->engine);
}
