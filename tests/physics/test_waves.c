/* Travelling waves: shoaling, steps, refraction and open edges. */
#include "physics/tank.h"

/* The sizes of the waves going east and west near a cell, from three cells in a row. */
static void split(const double complex *wave, double *east, double *west) {
    const double cosine = creal((wave[-1] + wave[1]) / (2 * wave[0]));
    const double complex difference = (wave[1] - wave[-1]) / (2 * I * sqrt(1 - cosine * cosine));
    *east = cabs(wave[0] + difference) / 2;
    *west = cabs(wave[0] - difference) / 2;
}

/* A swell from 16 m of water into 1 m, where it is 20 cells long, over a ramp of that many cells.
 */
static void cross_ramp(int32_t ramp, double *transmitted, double *reflected) {
    const int32_t width = ramp + 400, steps_per_period = 200;
    float *terrain = new_plane(width, 1);
    for (int32_t x = 0; x < width; x++) {
        const double along = fmin(fmax((x - 249.5) / (ramp + 0.5), 0), 1);
        terrain[x] = (float)-pow(16, (1 + cos(M_PI * along)) / 2);
    }
    shoal_sim_def def = tank_def(SHOAL_MODEL_OCEAN, terrain, width, 1);
    def.edges[SHOAL_WEST] = def.edges[SHOAL_EAST] = SHOAL_EDGE_OPEN;
    def.wave_height = 0.1f;
    def.wave_period = (float)(20 / sqrt(GRAVITY));
    def.dt = (double)def.wave_period / steps_per_period;
    shoal_sim *sim = create(&def);
    step(sim, (int64_t)150 * steps_per_period);
    double complex *wave = harmonic(sim, steps_per_period);
    double incident, returning;
    split(wave + 100, &incident, reflected);
    split(wave + width - 100, transmitted, &returning);
    ck_assert_double_eq_tol(incident, 0.05, 0.0005);
    *transmitted /= incident;
    *reflected /= incident;
    shoal_sim_destroy(sim);
    free(wave);
    free(terrain);
}

START_TEST(waves_grow_by_greens_law) {
    double transmitted, reflected;
    cross_ramp(1200, &transmitted, &reflected);
    report("Green's law: %.4f, for 2", transmitted);
    ck_assert_double_eq_tol(transmitted / pow(16, 0.25), 1, 0.01);
}
END_TEST

START_TEST(a_step_transmits_and_reflects) {
    double transmitted, reflected;
    cross_ramp(0, &transmitted, &reflected);
    report("step: transmits %.4f, for 1.6, and reflects %.4f, for 0.6", transmitted, reflected);
    ck_assert_double_eq_tol(transmitted / (2.0 * 4 / (4 + 1)), 1, 0.01);
    ck_assert_double_eq_tol(reflected / ((4.0 - 1) / (4 + 1)), 1, 0.01);
}
END_TEST

/* Waves in cells and steps: any model is set to carry them half a cell a step at full depth. */
#define COURANT 0.5

static shoal_sim_def unit_def(shoal_model model, float *floor, int32_t width, int32_t height) {
    shoal_sim_def def = tank_def(model, floor, width, height);
    def.dt = 1;
    def.c_shallow = 0;
    def.c_deep = COURANT;
    def.k = def.gravity = COURANT * COURANT;
    return def;
}

static float floor_for(shoal_model model, double speed) {
    return (float)(model == SHOAL_MODEL_OCEAN ? -speed * speed : speed);
}

/* The way that wave energy is flowing, in degrees, east of a column. */
static double flow_direction(const float *now, const float *before, int32_t width, int32_t height,
                             int32_t column) {
    double east = 0, north = 0;
    for (int32_t y = 1; y < height - 1; y++) {
        for (int32_t i = y * width + column; i < (y + 1) * width - 1; i++) {
            const double rise = now[i] - before[i];
            east -= rise * (now[i + 1] - now[i - 1] + before[i + 1] - before[i - 1]);
            north -=
                rise * (now[i + width] - now[i - width] + before[i + width] - before[i - width]);
        }
    }
    return atan2(north, east) * 180 / M_PI;
}

