/* Dials that suit a scene, so that it makes a good picture with none set. */
#include <stdlib.h>

#include "render/stage.h"

/* A coarse look at the terrain. */
typedef struct survey {
    double mean_depth; /* of the water */
    float uphill;      /* degrees from east: from the sea toward the land */
} survey;

static survey survey_terrain(const shoal_sim_def *def) {
    enum {
        POINTS = 64
    };
    shoal_view terrain = def->bed.terrain;
    if (!terrain.data)
        return (survey){1, 25};
    const int32_t step_x = (terrain.width - 1) / POINTS + 1;
    const int32_t step_y = (terrain.height - 1) / POINTS + 1;
    const int32_t width = (terrain.width - 1) / step_x + 1;
    const int32_t height = (terrain.height - 1) / step_y + 1;
    float heights[POINTS * POINTS] = {0};
    shoal_copy((shoal_view){terrain.data, width, height, terrain.x_stride * step_x,
                            terrain.y_stride * step_y, terrain.format},
               shoal_buffer_of(heights, width, height), NULL);
    double depths = 0, wet = 0, east = 0, north = 0;
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            const double depth = fmax(def->sea_level - heights[y * width + x], 0);
            depths += depth;
            wet += depth > 0;
            east -= depth * ((x + 0.5) / width - 0.5) / def->width;
            north -= depth * ((y + 0.5) / height - 0.5) / def->height;
        }
    return (survey){wet > 0 ? depths / wet : 1, (float)atan2(north, east) / DEGREE};
}

static bool has_incoming_wave(const shoal_sim_def *def) {
    return def->model == SHOAL_MODEL_OCEAN && (def->wave_height > 0 || def->wave_series);
}

bool scene_makes_waves(const scene *script) {
    return has_incoming_wave(&script->def) || script->event_count > 0 || script->initial.data ||
           script->previous.data || script->def.bed.sources.data;
}

/* Long enough for an incoming wave to cross the scene, or for a splash to open into rings. */
static double choose_time(const scene *script, double mean_depth) {
    const shoal_sim_def *def = &script->def;
    if (!scene_makes_waves(script))
        return 0;
    const double cells_a_second = def->model == SHOAL_MODEL_SHADER ? def->c_deep
                                  : def->model == SHOAL_MODEL_RIPPLE
                                      ? sqrtf(def->k) / def->dt
                                      : sqrt(def->gravity * mean_depth) / def->cell_size;
    const double cells = has_incoming_wave(def) ? 1.5 * fmax(def->width, def->height)
                                                : 0.3 * fmin(def->width, def->height);
    /* At most a few seconds' work on any grid. */
    const double most_steps = fmin(1e5, 1e10 / ((double)def->width * def->height));
    const double first_step = script->event_count ? (double)script->events[0].step : 0;
    return def->dt * fmin(first_step + cells / cells_a_second / def->dt, most_steps);
}

static void suggest(float *dial, double value) {
    if (isnan(*dial))
        *dial = (float)value;
}

void choose_dials(look *dials, const scene *script) {
    const shoal_sim_def *def = &script->def;
    if (dials->setting == SETTING_AUTO)
        dials->setting = def->model == SHOAL_MODEL_OCEAN ? SETTING_COAST : SETTING_POOL;
    const bool pool = dials->setting == SETTING_POOL;
    const survey terrain = survey_terrain(def);

    /* A pool is drawn as if it were 10 m long. A coast that is both small and shallow is a model
     * basin, and is drawn as the sea that it stands for. */
    const double length = def->cell_size * fmax(def->width, def->height);
    suggest(&dials->scale, pool           ? length / 10
                           : length < 100 ? fmin(fmax(length / 400, terrain.mean_depth / 6), 1)
                                          : 1);
    suggest(&dials->time, choose_time(script, terrain.mean_depth));

    /* A scene's own waves are what its picture is of, so no swell is laid over them. */
    const double open_sea = fmin(1.3, 0.4 * terrain.mean_depth / dials->scale);
    suggest(&dials->swell_height, pool ? 0.016 : scene_makes_waves(script) ? 0 : open_sea);
    suggest(&dials->swell_length, pool ? 1.7 : 55);
    suggest(&dials->swell_direction, has_incoming_wave(def) ? def->wave_direction : terrain.uphill);

    suggest(&dials->clarity, pool ? 5 : 4.5);
    suggest(&dials->normal_a, pool                                                    ? 0.022
                              : scene_makes_waves(script) && dials->swell_height == 0 ? 0.04
                                                                                      : 0.085);
    suggest(&dials->normal_a_size, pool ? 5.3 : 61);
    suggest(&dials->normal_b, pool ? 0.012 : 0.085);
    suggest(&dials->normal_b_size, pool ? 3.1 : 13);
    suggest(&dials->foam_size, pool ? 0.9 : 15);
    suggest(&dials->caustics_size, pool ? 3.4 : 7);
}
