/* A scene: a simulation's def, its planes, its start and a script, read from a JSON file or built
 * in. docs/scenes.md gives the format, and scene/keys.h the way to add to it. */
#ifndef SHOAL_SCENE_SCENE_H
#define SHOAL_SCENE_SCENE_H

#include <jansson.h>
#include <shoal.h>

/* A ripple, or one leg of a body's path. */
typedef struct scene_event {
    int64_t step;  /* the simulation is given it just before leaving this step */
    int32_t order; /* in the file, which settles ties */
    bool is_body;
    shoal_ripple ripple;
    shoal_body body;
} scene_event;

typedef struct scene_gauge {
    const char *name;
    double x, y;
} scene_gauge;

/* It owns all that it points to, and may be moved. */
typedef struct scene {
    const char *name; /* as it was asked for: a path, or a built-in's name */

    /* Not yet judged by the library, so it may be unstable. Its width and height are those of every
     * plane, or 0 if nothing in the scene gives a size. Planes from files are packed float32, and a
     * plane given as one number has strides of 0. */
    shoal_sim_def def;
    shoal_view initial, previous; /* each may be absent */

    scene_event *events; /* by step */
    int32_t event_count;
    scene_gauge *gauges;
    int32_t gauge_count;
    double gauge_interval; /* seconds between readings; 0 is every step */

    json_t *json;
    struct scene_block *blocks;
} scene;

/* For commands that take other files too: a built-in scene's name, or a .json file's. */
bool names_scene(const char *name);

/* Loads a built-in scene by name, or else a file. On failure there is nothing to free. */
bool scene_load(const char *name, scene *loaded, shoal_error *error);
void scene_free(scene *loaded);

/* Gives a size to a scene that has none, and refuses one that differs from the scene's own. `what`
 * names where the size came from, for the message. */
bool scene_set_size(scene *loaded, int32_t width, int32_t height, const char *what,
                    shoal_error *error);

/* Refuses an output, which may be NULL, that would replace a file that the scene has read. */
bool scene_check_output(const scene *loaded, const char *path, shoal_error *error);

/* The simulation at time 0, holding the initial heights. */
bool scene_create_sim(const scene *loaded, const shoal_host *host, shoal_sim **sim,
                      shoal_error *error);

/* Steps on from wherever the simulation is, playing the script. No bit depends on how a run is
 * split into calls, or on a snapshot taken and loaded between them. */
bool scene_step(const scene *loaded, shoal_sim *sim, int64_t steps, shoal_error *error);

/* ---- Built-in scenes ---- */

typedef struct scene_builtin {
    const char *name;
    const char *json; /* the text of a scene, with a width and a height */

    /* Called once the text is read, to make the planes with scene_new_plane. May be NULL. */
    bool (*shape)(scene *loaded, shoal_error *error);
} scene_builtin;

/* Ends with one that has no name. */
extern const scene_builtin scene_builtins[];

/* Zeros that last as long as the scene. Both give NULL, and say so, if memory runs out. */
void *scene_allocate(scene *loaded, size_t count, size_t size, shoal_error *error);

/* Packed rows of the scene's size. Points *view, such as &loaded->def.bed.terrain, at them. */
float *scene_new_plane(scene *loaded, shoal_view *view, shoal_error *error);

#endif
