#include "coast/reference.h"

#include <math.h>
#include <stdlib.h>

/* An error may be this share of the distance plus a few cells: four float32 roundings. */
#define ROUNDING (4 * 0x1p-24)
#define CELLS 4

typedef struct point {
    double x, y;
} point;

typedef struct segment {
    point a, b;
    bool raises_waves;
} segment;

typedef struct reference {
    shoal_coast_info info;
    const float *heights;
    float *radii;
    segment *segments;
    int32_t segment_count, masses, islets;
} reference;

/* Above sea level; off the map, as at its border. */
static double level(const reference *map, int32_t x, int32_t y) {
    x = x < map->info.width ? x : x - 1;
    y = y < map->info.height ? y : y - 1;
    return map->heights[y * map->info.width + x] - map->info.sea_level;
}

/* For land texels that are neighbours, diagonal or not. */
static bool joined(const reference *map, int32_t x, int32_t y, int32_t i, int32_t j) {
    const double beside = level(map, i, y), other = level(map, x, j);
    return beside > 0 || other > 0 || (level(map, x, y) + level(map, i, j)) + (beside + other) > 0;
}

static void flood(reference *map, int32_t *queue, int32_t start) {
    const int32_t width = map->info.width;
    int32_t count = 0;
    queue[count++] = start;
    map->radii[start] = -1;
    for (int32_t next = 0; next < count; next++) {
        const int32_t x = queue[next] % width, y = queue[next] / width;
        for (int32_t k = 0; k < 9; k++) {
            const int32_t i = x + k % 3 - 1, j = y + k / 3 - 1;
            if (i < 0 || j < 0 || i >= width || j >= map->info.height || level(map, i, j) <= 0 ||
                map->radii[j * width + i] != 0 || !joined(map, x, y, i, j))
                continue;
            map->radii[j * width + i] = -1;
            queue[count++] = j * width + i;
        }
    }
    const float radius = (float)sqrt(count * map->info.cell_x * map->info.cell_y / acos(-1));
    for (int32_t i = 0; i < count; i++)
        map->radii[queue[i]] = radius;
    map->masses++;
    map->islets += radius < map->info.min_radius;
}

/* Walks round the cell. Each segment starts where the walk steps ashore. */
static void trace_cell(reference *map, int32_t x, int32_t y) {
    const int32_t xs[5] = {x, x + 1, x + 1, x, x}, ys[5] = {y, y, y + 1, y + 1, y};
    point crossings[4];
    int32_t ashore[4], count = 0;
    for (int32_t k = 0; k < 4; k++) {
        const double from = level(map, xs[k], ys[k]), to = level(map, xs[k + 1], ys[k + 1]);
        if ((from > 0) == (to > 0))
            continue;
        const double t = from / (from - to);
        crossings[count] = (point){(xs[k] + t * (xs[k + 1] - xs[k])) * map->info.cell_x,
                                   (ys[k] + t * (ys[k + 1] - ys[k])) * map->info.cell_y};
        ashore[count++] = to > 0 ? k + 1 : 0;
    }
    const double centre = (level(map, x, y) + level(map, x + 1, y + 1)) +
                          (level(map, x + 1, y) + level(map, x, y + 1));
    for (int32_t k = 0; k < count; k++) {
        if (!ashore[k])
            continue;
        const int32_t i = xs[ashore[k]] % map->info.width, j = ys[ashore[k]] % map->info.height;
        map->segments[map->segment_count++] =
            (segment){crossings[k], crossings[(k + (centre > 0 ? count - 1 : 1)) % count],
                      map->radii[j * map->info.width + i] >= map->info.min_radius};
    }
}

static reference reference_of(const shoal_coast *coast) {
    reference map = {.info = info_of(coast),
                     .heights = shoal_coast_view(coast, SHOAL_COAST_HEIGHT).data};
    const int32_t width = map.info.width, height = map.info.height;
    map.radii = new_plane(width, height);
    map.segments = calloc((size_t)width * (size_t)height, 2 * sizeof *map.segments);
    int32_t *queue = calloc((size_t)width * (size_t)height, sizeof *queue);
    if (!map.segments || !queue)
        abort();
    for (int32_t i = 0; i < width * height; i++)
        if (map.heights[i] > map.info.sea_level && map.radii[i] == 0)
            flood(&map, queue, i);
    free(queue);
    for (int32_t y = 0; y == 0 || y < height - 1; y++)
        for (int32_t x = 0; x == 0 || x < width - 1; x++)
            trace_cell(&map, x, y);
    return map;
}

