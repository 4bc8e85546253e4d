/* lookup_hash.c: searching by hashing.
 *
 * Each item has a 32-bit tag, and a table gives the first position in the haystack with that tag.
 * An item of 32 bits is its own tag. For others the answer stands if the item there is the very
 * same, which is nearly always; the doubtful rest follow a chain of the different items that share
 * the tag, and that of a neighbouring tag if a match could have it. Only exact duplicates are left
 * off a chain, since tolerant equality is not transitive. */
#include "kernel/tolerance.h"
#include "search/hashing.h"

enum {
    FIRST_ROOM = 8192,   /* Entries, until the haystack proves to have more. */
    MOST_NEAR_LINES = 6, /* An item with more numbers near a line is compared with every other. */
};

void hashing_release(Hashing *hashing)
{
    memory_free(hashing->table_memory);
    memory_free(hashing->next);
    hashing->table_memory = hashing->next = NULL;
    hashing->table = (TagTable){0};
}

Grid grid_for(double ct, int margin)
{
    uint64_t reach = (uint64_t)(ct * 0x1.04p53) + 4;
    return (Grid){reach, min_size(64 - __builtin_clzll(reach) + margin, 60), true};
}

/* Makes room for another block. A table that fills with few repeats goes straight to full size. */
static Cell make_room(Hashing *hashing, size_t entered, size_t n)
{
    Engine *engine = hashing->search->engine;
    size_t entries = hashing->table.entries;
    if (entries + n <= hashing->table.size * BUCKET_LOAD)
        return cell_none();

    size_t room = entries + (hashing->search->haystack.count - entered);
    if (entries <= entered - entered / 16)
        room = min_size(room, max_size(8 * entries, FIRST_ROOM));
    /* A full bucket costs a mispredicted branch, so a small table that is read often gets more. */
    if (room <= FIRST_ROOM && hashing->search->needles.count / 8 > room)
        room *= 2;
    TagTable table = {.size = room / BUCKET_LOAD + 1};
    char *memory = memory_zeroed(engine, table.size + 1, sizeof(Bucket));
    if (!memory)
        return out_of_memory(engine);
    table.buckets = (Bucket *)(memory + -(uintptr_t)memory % sizeof(Bucket));
    if (entries)
        search_kernels()->move_tags(&table, &hashing->table);
    memory_free(hashing->table_memory);
    hashing->table_memory = memory;
    hashing->table = table;
    return cell_none();
}

static uint32_t tag_of_cell(ItemHasher *hasher, const Cell *item, uint64_t crossings)
{
    hasher->crossings = crossings;
    hasher->near_lines = 0;
    uint64_t hash = hash_item(hasher, item);
    return hash ^ hash >> 32;
}

const uint32_t *packed_tags(const Hashing *hashing, uint32_t *room, const void *items, size_t n)
{
    if (type_bytes(hashing->search->haystack.type) == sizeof *room)
        return items;
    search_kernels()->grid_tags(room, items, n, hashing->hasher.grid);
    return room;
}

/* Also marks as doubtful the nested items that hold a number near a line. */
static void find_tags(Hashing *hashing, Batch *batch)
{
    const void *items = view_at(batch->side, batch->at);
    size_t bytes = type_bytes(batch->side->type);

    batch->tags =
        bytes == 16 ? batch->own_tags : packed_tags(hashing, batch->own_tags, items, batch->n);
    memset(batch->doubts, 0, sizeof batch->doubts);
    for (size_t i = 0; bytes == 16 && i < batch->n; i++) {
        batch->own_tags[i] = tag_of_cell(&hashing->hasher, (const Cell *)items + i, 0);
        if (hashing->hasher.near_lines)
            bit_set(batch->doubts, i, 1);
    }
    if (hashing->hasher.met_float)
        hashing->outcome = HASH_MET_FLOAT;
}

