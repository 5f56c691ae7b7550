/* A snapshot is judged by its future: the copy must step like the original. */
#include <stdio.h>

#include "core/hash.h"
#include "support/sims.h"

typedef struct snapshot {
    uint8_t *bytes;
    size_t size;
} snapshot;

static snapshot save(const shoal_sim *sim) {
    snapshot saved = {.size = shoal_sim_snapshot_size(sim)};
    saved.bytes = malloc(saved.size);
    shoal_error error;
    assert_refused(shoal_sim_save(sim, saved.bytes, saved.size - 1, &error), SHOAL_BAD_ARGUMENT,
                   "room");
    assert_ok(shoal_sim_save(sim, saved.bytes, saved.size, &error));
    return saved;
}

/* Scrolled, between steps, with a body under way and a ripple to come. */
static shoal_sim *busy_sim(uint64_t number, shoal_model model, int32_t width, int32_t height) {
    rng stream = {number};
    random_scene scene = random_scene_make(&stream, model, width, height, WITH_ALL & ~WITH_CALM);
    scene.def.rest_height = 1e-3f;
    const double dt = scene.def.dt;
    shoal_sim *sim = random_scene_start(&scene, NULL);
    shoal_error error;
    add_body(sim, (shoal_body){0, 20 * dt, 2, 2, 9, 4, 2, 0, 0.1f, 1});
    add_ripple(sim, (shoal_ripple){15 * dt, 5, 3, 2, 0.2f, 1, true});
    assert_ok(shoal_sim_scroll(sim, 2, -1, &scene.def.bed, &error));
    assert_ok(shoal_sim_advance(sim, 7.6 * dt, NULL, &error));
    random_scene_free(&scene);
    return sim;
}

static void assert_same_future(shoal_sim *sim, shoal_sim *copy) {
    ck_assert_uint_eq(state_hash(copy), state_hash(sim));
    for (int32_t frame = 0; frame < 10; frame++) {
        shoal_sim_advance(sim, 4.7 * info_of(sim).dt, NULL, NULL);
        shoal_sim_advance(copy, 4.7 * info_of(sim).dt, NULL, NULL);
    }
    const snapshot ours = save(sim), theirs = save(copy);
    ck_assert_uint_eq(ours.size, theirs.size);
    ck_assert(memcmp(ours.bytes, theirs.bytes, ours.size) == 0);
    ck_assert_uint_eq(state_hash(copy), state_hash(sim));
    free(ours.bytes);
    free(theirs.bytes);
}

START_TEST(a_restored_copy_steps_on_identically) {
    shoal_sim *sim = busy_sim((uint64_t)_i, (shoal_model)(_i % 3), 75, 70);
    shoal_sim *copy = busy_sim(99, SHOAL_MODEL_SHADER, 9, 5);
    const snapshot saved = save(sim);
    shoal_error error;
    assert_ok(shoal_sim_restore(copy, saved.bytes, saved.size, &error));
    assert_same_future(sim, copy);
    free(saved.bytes);
    shoal_sim_destroy(sim);
    shoal_sim_destroy(copy);
}
END_TEST

START_TEST(every_cut_and_flipped_bit_is_refused) {
    shoal_sim *sim = busy_sim(1, SHOAL_MODEL_SHADER, 9, 5),
              *twin = busy_sim(1, SHOAL_MODEL_SHADER, 9, 5);
    const snapshot saved = save(sim);
    int32_t accepted = 0;
    for (size_t at = 0; at < saved.size; at++) {
        accepted += shoal_sim_restore(sim, saved.bytes, at, NULL) != SHOAL_BAD_DATA;
        for (int32_t bit = 0; bit < 8; bit++) {
            saved.bytes[at] ^= (uint8_t)(1 << bit);
            accepted += shoal_sim_restore(sim, saved.bytes, saved.size, NULL) != SHOAL_BAD_DATA;
            saved.bytes[at] ^= (uint8_t)(1 << bit);
        }
    }
    ck_assert_int_eq(accepted, 0);
    assert_same_future(sim, twin);
    free(saved.bytes);
    shoal_sim_destroy(sim);
    shoal_sim_destroy(twin);
}
END_TEST

