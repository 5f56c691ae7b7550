/* Adding to the water between steps: a bump of water and foam, or the start of a record. */
#include "core/simd.h"

#include <math.h>
#include <shoal/gpu/rule.h>

#include "sim/absorb.h"
#include "sim/kernels.h"

/* The bump and the wider trough under it, each 1 at the centre and 0 on solid cells. */
typedef struct shape {
    shoal_real bump, trough;
} shape;

/* A stamp's numbers, ready for its vectors. */
typedef struct placing {
    int32_t x0, x1, origin;
    float x, per_radius_squared;
} placing;

SHOAL_FN shoal_real dome(shoal_real distance_squared, shoal_mask solid) {
    const shoal_real rise = shoal_max(1.0f - distance_squared, shoal_splat(0.0f));
    return shoal_zero_where(solid, rise * rise);
}

SHOAL_FN shape shape_at(placing place, const shoal_group *groups, int32_t x, float dy) {
    const shoal_real dx = shoal_lane_numbers() + (float)(x - place.origin) - place.x;
    const shoal_real distance_squared = (dx * dx + dy * dy) * place.per_radius_squared;
    const shoal_mask solid =
        shoal_mask_from_bits((uint32_t)groups[x / SHOAL_GROUP].solid >> x % SHOAL_GROUP);
    return (shape){dome(distance_squared, solid),
                   dome(distance_squared * (1 / (SHOAL_TROUGH * SHOAL_TROUGH)), solid)};
}

/* How much of the trough cancels the bump. What the shader model keeps is not plain volume: a cell
 * counts toward the level that a pool settles at in proportion to its damping over its speed
 * squared. Sums are kept per column of a group, so that no vector width changes their order. */
static float balance(const shoal_sim *sim, const shoal_stamp *stamp, placing place) {
    const shoal_shader_terms *terms = (const void *)sim->terms;
    /* Water that hardly moves holds the level by itself, and must not outweigh all the rest. */
    const float fastest = fmaxf(sim->def.c_shallow, sim->def.c_deep) * (float)sim->def.dt;
    const shoal_real slowest = shoal_splat(fastest * fastest / 100);
    float bumps[SHOAL_GROUP] = {0}, troughs[SHOAL_GROUP] = {0};
    for (int32_t y = stamp->area.y0; y < stamp->area.y1; y++) {
        const float dy = (float)(y - stamp->area.y0) - stamp->y;
        for (int32_t x = place.x0; x < place.x1; x += SHOAL_LANES) {
            const shape part = shape_at(place, shoal_row_groups(sim, y), x, dy);
            shoal_real weight = shoal_splat(1.0f);
            if (sim->def.model == SHOAL_MODEL_SHADER) {
                const shoal_real h = shoal_load(shoal_row(sim, sim->depth, y) + x);
                const shoal_shader_weights cell =
                    shoal_shader_weigh(*terms, (shoal_cross){h, h, h, h, h});
                weight = shoal_max(1.0f - cell.keep, shoal_splat(SHOAL_FLOOR)) /
                         shoal_max(cell.k, slowest);
            }
            float *bump = bumps + x % SHOAL_GROUP, *trough = troughs + x % SHOAL_GROUP;
            shoal_store(bump, shoal_load(bump) + weight * part.bump);
            shoal_store(trough, shoal_load(trough) + weight * part.trough);
        }
    }
    float bump = 0, trough = 0;
    for (int32_t column = 0; column < SHOAL_GROUP; column++) {
        bump += bumps[column];
        trough += troughs[column];
    }
    return trough > 0 ? bump / trough : 0;
}

SHOAL_FN void add(float *cells, shoal_real amount) {
    shoal_store(cells, shoal_floor(shoal_load(cells) + amount));
}

static void press(const shoal_sim *sim, const shoal_stamp *stamp) {
    const placing place = {stamp->area.x0 / SHOAL_GROUP * SHOAL_GROUP,
                           shoal_groups_over(stamp->area.x1) * SHOAL_GROUP, stamp->area.x0,
                           stamp->x, 1 / (stamp->radius * stamp->radius)};
    const float share = stamp->balanced ? balance(sim, stamp, place) : 0;
    /* The trough takes its share from the peak too. In a puddle of a cell or two it takes all. */
    const float height = stamp->height / (share < 0.9f ? 1 - share : 0.1f);
    for (int32_t y = stamp->area.y0; y < stamp->area.y1; y++) {
        const float dy = (float)(y - stamp->area.y0) - stamp->y;
        for (int32_t x = place.x0; x < place.x1; x += SHOAL_LANES) {
            const shape part = shape_at(place, shoal_row_groups(sim, y), x, dy);
            const shoal_real rise = height * (part.bump - share * part.trough);
            /* Raising both frames displaces the water without setting it moving. */
            add(shoal_row(sim, sim->current, y) + x, rise);
            add(shoal_row(sim, sim->previous, y) + x, rise);
            if (sim->foam && stamp->foam > 0) {
                float *foam = shoal_row(sim, sim->foam, y) + x;
                shoal_store(
                    foam, shoal_min(shoal_load(foam) + stamp->foam * part.bump, shoal_splat(1.0f)));
            }
        }
    }
}

static void start_record(const shoal_sim *sim) {
    const double dt = sim->def.dt / sim->substeps;
    for (int32_t y = 0; y < sim->def.height; y++) {
        incoming_row now, last;
        incoming_at_row(sim, 0, y, &now);
        incoming_at_row(sim, -dt, y, &last);
        for (int32_t x = 0; x < sim->def.width; x += SHOAL_LANES) {
            const shoal_real depth = shoal_load(shoal_row(sim, sim->depth, y) + x);
            add(shoal_row(sim, sim->current, y) + x, incoming_at(sim, &last, x, depth).after);
            add(shoal_row(sim, sim->previous, y) + x, incoming_at(sim, &now, x, depth).before);
        }
    }
}

const shoal_stamp_kernels SHOAL_PER_ISA(shoal_stamp_kernels) = {press, start_record};
