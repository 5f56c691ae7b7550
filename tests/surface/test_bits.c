/* The same bits, however they are asked for. */
#include <shoal/gpu/waves.h>

#include "core/hash.h"
#include "surface/scenes.h"

#define COUNT 6000
#define TIME 86399.5

static shoal_coast *coast;
static shoal_sim *sim;
static shoal_surface_def sea;
static shoal_point points[COUNT];
static shoal_sample wanted[COUNT], got[COUNT];

static shoal_surface *surface_on(const shoal_host *host) {
    shoal_error error;
    shoal_surface *surface;
    const shoal_contact dock = {70, -40, 130, 10, 3};
    assert_ok(shoal_surface_create(&sea, host, &surface, &error));
    assert_ok(shoal_surface_set_contacts(surface, &dock, 1, &error));
    return surface;
}

/* Surf, shelf, land, obstacles, far anchors and points that are nowhere, all mixed. */
static void set_up(void) {
    rng stream = {6};
    coast = coast_of(lagoon, 450, 128);
    shoal_sim_def def = pool_of(SHOAL_MODEL_OCEAN, 100, 70);
    float *piles = new_plane(100, 70);
    for (int32_t i = 0; i < 60; i++)
        piles[random_int(&stream, 0, 6999)] = 1;
    def.bed.obstacles = shoal_view_of(piles, 100, 70);
    def.cell_size = 4;
    def.origin_x = 70;
    def.origin_y = -120;
    sim = new_sim(&def);
    free(piles);
    free(stir(sim, 0.1f, &stream));
    sea = sea_of(1.5f, coast);
    sea.sim = sim;
    for (int32_t i = 0; i < COUNT; i++) {
        const float reach = i % 50 == 0 ? 1e7f : i % 3 ? 130 : 600;
        points[i].x = random_float(&stream, -reach, reach);
        points[i].y = random_float(&stream, -reach, reach);
    }
    points[77].x = NAN;
    points[78].y = -INFINITY;
    shoal_error error;
    const shoal_host scalar = host_with(SHOAL_ISA_SCALAR, 1);
    shoal_surface *surface = surface_on(&scalar);
    assert_ok(shoal_surface_query(surface, TIME, points, COUNT, wanted, &error));
    shoal_surface_destroy(surface);
}

static void tear_down(void) {
    shoal_sim_destroy(sim);
    shoal_coast_destroy(coast);
}

/* A sample has no padding, so its bytes are its bits. */
_Static_assert(sizeof(shoal_sample) == 64, "a sample is one cache line");

static uint64_t hash_of(const shoal_sample *samples) {
    return shoal_hash_bytes(0, samples, COUNT * sizeof *samples);
}

START_TEST(the_bits_are_pinned) {
    ck_assert_uint_eq(hash_of(wanted), UINT64_C(0xa8916128d680dd25));
}
END_TEST

START_TEST(no_cpu_thread_count_batch_or_float_mode_changes_them) {
    if (!shoal_isa_available((shoal_isa)_i))
        return;
    shoal_error error;
    rng stream = {(uint64_t)_i};
    const shoal_host host = host_with((shoal_isa)_i, 3);
    set_hostile_float_mode(true);
    shoal_surface *surface = surface_on(&host);
    assert_ok(shoal_surface_query(surface, TIME, points, COUNT, got, &error));
    ck_assert_uint_eq(hash_of(got), hash_of(wanted));
    memset(got, 0, sizeof got);
    for (int32_t at = 0, count = 0; at < COUNT; at += count) {
        count = random_int(&stream, 0, at < 1000 ? 2 : 70);
        count = count < COUNT - at ? count : COUNT - at;
        assert_ok(shoal_surface_query(surface, TIME, points + at, count, got + at, &error));
    }
    ck_assert(float_mode_is_hostile());
    set_hostile_float_mode(false);
    ck_assert_uint_eq(hash_of(got), hash_of(wanted));
    shoal_surface_destroy(surface);
}
END_TEST

static void query_a_part(int32_t index, void *surface) {
    const ptrdiff_t first = (ptrdiff_t)index * 100;
    shoal_surface_query(surface, TIME, points + first, 100, got + first, NULL);
}

START_TEST(threads_may_query_at_once_and_nothing_is_allocated) {
    ledger book = {.allowed = 1};
    const shoal_host counted = host_with_ledger(&book), threads = host_with(SHOAL_ISA_AUTO, 4);
    shoal_surface *surface = surface_on(&counted);
    memset(got, 0, sizeof got);
    shoal_parallel_for(&threads, query_a_part, COUNT / 100, surface);
    ck_assert_uint_eq(hash_of(got), hash_of(wanted));
    shoal_surface_destroy(surface);
    ck_assert(book.made == 1 && book.live == 0);
}
END_TEST

