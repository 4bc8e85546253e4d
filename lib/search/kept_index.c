/* kept_index.c: a table, with linear probing, from the hash of each key to its position.
 *
 * Positions count from the index's origin, so cutting or adding at the front moves none of them,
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
    StoreIndex kept; /* Its `table` is the slots. */
    bool tolerant;   /* It has met a float, so numbers are hashed by their squares of the grid. */
    Grid grid;
    double ct; /* The greatest ⎕CT that the grid serves. */
    Positions entered;
    int64_t first_repeat; /* No key before this matches an earlier one. */
    size_t answers;       /* How many it has given. */
    size_t probes;        /* How many slots entering has looked at. */
    size_t entries, size;
} KeptIndex;

/* One use of an index. */
typedef struct {
    Engine *engine;
    Store *store;
    KeptIndex *index;
    RavelType type;
    int item_shift; /* An item has 2*item_shift bytes. */
    Positions seen; /* Those of the array that is searched. */
    ItemHasher hasher;
    int64_t first_lost; /* Of the latest key's entries whose repeats are lost. */
    bool is_unsure;     /* Some needle needs a scan. */
    bool gave_up;       /* The index is of no more use. */
} Finder;

/* A key: the items of a ravel from a position, as many as the keys are wide. */
typedef struct {
    RavelType type;
    const void *items;
    size_t at;
} Key;

static inline Slot *slots_of(const KeptIndex *index)
{
    return index->kept.table;
}

static inline char *address_of(const Finder *finder, int64_t position)
{
    const StoreIndex *kept = &finder->index->kept;
    return (char *)((uintptr_t)kept->origin + (position * kept->keys.stride << finder->item_shift));
}

/* The inverse. It gives up at an address inside a row. */
static inline int64_t position_at(Finder *finder, const void *address)
{
    const StoreIndex *kept = &finder->index->kept;
    int64_t items = ((intptr_t)address - (intptr_t)kept->origin) >> finder->item_shift;
    int64_t stride = (int64_t)kept->keys.stride;

    if (LIKELY(stride <= 1))
        return items;
    finder->gave_up |= items % stride != 0;
    return items / stride;
}

static inline Key key_at(const Finder *finder, int64_t position)
{
    return (Key){finder->type, address_of(finder, position), finder->index->kept.keys.column};
}

static inline View view_of_key(const Key *key)
{
    return (View){key->type, .ravel = key->items};
}

/* The Cell of a key that is one item of a nested array, which is the commonest kind; else NULL. */
static inline const Cell *cell_of_key(const Finder *finder, const Key *key)
{
    bool is_cell = key->type == RPT_CELLS && finder->index->kept.keys.width == 1;
    return is_cell ? (const Cell *)key->items + key->at : NULL;
}

static bool holds(Positions positions, int64_t position)
{
    return position >= positions.start && position < positions.end;
}

/* Hashing and finding. */

static NOINLINE uint64_t hash_of_run(Finder *finder, View items, size_t at)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < finder->index->kept.keys.width; i++) {
        OWNED Cell item = view_item(finder->engine, &items, at + i);
        if (cell_failed(&item))
            finder->gave_up = true;
        else
            hash = hash_mix(hash, hash_item(&finder->hasher, &item), 0);
    }
    return hash;
}

static ALWAYS_INLINE uint32_t tag_of(Finder *finder, const Key *key, uint64_t crossings)
{
    const Cell *cell = cell_of_key(finder, key);

    finder->hasher.crossings = crossings;
    finder->hasher.near_lines = 0;
    uint64_t hash = cell ? hash_mix(0, hash_item(&finder->hasher, cell), 0)
                         : hash_of_run(finder, view_of_key(key), key->at);
    return (uint32_t)(hash ^ hash >> 32) >> 1 | 1;
}

static inline size_t home_of(const KeptIndex *index, uint32_t tag)
{
    return (uint64_t)tag * index->size >> 31;
}

static ALWAYS_INLINE bool matches(Finder *finder, int64_t position, const Key *key, double ct)
{
    Key held = key_at(finder, position);
    const Cell *held_cell = cell_of_key(finder, &held);
    const Cell *cell = cell_of_key(finder, key);
    Comparison *comparison = &finder->hasher.comparison;

    comparison->ct = ct;
    if (held_cell && cell)
        return compare_items(comparison, held_cell, cell) == 0;
    View held_items = view_of_key(&held);
    View items = view_of_key(key);
    return compare_runs(comparison, &held_items, held.at, &items, key->at,
                        finder->index->kept.keys.width) == 0;
}

