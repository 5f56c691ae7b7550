/* The stages of sample_kernel.c that read the coast and the simulation. */
#ifndef SHOAL_SURFACE_GROUND_H
#define SHOAL_SURFACE_GROUND_H

#include "surface/filter.h"
#include "surface/workspace.h"

/* Points off the plane get another value. */
static void keep_inside(float *column, const placement *at, float outside, const workspace *work) {
    EACH_VECTOR (i, work) {
        shoal_store(column + i, shoal_select(is_set(at->inside + i), shoal_load(column + i),
                                             shoal_splat(outside)));
    }
}

static void flag_outside(const placement *at, uint32_t flag, workspace *restrict work) {
    const int32_t count = work->count;
    for (int32_t i = 0; i < count; i++)
        work->flags[i] |= at->inside[i] == 0 ? flag : 0;
}

SHOAL_FN shoal_seabed seabed_of(const workspace *work, int32_t i) {
    return (shoal_seabed){shoal_load(work->coast[SHOAL_COAST_HEIGHT] + i),
                          shoal_load(work->coast[SHOAL_COAST_SLOPE] + i),
                          shoal_load(work->coast[SHOAL_COAST_DISTANCE] + i),
                          shoal_load(work->coast[SHOAL_COAST_WAVE_DISTANCE] + i),
                          shoal_load(work->coast[SHOAL_COAST_WAVE_DIRECTION_X] + i),
                          shoal_load(work->coast[SHOAL_COAST_WAVE_DIRECTION_Y] + i)};
}

static void read_coast_field(const shoal_world *world, shoal_coast_field field, const placement *at,
                             float outside, workspace *work) {
    sample_plane(&world->coast[field], &at->x, &at->y, work->count, work->coast[field]);
    keep_inside(work->coast[field], at, outside, work);
}

/* Over deep water and land, the fields that only trains need are left unread. */
static void read_train_fields(const shoal_world *world, const placement *at, workspace *work) {
    bool shallow = false;
    EACH_VECTOR (i, work) {
        shoal_seabed bed = seabed_of(work, i);
        bed.wave_distance = shoal_splat(0.0f);
        shallow |= shoal_any(shoal_has_train(world->sea.uniforms.shore, bed));
    }
    if (!shallow)
        return;
    read_coast_field(world, SHOAL_COAST_SLOPE, at, 0, work);
    read_coast_field(world, SHOAL_COAST_WAVE_DISTANCE, at, SHOAL_NO_SHORE, work);
    /* The way to shore turns round on land, which would filter to nothing at the waterline. */
    for (int32_t field = SHOAL_COAST_WAVE_DIRECTION_X; field <= SHOAL_COAST_WAVE_DIRECTION_Y;
         field++)
        filter(&world->coast[field], world->coast[SHOAL_COAST_WAVE_DISTANCE].data, &at->x, &at->y,
               work->count, work->coast[field]);
}

static void read_coast(const shoal_world *world, const shoal_bundle *bundle, workspace *work) {
    float *depth = work->coast[SHOAL_COAST_HEIGHT];
    fill(depth, SHOAL_DEEP, work);
    fill(work->coast[SHOAL_COAST_DISTANCE], SHOAL_NO_SHORE, work);
    fill(work->coast[SHOAL_COAST_WAVE_DISTANCE], SHOAL_NO_SHORE, work);
    fill(work->coast[SHOAL_COAST_SLOPE], 0, work);
    fill(work->coast[SHOAL_COAST_WAVE_DIRECTION_X], 0, work);
    fill(work->coast[SHOAL_COAST_WAVE_DIRECTION_Y], 0, work);
    fill(work->baked, 0, work);
    if (!world->coast_lattice.width)
        return;
    placement at;
    const bool hit = place_points(world->coast_lattice, bundle, work->count, &at);
    flag_outside(&at, SHOAL_OUTSIDE_COAST, work);
    if (!hit)
        return;
    sample_plane(&world->coast[SHOAL_COAST_HEIGHT], &at.x, &at.y, work->count, depth);
    const int32_t count = work->count;
    for (int32_t i = 0; i < count; i++)
        depth[i] = world->coast_level - depth[i];
    keep_inside(depth, &at, SHOAL_DEEP, work);
    for (int32_t i = 0; i < count; i++)
        work->flags[i] |= depth[i] < 0 ? SHOAL_LAND : 0;
    memcpy(work->baked, at.inside, sizeof work->baked);
    read_coast_field(world, SHOAL_COAST_DISTANCE, &at, SHOAL_NO_SHORE, work);
    read_train_fields(world, &at, work);
}

/* The ocean model's walls reflect, so the zeros in its solid cells are not heights. The water's own
 * are stretched over them; `solid` is their share of each point. */
static void ignore_walls(const float *solid, int32_t count, float *restrict heights) {
    for (int32_t i = 0; i < count; i += SHOAL_LANES) {
        const shoal_real wet = 1.0f - shoal_load(solid + i);
        shoal_store(heights + i, shoal_select(shoal_less(shoal_splat(0.0f), wet),
                                              shoal_load(heights + i) / wet, shoal_splat(0.0f)));
    }
}

