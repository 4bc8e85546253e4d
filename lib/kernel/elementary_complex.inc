/* elementary_complex.inc: approximate transcendentals of complex numbers, built on those of floats.
 * The real parts of a batch are gathered in one register, and the imaginary parts in another. */

typedef struct {
    Reals re, im;
} Parts;

typedef Parts ComplexOperation(Parts a, Parts b);

/* The first n items, or n copies of the first; ones after those. */
LANES_INLINE Parts load_parts(const Complex *b, bool repeated, size_t n)
{
    _Alignas(SIMD_BYTES) Complex items[REAL_LANES];

    if (repeated || n < REAL_LANES) {
        for (size_t i = 0; i < REAL_LANES; i++)
            items[i] = i < n ? b[repeated ? 0 : i] : 1;
        b = items;
    }
    /* This takes items from the two registers in turn, which interleaving them again undoes. */
    const Reals *pairs = (const Reals *)b;
    return (Parts){INTRINSIC(unpacklo_pd)(pairs[0], pairs[1]),
                   INTRINSIC(unpackhi_pd)(pairs[0], pairs[1])};
}

/* A MapLoop whose results are complex, or are only the real parts of what the operation gives. */
LANES_INLINE size_t map_parts(ComplexOperation *operation, bool gives_reals, MAP_PARAMETERS)
{
    const Complex *x = a;
    const Complex *y = b;

    for (size_t done = 0; done < n; done += REAL_LANES) {
        Parts parts = operation(load_parts(x, repeated & A_REPEATED, n - done),
                                load_parts(y, repeated & B_REPEATED, n - done));
        Reals pairs[2] = {INTRINSIC(unpacklo_pd)(parts.re, parts.im) + 0.0,
                          INTRINSIC(unpackhi_pd)(parts.re, parts.im) + 0.0};
        LaneMask faulty = lanes_signs(reals_reaching(pairs[0], INFINITY), 8) |
                          lanes_signs(reals_reaching(pairs[1], INFINITY), 8) << REAL_LANES;
        size_t sound = faulty ? (size_t)__builtin_ctzll(faulty) / 2 : REAL_LANES;
        sound = sound < n - done ? sound : n - done;

        if (gives_reals)
            for (size_t i = 0; i < sound; i++)
                ((double *)z)[done + i] = ((const double *)pairs)[2 * i];
        else if (sound == REAL_LANES)
            memcpy((Complex *)z + done, pairs, sizeof pairs);
        else
            memcpy((Complex *)z + done, pairs, sound * sizeof(Complex));
        if (sound < REAL_LANES)
            return done + sound;
        x += repeated & A_REPEATED ? 0 : REAL_LANES;
        y += repeated & B_REPEATED ? 0 : REAL_LANES;
    }
    (void)terms;
    return n;
}

#define COMPLEX_OPERATION(name) LANES_INLINE Parts name(MAYBE_UNUSED Parts a, Parts b)
#define COMPLEX_LOOP(name, gives_reals)                     \
    static size_t name##_loop(MAP_PARAMETERS)               \
    {                                                       \
        return map_parts(name, gives_reals, MAP_ARGUMENTS); \
    }

/* The square of the magnitude, where is_moderate holds. */
LANES_INLINE Reals moderate_norm(Parts b)
{
    Reals norm = fused(b.re, b.re, b.im * b.im);
    return undefined_where((norm <= 1 / MODERATE_NORM) | (norm >= MODERATE_NORM), norm);
}

COMPLEX_OPERATION(exp_complex)
{
    Reals size = vector_exp(b.re);
    Angle angle = vector_sincos(b.im);
    return (Parts){size * angle.cosine, size * angle.sine};
}
COMPLEX_LOOP(exp_complex, false)

