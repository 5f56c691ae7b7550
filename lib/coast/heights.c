/* The height plane, from a plane or a function, and its slope. */
#include <math.h>

#include "coast/kernels.h"
#include "core/error.h"
#include "core/isa.h"
#include "core/view.h"

SHOAL_DISPATCH(shoal_row_kernels, shoal_row_kernels)

typedef struct height_pass {
    const bake_job *job;
    shoal_view terrain;
    height_range ranges[SHOAL_COAST_MAX_SIDE / BAND_ROWS];
} height_pass;

static float *height_row(const bake_job *job, int32_t y) {
    return job->coast->planes[SHOAL_COAST_HEIGHT] + (ptrdiff_t)y * job->width;
}

/* The two cells of a plane that lie either side of a texel, and the second's share. */
typedef struct tap {
    int32_t low, high;
    double share;
} tap;

static tap tap_for(int32_t texel, double cells_per_texel, int32_t cells) {
    const double at = (texel + 0.5) * cells_per_texel - 0.5;
    const int32_t low = (int32_t)at;
    return (tap){low, shoal_lesser(low + 1, cells - 1), at > 0 ? at - low : 0};
}

static double between(double low, double high, double share) {
    return low + share * (high - low);
}

static void resample_row(const bake_job *job, shoal_view terrain, int32_t y) {
    const tap up = tap_for(y, (double)terrain.height / job->height, terrain.height);
    const double cells_per_texel = (double)terrain.width / job->width;
    float *row = height_row(job, y);
    float south[SHOAL_RUN], north[SHOAL_RUN];
    for (int32_t x = 0; x < job->width;) {
        tap across = tap_for(x, cells_per_texel, terrain.width);
        const int32_t first = across.low, count = shoal_lesser(SHOAL_RUN, terrain.width - first);
        shoal_view_read(terrain, first, up.low, count, south);
        shoal_view_read(terrain, first, up.high, count, north);
        while (x < job->width && across.high < first + count) {
            const int32_t west = across.low - first, east = across.high - first;
            row[x] = (float)between(between(south[west], south[east], across.share),
                                    between(north[west], north[east], across.share), up.share);
            across = tap_for(++x, cells_per_texel, terrain.width);
        }
    }
}

static bool is_resampled(const bake_job *job, shoal_view terrain) {
    return terrain.data && (terrain.width != job->width || terrain.height != job->height);
}

static void read_band(int32_t band, void *context) {
    height_pass *pass = context;
    const bake_job *job = pass->job;
    height_range range = {INFINITY, -INFINITY, true};
    for (int32_t y = band * BAND_ROWS; y < shoal_lesser((band + 1) * BAND_ROWS, job->height); y++) {
        if (is_resampled(job, pass->terrain))
            resample_row(job, pass->terrain, y);
        else if (pass->terrain.data)
            shoal_view_read(pass->terrain, 0, y, job->width, height_row(job, y));
        shoal_row_kernels_for(job->host.isa)->classify(job, y, &range);
    }
    pass->ranges[band] = range;
}

static shoal_status call_height_at(const bake_job *job, const shoal_coast_def *def,
                                   shoal_error *error) {
    const shoal_coast_info *info = &job->coast->info;
    for (int32_t j = 0; j < job->height; j++) {
        float *row = height_row(job, j);
        const double y = info->bounds.min_y + (j + 0.5) * info->cell_y;
        for (int32_t i = 0; i < job->width; i++) {
            const double x = info->bounds.min_x + (i + 0.5) * info->cell_x;
            row[i] = def->height_at(x, y, def->user);
            if (!(fabsf(row[i]) <= HEIGHT_LIMIT))
                return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                                  "height_at(%.12g, %.12g) is %.9g, at texel (%d, %d); return "
                                  "numbers from %g to %g",
                                  x, y, (double)row[i], i, j, (double)-HEIGHT_LIMIT,
                                  (double)HEIGHT_LIMIT);
        }
    }
    return SHOAL_OK;
}

static shoal_status check_terrain(shoal_view terrain, shoal_error *error) {
    return shoal_view_check_values("the terrain", terrain, -HEIGHT_LIMIT, HEIGHT_LIMIT, error);
}

shoal_status shoal_bake_heights(bake_job *job, const shoal_coast_def *def, shoal_error *error) {
    if (def->height_at)
        SHOAL_TRY(call_height_at(job, def, error));
    else if (is_resampled(job, def->terrain))
        SHOAL_TRY(check_terrain(def->terrain, error));

    height_pass pass = {.job = job, .terrain = def->terrain};
    const int32_t bands = pieces(job->height, BAND_ROWS);
    shoal_parallel_for(&job->host, read_band, bands, &pass);

    float lowest = INFINITY, highest = -INFINITY;
    for (int32_t band = 0; band < bands; band++) {
        if (!pass.ranges[band].valid)
            return check_terrain(shoal_view_of(job->heights, job->width, job->height), error);
        lowest = fminf(lowest, pass.ranges[band].lowest);
        highest = fmaxf(highest, pass.ranges[band].highest);
    }
    /* Which zero a minimum finds depends on the vector width. Adding 0 makes both +0. */
    job->coast->info.lowest = lowest + 0.0f;
    job->coast->info.highest = highest + 0.0f;
    return SHOAL_OK;
}

static void slope_band(int32_t band, void *context) {
    const bake_job *job = context;
    float *slopes = job->coast->planes[SHOAL_COAST_SLOPE];
    for (int32_t y = band * BAND_ROWS; y < shoal_lesser((band + 1) * BAND_ROWS, job->height); y++)
        shoal_row_kernels_for(job->host.isa)->slope(job, y, slopes + (ptrdiff_t)y * job->width);
}

void shoal_bake_slopes(bake_job *job) {
    shoal_parallel_for(&job->host, slope_band, pieces(job->height, BAND_ROWS), job);
}
