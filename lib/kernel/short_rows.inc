/* short_rows.inc: orders rows of one KIND of item. The place of an item in its sorted row is the
 * number of items that come before it, and that is counted for a register of rows at once. */

/* Column k of `rows` rows goes into tile[k]. The lanes of missing rows repeat the last. */
SPECIALISED void OF(load_tile)(Lanes *tile, const Item *b, size_t rows, size_t width)
{
    for (size_t r = 0; r < LANES; r++) {
        const Item *row = b + (r < rows ? r : rows - 1) * width;
        for (size_t k = 0; k < width; k++)
            ((Item *)tile)[k * LANES + r] = row[k];
    }
}

/* For each row, how many of its items come before item k; or for ROWS_FIRSTS, how many of the
 * earlier ones are equal to it. A comparison gives ¯1 in the lanes where it holds. */
SPECIALISED OF(Counts) OF(count_before)(const Lanes *tile, size_t k, const RowOrder *order)
{
    OF(Counts) count = {0};
    Lanes item = tile[k];

    if (order->outcome == ROWS_FIRSTS) {
        for (size_t j = 0; j < k; j++)
            count -= (OF(Counts))(tile[j] == item);
    } else if (order->descending) {
        for (size_t j = 0; j < k; j++)
            count -= (OF(Counts))(tile[j] >= item);
        for (size_t j = k + 1; j < order->width; j++)
            count -= (OF(Counts))(tile[j] > item);
    } else {
        for (size_t j = 0; j < k; j++)
            count -= (OF(Counts))(tile[j] <= item);
        for (size_t j = k + 1; j < order->width; j++)
            count -= (OF(Counts))(tile[j] < item);
    }
    return count;
}

static void OF(order)(void *z, const void *b, const RowOrder *given)
{
    const RowOrder order = *given;
    const size_t width = order.width;
    Lanes tile[SHORT_ROW];
    OF(Counts) places[SHORT_ROW];

    for (size_t first = 0; first < order.rows; first += LANES) {
        size_t rows = order.rows - first < LANES ? order.rows - first : LANES;
        const Item *items = (const Item *)b + first * width;
        OF(load_tile)(tile, items, rows, width);
        for (size_t k = 0; k < width; k++)
            places[k] = OF(count_before)(tile, k, &order);
        for (size_t r = 0; r < rows; r++) {
            Item *sorted = (Item *)z + (first + r) * width;
            int8_t *bytes = (int8_t *)z + (first + r) * width;
            for (size_t k = 0; order.outcome == ROWS_SORTED && k < width; k++)
                sorted[places[k][r]] = items[r * width + k];
            for (size_t k = 0; order.outcome == ROWS_GRADED && k < width; k++)
                bytes[places[k][r]] = (int8_t)(k + order.origin);
            for (size_t k = 0; order.outcome == ROWS_FIRSTS && k < width; k++)
                bytes[k] = places[k][r] == 0;
        }
    }
}
