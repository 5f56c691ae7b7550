/* The open sea, against Gerstner's formulas in double precision. */
#include <shoal/gpu/waves.h>

#include "surface/scenes.h"

typedef struct particle {
    double shift[3], velocity[3];
} particle;

static particle gerstner(const shoal_wave *waves, int32_t count, double time, double x, double y) {
    particle sum = {{0}, {0}};
    for (const shoal_wave *wave = waves; wave < waves + count; wave++) {
        const double k = 2 * M_PI / wave->wavelength, heading = wave->direction * M_PI / 180;
        const double rate = wave->speed > 0 ? k * wave->speed : sqrt(9.81f * k);
        const double along[] = {cos(heading), sin(heading)};
        const double angle =
            k * (along[0] * x + along[1] * y) - rate * time + wave->phase * M_PI / 180;
        for (int32_t axis = 0; axis < 2; axis++) {
            const double sway = wave->choppiness * wave->amplitude * along[axis];
            sum.shift[axis] -= sway * sin(angle);
            sum.velocity[axis] += sway * rate * cos(angle);
        }
        sum.shift[2] += wave->amplitude * cos(angle);
        sum.velocity[2] += wave->amplitude * rate * sin(angle);
    }
    return sum;
}

static shoal_surface *surface_of(const shoal_wave *waves, int32_t count, const shoal_coast *coast) {
    shoal_surface_def def = sea_of(0, coast);
    def.waves = waves;
    def.wave_count = count;
    def.shore_waves = 0;
    return new_surface(&def);
}

/* The worst error of queries at the places where the formula puts particles. */
static double gerstner_error(const shoal_wave *waves, int32_t count, double time, double centre) {
    shoal_surface *surface = surface_of(waves, count, NULL);
    rng stream = {1};
    double worst = 0;
    for (int32_t i = 0; i < 2000; i++) {
        const double x = centre + random_float(&stream, -700, 700);
        const double y = centre + random_float(&stream, -700, 700);
        const particle truth = gerstner(waves, count, time, x, y);
        const shoal_sample got = sample_at(surface, time, x + truth.shift[0], y + truth.shift[1]);
        worst = worse(worst, got.height - truth.shift[2]);
        for (int32_t axis = 0; axis < 3; axis++) {
            worst = worse(worst, got.displacement[axis] - truth.shift[axis]);
            worst = worse(worst, got.velocity[axis] - truth.velocity[axis]);
        }
    }
    shoal_surface_destroy(surface);
    return worst;
}

START_TEST(queries_find_gerstner_particles) {
    const shoal_wave waves[] = {
        {0.9f, 37, 20, 10, 1, 0}, {0.4f, 17, -75, 200, 0.8f, 0}, {0.1f, 6, 140, 0, 1, 2}};
    ck_assert_double_le(gerstner_error(waves, 3, 3.7, 0), 1e-3);
}
END_TEST

/* Along the axes, so that the headings are exact. Floats alone would be out by centimetres. */
START_TEST(a_day_later_and_1000_km_away_is_as_precise) {
    const shoal_wave waves[] = {{0.9f, 37, 0, 10, 1, 0}, {0.4f, 17, 270, 200, 0.8f, 0}};
    ck_assert_double_le(gerstner_error(waves, 2, 86400.25, 1e6), 1e-3);
    ck_assert_double_le(gerstner_error(waves, 2, 3e7, -4e7), 1e-3);
}
END_TEST

START_TEST(two_sines_are_a_swell_of_two_waves) {
    const shoal_wave waves[] = {{.amplitude = 0.05f, .wavelength = 3, .speed = 0.5f},
                                {.amplitude = 0.02f, .wavelength = 2, .direction = 90, .speed = 1}};
    shoal_surface *surface = surface_of(waves, 2, NULL);
    const shoal_sample got = sample_at(surface, 2, 1.3, 0.4);
    ck_assert_double_eq_tol(
        got.height, 0.05 * cos(2 * M_PI * (1.3 - 1) / 3) + 0.02 * cos(2 * M_PI * (0.4 - 2) / 2),
        1e-6);
    ck_assert(bits_of(got.displacement[0]) == 0 && bits_of(got.displacement[1]) == 0);
    shoal_surface_destroy(surface);
}
END_TEST

START_TEST(the_significant_height_is_four_deviations) {
    shoal_surface_def def = sea_of(2.5f, NULL);
    def.choppiness = 0;
    def.wave_direction = 90;
    shoal_surface *surface = new_surface(&def);
    const shoal_sample *line = sample_line(surface, 5, 0, 0, 2.1, 7.3, LONGEST_LINE);
    double squares = 0, slopes = 0, north = 0, east = 0;
    for (int32_t i = 0; i < LONGEST_LINE; i++) {
        const double slope_x = -line[i].normal[0] / line[i].normal[2];
        const double slope_y = -line[i].normal[1] / line[i].normal[2];
        squares += line[i].height * line[i].height;
        slopes += slope_x * slope_x + slope_y * slope_y;
        east -= line[i].velocity[2] * slope_x;
        north -= line[i].velocity[2] * slope_y;
    }
    ck_assert_double_eq_tol(4 * sqrt(squares / LONGEST_LINE), 2.5, 0.03);
    /* Slopes weigh the short waves most. */
    const double length = 2 * M_PI * sqrt(squares / slopes);
    ck_assert(length > 0.7 * def.wavelength && length < def.wavelength);
    ck_assert_double_eq_tol(atan2(north, east) * 180 / M_PI, 90, 5);
    shoal_surface_destroy(surface);
}
END_TEST

