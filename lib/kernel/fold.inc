/* fold.inc: reductions of Items into Results, by the operations of one GROUP.
 * Most functions return the magnitudes that fold_is_sound takes. */

/* What an item adds to the magnitudes: nothing, unless it goes into a sum of INT64. */
SPECIALISED uint64_t GROUP(magnitude_bits)(FoldOp op, Item item)
{
    bool may_wrap = sizeof item == 8 && !IS_FLOAT && !fold_is_extreme(op);
    return may_wrap ? (int64_t)item ^ (int64_t)item >> 63 : 0;
}

/* Adding zero turns a product's negative zero into a plain one. */
SPECIALISED uint64_t GROUP(store)(FoldOp op, Result *z, Result result)
{
    *z = op == FOLD_MULTIPLY ? result + 0 : result;
    return IS_FLOAT && !fold_is_extreme(op) ? overflow_sign((double)result) : 0;
}

/* Each row runs from the right, but `together` rows run side by side to hide the latency. */
SPECIALISED uint64_t GROUP(short_rows)(FoldOp op, Result *restrict z, const Item *b, size_t rows,
                                       size_t length, size_t together)
{
    uint64_t magnitudes = 0;

    for (size_t i = 0; i < rows; i += together, b += together * length) {
        Result results[ROWS_TOGETHER];
        for (size_t r = 0; r < together; r++) {
            results[r] = b[r * length + length - 1];
            magnitudes |= GROUP(magnitude_bits)(op, (Item)results[r]);
        }
        for (size_t k = length - 1; k--;) {
            for (size_t r = 0; r < together; r++) {
                Result item = b[r * length + k];
                results[r] = COMBINE(op, item, results[r]);
                magnitudes |= GROUP(magnitude_bits)(op, (Item)item);
            }
            if (!__builtin_constant_p(length))
                __asm__(""); /* Vectorising so few items costs more than it saves. */
        }
        for (size_t r = 0; r < together; r++)
            magnitudes |= GROUP(store)(op, z + i + r, results[r]);
    }
    return magnitudes;
}

/* For n of at least LANES. Some items are seen twice, which does no harm. */
SPECIALISED Item GROUP(long_extreme)(FoldOp op, const Item *b, size_t n)
{
    Lanes best = LANES_AT(b + n - LANES);
    Lanes other = best;
    size_t i = 0;

    for (; i + 4 * LANES <= n; i += 4 * LANES) {
        const Lanes *x = &LANES_AT(b + i);
        best = OF(combine)(op, best, OF(combine)(op, x[0], x[1]));
        other = OF(combine)(op, other, OF(combine)(op, x[2], x[3]));
    }
    for (; i + LANES < n; i += LANES)
        best = OF(combine)(op, best, LANES_AT(b + i));
    best = OF(combine)(op, best, other);
    Item result = best[0];
    for (size_t k = 0; k < LANES; k++)
        result = COMBINE(op, result, best[k]);
    return result;
}

SPECIALISED uint64_t GROUP(long_row)(FoldOp op, Result *z, const Item *b, size_t n)
{
    uint64_t magnitudes = 0;
    Result sum = 0;
    size_t i = 0;

    if (fold_is_extreme(op))
        return GROUP(store)(op, z, GROUP(long_extreme)(op, b, n));
    if (IS_FLOAT)
        return GROUP(store)(op, z, (Result)float_sum(op, (const double *)b, n));
    if (sizeof(Item) < (op == FOLD_ADD ? 8 : 4))
        sum = (Result)narrow_sum(op == FOLD_SUBTRACT, b, sizeof(Item), n, &i);
    for (; i < n; i++) {
        Result item = b[i];
        sum += op == FOLD_SUBTRACT && (uint32_t)i % 2 ? -item : item;
        magnitudes |= GROUP(magnitude_bits)(op, b[i]);
    }
    *z = sum;
    return magnitudes;
}

/* The length from which a row is better folded alone, a register at a time. */
SPECIALISED size_t GROUP(long_from)(FoldOp op)
{
    if (fold_is_extreme(op))
        return LANES < 16 ? 16 : LANES;
    return IS_FLOAT ? LONG_FOLD : 24;
}

/* The shortest rows get loops of their own, since a constant length lets them be vectorised. */
SPECIALISED uint64_t GROUP(rows_by)(FoldOp op, Result *z, const Item *b, size_t rows, size_t length)
{
    uint64_t magnitudes = 0;

    if (length >= GROUP(long_from)(op) && op != FOLD_MULTIPLY) {
        for (size_t i = 0; i < rows; i++)
            magnitudes |= GROUP(long_row)(op, z + i, b + i * length, length);
        return magnitudes;
    }
    if (rows >= 16 && length == 2)
        return GROUP(short_rows)(op, z, b, rows, 2, 1);
    if (rows >= 16 && length == 3)
        return GROUP(short_rows)(op, z, b, rows, 3, 1);
    if (rows >= 16 && length == 4)
        return GROUP(short_rows)(op, z, b, rows, 4, 1);
    size_t odd = rows % ROWS_TOGETHER;
    return GROUP(short_rows)(op, z, b, odd, length, 1) |
           GROUP(short_rows)(op, z + odd, b + odd * length, rows - odd, length, ROWS_TOGETHER);
}

