/* kernel.h: the choice of instruction set.
 *
 * A kernel is a loop over plain pointers and counts. It allocates nothing and touches no byte
 * outside the items it is given, except the rest of the last word of a bit ravel. Kernels come in
 * families: a header with a struct of function pointers, and a source compiled once for each set.
 */
#pragma once

#include "kernel/ravel_type.h"

/* Each set has all the instructions of those before it. */
typedef enum {
    KERNELS_PORTABLE,
    KERNELS_AVX2,
    KERNELS_AVX512, /* As on Skylake servers. */
    KERNELS_VBMI,   /* Adds shuffling and counting of bytes and bits, as on Ice Lake and Zen 4. */
    KERNEL_SET_COUNT,
} KernelSet;

/* The sets in use, which belong to the process, as the CPU does. They differ only on CPUs that have
 * AVX-512 without VBMI. There one instruction on 64 bytes lowers the clock by a quarter for the
 * next millisecond or so, which slows the interpreter and all else around it. So the usual set is
 * AVX2, and the wide one is kept for long runs of arithmetic, which gain more than the clock loses.
 */
extern KernelSet kernel_set, wide_kernel_set;

enum { WIDE_RUN = 4096 }; /* Items. */

/* Whether to prefetch arrays that one instruction reads by turns. Zen 5 loses track of them, and
 * reads them twice as fast with help; Zen 4 is slowed by it. */
extern bool kernel_prefetches_turns;

const char *kernel_set_name(KernelSet set);
bool kernel_set_available(KernelSet set);

/* Uses the named set alone, or the best ones for NULL or "". False if this CPU has no such set. */
bool kernel_set_choose(const char *name);

#ifdef __x86_64__
#define KERNEL_TABLES(prefix, name, last) \
    prefix name##_portable, prefix name##_avx2, prefix name##_avx512, prefix name##_##last
#else
#define KERNEL_TABLES(prefix, name, last) prefix name##_portable
#endif

#define DECLARE_KERNEL_FAMILY(Type, name, last)                           \
    extern const Type KERNEL_TABLES(, name, last);                        \
    static inline const Type *name##_for(size_t n)                        \
    {                                                                     \
        static const Type *const sets[] = {KERNEL_TABLES(&, name, last)}; \
        return sets[n >= WIDE_RUN ? wide_kernel_set : kernel_set];        \
    }                                                                     \
    static inline const Type *name(void)                                  \
    {                                                                     \
        return name##_for(0);                                             \
    }

/* Declares a family: name() gives the table for the usual set. A kernel whose pace is set by its
 * arithmetic, and not by memory, comes from name_for(n) instead, where n counts the items of the
 * whole operation. The family's source defines `const Type KERNEL_TABLE(name)`. Most have no use
 * for VBMI, and keep their AVX-512 table. */
#define KERNEL_FAMILY(Type, name) DECLARE_KERNEL_FAMILY(Type, name, avx512)

/* The same for a family that is compiled for VBMI too. Makefile.am lists their sources. */
#define VBMI_KERNEL_FAMILY(Type, name) DECLARE_KERNEL_FAMILY(Type, name, vbmi)
