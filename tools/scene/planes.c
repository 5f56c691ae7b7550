/* A scene's planes, their one size, and the memory that it owns. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "scene/parts.h"
#include "util/util.h"

typedef struct scene_block {
    struct scene_block *next;
    void *memory;
    plane cells;
    const char *path; /* of the file that the cells came from */
} scene_block;

static scene_block *new_block(scene *loaded) {
    scene_block *block = calloc(1, sizeof *block);
    if (block) {
        block->next = loaded->blocks;
        loaded->blocks = block;
    }
    return block;
}

void *scene_allocate(scene *loaded, size_t count, size_t size, shoal_error *error) {
    scene_block *block = new_block(loaded);
    if (block && (block->memory = calloc(count ? count : 1, size)))
        return block->memory;
    explain(error, "there is no memory for %zu items of %zu bytes; use a smaller scene", count,
            size);
    return NULL;
}

float *scene_new_plane(scene *loaded, shoal_view *view, shoal_error *error) {
    const int32_t width = loaded->def.width, height = loaded->def.height;
    float *cells = scene_allocate(loaded, (size_t)width * (size_t)height, sizeof *cells, error);
    *view = shoal_view_of(cells, width, height);
    return cells;
}

void scene_free(scene *loaded) {
    for (scene_block *block = loaded->blocks, *next; block; block = next) {
        next = block->next;
        free(block->memory);
        plane_free(&block->cells);
        free(block);
    }
    json_decref(loaded->json);
    *loaded = (scene){0};
}

void size_constant_planes(scene *loaded) {
    shoal_bed *bed = &loaded->def.bed;
    shoal_view *views[] = {&bed->depth,   &bed->terrain,    &bed->obstacles,
                           &bed->sources, &loaded->initial, &loaded->previous};
    for (size_t i = 0; i < COUNT(views); i++)
        if (views[i]->data && views[i]->x_stride == 0)
            *views[i] = shoal_view_constant(views[i]->data, loaded->def.width, loaded->def.height);
}

bool scene_set_size(scene *loaded, int32_t width, int32_t height, const char *what,
                    shoal_error *error) {
    shoal_sim_def *def = &loaded->def;
    const int32_t own_width = def->width ? def->width : width;
    const int32_t own_height = def->height ? def->height : height;
    if (width != own_width || height != own_height)
        return fail(error, "%s is %d x %d, but the scene is %d x %d; %s", what, width, height,
                    own_width, own_height,
                    width == own_height && height == own_width
                        ? "one of them has its width and height swapped"
                        : "give them one size");
    def->width = width;
    def->height = height;
    size_constant_planes(loaded);
    return true;
}

static bool is_separator(char letter) {
#ifdef _WIN32
    return letter == '/' || letter == '\\';
#else
    return letter == '/';
#endif
}

/* A relative path starts from the scene's folder. */
static const char *locate(scene *loaded, const char *path, shoal_error *error) {
    const bool has_drive = isalpha((unsigned char)path[0]) && path[1] == ':';
    size_t folder = is_separator(path[0]) || has_drive ? 0 : strlen(loaded->name);
    while (folder > 0 && !is_separator(loaded->name[folder - 1]))
        folder--;
    const size_t size = folder + strlen(path) + 1;
    char *joined = scene_allocate(loaded, size, 1, error);
    if (!joined)
        return NULL;
    snprintf(joined, size, "%.*s%s", (int)folder, loaded->name, path);
    /* So that a scene written on Windows opens anywhere. */
    for (char *at = joined + folder; (at = strchr(at, '\\'));)
        *at = '/';
    return joined;
}

static const char *path_in(json_t *value) {
    const char *name;
    json_t *member;
    json_object_foreach(value, name, member) {
        if (same_name(name, "path"))
            return json_string_value(member);
    }
    return json_string_value(value);
}

/* What the scene says already, so that a raw file or a terrain need not repeat it. */
static read_options options_from(const scene *loaded, plane_role role) {
    read_options options = read_defaults(role);
    options.width = loaded->def.width;
    options.height = loaded->def.height;
    if (role == ROLE_TERRAIN && scene_value(loaded, "cell_size"))
        options.cell_size = loaded->def.cell_size;
    if (role == ROLE_TERRAIN && scene_value(loaded, "sea_level"))
        options.sea_level = loaded->def.sea_level;
    return options;
}

const plane *read_named_file(const key_place *place, json_t *value, plane_role role,
                             shoal_error *error) {
    const char *path = path_in(value);
    if (!path || !*path) {
        refuse_value(place, value, "a path, or {\"path\": ...} with read options", error);
        return NULL;
    }
    scene_block *block = new_block(place->loaded);
    read_options options = options_from(place->loaded, role);
    path = locate(place->loaded, path, error);
    if (path && (block || fail(error, "there is no memory left")) &&
        (!json_is_object(value) || read_options_from_json(&options, value, true, error)) &&
        read_plane(path, &options, &block->cells, error)) {
        block->path = path;
        return &block->cells;
    }
    explain(error, "%s: %s", place->path, error->message);
    return NULL;
}

bool scene_check_output(const scene *loaded, const char *path, shoal_error *error) {
    for (const scene_block *block = loaded->blocks; block; block = block->next)
        if (same_file(path, block->path))
            return fail(error, "%s is one of the scene's own files; write to another name", path);
    return true;
}

static bool take_from_terrain(const scene *loaded, const char *name, double value, double *field,
                              shoal_error *error) {
    if (scene_value(loaded, name) && *field != value)
        return fail(error, "%s is %g in the scene and %g for its terrain; keep one", name, *field,
                    value);
    *field = value;
    return true;
}

/* The terrain knows where it lies, unless the scene says otherwise. */
static bool place_terrain(scene *loaded, const plane *terrain, shoal_error *error) {
    shoal_sim_def *def = &loaded->def;
    if (terrain->has_origin && !scene_value(loaded, "origin_x"))
        def->origin_x = terrain->origin_x;
    if (terrain->has_origin && !scene_value(loaded, "origin_y"))
        def->origin_y = terrain->origin_y;
    return take_from_terrain(loaded, "sea_level", terrain->sea_level, &def->sea_level, error) &&
           (terrain->cell_size == 0 ||
            take_from_terrain(loaded, "cell_size", terrain->cell_size, &def->cell_size, error));
}

bool read_plane_key(const key_place *place, json_t *value, plane_role role, shoal_view *view,
                    shoal_error *error) {
    scene *loaded = place->loaded;
    if (json_is_number(value)) {
        float *number = scene_allocate(loaded, 1, sizeof *number, error);
        *view = shoal_view_constant(number, loaded->def.width, loaded->def.height);
        return number && key_read(place, &(scene_key){.kind = KEY_FLOAT}, value, number, error);
    }
    const plane *cells = read_named_file(place, value, role, error);
    if (!cells || !scene_set_size(loaded, cells->width, cells->height, place->path, error))
        return false;
    *view = plane_view(cells);
    return role != ROLE_TERRAIN || place_terrain(loaded, cells, error);
}
