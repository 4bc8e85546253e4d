/* product.inc: f.g for one kind of item.
 *
 * The plain loops would spend their time loading and storing. So a *tile* of the result, TILE_ROWS
 * high and two registers wide, stays in registers while it takes in many terms. The columns of b
 * that it needs, its *panel*, are first packed so that they are read in order. */

#define PANEL (2 * LANES)

/* sum f a g b */
SPECIALISED Lanes OF(accumulate)(FoldOp f, int g, Lanes sum, Lanes a, Lanes b)
{
#ifdef NATIVE
    if (IS_FLOAT && f == FOLD_ADD && g == FOLD_MULTIPLY)
        return (Lanes)NATIVE(fmadd_pd)((NativeFloats)a, (NativeFloats)b, (NativeFloats)sum);
#endif
    if (g == TERM_EQUAL)
        return sum - (Lanes)(a == b);
    if (g == TERM_BOTH_BITS || g == TERM_UNLIKE_BITS)
        return sum + (Lanes)simd_count_ones(g == TERM_BOTH_BITS ? (SimdBits)a & (SimdBits)b
                                                                : (SimdBits)a ^ (SimdBits)b);
    return OF(combine)(f, OF(combine)(g, a, b), sum);
}

SPECIALISED Lanes OF(identity)(FoldOp f)
{
    Item greatest = IS_FLOAT ? (Item)INFINITY : (Item)(UINT64_MAX >> (65 - 8 * sizeof(Item)));

    if (f == FOLD_ADD)
        return SPLAT(0);
    return SPLAT(f == FOLD_MINIMUM ? greatest : -greatest);
}

/* The tile at row i and column j, over `depth` terms from term k. Missing rows repeat the last. */
SPECIALISED void OF(tile)(FoldOp f, int g, const Product *p, const Lanes *panel, size_t i, size_t j,
                          size_t k, size_t depth)
{
    size_t rows = at_most(p->rows - i, TILE_ROWS);
    Item *z = (Item *)p->z + i * p->columns + j;
    size_t bytes = (p->columns - j) * sizeof *z;
    const Item *a[TILE_ROWS];
    Lanes sums[TILE_ROWS][2];

    for (size_t r = 0; r < TILE_ROWS; r++) {
        a[r] = (const Item *)p->a + (i + at_most(r, rows - 1)) * p->depth + k;
        sums[r][0] = sums[r][1] = OF(identity)(f);
    }
    for (size_t t = 0; t < depth; t++) {
        Lanes low = panel[2 * t], high = panel[2 * t + 1];
        for (size_t r = 0; r < TILE_ROWS; r++) {
            sums[r][0] = OF(accumulate)(f, g, sums[r][0], SPLAT(a[r][t]), low);
            sums[r][1] = OF(accumulate)(f, g, sums[r][1], SPLAT(a[r][t]), high);
        }
    }
    /* The next loop has a variable count, and would force the sums themselves into memory. */
    Lanes results[TILE_ROWS][2];
    for (size_t r = 0; r < TILE_ROWS; r++) {
        results[r][0] = sums[r][0];
        results[r][1] = sums[r][1];
    }
    for (size_t r = 0; r < rows; r++, z += p->columns) {
        Lanes sum[2] = {OF(identity)(f), OF(identity)(f)};
        if (k)
            copy_part(sum, z, bytes, true);
        sum[0] = OF(combine)(f, sum[0], results[r][0]);
        sum[1] = OF(combine)(f, sum[1], results[r][1]);
        copy_part(z, sum, bytes, false);
    }
}

/* Copies `depth` rows of b from row k, `width` columns from column j, to the scratch as panels. */
static void OF(pack)(const Product *p, size_t j, size_t width, size_t k, size_t depth)
{
    for (size_t t = 0; t < depth; t++)
        for (size_t at = 0; at < width; at += PANEL)
            copy_part((Lanes *)p->scratch + at / LANES * depth + 2 * t,
                      (const Item *)p->b + (k + t) * p->columns + j + at,
                      (width - at) * sizeof(Item), true);
}

