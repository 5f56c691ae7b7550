/* Reading JSON values into structs, as the key tables direct. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/parts.h"
#include "util/util.h"

static key_place place_of_key(const key_place *parent, const char *name) {
    key_place child = {.loaded = parent->loaded};
    snprintf(child.path, sizeof child.path, "%.80s%s%.40s", parent->path, *parent->path ? "." : "",
             name);
    return child;
}

static key_place place_of_item(const key_place *parent, size_t index) {
    key_place child = {.loaded = parent->loaded};
    snprintf(child.path, sizeof child.path, "%.100s[%zu]", parent->path, index);
    return child;
}

bool refuse_value(const key_place *place, const json_t *value, const char *wanted,
                  shoal_error *error) {
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    const size_t shown = 60;
    explain(error, "%s is %.*s%s; use %s", place->path, (int)shown, text ? text : "",
            text && strlen(text) > shown ? "..." : "", wanted);
    free(text);
    return false;
}

static bool read_number(const key_place *place, const scene_key *key, const json_t *value,
                        void *field, size_t index, shoal_error *error) {
    const bool whole = key->kind == KEY_INT, ranged = key->low != 0 || key->high != 0;
    const double most = whole ? INT32_MAX : key->kind == KEY_FLOAT ? FLT_MAX : DBL_MAX;
    const double low = ranged ? fmax(key->low, -most) : -most;
    const double high = ranged ? fmin(key->high, most) : most;
    const double number = json_number_value(value);
    if (!json_is_number(value) || number < low || number > high ||
        (whole && number != floor(number))) {
        char wanted[128];
        snprintf(wanted, sizeof wanted, "a %snumber from %.10g to %.10g", whole ? "whole " : "",
                 low, high);
        return refuse_value(place, value,
                            json_is_string(value) ? "a number, with no quotes" : wanted, error);
    }
    if (whole)
        ((int32_t *)field)[index] = (int32_t)number;
    else if (key->kind == KEY_FLOAT)
        ((float *)field)[index] = (float)number;
    else
        ((double *)field)[index] = number;
    return true;
}

static bool read_numbers(const key_place *place, const scene_key *key, const json_t *value,
                         void *field, shoal_error *error) {
    if (key->count == 0)
        return read_number(place, key, value, field, 0, error);
    if (json_array_size(value) != (size_t)key->count) {
        char wanted[64];
        snprintf(wanted, sizeof wanted, "a list of %d numbers", key->count);
        return refuse_value(place, value, wanted, error);
    }
    for (size_t i = 0; i < (size_t)key->count; i++) {
        const key_place item = place_of_item(place, i);
        if (!read_number(&item, key, json_array_get(value, i), field, i, error))
            return false;
    }
    return true;
}

static bool read_choice(const key_place *place, const scene_key *key, const json_t *value,
                        void *field, shoal_error *error) {
    shoal_error wanted = {{0}};
    for (int32_t i = 0; key->choices[i]; i++) {
        if (json_is_string(value) && same_name(json_string_value(value), key->choices[i])) {
            memcpy(field, &i, sizeof i);
            return true;
        }
        const char *joint = key->choices[i + 1] ? ", " : " or ";
        explain(&wanted, "%s%s\"%s\"", wanted.message, i ? joint : "", key->choices[i]);
    }
    return refuse_value(place, value, wanted.message, error);
}

static bool read_object(const key_place *place, const scene_key *keys, json_t *value, void *into,
                        shoal_error *error) {
    if (!json_is_object(value)) {
        char wanted[96];
        snprintf(wanted, sizeof wanted, "an object, such as {\"%s\": ...}", keys->name);
        return refuse_value(place, value, wanted, error);
    }
    const scene_key *const tables[] = {keys, NULL};
    return check_names(place, tables, value, error) && read_keys(place, keys, value, into, error);
}

static bool read_list(const key_place *place, const scene_key *key, json_t *value, key_list *list,
                      shoal_error *error) {
    if (!json_is_array(value))
        return refuse_value(place, value, "a list, in [ ]", error);
    const size_t count = json_array_size(value);
    char *items = scene_allocate(place->loaded, count, key->item_size, error);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++) {
        const key_place here = place_of_item(place, i);
        char *item = items + i * key->item_size;
        if (key->item_defaults)
            memcpy(item, key->item_defaults, key->item_size);
        if (!read_object(&here, key->keys, json_array_get(value, i), item, error))
            return false;
    }
    *list = (key_list){items, (int32_t)count};
    return true;
}

bool key_read(const key_place *place, const scene_key *key, json_t *value, void *into,
              shoal_error *error) {
    void *field = (char *)into + key->offset;
    switch (key->kind) {
    case KEY_FLOAT:
    case KEY_DOUBLE:
    case KEY_INT:
        return read_numbers(place, key, value, field, error);
    case KEY_BOOL:
        *(bool *)field = json_is_true(value);
        return json_is_boolean(value) || refuse_value(place, value, "true or false", error);
    case KEY_TEXT:
        *(const char **)field = json_string_value(value);
        return json_is_string(value) || refuse_value(place, value, "text, in quotes", error);
    case KEY_CHOICE:
        return read_choice(place, key, value, field, error);
    case KEY_PLANE:
        return read_plane_key(place, value, key->role, field, error);
    case KEY_OBJECT:
        return read_object(place, key->keys, value, field, error);
    case KEY_LIST:
        return read_list(place, key, value, field, error);
    default:
        return key->read(place, value, field, error);
    }
}

static json_t *value_of(const scene_key *key, json_t *object) {
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        if (key_has_name(key, name))
            return value;
    }
    return NULL;
}

bool read_keys(const key_place *place, const scene_key *keys, json_t *object, void *into,
               shoal_error *error) {
    for (const scene_key *key = keys; key->name; key++) {
        json_t *value = value_of(key, object);
        if (!value && key->required)
            return fail(error, "%s needs \"%s\"", *place->path ? place->path : "it", key->name);
        if (!value)
            continue;
        const key_place here = place_of_key(place, key->name);
        if (!key_read(&here, key, value, into, error))
            return false;
    }
    return true;
}

json_t *scene_value(const scene *loaded, const char *name) {
    const scene_key *key = simulation_keys;
    while (key->name && !key_has_name(key, name))
        key++;
    return value_of(key->name ? key : &(scene_key){.name = name}, loaded->json);
}

bool scene_read_section(scene *loaded, const scene_section *section, void *into,
                        shoal_error *error) {
    return read_keys(&(key_place){.loaded = loaded}, section->keys, loaded->json, into, error);
}
