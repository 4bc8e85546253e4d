/* kept_index.c: a table, with linear probing, from the hash of each key to its position.
 *
 * Positions count from the store's origin, so cutting or adding at the front moves none of them,
 * and they may be negative. Cutting leaves entries behind. They do no harm, because an entry counts
 * only if its position is in the array that is searched and the key there matches.
 *
 * An exact repeat of an earlier key gets no entry, and only marks that key's. If a marked entry's
 * key is then cut off or overwritten, its repeats are *lost*, and a search for it is left to a
 * scan. */
#include "search/kept_index.h"

#include "search/item_hash.h"

/* Costs are in the time that a scan takes for one byte. */
enum {
    BOXED_COST = 64,  /* Of comparing a nested or complex item. */
    ENTRY_COST = 400, /* Of entering one item in an index. */
};

enum {
    FREE_SEARCHES = 2,   /* Searches that are counted, but not costed, which would allocate. */
    FREE_UNIQUES = 5,    /* Results of ∪ in a row that go without an index. */
    PAID_OFF = 400,      /* Answers after which an index has saved what it cost. */
    MOST_WASTED = 16,    /* Each index that does not pay off doubles the price of the next. */
    FIRST_SLOTS = 64,    /* A power of two. */
    MOST_NEAR_LINES = 6, /* See ItemHasher. A key with more takes too many probes. */
    CROWD = 64,          /* Probes for each key, beyond which hashing does not tell keys apart. */
    FARTHEST = 1 << 30,  /* No position is further than this from the origin. */
};

#define NOWHERE INT64_MAX

typedef struct {
    uint32_t tag : 31; /* Part of the hash; 0 in a free slot. */
    uint32_t has_repeats : 1;
    int32_t position;
} Slot;

/* The positions from `start` up to, but not including, `end`. */
typedef struct {
    int64_t start, end;
} Positions;

typedef struct {
    bool tolerant; /* It has met a float, so numbers are hashed by their squares of the grid. */
    Grid grid;
    double ct; /* The greatest ⎕CT that the grid serves. */
    Positions entered;
    int64_t first_repeat; /* No key before this matches an earlier one. */
    size_t answers;       /* How many it has given. */
    size_t probes;        /* How many slots entering has looked at. */
    size_t entries, size;
    Slot slots[];
} KeptIndex;

/* One use of an index. */
typedef struct {
    Engine *engine;
    Store *store;
    KeptIndex *index;
    RavelType type;
    Positions seen; /* Those of the array that is searched. */
    ItemHasher hasher;
    int64_t first_lost; /* Of the latest key's entries whose repeats are lost. */
    bool is_unsure;     /* Some needle needs a scan. */
    bool gave_up;       /* The index is of no more use. */
} Finder;

/* A key: the items of a view from a position, as many as the keys are wide. */
typedef struct {
    View items;
    size_t at;
} Key;

static char *address_of(const Finder *finder, int64_t position)
{
    size_t bytes = finder->store->keys.stride * type_bytes(finder->type);
    return (char *)((uintptr_t)finder->store->origin + position * bytes);
}

/* The inverse. It gives up at an address inside a row. */
static int64_t position_at(Finder *finder, const void *address)
{
    int64_t distance = (intptr_t)address - (intptr_t)finder->store->origin;
    int64_t items = distance >> __builtin_ctzll(type_bytes(finder->type));
    int64_t stride = (int64_t)finder->store->keys.stride;

    if (stride == 1)
        return items;
    finder->gave_up |= items % stride != 0;
    return items / stride;
}

static Key key_at(const Finder *finder, int64_t position)
{
    const KeyLayout *keys = &finder->store->keys;
    return (Key){{finder->type, 1, keys->stride, &keys->stride, address_of(finder, position)},
                 keys->column};
}

static bool holds(Positions positions, int64_t position)
{
    return position >= positions.start && position < positions.end;
}

/* Hashing and finding. */

static uint32_t tag_of(Finder *finder, const Key *key, uint64_t crossings)
{
    uint64_t hash = 0;

    finder->hasher.crossings = crossings;
    finder->hasher.near_lines = 0;
    for (size_t i = 0; i < finder->store->keys.width; i++) {
        OWNED Cell item = view_item(finder->engine, &key->items, key->at + i);
        if (cell_failed(&item))
            finder->gave_up = true;
        else
            hash = hash_mix(hash, hash_item(&finder->hasher, &item), 0);
    }
    finder->gave_up |= finder->hasher.met_record;
    return (uint32_t)(hash ^ hash >> 32) >> 1 | 1;
}

