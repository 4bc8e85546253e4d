/* regroup.c: lifting on cells that differ, by sorting them into groups that do not.
 *
 * Ragged vectors of lengths 1 to 12 become twelve matrices, so that the rules for frames serve them
 * too. It is also quicker than walking along ragged data, where the end of every short vector is a
 * mispredicted branch. */
#include "lift/step.h"
#include "structure/box.h"
#include "kernel/bit_writer.h"
#include "value/pieces.h"

enum {
    LEAST_GROUP = 8, /* Cells in a group, on average, below which grouping does not pay. */
    /* An item's key is its type and one of these forms, of which a vector's is its length. */
    FORMS = 256,
    FORM_SCALAR = FORMS - 1,
    FORM_LIKE_MODEL = FORMS - 2, /* It has the shape of the first item of a higher rank. */
    KEYS = RPT_COUNT * FORMS,
    KEY_ODD = RPT_CELLS * FORMS, /* For the rest. No two empty nested vectors need be alike. */
};

typedef struct {
    const Function *f;
    const Batch *a, *b;
    const Batch *key; /* When grouping by value. */
} Call;

static NOINLINE int key_of_unusual(const Cell *item, const Cell **model)
{
    View items = cell_view(item);

    if (items.rank == 0)
        return items.type * FORMS + FORM_SCALAR;
    if (items.rank == 1 || items.count == 0 || items.count >= FORMS)
        return KEY_ODD;
    if (!*model)
        *model = item;
    View first = cell_view(*model);
    return same_shape(&items, &first) ? items.type * FORMS + FORM_LIKE_MODEL : KEY_ODD;
}

static ALWAYS_INLINE int key_of(const Cell *items, size_t i, size_t n, const Cell **model)
{
    View item = view_in_turn(items, i, n);

    if (LIKELY(item.rank == 1 && item.count < FORM_LIKE_MODEL))
        return (int)(item.type * FORMS + item.count);
    return key_of_unusual(&items[i], model);
}

/* Gives each item of a boxed batch the number of its key, from 1, or 0 if it is odd. Returns one
 * more than the last number. */
static size_t number_shapes(const Batch *batch, int32_t *numbers, size_t n)
{
    int16_t number_of[KEYS];
    const Cell *model = NULL;
    int16_t count = 1;

    View items = cell_view(&batch->array);
    memset(number_of, -1, sizeof number_of);
    number_of[KEY_ODD] = 0;
    for (size_t i = 0; i < n; i++) {
        int key = key_of(view_cells(&items), i, n, &model);
        if (UNLIKELY(number_of[key] < 0))
            number_of[key] = count++;
        numbers[i] = number_of[key];
    }
    return count;
}

/* Copies `span` bytes for each item, for as long as they are pieces and what spills over lands in
 * later rows. Returns how many it did. */
static ALWAYS_INLINE size_t copy_pieces(char *z, const Cell *items, const int32_t *cells, size_t n,
                                        size_t bytes, size_t span)
{
    size_t safe = n - min_size(n, span / bytes);
    size_t i = 0;

    for (; i < safe && cell_is_piece(&items[cells[i]]); i++, z += bytes)
        memcpy(z, piece_view(&items[cells[i]]).ravel, span);
    return i;
}

static void copy_items(char *z, const Cell *items, const int32_t *cells, size_t n, size_t bytes)
{
    size_t done = 0;

    if (bytes == 0)
        return;
    if (bytes <= 16)
        done = copy_pieces(z, items, cells, n, bytes, 16);
    else if (bytes <= 32)
        done = copy_pieces(z, items, cells, n, bytes, 32);
    else if (bytes <= 64)
        done = copy_pieces(z, items, cells, n, bytes, 64);
    else if (bytes <= PACK_SLACK)
        done = copy_pieces(z, items, cells, n, bytes, PACK_SLACK);
    for (size_t i = done; i < n; i++)
        move_bytes(z + i * bytes, cell_view(&items[cells[i]]).ravel, bytes);
}

/* The items at n positions, which have one type and shape, as the major cells of an array. */
static Cell frame_of_items(Engine *engine, const Cell *items, const int32_t *cells, size_t n)
{
    View first = cell_view(&items[cells[0]]);
    Shape cell = shape_of(&first);
    Shape shape = shape_framed(n, &cell);
    Cell z = array_new(engine, first.type, &shape);

    TRY(z);
    if (first.type != RPT_BOOL) {
        copy_items(ravel_to_fill(&z), items, cells, n, first.count * type_bytes(first.type));
        return moved_done(engine, z);
    }
    BitWriter writer = {ravel_to_fill(&z)};
    for (size_t i = 0; i < n; i++) {
        const uint64_t *words = cell_view(&items[cells[i]]).ravel;
        for (size_t k = 0; k < first.count; k += 64)
            write_bits(&writer, words[k / 64], min_size(first.count - k, 64));
    }
    flush_bits(&writer);
    return array_done(engine, z);
}

