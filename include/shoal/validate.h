/* Judging a GPU's frames, and saying what is wrong with them.
 *
 * Each frame is checked from the GPU's own two frames before it, so errors never build up and there
 * is no tolerance to tune. docs/error-bound.md derives what counts as rounding. A validator belongs
 * to one thread at a time. Its memory does not grow with the number of frames. */
#ifndef SHOAL_VALIDATE_H
#define SHOAL_VALIDATE_H

#include <shoal/sim.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- How the GPU keeps its state ---- */

typedef enum shoal_storage {
    SHOAL_STORAGE_AUTO = 0, /* the format of the first frame's view */
    SHOAL_STORAGE_FLOAT32 = 1,
    SHOAL_STORAGE_FLOAT16 = 2, /* whatever the views' format, as after a readback to floats */
    SHOAL_STORAGE_UNORM8 = 3,  /* the frames hold code / 255 */
    SHOAL_STORAGE_INTEGER = 4
} shoal_storage;

/* "auto", "float32", "float16", "unorm8" or "integer"; NULL for any other value. */
SHOAL_API const char *shoal_storage_name(shoal_storage storage);

/* Start from shoal_validate_defaults. Wherever one is asked for, NULL means the defaults. */
typedef struct shoal_validate_def {
    uint32_t size; /* set by shoal_validate_defaults */
    shoal_storage storage;
    float unorm_low, unorm_high; /* the heights that codes 0 and 255 stand for; 0 and 1 */

    /* For a GPU that keeps height and velocity, not two heights: the factor in
     * next = height + velocity_step * velocity, which is 1 or dt. 0, the default, is two heights.
     */
    float velocity_step;

    int32_t border;    /* cells along every edge that are not judged; 0 */
    shoal_view ignore; /* cells over 0.5 are not judged, in any frame; copied */

    /* The ripple model's coefficients cell by cell, as in a sponge. Each may be absent; copied. */
    shoal_view a, b, k;
} shoal_validate_def;

/* Pass sizeof *def, so that the program keeps working when a later release grows the struct. */
SHOAL_API void shoal_validate_defaults(shoal_validate_def *def, size_t size);

/* What else is known of the step that made one frame. Start from shoal_frame_defaults. */
typedef struct shoal_frame {
    uint32_t size; /* set by shoal_frame_defaults */
    shoal_view heights;
    shoal_view velocity; /* needs velocity_step. It is judged too, and stands in for a frame. */
    shoal_view sources;  /* added in this step, in place of the bed's */
    shoal_view ignore;   /* cells over 0.5 are not judged in this frame: where a splash fell */
    int32_t scroll_x, scroll_y; /* cells that the window moved before the step; the bed moves too */
} shoal_frame;

SHOAL_API void shoal_frame_defaults(shoal_frame *frame, size_t size);

/* ---- The report ---- */

typedef enum shoal_verdict {
    SHOAL_VERDICT_UNPROVEN = 0, /* not a pass: too few frames, or nothing in them moves */
    SHOAL_VERDICT_EXACT = 1,    /* shoal's own bits */
    SHOAL_VERDICT_ROUNDING = 2, /* every cell is inside its bound */
    SHOAL_VERDICT_MISMATCH = 3
} shoal_verdict;

/* "unproven", "exact", "rounding" or "mismatch"; NULL for any other value. */
SHOAL_API const char *shoal_verdict_name(shoal_verdict verdict);

/* Parts of the rule, as bits. */
typedef enum shoal_part {
    SHOAL_PART_WAVES = 1,
    SHOAL_PART_DAMPING = 2,
    SHOAL_PART_ADVECTION = 4,
    SHOAL_PART_BREAKING = 8, /* or the ripple model's clamp */
    SHOAL_PART_EDGES = 16,
    SHOAL_PART_SOLIDS = 32,
    SHOAL_PART_SOURCES = 64
} shoal_part;

/* "waves", "damping" and so on, for one bit; NULL for any other value. */
SHOAL_API const char *shoal_part_name(shoal_part part);

/* Where the wrong cells lie. */
typedef enum shoal_region {
    SHOAL_REGION_NONE = 0,
    SHOAL_REGION_EDGES = 1,
    SHOAL_REGION_OBSTACLES = 2, /* on solid cells or beside them */
    SHOAL_REGION_SURF = 3,
    SHOAL_REGION_LAST_GROUP = 4, /* past the last whole thread group */
    SHOAL_REGION_SOURCES = 5,
    SHOAL_REGION_PATCH = 6, /* in one small rectangle */
    SHOAL_REGION_SCATTERED = 7,
    SHOAL_REGION_EVERYWHERE = 8 /* in over a third of the cells that move */
} shoal_region;

/* "none", "edges", "obstacles", "surf", "last group" and so on; NULL for any other value. */
SHOAL_API const char *shoal_region_name(shoal_region region);