static size_t home_of(const KeptIndex *index, uint32_t tag)
{
    return (uint64_t)tag * index->size >> 31;
}

static bool matches(Finder *finder, int64_t position, const Key *key, double ct)
{
    Key held = key_at(finder, position);
    Comparison *comparison = &finder->hasher.comparison;

    comparison->ct = ct;
    return compare_runs(comparison, &held.items, held.at, &key->items, key->at,
                        finder->store->keys.width) == 0;
}

/* The first position `among` these whose key matches and has this tag, or among.end. */
static int64_t first_with_tag(Finder *finder, uint32_t tag, const Key *key, Positions among,
                              double ct)
{
    const KeptIndex *index = finder->index;

    for (size_t i = home_of(index, tag); index->slots[i].tag; i = (i + 1) & (index->size - 1)) {
        Slot slot = index->slots[i];
        if (slot.tag != tag || slot.position >= among.end)
            continue;
        if (slot.position >= among.start && matches(finder, slot.position, key, ct))
            among.end = slot.position;
        else if (slot.has_repeats && slot.position < finder->first_lost)
            finder->first_lost = slot.position;
    }
    return among.end;
}

/* The same for every tag that a match could have, given the key's own, which was just worked out.
 */
static int64_t first_match(Finder *finder, uint32_t tag, const Key *key, Positions among, double ct)
{
    size_t lines = finder->hasher.near_lines;

    finder->first_lost = NOWHERE;
    if (lines > MOST_NEAR_LINES) {
        finder->gave_up = true;
        return among.end;
    }
    among.end = first_with_tag(finder, tag, key, among, ct);
    for (uint64_t crossings = 1; crossings >> lines == 0; crossings++)
        among.end = first_with_tag(finder, tag_of(finder, key, crossings), key, among, ct);
    return among.end;
}

/* Entering. */

/* Whether a slot is in use, for a key that is still there or for repeats that may be. */
static bool is_live(const KeptIndex *index, Slot slot)
{
    return slot.tag && slot.position < index->entered.end &&
           (slot.position >= index->entered.start || slot.has_repeats);
}

static void put(KeptIndex *index, Slot slot)
{
    size_t i = home_of(index, slot.tag);

    while (is_live(index, index->slots[i])) {
        if (index->slots[i].tag == slot.tag && index->slots[i].position == slot.position) {
            index->slots[i].has_repeats |= slot.has_repeats; /* It was cut off, and is back. */
            return;
        }
        i = (i + 1) & (index->size - 1);
        index->probes++;
    }
    index->entries += !index->slots[i].tag;
    index->slots[i] = slot;
}

static KeptIndex *index_new(Engine *engine, const KeptIndex *model, size_t size)
{
    KeptIndex *index = memory_zeroed(engine, 1, sizeof *index + size * sizeof(Slot));

    if (index) {
        *index = *model;
        index->size = size;
        index->entries = index->probes = 0;
    }
    return index;
}

/* Moves the entries that may still count to a table that they fill a quarter of, at most. */
static void renew_table(Finder *finder)
{
    KeptIndex *old = finder->index;
    size_t live = 0;
    size_t size = FIRST_SLOTS;

    for (size_t i = 0; i < old->size; i++)
        live += is_live(old, old->slots[i]);
    while (size < 4 * live)
        size *= 2;

    /* Overwriting, or popping and pushing, leaves entries at positions that other keys now have. */
    bool is_mostly_stale = live > 2 * (size_t)(old->entered.end - old->entered.start);
    KeptIndex *index = is_mostly_stale ? NULL : index_new(finder->engine, old, size);
    if (!index) {
        finder->gave_up = true;
        return;
    }
    for (size_t i = 0; i < old->size; i++)
        if (is_live(old, old->slots[i]))
            put(index, old->slots[i]);
    finder->store->index = finder->index = index;
    memory_free(old);
}

/* Marks the entry with this tag and position. False if there is none. */
static bool mark_repeated(KeptIndex *index, uint32_t tag, int64_t position)
{
    for (size_t i = home_of(index, tag); index->slots[i].tag; i = (i + 1) & (index->size - 1)) {
        if (index->slots[i].tag == tag && index->slots[i].position == position) {
            index->slots[i].has_repeats = true;
            return true;
        }
    }
    return false;
}

