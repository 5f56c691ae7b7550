/* The shaded view's dials. Each is a key of a scene's "sea" or "look" and an option of the command,
 * and is stated once, here. Lengths are in metres times `scale`. */
#ifndef SHOAL_RENDER_LOOK_H
#define SHOAL_RENDER_LOOK_H

#include "scene/keys.h"

/* DIAL(key, option, default, low, high, help). A default of NAN is chosen to suit the scene. */
/* clang-format off */
#define SEA_DIALS(DIAL) \
    DIAL(swell_height, "swell-height", NAN, 0, 30, "significant height of the swell") \
    DIAL(swell_length, "swell-length", NAN, 0.1, 1000, "its wavelength") \
    DIAL(swell_direction, "swell-direction", NAN, -360, 360, "where it goes, in degrees from east") \
    DIAL(swell_spread, "swell-spread", 40, 0, 90, "degrees to either side of that") \
    DIAL(choppiness, "choppiness", 1, 0, 1, "how sharp its crests are") \
    DIAL(shore_waves, "shore-waves", 1, 0, 4, "height of the breakers") \
    DIAL(shore_foam, "shore-foam", 1, 0, 4, "breaker, swash and contact foam") \
    DIAL(shore_steepness, "shore-steepness", 0.92f, 0, 1, "steepness of a breaking crest") \
    DIAL(min_radius, "min-radius", 40, 0, 1e6, "islands smaller than this get no breakers")

#define LOOK_DIALS(DIAL) \
    DIAL(time, "time", NAN, 0, 1e6, "seconds into the scene") \
    DIAL(scale, "look-scale", NAN, 1e-9, 1e9, "multiplies every length among the dials") \
    DIAL(sun_elevation, "sun-elevation", 42, 2, 90, "degrees above the horizon") \
    DIAL(sun_azimuth, "sun-azimuth", NAN, -360, 360, "degrees anticlockwise from east") \
    DIAL(clouds, "clouds", 0.45f, 0, 1, "how much of the sky they cover") \
    DIAL(haze, "haze", 1, 0, 20, "how soon distance fades") \
    DIAL(depth, "depth", 1.5f, 0.01, 1000, "of the water, where there is no terrain") \
    DIAL(clarity, "clarity", NAN, 0.01, 1000, "the depth at which the deep colour takes over") \
    DIAL(fresnel, "fresnel", 1, 0, 4, "strength of reflections") \
    DIAL(smoothness, "smoothness", 0.92f, 0, 1, "1 is a mirror, and 0 is matt") \
    DIAL(normal_a, "normal-a", NAN, 0, 1, "slope of the first scrolling normal layer") \
    DIAL(normal_a_size, "normal-a-size", NAN, 0.01, 1e4, "length of its tile") \
    DIAL(normal_a_speed, "normal-a-speed", 0.3f, -100, 100, "its speed, per second") \
    DIAL(normal_b, "normal-b", NAN, 0, 1, "slope of the second layer") \
    DIAL(normal_b_size, "normal-b-size", NAN, 0.01, 1e4, "length of its tile") \
    DIAL(normal_b_speed, "normal-b-speed", 0.12f, -100, 100, "its speed, per second") \
    DIAL(ripple_height, "ripple-height", NAN, 0, 1e9, "multiplies the simulation's heights") \
    DIAL(ripple_normal, "ripple-normal", NAN, 0, 100, "multiplies their slopes again") \
    DIAL(ripple_mask, "ripple-mask", 1000, 0, 1e6, "ripples show fully from a height of 1/this") \
    DIAL(foam, "foam", 1, 0, 1, "opacity of foam") \
    DIAL(foam_low, "foam-low", 0, 0, 1, "less foam than this shows as none") \
    DIAL(foam_high, "foam-high", 1, 0, 1, "and more than this as solid") \
    DIAL(foam_power, "foam-power", 0.6f, 0.1, 10, "higher keeps foam to its thickest parts") \
    DIAL(foam_size, "foam-size", NAN, 0.01, 1e4, "length of a tile of its lace") \
    DIAL(foam_normal, "foam-normal", 0.5f, 0, 4, "how lumpy it is") \
    DIAL(foam_smoothness, "foam-smoothness", 0.3f, 0, 1, "its smoothness") \
    DIAL(refraction, "refraction", 1, 0, 4, "how far waves bend the view of the bed") \
    DIAL(dispersion, "dispersion", 1, 0, 20, "how far red and blue part") \
    DIAL(caustics, "caustics", 1, 0, 2, "strength of the light focused on the bed") \
    DIAL(caustics_size, "caustics-size", NAN, 0.01, 1e4, "length of a tile of them") \
    DIAL(bloom, "bloom", 0.35f, 0, 4, "glow round highlights") \
    DIAL(exposure, "exposure", 0, -8, 8, "in stops") \
    DIAL(contrast, "contrast", 1, 0.25, 4, "about middle grey") \
    DIAL(saturation, "saturation", 1.05f, 0, 4, "0 is grey") \
    DIAL(warmth, "warmth", 0, -1, 1, "toward blue or amber") \
    DIAL(grain, "grain", 0.1f, 0, 4, "film grain") \
    DIAL(vignette, "vignette", 0.3f, 0, 1, "darkening of the corners")

/* COLOUR(key, option, red, green, blue, help), in sRGB from 0 to 1. */
#define LOOK_COLOURS(COLOUR) \
    COLOUR(shallow_colour, "shallow-colour", 0.36f, 0.86f, 0.88f, "of a white bed in the shallows") \
    COLOUR(deep_colour, "deep-colour", 0.02f, 0.2f, 0.33f, "of water with no bed in sight") \
    COLOUR(foam_colour, "foam-colour", 0.95f, 0.96f, 0.96f, "of foam")
/* clang-format on */

typedef enum setting {
    SETTING_AUTO,  /* a coast for the ocean model, and a pool for the others */
    SETTING_COAST, /* sand, grass and rock in an open sea, with an eight-wave swell */
    SETTING_POOL   /* a tiled basin in a deck, whose swell is two sines */
} setting;

extern const char *const setting_names[]; /* ends with NULL */

/* A camera, in the scene's own coordinates. */
typedef struct viewpoint {
    const char *name;
    double from[3], at[3];
    float fov; /* degrees across the picture */
} viewpoint;

#define DEFAULT_FOV 55

#define DIAL_FIELD(key, ...) float key;
#define COLOUR_FIELD(key, ...) float key[3];

typedef struct look {
    SEA_DIALS(DIAL_FIELD)
    LOOK_DIALS(DIAL_FIELD)
    LOOK_COLOURS(COLOUR_FIELD)
    setting setting;
    key_list views; /* of viewpoint; the first is the default */
} look;

look look_defaults(void);

extern const scene_section look_section;

#endif
