/* The public face of the bake: checking what is asked for, and running the stages. */
#include <math.h>
#include <string.h>

#include "coast/kernels.h"
#include "core/error.h"
#include "core/float_mode.h"
#include "core/host.h"
#include "core/view.h"

/* Metres. Within these, every distance is under SHOAL_NO_SHORE and its square is a normal float. */
#define LEAST_CELL 1e-6
#define GREATEST_EXTENT 1e8

enum {
    TEXELS_PER_THREAD = 16384, /* fewer do not pay for waking one */
    LINE = 64
};

static const struct {
    const char *name;
    int32_t side;
} qualities[] = {{"auto", 384}, {"low", 192}, {"medium", 256}, {"high", 384}, {"ultra", 512}};

const char *shoal_quality_name(shoal_quality quality) {
    return (uint32_t)quality <= SHOAL_QUALITY_ULTRA ? qualities[quality].name : NULL;
}

void shoal_coast_defaults(shoal_coast_def *def, size_t size) {
    const shoal_coast_def defaults = {.min_radius = 40};
    shoal_write_sized(&defaults, sizeof defaults, def, size);
}

static shoal_status choose_size(shoal_coast_def *def, shoal_error *error) {
    if (!def->terrain.data == !def->height_at)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "the bake has %s; give it one of them",
                          def->height_at ? "both terrain and height_at"
                                         : "neither terrain nor height_at");
    if (def->terrain.data)
        SHOAL_TRY(shoal_view_check("the terrain", def->terrain, 0, 0, error));
    SHOAL_TRY(shoal_check_range("quality", (int32_t)def->quality, 0, SHOAL_QUALITY_ULTRA, error));
    if (!def->width && !def->height) {
        const bool own_size = def->terrain.data && def->quality == SHOAL_QUALITY_AUTO;
        def->width = own_size ? def->terrain.width : qualities[def->quality].side;
        def->height = own_size ? def->terrain.height : qualities[def->quality].side;
    }
    if (shoal_lesser(def->width, def->height) < 1 ||
        shoal_greater(def->width, def->height) > SHOAL_COAST_MAX_SIDE)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the bake would be %dx%d texels; choose a resolution of 1 to %d a side",
                          def->width, def->height, SHOAL_COAST_MAX_SIDE);
    return SHOAL_OK;
}

static shoal_status check_axis(char axis, double low, double high, int32_t texels,
                               shoal_error *error) {
    /* The slack lets in the least cell itself, which the bounds have rounded. */
    if ((high - low) / texels >= 0.999 * LEAST_CELL && high - low <= GREATEST_EXTENT)
        return SHOAL_OK;
    return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                      "the bounds run from %.12g to %.12g in %c; for %d texels, make max_%c exceed "
                      "min_%c by %g to %g m",
                      low, high, axis, texels, axis, axis, LEAST_CELL * texels, GREATEST_EXTENT);
}

static shoal_status complete_def(shoal_coast_def *def, shoal_error *error) {
    SHOAL_TRY(choose_size(def, error));
    SHOAL_TRY(check_axis('x', def->bounds.min_x, def->bounds.max_x, def->width, error));
    SHOAL_TRY(check_axis('y', def->bounds.min_y, def->bounds.max_y, def->height, error));
    SHOAL_TRY(shoal_check_range("sea_level", def->sea_level, -HEIGHT_LIMIT, HEIGHT_LIMIT, error));
    return shoal_check_range("min_radius", def->min_radius, 0, INFINITY, error);
}

static size_t whole_lines(size_t bytes) {
    return (bytes + LINE - 1) / LINE * LINE;
}

/* One allocation holds it all, since large pages are much the cheapest to touch. */
static shoal_coast *new_coast(const shoal_coast_def *def, const shoal_host *host,
                              shoal_error *error) {
    /* The gap keeps the same texel of each plane out of one cache set. */
    const size_t plane =
        whole_lines((size_t)def->width * (size_t)def->height * sizeof(float)) + (size_t)5 * LINE;
    const size_t head = whole_lines(sizeof(shoal_coast));
    const size_t bytes = head + SHOAL_COAST_FIELD_COUNT * plane;
    shoal_coast *coast = shoal_allocate(host, bytes, 1, "the baked planes", error);
    if (!coast)
        return NULL;
    const double cell_x = (def->bounds.max_x - def->bounds.min_x) / def->width;
    const double cell_y = (def->bounds.max_y - def->bounds.min_y) / def->height;
    *coast = (shoal_coast){.host = *host,
                           .info = {.width = def->width,
                                    .height = def->height,
                                    .bounds = def->bounds,
                                    .cell_x = cell_x,
                                    .cell_y = cell_y,
                                    .origin_x = def->bounds.min_x + 0.5 * cell_x,
                                    .origin_y = def->bounds.min_y + 0.5 * cell_y,
                                    .sea_level = (float)def->sea_level,
                                    .min_radius = def->min_radius,
                                    .bytes = bytes}};
    for (size_t field = 0; field < SHOAL_COAST_FIELD_COUNT; field++)
        coast->planes[field] = (void *)((char *)coast + head + field * plane);
    return coast;
}

static shoal_status make_masks(bake_job *job, shoal_error *error) {
    const int32_t stride = job->width / 64 + 2;
    const size_t each = (size_t)stride * (size_t)job->height, all = (1 + LAND_KINDS) * each;
    uint64_t *words = shoal_allocate(&job->host, all, sizeof *words, "the land masks", error);
    if (!words)
        return SHOAL_NO_MEMORY;
    memset(words, 0, all * sizeof *words);
    job->land = (land_mask){words, stride};
    for (size_t kind = 0; kind < LAND_KINDS; kind++)
        job->kinds[kind] = (land_mask){words + (kind + 1) * each, stride};
    return SHOAL_OK;
}

