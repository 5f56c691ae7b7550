/* The first look round a crowded block. Where shoreline is everywhere, as in noise, culling costs
 * more than it saves, and most texels have shore in the 4x4 cells about them. So those cells are
 * traced afresh into planes, and slid past the texels with no lists at all. Lanes run along rows.
 */
#ifndef SHOAL_COAST_CROWD_H
#define SHOAL_COAST_CROWD_H

#include "coast/lanes.h"

enum {
    REACH = 2, /* cells, on each side of a texel */
    WINDOW = BLOCK_SIDE + 2 * REACH,
    /* Whole vectors that cover a row of cells. */
    ROW_ROOM = 2 * SHOAL_MAX_LANES,
    ROWS_KEPT = 2 * REACH,
    /* Changes between land and sea in 64 steps. White noise has 32. */
    CROWDED = 14
};

/* Metres from the cell's corner 0. A cell has two, and those that it lacks are far away. */
typedef struct segment_row {
    float x[ROW_ROOM], y[ROW_ROOM], along_x[ROW_ROOM], along_y[ROW_ROOM];
    float back_x[ROW_ROOM], back_y[ROW_ROOM];
    float handicap[ROW_ROOM]; /* on the square of its distance: 0, unless it is an islet's */
} segment_row;

typedef struct texel_row {
    float rise[ROW_ROOM + 1]; /* above sea level */
    uint32_t mainland;
} texel_row;

/* Whether land and sea alternate along a sample of the block's rows about as they do in noise. */
static bool is_crowded(const bake_job *job, int32_t x, int32_t y) {
    uint64_t changes = 0;
    for (int32_t j = y + 1; j < shoal_lesser(y + BLOCK_SIDE, job->height); j += FAN) {
        const uint64_t *row = mask_row(job->land, j);
        const uint64_t changed = (row[x / 64] ^ bits_to_east(row, x / 64)) >> x % 64;
        changes = changes << BLOCK_SIDE | (changed & 0xFFFF);
    }
    return count_bits(changes) >= CROWDED;
}

/* Past the border the terrain is taken to carry straight on, which adds no nearer shore. */
static void read_texels(const bake_job *job, int32_t x, int32_t y, texel_row *to) {
    y = shoal_greater(0, shoal_lesser(y, job->height - 1));
    const float *heights = job->heights + (ptrdiff_t)y * job->width;
    if (x >= 0 && x + WINDOW <= job->width) {
        const uint64_t *words = mask_row(job->kinds[MAINLAND], y) + x / 64;
        to->mainland = (uint32_t)(words[0] >> x % 64 | words[1] << 1 << (63 - x % 64));
        for (int32_t i = 0; i < WINDOW; i++)
            to->rise[i] = heights[x + i] - job->sea_level;
        return;
    }
    to->mainland = 0;
    for (int32_t i = 0; i < WINDOW; i++) {
        const int32_t inside = shoal_greater(0, shoal_lesser(x + i, job->width - 1));
        to->mainland |= (uint32_t)mask_at(job->kinds[MAINLAND], inside, y) << i;
        to->rise[i] = heights[inside] - job->sea_level;
    }
}

SHOAL_FN position choose(shoal_mask where, position yes, position no) {
    return (position){shoal_select(where, yes.x, no.x), shoal_select(where, yes.y, no.y)};
}

SHOAL_FN void put_segments(segment_row *to, int32_t i, position start, position end,
                           shoal_mask present, shoal_mask mainland) {
    const position zero = {shoal_splat(0.0f), shoal_splat(0.0f)};
    const position far = {shoal_splat(2 * SHOAL_NO_SHORE), shoal_splat(0.0f)};
    const position along = choose(present, (position){end.x - start.x, end.y - start.y}, zero);
    const position from = choose(present, start, far), back = back_along(along);
    shoal_store(to->x + i, from.x);
    shoal_store(to->y + i, from.y);
    shoal_store(to->along_x + i, along.x);
    shoal_store(to->along_y + i, along.y);
    shoal_store(to->back_x + i, back.x);
    shoal_store(to->back_y + i, back.y);
    shoal_store(to->handicap + i, shoal_zero_where(mainland, far.x * far.x));
}

/* Marching squares, as selects: the first segment starts on the south edge if it can, and a
 * saddle's second starts on the north. */
