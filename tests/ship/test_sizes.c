/* A program built against an earlier release passes smaller structs. */
#include <stdlib.h>

#include "support/support.h"

/* shoal_sim_def and shoal_host, as if they once ended here. */
typedef struct early_def {
    uint32_t size;
    shoal_model model;
    int32_t width, height;
    double dt;
} early_def;

typedef struct early_host {
    uint32_t size;
    shoal_isa isa;
    int32_t threads;
} early_host;

enum {
    UNTOUCHED = 0xA5,
    ROOM = 1024
};

/* Memory in which anything past the struct is nonsense, and shows if it is written. */
static void *new_room(void) {
    void *room = new_plane(ROOM / sizeof(float), 1);
    return memset(room, UNTOUCHED, ROOM);
}

static void free_room(void *room, size_t used) {
    const unsigned char *bytes = room;
    for (size_t i = used; i < ROOM; i++)
        ck_assert_uint_eq(bytes[i], UNTOUCHED);
    free(room);
}

static uint64_t splash(const void *def, const void *host) {
    shoal_error error;
    shoal_sim *sim;
    assert_ok(shoal_sim_create(def, host, &sim, &error));
    const shoal_ripple ripple = {.x = 20, .y = 10, .radius = 4, .height = 1};
    assert_ok(shoal_sim_add_ripple(sim, &ripple, &error));
    assert_ok(shoal_sim_step(sim, 50, &error));

    early_def *info = new_room(); /* shoal_sim_info starts the same way */
    shoal_sim_get_info(sim, (shoal_sim_info *)info, sizeof *info);
    ck_assert_int_eq(info->height, 30);
    free_room(info, sizeof *info);

    const uint64_t hash = shoal_hash(shoal_sim_view(sim, SHOAL_FIELD_HEIGHT));
    shoal_sim_destroy(sim);
    return hash;
}

START_TEST(smaller_structs_take_the_defaults_for_the_rest) {
    early_def *def = new_room();
    early_host *host = new_room();
    shoal_sim_defaults((shoal_sim_def *)def, sizeof *def);
    shoal_host_defaults((shoal_host *)host, sizeof *host);
    shoal_sim_def full;
    shoal_sim_defaults(&full, sizeof full);
    def->width = full.width = 40;
    def->height = full.height = 30;
    def->dt = full.dt = 0.01;
    host->threads = 2;
    ck_assert_uint_eq(splash(def, host), splash(&full, NULL));
    free_room(def, sizeof *def);
    free_room(host, sizeof *host);
}
END_TEST

START_TEST(a_smaller_coast_def_works) {
    const size_t size = offsetof(shoal_coast_def, min_radius);
    shoal_coast_def *def = new_room();
    shoal_coast_defaults(def, size);
    const float heights[] = {-1, 1, -1, 1};
    def->terrain = shoal_view_of(heights, 2, 2);
    def->bounds = (shoal_bounds){0, 0, 2, 2};
    shoal_error error;
    shoal_coast *coast;
    assert_ok(shoal_coast_bake(def, NULL, &coast, &error));
    shoal_coast_info info;
    shoal_coast_get_info(coast, &info, sizeof info);
    ck_assert_float_eq(info.min_radius, 40);
    shoal_coast_destroy(coast);
    free_room(def, size);
}
END_TEST

START_TEST(a_smaller_surface_def_works) {
    const size_t size = offsetof(shoal_surface_def, wave_height);
    shoal_surface_def *def = new_room();
    shoal_surface_defaults(def, size);
    def->sea_level = 7;
    shoal_error error;
    shoal_surface *surface;
    assert_ok(shoal_surface_create(def, NULL, &surface, &error));
    shoal_sample sample;
    assert_ok(shoal_surface_query(surface, 1, &(shoal_point){3, 4}, 1, &sample, &error));
    ck_assert_double_eq(sample.height, 7);
    shoal_surface_destroy(surface);
    free_room(def, size);
}
END_TEST

START_TEST(a_def_from_a_later_release_is_refused) {
    shoal_sim_def *def = new_room();
    shoal_sim_defaults(def, sizeof *def + 8);
    def->width = def->height = 8;
    shoal_error error;
    shoal_sim *sim;
    assert_refused(shoal_sim_create(def, NULL, &sim, &error), SHOAL_BAD_ARGUMENT, "as new as");
    free_room(def, sizeof *def + 8);
}
END_TEST

static TCase *size_tests(void) {
    TCase *group = tcase_create("sizes");
    tcase_add_test(group, smaller_structs_take_the_defaults_for_the_rest);
    tcase_add_test(group, a_smaller_coast_def_works);
    tcase_add_test(group, a_smaller_surface_def_works);
    tcase_add_test(group, a_def_from_a_later_release_is_refused);
    return group;
}

int main(void) {
    return run_groups("ship", (test_group *const[]){size_tests, NULL});
}
