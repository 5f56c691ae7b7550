/* The same bits everywhere, bounded memory, and clean refusals. */
#include <math.h>
#include <stdlib.h>

#include "coast/terrains.h"

static uint64_t hash_of_bake(const shoal_coast_def *def, const shoal_host *host) {
    shoal_coast *coast = baked(def, host);
    const uint64_t hash = hash_of_fields(coast);
    shoal_coast_destroy(coast);
    return hash;
}

static void run_backward(shoal_task *task, int32_t count, void *job, void *user) {
    (void)user;
    while (count-- > 0)
        task(count, job);
}

/* A rough coast, white noise, and a lagoon whose symmetry is full of ties. */
START_TEST(no_host_changes_a_bit) {
    static const uint64_t pinned[] = {0x3d15a82ce24972b8, 0xb6db4aebe618b202, 0x6523ea58739675c3};
    rng stream = {7};
    const int32_t width = 271, height = _i == 2 ? width : 203;
    float *heights =
        _i == 2 ? lagoon_terrain(width, 120) : rough_terrain(&stream, width, height, _i ? 1 : 64);
    shoal_coast_def def = def_of(heights, width, height, 2.5, _i ? 2.5 : 1.75);
    const uint64_t hash = hash_of_bake(&def, NULL);
    for (int32_t isa = SHOAL_ISA_SCALAR; isa < SHOAL_ISA_COUNT; isa++) {
        shoal_host host = host_with((shoal_isa)isa, isa);
        if (shoal_isa_available(host.isa))
            ck_assert_msg(hash_of_bake(&def, &host) == hash, "%s", shoal_isa_name(host.isa));
    }
    ledger book = {.allowed = -1};
    shoal_host engine = host_with_ledger(&book);
    engine.threads = 3;
    engine.parallel_for = run_backward;
    set_hostile_float_mode(true);
    const uint64_t swayed = hash_of_bake(&def, &engine);
    ck_assert(float_mode_is_hostile());
    set_hostile_float_mode(false);
    ck_assert_uint_eq(swayed, hash);

    def.bounds = (shoal_bounds){1e6, -1e6, 1e6 + def.bounds.max_x, -1e6 + def.bounds.max_y};
    ck_assert_uint_eq(hash_of_bake(&def, NULL), hash);
    ck_assert_msg(hash == pinned[_i], "the hash is 0x%016llx", (unsigned long long)hash);
    free(heights);
}
END_TEST

START_TEST(a_strided_flipped_view_bakes_like_a_packed_one) {
    rng stream = {8};
    float *heights = rough_terrain(&stream, 70, 50, 16), *texture = new_plane(4 * 70, 50);
    for (int32_t i = 0; i < 70 * 50; i++)
        texture[4 * ((49 - i / 70) * 70 + i % 70) + 1] = heights[i];
    shoal_coast_def def = def_of(heights, 70, 50, 3, 3);
    const uint64_t hash = hash_of_bake(&def, NULL);
    def.terrain = (shoal_view){&texture[4 * 49 * 70 + 1], 70, 50, 16, -1120, SHOAL_FLOAT32};
    ck_assert_uint_eq(hash_of_bake(&def, NULL), hash);
    free(heights);
    free(texture);
}
END_TEST

/* A coast, white noise, and a checkerboard, which has the most shoreline that a map can hold. The
 * last has mainland and islets tangled through it, and is the documented worst. */
START_TEST(peak_memory_is_bounded) {
    rng stream = {9};
    const int32_t side = 1024;
    float *heights = rough_terrain(&stream, side, side, _i ? 1 : 32);
    for (int32_t i = 0; _i >= 2 && i < side * side; i++)
        heights[i] = ((i % side + i / side) % 2 ? 1.0f : -1.0f) + (_i == 3 ? heights[i] : 0);
    const shoal_coast_def def = def_of(heights, side, side, 1, 1);
    ledger book = {.allowed = -1};
    const shoal_host host = host_with_ledger(&book);
    shoal_coast *coast = baked(&def, &host);
    ck_assert_double_le((double)book.peak_bytes / side / side, _i == 3 ? 50 : 48);
    ck_assert_uint_eq(book.bytes, info_of(coast).bytes);
    shoal_coast_destroy(coast);
    free(heights);
}
END_TEST

