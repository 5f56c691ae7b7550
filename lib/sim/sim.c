/* A simulation's life: its memory, and what is worked out when it is made. */
#include "core/simd.h"

#include <shoal/gpu/exact.h>

#include "core/error.h"
#include "core/host.h"
#include "core/isa.h"
#include "core/system.h"
#include "sim/kernels.h"
#include "sim/model.h"
#include "sim/plan.h"

SHOAL_DISPATCH(shoal_sim_kernels, shoal_sim_kernels)

#define PAGE_BYTES 4096

/* Hands out parts of one allocation. With no base it only adds up their sizes. */
typedef struct carver {
    char *base;
    uint64_t used;
} carver;

static void *carve(carver *memory, uint64_t count, size_t item_bytes) {
    void *part = memory->base ? memory->base + memory->used : NULL;
    memory->used += (count * item_bytes + 63) / 64 * 64;
    return part;
}

/* Where planes start within a page, the current heights being at 0. */
typedef struct page_offsets {
    uint64_t previous, depth;
} page_offsets;

/* A load waits for any recent store whose address agrees in its low 12 bits, so no row that a step
 * reads may lie just behind the row that it writes. Level with it is safe, but then the rows above
 * and below must be far enough off. */
static page_offsets offsets_for(ptrdiff_t stride) {
    const uint64_t recent = 704, ahead = (uint64_t)stride * sizeof(float) % PAGE_BYTES;
    const uint64_t apart = ahead < PAGE_BYTES / 2 ? ahead : PAGE_BYTES - ahead;
    return apart < recent ? (page_offsets){PAGE_BYTES / 2, apart} : (page_offsets){0, 0};
}

static float *carve_plane(carver *memory, const shoal_sim *sim, int32_t rows, uint64_t in_page) {
    memory->used += (PAGE_BYTES + in_page - memory->used % PAGE_BYTES) % PAGE_BYTES;
    float *plane = carve(memory, (uint64_t)(rows * sim->stride + SHOAL_GROUP), sizeof *plane);
    return plane ? plane + SHOAL_GROUP : NULL;
}

/* Gives the bytes that must start as zero. The weights follow them, and their pages are not touched
 * unless they are used. */
static uint64_t lay_out(shoal_sim *sim, bool sources, carver *memory) {
    const shoal_sim_def *def = &sim->def;
    const uint64_t groups = (uint64_t)sim->row_groups * (uint64_t)def->height;
    const page_offsets offsets = offsets_for(sim->stride);
    sim->current = carve_plane(memory, sim, def->height, 0);
    sim->previous = carve_plane(memory, sim, def->height, offsets.previous);
    if (def->model != SHOAL_MODEL_RIPPLE)
        sim->depth = carve_plane(memory, sim, def->height, offsets.depth);
    if (def->model == SHOAL_MODEL_OCEAN)
        sim->seabed = carve_plane(memory, sim, def->height, 0);
    if (sources)
        sim->sources = carve_plane(memory, sim, def->height, 512);
    if (def->foam_lifetime > 0)
        sim->foam = carve_plane(memory, sim, def->height, 3072);
    sim->zero_row = carve_plane(memory, sim, 1, 0);
    sim->groups = carve(memory, groups, sizeof *sim->groups);
    sim->row_work = carve(memory, (uint64_t)def->height, sizeof *sim->row_work);
    for (int32_t axis = 0; axis < 2; axis++) {
        shoal_absorber *absorber = &sim->absorbers[axis];
        const uint64_t cells = (uint64_t)(axis ? def->height : sim->stride);
        absorber->inner = carve(memory, cells, sizeof(float));
        absorber->outer = carve(memory, cells, sizeof(float));
        absorber->inward = carve(memory, cells, sizeof(float));
        absorber->through = carve(memory, cells, sizeof(float));
    }
    if (shoal_has_incoming(sim)) {
        sim->column_sines = carve(memory, (uint64_t)sim->stride, sizeof(float));
        sim->column_cosines = carve(memory, (uint64_t)sim->stride, sizeof(float));
    }
    sim->blocks = carve(memory, (uint64_t)sim->blocks_x * (uint64_t)sim->blocks_y, 1);
    sim->events = carve(memory, (uint64_t)def->max_events, sizeof *sim->events);
    sim->series = carve(memory, (uint64_t)def->wave_series_count, sizeof *sim->series);
    const uint64_t zeroed = memory->used;
    shoal_plan_weights(sim, zeroed);
    sim->weights = carve(memory, sim->weight_bytes, 1);
    return zeroed;
}

