/* What the ground is made of: tiles in a pool; sand, grass, rock and concrete on a coast. */
#include "render/light.h"
#include "render/noise.h"

/* The share of a blurred sample that falls on the joints between tiles of size 1. */
static float joint_share(float place, float joint, float blur) {
    const float apart = fabsf(place - (float)round_down(place + 0.5f));
    const float width = greater(joint, blur);
    return lerp(saturate((0.5f * width - apart) / blur + 0.5f) * joint / width, joint,
                saturate(2 * blur - 1));
}

/* Square tiles of slightly different shades, on whichever side the surface faces. */
static vec tiled(vec point, vec normal, float blur, float size, float joint, vec tile, vec grout) {
    const bool wall = normal[Z] < 0.6f;
    const float u = (wall && fabsf(normal[X]) > fabsf(normal[Y]) ? point[Y] : point[X]) / size;
    const float v = (wall ? point[Z] : point[Y]) / size;
    blur = greater(blur / size, 1e-3f);
    const float shade = (random_at(round_down(u), round_down(v), 7) - 0.5f) * saturate(1 - blur);
    return mix(tile * (1 + 0.16f * shade), grout,
               saturate(joint_share(u, joint, blur) + joint_share(v, joint, blur)));
}

static material pool_material(const stage *set, vec point, float blur) {
    const vec normal = normal_of(ground_facet(&set->land, point));
    if (point[Z] > 0.15f) {
        const vec noise = texture_at(set->patterns, point, 1.9f, (vec){0.8f, 0.6f}, blur);
        const vec beyond = {fabsf(point[X]) - set->size[X] / 2, fabsf(point[Y]) - set->size[Y] / 2};
        const vec stone = greater(beyond[X], beyond[Y]) < 0.35f ? (vec){0.68f, 0.65f, 0.58f}
                                                                : (vec){0.5f, 0.4f, 0.3f};
        return (material){tiled(point, normal, blur, 0.6f, 0.018f, stone, 0.4f * stone) *
                              (1 + 0.13f * noise[Z]),
                          normal, 0};
    }
    const bool band = point[Z] > -0.14f && normal[Z] < 0.6f;
    const vec tile = band ? (vec){0.04f, 0.2f, 0.45f} : (vec){0.5f, 0.68f, 0.76f};
    return (material){tiled(point, normal, blur, band ? 0.1f : 0.2f, 0.06f, tile,
                            band ? grey(0.6f) : (vec){0.2f, 0.34f, 0.45f}),
                      normal, 0};
}

static material concrete(const stage *set, vec point, float blur, float stain) {
    const vec normal = normal_of(ground_facet(&set->land, point));
    const vec slab = (vec){0.44f, 0.42f, 0.38f} * (1 + 0.3f * stain);
    const vec colour = tiled(point, normal, blur, 4, 0.03f, slab, 0.5f * slab);
    return (material){
        mix((vec){0.06f, 0.07f, 0.04f}, colour, smoothstep(0.4f, 0.9f, point[Z] + stain)), normal,
        0};
}

static material coast_material(const stage *set, vec point, float blur) {
    const vec details = ground_details(&set->land, point);
    const float wide = greater(310, 60 * set->land.cell);
    const vec broad = texture_at(set->patterns, point, wide, (vec){0.6f, 0.8f}, blur);
    const vec fine = texture_at(set->patterns, point, 0.12f * wide, (vec){0.96f, -0.28f}, blur);
    if (details[W] > 0.02f)
        return concrete(set, point, blur, fine[Z]);
    const float height = point[Z], patch = broad[Z] + 0.55f * fine[Z];

    const float run_up = 0.12f + 0.42f * set->dials.swell_height;
    const float wetness = smoothstep(run_up * 1.15f, run_up * 0.8f, height + 0.2f * run_up * patch);
    vec colour = (vec){0.66f, 0.55f, 0.37f} * (1 + 0.07f * patch);
    colour *= lerp(1, lerp(0.55f, 0.9f, smoothstep(0, -0.9f, height)), wetness);
    float bumps = 0.025f;

    const float weed = smoothstep(0.2f, 0.36f, patch) * smoothstep(-1, -2.2f, height);
    colour = mix(colour, (vec){0.1f, 0.13f, 0.07f} * (0.6f + fine[W]), 0.8f * weed);

    const float grass =
        smoothstep(2.6f, 3.3f, height + 1.6f * patch + 0.8f * fine[Z]) * (1 - wetness);
    const float scrub =
        smoothstep(-0.1f, 0.15f, 0.6f * fine[Z] - broad[Z] + lesser(0.02f * height, 0.25f) - 0.15f);
    const vec green = mix((vec){0.15f, 0.19f, 0.06f} * (1 + 0.5f * fine[Z]),
                          (vec){0.04f, 0.09f, 0.025f} * (1.6f - 1.1f * fine[W]), scrub);
    colour = mix(colour, green, grass);
    bumps = lerp(bumps, 0.12f + 0.3f * scrub, grass);

    const float rock =
        smoothstep(0.3f, 0.45f,
                   level_length(details) + 0.15f * patch - 0.5f * grass * smoothstep(3, 8, height));
    const vec stone = (vec){0.27f, 0.24f, 0.2f} * (1.25f - 0.7f * fine[W]) * (1 - 0.55f * wetness);
    colour = mix(colour, stone, rock);
    bumps = lerp(bumps, 0.45f, rock);
    return (material){colour, normal_of(details + bumps * (fine + 0.4f * broad)),
                      wetness * (1 - rock)};
}

material ground_material(const stage *set, vec point, float blur) {
    return set->dials.setting == SETTING_POOL ? pool_material(set, point, blur)
                                              : coast_material(set, point, blur);
}
