/* The sky, and the light that it and the sun give. */
#include "render/light.h"

static vec horizon_light(const stage *set, vec along) {
    const float toward_sun = 0.5f + 0.5f * dot(along, set->sun), glow = toward_sun * toward_sun;
    const float evening = smoothstep(0.5f, 0.05f, set->sun[Z]);
    return (vec){0.12f, 0.32f, 0.55f} * (1 - 0.7f * evening * glow) +
           set->sunlight * (0.19f + (0.13f + 0.6f * evening) * glow * glow);
}

/* A flat layer of noise, lit on its thin edges and on the side toward the sun. */
static vec add_clouds(const stage *set, vec along, float blur, vec sky) {
    const float distance = 1 / (along[Z] + 0.1f);
    const vec drift = {0.37f + 0.002f * (float)set->sea_time, 2.3f};
    const vec noise = texture_at(set->patterns, along * distance + drift, 11, (vec){0.8f, 0.6f},
                                 blur * distance * distance);
    const float thickness = noise[Z] + 1.3f * (set->dials.clouds - 0.62f);
    const float lit =
        saturate(0.95f - 0.9f * thickness - 0.12f * dot(noise * (vec){1, 1}, set->sun));
    const vec cloud = (vec){0.36f, 0.42f, 0.52f} + set->sunlight * (0.55f * lit);
    /* A blurred cloud has a soft edge, which blurring its noise alone would not give. */
    const float soft = lesser(6 * blur, 0.3f);
    const float cover =
        smoothstep(-soft, 0.3f + soft, thickness) * smoothstep(0.005f, 0.12f, along[Z]);
    return mix(sky, cloud, cover * saturate(10 * set->dials.clouds));
}

vec sky_light(const stage *set, vec along, float blur) {
    along[Z] = fabsf(along[Z]);
    const vec zenith = (vec){0.025f, 0.15f, 0.44f} * (0.5f + 0.5f * set->sunlight[Y] / 1.5f);
    const float low = 1 / (1 + 6 * along[Z] + 22 * along[Z] * along[Z]);
    const float halo = 0.007f / (1.02f - dot(along, set->sun));
    const vec clear = mix(zenith, horizon_light(set, along), low) + set->sunlight * halo;
    return add_clouds(set, along, blur, clear);
}

vec through_haze(const stage *set, vec light, vec along, float distance) {
    const float depth = set->dials.haze * distance / greater(45 * set->eye.range, 400);
    return mix(light, 0.92f * horizon_light(set, along), 0.85f * depth / (1 + depth));
}

float sun_share(const stage *set, vec point) {
    prop_hit blocker = {.distance = NO_HIT};
    if (props_trace(&set->bodies, (ray){point + 1e-3f * set->sun, set->sun}, &blocker))
        return 0;
    const float soft = 0.5f * set->land.cell;
    return smoothstep(-soft, -0.1f * soft, point[Z] - ground_details(&set->land, point)[Z]);
}

vec ambient_light(const stage *set, vec normal) {
    const vec bounced = set->sunlight * (0.2f * set->sun[Z]) + grey(0.04f);
    const vec sky = mix(bounced, (vec){0.22f, 0.3f, 0.42f}, 0.5f + 0.5f * normal[Z]);
    /* The sky is brightest round the sun. */
    return sky * (0.75f + 0.4f * dot(normal, set->sun));
}

vec matt_light(const stage *set, vec normal, float sun) {
    return ambient_light(set, normal) + set->sunlight * (sun * saturate(dot(normal, set->sun)));
}