typedef enum shoal_fault {
    SHOAL_FAULT_UNKNOWN = 0, /* nothing that was tried explains the frames */
    SHOAL_FAULT_NOT_FINITE = 1,
    SHOAL_FAULT_CAPTURE = 2, /* frames flipped, repeated, missing or out of order */
    SHOAL_FAULT_STORAGE = 3,
    SHOAL_FAULT_BUFFERS = 4,
    SHOAL_FAULT_RACE = 5,
    SHOAL_FAULT_DISPATCH = 6,
    SHOAL_FAULT_EDGES = 7,
    SHOAL_FAULT_DEPTH = 8,
    SHOAL_FAULT_OBSTACLES = 9,
    SHOAL_FAULT_SOURCES = 10,
    SHOAL_FAULT_BREAKING = 11,
    SHOAL_FAULT_TERM = 12,
    SHOAL_FAULT_UNIFORM = 13,
    SHOAL_FAULT_STRAY = 14 /* a few cells, which no rule accounts for */
} shoal_fault;

/* "unknown", "not finite", "capture" and so on; NULL for any other value. */
SHOAL_API const char *shoal_fault_name(shoal_fault fault);

#define SHOAL_MAX_CAUSES 4
#define SHOAL_MAX_NOTES 12
#define SHOAL_SENTENCE_BYTES 512

typedef struct shoal_cause {
    shoal_fault fault;
    char text[SHOAL_SENTENCE_BYTES];
} shoal_cause;

/* Frames count from 0. A frame of -1 means that there is no such cell. */
typedef struct shoal_cell_report {
    int64_t frame;
    int32_t x, y;
    double found, expected;
    double allowed; /* the most that rounding could put between them */
} shoal_cell_report;

typedef struct shoal_report {
    uint32_t size; /* set by shoal_validator_report */
    shoal_verdict verdict;
    shoal_storage storage;
    int64_t frames;
    int64_t judged, inexact, wrong; /* cell-steps: all, not shoal's bits, and outside the bound */

    double stability;   /* the share of the stability limit that is used; over 1 is unstable */
    uint32_t exercised; /* shoal_part bits: where a fault would have shown */
    uint32_t untested;  /* the scene's other parts */

    shoal_cell_report worst;      /* of the first frame that is wrong */
    shoal_cell_report not_finite; /* the first NaN or infinity */
    shoal_region region;

    /* Likeliest first; on a mismatch there is at least one. A cause is named only if the frames fit
     * a rule with that fault. */
    int32_t cause_count;
    shoal_cause causes[SHOAL_MAX_CAUSES];

    /* What was not judged or not tested, and anything else that qualifies the verdict. */
    int32_t note_count;
    char notes[SHOAL_MAX_NOTES][SHOAL_SENTENCE_BYTES];
} shoal_report;

/* ---- Validating ---- */

typedef struct shoal_validator shoal_validator;

/* Takes the def that a simulation would, even an unstable one, or leaves *validator NULL. */
SHOAL_API shoal_status shoal_validator_create(const shoal_sim_def *scene,
                                              const shoal_validate_def *def, const shoal_host *host,
                                              shoal_validator **validator, shoal_error *error);
SHOAL_API void shoal_validator_destroy(shoal_validator *validator); /* NULL is fine */

/* Judges the next frame: the heights after a step and its sources. The first two only set the
 * scene. Where the ocean model takes substeps, each is a frame, and frame 1 ends a whole step.
 * A wrong frame is not an error: it is in the report. */
SHOAL_API shoal_status shoal_validator_add(shoal_validator *validator, shoal_view heights,
                                           shoal_error *error);
SHOAL_API shoal_status shoal_validator_add_frame(shoal_validator *validator,
                                                 const shoal_frame *frame, shoal_error *error);

/* The verdict so far. It costs nothing, so an engine can ask after every frame. */
SHOAL_API shoal_verdict shoal_validator_verdict(const shoal_validator *validator);

/* Pass sizeof *report. After a mismatch this searches for the cause, which takes far longer than a
 * frame. It looks at the first wrong frame and up to three more, so add those first if you can. */
SHOAL_API shoal_status shoal_validator_report(const shoal_validator *validator,
                                              shoal_report *report, size_t size,
                                              shoal_error *error);

/* Writes each cell's error as a share of its bound, so that over 1 is wrong, for the first wrong
 * frame or else the last frame. Cells that were not judged are 0. */
SHOAL_API shoal_status shoal_validator_errors(const shoal_validator *validator, shoal_buffer to,
                                              shoal_error *error);

/* All of the above for frames that are already in memory. Pass sizeof *report. */
SHOAL_API shoal_status shoal_validate(const shoal_sim_def *scene, const shoal_validate_def *def,
                                      const shoal_host *host, const shoal_view *frames,
                                      int32_t count, shoal_report *report, size_t size,
                                      shoal_error *error);

/* ---- Comparing any two planes ---- */

typedef struct shoal_difference {
    uint32_t size;      /* set by shoal_compare */
    int64_t different;  /* cells whose bits differ, or that hold NaN */
    int64_t not_finite; /* of those: NaN in either plane, or an infinity that the other lacks */
    int32_t not_finite_x, not_finite_y; /* the first of them */

    /* Over the other cells. ULPs are of float16 if either plane is. */
    double largest, rms; /* in the planes' own units */
    int32_t largest_x, largest_y;
    int64_t ulps;
    int32_t ulps_x, ulps_y;
} shoal_difference;

/* Pass sizeof *difference. A position is -1 where there is no such cell. */
SHOAL_API shoal_status shoal_compare(shoal_view first, shoal_view second,
                                     shoal_difference *difference, size_t size, shoal_error *error);

#ifdef __cplusplus
}
#endif
#endif
