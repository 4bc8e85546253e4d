/* product.inc: f.g for one kind of item.
 *
 * The plain loops would spend their time loading and storing. So a *tile* of the result, TILE_ROWS
 * high and two registers wide, stays in registers while it takes in many terms. The columns of b
 * that it needs, its *panel*, are first packed so that they are read in order, unless
 * they are all that b has. */

#define PANEL (2 * LANES)

/* Left to itself, GCC loads for all the rows of a tile before it works on any, and runs out of
 * registers. This makes it finish each sum where it is written. */
#ifdef NATIVE
#define KEEP_IN_REGISTER(lanes) __asm__ volatile("" : "+v"(lanes))
#else
#define KEEP_IN_REGISTER(lanes) (void)0
#endif

/* sum f a g b */
SPECIALISED Lanes OF(accumulate)(FoldOp f, int g, Lanes sum, Lanes a, Lanes b)
{
#ifdef NATIVE
    if (IS_FLOAT && f == FOLD_ADD && g == FOLD_MULTIPLY)
        return (Lanes)NATIVE(fmadd_pd)((NativeFloats)a, (NativeFloats)b, (NativeFloats)sum);
#endif
    if (g == TERM_EQUAL)
        return sum - (Lanes)(a == b);
    if (g == TERM_SHORT_PAIRS)
        return sum + (Lanes)multiply_short_pairs((SimdBits)a, (SimdBits)b);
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

/* Stores a register of a tile, or adds it to what earlier panels gave. */
SPECIALISED void OF(settle)(FoldOp f, Item *z, Lanes sum, size_t columns_left, bool is_first)
{
    if (columns_left >= LANES) {
        LANES_AT(z) = is_first ? sum : OF(combine)(f, LANES_AT(z), sum);
        return;
    }
    Part part = part_of(columns_left * sizeof *z);
    if (!is_first)
        sum = OF(combine)(f, (Lanes)load_part(z, part), sum);
    store_part(z, (SimdBits)sum, part);
}

/* The tile at row i and column j. Its height, and its width in registers, are constants. Missing
 * rows repeat the last. */
SPECIALISED void OF(tile)(FoldOp f, int g, const Product *p, Panel panel, size_t i, size_t j,
                          size_t height, size_t width)
{
    const size_t rows = at_most(p->rows - i, height);
    const size_t columns = p->columns;
    const size_t term_step = p->a_is_transposed ? p->stored_rows : 1;
    const Item *b = panel.items;
    const Item *a[TILE_ROWS];
    Lanes sums[TILE_ROWS][2];

    for (size_t r = 0; r < height; r++) {
        a[r] = (const Item *)p->a + (i + at_most(r, rows - 1)) * product_row_step(p);
        sums[r][0] = sums[r][1] = OF(identity)(f);
    }
    size_t end = (panel.first + panel.depth) * term_step;
    for (size_t t = panel.first * term_step; t < end; t += term_step, b += panel.step) {
        Lanes terms[2] = {LANES_AT(b), (&LANES_AT(b))[width - 1]};
#pragma GCC unroll 8
        for (size_t r = 0; r < height; r++) {
#pragma GCC unroll 2
            for (size_t c = 0; c < width; c++) {
                Lanes sum = OF(accumulate)(f, g, sums[r][c], SPLAT(a[r][t]), terms[c]);
                KEEP_IN_REGISTER(sum);
                sums[r][c] = sum;
            }
        }
    }

    /* The next loop has a variable count, and would force the sums themselves into memory. */
    Lanes results[TILE_ROWS][2];
    for (size_t r = 0; r < height; r++)
        for (size_t c = 0; c < width; c++)
            results[r][c] = sums[r][c];
    Item *z = (Item *)p->z + i * columns + j;
#pragma GCC unroll 1
    for (size_t r = 0; r < rows; r++, z += columns) {
        OF(settle)(f, z, results[r][0], columns - j, panel.first == 0);
        if (width == 2 && columns - j > LANES)
            OF(settle)(f, z + LANES, results[r][1], columns - j - LANES, panel.first == 0);
    }
}

/* Sums of products are so common that they have smaller tiles for the edges of the result. */
SPECIALISED void OF(fitted_tile)(FoldOp f, int g, const Product *p, Panel panel, size_t i, size_t j)
{
    bool has_sizes = f == FOLD_ADD && (g == FOLD_MULTIPLY || g == TERM_SHORT_PAIRS);
    bool is_low = has_sizes && p->rows - i <= TILE_ROWS / 2;
    bool is_narrow = has_sizes && p->columns - j <= LANES;

    if (is_low && is_narrow)
        OF(tile)(f, g, p, panel, i, j, TILE_ROWS / 2, 1);
    else if (is_low)
        OF(tile)(f, g, p, panel, i, j, TILE_ROWS / 2, 2);
    else if (is_narrow)
        OF(tile)(f, g, p, panel, i, j, TILE_ROWS, 1);
    else
        OF(tile)(f, g, p, panel, i, j, TILE_ROWS, 2);
}

/* Copies `depth` rows of b from row k, `width` columns from column j, to the scratch as panels. */
static void OF(pack)(const Product *p, size_t j, size_t width, size_t k, size_t depth)
{
    const size_t whole = width - width % PANEL;
    const size_t rest = (width - whole) * sizeof(Item);
    const Part parts[] = {part_of(rest), part_of(rest - at_most(rest, SIMD_BYTES))};

    for (size_t t = 0; t < depth; t++) {
        const Item *row = (const Item *)p->b + (k + t) * p->columns + j;
        Lanes *to = (Lanes *)p->scratch + 2 * t;
        for (size_t at = 0; at < whole; at += PANEL, to += 2 * depth) {
            to[0] = LANES_AT(row + at);
            to[1] = LANES_AT(row + at + LANES);
        }
        for (size_t c = 0; rest && c < 2; c++)
            to[c] = (Lanes)load_part(row + at_most(whole + c * LANES, width), parts[c]);
    }
}

/* The same from a transposed b. */
static void OF(pack_transposed)(const Product *p, size_t j, size_t width, size_t k, size_t depth)
{
    for (size_t at = 0; at < width; at += PANEL) {
        char *panel = (char *)((Item *)p->scratch + at * depth);
        const char *from = (const char *)((const Item *)p->b + (j + at) * p->depth + k);
        Rows rows = {at_most(width - at, PANEL), depth, PANEL, p->depth};
        if (rows.count < PANEL)
            memset(panel, 0, depth * PANEL * sizeof(Item));
        KERNEL_TABLE(transpose_kernels).items(panel, from, sizeof(Item), &rows);
    }
}

/* The panel for the first of `width` columns from column j. If b is no wider than a panel it is
 * read where it lies, with the spare lanes running into the next rows, for as long as there are
 * some. */
static Panel OF(first_panel)(const Product *p, size_t j, size_t width, size_t k)
{
    size_t depth = at_most(p->depth - k, PRODUCT_DEPTH);

    if (p->b_is_transposed) {
        OF(pack_transposed)(p, j, width, k, depth);
        return (Panel){p->scratch, PANEL, k, depth};
    }
    if (p->columns <= PANEL && (p->depth - k - depth) * p->columns >= PANEL)
        return (Panel){(const Item *)p->b + k * p->columns, p->columns, k, depth};
    OF(pack)(p, j, width, k, depth);
    return (Panel){p->scratch, PANEL, k, depth};
}

SPECIALISED void OF(by_tiles)(FoldOp f, int g, const Product *given)
{
    const Product copy = *given; /* No store can change a copy, so it stays in registers. */
    const Product *p = &copy;

    for (size_t j = 0; j < p->columns; j += PRODUCT_WIDTH) {
        size_t width = at_most(p->columns - j, PRODUCT_WIDTH);
        for (size_t k = 0; k < p->depth; k += PRODUCT_DEPTH) {
            const Panel first = OF(first_panel)(given, j, width, k);
            for (size_t i = 0; i < p->rows; i += TILE_ROWS) {
                for (size_t at = 0; at < width; at += PANEL) {
                    Panel panel = first;
                    panel.items = (const Item *)first.items + at * first.depth;
                    OF(fitted_tile)(f, g, p, panel, i, j + at);
                }
            }
        }
    }
}

/* A b so small that it stays in registers, with a row to each. `depth` is a constant. A row of z is
 * stored with spare lanes that the next overwrites, for as long as there is room for them. */
SPECIALISED void OF(by_shallow_rows)(FoldOp f, int g, const Product *p, size_t depth)
{
    const size_t columns = p->columns;
    const Part part = part_of(columns * sizeof(Item));
    const Item *a = p->a;
    Item *z = p->z;
    Lanes b[SHALLOW];

    for (size_t k = 0; k < depth; k++)
        b[k] = (Lanes)load_part((const Item *)p->b + k * columns, part);
    for (size_t left = p->rows * columns; left > 0; left -= columns, a += depth, z += columns) {
        Lanes sum = OF(identity)(f);
        for (size_t k = 0; k < depth; k++)
            sum = OF(accumulate)(f, g, sum, SPLAT(a[k]), b[k]);
        prefetch_ahead(a);
        prefetch_ahead(z);
        OF(settle)(f, z, sum, left, true);
    }
}

/* False if the product is not shallow and narrow. Only the commonest has such loops. */
SPECIALISED bool OF(if_shallow)(FoldOp f, int g, const Product *p)
{
    if (f != FOLD_ADD || g != FOLD_MULTIPLY || p->depth < 2 || p->depth > SHALLOW ||
        p->columns > LANES || p->a_is_transposed || p->b_is_transposed)
        return false;
    if (p->depth == 2)
        OF(by_shallow_rows)(f, g, p, 2);
    else if (p->depth == 3)
        OF(by_shallow_rows)(f, g, p, 3);
    else
        OF(by_shallow_rows)(f, g, p, 4);
    return true;
}

/* One row of a, which would not repay packing, and more columns than a tile. The last register of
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

/* Lane r of the result is the fold of all the lanes of sums[r]. It overwrites them. */
SPECIALISED Lanes OF(fold_each)(FoldOp f, Lanes *sums)
{
#pragma GCC unroll 4
    for (size_t left = LANES / 2; left > 0; left /= 2) {
#pragma GCC unroll 8
        for (size_t r = 0; r < left; r++) {
            SimdBits x = (SimdBits)sums[2 * r];
            SimdBits y = (SimdBits)sums[2 * r + 1];
            sums[r] = OF(combine)(f, (Lanes)every_other(x, y, sizeof(Item), 0),
                                  (Lanes)every_other(x, y, sizeof(Item), 1));
        }
    }
    return sums[0];
}

/* One short column of b. Folding across a register would take most of the time, so that is done for
 * a register's worth of rows together. */
SPECIALISED void OF(by_short_dots)(FoldOp f, int g, const Product *p)
{
    const size_t depth = p->depth;
    const size_t whole = (depth - 1) / LANES * LANES; /* Items before a row's last register. */
    const Part part = part_of((depth - whole) * sizeof(Item));
    const SimdBits in_row = load_part(&(SimdBits[]){~(SimdBits){0}}, part);
    const SimdBits padding = ~in_row & (SimdBits)OF(identity)(f);
    const Item *a = p->a;
    const Item *b = p->b;
    const Lanes end_of_b = (Lanes)load_part(b + whole, part);
    Lanes sums[LANES] = {0};

    for (size_t i = 0; i < p->rows; i += LANES) {
        size_t rows = at_most(p->rows - i, LANES);
#pragma GCC unroll 1
        for (size_t r = 0; r < rows; r++, a += depth) {
            Lanes end_of_a = (Lanes)load_part(a + whole, part);
            Lanes sum = OF(accumulate)(f, g, OF(identity)(f), end_of_a, end_of_b);
            sum = (Lanes)(((SimdBits)sum & in_row) | padding);
            for (size_t k = 0; k < whole; k += LANES)
                sum = OF(accumulate)(f, g, sum, LANES_AT(a + k), LANES_AT(b + k));
            sums[r] = sum;
        }
        for (size_t r = rows; r < LANES; r++)
            sums[r] = OF(identity)(f);
        OF(settle)(f, (Item *)p->z + i, OF(fold_each)(f, sums), rows, true);
    }
}

/* One long column of b. */
SPECIALISED void OF(by_dots)(FoldOp f, int g, const Product *p)
{
    const Item *a = p->a;
    const Item *b = p->b;

    for (size_t i = 0; i < p->rows; i++, a += p->depth) {
        Lanes sums[] = {OF(identity)(f), OF(identity)(f), OF(identity)(f), OF(identity)(f)};
        size_t k = 0;
        for (; k + 4 * LANES <= p->depth; k += 4 * LANES) {
            for (size_t line = 0; map_prefetches && line < 4 * SIMD_BYTES; line += 64)
                prefetch_ahead((const char *)(a + k) + line);
            for (size_t r = 0; r < 4; r++)
                sums[r] =
                    OF(accumulate)(f, g, sums[r], (&LANES_AT(a + k))[r], (&LANES_AT(b + k))[r]);
        }
        Lanes sum =
            OF(combine)(f, OF(combine)(f, sums[0], sums[1]), OF(combine)(f, sums[2], sums[3]));
        Lanes rest = OF(identity)(f);
        for (; k + LANES <= p->depth; k += LANES)
            sum = OF(accumulate)(f, g, sum, LANES_AT(a + k), LANES_AT(b + k));
        for (; k < p->depth; k++)
            rest = OF(accumulate)(f, g, rest, SPLAT(a[k]), SPLAT(b[k]));
        Item result = rest[0];
        for (size_t r = 0; r < LANES; r++)
            result = COMBINE(f, result, sum[r]);
        ((Item *)p->z)[i] = result;
    }
}

SPECIALISED bool OF(multiply)(FoldOp f, int g, const Product *p)
{
    if (p->columns == 1 && p->depth <= 8 * LANES)
        OF(by_short_dots)(f, g, p);
    else if (p->columns == 1)
        OF(by_dots)(f, g, p);
    else if (p->rows == 1 && p->columns > PANEL)
        OF(by_rows)(f, g, p);
    else if (!OF(if_shallow)(f, g, p))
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
