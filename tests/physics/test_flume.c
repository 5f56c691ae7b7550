/* A solitary wave on a composite beach: case A of the US Army Corps of Engineers' flume experiment,
 * which is benchmark 2 of the National Tsunami Hazard Mitigation Program. With SHOAL_PLOT set to a
 * path, this draws the gauges beside ours. */
#include <stdio.h>

#include "physics/tank.h"
#include "render/picture.h"

enum {
    GAUGES = 7,    /* G4 to G10 */
    SAMPLES = 600, /* 30 s */
    DRIVEN = 200,  /* G4's first 10 s hold the incoming wave, and the rest its reflection */
    CELLS = 1059 + SHOAL_OPEN_EDGE_CELLS
};

#define CELL 0.01
#define INTERVAL 0.05

/* The linear solution's highest water at the wall, in metres. */
#define EXACT_WALL_PEAK 0.02174

typedef struct gauges {
    float heights[GAUGES][SAMPLES];
} gauges;

static const double metres_from_wall[GAUGES] = {10.59, 8.19, 6.01, 3.83, 2.37, 0.90, 0.43};

static double depth_at(double from_wall) {
    const double steep = fmin(fmax(0.9 - from_wall, 0), 0.9);
    const double gentle = fmin(fmax(3.83 - from_wall, 0), 2.93);
    const double first = fmin(fmax(8.19 - from_wall, 0), 4.36);
    return 0.218 - first / 53 - gentle / 150 - steep / 13;
}

static void read_gauges(const char *path, gauges *lab) {
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    char line[256];
    int32_t count = 0;
    while (count < SAMPLES && fgets(line, sizeof line, file)) {
        char *at;
        if (strtod(line, &at) < 265)
            continue;
        for (int32_t gauge = 0; gauge < GAUGES; gauge++)
            lab->heights[gauge][count] = strtof(at, &at);
        count++;
    }
    fclose(file);
    ck_assert_int_eq(count, SAMPLES);
}

/* Gives the highest water at the wall. */
static double simulate(const gauges *lab, gauges *ours) {
    static float terrain[CELLS];
    for (int32_t x = 0; x < CELLS; x++)
        terrain[x] = (float)-depth_at((CELLS - 0.5 - x) * CELL);
    shoal_sim_def def = tank_def(SHOAL_MODEL_OCEAN, terrain, CELLS, 1);
    def.cell_size = CELL;
    def.dt = INTERVAL;
    def.edges[SHOAL_WEST] = SHOAL_EDGE_OPEN;
    def.wave_series = lab->heights[0];
    def.wave_series_count = DRIVEN;
    def.wave_series_interval = INTERVAL;
    shoal_sim *sim = create(&def);
    double peak = 0;
    for (int32_t n = 0; n < SAMPLES; n++, step(sim, 1)) {
        for (int32_t gauge = 0; gauge < GAUGES; gauge++)
            ours->heights[gauge][n] =
                cell(sim, SHOAL_FIELD_HEIGHT,
                     CELLS - (int32_t)lround(metres_from_wall[gauge] / CELL), 0);
        peak = fmax(peak, cell(sim, SHOAL_FIELD_HEIGHT, CELLS - 1, 0));
    }
    shoal_sim_destroy(sim);
    return peak;
}

static void draw_trace(picture *image, const float *heights, int32_t zero, pixel ink) {
    for (int32_t n = 0; n + 1 < SAMPLES; n++) {
        const int32_t from = (int32_t)lround(heights[n] * 4e3),
                      to = (int32_t)lround(heights[n + 1] * 4e3);
        picture_fill(image, 90 + n, zero - (from > to ? from : to), 1, abs(to - from) + 1, ink);
    }
}

static void plot(const char *path, const gauges *lab, const gauges *ours) {
    const pixel black = {0, 0, 0}, grey = {215, 215, 215}, red = {215, 50, 30};
    picture image;
    shoal_error error;
    ck_assert(picture_create(&image, SAMPLES + 110, 80 * GAUGES + 70, &error));
    picture_fill(&image, 0, 0, image.width, image.height, (pixel){255, 255, 255});
    picture_text(&image, 90, 8, 2, "laboratory", black);
    picture_text(&image, 250, 8, 2, "shoal", red);
    char label[32];
    for (int32_t second = 0; second <= 30; second += 5) {
        snprintf(label, sizeof label, "%d s", 265 + second);
        picture_fill(&image, 90 + 20 * second, 34, 1, 80 * GAUGES + 14, grey);
        picture_text(&image, 76 + 20 * second, image.height - 16, 1, label, black);
    }
    for (int32_t gauge = 0; gauge < GAUGES; gauge++) {
        const int32_t zero = 100 + 80 * gauge;
        snprintf(label, sizeof label, "G%d", gauge + 4);
        picture_text(&image, 8, zero - 26, 2, label, black);
        picture_text(&image, 56, zero - 43, 1, "10 mm", black);
        picture_text(&image, 80, zero - 3, 1, "0", black);
        picture_fill(&image, 90, zero, SAMPLES, 1, grey);
        picture_fill(&image, 90, zero - 40, SAMPLES, 1, grey);
        draw_trace(&image, lab->heights[gauge], zero, black);
        draw_trace(&image, ours->heights[gauge], zero, red);
    }
    ck_assert_msg(picture_write(&image, path, &error), "%s", error.message);
    picture_free(&image);
}

START_TEST(the_flume_reaches_the_exact_peak) {
    const char *path = real_data("physics/usace_composite_beach/ts3a.txt");
    if (!path)
        return;
    static gauges lab, ours;
    read_gauges(path, &lab);
    const double peak = simulate(&lab, &ours);
    report("composite beach: %.2f mm at the wall, for %.2f", 1e3 * peak, 1e3 * EXACT_WALL_PEAK);
    for (int32_t gauge = 0; gauge < GAUGES; gauge++) {
        double error = 0;
        for (int32_t n = 0; n < SAMPLES; n++)
            error += fabsf(ours.heights[gauge][n] - lab.heights[gauge][n]) / SAMPLES;
        report("  G%d is a mean of %.2f mm from the laboratory's", gauge + 4, 1e3 * error);
    }
    if (getenv("SHOAL_PLOT"))
        plot(getenv("SHOAL_PLOT"), &lab, &ours);
    ck_assert_double_eq_tol(peak / EXACT_WALL_PEAK, 1, 0.05);
}
END_TEST

TCase *flume_tests(void) {
    TCase *tests = tcase_create("flume");
    tcase_add_test(tests, the_flume_reaches_the_exact_peak);
    return tests;
}
