/* Bilinear sampling of a plane at a bundle of points, with taps clamped to its edges. Only
 * sample_kernel.c includes it. */
#ifndef SHOAL_SURFACE_FILTER_H
#define SHOAL_SURFACE_FILTER_H

#include "surface/kernels.h"

#include "sim/state.h"

/* The analyser cannot see that every stage has the same count, a whole number of vectors. */
/* NOLINTBEGIN(clang-analyzer-core.Undefined*,clang-analyzer-core.uninitialized.*) */

/* Each point lies `part` of the way from `cell` to the next, which exists unless the side is 1. */
typedef struct axis {
    _Alignas(64) int32_t cell[SHOAL_BUNDLE];
    float part[SHOAL_BUNDLE];
} axis;

/* Positions in cells. The plane covers half a cell more than its centres, on each side. */
typedef struct placement {
    _Alignas(64) double u[SHOAL_BUNDLE], v[SHOAL_BUNDLE];
    shoal_column inside; /* 1 or 0 */
    axis x, y;
} placement;

static void split_axis(const double *restrict position, double offset, int32_t side, int32_t count,
                       axis *restrict split) {
    const double last = side - 1;
    const int32_t last_pair = side > 1 ? side - 2 : 0;
    double clamped[SHOAL_BUNDLE];
    for (int32_t i = 0; i < count; i++) {
        const double moved = position[i] + offset, above = moved > 0 ? moved : 0;
        clamped[i] = above < last ? above : last;
    }
    for (int32_t i = 0; i < count; i++) {
        const int32_t whole = (int32_t)clamped[i], cell = whole < last_pair ? whole : last_pair;
        split->cell[i] = cell;
        split->part[i] = (float)(clamped[i] - cell);
    }
}

/* False if no point is on the lattice, and then the axes are not set. */
static bool place_points(shoal_lattice lattice, const shoal_bundle *restrict bundle, int32_t count,
                         placement *restrict at) {
    const double right = lattice.width - 0.5, top = lattice.height - 0.5;
    int32_t hits = 0;
    for (int32_t i = 0; i < count; i++) {
        const double u = (bundle->x[i] - lattice.origin_x) * lattice.per_cell_x;
        const double v = (bundle->y[i] - lattice.origin_y) * lattice.per_cell_y;
        const int32_t inside = (u >= -0.5) & (u <= right) & (v >= -0.5) & (v <= top);
        at->u[i] = u;
        at->v[i] = v;
        at->inside[i] = (float)inside;
        hits |= inside;
    }
    if (!hits)
        return false;
    split_axis(at->u, 0, lattice.width, count, &at->x);
    split_axis(at->v, 0, lattice.height, count, &at->y);
    return true;
}

SHOAL_FN shoal_real lerp(shoal_real from, shoal_real to, shoal_real part) {
    return from + part * (to - from);
}

typedef struct pair {
    shoal_real west, east;
} pair;

/* Two floats side by side, as one lane of a vector of doubles. */
static inline double both_at(const float *cells) {
    double both;
    memcpy(&both, cells, sizeof both);
    return both;
}

/* Shuffles work within each four lanes, so a vector takes two pairs from every four offsets. */
#define TWO(n) both_at(plane + offsets[n]), both_at(plane + offsets[(n) + 1])
#if SHOAL_LANES == 4
#define EVERY_OTHER_TWO(n) TWO(n)
#elif SHOAL_LANES == 8
#define EVERY_OTHER_TWO(n) TWO(n), TWO((n) + 4)
#else
#define EVERY_OTHER_TWO(n) TWO(n), TWO((n) + 4), TWO((n) + 8), TWO((n) + 12)
#endif

/* The cell at each lane's offset, and the next. One load for both halves the loads of a gather. */
SHOAL_FN pair load_pairs(const float *plane, const int32_t *offsets) {
#if SHOAL_LANES == 1
    return (pair){plane[*offsets], plane[*offsets + 1]};
#else
    typedef double doubles __attribute__((vector_size(sizeof(shoal_real))));
    const simd_floats low = (simd_floats)(doubles){EVERY_OTHER_TWO(0)};
    const simd_floats high = (simd_floats)(doubles){EVERY_OTHER_TWO(2)};
    return (pair){(shoal_real)SIMD(shuffle_ps)(low, high, 0x88),
                  (shoal_real)SIMD(shuffle_ps)(low, high, 0xDD)};
#endif
}

