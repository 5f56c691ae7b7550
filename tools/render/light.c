/* The light that leaves the water, and the things in and round it. */
#include "render/light.h"

#include <shoal/gpu/portable.h>

#include "render/noise.h"

static const vec up = {0, 0, 1};
static const float water_index = 1.333f;

float fresnel_share(float cosine) {
    /* Schlick's form. Head on it is ((n - 1) / (n + 1))^2. */
    const float slant = 1 - saturate(cosine), square = slant * slant;
    return lerp(0.0204f, 1, square * square * slant);
}

vec refracted(vec along, vec normal) {
    const float ratio = 1 / water_index, cosine = saturate(-dot(along, normal));
    return along * ratio +
           normal * (ratio * cosine - sqrtf(1 - ratio * ratio * (1 - cosine * cosine)));
}

static vec reflected(vec along, vec normal) {
    return along - 2 * dot(along, normal) * normal;
}

static vec heading(float degrees) {
    return (vec){cosf(degrees * DEGREE), sinf(degrees * DEGREE)};
}

/* The sun's highlight on facets whose slopes have this variance (the GGX distribution). */
static vec highlight(const stage *set, vec along, vec normal, float variance) {
    const vec half = unit(set->sun - along);
    const float facing = saturate(dot(normal, half)), seen = greater(-dot(normal, along), 0.12f);
    const float spread = facing * facing * (variance - 1) + 1;
    const float share =
        variance / (4 * spread * spread * seen) * fresnel_share(dot(half, set->sun));
    return set->sunlight * lesser(share, 14);
}

static float variance_of(float smoothness) {
    const float roughness = (1 - smoothness) * (1 - smoothness);
    return roughness * roughness + 2e-5f;
}

/* ---- Foam ---- */

typedef struct foam {
    float cover; /* 0..1 */
    float cloud; /* of bubbles under the surface, which spreads wider */
    vec bumps;
} foam;

/* The amount of foam is shaped, and then sets a threshold on the lace: thin foam is a net of
 * threads, and thick foam a sheet with holes. */
static foam foam_at(const stage *set, vec point, float blur, const water_point *water) {
    const look *dials = &set->dials;
    if (water->foam <= dials->foam_low || dials->foam == 0)
        return (foam){0};
    const float high = greater(dials->foam_high, dials->foam_low + 1e-3f);
    const float amount = powf(smoothstep(dials->foam_low, high, water->foam), dials->foam_power);
    const vec rest = point - 0.6f * water->drift;
    const vec fine = texture_at(set->patterns, rest, dials->foam_size, (vec){0.92f, 0.39f}, blur);
    const vec broad =
        texture_at(set->patterns, rest, 3.7f * dials->foam_size, (vec){0.28f, -0.96f}, blur);
    const vec bubbles =
        texture_at(set->patterns, rest, 0.19f * dials->foam_size, (vec){-0.6f, 0.8f}, blur);
    const float lace = 0.56f * fine[W] + 0.24f * broad[W] + 0.2f * bubbles[W] + 0.3f * broad[Z];
    /* Where the lace is blurred to its mean, a wide threshold still gives the right cover. */
    const float soft = lerp(0.07f, 0.35f, saturate(18 * blur / dials->foam_size));
    const float over = lace - lerp(0.88f, 0.12f, amount);
    const float cover =
        smoothstep(-soft, soft, over) * lerp(0.15f, 1, saturate(0.55f * amount + 1.3f * over));
    return (foam){cover * smoothstep(0, 0.08f, amount) * dials->foam,
                  amount * amount * amount * dials->foam,
                  0.5f * dials->foam_normal * (fine + broad + 0.5f * bubbles)};
}

/* Foam scatters light through itself, so its far side is not dark. */
static vec foam_light(const stage *set, vec slope, foam froth, float sun) {
    const vec normal = normal_of(slope + froth.bumps);
    return 0.9f * set->foam_colour *
           mix(matt_light(set, normal, sun), matt_light(set, up, sun), 0.25f);
}