static ALWAYS_INLINE bool same_as(Hashing *hashing, size_t position, const void *item, double ct)
{
    const View *a = &hashing->search->haystack;
    hashing->hasher.comparison.ct = ct;
    if (a->type == RPT_CELLS)
        return same_items(&hashing->hasher.comparison, view_cells(a) + position, item);
    if (a->type == RPT_FLOAT64)
        return within_tolerance(view_real(a, position), *(const double *)item, ct);
    return view_integer(a, position) == *(const int64_t *)item;
}

/* Marks the items that are not exactly the ones at the positions found for them. */
static void find_doubts(Hashing *hashing, Batch *batch)
{
    const View *a = &hashing->search->haystack;
    const void *items = view_at(batch->side, batch->at);

    if (type_bytes(a->type) == 8)
        search_kernels()->doubts(batch->doubts, a->ravel, batch->positions, a->count, items,
                                 batch->n, hashing->hasher.grid);
    if (a->type != RPT_CELLS)
        return;
    for (size_t i = 0; i < batch->n; i++)
        __builtin_prefetch(view_cells(a) + batch->positions[i]);
    for (size_t i = 0; i < batch->n; i++)
        if (batch->positions[i] < a->count &&
            !same_as(hashing, batch->positions[i], (const Cell *)items + i, COMPARE_EXACTLY))
            bit_set(batch->doubts, i, 1);
}

Cell link_item(Hashing *hashing, size_t position, size_t own)
{
    const Search *search = hashing->search;

    while (!same_as(hashing, position, view_at(&search->haystack, own), COMPARE_EXACTLY)) {
        if (!hashing->next)
            hashing->next = memory_zeroed(search->engine, search->haystack.count, sizeof(uint32_t));
        if (!hashing->next)
            return out_of_memory(search->engine);
        if (!hashing->next[position])
            hashing->next[position] = own;
        position = hashing->next[position];
        hashing->steps++;
    }
    return cell_none();
}

/* Whether the item at a position matches. An item that is not a first cannot keep another from
 * being one; but integers on a chain are all firsts, and another thread may be writing the answers.
 */
static bool answers_for(Hashing *hashing, size_t position, const void *item)
{
    const Search *search = hashing->search;
    bool needs_first = search->question == LOOKUP_FIRSTS && search->haystack.type != RPT_INT64;

    return (!needs_first || bit_get(search->answers, position)) &&
           same_as(hashing, position, item, search->engine->ct);
}

/* The first match before `limit` among the items that have this tag, or `limit`. */
static size_t follow_chain(Hashing *hashing, uint32_t tag, const void *item, size_t limit)
{
    uint32_t position;
    search_kernels()->find_tags(&position, &hashing->table, &tag, 1, limit);
    while (position < limit && !answers_for(hashing, position, item)) {
        position = hashing->next && hashing->next[position] ? hashing->next[position] : limit;
        hashing->steps++;
    }
    return min_size(position, limit);
}

/* The first match before `limit`, or `limit`, under any tag that a match could have. */
static size_t settle_doubt(Hashing *hashing, uint32_t tag, const void *item, size_t limit)
{
    ItemHasher *hasher = &hashing->hasher;
    RavelType type = hashing->search->haystack.type;

    limit = follow_chain(hashing, tag, item, limit);
    if (type == RPT_FLOAT64) {
        uint64_t position = grid_position(hasher->grid, *(const uint64_t *)item);
        if (grid_near_line(hasher->grid, position))
            return follow_chain(
                hashing, grid_tag(hasher->grid, grid_across(hasher->grid, position)), item, limit);
    }
    if (!hasher->tolerant)
        return limit;

    tag_of_cell(hasher, item, 0);
    size_t lines = hasher->near_lines;
    for (uint64_t crossings = 1; lines <= MOST_NEAR_LINES && crossings >> lines == 0; crossings++)
        limit = follow_chain(hashing, tag_of_cell(hasher, item, crossings), item, limit);
    for (size_t position = 0; lines > MOST_NEAR_LINES && position < limit; position++) {
        hashing->steps++;
        if (answers_for(hashing, position, item))
            return position;
    }
    return limit;
}

