/* Open edges: their profile across the absorbing cells, and the timing of the wave they let in.
 *
 * A plain sponge, which only damps, reflects long waves off its own gradient. Here each face
 * between cells i - 1 and i, counted outward, takes the difference (1 + a)*u_i - u_(i-1) in place
 * of u_i - u_(i-1), with a = 0.35 (i/32)^2, and the cell is damped to match. A wave going straight
 * out then solves the new equation exactly, shrinking by 1 + a with each cell. To the outer cell of
 * a face that adds a stiffness a, and to the inner one a slackness b = a/(1 + a).
 *
 * What is absorbed is the difference from the incoming wave, so the same cells also make that. */
#include "core/simd.h"

#include <shoal/gpu/exact.h>

#include "core/error.h"
#include "sim/state.h"

static float face_loss(int32_t outward) {
    const float share = (float)outward / SHOAL_OPEN_EDGE_CELLS;
    return 0.35f * share * share;
}

static float sine_of(double turns) {
    return shoal_sine((float)(turns - floor(turns)));
}

/* The part of the incoming wave's direction that lies along x (0) or y (1). */
static float heading(const shoal_sim_def *def, int32_t axis) {
    return sine_of(def->wave_direction / 360.0 + (axis == 0 ? 0.25 : 0));
}

static float inward_from(int32_t side) {
    return side % 2 ? -1.0f : 1.0f;
}

static int32_t cells_along(const shoal_sim_def *def, int32_t axis) {
    return axis == 0 ? def->width : def->height;
}

static bool faces_wave(const shoal_sim_def *def, int32_t side) {
    return def->edges[side] == SHOAL_EDGE_OPEN && heading(def, side / 2) * inward_from(side) > 0;
}

shoal_status shoal_incoming_depth(shoal_sim *sim, shoal_error *error) {
    shoal_sim_def *def = &sim->def;
    if (!shoal_has_incoming(sim))
        return SHOAL_OK;
    double depths = 0, cells = 0;
    for (int32_t side = 0; side < 4; side++) {
        const int32_t axis = side / 2, half = SHOAL_OPEN_EDGE_CELLS / 2;
        const int32_t middle = side % 2 ? cells_along(def, axis) - 1 - half : half;
        const double squarely = fabsf(heading(def, axis));
        for (int32_t i = 0; faces_wave(def, side) && i < cells_along(def, !axis); i++) {
            const float depth = shoal_row(sim, sim->depth, axis ? middle : i)[axis ? i : middle];
            depths += squarely * depth;
            cells += depth > 0 ? squarely : 0;
        }
    }
    if (cells == 0)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the wave travels toward %g degrees (0 is east, 90 north), but no open "
                          "edge with water on it faces that way; open the edge that it comes from",
                          (double)def->wave_direction);
    if (def->wave_depth == 0)
        def->wave_depth = (float)(depths / cells);
    return SHOAL_OK;
}

static void time_incoming(shoal_sim *sim) {
    const shoal_sim_def *def = &sim->def;
    const double depth = fmaxf(def->wave_depth, SHOAL_FLOOR);
    const double crossing = def->cell_size / sqrt(def->gravity * depth);
    shoal_incoming wave = {.x_lag = heading(def, 0) * crossing,
                           .y_lag = heading(def, 1) * crossing,
                           .frequency = 1.0 / def->wave_period,
                           .fade_per_metre = 1 / (0.3f * (float)depth)};
    wave.turns_per_cell = (float)(wave.x_lag * wave.frequency);
    wave.turns_per_substep = (float)(def->dt / sim->substeps * wave.frequency);
    for (int32_t axis = 0; axis < 2; axis++) {
        /* A swell starts from the corner that it meets first. A record is of the first cell past
         * the absorbing ones. */
        const double lag = axis ? wave.y_lag : wave.x_lag;
        const int32_t side = 2 * axis + (lag < 0);
        const int32_t inset =
            def->wave_series_count && faces_wave(def, side) ? SHOAL_OPEN_EDGE_CELLS : 0;
        wave.lag -= lag * (lag < 0 ? cells_along(def, axis) - 1 - inset : inset);
    }
    wave.phase_lag =
        wave.lag + (double)sim->window_x * wave.x_lag + (double)sim->window_y * wave.y_lag;
    sim->incoming = wave;
    for (int32_t x = 0; x < def->width; x++) {
        const double turns = x * wave.x_lag * wave.frequency;
        sim->column_sines[x] = sine_of(turns);
        sim->column_cosines[x] = sine_of(turns + 0.25);
    }
}

void shoal_edges_derive(shoal_sim *sim) {
    const shoal_sim_def *def = &sim->def;
    for (int32_t side = 0; side < 4; side++) {
        const shoal_absorber *absorber = &sim->absorbers[side / 2];
        for (int32_t i = 1; def->edges[side] == SHOAL_EDGE_OPEN && i <= SHOAL_OPEN_EDGE_CELLS;
             i++) {
            const int32_t from_edge = SHOAL_OPEN_EDGE_CELLS - i;
            const int32_t cell = side % 2 ? cells_along(def, side / 2) - 1 - from_edge : from_edge;
            absorber->inner[cell] = face_loss(i);
            absorber->outer[cell] = from_edge ? face_loss(i + 1) / (1 + face_loss(i + 1)) : 0;
            absorber->inward[cell] = inward_from(side);
            /* The wall behind the last cell must not stop the incoming wave's own flow. */
            if (from_edge == 0 && shoal_has_incoming(sim))
                absorber->through[cell] = inward_from(side) * heading(def, side / 2);
        }
    }
    if (shoal_has_incoming(sim))
        time_incoming(sim);
}
