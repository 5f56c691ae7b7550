/* The library as a guest: the host's memory, threads and floating-point mode. */
#include <pthread.h>

#include "support/sims.h"

#ifdef _OPENMP
#include <omp.h>
#endif

START_TEST(each_failed_allocation_leaks_nothing) {
    const shoal_sim_def def = plain_def((shoal_model)_i, 50, 20);
    static char saved[1 << 16];
    shoal_status status = SHOAL_NO_MEMORY;
    int32_t allowed = 0;
    for (; status == SHOAL_NO_MEMORY; allowed++) {
        ledger book = {.allowed = allowed};
        const shoal_host host = host_with_ledger(&book);
        shoal_sim *sim;
        shoal_error error;
        status = shoal_sim_create(&def, &host, &sim, &error);
        if (status == SHOAL_OK) {
            assert_ok(shoal_sim_save(sim, saved, sizeof saved, &error));
            status = shoal_sim_restore(sim, saved, shoal_sim_snapshot_size(sim), &error);
            step(sim, 3);
        }
        ck_assert(status == SHOAL_OK || strstr(error.message, "no memory for"));
        shoal_sim_destroy(sim);
        ck_assert_int_eq(book.live, 0);
    }
    ck_assert(status == SHOAL_OK && allowed > 2);
}
END_TEST

START_TEST(running_allocates_nothing_and_fits_in_40_bytes_a_cell) {
    rng stream = {1};
    random_scene scene = random_scene_make(&stream, (shoal_model)_i, 256, 256, WITH_ALL);
    ledger book = {.allowed = -1};
    const shoal_host host = host_with_ledger(&book);
    shoal_sim *sim = random_scene_start(&scene, &host);
    const int32_t made = book.made;
    shoal_error error;
    add_body(sim, (shoal_body){0, 0.1, 9, 9, 50, 50, 3, 0, 1, 1});
    step(sim, 40);
    assert_ok(shoal_sim_edit(sim, 0, 0, &scene.def.bed, &error));
    assert_ok(shoal_sim_scroll(sim, 5, 5, &scene.def.bed, &error));
    assert_ok(shoal_sim_advance(sim, 0.3, NULL, &error));
    ck_assert_int_eq(book.made, made);
    ck_assert_uint_eq(info_of(sim).bytes, book.bytes);
    ck_assert_uint_le(book.bytes, (size_t)40 * 256 * 256);
    shoal_sim_destroy(sim);
    random_scene_free(&scene);
}
END_TEST

START_TEST(the_callers_settings_are_left_alone) {
    rng stream = {1};
    random_scene scene = random_scene_make(&stream, SHOAL_MODEL_OCEAN, 90, 90, WITH_ALL);
    shoal_host host = host_with(SHOAL_ISA_AUTO, 3);
    host.tile_steps = 4;
#ifdef _OPENMP
    omp_set_num_threads(5);
#endif
    set_hostile_float_mode(true);
    shoal_sim *sim = random_scene_start(&scene, &host);
    step(sim, 20);
    ck_assert(float_mode_is_hostile());
    set_hostile_float_mode(false);
    ck_assert(!float_mode_is_hostile());
#ifdef _OPENMP
    ck_assert_int_eq(omp_get_max_threads(), 5);
#endif
    shoal_sim_destroy(sim);
    random_scene_free(&scene);
}
END_TEST

TCase *host_tests(void) {
    TCase *tests = tcase_create("host");
    tcase_add_loop_test(tests, each_failed_allocation_leaks_nothing, 0, 3);
    tcase_add_loop_test(tests, running_allocates_nothing_and_fits_in_40_bytes_a_cell, 0, 3);
    tcase_add_test(tests, the_callers_settings_are_left_alone);
    return tests;
}

enum {
    MOST_WORKERS = 16
};

typedef struct worker {
    pthread_t thread;
    shoal_task *task;
    int32_t index;
    void *job;
} worker;

static void *run_worker(void *context) {
    const worker *self = context;
    set_hostile_float_mode(true);
    self->task(self->index, self->job);
    return NULL;
}

/* An engine's job system: a thread per task, last first, each in a mode of its own. */
static void engine_for(shoal_task *task, int32_t count, void *job, void *user) {
    worker workers[MOST_WORKERS];
    ck_assert_int_le(count, MOST_WORKERS);
    for (int32_t i = count - 1; i >= 0; i--) {
        workers[i] = (worker){.task = task, .index = i, .job = job};
        pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]);
    }
    for (int32_t i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);
    ++*(int32_t *)user;
}

static uint64_t hash_after_steps(const random_scene *scene, const shoal_host *host) {
    shoal_sim *sim = random_scene_start(scene, host);
    step(sim, 40);
    const uint64_t hash = state_hash(sim);
    shoal_sim_destroy(sim);
    return hash;
}

START_TEST(an_engines_own_threads_give_the_same_bits) {
    rng stream = {(uint64_t)_i};
    random_scene scene =
        random_scene_make(&stream, (shoal_model)(_i % 3), 100, 80, WITH_ALL & ~WITH_CALM);
    int32_t calls = 0;
    shoal_host host = host_with(SHOAL_ISA_AUTO, 3);
    host.tile_steps = 6;
    host.parallel_for = engine_for;
    host.user = &calls;
    ck_assert_uint_eq(hash_after_steps(&scene, &host), hash_after_steps(&scene, NULL));
    ck_assert_int_gt(calls, 0);
    random_scene_free(&scene);
}
END_TEST

typedef struct separate_runs {
    random_scene scene;
    uint64_t hashes[4];
} separate_runs;

static void run_separately(int32_t index, void *job) {
    separate_runs *runs = job;
    runs->hashes[index] = hash_after_steps(&runs->scene, NULL);
}

START_TEST(separate_simulations_share_nothing) {
    rng stream = {2};
    separate_runs runs = {random_scene_make(&stream, (shoal_model)_i, 100, 80, WITH_ALL), {0}};
    int32_t calls = 0;
    engine_for(run_separately, 4, &runs, &calls);
    for (int32_t i = 0; i < 4; i++)
        ck_assert_uint_eq(runs.hashes[i], hash_after_steps(&runs.scene, NULL));
    random_scene_free(&runs.scene);
}
END_TEST

/* These use no OpenMP, so ThreadSanitizer can follow them. */
TCase *thread_tests(void) {
    TCase *tests = tcase_create("threads");
    tcase_add_loop_test(tests, an_engines_own_threads_give_the_same_bits, 0, 6);
    tcase_add_loop_test(tests, separate_simulations_share_nothing, 0, 3);
    return tests;
}
