/* Breakers, bores and swash, measured from queries as a gauge would see them. A train is the
 * difference between a surface and its twin with shore_waves at 0. */
#include "surface/scenes.h"

typedef struct shore {
    shoal_coast *coast;
    shoal_surface *surface, *twin;
} shore;

static shore shore_of(shoal_coast *coast, shoal_surface_def def) {
    def.coast = coast;
    shoal_surface *surface = new_surface(&def);
    def.shore_waves = 0;
    return (shore){coast, surface, new_surface(&def)};
}

static shore beach_of(shoal_surface_def def) {
    return shore_of(coast_of(beach, 600, 96), def);
}

static void leave(shore place) {
    shoal_surface_destroy(place.surface);
    shoal_surface_destroy(place.twin);
    shoal_coast_destroy(place.coast);
}

static double train_at(shore place, double time, double x, double y) {
    return sample_at(place.surface, time, x, y).height - sample_at(place.twin, time, x, y).height;
}

typedef struct gauge {
    double height, foam, breaking;
    double steepness; /* a trochoid's crest stands (1 + s/2) a above its mean */
} gauge;

/* Two periods of a 16 m train. */
static gauge watch(shore place, double x, double y) {
    const int32_t count = 800;
    const double period = sqrt(2 * M_PI * 16 / 9.81);
    double low = INFINITY, high = -INFINITY;
    gauge seen = {0};
    for (int32_t i = 0; i < count; i++) {
        const double time = 2 * period * i / count;
        const shoal_sample sample = sample_at(place.surface, time, x, y);
        const double rise = sample.height - sample_at(place.twin, time, x, y).height;
        low = fmin(low, rise);
        high = fmax(high, rise);
        seen.foam = worse(seen.foam, sample.foam);
        seen.breaking = worse(seen.breaking, sample.breaking);
    }
    seen.height = high - low;
    seen.steepness = 2 * (high + low) / (high - low);
    return seen;
}

/* On the beach, at a multiple of the depth in which waves of that height break. */
static gauge watch_at(shore place, double breaker_height, double depths) {
    return watch(place, -25 * depths * breaker_height / 0.78, 0);
}

START_TEST(the_dials_start_at_1_1_and_0_92) {
    const shoal_surface_def def = sea_of(0, NULL);
    ck_assert(def.shore_waves == 1 && def.shore_foam == 1 && def.shore_steepness == 0.92f);
}
END_TEST

START_TEST(breakers_grow_by_greens_law_and_break_at_0_78) {
    const float wave_height = (float[]){1, 2.5f, 1}[_i], dial = (float[]){1, 1, 1.4f}[_i];
    const double breaker = wave_height * dial;
    shoal_surface_def def = sea_of(wave_height, NULL);
    def.shore_waves = dial;
    const shore place = beach_of(def);
    for (int32_t quarters = 1; quarters <= 8; quarters++) {
        const double depths = quarters / 4.0;
        const gauge seen = watch_at(place, breaker, depths);
        ck_assert_double_eq_tol(seen.height / breaker, fmin(pow(depths, -0.25), depths), 0.01);
        ck_assert_double_eq_tol(seen.breaking, fmin(pow(depths, -1.25), 1), 1e-3);
    }
    double mean = 0;
    for (int32_t i = 0; i < 5000; i++)
        mean += train_at(place, i * 0.1, -25 * breaker / 0.78, 0) / 5000;
    ck_assert_double_eq_tol(mean / breaker, 0, 0.003);
    leave(place);
}
END_TEST

START_TEST(trains_fade_between_2_and_4_breaker_depths) {
    const shore place = beach_of(sea_of(1, NULL));
    ck_assert_double_eq_tol(watch_at(place, 1, 3).height, pow(3, -0.25) / 2, 0.01);
    ck_assert_double_gt(watch_at(place, 1, 3.9).height, 0);
    ck_assert_double_eq(watch_at(place, 1, 4.01).height, 0);
    leave(place);
}
END_TEST

