/* tag_table.h: where a tag belongs in a TagTable, for the kernels that read or fill one. */
#pragma once

#include "kernel/map_lanes.h"
#include "kernel/search.h"

/* The slots that are free or hold the tag, as bits. */
LANES_INLINE unsigned usable_slots(const Bucket *bucket, uint32_t tag)
{
#ifdef INTRINSIC
    const __m256i_u *halves = (const void *)bucket;
    return _mm256_movemask_ps(
        (__m256)(_mm256_cmpeq_epi32(_mm256_loadu_si256(halves), _mm256_set1_epi32(tag)) |
                 _mm256_cmpeq_epi32(_mm256_loadu_si256(halves + 1), _mm256_setzero_si256())));
#else
    typedef SIMD_VECTOR(int32_t) Quarter;
    const Quarter *quarters = (const void *)bucket;
    return lanes_signs((Lanes)((quarters[0] == (int32_t)tag) | (quarters[2] == 0)), 4) |
           lanes_signs((Lanes)((quarters[1] == (int32_t)tag) | (quarters[3] == 0)), 4) << 4;
#endif
}

/* The bucket at which the search for each tag starts. Tags keep their order as the table grows. */
LANES_INLINE uint32_t home_of(TagTable table, uint32_t tag)
{
    tag = (tag ^ tag >> 16) * 0x9E3779B1;
    return (uint64_t)((tag ^ tag >> 15) * 0x85EBCA6B) * (uint32_t)table.size >> 32;
}