/* Far steeper than water can stand, with all the waves in one line in some draws. */
START_TEST(the_steepest_seas_still_invert) {
    enum {
        COUNT = 2000
    };
    static shoal_point rests[COUNT], places[COUNT];
    static shoal_sample moved[COUNT], found[COUNT];
    shoal_error error;
    rng stream = {(uint64_t)_i};
    shoal_wave waves[SHOAL_MAX_WAVES];
    const int32_t count = 1 + _i % SHOAL_MAX_WAVES;
    for (int32_t i = 0; i < count; i++) {
        const float length = random_float(&stream, 4, 80);
        waves[i] =
            (shoal_wave){length / 4, length, _i % 3 ? random_float(&stream, 0, 360) : 0, 0, 1, 0};
    }
    shoal_surface *surface = surface_of(waves, count, NULL);
    for (int32_t i = 0; i < COUNT; i++)
        rests[i] = (shoal_point){random_float(&stream, -99, 99), random_float(&stream, -99, 99)};
    assert_ok(shoal_surface_displace(surface, 9, rests, COUNT, moved, &error));
    for (int32_t i = 0; i < COUNT; i++)
        places[i] = (shoal_point){rests[i].x + moved[i].displacement[0],
                                  rests[i].y + moved[i].displacement[1]};
    assert_ok(shoal_surface_query(surface, 9, places, COUNT, found, &error));
    double worst = 0;
    for (int32_t i = 0; i < COUNT; i++)
        for (int32_t axis = 0; axis < 2; axis++)
            worst = worse(worst, found[i].displacement[axis] - moved[i].displacement[axis]);
    ck_assert_double_le(worst, 2e-3);
    shoal_surface_destroy(surface);
}
END_TEST

START_TEST(normals_are_those_of_the_heights) {
    const shoal_surface_def def = sea_of(4, NULL);
    shoal_surface *surface = new_surface(&def);
    rng stream = {2};
    double worst = 0;
    for (int32_t i = 0; i < 500; i++) {
        const double x = random_float(&stream, -60, 60), y = random_float(&stream, -60, 60);
        const double east =
            sample_at(surface, 1, x + 0.05, y).height - sample_at(surface, 1, x - 0.05, y).height;
        const double north =
            sample_at(surface, 1, x, y + 0.05).height - sample_at(surface, 1, x, y - 0.05).height;
        const double length = sqrt(east * east + north * north + 0.01);
        const shoal_sample got = sample_at(surface, 1, x, y);
        worst = worse(worst, got.normal[0] + east / length);
        worst = worse(worst, got.normal[1] + north / length);
        worst = worse(worst, got.normal[2] - 0.1 / length);
    }
    ck_assert_double_le(worst, 2e-3);
    shoal_surface_destroy(surface);
}
END_TEST

static double amplitude_at(const shoal_surface *surface, double x) {
    double most = 0;
    for (int32_t i = 0; i < 200; i++)
        most = worse(most, sample_at(surface, i * 0.05, x, 0).height);
    return most;
}

START_TEST(long_waves_lose_height_over_shallows_and_none_outside) {
    shoal_coast *coast = coast_of(beach, 400, 64);
    const float length = _i ? 100 : 8;
    shoal_surface *surface = surface_of(&(shoal_wave){.amplitude = 0.1f, length}, 1, coast);
    for (int32_t depth = 1; depth < 16; depth++)
        ck_assert_double_eq_tol(amplitude_at(surface, -25.0 * depth) / 0.1,
                                tanh(2 * M_PI * depth / length), 0.05);
    ck_assert_double_eq(amplitude_at(surface, 10), 0);
    ck_assert_double_eq_tol(amplitude_at(surface, 401), 0.1, 1e-3);
    const shoal_sample outside = sample_at(surface, 0, 401, 0);
    ck_assert(outside.depth == SHOAL_DEEP && outside.distance == SHOAL_NO_SHORE);
    ck_assert_uint_eq(outside.flags, SHOAL_OUTSIDE_COAST);
    shoal_surface_destroy(surface);
    shoal_coast_destroy(coast);
}
END_TEST

START_TEST(the_home_made_maths_keep_their_bounds) {
    double angle = 0, root = 0, crest = 0;
    for (int32_t i = -50000; i <= 50000; i++) {
        const float turns = (float)i * 1e-5f, x = (float)exp2(i * 8e-4);
        angle = worse(angle, shoal_angle_of(turns).sine - sin(2 * M_PI * turns));
        angle = worse(angle, shoal_angle_of(turns).cosine - cos(2 * M_PI * turns));
        root = worse(root, shoal_inverse_fourth_root(x) * pow(x, 0.25) - 1);
    }
    for (int32_t percent = 0; percent <= 98; percent++) {
        for (int32_t i = 0; i <= 500; i++) {
            const double t = i * M_PI / 500, steepness = percent / 100.0;
            const float turns = (float)((t - steepness * sin(t)) / (2 * M_PI));
            crest = worse(crest, shoal_trochoid(turns, (float)steepness).cosine - cos(t));
        }
    }
    ck_assert_double_le(angle, 2e-6);
    ck_assert_double_le(root, 4e-7);
    ck_assert_double_le(crest, 4e-4);
}
END_TEST

TCase *swell_tests(void) {
    TCase *group = tcase_create("swell");
    tcase_add_test(group, queries_find_gerstner_particles);
    tcase_add_test(group, a_day_later_and_1000_km_away_is_as_precise);
    tcase_add_test(group, two_sines_are_a_swell_of_two_waves);
    tcase_add_test(group, the_significant_height_is_four_deviations);
    tcase_add_loop_test(group, the_steepest_seas_still_invert, 0, 48);
    tcase_add_test(group, normals_are_those_of_the_heights);
    tcase_add_loop_test(group, long_waves_lose_height_over_shallows_and_none_outside, 0, 2);
    tcase_add_test(group, the_home_made_maths_keep_their_bounds);
    return group;
}
