/* chain.c: runs a chain of scalar functions through their hooks, a block at a time. */
#include "scalar/pipeline.h"

enum {
    BLOCK_BYTES = 8192,   /* Several blocks fit the first-level cache. */
    LONG_BLOCK = 1 << 15, /* Items at a time, where no buffer is needed but for bits. */
    PROBE = 64,           /* Items that are tried before a pass. */
};

/* NULL if the value is an error, is nested, or does not agree with the leaves so far. */
static Term *add_leaf(Pipeline *pipeline, Cell value)
{
    Term *term = &pipeline->terms[pipeline->count++];
    term->function = NULL;
    term->a = NULL;
    term->constant = value;
    if (cell_failed(&value))
        return NULL;
    term->items = cell_view(&term->constant);
    if (term->items.count != 1 && pipeline->result.count == 1)
        pipeline->result = term->items;
    bool agrees = term->items.count == 1 || same_shape(&term->items, &pipeline->result);
    return agrees && term->items.type != RPT_CELLS ? term : NULL;
}

/* A function of constants is worked out now, and ⌊ or ⌈ of a quotient becomes one function. */
static Term *add_function(Pipeline *pipeline, const ScalarFunction *function, Term *a, Term *b)
{
    if (a ? !function->dyadic : !function->monadic)
        return NULL;
    if (b->items.count == 1 && (!a || a->items.count == 1)) {
        Cell right = cell_share(&b->constant);
        return add_leaf(pipeline,
                        a ? eval_VV(pipeline->engine, function, cell_share(&a->constant), right)
                          : eval_V(pipeline->engine, function, right));
    }
    bool rounds = !a && (function->id == SCALAR_MINIMUM || function->id == SCALAR_MAXIMUM);
    if (rounds && b->a && b->function->id == SCALAR_DIVIDE) {
        bool rounds_up = function->id == SCALAR_MAXIMUM;
        b->function = rounds_up ? &ceiling_quotient_function : &floor_quotient_function;
        return b;
    }
    Term *term = &pipeline->terms[pipeline->count++];
    *term = (Term){function, a, b, pipeline->result, cell_none()};
    term->items.type = RPT_BOOL;
    return term;
}

static bool add_steps(Pipeline *pipeline, const Chain *chain)
{
    Term *stack[CHAIN_STEPS] = {0};
    int depth = 0;

    for (const ChainStep *step = chain->steps; step < chain->steps + chain->count; step++) {
        Term *a = step->function && step->dyadic ? stack[--depth] : NULL;
        Term *term = step->function ? add_function(pipeline, step->function, a, stack[--depth])
                                    : add_leaf(pipeline, cell_share(step->leaf));
        if (!term)
            return false;
        stack[depth++] = term;
    }
    return pipeline->result.count > 1;
}

void pipeline_init(Pipeline *pipeline, Engine *engine, const Chain *chain)
{
    pipeline->engine = engine;
    pipeline->result = (View){.count = 1};
    pipeline->buffers = NULL;
    pipeline->sums = NULL;
    pipeline->count = 0;
    pipeline->viable = add_steps(pipeline, chain) && pipeline->terms[pipeline->count - 1].function;
    if (pipeline->viable)
        pipeline->buffers = memory_new(engine, pipeline->count + 1, BLOCK_BYTES);
    pipeline->viable = pipeline->buffers != NULL;
}

void pipeline_release(Pipeline *pipeline)
{
    for (int i = 0; i < pipeline->count; i++)
        cell_release(&pipeline->terms[i].constant);
    memory_free(pipeline->buffers);
}

/* A hook for the types that its arguments now have, no narrower than the term has needed before. */
static bool choose_hook(const Pipeline *pipeline, Term *term)
{
    if (!hook_choose(&term->hook, pipeline->engine, term->function,
                     term->a ? &term->a->items : NULL, &term->b->items))
        return false;
    while (term->hook.result < term->items.type && hook_widen(&term->hook))
        continue;
    term->items.type = term->hook.result;
    return true;
}

/* Gives each function a buffer: an argument's, if that has the same type and so can be overwritten
 * as it is read, or else the first that is free. */
static void assign_buffers(Pipeline *pipeline)
{
    char *first = pipeline->buffers + -(uintptr_t)pipeline->buffers % 64;
    uint64_t taken = 0; /* A bit for each buffer. */

    for (Term *term = pipeline->terms; term < pipeline->terms + pipeline->count; term++) {
        if (!term->function)
            continue;
        const Term *arguments[] = {term->b, term->a};
        int chosen = __builtin_ctzll(~taken);
        for (size_t i = 0; i < COUNT_OF(arguments); i++) {
            if (!arguments[i] || !arguments[i]->function)
                continue;
            int buffer = (int)(((const char *)arguments[i]->items.ravel - first) / BLOCK_BYTES);
            taken &= ~((uint64_t)1 << buffer);
            if (arguments[i]->items.type == term->items.type)
                chosen = buffer;
        }
        taken |= (uint64_t)1 << chosen;
        term->items.ravel = first + (size_t)chosen * BLOCK_BYTES;
    }
}

/* Chooses the hooks, buffers and series for one pass. */
static bool plan(Pipeline *pipeline)
{
    size_t widest = 0; /* As for bits. */

    for (Term *term = pipeline->terms; term < pipeline->terms + pipeline->count; term++) {
        if (!term->function)
            continue;
        if (!choose_hook(pipeline, term))
            return false;
        widest = max_size(widest, type_bytes(term->items.type));
        pipeline->result.type = term->items.type;
    }
    pipeline->block = widest ? BLOCK_BYTES / widest : LONG_BLOCK;
    assign_buffers(pipeline);
    pipeline_plan_series(pipeline);
    return true;
}

