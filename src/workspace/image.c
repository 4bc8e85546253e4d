/* image.c: writes and reads an array as 8-byte words, with ravels as they are in memory. An array
 * that several others hold is stored once, so a workspace is no larger when it comes back. */
#include "workspace/image.h"

#include <errno.h>
#include <math.h>

#include "value/builder.h"
#include "value/namespace.h"

enum { FORMAT_VERSION = 2, WORD = 8, CHUNK = 256 << 10 };

/* An array's first word has its type, its rank, and whether a later REPEAT may refer to it. */
enum { TYPE_MASK = 0xFF, RANK_SHIFT = 8, SHARED = 1 << 16 };

/* Types beyond those of ravels. The rest of the word is a number, in the place of the rank. */
enum {
    SAME_KEYS = 0xFD, /* A namespace with the title and keys of the shared array of that number. */
    NAMESPACE = 0xFE, /* One with so many members. */
    REPEAT = 0xFF,    /* The shared array of that number, again. */
};

_Static_assert(RPT_FLOAT64 == 5 && RPT_CELLS == 10, "saved files hold these numbers");

/* The number of a shared array, under the address of its Value, or of a namespace's keys. */
typedef struct {
    const void *address;
    size_t number;
} Seen;

typedef struct {
    Engine *engine;
    FILE *file;
    uint64_t checksum;

    /* For reading. */
    size_t left;         /* Bytes. */
    RavelBuilder shared; /* The shared arrays so far. */
    const Cell *null;

    /* For writing. */
    Seen *seen; /* A hash table, at most half full. */
    size_t seen_count, seen_room;
    size_t shared_count;
} Image;

/* Each step is a bijection, so damage within one word always shows. */
static void add_to_checksum(Image *image, const void *words, size_t bytes)
{
    uint64_t sum = image->checksum;

    for (size_t at = 0; at < bytes; at += WORD) {
        uint64_t word;
        memcpy(&word, (const char *)words + at, WORD);
        sum = (sum ^ word) * UINT64_C(0x9E3779B97F4A7C15);
        sum = sum << 32 | sum >> 32;
    }
    image->checksum = sum;
}

static Cell put_words(Image *image, const void *words, size_t bytes)
{
    add_to_checksum(image, words, bytes);
    if (fwrite_unlocked(words, 1, bytes, image->file) != bytes)
        return fail(image->engine, SYSTEM_ERROR, "%s", strerror(errno));
    return check_interrupt(image->engine);
}

/* Writes the bytes, and zeros up to a whole word. */
static Cell put(Image *image, const void *bytes, size_t n)
{
    size_t whole = n / WORD * WORD;
    uint64_t last = 0;

    for (size_t at = 0; at < whole; at += CHUNK)
        TRY(put_words(image, (const char *)bytes + at, min_size(whole - at, CHUNK)));
    if (whole == n)
        return cell_none();
    memcpy(&last, (const char *)bytes + whole, n - whole);
    return put_words(image, &last, WORD);
}

static Cell put_word(Image *image, uint64_t word)
{
    return put(image, &word, WORD);
}

