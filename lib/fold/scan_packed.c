/* scan_packed.c: chooses the type of a scan's result, and feeds the kernels. */
#include "fold/packed.h"
#include "scalar/definition.h"
#include "value/threads.h"

/* A type that holds every partial sum of this many items of b; CELLS if there is none. */
static RavelType type_of_sums(const View *b, size_t length)
{
    if (b->type == RPT_INT8 && length > INT16_MAX && length < 1 << 24)
        return RPT_INT32;

    double bound = b->type == RPT_BOOL
                       ? min_size(length, convert_kernels()->count_ones(b->ravel, 0, b->count))
                       : view_magnitude(b) * length;
    if (bound >= 0x1p62)
        return RPT_CELLS;
    return type_wider(type_of_integer((int64_t)bound), type_wider(b->type, RPT_INT8));
}

/* Widens a block and scans it while it is in the cache: one line in z itself, and several from a
 * buffer. A block is either whole planes, or an even number of rows that go on from the last row of
 * the block before. */
static void scan_widening(FoldOp op, View results, const View *b, Lines lines)
{
    _Alignas(64) int64_t buffer[SCAN_BLOCK + SCAN_BLOCK / 8];
    size_t plane = lines.length * lines.inner;
    size_t planes = max_size(SCAN_BLOCK / plane, 1);
    size_t rows =
        plane <= SCAN_BLOCK ? lines.length : max_size(SCAN_BLOCK / lines.inner / 2 * 2, 2);

    for (size_t i = 0; i < lines.outer; i += planes)
        for (size_t k = 0; k + 1 < lines.length; k += rows) {
            Lines block = {min_size(lines.outer - i, planes), min_size(lines.length - k, rows + 1),
                           lines.inner};
            size_t at = i * plane + k * lines.inner;
            size_t kept = k ? lines.inner : 0;
            size_t count = block.outer * block.length * block.inner;
            void *place = (void *)view_at(&results, at);
            void *wide = count > block.length && count <= COUNT_OF(buffer) ? buffer : place;
            if (wide != place)
                ravel_copy(NULL, wide, results.type, 0, &results, at, kept);
            ravel_copy(NULL, wide, results.type, kept, b, at + kept, count - kept);
            scan_kernels()->scan[results.type](op, place, wide, block);
        }
}

void sum_narrow_items(int32_t *z, const View *b, int32_t sum)
{
    _Alignas(64) int8_t bytes[SCAN_BLOCK];

    for (size_t at = 0; at < b->count; at += SCAN_BLOCK) {
        size_t n = min_size(b->count - at, SCAN_BLOCK);
        if (b->type == RPT_BOOL)
            convert_kernels()->from_bits(bytes, RPT_INT8, b->ravel, at, n);
        sum =
            scan_kernels()->sum_bytes(z + at, b->type == RPT_BOOL ? bytes : view_at(b, at), n, sum);
    }
}

bool scan_numbers(FoldOp op, const View *z, const View *b, Lines lines)
{
    void *ravel = (void *)z->ravel;

    if (z->type == b->type)
        return scan_kernels()->scan[z->type](op, ravel, b->ravel, lines);
    if (sums_narrow_items(op, z->type, b->type) && lines.length == b->count)
        sum_narrow_items(ravel, b, 0);
    else
        scan_widening(op, *z, b, lines);
    return true;
}

Cell scan_packed(Engine *engine, const ScalarFunction *f, const Cell *b, Lines lines)
{
    View items = cell_view(b);
    int truth = items.type == RPT_BOOL ? truth_of(f->id) : TRUTH_NONE;
    FoldOp op = fold_op_of(f->id);
    RavelType type = items.type;

    if (!truth && (op == FOLD_NONE || !type_is_real(type)))
        return cell_none();
    if (!truth && type != RPT_FLOAT64 && !fold_is_extreme(op))
        type = op == FOLD_MULTIPLY ? RPT_CELLS : type_of_sums(&items, lines.length);
    if (type == RPT_CELLS ||
        (type == RPT_FLOAT64 && op == FOLD_SUBTRACT && lines.length < LONG_FOLD))
        return cell_none();

    bool in_place = !truth && type == items.type && lines.inner == 1 && array_is_unique(b);
    OWNED Cell z = in_place ? cell_share(b) : array_like(engine, type, &items);
    TRY(z);
    View results = cell_view(&z);
    bool is_finite = true;
    if (truth)
        bit_fold_kernels()->scan(truth, ravel_to_fill(&z), items.ravel, lines);
    else if (is_worth_threads(scan_work(&results, &items)))
        is_finite = scan_numbers_shared(f, &results, &items, lines);
    else
        is_finite = scan_numbers(op, &results, &items, lines);
    if (!is_finite)
        return fail_not_finite(engine);
    return array_done(engine, cell_move(&z));
}
