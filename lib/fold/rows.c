/* rows.c: lays the items of a view out afresh, for kernels that want them otherwise. */
#include "fold/packed.h"
#include "structure/structure.h"

Cell transposed(Engine *engine, const View *b, size_t rows)
{
    Cell matrix = array_slice(engine, b, 0, &(Shape){2, {rows, b->count / rows}});
    TRY(matrix);
    return transpose(engine, matrix);
}

Cell repeated(Engine *engine, const View *b, size_t copies)
{
    Cell items = vector_slice(engine, b, 0, b->count);
    TRY(items);
    return reshape(engine, cell_integer(copies * b->count), items);
}

Cell converted(Engine *engine, const View *b, RavelType type)
{
    Cell z = vector_new(engine, type, b->count);
    TRY(z);
    ravel_copy(engine, ravel_to_fill(&z), type_is_character(b->type) ? RPT_UNICODE32 : type, 0, b,
               0, b->count);
    return z;
}
