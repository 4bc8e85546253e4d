/* piece_keys.c: the key of a piece is the bytes of its items, under a byte that has its length. */
#include "search/piece_keys.h"

#include "value/pieces.h"

/* The keys, in b's shape. No piece has more than `longest` bytes. */
static Cell keys_of(Engine *engine, const View *b, size_t longest)
{
    const Cell *pieces = view_cells(b);
    const size_t count = b->count;
    const size_t item_bits = 8 * type_bytes(piece_view(pieces).type);
    const RavelType type = longest < sizeof(int32_t) ? RPT_INT32 : RPT_INT64;
    Cell z = array_like(engine, type, b);
    TRY(z);
    void *keys = ravel_to_fill(&z);

    for (size_t i = 0; i < count; i++) {
        View piece = piece_view(&pieces[i]);
        uint64_t bytes;
        memcpy(&bytes, piece.ravel, sizeof bytes);
        bytes &= ((uint64_t)1 << piece.count * item_bits) - 1;
        ravel_store_integer(keys, type, i, (int64_t)(bytes | piece.count << 8 * longest));
    }
    return z;
}

Cell look_up_pieces(Engine *engine, Lookup question, const Cell *haystack, const Cell *needles)
{
    View a = cell_view(haystack);
    View b = cell_view(needles);
    PieceSurvey x, y;

    if (!pieces_survey(view_cells(&a), a.count, &x) || !pieces_survey(view_cells(&b), b.count, &y))
        return cell_none();
    size_t longest = max_size(x.longest, y.longest) * type_bytes(x.type);
    if (x.type != y.type || x.type == RPT_BOOL || longest >= sizeof(int64_t))
        return cell_none();

    OWNED Cell left = keys_of(engine, &a, longest);
    TRY(left);
    OWNED Cell right =
        cell_identical(haystack, needles) ? cell_share(&left) : keys_of(engine, &b, longest);
    TRY(right);
    return look_up(engine, question, &left, &right);
}
