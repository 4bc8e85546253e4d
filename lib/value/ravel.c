/* ravel.c: copying and filling runs of items, between any two types. */
#include "value/ravel.h"

static Cell box_items(Engine *engine, Cell *z, const View *b, size_t b_at, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        Cell item = view_item(engine, b, b_at + i);
        if (cell_failed(&item)) {
            memset(z + i, 0, (n - i) * sizeof *z);
            return item;
        }
        z[i] = item;
    }
    return cell_none();
}

Cell ravel_copy(Engine *engine, void *ravel, RavelType type, size_t at, const View *b, size_t b_at,
                size_t n)
{
    if (n == 0)
        return cell_none();

    void *z = (char *)ravel + at * type_bytes(type);
    if (type == RPT_BOOL && b->type == RPT_BOOL) {
        if (n <= 64)
            bits_store(ravel, at, bits_load(b->ravel, b_at, n), n);
        else
            convert_kernels()->copy_bits(ravel, at, b->ravel, b_at, n);
    } else if (type == b->type) {
        memcpy(z, view_at(b, b_at), n * type_bytes(type));
        if (type == RPT_CELLS)
            cells_share(z, n);
    } else if (type == RPT_CELLS) {
        return box_items(engine, z, b, b_at, n);
    } else if (n <= 4 && type_is_integer(type) && type_is_integer(b->type)) {
        for (size_t i = 0; i < n; i++)
            ravel_store_integer(ravel, type, at + i, view_integer(b, b_at + i));
    } else if (b->type == RPT_BOOL) {
        convert_kernels()->from_bits(z, type, b->ravel, b_at, n);
    } else if (type == RPT_BOOL) {
        convert_kernels()->to_bits(ravel, at, view_at(b, b_at), b->type, n);
    } else {
        convert_kernels()->convert[type][b->type](z, view_at(b, b_at), n);
    }
    return cell_none();
}

void ravel_fill(void *ravel, RavelType type, size_t at, const Cell *item, size_t n)
{
    Cell pattern = *item;

    if (type == RPT_BOOL) {
        convert_kernels()->fill_bits(ravel, at, cell_integer_of(item), n);
        return;
    }
    /* `pattern` becomes a ravel of one item, which the kernel repeats. */
    if (type != RPT_CELLS)
        ravel_store(&pattern, type, 0, cell_share(item));
    else if (item->head & TAG_ARRAY)
        cell_value(item)->references += n;
    convert_kernels()->fill((char *)ravel + at * type_bytes(type), &pattern, type_bytes(type), n);
}
