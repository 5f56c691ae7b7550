/* Moving some lanes of a vector side by side, so that costly work is done on them alone, and back.
 * Narrow vectors gain nothing by it, so there every lane goes, and the others must be harmless. */
#ifndef SHOAL_CORE_PACK_H
#define SHOAL_CORE_PACK_H

#include "core/simd.h"

#if SHOAL_LANES == 8

/* For each mask, eight lane numbers of four bits each. BELOW counts the masked lanes under lane i.
 */
#define PACK_BELOW(m, i) __builtin_popcount((m) & ((1u << (i)) - 1))
#define PACK_SOURCE(m, i) (((m) >> (i)&1u) * (i) << 4 * PACK_BELOW(m, i))
#define UNPACK_SOURCE(m, i) ((uint32_t)PACK_BELOW(m, i) << 4 * (i))
#define PACK_ENTRY(F, m)                                                                           \
    F(m, 0) | F(m, 1) | F(m, 2) | F(m, 3) | F(m, 4) | F(m, 5) | F(m, 6) | F(m, 7)
#define PACK_4(F, m)                                                                               \
    PACK_ENTRY(F, m), PACK_ENTRY(F, (m) + 1), PACK_ENTRY(F, (m) + 2), PACK_ENTRY(F, (m) + 3)
#define PACK_16(F, m) PACK_4(F, m), PACK_4(F, (m) + 4), PACK_4(F, (m) + 8), PACK_4(F, (m) + 12)
#define PACK_64(F, m)                                                                              \
    PACK_16(F, m), PACK_16(F, (m) + 16), PACK_16(F, (m) + 32), PACK_16(F, (m) + 48)
#define PACK_TABLE(F)                                                                              \
    { PACK_64(F, 0u), PACK_64(F, 64u), PACK_64(F, 128u), PACK_64(F, 192u) }

SHOAL_FN shoal_real shoal_shuffle(shoal_real x, uint32_t sources) {
    const shoal_bits lanes = shoal_bits_splat(sources) >> (shoal_bits){0, 4, 8, 12, 16, 20, 24, 28};
    return simde_mm256_permutevar8x32_ps(x, (simde__m256i)lanes);
}

#endif

/* Gives the number of lanes stored. A whole vector must fit at `to`. */
SHOAL_FN ptrdiff_t shoal_pack(float *to, shoal_mask mask, shoal_real x) {
#if SHOAL_LANES == 16 && defined(__AVX512F__)
    shoal_store(to, simde_mm512_mask_compress_ps(x, mask, x));
    return __builtin_popcount(mask);
#elif SHOAL_LANES == 8
    static const uint32_t sources[256] = PACK_TABLE(PACK_SOURCE);
    shoal_store(to, shoal_shuffle(x, sources[shoal_mask_to_bits(mask)]));
    return __builtin_popcount(shoal_mask_to_bits(mask));
#else
    (void)mask;
    shoal_store(to, x);
    return SHOAL_LANES;
#endif
}

/* Puts the same lanes back in their places in the vector at `to`, and gives their number. */
SHOAL_FN ptrdiff_t shoal_unpack(float *to, shoal_mask mask, const float *from) {
#if SHOAL_LANES == 16 && defined(__AVX512F__)
    /* SIMDe has no 512-bit expand. */
    shoal_store(to, _mm512_mask_expand_ps(shoal_load(to), mask, shoal_load(from)));
    return __builtin_popcount(mask);
#elif SHOAL_LANES == 8
    static const uint32_t sources[256] = PACK_TABLE(UNPACK_SOURCE);
    const shoal_real spread = shoal_shuffle(shoal_load(from), sources[shoal_mask_to_bits(mask)]);
    shoal_store(to, shoal_select(mask, spread, shoal_load(to)));
    return __builtin_popcount(shoal_mask_to_bits(mask));
#else
    (void)mask;
    shoal_store(to, shoal_load(from));
    return SHOAL_LANES;
#endif
}

#endif