START_TEST(a_packet_turns_by_snells_law) {
    enum {
        WIDTH = 460,
        HEIGHT = 480
    };
    static float floor[HEIGHT][WIDTH], frames[2][HEIGHT][WIDTH];
    const shoal_model model = _i ? SHOAL_MODEL_OCEAN : SHOAL_MODEL_SHADER;
    const double angle = 35 * M_PI / 180, slower = 0.6;
    for (int32_t y = 0; y < HEIGHT; y++) {
        for (int32_t x = 0; x < WIDTH; x++) {
            floor[y][x] = floor_for(model, 1 + (slower - 1) * fmin(fmax((x - 220) / 30.0, 0), 1));
            const double aside = (y - 130) * cos(angle) - (x - 110) * sin(angle);
            for (int32_t back = 0; back < 2; back++) {
                const double ahead =
                    (x - 110) * cos(angle) + (y - 130) * sin(angle) + COURANT * back;
                frames[back][y][x] = (float)(exp(-pow(ahead / 35, 2) - pow(aside / 60, 2)) *
                                             sin(2 * M_PI * ahead / 24));
            }
        }
    }
    const shoal_sim_def def = unit_def(model, floor[0], WIDTH, HEIGHT);
    shoal_sim *sim = create(&def);
    set_heights(sim, frames[0][0], frames[1][0]);
    step(sim, 720);
    get_heights(sim, frames[0][0], frames[1][0]);
    const double found = flow_direction(frames[0][0], frames[1][0], WIDTH, HEIGHT, 250);
    const double expected = asin(sin(angle) * slower) * 180 / M_PI;
    report("Snell, %s: %.2f degrees, for %.2f", shoal_model_name(model), found, expected);
    ck_assert_double_eq_tol(found, expected, 1);
    shoal_sim_destroy(sim);
}
END_TEST

static double energy_passing(shoal_sim *sim, int32_t x, int32_t steps) {
    double sum = 0;
    for (int32_t n = 0; n < steps; n += 2, step(sim, 2))
        sum += pow(cell(sim, SHOAL_FIELD_HEIGHT, x, 0), 2);
    return sum;
}

/* A packet passes a gauge, meets the east edge and passes the gauge again. In a channel with half a
 * wave across it, the packet is a pair of waves at an angle. */
static double edge_reflection(shoal_model model, double wavelength, int32_t height) {
    const double k = 2 * M_PI / wavelength, ky = height > 1 ? M_PI / height : 0;
    const double kx = sqrt(k * k - ky * ky), spread = 3 * 2 * M_PI / kx;
    const double turn = 2 * asin(COURANT * hypot(sin(kx / 2), sin(ky / 2)));
    const double speed = COURANT * COURANT * sin(kx) / sin(turn);
    const int32_t reach = (int32_t)(3.5 * spread) + SHOAL_OPEN_EDGE_CELLS, width = 3 * reach;
    float *floor = new_plane(width, height),
          *frames[] = {new_plane(width, height), new_plane(width, height)};
    for (int32_t i = 0; i < width * height; i++) {
        const int32_t x = i % width - reach, y = i / width;
        floor[i] = floor_for(model, 1);
        for (int32_t back = 0; back < 2; back++)
            frames[back][i] = (float)(exp(-pow((x + speed * back) / spread, 2)) *
                                      sin(kx * x + turn * back) * cos(ky * (y + 0.5)));
    }
    shoal_sim_def def = unit_def(model, floor, width, height);
    def.edges[SHOAL_WEST] = def.edges[SHOAL_EAST] = SHOAL_EDGE_OPEN;
    shoal_sim *sim = create(&def);
    set_heights(sim, frames[0], frames[1]);
    const double going = energy_passing(sim, 2 * reach, (int32_t)((2 * reach - 20) / speed));
    const double returning = energy_passing(sim, 2 * reach, (int32_t)(2 * reach / speed));
    shoal_sim_destroy(sim);
    free(floor);
    free(frames[0]);
    free(frames[1]);
    return sqrt(returning / going);
}

