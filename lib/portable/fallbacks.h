/* fallbacks.h: what glibc has and another C library may lack, in terms of POSIX. If configure finds
 * any of it missing, it has the compiler read this file before every source. */
#pragma once

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "config.h"

#if !HAVE_DECL_MEMRCHR
#define memrchr fallback_memrchr
static inline void *memrchr(const void *bytes, int byte, size_t n)
{
    for (const unsigned char *at = (const unsigned char *)bytes + n; n > 0; n--)
        if (*--at == (unsigned char)byte)
            return (void *)at;
    return NULL;
}
#endif

#if !HAVE_DECL_STRCHRNUL
#define strchrnul fallback_strchrnul
static inline char *strchrnul(const char *string, int byte)
{
    const char *found = strchr(string, byte);
    return (char *)(found ? found : string + strlen(string));
}
#endif

#if !HAVE_DECL_FWRITE_UNLOCKED
#undef fread_unlocked
#undef fwrite_unlocked
#define fread_unlocked fread
#define fwrite_unlocked fwrite
#endif

#if !HAVE_DECL_GETENTROPY
#define getentropy fallback_getentropy
static inline int getentropy(void *bytes, size_t n)
{
    FILE *source = fopen("/dev/urandom", "r");

    if (!source)
        return -1;
    size_t got = fread(bytes, 1, n, source);
    fclose(source);
    return got == n ? 0 : -1;
}
#endif

#if !HAVE_DECL_LGAMMAL_R
#define lgammal_r fallback_lgammal_r
/* Below zero the gamma function is negative on every other interval, starting with ¯1 to 0. */
static inline long double lgammal_r(long double x, int *sign)
{
    *sign = x < 0 && fmodl(floorl(x), 2) != 0 ? -1 : 1;
    return lgammal(x);
}
#endif

/* Without the flag, a child of the program can inherit the socket. */
#if !HAVE_DECL_SOCK_CLOEXEC
#define SOCK_CLOEXEC 0
#endif
