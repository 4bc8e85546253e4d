/* random.c: roll and deal. A call that fails leaves ⎕RL as it was. */
#include "kernel/numeric.h"

#include <inttypes.h>

#include "numeric/numeric.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/builder.h"

enum {
    BATCH = 512, /* Numbers that are drawn at a time. */
    FEW = 8,     /* No more than this do not repay a call of the kernel. */
};

/* Replaces each bound by `origin` plus a random number below it. No bound is above `most`. */
static void draw(Engine *engine, int64_t *bounds, size_t n, int64_t most, int64_t origin)
{
    if (n > FEW && most <= UINT32_MAX)
        numeric_kernels()->draw(bounds, n, origin, &engine->rl);
    else
        for (size_t i = 0; i < n; i++)
            bounds[i] = origin + (int64_t)random_under(&engine->rl, bounds[i]);
}

/* A float strictly between 0 and 1: the middle of one of 2*52 equal parts. */
static inline double random_fraction(uint64_t *state)
{
    *state = (*state + RANDOM_STEP) & INT64_MAX;
    return ((double)(int64_t)(random_bits(*state) >> 12) + 0.5) * 0x1p-52;
}

/* Bounds of which some are 0, each of which asks for a fraction. */
static Cell roll_fractions(Engine *engine, const View *bounds, int64_t most)
{
    Shape shape = shape_of(bounds);
    BUILDER z = builder_exact(engine, RPT_FLOAT64, bounds->count);

    for (size_t done = 0; done < bounds->count; done += BATCH) {
        size_t n = min_size(BATCH, bounds->count - done);
        double *fractions = most == 0 ? builder_claim(&z, n) : NULL;
        uint64_t state = engine->rl; /* A copy can stay in a register. */
        for (size_t i = 0; fractions && i < n; i++)
            fractions[i] = random_fraction(&state);
        for (size_t i = done; most > 0 && i < done + n; i++) {
            int64_t bound = view_integer(bounds, i);
            builder_add(&z, bound ? cell_integer(engine->io + random_under(&state, bound))
                                  : cell_float(random_fraction(&state)));
        }
        engine->rl = state;
        TRY(builder_status(&z));
        TRY(check_interrupt(engine));
    }
    return builder_finish(&z, &shape);
}

static Cell roll_simple(Engine *engine, Cell right)
{
    OWNED Cell b = as_integers(engine, right);
    TRY(b);
    View bounds = cell_view(&b);
    Range range = view_range(&bounds);

    if (bounds.count && range.low == 0)
        return roll_fractions(engine, &bounds, range.high);
    if (range.low < 0)
        return fail(engine, DOMAIN_ERROR, "no integer can be drawn from ⍳%" PRId64, range.low);
    RavelType type = type_of_integer(range.high - 1 + engine->io);
    OWNED Cell z = array_like(engine, type, &bounds);
    TRY(z);
    for (size_t done = 0; done < bounds.count; done += BATCH) {
        _Alignas(64) int64_t drawn[BATCH];
        View part = {RPT_INT64, 1, min_size(BATCH, bounds.count - done), NULL, drawn};
        ravel_copy(engine, drawn, RPT_INT64, 0, &bounds, done, part.count);
        draw(engine, drawn, part.count, range.high, engine->io);
        ravel_copy(engine, ravel_to_fill(&z), type, done, &part, 0, part.count);
        TRY(check_interrupt(engine));
    }
    return array_done(engine, cell_move(&z));
}

static Cell roll_nested(Engine *engine, const View *b)
{
    TRY(check_stack(engine));
    TRY(check_interrupt(engine));
    Shape shape = shape_of(b);
    BUILDER builder = builder_exact(engine, RPT_BOOL, b->count);

    for (size_t i = 0; i < b->count; i++) {
        if (cell_is_namespace(&view_cells(b)[i]))
            return fail(engine, DOMAIN_ERROR, "a namespace is not a number");
        builder_add(&builder, roll(engine, cell_share(&view_cells(b)[i])));
        TRY(builder_status(&builder));
    }
    return builder_finish(&builder, &shape);
}

