/* Standing waves, whose shapes and periods are known exactly. */
#include "physics/tank.h"

/* The largest error in a mode of a 64 m square basin, a period and a quarter on. The water is flat
 * then, so any error of phase shows in full. */
static double standing_wave_error(int32_t side) {
    const double length = 64, depth = 4, kx = M_PI / length, ky = 2 * M_PI / length;
    const double frequency = sqrt(GRAVITY * depth) * hypot(kx, ky);
    const int32_t steps = 5 * side;
    float *terrain = new_plane(side, side), *now = new_plane(side, side),
          *before = new_plane(side, side);
    shoal_sim_def def = tank_def(SHOAL_MODEL_OCEAN, terrain, side, side);
    def.cell_size = length / side;
    def.dt = 1.25 * 2 * M_PI / frequency / steps;
    for (int32_t y = 0, i = 0; y < side; y++) {
        for (int32_t x = 0; x < side; x++, i++) {
            terrain[i] = (float)-depth;
            now[i] =
                (float)(cos(kx * (x + 0.5) * def.cell_size) * cos(ky * (y + 0.5) * def.cell_size));
            before[i] = (float)(now[i] * cos(frequency * def.dt));
        }
    }
    shoal_sim *sim = create(&def);
    set_heights(sim, now, before);
    step(sim, steps);
    const double error = peak_height(sim);
    shoal_sim_destroy(sim);
    free(terrain);
    free(now);
    free(before);
    return error;
}

START_TEST(the_error_falls_with_the_square_of_the_cell) {
    const double coarse = standing_wave_error(16 << _i), fine = standing_wave_error(32 << _i);
    report("convergence from %d to %d cells: order %.3f", 16 << _i, 32 << _i, log2(coarse / fine));
    ck_assert_double_eq_tol(log2(coarse / fine), 2, 0.05);
}
END_TEST

/* A tilted plane in a bowl h = h0 (1 - r^2/a^2) rocks at sqrt(2 g h0) / a (Lamb). */
START_TEST(a_paraboloid_rocks_at_its_period) {
    enum {
        RADIUS = 32,
        SIDE = 2 * RADIUS + 2
    };
    const double depth = 3, period = 2 * M_PI * RADIUS / sqrt(2 * GRAVITY * depth);
    static float terrain[SIDE][SIDE], tilt[SIDE][SIDE];
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++) {
            const double east = (x - 0.5) / RADIUS - 1, north = (y - 0.5) / RADIUS - 1;
            terrain[y][x] = (float)(depth * (east * east + north * north - 1));
            tilt[y][x] = (float)(0.01 * east);
        }
    }
    shoal_sim_def def = tank_def(SHOAL_MODEL_OCEAN, terrain[0], SIDE, SIDE);
    def.dt = 0.05;
    shoal_sim *sim = create(&def);
    set_heights(sim, tilt[0], NULL);
    int32_t crossings = 0;
    for (float last = 1; crossings < 21 && info_of(sim).time < 20 * period; step(sim, 1)) {
        const float height = cell(sim, SHOAL_FIELD_HEIGHT, RADIUS + RADIUS / 2, RADIUS);
        crossings += (height > 0) != (last > 0);
        last = height;
    }
    const double error = info_of(sim).time / 10.25 / period - 1;
    report("paraboloid: period off by %+.2f%%", 100 * error);
    ck_assert_double_lt(fabs(error), 0.01);
    shoal_sim_destroy(sim);
}
END_TEST

TCase *basin_tests(void) {
    TCase *tests = tcase_create("basins");
    tcase_add_loop_test(tests, the_error_falls_with_the_square_of_the_cell, 0, 2);
    tcase_add_test(tests, a_paraboloid_rocks_at_its_period);
    return tests;
}
