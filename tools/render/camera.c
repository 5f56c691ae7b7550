/* Where the camera and the sun stand. */
#include <string.h>

#include "render/stage.h"
#include "util/util.h"

static vec direction_of(float azimuth, float elevation) {
    const float level = cosf(elevation * DEGREE);
    return (vec){level * cosf(azimuth * DEGREE), level * sinf(azimuth * DEGREE),
                 sinf(elevation * DEGREE)};
}

static viewpoint in_scene_units(const stage *set, vec from, vec at, float fov) {
    viewpoint view = {.fov = fov};
    for (int32_t axis = X; axis <= Z; axis++) {
        view.from[axis] = set->centre[axis] + (double)from[axis] * set->dials.scale;
        view.at[axis] = set->centre[axis] + (double)at[axis] * set->dials.scale;
    }
    return view;
}

/* How much open water lies behind a point, up to a limit. */
static float fetch_of(const stage *set, vec point, vec inshore, float limit) {
    enum {
        STEPS = 24
    };
    int32_t steps = 0;
    while (steps < STEPS &&
           ground_height(&set->land, point - inshore * (limit * (float)steps / STEPS)) < 0)
        steps++;
    return limit * (float)steps / STEPS;
}

/* The shore that the swell meets with the most water behind it, and of those the nearest to the
 * middle; or with no shore, the middle. The range shrinks to suit a small lake. */
static vec find_shore(const stage *set, vec inshore, float *range) {
    enum {
        POINTS = 128
    };
    const float step = 1.5f * greater(set->size[X], set->size[Y]) / POINTS;
    vec best = grey(0);
    float best_score = -NO_HIT, best_fetch = *range;
    for (int32_t y = 0; y < POINTS; y++)
        for (int32_t x = 0; x < POINTS; x++) {
            const vec point = set->size * (vec){(float)x / POINTS - 0.5f, (float)y / POINTS - 0.5f};
            if (ground_height(&set->land, point) >= 0 ||
                ground_height(&set->land, point + step * inshore) < 0)
                continue;
            const float fetch = fetch_of(set, point, inshore, *range);
            const float score = fetch / *range - level_length(point) / level_length(set->size);
            if (score > best_score) {
                best = point;
                best_score = score;
                best_fetch = fetch;
            }
        }
    *range = clamp(1.5f * best_fetch, 0.2f * *range, *range);
    return best;
}

/* How far back from a point a camera must stand to see the scene's four corners. */
static float range_to_fit(const stage *set, vec at, vec back, float aspect) {
    const vec right = unit(cross((vec){0, 0, 1}, back)), up = cross(back, right);
    float range = 0;
    for (int32_t i = 0; i < 4; i++) {
        const vec corner = set->size * (vec){i & 1 ? 0.54f : -0.54f, i & 2 ? 0.54f : -0.54f} - at;
        const float aside = greater(fabsf(dot(corner, right)), aspect * fabsf(dot(corner, up)));
        range = greater(range, dot(corner, back) + aside / tanf(DEFAULT_FOV * DEGREE / 2));
    }
    return range;
}

/* Climbs round a point until no hill is near the line of sight. */
static viewpoint with_clear_sight(const stage *set, vec at, float range, float azimuth,
                                  float elevation) {
    at[Z] = greater(ground_height(&set->land, at), 0);
    const vec over = at + (vec){0, 0, 1e-3f * range};
    while (elevation < 60 &&
           ground_trace(&set->land, (ray){over, direction_of(azimuth, 0.4f * elevation)}, range) <
               NO_HIT)
        elevation += 4;
    vec from = at + range * direction_of(azimuth, elevation);
    from[Z] = greater(from[Z], ground_height(&set->land, from) + 0.15f * range);
    return in_scene_units(set, from, at, DEFAULT_FOV);
}

/* Surf is worth a close look, along the shore from over the sea. A pool, a simulation or a map too
 * coarse for surf is seen nearly whole. */
