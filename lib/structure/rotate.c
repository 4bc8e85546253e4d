/* rotate.c: ⌽ ⊖ and ⍉, which keep every item of a vector or a plane but change its place. */
#include "structure/box.h"
#include "structure/left.h"
#include "structure/shared_moves.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/ends.h"

enum { FEW_CELLS = 1024 }; /* Rotating by this fraction of an axis is a change of its ends. */

/* An array that is not empty, seen as `outer` planes of `length` rows of `inner` items. */
typedef struct {
    size_t outer, length, inner;
} Planes;

static Planes planes_of(const View *b, int k)
{
    return (Planes){view_product(b, 0, k), b->shape[k], view_product(b, k + 1, b->rank)};
}

static Cell reverse_along(Engine *engine, const Cell *axis, int k, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);

    if (axis)
        TRY(read_axis(engine, axis, items.rank, &k));
    if (items.count <= 1 || items.shape[k] == 1)
        return cell_move(&b);

    Cell z = array_like(engine, items.type, &items);
    TRY(z);
    void *ravel = ravel_to_fill(&z);
    Planes planes = planes_of(&items, k);
    if (planes.inner > 1) {
        size_t plane = planes.length * planes.inner;
        Box box = {0};
        box_add(&box, planes.outer, plane, plane);
        box_add(&box, planes.length, planes.inner, -planes.inner);
        box_add(&box, planes.inner, 1, 1);
        move_box(ravel, 0, &items, plane - planes.inner, &box);
    } else if (items.type == RPT_BOOL) {
        move_kernels()->reverse_bits(ravel, items.ravel, planes.outer, planes.length);
    } else {
        shared_reverse(ravel, items.ravel, type_bytes(items.type), planes.outer, planes.length);
    }
    return moved_done(engine, z);
}

Cell reverse(Engine *engine, const Cell *axis, Cell b)
{
    if (cell_is_short_text(&b) && !axis) {
        ShortBytes bytes = short_text_bytes(&b);
        size_t n = short_text_length(&b);
        /* Reversing all 16 bytes leaves the text at the top. The shift down is made in two steps,
         * since C does not define one of all 128 bits. */
        bytes = (ShortBytes)__builtin_bswap64(bytes) << 64 | __builtin_bswap64(bytes >> 64);
        return short_text_of(bytes >> 8 >> 8 * (SHORT_LENGTH - n), n);
    }
    return reverse_along(engine, axis, cell_view(&b).rank - 1, b);
}

Cell reverse_first(Engine *engine, const Cell *axis, Cell b)
{
    return reverse_along(engine, axis, 0, b);
}

size_t least_rotation(int64_t amount, size_t length)
{
    int64_t n = (int64_t)length;

    if (amount < -n || amount >= n)
        amount =
            amount == (int32_t)amount && n <= INT32_MAX ? (int32_t)amount % (int32_t)n : amount % n;
    return amount < 0 ? amount + n : amount;
}

static void rotate_row(void *z, const View *b, size_t at, size_t width, size_t shift)
{
    move_run(z, at, b, at + shift, width - shift);
    move_run(z, at + width - shift, b, at, shift);
}

/* Two copies for each short row would be slow. Instead many rows are shifted as one run, the
 * shorter way round, which misplaces only the items that should wrap. A second pass mends those. */
static void rotate_rows(void *z, const View *b, size_t count, size_t width, size_t shift)
{
    size_t batch = rows_in_cache(b->type, width);
    size_t rest = width - shift;

    for (size_t row = 0; row < count; row += batch) {
        size_t n = min_size(batch, count - row);
        size_t at = row * width;
        if (shift <= rest) {
            move_run(z, at, b, at + shift, n * width - shift);
            move_rows(z, at + rest, b, at, (Rows){n, shift, width, width});
        } else {
            move_run(z, at + rest, b, at, n * width - rest);
            move_rows(z, at, b, at + shift, (Rows){n, rest, width, width});
        }
    }
}

