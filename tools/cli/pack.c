/* shoal pack: writes the conformance pack. docs/shaders.md describes its files. */
#include "pack/pack.h"

#include <float.h>
#include <string.h>

#include "cli/command.h"
#include "util/util.h"

#define PATH_BYTES 4096
#define NAME_BYTES 64

/* By pack_plane. A scene's key is its file's name. */
static const struct {
    const char *key, *texture;
} plane_names[PACK_PLANES] = {{"previous", "PState"}, {"initial", "State"},
                              {"sources", "Sources"}, {"obstacles", "Obstacles"},
                              {"depth", "Depth"},     {"terrain", NULL}};

/* A case's folder, and the last path made in it. */
typedef struct folder {
    const char *pack;
    char name[NAME_BYTES], path[PATH_BYTES + 2 * NAME_BYTES];
} folder;

static const char *path_in(folder *place, const char *stem, const char *extension) {
    snprintf(place->path, sizeof place->path, "%s/%s/%s%s", place->pack, place->name, stem,
             extension);
    return place->path;
}

static json_t *uniforms_json(const shoal_sim_def *def) {
    pack_uniform uniforms[PACK_MOST_UNIFORMS];
    const int32_t count = pack_uniforms(def, 1, uniforms);
    json_t *object = json_object();
    for (int32_t i = 0; i < count; i++)
        json_object_set_new(object, uniforms[i].name,
                            uniforms[i].whole ? json_integer((json_int_t)uniforms[i].value)
                                              : json_real(uniforms[i].value));
    return object;
}

static json_t *clamp_json(float bound) {
    return bound > -FLT_MAX && bound < FLT_MAX ? json_real(bound) : json_null();
}

/* A scene takes the uniforms' names as they are, except the ripple model's clamp and edges. */
static json_t *scene_json(const shoal_sim_def *def) {
    static const char *const edges[] = {"wall", "zero", "wrap"};
    json_t *scene = json_pack("{ss}", "model", shoal_model_name(def->model));
    json_object_update_new(
        scene,
        def->model != SHOAL_MODEL_RIPPLE
            ? uniforms_json(def)
            : json_pack("{si si sf sf sf s[oo] s{ss ss ss ss}}", "width", def->width, "height",
                        def->height, "a", def->a, "b", def->b, "k", def->k, "clamp",
                        clamp_json(def->clamp_low), clamp_json(def->clamp_high), "edges", "west",
                        edges[def->edges[SHOAL_WEST]], "east", edges[def->edges[SHOAL_EAST]],
                        "south", edges[def->edges[SHOAL_SOUTH]], "north",
                        edges[def->edges[SHOAL_NORTH]]));
    return scene;
}

/* Writes the planes and the scene, and lists the planes that a shader binds. */
static bool write_inputs(const pack_case *made, folder *place, json_t *textures,
                         shoal_error *error) {
    json_t *scene = scene_json(&made->def);
    bool fine = true;
    for (pack_plane which = 0; fine && which < PACK_PLANES; which++) {
        const char *key = plane_names[which].key, *texture = plane_names[which].texture;
        if (!made->planes[which].data)
            continue;
        fine = write_plane(path_in(place, key, ".npy"), plane_view(&made->planes[which]), error);
        if (texture)
            json_object_set_new(textures, texture, json_sprintf("%s.npy", key));
        if (which != PACK_DEPTH || made->def.model != SHOAL_MODEL_OCEAN)
            json_object_set_new(scene, key, json_sprintf("%s.npy", key));
    }
    fine = fine && write_json(path_in(place, "scene", ".json"), scene, error);
    json_decref(scene);
    return fine;
}

static bool write_frames(const pack_case *made, shoal_sim *sim, folder *place, shoal_error *error) {
    frame_stack stack;
    if (!stack_open(&stack, path_in(place, "frames", ".npy"), PACK_FRAMES, made->def.width,
                    made->def.height, error))
        return false;
    bool fine = stack_add(&stack, plane_view(&made->planes[PACK_PSTATE]), error) &&
                stack_add(&stack, plane_view(&made->planes[PACK_STATE]), error);
    for (int32_t frame = 2; fine && frame < PACK_FRAMES; frame++)
        fine = shoal_sim_step(sim, 1, error) == SHOAL_OK &&
               stack_add(&stack, shoal_sim_view(sim, SHOAL_FIELD_HEIGHT), error);
    if (fine)
        return output_commit(&stack.out, error);
    output_abandon(&stack.out);
    return false;
}

static bool write_case(const pack_recipe *recipe, const char *pack, const shoal_host *host,
                       json_t *cases, shoal_error *error) {
    folder place = {.pack = pack};
    const char *model = shoal_model_name(recipe->model);
    snprintf(place.name, sizeof place.name, "%s-%s", model, recipe->name);
    pack_case made;
    if (!make_directory(path_in(&place, "", ""), error) || !pack_case_create(recipe, &made, error))
        return false;
    shoal_sim *sim = NULL;
    json_t *textures = json_object();
    const bool fine = write_inputs(&made, &place, textures, error) &&
                      pack_case_start(&made, host, &sim, error) &&
                      write_frames(&made, sim, &place, error) &&
                      shoal_sim_step(sim, PACK_LONG_STEPS - (PACK_FRAMES - 2), error) == SHOAL_OK &&
                      write_plane(path_in(&place, "final", ".npy"),
                                  shoal_sim_view(sim, SHOAL_FIELD_HEIGHT), error);
    if (fine)
        json_array_append_new(
            cases, json_pack("{ss ss so sO so}", "name", place.name, "model", model, "uniforms",
                             uniforms_json(&made.def), "textures", textures, "final_hash",
                             json_hash(shoal_hash(shoal_sim_view(sim, SHOAL_FIELD_HEIGHT)))));
    json_decref(textures);
    shoal_sim_destroy(sim);
    pack_case_free(&made);
    return fine;
}

static bool write_pack(const char *pack, const shoal_host *host, json_t *report,
                       shoal_error *error) {
    if (!*pack)
        return fail(error, "there is no folder to write to; give --out DIR");
    if (strlen(pack) >= PATH_BYTES)
        return fail(error, "--out is %zu bytes long; use a shorter path", strlen(pack));
    json_t *cases = json_array();
    json_object_update_new(report, json_pack("{si si si so}", "numerics_version",
                                             shoal_numerics_version(), "frames", PACK_FRAMES,
                                             "final_steps", PACK_LONG_STEPS, "cases", cases));
    for (const pack_recipe *recipe = pack_recipes; recipe->name; recipe++)
        if (!write_case(recipe, pack, host, cases, error))
            return false;
    char index[PATH_BYTES + NAME_BYTES];
    snprintf(index, sizeof index, "%s/pack.json", pack);
    return write_json(index, report, error);
}

static exit_status run(const arguments *given, json_t *report, shoal_error *error) {
    const char *pack = option_text(given, "out", "");
    if (!write_pack(pack, &given->host, report, error))
        return EXIT_BAD_INPUT;
    if (!given->json)
        printf("Wrote %zu cases, which %s/pack.json lists.\n"
               "Run a case on your device, then: shoal validate %s/CASE/scene.json FRAMES...\n",
               json_array_size(json_object_get(report, "cases")), pack, pack);
    return EXIT_FINE;
}

static const option options[] = {
    {.name = "out", .kind = OPTION_TEXT, .value = "DIR", .help = "the folder to write; needed"},
    {0},
};

const command pack_command = {
    .name = "pack",
    .operands = "",
    .summary = "Write test cases and their expected frames, to run on your own GPU.",
    .example = "shoal pack --out pack",
    .options = {options},
    .run = run,
};