START_TEST(crests_fold_and_whiten_only_past_an_index_of_0_6) {
    shoal_surface_def def = sea_of(1, NULL);
    def.shore_steepness = _i ? 0.5f : def.shore_steepness;
    const shore place = beach_of(def);
    const gauge gentle = watch_at(place, 1, pow(0.59, -0.8));
    ck_assert_double_eq(gentle.foam, 0);
    ck_assert_double_eq_tol(gentle.steepness, M_PI * gentle.height / 16, 0.01);
    const gauge folding = watch_at(place, 1, pow(0.8, -0.8));
    ck_assert(folding.foam > 0.2 && folding.foam < 0.55);
    ck_assert(folding.steepness > gentle.steepness + 0.1);
    for (int32_t quarters = 2; quarters <= 4; quarters++) {
        const gauge broken = watch_at(place, 1, quarters / 4.0);
        ck_assert_double_eq_tol(broken.steepness, def.shore_steepness, 0.02);
        ck_assert_double_ge(broken.foam, 0.54);
    }
    leave(place);
}
END_TEST

/* Where the train's crests are along a line out from the beach, between 3 and 150 m. */
static int32_t find_crests(shore place, double time, double y, double *crests) {
    enum {
        COUNT = 1470
    };
    double rise[COUNT];
    const shoal_sample *line = sample_line(place.surface, time, -3, y, -0.1, 0, COUNT);
    for (int32_t i = 0; i < COUNT; i++)
        rise[i] = line[i].height;
    line = sample_line(place.twin, time, -3, y, -0.1, 0, COUNT);
    for (int32_t i = 0; i < COUNT; i++)
        rise[i] -= line[i].height;
    int32_t count = 0;
    for (int32_t i = 1; i < COUNT - 1; i++)
        if (rise[i] > 0 && rise[i] > rise[i - 1] && rise[i] >= rise[i + 1])
            crests[count++] = 3 + 0.1 * i;
    return count;
}

START_TEST(their_wavelength_is_0_4_of_the_swells_within_7_and_30_m) {
    shoal_surface_def def = sea_of(4, NULL);
    def.wavelength = (float[]){10, 17.5f, 40, 60, 75, 300}[_i];
    const shore place = beach_of(def);
    double span = 0, gaps = 0, crests[64];
    for (int32_t row = -20; row <= 20; row++) {
        const int32_t count = find_crests(place, row * 7.7, row * 29, crests);
        ck_assert_int_ge(count, 4);
        span += crests[count - 1] - crests[0];
        gaps += count - 1;
    }
    ck_assert_double_eq_tol(span / gaps / ((double[]){7, 7, 16, 24, 30, 30})[_i], 1, 0.02);
    leave(place);
}
END_TEST

START_TEST(crests_run_ashore_and_wobble) {
    const shore place = beach_of(sea_of(2, NULL));
    double first[64], later[64], nearest = INFINITY, furthest = 0;
    ck_assert_int_ge(find_crests(place, 0, 0, first), 4);
    ck_assert_int_ge(find_crests(place, 0.2, 0, later), 4);
    double moved = INFINITY;
    for (int32_t i = 0; i < 4; i++)
        moved = fabs(first[2] - later[i]) < fabs(moved) ? first[2] - later[i] : moved;
    ck_assert_double_eq_tol(moved / 0.2, sqrt(9.81 * 16 / (2 * M_PI)), 1.3);

    /* Follow one crest along the straight beach. It strays, but smoothly. */
    double crest = first[2];
    for (int32_t y = 1; y < 300; y++) {
        const int32_t count = find_crests(place, 0, y, later);
        double next = INFINITY;
        for (int32_t i = 0; i < count; i++)
            next = fabs(later[i] - crest) < fabs(next - crest) ? later[i] : next;
        ck_assert_double_le(fabs(next - crest), 0.6);
        crest = next;
        nearest = fmin(nearest, crest);
        furthest = fmax(furthest, crest);
    }
    ck_assert_double_gt(furthest - nearest, 16 / 4.0);
    leave(place);
}
END_TEST