Cell hash_batch(Hashing *hashing, Batch *batch, bool entering, bool asking)
{
    const Search *search = hashing->search;
    bool firsts = search->question == LOOKUP_FIRSTS;

    find_tags(hashing, batch);
    if (entering) {
        TRY(make_room(hashing, batch->at, batch->n));
        search_kernels()->enter_tags(batch->positions, &hashing->table, batch->tags, batch->n,
                                     batch->at);
    } else {
        search_kernels()->find_tags(batch->positions, &hashing->table, batch->tags, batch->n,
                                    search->haystack.count);
    }
    find_doubts(hashing, batch);
    if (firsts)
        search_answer(search, batch->at, batch->positions, batch->n);

    for (size_t word = 0; word < bit_words(batch->n) && !hashing->outcome; word++)
        for (uint64_t bits = batch->doubts[word]; bits; bits &= bits - 1) {
            size_t i = 64 * word + __builtin_ctzll(bits);
            size_t own = batch->at + i;
            if (entering)
                TRY(link_item(hashing, batch->positions[i], own));
            if (asking)
                batch->positions[i] =
                    settle_doubt(hashing, batch->tags[i], view_at(batch->side, own),
                                 entering || firsts ? own : search->haystack.count);
            if (firsts)
                bit_set(search->answers, own, batch->positions[i] == own);
        }
    if (asking && !firsts)
        search_answer(search, batch->at, batch->positions, batch->n);
    return cell_none();
}

static Cell hash_side(Hashing *hashing, const View *side, bool entering, bool asking)
{
    Batch batch;
    size_t allowed = hashing->steps + CROWD * SEARCH_BLOCK;

    batch.side = side;
    for (batch.at = 0; batch.at < side->count && !hashing->outcome; batch.at += SEARCH_BLOCK) {
        batch.n = min_size(side->count - batch.at, SEARCH_BLOCK);
        TRY(hash_batch(hashing, &batch, entering, asking));
        TRY(hashing->hasher.comparison.status);
        TRY(check_interrupt(hashing->search->engine));
        if (hashing->hasher.grid.floats && hashing->steps > allowed + CROWD * batch.at)
            hashing->outcome = HASH_CROWDED;
        if (!asking && hashing->table.entries > hashing->most)
            hashing->outcome = HASH_LOPSIDED;
    }
    return cell_none();
}

static Cell hash_both(const Search *search, size_t most, bool tolerant, HashOutcome *outcome)
{
    Engine *engine = search->engine;
    const View *a = &search->haystack;
    Grid grid = {0};

    if (tolerant) /* Complex numbers are hashed by a size that can differ by more than ⎕CT. */
        grid = grid_for(2 * engine->ct, 9);
    else if (a->type == RPT_FLOAT64)
        grid = grid_for(engine->ct, 8);
    __attribute__((cleanup(hashing_release)))
    Hashing hashing = {search, {comparison_within(engine, 0), grid, tolerant}, .most = most};
    bool same_sides = a->ravel == search->needles.ravel && a->count == search->needles.count;

    bool is_entered = most == SIZE_MAX && enter_on_threads(&hashing);
    if (!is_entered)
        TRY(hash_side(&hashing, a, true, same_sides));
    if ((is_entered || !same_sides) && !ask_on_threads(&hashing))
        TRY(hash_side(&hashing, &search->needles, false, true));
    *outcome = hashing.outcome;
    return cell_none();
}

Cell search_by_hash(const Search *search, size_t most, HashOutcome *outcome)
{
    TRY(hash_both(search, most, false, outcome));
    return *outcome == HASH_MET_FLOAT ? hash_both(search, most, true, outcome) : cell_none();
}
