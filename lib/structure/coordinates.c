/* coordinates.c: works out a block of coordinates as the rows of a matrix, and cuts that up. */
#include "structure/coordinates.h"

#include "value/pieces.h"

enum { BLOCK = 1024 }; /* Indices. */

static void find_coordinates(int64_t *z, size_t position, const View *b, int origin)
{
    for (int k = b->rank - 1; k > 0; k--) {
        /* Dividing is several times as fast in 32 bits. */
        size_t outer = b->count <= UINT32_MAX ? (uint32_t)position / (uint32_t)b->shape[k]
                                              : position / b->shape[k];
        z[k] = (int64_t)(position - outer * b->shape[k]) + origin;
        position = outer;
    }
    z[0] = (int64_t)position + origin; /* For rank 0 it is not used. */
}

Cell as_coordinates(Engine *engine, const View *positions, const View *b)
{
    const uint32_t rank = b->rank;
    const size_t block = BLOCK / max_size(rank, 1);
    RavelType type = RPT_INT8;
    int64_t wide[BLOCK], narrow[BLOCK];

    for (int k = 0; k < b->rank; k++)
        type = type_wider(type, type_of_integer((int64_t)b->shape[k]));
    OWNED Cell z = vector_new(engine, RPT_CELLS, positions->count);
    TRY(z);
    for (size_t at = 0; at < positions->count; at += block) {
        size_t n = min_size(positions->count - at, block);
        size_t count = n * rank;
        for (size_t i = 0; i < n; i++)
            find_coordinates(wide + i * rank, view_integer(positions, at + i) - engine->io, b,
                             engine->io);
        ravel_copy(engine, narrow, type, 0, &(View){RPT_INT64, 1, count, &count, wide}, 0, count);
        View rows = {type, 1, count, &count, narrow};
        TRY(pieces_cut(engine, (Cell *)ravel_to_fill(&z) + at, &rows, &rank, 0, n));
        TRY(check_interrupt(engine));
    }
    return array_done(engine, cell_move(&z));
}
