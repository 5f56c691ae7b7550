/* What a ray sees. All colours are linear. A `blur` is the width that a sample covers there. */
#ifndef SHOAL_RENDER_LIGHT_H
#define SHOAL_RENDER_LIGHT_H

#include "render/water.h"

/* ---- sky.c ---- */

/* Without the sun's disc, which the water's highlight stands for. `blur` is an angle. */
vec sky_light(const stage *set, vec along, float blur);

/* What the air leaves of a light from this far along a ray. */
vec through_haze(const stage *set, vec light, vec along, float distance);

/* The share of the sun that reaches a point above water, past the ground and the bodies. */
float sun_share(const stage *set, vec point);

/* What a white matt surface gives back of the sky. */
vec ambient_light(const stage *set, vec normal);

/* And of the sky and that share of the sun. */
vec matt_light(const stage *set, vec normal, float sun);

/* ---- material.c ---- */

typedef struct material {
    vec colour, normal;
    float wetness;
} material;

material ground_material(const stage *set, vec point, float blur);

/* ---- light.c ---- */

/* A water point's foam and swell may lie on the ground too, as swash. */
vec ground_light(const stage *set, ray line, float distance, float blur, const water_point *swash);
vec prop_light(const stage *set, ray line, const prop_hit *hit);
vec water_light(const stage *set, ray line, const water_hit *hit, float spread);

/* The share of light that water reflects, by the cosine of its angle from the normal. */
float fresnel_share(float cosine);

/* A ray's direction after it enters water. */
vec refracted(vec along, vec normal);

#endif
