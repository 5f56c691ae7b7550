/* Looking the ground up, and hitting it with rays. Each cell is a bilinear patch. */
#include "render/ground.h"

/* A point's cell, as the index of its south-west corner, and its place in that cell. */
typedef struct spot {
    ptrdiff_t at;
    float east, north;
    bool inside;
} spot;

static spot locate(const ground *land, vec point) {
    const vec place = (point - land->corner) * (1 / land->cell);
    const int32_t x = round_down(place[X]), y = round_down(place[Y]);
    return (spot){(ptrdiff_t)y * land->width + x, place[X] - (float)x, place[Y] - (float)y,
                  x >= 0 && y >= 0 && x < land->width - 1 && y < land->height - 1};
}

float ground_height(const ground *land, vec point) {
    const spot cell = locate(land, point);
    if (!cell.inside)
        return land->outside;
    const float *south = land->heights + cell.at, *north = south + land->width;
    return lerp(lerp(south[0], south[1], cell.east), lerp(north[0], north[1], cell.east),
                cell.north);
}

vec ground_details(const ground *land, vec point) {
    const spot cell = locate(land, point);
    if (!cell.inside)
        return (vec){0, 0, land->outside};
    const vec *south = land->details + cell.at, *north = south + land->width;
    return mix(mix(south[0], south[1], cell.east), mix(north[0], north[1], cell.east), cell.north);
}

vec ground_facet(const ground *land, vec point) {
    const spot cell = locate(land, point);
    if (!cell.inside)
        return grey(0);
    const float *south = land->heights + cell.at, *north = south + land->width;
    return (vec){lerp(south[1] - south[0], north[1] - north[0], cell.north),
                 lerp(north[0] - south[0], north[1] - south[1], cell.east)} /
           land->cell;
}

/* In the rest of this file x and y are counted in cells from the corner. */

/* The ray's height over a patch is a quadratic in the distance. This gives its first root. */
static float hit_patch(const ground *land, int32_t x, int32_t y, vec from, vec along) {
    const float *south = land->heights + (ptrdiff_t)y * land->width + x;
    const float *north = south + land->width;
    const float east = south[1] - south[0], up = north[0] - south[0];
    const float twist = north[1] - north[0] - east, u = from[X] - (float)x, v = from[Y] - (float)y;
    const float a = -twist * along[X] * along[Y];
    const float b = along[Z] - (east + twist * v) * along[X] - (up + twist * u) * along[Y];
    const float c = from[Z] - (south[0] + east * u + up * v + twist * u * v);
    if (c <= 0)
        return 0;
    const float square = b * b - 4 * a * c;
    const float below = square >= 0 ? sqrtf(square) - b : 0;
    return below > 0 ? 2 * c / below : NO_HIT;
}

/* Walks the squares that the ray crosses, in as large a size as it clears. The cell is kept in
 * integers, so rounding can never stall the walk. */
static float walk(const ground *land, ray line, vec inverse, float distance, float limit) {
    const int32_t east = line.along[X] > 0, north = line.along[Y] > 0;
    vec here = ray_at(line, distance);
    int32_t x = clamp_index(round_down(here[X]), land->width - 1);
    int32_t y = clamp_index(round_down(here[Y]), land->height - 1);
    for (int32_t level = land->levels > 1;;) {
        const int32_t i = x >> level, j = y >> level, side = 1 << level;
        const float leave_x = ((float)((i + east) * side) - line.from[X]) * inverse[X];
        const float leave_y = ((float)((j + north) * side) - line.from[Y]) * inverse[Y];
        const float leave = lesser(lesser(leave_x, leave_y), limit);
        const float top = land->tops[level][j * ground_squares(land->width, level) + i];
        const bool clears = lesser(here[Z], line.from[Z] + line.along[Z] * leave) > top;
        if (!clears && level > 0) {
            level--;
            continue;
        }
        const float hit = clears ? NO_HIT : distance + hit_patch(land, x, y, here, line.along);
        if (hit <= leave)
            return hit;
        distance = leave;
        here = ray_at(line, distance);
        x = i * side + (leave_x < leave_y ? (east ? side : -1)
                                          : clamp_index(round_down(here[X]) - i * side, side));
        y = j * side + (leave_x < leave_y ? clamp_index(round_down(here[Y]) - j * side, side)
                                          : (north ? side : -1));
        if (distance >= limit || x < 0 || y < 0 || x >= land->width - 1 || y >= land->height - 1)
            return NO_HIT;
        const bool new_parent = (x >> level) / 2 != i / 2 || (y >> level) / 2 != j / 2;
        level += new_parent && level + 1 < land->levels;
    }
}

float ground_trace(const ground *land, ray line, float limit) {
    const vec per_cell = {1 / land->cell, 1 / land->cell, 1};
    ray cells = {(line.from - land->corner) * per_cell, line.along * per_cell};
    const vec far_corner = {(float)land->width - 1, (float)land->height - 1,
                            land->tops[land->levels - 1][0] + 1e-3f};
    const vec near_corner = {0, 0, -1e7f};
    vec inverse = grey(0);
    float enter = 0, leave = limit;
    for (int32_t axis = X; axis <= Z; axis++) {
        if (fabsf(cells.along[axis]) < 1e-20f)
            cells.along[axis] = 1e-20f;
        inverse[axis] = 1 / cells.along[axis];
        const float a = (near_corner[axis] - cells.from[axis]) * inverse[axis];
        const float b = (far_corner[axis] - cells.from[axis]) * inverse[axis];
        enter = greater(enter, lesser(a, b));
        leave = lesser(leave, greater(a, b));
    }
    const float beyond = (land->outside - line.from[Z]) * inverse[Z];
    if (line.along[Z] < 0 && beyond > 0 && beyond < limit &&
        !locate(land, ray_at(line, beyond)).inside)
        return lesser(beyond, enter < leave ? walk(land, cells, inverse, enter, leave) : NO_HIT);
    return enter < leave ? walk(land, cells, inverse, enter, leave) : NO_HIT;
}