static viewpoint auto_view(const stage *set, float aspect) {
    const float swell = set->dials.swell_direction;
    const bool pool = set->dials.setting == SETTING_POOL;
    if (!pool && !scene_makes_waves(set->script) && set->land.cell < 8) {
        float range = lesser(0.45f * level_length(set->size), 230);
        const vec inshore = direction_of(swell, 0), shore = find_shore(set, inshore, &range);
        return with_clear_sight(set, shore - 0.1f * range * inshore, range, swell + 240, 14);
    }
    const float azimuth = !pool ? swell + 210 : set->size[X] < set->size[Y] ? -12 : -102;
    const float elevation = pool ? 33 : 24;
    const vec at = 0.1f * lesser(set->size[X], set->size[Y]) * direction_of(azimuth, 0);
    const float range = range_to_fit(set, at, direction_of(azimuth, elevation), aspect);
    return with_clear_sight(set, at, range * (pool ? 0.85f : 0.55f), azimuth, elevation);
}

static viewpoint top_view(const stage *set, float aspect) {
    const float fov = 30, across = 1.04f * greater(set->size[X], set->size[Y] * aspect);
    const float height = across / (2 * tanf(fov / 2 * DEGREE));
    return in_scene_units(set, (vec){0, 0, height + greater(ground_height(&set->land, grey(0)), 0)},
                          grey(0), fov);
}

bool stage_find_view(const stage *set, const char *name, float aspect, viewpoint *found,
                     shoal_error *error) {
    const viewpoint *views = set->dials.views.items;
    shoal_error known = {{0}};
    for (int32_t i = 0; i < set->dials.views.count; i++) {
        if (!name || strcmp(name, views[i].name) == 0) {
            *found = views[i];
            return true;
        }
        explain(&known, "%s%s, ", known.message, views[i].name);
    }
    if (name && strcmp(name, "auto") != 0 && strcmp(name, "top") != 0)
        return fail(error, "--view is \"%s\"; use %sauto or top", name, known.message);
    *found = name && strcmp(name, "top") == 0 ? top_view(set, aspect) : auto_view(set, aspect);
    return true;
}

static void place_sun(stage *set) {
    look *dials = &set->dials;
    /* Ahead and to one side, so that the water glitters without glaring. */
    if (isnan(dials->sun_azimuth))
        dials->sun_azimuth = atan2f(set->eye.right[Y], set->eye.right[X]) / DEGREE + 90 + 42;
    set->sun = direction_of(dials->sun_azimuth, dials->sun_elevation);
    set->sunk_sun =
        direction_of(dials->sun_azimuth, acosf(level_length(set->sun) / 1.333f) / DEGREE);
    /* A low sun crosses more air, which takes out blue first. */
    const float air = 1 / (set->sun[Z] + 0.06f);
    set->sunlight =
        (1.55f + 0.14f * air) * (vec){expf(-0.04f * air), expf(-0.085f * air), expf(-0.17f * air)};
    ground_cast_shadows(&set->land, set->sun);
}

bool stage_set_view(stage *set, const viewpoint *view, shoal_error *error) {
    vec from = grey(0), toward = grey(0);
    for (int32_t axis = X; axis <= Z; axis++) {
        from[axis] = (float)((view->from[axis] - set->centre[axis]) / set->dials.scale);
        toward[axis] = (float)((view->at[axis] - view->from[axis]) / set->dials.scale);
    }
    const float range = sqrtf(dot(toward, toward));
    if (!(range > 1e-6f && range < 1e9f && dot(from, from) < 1e18f))
        return fail(error,
                    "the camera is at %g,%g,%g and looks at %g,%g,%g; "
                    "use two different points near the scene",
                    view->from[X], view->from[Y], view->from[Z], view->at[X], view->at[Y],
                    view->at[Z]);
    const float floor = greater(ground_height(&set->land, from), 0);
    if (from[Z] <= floor)
        return fail(error, "the camera, at height %g, is under the %s; raise it above %g",
                    view->from[Z], floor > 0 ? "ground" : "water",
                    set->centre[Z] + (double)floor * set->dials.scale);
    const vec forward = toward / range;
    /* Looking straight down, north is up. */
    const vec right =
        level_length(forward) < 1e-5f ? (vec){1} : unit(cross(forward, (vec){0, 0, 1}));
    const float half_width = tanf(view->fov / 2 * DEGREE);
    set->eye =
        (camera){from, forward, right * half_width, cross(right, forward) * half_width, range};
    place_sun(set);
    return true;
}
