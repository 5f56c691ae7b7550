/* Homma's island (1950): a round wall on a paraboloid shoal, in a plane wave. */
#include "physics/tank.h"

#define WALL 10e3
#define RIM 30e3
#define DEPTH 4000.0
#define CELL 1e3

enum {
    HALF = 100 + SHOAL_OPEN_EDGE_CELLS,
    SIDE = 2 * HALF
};

static double complex hankel(int32_t order, double x) {
    return jn(order, x) + I * yn(order, x);
}

/* The amplification at the wall, at an angle from the way the wave travels. Over the shoal each
 * harmonic is a power of r; it is matched at the shoal's edge to the incoming and scattered waves.
 */
static double exact_amplitude(double period, double angle) {
    const double x = 2 * M_PI / period * RIM / sqrt(GRAVITY * DEPTH);
    const double ratio = WALL / RIM;
    double complex sum = 0;
    for (int32_t n = 0; n < 20; n++) {
        const double complex power = csqrt(1 + n * n - x * x + 0 * I), span = -power * log(ratio);
        const double complex value = ratio * (ccosh(span) + csinh(span) / power);
        const double complex slope = ratio * (power - 1 / power) * csinh(span);
        const double complex scattered_slope = n * hankel(n, x) - x * hankel(n + 1, x);
        sum += (n ? 2 : 1) * cpow(I, n) * cos(n * angle) * (2 * I / M_PI) /
               (value * scattered_slope - slope * hankel(n, x));
    }
    return cabs(sum);
}

static double radius_of(int32_t i) {
    const int32_t x = i % SIDE, y = i / SIDE;
    return CELL * hypot(x + 0.5 - HALF, y + 0.5 - HALF);
}

START_TEST(the_shore_sees_the_exact_amplitudes) {
    static float terrain[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        terrain[i] =
            radius_of(i) < WALL ? 1 : (float)(-DEPTH * fmin(pow(radius_of(i) / RIM, 2), 1));
    const int32_t steps_per_period = _i ? 300 : 200;
    shoal_sim_def def = tank_def(SHOAL_MODEL_OCEAN, terrain, SIDE, SIDE);
    for (int32_t side = 0; side < 4; side++)
        def.edges[side] = SHOAL_EDGE_OPEN;
    def.cell_size = CELL;
    def.dt = 2.4;
    def.wave_period = (float)(def.dt * steps_per_period);
    def.wave_height = 2;
    shoal_sim *sim = create(&def);
    step(sim, 4000);
    double complex *wave = harmonic(sim, steps_per_period);
    double worst = 0, peak = 0;
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        if (radius_of(i) < WALL || radius_of(i) > WALL + CELL)
            continue;
        const int32_t x = i % SIDE, y = i / SIDE;
        const double exact =
            exact_amplitude(def.wave_period, atan2(y + 0.5 - HALF, x + 0.5 - HALF));
        worst = worse(worst, cabs(wave[i]) - exact);
        peak = fmax(peak, exact);
    }
    report("Homma's island at %.0f s: within %.1f%% of the peak of %.3f", (double)def.wave_period,
           100 * worst / peak, peak);
    ck_assert_double_lt(worst / peak, 0.05);
    shoal_sim_destroy(sim);
    free(wave);
}
END_TEST

TCase *island_tests(void) {
    TCase *tests = tcase_create("island");
    tcase_add_loop_test(tests, the_shore_sees_the_exact_amplitudes, 0, 2);
    return tests;
}
