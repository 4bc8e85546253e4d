/* scan.inc: running sums, products and extremes of one kind of item. */

/* The result for item k of a line, given the one before. In -\ the signs alternate. */
SPECIALISED Item OF(next)(FoldOp op, Item before, Item item, size_t k)
{
    return op == FOLD_SUBTRACT && k % 2 == 0 ? before + item : COMBINE(op, before, item);
}

#ifdef NATIVE
/* Scans a register within itself by doubling shifts, which bring in `neutral`. Only then does it
 * meet the *carry*: the result so far, in every lane. */
SPECIALISED Lanes OF(scan_register)(FoldOp op, Lanes x, Lanes neutral, Lanes *carry)
{
#pragma GCC unroll 6
    for (size_t bytes = sizeof(Item); bytes < SHIFT_SPAN; bytes *= 2)
        x = OF(combine)(op, x, (Lanes)shift_in((SimdBits)x, (SimdBits)neutral, bytes));
    Lanes last = (Lanes)spread_last((SimdBits)x, sizeof(Item));
#ifdef SIMD_AVX2
    __m256i swapped = _mm256_permute2x128_si256((__m256i)last, (__m256i)last, 1);
    x = OF(combine)(op, x, (Lanes)_mm256_blend_epi32((__m256i)neutral, swapped, 0xF0));
    last = OF(combine)(op, last, (Lanes)swapped);
#endif
    x = OF(combine)(op, *carry, x);
    *carry = OF(combine)(op, *carry, last);
    return x;
}

/* Whether SCAN_GROUP registers of items hold a new extreme. */
SPECIALISED bool OF(has_new_extreme)(FoldOp op, const Item *b, Lanes carry)
{
    Lanes extremes = carry;

    for (size_t k = 0; k < SCAN_GROUP; k++)
        extremes = OF(combine)(op, LANES_AT(b + k * LANES), extremes);
    return simd_any((SimdBits)extremes ^ (SimdBits)carry);
}

/* Scans whole groups of registers, and returns the position reached. A group that holds no new
 * extreme needs no scan. With a test for each register, that branch would often be mispredicted. */
SPECIALISED size_t OF(scan_extremes)(FoldOp op, Item *z, const Item *b, size_t n, Lanes *carry)
{
    const bool prefetches = map_prefetches && n * sizeof(Item) > 4 * PREFETCH_AHEAD;
    const Lanes neutral = *carry;
    size_t i = 0;

    for (; i + SCAN_GROUP * LANES <= n; i += SCAN_GROUP * LANES) {
        for (size_t line = 0; prefetches && line < SCAN_GROUP * sizeof(Lanes); line += 64) {
            __builtin_prefetch((const void *)((uintptr_t)(b + i) + PREFETCH_AHEAD + line));
            __builtin_prefetch((const void *)((uintptr_t)(z + i) + PREFETCH_AHEAD + line));
        }
        if (OF(has_new_extreme)(op, b + i, *carry))
            for (size_t k = i; k < i + SCAN_GROUP * LANES; k += LANES)
                LANES_AT(z + k) = OF(scan_register)(op, LANES_AT(b + k), neutral, carry);
        else
            for (size_t k = 0; k < SCAN_GROUP; k++)
                LANES_AT(z + i + k * LANES) = *carry;
    }
    return i;
}

/* Scans whole registers, and returns the position reached. For -\ odd items are negated first. */
SPECIALISED size_t OF(scan_registers)(FoldOp op, Item *z, const Item *b, size_t n)
{
    const bool sums = !fold_is_extreme(op);
    const Lanes neutral = SPLAT(sums ? (Item)0 : b[0]);
    Lanes carry = neutral;
    Lanes odd = {0};
    size_t i = sums ? 0 : OF(scan_extremes)(op, z, b, n, &carry);

    for (size_t k = 1; op == FOLD_SUBTRACT && k < LANES; k += 2)
        odd[k] = -1;
    for (; i + LANES <= n; i += LANES) {
        Lanes x = LANES_AT(b + i);
        if (op == FOLD_SUBTRACT)
            x = (Lanes)((SimdBits)x ^ (SimdBits)odd) - odd;
        if (sums)
            __builtin_prefetch(z + i + SCAN_BLOCK + LANES); /* The next block is widened there. */
        LANES_AT(z + i) = OF(scan_register)(sums ? FOLD_ADD : op, x, neutral, &carry);
    }
    return i;
}

/* Sums of floats must keep their order. */
SPECIALISED bool OF(suits_registers)(FoldOp op)
{
    return fold_is_extreme(op) || (op != FOLD_MULTIPLY && !IS_FLOAT);
}

/* For a z that is not b. The last register of each row runs into the next row, which then
 * overwrites it, so that no items are left to be done singly. Returns how many rows it did. */