static void trace_row(const bake_job *job, const texel_row *lower, const texel_row *upper,
                      segment_row rows[2]) {
    const shoal_real zero = shoal_splat(0.0f);
    const shoal_real cell_x = shoal_splat(job->cell_x), cell_y = shoal_splat(job->cell_y);
    for (int32_t i = 0; i < WINDOW - 1; i += SHOAL_LANES) {
        const shoal_real a = shoal_load(lower->rise + i), b = shoal_load(lower->rise + i + 1);
        const shoal_real c = shoal_load(upper->rise + i), d = shoal_load(upper->rise + i + 1);
        const position south = {a / (a - b) * cell_x, zero}, north = {c / (c - d) * cell_x, cell_y};
        const position west = {zero, a / (a - c) * cell_y}, east = {cell_x, b / (b - d) * cell_y};
        const shoal_mask on_south = shoal_less(zero, a) ^ shoal_less(zero, b);
        const shoal_mask on_north = shoal_less(zero, c) ^ shoal_less(zero, d);
        const shoal_mask on_west = shoal_less(zero, a) ^ shoal_less(zero, c);
        const shoal_mask on_east = shoal_less(zero, b) ^ shoal_less(zero, d);
        const shoal_mask saddle = shoal_both(shoal_both(on_south, on_north), on_west);
        const shoal_mask joined = shoal_less(zero, SADDLE_CENTRE(a, b, c, d));
        const shoal_mask cuts_a = shoal_both(saddle, shoal_less(zero, a) ^ joined);
        const shoal_mask below =
            shoal_mask_from_bits((lower->mainland | lower->mainland >> 1) >> i);
        const shoal_mask above =
            shoal_mask_from_bits((upper->mainland | upper->mainland >> 1) >> i);

        put_segments(
            &rows[0], i, choose(on_south, south, choose(on_north, north, west)),
            choose(shoal_both(on_east, shoal_not(cuts_a)), east, choose(on_west, west, north)),
            shoal_either(shoal_either(on_south, on_north), on_west),
            shoal_either(below, shoal_both(above, shoal_not(saddle))));
        put_segments(&rows[1], i, north, choose(cuts_a, east, west), saddle, above);
    }
}

/* A leaf's lanes are rows of 4. */
SHOAL_FN void put_in_leaves(nearest leaves[CHILDREN], size_t member, int32_t y,
                            const shoal_real *row) {
    const size_t bytes = FAN * sizeof(float);
    for (int32_t i = 0; i < FAN; i++)
        memcpy((char *)&leaves[y / FAN * FAN + i] + member + (size_t)(y % FAN) * bytes,
               (const char *)row + (size_t)i * bytes, bytes);
}

/* Row y of the block, whose cells are in cells[(y + j) % ROWS_KEPT]. */
static void search_row(const bake_job *job, segment_row cells[ROWS_KEPT][2], int32_t y,
                       nearest leaves[LAND_KINDS][CHILDREN]) {
    nearest found[LAND_KINDS] = {nothing_near(), nothing_near()};
    EACH_VECTOR (v) {
        for (int32_t k = 0; k < 2 * ROWS_KEPT; k++) {
            const int32_t j = k / 2;
            const segment_row *row = &cells[(y + j) % ROWS_KEPT][k % 2];
#pragma GCC unroll 4
            for (int32_t i = 0; i < 2 * REACH; i++) {
                const ptrdiff_t at = v * SHOAL_LANES + i;
                const position way = way_to_segment(
                    (position){shoal_load(row->x + at) + (float)(i - REACH) * job->cell_x,
                               shoal_load(row->y + at) + (float)(j - REACH) * job->cell_y},
                    (position){shoal_load(row->along_x + at), shoal_load(row->along_y + at)},
                    (position){shoal_load(row->back_x + at), shoal_load(row->back_y + at)});
                const shoal_real square = offer(&found[ISLETS], v, way);
                keep_nearer(&found[MAINLAND], v, way, square + shoal_load(row->handicap + at));
            }
        }
    }
    for (int32_t kind = 0; kind < LAND_KINDS; kind++) {
        put_in_leaves(leaves[kind], offsetof(nearest, x), y, found[kind].x);
        put_in_leaves(leaves[kind], offsetof(nearest, y), y, found[kind].y);
        put_in_leaves(leaves[kind], offsetof(nearest, square), y, found[kind].square);
    }
}

/* Finds what is within REACH of each texel of the block at (x, y): of the mainland's shore, and for
 * ISLETS, of any shore. */
static void search_crowd(const bake_job *job, int32_t x, int32_t y,
                         nearest leaves[LAND_KINDS][CHILDREN]) {
    texel_row texels[2] = {0};
    _Alignas(64) segment_row cells[ROWS_KEPT][2];
    read_texels(job, x - REACH, y - REACH, &texels[0]);
    for (int32_t j = 0; j < WINDOW - 1; j++) {
        read_texels(job, x - REACH, y - REACH + j + 1, &texels[(j + 1) % 2]);
        trace_row(job, &texels[j % 2], &texels[(j + 1) % 2], cells[j % ROWS_KEPT]);
        if (j >= ROWS_KEPT - 1)
            search_row(job, cells, j - (ROWS_KEPT - 1), leaves);
    }
}

#endif
