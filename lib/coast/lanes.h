/* The arithmetic of the search. Every step takes one piece of shoreline against a square of 4x4
 * points: the centres of a tile's children, or a leaf's texels. A point is a lane, and lanes never
 * mix, so each vector width gives the same bits. Lengths are metres from the middle of the tile.
 *
 * Culling. Let q be a point of the shore near a child's centre. With that centre as the origin, a
 * point s is nearer than q to a texel p only if |s|^2 - 2 p.(s - q) < |q|^2. For a child whose
 * texels lie within (rx, ry), that needs
 *
 *     |s|^2 - 2 rx |sx - qx| - 2 ry |sy - qy| < |q|^2.
 *
 * What survives is about twice the stretch of shore that the child faces, however far away it is.
 */
#ifndef SHOAL_COAST_LANES_H
#define SHOAL_COAST_LANES_H

#include "core/simd.h"

#include "coast/kernels.h"
#include "core/view.h"

enum {
    VECTORS = CHILDREN / SHOAL_LANES,
    /* A vector of whole rows has the same x as every other. */
    COLUMNS = SHOAL_LANES < FAN ? FAN / SHOAL_LANES : 1,
    BATCH = 128,
    BATCH_ROOM = BATCH + SHOAL_MAX_LANES
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): v is a name to declare */
#define EACH_VECTOR(v) _Pragma("GCC unroll 16") for (ptrdiff_t v = 0; v < VECTORS; v++)

typedef struct position {
    shoal_real x, y;
} position;

typedef struct points {
    shoal_real x[COLUMNS], y[VECTORS];
} points;

/* For each point, the way to the nearest shore found so far, and the square of its length. */
typedef struct nearest {
    shoal_real x[VECTORS], y[VECTORS], square[VECTORS];
} nearest;

/* The tile that is being split. */
typedef struct frame {
    float middle_x, middle_y; /* in texels of the map */
    float cell_x, cell_y;
    float span_x, span_y; /* of a child's texels: 2 rx and 2 ry */
    points centres;
} frame;

/* 4x4 points, pitch texels apart round (x, y). */
SHOAL_FN points square_of_points(float x, float y, float pitch, float cell_x, float cell_y) {
    static const float columns[CHILDREN] = {-1.5f, -0.5f, 0.5f, 1.5f, -1.5f, -0.5f, 0.5f, 1.5f,
                                            -1.5f, -0.5f, 0.5f, 1.5f, -1.5f, -0.5f, 0.5f, 1.5f};
    static const float rows[CHILDREN] = {-1.5f, -1.5f, -1.5f, -1.5f, -0.5f, -0.5f, -0.5f, -0.5f,
                                         0.5f,  0.5f,  0.5f,  0.5f,  1.5f,  1.5f,  1.5f,  1.5f};
    points at;
    EACH_VECTOR (v) {
        if (v < COLUMNS)
            at.x[v % COLUMNS] = (shoal_load(columns + v * SHOAL_LANES) * pitch + x) * cell_x;
        at.y[v] = (shoal_load(rows + v * SHOAL_LANES) * pitch + y) * cell_y;
    }
    return at;
}

SHOAL_FN frame frame_of(const bake_job *job, int32_t x, int32_t y, int32_t side) {
    const float pitch = (float)side / FAN, half = 0.5f * (float)(side - 1);
    return (frame){(float)x + half,
                   (float)y + half,
                   job->cell_x,
                   job->cell_y,
                   (pitch - 1) * job->cell_x,
                   (pitch - 1) * job->cell_y,
                   square_of_points(0, 0, pitch, job->cell_x, job->cell_y)};
}

SHOAL_FN nearest nothing_near(void) {
    nearest none;
    EACH_VECTOR (v) {
        none.x[v] = none.y[v] = shoal_splat(0.0f);
        none.square[v] = shoal_splat(SHOAL_NO_SHORE * SHOAL_NO_SHORE);
    }
    return none;
}

/* A tie goes to the first that was offered. */
SHOAL_FN void keep_nearer(nearest *best, ptrdiff_t v, position way, shoal_real square) {
    const shoal_mask nearer = shoal_less(square, best->square[v]);
    best->square[v] = shoal_min(square, best->square[v]);
    best->x[v] = shoal_select(nearer, way.x, best->x[v]);
    best->y[v] = shoal_select(nearer, way.y, best->y[v]);
}

/* Gives the square of the length. */
SHOAL_FN shoal_real offer(nearest *best, ptrdiff_t v, position way) {
    const shoal_real square = way.x * way.x + way.y * way.y;
    keep_nearer(best, v, way, square);
    return square;
}

/* -along / |along|^2, or 0 for a segment that is one point. */
SHOAL_FN position back_along(position along) {
    const shoal_real square = along.x * along.x + along.y * along.y;
    const shoal_real back = -1.0f / shoal_max(square, shoal_splat(0x1p-100f));
    return (position){along.x * back, along.y * back};
}

