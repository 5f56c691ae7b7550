#include "render/look.h"

#include <math.h>

#define DIAL_DEFAULT(key, option, value, ...) .key = (value),
#define COLOUR_DEFAULT(key, option, red, green, blue, help) .key = {red, green, blue},

look look_defaults(void) {
    return (look){SEA_DIALS(DIAL_DEFAULT) LOOK_DIALS(DIAL_DEFAULT) LOOK_COLOURS(COLOUR_DEFAULT)};
}

#define DIAL_KEY(key, option, value, least, most, help)                                            \
    {#key, KEY_FLOAT, .offset = offsetof(look, key), .low = (least), .high = (most)},
#define COLOUR_KEY(key, ...)                                                                       \
    {#key, KEY_FLOAT, .offset = offsetof(look, key), .count = 3, .low = 0, .high = 1},

const char *const setting_names[] = {"auto", "coast", "pool", NULL};

static const scene_key sea_keys[] = {SEA_DIALS(DIAL_KEY){0}};

static const scene_key look_keys[] = {
    {"setting", KEY_CHOICE, .offset = offsetof(look, setting), .choices = setting_names},
    LOOK_DIALS(DIAL_KEY) LOOK_COLOURS(COLOUR_KEY){0}};

static const scene_key view_keys[] = {
    {"name", KEY_TEXT, .offset = offsetof(viewpoint, name), .required = true},
    {"from", KEY_DOUBLE, .offset = offsetof(viewpoint, from), .count = 3, .required = true},
    {"at", KEY_DOUBLE, .offset = offsetof(viewpoint, at), .count = 3, .required = true},
    {"fov", KEY_FLOAT, .offset = offsetof(viewpoint, fov), .low = 1, .high = 140},
    {0},
};

static const viewpoint view_defaults = {.fov = DEFAULT_FOV};

static const scene_key section_keys[] = {
    {"sea", KEY_OBJECT, .keys = sea_keys},
    {"look", KEY_OBJECT, .keys = look_keys},
    {"views", KEY_LIST, .offset = offsetof(look, views), .keys = view_keys,
     .item_size = sizeof(viewpoint), .item_defaults = &view_defaults},
    {0},
};

const scene_section look_section = {section_keys, sizeof(look)};
