#include <stdlib.h>

#include "pack/pack.h"
#include "support/program.h"

/* Gives the cases that pack/pack.json lists, for the caller to release. */
static json_t *write_pack(void) {
    assert_runs("pack --out pack");
    json_t *index = json_load_file("pack/pack.json", 0, NULL);
    json_t *cases = json_incref(json_object_get(index, "cases"));
    json_decref(index);
    ck_assert_uint_ge(json_array_size(cases), 30);
    return cases;
}

static const char *text_of(const json_t *entry, const char *key) {
    return json_string_value(json_object_get(entry, key));
}

START_TEST(every_case_validates_as_exact_and_runs_to_its_hash) {
    json_t *cases = write_pack(), *entry;
    size_t i;
    json_array_foreach(cases, i, entry) {
        const char *name = text_of(entry, "name");
        const outcome *ran = run_shoal(
            "validate pack/%s/scene.json pack/%s/frames.npy --require exact --json", name, name);
        ck_assert_msg(ran->status == 0, "%s: %s%s", name, ran->out, ran->err);
        ran = assert_runs("run pack/%s/scene.json --steps %d --out last.npy --json", name,
                          PACK_LONG_STEPS);
        ck_assert_str_eq(reported_text(ran, "hash"), text_of(entry, "final_hash"));
        assert_runs("compare last.npy pack/%s/final.npy", name);
    }
    json_decref(cases);
}
END_TEST

static uint64_t hash_after_one_step(const pack_case *made) {
    shoal_error error;
    shoal_sim *sim;
    ck_assert_msg(pack_case_start(made, NULL, &sim, &error), "%s", error.message);
    assert_ok(shoal_sim_step(sim, 1, &error));
    const uint64_t hash = shoal_hash(shoal_sim_view(sim, SHOAL_FIELD_HEIGHT));
    shoal_sim_destroy(sim);
    return hash;
}

static uint64_t hash_of_recipe(const pack_recipe *recipe) {
    shoal_error error;
    pack_case made;
    ck_assert(pack_case_create(recipe, &made, &error));
    const uint64_t hash = hash_after_one_step(&made);
    pack_case_free(&made);
    return hash;
}

/* Else a shader could leave the part out and pass. */
START_TEST(each_part_that_a_case_isolates_changes_its_first_step) {
    for (const pack_recipe *recipe = pack_recipes; recipe->name; recipe++) {
        if (recipe->parts == PACK_ALL || recipe->parts & PACK_TINY)
            continue;
        const uint64_t whole = hash_of_recipe(recipe);
        for (uint32_t part = 1; part <= PACK_SOURCES; part *= 2) {
            pack_recipe without = *recipe;
            without.parts &= ~part;
            ck_assert_msg((hash_of_recipe(&without) != whole) == ((recipe->parts & part) != 0),
                          "%s-%s, part %u", shoal_model_name(recipe->model), recipe->name, part);
        }
    }
}
END_TEST

START_TEST(the_pack_is_the_same_on_any_host) {
    char *first = strdup(assert_runs("pack --out one --json")->out);
    ck_assert(strcmp(assert_runs("pack --out two --json --isa scalar --threads 1")->out, first) ==
              0);
    free(first);
}
END_TEST

START_TEST(a_bad_folder_is_refused) {
    assert_fails("--out DIR", "pack");
    write_text("taken", "mine");
    assert_fails("taken", "pack --out taken");
    char *kept = read_bytes("taken", NULL);
    ck_assert_str_eq(kept, "mine");
    free(kept);
}
END_TEST

TCase *pack_tests(void) {
    TCase *group = scratch_group("pack");
    tcase_add_test(group, every_case_validates_as_exact_and_runs_to_its_hash);
    tcase_add_test(group, each_part_that_a_case_isolates_changes_its_first_step);
    tcase_add_test(group, the_pack_is_the_same_on_any_host);
    tcase_add_test(group, a_bad_folder_is_refused);
    return group;
}
