/* windows.inc: fold_runs for one KIND of item. */

/* So many registers of results, from item j. Returns the lanes in which one is too large. */
SPECIALISED SimdBits OF(fold_registers)(FoldOp op, Item *z, const void *const *runs,
                                        size_t run_count, size_t j, size_t registers, double limit)
{
    Lanes results[TOGETHER];
    SimdBits too_large = {0};

    for (size_t r = 0; r < registers; r++)
        results[r] = (&LANES_AT((const Item *)runs[run_count - 1] + j))[r];
    for (size_t k = run_count - 1; k--;) {
        const Lanes *items = &LANES_AT((const Item *)runs[k] + j);
        for (size_t r = 0; r < registers; r++)
            results[r] = OF(combine)(op, items[r], results[r]);
    }
    for (size_t r = 0; r < registers; r++) {
        (&LANES_AT(z + j))[r] = results[r];
        if (IS_FLOAT && op == FOLD_ADD)
            too_large |= ~(SimdBits)((Lanes_FLOAT64)((SimdBits)results[r] & INT64_MAX) < limit);
    }
    return too_large;
}

/* For fewer items than fill a register. */
SPECIALISED bool OF(fold_few)(FoldOp op, Item *z, const void *const *runs, size_t run_count,
                              size_t n, double limit)
{
    for (size_t j = 0; j < n; j++) {
        Item result = ((const Item *)runs[run_count - 1])[j];
        for (size_t k = run_count - 1; k--;)
            result = COMBINE(op, ((const Item *)runs[k])[j], result);
        z[j] = result;
        if (IS_FLOAT && op == FOLD_ADD && !(fabs((double)result) < limit))
            return false;
    }
    return true;
}

SPECIALISED bool OF(fold_runs_by)(FoldOp op, Item *z, const void *const *runs, size_t run_count,
                                  size_t n, double limit)
{
    SimdBits too_large = {0};
    size_t j = 0;

    if (n < LANES)
        return OF(fold_few)(op, z, runs, run_count, n, limit);
    for (; j + TOGETHER * LANES <= n; j += TOGETHER * LANES) {
        for (size_t line = 0; map_prefetches && line < TOGETHER * SIMD_BYTES; line += 64) {
            size_t ahead = j * sizeof(Item) + PREFETCH_AHEAD + line;
            __builtin_prefetch((const void *)((uintptr_t)z + ahead));
            __builtin_prefetch((const void *)((uintptr_t)runs[run_count - 1] + ahead));
        }
        too_large |= OF(fold_registers)(op, z, runs, run_count, j, TOGETHER, limit);
    }
    for (; j < n; j += LANES) { /* The last register steps back to overlap the one before. */
        size_t at = j + LANES > n ? n - LANES : j;
        too_large |= OF(fold_registers)(op, z, runs, run_count, at, 1, limit);
    }
    return !simd_any(too_large);
}

static bool OF(fold_runs)(FoldOp op, void *z, const void *const *runs, size_t run_count, size_t n,
                          double limit)
{
    if (op == FOLD_ADD)
        return OF(fold_runs_by)(FOLD_ADD, z, runs, run_count, n, limit);
    if (op == FOLD_MAXIMUM)
        return OF(fold_runs_by)(FOLD_MAXIMUM, z, runs, run_count, n, limit);
    return OF(fold_runs_by)(FOLD_MINIMUM, z, runs, run_count, n, limit);
}
