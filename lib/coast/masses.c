/* Land masses: runs of land along each row, joined to those of the row below by union-find. Two
 * texels are of one mass if no shoreline parts them. */
#include <math.h>
#include <string.h>

#include "coast/shoreline.h"
#include "core/error.h"
#include "core/host.h"
#include "core/view.h"

enum {
    MOST_RUNS = SHOAL_COAST_MAX_SIDE / 2,
    STROKE = 8
};

/* The bits of word i that differ from the bit before them. */
static uint64_t changes(const uint64_t *row, int32_t i) {
    return row[i] ^ (row[i] << 1 | (i ? row[i - 1] >> 63 : 0));
}

/* Run r of row y covers edges[2r] up to edges[2r + 1]. Gives the number of runs. */
static int32_t find_runs(land_mask land, int32_t y, uint16_t edges[2 * MOST_RUNS]) {
    int32_t count = 0;
    for (int32_t i = 0; i < land.stride - 1; i++)
        for (uint64_t left = changes(mask_row(land, y), i); left; left &= left - 1)
            edges[count++] = (uint16_t)(64 * i + __builtin_ctzll(left));
    return count / 2;
}

/* A link is the number of an earlier run of the same mass, or for the first, minus its area. */
static int32_t root_of(int32_t *links, int32_t run) {
    int32_t root = run;
    while (links[root] >= 0)
        root = links[root];
    while (run != root) {
        const int32_t next = links[run];
        links[run] = root;
        run = next;
    }
    return root;
}

static void join(int32_t *links, int32_t one, int32_t other) {
    one = root_of(links, one);
    other = root_of(links, other);
    if (one == other)
        return;
    const int32_t first = shoal_lesser(one, other), second = shoal_greater(one, other);
    links[first] += links[second];
    links[second] = first;
}

/* Counts off the runs of a row, a word at a time. */
typedef struct run_counter {
    uint64_t starts;
    int32_t before;
} run_counter;

static void count_word(run_counter *counter, const uint64_t *row, int32_t i) {
    counter->before += count_bits(counter->starts);
    counter->starts = changes(row, i) & row[i];
}

/* The last run that starts at or before a bit. */
static int32_t run_at(run_counter counter, int32_t bit) {
    return counter.before + count_bits(counter.starts << (63 - bit)) - 1;
}

static void join_to_row_below(const bake_job *job, int32_t *links, int32_t y) {
    const uint64_t *lower = mask_row(job->land, y - 1), *upper = mask_row(job->land, y);
    const float *heights = job->heights + (ptrdiff_t)(y - 1) * job->width;
    run_counter below = {0, job->first_run[y - 1]}, above = {0, job->first_run[y]};
    for (int32_t i = 0; i < job->land.stride - 1; i++) {
        count_word(&below, lower, i);
        count_word(&above, upper, i);
        /* A saddle is marked at its east side, where one run starts and the other has ended. */
        uint64_t touching = lower[i] & upper[i] & (below.starts | above.starts);
        uint64_t saddles = changes(lower, i) & changes(upper, i) & (lower[i] ^ upper[i]);
        for (; saddles; saddles &= saddles - 1) {
            const int32_t bit = __builtin_ctzll(saddles);
            const float *at = heights + (64 * i + bit - 1);
            const float corners[4] = {at[0], at[1], at[job->width], at[job->width + 1]};
            touching |= (uint64_t)saddle_is_land(corners, job->sea_level) << bit;
        }
        for (; touching; touching &= touching - 1) {
            const int32_t bit = __builtin_ctzll(touching);
            join(links, run_at(below, bit), run_at(above, bit));
        }
    }
}

/* Turns each link into a radius, in place. */
static void measure_masses(bake_job *job, void *links) {
    shoal_coast_info *info = &job->coast->info;
    info->land_masses = info->islets = 0;
    const double square_per_texel = info->cell_x * info->cell_y / 3.14159265358979323846;
    for (int32_t run = 0; run < job->first_run[job->height]; run++) {
        int32_t link;
        memcpy(&link, (int32_t *)links + run, sizeof link);
        const float radius =
            link < 0 ? (float)sqrt(-link * square_per_texel) : job->run_radii[link];
        memcpy(job->run_radii + run, &radius, sizeof radius);
        info->land_masses += link < 0;
        info->islets += link < 0 && radius < info->min_radius;
    }
}