/* ---- Above the water ---- */

vec ground_light(const stage *set, ray line, float distance, float blur, const water_point *swash) {
    const vec point = ray_at(line, distance);
    const material stuff = ground_material(set, point, blur);
    const float sun = sun_share(set, point);
    vec light = stuff.colour * matt_light(set, stuff.normal, sun);
    if (stuff.wetness > 0) {
        const float sheen = 0.55f * stuff.wetness * fresnel_share(-dot(line.along, stuff.normal));
        light = mix(light, sky_light(set, reflected(line.along, stuff.normal), 0.1f),
                    saturate(sheen * set->dials.fresnel));
    }
    if (!swash)
        return light;
    const foam froth = foam_at(set, point, blur, swash);
    const float low = smoothstep(1.3f, 0.9f, point[Z] / (set->dials.swell_height + 0.2f));
    return mix(light, foam_light(set, grey(0), froth, sun), froth.cover * low);
}

vec prop_light(const stage *set, ray line, const prop_hit *hit) {
    const float sun = sun_share(set, ray_at(line, hit->distance) + 0.01f * hit->normal);
    return hit->colour * matt_light(set, hit->normal, sun) +
           2 * sun * highlight(set, line.along, hit->normal, 0.01f);
}

static vec mirrored_light(const stage *set, ray line, float blur, float variance) {
    /* A ray that a steep wave sends down would meet more water, and come up again. */
    line.along[Z] = fabsf(line.along[Z]);
    prop_hit hit = {.distance = ground_trace(&set->land, line, NO_HIT)};
    if (props_trace(&set->bodies, line, &hit))
        return prop_light(set, line, &hit);
    const float fan = sqrtf(variance);
    const vec sky =
        sky_light(set, line.along, 2 * fan + (set->dials.setting == SETTING_POOL ? 0 : 0.02f));
    if (hit.distance == NO_HIT)
        return sky;
    /* Rough water mirrors a fan of rays, and some of them pass over distant land. */
    const vec land = ground_light(set, line, hit.distance, blur + 2 * fan * hit.distance, NULL);
    return mix(land, sky, 0.7f * saturate(50 * fan) * saturate(0.03f * hit.distance));
}

/* ---- Under the water ---- */

static vec left_after(const stage *set, float distance) {
    const vec lost = set->absorbing * -distance;
    return (vec){expf(lost[X]), expf(lost[Y]), expf(lost[Z])};
}

static float ripple_focus(const focus_map *focus, vec point) {
    const vec place = (point - focus->corner) * (1 / focus->cell);
    const int32_t x = round_down(place[X]), y = round_down(place[Y]);
    if (x < 0 || y < 0 || x >= focus->width - 1 || y >= focus->height - 1)
        return 1;
    const float *south = focus->light + (ptrdiff_t)y * focus->width + x;
    const float *north = south + focus->width, east = place[X] - (float)x;
    return lerp(lerp(south[0], south[1], east), lerp(north[0], north[1], east),
                place[Y] - (float)y);
}

/* Light needs some depth to come to a focus, and blurs past it. */
static float caustic_light(const stage *set, vec enters, float depth, float blur) {
    const look *dials = &set->dials;
    const float size = dials->caustics_size, focal_depth = 0.08f * size;
    const float net = texture_at(set->caustics, enters, size, (vec){0.87f, 0.5f},
                                 greater(blur, 0.006f * depth))[X];
    const float rings = set->focus.light ? ripple_focus(&set->focus, enters) : 1;
    const float patches = texture_at(set->patterns, enters, 9 * size, (vec){1}, 0.3f * size)[Z];
    const float sharpness = saturate(depth / focal_depth) * saturate(4 * focal_depth / depth);
    /* It gives way to the simulation's rings. */
    const float usual = dials->setting != SETTING_POOL ? 0.22f : set->focus.light ? 0.45f : 0.7f;
    const float focused = lerp(1, net, usual * (1 + patches) * sharpness) * rings;
    return greater(lerp(1, focused, dials->caustics), 0);
}

