/* What the files of this folder share. */
#ifndef SHOAL_SCENE_PARTS_H
#define SHOAL_SCENE_PARTS_H

#include "scene/keys.h"

/* For `return refuse(place, error, "is %g; use ...", x)`: the message starts with the place. */
#define refuse(place, error, ...)                                                                  \
    (explain(error, __VA_ARGS__), fail(error, "%s %s", (place)->path, (error)->message))

/* ---- names.c ---- */

bool key_has_name(const scene_key *key, const char *name);

/* Refuses a name that is in none of the tables, is given twice or is another model's. The list of
 * tables ends with NULL. */
bool check_names(const key_place *place, const scene_key *const *tables, json_t *object,
                 shoal_error *error);

/* ---- keys.c ---- */

/* Reads those of a table's keys that the object has, in the table's order. */
bool read_keys(const key_place *place, const scene_key *keys, json_t *object, void *into,
               shoal_error *error);

/* Refuses a value, quoting it and naming what is wanted. */
bool refuse_value(const key_place *place, const json_t *value, const char *wanted,
                  shoal_error *error);

/* ---- planes.c ---- */

/* The file that a path, or an object with a path and read options, names; NULL on failure. The
 * scene owns it. */
const plane *read_named_file(const key_place *place, json_t *value, plane_role role,
                             shoal_error *error);
bool read_plane_key(const key_place *place, json_t *value, plane_role role, shoal_view *view,
                    shoal_error *error);

/* Gives the scene's size to its planes that are one number. */
void size_constant_planes(scene *loaded);

/* ---- format.c and script.c ---- */

/* These fill a scene. The first says how to read the second. */
extern const scene_key heading_keys[], simulation_keys[];

extern const scene_key script_keys[];
bool read_script(scene *loaded, shoal_error *error);

#endif
