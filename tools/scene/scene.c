/* From a name to a scene, and from a scene to a simulation. */
#include <stdlib.h>
#include <string.h>

#include "scene/parts.h"
#include "util/util.h"

#define LARGEST_SCENE ((size_t)64 << 20)

/* The cause, for the slips that people make in JSON. */
static const char *advice(const json_error_t *problem) {
    const char *text = problem->text;
    if (json_error_code(problem) == json_error_duplicate_key)
        return "keep one";
    if (json_error_code(problem) == json_error_invalid_utf8)
        return "save the file as UTF-8";
    if (strstr(text, "near 'NaN'") || strstr(text, "near 'Infinity'"))
        return "use a finite number";
    if (strstr(text, "escape"))
        return "write paths with / in place of \\";
    if (strstr(text, "near '/'") || strstr(text, "near '#'"))
        return "JSON has no comments, so use the \"comment\" key";
    if (strstr(text, "near '}'") || strstr(text, "near ']'"))
        return "JSON allows no comma after the last item";
    return "a scene is a JSON object, such as {\"model\": \"ripple\", \"width\": 64, \"height\": "
           "64}";
}

static bool parse(const char *text, size_t size, scene *loaded, shoal_error *error) {
    if (size >= 2 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2)))
        return fail(error, "it is UTF-16; save it as UTF-8");
    const size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    loaded->json = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
    if (!loaded->json)
        return fail(error, "line %d, column %d: %s; %s", problem.line, problem.column, problem.text,
                    advice(&problem));
    return json_is_object(loaded->json) || fail(error, "it is a list; a scene is one JSON object");
}

static bool check_top_names(const key_place *top, shoal_error *error) {
    size_t sections = 0;
    while (scene_sections[sections])
        sections++;
    const scene_key *const own[] = {heading_keys, simulation_keys, script_keys};
    const scene_key **tables =
        scene_allocate(top->loaded, COUNT(own) + sections + 1, sizeof(void *), error);
    if (!tables)
        return false;
    memcpy(tables, own, sizeof own);
    for (size_t i = 0; i < sections; i++)
        tables[COUNT(own) + i] = scene_sections[i]->keys;
    return check_names(top, tables, top->loaded->json, error);
}

/* So that a slip in any section is found by every command. */
static bool check_sections(scene *loaded, shoal_error *error) {
    for (const scene_section *const *section = scene_sections; *section; section++) {
        void *scratch = scene_allocate(loaded, 1, (*section)->size, error);
        if (!scratch || !scene_read_section(loaded, *section, scratch, error))
            return false;
    }
    return true;
}

/* The library would simulate a calm sea, which is never what such a scene means. */
static bool check_wave_gets_in(const shoal_sim_def *def, shoal_error *error) {
    bool fine = def->wave_height == 0 && def->wave_series_count == 0;
    for (size_t side = 0; side < COUNT(def->edges); side++)
        fine = fine || def->edges[side] == SHOAL_EDGE_OPEN;
    return fine || fail(error, "it has an incoming wave, but no edge is open to it; add, say, "
                               "\"edges\": {\"west\": \"open\"}");
}

static bool read_scene(const char *text, size_t size, scene *loaded, shoal_error *error) {
    const key_place top = {.loaded = loaded};
    if (!parse(text, size, loaded, error) ||
        !read_keys(&top, heading_keys, loaded->json, loaded, error) ||
        !check_top_names(&top, error) ||
        !read_keys(&top, simulation_keys, loaded->json, loaded, error) ||
        !read_script(loaded, error) || !check_sections(loaded, error))
        return false;
    if (!loaded->def.width != !loaded->def.height)
        return fail(error, "it has only one of width and height; give both");
    return check_wave_gets_in(&loaded->def, error);
}

static const scene_builtin *find_builtin(const char *name) {
    for (const scene_builtin *builtin = scene_builtins; builtin->name; builtin++)
        if (strcmp(name, builtin->name) == 0)
            return builtin;
    return NULL;
}

bool names_scene(const char *name) {
    return find_builtin(name) || has_extension(name, ".json");
}

/* A bare word was more likely meant for a built-in scene than for a file. */
static bool offer_builtins(const char *name, shoal_error *error) {
    if (!strpbrk(name, "./\\"))
        for (const scene_builtin *builtin = scene_builtins; builtin->name; builtin++)
            explain(error, "%s%s%s", error->message,
                    builtin == scene_builtins ? "; the built-in scenes are " : ", ", builtin->name);
    return false;
}

bool scene_load(const char *name, scene *loaded, shoal_error *error) {
    *loaded = (scene){0};
    const scene_builtin *builtin = find_builtin(name);
    char *bytes = NULL;
    size_t size = builtin ? strlen(builtin->json) : 0;
    if (!builtin && !read_file(name, LARGEST_SCENE, &bytes, &size, error))
        return offer_builtins(name, error);

    shoal_sim_defaults(&loaded->def, sizeof loaded->def);
    char *own_name = scene_allocate(loaded, strlen(name) + 1, 1, error);
    loaded->name = own_name ? memcpy(own_name, name, strlen(name) + 1) : NULL;
    const bool fine = own_name &&
                      read_scene(builtin ? builtin->json : bytes, size, loaded, error) &&
                      (!builtin || !builtin->shape || builtin->shape(loaded, error));
    free(bytes);
    if (fine)
        return true;
    scene_free(loaded);
    return fail(error, "%s: %s", name, error->message);
}

static bool start(const scene *loaded, const shoal_host *host, shoal_sim **sim,
                  shoal_error *error) {
    static const float flat = 0;
    const shoal_sim_def *def = &loaded->def;
    if (def->width == 0)
        return fail(error, "it has no size; give it a width and a height, or a plane from a file");
    if (shoal_sim_create(def, host, sim, error) != SHOAL_OK)
        return false;
    if (!loaded->initial.data && !loaded->previous.data)
        return true;
    const shoal_view initial = loaded->initial.data
                                   ? loaded->initial
                                   : shoal_view_constant(&flat, def->width, def->height);
    return shoal_sim_set_state(*sim, initial, loaded->previous, error) == SHOAL_OK;
}

bool scene_create_sim(const scene *loaded, const shoal_host *host, shoal_sim **sim,
                      shoal_error *error) {
    *sim = NULL;
    if (start(loaded, host, sim, error))
        return true;
    shoal_sim_destroy(*sim);
    *sim = NULL;
    return fail(error, "%s: %s", loaded->name, error->message);
}
