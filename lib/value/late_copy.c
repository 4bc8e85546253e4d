/* late_copy.c: finding every reference to some items by counting, and undoing writes in a copy. */
#include "value/late_copy.h"

enum {
    MOST_LATE_COPIES = 16,
    MOST_FIELDS = 16,  /* A nested array with more items is not looked into, */
    DEEPEST = 2,       /* nor is one that lies within this many others. */
    MOST_COUNTED = 16, /* Arrays whose references can be counted for one write. */
};

/* What an item was before a write. */
typedef struct {
    size_t position;
    Cell item;
} Note;

typedef struct LateCopy {
    struct LateCopy *next;
    Cell source; /* The array as it is now. While this holds it, every write to it is noted. */
    Cell copy;
    Note *notes; /* The earliest first. */
    size_t note_count;
} LateCopy;

/* Finding. */

/* The arrays that are looked for: one, and any others on its store. */
typedef struct {
    const Value *value;
    bool only_others;
} Sought;

/* A write beyond the end of an array is not seen by those who hold that same array. */
static Sought overwritten_by(const Overwrite *write)
{
    const Value *value = cell_value(write->place);
    return (Sought){value, write->at < 0 || (size_t)write->at >= value->count};
}

static bool is_sought(const Cell *cell, Sought sought)
{
    const Value *value = cell_value(cell);

    if (cell->head != TAG_ARRAY)
        return false;
    if (value == sought.value)
        return !sought.only_others;
    return value->has_store && sought.value->has_store && value->store == sought.value->store;
}

bool has_few_fields(const Cell *cell)
{
    const Value *value = cell_value(cell);

    return cell->head == TAG_ARRAY && value->type == RPT_CELLS && value->count <= MOST_FIELDS &&
           !value->has_store;
}

/* Whether a Cell is, or has within it, an array that is sought. */
static bool leads_to(const Cell *cell, Sought sought, int depth)
{
    const Value *value = cell_value(cell);

    if (is_sought(cell, sought))
        return true;
    if (!has_few_fields(cell) || depth == DEEPEST)
        return false;
    for (size_t i = 0; i < value->count; i++)
        if (leads_to((const Cell *)value->ravel + i, sought, depth + 1))
            return true;
    return false;
}

bool is_holder_of(const Cell *cell, const Overwrite *write)
{
    return cell != write->place && leads_to(cell, overwritten_by(write), 0);
}

/* Counting. */

/* The arrays that are sought or lead to them, and how many references to each have been found. */
typedef struct {
    Sought sought;
    const Value *arrays[MOST_COUNTED];
    size_t found[MOST_COUNTED];
    size_t count;
    size_t users; /* How many of the arrays are the sought ones themselves. */
    bool is_full;
} Census;

static void count_reference(Census *census, const Cell *cell, int depth)
{
    const Value *value = cell_value(cell);

    if (!leads_to(cell, census->sought, depth))
        return;
    for (size_t i = 0; i < census->count; i++) {
        if (census->arrays[i] == value) {
            census->found[i]++;
            return;
        }
    }
    if (census->count == MOST_COUNTED) {
        census->is_full = true;
        return;
    }
    census->arrays[census->count] = value;
    census->found[census->count++] = 1;
    if (is_sought(cell, census->sought)) {
        census->users++;
        return;
    }
    for (size_t i = 0; i < value->count; i++)
        count_reference(census, (const Cell *)value->ravel + i, depth + 1);
}

bool are_all_holders(const Engine *engine, const Overwrite *write, Cell *const *holders, size_t n)
{
    const Value *value = cell_value(write->place);
    Census census; /* An initialiser would clear the lists. */

    if (value->has_store && value->store->release)
        return false;
    census.sought = overwritten_by(write);
    census.count = 0;
    census.users = census.sought.only_others ? 1 : 0;
    census.is_full = false;
    count_reference(&census, write->place, 0);
    for (const LateCopy *late = engine->late_copies; late; late = late->next)
        count_reference(&census, &late->source, DEEPEST);
    for (size_t i = 0; i < n; i++)
        count_reference(&census, holders[i], 0);

    for (size_t i = 0; i < census.count; i++)
        if (census.found[i] != census.arrays[i]->references)
            return false;
    return !census.is_full && census.users == (value->has_store ? value->store->users : 1);
}

/* Making. */

