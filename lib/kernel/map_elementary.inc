/* map_elementary.inc: powers, logarithms and circular functions of floats. They come from libm an
 * item at a time, or from glibc's libmvec a register at a time if they may be approximate. */

/* clang-format off */
#define ELEMENTARY_FUNCTIONS(X) \
    X(0, atanh) X(1, acosh) X(2, asinh) X(ELEMENTARY_LOG, log) X(4, atan) X(5, acos) X(6, asin) \
    X(8, sin) X(9, cos) X(10, tan) X(ELEMENTARY_EXP, exp) X(12, sinh) X(13, cosh) X(14, tanh)
/* clang-format on */

#if defined(HAVE_LIBMVEC) && defined(INTRINSIC)
/* The names follow the x86-64 vector function ABI. */
#ifdef SIMD_AVX512
#define VECTOR_FORM(parameters, name) _ZGVeN8##parameters##_##name
#else
#define VECTOR_FORM(parameters, name) _ZGVdN4##parameters##_##name
#endif
#define DECLARE_VECTOR_FORM(index, name) Reals VECTOR_FORM(v, name)(Reals b);
ELEMENTARY_FUNCTIONS(DECLARE_VECTOR_FORM)
Reals VECTOR_FORM(vv, pow)(Reals a, Reals b);
#endif

LANES_INLINE Reals elementary_of(Elementary which, Reals b, const MapTerms *terms)
{
#ifdef VECTOR_FORM
#define VECTOR_ENTRY(index, name) [index] = VECTOR_FORM(v, name),
    static Reals (*const vector_forms[])(Reals) = {ELEMENTARY_FUNCTIONS(VECTOR_ENTRY)};
    if (terms->approximate)
        return vector_forms[which](b);
#endif
#define LIBRARY_ENTRY(index, name) [index] = (name),
    static double (*const library[])(double) = {ELEMENTARY_FUNCTIONS(LIBRARY_ENTRY)};
    for (int i = 0; i < REAL_LANES; i++)
        b[i] = library[which](b[i]);
    (void)terms;
    return b;
}

LANES_INLINE Reals power_of(Reals a, Reals b, const MapTerms *terms)
{
#ifdef VECTOR_FORM
    if (terms->approximate)
        return VECTOR_FORM(vv, pow)(a, b);
#endif
    for (int i = 0; i < REAL_LANES; i++)
        a[i] = b[i] == 2 ? a[i] * a[i] : b[i] == 0.5 ? sqrt(a[i]) : pow(a[i], b[i]);
    (void)terms;
    return a;
}

LANES_INLINE Reals whole_power_of(Reals base, unsigned exponent)
{
    Reals z = reals_repeat(1);
    if (exponent % 2)
        z = base;
    while (exponent /= 2) {
        base *= base;
        if (exponent % 2)
            z *= base;
    }
    return z;
}

REAL_LOOP(elementary, elementary_of(terms->variant, y, terms) + 0.0)
REAL_LOOP(power_real, power_of(x, y, terms) + 0.0)
REAL_LOOP(whole_power, whole_power_of(y, terms->variant) + 0.0)
REAL_LOOP(logarithm,
          elementary_of(ELEMENTARY_LOG, y, terms) / elementary_of(ELEMENTARY_LOG, x, terms) + 0.0)
ITEM_LOOP(integer_power, int64_t, int64_t)
