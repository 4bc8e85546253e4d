/* sort.c: the quicksort, for keys of 32 and 64 bits. */
#include "kernel/sort.h"

#include "kernel/simd.h"

#define INLINE static inline __attribute__((always_inline))

#if defined(SIMD_AVX2) || defined(SIMD_AVX512)
/* For each mask of 8 lanes, their numbers as bytes: first the lanes in the mask, then the rest. */
#define ONES(mask) __builtin_popcount(mask)
#define BEFORE(mask, i) ONES((mask) & ((1 << (i)) - 1))
#define LANE(m, i) ((uint64_t)(i) << 8 * ((m) >> (i)&1 ? BEFORE(m, i) : ONES(m) + BEFORE(~(m), i)))
#define SPLIT(m) \
    (LANE(m, 1) | LANE(m, 2) | LANE(m, 3) | LANE(m, 4) | LANE(m, 5) | LANE(m, 6) | LANE(m, 7))
#define SPLITS_4(m) SPLIT(m), SPLIT(m + 1), SPLIT(m + 2), SPLIT(m + 3)
#define SPLITS_16(m) SPLITS_4(m), SPLITS_4(m + 4), SPLITS_4(m + 8), SPLITS_4(m + 12)
#define SPLITS_64(m) SPLITS_16(m), SPLITS_16(m + 16), SPLITS_16(m + 32), SPLITS_16(m + 48)
static const uint64_t splits[256] = {SPLITS_64(0), SPLITS_64(64), SPLITS_64(128), SPLITS_64(192)};
#endif

enum {
    BINS_FROM = 16384, /* So many keys are dealt into bins before they are split. */
    MOST_BINS = 4096,
    BIN_KEYS = 100, /* The fewest that a bin should get, on average. */
    SAMPLE = 128,   /* Keys that are looked at to lay the bins out. */
    BLOCK = 256,    /* Keys whose bins are worked out together. */
    PROXIES = 2048, /* The most keys for sort_by_proxies. A power of two. */
};

#define BITS 32
#include "kernel/sort.inc"
#undef BITS

/* Sorts wide keys at the speed of narrow ones: each is stood in for by its leading bits and its
 * position. False, with b unchanged, if that leaves more than a few out of order. */
__attribute__((noinline)) static bool sort_by_proxies(int64_t *z, int64_t *spare, const int64_t *b,
                                                      size_t n)
{
    int32_t proxies[PROXIES], room[PROXIES];
    int64_t low = b[0], high = b[0];
    if (n == 0) /* Without this, the compiler fears that no proxy is set. */
        __builtin_unreachable();
    for (size_t i = 0; i < n; i++) {
        low = b[i] < low ? b[i] : low;
        high = b[i] > high ? b[i] : high;
    }
    /* The top 20 bits of a key's distance from the least, above 11 for its position. */
    int spare_bits = __builtin_clzll(((uint64_t)high - low) | 1);
    for (uint32_t i = 0; i < n; i++)
        proxies[i] = ((((uint64_t)b[i] - low) << spare_bits >> 33) & -PROXIES) | i;
    sort_32(proxies, room, proxies, n, &(Stop){0});

    /* Keys that share their leading bits may be out of order, and are put right by insertion. */
    int64_t *restrict to = b == z ? spare : z;
    int64_t last = low;
    size_t moves = 0;
    for (size_t i = 0; i < n; i++) {
        int64_t key = b[proxies[i] & (PROXIES - 1)];
        size_t at = i;
        if (__builtin_expect(key >= last, 1))
            last = key;
        else
            for (; at && key < to[at - 1]; at--) {
                to[at] = to[at - 1];
                if (++moves > n)
                    return false;
            }
        to[at] = key;
    }
    if (to != z)
        memcpy(z, to, n * sizeof *z);
    return true;
}

#define BITS 64
#include "kernel/sort.inc"

const SortKernels KERNEL_TABLE(sort_kernels) = {sort_32, sort_64};
