/* The shoreline, by marching squares, and how it is stored.
 *
 * A cell is the square between four texels. Its corners are numbered x + 2y. The segments in 4x4
 * cells make a patch, which the search can pass over whole. Noise has up to two segments a texel,
 * so both are packed. */
#ifndef SHOAL_COAST_SHORELINE_H
#define SHOAL_COAST_SHORELINE_H

#include "coast/bake.h"

enum {
    PATCH_SIDE = 4,
    PATCH_TEXELS = PATCH_SIDE + 1,
    BOX_STEPS = 32, /* to a cell */

    /* An end of a segment lies on a grid line of its patch. From the low bits up, its word holds
     * the way along that line in fixed point, which line it is, and whether that is a column. */
    POINT_FRACTION_BITS = 23,
    POINT_LINE_SHIFT = 26,
    POINT_COLUMN_SHIFT = 29,

    /* Segments are copied this many at a time, so their arrays have as many to spare. */
    SEGMENT_COPY = 8
};

typedef struct patch {
    uint32_t place; /* its first texel: x + (y << 16) */
    uint32_t box;   /* round its segments: bytes of low x, low y, high x, high y, in BOX_STEPS */
    uint32_t point; /* of its shoreline, near the middle */
    uint32_t first; /* of its segments, which end where the next patch's begin */
} patch;

/* Where land meets land at a corner alone, the height at the cell's centre decides whether they
 * join. The sum is the same however the cell is turned or mirrored. */
#define SADDLE_CENTRE(rise_0, rise_1, rise_2, rise_3)                                              \
    (((rise_0) + (rise_3)) + ((rise_1) + (rise_2)))

static inline bool saddle_is_land(const float heights[4], float sea_level) {
    return SADDLE_CENTRE(heights[0] - sea_level, heights[1] - sea_level, heights[2] - sea_level,
                         heights[3] - sea_level) > 0;
}

/* Edges 0 and 1 are the south and north, and 2 and 3 the west and east. */
typedef struct cell_shape {
    uint8_t count;
    uint8_t edges[2][2]; /* that each segment joins */
} cell_shape;

/* Bit i of land says whether corner i is. A saddle's land corners are cut off: where they join, ask
 * for the opposite pattern. */
static inline const cell_shape *shape_of_cell(uint32_t land) {
    static const cell_shape shapes[16] = {
        {0, {{0}}},    {1, {{0, 2}}},         {1, {{0, 3}}},         {1, {{2, 3}}},
        {1, {{1, 2}}}, {1, {{0, 1}}},         {2, {{0, 3}, {1, 2}}}, {1, {{1, 3}}},
        {1, {{1, 3}}}, {2, {{0, 2}, {1, 3}}}, {1, {{0, 1}}},         {1, {{1, 2}}},
        {1, {{2, 3}}}, {1, {{0, 3}}},         {1, {{0, 2}}},         {0, {{0}}}};
    return &shapes[land];
}

/* The distance and the direction's x and y for a texel that is all but on the shoreline of this
 * land. The search's own rounding would swamp them there. */
void shoal_measure_close(const bake_job *job, land_mask land, int32_t x, int32_t y, float found[3]);

#endif