static double distance_to_shore(const reference *map, point p, bool waves_only) {
    double best = (double)SHOAL_NO_SHORE * SHOAL_NO_SHORE;
    for (const segment *s = map->segments; s < map->segments + map->segment_count; s++) {
        if (waves_only && !s->raises_waves)
            continue;
        const point along = {s->b.x - s->a.x, s->b.y - s->a.y}, to = {p.x - s->a.x, p.y - s->a.y};
        const double dot = along.x * to.x + along.y * to.y;
        const double square = along.x * along.x + along.y * along.y;
        const double t = dot <= 0 ? 0 : dot >= square ? 1 : dot / square;
        const point gap = {to.x - t * along.x, to.y - t * along.y};
        best = gap.x * gap.x + gap.y * gap.y < best ? gap.x * gap.x + gap.y * gap.y : best;
    }
    return sqrt(best);
}

/* What is wrong with a distance field and the direction after it, at one texel; or NULL. Shores can
 * be equally near, so a direction is right if it leads to the shore. */
static const char *fault_at(const reference *map, const shoal_coast *coast, shoal_coast_field field,
                            int32_t x, int32_t y) {
    const bool waves_only = field == SHOAL_COAST_WAVE_DISTANCE;
    const point p = {x * map->info.cell_x, y * map->info.cell_y};
    const double expected = distance_to_shore(map, p, waves_only);
    const double allowed = ROUNDING * (expected + CELLS * fmax(map->info.cell_x, map->info.cell_y));
    const double distance = field_at(coast, field, x, y);
    const point way = {field_at(coast, field + 1, x, y), field_at(coast, field + 2, x, y)};
    const float radius = map->radii[y * map->info.width + x];
    const bool land = radius > 0 && (!waves_only || radius >= map->info.min_radius);
    if (!(fabs(fabs(distance) - expected) <= allowed))
        return "the distance is off";
    if ((distance < 0) != land || (signbit(distance) != 0) != land)
        return "the sign is wrong";
    if (expected == SHOAL_NO_SHORE)
        return way.x == 0 && way.y == 0 ? NULL : "there is a direction but no shore";
    if (!(fabs(hypot(way.x, way.y) - 1) <= ROUNDING))
        return "the direction is not a unit vector";
    const point landing = {p.x + expected * way.x, p.y + expected * way.y};
    return distance_to_shore(map, landing, waves_only) <= 2 * allowed ? NULL
                                                                      : "the direction misses";
}

void assert_matches_brute_force(const shoal_coast_def *def, int32_t step, int32_t label) {
    shoal_coast *coast = baked(def, NULL);
    const reference map = reference_of(coast);
    const shoal_coast_info *info = &map.info;
    if (info->land_masses != map.masses || info->islets != map.islets ||
        info->segments != map.segment_count)
        ck_abort_msg("case %d: %d masses, %d islets and %d segments, not %d, %d and %d", label,
                     info->land_masses, info->islets, info->segments, map.masses, map.islets,
                     map.segment_count);
    for (int32_t i = 0; i < info->width * info->height; i += step) {
        const int32_t x = i % info->width, y = i / info->width;
        const char *fault = fault_at(&map, coast, SHOAL_COAST_DISTANCE, x, y);
        const char *wave_fault = fault_at(&map, coast, SHOAL_COAST_WAVE_DISTANCE, x, y);
        const float radius = field_at(coast, SHOAL_COAST_RADIUS, x, y);
        if (!(fabsf(radius - map.radii[i]) <= ROUNDING * map.radii[i]))
            fault = "the radius is off";
        if (fault || wave_fault)
            ck_abort_msg("case %d, %dx%d, texel (%d, %d): %s%s", label, info->width, info->height,
                         x, y, fault ? "" : "for waves, ", fault ? fault : wave_fault);
    }
    free(map.radii);
    free(map.segments);
    shoal_coast_destroy(coast);
}