/* The first position `among` these whose key matches and has this tag, or among.end. */
static ALWAYS_INLINE int64_t first_with_tag(Finder *finder, uint32_t tag, const Key *key,
                                            Positions among, double ct)
{
    const KeptIndex *index = finder->index;

    for (size_t i = home_of(index, tag); slots_of(index)[i].tag; i = (i + 1) & (index->size - 1)) {
        Slot slot = slots_of(index)[i];
        if (slot.tag != tag || slot.position >= among.end)
            continue;
        if (slot.position >= among.start && matches(finder, slot.position, key, ct))
            among.end = slot.position;
        else if (slot.has_repeats && slot.position < finder->first_lost)
            finder->first_lost = slot.position;
    }
    return among.end;
}

/* The same for the tags that the key has when its numbers that are near lines cross them. */
static NOINLINE int64_t first_across_lines(Finder *finder, Key key, Positions among, double ct)
{
    size_t lines = finder->hasher.near_lines;

    if (lines > MOST_NEAR_LINES) {
        finder->gave_up = true;
        return among.end;
    }
    for (uint64_t crossings = 1; crossings >> lines == 0; crossings++)
        among.end = first_with_tag(finder, tag_of(finder, &key, crossings), &key, among, ct);
    return among.end;
}

/* The same for every tag that a match could have, given the key's own, which was just worked out.
 */
static ALWAYS_INLINE int64_t first_match(Finder *finder, uint32_t tag, const Key *key,
                                         Positions among, double ct)
{
    finder->first_lost = NOWHERE;
    among.end = first_with_tag(finder, tag, key, among, ct);
    return finder->hasher.near_lines ? first_across_lines(finder, *key, among, ct) : among.end;
}

/* Entering. */

/* Whether a slot is in use, for a key that is still there or for repeats that may be. */
static bool is_live(const KeptIndex *index, Slot slot)
{
    return (slot.tag != 0) & (slot.position < index->entered.end) &
           ((slot.position >= index->entered.start) | slot.has_repeats);
}

static inline void put(KeptIndex *index, Slot slot)
{
    size_t i = home_of(index, slot.tag);

    while (is_live(index, slots_of(index)[i])) {
        if (slots_of(index)[i].tag == slot.tag && slots_of(index)[i].position == slot.position) {
            slots_of(index)[i].has_repeats |= slot.has_repeats; /* It was cut off, and is back. */
            return;
        }
        i = (i + 1) & (index->size - 1);
        index->probes++;
    }
    index->entries += !slots_of(index)[i].tag;
    slots_of(index)[i] = slot;
}

/* Moves the entries that may still count to a table that they fill a quarter of, at most. */
static NOINLINE void renew_table(Finder *finder)
{
    KeptIndex *index = finder->index;
    Slot *old = slots_of(index);
    size_t old_size = index->size;
    size_t live = 0;
    size_t size = FIRST_SLOTS;

    /* Slots are live at random, so they are brought together with no branch on that. */
    for (size_t i = 0; i < old_size; i++) {
        Slot slot = old[i];
        old[live] = slot;
        live += is_live(index, slot);
    }
    while (size < 4 * live)
        size *= 2;

    /* Overwriting, or popping and pushing, leaves entries at positions that other keys now have. */
    bool is_mostly_stale = live > 2 * (size_t)(index->entered.end - index->entered.start);
    Slot *slots = is_mostly_stale ? NULL : memory_zeroed(finder->engine, size, sizeof *slots);
    if (!slots) {
        finder->gave_up = true;
        return;
    }
    index->kept.table = slots;
    index->size = size;
    index->entries = index->probes = 0;
    for (size_t i = 0; i < live; i++)
        put(index, old[i]);
    memory_free(old);
}

