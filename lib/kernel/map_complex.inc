/* map_complex.inc: complex arithmetic. A number takes two lanes, with its real part first. */

/* The square of each magnitude, in both its lanes. */
LANES_INLINE Reals norms_of(Reals b)
{
    return b * b + REALS_SWAP_PAIRS(b * b);
}

/* The lanes for which is_moderate is false. */
LANES_INLINE Lanes immoderate(Reals norm)
{
    return reals_reaching(norm, MODERATE_NORM) | (Lanes)(norm <= 1 / MODERATE_NORM);
}

ARITHMETIC_LOOP(add_complex, x + y, sizeof(Complex))
ARITHMETIC_LOOP(subtract_complex, x - y, sizeof(Complex))
ARITHMETIC_LOOP(multiply_complex, complex_product(x, y) + 0.0, sizeof(Complex))

OPERATION(conjugate)
{
    return (Lanes)(conjugated((Reals)b) + 0.0);
}
MAP_LOOP(conjugate, sizeof(Complex), sizeof(Complex))

OPERATION(divide_complex)
{
    Reals x = (Reals)a;
    Reals y = (Reals)b;
    Reals norm = norms_of(y);
    Longs real = REALS_ODD_TWICE(y) == 0;
    Reals dividend = (Reals)LANES_CHOOSE(real, x, complex_product(x, conjugated(y)));
    Reals divisor = (Reals)LANES_CHOOSE(real, REALS_EVEN_TWICE(y), norm);

    *faults |= immoderate(norm);
    if (terms->a_is_wide)
        *faults |= reals_reaching(x, MAP_SAFE_INTEGER) & (Lanes)real;
    return checked(dividend / divisor + 0.0, terms, faults);
}
LONG_LOOP(divide_complex, sizeof(Complex), sizeof(Complex))

OPERATION(direction)
{
    Reals y = (Reals)b;
    Reals norm = norms_of(y);
    Lanes is_zero = (Lanes)((y == 0) & (REALS_SWAP_PAIRS(y) == 0));

    *faults |= immoderate(norm) & ~is_zero;
    return (Lanes)(y / REALS_ROOT(norm) + 0.0) & ~is_zero;
}
LONG_LOOP(direction, sizeof(Complex), sizeof(Complex))

/* Nearly all batches are moderate throughout, and take their roots a register at a time. */
static size_t magnitude_complex_loop(MAP_PARAMETERS)
{
    const size_t step = repeated & B_REPEATED ? 0 : 1;
    const Complex *items = b;
    double *results = z;

    for (size_t done = 0, part; done < n; done += part, items += part * step) {
        uint64_t unusual = !step;
        part = n - done < BATCH ? n - done : BATCH;
        double roots[BATCH];
        for (size_t i = 0; step && i < part; i++) {
            const double *parts = (const double *)&items[i];
            double norm = parts[0] * parts[0] + parts[1] * parts[1];
            unusual |= (norm <= 1 / MODERATE_NORM) | (norm >= MODERATE_NORM);
            roots[i] = sqrt(norm);
        }
        for (size_t i = 0; !unusual && i < part; i++)
            results[done + i] = roots[i];
        for (size_t i = 0; unusual && i < part; i++) {
            double magnitude = complex_magnitude(items[i * step]);
            if (!isfinite(magnitude))
                return done + i;
            results[done + i] = magnitude;
        }
    }
    (void)a;
    (void)terms;
    return n;
}

/* Stores whether each complex_order is the one wanted, or is not if the variant is 1. */
LANES_INLINE size_t compare_complex(int wanted, MAP_PARAMETERS)
{
    const Complex *x = a;
    const Complex *y = b;

    for (size_t done = 0, part; done < n; done += part) {
        uint64_t word = 0;
        part = n - done < 64 ? n - done : 64;
        for (size_t i = 0; i < part; i++) {
            word |= (uint64_t)(complex_order(*x, *y, terms->ct) == wanted) << i;
            x += !(repeated & A_REPEATED);
            y += !(repeated & B_REPEATED);
        }
        bits_store(z, done, word ^ -(uint64_t)terms->variant, part);
    }
    return n;
}

static size_t equal_complex_loop(MAP_PARAMETERS)
{
    return compare_complex(0, MAP_ARGUMENTS);
}

static size_t less_complex_loop(MAP_PARAMETERS)
{
    return compare_complex(-1, MAP_ARGUMENTS);
}

static size_t part_loop(MAP_PARAMETERS)
{
    const double *parts = (const double *)b + terms->variant;
    for (size_t i = 0; i < n; i++)
        ((double *)z)[i] = parts[repeated & B_REPEATED ? 0 : 2 * i];
    (void)a;
    return n;
}
