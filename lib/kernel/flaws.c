/* flaws.c: the test is so cheap that the time goes in waiting for memory. One core has more reads
 * under way, and so takes half as long, if it goes along several parts of the array at once. */
#include "kernel/flaws.h"

#include "kernel/simd.h"

#define SIGN_BIT (UINT64_C(1) << 63)
#define EXPONENT_ONE (UINT64_C(1) << 52)

enum {
    LANES = SIMD_BYTES / sizeof(double),
    LINE = 64 / sizeof(double), /* The floats in a cache line. */
    PARTS = 4,
    PREFETCH_BYTES = 2048,
};

typedef struct {
    SimdBits not_finite, negative_zero; /* Each is told by the top bit of any lane. */
} Signs;

/* With the sign taken off, adding one to the exponent carries into the top bit only from NaN and
 * infinity, and subtracting 1 borrows from it only for a zero. Neither needs a branch. */
static inline void note_line(Signs *signs, const double *line)
{
    for (size_t i = 0; i < LINE; i += LANES) {
        SimdBits bits = *(const SimdBits *)(line + i);
        SimdBits magnitude = bits & ~SIGN_BIT;
        signs->not_finite |= magnitude + EXPONENT_ONE;
        signs->negative_zero |= bits & (magnitude - 1);
    }
}

static unsigned of_floats(const double *b, size_t n)
{
    size_t part = n / LINE / PARTS * LINE;
    size_t done = PARTS * part;
    Signs signs = {{0}, {0}};
    double last[LINE] = {0};

    for (size_t i = 0; i < part; i += LINE) {
        for (size_t k = 0; k < PARTS; k++) {
            const double *line = b + k * part + i;
            __builtin_prefetch((const void *)((uintptr_t)line + PREFETCH_BYTES));
            note_line(&signs, line);
        }
    }
    for (; done + LINE <= n; done += LINE)
        note_line(&signs, b + done);
    for (size_t i = done; i < n; i++)
        last[i - done] = b[i];
    note_line(&signs, last);
    return (simd_any(signs.not_finite & SIGN_BIT) ? FLAW_NOT_FINITE : 0) |
           (simd_any(signs.negative_zero & SIGN_BIT) ? FLAW_NEGATIVE_ZERO : 0);
}

const FlawKernels KERNEL_TABLE(flaw_kernels) = {of_floats};
