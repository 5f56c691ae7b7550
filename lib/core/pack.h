/* Moving some lanes of a vector side by side, so that costly work is done on them alone, and back.
 * Narrow vectors gain nothing by it, so there every lane goes, and only those chosen come back. */
#ifndef SHOAL_CORE_PACK_H
#define SHOAL_CORE_PACK_H

#include "core/simd.h"

#if SHOAL_LANES == 8

/* For each set of lanes, a byte for each lane of the result: the lane that it comes from. BELOW
 * counts the set's lanes under lane i. Lanes that unpacking leaves alone are negative. */
#define PACK_BELOW(m, i) __builtin_popcount((m) & ((1u << (i)) - 1))
#define PACK_SOURCE(m, i) ((uint64_t)(((m) >> (i)&1u) * (i)) << 8 * PACK_BELOW(m, i))
#define UNPACK_SOURCE(m, i) ((uint64_t)((m) >> (i)&1u ? PACK_BELOW(m, i) : 0x80) << 8 * (i))
#define PACK_ENTRY(F, m)                                                                           \
    F(m, 0) | F(m, 1) | F(m, 2) | F(m, 3) | F(m, 4) | F(m, 5) | F(m, 6) | F(m, 7)
#define PACK_4(F, m)                                                                               \
    PACK_ENTRY(F, m), PACK_ENTRY(F, (m) + 1), PACK_ENTRY(F, (m) + 2), PACK_ENTRY(F, (m) + 3)
#define PACK_16(F, m) PACK_4(F, m), PACK_4(F, (m) + 4), PACK_4(F, (m) + 8), PACK_4(F, (m) + 12)
#define PACK_64(F, m)                                                                              \
    PACK_16(F, m), PACK_16(F, (m) + 16), PACK_16(F, (m) + 32), PACK_16(F, (m) + 48)
#define PACK_TABLE(F)                                                                              \
    { PACK_64(F, 0u), PACK_64(F, 64u), PACK_64(F, 128u), PACK_64(F, 192u) }

SHOAL_FN simde__m256i shoal_pack_sources(uint64_t entry) {
    return simde_mm256_cvtepi8_epi32(simde_mm_cvtsi64_si128((int64_t)entry));
}

#endif

/* Bit i of `lanes` is lane i. Gives the number of lanes stored. A whole vector must fit at `to`. */
SHOAL_FN ptrdiff_t shoal_pack(float *to, uint32_t lanes, shoal_real x) {
#if SHOAL_LANES == 16 && defined(__AVX512F__)
    shoal_store(to, simde_mm512_mask_compress_ps(x, shoal_mask_from_bits(lanes), x));
    return __builtin_popcount(lanes);
#elif SHOAL_LANES == 8
    static const uint64_t table[256] = PACK_TABLE(PACK_SOURCE);
    shoal_store(to, simde_mm256_permutevar8x32_ps(x, shoal_pack_sources(table[lanes])));
    return __builtin_popcount(lanes);
#else
    (void)lanes;
    shoal_store(to, x);
    return SHOAL_LANES;
#endif
}

/* Puts the same lanes back in their places in the vector at `to`, and gives the number read. */
SHOAL_FN ptrdiff_t shoal_unpack(float *to, uint32_t lanes, const float *from) {
#if SHOAL_LANES == 16 && defined(__AVX512F__)
    /* SIMDe has no 512-bit expand. */
    shoal_store(
        to, _mm512_mask_expand_ps(shoal_load(to), shoal_mask_from_bits(lanes), shoal_load(from)));
    return __builtin_popcount(lanes);
#elif SHOAL_LANES == 8
    static const uint64_t table[256] = PACK_TABLE(UNPACK_SOURCE);
    const simde__m256i sources = shoal_pack_sources(table[lanes]);
    const shoal_real spread = simde_mm256_permutevar8x32_ps(shoal_load(from), sources);
    shoal_store(to,
                simde_mm256_blendv_ps(spread, shoal_load(to), simde_mm256_castsi256_ps(sources)));
    return __builtin_popcount(lanes);
#else
    shoal_store(to, shoal_select(shoal_mask_from_bits(lanes), shoal_load(from), shoal_load(to)));
    return SHOAL_LANES;
#endif
}

#endif
