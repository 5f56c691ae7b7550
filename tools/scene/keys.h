/* Tables that say how a scene's JSON fills a struct.
 *
 * To give scenes more keys, write a table for a struct of your own and list it in sections.c. Every
 * command then accepts and checks those keys, and yours gets their values from scene_read_section:
 *
 *     static const scene_key sun_keys[] = {
 *         {"elevation", KEY_FLOAT, .offset = offsetof(sun, elevation), .low = 0, .high = 90}, {0}};
 *     static const scene_key look_keys[] = {
 *         {"sun", KEY_OBJECT, .offset = offsetof(look, sun), .keys = sun_keys}, {0}};
 *     const scene_section look_section = {look_keys, sizeof(look)};
 */
#ifndef SHOAL_SCENE_KEYS_H
#define SHOAL_SCENE_KEYS_H

#include "io/io.h"
#include "scene/scene.h"

typedef enum key_kind {
    KEY_FLOAT,  /* float, or with a count, an array of them */
    KEY_DOUBLE, /* double, or with a count, an array of them */
    KEY_INT,    /* int32_t */
    KEY_BOOL,   /* bool */
    KEY_TEXT,   /* const char *, owned by the scene */
    KEY_CHOICE, /* an enum or int32_t: the place of a word in `choices` */
    KEY_PLANE,  /* shoal_view, owned by the scene and of its size, read for `role` */
    KEY_OBJECT, /* a struct, filled by `keys` */
    KEY_LIST,   /* key_list, of structs filled by `keys` */
    KEY_CUSTOM  /* whatever `read` makes of it */
} key_kind;

typedef struct key_list {
    void *items; /* owned by the scene */
    int32_t count;
} key_list;

/* Where a value stands. */
typedef struct key_place {
    scene *loaded;
    char path[128]; /* for messages, such as "bodies[2].radius" */
} key_place;

#define KEY_MODEL(model) (1u << (model))

/* Tables of these end with one that has no name. A key that is left out leaves its field alone. */
typedef struct scene_key {
    const char *name; /* matched whatever its case and underscores */
    key_kind kind;
    uint32_t models; /* KEY_MODEL of each model that has it; 0 is all */
    size_t offset;
    const char *alias; /* another name for it */
    bool required;

    int32_t count;
    double low, high;           /* of a number, ends included; both 0 is any that is finite */
    const char *const *choices; /* ends with NULL */
    plane_role role;
    const struct scene_key *keys;
    size_t item_size;
    const void *item_defaults; /* what each item of a list starts as; NULL is zeros */
    bool (*read)(const key_place *place, json_t *value, void *field, shoal_error *error);
} scene_key;

/* Top-level keys that fill one struct. */
typedef struct scene_section {
    const scene_key *keys;
    size_t size;
} scene_section;

/* Ends with NULL. */
extern const scene_section *const scene_sections[];

/* Writes the values that the scene gives over the defaults in *into. */
bool scene_read_section(scene *loaded, const scene_section *section, void *into,
                        shoal_error *error);

/* A top-level key's value, however its name was spelled; NULL if the scene leaves it out. */
json_t *scene_value(const scene *loaded, const char *name);

/* For custom readers: reads one value as the key describes, into the struct at `into`. */
bool key_read(const key_place *place, const scene_key *key, json_t *value, void *into,
              shoal_error *error);

#endif
