/* A simulation's share of a query, the flags, and contact foam. */
#include "surface/scenes.h"

static double cell_of(shoal_view plane, double x, double y) {
    const ptrdiff_t i = (ptrdiff_t)fmin(fmax(x, 0), plane.width - 1);
    const ptrdiff_t j = (ptrdiff_t)fmin(fmax(y, 0), plane.height - 1);
    float value;
    memcpy(&value, (const char *)plane.data + i * plane.x_stride + j * plane.y_stride,
           sizeof value);
    return value;
}

static double bilinear(shoal_view plane, double u, double v) {
    const double x = floor(u), y = floor(v), a = u - x, b = v - y;
    return (1 - b) * ((1 - a) * cell_of(plane, x, y) + a * cell_of(plane, x + 1, y)) +
           b * ((1 - a) * cell_of(plane, x, y + 1) + a * cell_of(plane, x + 1, y + 1));
}

static shoal_surface *surface_over(const shoal_sim *sim, float wave_height,
                                   const shoal_coast *coast) {
    shoal_surface_def def = sea_of(wave_height, coast);
    def.sim = sim;
    return new_surface(&def);
}

START_TEST(ripples_are_filtered_bilinearly_at_any_grid_size) {
    shoal_error error;
    const int32_t width = (int32_t[]){1, 1, 2, 37, 64}[_i % 5];
    const int32_t height = (int32_t[]){1, 9, 1, 21, 2}[_i % 5];
    shoal_sim_def def = pool_of((shoal_model)(_i % 3), width, height);
    def.cell_size = 0.125;
    def.origin_x = -700;
    def.origin_y = 3;
    def.foam_lifetime = 2;
    shoal_sim *sim = new_sim(&def);
    const shoal_ripple foam = {.x = -700, .y = 3, .radius = 2, .foam = 1};
    assert_ok(shoal_sim_add_ripple(sim, &foam, &error));
    assert_ok(shoal_sim_step(sim, 1, &error));
    rng stream = {(uint64_t)_i};
    free(stir(sim, 0.1f, &stream));
    shoal_sim_info info;
    shoal_sim_get_info(sim, &info, sizeof info);
    const shoal_view now = shoal_sim_view(sim, SHOAL_FIELD_HEIGHT);
    const shoal_view before = shoal_sim_view(sim, SHOAL_FIELD_PREVIOUS);
    shoal_surface *surface = surface_over(sim, 0, NULL);
    double worst = 0;
    for (int32_t i = 0; i < 1000; i++) {
        const double u = random_float(&stream, -0.49f, (float)width - 0.51f);
        const double v = random_float(&stream, -0.49f, (float)height - 0.51f);
        const shoal_sample got = sample_at(surface, 0, -700 + u / 8, 3 + v / 8);
        const double east = 4 * (bilinear(now, u + 1, v) - bilinear(now, u - 1, v));
        const double north = 4 * (bilinear(now, u, v + 1) - bilinear(now, u, v - 1));
        const double rise = bilinear(now, u, v) - bilinear(before, u, v);
        worst = worse(worst, got.height - bilinear(now, u, v));
        worst = worse(worst, got.normal[0] + east / sqrt(east * east + north * north + 1));
        worst = worse(worst, got.normal[1] + north / sqrt(east * east + north * north + 1));
        worst = worse(worst, got.velocity[2] * info.dt / info.substeps - rise);
        worst = worse(worst, got.foam - bilinear(shoal_sim_view(sim, SHOAL_FIELD_FOAM), u, v));
        worst = worse(worst, got.depth - (def.model == SHOAL_MODEL_OCEAN ? 5 : SHOAL_DEEP));
        worst = worse(worst, got.flags);
    }
    ck_assert_double_le(worst, 1e-6);
    const shoal_sample off = sample_at(surface, 0, -700 - 0.51 / 8, 3);
    ck_assert(off.flags == SHOAL_OUTSIDE_SIM && off.height == 0 && off.foam == 0);
    shoal_surface_destroy(surface);
    shoal_sim_destroy(sim);
}
END_TEST