Cell roll(Engine *engine, Cell right)
{
    if (cell_is_integer(&right) && cell_integer_of(&right) > 0)
        return cell_integer(engine->io + random_under(&engine->rl, cell_integer_of(&right)));
    if (cell_is_integer(&right) && cell_integer_of(&right) == 0)
        return cell_float(random_fraction(&engine->rl));

    OWNED Cell b = right;
    View items = cell_view(&b);
    uint64_t state = engine->rl;
    if (items.count == 0 && type_is_character(items.type))
        return fail(engine, DOMAIN_ERROR, "an integer is needed, not a character");
    if (items.count == 0)
        return cell_move(&b);

    Cell z =
        items.type == RPT_CELLS ? roll_nested(engine, &items) : roll_simple(engine, cell_move(&b));
    if (cell_failed(&z))
        engine->rl = state;
    return z;
}

/* Swaps each of n items from position `at` with the one that is its offset further on. */
static ALWAYS_INLINE void swap_items(char *deck, size_t at, const int64_t *offsets, size_t n,
                                     size_t bytes)
{
    for (size_t i = 0; i < n; i++) {
        char *here = deck + (at + i) * bytes;
        char *there = here + offsets[i] * bytes;
        int64_t item;
        memcpy(&item, there, bytes);
        memmove(there, here, bytes);
        memcpy(here, &item, bytes);
    }
}

/* Shuffles the first n places of ⍳size, as Fisher and Yates do. */
static Cell deal_from_deck(Engine *engine, size_t n, int64_t size)
{
    RavelType type = type_wider(RPT_INT8, type_of_integer(size - 1 + engine->io));
    OWNED Cell deck = interval(engine, cell_integer(size));
    TRY(deck);
    TRY(array_make_writable(engine, &deck, type));
    char *items = ravel_to_fill(&deck);

    for (size_t done = 0; done < n; done += BATCH) {
        _Alignas(64) int64_t offsets[BATCH];
        size_t part = min_size(BATCH, n - done);
        TRY(check_interrupt(engine));
        for (size_t i = 0; i < part; i++)
            offsets[i] = size - (int64_t)(done + i);
        draw(engine, offsets, part, size, 0);
        if (type == RPT_INT8)
            swap_items(items, done, offsets, part, 1);
        else if (type == RPT_INT16)
            swap_items(items, done, offsets, part, 2);
        else if (type == RPT_INT32)
            swap_items(items, done, offsets, part, 4);
        else
            swap_items(items, done, offsets, part, 8);
    }
    vector_truncate(&deck, n);
    return cell_move(&deck);
}

/* For a few numbers from a large range, whose deck would cost too much. Draws until n different
 * ones have come up. They are random, so each is its own hash; a slot of 0 is empty. */
static Cell deal_by_rejection(Engine *engine, size_t n, int64_t size)
{
    RavelType type = type_of_integer(size - 1 + engine->io);
    OWNED Cell z = vector_new(engine, type, n);
    TRY(z);
    size_t slots = (size_t)8 << (63 - __builtin_clzll(n));
    SCRATCH uint64_t *seen = memory_zeroed(engine, slots, sizeof *seen);
    if (!seen)
        return out_of_memory(engine);

    for (size_t done = 0; done < n;) {
        TRY(check_interrupt(engine));
        uint64_t drawn = 1 + random_under(&engine->rl, size);
        size_t slot = drawn & (slots - 1);
        while (seen[slot] && seen[slot] != drawn)
            slot = (slot + 1) & (slots - 1);
        if (!seen[slot])
            ravel_store_integer(ravel_to_fill(&z), type, done++, (int64_t)drawn - 1 + engine->io);
        seen[slot] = drawn;
    }
    return cell_move(&z);
}

static Cell read_single(Engine *engine, Cell array, int64_t *integer)
{
    OWNED Cell b = array;
    View items = cell_view(&b);

    if (items.count != 1)
        return fail(engine, RANK_ERROR, "one integer is needed, not shape %s",
                    describe_shape(&items).text);
    b = as_integers(engine, cell_move(&b));
    TRY(b);
    items = cell_view(&b);
    *integer = view_integer(&items, 0);
    return cell_none();
}

Cell deal(Engine *engine, Cell left, Cell right)
{
    OWNED Cell b = right;
    uint64_t state = engine->rl;
    int64_t n, size;

    TRY(read_single(engine, left, &n));
    TRY(read_single(engine, cell_move(&b), &size));
    if (n < 0 || n > size)
        return fail(engine, DOMAIN_ERROR, "%" PRId64 " cannot be dealt from %" PRId64, n, size);
    if (n == 0)
        return vector_new(engine, RPT_BOOL, 0);

    Cell z = size / 16 <= n ? deal_from_deck(engine, n, size) : deal_by_rejection(engine, n, size);
    if (cell_failed(&z))
        engine->rl = state;
    return z;
}