COMPLEX_OPERATION(log_complex)
{
    /* Near the unit circle, what rounding took from the norm is much of the logarithm. */
    Reals norm = moderate_norm(b);
    Reals lost = fused(b.im, b.im, fused(b.re, b.re, -norm));
    Longs is_real = b.im == 0;
    Reals log = vector_log(choose(is_real, reals_magnitude(b.re), norm));
    return (Parts){choose(is_real, log, (log + lost / norm) * 0.5), vector_atan2(b.im, b.re)};
}
COMPLEX_LOOP(log_complex, false)

/* The definition is exact on real powers and whole exponents, so those are left to it. So are large
 * exponents, which would magnify the last bits of the logarithm. */
COMPLEX_OPERATION(power_complex)
{
    Parts log = log_complex(a, a);
    Longs is_exact = (b.im == 0) & (((a.im == 0) & (a.re >= 0)) | (Longs)reals_whole(b.re * 2));
    Longs is_touchy = reals_larger_magnitude(b.re, b.im) > 128;
    Reals re = undefined_where(is_exact | is_touchy, b.re * log.re - b.im * log.im);
    return exp_complex(a, (Parts){re, b.re * log.im + b.im * log.re});
}
COMPLEX_LOOP(power_complex, false)

COMPLEX_OPERATION(logarithm_complex)
{
    Parts base = log_complex(a, a);
    Parts log = log_complex(b, b);
    Reals norm = undefined_where((a.re == b.re) & (a.im == b.im), moderate_norm(base));
    Parts z = {(log.re * base.re + log.im * base.im) / norm,
               (log.im * base.re - log.re * base.im) / norm};

    /* Whether a result that is real but for rounding is real at all is for the definition to say.
     */
    Longs is_nearly_real = (z.im != 0) & (reals_magnitude(z.im) < reals_magnitude(z.re) * 0x1p-48);
    return (Parts){undefined_where(is_nearly_real, z.re), z.im};
}
COMPLEX_LOOP(logarithm_complex, false)

/* The larger part of the root comes from a sum, which cannot cancel, and the other from that. */
COMPLEX_OPERATION(root_complex)
{
    Longs is_real = b.im == 0;
    Reals across = reals_magnitude(b.re);
    Reals larger =
        REALS_ROOT(choose(is_real, across, (across + REALS_ROOT(moderate_norm(b))) * 0.5));
    Reals smaller = choose(is_real, (Reals){0}, reals_magnitude(b.im) / (2 * larger));
    Longs is_left = b.re < 0;
    return (Parts){choose(is_left, smaller, larger),
                   flipped(choose(is_left, larger, smaller), (Lanes)b.im)};
}
COMPLEX_LOOP(root_complex, false)

COMPLEX_OPERATION(phase)
{
    Longs is_zero = (b.re == 0) & (b.im == 0);
    b.re = choose(is_zero, reals_repeat(1), b.re);
    return (Parts){vector_atan2(b.im, b.re), moderate_norm(b)};
}
COMPLEX_LOOP(phase, true)

COMPLEX_OPERATION(turn)
{
    return exp_complex(a, (Parts){-b.im, b.re});
}
COMPLEX_LOOP(turn, false)

COMPLEX_OPERATION(sin_complex)
{
    Angle across = vector_sincos(b.re);
    Angle up = hyperbolic(b.im);
    return (Parts){across.sine * up.cosine, across.cosine * up.sine};
}
COMPLEX_LOOP(sin_complex, false)

COMPLEX_OPERATION(cos_complex)
{
    Angle across = vector_sincos(b.re);
    Angle up = hyperbolic(b.im);
    return (Parts){across.cosine * up.cosine, -across.sine * up.sine};
}
COMPLEX_LOOP(cos_complex, false)

static size_t circle_complex_loop(MAP_PARAMETERS)
{
    switch (terms->variant - CIRCLE_ZERO) {
    case -12:
        return turn_loop(MAP_ARGUMENTS);
    case 1:
        return sin_complex_loop(MAP_ARGUMENTS);
    case 2:
        return cos_complex_loop(MAP_ARGUMENTS);
    default:
        return 0;
    }
}
