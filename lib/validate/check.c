/* Judging the rows of a step, and keeping count. */
#include <math.h>

#include "core/isa.h"
#include "validate/validator.h"

SHOAL_DISPATCH(shoal_screen, shoal_screen)

/* A part is exercised where leaving it out would move a cell by this many bounds. */
#define TELLING 2

/* Large grids are surveyed at every so many cells, from a start that moves. */
#define SURVEY_ALL_UP_TO 1024
#define SURVEY_STRIDE 61

const shoal_screen *shoal_screen_of(const shoal_validator *validator) {
    return shoal_screen_for(validator->host.isa);
}

shoal_tally shoal_tally_empty(void) {
    const shoal_cell_report none = {.frame = -1};
    return (shoal_tally){.worst = none, .not_finite = none, .wrong_velocity = none};
}

/* Keeps the largest error of the earliest frame. NaN is the largest of all. */
static void keep_worst(shoal_cell_report *worst, shoal_cell_report cell) {
    const double held = fabs(worst->found - worst->expected);
    const bool larger = !isnan(held) && !(fabs(cell.found - cell.expected) <= held);
    if (worst->frame < 0 || (cell.frame == worst->frame && larger))
        *worst = cell;
}

void shoal_tally_add(shoal_tally *to, const shoal_tally *more) {
    to->judged += more->judged;
    to->inexact += more->inexact;
    to->wrong += more->wrong;
    to->sources_leaked += more->sources_leaked;
    to->sources_blocked |= more->sources_blocked;
    to->changed |= more->changed;
    to->exercised |= more->exercised;
    keep_worst(&to->worst, more->worst);
    keep_worst(&to->wrong_velocity, more->wrong_velocity);
    if (to->not_finite.frame < 0)
        to->not_finite = more->not_finite;
}

void shoal_check_cell(const shoal_validator *validator, const shoal_step *step, int32_t x,
                      int32_t y, shoal_tally *tally) {
    shoal_outcome out;
    shoal_judge(validator, &validator->rule, step, x, y, &out);
    const float found = step->heights[AGE_AFTER][y * validator->stride + x];
    if (shoal_fits(&out) && isfinite(found)) {
        tally->sources_leaked += out.leaked;
        return;
    }
    tally->wrong++;
    keep_worst(&tally->worst,
               (shoal_cell_report){step->frame, x, y, found, out.expected, out.allowed});
}

static uint32_t parts_shown(const shoal_validator *validator, const shoal_step *step, int32_t x,
                            int32_t y) {
    const ptrdiff_t cell = y * validator->stride + x;
    if (step->heights[AGE_AFTER][cell] == step->heights[AGE_NOW][cell] ||
        !shoal_is_judged(validator, step, x, y))
        return 0;
    shoal_outcome out;
    shoal_judge(validator, &validator->rule, step, x, y, &out);
    const double least = TELLING * out.allowed, *terms = out.terms;
    const bool waves = fabs(terms[TERM_WAVE_X] + terms[TERM_WAVE_Y]) > least;
    const bool edge =
        x == 0 || y == 0 || x == validator->scene.width - 1 || y == validator->scene.height - 1;
    return (waves ? SHOAL_PART_WAVES : 0u) | (waves && edge ? SHOAL_PART_EDGES : 0u) |
           (fabs(terms[TERM_DAMPING]) > least ? SHOAL_PART_DAMPING : 0u) |
           (fabs(terms[TERM_DRIFT_X] + terms[TERM_DRIFT_Y]) > least ? SHOAL_PART_ADVECTION : 0u);
}

/* Looks for the parts that the screen cannot see. Whether waves move decides the verdict, so that
 * search misses no cell. No choice here depends on another row of this step, so none depends on how
 * rows are shared out. */
static void survey_row(const shoal_validator *validator, const shoal_step *step, int32_t y,
                       shoal_tally *tally) {
    const int32_t width = validator->scene.width, height = validator->scene.height;
    const uint32_t known = validator->total.exercised;
    const uint32_t wanted = validator->parts & ~known;
    if (wanted & ~tally->exercised & SHOAL_PART_EDGES) {
        const int32_t stride = y == 0 || y == height - 1 || width == 1 ? 1 : width - 1;
        for (int32_t x = 0; x < width; x += stride)
            tally->exercised |= parts_shown(validator, step, x, y) & SHOAL_PART_EDGES;
    }
    for (int32_t x = 0; x < width && (wanted & ~tally->exercised & SHOAL_PART_WAVES); x++)
        tally->exercised |= parts_shown(validator, step, x, y) & SHOAL_PART_WAVES;

    const uint32_t sampled = wanted & (SHOAL_PART_DAMPING | SHOAL_PART_ADVECTION);
    const int32_t stride = width * height <= SURVEY_ALL_UP_TO ? 1 : SURVEY_STRIDE;
    for (int32_t x = (int32_t)((step->frame * 11 + (int64_t)y * 23) % stride);
         x < width && (sampled & ~tally->exercised); x += stride)
        tally->exercised |= parts_shown(validator, step, x, y) & sampled;
}

void shoal_check_row(const shoal_validator *validator, const shoal_step *step, int32_t y,
                     shoal_tally *tally) {
    if (y < validator->judged.y0 || y >= validator->judged.y1 ||
        !shoal_screen_of(validator)->row(validator, step, y, tally))
        return;
    tally->changed = true;
    survey_row(validator, step, y, tally);
}

void shoal_check_velocities(const shoal_validator *validator, const shoal_step *step, int32_t y,
                            const float *velocities, shoal_tally *tally) {
    const shoal_variant *rule = &validator->rule;
    for (int32_t x = 0; x < validator->scene.width; x++) {
        const ptrdiff_t cell = y * validator->stride + x;
        const double now = step->heights[AGE_NOW][cell], after = step->heights[AGE_AFTER][cell];
        const double found = velocities[x], expected = (after - now) / rule->velocity_step;
        const double height_doubt =
            4 * SHOAL_EPSILON * (fabs(now) + fabs(after)) + shoal_quantum(rule, after) + 0x1p-38;
        const double allowed = height_doubt / rule->velocity_step + shoal_quantum(rule, found);
        if (fabs(found - expected) <= allowed || !shoal_is_judged(validator, step, x, y) ||
            (step->sources && step->sources[cell] != 0))
            continue;
        /* A limit or a solid cell sets the height, and shaders differ in what they do to velocity.
         */
        shoal_outcome out;
        shoal_judge(validator, rule, step, x, y, &out);
        if (out.solid || out.limited ||
            (rule->storage == SHOAL_STORAGE_FLOAT16 && (found == 0 || after == 0) &&
             fabs(found - expected) <= allowed + 0x1p-14 * (1 + 1 / rule->velocity_step)))
            continue;
        tally->wrong++;
        keep_worst(&tally->wrong_velocity,
                   (shoal_cell_report){step->frame, x, y, found, expected, allowed});
    }
}
