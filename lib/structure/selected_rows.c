/* selected_rows.c: the elided axes at the end make rows that move whole. The index before them goes
 * to the gather or scatter kernel, once for each combination of the earlier ones; when it is short,
 * the row numbers of many combinations are collected first. */
#include "structure/selected_rows.h"

#include "kernel/move.h"
#include "structure/shared_moves.h"

enum { BATCH = 512 }; /* Row numbers collected for one call of a kernel. */

/* Whether a long index is i, i+1, i+2 and so on. Most that are not show it at their ends. */
static bool is_consecutive(const Indices *index)
{
    size_t n = index->count;
    bool consecutive = n > SHORT_INDEX && index_at(index, n - 1) - index_at(index, 0) == n - 1;

    for (size_t i = 1; consecutive && i < n; i++)
        consecutive = index_at(index, i) == index_at(index, 0) + i;
    return consecutive;
}

/* Moves the selected rows of `array` to or from consecutive rows of `other`. */
typedef struct {
    const Selection *selection;
    RavelType type;
    void *array, *other;
    bool assigning;
    bool single;  /* `other` has one row, which serves for all. */
    bool in_runs; /* The last index is consecutive, so its rows move as one. */
    size_t row;   /* Items in a row. */
    size_t done;  /* Items of `other` that have been passed. */
    size_t collected;
    size_t rows[BATCH];
} Transfer;

static void scatter_cells(Cell *z, const Cell *b, bool single, const Indices *index, size_t row)
{
    for (size_t i = 0; i < index->count; i++) {
        const Cell *from = single ? b : b + i * row;
        Cell *to = z + index_at(index, i) * row;
        for (size_t j = 0; j < row; j++)
            cell_replace(&to[j], cell_share(&from[j]));
    }
}

/* Moves the rows that an index names, counting from row `base`. */
static void transfer_rows(Transfer *t, size_t base, const Indices *index)
{
    const GatherKernels *kernels = gather_kernels();
    size_t bytes = type_bytes(t->type);
    size_t at = base * t->row;
    void *array = (char *)t->array + at * bytes;
    void *other = (char *)t->other + t->done * bytes;

    if (t->in_runs) {
        char *run = (char *)array + index_at(index, 0) * t->row * bytes;
        memcpy(t->assigning ? run : other, t->assigning ? other : run,
               index->count * t->row * bytes);
    } else if (t->type == RPT_BOOL && t->assigning)
        kernels->scatter_bits(array, at, other, t->done, t->single, index, t->row);
    else if (t->type == RPT_BOOL)
        kernels->gather_bits(other, t->done, array, at, index, t->row);
    else if (!t->assigning)
        shared_gather(other, array, index, t->row * bytes);
    else if (t->type == RPT_CELLS)
        scatter_cells(array, other, t->single, index, t->row);
    else
        kernels->scatter(array, other, t->single, index, t->row * bytes);
    t->done += t->single ? 0 : index->count * t->row;
}

static void transfer_collected(Transfer *t)
{
    if (t->collected)
        transfer_rows(t, 0, &(Indices){t->rows, RPT_INT64, t->collected, 0, SIZE_MAX});
    t->collected = 0;
}

/* Collects the rows for every pair of an index and the short one after it. */
static void collect_rows(Transfer *t, size_t base, Indices outer, const Indices *inner)
{
    size_t n = inner->count;
    size_t bytes = t->row * type_bytes(t->type);
    size_t done = 0;
    bool takes_columns = !outer.items && outer.count > SHORT_INDEX && !t->assigning;

    if (takes_columns && t->type == RPT_BOOL && n == 1) {
        transfer_collected(t);
        size_t first = (base * inner->length + index_at(inner, 0)) * t->row;
        Rows column = {outer.count, t->row, t->row, inner->length * t->row};
        move_kernels()->copy_bit_rows(t->other, t->done, t->array, first, &column);
        t->done += outer.count * t->row;
        return;
    }
    if (takes_columns && bytes) {
        transfer_collected(t);
        done = gather_kernels()->gather_columns((char *)t->other + t->done * type_bytes(t->type),
                                                (char *)t->array + base * inner->length * bytes,
                                                outer.count, inner, bytes);
        t->done += done * n * t->row;
    }
    for (size_t part; done < outer.count; done += part) {
        if (t->collected + n > BATCH)
            transfer_collected(t);
        part = outer.count - done;
        if (t->collected + part * n > BATCH)
            part = (BATCH - t->collected) / n;
        for (size_t j = 0, length = inner->length; j < n; j++) {
            size_t *z = t->rows + t->collected + j;
            size_t first = base * length + index_at(inner, j);
            for (size_t i = done; i < done + part; i++, z += n)
                *z = first + (outer.items ? index_at(&outer, i) : i) * length;
        }
        t->collected += part * n;
    }
}

/* Goes through axis k and those after it, within cell number `cell` of the axes before. */
static Cell transfer_from(Engine *engine, Transfer *t, int k, size_t cell)
{
    const Indices *index = &t->selection->index[k];
    size_t base = cell * index->length;

    if (!t->assigning) /* An assignment must not stop half done. */
        TRY(check_interrupt(engine));
    if (k == t->selection->last)
        transfer_rows(t, base, index);
    else if (k + 1 == t->selection->last && index[1].count <= SHORT_INDEX)
        collect_rows(t, base, *index, &index[1]);
    else
        for (size_t i = 0; i < index->count; i++)
            TRY(transfer_from(engine, t, k + 1, base + (index->items ? index_at(index, i) : i)));
    return cell_none();
}

Cell transfer_selection(Engine *engine, const Selection *selection, const View *array,
                        const void *other, bool assigning, bool single)
{
    Transfer t; /* An initialiser would clear `rows`. */

    t.selection = selection;
    t.type = array->type;
    t.array = (void *)array->ravel;
    t.other = (void *)other;
    t.assigning = assigning;
    t.single = single;
    t.row = view_product(array, selection->last + 1, array->rank);
    t.in_runs = selection->last > 0 && !single && t.type != RPT_BOOL && t.type != RPT_CELLS &&
                is_consecutive(&selection->index[selection->last]);
    t.done = 0;
    t.collected = 0;
    TRY(transfer_from(engine, &t, 0, 0));
    transfer_collected(&t);
    return cell_none();
}
