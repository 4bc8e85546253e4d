/* map_divisor.inc: greatest common divisors and least common multiples of whole numbers.
 *
 * Integer division is slow and has no vector form, so Euclid's algorithm runs in floats, on a batch
 * of pairs at once, until the last of them is done. Taking the nearest multiple at each step, not
 * the one below, saves a third of the steps. */

enum { BATCH = 64 };

/* Defines a function that gives the divisors of n pairs. `bias` rounds a Real when added to it. A
 * pair is done when one side is zero; dividing by 1 instead and dropping the product keeps it so.
 */
#define DEFINE_EUCLID(name, Real, Mask, bias)                               \
    LANES_INLINE Real name##_step(Real x, Real y)                           \
    {                                                                       \
        Real nearest = (x / (y == 0 ? 1 : y) + bias) - bias;                \
        return x - nearest * y;                                             \
    }                                                                       \
    static void name(double *z, const double *a, const double *b, size_t n) \
    {                                                                       \
        Real x[BATCH], y[BATCH];                                            \
        for (size_t i = 0; i < n; i++) {                                    \
            x[i] = (Real)a[i];                                              \
            y[i] = (Real)b[i];                                              \
        }                                                                   \
        for (Mask unfinished = 1; unfinished;) {                            \
            unfinished = 0;                                                 \
            for (size_t i = 0; i < n; i++) {                                \
                x[i] = name##_step(x[i], y[i]);                             \
                y[i] = name##_step(y[i], x[i]);                             \
                unfinished |= (Mask)(x[i] * y[i] != 0);                     \
            }                                                               \
        }                                                                   \
        for (size_t i = 0; i < n; i++)                                      \
            z[i] = fabs((double)(x[i] + y[i]));                             \
    }
DEFINE_EUCLID(euclid_in_singles, float, uint32_t, 0x1.8p23F)
DEFINE_EUCLID(euclid_in_doubles, double, uint64_t, 0x1.8p52)

/* Divisors, or multiples if the variant is TABLE_AND, of at most BATCH pairs. Returns how many come
 * before an argument that is not whole, or an argument or result that reaches `limit`. */
static size_t divisors_of_batch(double *z, const double *a, const double *b, size_t n, double limit,
                                const MapTerms *terms)
{
    uint64_t unusable = 0, large = 0;

    for (size_t i = 0; i < n; i++) {
        double size = fabs(a[i]) > fabs(b[i]) ? fabs(a[i]) : fabs(b[i]);
        unusable |= (size >= limit) | (a[i] != floor(a[i])) | (b[i] != floor(b[i]));
        large |= size >= 0x1p22;
    }
    if (unusable)
        return n > 1 ? divisors_of_batch(z, a, b, n / 2, limit, terms) : 0;
    (large ? euclid_in_doubles : euclid_in_singles)(z, a, b, n);
    if (terms->variant == TABLE_AND)
        for (size_t i = 0; i < n; i++)
            z[i] = a[i] / (z[i] == 0 ? 1 : z[i]) * b[i] + 0.0;
    else
        for (size_t i = 0; i < n; i++)
            z[i] = a[i] * b[i] == 0 ? a[i] + b[i] : z[i];

    for (size_t i = 0; i < n; i++)
        unusable |= fabs(z[i]) >= limit;
    size_t sound = unusable ? 0 : n;
    while (sound < n && fabs(z[sound]) < limit)
        sound++;
    return sound;
}

/* Defines name_loop for items of one type, whose magnitudes must stay below the limit. */
#define DIVISOR_LOOP(name, Item, limit)                                            \
    static size_t PASTE(name, _, loop)(MAP_PARAMETERS)                             \
    {                                                                              \
        const Item *left = a, *right = b;                                          \
        double x[BATCH], y[BATCH], results[BATCH];                                 \
        size_t done = 0;                                                           \
        for (size_t made = 1; made && done < n; done += made) {                    \
            size_t part = n - done < BATCH ? n - done : BATCH;                     \
            for (size_t i = 0; i < part; i++) {                                    \
                x[i] = (double)(repeated & A_REPEATED ? *left : left[done + i]);   \
                y[i] = (double)(repeated & B_REPEATED ? *right : right[done + i]); \
            }                                                                      \
            made = divisors_of_batch(results, x, y, part, limit, terms);           \
            for (size_t i = 0; i < made; i++)                                      \
                ((Item *)z)[done + i] = (Item)results[i];                          \
        }                                                                          \
        return done;                                                               \
    }

DIVISOR_LOOP(divisor_real, double, MAP_SAFE_INTEGER)