/* Marks the entry with this tag and position. False if there is none. */
static bool mark_repeated(KeptIndex *index, uint32_t tag, int64_t position)
{
    for (size_t i = home_of(index, tag); slots_of(index)[i].tag; i = (i + 1) & (index->size - 1)) {
        if (slots_of(index)[i].tag == tag && slots_of(index)[i].position == position) {
            slots_of(index)[i].has_repeats = true;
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

static inline bool may_go_on(const Finder *finder)
{
    return !finder->gave_up && !finder->hasher.met_float && !finder->hasher.met_record &&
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
    StoreIndex *kept = &finder->index->kept;

    while (kept->rewritten_count && may_go_on(finder)) {
        int64_t position = position_at(finder, kept->rewritten[--kept->rewritten_count]);
        if (holds(finder->index->entered, position))
            enter(finder, position);
    }
}

/* Field by field: a whole struct would be built on the stack, and reading it back would stall. */
static ALWAYS_INLINE void reset_hasher(Finder *finder)
{
    ItemHasher *hasher = &finder->hasher;

    hasher->comparison.engine = finder->engine;
    hasher->comparison.ct = 0;
    cell_store(&hasher->comparison.status, cell_none());
    hasher->comparison.walk = 0;
    hasher->grid = finder->index->grid;
    hasher->tolerant = finder->index->tolerant;
    hasher->met_float = hasher->met_record = hasher->is_in_record = false;
}

/* Starts again with hashes that floats can have. Squares of the grid must be wide enough that few
 * numbers of one key are near a line, but a lone number needs only two probes at worst. */
static NOINLINE void become_tolerant(Finder *finder)
{
    KeptIndex *index = finder->index;
    bool is_lone_number = finder->type != RPT_CELLS && index->kept.keys.width == 1;

    index->tolerant = true;
    index->ct = finder->engine->ct;
    index->grid = grid_for(2 * index->ct, is_lone_number ? 2 : 9);
    index->entered = (Positions){finder->seen.start, finder->seen.start};
    index->first_repeat = NOWHERE;
    index->entries = index->probes = 0;
    memset(slots_of(index), 0, index->size * sizeof(Slot));
    reset_hasher(finder);
    enter_unseen(finder);
}

/* Opening and closing. */

/* Brings the index up to date with what was cut off, added and overwritten since its last use. */
static NOINLINE void catch_up(Finder *finder)
{
    KeptIndex *index = finder->index;
    Stretch kept = index->kept.indexed;
    Positions entered = {position_at(finder, kept.start), position_at(finder, kept.end)};

    if (index->first_repeat >= entered.end)
        index->first_repeat = NOWHERE;
    finder->gave_up |= entered.start > entered.end || finder->seen.start < -FARTHEST ||
                       finder->seen.end > FARTHEST;
    index->entered = entered;
    enter_rewritten(finder);
    enter_unseen(finder);
    if (finder->hasher.met_float)
        become_tolerant(finder);
}

static ALWAYS_INLINE void finder_open(Finder *finder, Engine *engine, const Value *haystack,
                                      KeptIndex *index)
{
    finder->engine = engine;
    finder->store = haystack->store;
    finder->index = index;
    finder->type = haystack->type;
    finder->item_shift = __builtin_ctzll(type_bytes(haystack->type));
    finder->is_unsure = false;
    finder->gave_up = index->tolerant && engine->ct > index->ct;
    reset_hasher(finder);
    finder->store->is_index_in_use = true;

    char *start = haystack->ravel;
    char *end = start + (haystack->count << finder->item_shift);
    finder->seen.start = position_at(finder, start);
    finder->seen.end = position_at(finder, end);
    if (index->entered.start != finder->seen.start || index->entered.end != finder->seen.end ||
        index->kept.indexed.start != start || index->kept.indexed.end != end ||
        index->kept.rewritten_count)
        catch_up(finder);
}

/* False if the answers cannot be trusted. Then the index is dropped. */
static ALWAYS_INLINE bool finder_close(Finder *finder)
{
    Store *store = finder->store;
    KeptIndex *index = finder->index;

    store->is_index_in_use = false;
    index->kept.indexed.start = address_of(finder, index->entered.start);
    index->kept.indexed.end = address_of(finder, index->entered.end);
    if (index->answers >= PAID_OFF)
        store->record.wasted = 0;
    if (may_go_on(finder))
        return true;
    store_drop_index(store, &index->kept);
    return false;
}

/* Gives the array an index with nothing entered yet. NULL if there is no room. */
static NOINLINE KeptIndex *start_index(Engine *engine, Value *value, const KeyLayout *keys)
{
    Slot *slots = memory_zeroed(engine, FIRST_SLOTS, sizeof *slots);
    KeptIndex *index = NULL;

    if (slots)
        index = (KeptIndex *)value_add_index(engine, value, INDEX_OF_HASHES, keys, sizeof *index);
    if (!index) {
        memory_free(slots);
        return NULL;
    }
    index->kept.table = slots;
    index->size = FIRST_SLOTS;
    index->first_repeat = NOWHERE;

    SearchRecord *record = &value->store->record;
    record->wasted = min_size(record->wasted + 1, MOST_WASTED);
    record->cost = 0;
    return index;
}

static inline KeptIndex *index_for(const Value *value, const KeyLayout *keys)
{
    return (KeptIndex *)value_index(value, INDEX_OF_HASHES, keys);
}

static bool has_earned_index(const Value *value, const KeyLayout *keys)
{
    if (!value->has_store)
        return false;
    SearchRecord record = value->store->record;
    return record.cost &&
           (record.cost >> record.wasted) / ENTRY_COST * keys->stride >= value->count * keys->width;
}

/* Searching. */

/* The answer for needle i. */
static ALWAYS_INLINE int64_t answer(Finder *finder, Lookup question, const View *needles, size_t i)
{
    Key key = {needles->type, needles->ravel, i * finder->index->kept.keys.width};
    uint32_t tag = tag_of(finder, &key, 0);

    if (UNLIKELY(finder->hasher.met_float)) {
        become_tolerant(finder);
        if (!may_go_on(finder))
            return 0;
        tag = tag_of(finder, &key, 0);
    }
    finder->index->answers++;
    int64_t position = first_match(finder, tag, &key, finder->seen, finder->engine->ct);
    finder->is_unsure |= finder->first_lost < position;
    if (question == LOOKUP_POSITIONS)
        return position - finder->seen.start + finder->engine->io;
    return position < finder->seen.end;
}

static NOINLINE Cell answer_all(Finder *finder, Lookup question, const View *needles, int rank)
{
    RavelType type = question == LOOKUP_POSITIONS ? RPT_INT32 : RPT_BOOL;
    size_t count = view_product(needles, 0, rank);
    Cell z = array_like(finder->engine, type, &(View){type, rank, count, needles->shape});

    TRY(z);
    for (size_t i = 0; i < count && may_go_on(finder); i++)
        ravel_store_integer(ravel_to_fill(&z), type, i, answer(finder, question, needles, i));
    return array_done(finder->engine, z);
}

Cell look_up_kept(Engine *engine, Lookup question, const Cell *haystack, const KeyLayout *keys,
                  const View *needles, int rank)
{
    Value *value = cell_value(haystack);
    KeptIndex *index = index_for(value, keys);
    Cell z = cell_none();
    Finder finder;

    if (!index && has_earned_index(value, keys))
        index = start_index(engine, value, keys);
    if (!index)
        return z;
    finder_open(&finder, engine, value, index);
    if (may_go_on(&finder))
        z = rank ? answer_all(&finder, question, needles, rank)
                 : cell_integer(answer(&finder, question, needles, 0));
    bool is_kept = finder_close(&finder);
    if (LIKELY(is_kept && !finder.is_unsure))
        return z;

    /* An index that has lost so many repeats that the scans have paid for another is replaced. */
    if (is_kept && has_earned_index(value, keys)) {
        store_drop_index(value->store, &index->kept);
        start_index(engine, value, keys);
    }
    cell_drop(z);
    return cell_none();
}

bool is_searched_again(Value *value)
{
    if (value->searches >= FREE_SEARCHES || value->has_store)
        return true;
    value->searches++;
    return false;
}

void note_search(const Cell *haystack, size_t scanned)
{
    Value *value = cell_value(haystack);
    bool is_boxed = value->type == RPT_CELLS || value->type == RPT_COMPLEX;

    if (is_searched_again(value) && store_of(value))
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
    KeptIndex *index = index_for(value, &every_item);
    Finder finder;

    if (!index && has_earned)
        index = start_index(engine, value, &every_item);
    if (!index)
        return 0;
    finder_open(&finder, engine, value, index);
    finder.index->answers++;
    int64_t repeat = finder.index->first_repeat;
    if (!finder_close(&finder) || repeat <= finder.seen.start)
        return 0;
    return repeat < finder.seen.end ? (size_t)(repeat - finder.seen.start) : value->count;
}