/* Enters a key that has been overwritten, or that is next to those entered so far. */
static void enter(Finder *finder, int64_t position)
{
    KeptIndex *index = finder->index;
    Key key = key_at(finder, position);
    uint32_t tag = tag_of(finder, &key, 0);
    int64_t twin = first_match(finder, tag, &key, index->entered, index->ct);
    bool has_twin = twin < index->entered.end;
    bool may_repeat = has_twin || finder->first_lost != NOWHERE;

    if (may_repeat && position < index->first_repeat)
        index->first_repeat = position;
    if (position < index->entered.start)
        index->entered.start--;
    else if (position == index->entered.end)
        index->entered.end++;

    bool is_repeat = has_twin && twin < position && matches(finder, twin, &key, COMPARE_EXACTLY);
    if (!is_repeat || !mark_repeated(index, tag, twin))
        put(index, (Slot){.tag = tag, .position = (int32_t)position});

    if (index->probes > CROWD * (index->entries + CROWD) || finder->engine->interrupted)
        finder->gave_up = true;
    else if (index->entries >= index->size / 2)
        renew_table(finder);
}

static bool may_go_on(const Finder *finder)
{
    return !finder->gave_up && !finder->hasher.met_float &&
           !cell_failed(&finder->hasher.comparison.status);
}

static void enter_unseen(Finder *finder)
{
    while (finder->index->entered.start > finder->seen.start && may_go_on(finder))
        enter(finder, finder->index->entered.start - 1);
    while (finder->index->entered.end < finder->seen.end && may_go_on(finder))
        enter(finder, finder->index->entered.end);
}

static void enter_rewritten(Finder *finder)
{
    Store *store = finder->store;

    while (store->rewritten_count && may_go_on(finder)) {
        int64_t position = position_at(finder, store->rewritten[--store->rewritten_count]);
        if (holds(finder->index->entered, position))
            enter(finder, position);
    }
}

static void reset_hasher(Finder *finder)
{
    const KeptIndex *index = finder->index;
    finder->hasher =
        (ItemHasher){comparison_within(finder->engine, 0), index->grid, index->tolerant};
}

/* Starts again with hashes that floats can have. Squares of the grid must be wide enough that few
 * numbers of one key are near a line, but a lone number needs only two probes at worst. */
static void become_tolerant(Finder *finder)
{
    KeptIndex *index = finder->index;
    bool is_lone_number = finder->type != RPT_CELLS && finder->store->keys.width == 1;

    index->tolerant = true;
    index->ct = finder->engine->ct;
    index->grid = grid_for(2 * index->ct, is_lone_number ? 2 : 9);
    index->entered = (Positions){finder->seen.start, finder->seen.start};
    index->first_repeat = NOWHERE;
    index->entries = index->probes = 0;
    memset(index->slots, 0, index->size * sizeof(Slot));
    reset_hasher(finder);
    enter_unseen(finder);
}

/* Opening and closing. */

/* Brings the index up to date with what was cut off and added since its last use. */
static void catch_up(Finder *finder, const View *haystack)
{
    KeptIndex *index = finder->index;
    Stretch kept = finder->store->indexed;
    Positions entered = {position_at(finder, kept.start), position_at(finder, kept.end)};

    finder->seen.start = position_at(finder, haystack->ravel);
    finder->seen.end = position_at(finder, view_at(haystack, haystack->count));
    if (index->first_repeat >= entered.end)
        index->first_repeat = NOWHERE;

    finder->gave_up |= entered.start > entered.end ||
                       (index->tolerant && finder->engine->ct > index->ct) ||
                       finder->seen.start < -FARTHEST || finder->seen.end > FARTHEST;
    index->entered = entered;
    enter_rewritten(finder);
    enter_unseen(finder);
    if (finder->hasher.met_float)
        become_tolerant(finder);
}

static void finder_open(Finder *finder, Engine *engine, const Cell *haystack)
{
    Store *store = cell_value(haystack)->store;
    View items = cell_view(haystack);

    finder->engine = engine;
    finder->store = store;
    finder->index = store->index;
    finder->type = items.type;
    finder->is_unsure = finder->gave_up = false;
    reset_hasher(finder);
    store->is_index_in_use = true;
    catch_up(finder, &items);
}

/* False if the answers cannot be trusted. Then the index is dropped. */
static bool finder_close(Finder *finder)
{
    Store *store = finder->store;
    Positions entered = finder->index->entered;

    store->is_index_in_use = false;
    store->indexed = (Stretch){address_of(finder, entered.start), address_of(finder, entered.end)};
    if (finder->index->answers >= PAID_OFF)
        store->record.wasted = 0;
    if (may_go_on(finder))
        return true;
    store_drop_index(store);
    return false;
}

