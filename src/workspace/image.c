/* image.c: writes and reads an array as 8-byte words, with ravels as they are in memory. An array
 * that several others hold is stored once, so a workspace is no larger when it comes back. */
#include "workspace/image.h"

#include <errno.h>
#include <math.h>

#include "value/builder.h"

enum { VERSION = 1, WORD = 8, CHUNK = 256 << 10 };

/* An array's first word: its type, its rank, and whether a later REPEAT may refer to it. */
enum { TYPE_MASK = 0xFF, REPEAT = 0xFF, RANK_SHIFT = 8, SHARED = 1 << 16 };

_Static_assert(RPT_FLOAT64 == 5 && RPT_CELLS == 10, "saved files hold these numbers");

typedef struct {
    const void *ravel;
    size_t number;
} Seen;

typedef struct {
    Engine *engine;
    FILE *file;
    uint64_t checksum;
    size_t left; /* Reading: the bytes not yet read, and the shared arrays so far. */
    RavelBuilder shared;
    Seen *seen; /* Writing: a hash table of the shared arrays, at most half full. */
    size_t seen_count, seen_room;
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

/* Writes the bytes, and zeros up to a whole word. */
static Cell put(Image *image, const void *bytes, size_t n)
{
    for (size_t at = 0, step; at < n; at += step) {
        uint64_t last = 0;
        const void *part = (const char *)bytes + at;
        step = min_size((n - at) / WORD * WORD, CHUNK);
        if (step == 0) {
            part = memcpy(&last, part, n - at);
            step = WORD;
        }
        add_to_checksum(image, part, step);
        if (fwrite_unlocked(part, 1, step, image->file) != step)
            return fail(image->engine, SYSTEM_ERROR, "%s", strerror(errno));
        TRY(check_interrupt(image->engine));
    }
    return cell_none();
}

static Cell put_word(Image *image, uint64_t word)
{
    return put(image, &word, WORD);
}

static Seen *slot_of(Seen *table, size_t room, const void *ravel)
{
    size_t at = (uintptr_t)ravel * UINT64_C(0x9E3779B97F4A7C15) >> 32;

    while (table[at & (room - 1)].ravel && table[at & (room - 1)].ravel != ravel)
        at++;
    return &table[at & (room - 1)];
}

static Cell remember(Image *image, const void *ravel)
{
    if (2 * image->seen_count >= image->seen_room) {
        size_t room = max_size(4 * image->seen_room, 64);
        Seen *table = memory_zeroed(image->engine, room, sizeof *table);
        if (!table)
            return out_of_memory(image->engine);
        for (size_t i = 0; i < image->seen_room; i++)
            if (image->seen[i].ravel)
                *slot_of(table, room, image->seen[i].ravel) = image->seen[i];
        memory_free(image->seen);
        image->seen = table;
        image->seen_room = room;
    }
    *slot_of(image->seen, image->seen_room, ravel) = (Seen){ravel, image->seen_count++};
    return cell_none();
}

static Cell put_array(Image *image, const Cell *array)
{
    View b = cell_view(array);
    bool shared = array_is_shared(array);
    const Seen *seen =
        shared && image->seen ? slot_of(image->seen, image->seen_room, b.ravel) : NULL;

    if (seen && seen->ravel)
        return put_word(image, REPEAT | seen->number << RANK_SHIFT);
    TRY(check_stack(image->engine));
    TRY(put_word(image, b.type | (uint64_t)b.rank << RANK_SHIFT | (shared ? SHARED : 0)));
    TRY(put(image, b.shape, b.rank * sizeof *b.shape));
    if (b.type != RPT_CELLS)
        TRY(put(image, b.ravel, ravel_bytes(b.type, b.count)));
    for (size_t i = 0; b.type == RPT_CELLS && i < max_size(b.count, 1); i++)
        TRY(put_array(image, &view_cells(&b)[i]));
    return shared ? remember(image, b.ravel) : cell_none();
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
    TRY(put_word(&image, VERSION));
    TRY(put_array(&image, array));
    return put_word(&image, image.checksum);
}

static Cell damaged(const Image *image, const char *how)
{
    return fail(image->engine, DOMAIN_ERROR, "the file is damaged: %s", how);
}

static Cell get(Image *image, void *bytes, size_t n)
{
    for (size_t at = 0, step; at < n; at += step) {
        uint64_t last = 0;
        void *part = n - at < WORD ? (char *)&last : (char *)bytes + at;
        step = max_size(min_size((n - at) / WORD * WORD, CHUNK), WORD);
        if (step > image->left || fread_unlocked(part, 1, step, image->file) != step)
            return damaged(image, "it ends too soon");
        image->left -= step;
        add_to_checksum(image, part, step);
        if (n - at < WORD)
            memcpy((char *)bytes + at, &last, n - at);
        TRY(check_interrupt(image->engine));
    }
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

static Cell get_array(Image *image)
{
    uint64_t word;

    TRY(check_stack(image->engine));
    TRY(get(image, &word, WORD));
    if ((word & TYPE_MASK) == REPEAT && word >> RANK_SHIFT < image->shared.count)
        return cell_share((const Cell *)image->shared.ravel + (word >> RANK_SHIFT));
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

Cell image_read(Engine *engine, FILE *file, size_t bytes)
{
    IMAGE image = {engine, file, .left = bytes, .shared = builder_growing(engine, RPT_CELLS)};
    uint64_t header[2];
    uint64_t stored;

    TRY(get(&image, header, sizeof header));
    if (memcmp(header, IMAGE_MAGIC, WORD) != 0)
        return damaged(&image, "it does not start as a workspace does");
    if (header[1] != VERSION)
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