static void reseal(snapshot saved) {
    const uint64_t checksum = shoal_hash_bytes(0, saved.bytes, saved.size - sizeof checksum);
    memcpy(saved.bytes + saved.size - sizeof checksum, &checksum, sizeof checksum);
}

/* As another program might write them. The sanitizers watch what loading and stepping then do. */
START_TEST(wrong_contents_under_a_right_checksum_are_safe) {
    shoal_sim *sim = busy_sim(2, (shoal_model)_i, 9, 5), *loaded;
    const snapshot saved = save(sim);
    rng stream = {6};
    int32_t refused = 0;
    for (size_t at = 0; at < saved.size; at++) {
        const uint8_t original = saved.bytes[at];
        saved.bytes[at] = (uint8_t)random_bits(&stream);
        reseal(saved);
        if (shoal_sim_load(saved.bytes, saved.size, NULL, &loaded, NULL) == SHOAL_OK)
            shoal_sim_step(loaded, 2, NULL);
        refused += loaded == NULL;
        shoal_sim_destroy(loaded);
        saved.bytes[at] = original;
    }
    ck_assert_int_gt(refused, 40);
    saved.bytes[8] = 2;
    reseal(saved);
    shoal_error error;
    assert_refused(shoal_sim_restore(sim, saved.bytes, saved.size, &error), SHOAL_BAD_DATA,
                   "version 2");
    free(saved.bytes);
    shoal_sim_destroy(sim);
}
END_TEST

/* The file was saved from this same busy_sim. It must open in every release: never rewrite it.
 * The rule may round differently from when it was stored, so heights need only be near. */
START_TEST(format_1_still_opens) {
    static char bytes[1 << 16];
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/sim/format-1.snapshot", getenv("SHOAL_SOURCE"));
    shoal_sim *sim = busy_sim(3, SHOAL_MODEL_OCEAN, 70, 9), *stored;
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    shoal_error error;
    assert_ok(shoal_sim_load(bytes, size, NULL, &stored, &error));
    const snapshot again = save(stored);
    ck_assert_uint_eq(again.size, size);
    ck_assert(memcmp(again.bytes, bytes, size) == 0);
    free(again.bytes);

    /* All else must be exact: given the stored heights, the scene has the stored one's future. */
    shoal_sim *twin = busy_sim(3, SHOAL_MODEL_OCEAN, 70, 9), *copy;
    assert_ok(shoal_sim_load(bytes, size, NULL, &copy, &error));
    assert_ok(shoal_sim_set_state(twin, shoal_sim_view(copy, SHOAL_FIELD_HEIGHT),
                                  shoal_sim_view(copy, SHOAL_FIELD_PREVIOUS), &error));
    assert_same_future(twin, copy);
    shoal_sim_destroy(twin);
    shoal_sim_destroy(copy);

    for (int32_t frame = 0; frame < 10; frame++) {
        for (int32_t i = 0; i < 70 * 9; i++)
            ck_assert_float_eq_tol(cell(stored, SHOAL_FIELD_HEIGHT, i % 70, i / 70),
                                   cell(sim, SHOAL_FIELD_HEIGHT, i % 70, i / 70), 1e-5f);
        assert_ok(shoal_sim_advance(sim, 4.7 * info_of(sim).dt, NULL, &error));
        assert_ok(shoal_sim_advance(stored, 4.7 * info_of(sim).dt, NULL, &error));
    }
    shoal_sim_destroy(sim);
    shoal_sim_destroy(stored);
}
END_TEST

TCase *snapshot_tests(void) {
    TCase *tests = tcase_create("snapshots");
    tcase_add_loop_test(tests, a_restored_copy_steps_on_identically, 0, 12);
    tcase_add_test(tests, every_cut_and_flipped_bit_is_refused);
    tcase_add_loop_test(tests, wrong_contents_under_a_right_checksum_are_safe, 0, 3);
    tcase_add_test(tests, format_1_still_opens);
    return tests;
}