START_TEST(the_whole_surface_is_ripples_plus_waves) {
    shoal_coast *coast = coast_of(beach, 100, 50);
    shoal_sim_def def = pool_of(SHOAL_MODEL_RIPPLE, 60, 10);
    def.origin_x = -70;
    shoal_sim *sim = new_sim(&def);
    free(stir(sim, 0.1f, &(rng){4}));
    shoal_surface *all = surface_over(sim, 1, coast), *waves = surface_over(NULL, 1, coast);
    shoal_surface *ripples = surface_over(sim, 0, NULL);
    double worst = 0;
    for (int32_t i = 0; i < 900; i++) {
        const double x = -80 + i * 0.1;
        const shoal_sample sum = sample_at(all, 7, x, 4.4), a = sample_at(waves, 7, x, 4.4);
        const shoal_sample b = sample_at(ripples, 7, x, 4.4);
        worst = worse(worst, sum.height - a.height - b.height);
        worst = worse(worst, sum.velocity[2] - a.velocity[2] - b.velocity[2]);
        worst = worse(worst, sum.normal[0] / sum.normal[2] - a.normal[0] / a.normal[2] -
                                 b.normal[0] / b.normal[2]);
        worst = worse(worse(worst, sum.depth + x / 25), sum.distance + x);
        worst = worse(worst, fabs(x) > 0.01 && !(sum.flags & SHOAL_LAND) != (x < 0));
    }
    ck_assert_double_le(worst, 2e-5);
    shoal_surface_destroy(all);
    shoal_surface_destroy(waves);
    shoal_surface_destroy(ripples);
    shoal_sim_destroy(sim);
    shoal_coast_destroy(coast);
}
END_TEST

START_TEST(an_incoming_wave_turns_the_analytic_ones_off_by_default) {
    shoal_sim_def def = pool_of(SHOAL_MODEL_OCEAN, 80, 8);
    def.edges[SHOAL_WEST] = SHOAL_EDGE_OPEN;
    def.wave_height = _i < 3 ? 0 : 0.5f;
    shoal_sim *sim = new_sim(&def);
    shoal_surface_def sea = sea_of(1, NULL);
    sea.sim = sim;
    sea.analytic = (shoal_analytic)(_i % 3);
    shoal_surface *surface = new_surface(&sea);
    const bool swell = sample_at(surface, 1, 50, 4).height != 0;
    ck_assert(swell == ((bool[]){true, true, false, false, true, false})[_i]);
    shoal_surface_destroy(surface);
    shoal_sim_destroy(sim);
}
END_TEST

START_TEST(queries_follow_a_scrolled_window_and_a_new_coast) {
    shoal_error error;
    const shoal_sim_def def = pool_of(SHOAL_MODEL_RIPPLE, 30, 30);
    shoal_sim *sim = new_sim(&def);
    free(stir(sim, 0.1f, &(rng){5}));
    shoal_surface_def sea = sea_of(0, NULL);
    sea.sim = sim;
    shoal_surface *surface = new_surface(&sea);
    const double height = sample_at(surface, 0, 20.5, 15.25).height;
    assert_ok(shoal_sim_scroll(sim, 10, -5, NULL, &error));
    ck_assert(height != 0 && sample_at(surface, 0, 20.5, 15.25).height == height);
    ck_assert_uint_eq(sample_at(surface, 0, 5, 15).flags, SHOAL_OUTSIDE_SIM);

    shoal_coast *coast = coast_of(beach, 100, 20);
    sea.coast = coast;
    assert_ok(shoal_surface_set(surface, &sea, &error));
    ck_assert_uint_eq(sample_at(surface, 0, 20, 15).flags, SHOAL_LAND);
    sea.coast = NULL;
    assert_ok(shoal_surface_set(surface, &sea, &error));
    shoal_coast_destroy(coast);
    ck_assert_uint_eq(sample_at(surface, 0, 20, 15).flags, 0);
    shoal_surface_destroy(surface);
    shoal_sim_destroy(sim);
}
END_TEST

/* Columns 32 to 34 are a quay, which starts on a boundary between the solver's groups of cells. */
START_TEST(a_quay_is_solid_and_has_a_line_and_does_not_drag_the_water_down) {
    shoal_error error;
    float quay[64], level[64];
    for (int32_t x = 0; x < 64; x++) {
        quay[x] = x >= 32 && x <= 34 ? 1.0f : 0.0f;
        level[x] = 0.25f * (1 - quay[x]);
    }
    shoal_sim_def def = pool_of(SHOAL_MODEL_OCEAN, 64, 6);
    def.bed.obstacles = (shoal_view){quay, 64, 6, sizeof(float), 0, SHOAL_FLOAT32};
    shoal_sim *sim = new_sim(&def);
    const shoal_view state = {level, 64, 6, sizeof(float), 0, SHOAL_FLOAT32};
    assert_ok(shoal_sim_set_state(sim, state, state, &error));
    shoal_surface *surface = surface_over(sim, 0, NULL);
    for (int32_t i = 0; i < 70; i++) {
        const double x = 29.55 + 0.1 * i, gap = fmax(31.5 - x, x - 34.5);
        const shoal_sample got = sample_at(surface, 0, x, 2.3);
        ck_assert_uint_eq(got.flags, gap < 0 ? SHOAL_DRY : 0);
        ck_assert((got.foam > 0) == (fabs(gap) < 0.4));
        if (gap > 0)
            ck_assert(fabs(got.height - 0.25) < 1e-6 && fabsf(got.normal[0]) < 1e-6);
    }
    shoal_surface_destroy(surface);
    shoal_sim_destroy(sim);
}
END_TEST

