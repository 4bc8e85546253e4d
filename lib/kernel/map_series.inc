/* map_series.inc: several operations in a row on a running value that stays in registers. */

enum { TILE = 8 }; /* Registers that take each step together. */

/* A sum of small floats is exact if they are whole, and cannot overflow. So only products, and the
 * last result, need to be looked at. */
OPERATION(plain_sum)
{
    return (Lanes)((Reals)a + (Reals)b);
}

OPERATION(plain_difference)
{
    return (Lanes)((Reals)a - (Reals)b);
}

OPERATION(small_product)
{
    Reals z = (Reals)a * (Reals)b;
    *faults |= reals_reaching(z, MAP_SAFE_INTEGER);
    return (Lanes)z;
}

#define EACH_OF_TILE _Pragma("GCC unroll 8") for (size_t k = 0; k < TILE; k++)

/* One case for a run of operands and one for a repeated operand. */
#define SERIES_CASES(operation, expression)             \
    case operation * 2:                                 \
        EACH_OF_TILE                                    \
        {                                               \
            Lanes x = run[k];                           \
            value[k] = expression;                      \
        }                                               \
        break;                                          \
    case operation * 2 + 1:                             \
        EACH_OF_TILE                                    \
        {                                               \
            Lanes x = lanes_repeat(&step->item, bytes); \
            value[k] = expression;                      \
        }                                               \
        break

/* The bits for register k of a tile. */
LANES_INLINE LaneMask mask_at(const char *bits, size_t k, size_t lanes)
{
    typedef uint16_t Pair __attribute__((aligned(1)));
    return lanes > 8 ? ((const Pair *)bits)[k] : (uint8_t)bits[k * lanes / 8] >> k * lanes % 8;
}

/* The three operations on one type of item. */
typedef struct {
    Operation *add, *subtract, *multiply;
    size_t bytes;
} Arithmetic;

/* Takes one step on the tile that starts at `position` of its operand. */
LANES_INLINE void series_step(Arithmetic on, Lanes value[TILE], const SeriesStep *step,
                              size_t position, Lanes *faults)
{
    const size_t bytes = on.bytes;
    const Lanes *run = (const Lanes *)(step->items + position * bytes);

    if (step->prefetched)
        prefetch_ahead(run, TILE * SIMD_BYTES);
    switch (step->operation * 2 + step->repeated) {
        SERIES_CASES(SERIES_LOAD, x);
        SERIES_CASES(SERIES_ADD, on.add(value[k], x, NULL, faults));
        SERIES_CASES(SERIES_SUBTRACT, on.subtract(value[k], x, NULL, faults));
        SERIES_CASES(SERIES_SUBTRACT_FROM, on.subtract(x, value[k], NULL, faults));
        SERIES_CASES(SERIES_MULTIPLY, on.multiply(value[k], x, NULL, faults));
    case SERIES_SQUARE * 2:
        EACH_OF_TILE value[k] = on.multiply(value[k], value[k], NULL, faults);
        break;
    default:
        EACH_OF_TILE
        {
            if (bytes == sizeof(double)) /* Dropping a float could hide its overflow. */
                *faults |= reals_reaching((Reals)value[k], INFINITY);
            LaneMask kept = mask_at(step->items + position / 8, k, SIMD_BYTES / bytes);
            value[k] = lanes_keep(kept, value[k], bytes);
        }
    }
}

/* Stores the results in z, or adds them to `sums` if there are any. */
LANES_INLINE bool series(Arithmetic on, Lanes *z, Reals *sums, const SeriesStep *steps, size_t at,
                         size_t n)
{
    const size_t lanes = SIMD_BYTES / on.bytes;
    const bool floats = on.bytes == sizeof(double);
    Lanes faults = {0};

    for (size_t i = 0; i < n; i += TILE * lanes) {
        Lanes value[TILE] = {0};
        const SeriesStep *step = steps;
        for (; step->operation != SERIES_END; step++)
            series_step(on, value, step, i + (step->whole ? at : 0), &faults);
        if (!sums && step->prefetched)
            prefetch_ahead(z, sizeof value);
        /* With the narrowest registers, a tile covers only half of the sums. */
        size_t first_sum = TILE * lanes < SUM_LANES ? i % SUM_LANES / lanes : 0;
        EACH_OF_TILE
        {
            if (floats)
                faults |= reals_reaching((Reals)value[k], MAP_SAFE_INTEGER);
            if (sums)
                sums[(first_sum + k) % (SUM_LANES / lanes)] += (Reals)value[k];
            else
                *z++ = floats ? (Lanes)((Reals)value[k] + 0.0) : value[k];
        }
    }
    return !lanes_signs(faults, on.bytes);
}

#define ON_FLOATS                                                  \
    (Arithmetic)                                                   \
    {                                                              \
        plain_sum, plain_difference, small_product, sizeof(double) \
    }

static bool series_real(void *z, const SeriesStep *steps, size_t at, size_t n)
{
    return series(ON_FLOATS, z, NULL, steps, at, n);
}

static bool series_32(void *z, const SeriesStep *steps, size_t at, size_t n)
{
    return series((Arithmetic){add_32, subtract_32, multiply_32, 4}, z, NULL, steps, at, n);
}

static const Lanes *operand_of(const SeriesStep *step, size_t at)
{
    return (const Lanes *)(step->items + (step->whole ? at : 0) * sizeof(double));
}

enum { SUM_REGISTERS = SUM_LANES / REAL_LANES };

/* With only a product to make, there are registers left for the sums. */
LANES_INLINE bool sum_products(Reals *sums, const Lanes *a, const Lanes *b, size_t n)
{
    Lanes faults = {0};

    for (size_t i = 0; i < n / REAL_LANES; i += SUM_REGISTERS)
#pragma GCC unroll 16
        for (size_t k = 0; k < SUM_REGISTERS; k++)
            sums[k] += (Reals)small_product(a[i + k], b[i + k], NULL, &faults);
    return !lanes_signs(faults, sizeof(double));
}

static bool series_sum(void *sums, const SeriesStep *steps, size_t at, size_t n)
{
    bool is_one_product = steps[1].operation == SERIES_MULTIPLY && !steps[1].repeated &&
                          steps[2].operation == SERIES_END;
    Reals held[SUM_REGISTERS];

    memcpy(held, sums, sizeof held);
    if (is_one_product ? !sum_products(held, operand_of(steps, at), operand_of(steps + 1, at), n)
                       : !series(ON_FLOATS, NULL, held, steps, at, n))
        return false;
    memcpy(sums, held, sizeof held);
    return true;
}