START_TEST(a_grid_is_its_points) {
    enum {
        WIDTH = 75,
        HEIGHT = COUNT / WIDTH,
        FIELDS = 14
    };
    static float cells[COUNT][FIELDS];
    shoal_error error;
    const shoal_host host = host_with(SHOAL_ISA_AUTO, 2);
    shoal_surface *surface = surface_on(&host);
    shoal_surface_grid grid = {.x = 60, .y = 90, .step_x = 6.3, .step_y = -2.7, .at_rest = _i};
    shoal_buffer *const planes[FIELDS] = {grid.normal,           grid.normal + 1,
                                          grid.normal + 2,       grid.displacement,
                                          grid.displacement + 1, grid.displacement + 2,
                                          grid.velocity,         grid.velocity + 1,
                                          grid.velocity + 2,     &grid.foam,
                                          &grid.depth,           &grid.distance,
                                          &grid.breaking,        &grid.flags};
    for (int32_t i = 0; i < FIELDS; i++)
        *planes[i] = (shoal_buffer){&cells[0][i],          WIDTH,        HEIGHT, sizeof *cells,
                                    WIDTH * sizeof *cells, SHOAL_FLOAT32};
    assert_ok(shoal_surface_export(surface, TIME, &grid, &error));
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 0; x < WIDTH; x++)
            points[y * WIDTH + x] = (shoal_point){60 + x * grid.step_x, 90 + y * grid.step_y};
    assert_ok((_i ? shoal_surface_displace : shoal_surface_query)(surface, TIME, points, COUNT, got,
                                                                  &error));
    int32_t wrong = 0;
    for (int32_t i = 0; i < COUNT; i++) {
        const char *fields = (const char *)&got[i] + offsetof(shoal_sample, normal);
        wrong += memcmp(fields, (const char *)cells[i], (FIELDS - 1) * sizeof(float)) != 0;
        wrong += cells[i][FIELDS - 1] != (float)got[i].flags;
    }
    ck_assert_int_eq(wrong, 0);
    shoal_surface_destroy(surface);
}
END_TEST

static float texel(shoal_coast_field field, ptrdiff_t x, ptrdiff_t y) {
    const shoal_view plane = shoal_coast_view(coast, field);
    const ptrdiff_t index = y * (plane.y_stride / (ptrdiff_t)sizeof(float)) + x;
    const float *cells = plane.data,
                *signs = shoal_coast_view(coast, SHOAL_COAST_WAVE_DISTANCE).data;
    return field >= SHOAL_COAST_WAVE_DIRECTION_X && signs[index] < 0 ? -cells[index] : cells[index];
}

/* A shader's filter, in the library's order of operations. */
static float filtered(shoal_coast_field field, double x, double y) {
    shoal_coast_info info;
    shoal_coast_get_info(coast, &info, sizeof info);
    const double u = (x - info.origin_x) * (1 / info.cell_x);
    const double v = (y - info.origin_y) * (1 / info.cell_y);
    float rows[2];
    for (int32_t i = 0; i < 2; i++) {
        const float west = texel(field, (ptrdiff_t)u, (ptrdiff_t)v + i);
        const float east = texel(field, (ptrdiff_t)u + 1, (ptrdiff_t)v + i);
        rows[i] = west + (float)(u - floor(u)) * (east - west);
    }
    return rows[0] + (float)(v - floor(v)) * (rows[1] - rows[0]);
}

START_TEST(the_shaders_entry_points_give_the_librarys_water) {
    shoal_error error;
    sea.sim = NULL;
    sea.origin_x = 1e6;
    shoal_surface *surface = new_surface(&sea);
    int32_t wrong = 0, surf = 0;
    for (int32_t i = 0; i < COUNT; i++) {
        const shoal_point rest = {-430 + i * 0.14, 55};
        shoal_wave_uniforms uniforms;
        shoal_point anchor;
        shoal_sample sample;
        assert_ok(shoal_surface_uniforms(surface, TIME, rest, &uniforms, &anchor, &error));
        assert_ok(shoal_surface_displace(surface, TIME, &rest, 1, &sample, &error));
        const float x = (float)((rest.x - 1e6) - (anchor.x - 1e6)), y = (float)(rest.y - anchor.y);
        const shoal_shift shift = shoal_waves_shift(uniforms, x, y);
        const double at_x = rest.x + shift.x, at_y = rest.y + shift.y;
        const shoal_seabed bed = {0 - filtered(SHOAL_COAST_HEIGHT, at_x, at_y),
                                  filtered(SHOAL_COAST_SLOPE, at_x, at_y),
                                  filtered(SHOAL_COAST_DISTANCE, at_x, at_y),
                                  filtered(SHOAL_COAST_WAVE_DISTANCE, at_x, at_y),
                                  filtered(SHOAL_COAST_WAVE_DIRECTION_X, at_x, at_y),
                                  filtered(SHOAL_COAST_WAVE_DIRECTION_Y, at_x, at_y)};
        const shoal_water water = shoal_waves_at(uniforms, x, y, bed);
        const float pairs[][2] = {{water.shift_x, sample.displacement[0]},
                                  {water.shift_y, sample.displacement[1]},
                                  {water.height, sample.displacement[2]},
                                  {water.velocity_x, sample.velocity[0]},
                                  {water.velocity_y, sample.velocity[1]},
                                  {water.velocity_z, sample.velocity[2]},
                                  {water.foam, sample.foam},
                                  {water.breaking, sample.breaking}};
        for (int32_t pair = 0; pair < 8; pair++)
            wrong += bits_of(pairs[pair][0]) != bits_of(pairs[pair][1]);
        wrong += !(fabsf(water.slope_x * sample.normal[2] + sample.normal[0]) < 1e-6f);
        wrong += fabsf(x) > 512;
        surf += water.foam > 0;
    }
    ck_assert(wrong == 0 && surf > 100);
    shoal_surface_destroy(surface);
}
END_TEST

TCase *bits_tests(void) {
    TCase *group = tcase_create("bits");
    tcase_add_checked_fixture(group, set_up, tear_down);
    tcase_add_test(group, the_bits_are_pinned);
    tcase_add_loop_test(group, no_cpu_thread_count_batch_or_float_mode_changes_them,
                        SHOAL_ISA_SCALAR, SHOAL_ISA_COUNT);
    tcase_add_test(group, threads_may_query_at_once_and_nothing_is_allocated);
    tcase_add_loop_test(group, a_grid_is_its_points, 0, 2);
    tcase_add_test(group, the_shaders_entry_points_give_the_librarys_water);
    return group;
}
