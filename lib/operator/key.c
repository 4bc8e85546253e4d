/* key.c: A f⌸B, which calls f with each distinct key of A and the major cells of B that have it.
 * Without A, the keys are B and the cells are their positions. The results are mixed. */
#include "fold/lines.h"
#include "lift/job.h"
#include "operator/operator.h"
#include "search/group.h"
#include "structure/box.h"
#include "structure/selection.h"
#include "structure/structure.h"

/* The major cells from..from+n-1 of b. */
static Cell major_cells(Engine *engine, const View *b, size_t from, size_t n)
{
    if (b->rank == 1)
        return vector_slice(engine, b, from, n);
    Shape shape = shape_of(b);
    shape.axis[0] = n;
    return array_slice(engine, b, from * view_product(b, 1, b->rank), &shape);
}

/* Major cell i of b, without the leading axis. */
static Cell major_cell(Engine *engine, const View *b, size_t i)
{
    Shape shape = {0};

    if (b->rank == 1 && b->type != RPT_CELLS)
        return view_item(engine, b, i);
    shape_append(&shape, b->shape + 1, b->rank - 1);
    return array_slice(engine, b, i * view_product(b, 1, b->rank), &shape);
}

/* The values with each group's members together. With no values, their positions. */
static Cell grouped_values(Engine *engine, const Groups *groups, const Cell *values)
{
    OWNED Cell order = groups_order(engine, groups);
    Cell indices[MAX_RANK];

    if (cell_is_none(values) || cell_failed(&order))
        return cell_move(&order);
    int rank = cell_view(values).rank;
    for (int k = 0; k < rank; k++)
        indices[k] = k == 0 ? order : cell_none();
    return index_array(engine, values, indices, rank);
}

static Cell each_group(Engine *engine, const Function *f, const Groups *groups,
                       const Cell *distinct, const Cell *values)
{
    OWNED Cell grouped = grouped_values(engine, groups, values);
    TRY(grouped);
    View names = cell_view(distinct);
    View members = cell_view(&grouped);
    BUILDER results = builder_exact(engine, RPT_BOOL, groups->count);

    for (size_t g = 0, start = 0; g < groups->count; g++) {
        Cell name = major_cell(engine, &names, g);
        Cell group = major_cells(engine, &members, start, groups->sizes[g]);
        builder_add(&results, required(engine, call_on_items(engine, f, name, group)));
        TRY(builder_status(&results));
        TRY(check_interrupt(engine));
        start += groups->sizes[g];
    }
    Cell z = builder_finish(&results, NULL);
    TRY(z);
    return mix(engine, NULL, z);
}

typedef struct {
    Keys keys;
    const Cell *distinct, *members;
} Grouping;

static Cell make_groups(Lift *lift, const void *context, size_t first, size_t count, Batch *a,
                        Batch *b)
{
    const Grouping *grouping = context;

    (void)first;
    (void)count;
    lift->keys = &grouping->keys;
    TRY(batch_set(lift, a, BATCH_FRAMED, cell_share(grouping->distinct)));
    return batch_set(lift, b, BATCH_KEYED, cell_share(grouping->members));
}

/* f on all groups at once, as one slab; none if that cannot be done. */
static Cell lifted_groups(Engine *engine, const Function *f, const Groups *groups,
                          const Cell *distinct, const Cell *values)
{
    bool is_simple_vector = cell_is_none(values) ||
                            (cell_view(values).rank == 1 && cell_view(values).type != RPT_CELLS);

    if (!is_simple_vector || groups->members < FEWEST_LIFTED || groups->members > INT32_MAX)
        return cell_none();
    OWNED Cell members = cell_is_none(values) ? cell_integer(groups->members) : cell_share(values);
    Grouping grouping = {
        {(const int32_t *)groups->group, (const int32_t *)groups->sizes}, distinct, &members};
    Batch z;
    if (!job_run(engine, &(Job){f, make_groups, &grouping, 1, groups->count, .wants_frame = true},
                 &z))
        return cell_none();
    return z.kind == BATCH_FRAMED ? z.array : mix(engine, NULL, z.array);
}

/* With no keys, f is called on a key of fill items and no values, to find its result's shape. */
static Cell no_groups(Engine *engine, const Function *f, const Cell *keys, const Cell *values)
{
    OWNED Cell fills = take(engine, NULL, cell_integer(1), cell_share(keys));
    TRY(fills);
    View names = cell_view(&fills);
    Cell nothing = cell_is_none(values) ? vector_new(engine, RPT_BOOL, 0) : cell_share(values);
    Cell sample = call_on_items(engine, f, major_cell(engine, &names, 0), nothing);

    return mix_of_none(engine, &(Shape){1, {0}}, required(engine, sample));
}

Cell key(Engine *engine, const Function *self, Cell left, Cell right)
{
    bool is_monadic = cell_is_none(&left);
    OWNED Cell keys = is_monadic ? right : left;
    OWNED Cell values = is_monadic ? left : right;
    View a = cell_view(&keys);
    View b = is_monadic ? a : cell_view(&values);
    GROUPS groups = {0};

    if (a.rank == 0 || b.rank == 0)
        return fail(engine, RANK_ERROR, "a scalar has no cells to group");
    if (a.shape[0] != b.shape[0])
        return fail(engine, LENGTH_ERROR, "%zu keys were given for %zu cells", a.shape[0],
                    b.shape[0]);
    if (a.shape[0] == 0)
        return no_groups(engine, self->left.function, &keys, &values);
    TRY(groups_find(engine, &keys, &groups));
    OWNED Cell distinct =
        replicate_first(engine, NULL, cell_share(&groups.firsts), cell_share(&keys));
    TRY(distinct);
    Cell z = lifted_groups(engine, self->left.function, &groups, &distinct, &values);
    return cell_is_none(&z) ? each_group(engine, self->left.function, &groups, &distinct, &values)
                            : z;
}
