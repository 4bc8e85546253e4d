/* chain.c: runs a chain of scalar functions through their hooks, a block at a time. */
#include "scalar/pipeline.h"

enum {
    BLOCK_BYTES = 4096, /* Several blocks fit the first-level cache. */
    LONG_BLOCK = 1 << 20,
    PROBE = 64,
};

static Node *add_leaf(Pipeline *pipeline, Cell value)
{
    Node *node = &pipeline->nodes[pipeline->count++];
    node->function = NULL;
    node->a = NULL;
    node->constant = value;
    if (cell_failed(&value))
        return NULL;
    node->items = cell_view(&node->constant);
    if (node->items.count != 1 && pipeline->result.count == 1)
        pipeline->result = node->items;
    bool agrees = node->items.count == 1 || same_shape(&node->items, &pipeline->result);
    return agrees && node->items.type != RPT_CELLS ? node : NULL;
}

static Node *add_function(Pipeline *pipeline, const ScalarFunction *function, Node *a, Node *b)
{
    if (a ? !function->dyadic : !function->monadic)
        return NULL;
    if (b->items.count == 1 && (!a || a->items.count == 1)) {
        Cell right = cell_share(&b->constant);
        return add_leaf(pipeline,
                        a ? eval_VV(pipeline->engine, function, cell_share(&a->constant), right)
                          : eval_V(pipeline->engine, function, right));
    }
    if (!a && function->id == SCALAR_MINIMUM && b->a && b->function->id == SCALAR_DIVIDE) {
        b->function = &floor_quotient_function;
        return b;
    }
    Node *node = &pipeline->nodes[pipeline->count++];
    *node = (Node){function, a, b, pipeline->result, cell_none()};
    node->items.type = RPT_BOOL;
    return node;
}

