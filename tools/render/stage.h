/* All that the shaded view knows of one moment of a scene, in stage units (see ground.h). */
#ifndef SHOAL_RENDER_STAGE_H
#define SHOAL_RENDER_STAGE_H

#include "render/ground.h"
#include "render/props.h"
#include "render/texture.h"

typedef struct camera {
    vec from, forward, right, up; /* right is as long as half the picture is wide, at distance 1 */
    float range;                  /* to what it looks at */
} camera;

/* The light that the simulation's ripples focus, by where it enters the water. 1 is unfocused. */
typedef struct focus_map {
    float *light; /* NULL where ripples are too long and low to focus anything */
    float *normals;
    int32_t width, height;
    vec corner;
    float cell;
} focus_map;

typedef struct stage {
    look dials; /* as choose_dials leaves them */
    const scene *script;
    shoal_host host;
    double centre[3]; /* the origin, in the scene's coordinates */
    vec size;         /* of the scene */

    ground land;
    camera eye;
    vec sun;       /* the direction toward it */
    vec sunk_sun;  /* and the same from under water */
    vec sunlight;  /* what a white surface that faces the sun gives back */
    vec absorbing; /* per unit of water crossed */
    vec deep_colour, foam_colour;

    /* The water is the sum of two surfaces, so that the simulation's part has its own dials. The
     * sea works in stage units, and the ripples in the scene's. Either may be NULL. */
    shoal_sim *sim;
    shoal_coast *coast;
    shoal_surface *sea, *ripples;

    /* These change from frame to frame. */
    double time;     /* the scene's */
    double sea_time; /* the stage's: a small model moves as its full size would, only sooner */
    float reach;     /* no water is further from sea level */
    float ripple_height, ripple_normal; /* the dials, or what the waves call for */
    props bodies;
    focus_map focus;
    texture *patterns, *wind, *caustics;
} stage;

/* A scene that is only a terrain, which it borrows. It has no JSON, and gets no simulation. */
scene scene_of_terrain(const char *name, const plane *terrain);

/* The scene must outlive the stage. */
bool stage_create(stage *made, const scene *script, const look *dials, const shoal_host *host,
                  shoal_error *error);
void stage_free(stage *set);

/* Times must not go back. */
bool stage_advance(stage *set, double time, shoal_error *error);

/* ---- defaults.c ---- */

/* Gives a value to each dial that has none, but for those that the camera and the water decide. */
void choose_dials(look *dials, const scene *script);

/* Whether anything in a scene disturbs its simulation. */
bool scene_makes_waves(const scene *script);

/* ---- camera.c ---- */

/* One of the scene's views, "auto" or "top". NULL is the scene's first, or else "auto". */
bool stage_find_view(const stage *set, const char *name, float aspect, viewpoint *found,
                     shoal_error *error);

/* Places the camera, and the sun with it. Call it before the first frame. */
bool stage_set_view(stage *set, const viewpoint *view, shoal_error *error);

#endif
