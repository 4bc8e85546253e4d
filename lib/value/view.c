/* view.c: facts about the shape and items of a view. */
#include "value/view.h"

#include <stdio.h>

#include "value/threads.h"

#define FOUR_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3
#define SIXTEEN_FROM(n) FOUR_FROM(n), FOUR_FROM((n) + 4), FOUR_FROM((n) + 8), FOUR_FROM((n) + 12)

const size_t short_lengths[] = {SIXTEEN_FROM(0),  SIXTEEN_FROM(16), SIXTEEN_FROM(32),
                                SIXTEEN_FROM(48), SIXTEEN_FROM(64), SIXTEEN_FROM(80),
                                SIXTEEN_FROM(96), SIXTEEN_FROM(112)};

size_t shape_count(const Shape *shape)
{
    size_t count = 1;
    bool overflowed = false;

    if (shape->rank > MAX_RANK)
        return SIZE_MAX;
    for (int i = 0; i < shape->rank; i++) {
        if (shape->axis[i] == 0)
            return 0;
        overflowed |= __builtin_mul_overflow(count, shape->axis[i], &count);
    }
    return overflowed ? SIZE_MAX : count;
}

bool view_is_simple(const View *view)
{
    if (view->type == RPT_CELLS)
        for (size_t i = 0; i < max_size(view->count, 1); i++)
            if (!cell_is_simple_scalar(&view_cells(view)[i]))
                return false;
    return true;
}

typedef struct {
    const View *view;
    Range ranges[MOST_CHUNKS];
} Survey;

static bool survey_chunk(void *context, Chunk chunk)
{
    Survey *survey = context;
    const View *view = survey->view;

    survey->ranges[chunk.index] =
        convert_kernels()->range[view->type](view_at(view, chunk.at), chunk.n);
    return true;
}

static NOINLINE Range range_on_threads(const View *view)
{
    Split split = split_work(view->count, ravel_bytes(view->type, view->count), CHUNK_ITEMS);
    Survey survey = {view};
    Range all = {INT64_MAX, INT64_MIN};

    share_out(NULL, split, survey_chunk, &survey);
    for (const Range *part = survey.ranges; part < survey.ranges + split.chunks; part++) {
        all.low = part->low < all.low ? part->low : all.low;
        all.high = part->high > all.high ? part->high : all.high;
    }
    return all;
}

Range view_range(const View *view)
{
    if (view->count == 0)
        return (Range){0, 0};
    if (is_worth_threads(view->count * type_bytes(view->type)))
        return range_on_threads(view);
    if (view->type != RPT_BOOL)
        return convert_kernels()->range[view->type](view->ravel, view->count);
    size_t ones = convert_kernels()->count_ones(view->ravel, 0, view->count);
    return (Range){ones == view->count, ones > 0};
}

RavelType type_joined(RavelType type, const View *b)
{
    if (type_is_character(type) != type_is_character(b->type))
        return RPT_CELLS;
    if (b->type == RPT_INT64 && (type == RPT_FLOAT64 || type == RPT_COMPLEX)) {
        Range range = view_range(b);
        if (range.low <= -FLOAT_SAFE_INTEGER || range.high >= FLOAT_SAFE_INTEGER)
            return RPT_CELLS;
    }
    return type_wider(type, b->type);
}

RavelType common_type(const View *a, const View *b)
{
    if (a->type == b->type || b->count == 0)
        return a->type;
    if (a->count == 0)
        return b->type;
    return a->type > b->type ? type_joined(a->type, b) : type_joined(b->type, a);
}

ShapeText describe_shape(const View *view)
{
    ShapeText shape = {"⍬"};
    size_t used = 0;

    for (int i = 0; i < view->rank && used < sizeof shape.text; i++)
        used += snprintf(shape.text + used, sizeof shape.text - used, i ? " %zu" : "%zu",
                         view->shape[i]);
    return shape;
}

Cell fail_shapes(Engine *engine, const View *a, const View *b)
{
    return fail(engine, a->rank == b->rank ? LENGTH_ERROR : RANK_ERROR,
                "left has shape %s, right has shape %s", describe_shape(a).text,
                describe_shape(b).text);
}
