/* dictionary_grade.c: ⍋ and ⍒ in the order of a dictionary.
 *
 * Comparing items one pair at a time is slow, so a list of words, or of integer vectors, is first
 * padded into a matrix, whose rows the ordinary grade sorts by keys. A merge sort then settles
 * whatever the matrix could not tell, and costs little on what is in order already. */
#include "search/dictionary.h"
#include "search/merge.h"
#include "search/order.h"
#include "structure/box.h"
#include "structure/structure.h"

/* The matrix that stands for a list of words. */
typedef struct {
    RavelType type;
    size_t width;
    int64_t padding; /* No item is below it. */
    bool is_exact;   /* Its rows tie only where the words do. */
} Padded;

/* False unless b's items are scalars or vectors, and all are text or all are integers. */
static bool plan_matrix(const View *b, Padded *plan)
{
    bool is_text = type_is_character(cell_view(view_cells(b)).type);
    int64_t low = 1;
    size_t total = 0;

    *plan = (Padded){is_text ? RPT_UNICODE8 : RPT_INT8, .is_exact = true};
    for (size_t i = 0; i < b->count; i++) {
        View word = cell_view(&view_cells(b)[i]);
        if (word.rank > 1 || !(is_text ? type_is_character(word.type) : type_is_integer(word.type)))
            return false;
        for (size_t j = 0; j < word.count; j++)
            if (view_integer(&word, j) < low)
                low = view_integer(&word, j);
        plan->type = type_wider(plan->type, word.type);
        plan->width = max_size(plan->width, word.count);
        plan->is_exact &= word.rank == 1;
        total += word.count;
    }
    bool has_room_below = is_text ? low > 0 : low > INT64_MIN;
    plan->padding = low - has_room_below;
    if (!is_text)
        plan->type = type_wider(plan->type, type_of_integer(plan->padding));

    /* One very long word must not make every row as long. */
    size_t widest = 2 * (total / b->count) + 16;
    plan->is_exact &= has_room_below && plan->width <= widest;
    plan->width = min_size(plan->width, widest);
    return true;
}

static Cell padded_matrix(Engine *engine, const View *b, const Padded *plan)
{
    Cell z = matrix_new(engine, plan->type, b->count, plan->width);
    TRY(z);
    Cell padding = type_is_character(plan->type) ? cell_character((uint32_t)plan->padding)
                                                 : cell_integer(plan->padding);

    move_fill(ravel_to_fill(&z), plan->type, 0, &padding, b->count * plan->width);
    for (size_t i = 0; i < b->count; i++) {
        View word = cell_view(&view_cells(b)[i]);
        word.count = min_size(word.count, plan->width);
        move_widened(ravel_to_fill(&z), plan->type, i * plan->width, &word);
    }
    return z;
}

/* A first try at the grade. *is_exact tells whether it is the answer. */
static Cell rough_grade(Engine *engine, const View *b, bool descending, bool *is_exact)
{
    Padded plan;

    *is_exact = false;
    if (b->type != RPT_CELLS || b->count != b->shape[0] || !plan_matrix(b, &plan))
        return interval(engine, cell_integer((int64_t)b->shape[0]));
    Cell matrix = padded_matrix(engine, b, &plan);
    TRY(matrix);
    *is_exact = plan.is_exact;
    return descending ? grade_down(engine, matrix) : grade_up(engine, matrix);
}

static Cell grade(Engine *engine, Cell right, bool descending)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    bool is_exact;

    if (items.rank == 0)
        return fail(engine, RANK_ERROR, "a scalar has no items to put in order");
    if (items.type != RPT_CELLS || items.count == 0)
        return descending ? grade_down(engine, cell_move(&b)) : grade_up(engine, cell_move(&b));
    size_t n = items.shape[0];
    if (n >= INT32_MAX)
        return fail(engine, WS_FULL, "%zu items are too many to grade", n);
    OWNED Cell z = rough_grade(engine, &items, descending, &is_exact);
    if (is_exact || cell_failed(&z))
        return cell_move(&z);

    TRY(array_make_writable(engine, &z, RPT_INT32));
    SCRATCH int32_t *spare = memory_new(engine, n / 2 + 1, sizeof *spare);
    if (!spare)
        return out_of_memory(engine);
    Comparison comparison = comparison_within(engine, COMPARE_EXACTLY);
    Merging merging = {
        .compare = compare_by_dictionary,
        .comparison = &comparison,
        .b = &items,
        .width = items.count / n,
        .descending = descending,
        .is_nearly_sorted = true,
        .spare = spare,
    };
    TRY(merge_sort(&merging, ravel_to_fill(&z), n));
    return cell_move(&z);
}

Cell dictionary_grade_up(Engine *engine, Cell b)
{
    return grade(engine, b, false);
}

Cell dictionary_grade_down(Engine *engine, Cell b)
{
    return grade(engine, b, true);
}