/* Moves a few major cells from one end of a large array to the other, as a queue does. */
static Cell rotate_ends(Engine *engine, const Cell *b, size_t cells, End to)
{
    View items = cell_view(b);
    Shape shape = shape_of(&items);
    size_t n = cells * view_product(&items, 1, items.rank);
    OWNED Cell moving = vector_slice(engine, &items, to == AT_BACK ? 0 : items.count - n, n);
    TRY(moving);

    shape.axis[0] -= cells;
    OWNED Cell z = array_part(engine, cell_share(b), to == AT_BACK ? n : 0, &shape);
    TRY(z);
    TRY(array_extend(engine, &z, to, &moving));
    return cell_move(&z);
}

/* One amount for every vector along axis k. */
static Cell rotate_alike(Engine *engine, int64_t amount, int k, const Cell *b)
{
    View items = cell_view(b);
    size_t shift = items.count > 1 ? least_rotation(amount, items.shape[k]) : 0;

    if (shift == 0)
        return cell_share(b);
    if (k == 0 && items.type != RPT_BOOL && is_worth_sharing(&items)) {
        size_t length = items.shape[0];
        if (shift <= length / FEW_CELLS)
            return rotate_ends(engine, b, shift, AT_BACK);
        if (length - shift <= length / FEW_CELLS)
            return rotate_ends(engine, b, length - shift, AT_FRONT);
    }
    Cell z = array_like(engine, items.type, &items);
    TRY(z);
    Planes planes = planes_of(&items, k);
    if (planes.outer == 1)
        rotate_row(ravel_to_fill(&z), &items, 0, items.count, shift * planes.inner);
    else
        rotate_rows(ravel_to_fill(&z), &items, planes.outer, planes.length * planes.inner,
                    shift * planes.inner);
    return moved_done(engine, z);
}

/* Transposes each plane of b into z. */
static void transpose_planes(void *z, const View *b, Planes planes)
{
    Box box = {0};

    box_add(&box, planes.outer, planes.length * planes.inner, planes.length * planes.inner);
    box_add(&box, planes.inner, planes.length, 1);
    box_add(&box, planes.length, 1, planes.inner);
    move_box(z, 0, b, 0, &box);
}

/* Rotates rows of up to `span` bytes by two copies of that size, whatever the amount. What they
 * spill is overwritten by the rows that follow, so the last rows are left. Returns how many it did.
 */
static ALWAYS_INLINE size_t rotate_short_rows(char *z, const View *b, const View *amounts,
                                              size_t width, size_t span)
{
    const View shifts = *amounts;
    const size_t size = type_bytes(b->type);
    const size_t bytes = width * size;
    const size_t rows = shifts.count - min_size(shifts.count, span / bytes + 1);
    const char *row = b->ravel;

    for (size_t i = 0; i < rows; i++, z += bytes, row += bytes) {
        int64_t amount = view_integer(&shifts, i);
        size_t shift = amount + (amount >> 63 & width);
        if (UNLIKELY(shift > width))
            shift = least_rotation(amount, width);
        memcpy(z, row + shift * size, span);
        memcpy(z + bytes - shift * size, row, span);
    }
    return rows;
}

static size_t rotate_rows_if_short(char *z, const View *b, const View *amounts, size_t width)
{
    size_t bytes = width * type_bytes(b->type);

    if (bytes == 0 || bytes > 128)
        return 0;
    if (bytes <= 16)
        return rotate_short_rows(z, b, amounts, width, 16);
    if (bytes <= 32)
        return rotate_short_rows(z, b, amounts, width, 32);
    if (bytes <= 64)
        return rotate_short_rows(z, b, amounts, width, 64);
    return rotate_short_rows(z, b, amounts, width, 128);
}

