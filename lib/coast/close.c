/* Texels on the shoreline, or all but on it. Their nearest shore is in the four cells round them,
 * and is measured here from the texel outward, so that even the least distance keeps its digits. */
#include <float.h>
#include <math.h>

#include "coast/shoreline.h"
#include "core/view.h"

typedef struct offset {
    double x, y;
} offset;

static double square(offset v) {
    return v.x * v.x + v.y * v.y;
}

/* The point of a segment that is nearest to the origin. */
static offset nearest_on(offset a, offset b) {
    const offset along = {b.x - a.x, b.y - a.y};
    if (a.x * along.x + a.y * along.y >= 0)
        return a;
    if (b.x * along.x + b.y * along.y <= 0)
        return b;
    const double across = (a.x * b.y - a.y * b.x) / square(along);
    return (offset){across * along.y, -across * along.x};
}

static offset crossing(const float heights[4], float sea_level, int32_t edge, offset cell) {
    static const int32_t corners[4][2] = {{0, 1}, {2, 3}, {0, 2}, {1, 3}};
    const double start = heights[corners[edge][0]], end = heights[corners[edge][1]];
    const double share = (sea_level - start) / (end - start), far = edge & 1;
    return edge < 2 ? (offset){share * cell.x, far * cell.y}
                    : (offset){far * cell.x, share * cell.y};
}

/* The cell toward (step_x, step_y) is mirrored, so that the texel is its corner 0. Past the border
 * the terrain is taken to carry straight on, which adds no nearer shore. */
static offset search_cell(const bake_job *job, land_mask land, int32_t x, int32_t y, int32_t step_x,
                          int32_t step_y, offset best) {
    float heights[4];
    uint32_t corners = 0;
    for (int32_t corner = 0; corner < 4; corner++) {
        const int32_t i = shoal_greater(0, shoal_lesser(x + corner % 2 * step_x, job->width - 1));
        const int32_t j = shoal_greater(0, shoal_lesser(y + corner / 2 * step_y, job->height - 1));
        heights[corner] = job->heights[(ptrdiff_t)j * job->width + i];
        corners |= (uint32_t)mask_at(land, i, j) << corner;
    }
    const offset cell = {step_x * job->coast->info.cell_x, step_y * job->coast->info.cell_y};
    /* Opposite patterns differ only for saddles. */
    const bool joined = saddle_is_land(heights, job->sea_level);
    const cell_shape *shape = shape_of_cell(joined ? corners ^ 15 : corners);
    for (int32_t k = 0; k < shape->count; k++) {
        const offset found =
            nearest_on(crossing(heights, job->sea_level, shape->edges[k][0], cell),
                       crossing(heights, job->sea_level, shape->edges[k][1], cell));
        best = square(found) < square(best) ? found : best;
    }
    return best;
}

/* How far a texel of this land stands above the sea; 0 for any other, and off the map. */
static double rise(const bake_job *job, land_mask land, int32_t x, int32_t y) {
    if (x < 0 || y < 0 || x >= job->width || y >= job->height || !mask_at(land, x, y))
        return 0;
    return (double)job->heights[(ptrdiff_t)y * job->width + x] - job->sea_level;
}

/* Up the land beside a texel, or zero if there is none. Between equal banks, east and then north.
 */
static offset toward_land(const bake_job *job, land_mask land, int32_t x, int32_t y) {
    const double east = rise(job, land, x + 1, y), north = rise(job, land, x, y + 1);
    const offset uphill = {(east - rise(job, land, x - 1, y)) / job->coast->info.cell_x,
                           (north - rise(job, land, x, y - 1)) / job->coast->info.cell_y};
    if (square(uphill) > 0)
        return uphill;
    return east > 0 ? (offset){1, 0} : (offset){0, north};
}

void shoal_measure_close(const bake_job *job, land_mask land, int32_t x, int32_t y,
                         float found[3]) {
    offset way = {0, 0};
    if (job->heights[(ptrdiff_t)y * job->width + x] == job->sea_level)
        way = toward_land(job, land, x, y);
    const bool on_shoreline = square(way) > 0;
    if (!on_shoreline) {
        way = (offset){SHOAL_NO_SHORE, 0};
        for (int32_t cell = 0; cell < 4; cell++)
            way = search_cell(job, land, x, y, cell % 2 ? -1 : 1, cell / 2 ? -1 : 1, way);
    }
    const double length = sqrt(square(way));
    /* Off the shoreline the distance never rounds to zero, so its sign always tells land from sea.
     */
    const float distance = on_shoreline ? 0.0f : fmaxf((float)length, FLT_MIN);
    found[0] = mask_at(land, x, y) ? -distance : distance;
    found[1] = (float)(way.x / length);
    found[2] = (float)(way.y / length);
}
