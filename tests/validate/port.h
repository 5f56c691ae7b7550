/* A GPU for the tests: the three models as a shader's author would write them, in float32. It
 * shares nothing with the library's rule or with the validator's table. */
#ifndef SHOAL_TESTS_VALIDATE_PORT_H
#define SHOAL_TESTS_VALIDATE_PORT_H

#include "support/support.h"

#define MOST_FRAMES 12

/* A scene, and water that is already moving. It owns its planes, which def points to. */
typedef struct world {
    shoal_sim_def def;
    float *bed; /* depth or terrain */
    float *obstacles, *sources, *start[2];
} world;

/* A beach with a pier, some rocks, and waves that reach every edge. Its step is one substep. */
world make_world(shoal_model model, int32_t width, int32_t height, bool sources, rng *stream);
world copy_world(const world *from);
void free_world(world *owned);

/* Other stable parameters, another bed's roughness and another size of wave. */
void vary_world(world *scene, rng *stream);

typedef enum rounding {
    TO_NEAREST,
    TOWARD_ZERO,
    AWAY_FROM_ZERO,
    EITHER_WAY,
    ROUNDING_COUNT
} rounding;

/* Ways in which right shaders differ. All zeros is the shader as it was written. */
typedef struct style {
    rounding arithmetic, stores;
    int32_t order; /* 0 to 2 */
    bool fused, other_lerp, flushes, rough_tanh, leaks_sources;
    bool halves, flushes_halves;
} style;

style random_style(rng *stream);

/* Faults in the shader's text, or in the code that drives it. */
typedef enum bug {
    NO_BUG,
    EDGES_WRAP,
    EDGES_ZERO,
    EDGES_MIRROR,
    FAR_EDGES_ZERO,
    NEAR_EDGES_UNSIGNED,
    EDGES_RUN_ON,
    BORDER_SKIPPED,
    BUFFERS_SWAPPED,
    PREVIOUS_IS_CURRENT,
    PREVIOUS_TOO_OLD,
    PREVIOUS_FROZEN,
    WRITTEN_IN_PLACE,
    WRITTEN_UPSIDE_DOWN,
    GROUPS_OF_8_SHORT,
    GROUPS_OF_16_SHORT,
    WIDTH_TOO_SMALL,
    SIDES_SWAPPED,
    TILES_LACK_HALOS,
    NORTH_TAP_READS_SOUTH,
    TAPS_TWO_APART,
    NINE_POINTS,
    Y_TAPS_MISSING,
    ADVECTION_Y_FLIPPED,
    BREAKING_CLAMPS,
    BREAKING_LOSES_SIGN,
    BREAKING_UNBLENDED,
    TANH_OVERFLOWS,
    FACES_TAKE_OWN_DEPTH,
    SOLIDS_UNWRITTEN,
    SOURCES_OVERWRITE,
    DUMPED_BEFORE_COMBINE,
    DT_JITTERS,
    NEGATIVES_LOST,
    GATED
} bug;

typedef struct capture {
    float *frames[MOST_FRAMES];
    int32_t count, width, height;
    bool halves;
} capture;

/* Runs a few steps to leave the start behind, and then records. */
capture run_port(const world *scene, style way, bug fault, int32_t frames, rng *stream);
void free_capture(capture *owned);

/* Validates a capture, with halves given as halves. def and host may be NULL. */
shoal_report judge_capture(const shoal_sim_def *scene, const shoal_validate_def *def,
                           const shoal_host *host, const capture *frames);

/* The float16 next to a value, found by arithmetic. */
float round_to_half(float value, rounding way, rng *stream);

#endif
