/* pieces.h: making and joining many short packed vectors.
 *
 * A header for each would be larger than its items, and would have to be allocated, counted and
 * freed. So a short vector that is made among many is a *piece*: its Cell holds its type, its
 * length and its place in a *pack*, a block of a few KiB that it shares with its neighbours. Like
 * short text, a piece is an array that is never unique, so whoever would change it makes a copy.
 * A pack lasts as long as any of its pieces. */
#pragma once

#include "value/array.h"
#include "value/short_text.h"

enum { PACK_SLACK = 128 }; /* So many bytes can be read from the start of any piece. */

/* cell_view of item i, in a loop over n items. Arrays with headers lie all over memory, so where
 * there is one it starts to fetch another that is some way ahead. */
static ALWAYS_INLINE View view_in_turn(const Cell *items, size_t i, size_t n)
{
    enum { AHEAD = 24 };

    if (cell_is_piece(&items[i]))
        return piece_view(&items[i]);
    if (items[i].head == TAG_ARRAY && i + AHEAD < n && items[i + AHEAD].head == TAG_ARRAY) {
        const char *header = (const char *)cell_value(&items[i + AHEAD]);
        __builtin_prefetch(header);
        __builtin_prefetch(header + 63);
    }
    return cell_view(&items[i]);
}

/* Whether both are pieces, of one type. */
static ALWAYS_INLINE bool are_kindred_pieces(const Cell *a, const Cell *b)
{
    return cell_is_piece(a) && (uint16_t)a->head == (uint16_t)b->head;
}

/* Whether kindred pieces have the same length and the very same items. No branch depends on
 * either, if the first is within 16 bytes. */
static ALWAYS_INLINE bool are_identical_pieces(const Cell *a, const Cell *b)
{
    static const uint8_t ramp[32] = {[0 ... 15] = UINT8_MAX};
    View x = piece_view(a);
    View y = piece_view(b);
    size_t bytes = ravel_bytes(x.type, x.count);
    uint64_t left[2], right[2], wanted[2];

    if (bytes > sizeof left)
        return x.count == y.count && memcmp(x.ravel, y.ravel, bytes) == 0;
    memcpy(left, x.ravel, sizeof left);
    memcpy(right, y.ravel, sizeof right);
    memcpy(wanted, ramp + sizeof wanted - bytes, sizeof wanted);
    return !((x.count ^ y.count) | ((left[0] ^ right[0]) & wanted[0]) |
             ((left[1] ^ right[1]) & wanted[1]));
}

/* Goes along two runs of n > 0 Cells while the pairs are pieces of one type and length, whose items
 * follow on in their packs. Returns how many pairs that is, and tells whether all are identical. */
size_t pieces_compared(const Cell *a, const Cell *b, size_t n, bool *are_identical);

typedef struct {
    RavelType type;
    size_t total, longest; /* In items. */
    bool has_empty;
} PieceSurvey;

/* False unless all n > 0 Cells are pieces of one type. */
bool pieces_survey(const Cell *cells, size_t n, PieceSurvey *survey);

static inline bool can_pad_pieces(const PieceSurvey *survey, size_t width)
{
    return survey->type != RPT_BOOL && width > 0 && width <= PACK_SLACK / type_bytes(survey->type);
}

/* A matrix with a row for each of n pieces, which is cut short or filled out with an item that fits
 * their type. can_pad_pieces must allow it. */
Cell pieces_padded(Engine *engine, const Cell *pieces, size_t n, size_t width, const Cell *fill);

/* The items of n arrays of one packed type, as a vector. They have `total` items between them. */
Cell pieces_joined(Engine *engine, const Cell *pieces, size_t n, size_t total);

/* The rest put vectors in fresh places of z. These three return none or an error. */

/* Cuts all the items of b into n vectors. Vector i has lengths[i×step] items, so a step of 0 gives
 * all one length. */
Cell pieces_cut(Engine *engine, Cell *z, const View *b, const uint32_t *lengths, size_t step,
                size_t n);

/* The same, with vector i going to z[places[i]]. */
Cell pieces_dealt(Engine *engine, Cell *z, const View *b, const uint32_t *lengths, size_t step,
                  const int32_t *places, size_t n);

/* Vector i has the items of b from at+edges[2i] up to at+edges[2i+1]. */
Cell pieces_between(Engine *engine, Cell *z, const View *b, size_t at, const size_t *edges,
                    size_t n);

/* Sets z[i] to a[i×a_step],b[i×b_step] while those are short vectors of one packed type, or scalars
 * that fit it, and returns how many it did. It also stops if memory runs out. */
size_t pieces_paired(Engine *engine, Cell *z, const Cell *a, size_t a_step, const Cell *b,
                     size_t b_step, size_t n);

/* vector_slice of a vector. Part of a piece is the same items in the same pack. */
static ALWAYS_INLINE Cell piece_of_vector(Engine *engine, const Cell *b, size_t at, size_t n)
{
    View items = cell_view(b);

    if (items.type == RPT_UNICODE8 && n <= SHORT_LENGTH)
        return short_text_slice(items.ravel, items.count, at, n);
    if (!cell_is_piece(b) || items.type == RPT_BOOL)
        return vector_slice(engine, &(View){items.type, 1, items.count, NULL, items.ravel}, at, n);
    cell_value(b)->references++;
    return cell_piece(cell_value(b), view_at(&items, at), items.type, n);
}