START_TEST(a_beach_is_not_a_dock) {
    shoal_coast *coast = coast_of(beach, 40, 40);
    shoal_sim_def def = pool_of(SHOAL_MODEL_OCEAN, 40, 40);
    def.bed.terrain = shoal_coast_view(coast, SHOAL_COAST_HEIGHT);
    def.cell_size = 2;
    def.origin_x = def.origin_y = -39;
    shoal_sim *sim = new_sim(&def);
    shoal_surface *surface = surface_over(sim, 0, coast);
    const shoal_sample *line = sample_line(surface, 0, -10, 0, 0.02, 0, 1000);
    double foam = 0;
    for (int32_t i = 0; i < 1000; i++)
        foam = worse(foam, line[i].foam);
    ck_assert(foam == 0 && line[0].flags == 0 && line[999].flags == SHOAL_DRY);
    shoal_surface_destroy(surface);
    shoal_sim_destroy(sim);
    shoal_coast_destroy(coast);
}
END_TEST

static double gap_by_search(const shoal_contact *contacts, int32_t count, double x, double y) {
    double least = INFINITY;
    for (const shoal_contact *hull = contacts; hull < contacts + count; hull++) {
        double low = 0, high = 1, distance[2] = {0};
        for (int32_t round = 0; round < 40; round++) {
            const double parts[] = {(2 * low + high) / 3, (low + 2 * high) / 3};
            for (int32_t i = 0; i < 2; i++)
                distance[i] = hypot(hull->from_x + parts[i] * (hull->to_x - hull->from_x) - x,
                                    hull->from_y + parts[i] * (hull->to_y - hull->from_y) - y);
            low = distance[0] > distance[1] ? parts[0] : low;
            high = distance[0] > distance[1] ? high : parts[1];
        }
        least = fmin(least, distance[0] - hull->radius);
    }
    return least;
}

START_TEST(hulls_get_a_thin_line_wherever_they_are) {
    shoal_error error;
    const double at = _i ? 1e8 : 0;
    const shoal_contact hulls[] = {{at, at, at + 6, at + 2, 1},
                                   {at + 4, at + 3, at + 4, at + 3, 0.7f},
                                   {at + 2, at + 5, at - 1, at + 3, 0},
                                   {NAN, at, at, at, 1},
                                   {at, at, at, at, INFINITY}};
    shoal_surface_def def = sea_of(0, NULL);
    shoal_surface *surface = new_surface(&def);
    assert_ok(shoal_surface_set_contacts(surface, hulls, 5, &error));
    def.contact_width = 0.6f;
    def.shore_foam = 0.8f;
    assert_ok(shoal_surface_set(surface, &def, &error));
    double worst = 0, most = 0;
    for (int32_t row = -10; row < 30; row++) {
        const shoal_sample *line = sample_line(surface, 0, at - 3, at + row * 0.21, 0.13, 0, 100);
        for (int32_t i = 0; i < 100; i++) {
            const double gap = gap_by_search(hulls, 3, at - 3 + i * 0.13, at + row * 0.21);
            const double t = fmax(1 - fabs(gap) / 0.6, 0);
            worst = worse(worst, line[i].foam - 0.8 * t * t * (3 - 2 * t));
            most = worse(most, line[i].foam);
        }
    }
    ck_assert(worst < 1e-5 && most > 0.79);
    def.contact_width = 0;
    assert_ok(shoal_surface_set(surface, &def, &error));
    ck_assert_float_eq(sample_at(surface, 0, at + 2, at + 5).foam, 0);
    shoal_surface_destroy(surface);
}
END_TEST

TCase *ripple_tests(void) {
    TCase *group = tcase_create("ripples");
    tcase_add_loop_test(group, ripples_are_filtered_bilinearly_at_any_grid_size, 0, 15);
    tcase_add_test(group, the_whole_surface_is_ripples_plus_waves);
    tcase_add_loop_test(group, an_incoming_wave_turns_the_analytic_ones_off_by_default, 0, 6);
    tcase_add_test(group, queries_follow_a_scrolled_window_and_a_new_coast);
    tcase_add_test(group, a_quay_is_solid_and_has_a_line_and_does_not_drag_the_water_down);
    tcase_add_test(group, a_beach_is_not_a_dock);
    tcase_add_loop_test(group, hulls_get_a_thin_line_wherever_they_are, 0, 2);
    return group;
}