/* The train's own change of height is left out of its normal, which costs under three degrees. */
START_TEST(their_normals_and_velocities_follow_their_heights) {
    const shore place = beach_of(sea_of(1, NULL));
    rng stream = {3};
    double tilt = 0, rate = 0, flux = 0;
    for (int32_t i = 0; i < 2000; i++) {
        const double x = random_float(&stream, -130, -1), y = random_float(&stream, -99, 99);
        const shoal_sample got = sample_at(place.surface, 4, x, y);
        const shoal_sample swell = sample_at(place.twin, 4, x, y);
        for (int32_t axis = 0; axis < 2; axis++) {
            const double dx = axis ? 0 : 0.004, dy = axis ? 0.004 : 0;
            const double slope = (sample_at(place.surface, 4, x + dx, y + dy).height -
                                  sample_at(place.surface, 4, x - dx, y - dy).height) /
                                 0.008;
            tilt = worse(tilt, atan2f(-got.normal[axis], got.normal[2]) - atan(slope));
        }
        const double rising = (train_at(place, 4.001, x, y) - train_at(place, 3.999, x, y)) / 0.002;
        rate = worse(rate, (got.velocity[2] - swell.velocity[2] - rising) / (1 + fabs(rising)));
        flux = worse(flux, got.velocity[0] - swell.velocity[0] -
                               (got.height - swell.height) * sqrt(9.81 / (-x / 25)));
    }
    ck_assert_double_le(tilt * 180 / M_PI, 3);
    ck_assert_double_le(rate, 0.02);
    ck_assert_double_le(flux, 1e-3);
    leave(place);
}
END_TEST

static double incline;

static float plain(double x, double y, void *user) {
    (void)y, (void)user;
    return (float)(x * incline);
}

START_TEST(slopes_under_1_to_4_percent_carry_bores_under_0_44) {
    incline = (double[]){0.005, 0.01, 0.025, 0.04}[_i];
    const shore place = shore_of(coast_of(plain, 600, 64), sea_of(2, NULL));
    double least = INFINITY, most = 0;
    for (int32_t y = -500; y <= 500; y += 25) {
        const double ratio = watch(place, -1 / incline, y).height; /* in a metre of water */
        least = fmin(least, ratio);
        most = fmax(most, ratio);
    }
    ck_assert_double_eq_tol(most, ((double[]){0.44, 0.44, 0.61, 0.78})[_i], 0.02);
    if (incline <= 0.01)
        ck_assert(most < 0.44 && least < most / 3); /* broken into patches */
    leave(place);
}
END_TEST

START_TEST(swash_runs_up_and_down_within_6_to_18_m) {
    const float wave_height = (float[]){0.4f, 2, 9}[_i];
    const double reach = (double[]){6, 12, 18}[_i];
    const shore place = beach_of(sea_of(wave_height, NULL));
    double seaward = 0, highest = -INFINITY, lowest = INFINITY;
    for (int32_t frame = 0; frame < 100; frame++) {
        const shoal_sample *line = sample_line(place.twin, frame * 0.05, -40, 0, 0.05, 0, 1600);
        double edge = -INFINITY;
        for (int32_t i = 0; i < 1600; i++) {
            if (line[i].foam > 0) {
                seaward = fmax(seaward, line[i].distance);
                edge = -line[i].distance;
            }
        }
        highest = fmax(highest, edge);
        lowest = fmin(lowest, edge);
    }
    ck_assert(seaward <= reach && seaward > reach - 0.2);
    ck_assert(lowest < 0.2 && highest > reach / 3 && highest <= reach);
    leave(place);
}
END_TEST

START_TEST(shore_foam_scales_all_of_it_and_nothing_else) {
    shoal_surface_def def = sea_of(1, NULL);
    const shore full = beach_of(def);
    def.shore_foam = _i ? 0.5f : 0;
    const shore less = beach_of(def);
    double worst = 0, most = 0;
    for (int32_t i = -600; i < 100; i++) {
        const shoal_sample a = sample_at(full.surface, 1, i * 0.1, 0);
        const shoal_sample b = sample_at(less.surface, 1, i * 0.1, 0);
        worst = worse(worse(worst, a.height - b.height), a.foam * def.shore_foam - b.foam);
        most = fmax(most, a.foam);
    }
    ck_assert(worst == 0 && most > 0.5);
    leave(full);
    leave(less);
}
END_TEST

START_TEST(the_lagoon_has_no_foam_rings_on_its_shelf_or_round_its_islet) {
    const shore place =
        shore_of(coast_of(lagoon, 450, 256), sea_of((float[]){0.6f, 1.2f, 4}[_i], NULL));
    double shelf = 0, face = 0, bores = 0;
    for (int32_t y = -330; y <= 330; y += 3) {
        const shoal_sample *line = sample_line(place.surface, 50, -330, y, 0.5, 0, 1320);
        for (int32_t i = 0; i < 1320; i++) {
            const double out = hypot(-330 + 0.5 * i, y);
            if (out > 122 && out < 322 && line[i].distance >= 18) {
                shelf = worse(shelf, line[i].foam);
                bores = worse(bores, line[i].breaking);
            }
            if (out > 100 && out < 110)
                face = worse(face, line[i].foam);
        }
    }
    ck_assert_double_eq(shelf, 0);
    ck_assert_double_gt(face, 0.8);
    ck_assert_double_gt(bores, 0.3);
    ck_assert_double_lt(bores, 0.44 / 0.78);
    leave(place);
}
END_TEST