static ALWAYS_INLINE Items argument_items(const Term *term, size_t at)
{
    return items_of(&term->items, term->function ? 0 : at);
}

/* The term's hook has stopped short. The next pass, if there can be one, is in a wider type. */
static void widen_term(Pipeline *pipeline, Term *term)
{
    pipeline->viable = hook_widen(&term->hook) && term->hook.result > term->items.type;
    term->items.type = term->hook.result;

    /* What was made of these integers may be narrower when it is made of floats, as ⌈ is. */
    for (Term *later = term + 1; later < pipeline->terms + pipeline->count; later++)
        if (later->function && term->items.type == RPT_FLOAT64)
            later->items.type = RPT_BOOL;
}

static bool run_series(const Pipeline *pipeline, const Term *first, char *out, size_t at, size_t n)
{
    const Term *last = first->series_end;
    const MapKernels *kernels = map_kernels_for(pipeline->result.count);

    if (pipeline->sums && last == &pipeline->terms[pipeline->count - 1])
        return kernels->series_sum(pipeline->sums, first->series, at, n);
    return kernels->series[last->items.type](out, first->series, at, n);
}

/* Works out n items from `at`. The last term stores them in z from `z_at`, or in its own buffer if
 * z is NULL. */
static bool run_block(Pipeline *pipeline, void *z, size_t z_at, size_t at, size_t n)
{
    Term *last = &pipeline->terms[pipeline->count - 1];
    bool fits_series = pipeline->uses_series && n % SERIES_GRAIN == 0 && at % 8 == 0;

    for (Term *term = pipeline->terms; term <= last; term++) {
        if (!term->function)
            continue;
        const Term *first = term;
        bool in_series = fits_series && term->series;
        if (in_series)
            term = term->series_end;
        char *out = term == last && z ? z : (char *)term->items.ravel;
        size_t out_at = out == z ? z_at : 0;

        if (!in_series) {
            Items a = argument_items(term->a ? term->a : term->b, at);
            if (hook_apply(&term->hook, out, out_at, a, argument_items(term->b, at), n) == n)
                continue;
            widen_term(pipeline, term);
            return false;
        }
        if (!run_series(pipeline, first, out + out_at * type_bytes(term->items.type), at, n)) {
            /* A series does not say which step was at fault, so the hooks alone do the block again.
             */
            pipeline->uses_series = false;
            return !pipeline->sums && run_block(pipeline, z, z_at, at, n);
        }
    }
    return !pipeline->engine->interrupted;
}

/* Items that grow along the array would overflow late, so the last few are tried first. */
bool pipeline_begin_pass(Pipeline *pipeline)
{
    size_t n = min_size(pipeline->result.count, PROBE);

    while (pipeline->viable) {
        pipeline->viable = false;
        pipeline->uses_series = true;
        if (!plan(pipeline))
            return false;
        bool is_short = pipeline->result.count <= 4 * pipeline->block;
        if (is_short || run_block(pipeline, NULL, 0, pipeline->result.count - n, n))
            return true;
    }
    return false;
}

const void *pipeline_block(Pipeline *pipeline, size_t at, size_t n)
{
    bool done = run_block(pipeline, NULL, 0, at, n);
    return done ? pipeline->terms[pipeline->count - 1].items.ravel : NULL;
}

size_t pipeline_sum(Pipeline *pipeline, double *sums, size_t at, size_t n)
{
    const Term *last = &pipeline->terms[pipeline->count - 1];
    const Term *first = pipeline->terms;
    size_t done = 0;

    while (first < last && !first->function)
        first++;
    if (last->items.type != RPT_FLOAT64 || !pipeline->uses_series || !pipeline->ends_in_series ||
        at % 8)
        return 0;
    /* A series that reads only leaves needs no buffer, and so no small blocks. */
    size_t block = first->series && first->series_end == last ? LONG_BLOCK : pipeline->block;
    pipeline->sums = sums;
    while (n - done >= SERIES_GRAIN) {
        size_t part = min_size(n - done, block) / SERIES_GRAIN * SERIES_GRAIN;
        if (!run_block(pipeline, NULL, 0, at + done, part)) {
            /* If it was only a series that gave up, the pass goes on without. */
            done = pipeline->uses_series ? SIZE_MAX : done;
            break;
        }
        done += part;
    }
    pipeline->sums = NULL;
    return done;
}

bool pipeline_fill(Pipeline *pipeline, void *z, size_t at, size_t n)
{
    for (size_t done = 0, part; done < n; done += part) {
        part = min_size(pipeline->block, n - done);
        if (part > SERIES_GRAIN)
            part -= part % SERIES_GRAIN;
        if (!run_block(pipeline, z, done, at + done, part))
            return false;
    }
    return true;
}

static Cell whole_result(Pipeline *pipeline)
{
    const View *result = &pipeline->result;
    OWNED Cell z = array_like(pipeline->engine, result->type, result);
    bool filled = !cell_failed(&z) && pipeline_fill_all(pipeline, ravel_to_fill(&z));
    return filled ? cell_move(&z) : cell_none();
}

Cell chain_evaluate(Engine *engine, const Chain *chain)
{
    Cell z = chain->count == 1 ? cell_share(chain->steps->leaf) : cell_none();
    PIPELINE pipeline;

    pipeline_init(&pipeline, engine, chain);
    while (cell_is_none(&z) && pipeline_begin_pass(&pipeline))
        z = whole_result(&pipeline);
    return z;
}
