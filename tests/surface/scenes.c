#include "surface/scenes.h"

float beach(double x, double y, void *user) {
    (void)y, (void)user;
    return (float)(x / 25);
}

float lagoon(double x, double y, void *user) {
    (void)user;
    const double out = sqrt(x * x + y * y);
    const double floor = out < 115   ? (90 - out) / 25
                         : out < 330 ? -1 - 1.5 * (out - 115) / 215
                                     : -2.5 - (out - 330) / 5;
    return (float)fmax(floor, (20 - sqrt((x - 200) * (x - 200) + (y - 60) * (y - 60))) / 12);
}

shoal_coast *coast_of(shoal_height_at *terrain, double reach, int32_t texels) {
    shoal_error error;
    shoal_coast_def def;
    shoal_coast_defaults(&def, sizeof def);
    def.height_at = terrain;
    def.bounds = (shoal_bounds){-reach, -reach, reach, reach};
    def.width = def.height = texels;
    shoal_coast *coast;
    assert_ok(shoal_coast_bake(&def, NULL, &coast, &error));
    return coast;
}

shoal_surface_def sea_of(float wave_height, const shoal_coast *coast) {
    shoal_surface_def def;
    shoal_surface_defaults(&def, sizeof def);
    def.wave_height = wave_height;
    def.coast = coast;
    return def;
}

shoal_sim_def pool_of(shoal_model model, int32_t width, int32_t height) {
    static const float seabed = -5;
    shoal_sim_def def;
    shoal_sim_defaults(&def, sizeof def);
    def.model = model;
    def.width = width;
    def.height = height;
    def.bed.terrain = shoal_view_constant(&seabed, width, height);
    return def;
}

shoal_sim *new_sim(const shoal_sim_def *def) {
    shoal_error error;
    shoal_sim *sim;
    assert_ok(shoal_sim_create(def, NULL, &sim, &error));
    return sim;
}

shoal_surface *new_surface(const shoal_surface_def *def) {
    shoal_error error;
    shoal_surface *surface;
    assert_ok(shoal_surface_create(def, NULL, &surface, &error));
    return surface;
}

float *stir(shoal_sim *sim, float size, rng *stream) {
    shoal_error error;
    const shoal_view grid = shoal_sim_view(sim, SHOAL_FIELD_HEIGHT);
    const int32_t width = grid.width, height = grid.height;
    float *now = new_plane(width, height), *before = new_plane(width, height);
    float *solid = new_plane(width, height);
    assert_ok(shoal_sim_export(sim, SHOAL_FIELD_SOLID, 0, 0, shoal_buffer_of(solid, width, height),
                               &error));
    for (int32_t i = 0; i < width * height; i++) {
        now[i] = solid[i] != 0 ? 0 : random_float(stream, -size, size);
        before[i] = solid[i] != 0 ? 0 : now[i] + random_float(stream, -size, size) / 64;
    }
    assert_ok(shoal_sim_set_state(sim, shoal_view_of(now, width, height),
                                  shoal_view_of(before, width, height), &error));
    free(before);
    free(solid);
    return now;
}

const shoal_sample *sample_line(const shoal_surface *surface, double time, double x, double y,
                                double step_x, double step_y, int32_t count) {
    static shoal_point points[LONGEST_LINE];
    static shoal_sample samples[LONGEST_LINE];
    for (int32_t i = 0; i < count; i++)
        points[i] = (shoal_point){x + i * step_x, y + i * step_y};
    shoal_error error;
    if (shoal_surface_query(surface, time, points, count, samples, &error) != SHOAL_OK)
        ck_abort_msg("%s", error.message);
    return samples;
}

shoal_sample sample_at(const shoal_surface *surface, double time, double x, double y) {
    const shoal_point point = {x, y};
    shoal_sample sample;
    shoal_error error;
    if (shoal_surface_query(surface, time, &point, 1, &sample, &error) != SHOAL_OK)
        ck_abort_msg("%s", error.message);
    return sample;
}