static double radius;

static float cone(double x, double y, void *user) {
    (void)user;
    return (float)((radius - hypot(x, y)) / 25);
}

START_TEST(land_under_40_m_raises_no_trains_but_has_swash) {
    radius = _i ? 42 : 38;
    const shore place = shore_of(coast_of(cone, 200, 200), sea_of(1, NULL));
    ck_assert_double_eq_tol(watch(place, radius + 32, 0).height, _i, 0.02);
    ck_assert_double_gt(watch(place, radius + 1, 0).foam, 0.3);
    leave(place);
}
END_TEST

static float beach_and_rock(double x, double y, void *user) {
    return fmaxf(beach(x, y, user), (float)(5 - hypot(x + 50, y)));
}

START_TEST(a_rock_does_not_hide_the_mainlands_waves) {
    const shore bare = shore_of(coast_of(beach, 200, 200), sea_of(1, NULL));
    const shore rocky = shore_of(coast_of(beach_and_rock, 200, 200), sea_of(1, NULL));
    double worst = 0, most = 0;
    for (int32_t x = -120; x < -5; x++) {
        if (abs(x + 50) > 12) {
            worst = worse(worst, train_at(bare, 2, x, 0) - train_at(rocky, 2, x, 0));
            most = worse(most, train_at(rocky, 2, x, 0));
        }
    }
    ck_assert(worst < 1e-3 && most > 0.4);
    leave(bare);
    leave(rocky);
}
END_TEST

static float strait(double x, double y, void *user) {
    (void)user;
    return (float)((fabs(x - 0.3 * y) - 40) / 22);
}

/* A tear would be a step that does not shrink with the spacing: here, 2 mm. */
START_TEST(the_water_is_whole_where_two_shores_are_equally_near) {
    const shore place = shore_of(coast_of(strait, 200, 128), sea_of(1.3f, NULL));
    double worst = 0, surf = 0;
    for (int32_t y = -50; y < 50; y += 4) {
        const shoal_sample *line =
            sample_line(place.surface, y * 0.1, 0.3 * y - 5, y, 0.002, 0, 5000);
        for (int32_t i = 1; i < 5000; i++) {
            for (int32_t axis = 0; axis < 3; axis++)
                worst = worse(worst, line[i].displacement[axis] - line[i - 1].displacement[axis]);
            surf = worse(surf, line[i].breaking);
        }
    }
    ck_assert_double_le(worst, 0.003);
    ck_assert_double_gt(surf, 0.9);
    leave(place);
}
END_TEST

TCase *shore_tests(void) {
    TCase *group = tcase_create("shore");
    tcase_add_test(group, the_dials_start_at_1_1_and_0_92);
    tcase_add_loop_test(group, breakers_grow_by_greens_law_and_break_at_0_78, 0, 3);
    tcase_add_test(group, trains_fade_between_2_and_4_breaker_depths);
    tcase_add_loop_test(group, crests_fold_and_whiten_only_past_an_index_of_0_6, 0, 2);
    tcase_add_loop_test(group, their_wavelength_is_0_4_of_the_swells_within_7_and_30_m, 0, 6);
    tcase_add_test(group, crests_run_ashore_and_wobble);
    tcase_add_test(group, their_normals_and_velocities_follow_their_heights);
    tcase_add_loop_test(group, slopes_under_1_to_4_percent_carry_bores_under_0_44, 0, 4);
    tcase_add_loop_test(group, swash_runs_up_and_down_within_6_to_18_m, 0, 3);
    tcase_add_loop_test(group, shore_foam_scales_all_of_it_and_nothing_else, 0, 2);
    tcase_add_loop_test(group, the_lagoon_has_no_foam_rings_on_its_shelf_or_round_its_islet, 0, 3);
    tcase_add_loop_test(group, land_under_40_m_raises_no_trains_but_has_swash, 0, 2);
    tcase_add_test(group, a_rock_does_not_hide_the_mainlands_waves);
    tcase_add_test(group, the_water_is_whole_where_two_shores_are_equally_near);
    return group;
}
