/* grade_keys.c: grading by sorting keys, and by merging where there are none.
 *
 * A row is a major cell of a packed array, or an item of a vector of strings or of lists of
 * integers. As much of each row as fits is packed with its position into one word, and the words
 * are sorted: 'cat' at position 7 might become 3 99 97 116 7. Rows that tie are then graded by what
 * comes next. */
#include "search/compare.h"
#include "search/grade.h"
#include "search/merge.h"
#include "search/shared_sort.h"
#include "structure/shared_moves.h"

enum { FEW_ROWS = 3, FETCH_WORK = 32 };

typedef struct {
    Comparison comparison;
    View b;
    size_t rows, width;
    bool descending;
    int32_t *order; /* Counted from ⎕IO. */
    int64_t *keys, *spare;
    int index_bits;

    /* A key is the length of a nested row, then `digits` items, each less `low`. */
    int digits, digit_bits;
    int64_t low;
} Grading;

static int bits_for(uint64_t greatest)
{
    return 64 - __builtin_clzll(greatest | 1);
}

static size_t row_at(const Grading *grading, size_t i)
{
    return grading->order[i] - grading->comparison.engine->io;
}

static Cell sort_by_comparing(Grading *grading, int32_t *order, size_t n)
{
    Merging merging = {
        .compare = compare_runs,
        .comparison = &grading->comparison,
        .b = &grading->b,
        .width = grading->width,
        .descending = grading->descending,
        .spare = (int32_t *)grading->spare,
    };
    return merge_sort(&merging, order, n);
}

const void *order_keys(void *room, RavelType type, const View *b, size_t at, size_t n)
{
    if (b->type == type || (b->type == RPT_UNICODE32 && type == RPT_INT32))
        return view_at(b, at);
    if (b->type == RPT_FLOAT64)
        order_kernels()->real_keys(room, view_at(b, at), n);
    else if (b->type == RPT_BOOL)
        convert_kernels()->from_bits(room, type, b->ravel, at, n);
    else if (type_is_integer(b->type))
        convert_kernels()->convert[type][b->type](room, view_at(b, at), n);
    else if (type == RPT_INT32)
        convert_kernels()->convert[RPT_UNICODE32][b->type](room, view_at(b, at), n);
    else
        for (size_t i = 0; i < n; i++)
            ((int64_t *)room)[i] = view_character(b, at + i);
    return room;
}

/* Appends to a key the items from..to-1, then zeros if they are too few. */
static ALWAYS_INLINE uint64_t with_digits(const Grading *grading, uint64_t key, View row,
                                          RavelType type, size_t from, size_t to)
{
    size_t n = min_size(to - from, grading->digits);
    row.type = type;
    for (size_t i = 0; i < n; i++)
        key = key << grading->digit_bits | ((uint64_t)view_integer(&row, from + i) - grading->low);
    return key << grading->digit_bits * (grading->digits - n);
}

static ALWAYS_INLINE void keys_of_rows(const Grading *shared, RavelType type, size_t at, size_t n,
                                       size_t column)
{
    Grading grading = *shared;
    for (size_t i = at; i < at + n; i++) {
        size_t start = row_at(&grading, i) * grading.width;
        grading.keys[i] =
            with_digits(&grading, 0, grading.b, type, start + column, start + grading.width);
    }
}

/* The key starts with the length plus one, or with 0 for a scalar, which comes before every vector.
 */
static uint64_t key_of_item(const Grading *grading, const Cell *item, size_t column)
{
    if (cell_is_short_text(item) && grading->digit_bits == 8) {
        uint64_t text = __builtin_bswap64((uint64_t)(short_text_bytes(item) >> 8 * column));
        return (short_text_length(item) + 1) << 8 * grading->digits |
               text >> (64 - 8 * grading->digits);
    }
    View row = cell_view(item);
    return with_digits(grading, row.rank ? row.count + 1 : 0, row, row.type, column, row.count);
}

/* The keys of some rows, from order[at] on, and from this column on. */
typedef struct {
    const Grading *grading;
    size_t at, column;
    bool is_whole_vector; /* Then the rows are single items, and still in their own order. */
} Fetch;

