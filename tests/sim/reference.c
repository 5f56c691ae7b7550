#include "sim/reference.h"

#include <math.h>

static const int32_t step_x[4] = {-1, 1, 0, 0}, step_y[4] = {0, 0, -1, 1};

/* The value one cell toward a side. */
static double tap(const shoal_sim_def *def, const float *plane, int32_t x, int32_t y,
                  int32_t side) {
    const int32_t to_x = x + step_x[side], to_y = y + step_y[side];
    const bool inside = to_x >= 0 && to_x < def->width && to_y >= 0 && to_y < def->height;
    if (inside || def->edges[side] == SHOAL_EDGE_WRAP)
        return plane[(to_y + def->height) % def->height * def->width +
                     (to_x + def->width) % def->width];
    return def->edges[side] == SHOAL_EDGE_ZERO ? 0 : plane[y * def->width + x];
}

static double lerp(double from, double to, double share) {
    return from + (to - from) * share;
}

static double laplacian(const random_scene *scene, int32_t x, int32_t y) {
    double sum = -4.0 * scene->current[y * scene->def.width + x];
    for (int32_t side = 0; side < 4; side++)
        sum += tap(&scene->def, scene->current, x, y, side);
    return sum;
}

static double slope(const shoal_sim_def *def, const float *plane, int32_t x, int32_t y,
                    int32_t low_side) {
    return (tap(def, plane, x, y, low_side + 1) - tap(def, plane, x, y, low_side)) / 2;
}

static reference_cell shader(const random_scene *scene, int32_t x, int32_t y) {
    const shoal_sim_def *def = &scene->def;
    const int32_t i = y * def->width + x;
    const double depth = scene->floor[i], dt = def->dt, limit = def->break_amplitude;
    const double speed = lerp(def->c_shallow, def->c_deep, depth);
    const double loss = lerp(def->damping_shallow, def->damping_deep, depth) * dt;
    double next = (2 - loss) * scene->current[i] - (1 - loss) * scene->previous[i] +
                  speed * speed * dt * dt * laplacian(scene, x, y);
    for (int32_t side = 0; side < 4; side += 2)
        next -= dt * def->advection * slope(def, scene->floor, x, y, side) *
                slope(def, scene->current, x, y, side);
    const double shallowness = fmin((def->break_depth - depth) / fmax(def->break_depth, 1e-4), 1);
    const double size = fabs(next), squeezed = limit * tanh(size / limit * def->break_sharpness);
    const bool broke = shallowness > 0 && size > limit;
    return (reference_cell){broke ? copysign(lerp(size, squeezed, shallowness), next) : next, broke,
                            shallowness > 0 && fabs(size - limit) < 1e-6};
}

static reference_cell ripple(const random_scene *scene, int32_t x, int32_t y) {
    const shoal_sim_def *def = &scene->def;
    const int32_t i = y * def->width + x;
    const double next = (double)def->a * scene->current[i] - (double)def->b * scene->previous[i] +
                        def->k * laplacian(scene, x, y);
    const double clamped = fmin(fmax(next, def->clamp_low), def->clamp_high);
    return (reference_cell){clamped, clamped != next, false};
}

static double excess(double height, double depth) {
    return copysign(fmax(fabs(height) - 0.78 * depth / 2, 0), height);
}

static reference_cell ocean(const random_scene *scene, int32_t x, int32_t y) {
    const shoal_sim_def *def = &scene->def;
    const int32_t i = y * def->width + x;
    const double depth = -scene->floor[i], u = scene->current[i], p = scene->previous[i];
    const double dt = def->dt;
    double flow = 0;
    for (int32_t side = 0; side < 4; side++) {
        const double beside = -tap(def, scene->floor, x, y, side);
        if (beside > 0 && tap(def, scene->obstacles, x, y, side) <= 0.5)
            flow += (depth + beside) / 2 * (tap(def, scene->current, x, y, side) - u);
    }
    const double force = def->gravity * flow / (def->cell_size * def->cell_size) -
                         def->damping * (u - p) / dt - (double)def->settle * def->settle * u -
                         def->breaking * (excess(u, depth) - excess(p, depth)) / dt;
    return (reference_cell){2 * u - p + force * dt * dt, excess(u, depth) != 0, false};
}

reference_cell reference_step(const random_scene *scene, int32_t x, int32_t y) {
    const shoal_model model = scene->def.model;
    const int32_t i = y * scene->def.width + x;
    if (scene->obstacles[i] > 0.5f || (model == SHOAL_MODEL_OCEAN && scene->floor[i] >= 0))
        return (reference_cell){0};
    reference_cell cell = model == SHOAL_MODEL_SHADER   ? shader(scene, x, y)
                          : model == SHOAL_MODEL_RIPPLE ? ripple(scene, x, y)
                                                        : ocean(scene, x, y);
    if (scene->def.bed.sources.data)
        cell.next += scene->sources[i];
    return cell;
}
