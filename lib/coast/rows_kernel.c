/* The passes that go along rows of heights: land or sea, and slope. */
#include "core/simd.h"

#include "coast/kernels.h"
#include "core/view.h"

enum {
    WORD = 64
};

static void classify(const bake_job *job, int32_t y, height_range *range) {
    const float *row = job->heights + (ptrdiff_t)y * job->width;
    const shoal_real sea = shoal_splat(job->sea_level), limit = shoal_splat(HEIGHT_LIMIT);
    shoal_real lowest = shoal_splat(range->lowest), highest = shoal_splat(range->highest);
    shoal_mask valid = shoal_mask_from_bits(~0u);
    for (int32_t x = 0; x < job->width; x += WORD) {
        const int32_t count = shoal_lesser(WORD, job->width - x);
        const float *heights = row + x;
        float padded[WORD];
        if (count < WORD) {
            for (int32_t i = 0; i < WORD; i++)
                padded[i] = heights[shoal_lesser(i, count - 1)];
            heights = padded;
        }
        uint64_t land = 0;
        for (int32_t i = 0; i < WORD; i += SHOAL_LANES) {
            const shoal_real height = shoal_load(heights + i);
            land |= (uint64_t)shoal_mask_to_bits(shoal_less(sea, height)) << i;
            lowest = shoal_min(height, lowest);
            highest = shoal_max(height, highest);
            valid = shoal_both(valid, shoal_less(height - height, limit)); /* false for NaN */
        }
        mask_row(job->land, y)[x / WORD] = land & ~0ull >> (WORD - count);
    }
    float lows[SHOAL_LANES], highs[SHOAL_LANES];
    shoal_store(lows, lowest);
    shoal_store(highs, highest);
    for (int32_t i = 0; i < SHOAL_LANES; i++) {
        range->lowest = lows[i] < range->lowest ? lows[i] : range->lowest;
        range->highest = highs[i] > range->highest ? highs[i] : range->highest;
    }
    range->valid = range->valid && !shoal_any(shoal_not(valid)) && range->lowest >= -HEIGHT_LIMIT &&
                   range->highest <= HEIGHT_LIMIT;
}

/* The cap keeps the square finite on any terrain. */
SHOAL_FN shoal_real slope_of(shoal_real east, shoal_real north) {
    return shoal_sqrt(shoal_min(east * east + north * north, shoal_splat(FLT_MAX)));
}

/* One over the length of so many cells, or 0 for none. */
static float per_run(int32_t cells, float cell) {
    return cells ? 1.0f / ((float)cells * cell) : 0.0f;
}

/* Central differences, and one-sided ones at the border. */
static void slope(const bake_job *job, int32_t y, float *to) {
    const int32_t width = job->width;
    const int32_t below = shoal_greater(y - 1, 0), above = shoal_lesser(y + 1, job->height - 1);
    const float *row = job->heights + (ptrdiff_t)y * width;
    const float *south = job->heights + (ptrdiff_t)below * width;
    const float *north = job->heights + (ptrdiff_t)above * width;
    const float per_x = per_run(2, job->cell_x), per_y = per_run(above - below, job->cell_y);

    /* The last vector overlaps the one before it. */
    const int32_t last = width - 1 - SHOAL_LANES;
    for (int32_t next = 1; last >= 1 && next < width - 1; next += SHOAL_LANES) {
        const int32_t x = shoal_lesser(next, last);
        shoal_store(to + x, slope_of((shoal_load(row + x + 1) - shoal_load(row + x - 1)) * per_x,
                                     (shoal_load(north + x) - shoal_load(south + x)) * per_y));
    }
    for (int32_t x = 0; x < width; x += last >= 1 ? width - 1 : 1) {
        const int32_t west = shoal_greater(x - 1, 0), east = shoal_lesser(x + 1, width - 1);
        const float across = (row[east] - row[west]) * per_run(east - west, job->cell_x);
        float lanes[SHOAL_LANES];
        shoal_store(lanes,
                    slope_of(shoal_splat(across), shoal_splat((north[x] - south[x]) * per_y)));
        to[x] = lanes[0];
    }
}

const shoal_row_kernels SHOAL_PER_ISA(shoal_row_kernels) = {classify, slope};
