/* An hour of a 1 m, 10 s swell on a beach of 2 m cells, with the ocean model's own settling and
 * breaking. The bounds on height are those of a swell that shoals by Green's law until it breaks.
 * The default damping takes about as much from it as shoaling adds, so they are held to at a
 * quarter of that, and the default must only give steady surf and a steady level. */
#include "core/view.h"
#include "io/io.h"
#include "physics/tank.h"

typedef struct surf {
    double offshore; /* the mean wave height in over 6 m of water */
    double breaking; /* the mean of height over depth, in 0.5 to 2 m */
    double level;
} surf;

/* Over nine periods, which both time steps divide. */
static surf measure_surf(shoal_sim *sim) {
    const shoal_sim_info info = info_of(sim);
    const int32_t cells = info.width * info.height, stride = info.dt < 0.05 ? 6 : 1;
    const int32_t samples = (int32_t)lround(90 / info.dt / stride);
    float *now = new_plane(cells, 1), *before = new_plane(cells, 1);
    float *crest = new_plane(cells, 1), *trough = new_plane(cells, 1);
    surf found = {0};
    for (int32_t n = 0; n < samples; n++, step(sim, stride)) {
        get_heights(sim, now, before);
        for (int32_t i = 0; i < cells; i++) {
            crest[i] = now[i] > crest[i] ? now[i] : crest[i];
            trough[i] = now[i] < trough[i] ? now[i] : trough[i];
            found.level += now[i];
        }
    }
    int32_t wet = 0, deep = 0, shallow = 0;
    for (int32_t i = 0; i < cells; i++) {
        const float depth = cell(sim, SHOAL_FIELD_DEPTH, i % info.width, i / info.width);
        wet += depth > 0;
        if (depth > 6 && i % info.width >= SHOAL_OPEN_EDGE_CELLS) {
            found.offshore += crest[i] - trough[i];
            deep++;
        } else if (depth >= 0.5f && depth <= 2) {
            found.breaking += (crest[i] - trough[i]) / depth;
            shallow++;
        }
    }
    free(now);
    free(before);
    free(crest);
    free(trough);
    return (surf){found.offshore / deep, found.breaking / shallow, found.level / samples / wet};
}

static void run_for_an_hour(const char *name, shoal_view terrain, double dt, bool damped) {
    shoal_sim_def def = plain_def(SHOAL_MODEL_OCEAN, terrain.width, terrain.height);
    def.bed.terrain = terrain;
    def.cell_size = 2;
    def.dt = dt;
    def.edges[SHOAL_WEST] = SHOAL_EDGE_OPEN;
    def.wave_height = 1;
    def.damping /= damped ? 1 : 4;
    shoal_sim *sim = create(&def);
    surf first = {0};
    for (int32_t third = 1; third <= 3; third++) {
        step(sim, lround((1200 - 90) / dt));
        const surf found = measure_surf(sim);
        report("%s, dt %.4f, damping %g, %d min: H %.3f m offshore and %.3f of the depth in surf; "
               "level %+.3f mm",
               name, dt, (double)def.damping, 20 * third, found.offshore, found.breaking,
               1e3 * found.level);
        first = third == 1 ? found : first;
        ck_assert_double_eq_tol(found.offshore, first.offshore, 0.002);
        ck_assert_double_eq_tol(found.breaking, first.breaking, 0.002);
        ck_assert(damped || (found.offshore >= 0.95 && found.offshore <= 1.2));
        ck_assert(damped || (found.breaking >= 0.7 && found.breaking <= 0.9));
        ck_assert_double_lt(fabs(found.level), 1e-3);
    }
    shoal_sim_destroy(sim);
}

START_TEST(a_plane_beach_keeps_its_surf) {
    float terrain[260];
    for (int32_t x = 0; x < 260; x++)
        terrain[x] = fmaxf(-10, (float)(x - 250) * 2 / 40);
    run_for_an_hour("a 1:40 beach", shoal_view_of(terrain, 260, 1), _i % 2 ? 0.09 : 1.0 / 60,
                    _i >= 2);
}
END_TEST

/* The whole beach at both time steps takes a minute, so it waits for SHOAL_SOAK_HOURS. */
START_TEST(a_real_beach_keeps_its_surf) {
    const char *path = real_data("terrain/pacifica_bathy.txt");
    if (!path)
        return;
    plane terrain;
    shoal_error error;
    const read_options options = read_defaults(ROLE_TERRAIN);
    ck_assert_msg(read_plane(path, &options, &terrain, &error), "%s", error.message);
    const shoal_view whole = plane_view(&terrain);
    if (getenv("SHOAL_SOAK_HOURS")) {
        run_for_an_hour("Pacifica", whole, 0.09, _i);
        run_for_an_hour("Pacifica", whole, 1.0 / 60, _i);
    } else {
        run_for_an_hour("40 rows of Pacifica", shoal_view_crop(whole, 0, 200, whole.width, 40),
                        0.09, _i);
    }
    plane_free(&terrain);
}
END_TEST

TCase *beach_tests(void) {
    TCase *tests = tcase_create("beach");
    tcase_add_loop_test(tests, a_plane_beach_keeps_its_surf, 0, 4);
    tcase_add_loop_test(tests, a_real_beach_keeps_its_surf, 0, 2);
    return tests;
}
