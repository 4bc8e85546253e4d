/* kernel.c: finds out which instruction sets this CPU runs. */
#include "kernel/kernel.h"

#include <string.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

KernelSet kernel_set = KERNELS_PORTABLE;
bool kernel_prefetches_turns;

const char *kernel_set_name(KernelSet set)
{
    static const char *const names[] = {"portable", "avx2", "avx512"};
    return names[set];
}

/* Each list is the set's -m flags in Makefile.am. */
bool kernel_set_available(KernelSet set)
{
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("pclmul");
    if (set == KERNELS_AVX2)
        return avx2;
    if (set == KERNELS_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512vbmi") &&
               __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vpopcntdq") &&
               __builtin_cpu_supports("gfni");
#endif
    return set == KERNELS_PORTABLE;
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
    for (int set = KERNEL_SET_COUNT - 1; set >= 0; set--) {
        bool wanted = !name || !*name || strcmp(name, kernel_set_name(set)) == 0;
        if (wanted && kernel_set_available(set)) {
            kernel_set = set;
            return true;
        }
    }
    return false;
}