/* The height one cell away, along x or y. A wall there mirrors the height at the point. */
static void read_neighbour(const shoal_world *world, const placement *at, shoal_side side,
                           uint64_t walls, const workspace *work, float *restrict heights) {
    const int32_t count = work->count;
    const bool across = side == SHOAL_WEST || side == SHOAL_EAST;
    axis moved;
    split_axis(across ? at->u : at->v, side == SHOAL_WEST || side == SHOAL_SOUTH ? -1 : 1,
               across ? world->heights.width : world->heights.height, count, &moved);
    const axis *x = across ? &moved : &at->x, *y = across ? &at->y : &moved;
    sample_plane(&world->heights, x, y, count, heights);
    if (!walls)
        return;
    shoal_column solid;
    sample_solids(world->sim, x, y, walls, solid);
    for (int32_t i = 0; i < count; i++)
        heights[i] += solid[i] * work->ripple[i];
}

/* The slope is the four-neighbour difference, filtered, so that it is continuous. walls has a bit
 * for each point that may be near one. */
static void read_ripples(const shoal_world *world, const placement *at, uint64_t walls,
                         const float *solid, workspace *work) {
    const int32_t count = work->count;
    shoal_column around[4], before;
    sample_plane(&world->heights, &at->x, &at->y, count, work->ripple);
    sample_plane(&world->previous, &at->x, &at->y, count, before);
    if (world->foam.data)
        sample_plane(&world->foam, &at->x, &at->y, count, work->ripple_foam);
    if (walls) {
        ignore_walls(solid, count, work->ripple);
        ignore_walls(solid, count, before);
    }
    for (int32_t side = 0; side < 4; side++)
        read_neighbour(world, at, (shoal_side)side, walls, work, around[side]);
    const float per_span = 0.5f / world->cell_size;
    for (int32_t i = 0; i < count; i++) {
        work->ripple_x[i] = (around[SHOAL_EAST][i] - around[SHOAL_WEST][i]) * per_span;
        work->ripple_y[i] = (around[SHOAL_NORTH][i] - around[SHOAL_SOUTH][i]) * per_span;
        work->ripple_rate[i] = (work->ripple[i] - before[i]) * world->per_substep;
    }
    float *const columns[] = {work->ripple, work->ripple_x, work->ripple_y, work->ripple_rate,
                              work->ripple_foam};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        keep_inside(columns[i], at, 0, work);
}

/* An ocean model's depth stands in where no coast gives one. */
static void read_sim_depth(const shoal_world *world, const placement *at, workspace *work) {
    shoal_mask unbaked = shoal_mask_from_bits(0);
    EACH_VECTOR (i, work) {
        unbaked = shoal_either(unbaked, shoal_not(is_set(work->baked + i)));
    }
    if (!world->depth.data || !shoal_any(unbaked))
        return;
    shoal_column own;
    sample_plane(&world->depth, &at->x, &at->y, work->count, own);
    keep_inside(own, at, SHOAL_DEEP, work);
    EACH_VECTOR (i, work) {
        float *depth = work->coast[SHOAL_COAST_HEIGHT] + i;
        shoal_store(depth,
                    shoal_select(is_set(work->baked + i), shoal_load(depth), shoal_load(own + i)));
    }
}

/* An obstacle's outline is where the filtered mask is a half, so its line is at most half a cell
 * wide. Solid cells by a coast's shoreline are the beach, which has swash instead. */
static void mark_solids(const shoal_world *world, const placement *at, uint64_t points,
                        const float *share, workspace *work) {
    const float span = fmaxf(world->cell_size, 2 * world->contact_width);
    for (; points; points &= points - 1) {
        const int32_t i = __builtin_ctzll(points);
        if (share[i] == 0 || at->inside[i] == 0)
            continue;
        if (shoal_is_solid(world->sim, at->x.cell[i] + (at->x.part[i] >= 0.5f),
                           at->y.cell[i] + (at->y.part[i] >= 0.5f)))
            work->flags[i] |= work->baked[i] != 0 ? SHOAL_SOLID : SHOAL_DRY;
        if (world->contact_width > 0 && share[i] < 1 &&
            work->coast[SHOAL_COAST_DISTANCE][i] > 1.5f * world->cell_size)
            work->gap[i] = (0.5f - share[i]) * span;
    }
}

static void read_sim(const shoal_world *world, const shoal_bundle *bundle, workspace *work) {
    fill(work->ripple, 0, work);
    fill(work->ripple_x, 0, work);
    fill(work->ripple_y, 0, work);
    fill(work->ripple_rate, 0, work);
    fill(work->ripple_foam, 0, work);
    fill(work->gap, SHOAL_DEEP, work);
    if (!world->sim)
        return;
    placement at;
    const bool hit = place_points(world->sim_lattice, bundle, work->count, &at);
    flag_outside(&at, SHOAL_OUTSIDE_SIM, work);
    if (!hit)
        return;
    shoal_column solid;
    const uint64_t solids = near_solids(world->sim, &at, work->count);
    if (solids) {
        sample_solids(world->sim, &at.x, &at.y, solids, solid);
        mark_solids(world, &at, solids, solid, work);
    }
    const bool reflects = world->sim->def.model == SHOAL_MODEL_OCEAN;
    read_ripples(world, &at, reflects ? solids : 0, solid, work);
    read_sim_depth(world, &at, work);
}

#endif