/* Red and blue see the bed a little to either side of where green does. */
static vec bed_light(const stage *set, vec point, vec parting, float blur) {
    const float depth = greater(-point[Z], 0), slant = depth / set->sunk_sun[Z];
    material stuff = ground_material(set, point, blur);
    const vec enters = point + set->sunk_sun * slant;
    vec focus = grey(caustic_light(set, enters, depth, blur));
    if (level_length(parting) > 0.1f * blur) {
        const vec prism = set->sunk_sun * (vec){1, 1} * (0.008f * set->dials.dispersion * depth);
        focus[X] = caustic_light(set, enters + parting + prism, depth, blur);
        focus[Z] = caustic_light(set, enters - parting - prism, depth, blur);
        /* Only tiles have edges sharp enough to show it, and only a floor goes on to the sides. */
        if (set->dials.setting == SETTING_POOL && stuff.normal[Z] > 0.9f) {
            stuff.colour[X] = ground_material(set, point + parting, blur).colour[X];
            stuff.colour[Z] = ground_material(set, point - parting, blur).colour[Z];
        }
    }
    const float facing =
        saturate(dot(stuff.normal, set->sunk_sun)) * set->sun[Z] / set->sunk_sun[Z];
    const vec sun = set->sunlight * focus * (facing * sun_share(set, enters));
    return stuff.colour * (sun + 1.15f * ambient_light(set, up)) * left_after(set, slant);
}

/* The bed fades into the deep colour with the water that lies before it. */
static vec sunken_light(const stage *set, ray line, vec slope, const water_point *water, float blur,
                        vec daylight) {
    const look *dials = &set->dials;
    const vec bent = slope * dials->refraction;
    line.along = refracted(line.along, normal_of(bent));
    const float distance = ground_trace(&set->land, line, 8 * dials->clarity);
    const vec deep = set->deep_colour * daylight;
    if (distance == NO_HIT)
        return deep;
    const vec parting = (0.25f * bent + 0.5f * water->ripple_slope + (vec){0.02f, 0.02f}) *
                        (0.025f * dials->dispersion * distance);
    const vec bed = bed_light(set, ray_at(line, distance), parting, blur);
    const float murk = distance / dials->clarity;
    return mix(deep, bed * left_after(set, distance), expf(-0.25f * murk - 0.08f * murk * murk));
}

/* ---- The surface ---- */

/* One scrolling layer's slope in X and Y, and in Z the variance that its blur has hidden. */
static vec normal_layer(const stage *set, vec point, float blur, float strength, float size,
                        float speed, vec way) {
    const float travelled = (float)fmod(speed * set->sea_time, size);
    const vec texel = texture_at(set->wind, point - way * travelled, size, way, blur);
    const float hidden = greater(texel[Z] - texel[X] * texel[X] - texel[Y] * texel[Y], 0);
    return strength * (vec){texel[X] * way[X] - texel[Y] * way[Y],
                            texel[X] * way[Y] + texel[Y] * way[X], strength * hidden};
}

/* Gusts vary the layers, which hides their tiling. */
static vec wind_slope(const stage *set, vec point, float blur) {
    const look *dials = &set->dials;
    const vec gusts = texture_at(set->patterns, point, 23 * dials->normal_a_size, (vec){1},
                                 greater(blur, 0.25f * dials->normal_a_size));
    point += gusts * (vec){0.1f, 0.1f} * dials->normal_a_size;
    return normal_layer(set, point, blur, dials->normal_a * (1 + 0.4f * gusts[Z]),
                        dials->normal_a_size, dials->normal_a_speed,
                        heading(dials->swell_direction + 14)) +
           normal_layer(set, point, blur, dials->normal_b * (1 + 0.9f * gusts[Z]),
                        dials->normal_b_size, dials->normal_b_speed,
                        heading(dials->swell_direction - 33));
}

