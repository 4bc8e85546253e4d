/* partition.c: cutting an array into pieces along one axis.
 *
 * `partition` makes a vector of each run in each line, and leaves out the items whose key is 0.
 * `partitioned_enclose` cuts at dividers, and each piece keeps all the other axes. */
#include "structure/box.h"
#include "structure/selection.h"
#include "structure/structure.h"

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
    size_t room = 0;
    uint64_t previous_bit = 0;

    for (size_t at = 0; at < n; at += 64) {
        if (edges + 65 > room) {
            room = 2 * edges + min_size(n - at, 512) + 1;
            if (!memory_reserve(engine, &runs->edge, room, sizeof *runs->edge))
                return out_of_memory(engine);
        }
        TRY(check_interrupt(engine));
        uint64_t word = mask[at / 64];
        for (uint64_t change = word ^ (word << 1 | previous_bit); change; change &= change - 1)
            runs->edge[edges++] = at + __builtin_ctzll(change);
        previous_bit = word >> 63;
    }
    if (edges % 2)
        runs->edge[edges++] = n;
    runs->count = edges / 2;
    return cell_none();
}

/* A run starts where the key rises, and ends at the next rise or 0. */
static Cell runs_of_keys(Engine *engine, const View *keys, Runs *runs)
{
    enum { BLOCK = 256 }; /* Room is made for this many keys at a time. */
    size_t edges = 0;
    int64_t previous = 0;

    if (view_range(keys).low < 0)
        return fail(engine, DOMAIN_ERROR, "a partition cannot have a negative key");
    for (size_t i = 0; i < keys->count; i++) {
        if (i % BLOCK == 0) {
            size_t room = edges + 2 * min_size(keys->count - i, BLOCK) + 1;
            if (!memory_reserve(engine, &runs->edge, room, sizeof *runs->edge))
                return out_of_memory(engine);
            TRY(check_interrupt(engine));
        }

        /* A branch on the keys would often be mispredicted. So two edges are always stored, and
         * only those that are real are counted. */
        int64_t key = view_integer(keys, i);
        bool starts = key > previous;
        bool ends = (previous > 0) & (starts | (key == 0));
        runs->edge[edges] = i;
        runs->edge[edges + 1] = i;
        edges += starts + ends;
        previous = key;
    }
    if (edges % 2)
        runs->edge[edges++] = keys->count;
    runs->count = edges / 2;
    return cell_none();
}

/* A single key serves for the whole axis. */
static Cell find_runs(Engine *engine, const View *keys, size_t length, Runs *runs)
{
    if (keys->count != 1 && keys->count != length)
        return fail(engine, LENGTH_ERROR, "%zu keys were given for %zu items", keys->count, length);
    if (keys->type == RPT_BOOL)
        TRY(runs_of_mask(engine, keys->ravel, keys->count, runs));
    else
        TRY(runs_of_keys(engine, keys, runs));
    if (keys->count == 1 && runs->count)
        runs->edge[1] = length;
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
    const View source = *b; /* A copy can stay in registers while the items are stored. */
    const size_t *end = runs->edge + 2 * runs->count;
    for (size_t row = 0, i = 0; i < count; row += width) {
        for (const size_t *edge = runs->edge; edge < end; edge += 2) {
            Cell item = moved_slice(engine, &source, row + edge[0], edge[1] - edge[0]);
            TRY(item);
            items[i++] = item;
            TRY(check_interrupt(engine));
        }
    }
    return cell_move(&z);
}

/* b with axis k and its last axis changing places. An error passes through. */
static Cell exchange_with_last(Engine *engine, int k, Cell b)
{
    TRY(b);
    int last = cell_view(&b).rank - 1;
    int destination[MAX_RANK];

    if (k == last)
        return b;
    for (int i = 0; i < last; i++)
        destination[i] = i;
    destination[k] = last;
    destination[last] = k;
    return transpose_axes(engine, destination, b);
}

Cell partition(Engine *engine, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    __attribute__((cleanup(runs_release))) Runs runs = {NULL, 0};
    View items = cell_view(&b);
    int k = items.rank - 1;

    TRY(read_axis(engine, axis, items.rank, &k));
    if (cell_view(&a).rank > 1 || items.rank == 0)
        return fail(engine, RANK_ERROR, "a partition needs a vector of keys and an axis to cut");
    a = as_integers(engine, cell_move(&a));
    TRY(a);
    View keys = cell_view(&a);
    TRY(find_runs(engine, &keys, items.shape[k], &runs));

    b = exchange_with_last(engine, k, cell_move(&b));
    TRY(b);
    items = cell_view(&b);
    return exchange_with_last(engine, k, cut_rows(engine, &runs, &items));
}

/* Positions from..from+n-1 along axis k of b, with all of every other axis. */
static Cell slice_along(Engine *engine, const View *b, int k, size_t from, size_t n)
{
    Shape shape = shape_of(b);

    shape.axis[k] = n;
    if (shape_count(&shape) == 0)
        return empty_like(engine, &shape, b);
    Cell z = array_new(engine, b->type, &shape);
    TRY(z);
    size_t inner = view_product(b, k + 1, b->rank);
    Rows rows = {view_product(b, 0, k), n * inner, n * inner, b->shape[k] * inner};
    move_rows(ravel_to_fill(&z), 0, b, from * inner, rows);
    return moved_done(engine, z);
}

/* The pieces of b along axis k, each from one of the starts, which count from ⎕IO, to the next. */
static Cell cut_at(Engine *engine, const View *starts, const View *b, int k)
{
    OWNED Cell z = vector_new(engine, RPT_CELLS, starts->count);
    TRY(z);
    Cell *pieces = ravel_to_fill(&z);
    const View source = *b;
    size_t from = view_integer(starts, 0) - engine->io;

    for (size_t i = 0; i < starts->count; i++) {
        bool is_last = i + 1 == starts->count;
        size_t to = is_last ? source.shape[k] : (size_t)view_integer(starts, i + 1) - engine->io;
        Cell piece = source.rank == 1 ? moved_slice(engine, &source, from, to - from)
                                      : slice_along(engine, b, k, from, to - from);
        TRY(piece);
        pieces[i] = piece;
        TRY(check_interrupt(engine));
        from = to;
    }
    return cell_move(&z);
}

/* The position of each divider along an axis of this length. One may follow the last item. */
static Cell find_dividers(Engine *engine, Cell left, size_t length)
{
    OWNED Cell a = left;
    View counts = cell_view(&a);

    if (counts.rank > 1)
        return fail(engine, RANK_ERROR, "the dividers must be a scalar or vector, not shape %s",
                    describe_shape(&counts).text);
    if (counts.count > length + 1)
        return fail(engine, LENGTH_ERROR, "%zu counts of dividers were given for %zu items",
                    counts.count, length);
    if (counts.rank == 0)
        a = reshape(engine, cell_integer((int64_t)length), cell_move(&a));
    TRY(a);
    return where(engine, cell_move(&a));
}

Cell partitioned_enclose(Engine *engine, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = cell_view(&right).rank ? right : ravel(engine, NULL, right);
    TRY(b);
    View items = cell_view(&b);
    int k = items.rank - 1;

    TRY(read_axis(engine, axis, items.rank, &k));
    OWNED Cell dividers = find_dividers(engine, cell_move(&a), items.shape[k]);
    TRY(dividers);
    View starts = cell_view(&dividers);
    if (starts.count)
        return cut_at(engine, &starts, &items, k);

    Shape piece = shape_of(&items);
    piece.axis[k] = 0;
    return empty_of_arrays(engine, &(Shape){1, {0}}, &piece, &items);
}