/* Cells of a plane, negated where another plane of the same layout, if there is one, is negative.
 * A plane one cell wide has no pairs to load, so its cells are doubled. */
SHOAL_FN pair load_taps(const float *plane, const float *signs, const int32_t *offsets,
                        bool narrow) {
    pair taps[2];
    for (int32_t n = 0; n < (signs ? 2 : 1); n++) {
        const float *from = n ? signs : plane;
        if (narrow) {
            float cells[SHOAL_LANES];
            for (int32_t lane = 0; lane < SHOAL_LANES; lane++)
                cells[lane] = from[offsets[lane]];
            taps[n] = (pair){shoal_load(cells), shoal_load(cells)};
        } else {
            taps[n] = load_pairs(from, offsets);
        }
    }
    if (!signs)
        return taps[0];
    const shoal_real zero = shoal_splat(0.0f);
    return (pair){shoal_select(shoal_less(taps[1].west, zero), -taps[0].west, taps[0].west),
                  shoal_select(shoal_less(taps[1].east, zero), -taps[0].east, taps[0].east)};
}

/* The plane is float32 with packed cells, as all of the library's own are. */
SHOAL_FN void filter(const shoal_view *plane, const float *signs, const axis *x, const axis *y,
                     int32_t count, float *restrict values) {
    const int32_t stride = (int32_t)(plane->y_stride / (ptrdiff_t)sizeof(float));
    const int32_t up = plane->height > 1 ? stride : 0;
    const float *data = plane->data;
    const bool narrow = plane->width == 1;
    int32_t offsets[SHOAL_BUNDLE];
    for (int32_t i = 0; i < count; i++)
        offsets[i] = y->cell[i] * stride + x->cell[i];
    for (int32_t i = 0; i < count; i += SHOAL_LANES) {
        const pair south = load_taps(data, signs, offsets + i, narrow);
        const pair north = load_taps(data + up, signs ? signs + up : NULL, offsets + i, narrow);
        const shoal_real part = shoal_load(x->part + i);
        shoal_store(values + i, lerp(lerp(south.west, south.east, part),
                                     lerp(north.west, north.east, part), shoal_load(y->part + i)));
    }
}

static void sample_plane(const shoal_view *plane, const axis *x, const axis *y, int32_t count,
                         float *restrict values) {
    filter(plane, NULL, x, y, count, values);
}

/* A bit for each point whose cells may be solid or, in the ocean model, next to one that is. */
static uint64_t near_solids(const shoal_sim *sim, const placement *at, int32_t count) {
    const int32_t east = sim->def.width > 1, north = sim->def.height > 1 ? sim->row_groups : 0;
    const uint32_t clear = 1u << SHOAL_KIND_DEEP | 1u << SHOAL_KIND_SURF;
    uint64_t points = 0;
    for (int32_t i = 0; i < count; i++) {
        const shoal_group *row = shoal_row_groups(sim, at->y.cell[i]);
        const shoal_group *left = row + (uint32_t)at->x.cell[i] / SHOAL_GROUP;
        const shoal_group *right = row + (uint32_t)(at->x.cell[i] + east) / SHOAL_GROUP;
        const uint32_t open = clear >> left->kind & clear >> right->kind &
                              clear >> left[north].kind & clear >> right[north].kind;
        points |= (uint64_t)(~open & 1) << i;
    }
    return points;
}

static inline float solid_along(const shoal_sim *sim, int32_t x, float part, int32_t y) {
    const bool west = shoal_is_solid(sim, x, y);
    const bool east = shoal_is_solid(sim, x + (sim->def.width > 1), y);
    return west == east ? (float)west : west ? 1 - part : part;
}

/* 1 on solid cells and 0 on water, filtered like a plane, at the given points; 0 at the rest. */
static void sample_solids(const shoal_sim *sim, const axis *x, const axis *y, uint64_t points,
                          shoal_column shares) {
    memset(shares, 0, sizeof(shoal_column));
    for (; points; points &= points - 1) {
        const int32_t i = __builtin_ctzll(points), row = y->cell[i];
        const float south = solid_along(sim, x->cell[i], x->part[i], row);
        const float north = solid_along(sim, x->cell[i], x->part[i], row + (sim->def.height > 1));
        shares[i] = south + y->part[i] * (north - south);
    }
}

/* NOLINTEND(clang-analyzer-core.Undefined*,clang-analyzer-core.uninitialized.*) */

#endif