/* To the nearest point of a segment, given the way to its start. */
SHOAL_FN position way_to_segment(position start, position along, position back) {
    const shoal_real foot = start.x * back.x + start.y * back.y;
    const shoal_real share = shoal_min(shoal_max(foot, shoal_splat(0.0f)), shoal_splat(1.0f));
    return (position){start.x + share * along.x, start.y + share * along.y};
}

/* |q|^2, and more than rounding can take from the test. */
SHOAL_FN shoal_real cull_limit(const frame *in, const nearest *guide, ptrdiff_t v) {
    const float size = 4 * (in->span_x * in->span_x + in->span_y * in->span_y);
    return guide->square[v] * (1 + 0x1p-19f) + size * 0x1p-19f;
}

/* Moves the verdicts up a bit, and sets bit 0 where the test's best value is within the limit. */
SHOAL_FN shoal_bits push_verdict(shoal_bits so_far, shoal_real best, shoal_real limit) {
    const shoal_real bit = shoal_from_bits(shoal_bits_splat(1u));
    return so_far + so_far + shoal_to_bits(shoal_zero_where(shoal_less(limit, best), bit));
}

/* ---- Unpacking. Here the lanes are consecutive entries of a batch. ---- */

SHOAL_FN shoal_bits load_bits(const uint32_t *from) {
    shoal_bits bits;
    memcpy(&bits, from, sizeof bits);
    return bits;
}

/* A field of up to 23 bits, as a number. */
SHOAL_FN shoal_real field(shoal_bits word, int32_t shift, int32_t bits) {
    return shoal_from_bits((word >> shift & ((1u << bits) - 1)) | 0x4B000000u) - 0x1p23f;
}

/* In texels from the middle of the tile. */
SHOAL_FN position unpack_place(const frame *in, shoal_bits place) {
    return (position){field(place, 0, 16) - in->middle_x, field(place, 16, 16) - in->middle_y};
}

SHOAL_FN position unpack_point(const frame *in, position place, shoal_bits point) {
    const shoal_real fraction = field(point, 0, POINT_FRACTION_BITS) * 0x1p-23f;
    const shoal_real along = field(point, POINT_FRACTION_BITS, 3);
    const shoal_real line = field(point, POINT_LINE_SHIFT, 3);
    const shoal_mask column = shoal_less(shoal_splat(0.0f), field(point, POINT_COLUMN_SHIFT, 1));
    const shoal_real x = shoal_select(column, place.x + line, (place.x + along) + fraction);
    const shoal_real y = shoal_select(column, (place.y + along) + fraction, place.y + line);
    return (position){x * in->cell_x, y * in->cell_y};
}

/* ---- Patches ---- */

typedef struct patch_batch {
    int32_t count;
    uint32_t numbers[BATCH], places[BATCH], boxes[BATCH], points[BATCH];
    float x[BATCH], y[BATCH]; /* a point of its shoreline */
    float middle_x[BATCH], middle_y[BATCH], half_x[BATCH], half_y[BATCH]; /* its box */
} patch_batch;

SHOAL_FN void put_patch(patch_batch *batch, int32_t i, const patch *patches, uint32_t number) {
    batch->numbers[i] = number;
    batch->places[i] = patches[number].place;
    batch->boxes[i] = patches[number].box;
    batch->points[i] = patches[number].point;
}

static void unpack_patches(patch_batch *restrict batch, const frame *restrict in) {
    const float step = 0.5f / BOX_STEPS;
    for (int32_t i = 0; i < batch->count; i += SHOAL_LANES) {
        const position place = unpack_place(in, load_bits(batch->places + i));
        const position point = unpack_point(in, place, load_bits(batch->points + i));
        shoal_store(batch->x + i, point.x);
        shoal_store(batch->y + i, point.y);
        const shoal_bits box = load_bits(batch->boxes + i);
        const position low = {field(box, 0, 8), field(box, 8, 8)};
        const position high = {field(box, 16, 8), field(box, 24, 8)};
        shoal_store(batch->middle_x + i, (place.x + (high.x + low.x) * step) * in->cell_x);
        shoal_store(batch->middle_y + i, (place.y + (high.y + low.y) * step) * in->cell_y);
        shoal_store(batch->half_x + i, (high.x - low.x) * step * in->cell_x);
        shoal_store(batch->half_y + i, (high.y - low.y) * step * in->cell_y);
    }
}

static void offer_patches(const patch_batch *batch, const frame *in, nearest *guide) {
    nearest best = *guide;
    for (int32_t i = 0; i < batch->count; i++)
        EACH_VECTOR (v)
            offer(&best, v,
                  (position){batch->x[i] - in->centres.x[v % COLUMNS],
                             batch->y[i] - in->centres.y[v]});
    *guide = best;
}