/* Folds `count` more rows into z, from the last. */
SPECIALISED uint64_t GROUP(absorb)(FoldOp op, Result *restrict z, const Item *b, ptrdiff_t step,
                                   int count, size_t n)
{
    uint64_t magnitudes = 0;

    for (size_t j = 0; j < n; j++) {
        Result result = z[j];
        for (int k = count; k--;) {
            Result item = (b + k * step)[j];
            result = COMBINE(op, item, result);
            magnitudes |= GROUP(magnitude_bits)(op, (Item)item);
        }
        z[j] = result;
    }
    return magnitudes;
}

/* Narrow planes would spend their time starting loops. So a register of columns at a time goes up
 * a plane. Its spare lanes take in other items, and the next plane overwrites their results.
 * That leaves the last planes to the caller. Returns how many it did. */
SPECIALISED size_t GROUP(narrow_planes)(FoldOp op, Result *z, const Item *b, Windows w)
{
    typedef Item Items __attribute__((vector_size(SIMD_BYTES / sizeof(Result) * sizeof(Item)),
                                      aligned(1), may_alias));
    typedef Result Results __attribute__((vector_size(SIMD_BYTES), aligned(1), may_alias));
    const size_t lanes = SIMD_BYTES / sizeof(Result);
    size_t spared = (lanes + w.run - 1) / w.run;
    size_t planes = w.outer > spared ? w.outer - spared : 0;

    for (size_t i = 0; i < planes; i++) {
        for (size_t j = 0; j < w.run; j += lanes) {
            const Item *first = b + w.start + i * w.stride + j;
            ptrdiff_t k = w.n - 1;
            Results results =
                __builtin_convertvector(*(const Items *)(first + k * w.step), Results);
            while (k--) {
                Results items =
                    __builtin_convertvector(*(const Items *)(first + k * w.step), Results);
                if (op == FOLD_ADD)
                    results += items;
                else
                    results = (Results)OF(combine)(op, (Lanes)items, (Lanes)results);
            }
            *(Results *)(z + i * w.run + j) = results;
        }
    }
    return planes;
}

/* Folds from the last row up, a strip of columns at a time, whose results stay in the cache. */
SPECIALISED uint64_t GROUP(columns_by)(FoldOp op, Result *restrict z, const Item *b, Windows w)
{
    const size_t strip = STRIP_BYTES / sizeof *z;
    uint64_t magnitudes = 0;

    bool may_wrap = GROUP(magnitude_bits)(op, 1);
    bool is_narrow =
        w.run <= NARROW_PLANE && (fold_is_extreme(op) || (op == FOLD_ADD && !may_wrap));
    size_t done = is_narrow ? GROUP(narrow_planes)(op, z, b, w) : 0;

    for (size_t j = 0; IS_FLOAT && j < done * w.run; j++)
        magnitudes |= GROUP(store)(op, z + j, z[j]);
    z += done * w.run;
    for (size_t i = done; i < w.outer; i++)
        for (size_t at = 0, n; at < w.run; at += n, z += n) {
            const Item *first = b + w.start + i * w.stride + at;
            ptrdiff_t k = w.n - 1;
            n = w.run - at < strip ? w.run - at : strip;
            for (size_t j = 0; j < n; j++) {
                z[j] = (first + k * w.step)[j];
                magnitudes |= GROUP(magnitude_bits)(op, (Item)z[j]);
            }
            for (; k >= 4; k -= 4)
                magnitudes |= GROUP(absorb)(op, z, first + (k - 4) * w.step, w.step, 4, n);
            while (k--)
                magnitudes |= GROUP(absorb)(op, z, first + k * w.step, w.step, 1, n);
            for (size_t j = 0; IS_FLOAT && j < n; j++)
                magnitudes |= GROUP(store)(op, z + j, z[j]);
        }
    return magnitudes;
}

static uint64_t GROUP(rows)(FoldOp op, void *z, const void *b, size_t rows, size_t length)
{
    RETURN_FOR_OP(GROUP(rows_by), z, b, rows, length);
}

static uint64_t GROUP(columns)(FoldOp op, void *z, const void *b, const Windows *windows)
{
    RETURN_FOR_OP(GROUP(columns_by), z, b, *windows);
}
