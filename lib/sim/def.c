/* A def's defaults and limits. */
#include "core/simd.h"

#include <shoal/gpu/exact.h>

#include "core/error.h"
#include "core/view.h"
#include "sim/model.h"

/* Far past any real value, and small enough that the rule's products stay finite. */
#define LARGE 1e9

/* Terrain and sea level, in metres: ten times the deepest trench. */
#define HIGHEST 1e5f

const char *shoal_model_name(shoal_model model) {
    static const char *const names[] = {"shader", "ripple", "ocean"};
    return (uint32_t)model <= SHOAL_MODEL_OCEAN ? names[model] : NULL;
}

void shoal_sim_defaults(shoal_sim_def *def, size_t size) {
    static const shoal_sim_def defaults = {
        .dt = 1.0 / 60,
        .cell_size = 1,
        .c_shallow = 8,
        .c_deep = 30,
        .damping_shallow = 1,
        .damping_deep = 0.2f,
        .advection = 0.2f,
        .break_depth = 0.3f,
        .break_amplitude = 0.15f,
        .break_sharpness = 3,
        .a = 1.97f,
        .b = 0.985f,
        .k = 0.24625f,
        .clamp_low = -INFINITY,
        .clamp_high = INFINITY,
        .gravity = 9.81f,
        .damping = 0.02f,
        .settle = 0.05f,
        .breaking = 5,
        .wave_period = 10,
        .foam_gain = 4,
        .max_steps = 8,
        .max_events = 1024,
    };
    shoal_write_sized(&defaults, sizeof defaults, def, size);
}

#define CHECK(field, low, high) SHOAL_TRY(shoal_check_range(#field, def->field, low, high, error))

static shoal_status check_shader(const shoal_sim_def *def, shoal_error *error) {
    CHECK(c_shallow, 0, LARGE);
    CHECK(c_deep, 0, LARGE);
    CHECK(damping_shallow, -LARGE, LARGE);
    CHECK(damping_deep, -LARGE, LARGE);
    CHECK(advection, -1e4 / def->dt, 1e4 / def->dt);
    CHECK(break_depth, 0, LARGE);
    CHECK(break_amplitude, 0, SHOAL_MAX_HEIGHT);
    CHECK(break_sharpness, 0, LARGE);
    return SHOAL_OK;
}

static shoal_status check_ripple(const shoal_sim_def *def, shoal_error *error) {
    CHECK(a, -LARGE, LARGE);
    CHECK(b, -LARGE, LARGE);
    CHECK(k, -LARGE, LARGE);
    CHECK(clamp_low, -INFINITY, 0);
    CHECK(clamp_high, 0, INFINITY);
    return SHOAL_OK;
}

static shoal_status check_ocean(const shoal_sim_def *def, shoal_error *error) {
    CHECK(gravity, 1e-3, 1e4);
    CHECK(damping, 0, LARGE);
    CHECK(settle, 0, LARGE);
    CHECK(breaking, 0, LARGE);
    CHECK(wave_height, 0, HIGHEST);
    CHECK(wave_period, 1e-6, LARGE);
    CHECK(wave_direction, -3600, 3600);
    CHECK(wave_depth, 0, 2 * HIGHEST);
    CHECK(wave_series_count, 0, 1 << 24);
    if (def->wave_series_count == 0)
        return SHOAL_OK;
    CHECK(wave_series_interval, 1e-9, LARGE);
    if (def->wave_height > 0)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "wave_height is %g and there is a wave_series too; give only one",
                          (double)def->wave_height);
    return SHOAL_OK;
}

static shoal_status check_edges(const shoal_sim_def *def, shoal_error *error) {
    static const char *const sides[] = {"west", "east", "south", "north"};
    for (int32_t side = 0; side < 4; side++) {
        const shoal_edge edge = def->edges[side], opposite = def->edges[side ^ 1];
        if ((uint32_t)edge > SHOAL_EDGE_OPEN)
            return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                              "the %s edge is %d; use a SHOAL_EDGE_ value", sides[side], (int)edge);
        if ((edge == SHOAL_EDGE_ZERO || edge == SHOAL_EDGE_WRAP) &&
            def->model != SHOAL_MODEL_RIPPLE)
            return shoal_fail(
                error, SHOAL_BAD_ARGUMENT,
                "the %s edge is %s, which only the ripple model has; use wall or open", sides[side],
                edge == SHOAL_EDGE_ZERO ? "zero" : "wrap");
        if (edge == SHOAL_EDGE_WRAP && opposite != SHOAL_EDGE_WRAP)
            return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                              "the %s edge wraps and the %s does not; wrap both or neither",
                              sides[side], sides[side ^ 1]);
        const int32_t across = side < 2 ? def->width : def->height;
        const int32_t taken = SHOAL_OPEN_EDGE_CELLS * (opposite == SHOAL_EDGE_OPEN ? 2 : 1);
        if (edge == SHOAL_EDGE_OPEN && across <= taken)
            return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                              "the %s edge is open, but the grid is %d cells across and open edges "
                              "take %d of them; use a larger grid, or a wall",
                              sides[side], across, taken);
    }
    return SHOAL_OK;
}

