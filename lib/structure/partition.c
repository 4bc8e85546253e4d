/* partition.c: cutting an array into pieces along one axis.
 *
 * `partition` makes a vector of each run in each line, and leaves out the items whose key is 0.
 * `partitioned_enclose` cuts at dividers, and each piece keeps all the other axes. */
#include "structure/box.h"
#include "structure/selection.h"
#include "value/pieces.h"
#include "scalar/rows.h"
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

/* The runs among the items that a mask keeps. One starts after each gap, and also at each bit of
 * `rises` unless that is NULL. */
static ALWAYS_INLINE Cell runs_of_mask(Engine *engine, const uint64_t *mask, const uint64_t *rises,
                                       size_t n, Runs *runs)
{
    size_t edges = 0;
    size_t room = 0;
    uint64_t previous_bit = 0;

    for (size_t at = 0; at < n; at += 64) {
        size_t most = (rises ? 2 : 1) * min_size(n - at, 64) + 1;
        if (edges + most > room) {
            room = 2 * edges + most + min_size(n - at, 512);
            if (!memory_reserve(engine, &runs->edge, room, sizeof *runs->edge))
                return out_of_memory(engine);
        }
        TRY(check_interrupt(engine));
        uint64_t word = mask[at / 64];
        uint64_t before = word << 1 | previous_bit;
        /* Where one run follows straight on another, there are two edges. */
        uint64_t twice = rises ? rises[at / 64] & before : 0;
        for (uint64_t change = (word ^ before) | twice; change; change &= change - 1) {
            size_t place = __builtin_ctzll(change);
            runs->edge[edges] = at + place;
            if (rises)
                runs->edge[edges + 1] = at + place;
            edges += 1 + (twice >> place & 1);
        }
        previous_bit = word >> 63;
    }
    if (edges % 2)
        runs->edge[edges++] = n;
    runs->count = edges / 2;
    return cell_none();
}

/* Whether each key is above the one before it. The first is compared with 0. */
static Cell rises_of(Engine *engine, const View *keys)
{
    OWNED Cell before = vector_new(engine, keys->type, keys->count);
    TRY(before);
    View shifted = cell_view(&before);

    ravel_store_integer(ravel_to_fill(&before), keys->type, 0, 0);
    move_run(ravel_to_fill(&before), 1, keys, 0, keys->count - 1);
    return combine_rows(engine, &scalar_functions[SCALAR_LESS], (RowSource){&shifted},
                        (RowSource){keys}, 1, keys->count, NULL);
}

/* A run starts where the key rises, and ends at the next rise or 0. */
static Cell runs_of_keys(Engine *engine, const View *keys, Runs *runs)
{
    Cell zero = cell_integer(0);
    View zeros = cell_view(&zero);

    if (keys->count == 0)
        return cell_none();
    if (view_range(keys).low < 0)
        return fail(engine, DOMAIN_ERROR, "a partition cannot have a negative key");
    OWNED Cell rises = as_booleans(engine, rises_of(engine, keys));
    TRY(rises);
    OWNED Cell kept = as_booleans(engine, combine_rows(engine, &scalar_functions[SCALAR_LESS],
                                                       (RowSource){&zeros, .repeated = true},
                                                       (RowSource){keys}, 1, keys->count, NULL));
    TRY(kept);
    return runs_of_mask(engine, cell_view(&kept).ravel, cell_view(&rises).ravel, keys->count, runs);
}

/* A single key serves for the whole axis. */
static Cell find_runs(Engine *engine, const View *keys, size_t length, Runs *runs)
{
    if (keys->count != 1 && keys->count != length)
        return fail(engine, LENGTH_ERROR, "%zu keys were given for %zu items", keys->count, length);
    if (keys->type == RPT_BOOL)
        TRY(runs_of_mask(engine, keys->ravel, NULL, keys->count, runs));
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

    for (size_t row = 0, i = 0; i < count; row += width, i += runs->count)
        TRY(pieces_between(engine, items + i, b, row, runs->edge, runs->count));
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
    size_t n = starts->count;
    SCRATCH size_t *edges = memory_new(engine, 2 * n + 1, sizeof *edges);
    if (!edges)
        return out_of_memory(engine);
    OWNED Cell z = vector_new(engine, RPT_CELLS, n);
    TRY(z);
    Cell *pieces = ravel_to_fill(&z);

    /* Each start is also the end of the piece before, so the first piece's start is edge[1]. */
    for (size_t i = 0; i < n; i++)
        edges[2 * i] = edges[2 * i + 1] = view_integer(starts, i) - engine->io;
    edges[2 * n] = b->shape[k];
    if (b->rank == 1) {
        TRY(pieces_between(engine, pieces, b, 0, edges + 1, n));
        return cell_move(&z);
    }
    for (size_t i = 0; i < n; i++) {
        TRY(check_interrupt(engine));
        Cell piece =
            slice_along(engine, b, k, edges[2 * i + 1], edges[2 * i + 2] - edges[2 * i + 1]);
        TRY(piece);
        pieces[i] = piece;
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
