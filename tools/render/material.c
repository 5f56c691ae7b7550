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
                                                                : (vec){0.42f, 0.32f, 0.23f};
        return (material){tiled(point, normal, blur, 0.6f, 0.018f, stone, 0.4f * stone) *
                              (1 + 0.13f * noise[Z]),
                          normal, 0};
    }
    const bool band = point[Z] > -0.14f && normal[Z] < 0.6f;
    const vec tile = band ? (vec){0.04f, 0.2f, 0.45f} : (vec){0.3f, 0.5f, 0.62f};
    return (material){tiled(point, normal, blur, band ? 0.1f : 0.2f, 0.06f, tile,
                            band ? grey(0.6f) : (vec){0.1f, 0.22f, 0.34f}),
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

/* The noise that a coast's materials share at one point. */
typedef struct site {
    vec point, slope;
    vec broad, fine; /* as paint_patterns has them */
    float patch;     /* the two noises in one */
    float size;      /* of the broad one's tile */
    float blur;
} site;

/* Wet as far up as the swash runs, with weed in patches offshore. */
static material sand(const site *here, float swell_height) {
    const float height = here->point[Z], run_up = 0.12f + 0.42f * swell_height;
    const float wetness =
        smoothstep(run_up * 1.15f, run_up * 0.8f, height + 0.2f * run_up * here->patch);
    const vec dry = (vec){0.58f, 0.48f, 0.33f} * (1 + 0.12f * here->patch);
    const vec wet = dry * lerp(0.55f, 0.9f, smoothstep(0, -0.9f, height));
    const vec weed = (vec){0.1f, 0.13f, 0.07f} * (0.6f + here->fine[W]);
    const float weedy = smoothstep(0.18f, 0.45f, here->patch) * smoothstep(-1, -2.2f, height);
    return (material){mix(mix(dry, wet, wetness), weed, 0.75f * weedy),
                      normal_of(here->slope + lerp(0.07f, 0.012f, wetness) * here->fine), wetness};
}

/* Grass, with scrub that thickens uphill. */
static material plants(const site *here) {
    const vec fine = here->fine;
    const float scrub = smoothstep(
        0.05f, 0.3f, 0.6f * fine[Z] - here->broad[Z] + lesser(0.02f * here->point[Z], 0.25f));
    const vec colour = mix((vec){0.17f, 0.19f, 0.07f} * (1 + 0.5f * fine[Z]),
                           (vec){0.05f, 0.095f, 0.035f} * (1.6f - 1.1f * fine[W]), scrub);
    return (material){
        colour, normal_of(here->slope + (0.12f + 0.3f * scrub) * (fine + 0.4f * here->broad)), 0};
}

/* Noise from above would run down a cliff in streaks, so rock takes its own from the sides. The
 * lace's threads are its cracks. */
static material rock(const stage *set, const site *here, float wetness) {
    const vec point = here->point, squares = here->slope * here->slope;
    const float size = 0.12f * here->size, blur = 0.6f * here->blur;
    const vec face =
        mix(texture_at(set->patterns, (vec){point[X], 1.5f * point[Z]}, size, (vec){1}, blur),
            texture_at(set->patterns, (vec){point[Y], 1.5f * point[Z]}, size, (vec){1}, blur),
            smoothstep(0.3f, 0.7f, squares[X] / (squares[X] + squares[Y] + 1e-9f)));
    const float shade =
        (1.35f - 0.95f * face[W] * face[W] + 0.5f * here->patch) * (1 - 0.6f * wetness);
    return (material){(vec){0.23f, 0.2f, 0.165f} * greater(shade, 0.1f),
                      normal_of(here->slope + 0.3f * face + 0.25f * here->broad), 0};
}

static material blend(material from, material to, float share) {
    return (material){mix(from.colour, to.colour, share), unit(mix(from.normal, to.normal, share)),
                      lerp(from.wetness, to.wetness, share)};
}

static material coast_material(const stage *set, vec point, float blur) {
    const vec details = ground_details(&set->land, point);
    site here = {point, details, .size = greater(310, 60 * set->land.cell), .blur = blur};
    here.broad = texture_at(set->patterns, point, here.size, (vec){0.6f, 0.8f}, blur);
    here.fine =
        texture_at(set->patterns, point, 0.17f * here.size, (vec){0.96f, -0.28f}, 0.6f * blur);
    if (point[Z] > 0) {
        const vec grit =
            texture_at(set->patterns, point, 0.031f * here.size, (vec){0, 1}, 0.6f * blur);
        here.fine += 0.4f * (grit - (vec){0, 0, 0, 0.5f});
    }
    if (details[W] > 0.02f)
        return concrete(set, point, blur, here.fine[Z]);
    here.patch = here.broad[Z] + 0.55f * here.fine[Z];

    material stuff = sand(&here, set->dials.swell_height);
    const float wetness = stuff.wetness, steepness = level_length(details);
    /* Plants start higher up on a steep shore, and hold on to steeper ground further inland. */
    const float inland =
        point[Z] + 1.6f * here.patch + 0.8f * here.fine[Z] - lesser(4 * steepness, 2);
    const float green = smoothstep(2.2f, 3.1f, inland) * (1 - wetness);
    const float bare = smoothstep(
        0.3f, 0.45f, steepness + 0.15f * here.patch - 0.55f * smoothstep(3, 8, point[Z]));
    if (green > 0)
        stuff = blend(stuff, plants(&here), green);
    return bare > 0 ? blend(stuff, rock(set, &here, wetness), bare) : stuff;
}

material ground_material(const stage *set, vec point, float blur) {
    return set->dials.setting == SETTING_POOL ? pool_material(set, point, blur)
                                              : coast_material(set, point, blur);
}
