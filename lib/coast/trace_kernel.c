/* Marching squares over one patch. Every edge's crossing is worked out, in loops that compilers
 * vectorise, and then the cells pick theirs. Cells that share an edge pick the same point, so the
 * shoreline has no gaps. */
#include "core/simd.h"

#include <stdlib.h>

#include "coast/kernels.h"
#include "core/view.h"

enum {
    EDGES = 24, /* from each texel but the last, eastward or northward */
    CELL = 1 << POINT_FRACTION_BITS,
    BOX_STEP = CELL / BOX_STEPS,
    NUMBER_MASK = 63
};

static const int32_t texel_x[EDGES] = {0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 0, 1,
                                       2, 3, 4, 0, 1, 2, 3, 4, 0, 1, 2, 3};
static const int32_t texel_y[EDGES] = {0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2,
                                       2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4, 4};

typedef struct crossings {
    float heights[EDGES + PATCH_TEXELS];
    uint32_t points[2 * EDGES]; /* along rows, and then along columns */
    int32_t low_x, low_y, high_x, high_y;
    int32_t central; /* the least of: a point's way from the middle, above its number */
} crossings;

static void read_heights(const bake_job *job, int32_t x, int32_t y, float *heights) {
    for (ptrdiff_t j = 0; j < PATCH_TEXELS; j++) {
        const float *row =
            job->heights + (ptrdiff_t)shoal_lesser(y + (int32_t)j, job->height - 1) * job->width;
        float *to = heights + j * PATCH_TEXELS;
        if (x + PATCH_SIDE < job->width)
            memcpy(to, row + x, PATCH_TEXELS * sizeof *to);
        else
            for (int32_t i = 0; i < PATCH_TEXELS; i++)
                to[i] = row[shoal_lesser(x + i, job->width - 1)];
    }
}

/* An edge that is not crossed gives nonsense, which nothing uses. */
SHOAL_FN void cross_edges(crossings *found, float sea_level, uint32_t crossed, bool column) {
    int32_t low_x = found->low_x, low_y = found->low_y, high_x = found->high_x;
    int32_t high_y = found->high_y, central = found->central;
#pragma GCC unroll 1
    for (int32_t k = 0; k < EDGES; k++) {
        const float start = found->heights[k],
                    end = found->heights[k + (column ? PATCH_TEXELS : 1)];
        /* From 1 to 2, a float's low bits are a fraction in fixed point. */
        const float share = 1.0f + (sea_level - start) / (end - start);
        uint32_t bits;
        memcpy(&bits, &share, sizeof bits);
        const int32_t fraction = (int32_t)((bits - 0x3F800000u) & (2 * CELL - 1));
        const int32_t x = texel_x[k] * CELL + (column ? 0 : fraction);
        const int32_t y = texel_y[k] * CELL + (column ? fraction : 0);
        const int32_t number = column ? EDGES + k : k;
        found->points[number] = (uint32_t)(column ? y : x) |
                                (uint32_t)(column ? texel_x[k] : texel_y[k]) << POINT_LINE_SHIFT |
                                (uint32_t)column << POINT_COLUMN_SHIFT;

        const int32_t ignore = (int32_t)(((crossed >> k & 1) - 1) >> 1);
        const int32_t off_middle = abs(x - 3 * CELL / 2) + abs(y - 3 * CELL / 2);
        low_x = shoal_lesser(low_x, x | ignore);
        low_y = shoal_lesser(low_y, y | ignore);
        high_x = shoal_greater(high_x, x & ~ignore);
        high_y = shoal_greater(high_y, y & ~ignore);
        central = shoal_lesser(central, (off_middle & ~NUMBER_MASK) | number | ignore);
    }
    found->low_x = low_x;
    found->low_y = low_y;
    found->high_x = high_x;
    found->high_y = high_y;
    found->central = central;
}

/* Rounded outward. */
static uint32_t pack_box(const crossings *found) {
    return (uint32_t)found->low_x / BOX_STEP | (uint32_t)found->low_y / BOX_STEP << 8 |
           ((uint32_t)found->high_x + BOX_STEP - 1) / BOX_STEP << 16 |
           ((uint32_t)found->high_y + BOX_STEP - 1) / BOX_STEP << 24;
}

SHOAL_FN uint32_t corners_of(uint32_t land, int32_t cell) {
    return (land >> cell & 3) | (land >> (cell + PATCH_TEXELS) & 3) << 2;
}

SHOAL_FN void put_segment(const bake_job *job, uint32_t number, const uint32_t *points,
                          const uint8_t edges[2]) {
    static const uint8_t from_cell[4] = {0, PATCH_TEXELS, EDGES, EDGES + 1};
    job->starts[number] = points[from_cell[edges[0]]];
    job->ends[number] = points[from_cell[edges[1]]];
}

static uint32_t trace(const bake_job *job, patch_bits bits, int32_t x, int32_t y, uint32_t first,
                      patch *made) {
    const uint32_t in_rows = bits.land ^ bits.land >> 1;
    const uint32_t in_columns = bits.land ^ bits.land >> PATCH_TEXELS;
    crossings found;
    memset(found.heights + EDGES, 0, PATCH_TEXELS * sizeof(float));
    found.low_x = found.low_y = found.central = INT32_MAX;
    found.high_x = found.high_y = 0;
    read_heights(job, x, y, found.heights);
    cross_edges(&found, job->sea_level, in_rows & (bits.crossed | bits.crossed << PATCH_TEXELS),
                false);
    cross_edges(&found, job->sea_level, in_columns & (bits.crossed | bits.crossed << 1), true);
    *made = (patch){(uint32_t)(x + (y << 16)), pack_box(&found),
                    found.points[found.central & NUMBER_MASK], first};

    const uint32_t saddles = bits.crossed & in_rows & in_rows >> PATCH_TEXELS & in_columns;
    uint32_t next = first;
    for (uint32_t left = bits.crossed ^ saddles; left; left &= left - 1) {
        const int32_t cell = __builtin_ctz(left);
        put_segment(job, next++, found.points + cell,
                    shape_of_cell(corners_of(bits.land, cell))->edges[0]);
    }
    for (uint32_t left = saddles; left; left &= left - 1) {
        const int32_t cell = __builtin_ctz(left);
        const float *at = found.heights + cell;
        const float heights[4] = {at[0], at[1], at[PATCH_TEXELS], at[PATCH_TEXELS + 1]};
        const uint32_t joined = 15u * saddle_is_land(heights, job->sea_level);
        const cell_shape *shape = shape_of_cell(corners_of(bits.land, cell) ^ joined);
        put_segment(job, next++, found.points + cell, shape->edges[0]);
        put_segment(job, next++, found.points + cell, shape->edges[1]);
    }
    return next;
}

const shoal_trace_kernels SHOAL_PER_ISA(shoal_trace_kernels) = {trace};