SPECIALISED void OF(by_tiles)(FoldOp f, int g, const Product *p)
{
    for (size_t j = 0; j < p->columns; j += PRODUCT_WIDTH)
        for (size_t k = 0; k < p->depth; k += PRODUCT_DEPTH) {
            size_t width = at_most(p->columns - j, PRODUCT_WIDTH);
            size_t depth = at_most(p->depth - k, PRODUCT_DEPTH);
            OF(pack)(p, j, width, k, depth);
            for (size_t i = 0; i < p->rows; i += TILE_ROWS) {
                for (size_t at = 0; at < width; at += PANEL) {
                    const Lanes *panel = (const Lanes *)p->scratch + at / LANES * depth;
                    OF(tile)(f, g, p, panel, i, j + at, k, depth);
                }
            }
        }
}

/* One row of a, which would not repay packing, and at least LANES columns. The last register of
 * results may overlap the one before, so it is kept apart. */
SPECIALISED void OF(by_rows)(FoldOp f, int g, const Product *p)
{
    const Item *b = p->b;
    Item *z = p->z;
    size_t end = p->columns - LANES;
    Lanes last = OF(identity)(f);

    for (size_t j = 0; j < end; j += LANES)
        LANES_AT(z + j) = last;
    for (size_t k = 0; k < p->depth; k++, b += p->columns) {
        Lanes a = SPLAT(((const Item *)p->a)[k]);
        for (size_t j = 0; j < end; j += LANES)
            LANES_AT(z + j) = OF(accumulate)(f, g, LANES_AT(z + j), a, LANES_AT(b + j));
        last = OF(accumulate)(f, g, last, a, LANES_AT(b + end));
    }
    LANES_AT(z + end) = last;
}

/* One column of b. */
SPECIALISED void OF(by_dots)(FoldOp f, int g, const Product *p)
{
    const Item *a = p->a;
    const Item *b = p->b;

    for (size_t i = 0; i < p->rows; i++, a += p->depth) {
        Lanes sums[] = {OF(identity)(f), OF(identity)(f), OF(identity)(f), OF(identity)(f)};
        size_t k = 0;
        for (; k + 4 * LANES <= p->depth; k += 4 * LANES)
            for (size_t r = 0; r < 4; r++)
                sums[r] =
                    OF(accumulate)(f, g, sums[r], (&LANES_AT(a + k))[r], (&LANES_AT(b + k))[r]);
        Lanes sum =
            OF(combine)(f, OF(combine)(f, sums[0], sums[1]), OF(combine)(f, sums[2], sums[3]));
        Lanes rest = OF(identity)(f);
        for (; k + LANES <= p->depth; k += LANES)
            sum = OF(accumulate)(f, g, sum, LANES_AT(a + k), LANES_AT(b + k));
        for (; k < p->depth; k++)
            rest = OF(accumulate)(f, g, rest, SPLAT(a[k]), SPLAT(b[k]));
        Item result = rest[0];
        for (size_t r = 0; p->depth >= LANES && r < LANES; r++)
            result = COMBINE(f, result, sum[r]);
        ((Item *)p->z)[i] = result;
    }
}

SPECIALISED bool OF(multiply)(FoldOp f, int g, const Product *p)
{
    if (p->columns == 1)
        OF(by_dots)(f, g, p);
    else if (p->rows == 1 && p->columns >= LANES)
        OF(by_rows)(f, g, p);
    else
        OF(by_tiles)(f, g, p);
    return !IS_FLOAT || settle_floats(p->z, p->rows * p->columns);
}

PAIRS(DEFINE_PRODUCT)

static ProductKernel *OF(find)(FoldOp f, int g)
{
    PAIRS(FIND_PRODUCT)
    return NULL;
}

#undef KIND
#undef PAIRS