START_TEST(each_allocation_may_fail) {
    rng stream = {10};
    float *heights = rough_terrain(&stream, 300, 40, 16);
    const shoal_coast_def def = def_of(heights, 300, 40, 4, 4);
    shoal_coast *coast = NULL;
    for (int32_t allowed = 0; !coast; allowed++) {
        ledger book = {.allowed = allowed};
        const shoal_host host = host_with_ledger(&book);
        shoal_error error;
        const shoal_status status = shoal_coast_bake(&def, &host, &coast, &error);
        if (coast)
            ck_assert_uint_eq(hash_of_fields(coast), hash_of_bake(&def, NULL));
        else
            assert_refused(status, SHOAL_NO_MEMORY, "no memory");
        shoal_coast_destroy(coast);
        ck_assert_int_eq(book.live, 0);
    }
    free(heights);
}
END_TEST

static void assert_bake_refused(shoal_coast_def def, const char *words) {
    shoal_error error;
    shoal_coast *coast = (shoal_coast *)&error;
    assert_refused(shoal_coast_bake(&def, NULL, &coast, &error), SHOAL_BAD_ARGUMENT, words);
    ck_assert_ptr_null(coast);
}

static float pit(double x, double y, void *user) {
    return x == 65.5 && y == 37.5 ? *(const float *)user : 0;
}

START_TEST(a_height_that_is_not_finite_is_refused_with_its_place) {
    float bad = (const float[]){NAN, INFINITY, -INFINITY, -3.4e38f}[_i];
    float *heights = new_plane(67, 40);
    heights[37 * 67 + 65] = bad;
    shoal_coast_def def = def_of(heights, 67, 40, 1, 1);
    assert_bake_refused(def, "at cell (65, 37)");
    def.width = def.height = 2; /* even where no texel would have sampled it */
    assert_bake_refused(def, "at cell (65, 37)");
    def.terrain.data = NULL;
    def.height_at = pit;
    def.user = &bad;
    def.width = 67;
    def.height = 40;
    assert_bake_refused(def, "height_at(65.5, 37.5)");
    free(heights);
}
END_TEST

#define assert_change_refused(change, words)                                                       \
    do {                                                                                           \
        shoal_coast_def def = def_of(heights, 2, 2, 1, 1);                                         \
        (change);                                                                                  \
        assert_bake_refused(def, words);                                                           \
    } while (0)

START_TEST(a_bad_def_is_refused_by_name) {
    const float heights[4] = {0};
    assert_change_refused(def.terrain.data = NULL, "neither terrain nor height_at");
    assert_change_refused(def.height_at = pit, "both terrain and height_at");
    assert_change_refused(def.width = 5, "5x0 texels");
    assert_change_refused(def.terrain = shoal_view_constant(heights, 8193, 2), "1 to 8192");
    assert_change_refused(def.quality = (shoal_quality)9, "quality is 9");
    assert_change_refused(def.bounds.max_x = 0, "from 0 to 0 in x");
    assert_change_refused(def.bounds.min_y = 3, "from 3 to 2 in y");
    assert_change_refused(def.bounds.max_y = INFINITY, "in y");
    assert_change_refused(def.bounds.min_x = NAN, "in x");
    assert_change_refused(def.sea_level = NAN, "sea_level");
    assert_change_refused(def.min_radius = -1, "min_radius is -1");
    assert_change_refused(def.size = 0, "defaults");
}
END_TEST

TCase *contract_tests(void) {
    TCase *group = tcase_create("contract");
    tcase_add_loop_test(group, no_host_changes_a_bit, 0, 3);
    tcase_add_test(group, a_strided_flipped_view_bakes_like_a_packed_one);
    tcase_add_loop_test(group, peak_memory_is_bounded, 0, 4);
    tcase_add_test(group, each_allocation_may_fail);
    tcase_add_loop_test(group, a_height_that_is_not_finite_is_refused_with_its_place, 0, 4);
    tcase_add_test(group, a_bad_def_is_refused_by_name);
    return group;
}
