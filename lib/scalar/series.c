/* series.c: joins consecutive sums, differences and products in a pipeline, so that the value that
 * passes from one to the next stays in registers. */
#include "scalar/pipeline.h"

enum { UNCACHED_ITEMS = 1 << 16 }; /* Shorter arrays stay in the second-level cache. */

/* What the term does to `value`, one of its arguments; SERIES_END if no series can. */
static SeriesOperation operation_on(const Term *term, const Term *value)
{
    const Term *other = value == term->a ? term->b : term->a;
    RavelType type = term->items.type;

    if (!term->a || (value != term->a && value != term->b) || value->items.type != type ||
        value->items.count == 1 || !map_kernels()->series[type])
        return SERIES_END;

    bool usable = other->items.type == type || other->items.count == 1;
    /* Floats would round a large integer before anything could notice. */
    if (other->items.type == RPT_INT64 || other->items.type > type)
        return SERIES_END;
    switch (term->function->id) {
    case SCALAR_ADD:
        return usable ? SERIES_ADD : SERIES_END;
    case SCALAR_SUBTRACT:
        if (!usable)
            return SERIES_END;
        return value == term->a ? SERIES_SUBTRACT : SERIES_SUBTRACT_FROM;
    case SCALAR_MULTIPLY:
        if (!usable)
            return other->items.type == RPT_BOOL ? SERIES_MASK : SERIES_END;
        return SERIES_MULTIPLY;
    case SCALAR_POWER: {
        bool is_square =
            other == term->b && other->items.count == 1 && view_real(&other->items, 0) == 2;
        return is_square ? SERIES_SQUARE : SERIES_END;
    }
    default:
        return SERIES_END;
    }
}

static SeriesStep step_with(SeriesOperation operation, const Term *operand, RavelType type)
{
    SeriesStep step = {operation, operand->items.count == 1 && operation != SERIES_SQUARE,
                       !operand->function, .items = operand->items.ravel};
    if (step.repeated && type == RPT_FLOAT64)
        memcpy(&step.item, &(double){view_real(&operand->items, 0)}, sizeof step.item);
    else if (step.repeated)
        step.item = view_integer(&operand->items, 0);
    return step;
}

/* Writes the steps of the longest series that starts at `first`, and returns how many. */
static int write_series(SeriesStep *steps, Term *first, const Term *end)
{
    const Term *value = operation_on(first, first->b) != SERIES_END ? first->b : first->a;
    RavelType type = first->items.type;
    int count = 1;

    if (!value)
        return 0;
    steps[0] = (SeriesStep){SERIES_LOAD, false, !value->function, .items = value->items.ravel};
    for (Term *term = first; term < end; term++) {
        if (!term->function)
            continue;
        SeriesOperation operation = operation_on(term, value);
        if (operation == SERIES_END)
            break;
        steps[count++] = step_with(operation, value == term->a ? term->b : term->a, type);
        value = first->series_end = term;
    }
    steps[count] = (SeriesStep){SERIES_END};
    /* One operation is quicker by its hook, unless it is the last, whose results a series may sum.
     */
    bool is_worthwhile = count > 2 || (count == 2 && value == end - 1);
    return is_worthwhile ? count + 1 : 0;
}

static bool reads_numbers(const SeriesStep *step)
{
    return step->whole && !step->repeated && step->operation != SERIES_SQUARE &&
           step->operation != SERIES_MASK;
}

/* Marks the first step that reads each array of numbers. Returns how many arrays there are. */
static int mark_prefetches(SeriesStep *steps, const SeriesStep *end)
{
    int arrays = 0;

    for (SeriesStep *step = steps; step < end; step++) {
        step->prefetched = reads_numbers(step);
        for (const SeriesStep *earlier = steps; earlier < step; earlier++)
            if (earlier->prefetched && earlier->items == step->items)
                step->prefetched = false;
        arrays += step->prefetched;
    }
    return arrays;
}

static void plan_prefetches(const Pipeline *pipeline, SeriesStep *steps, SeriesStep *end)
{
    if (pipeline->result.count < UNCACHED_ITEMS || !(map_prefetches || kernel_prefetches_turns))
        return;
    int arrays = mark_prefetches(steps, end);
    if (map_prefetches && pipeline->ends_in_series)
        end[-1].prefetched = true;
    for (SeriesStep *step = steps; !map_prefetches && arrays == 1 && step < end; step++)
        step->prefetched = false;
}

void pipeline_plan_series(Pipeline *pipeline)
{
    const Term *end = pipeline->terms + pipeline->count;
    SeriesStep *steps = pipeline->series;

    for (Term *term = pipeline->terms; term < end; term++) {
        int count = term->function && pipeline->uses_series ? write_series(steps, term, end) : 0;
        term->series = count ? steps : NULL;
        term = count ? term->series_end : term;
        pipeline->ends_in_series = count > 0;
        steps += count;
    }
    plan_prefetches(pipeline, pipeline->series, steps);
}
