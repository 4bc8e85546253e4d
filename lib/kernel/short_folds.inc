/* short_folds.inc: reduces rows where the order does not matter. Each row is first folded into one
 * register. Folding across a register is slow, so that is done for as many rows as it has lanes
 * together: every step pairs the even lanes of two registers with their odd ones, and halves their
 * number, until one register holds the result for each row. */
#ifdef NATIVE

/* The lanes that items of a type are folded in. */
SPECIALISED RavelType lane_type(FoldOp op, RavelType type)
{
    return type == RPT_FLOAT64 || (type == RPT_INT32 && op == FOLD_ADD) ? fold_type(op, type)
                                                                        : RPT_INT32;
}

SPECIALISED SimdBits fold_pair(FoldOp op, RavelType lanes, SimdBits a, SimdBits b)
{
    if (lanes == RPT_FLOAT64)
        return (SimdBits)combine_FLOAT64(op, (Lanes_FLOAT64)a, (Lanes_FLOAT64)b);
    if (lanes == RPT_INT64)
        return (SimdBits)combine_INT64(op, (Lanes_INT64)a, (Lanes_INT64)b);
    return (SimdBits)combine_INT32(op, (Lanes_INT32)a, (Lanes_INT32)b);
}

#ifdef SIMD_AVX512
#define LOAD_HALF(b) _mm256_loadu_si256(b)
#define LOAD_QUARTER(b) _mm_loadu_si128(b)
#else
#define LOAD_HALF(b) _mm_loadu_si128(b)
#define LOAD_QUARTER(b) _mm_loadl_epi64(b)
#endif

SPECIALISED SimdBits load_widened(const void *b, RavelType type, RavelType lanes)
{
    if (type == lanes)
        return *(const SimdBits *)b;
    if (type == RPT_INT8)
        return (SimdBits)NATIVE(cvtepi8_epi32)(LOAD_QUARTER(b));
    return (SimdBits)(type == RPT_INT16 ? NATIVE(cvtepi16_epi32)(LOAD_HALF(b))
                                        : NATIVE(cvtepi32_epi64)(LOAD_HALF(b)));
}

/* In every lane, an item that changes no result. */
SPECIALISED SimdBits neutral_lanes(FoldOp op, RavelType lanes)
{
    if (op == FOLD_ADD)
        return (SimdBits){0};
    if (lanes == RPT_FLOAT64)
        return (SimdBits)((Lanes_FLOAT64){0} + (op == FOLD_MAXIMUM ? -DBL_MAX : DBL_MAX));
    return (SimdBits)((Lanes_INT32){0} + (op == FOLD_MAXIMUM ? INT32_MIN : INT32_MAX));
}

SPECIALISED void store_results(void *z, size_t at, SimdBits results, RavelType type,
                               RavelType lanes)
{
    Lanes_INT32 wide = (Lanes_INT32)results;

    if (type == lanes)
        *(SimdBits *)((char *)z + at * type_bytes(type)) = results;
    for (size_t r = 0; type == RPT_INT16 && r < SIMD_BYTES / 4; r++)
        ((int16_t *)z)[at + r] = (int16_t)wide[r];
    for (size_t r = 0; type == RPT_INT8 && r < SIMD_BYTES / 4; r++)
        ((int8_t *)z)[at + r] = (int8_t)wide[r];
}

/* The last load of a row runs into the next, so the last rows are left to the caller. */
SPECIALISED size_t fold_rows_as(FoldOp op, RavelType type, void *z, const char *b, size_t rows,
                                size_t width)
{
    const RavelType lanes = lane_type(op, type);
    const size_t lane_bytes = lanes == RPT_INT32 ? 4 : 8;
    const size_t count = SIMD_BYTES / lane_bytes;
    const size_t size = type_bytes(type);
    const size_t whole = (width - 1) / count * count; /* Items before the last load. */
    SimdBits in_row;
    size_t first = 0;

    memset(&in_row, 0, sizeof in_row);
    memset(&in_row, UINT8_MAX, (width - whole) * lane_bytes);
    const SimdBits padding = ~in_row & neutral_lanes(op, lanes);
    for (; (first + count) * width + count <= rows * width; first += count) {
        SimdBits folded[SIMD_BYTES / 4];
        const char *row = b + first * width * size;
#pragma GCC unroll 16
        for (size_t r = 0; r < count; r++)
            folded[r] =
                (load_widened(row + (r * width + whole) * size, type, lanes) & in_row) | padding;
        for (size_t k = 0; k < whole; k += count)
#pragma GCC unroll 16
            for (size_t r = 0; r < count; r++)
                folded[r] = fold_pair(op, lanes, folded[r],
                                      load_widened(row + (r * width + k) * size, type, lanes));
#pragma GCC unroll 4
        for (size_t left = count / 2; left > 0; left /= 2)
#pragma GCC unroll 8
            for (size_t r = 0; r < left; r++)
                folded[r] = fold_pair(op, lanes,
                                      every_other(folded[2 * r], folded[2 * r + 1], lane_bytes, 0),
                                      every_other(folded[2 * r], folded[2 * r + 1], lane_bytes, 1));
        store_results(z, first, folded[0], fold_type(op, type), lanes);
    }
    return first;
}

SPECIALISED size_t fold_rows_by(FoldOp op, void *z, const void *b, RavelType type, size_t rows,
                                size_t width)
{
    if (type == RPT_INT8)
        return fold_rows_as(op, RPT_INT8, z, b, rows, width);
    if (type == RPT_INT16)
        return fold_rows_as(op, RPT_INT16, z, b, rows, width);
    if (type == RPT_INT32)
        return fold_rows_as(op, RPT_INT32, z, b, rows, width);
    return type == RPT_FLOAT64 && op != FOLD_ADD ? fold_rows_as(op, RPT_FLOAT64, z, b, rows, width)
                                                 : 0;
}
#endif

static size_t fold_rows(FoldOp op, void *z, const void *b, RavelType type, size_t rows,
                        size_t width)
{
#ifdef NATIVE
    if (op == FOLD_ADD)
        return fold_rows_by(FOLD_ADD, z, b, type, rows, width);
    if (op == FOLD_MAXIMUM)
        return fold_rows_by(FOLD_MAXIMUM, z, b, type, rows, width);
    if (op == FOLD_MINIMUM)
        return fold_rows_by(FOLD_MINIMUM, z, b, type, rows, width);
#else
    (void)op;
    (void)z;
    (void)b;
    (void)type;
    (void)rows;
    (void)width;
#endif
    return 0;
}