/* Gives the array an index with nothing entered yet. False if there is no room. */
static bool start_index(Engine *engine, Value *value, KeyLayout keys)
{
    Store *store = store_of(value);
    KeptIndex empty = {.first_repeat = NOWHERE};
    KeptIndex *index = store ? index_new(engine, &empty, FIRST_SLOTS) : NULL;

    if (!index)
        return false;
    store_keep_index(store, index);
    store->keys = keys;
    store->origin = value->ravel;
    store->indexed = (Stretch){store->origin, store->origin};
    store->record.wasted = min_size(store->record.wasted + 1, MOST_WASTED);
    store->record.cost = 0;
    return true;
}

static bool has_index(const Value *value, KeyLayout keys)
{
    return value->has_store && value->store->index &&
           memcmp(&value->store->keys, &keys, sizeof keys) == 0;
}

static bool has_earned_index(const Value *value, KeyLayout keys)
{
    if (!value->has_store)
        return false;
    SearchRecord record = value->store->record;
    return record.cost &&
           (record.cost >> record.wasted) / ENTRY_COST * keys.stride >= value->count * keys.width;
}

/* Searching. */

/* The position of a needle from 0, or the number of keys. */
static size_t find(Finder *finder, const View *needles, size_t i)
{
    Key key = {*needles, i * finder->store->keys.width};
    uint32_t tag = tag_of(finder, &key, 0);

    if (finder->hasher.met_float) {
        become_tolerant(finder);
        tag = tag_of(finder, &key, 0);
    }
    finder->index->answers++;
    int64_t position = first_match(finder, tag, &key, finder->seen, finder->engine->ct);
    finder->is_unsure |= finder->first_lost < position;
    return position - finder->seen.start;
}

static int64_t answer(Finder *finder, Lookup question, const View *needles, size_t i)
{
    int64_t position = (int64_t)find(finder, needles, i);

    if (question == LOOKUP_POSITIONS)
        return position + finder->engine->io;
    return position < finder->seen.end - finder->seen.start;
}

static Cell answer_all(Finder *finder, Lookup question, const View *needles, const Shape *shape)
{
    if (shape->rank == 0)
        return cell_integer(answer(finder, question, needles, 0));

    RavelType type = question == LOOKUP_POSITIONS ? RPT_INT32 : RPT_BOOL;
    Cell z = array_new(finder->engine, type, shape);
    TRY(z);
    for (size_t i = 0; i < cell_view(&z).count && may_go_on(finder); i++)
        ravel_store_integer(ravel_to_fill(&z), type, i, answer(finder, question, needles, i));
    return array_done(finder->engine, z);
}

Cell look_up_kept(Engine *engine, Lookup question, const Cell *haystack, KeyLayout keys,
                  const View *needles, const Shape *shape)
{
    Value *value = cell_value(haystack);
    Finder finder;

    if (has_earned_index(value, keys)) /* It may replace one that is for other keys, or worn out. */
        start_index(engine, value, keys);
    if (!has_index(value, keys))
        return cell_none();
    finder_open(&finder, engine, haystack);
    OWNED Cell z = may_go_on(&finder) ? answer_all(&finder, question, needles, shape) : cell_none();
    return finder_close(&finder) && !finder.is_unsure ? cell_move(&z) : cell_none();
}

void note_search(const Cell *haystack, size_t scanned)
{
    Value *value = cell_value(haystack);
    bool is_boxed = value->type == RPT_CELLS || value->type == RPT_COMPLEX;

    if (value->searches < FREE_SEARCHES && !value->has_store)
        value->searches++;
    else if (store_of(value))
        value->store->record.cost += scanned * (is_boxed ? BOXED_COST : type_bytes(value->type));
}

void note_unique(const Cell *z, const Cell *b)
{
    if (z->head == TAG_ARRAY)
        cell_value(z)->searches = min_size(cell_value(b)->searches + 1, FREE_UNIQUES);
}

size_t known_distinct(Engine *engine, const Cell *b)
{
    Value *value = cell_value(b);
    bool has_wasted_one = value->has_store && value->store->record.wasted;
    bool has_earned = value->searches == FREE_UNIQUES && !has_wasted_one;
    Finder finder;

    if (!has_index(value, EVERY_ITEM) && !(has_earned && start_index(engine, value, EVERY_ITEM)))
        return 0;
    finder_open(&finder, engine, b);
    finder.index->answers++;
    int64_t repeat = finder.index->first_repeat;
    if (!finder_close(&finder) || repeat <= finder.seen.start)
        return 0;
    return repeat < finder.seen.end ? (size_t)(repeat - finder.seen.start) : value->count;
}
