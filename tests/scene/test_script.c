/* Playing a script gives what the library gives when it is handed every event at the start. */
#include <stdlib.h>

#include "scene/helpers.h"
#include "util/util.h"

enum {
    STEPS = 240
};

/* Out of order, with ties, and with times on, just before and between steps. */
#define SCRIPT                                                                                     \
    "'width': 70, 'height': 50, 'foam_lifetime': 2, 'ripples': ["                                  \
    "{'time': 2.5, 'x': 50, 'y': 10, 'radius': 3, 'height': -0.2, 'adds_volume': true},"           \
    "{'x': 20, 'y': 20, 'radius': 6, 'height': 0.5, 'foam': 0.5},"                                 \
    "{'time': 0.9999999, 'x': 30, 'y': 40, 'height': 0.1},"                                        \
    "{'time': 0.51, 'x': 9, 'y': 9, 'height': 0.3}, {'time': 0.51, 'x': 8, 'y': 9, 'height': "     \
    "0.7},"                                                                                        \
    "{'time': 1e9, 'x': 1, 'y': 1, 'height': 1}],"                                                 \
    "'bodies': [{'radius': 3, 'draft': 0.25, 'foam': 0.5, 'path': ["                               \
    "{'time': 1.2, 'x': 5, 'y': 5, 'draft': 0}, {'time': 1.705, 'x': 15, 'y': 9},"                 \
    "{'time': 3, 'x': 40, 'y': 30}]}]}"

static const char *const scenes[] = {"{'model': 'shader', " SCRIPT, "{'model': 'ripple', " SCRIPT,
                                     "{'model': 'ocean', 'terrain': -200, " SCRIPT};

static const shoal_ripple ripples[] = {{0, 20, 20, 6, 0.5f, 0.5f, false},
                                       {0.51, 9, 9, 0, 0.3f, 0, false},
                                       {0.51, 8, 9, 0, 0.7f, 0, false},
                                       {0.9999999, 30, 40, 0, 0.1f, 0, false},
                                       {2.5, 50, 10, 3, -0.2f, 0, true}};
static const shoal_body legs[] = {{1.2, 1.705 - 1.2, 5, 5, 15, 9, 3, 0, 0.25f, 0.5f},
                                  {1.705, 3 - 1.705, 15, 9, 40, 30, 3, 0.25f, 0.25f, 0.5f}};

static shoal_sim *stepped_by_hand(const scene *loaded) {
    shoal_error error;
    shoal_sim *sim;
    assert_ok(shoal_sim_create(&loaded->def, NULL, &sim, &error));
    for (size_t i = 0; i + 1 < COUNT(ripples); i++)
        assert_ok(shoal_sim_add_ripple(sim, &ripples[i], &error));
    for (size_t i = 0; i < COUNT(legs); i++)
        assert_ok(shoal_sim_add_body(sim, &legs[i], &error));
    assert_ok(shoal_sim_add_ripple(sim, &ripples[COUNT(ripples) - 1], &error));
    assert_ok(shoal_sim_step(sim, STEPS, &error));
    return sim;
}

static shoal_sim *through_a_snapshot(shoal_sim *sim) {
    shoal_error error;
    const size_t size = shoal_sim_snapshot_size(sim);
    void *bytes = malloc(size);
    assert_ok(shoal_sim_save(sim, bytes, size, &error));
    shoal_sim_destroy(sim);
    assert_ok(shoal_sim_load(bytes, size, NULL, &sim, &error));
    free(bytes);
    return sim;
}

START_TEST(batches_and_snapshots_change_no_bit) {
    scene loaded = load_text(scenes[_i]);
    shoal_sim *wanted = stepped_by_hand(&loaded);
    rng stream = {7};
    const int32_t ranges[][2] = {{STEPS, STEPS}, {1, 1}, {0, 3}, {0, 60}};
    for (size_t i = 0; i < COUNT(ranges); i++) {
        shoal_error error;
        shoal_sim *sim;
        ck_assert_msg(scene_create_sim(&loaded, NULL, &sim, &error), "%s", error.message);
        for (int32_t left = STEPS, batch; left > 0; left -= batch) {
            batch = random_int(&stream, ranges[i][0], ranges[i][1]);
            batch = batch < left ? batch : left;
            ck_assert_msg(scene_step(&loaded, sim, batch, &error), "%s", error.message);
            sim = through_a_snapshot(sim);
        }
        ck_assert_uint_eq(hash_of(sim, SHOAL_FIELD_HEIGHT), hash_of(wanted, SHOAL_FIELD_HEIGHT));
        ck_assert_uint_eq(hash_of(sim, SHOAL_FIELD_FOAM), hash_of(wanted, SHOAL_FIELD_FOAM));
        shoal_sim_destroy(sim);
    }
    shoal_sim_destroy(wanted);
    scene_free(&loaded);
}
END_TEST

START_TEST(a_script_may_be_longer_than_the_queue) {
    scene loaded = load_text("{'max_events': 3, " SCRIPT);
    shoal_error error;
    shoal_sim *sim;
    ck_assert(scene_create_sim(&loaded, NULL, &sim, &error));
    ck_assert_msg(scene_step(&loaded, sim, STEPS, &error), "%s", error.message);
    shoal_sim_destroy(sim);

    loaded.def.max_events = 1;
    ck_assert(scene_create_sim(&loaded, NULL, &sim, &error));
    ck_assert(!scene_step(&loaded, sim, STEPS, &error));
    ck_assert_msg(strstr(error.message, "ripple at 0.51 s") && strstr(error.message, "max_events"),
                  "%s", error.message);
    shoal_sim_destroy(sim);
    scene_free(&loaded);
}
END_TEST

TCase *script_tests(void) {
    TCase *group = scratch_group("script");
    tcase_add_loop_test(group, batches_and_snapshots_change_no_bit, 0, COUNT(scenes));
    tcase_add_test(group, a_script_may_be_longer_than_the_queue);
    return group;
}