static bool add_steps(Pipeline *pipeline, const Chain *chain)
{
    Node *stack[CHAIN_STEPS] = {0};
    int depth = 0;

    for (const ChainStep *step = chain->steps; step < chain->steps + chain->count; step++) {
        Node *a = step->function && step->dyadic ? stack[--depth] : NULL;
        Node *node = step->function ? add_function(pipeline, step->function, a, stack[--depth])
                                    : add_leaf(pipeline, cell_share(step->leaf));
        if (!node)
            return false;
        stack[depth++] = node;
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
    pipeline->viable = add_steps(pipeline, chain) && pipeline->nodes[pipeline->count - 1].function;
    if (pipeline->viable)
        pipeline->buffers = memory_new(engine, pipeline->count + 1, BLOCK_BYTES);
    pipeline->viable = pipeline->buffers != NULL;
}

void pipeline_release(Pipeline *pipeline)
{
    for (int i = 0; i < pipeline->count; i++)
        cell_release(&pipeline->nodes[i].constant);
    memory_free(pipeline->buffers);
}

/* A hook for the types that its arguments now have, no narrower than the node has needed before. */
static bool choose_hook(const Pipeline *pipeline, Node *node)
{
    if (!hook_choose(&node->hook, pipeline->engine, node->function,
                     node->a ? &node->a->items : NULL, &node->b->items))
        return false;
    while (node->hook.result < node->items.type && hook_widen(&node->hook))
        continue;
    node->items.type = node->hook.result;
    return true;
}

/* A result overwrites an argument of its own type. Otherwise it takes the first free buffer. */
static void assign_buffers(Pipeline *pipeline)
{
    char *first = pipeline->buffers + -(uintptr_t)pipeline->buffers % 64;
    uint64_t taken = 0;

    for (Node *node = pipeline->nodes; node < pipeline->nodes + pipeline->count; node++) {
        if (!node->function)
            continue;
        int chosen = __builtin_ctzll(~taken);
        for (int side = 0; side < 2; side++) {
            const Node *argument = side ? node->a : node->b;
            if (!argument || !argument->function)
                continue;
            int buffer = (int)(((const char *)argument->items.ravel - first) / BLOCK_BYTES);
            taken &= ~((uint64_t)1 << buffer);
            chosen = argument->items.type == node->items.type ? buffer : chosen;
        }
        taken |= (uint64_t)1 << chosen;
        node->items.ravel = first + (size_t)chosen * BLOCK_BYTES;
    }
}

static bool plan(Pipeline *pipeline)
{
    size_t widest = 1;

    for (Node *node = pipeline->nodes; node < pipeline->nodes + pipeline->count; node++) {
        if (!node->function)
            continue;
        if (!choose_hook(pipeline, node))
            return false;
        widest = max_size(widest, type_bytes(node->items.type));
        pipeline->result.type = node->items.type;
    }
    pipeline->block = BLOCK_BYTES / widest;
    assign_buffers(pipeline);
    pipeline_plan_series(pipeline);
    return true;
}

static ALWAYS_INLINE Run argument_run(const Node *node, size_t at)
{
    return run_of(&node->items, node->function ? 0 : at);
}

/* The last node stores in z from `z_at`, or in its own buffer if z is NULL. A series does not say
 * which of its steps overflowed, so the block is then done again by hooks alone. */
static bool run_nodes(Pipeline *pipeline, void *z, size_t z_at, size_t at, size_t n, bool in_series)
{
    Node *last = &pipeline->nodes[pipeline->count - 1];

    for (Node *node = pipeline->nodes; node <= last; node++) {
        if (!node->function)
            continue;
        const SeriesStep *series = in_series ? node->series : NULL;
        node = series ? node->series_end : node;
        RavelType type = node->items.type;
        char *out = node == last && z ? z : (char *)node->items.ravel;
        size_t out_at = out == z ? z_at : 0;

        if (series && node == last && pipeline->sums) {
            if (!map_kernels()->series_sum(pipeline->sums, series, at, n))
                return false;
        } else if (series) {
            if (!map_kernels()->series[type](out + out_at * type_bytes(type), series, at, n))
                return !pipeline->sums && run_nodes(pipeline, z, z_at, at, n, false);
        } else if (hook_apply(&node->hook, out, out_at,
                              argument_run(node->a ? node->a : node->b, at),
                              argument_run(node->b, at), n) < n) {
            pipeline->viable = hook_widen(&node->hook) && node->hook.result > type;
            node->items.type = node->hook.result;
            return false;
        }
    }
    return !pipeline->engine->interrupted;
}

static bool run_block(Pipeline *pipeline, void *z, size_t z_at, size_t at, size_t n)
{
    return run_nodes(pipeline, z, z_at, at, n, n % SERIES_GRAIN == 0 && at % 8 == 0);
}

/* Items that grow along the array would overflow late, so the last few are tried first. */
bool pipeline_begin_pass(Pipeline *pipeline)
{
    size_t n = min_size(pipeline->result.count, PROBE);

    while (pipeline->viable) {
        pipeline->viable = false;
        if (plan(pipeline) && run_block(pipeline, NULL, 0, pipeline->result.count - n, n))
            return true;
    }
    return false;
}

const void *pipeline_block(Pipeline *pipeline, size_t at, size_t n)
{
    bool done = run_block(pipeline, NULL, 0, at, n);
    return done ? pipeline->nodes[pipeline->count - 1].items.ravel : NULL;
}

size_t pipeline_sum(Pipeline *pipeline, double *sums, size_t at, size_t n)
{
    const Node *last = &pipeline->nodes[pipeline->count - 1];
    const Node *first = pipeline->nodes;
    size_t done = 0;

    while (first < last && !first->function)
        first++;
    if (last->items.type != RPT_FLOAT64 || !pipeline->ends_in_series || at % 8)
        return 0;
    /* A series that reads only leaves needs no buffer, and so no small blocks. */
    size_t block = first->series && first->series_end == last ? LONG_BLOCK : pipeline->block;
    pipeline->sums = sums;
    for (size_t part; (part = min_size(n - done, block) / SERIES_GRAIN * SERIES_GRAIN);
         done += part)
        if (!run_block(pipeline, NULL, 0, at + done, part)) {
            done = SIZE_MAX;
            break;
        }
    pipeline->sums = NULL;
    return done;
}

bool pipeline_fill(Pipeline *pipeline, void *z, size_t at, size_t n)
{
    for (size_t done = 0; done < n; done += pipeline->block)
        if (!run_block(pipeline, z, done, at + done, min_size(pipeline->block, n - done)))
            return false;
    return true;
}

static Cell whole_result(Pipeline *pipeline)
{
    const View *result = &pipeline->result;
    OWNED Cell z = array_like(pipeline->engine, result->type, result);
    bool filled = !cell_failed(&z) && pipeline_fill(pipeline, ravel_to_fill(&z), 0, result->count);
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
