/* map_complex.inc: complex arithmetic. A number takes two lanes, with its real part first. */

#define IMAGINARY_LANES lanes_repeat((const uint64_t[]){0, UINT64_MAX}, sizeof(Complex))

/* Defines name_loop from an expression in the pairs of floats x and y. */
#define COMPLEX_LOOP(name, expression)                     \
    OPERATION(name)                                        \
    {                                                      \
        __attribute__((unused)) Reals x = (Reals)a;        \
        Reals y = (Reals)b;                                \
        return checked((expression) + 0.0, terms, faults); \
    }                                                      \
    MAP_LOOP(name, sizeof(Complex), sizeof(Complex))

LANES_INLINE Reals conjugated(Reals b)
{
    return (Reals)((Lanes)b ^ (IMAGINARY_LANES & (uint64_t)INT64_MIN));
}

LANES_INLINE Reals complex_product(Reals a, Reals b)
{
    return REALS_EVEN_TWICE(a) * b - conjugated(REALS_ODD_TWICE(a) * REALS_SWAP_PAIRS(b));
}

COMPLEX_LOOP(add_complex, x + y)
COMPLEX_LOOP(subtract_complex, x - y)
COMPLEX_LOOP(multiply_complex, complex_product(x, y))
COMPLEX_LOOP(conjugate, conjugated(y))

OPERATION(divide_complex)
{
    Reals x = (Reals)a;
    Reals y = (Reals)b;
    Reals norm = y * y + REALS_SWAP_PAIRS(y * y);
    Longs real = REALS_ODD_TWICE(y) == 0;
    Reals dividend = (Reals)LANES_CHOOSE(real, x, complex_product(x, conjugated(y)));
    *faults = reals_beyond(norm, MODERATE_NORM) |
              REALS_WHERE(norm, <=, reals_repeat(1 / MODERATE_NORM), _CMP_LE_OQ);
    return checked(dividend / (Reals)LANES_CHOOSE(real, REALS_EVEN_TWICE(y), norm) + 0.0, terms,
                   faults);
}
MAP_LOOP(divide_complex, sizeof(Complex), sizeof(Complex))

LANES_INLINE bool magnitude_complex(__attribute__((unused)) Complex a, Complex b, double *z)
{
    *z = complex_magnitude(b);
    return isfinite(*z);
}
ITEM_LOOP(magnitude_complex, double, Complex)

static size_t part_loop(MAP_PARAMETERS)
{
    const double *parts = (const double *)b + terms->variant;
    for (size_t i = 0; i < n; i++)
        ((double *)z)[i] = parts[repeated & B_REPEATED ? 0 : 2 * i];
    (void)a;
    return n;
}