START_TEST(an_open_edge_returns_little) {
    const shoal_model model = (shoal_model)_i;
    double worst = 0;
    for (int32_t length = 10; length <= 160; length += length / 3)
        worst = worse(worst, edge_reflection(model, length, 1));
    worst = worse(worst, edge_reflection(model, 160, 1));
    const double slanting = edge_reflection(model, 35 * sqrt(2), 35);
    report("open edge, %s: returns at most %.2f%% head on, and %.1f%% of 50 cells at 45 degrees",
           shoal_model_name(model), 100 * worst, 100 * slanting);
    ck_assert_double_lt(worst, 0.01);
    /* A first-order one-way edge returns (1 - cos)/(1 + cos), which is 17%. */
    ck_assert_double_lt(slanting, 0.12);
}
END_TEST

START_TEST(a_swell_comes_in_from_any_angle) {
    enum {
        SIDE = 110,
        STEPS = 80
    };
    const double angle = 67 * _i * M_PI / 180, k = 2 * M_PI / (COURANT * STEPS);
    static float floor[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        floor[i] = -1;
    shoal_sim_def def = unit_def(SHOAL_MODEL_OCEAN, floor, SIDE, SIDE);
    for (int32_t side = 0; side < 4; side++)
        def.edges[side] = SHOAL_EDGE_OPEN;
    def.wave_height = 2;
    def.wave_period = STEPS;
    def.wave_direction = (float)(67 * _i);
    shoal_sim *sim = create(&def);
    step(sim, (int64_t)12 * STEPS);
    double complex *wave = harmonic(sim, STEPS);
    const double complex centre = wave[55 * SIDE + 55] / cabs(wave[55 * SIDE + 55]);
    double worst = 0;
    for (int32_t y = -22; y < 22; y++)
        for (int32_t x = -22; x < 22; x++)
            worst = worse(worst, cabs(wave[(55 + y) * SIDE + 55 + x] -
                                      centre * cexp(I * k * (x * cos(angle) + y * sin(angle)))));
    report("swell toward %d degrees: within %.1f%% of a plane wave", 67 * _i, 100 * worst);
    ck_assert_double_lt(worst, 0.02);
    shoal_sim_destroy(sim);
    free(wave);
}
END_TEST

START_TEST(a_record_is_played_where_the_absorbing_cells_end) {
    float record[200], floor[200];
    for (int32_t i = 0; i < 200; i++) {
        record[i] = (float)exp(-pow((i - (_i ? 100 : 36)) / 14.0, 2)); /* early, or late */
        floor[i] = -1;
    }
    shoal_sim_def def = unit_def(SHOAL_MODEL_OCEAN, floor, _i ? 1 : 200, _i ? 200 : 1);
    for (int32_t side = 2 * _i; side < 2 * _i + 2; side++)
        def.edges[side] = SHOAL_EDGE_OPEN;
    def.wave_direction = _i ? -90 : 0;
    def.wave_series = record;
    def.wave_series_count = 200;
    def.wave_series_interval = 2;
    shoal_sim *sim = create(&def);
    double worst = 0;
    for (int32_t i = 0; i < 400; i++, step(sim, 2))
        worst = worse(worst, fabsf(cell(sim, SHOAL_FIELD_HEIGHT, _i ? 0 : 32, _i ? 167 : 0) -
                                   (i < 200 ? record[i] : 0)));
    ck_assert_double_lt(worst, 0.01);
    shoal_sim_destroy(sim);
}
END_TEST

TCase *wave_tests(void) {
    TCase *tests = tcase_create("waves");
    tcase_add_test(tests, waves_grow_by_greens_law);
    tcase_add_test(tests, a_step_transmits_and_reflects);
    tcase_add_loop_test(tests, a_packet_turns_by_snells_law, 0, 2);
    tcase_add_loop_test(tests, an_open_edge_returns_little, 0, 3);
    tcase_add_loop_test(tests, a_swell_comes_in_from_any_angle, 0, 5);
    tcase_add_loop_test(tests, a_record_is_played_where_the_absorbing_cells_end, 0, 2);
    return tests;
}
