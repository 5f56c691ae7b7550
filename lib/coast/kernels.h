/* The parts of the bake that are built for each instruction set. */
#ifndef SHOAL_COAST_KERNELS_H
#define SHOAL_COAST_KERNELS_H

#include "coast/shoreline.h"

typedef struct height_range {
    float lowest, highest;
    bool valid; /* no height was NaN or too large */
} height_range;

/* Differences of heights must not overflow. */
#define HEIGHT_LIMIT 1e30f

typedef struct shoal_row_kernels {
    /* Sets row y of the land mask from the heights, and widens the range to take them in. */
    void (*classify)(const bake_job *job, int32_t y, height_range *range);
    void (*slope)(const bake_job *job, int32_t y, float *to);
} shoal_row_kernels;

/* A bit for each texel of a patch, in rows of PATCH_TEXELS. A cell has its corner 0's bit. */
typedef struct patch_bits {
    uint32_t land, crossed;
} patch_bits;

typedef struct shoal_trace_kernels {
    /* Makes the patch whose first texel is (x, y). Its segments are numbered from `first`, and the
     * result is the number after them. */
    uint32_t (*trace)(const bake_job *job, patch_bits bits, int32_t x, int32_t y, uint32_t first,
                      patch *made);
} shoal_trace_kernels;

/* A tile splits into 4x4 children, down to blocks, whose children are leaves of 4x4 texels. */
enum {
    FAN = 4,
    CHILDREN = FAN * FAN,
    BLOCK_SIDE = FAN * FAN,
    LEAST_TILE = FAN * BLOCK_SIDE,
    GROUP = 32
};

/* Of a group of 32 entries in a tile's list, bit i says whether a child still needs entry i. */
typedef struct verdicts {
    uint32_t needs[CHILDREN];
} verdicts;

/* The patches that may hold the nearest shore of some texel in a tile. */
typedef struct patch_list {
    uint32_t *patches;
    verdicts *groups;
    int32_t count;
} patch_list;

typedef struct tile {
    int32_t x, y, side;
    patch_list lists[LAND_KINDS];
} tile;

typedef struct shoal_nearest_kernels {
    /* Fills in the verdicts of a tile's lists. */
    void (*split)(const bake_job *job, const tile *whole);

    /* Writes the distances and directions of a least tile that has been split. */
    void (*measure)(const bake_job *job, const tile *whole);
} shoal_nearest_kernels;

#endif
