/* A bake in progress, and its stages in the order that they run. */
#ifndef SHOAL_COAST_BAKE_H
#define SHOAL_COAST_BAKE_H

#include <shoal/coast.h>

struct shoal_coast {
    shoal_host host;
    shoal_coast_info info;
    float *planes[SHOAL_COAST_FIELD_COUNT]; /* packed rows; they follow this struct in memory */
};

/* One bit a texel. Each row ends with at least one clear bit, and then a spare word. */
typedef struct land_mask {
    uint64_t *words;
    int32_t stride;
} land_mask;

static inline uint64_t *mask_row(land_mask mask, int32_t y) {
    return mask.words + (ptrdiff_t)y * mask.stride;
}

static inline bool mask_at(land_mask mask, int32_t x, int32_t y) {
    return mask_row(mask, y)[x / 64] >> (x % 64) & 1;
}

/* The bits of a row that are one texel east of word i's. */
static inline uint64_t bits_to_east(const uint64_t *row, int32_t i) {
    return row[i] >> 1 | row[i + 1] << 63;
}

/* __builtin_popcount is a library call on baseline x86-64. Compilers know this form too. */
static inline int32_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (int32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* The two kinds of land have separate shorelines. Distance to the first is the wave distance, and
 * the second is searched only where it might be nearer still. */
enum {
    MAINLAND,
    ISLETS,
    LAND_KINDS
};

/* The rows in one task of a pass over the planes. */
enum {
    BAND_ROWS = 32
};

typedef struct bake_job {
    shoal_coast *coast;
    shoal_host host;
    int32_t width, height;
    float cell_x, cell_y, least_cell, sea_level;
    const float *heights;

    land_mask land, kinds[LAND_KINDS];
    float *run_radii;   /* of the land mass of each run of land along a row, in reading order */
    int32_t *first_run; /* of each row */

    /* The shoreline: see shoreline.h. The mainland's patches come first. */
    struct patch *patches;
    int32_t patch_counts[LAND_KINDS];
    uint32_t *starts, *ends;
} bake_job;

static inline int32_t pieces(int32_t whole, int32_t piece) {
    return (whole + piece - 1) / piece;
}

/* Fills the height plane and the land mask. */
shoal_status shoal_bake_heights(bake_job *job, const shoal_coast_def *def, shoal_error *error);

/* Finds the land masses, and sorts the land into its kinds. */
shoal_status shoal_bake_masses(bake_job *job, shoal_error *error);

/* Traces the shoreline. Until the distances are done, it borrows the slope and radius planes. */
shoal_status shoal_bake_shoreline(bake_job *job, shoal_error *error);

shoal_status shoal_bake_distances(const bake_job *job, shoal_error *error);
void shoal_bake_slopes(bake_job *job);
shoal_status shoal_bake_radii(bake_job *job, shoal_error *error);

#endif
