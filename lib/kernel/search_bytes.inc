/* search_bytes.inc: sets of bytes and maps of bytes, held in registers. A byte shuffle looks up a
 * table of only 16 entries, so the 256 bytes are seen as 16 rows of 16. */

/* The lanes whose bytes are in the set. The low half of a byte picks a column of bits, and the high
 * half picks a bit from that. A shuffle gives 0 where the top bit of the byte is set. */
LANES_INLINE LaneMask where_in_set(const ByteSet *set, Items_8 b)
{
#ifdef INTRINSIC
    static const uint8_t bits[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    Lanes column =
        simd_shuffle_sixteens(simd_repeat_sixteen(set->columns), (Lanes)b) |
        simd_shuffle_sixteens(simd_repeat_sixteen(set->columns + 16), (Lanes)(b ^ INT8_MIN));
    Lanes bit =
        simd_shuffle_sixteens(simd_repeat_sixteen(bits), (Lanes)b >> 4 & 0x0F0F0F0F0F0F0F0F);
    return where_same_8((Items_8)(column & bit), (Items_8)bit, false, 0);
#else
    LaneMask found = 0;
    for (int i = 0; i < SIMD_BYTES; i++)
        found |= (LaneMask)byte_set_has(set, b[i]) << i;
    return found;
#endif
}

static void bytes_in_set(uint64_t *z, const ByteSet *shared, const uint8_t *b, size_t n)
{
    const ByteSet set = *shared;

    for (size_t i = 0; i < n; i += SIMD_BYTES) {
        LaneMask found = where_in_set(&set, load_8((const int8_t *)b + i, n - i));
        memcpy((char *)z + i / 8, &found, SIMD_BYTES / 8);
    }
}

static size_t first_outside_set(const ByteSet *set, const uint8_t *b, size_t n)
{
    for (size_t i = 0; i < n; i += SIMD_BYTES) {
        LaneMask outside =
            where_in_set(set, load_8((const int8_t *)b + i, n - i)) ^ low_bits(SIMD_BYTES);
        if (outside)
            return at_most(i + __builtin_ctzll(outside), n);
    }
    return n;
}

/* Without VBMI, each of the rows that are in use takes a shuffle. */
LANES_INLINE Items_8 look_up_bytes(const uint8_t *table, unsigned rows, uint8_t absent, Items_8 b)
{
    Items_8 z = (Items_8){0} + (int8_t)absent;
#if defined(SIMD_VBMI)
    const __m512i_u *quarters = (const void *)table;
    z = (Items_8)_mm512_permutex2var_epi8(quarters[0], (Register)b, quarters[1]);
    Register high = rows >> 8 ? _mm512_permutex2var_epi8(quarters[2], (Register)b, quarters[3])
                              : _mm512_set1_epi8(absent);
    z = (Items_8)_mm512_mask_mov_epi8((Register)z, lanes_signs((Lanes)b, 1), high);
#elif defined(SIMD_AVX512)
    for (; rows; rows &= rows - 1) {
        int start = 16 * __builtin_ctz(rows);
        Register index = (Register)(b ^ (int8_t)start);
        __mmask64 in_row = _mm512_testn_epi8_mask(index, _mm512_set1_epi8((char)0xF0));
        Register row = (Register)simd_repeat_sixteen(table + start);
        z = (Items_8)_mm512_mask_shuffle_epi8((Register)z, in_row, row, index);
    }
#elif defined(SIMD_AVX2)
    for (; rows; rows &= rows - 1) {
        int start = 16 * __builtin_ctz(rows);
        Register row = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(table + start)));
        /* The top bit is set for a byte that belongs to another row. */
        Register index = _mm256_adds_epu8((Register)(b ^ (int8_t)start), _mm256_set1_epi8(0x70));
        z = (Items_8)_mm256_blendv_epi8(_mm256_shuffle_epi8(row, index), (Register)z, index);
    }
#else
    for (int i = 0; rows && i < SIMD_BYTES; i++)
        z[i] = table[(uint8_t)b[i]];
#endif
    return z;
}

static void map_bytes(uint8_t *restrict z, const ByteMap *map, const uint8_t *b, size_t n)
{
    typedef SIMD_VECTOR(uint8_t) Bytes;
    const uint8_t added = map->is_relative ? UINT8_MAX : 0;

    for (size_t i = 0; i < n; i += SIMD_BYTES) {
        Items_8 items = load_8((const int8_t *)b + i, n - i);
        Bytes found =
            (Bytes)look_up_bytes(map->table, map->rows, map->usual, items) + ((Bytes)items & added);
        if (n - i >= SIMD_BYTES)
            *(Bytes *)(z + i) = found;
        else
            lanes_store_part((char *)z + i, (Lanes)found, n - i);
    }
}
