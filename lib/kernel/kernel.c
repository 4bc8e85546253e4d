/* kernel.c: finds out which instruction sets this CPU runs. */
#include "kernel/kernel.h"
#include "kernel/map.h"

#include <string.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

KernelSet kernel_set = KERNELS_PORTABLE;
KernelSet wide_kernel_set = KERNELS_PORTABLE;
bool kernel_prefetches_turns;
bool map_prefetches;

const char *kernel_set_name(KernelSet set)
{
    static const char *const names[] = {"portable", "avx2", "avx512", "avx512vbmi"};
    return names[set];
}

/* Each list is the set's -m flags in Makefile.am. */
static KernelSet best_set(void)
{
#ifdef __x86_64__
#define HAS(feature) __builtin_cpu_supports(feature)
    if (!(HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2") && HAS("popcnt") && HAS("pclmul")))
        return KERNELS_PORTABLE;
    if (!(HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") &&
          HAS("avx512cd")))
        return KERNELS_AVX2;
    if (!(HAS("avx512vbmi") && HAS("avx512vbmi2") && HAS("avx512vpopcntdq") && HAS("gfni")))
        return KERNELS_AVX512;
    return KERNELS_VBMI;
#else
    return KERNELS_PORTABLE;
#endif
}

bool kernel_set_available(KernelSet set)
{
    return set <= best_set();
}

/* Zen 5 is AMD's family 1Ah: the sum of the base and the extended family in CPUID leaf 1. */
static bool is_zen_5(void)
{
#ifdef __x86_64__
    unsigned signature, unused[3];
    __cpuid(1, signature, unused[0], unused[1], unused[2]);
    return __builtin_cpu_is("amd") && (signature >> 8 & 0xF) + (signature >> 20 & 0xFF) == 0x1A;
#else
    return false;
#endif
}

bool kernel_set_choose(const char *name)
{
    kernel_prefetches_turns = is_zen_5();
#ifdef __x86_64__
    map_prefetches = __builtin_cpu_is("intel");
#endif
    if (!name || !*name) {
        wide_kernel_set = best_set();
        kernel_set = wide_kernel_set == KERNELS_AVX512 ? KERNELS_AVX2 : wide_kernel_set;
        return true;
    }
    for (KernelSet set = 0; set <= best_set(); set++) {
        if (strcmp(name, kernel_set_name(set)) == 0) {
            kernel_set = wide_kernel_set = set;
            return true;
        }
    }
    return false;
}