shoal_status shoal_def_check(const shoal_sim_def *def, shoal_error *error) {
    if (!shoal_model_name(def->model))
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "model is %d; use a SHOAL_MODEL_ value",
                          (int)def->model);
    CHECK(width, 1, SHOAL_MAX_SIDE);
    CHECK(height, 1, SHOAL_MAX_SIDE);
    CHECK(dt, 1e-9, 1e6);
    CHECK(cell_size, 1e-6, 1e6);
    CHECK(origin_x, -1e12, 1e12);
    CHECK(origin_y, -1e12, 1e12);
    CHECK(sea_level, -HIGHEST, HIGHEST);
    CHECK(rest_height, 0, SHOAL_MAX_HEIGHT);
    CHECK(foam_lifetime, 0, LARGE);
    CHECK(foam_gain, 0, LARGE);
    CHECK(max_steps, 1, INT32_MAX);
    CHECK(max_events, 0, 1 << 20);
    SHOAL_TRY(check_edges(def, error));
    if (def->model == SHOAL_MODEL_SHADER)
        return check_shader(def, error);
    return def->model == SHOAL_MODEL_RIPPLE ? check_ripple(def, error) : check_ocean(def, error);
}

static shoal_status check_plane(const char *name, shoal_view plane, int32_t width, int32_t height,
                                float low, float high, shoal_error *error) {
    if (!plane.data)
        return SHOAL_OK;
    SHOAL_TRY(shoal_view_check(name, plane, width, height, error));
    return shoal_view_check_values(name, plane, low, high, error);
}

shoal_status shoal_bed_check(const shoal_bed *bed, int32_t width, int32_t height,
                             shoal_error *error) {
    SHOAL_TRY(check_plane("depth", bed->depth, width, height, 0, 1, error));
    SHOAL_TRY(check_plane("terrain", bed->terrain, width, height, -HIGHEST, HIGHEST, error));
    SHOAL_TRY(check_plane("obstacles", bed->obstacles, width, height, -FLT_MAX, FLT_MAX, error));
    return check_plane("sources", bed->sources, width, height, -SHOAL_MAX_HEIGHT, SHOAL_MAX_HEIGHT,
                       error);
}

shoal_bed shoal_bed_for(shoal_model model, const shoal_bed *bed) {
    shoal_bed used = {.obstacles = bed->obstacles, .sources = bed->sources};
    if (model == SHOAL_MODEL_SHADER)
        used.depth = bed->depth;
    if (model == SHOAL_MODEL_OCEAN)
        used.terrain = bed->terrain;
    return used;
}

shoal_view shoal_bed_first(const shoal_bed *bed) {
    if (bed->depth.data || bed->terrain.data)
        return bed->depth.data ? bed->depth : bed->terrain;
    return bed->obstacles.data ? bed->obstacles : bed->sources;
}

static shoal_status check_series(const shoal_sim_def *def, shoal_error *error) {
    if (def->wave_series_count > 0 && !def->wave_series)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "wave_series is NULL; give its %d heights, or a count of 0",
                          def->wave_series_count);
    for (int32_t i = 0; i < def->wave_series_count; i++)
        SHOAL_TRY(shoal_check_range("a height in wave_series", def->wave_series[i], -HIGHEST,
                                    HIGHEST, error));
    return SHOAL_OK;
}

shoal_status shoal_def_read(const shoal_sim_def *given, shoal_sim_def *def, shoal_error *error) {
    shoal_sim_defaults(def, sizeof *def);
    SHOAL_TRY(shoal_read_sized("def", given, def, sizeof *def, error));
    def->bed = shoal_bed_for(def->model, &def->bed);
    if (def->model != SHOAL_MODEL_OCEAN) {
        def->wave_height = 0;
        def->wave_series_count = 0;
    }
    const shoal_view first = shoal_bed_first(&def->bed);
    if (first.data) {
        def->width = def->width ? def->width : first.width;
        def->height = def->height ? def->height : first.height;
    }
    SHOAL_TRY(shoal_def_check(def, error));
    if (def->model == SHOAL_MODEL_OCEAN && !def->bed.terrain.data)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the ocean model has no terrain; give heights in metres, with the sea "
                          "bed below sea_level");
    SHOAL_TRY(check_series(def, error));
    return shoal_bed_check(&def->bed, def->width, def->height, error);
}

void shoal_bed_read(const shoal_sim_def *def, const shoal_bed *bed, int32_t x, int32_t y,
                    int32_t count, float *depth, uint8_t *solid) {
    memset(solid, 0, (size_t)count);
    if (bed->obstacles.data) {
        shoal_view_read(bed->obstacles, x, y, count, depth);
        for (int32_t i = 0; i < count; i++)
            solid[i] = depth[i] > 0.5f;
    }
    if (bed->terrain.data) {
        const double sea_level = def->sea_level;
        shoal_view_read(bed->terrain, x, y, count, depth);
        for (int32_t i = 0; i < count; i++) {
            const float below = (float)(sea_level - (double)depth[i]);
            solid[i] |= below < SHOAL_FLOOR;
            depth[i] = solid[i] ? 0 : below;
        }
    } else if (bed->depth.data) {
        shoal_view_read(bed->depth, x, y, count, depth);
        for (int32_t i = 0; i < count; i++)
            depth[i] = shoal_floor(depth[i]);
    } else {
        for (int32_t i = 0; i < count; i++)
            depth[i] = 1;
    }
}