shoal_status shoal_sim_allocate(const shoal_sim_def *def, bool sources, const shoal_host *host,
                                shoal_sim **made, shoal_error *error) {
    shoal_sim *sim = shoal_allocate(host, 1, sizeof *sim, "a simulation", error);
    if (!sim)
        return SHOAL_NO_MEMORY;
    *sim = (shoal_sim){.def = *def,
                       .host = *host,
                       .kernels = shoal_sim_kernels_for(host->isa),
                       .cache_bytes = shoal_system_cache_bytes(),
                       .fast_cache_bytes = shoal_system_fast_cache_bytes(),
                       .row_groups = shoal_groups_over(def->width),
                       .blocks_x = shoal_greater(def->width / SHOAL_BLOCK, 1),
                       .blocks_y = shoal_greater(def->height / SHOAL_BLOCK, 1)};
    sim->def.bed = (shoal_bed){0};
    sim->def.wave_series = NULL;
    /* A spare group holds the edge taps. An odd number of them spreads a column over every set of
     * the cache. */
    sim->stride = (ptrdiff_t)((sim->row_groups + 1) | 1) * SHOAL_GROUP;

    carver memory = {0};
    lay_out(sim, sources, &memory);
    sim->memory = shoal_allocate(host, (size_t)(memory.used / 64), 64, "the grid", error);
    if (!sim->memory) {
        shoal_release(host, sim);
        return SHOAL_NO_MEMORY;
    }
    sim->bytes = (size_t)memory.used;
    memory = (carver){.base = sim->memory};
    memset(sim->memory, 0, (size_t)lay_out(sim, sources, &memory));
    for (int32_t y = 0; y < def->height; y++)
        shoal_row_groups(sim, y)[sim->row_groups - 1].solid = shoal_past_end(sim);
    *made = sim;
    return SHOAL_OK;
}

void shoal_sim_derive(shoal_sim *sim) {
    const shoal_sim_def *def = &sim->def;
    const double log2_e = 1.4426950408889634;
    if (sim->foam) {
        sim->foam_fade = shoal_exp2((float)-fmin(log2_e * def->dt / def->foam_lifetime, 64));
        sim->foam_feed = (float)(def->foam_gain * def->dt);
    }
    sim->kernels->prepare(sim);
    shoal_edges_derive(sim);
    shoal_classify(sim, shoal_whole(sim));
    shoal_heights_changed(sim, shoal_whole(sim));
    sim->survey_in = 0;
}

static SHOAL_NOINLINE shoal_status create(const shoal_sim_def *given, const shoal_host *given_host,
                                          shoal_sim **made, shoal_error *error) {
    shoal_sim_def def;
    shoal_host host;
    shoal_sim *sim;
    SHOAL_TRY(shoal_host_resolve(given_host, &host, error));
    SHOAL_TRY(shoal_def_read(given, &def, error));
    const double deepest = shoal_deepest(&def, def.bed.terrain);
    SHOAL_TRY(shoal_stability_check(&def, deepest, error));
    SHOAL_TRY(shoal_sim_allocate(&def, def.bed.sources.data != NULL, &host, &sim, error));
    sim->deepest = deepest;
    sim->substeps = shoal_substeps(&def, deepest);
    if (def.wave_series_count > 0)
        memcpy(sim->series, def.wave_series, (size_t)def.wave_series_count * sizeof *sim->series);
    shoal_bed_load(sim, &def.bed, shoal_whole(sim));
    const shoal_status status = shoal_incoming_depth(sim, error);
    if (status != SHOAL_OK) {
        shoal_sim_destroy(sim);
        return status;
    }
    shoal_sim_derive(sim);
    *made = sim;
    return SHOAL_OK;
}

shoal_status shoal_sim_create(const shoal_sim_def *def, const shoal_host *host, shoal_sim **sim,
                              shoal_error *error) {
    SHOAL_REQUIRE(sim);
    *sim = NULL;
    SHOAL_RETURN_IN_DEFAULT_MODE(create(def, host, sim, error));
}

void shoal_sim_destroy(shoal_sim *sim) {
    if (!sim)
        return;
    const shoal_host host = sim->host;
    shoal_release(&host, sim->memory);
    shoal_release(&host, sim);
}

void shoal_sim_reset(shoal_sim *sim) {
    shoal_flatten(sim, shoal_whole(sim));
    sim->event_count = 0;
    sim->steps = 0;
    sim->held = 0;
    sim->wet_solids = sim->blown_up = false;
}

static SHOAL_NOINLINE void describe(const shoal_sim *sim, shoal_sim_info *info) {
    const shoal_sim_def *def = &sim->def;
    const double time = (double)sim->steps * def->dt;
    *info = (shoal_sim_info){
        .model = def->model,
        .width = def->width,
        .height = def->height,
        .dt = def->dt,
        .cell_size = def->cell_size,
        .origin_x = def->origin_x + (double)sim->window_x * def->cell_size,
        .origin_y = def->origin_y + (double)sim->window_y * def->cell_size,
        .sea_level = def->sea_level,
        .steps = sim->steps,
        .time = time,
        .clock = time + sim->held,
        .substeps = sim->substeps,
        .stability = shoal_stability(def, sim->deepest, sim->substeps),
        .incoming_wave = shoal_has_incoming(sim),
        .foam = sim->foam != NULL,
        .awake = 1 - (double)sim->blocks_asleep / (sim->blocks_x * sim->blocks_y),
        .bytes = sim->bytes + sizeof *sim,
        .isa = sim->host.isa,
        .threads = sim->host.threads,
    };
}

void shoal_sim_get_info(const shoal_sim *sim, shoal_sim_info *info, size_t size) {
    shoal_sim_info full;
    const shoal_float_mode mode = shoal_float_mode_enter();
    describe(sim, &full);
    shoal_float_mode_leave(mode);
    shoal_write_sized(&full, sizeof full, info, size);
}
