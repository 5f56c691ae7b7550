/* What a variant of the rule reads for one cell, and whether the GPU's result fits it. */
#include <math.h>
#include <shoal/gpu/exact.h>

#include "core/half.h"
#include "core/view.h"
#include "validate/validator.h"

typedef struct spot {
    int32_t x, y;
    bool none; /* off the grid, where reads give 0 */
} spot;

static int32_t bring_in(int32_t at, int32_t count, shoal_beyond beyond) {
    if (beyond == BEYOND_WRAP)
        return (at % count + count) % count;
    if (beyond == BEYOND_MIRROR)
        at = at < 0 ? -at : at >= count ? 2 * count - 2 - at : at;
    return shoal_greater(0, shoal_lesser(count - 1, at));
}

static inline spot reach(int32_t x, int32_t y, int32_t width, int32_t height, shoal_beyond beyond) {
    if (x >= 0 && x < width && y >= 0 && y < height)
        return (spot){x, y, false};
    if (beyond == BEYOND_NEXT_ROW) {
        const int32_t index = y * width + x;
        return (spot){index % width, index / width, index < 0 || index >= width * height};
    }
    return (spot){bring_in(x, width, beyond), bring_in(y, height, beyond), beyond == BEYOND_ZERO};
}

static spot move(const shoal_validator *validator, const shoal_placing *placing, spot at) {
    const int32_t width = validator->scene.width, height = validator->scene.height;
    const int32_t by_rows = at.y * width + at.x, by_columns = at.x * height + at.y;
    switch (placing->turn) {
    case TURN_FLIP_Y:
        return (spot){at.x, height - 1 - at.y, false};
    case TURN_FLIP_X:
        return (spot){width - 1 - at.x, at.y, false};
    case TURN_HALF:
        return (spot){width - 1 - at.x, height - 1 - at.y, false};
    case TURN_TRANSPOSE:
        return reach(at.y, at.x, width, height, placing->beyond);
    case TURN_READ_BY_COLUMNS:
        return (spot){by_columns % width, by_columns / width, false};
    case TURN_STORED_BY_COLUMNS:
        return (spot){by_rows / height, by_rows % height, false};
    default:
        return reach(at.x + placing->dx, at.y + placing->dy, width, height, placing->beyond);
    }
}

static inline spot place(const shoal_validator *validator, const shoal_placing *placing, spot at) {
    return placing->turn == TURN_NONE && !placing->dx && !placing->dy
               ? at
               : move(validator, placing, at);
}

static inline double read(const shoal_validator *validator, const float *plane,
                          const shoal_placing *placing, spot at) {
    if (!plane || at.none)
        return 0;
    at = place(validator, placing, at);
    return at.none ? 0 : plane[at.y * validator->stride + at.x];
}