static Seen *slot_of(Seen *table, size_t room, const void *address)
{
    size_t at = ((uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 32) & (room - 1);

    while (table[at].address && table[at].address != address)
        at = (at + 1) & (room - 1);
    return &table[at];
}

/* NULL if the address has not been remembered. */
static const Seen *recall(const Image *image, const void *address)
{
    const Seen *slot = image->seen ? slot_of(image->seen, image->seen_room, address) : NULL;
    return slot && slot->address ? slot : NULL;
}

static Cell remember(Image *image, const void *address, size_t number)
{
    if (2 * image->seen_count >= image->seen_room) {
        size_t room = max_size(4 * image->seen_room, 64);
        Seen *table = memory_zeroed(image->engine, room, sizeof *table);
        if (!table)
            return out_of_memory(image->engine);
        for (size_t i = 0; i < image->seen_room; i++)
            if (image->seen[i].address)
                *slot_of(table, room, image->seen[i].address) = image->seen[i];
        memory_free(image->seen);
        image->seen = table;
        image->seen_room = room;
    }
    *slot_of(image->seen, image->seen_room, address) = (Seen){address, number};
    image->seen_count++;
    return cell_none();
}

static Cell put_array(Image *image, const Cell *array);

/* A record has 0 for its title. */
static Cell put_keys(Image *image, const Cell *space)
{
    Cell zero = cell_integer(0);

    TRY(put_word(image, NAMESPACE | namespace_count(space) << RANK_SHIFT));
    TRY(put_array(image, cell_is_record(space) ? &zero : namespace_title(space)));
    for (size_t i = 0; i < namespace_count(space); i++)
        TRY(put_array(image, &namespace_keys(space)[i]));
    return cell_none();
}

/* A namespace is numbered before its values are written, since they may lead back to it. */
static Cell put_namespace(Image *image, const Cell *space)
{
    size_t count = namespace_count(space);
    const Seen *model = count ? recall(image, namespace_keys(space)) : NULL;

    if (model)
        TRY(put_word(image, SAME_KEYS | model->number << RANK_SHIFT));
    else
        TRY(put_keys(image, space));
    size_t number = image->shared_count++;
    if (count && !model)
        TRY(remember(image, namespace_keys(space), number));
    TRY(remember(image, cell_value(space), number));
    for (size_t i = 0; i < count; i++)
        TRY(put_array(image, &namespace_values(space)[i]));
    return cell_none();
}

static Cell put_array(Image *image, const Cell *array)
{
    View b = cell_view(array);
    bool shared = array_is_shared(array);
    const Seen *seen = shared || cell_is_namespace(array) ? recall(image, cell_value(array)) : NULL;

    if (seen)
        return put_word(image, REPEAT | seen->number << RANK_SHIFT);
    TRY(check_stack(image->engine));
    if (cell_is_namespace(array))
        return put_namespace(image, array);
    TRY(put_word(image, b.type | (uint64_t)b.rank << RANK_SHIFT | (shared ? SHARED : 0)));
    TRY(put(image, b.shape, b.rank * sizeof *b.shape));
    if (b.type != RPT_CELLS)
        TRY(put(image, b.ravel, ravel_bytes(b.type, b.count)));
    for (size_t i = 0; b.type == RPT_CELLS && i < max_size(b.count, 1); i++)
        TRY(put_array(image, &view_cells(&b)[i]));
    return shared ? remember(image, cell_value(array), image->shared_count++) : cell_none();
}

static void image_release(Image *image)
{
    builder_release(&image->shared);
    memory_free(image->seen);
}

#define IMAGE __attribute__((cleanup(image_release))) Image

Cell image_write(Engine *engine, FILE *file, const Cell *array)
{
    IMAGE image = {engine, file, .shared = builder_growing(engine, RPT_CELLS)};

    TRY(put(&image, IMAGE_MAGIC, WORD));
    TRY(put_word(&image, FORMAT_VERSION));
    TRY(put_array(&image, array));
    return put_word(&image, image.checksum);
}

static Cell damaged(const Image *image, const char *how)
{
    return fail(image->engine, DOMAIN_ERROR, "the file is damaged: %s", how);
}

static Cell get_words(Image *image, void *words, size_t bytes)
{
    if (bytes > image->left || fread_unlocked(words, 1, bytes, image->file) != bytes)
        return damaged(image, "it ends too soon");
    image->left -= bytes;
    add_to_checksum(image, words, bytes);
    return check_interrupt(image->engine);
}

/* Reads up to CHUNK bytes, and passes over their padding. */
static Cell get(Image *image, void *bytes, size_t n)
{
    size_t whole = n / WORD * WORD;
    uint64_t last;

    TRY(get_words(image, bytes, whole));
    if (whole == n)
        return cell_none();
    TRY(get_words(image, &last, WORD));
    memcpy((char *)bytes + whole, &last, n - whole);
    return cell_none();
}

static Cell get_packed(Image *image, RavelType type, const Shape *shape, size_t count)
{
    size_t bytes = ravel_bytes(type, count);
    uint64_t few[4];

    /* Scalars and short strings have forms of their own, which array_slice knows. */
    OWNED Cell z = bytes <= sizeof few ? cell_none() : array_new(image->engine, type, shape);
    TRY(z);
    char *ravel = cell_is_none(&z) ? (char *)few : ravel_to_fill(&z);
    for (size_t at = 0; at < bytes; at += CHUNK) {
        size_t n = min_size(bytes - at, CHUNK);
        bool finite = true;
        TRY(get(image, ravel + at, n));
        for (size_t i = 0; (type == RPT_FLOAT64 || type == RPT_COMPLEX) && i < n; i += WORD)
            finite &= isfinite(*(const double *)(ravel + at + i));
        if (!finite)
            return damaged(image, "a number is not finite");
    }
    if (cell_is_none(&z))
        return array_slice(image->engine, &(View){type, 1, count, &count, few}, 0, shape);
    return array_done(image->engine, cell_move(&z));
}

static Cell get_array(Image *image);

static Cell get_nested(Image *image, const Shape *shape, size_t count)
{
    OWNED Cell z = count ? array_new(image->engine, RPT_CELLS, shape) : get_array(image);
    TRY(z);

    if (count == 0)
        return empty_of_item(image->engine, shape, &z);
    for (size_t i = 0; i < count; i++) {
        Cell item = get_array(image);
        TRY(item);
        ravel_store(ravel_to_fill(&z), RPT_CELLS, i, item);
    }
    return array_done(image->engine, cell_move(&z));
}

/* A namespace with the title and the keys that come next, and 0 for each value. */
static Cell get_keys(Image *image, size_t count)
{
    Engine *engine = image->engine;
    Cell title = get_array(image);
    OWNED Cell z =
        namespace_new(engine, cell_is_integer(&title) ? cell_none() : namespace_key(engine, title));

    TRY(z);
    for (size_t i = 0; i < count; i++) {
        OWNED Cell key = namespace_key(engine, get_array(image));
        TRY(key);
        TRY(namespace_set(engine, &z, &key, cell_integer(0)));
    }
    if (namespace_count(&z) != count)
        return damaged(image, "a key is repeated");
    bool is_null = image->null && count == 0 && !cell_is_record(&z) &&
                   namespace_count(image->null) == 0 &&
                   same_key(namespace_title(&z), namespace_title(image->null));
    return is_null ? cell_share(image->null) : cell_move(&z);
}

/* Numbers a namespace that has its keys, and reads its values. */
static Cell get_members(Image *image, Cell space)
{
    OWNED Cell z = space;

    builder_add(&image->shared, cell_share(&z));
    TRY(builder_status(&image->shared));
    for (size_t i = 0; i < namespace_count(&z); i++) {
        Cell value = get_array(image);
        TRY(value);
        namespace_values(&z)[i] = value;
    }
    return cell_move(&z);
}

static Cell get_array(Image *image)
{
    uint64_t word;

    TRY(check_stack(image->engine));
    TRY(get(image, &word, WORD));
    size_t number = word >> RANK_SHIFT;
    const Cell *earlier =
        number < image->shared.count ? (const Cell *)image->shared.ravel + number : NULL;
    if ((word & TYPE_MASK) == REPEAT && earlier)
        return cell_share(earlier);
    if ((word & TYPE_MASK) == SAME_KEYS && earlier && cell_is_namespace(earlier))
        return get_members(image, namespace_like(image->engine, earlier));
    if ((word & TYPE_MASK) == NAMESPACE)
        return get_members(image, get_keys(image, number));
    if ((word & TYPE_MASK) > RPT_CELLS || (word & ~(uint64_t)SHARED) >> RANK_SHIFT > MAX_RANK)
        return damaged(image, "an array has no valid type");

    RavelType type = (RavelType)(word & TYPE_MASK);
    Shape shape = {(uint8_t)(word >> RANK_SHIFT)};
    TRY(get(image, shape.axis, shape.rank * sizeof *shape.axis));
    size_t count = shape_count(&shape);
    for (int i = 0; i < shape.rank; i++)
        count = shape.axis[i] > INT64_MAX ? SIZE_MAX : count;
    if (count / 8 > image->left || ravel_bytes(type, count) / 2 > image->left)
        return damaged(image, "it ends too soon");

    OWNED Cell z = type == RPT_CELLS ? get_nested(image, &shape, count)
                                     : get_packed(image, type, &shape, count);
    TRY(z);
    if (word & SHARED)
        builder_add(&image->shared, cell_share(&z));
    TRY(builder_status(&image->shared));
    return cell_move(&z);
}

Cell image_read(Engine *engine, FILE *file, size_t bytes, const Cell *null)
{
    IMAGE image = {engine, file, .left = bytes, builder_growing(engine, RPT_CELLS), null};
    uint64_t header[2];
    uint64_t stored;

    TRY(get(&image, header, sizeof header));
    if (memcmp(header, IMAGE_MAGIC, WORD) != 0)
        return damaged(&image, "it does not start as a workspace does");
    if (header[1] == 0 || header[1] > FORMAT_VERSION)
        return fail(engine, DOMAIN_ERROR, "the file is in format %llu, and needs a newer release",
                    (unsigned long long)header[1]);
    OWNED Cell z = get_array(&image);
    TRY(z);
    uint64_t expected = image.checksum;
    TRY(get(&image, &stored, WORD));
    if (stored != expected || image.left)
        return damaged(&image, "its checksum is wrong");
    return cell_move(&z);
}
