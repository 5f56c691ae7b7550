/* A variant of the cell rule: what a shader reads, and what it does with it. The scene's own rule
 * is one variant, and each fault that the diagnosis knows is a small change to it. In each enum of
 * alternatives, the first value is the plain one. */
#ifndef SHOAL_VALIDATE_VARIANT_H
#define SHOAL_VALIDATE_VARIANT_H

#include <shoal/validate.h>

/* The most steps that are kept for the diagnosis. */
#define SHOAL_EVIDENCE_STEPS 4

/* The linear update is the sum of these. */
typedef enum shoal_term {
    TERM_HEIGHT,
    TERM_MOMENTUM,
    TERM_DAMPING,
    TERM_WAVE_X,
    TERM_WAVE_Y,
    TERM_DRIFT_X,
    TERM_DRIFT_Y,
    TERM_SURF,
    /* The right rule has none of the rest. */
    TERM_CENTRE,
    TERM_DIAGONALS,
    TERM_OFFSET,
    TERM_COUNT
} shoal_term;

/* Everything that a fit can turn. */
typedef enum shoal_number {
    NUMBER_GAIN, /* one for each term */
    NUMBER_DT = NUMBER_GAIN + TERM_COUNT,
    NUMBER_C_SHALLOW,
    NUMBER_C_DEEP,
    NUMBER_DAMPING_SHALLOW,
    NUMBER_DAMPING_DEEP,
    NUMBER_ADVECTION,
    NUMBER_BREAK_DEPTH,
    NUMBER_BREAK_AMPLITUDE,
    NUMBER_BREAK_SHARPNESS,
    NUMBER_A,
    NUMBER_B,
    NUMBER_K,
    NUMBER_LOW,
    NUMBER_HIGH,
    NUMBER_CELL_SIZE,
    NUMBER_GRAVITY,
    NUMBER_DAMPING,
    NUMBER_SETTLE,
    NUMBER_BREAKING,
    NUMBER_CREST,
    NUMBER_SEA_LEVEL,
    NUMBER_DEPTH_SCALE,
    NUMBER_DEPTH_OFFSET,
    NUMBER_SOURCE_GAIN,
    NUMBER_PACE, /* a factor on dt, for each step of the evidence */
    NUMBER_COUNT = NUMBER_PACE + SHOAL_EVIDENCE_STEPS
} shoal_number;

/* The frames round a step, oldest first. */
typedef enum shoal_age {
    AGE_OLDER,
    AGE_BEFORE,
    AGE_NOW,
    AGE_AFTER,
    AGE_COUNT,
    AGE_UNBOUND = AGE_COUNT /* reads 0 */
} shoal_age;

/* What a read past the edge of a plane gives. */
typedef enum shoal_beyond {
    BEYOND_CLAMP,
    BEYOND_ZERO,
    BEYOND_WRAP,
    BEYOND_MIRROR,
    BEYOND_NEXT_ROW, /* as in a flat buffer */
    BEYOND_COUNT
} shoal_beyond;

typedef enum shoal_turn {
    TURN_NONE,
    TURN_FLIP_Y,
    TURN_FLIP_X,
    TURN_HALF,
    TURN_TRANSPOSE,
    TURN_READ_BY_COLUMNS, /* these two are transposes too, where the grid is not square */
    TURN_STORED_BY_COLUMNS,
    TURN_COUNT
} shoal_turn;

/* Where a plane is read for cell (x, y). All zeros is at (x, y). */
typedef struct shoal_placing {
    shoal_turn turn;
    int32_t dx, dy;
    shoal_beyond beyond;
} shoal_placing;

typedef enum shoal_placed {
    PLACED_DEPTH,
    PLACED_OBSTACLES,
    PLACED_SOURCES,
    PLACED_CURRENT,
    PLACED_PREVIOUS,
    PLACED_RESULT, /* the cell whose result lands at (x, y) */
    PLACED_COUNT
} shoal_placed;

