/* Each shape is stated about its own centre, in radii, with x forward. */
#include "render/props.h"

#include <stddef.h>

#include "util/util.h"

static const vec white = {0.85f, 0.85f, 0.82f};

/* No shape reaches further from its centre. */
static const float reach = 3.2f;

/* The ray passes a sphere about the origin if this is positive. */
static float half_chord_squared(ray line, float radius) {
    const vec nearest = ray_at(line, -dot(line.from, line.along));
    return radius * radius - dot(nearest, nearest);
}

static bool hit_ball(ray line, prop_hit *hit) {
    static const vec panels[] = {{0.85f, 0.06f, 0.04f}, {0.9f, 0.6f, 0.03f}, {0.03f, 0.2f, 0.75f}};
    const float square = half_chord_squared(line, 1);
    const float distance = square > 0 ? -dot(line.from, line.along) - sqrtf(square) : -1;
    if (distance <= 0 || distance >= hit->distance)
        return false;
    const vec normal = ray_at(line, distance);
    const vec tilted = {0.8f * normal[X] - 0.6f * normal[Z], normal[Y],
                        0.6f * normal[X] + 0.8f * normal[Z]};
    const int32_t panel = clamp_index(round_down(3 + atan2f(tilted[Y], tilted[X]) * 3 / PI), 6);
    *hit = (prop_hit){distance, normal, panel % 2 || tilted[Z] > 0.97f ? white : panels[panel / 2]};
    return true;
}

/* A convex solid: the points whose dot product with each face's X, Y and Z is at most its W. */
static bool hit_solid(const vec *faces, size_t count, ray line, prop_hit *hit) {
    float enter = 0, leave = hit->distance;
    const vec *entered = NULL;
    for (const vec *face = faces; face < faces + count; face++) {
        const float closing = dot(*face, line.along), room = (*face)[W] - dot(*face, line.from);
        if (closing >= 0) {
            leave = lesser(leave, room / (closing + 1e-20f));
        } else if (room / closing > enter) {
            enter = room / closing;
            entered = face;
        }
    }
    if (!entered || enter >= leave)
        return false;
    *hit = (prop_hit){enter, unit(*entered * grey(1)), white};
    return true;
}

static bool hit_boat(ray line, prop_hit *hit) {
    static const vec hull[] = {
        {-0.07f, 0, 1, 0.5f},     {0, 0, -1, 0.5f},         {-1, 0, -0.1f, 2},
        {0, 1, -0.3f, 0.6f},      {0, -1, -0.3f, 0.6f},     {0.2f, 1, -0.4f, 0.64f},
        {0.2f, -1, -0.4f, 0.64f}, {0.55f, 1, -0.6f, 0.98f}, {0.55f, -1, -0.6f, 0.98f}};
    static const vec cabin[] = {{0, 0, 1, 1.15f},    {0, 0, -1, 0},       {-1, 0, 0, 0.7f},
                                {1, 0, 0.5f, 1.15f}, {0, 1, 0.1f, 0.56f}, {0, -1, 0.1f, 0.56f}};
    bool found = false;
    if (hit_solid(hull, COUNT(hull), line, hit)) {
        found = true;
        if (hit->normal[Z] > 0.9f)
            hit->colour = (vec){0.5f, 0.33f, 0.18f};
        else if (ray_at(line, hit->distance)[Z] < 0.3f)
            hit->colour = (vec){0.6f, 0.05f, 0.03f};
    }
    if (hit_solid(cabin, COUNT(cabin), line, hit)) {
        found = true;
        if (fabsf(ray_at(line, hit->distance)[Z] - 0.9f) < 0.13f)
            hit->colour = (vec){0.02f, 0.04f, 0.06f};
    }
    return found;
}

/* Turns about z by a heading's angle, or with a `way` of -1, back. */
static vec turned(vec a, vec heading, float way) {
    return (vec){a[X] * heading[X] - way * a[Y] * heading[Y],
                 a[Y] * heading[X] + way * a[X] * heading[Y], a[Z]};
}

bool props_trace(const props *all, ray line, prop_hit *hit) {
    bool found = false;
    for (const prop *each = all->items; each < all->items + all->count; each++) {
        const vec from = (line.from - each->centre) * (1 / each->radius);
        if (half_chord_squared((ray){from, line.along}, reach) <= 0)
            continue;
        const ray own = {turned(from, each->heading, -1), turned(line.along, each->heading, -1)};
        prop_hit near_hit = {.distance = hit->distance / each->radius};
        if (all->boats ? hit_boat(own, &near_hit) : hit_ball(own, &near_hit)) {
            *hit = (prop_hit){near_hit.distance * each->radius,
                              turned(near_hit.normal, each->heading, 1), near_hit.colour};
            found = true;
        }
    }
    return found;
}