static void fetch_some_keys(const Fetch *fetch, size_t at, size_t n)
{
    const Grading *grading = fetch->grading;
    const View *b = &grading->b;
    int64_t *keys = grading->keys;
    size_t column = fetch->column;

    if (b->type == RPT_CELLS) {
        for (size_t i = at; i < at + n; i++)
            keys[i] = key_of_item(grading, view_cells(b) + row_at(grading, i), column);
    } else if (fetch->is_whole_vector) {
        if (order_keys(keys + at, RPT_INT64, b, at, n) != keys + at)
            memcpy(keys + at, view_at(b, at), n * sizeof *keys);
    } else if (grading->digits == 1) {
        for (size_t i = at; i < at + n; i++) {
            size_t j = row_at(grading, i) * grading->width + column;
            keys[i] = b->type == RPT_FLOAT64 ? key_of_real(*(const int64_t *)view_at(b, j))
                                             : view_integer(b, j);
        }
    } else if (b->type == RPT_INT16) {
        keys_of_rows(grading, RPT_INT16, at, n, column);
    } else if (b->type == RPT_BOOL) {
        keys_of_rows(grading, RPT_BOOL, at, n, column);
    } else if (b->type == RPT_UNICODE8) {
        keys_of_rows(grading, RPT_UNICODE8, at, n, column);
    } else if (b->type == RPT_INT8) {
        keys_of_rows(grading, RPT_INT8, at, n, column);
    } else {
        keys_of_rows(grading, b->type, at, n, column);
    }
}

static bool fetch_chunk(void *context, Chunk chunk)
{
    const Fetch *fetch = context;
    fetch_some_keys(fetch, fetch->at + chunk.at, chunk.n);
    return true;
}

/* Sets the keys of order[at..at+n-1], from this column on. */
static void fetch_keys(const Grading *grading, size_t at, size_t n, size_t column)
{
    Fetch fetch = {grading, at, column, n == grading->b.count};

    if (is_worth_threads(n * FETCH_WORK))
        share_out(NULL, split_work(n, n * FETCH_WORK, CHUNK_ITEMS), fetch_chunk, &fetch);
    else
        fetch_chunk(&fetch, (Chunk){.n = n});
}

static size_t row_length(const Grading *grading, size_t i)
{
    return grading->b.type == RPT_CELLS
               ? cell_view(view_cells(&grading->b) + row_at(grading, i)).count
               : grading->width;
}

/* Whether a vector that was sorted by the leading bits of its keys is in order all the same. */
static bool is_settled(const Grading *grading)
{
    size_t n = grading->rows;
    Indices order = {grading->order, RPT_INT32, n, grading->comparison.engine->io, n};
    shared_gather(grading->spare, grading->b.ravel, &order, type_bytes(grading->b.type));
    return !(order_kernels()->trend[grading->b.type](grading->spare, n, 0) &
             (grading->descending ? TREND_RISES : TREND_FALLS));
}

static Cell refine(Grading *grading, size_t at, size_t n, size_t column);

/* Refines each run of sorted keys from `at` that differ only in their positions. `ties` of the keys
 * are like the one before. */
static Cell refine_ties(Grading *grading, size_t at, size_t n, size_t column, size_t ties)
{
    const int64_t *keys = grading->keys + at;
    int bits = grading->index_bits;

    for (size_t start = 0, end; ties; start = end) {
        while (keys[start] >> bits != keys[start + 1] >> bits)
            start++;
        end = start + 2;
        while (end < n && keys[start] >> bits == keys[end] >> bits)
            end++;
        ties -= end - start - 1;
        if (column == 0 || column < row_length(grading, at + start))
            TRY(refine(grading, at + start, end - start, column));
    }
    return cell_none();
}

