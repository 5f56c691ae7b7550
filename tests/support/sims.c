#include "support/sims.h"

shoal_sim_def plain_def(shoal_model model, int32_t width, int32_t height) {
    static const float seabed = -4;
    shoal_sim_def def;
    shoal_sim_defaults(&def, sizeof def);
    def.model = model;
    def.width = width;
    def.height = height;
    def.bed.terrain = shoal_view_constant(&seabed, width, height);
    return def;
}

/* Check logs every assertion that passes, which is too slow for the inner loops that call these. */
static void expect_ok(shoal_status status, const shoal_error *error) {
    if (status != SHOAL_OK)
        ck_abort_msg("%s", error->message);
}

shoal_sim *create(const shoal_sim_def *def) {
    shoal_sim *sim;
    shoal_error error;
    expect_ok(shoal_sim_create(def, NULL, &sim, &error), &error);
    return sim;
}

void step(shoal_sim *sim, int64_t steps) {
    shoal_error error;
    expect_ok(shoal_sim_step(sim, steps, &error), &error);
}

void add_ripple(shoal_sim *sim, shoal_ripple ripple) {
    shoal_error error;
    expect_ok(shoal_sim_add_ripple(sim, &ripple, &error), &error);
}

void add_body(shoal_sim *sim, shoal_body body) {
    shoal_error error;
    expect_ok(shoal_sim_add_body(sim, &body, &error), &error);
}

shoal_sim_info info_of(const shoal_sim *sim) {
    shoal_sim_info info;
    shoal_sim_get_info(sim, &info, sizeof info);
    return info;
}

void set_heights(shoal_sim *sim, const float *current, const float *previous) {
    const shoal_sim_info info = info_of(sim);
    shoal_error error;
    expect_ok(shoal_sim_set_state(sim, shoal_view_of(current, info.width, info.height),
                                  shoal_view_of(previous, info.width, info.height), &error),
              &error);
}

void get_heights(const shoal_sim *sim, float *current, float *previous) {
    const shoal_sim_info info = info_of(sim);
    shoal_buffer to = shoal_buffer_of(current, info.width, info.height);
    shoal_error error;
    expect_ok(shoal_sim_export(sim, SHOAL_FIELD_HEIGHT, 0, 0, to, &error), &error);
    to.data = previous;
    expect_ok(shoal_sim_export(sim, SHOAL_FIELD_PREVIOUS, 0, 0, to, &error), &error);
}

float cell(const shoal_sim *sim, shoal_field field, int32_t x, int32_t y) {
    float value = NAN;
    shoal_error error;
    expect_ok(shoal_sim_export(sim, field, x, y, shoal_buffer_of(&value, 1, 1), &error), &error);
    return value;
}

static const float *row_of(shoal_view view, int32_t y) {
    return (const float *)view.data + y * (view.y_stride / view.x_stride);
}

double mean_height(const shoal_sim *sim) {
    const shoal_view view = shoal_sim_view(sim, SHOAL_FIELD_HEIGHT);
    double sum = 0;
    for (int32_t y = 0; y < view.height; y++)
        for (int32_t x = 0; x < view.width; x++)
            sum += row_of(view, y)[x];
    return sum / (view.width * view.height);
}

double peak_height(const shoal_sim *sim) {
    const shoal_view view = shoal_sim_view(sim, SHOAL_FIELD_HEIGHT);
    double peak = 0;
    for (int32_t y = 0; y < view.height; y++)
        for (int32_t x = 0; x < view.width; x++)
            peak = worse(peak, row_of(view, y)[x]);
    return peak;
}