SPECIALISED size_t OF(scan_short_rows)(FoldOp op, Item *z, const Item *b, Lines lines)
{
    const size_t n = lines.length;
    const size_t reach = (n + LANES - 1) / LANES * LANES;
    size_t row = 0;

    for (; row * n + reach <= lines.outer * n; row++)
        OF(scan_registers)(op, z + row * n, b + row * n, reach);
    return row;
}
#endif

SPECIALISED Item OF(scan_row)(FoldOp op, Item *z, const Item *b, size_t n)
{
    Item result = z[0] = b[0];
    size_t k = 1;

#ifdef NATIVE
    if (n >= LANES && OF(suits_registers)(op)) {
        k = OF(scan_registers)(op, z, b, n);
        result = z[k - 1];
    }
#endif
    for (; k < n; k++) {
        result = OF(next)(op, result, b[k], k);
        z[k] = op == FOLD_MULTIPLY ? result + 0 : result;
    }
    return result;
}

/* Scans down the columns of one plane, for a z that is not b. A register of columns goes down at a
 * time, so that no result is loaded again. Where the rows are narrower than that, its spare lanes
 * run into the next row, which then overwrites them; `room` items may be touched. Returns how many
 * rows it did. */
SPECIALISED size_t OF(scan_strips)(FoldOp op, Item *z, const Item *b, Lines lines, size_t room)
{
    const size_t n = lines.inner;
    size_t rows = lines.length;

    if (n < LANES && room < rows * n + LANES)
        rows = room < LANES ? 0 : (room - LANES) / n;
    for (size_t j = 0; rows && j < n; j += LANES) {
        size_t at = j + LANES > n && n >= LANES ? n - LANES : j;
        Lanes results = LANES_AT(b + at);
        LANES_AT(z + at) = results;
        for (size_t k = 1; k < rows; k++) {
            results = OF(combine)(op, results, LANES_AT(b + at + k * n));
            LANES_AT(z + at + k * n) = results;
        }
    }
    return rows;
}

/* Scans down the columns of a plane, of which the first `done` rows are scanned already. */
SPECIALISED void OF(scan_plane)(FoldOp op, Item *z, const Item *b, Lines lines, size_t done)
{
    const size_t n = lines.inner;

    if (done == 0)
        memmove(z, b, n * sizeof *z);
    for (size_t k = done ? done : 1; k < lines.length; k++) {
        Item *row = z + k * n;
        INDEPENDENT for (size_t j = 0; j < n; j++)
        {
            Item result = OF(next)(op, (row - n)[j], b[k * n + j], k);
            row[j] = op == FOLD_MULTIPLY ? result + 0 : result; /* No negative zero. */
        }
    }
}

SPECIALISED bool OF(scan_by)(FoldOp op, Item *z, const Item *b, Lines lines)
{
    size_t n = lines.inner;
    size_t plane = lines.length * n;
    bool by_strips = z != b && n <= NARROW_PLANE && (op == FOLD_ADD || fold_is_extreme(op));
    uint64_t overflowed = 0;
    size_t rows = 0;

#ifdef NATIVE
    bool has_short_rows = n == 1 && plane >= LEAST_SHORT_ROW && plane <= MOST_SHORT_ROW;
    if (has_short_rows && z != b && OF(suits_registers)(op))
        rows = OF(scan_short_rows)(op, z, b, lines);
#endif
    for (size_t at = rows * plane; n == 1 && at < lines.outer * plane; at += plane)
        overflowed |= overflow_sign((double)OF(scan_row)(op, z + at, b + at, plane));
    for (size_t i = 0; n > 1 && i < lines.outer; i++, z += plane, b += plane) {
        size_t done = by_strips ? OF(scan_strips)(op, z, b, lines, (lines.outer - i) * plane) : 0;
        OF(scan_plane)(op, z, b, lines, done);
        for (size_t j = plane - n; IS_FLOAT && j < plane; j++)
            overflowed |= overflow_sign((double)z[j]);
    }
    return !IS_FLOAT || !overflowed;
}

static bool OF(scan)(FoldOp op, void *z, const void *b, Lines lines)
{
    if (op == FOLD_MAXIMUM)
        return OF(scan_by)(FOLD_MAXIMUM, z, b, lines);
    if (op == FOLD_MINIMUM)
        return OF(scan_by)(FOLD_MINIMUM, z, b, lines);
    if (op == FOLD_MULTIPLY && IS_FLOAT)
        return OF(scan_by)(FOLD_MULTIPLY, z, b, lines);
    return op == FOLD_ADD ? OF(scan_by)(FOLD_ADD, z, b, lines)
                          : OF(scan_by)(FOLD_SUBTRACT, z, b, lines);
}