/* One axis of the test, for the best point of a box. */
SHOAL_FN shoal_real box_term(shoal_real middle, float half, shoal_real guide, float span) {
    const shoal_real gap = shoal_max(shoal_abs(middle) - half, shoal_splat(0.0f));
    return gap * gap - (shoal_abs(middle - guide) + half) * span;
}

static void cull_patches(const patch_batch *batch, const frame *in, const nearest *guide,
                         verdicts *groups) {
    for (int32_t first = 0; first < batch->count; first += GROUP) {
        shoal_bits needs[VECTORS] = {0};
        for (int32_t i = shoal_lesser(first + GROUP, batch->count) - 1; i >= first; i--) {
            EACH_VECTOR (v) {
                const shoal_real x = batch->middle_x[i] - in->centres.x[v % COLUMNS];
                const shoal_real y = batch->middle_y[i] - in->centres.y[v];
                const shoal_real best = box_term(x, batch->half_x[i], guide->x[v], in->span_x) +
                                        box_term(y, batch->half_y[i], guide->y[v], in->span_y);
                needs[v] = push_verdict(needs[v], best, cull_limit(in, guide, v));
            }
        }
        memcpy(groups[first / GROUP].needs, needs, sizeof needs);
    }
}

/* ---- Segments ---- */

typedef struct segment_batch {
    int32_t count;
    uint32_t places[BATCH_ROOM], starts[BATCH_ROOM], ends[BATCH_ROOM];
    float x[BATCH], y[BATCH], along_x[BATCH], along_y[BATCH];
    float back_x[BATCH], back_y[BATCH];
    /* Its middle times the spans, and what its length can add to the test. */
    float middle_x[BATCH], middle_y[BATCH], reach[BATCH];
    shoal_real squares[BATCH][VECTORS]; /* of its distance from each leaf's centre */
} segment_batch;

static void unpack_segments(segment_batch *restrict batch, const frame *restrict in) {
    for (int32_t i = 0; i < batch->count; i += SHOAL_LANES) {
        const position place = unpack_place(in, load_bits(batch->places + i));
        const position start = unpack_point(in, place, load_bits(batch->starts + i));
        const position end = unpack_point(in, place, load_bits(batch->ends + i));
        const position along = {end.x - start.x, end.y - start.y};
        const position back = back_along(along);
        shoal_store(batch->x + i, start.x);
        shoal_store(batch->y + i, start.y);
        shoal_store(batch->along_x + i, along.x);
        shoal_store(batch->along_y + i, along.y);
        shoal_store(batch->back_x + i, back.x);
        shoal_store(batch->back_y + i, back.y);
        shoal_store(batch->middle_x + i, (start.x + 0.5f * along.x) * in->span_x);
        shoal_store(batch->middle_y + i, (start.y + 0.5f * along.y) * in->span_y);
        shoal_store(batch->reach + i,
                    0.5f * (shoal_abs(along.x) * in->span_x + shoal_abs(along.y) * in->span_y));
    }
}

SHOAL_FN shoal_real offer_segment(const segment_batch *batch, ptrdiff_t i, const points *at,
                                  nearest *best, ptrdiff_t v) {
    const position start = {batch->x[i] - at->x[v % COLUMNS], batch->y[i] - at->y[v]};
    const position along = {shoal_splat(batch->along_x[i]), shoal_splat(batch->along_y[i])};
    const position back = {shoal_splat(batch->back_x[i]), shoal_splat(batch->back_y[i])};
    return offer(best, v, way_to_segment(start, along, back));
}

static void offer_segments(segment_batch *restrict batch, const frame *restrict in,
                           nearest *guide) {
    nearest best = *guide;
    for (int32_t i = 0; i < batch->count; i++)
        EACH_VECTOR (v)
            batch->squares[i][v] = offer_segment(batch, i, &in->centres, &best, v);
    *guide = best;
}

static void cull_segments(const segment_batch *batch, const frame *in, const nearest *guide,
                          verdicts *groups) {
    shoal_real guide_x[VECTORS], guide_y[VECTORS], limit[VECTORS];
    EACH_VECTOR (v) {
        guide_x[v] = (in->centres.x[v % COLUMNS] + guide->x[v]) * in->span_x;
        guide_y[v] = (in->centres.y[v] + guide->y[v]) * in->span_y;
        limit[v] = cull_limit(in, guide, v);
    }
    for (int32_t first = 0; first < batch->count; first += GROUP) {
        shoal_bits needs[VECTORS] = {0};
        for (int32_t i = shoal_lesser(first + GROUP, batch->count) - 1; i >= first; i--) {
            EACH_VECTOR (v) {
                const shoal_real gain = shoal_abs(batch->middle_x[i] - guide_x[v]) +
                                        shoal_abs(batch->middle_y[i] - guide_y[v]);
                const shoal_real best = (batch->squares[i][v] - batch->reach[i]) - gain;
                needs[v] = push_verdict(needs[v], best, limit[v]);
            }
        }
        memcpy(groups[first / GROUP].needs, needs, sizeof needs);
    }
}

#endif