static Cell select_alike(Lift *part, const Batch *batch, const int32_t *cells, Batch *z)
{
    if (batch->kind != BATCH_BOXED)
        return batch_select(part->engine, batch, cells, part->n, z);
    View items = cell_view(&batch->array);
    return batch_set(part, z, BATCH_FRAMED,
                     frame_of_items(part->engine, view_cells(&items), cells, part->n));
}

/* Part 0 has the odd items. */
static Cell lift_shape(Lift *part, const int32_t *cells, size_t k, void *context, Batch *z)
{
    const Call *call = context;
    BATCH a = batch_absent();
    BATCH b = batch_absent();

    if (k == 0) {
        TRY(batch_select(part->engine, call->a, cells, part->n, &a));
        TRY(batch_select(part->engine, call->b, cells, part->n, &b));
        return lift_ungrouped(part, call->f, batch_move(&a), batch_move(&b), z);
    }
    TRY(select_alike(part, call->a, cells, &a));
    TRY(select_alike(part, call->b, cells, &b));
    return lift_call(part, call->f, batch_move(&a), batch_move(&b), z);
}

Cell lift_by_shape(Lift *lift, const Function *f, const Batch *a, const Batch *b, Batch *z,
                   bool *done)
{
    size_t n = lift->n;
    bool both = a->kind == BATCH_BOXED && b->kind == BATCH_BOXED;
    SCRATCH int32_t *numbers = memory_new(lift->engine, n, (1 + both) * sizeof *numbers);

    if (!numbers)
        return declined();
    lift->effort->is_uneven = true;
    lift->effort->is_paired |= both;
    size_t count = number_shapes(b->kind == BATCH_BOXED ? b : a, numbers, n);
    if (both) {
        int32_t left_count = (int32_t)number_shapes(a, numbers + n, n);
        for (size_t i = 0; i < n; i++)
            numbers[i] =
                numbers[i] && numbers[n + i] ? numbers[i] * left_count + numbers[n + i] : 0;
        count *= left_count;
    }
    if (count > n)
        return cell_none();

    PARTS parts = {0};
    size_t groups = 0;
    TRY(parts_by_number(lift->engine, numbers, n, count, &parts));
    for (size_t k = 1; k < count; k++)
        groups += part_size(&parts, k) > 0;
    *done = groups * LEAST_GROUP <= n && part_size(&parts, 0) <= n / 2;
    return *done ? lift_parts(lift, &parts, lift_shape, &(Call){f, a, b}, z) : cell_none();
}

static Cell select_with_value(Lift *part, const Call *call, const Batch *batch,
                              const int32_t *cells, Batch *z)
{
    if (batch != call->key)
        return batch_select(part->engine, batch, cells, part->n, z);
    return batch_set(part, z, BATCH_WHOLE, batch_value(part->engine, batch, cells[0]));
}

static Cell lift_value(Lift *part, const int32_t *cells, size_t k, void *context, Batch *z)
{
    const Call *call = context;
    BATCH a = batch_absent();
    BATCH b = batch_absent();

    (void)k;
    TRY(select_with_value(part, call, call->a, cells, &a));
    TRY(select_with_value(part, call, call->b, cells, &b));
    return lift_call(part, call->f, batch_move(&a), batch_move(&b), z);
}

Cell lift_by_value(Lift *lift, const Function *f, const Batch *a, const Batch *b, const Batch *key,
                   Batch *z, bool *done)
{
    size_t n = lift->n;

    if (key->kind != BATCH_FRAMED)
        return cell_none();
    View keys = cell_view(&key->array);
    if (keys.count != n || !(type_is_integer(keys.type) || type_is_character(keys.type)))
        return cell_none();
    Range range = view_range(&keys);
    uint64_t span = (uint64_t)range.high - range.low;
    if (span >= n / LEAST_GROUP)
        return cell_none();

    SCRATCH int32_t *numbers = memory_new(lift->engine, n, sizeof *numbers);
    PARTS parts = {0};
    if (!numbers)
        return declined();
    for (size_t i = 0; i < n; i++)
        numbers[i] = (int32_t)(view_integer(&keys, i) - range.low);
    TRY(parts_by_number(lift->engine, numbers, n, span + 1, &parts));
    lift->effort->is_uneven = true;
    *done = true;
    return lift_parts(lift, &parts, lift_value, &(Call){f, a, b, key}, z);
}
