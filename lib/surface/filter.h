/* Bilinear sampling of a plane at a bundle of points, with taps clamped to its edges. These are
 * plain loops that compilers vectorise; only sample_kernel.c includes them. */
#ifndef SHOAL_SURFACE_FILTER_H
#define SHOAL_SURFACE_FILTER_H

#include "surface/kernels.h"

#include "sim/state.h"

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

/* The four cells round each point, as west and east in turn. */
typedef struct corners {
    _Alignas(64) float south[SHOAL_BUNDLE][2], north[SHOAL_BUNDLE][2];
} corners;

static void fetch_corners(const shoal_view *plane, const axis *x, const axis *y, int32_t count,
                          corners *restrict taps) {
    const char *data = plane->data;
    const ptrdiff_t row = plane->y_stride, cell = plane->x_stride;
    const ptrdiff_t east = plane->width > 1 ? cell : 0, north = plane->height > 1 ? row : 0;
    if (east == sizeof(float)) {
        for (int32_t i = 0; i < count; i++) {
            const char *first = data + y->cell[i] * row + x->cell[i] * east;
            memcpy(taps->south[i], first, sizeof taps->south[i]);
            memcpy(taps->north[i], first + north, sizeof taps->north[i]);
        }
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        const char *first = data + y->cell[i] * row + x->cell[i] * cell;
        for (int32_t side = 0; side < 2; side++) {
            memcpy(&taps->south[i][side], first + side * east, sizeof(float));
            memcpy(&taps->north[i][side], first + side * east + north, sizeof(float));
        }
    }
}

static void blend_corners(const corners *taps, const axis *x, const axis *y, int32_t count,
                          float *restrict values) {
    for (int32_t i = 0; i < count; i++) {
        const float south =
            taps->south[i][0] + x->part[i] * (taps->south[i][1] - taps->south[i][0]);
        const float north =
            taps->north[i][0] + x->part[i] * (taps->north[i][1] - taps->north[i][0]);
        values[i] = south + y->part[i] * (north - south);
    }
}

static void sample_plane(const shoal_view *plane, const axis *x, const axis *y, int32_t count,
                         float *restrict values) {
    corners taps;
    fetch_corners(plane, x, y, count, &taps);
    blend_corners(&taps, x, y, count, values);
}

/* Whether any point's cells are solid or, in the ocean model, next to one that is. It may say so
 * when none is. */
static bool near_solids(const shoal_sim *sim, const placement *at, int32_t count) {
    const int32_t east = sim->def.width > 1, north = sim->def.height > 1 ? sim->row_groups : 0;
    uint32_t kinds = 0;
    for (int32_t i = 0; i < count; i++) {
        const shoal_group *row = shoal_row_groups(sim, at->y.cell[i]);
        const shoal_group *left = row + (uint32_t)at->x.cell[i] / SHOAL_GROUP;
        const shoal_group *right = row + (uint32_t)(at->x.cell[i] + east) / SHOAL_GROUP;
        kinds |=
            1u << left->kind | 1u << right->kind | 1u << left[north].kind | 1u << right[north].kind;
    }
    return kinds & ~(1u << SHOAL_KIND_DEEP | 1u << SHOAL_KIND_SURF);
}

/* 1 on solid cells and 0 on water, filtered like a plane. */
static void sample_solids(const shoal_sim *sim, const axis *x, const axis *y, int32_t count,
                          float *restrict shares) {
    const int32_t east = sim->def.width > 1, north = sim->def.height > 1;
    corners taps;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t side = 0; side < 2; side++) {
            const int32_t column = x->cell[i] + side * east;
            taps.south[i][side] = shoal_is_solid(sim, column, y->cell[i]);
            taps.north[i][side] = shoal_is_solid(sim, column, y->cell[i] + north);
        }
    }
    blend_corners(&taps, x, y, count, shares);
}

#endif