/* A highlight is really many glints, each smaller than a pixel. Noise of about a pixel's size, with
 * a mean of 1, gathers its light into a few of them. */
static vec glitter(const stage *set, vec point, float blur, vec glare) {
    if (set->dials.setting == SETTING_POOL || glare[Y] < 0.003f)
        return glare;
    const float size = shoal_from_bits(shoal_to_bits(greater(1.5f * blur, 0.01f)) & 0x7F800000u);
    const float chance = random_at(round_down(point[X] / size), round_down(point[Y] / size),
                                   round_down((float)fmod(8 * set->sea_time, 1e6)));
    const float square = chance * chance, fourth = square * square;
    return glare * ((0.2f + 0.8f * 9 * fourth * fourth) / (1 + 0.15f * glare[Y]));
}

vec water_light(const stage *set, ray line, const water_hit *hit, float spread) {
    const look *dials = &set->dials;
    const water_point *water = &hit->water;
    vec point = ray_at(line, hit->distance);
    const float floor = ground_height(&set->land, point);
    point[Z] = greater(point[Z], floor + 1e-3f);
    const float grazing = greater(fabsf(line.along[Z]), 0.01f);
    const float blur = spread * hit->distance / sqrtf(grazing);

    /* Waves too far off to make out become roughness, as the layers do in their mipmaps. */
    const float lost =
        smoothstep(0.05f, 0.6f, spread * hit->distance / grazing / dials->swell_length);
    const vec waves = water->slope * (1 - 0.85f * lost) + water->ripple_slope;
    const vec wind = wind_slope(set, point - water->drift, blur);
    const float sheltered = lerp(0.3f, 1, saturate(2 * (point[Z] - floor)));
    const foam froth = foam_at(set, point, blur, water);
    const vec slope = waves + sheltered * wind * (vec){1, 1};
    const float variance =
        variance_of(lerp(dials->smoothness, dials->foam_smoothness, froth.cover)) + 0.6f * wind[Z] +
        lost * dot(water->slope, water->slope);

    /* At a low angle the facets that lean toward the eye hide the rest. */
    const float lean = sqrtf(variance + wind[Z]) * (1 - saturate(2.5f * grazing));
    vec normal = unit(normal_of(slope) - 1.2f * lean * line.along * (vec){1, 1});
    normal = unit(normal - line.along * greater(0.03f + dot(normal, line.along), 0));

    const float sun = sun_share(set, point);
    const vec daylight =
        matt_light(set, normal_of(2.5f * waves + wind * (vec){1, 1}), lerp(0.5f, 1, sun));
    vec light = sunken_light(set, (ray){point, line.along}, slope, water, blur, daylight);
    /* A face that is turned to the eye shows more of the deep than one that is turned away. */
    const vec faces = waves + 0.5f * (water->ripple_slope + wind * (vec){1, 1});
    light *= 1 - clamp(1.3f * dot(faces, line.along), -0.4f, 0.45f);
    /* Sunlight comes through a crest, and bubbles whiten the water under foam. */
    const float crest =
        saturate(water->height / (set->reach + 0.3f)) * saturate(3 * dot(waves, line.along) + 0.2f);
    light += daylight * left_after(set, 1.3f * dials->clarity) * (0.3f * crest);
    light =
        mix(light, daylight * left_after(set, 0.5f * dials->clarity) * 0.6f, 0.5f * froth.cloud);

    const float mirror = saturate(dials->fresnel * fresnel_share(-dot(line.along, normal)));
    const ray bounce = {point, reflected(line.along, normal)};
    light = mix(light, mirrored_light(set, bounce, blur, variance), mirror);
    light = mix(light, foam_light(set, waves, froth, sun), froth.cover);
    const vec glinting = unit(normal - froth.cover * froth.bumps * (vec){1, 1});
    return light + glitter(set, point, blur, highlight(set, line.along, glinting, variance)) *
                       (sun * dials->fresnel);
}
