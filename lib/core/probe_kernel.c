/* Catches compiler flags that change arithmetic without defining a macro. Built per instruction
 * set, since only some can fuse. */
#include "core/simd.h"

#include "core/isa.h"

static bool is_exact(void) {
    volatile float near_one = 1.0f + 0x1p-12f, square = 1.0f + 0x1p-11f, large = 0x1p24f;
    const shoal_real x = shoal_splat(near_one), big = shoal_splat(large);
    /* Fusing keeps the product's 2^-24. Reordering keeps x, where the sum rounds it to 2. */
    const shoal_real fused = x * x - shoal_splat(square);
    const shoal_real reordered = ((x + big) - big) - 2.0f;
    return !shoal_any(shoal_less(shoal_splat(0.0f), shoal_abs(fused) + shoal_abs(reordered)));
}

const shoal_probe SHOAL_PER_ISA(shoal_probe) = {is_exact};