static shoal_status measure_to_shore(bake_job *job, shoal_error *error) {
    shoal_status status = shoal_bake_shoreline(job, error);
    if (status == SHOAL_OK)
        status = shoal_bake_distances(job, error);
    shoal_release(&job->host, job->patches);
    shoal_release(&job->host, job->ends);
    return status;
}

static shoal_status run_stages(bake_job *job, const shoal_coast_def *def, shoal_error *error) {
    SHOAL_TRY(make_masks(job, error));
    SHOAL_TRY(shoal_bake_heights(job, def, error));
    SHOAL_TRY(shoal_bake_masses(job, error));
    float **planes = job->coast->planes;
    for (int32_t k = 0; k < 3 && !job->coast->info.islets; k++)
        planes[SHOAL_COAST_WAVE_DISTANCE + k] = planes[SHOAL_COAST_DISTANCE + k];
    SHOAL_TRY(measure_to_shore(job, error));
    shoal_bake_slopes(job);
    return shoal_bake_radii(job, error);
}

static SHOAL_NOINLINE shoal_status bake(const shoal_coast_def *given, const shoal_host *given_host,
                                        shoal_coast **coast, shoal_error *error) {
    shoal_coast_def def;
    shoal_coast_defaults(&def, sizeof def);
    SHOAL_TRY(shoal_read_sized("def", given, &def, sizeof def, error));
    SHOAL_TRY(complete_def(&def, error));
    bake_job job = {.width = def.width, .height = def.height, .sea_level = (float)def.sea_level};
    SHOAL_TRY(shoal_host_resolve(given_host, &job.host, error));
    job.host.threads =
        shoal_lesser(job.host.threads, pieces(def.width * def.height, TEXELS_PER_THREAD));
    job.coast = new_coast(&def, &job.host, error);
    if (!job.coast)
        return SHOAL_NO_MEMORY;
    job.cell_x = (float)job.coast->info.cell_x;
    job.cell_y = (float)job.coast->info.cell_y;
    job.least_cell = fminf(job.cell_x, job.cell_y);
    job.heights = job.coast->planes[SHOAL_COAST_HEIGHT];

    const shoal_status status = run_stages(&job, &def, error);
    shoal_release(&job.host, job.run_radii);
    shoal_release(&job.host, job.first_run);
    shoal_release(&job.host, job.land.words);
    if (status == SHOAL_OK)
        *coast = job.coast;
    else
        shoal_coast_destroy(job.coast);
    return status;
}

shoal_status shoal_coast_bake(const shoal_coast_def *def, const shoal_host *host,
                              shoal_coast **coast, shoal_error *error) {
    if (!coast)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "coast is NULL; pass somewhere to put it");
    *coast = NULL;
    SHOAL_RETURN_IN_DEFAULT_MODE(bake(def, host, coast, error));
}

void shoal_coast_destroy(shoal_coast *coast) {
    if (!coast)
        return;
    const shoal_host host = coast->host;
    shoal_release(&host, coast);
}

void shoal_coast_get_info(const shoal_coast *coast, shoal_coast_info *info, size_t size) {
    const shoal_coast_info none = {0};
    shoal_write_sized(coast ? &coast->info : &none, sizeof none, info, size);
}

shoal_view shoal_coast_view(const shoal_coast *coast, shoal_coast_field field) {
    if (!coast || (uint32_t)field >= SHOAL_COAST_FIELD_COUNT)
        return (shoal_view){0};
    return shoal_view_of(coast->planes[field], coast->info.width, coast->info.height);
}

static SHOAL_NOINLINE shoal_status write_bed(const shoal_coast *coast, float full_depth,
                                             shoal_buffer depth, shoal_buffer obstacles,
                                             shoal_error *error) {
    const shoal_coast_info *info = &coast->info;
    SHOAL_TRY(shoal_check_range("full_depth", full_depth, 0, HEIGHT_LIMIT, error));
    if (depth.data)
        SHOAL_TRY(shoal_buffer_check("depth", depth, info->width, info->height, error));
    if (obstacles.data)
        SHOAL_TRY(shoal_buffer_check("obstacles", obstacles, info->width, info->height, error));
    const float sea_level = (float)info->sea_level;
    const float full = full_depth > 0 ? full_depth : sea_level - info->lowest;
    for (int32_t y = 0; y < info->height; y++) {
        for (int32_t x = 0; x < info->width; x += SHOAL_RUN) {
            const float *heights =
                coast->planes[SHOAL_COAST_HEIGHT] + (ptrdiff_t)y * info->width + x;
            const int32_t count = shoal_lesser(SHOAL_RUN, info->width - x);
            float depths[SHOAL_RUN], solids[SHOAL_RUN];
            for (int32_t i = 0; i < count; i++) {
                const float down = sea_level - heights[i];
                depths[i] = down > 0 ? (down < full ? down / full : 1.0f) : 0.0f;
                solids[i] = down < 0 ? 1.0f : 0.0f;
            }
            if (depth.data)
                shoal_buffer_write(depth, x, y, count, depths);
            if (obstacles.data)
                shoal_buffer_write(obstacles, x, y, count, solids);
        }
    }
    return SHOAL_OK;
}

shoal_status shoal_coast_export_bed(const shoal_coast *coast, float full_depth, shoal_buffer depth,
                                    shoal_buffer obstacles, shoal_error *error) {
    if (!coast)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "the coast is NULL; bake one first");
    SHOAL_RETURN_IN_DEFAULT_MODE(write_bed(coast, full_depth, depth, obstacles, error));
}
