/* enclose.c: ⊂, which makes items out of an array, its subarrays, or runs along one axis. */
#include "structure/box.h"
#include "structure/structure.h"

/* An empty array whose prototype is an array of the inner shape, full of b's fill. */
static Cell empty_of_arrays(Engine *engine, const Shape *outer, const Shape *inner, const View *b)
{
    OWNED Cell none = empty_like(engine, &(Shape){1, {0}}, b);
    TRY(none);
    Cell lengths = vector_of_integers(engine, (const int64_t *)inner->axis, inner->rank);
    TRY(lengths);
    OWNED Cell item = reshape(engine, lengths, cell_move(&none));
    TRY(item);
    return empty_of_item(engine, outer, &item);
}

/* Encloses the subarrays on the last `rank` axes. */
static Cell enclose_trailing(Engine *engine, int rank, const View *b)
{
    Shape outer = {0}, inner = {0};

    shape_append(&outer, b->shape, b->rank - rank);
    shape_append(&inner, b->shape + outer.rank, rank);
    size_t count = shape_count(&outer);
    size_t size = shape_count(&inner);
    if (count == 0)
        return empty_of_arrays(engine, &outer, &inner, b);

    OWNED Cell z = array_new(engine, RPT_CELLS, &outer);
    TRY(z);
    Cell *items = ravel_to_fill(&z);
    for (size_t i = 0; i < count; i++) {
        TRY(check_interrupt(engine));
        Cell item = rank == 1 ? moved_slice(engine, b, i * size, size)
                              : array_slice(engine, b, i * size, &inner);
        TRY(item);
        items[i] = item;
    }
    return array_done(engine, cell_move(&z));
}

void axes_moved_last(const Axes *axes, int rank, int *destination)
{
    for (int k = 0, next = 0; k < rank; k++)
        if (!(axes->mask >> k & 1))
            destination[k] = next++;
    for (int i = 0; i < axes->count; i++)
        destination[axes->axis[i]] = rank - axes->count + i;
}

static NOINLINE Cell enclose_axes(Engine *engine, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    int rank = cell_view(&b).rank;
    int destination[MAX_RANK];
    Axes axes;

    TRY(read_axes(engine, axis, rank, &axes));
    if (axes.count == 0 && cell_view(&b).type != RPT_CELLS)
        return cell_move(&b);
    axes_moved_last(&axes, rank, destination);
    b = transpose_axes(engine, destination, cell_move(&b));
    TRY(b);
    View items = cell_view(&b);
    return enclose_trailing(engine, axes.count, &items);
}

Cell enclose(Engine *engine, const Cell *axis, Cell b)
{
    if (axis)
        return enclose_axes(engine, axis, b);
    if (cell_is_simple_scalar(&b))
        return b;
    Cell z = array_like(engine, RPT_CELLS, &(View){.rank = 0, .count = 1});
    if (cell_failed(&z))
        cell_drop(b);
    else
        ravel_store(ravel_to_fill(&z), RPT_CELLS, 0, b);
    return z;
}

/* Where the runs of a partition start and end: run i is edge[2i] up to edge[2i+1]. */
typedef struct {
    size_t *edge;
    size_t count;
} Runs;

static void runs_release(Runs *runs)
{
    memory_free(runs->edge);
}

/* The runs of ones in a mask: their edges are the bits that differ from the one before. */
static Cell runs_of_mask(Engine *engine, const uint64_t *mask, size_t n, Runs *runs)
{
    size_t edges = 0;
    uint64_t carry = 0;

    for (size_t at = 0, room = 0; at < n; at += 64) {
        if (edges + 65 > room) {
            room = 2 * edges + min_size(n - at, 512) + 1;
            if (!memory_reserve(engine, &runs->edge, room, sizeof *runs->edge))
                return out_of_memory(engine);
        }
        uint64_t word = mask[at / 64];
        for (uint64_t change = word ^ (word << 1 | carry); change; change &= change - 1)
            runs->edge[edges++] = at + __builtin_ctzll(change);
        carry = word >> 63;
    }
    if (edges % 2)
        runs->edge[edges++] = n;
    runs->count = edges / 2;
    return cell_none();
}

/* A run starts where the key rises, and ends at the next rise or 0. */
static Cell runs_of_keys(Engine *engine, const View *keys, Runs *runs)
{
    size_t edges = 0;
    int64_t previous = 0;

    if (view_range(keys).low < 0)
        return fail(engine, DOMAIN_ERROR, "a partition cannot have a negative key");
    for (size_t i = 0; i < keys->count; i++) {
        size_t room = edges + 2 * min_size(keys->count - i, 256) + 1;
        if (i % 256 == 0 && !memory_reserve(engine, &runs->edge, room, sizeof *runs->edge))
            return out_of_memory(engine);
        int64_t key = view_integer(keys, i);
        runs->edge[edges] = runs->edge[edges + 1] = i;
        edges += (key > previous) + ((previous > 0) & ((key > previous) | (key == 0)));
        previous = key;
    }
    if (edges % 2)
        runs->edge[edges++] = keys->count;
    runs->count = edges / 2;
    return cell_none();
}

/* Cuts every row of b into the runs. */
static Cell cut_rows(Engine *engine, const Runs *runs, const View *b)
{
    Shape shape = shape_of(b);
    size_t width = view_columns(b);

    shape.axis[b->rank - 1] = runs->count;
    size_t count = shape_count(&shape);
    if (count == 0)
        return empty_of_arrays(engine, &shape, &(Shape){1, {0}}, b);

    OWNED Cell z = array_new(engine, RPT_CELLS, &shape);
    TRY(z);
    Cell *items = ravel_to_fill(&z);
    const View source = *b;
    const size_t *end = runs->edge + 2 * runs->count;
    for (size_t row = 0, i = 0; i < count; row += width) {
        TRY(check_interrupt(engine));
        for (const size_t *edge = runs->edge; edge < end; edge += 2) {
            Cell item = moved_slice(engine, &source, row + edge[0], edge[1] - edge[0]);
            TRY(item);
            items[i++] = item;
        }
    }
    return cell_move(&z);
}

static Cell find_runs(Engine *engine, const View *keys, size_t length, Runs *runs)
{
    if (keys->count != 1 && keys->count != length)
        return fail(engine, LENGTH_ERROR, "%zu keys were given for %zu items", keys->count, length);
    TRY(keys->type == RPT_BOOL ? runs_of_mask(engine, keys->ravel, keys->count, runs)
                               : runs_of_keys(engine, keys, runs));
    if (keys->count == 1 && runs->count)
        runs->edge[1] = length;
    return cell_none();
}

Cell partition(Engine *engine, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    __attribute__((cleanup(runs_release))) Runs runs = {NULL, 0};
    View items = cell_view(&b);
    int last = items.rank - 1, k = last;

    TRY(read_axis(engine, axis, items.rank, &k));
    if (cell_view(&a).rank > 1 || items.rank == 0)
        return fail(engine, RANK_ERROR, "a partition needs a vector of keys and an axis to cut");
    a = as_integers(engine, cell_move(&a));
    TRY(a);
    View keys = cell_view(&a);
    TRY(find_runs(engine, &keys, items.shape[k], &runs));
    if (k == last)
        return cut_rows(engine, &runs, &items);

    int exchange[MAX_RANK];
    for (int i = 0; i <= last; i++)
        exchange[i] = i == k ? last : i == last ? k : i;
    b = transpose_axes(engine, exchange, cell_move(&b));
    TRY(b);
    items = cell_view(&b);
    Cell z = cut_rows(engine, &runs, &items);
    TRY(z);
    return transpose_axes(engine, exchange, z);
}