/* This and the next stop early on an interrupt. */
static void rotate_each_row(const Engine *engine, void *z, const View *b, const View *amounts,
                            size_t width)
{
    const View source = *b;
    MoveQueue queue;

    queue.count = 0;
    size_t done = rotate_rows_if_short(z, b, amounts, width);
    for (size_t i = done, at = done * width; i < amounts->count && !engine->interrupted;
         i++, at += width) {
        size_t shift = least_rotation(view_integer(amounts, i), width);
        if (source.type == RPT_BOOL && width <= 64) {
            uint64_t row = bits_load(source.ravel, at, width);
            bits_store(z, at, row >> shift | row << 1 << (width - 1 - shift), width);
        } else {
            queue_run(&queue, z, at, &source, at + shift, width - shift);
            queue_run(&queue, z, at + width - shift, &source, at, shift);
        }
    }
    queue_flush(&queue);
}

/* Fetches each item from where it is, a strip of columns at a time. */
static void rotate_each_column(const Engine *engine, char *z, const View *b, const View *amounts,
                               Planes planes)
{
    enum { STRIP = 256 };
    size_t size = type_bytes(b->type);
    uint32_t offsets[STRIP];

    for (size_t plane = 0; plane < planes.outer; plane++)
        for (size_t left = 0; left < planes.inner && !engine->interrupted; left += STRIP) {
            size_t n = min_size(planes.inner - left, STRIP);
            size_t at = plane * planes.length * planes.inner;
            for (size_t j = left; j < left + n; j++)
                offsets[j - left] =
                    j +
                    planes.inner * least_rotation(view_integer(amounts, plane * planes.inner + j),
                                                  planes.length);
            move_kernels()->rotate_columns(z + (at + left) * size, view_at(b, at), size, offsets, n,
                                           planes.length, planes.inner);
        }
}

/* Turns columns into rows, rotates those, and turns them back. */
static Cell rotate_as_rows(Engine *engine, void *z, const View *b, const View *amounts,
                           Planes planes)
{
    SCRATCH void *spare = memory_new(engine, ravel_bytes(b->type, b->count), 1);
    if (!spare)
        return out_of_memory(engine);

    transpose_planes(z, b, planes);
    rotate_each_row(engine, spare, &(View){.type = b->type, .count = b->count, .ravel = z}, amounts,
                    planes.length);
    transpose_planes(z, &(View){.type = b->type, .count = b->count, .ravel = spare},
                     (Planes){planes.outer, planes.inner, planes.length});
    return cell_none();
}

/* One amount for each vector along axis k. Transposing moves many narrow items at once, so it beats
 * fetching them singly unless the columns are short. */
static Cell rotate_apart(Engine *engine, const View *amounts, int k, const View *b)
{
    Planes planes = planes_of(b, k);
    bool fetches = b->type != RPT_BOOL && planes.length * planes.inner <= INT32_MAX &&
                   (planes.length < 32 || (type_bytes(b->type) >= 4 && planes.inner >= 16));
    Cell z = array_like(engine, b->type, b);
    TRY(z);
    Cell outcome = cell_none();

    if (planes.inner == 1)
        rotate_each_row(engine, ravel_to_fill(&z), b, amounts, planes.length);
    else if (fetches)
        rotate_each_column(engine, ravel_to_fill(&z), b, amounts, planes);
    else
        outcome = rotate_as_rows(engine, ravel_to_fill(&z), b, amounts, planes);
    if (!cell_failed(&outcome))
        outcome = check_interrupt(engine);
    if (!cell_failed(&outcome))
        return moved_done(engine, z);
    array_retype(&z,
                 RPT_BOOL); /* Cells that were only moved own nothing, and must not be released. */
    cell_drop(z);
    return outcome;
}

