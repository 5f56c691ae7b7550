#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "device.h"
#include "pack/pack.h"

#define MODELS 3
#define LONG_RUN 10000

static gpu_job job_for(const pack_case *made, int32_t substeps) {
    gpu_job job = {.model = (int32_t)made->def.model,
                   .width = made->def.width,
                   .height = made->def.height,
                   .substeps = substeps,
                   .previous = made->planes[PACK_PSTATE].data,
                   .current = made->planes[PACK_STATE].data,
                   .sources = made->planes[PACK_SOURCE_PLANE].data,
                   .obstacles = made->planes[PACK_OBSTACLES].data,
                   .depth = made->planes[PACK_DEPTH].data};
    pack_uniform uniforms[PACK_MOST_UNIFORMS];
    const int32_t count = pack_uniforms(&made->def, substeps, uniforms);
    for (int32_t i = 0; i < count; i++)
        job.uniforms[i] =
            uniforms[i].whole ? (uint32_t)uniforms[i].value : bits_of((float)uniforms[i].value);
    return job;
}

static pack_case case_of(const pack_recipe *recipe) {
    shoal_error error;
    pack_case made;
    ck_assert_msg(pack_case_create(recipe, &made, &error), "%s", error.message);
    return made;
}

static shoal_sim *stepped(const pack_case *made, int32_t steps) {
    shoal_error error;
    shoal_sim *sim;
    ck_assert_msg(pack_case_start(made, NULL, &sim, &error), "%s", error.message);
    assert_ok(shoal_sim_step(sim, steps, &error));
    return sim;
}

static uint64_t hash_of(const shoal_sim *sim) {
    return shoal_hash(shoal_sim_view(sim, SHOAL_FIELD_HEIGHT));
}

/* Gives the device's hash. */
static uint64_t assert_device_agrees(language which, const pack_case *made, const shoal_sim *sim,
                                     const char *what) {
    shoal_sim_info info;
    shoal_sim_get_info(sim, &info, sizeof info);
    const gpu_job job = job_for(made, info.substeps);
    float *found = run_on_device(which, &job, (int32_t)info.steps);
    assert_same_bits(found, shoal_sim_view(sim, SHOAL_FIELD_HEIGHT), which, what);
    const uint64_t hash = shoal_hash(shoal_view_of(found, job.width, job.height));
    free(found);
    return hash;
}

static void assert_agrees_after(language which, const pack_case *made, int32_t steps,
                                const char *what) {
    shoal_sim *sim = stepped(made, steps);
    assert_device_agrees(which, made, sim, what);
    shoal_sim_destroy(sim);
}

/* Steps the case to its end, and shows that its last step would differ without breaking. */
static shoal_sim *stepped_while_breaking(const pack_case *made, int32_t steps) {
    shoal_error error;
    shoal_sim *sim = stepped(made, steps - 1), *unbroken;
    shoal_sim_def def = made->def;
    def.break_depth = def.breaking = 0;
    def.clamp_low = -INFINITY;
    def.clamp_high = INFINITY;
    assert_ok(shoal_sim_create(&def, NULL, &unbroken, &error));
    assert_ok(shoal_sim_set_state(unbroken, shoal_sim_view(sim, SHOAL_FIELD_HEIGHT),
                                  shoal_sim_view(sim, SHOAL_FIELD_PREVIOUS), &error));
    assert_ok(shoal_sim_step(sim, 1, &error));
    assert_ok(shoal_sim_step(unbroken, 1, &error));
    ck_assert_msg(hash_of(sim) != hash_of(unbroken), "nothing breaks in the last step");
    shoal_sim_destroy(unbroken);
    return sim;
}

static const pack_recipe *fullest_recipe(shoal_model model) {
    const pack_recipe *recipe = pack_recipes;
    while (recipe->model != model || strcmp(recipe->name, "all") != 0)
        recipe++;
    return recipe;
}

START_TEST(ten_thousand_breaking_steps_give_the_library_hash) {
    const shoal_model model = (shoal_model)_i;
    pack_case made = case_of(fullest_recipe(model));
    shoal_sim *sim = stepped_while_breaking(&made, LONG_RUN);
    printf("%-6s  cpu %016" PRIx64, shoal_model_name(model), hash_of(sim));
    for (language which = HLSL; which <= CUDA; which++)
        if (language_available(which))
            printf("  %s %016" PRIx64, language_name(which),
                   assert_device_agrees(which, &made, sim, shoal_model_name(model)));
    printf("\n");
    shoal_sim_destroy(sim);
    pack_case_free(&made);
}
END_TEST

START_TEST(every_case_of_the_pack_gives_the_library_bits) {
    const language which = (language)_i;
    for (const pack_recipe *recipe = pack_recipes; language_available(which) && recipe->name;
         recipe++) {
        pack_case made = case_of(recipe);
        assert_agrees_after(which, &made, 1, recipe->name);
        assert_agrees_after(which, &made, 30, recipe->name);
        pack_case_free(&made);
    }
}
END_TEST

/* What the pack leaves out: heights on solid cells, tiny sources and depths, and substeps. */
static void roughen(pack_case *made, rng *stream) {
    shoal_sim_def *def = &made->def;
    def->dt *= def->model == SHOAL_MODEL_OCEAN ? random_float(stream, 0.5f, 4) : 1;
    def->c_shallow = random_float(stream, 0, 35);
    def->advection = random_float(stream, -1, 1);
    def->break_depth = random_float(stream, 0, 1);
    def->break_amplitude = random_float(stream, 0, 0.5f);
    def->break_sharpness = random_float(stream, 0, 60);
    def->k = random_float(stream, 0, 0.45f);
    def->breaking = random_float(stream, 0, 9);
    for (pack_plane which = PACK_PSTATE; which <= PACK_DEPTH; which++) {
        float *cells = made->planes[which].data;
        if (!cells || (which == PACK_DEPTH && def->model == SHOAL_MODEL_OCEAN))
            continue;
        for (int32_t i = 0; i < def->width * def->height; i++)
            if (random_int(stream, 0, 3) == 0)
                cells[i] = ldexpf(random_float(stream, which == PACK_DEPTH ? 0 : -1, 1),
                                  random_int(stream, 0, 1) ? 0 : random_int(stream, -140, -30));
    }
}

START_TEST(random_scenes_give_the_library_bits) {
    const language which = (language)_i;
    rng stream = {7};
    for (int32_t trial = 0; language_available(which) && trial < 8 * MODELS; trial++) {
        pack_recipe recipe = *fullest_recipe((shoal_model)(trial / 8));
        recipe.width = random_int(&stream, 1, 90);
        recipe.height = random_int(&stream, 1, 50);
        pack_case made = case_of(&recipe);
        roughen(&made, &stream);
        assert_agrees_after(which, &made, trial % 2 ? 1 : 20, shoal_model_name(recipe.model));
        pack_case_free(&made);
    }
}
END_TEST

TCase *step_tests(void) {
    TCase *group = tcase_create("step");
    tcase_add_loop_test(group, ten_thousand_breaking_steps_give_the_library_hash, 0, MODELS);
    tcase_add_loop_test(group, every_case_of_the_pack_gives_the_library_bits, 0, LANGUAGES);
    tcase_add_loop_test(group, random_scenes_give_the_library_bits, HLSL, CUDA + 1);
    return group;
}