/* Grades order[at..at+n-1], which is ascending and whose rows agree before this column. */
static Cell refine(Grading *grading, size_t at, size_t n, size_t column)
{
    Engine *engine = grading->comparison.engine;
    int64_t *keys = grading->keys + at;
    int bits = grading->index_bits;
    Range range = {0, 0};

    if (n <= FEW_ROWS)
        return sort_by_comparing(grading, grading->order + at, n);
    TRY(check_stack(engine));
    for (; range.low == range.high; column += grading->digits) {
        if (column && column >= row_length(grading, at))
            return cell_none();
        fetch_keys(grading, at, n, column);
        TRY(check_interrupt(engine));
        range = view_range(&(View){RPT_INT64, 1, n, &n, keys});
    }

    /* Keys that leave no room for a position lose their last bits. Their ties are then refined by
     * the same columns again, over a narrower range. */
    int dropped = max_size(bits_for((uint64_t)range.high - range.low) + bits, 63) - 63;
    Packing packing = {grading->descending ? range.high : range.low, grading->descending, dropped,
                       bits};
    bool lossy = shared_pack(keys, grading->order + at, n, packing);
    shared_sort(engine, keys, grading->spare, keys, n, sizeof *keys);
    TRY(check_interrupt(engine));
    size_t ties = shared_unpack(grading->order + at, keys, n, bits);

    if (lossy)
        column -= grading->digits;
    if (grading->b.type != RPT_CELLS && column >= grading->width)
        return cell_none();
    if (lossy && n == grading->b.count && grading->b.type != RPT_CELLS && ties > n / 32 &&
        is_settled(grading))
        return cell_none();
    return refine_ties(grading, at, n, column, ties);
}

/* The range of the items' items, if all are text or all are integers and none has rank over 1. */
static bool survey_items(const View *b, Range *range, size_t *longest)
{
    bool text = type_is_character(cell_view(view_cells(b)).type);

    for (size_t i = 0; i < b->count; i++) {
        if (text && i > 0 && cell_is_short_text(view_cells(b) + i)) {
            *longest = max_size(*longest, short_text_length(view_cells(b) + i));
            continue;
        }
        View item = cell_view(view_cells(b) + i);
        if (item.rank > 1 || !(text ? type_is_character(item.type) : type_is_integer(item.type)))
            return false;
        /* Text is given at least 8 bits, so that a short text's bytes are its digits. */
        Range own = item.type == RPT_UNICODE8 ? (Range){0, 0} : view_range(&item);
        if (text)
            own = (Range){0, own.high | UINT8_MAX};
        range->low = own.low < range->low ? own.low : range->low;
        range->high = own.high > range->high ? own.high : range->high;
        *longest = max_size(*longest, item.count);
    }
    return true;
}

/* Settles how many items go into a key, and in how many bits each. False if the rows have no keys.
 */
static bool choose_digits(Grading *grading)
{
    const View *b = &grading->b;
    int room = 63 - grading->index_bits;
    Range range = {0, 0};
    size_t longest = 0;

    grading->digits = 1;
    if (b->type == RPT_CELLS && grading->width == 1 && survey_items(b, &range, &longest))
        room -= bits_for(longest + 1);
    else if (b->type == RPT_CELLS || b->type == RPT_COMPLEX)
        return false;
    else if (b->type == RPT_FLOAT64 || grading->width == 1)
        return true;
    else
        range = view_range(b);

    grading->low = range.low;
    grading->digit_bits = bits_for((uint64_t)range.high - range.low);
    if (room >= grading->digit_bits)
        grading->digits = room / grading->digit_bits;
    return room >= grading->digit_bits || b->type != RPT_CELLS;
}

Cell grade_by_keys(const Grade *grade)
{
    Engine *engine = grade->engine;
    size_t n = grade->rows;
    Grading grading = {
        .comparison = comparison_within(engine, COMPARE_EXACTLY),
        .b = grade->b,
        .rows = n,
        .width = grade->b.count == n ? 1 : grade->b.count / n,
        .descending = grade->descending,
        .order = grade->order,
        .index_bits = bits_for(n),
    };
    bool has_keys = choose_digits(&grading);
    bool done = false;

    if (!has_keys)
        TRY(grade_by_columns(grade, &done));
    if (done)
        return cell_none();
    SCRATCH int64_t *keys = memory_new(engine, n, 2 * sizeof *keys);
    if (!keys)
        return out_of_memory(engine);
    grading.keys = keys;
    grading.spare = keys + n;
    shared_ramp(grade->order, engine->io, n);
    return has_keys ? refine(&grading, 0, n, 0) : sort_by_comparing(&grading, grade->order, n);
}