static void sort_band(int32_t band, void *context) {
    const bake_job *job = context;
    const float min_radius = job->coast->info.min_radius;
    for (int32_t y = band * BAND_ROWS; y < shoal_lesser((band + 1) * BAND_ROWS, job->height); y++) {
        const uint64_t *land = mask_row(job->land, y);
        const float *radius = job->run_radii + job->first_run[y];
        uint64_t carry = 0;
        for (int32_t i = 0; i < job->land.stride - 1; i++) {
            uint64_t small = carry;
            for (uint64_t left = changes(land, i) & land[i]; left; left &= left - 1)
                small |= (uint64_t)(*radius++ < min_radius) << __builtin_ctzll(left);
            /* Adding a run's first bit carries through the run, and clears it. */
            const uint64_t mainland = land[i] & (land[i] + (small & land[i]));
            mask_row(job->kinds[MAINLAND], y)[i] = mainland;
            mask_row(job->kinds[ISLETS], y)[i] = land[i] ^ mainland;
            carry = (land[i] ^ mainland) >> 63;
        }
    }
}

static shoal_status find_radii(bake_job *job, shoal_error *error) {
    const int32_t runs = job->first_run[job->height];
    void *memory =
        shoal_allocate(&job->host, (size_t)runs, sizeof(float), "the land masses", error);
    if (!memory)
        return SHOAL_NO_MEMORY;
    job->run_radii = memory;
    int32_t *links = memory;
    for (int32_t y = 0; y < job->height; y++) {
        uint16_t edges[2 * MOST_RUNS];
        const int32_t count = find_runs(job->land, y, edges);
        for (ptrdiff_t run = 0; run < count; run++)
            links[job->first_run[y] + run] = edges[2 * run] - edges[2 * run + 1];
        if (y > 0)
            join_to_row_below(job, links, y);
    }
    measure_masses(job, links);
    return SHOAL_OK;
}

shoal_status shoal_bake_masses(bake_job *job, shoal_error *error) {
    job->first_run = shoal_allocate(&job->host, (size_t)job->height + 1, sizeof *job->first_run,
                                    "the land masses", error);
    if (!job->first_run)
        return SHOAL_NO_MEMORY;
    int32_t runs = 0;
    for (int32_t y = 0; y < job->height; y++) {
        job->first_run[y] = runs;
        const uint64_t *row = mask_row(job->land, y);
        for (int32_t i = 0; i < job->land.stride - 1; i++)
            runs += count_bits(changes(row, i) & row[i]);
    }
    job->first_run[job->height] = runs;

    SHOAL_TRY(find_radii(job, error));
    shoal_parallel_for(&job->host, sort_band, pieces(job->height, BAND_ROWS), job);

    /* Land more broken than white noise needs the room for its shoreline. Find the radii again. */
    if (runs > job->width * job->height / 3) {
        shoal_release(&job->host, job->run_radii);
        job->run_radii = NULL;
    }
    return SHOAL_OK;
}

/* From x up to `end`. It may run on past that, so that most short runs take one stroke. */
static inline void paint(float *row, int32_t width, int32_t x, int32_t end, float value) {
    for (; x < end && x + STROKE <= width; x += STROKE)
        for (int32_t i = 0; i < STROKE; i++)
            row[x + i] = value;
    for (; x < end; x++)
        row[x] = value;
}

static void radius_band(int32_t band, void *context) {
    const bake_job *job = context;
    for (int32_t y = band * BAND_ROWS; y < shoal_lesser((band + 1) * BAND_ROWS, job->height); y++) {
        float *row = job->coast->planes[SHOAL_COAST_RADIUS] + (ptrdiff_t)y * job->width;
        const float *radius = job->run_radii + job->first_run[y];
        uint16_t edges[2 * MOST_RUNS];
        const int32_t count = find_runs(job->land, y, edges);
        int32_t x = 0;
        for (ptrdiff_t run = 0; run < count; x = edges[2 * run++ + 1]) {
            paint(row, job->width, x, edges[2 * run], 0);
            paint(row, job->width, edges[2 * run], edges[2 * run + 1], radius[run]);
        }
        paint(row, job->width, x, job->width, 0);
    }
}

shoal_status shoal_bake_radii(bake_job *job, shoal_error *error) {
    if (!job->run_radii)
        SHOAL_TRY(find_radii(job, error));
    shoal_parallel_for(&job->host, radius_band, pieces(job->height, BAND_ROWS), job);
    return SHOAL_OK;
}
