#include "render/water.h"

static vec slope_of(const shoal_sample *sample) {
    return (vec){sample->normal[X], sample->normal[Y]} * (-1 / greater(sample->normal[Z], 0.2f));
}

/* A surf zone is never clean between breakers. Crests whiten from an index of 0.6, which a flat
 * shelf does not reach. */
static float spent_foam(const stage *set, const shoal_sample *sample) {
    return 0.24f * lesser(set->dials.shore_foam, 2) * smoothstep(0.6f, 1, sample->breaking);
}

static void add_sea(const stage *set, const vec *points, int32_t count, water_point *found) {
    shoal_point places[BATCH] = {0};
    shoal_sample samples[BATCH];
    for (int32_t i = 0; i < count; i++)
        places[i] = (shoal_point){points[i][X], points[i][Y]};
    if (shoal_surface_query(set->sea, set->sea_time, places, count, samples, NULL) != SHOAL_OK)
        return;
    for (int32_t i = 0; i < count; i++)
        found[i] = (water_point){.slope = slope_of(&samples[i]),
                                 .drift = {samples[i].displacement[X], samples[i].displacement[Y]},
                                 .height = samples[i].displacement[Z],
                                 .foam = greater(samples[i].foam, spent_foam(set, &samples[i]))};
}

/* At sea, the simulation's waves fade out before its edge, which would otherwise be a step. */
static float inside_share(const stage *set, vec point) {
    if (set->dials.setting == SETTING_POOL)
        return 1;
    const vec half = 0.5f * set->size;
    const float fade = 0.15f * lesser(half[X], half[Y]);
    return smoothstep(0, fade, half[X] - fabsf(point[X])) *
           smoothstep(0, fade, half[Y] - fabsf(point[Y]));
}

static void add_ripples(const stage *set, const vec *points, int32_t count, water_point *found) {
    const look *dials = &set->dials;
    shoal_point places[BATCH] = {0};
    shoal_sample samples[BATCH];
    for (int32_t i = 0; i < count; i++)
        places[i] = (shoal_point){set->centre[X] + (double)points[i][X] * dials->scale,
                                  set->centre[Y] + (double)points[i][Y] * dials->scale};
    if (shoal_surface_query(set->ripples, set->time, places, count, samples, NULL) != SHOAL_OK)
        return;
    for (int32_t i = 0; i < count; i++) {
        const float share = inside_share(set, points[i]), gain = share * set->ripple_height;
        const float height = samples[i].displacement[Z] * gain / dials->scale;
        const vec slope = slope_of(&samples[i]) * gain;
        /* The height alone would mask a ripple out just where it is steepest, so the rise over the
         * next two cells counts too. */
        const float size = fabsf(height) + 2 * set->land.cell * level_length(slope);
        const float mask = saturate(size * set->ripple_normal * dials->ripple_mask);
        found[i].ripple_slope = slope * (set->ripple_normal * mask);
        found[i].height += height;
        found[i].foam = greater(found[i].foam, share * samples[i].foam);
    }
}

void water_query(const stage *set, const vec *points, int32_t count, water_point *found) {
    for (int32_t i = 0; i < count; i++)
        found[i] = (water_point){0};
    if (set->sea)
        add_sea(set, points, count, found);
    if (set->ripples)
        add_ripples(set, points, count, found);
}

/* One ray's search. A gap is the ray's height over the water. */
typedef struct search {
    int32_t ray, tries;
    float at, end;
    float above, above_gap; /* the last place that was over the water */
    float below, below_gap; /* the first that was under it; below_gap is 0 until there is one */
} search;

/* Only the part of a ray within the waves' reach needs searching. */
static bool begin_search(const stage *set, ray line, float limit, search *hunt) {
    const float horizon = 3000 * greater(line.from[Z], set->reach);
    const float per_rise = 1 / (line.along[Z] == 0 ? 1e-20f : line.along[Z]);
    const float top = (set->reach - line.from[Z]) * per_rise;
    const float bottom = (-set->reach - line.from[Z]) * per_rise;
    hunt->at = hunt->above = greater(lesser(top, bottom), 0);
    hunt->end = lesser(lesser(greater(top, bottom), limit), horizon);
    hunt->above_gap = set->reach;
    return hunt->at < hunt->end;
}

/* Steps on by as much as a steep wave allows until the ray is under water, and then closes in by
 * false position. Says whether there is more to do. */
static bool go_on(search *hunt, ray line, float spread, water_hit *hit) {
    enum {
        MOST_TRIES = 4
    };
    const float steep = 0.3f, gap = ray_at(line, hunt->at)[Z] - hit->water.height;
    const bool closing = gap < 0 || hunt->below_gap < 0;
    const float close_enough = spread * hunt->at * (hunt->at < hunt->end ? 0.25f : 0);
    if (fabsf(gap) <= close_enough || (closing && hunt->tries++ == MOST_TRIES)) {
        hit->distance = hunt->at;
        return false;
    }
    *(gap < 0 ? &hunt->below : &hunt->above) = hunt->at;
    *(gap < 0 ? &hunt->below_gap : &hunt->above_gap) = gap;
    if (closing) {
        hunt->at =
            lerp(hunt->above, hunt->below, hunt->above_gap / (hunt->above_gap - hunt->below_gap));
        return true;
    }
    const float safe = gap / (fabsf(line.along[Z]) + steep * level_length(line.along));
    hunt->at = lesser(hunt->at + greater(safe, 0.015f * hunt->at + 1e-3f), hunt->end);
    return hunt->above < hunt->end;
}

void water_trace(const stage *set, const ray *rays, const float *limits, int32_t count,
                 float spread, water_hit *hits) {
    search hunts[BATCH];
    int32_t live = 0;
    for (int32_t i = 0; i < count; i++) {
        hits[i] = (water_hit){.distance = NO_HIT};
        hunts[live] = (search){.ray = i};
        live += begin_search(set, rays[i], limits[i], &hunts[live]);
    }
    while (live > 0) {
        vec points[BATCH];
        water_point found[BATCH];
        for (int32_t i = 0; i < live; i++)
            points[i] = ray_at(rays[hunts[i].ray], hunts[i].at);
        water_query(set, points, live, found);
        int32_t left = 0;
        for (int32_t i = 0; i < live; i++) {
            const int32_t which = hunts[i].ray;
            hits[which].water = found[i];
            if (go_on(&hunts[i], rays[which], spread, &hits[which]))
                hunts[left++] = hunts[i];
        }
        live = left;
    }
}
