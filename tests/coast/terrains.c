#include "coast/terrains.h"

#include <stdlib.h>

static void add_octave(rng *stream, float *heights, int32_t width, int32_t height, int32_t step) {
    const int32_t across = width / step + 2, down = height / step + 2;
    float *knots = new_plane(across, down);
    for (int32_t i = 0; i < across * down; i++)
        knots[i] = random_float(stream, -0.25f, 0.25f) * (float)step;
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            const float *at = &knots[y / step * across + x / step];
            const float u = (float)(x % step) / (float)step, v = (float)(y % step) / (float)step;
            const float south = at[0] + u * (at[1] - at[0]);
            const float north = at[across] + u * (at[across + 1] - at[across]);
            heights[y * width + x] += south + v * (north - south);
        }
    }
    free(knots);
}

float *rough_terrain(rng *stream, int32_t width, int32_t height, int32_t feature) {
    float *heights = new_plane(width, height);
    for (int32_t step = feature; step >= 1; step /= 2)
        add_octave(stream, heights, width, height, step);
    return heights;
}

float *lagoon_terrain(int32_t side, float radius) {
    float *heights = new_plane(side, side);
    for (int32_t y = 0; y < side; y++) {
        for (int32_t x = 0; x < side; x++) {
            const float east = (float)x - 0.5f * (float)(side - 1);
            const float north = (float)y - 0.5f * (float)(side - 1);
            heights[y * side + x] = (east * east + north * north) / (radius * radius) - 1;
        }
    }
    return heights;
}

shoal_coast_def def_of(const float *heights, int32_t width, int32_t height, double cell_x,
                       double cell_y) {
    shoal_coast_def def;
    shoal_coast_defaults(&def, sizeof def);
    def.terrain = shoal_view_of(heights, width, height);
    def.bounds = (shoal_bounds){0, 0, width * cell_x, height * cell_y};
    return def;
}

shoal_coast *baked(const shoal_coast_def *def, const shoal_host *host) {
    shoal_error error;
    shoal_coast *coast;
    /* Unlike an assertion, this costs Check nothing when all is well. */
    if (shoal_coast_bake(def, host, &coast, &error) != SHOAL_OK)
        ck_abort_msg("%s", error.message);
    return coast;
}

shoal_coast_info info_of(const shoal_coast *coast) {
    shoal_coast_info info;
    shoal_coast_get_info(coast, &info, sizeof info);
    return info;
}

float field_at(const shoal_coast *coast, shoal_coast_field field, int32_t x, int32_t y) {
    const shoal_view view = shoal_coast_view(coast, field);
    return ((const float *)view.data)[y * (view.y_stride / view.x_stride) + x];
}

uint64_t hash_of_fields(const shoal_coast *coast) {
    uint64_t hash = 0;
    for (int32_t field = 0; field < SHOAL_COAST_FIELD_COUNT; field++)
        hash = hash * 31 + shoal_hash(shoal_coast_view(coast, (shoal_coast_field)field));
    return hash;
}