static double from_srgb(double x) {
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

static double decode(shoal_coding coding, double x) {
    switch (coding) {
    case CODING_FROM_SRGB:
        return from_srgb(x);
    case CODING_FROM_SRGB_BYTE:
    case CODING_FROM_SRGB_TABLE:
        return from_srgb(round(x * 255) / 255);
    case CODING_TO_SRGB:
        return x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055;
    case CODING_FROM_GAMMA:
        return pow(x, 2.2);
    case CODING_TO_GAMMA:
        return pow(x, 1 / 2.2);
    case CODING_BYTE:
        return rintf((float)x * 255) / 255.0;
    case CODING_BYTE_CUT:
        return floorf((float)x * 255) / 255.0;
    case CODING_SHORT:
        return rintf((float)x * 65535) / 65535.0;
    case CODING_HALF:
    case CODING_HALF_CUT: {
        const uint16_t half = shoal_float_to_half((float)x);
        const bool over = coding == CODING_HALF_CUT && fabsf(shoal_half_to_float(half)) > fabs(x);
        return shoal_half_to_float((uint16_t)(half - over));
    }
    case CODING_INVERTED:
        return 1 - x;
    case CODING_SQUARED:
        return x * x;
    case CODING_ROOT:
        return sqrt(x);
    default:
        return x;
    }
}

/* A unorm texture may be read 2 ULP off. A shader's pow, and a sampler's sRGB table, are worse. */
static double depth_doubt(shoal_coding coding, double depth) {
    if (coding == CODING_FROM_SRGB_TABLE)
        return 0x1p-9;
    const bool by_pow = coding >= CODING_FROM_SRGB && coding <= CODING_TO_GAMMA;
    return by_pow ? 1e-5 : 2 * SHOAL_EPSILON * (coding == CODING_PLAIN ? fabs(depth) : 1);
}

static double read_depth(const shoal_validator *validator, const shoal_variant *rule, spot at) {
    const shoal_placing *placing = &rule->placed[PLACED_DEPTH];
    const float *plane = validator->terrain ? validator->terrain : validator->depth;
    double depth = read(validator, plane, placing, at);
    if (rule->coding >= CODING_BLEND_BACK && !at.none) {
        const int32_t way = rule->coding == CODING_BLEND_BACK ? -1 : 1;
        for (int32_t corner = 1; corner < 4; corner++)
            depth += read(validator, plane, placing,
                          reach(at.x + way * (corner & 1), at.y + way * (corner >> 1),
                                validator->scene.width, validator->scene.height, BEYOND_CLAMP));
        depth /= 4;
    }
    depth = validator->terrain ? -depth : depth;
    return rule->coding == CODING_PLAIN || at.none ? depth : decode(rule->coding, depth);
}

static bool is_blocked(const shoal_validator *validator, const shoal_variant *rule, spot at) {
    if (!validator->obstacles)
        return false;
    const double value = read(validator, validator->obstacles, &rule->placed[PLACED_OBSTACLES], at);
    switch (rule->solids) {
    case SOLID_IGNORED:
        return false;
    case SOLID_INVERTED:
        return value <= 0.5;
    case SOLID_OVER_ZERO:
        return value > 0;
    case SOLID_FROM_HALF:
        return value >= 0.5;
    case SOLID_FROM_ONE:
        return value >= 1;
    default:
        return value > 0.5;
    }
}

static inline spot tap(const shoal_validator *validator, const shoal_variant *rule, spot at,
                       shoal_offset offset, shoal_beyond beyond) {
    const int32_t width = rule->ends_at_written ? rule->written.x1 : validator->scene.width;
    const int32_t height = rule->ends_at_written ? rule->written.y1 : validator->scene.height;
    return reach(at.x + offset.dx, at.y + offset.dy, width, height, beyond);
}

static void find_taps(const shoal_validator *validator, const shoal_variant *rule, spot at,
                      spot *taps) {
    const int32_t tile = rule->tile;
    for (int32_t side = 0; side < 4; side++) {
        const spot there = tap(validator, rule, at, rule->taps[side], rule->edges[side]);
        const bool leaves =
            tile && (there.x / tile != at.x / tile || there.y / tile != at.y / tile);
        taps[side] = leaves ? (spot){at.x, at.y, rule->past_tile == BEYOND_ZERO} : there;
    }
    taps[SHOAL_CENTRE] = at;
}

static void gather_bed(const shoal_validator *validator, const shoal_variant *rule, spot at,
                       shoal_inputs *in) {
    double deepest = 0;
    for (int32_t i = 0; i < 5; i++) {
        const spot there =
            i < 4 ? tap(validator, rule, at, rule->taps[i], rule->depth_edges[i]) : at;
        in->depth[i] = read_depth(validator, rule, there);
        in->blocked[i] = is_blocked(validator, rule, there) || (there.none && validator->terrain);
        deepest = shoal_most(deepest, fabs(in->depth[i]));
    }
    in->depth_doubt = depth_doubt(rule->coding, deepest);
    const ptrdiff_t cell = at.y * validator->stride + at.x;
    in->a = validator->a ? validator->a[cell] : 1;
    in->b = validator->b ? validator->b[cell] : 1;
    in->k = validator->k ? validator->k[cell] : 1;
}

static double read_source(const shoal_validator *validator, const shoal_variant *rule,
                          const shoal_step *step, spot at) {
    return read(validator, step->sources, &rule->placed[PLACED_SOURCES], at);
}

/* For the orders in which sources reach the heights before the step. */
static void add_sources_first(const shoal_validator *validator, const shoal_variant *rule,
                              const shoal_step *step, const spot *taps, shoal_inputs *in) {
    const double own = in->source;
    if (rule->sources != SOURCE_INTO_CURRENT && own != 0) {
        in->previous += own;
        in->height_doubt += shoal_lost_in_store(rule, in->previous, 0) / 4;
    }
    if (rule->sources == SOURCE_INTO_BOTH)
        return;
    in->source = 0;
    for (int32_t i = 0; i < 5; i++) {
        const double source = read_source(validator, rule, step, taps[i]);
        if (source == 0)
            continue;
        /* A solid cell may have let its source through, or not. */
        in->u[i] += in->blocked[i] ? 0 : source;
        in->height_doubt +=
            (in->blocked[i] ? fabs(source) : shoal_lost_in_store(rule, in->u[i], 0)) / 4;
    }
}

bool shoal_gather(const shoal_validator *validator, const shoal_variant *rule,
                  const shoal_step *step, int32_t x, int32_t y, shoal_inputs *in) {
    const float *frames[AGE_COUNT + 1] = {step->heights[AGE_OLDER], step->heights[AGE_BEFORE],
                                          step->heights[AGE_NOW], step->heights[AGE_AFTER], NULL};
    const shoal_placing *current = &rule->placed[PLACED_CURRENT];
    const spot at = place(validator, &rule->placed[PLACED_RESULT], (spot){x, y, false});
    if (at.none || (rule->previous == AGE_OLDER && !frames[AGE_OLDER]))
        return false;

    spot taps[5];
    find_taps(validator, rule, at, taps);
    gather_bed(validator, rule, at, in);
    in->u[SHOAL_CENTRE] = read(validator, frames[rule->current], current, at);
    const bool reflects = rule->solids == SOLID_OTHER_WALL && rule->model != SHOAL_MODEL_OCEAN;
    for (int32_t side = 0; side < 4; side++)
        in->u[side] = reflects && in->blocked[side]
                          ? in->u[SHOAL_CENTRE]
                          : read(validator, frames[rule->neighbours], current, taps[side]);
    in->previous = read(validator, frames[rule->previous], &rule->placed[PLACED_PREVIOUS], at);
    in->diagonals = 0;
    for (int32_t i = 0; rule->numbers[NUMBER_GAIN + TERM_DIAGONALS] != 0 && i < 4; i++) {
        const shoal_offset corner = {2 * (i & 1) - 1, (i & 2) - 1};
        in->diagonals += read(validator, frames[rule->neighbours], current,
                              tap(validator, rule, at, corner, rule->edges[0]));
    }
    in->source = read_source(validator, rule, step, (spot){x, y, false});
    /* Where a result has moved, whether its source should count is anyone's guess. */
    if (in->source != 0 && (at.x != x || at.y != y))
        return false;
    in->found = frames[rule->result][y * validator->stride + x];
    in->step = step->index;
    in->height_doubt = rule->storage == SHOAL_STORAGE_UNORM8
                           ? 8 * SHOAL_EPSILON * (fabs(rule->unorm_low) + fabs(rule->unorm_high))
                           : 0;
    if (rule->sources >= SOURCE_NOT_RECORDED && rule->sources <= SOURCE_INTO_BOTH)
        add_sources_first(validator, rule, step, taps, in);
    return true;
}

/* A shader may floor tiny values as shoal does, or not. This is the reading in which it does. */
static void try_floored(const shoal_variant *rule, shoal_inputs in, shoal_outcome *out) {
    for (int32_t i = 0; i < 5; i++)
        in.u[i] = fabs(in.u[i]) < SHOAL_FLOOR ? 0 : in.u[i];
    in.previous = fabs(in.previous) < SHOAL_FLOOR ? 0 : in.previous;
    in.source = fabs(in.source) < SHOAL_FLOOR ? 0 : in.source;
    shoal_outcome floored;
    shoal_predict(rule, &in, &floored);
    if (in.found == 0 || in.found == in.source)
        floored.allowed += SHOAL_FLOOR;
    if (shoal_fits(&floored))
        *out = floored;
}

/* Tries each set of taps as having seen their neighbours' new heights. */
static void try_racing(const shoal_validator *validator, const shoal_variant *rule,
                       const shoal_step *step, spot at, const shoal_inputs *in,
                       shoal_outcome *out) {
    spot taps[5];
    find_taps(validator, rule, at, taps);
    for (uint32_t late = 1; late < 16 && !shoal_fits(out); late++) {
        shoal_inputs raced = *in;
        for (int32_t side = 0; side < 4; side++) {
            if (!(late >> side & 1))
                continue;
            const double source = read_source(validator, rule, step, taps[side]);
            const double fresh = read(validator, step->heights[AGE_AFTER],
                                      &rule->placed[PLACED_CURRENT], taps[side]);
            raced.u[side] = fresh == 0 ? 0 : fresh - source;
            if (source != 0)
                raced.height_doubt += shoal_lost_in_store(rule, fresh, 0) / 8;
        }
        shoal_outcome other;
        shoal_predict(rule, &raced, &other);
        if (shoal_fits(&other))
            *out = other;
    }
}

bool shoal_may_be_limited(const shoal_validator *validator, const shoal_inputs *in) {
    const double *n = validator->rule.numbers, result = (in->found - in->source) * 1.01;
    return validator->rule.model == SHOAL_MODEL_SHADER
               ? in->depth[SHOAL_CENTRE] < n[NUMBER_BREAK_DEPTH]
               : result <= n[NUMBER_LOW] || result >= n[NUMBER_HIGH];
}

/* An unknown previous height that never changes is a steady error too, but only before the limit.
 */
static void try_steady(const shoal_validator *validator, const shoal_variant *rule,
                       const shoal_step *step, spot at, const shoal_inputs *in,
                       shoal_outcome *out) {
    shoal_inputs then;
    if (step->index == 0 ||
        !shoal_gather(validator, rule, &validator->evidence[0], at.x, at.y, &then) ||
        (rule->previous == AGE_UNBOUND &&
         (shoal_may_be_limited(validator, in) || shoal_may_be_limited(validator, &then)))) {
        out->excused = true;
        return;
    }
    shoal_outcome first;
    shoal_predict(rule, &then, &first);
    out->expected += first.error;
    out->error -= first.error;
    out->allowed += first.allowed + 64 * SHOAL_EPSILON * fabs(first.error) +
                    shoal_lost_in_store(rule, then.found, 0) +
                    shoal_lost_in_store(rule, in->found, 0) +
                    shoal_lost_in_store(rule, out->expected - first.error, 0) +
                    shoal_lost_in_store(rule, first.expected, 0);
}

/* The height in the frame that is missing: what the first wrong step should have given. */
static double missing_height(const shoal_validator *validator, const shoal_variant *rule, spot at,
                             shoal_inputs *user) {
    shoal_inputs in;
    if (at.none || !shoal_gather(validator, rule, &validator->evidence[0], at.x, at.y, &in))
        return 0;
    shoal_outcome out;
    shoal_predict(rule, &in, &out);
    /* Near the breaking threshold this may be the wrong side of the jump, which is rare. */
    user->height_doubt =
        shoal_most(user->height_doubt,
                   (out.allowed + shoal_lost_in_store(rule, out.expected, out.allowed)) / 2);
    return out.expected;
}

static void bridge_gap(const shoal_validator *validator, const shoal_variant *rule, spot at,
                       shoal_inputs *in) {
    if (in->step == 1)
        in->previous = missing_height(validator, rule, at, in);
    if (in->step != 0)
        return;
    spot taps[5];
    find_taps(validator, rule, at, taps);
    in->previous = in->u[SHOAL_CENTRE];
    for (int32_t i = 0; i < 5; i++)
        in->u[i] = missing_height(validator, rule, taps[i], in);
}

bool shoal_looks_unwritten(const shoal_validator *validator, const shoal_step *step, int32_t x,
                           int32_t y) {
    const ptrdiff_t cell = y * validator->stride + x;
    const float found = step->heights[AGE_AFTER][cell];
    for (shoal_age age = AGE_OLDER; age < AGE_AFTER; age++)
        if (step->heights[age] && step->heights[age][cell] == found)
            return true;
    return found == 0;
}

static bool is_written(const shoal_validator *validator, const shoal_variant *rule, int32_t x,
                       int32_t y, const shoal_outcome *out) {
    const int32_t cells_left = (validator->scene.height - y) * validator->scene.width - x;
    return shoal_box_holds(rule->written, x, y) && cells_left > rule->unwritten_tail &&
           !(out->solid && rule->solids == SOLID_UNWRITTEN);
}

void shoal_judge(const shoal_validator *validator, const shoal_variant *rule,
                 const shoal_step *step, int32_t x, int32_t y, shoal_outcome *out) {
    const spot at = {x, y, false};
    shoal_inputs in;
    if (!shoal_gather(validator, rule, step, x, y, &in)) {
        *out = (shoal_outcome){.excused = true};
        return;
    }
    if (rule->gap)
        bridge_gap(validator, rule, at, &in);
    shoal_predict(rule, &in, out);

    if (!is_written(validator, rule, x, y, out)) {
        if (shoal_looks_unwritten(validator, step, x, y))
            *out = (shoal_outcome){.expected = in.found, .allowed = out->allowed};
        else if (in.source != 0 || (!step->heights[AGE_OLDER] && shoal_has_older(validator)))
            out->excused = true;
        else
            out->error = INFINITY;
        return;
    }
    /* Flooring moves a result by a few floors at most. */
    if (!shoal_fits(out) && fabs(out->error) < out->allowed + 64 * SHOAL_FLOOR)
        try_floored(rule, in, out);
    if (!shoal_fits(out) && rule->racing)
        try_racing(validator, rule, step, at, &in, out);
    if (!shoal_fits(out) && rule->steady)
        try_steady(validator, rule, step, at, &in, out);
}