typedef enum shoal_coding {
    CODING_PLAIN,
    CODING_FROM_SRGB,
    CODING_FROM_SRGB_BYTE,
    CODING_FROM_SRGB_TABLE, /* the same, as roughly as a sampler may do it */
    CODING_TO_SRGB,
    CODING_FROM_GAMMA,
    CODING_TO_GAMMA,
    CODING_BYTE,
    CODING_BYTE_CUT,
    CODING_SHORT,
    CODING_HALF,
    CODING_HALF_CUT,
    CODING_INVERTED,
    CODING_SQUARED,
    CODING_ROOT,
    CODING_BLEND_BACK, /* a bilinear sample at a corner of the texel */
    CODING_BLEND_FORWARD,
    CODING_COUNT
} shoal_coding;

typedef enum shoal_solid_rule {
    SOLID_ZERO,
    SOLID_IGNORED,
    SOLID_INVERTED,
    SOLID_OVER_ZERO,
    SOLID_FROM_HALF,
    SOLID_FROM_ONE,
    SOLID_UNWRITTEN,
    SOLID_OTHER_WALL, /* taps on solids reflect where they should read 0, or the reverse */
    SOLID_COUNT
} shoal_solid_rule;

typedef enum shoal_source_rule {
    SOURCE_AFTER,
    SOURCE_NOT_RECORDED,
    SOURCE_INTO_CURRENT,
    SOURCE_INTO_BOTH,
    SOURCE_BEFORE_LIMIT,
    SOURCE_OVERWRITES,
    SOURCE_COUNT
} shoal_source_rule;

typedef enum shoal_limit_rule {
    LIMIT_TANH,
    LIMIT_CLAMP,
    LIMIT_BLENDED_CLAMP,
    LIMIT_CLAMP_AT_ANY_DEPTH,
    LIMIT_UNBLENDED,
    LIMIT_AT_ANY_DEPTH,
    LIMIT_BLEND_REVERSED,
    LIMIT_RAMP_UNSCALED,
    LIMIT_NO_THRESHOLD,
    LIMIT_SIGN_LOST,
    LIMIT_CRESTS_ONLY,
    LIMIT_COUNT
} shoal_limit_rule;

/* How the heights are weighed. */
typedef enum shoal_weight_rule {
    WEIGHT_RIGHT,
    WEIGHT_PREVIOUS_UNDAMPED,
    WEIGHT_CURRENT_UNDAMPED,
    WEIGHT_SPEED_UNSQUARED, /* shader */
    WEIGHT_SQUARES_BLENDED,
    WEIGHT_DRIFT_CROSSED,
    WEIGHT_CENTRE_DEPTH, /* ocean */
    WEIGHT_NEIGHBOUR_DEPTH,
    WEIGHT_LEAST_DEPTH,
    WEIGHT_HARMONIC_DEPTH,
    WEIGHT_GEOMETRIC_DEPTH,
    WEIGHT_COUNT
} shoal_weight_rule;

/* x0 <= x < x1 and y0 <= y < y1. */
typedef struct shoal_box {
    int32_t x0, y0, x1, y1;
} shoal_box;

static inline bool shoal_box_holds(shoal_box box, int32_t x, int32_t y) {
    return x >= box.x0 && x < box.x1 && y >= box.y0 && y < box.y1;
}

typedef struct shoal_offset {
    int32_t dx, dy;
} shoal_offset;

typedef struct shoal_variant {
    double numbers[NUMBER_COUNT];
    shoal_model model;

    shoal_age current, neighbours, previous, result;
    shoal_placing placed[PLACED_COUNT];
    shoal_offset taps[4]; /* these three by shoal_side */
    shoal_beyond edges[4], depth_edges[4];
    int32_t tile;           /* taps of height cannot leave a thread group this wide, */
    shoal_beyond past_tile; /* and give this instead */
    shoal_coding coding;
    shoal_solid_rule solids;
    shoal_source_rule sources;
    shoal_limit_rule limit;
    shoal_weight_rule weights;

    shoal_box written;      /* other cells keep an old value */
    int32_t unwritten_tail; /* and so do this many at the end of the grid */
    bool ends_at_written;   /* taps take that box for the grid */

    bool racing; /* a tap may see its neighbour's new height */
    bool steady; /* each cell is off by as much as it was in the first step of the evidence */
    bool gap;    /* a frame is missing just before the first of the evidence */

    shoal_storage storage;
    bool half_arithmetic;
    bool truncates; /* stores round toward zero, which a fit must not mistake for damping */
    double unorm_low, unorm_high, velocity_step;
    double amplitude_doubt; /* as a share: a fitted breaking amplitude is not known exactly */
} shoal_variant;

#endif
