/* A validator's insides. */
#ifndef SHOAL_VALIDATE_VALIDATOR_H
#define SHOAL_VALIDATE_VALIDATOR_H

#include "validate/terms.h"

/* Enough for the bed, and for the evidence and the latest step when they share no plane. */
#define SHOAL_MAX_PLANES (8 + 6 * (SHOAL_EVIDENCE_STEPS + 2))

/* Every plane here is the address of its cell (0, 0), or NULL if absent. All have one stride, a
 * ring of cells that holds what taps past the edge read, and room for a vector past each row. */

/* One step of the GPU. */
typedef struct shoal_step {
    int64_t frame; /* that it made */
    int32_t index; /* in the evidence */
    const float *heights[AGE_COUNT];
    const float *sources, *ignore;
} shoal_step;

/* What has been seen, in a band of rows or in all frames. */
typedef struct shoal_tally {
    int64_t judged, inexact, wrong;
    int64_t sources_leaked; /* on solid cells */
    bool sources_blocked;
    bool changed; /* some cell differs from the frame before */
    uint32_t exercised;
    shoal_cell_report worst, not_finite, wrong_velocity;
} shoal_tally;

struct shoal_validator {
    shoal_host host;
    shoal_sim_def scene; /* without its planes */
    shoal_variant rule;
    int32_t substeps, border;
    double stability;
    uint32_t parts;   /* that the scene has */
    shoal_box judged; /* inside the border and the open edges */
    bool masked;

    ptrdiff_t stride;
    const float *depth; /* as the solver has it */
    const float *terrain, *obstacles, *sources, *ignore, *a, *b, *k;

    /* The bed's planes come first. The rest are used again once no step refers to them. */
    float *planes[SHOAL_MAX_PLANES];
    int32_t plane_count, bed_plane_count;

    int64_t frames;
    shoal_step latest;
    const float *implied; /* the previous heights that the latest velocity stands for */
    shoal_tally total;

    /* The first wrong step, and those that follow it. */
    shoal_step evidence[SHOAL_EVIDENCE_STEPS];
    int32_t evidence_count;
    int64_t last_judged; /* the frame after which judging stopped; 0 if it has not */
};

/* ---- validator.c ---- */

/* Its cells are not yet set. NULL if there is no memory. */
float *shoal_new_plane(shoal_validator *validator, shoal_error *error);

/* Fills the ring by the scene's edge rules. */
void shoal_fill_ring(const shoal_validator *validator, float *plane);

/* Rows of a plane, shared out among threads. */
#define SHOAL_MAX_BANDS 64
int32_t shoal_band_count(const shoal_validator *validator, int32_t threads);

static inline int32_t shoal_band_start(const shoal_validator *validator, int32_t band,
                                       int32_t bands) {
    return validator->scene.height * band / bands;
}

/* ---- cell.c ---- */

static inline bool shoal_is_judged(const shoal_validator *validator, const shoal_step *step,
                                   int32_t x, int32_t y) {
    return shoal_box_holds(validator->judged, x, y) &&
           !(step->ignore && step->ignore[y * validator->stride + x] > 0.5f);
}

/* Whether the evidence goes back far enough to show a value left over in one of three textures. */
static inline bool shoal_has_older(const shoal_validator *validator) {
    return validator->evidence[validator->evidence_count - 1].heights[AGE_OLDER] != NULL;
}

/* What the variant reads for a cell. False if that needs a frame or a cell that is not there. */
bool shoal_gather(const shoal_validator *validator, const shoal_variant *rule,
                  const shoal_step *step, int32_t x, int32_t y, shoal_inputs *in);

/* The outcome that comes nearest to the GPU's result, of those that the variant allows. */
void shoal_judge(const shoal_validator *validator, const shoal_variant *rule,
                 const shoal_step *step, int32_t x, int32_t y, shoal_outcome *out);

/* Whether the scene's breaking or clamp may have acted on a result. */
bool shoal_may_be_limited(const shoal_validator *validator, const shoal_inputs *in);

/* Whether a result is what its texture might have held already. */
bool shoal_looks_unwritten(const shoal_validator *validator, const shoal_step *step, int32_t x,
                           int32_t y);

/* ---- check.c ---- */

shoal_tally shoal_tally_empty(void);
void shoal_tally_add(shoal_tally *to, const shoal_tally *more);

/* Judges one row of a step, and notes what it exercises. */
void shoal_check_row(const shoal_validator *validator, const shoal_step *step, int32_t y,
                     shoal_tally *tally);

/* Judges a cell that the screen could not pass. */
void shoal_check_cell(const shoal_validator *validator, const shoal_step *step, int32_t x,
                      int32_t y, shoal_tally *tally);

/* Judges a row of velocities by the heights that they led to. */
void shoal_check_velocities(const shoal_validator *validator, const shoal_step *step, int32_t y,
                            const float *velocities, shoal_tally *tally);

/* ---- screen_kernel.c ---- */

typedef struct shoal_screen {
    /* Steps the judged cells of a row with shoal's own rule. Those that are not within a few
     * roundings of the GPU's go to shoal_check_cell. Gives whether any cell changed. */
    bool (*row)(const shoal_validator *validator, const shoal_step *step, int32_t y,
                shoal_tally *tally);

    /* Reads a row of a view, and gives whether it is all finite. */
    bool (*read)(shoal_view view, int32_t y, float *to);
} shoal_screen;

const shoal_screen *shoal_screen_of(const shoal_validator *validator);

/* ---- diagnose.c ---- */

/* Fills in a mismatch's region and causes. */
shoal_status shoal_diagnose(const shoal_validator *validator, shoal_report *report,
                            shoal_error *error);

#endif
