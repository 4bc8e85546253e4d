/* pieces_read.c: measuring, joining, padding and comparing many pieces. Those that were made
 * together follow on in their pack, and a run of them is handled as one. */
#include "kernel/bit_writer.h"
#include "value/loose_copy.h"

bool pieces_survey(const Cell *cells, size_t n, PieceSurvey *survey)
{
    const Cell first = cells[0];
    size_t total = 0;
    size_t longest = 0;
    size_t below = 0; /* The bitwise or of each length less one, which wraps at 0. */

    if (!cell_is_piece(&first))
        return false;
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        if (!are_kindred_pieces(&first, &cells[i]))
            return false;
        size_t length = piece_view(&cells[i]).count;
        total += length;
        longest = max_size(longest, length);
        below |= length - 1;
    }
    *survey = (PieceSurvey){piece_view(&first).type, total, longest, below == SIZE_MAX};
    return true;
}

static void join_bits(uint64_t *z, const Cell *pieces, size_t total)
{
    BitWriter writer = {z};

    for (; writer.at < total; pieces++) {
        View piece = cell_view(pieces);
        const uint64_t *words = piece.ravel;
        for (size_t k = 0; k < piece.count; k += 64)
            write_bits(&writer, words[k / 64], min_size(piece.count - k, 64));
    }
    flush_bits(&writer);
}

/* Moves *end past the items of the pieces that follow on from there, and returns their number. */
static ALWAYS_INLINE size_t count_following(const Cell *cells, size_t n, size_t size,
                                            const char **end)
{
    size_t i = 0;

    for (; i < n && cell_is_piece(&cells[i]) && piece_view(&cells[i]).ravel == *end; i++)
        *end += piece_view(&cells[i]).count * size;
    return i;
}

Cell pieces_joined(Engine *engine, const Cell *pieces, size_t n, size_t total)
{
    const RavelType type = cell_view(pieces).type;
    const size_t size = type_bytes(type);
    size_t reach = 0;
    Cell z = vector_new(engine, type, total);
    TRY(z);
    char *next = ravel_to_fill(&z);
    const char *last = next + total * size;

    if (type == RPT_BOOL) {
        join_bits(ravel_to_fill(&z), pieces, total);
        return z;
    }
    for (size_t i = 0; i < n; i++) {
        View first = view_in_turn(pieces, i, n);
        const char *end = (const char *)first.ravel + first.count * size;
        bool has_slack = cell_is_piece(&pieces[i]) && last - next >= PACK_SLACK;

        i += count_following(pieces + i + 1, n - i - 1, size, &end);
        size_t bytes = end - (const char *)first.ravel;
        copy_loosely(next, first.ravel, bytes, has_slack, &reach);
        next += bytes;
    }
    return z;
}

typedef uint64_t Unit __attribute__((vector_size(16), aligned(1), may_alias));

/* Stores so many units for each piece, at steps of `row_bytes`. */
static ALWAYS_INLINE void pad_rows(char *z, const Cell *pieces, size_t n, size_t size,
                                   size_t row_bytes, Unit fill, int units)
{
    /* From the right place in this, the bytes are a mask for the items of a piece. */
    static const uint8_t ramp[2 * PACK_SLACK] = {[0 ... PACK_SLACK - 1] = UINT8_MAX};

    for (size_t i = 0; i < n; i++, z += row_bytes) {
        View piece = piece_view(&pieces[i]);
        const Unit *own =
            (const Unit *)(ramp + PACK_SLACK - min_size(piece.count * size, PACK_SLACK));
#pragma GCC unroll 8
        for (int k = 0; k < units; k++)
            ((Unit *)z)[k] = ((((const Unit *)piece.ravel)[k] ^ fill) & own[k]) ^ fill;
    }
}

Cell pieces_padded(Engine *engine, const Cell *pieces, size_t n, size_t width, const Cell *fill)
{
    RavelType type = piece_view(pieces).type;
    size_t size = type_bytes(type);
    size_t bytes = width * size;
    Unit fills;
    /* The last row spills over, as each does into the next. */
    Cell z =
        value_new(engine, type, 2, (size_t[]){n, width}, n * width, n * width + PACK_SLACK / size);
    TRY(z);
    char *rows = ravel_to_fill(&z);

    ravel_fill(&fills, type, 0, fill, sizeof fills / size);
    if (bytes <= sizeof(Unit))
        pad_rows(rows, pieces, n, size, bytes, fills, 1);
    else if (bytes <= 2 * sizeof(Unit))
        pad_rows(rows, pieces, n, size, bytes, fills, 2);
    else if (bytes <= 3 * sizeof(Unit))
        pad_rows(rows, pieces, n, size, bytes, fills, 3);
    else if (bytes <= 5 * sizeof(Unit))
        pad_rows(rows, pieces, n, size, bytes, fills, 5);
    else
        pad_rows(rows, pieces, n, size, bytes, fills, PACK_SLACK / sizeof(Unit));
    return z;
}

size_t pieces_compared(const Cell *a, const Cell *b, size_t n, bool *are_identical)
{
    *are_identical = false;
    if (!are_kindred_pieces(a, b) || piece_view(a).type == RPT_BOOL)
        return 0;
    const size_t size = type_bytes(piece_view(a).type);
    const char *left = piece_view(a).ravel;
    const char *right = piece_view(b).ravel;
    size_t bytes = 0;
    size_t i = 0;

    /* The low half of a head has the tag, the type and the length. */
    for (; i < n && are_kindred_pieces(a, &a[i]) && (uint32_t)a[i].head == (uint32_t)b[i].head;
         i++) {
        if (piece_view(&a[i]).ravel != left + bytes || piece_view(&b[i]).ravel != right + bytes)
            break;
        bytes += piece_view(&a[i]).count * size;
    }
    *are_identical = i > 0 && memcmp(left, right, bytes) == 0;
    return i;
}