/* A late copy of the array as it is now. NULL if there is no room. */
static LateCopy *late_copy_of(Engine *engine, const Cell *array)
{
    size_t count = 0;

    for (LateCopy *late = engine->late_copies; late; late = late->next, count++)
        if (cell_identical(&late->source, array) && late->note_count == 0)
            return late;
    if (count == MOST_LATE_COPIES)
        return NULL;

    View items = cell_view(array);
    OWNED Cell copy =
        value_new(engine, items.type, items.rank, items.shape, items.count, items.count);
    LateCopy *late = cell_failed(&copy) ? NULL : memory_new(engine, 1, sizeof *late);
    if (!cell_failed(&copy) && items.type == RPT_CELLS)
        array_retype(&copy, RPT_COMPLEX); /* Items of the same size that own nothing. */
    if (!late)
        return NULL;
    *late = (LateCopy){engine->late_copies, cell_share(array), cell_move(&copy)};
    engine->late_copies = late;
    return late;
}

/* The nested arrays on the way belong to the holders alone, so their items can be replaced. */
static bool give_late_copy(Engine *engine, Cell *holder, Sought sought, int depth)
{
    if (is_sought(holder, sought)) {
        const LateCopy *late = late_copy_of(engine, holder);
        if (late)
            cell_replace(holder, cell_share(&late->copy));
        return late != NULL;
    }
    if (!leads_to(holder, sought, depth))
        return true;

    Value *outer = cell_value(holder);
    for (size_t i = 0; i < outer->count; i++)
        if (!give_late_copy(engine, (Cell *)outer->ravel + i, sought, depth + 1))
            return false;
    return true;
}

bool give_late_copies(Engine *engine, const Overwrite *write, Cell *const *holders, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (!give_late_copy(engine, holders[i], overwritten_by(write), 0))
            return false;
    return true;
}

/* Ending. */

/* Takes the late copy that *link points to off the list. */
static void forget(LateCopy **link)
{
    LateCopy *late = *link;

    *link = late->next;
    for (size_t i = 0; i < late->note_count; i++)
        cell_drop(late->notes[i].item);
    memory_free(late->notes);
    cell_drop(late->source);
    cell_drop(late->copy);
    memory_free(late);
}

static void fill(LateCopy **link)
{
    LateCopy *late = *link;
    View items = cell_view(&late->source);
    void *ravel = ravel_to_fill(&late->copy);

    memcpy(ravel, items.ravel, ravel_bytes(items.type, items.count));
    array_retype(&late->copy, items.type);
    if (items.type == RPT_CELLS)
        cells_share(ravel, items.count);
    while (late->note_count) {
        Note note = late->notes[--late->note_count];
        if (items.type == RPT_CELLS)
            cell_release((Cell *)ravel + note.position);
        ravel_store(ravel, items.type, note.position, note.item);
    }
    forget(link);
}

/* It looks deeper than usual, since a nested array inside may have been a holder in its own right.
 */
void fill_late_copies(Engine *engine, const Cell *holder)
{
    for (LateCopy **link = &engine->late_copies; *link;) {
        if (leads_to(holder, (Sought){cell_value(&(*link)->copy)}, -DEEPEST))
            fill(link);
        else
            link = &(*link)->next;
    }
}

void free_unwanted_copies(Engine *engine)
{
    for (LateCopy **link = &engine->late_copies; *link;) {
        if (array_is_shared(&(*link)->copy))
            link = &(*link)->next;
        else
            forget(link);
    }
}

/* Noting. */

/* Notes those of the items that the source sees. False if they are too many, or there is no room.
 */
static bool take_notes(Engine *engine, LateCopy *late, const Overwrite *write)
{
    View items = cell_view(&late->source);
    ptrdiff_t apart = (char *)cell_value(write->place)->ravel - (const char *)items.ravel;
    ptrdiff_t first = write->at + (apart ? apart / (ptrdiff_t)type_bytes(items.type) : 0);
    size_t most = late->note_count + write->count;

    if (most > most_notes(cell_value(&late->source)) ||
        !memory_reserve(engine, &late->notes, most, sizeof(Note)))
        return false;
    for (size_t i = 0; i < write->count; i++) {
        size_t position = (size_t)first + i; /* One before the start wraps to a huge one. */
        if (position >= items.count)
            continue;
        Cell item = view_item(engine, &items, position);
        if (cell_failed(&item))
            return false;
        late->notes[late->note_count++] = (Note){position, item};
    }
    return true;
}

void note_overwrite(Engine *engine, const Overwrite *write)
{
    for (LateCopy **link = &engine->late_copies; *link;) {
        if (is_sought(&(*link)->source, overwritten_by(write)) && !take_notes(engine, *link, write))
            fill(link);
        else
            link = &(*link)->next;
    }
}
