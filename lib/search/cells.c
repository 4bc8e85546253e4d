/* cells.c: turns a search among cells into one among items. Small cells of integers or characters
 * are read as the digits of one integer; any others are enclosed. */
#include "search/cells.h"

#include "search/kept_index.h"
#include "search/lookup.h"
#include "search/search.h"
#include "structure/selection.h"
#include "structure/structure.h"

/* How a cell of `width` items is read as a number. Each digit is an item less `low`. */
typedef struct {
    size_t width;
    int64_t low;
    uint64_t radix;
} Digits;

/* False if the cells of a and b cannot all be read as integers of 63 bits. */
static bool choose_digits(const View *a, const View *b, Digits *digits)
{
    bool are_integers = type_is_integer(a->type) && type_is_integer(b->type);
    bool are_text = type_is_character(a->type) && type_is_character(b->type);

    if (!(are_integers || are_text) || a->count == 0 || b->count == 0 || digits->width > 63)
        return false;
    Range own = view_range(a);
    Range other = a == b ? own : view_range(b);
    int64_t high = own.high > other.high ? own.high : other.high;
    digits->low = own.low < other.low ? own.low : other.low;
    digits->radix = (uint64_t)high - (uint64_t)digits->low + 1;

    int64_t limit = 1;
    for (size_t i = 0; i < digits->width; i++)
        if (__builtin_mul_overflow(limit, digits->radix, &limit))
            return false;
    return limit > 0; /* The radix has wrapped to 0 if the items span all 64 bits. */
}

/* Inlined with a constant type, so that the loop does not ask for it at each item. */
static ALWAYS_INLINE void read_numbers(int64_t *z, size_t n, View b, RavelType type, Digits digits)
{
    b.type = type;
    for (size_t i = 0; i < n; i++) {
        uint64_t number = 0;
        for (size_t j = i * digits.width; j < (i + 1) * digits.width; j++)
            number = number * digits.radix + (uint64_t)(view_integer(&b, j) - digits.low);
        z[i] = (int64_t)number;
    }
}

static Cell cells_as_numbers(Engine *engine, const View *b, int cell_rank, Digits digits)
{
    Shape frame = shape_of(b);

    frame.rank -= cell_rank;
    Cell z = array_new(engine, RPT_INT64, &frame);
    TRY(z);
    int64_t *numbers = ravel_to_fill(&z);
    size_t n = b->count / digits.width;
    if (b->type == RPT_UNICODE8)
        read_numbers(numbers, n, *b, RPT_UNICODE8, digits);
    else if (b->type == RPT_INT8)
        read_numbers(numbers, n, *b, RPT_INT8, digits);
    else if (b->type == RPT_INT16)
        read_numbers(numbers, n, *b, RPT_INT16, digits);
    else
        read_numbers(numbers, n, *b, b->type, digits);
    return array_narrowed(engine, array_done(engine, z));
}

/* `digits` is NULL if the cells are to be enclosed. */
static Cell replace_cells(Engine *engine, Cell *place, int cell_rank, const Digits *digits)
{
    View b = cell_view(place);
    Cell items = digits ? cells_as_numbers(engine, &b, cell_rank, *digits)
                        : enclose_trailing(engine, cell_rank, &b);

    TRY(items);
    cell_replace(place, items);
    return cell_none();
}

static Cell check_has_cells(Engine *engine, const View *a, const View *b)
{
    View cell = {.rank = a->rank - 1, .shape = a->shape + 1};
    bool has_axes = b->rank >= cell.rank;

    if (has_axes &&
        same_shape(&cell, &(View){.rank = cell.rank, .shape = b->shape + b->rank - cell.rank}))
        return cell_none();
    return fail(engine, has_axes ? LENGTH_ERROR : RANK_ERROR, "shape %s has no cells of shape %s",
                describe_shape(b).text, describe_shape(&cell).text);
}

Cell cells_as_items(Engine *engine, Cell *a, Cell *b)
{
    View x = cell_view(a);
    View y = b ? cell_view(b) : x;

    if (x.rank <= 1)
        return cell_none();
    TRY(check_has_cells(engine, &x, &y));
    Digits digits = {.width = view_product(&x, 1, x.rank)};
    const Digits *reading = choose_digits(&x, b ? &y : &x, &digits) ? &digits : NULL;
    TRY(replace_cells(engine, a, x.rank - 1, reading));
    return b ? replace_cells(engine, b, x.rank - 1, reading) : cell_none();
}

/* For an a of rank 2 or more, which keeps an index of its cells if it is searched often. */
static Cell index_of_rows(Engine *engine, const Cell *a, Cell *b)
{
    View table = cell_view(a);
    View wanted = cell_view(b);
    TRY(check_has_cells(engine, &table, &wanted));
    size_t width = view_product(&table, 1, table.rank);
    bool is_large = table.count && is_worth_an_index(table.type, table.count, wanted.count);

    if (is_large) {
        int frame_rank = wanted.rank - (table.rank - 1);
        KeyLayout rows = {width, 0, width};
        Cell z = look_up_kept(engine, LOOKUP_POSITIONS, a, &rows, &wanted, frame_rank);
        if (!cell_is_none(&z))
            return z;
        note_search(a, SCANS_TO_GATHER * table.count);
    }
    OWNED Cell items = cell_share(a);
    TRY(cells_as_items(engine, &items, b));
    return look_up(engine, LOOKUP_POSITIONS, &items, b);
}

Cell index_of_cells(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    int rank = cell_view(&a).rank;

    if (rank == 0)
        return fail(engine, RANK_ERROR, "a scalar has no cells to search among");
    if (rank > 1)
        return index_of_rows(engine, &a, &b);
    return look_up(engine, LOOKUP_POSITIONS, &a, &b);
}

Cell unique_cells_mask(Engine *engine, Cell right)
{
    OWNED Cell b = cell_view(&right).rank ? right : ravel(engine, NULL, right);

    TRY(b);
    TRY(cells_as_items(engine, &b, NULL));
    return look_up(engine, LOOKUP_FIRSTS, &b, &b);
}

Cell unique_cells(Engine *engine, Cell right)
{
    if (cell_view(&right).rank == 1 && cell_view(&right).count > 1)
        return unique(engine, right);
    OWNED Cell b = right;
    Cell firsts = unique_cells_mask(engine, cell_share(&b));

    TRY(firsts);
    return replicate_first(engine, NULL, firsts, cell_move(&b));
}
