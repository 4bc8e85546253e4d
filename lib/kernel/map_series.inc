/* map_series.inc: several operations in a row on a running value that stays in registers. */

enum {
    TILE = 8, /* Registers that take each step together. */
    PREFETCH_BYTES = 4096,
};

/* A float that has overflowed stays infinite or not a number, so only the last result is checked.
 */
#define UNCHECKED(name, operator)                   \
    OPERATION(name)                                 \
    {                                               \
        return (Lanes)((Reals)a operator(Reals) b); \
    }
UNCHECKED(plain_sum, +)
UNCHECKED(plain_difference, -)
UNCHECKED(plain_product, *)

#define EACH_OF_TILE(statement)                               \
    _Pragma("GCC unroll 8") for (size_t k = 0; k < TILE; k++) \
    {                                                         \
        LaneMask fault = 0;                                   \
        statement;                                            \
        faults |= fault;                                      \
    }

/* One case for a repeated operand and one for a run of them. */
#define SERIES_CASES(operation, expression)                                              \
    case operation * 2:                                                                  \
        EACH_OF_TILE(Lanes x = run[k]; value[k] = expression);                           \
        break;                                                                           \
    case operation * 2 + 1:                                                              \
        EACH_OF_TILE(Lanes x = lanes_repeat(&step->item, bytes); value[k] = expression); \
        break

/* The bits for register k of a tile. */
LANES_INLINE LaneMask mask_at(const char *bits, size_t k, size_t lanes)
{
    typedef uint16_t Pair __attribute__((aligned(1)));
    return lanes > 8 ? ((const Pair *)bits)[k] : (uint8_t)bits[k * lanes / 8] >> k * lanes % 8;
}

LANES_INLINE bool series(Operation *add, Operation *subtract, Operation *multiply, size_t bytes,
                         Lanes *z, Reals *sums, const SeriesStep *steps, size_t at, size_t n)
{
    const size_t lanes = SIMD_BYTES / bytes;
    LaneMask faults = 0;

    for (size_t i = 0; i < n; i += TILE * lanes) {
        Lanes value[TILE] = {0};
        for (const SeriesStep *step = steps; step->operation != SERIES_END; step++) {
            size_t position = i + (step->whole ? at : 0);
            const Lanes *run = (const Lanes *)(step->items + position * bytes);
            if (step->prefetched)
                for (size_t line = 0; line < sizeof value; line += 64)
                    __builtin_prefetch((const char *)run + PREFETCH_BYTES + line);
            switch (step->operation * 2 + step->repeated) {
                SERIES_CASES(SERIES_LOAD, x);
                SERIES_CASES(SERIES_ADD, add(value[k], x, NULL, &fault));
                SERIES_CASES(SERIES_SUBTRACT, subtract(value[k], x, NULL, &fault));
                SERIES_CASES(SERIES_SUBTRACT_FROM, subtract(x, value[k], NULL, &fault));
                SERIES_CASES(SERIES_MULTIPLY, multiply(value[k], x, NULL, &fault));
            case SERIES_SQUARE * 2:
                EACH_OF_TILE(value[k] = multiply(value[k], value[k], NULL, &fault));
                break;
            default:
                /* Dropping a float could hide its overflow. */
                EACH_OF_TILE(if (bytes == 8 && step > steps + 1) fault =
                                 reals_beyond((Reals)value[k], INFINITY));
                EACH_OF_TILE(value[k] = lanes_keep(mask_at(step->items + position / 8, k, lanes),
                                                   value[k], bytes));
            }
        }
        if (sums) {
            EACH_OF_TILE(sums[(i / lanes % (TILE * lanes < SUM_LANES ? 2 * TILE : 1) + k) %
                              (SUM_LANES / lanes)] += (Reals)value[k]);
        } else if (bytes == 8) {
            Lanes spoiled = {0}; /* x-x is zero unless x is not finite. */
            EACH_OF_TILE(*z++ = (Lanes)((Reals)value[k] + 0.0);
                         spoiled |= plain_difference(value[k], value[k], NULL, NULL));
            faults |= simd_any(spoiled);
        } else {
            EACH_OF_TILE(*z++ = value[k]);
        }
    }
    return !faults;
}

static bool series_real(void *z, const SeriesStep *steps, size_t at, size_t n)
{
    return series(plain_sum, plain_difference, plain_product, 8, z, NULL, steps, at, n);
}

static const Reals *operand_of(const SeriesStep *step, size_t at)
{
    return (const Reals *)(step->items + (step->whole ? at : 0) * sizeof(double));
}

/* With only a product to make, there are registers left for the sums. */
static void sum_products(Reals *sums, const Reals *a, const Reals *b, size_t n)
{
    enum { REGISTERS = SUM_LANES / REAL_LANES };
    Reals held[REGISTERS];

    memcpy(held, sums, sizeof held);
    for (size_t i = 0; i < n / REAL_LANES; i += REGISTERS)
#pragma GCC unroll 16
        for (size_t k = 0; k < REGISTERS; k++)
            held[k] += a[i + k] * b[i + k];
    memcpy(sums, held, sizeof held);
}

static bool series_sum(void *sums, const SeriesStep *steps, size_t at, size_t n)
{
    if (steps[1].operation == SERIES_MULTIPLY && !steps[1].repeated &&
        steps[2].operation == SERIES_END) {
        sum_products(sums, operand_of(steps, at), operand_of(steps + 1, at), n);
        return true;
    }
    return series(plain_sum, plain_difference, plain_product, 8, NULL, sums, steps, at, n);
}

static bool series_32(void *z, const SeriesStep *steps, size_t at, size_t n)
{
    return series(add_32, subtract_32, multiply_32, 4, z, NULL, steps, at, n);
}