static Cell rotate_along(Engine *engine, const Cell *axis, int k, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View amounts = cell_view(&a);
    View items = cell_view(&b);

    if (axis)
        TRY(read_axis(engine, axis, items.rank, &k));
    if (amounts.count == 1 && amounts.rank <= 1) {
        int64_t amount = cell_integer_of(&a);
        if (!cell_is_integer(&a))
            TRY(read_integer(engine, &a, &amount));
        return rotate_alike(engine, amount, k, &b);
    }
    /* The amounts have b's shape without axis k. */
    bool agree = amounts.rank == items.rank - 1;
    for (int i = 0; agree && i < amounts.rank; i++)
        agree = amounts.shape[i] == items.shape[i + (i >= k)];
    if (!agree)
        return fail(engine, amounts.rank == items.rank - 1 ? LENGTH_ERROR : RANK_ERROR,
                    "amounts of shape %s do not suit an array of shape %s",
                    describe_shape(&amounts).text, describe_shape(&items).text);
    if (items.count == 0)
        return cell_move(&b);
    a = as_integers(engine, cell_move(&a));
    TRY(a);
    amounts = cell_view(&a);
    return rotate_apart(engine, &amounts, k, &items);
}

Cell rotate(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return rotate_along(engine, axis, cell_view(&b).rank - 1, a, b);
}

Cell rotate_first(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return rotate_along(engine, axis, 0, a, b);
}

Cell transpose_axes(Engine *engine, const int *destination, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    ptrdiff_t steps[MAX_RANK], z_steps[MAX_RANK], b_steps[MAX_RANK];
    Shape shape;
    Box box;
    bool unmoved = true;

    shape.rank = 0;
    box.rank = 0;
    steps_of(items.shape, items.rank, steps);
    /* A diagonal is as long as its shortest axis, and a step along it is a step along them all. */
    for (int k = 0; k < items.rank; k++) {
        int to = destination[k];
        for (; shape.rank <= to; shape.rank++) {
            shape.axis[shape.rank] = SIZE_MAX;
            b_steps[shape.rank] = 0;
        }
        shape.axis[to] = min_size(shape.axis[to], items.shape[k]);
        b_steps[to] += items.count ? steps[k] : 0;
        unmoved &= to == k;
    }
    if (unmoved)
        return cell_move(&b);
    if (items.count == 0)
        return empty_like(engine, &shape, &items);

    Cell z = array_new(engine, items.type, &shape);
    TRY(z);
    steps_of(shape.axis, shape.rank, z_steps);
    for (int k = 0; k < shape.rank; k++)
        box_add(&box, shape.axis[k], z_steps[k], b_steps[k]);
    move_box(ravel_to_fill(&z), 0, &items, 0, &box);
    return moved_done(engine, z);
}

Cell transpose(Engine *engine, Cell b)
{
    int rank = cell_view(&b).rank;
    int destination[MAX_RANK];

    for (int k = 0; k < rank; k++)
        destination[k] = rank - 1 - k;
    return transpose_axes(engine, destination, b);
}

Cell read_destinations(Engine *engine, const Cell *a, const View *b, int *destination)
{
    int rank = b->rank;
    int64_t given[MAX_RANK];
    int count;
    uint32_t used = 0;

    TRY(read_integers(engine, a, given, MAX_RANK, &count));
    if (count != rank)
        return fail(engine, LENGTH_ERROR, "%d axes were given for rank %d", count, rank);
    for (int k = 0; k < rank; k++) {
        if (given[k] < engine->io || given[k] >= rank + engine->io)
            return fail(engine, DOMAIN_ERROR, "item %d is not an axis of rank %d", k + engine->io,
                        rank);
        destination[k] = (int)given[k] - engine->io;
        used |= 1U << destination[k];
    }
    if (used & (used + 1)) /* The bits that are set are not all the lowest ones. */
        return fail(engine, DOMAIN_ERROR, "axis %d of the result is left out",
                    __builtin_ctz(~used) + engine->io);
    return cell_none();
}

Cell transpose_by(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View items = cell_view(&b);
    int destination[MAX_RANK];

    TRY(read_destinations(engine, &a, &items, destination));
    return transpose_axes(engine, destination, cell_move(&b));
}
