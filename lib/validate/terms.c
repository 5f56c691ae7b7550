#include "validate/terms.h"

#include <math.h>
#include <shoal/gpu/exact.h>
#include <string.h>

/* The most roundings that any input passes through on its way into the sum. */
#define ROUNDINGS 16

/* What flushing subnormals can lose, over every operation. */
#define FLUSHED 0x1p-120

/* CUDA's fast tanh, and the absolute error that WGSL allows. */
#define TANH_ERROR (0x1p-11 + 1e-5)

#define LARGEST_HALF 65504.0
#define LEAST_NORMAL_HALF 0x1p-14

typedef struct table {
    const double *gains;
    double *values;
    double sum;
    double size;  /* of everything that a shader might add up to make the sum */
    double doubt; /* from the rounding of coefficients */
} table;

static inline void add(table *terms, shoal_term term, double value, double size, double doubt) {
    const double gain = terms->gains[term];
    terms->values[term] = gain * value;
    terms->sum += gain * value;
    terms->size += fabs(gain) * size;
    terms->doubt += fabs(gain) * doubt;
}

/* A coefficient, and how far a shader's may be from it. */
typedef struct estimate {
    double value, doubt;
} estimate;

/* Either form of lerp, with or without a factor taken into its ends. */
static estimate lerp(double from, double to, double depth, double depth_doubt) {
    const double size = fabs(from) + fabs(depth * (to - from));
    return (estimate){from + depth * (to - from),
                      4 * SHOAL_EPSILON * size + depth_doubt * fabs(to - from)};
}

static inline void add_inertia(table *terms, const shoal_variant *rule, const shoal_inputs *in,
                               double decay, estimate loss) {
    const double u = in->u[SHOAL_CENTRE], motion = u - in->previous;
    const double size = fabs(u) + fabs(in->previous);
    add(terms, TERM_HEIGHT, decay * u, fabs(decay * u), 0);
    add(terms, TERM_MOMENTUM, motion, size, 0);
    const double damped = rule->weights == WEIGHT_PREVIOUS_UNDAMPED  ? u
                          : rule->weights == WEIGHT_CURRENT_UNDAMPED ? -in->previous
                                                                     : motion;
    add(terms, TERM_DAMPING, -loss.value * damped, fabs(loss.value) * size,
        loss.doubt * fabs(damped));
}

static inline void add_waves(table *terms, const shoal_inputs *in, estimate k) {
    const double u = in->u[SHOAL_CENTRE];
    for (int32_t side = 0; side < 4; side += 2) {
        const double bend = in->u[side] + in->u[side + 1] - 2 * u;
        const double size = fabs(in->u[side]) + fabs(in->u[side + 1]) + 2 * fabs(u);
        add(terms, side ? TERM_WAVE_Y : TERM_WAVE_X, k.value * bend, fabs(k.value) * size,
            k.doubt * fabs(bend));
    }
    if (terms->gains[TERM_CENTRE] == 0 && terms->gains[TERM_DIAGONALS] == 0)
        return;
    add(terms, TERM_CENTRE, k.value * u, fabs(k.value * u), 0);
    const double corners = k.value * (in->diagonals - 4 * u);
    add(terms, TERM_DIAGONALS, corners, fabs(corners) + 8 * fabs(k.value * u), 0);
}

static estimate shader_stiffness(const shoal_variant *rule, double dt, double depth, double doubt) {
    const double shallow = rule->numbers[NUMBER_C_SHALLOW], deep = rule->numbers[NUMBER_C_DEEP];
    const estimate c = lerp(shallow, deep, depth, doubt);
    estimate square = {c.value * c.value, (2 * fabs(c.value) + c.doubt) * c.doubt};
    if (rule->weights == WEIGHT_SPEED_UNSQUARED)
        square = c;
    if (rule->weights == WEIGHT_SQUARES_BLENDED)
        square = lerp(shallow * shallow, deep * deep, depth, doubt);
    const double k = square.value * dt * dt;
    return (estimate){k, square.doubt * dt * dt + 3 * SHOAL_EPSILON * fabs(k)};
}

static void shader_terms(const shoal_variant *rule, const shoal_inputs *in, const double *depth,
                         double dt, table *terms) {
    const double *n = rule->numbers;
    add_inertia(terms, rule, in, 1,
                lerp(n[NUMBER_DAMPING_SHALLOW] * dt, n[NUMBER_DAMPING_DEEP] * dt,
                     depth[SHOAL_CENTRE], in->depth_doubt));
    add_waves(terms, in, shader_stiffness(rule, dt, depth[SHOAL_CENTRE], in->depth_doubt));

    const double drift = 0.25 * n[NUMBER_ADVECTION] * dt;
    for (int32_t side = 0; side < 4; side += 2) {
        const int32_t bed = rule->weights == WEIGHT_DRIFT_CROSSED ? 2 - side : side;
        const double rise = in->u[side + 1] - in->u[side];
        const double size = fabs(drift) * (fabs(depth[bed]) + fabs(depth[bed + 1])) *
                            (fabs(in->u[side]) + fabs(in->u[side + 1]));
        add(terms, side ? TERM_DRIFT_Y : TERM_DRIFT_X,
            -drift * (depth[bed + 1] - depth[bed]) * rise, size,
            2 * in->depth_doubt * fabs(drift * rise));
    }
}

static void ripple_terms(const shoal_variant *rule, const shoal_inputs *in, table *terms) {
    const double a = rule->numbers[NUMBER_A] * in->a, b = rule->numbers[NUMBER_B] * in->b;
    const double k = rule->numbers[NUMBER_K] * in->k;
    add_inertia(terms, rule, in, a - b, (estimate){1 - b, 0});
    add_waves(terms, in, (estimate){k, 3 * SHOAL_EPSILON * fabs(k)});
}

static double face_depth(shoal_weight_rule rule, double here, double there) {
    switch (rule) {
    case WEIGHT_CENTRE_DEPTH:
        return here;
    case WEIGHT_NEIGHBOUR_DEPTH:
        return there;
    case WEIGHT_LEAST_DEPTH:
        return shoal_least(here, there);
    case WEIGHT_HARMONIC_DEPTH:
        return 2 * here * there / (here + there);
    case WEIGHT_GEOMETRIC_DEPTH:
        return sqrt(here * there);
    default:
        return (here + there) / 2;
    }
}

static double clamp(double x, double low, double high) {
    return shoal_least(high, shoal_most(low, x));
}

static void ocean_terms(const shoal_variant *rule, const shoal_inputs *in, const double *depth,
                        double dt, table *terms) {
    const double *n = rule->numbers;
    const double u = in->u[SHOAL_CENTRE], p = in->previous, here = depth[SHOAL_CENTRE];
    const double settle = n[NUMBER_SETTLE] * dt, loss = n[NUMBER_DAMPING] * dt;
    add_inertia(terms, rule, in, 1 - settle * settle,
                (estimate){loss, 2 * SHOAL_EPSILON * fabs(loss)});

    const double scale = n[NUMBER_GRAVITY] * dt * dt / (n[NUMBER_CELL_SIZE] * n[NUMBER_CELL_SIZE]);
    for (int32_t axis = 0; axis < 4; axis += 2) {
        double flow = 0, size = 0, spread = 0;
        for (int32_t side = axis; side < axis + 2; side++) {
            if (depth[side] == 0 && rule->solids != SOLID_OTHER_WALL)
                continue;
            const double weight = scale * face_depth(rule->weights, here, depth[side]);
            flow += weight * (in->u[side] - u);
            size += fabs(weight) * (fabs(in->u[side]) + fabs(u));
            spread += fabs(weight * (in->u[side] - u));
        }
        add(terms, axis ? TERM_WAVE_Y : TERM_WAVE_X, flow, size, 13 * SHOAL_EPSILON * spread);
    }

    const double crest = n[NUMBER_CREST] * here, rate = shoal_least(n[NUMBER_BREAKING] * dt, 0.45);
    if (shoal_most(fabs(u), fabs(p)) > crest * (1 - 4 * SHOAL_EPSILON)) {
        const double excess = (u - clamp(u, -crest, crest)) - (p - clamp(p, -crest, crest));
        add(terms, TERM_SURF, -rate * excess, 2 * fabs(rate) * (fabs(u) + fabs(p)), 0);
    }
}

/* How much of the squeeze a cell of this depth takes. */
static double break_share(const shoal_variant *rule, double depth) {
    const double start = rule->numbers[NUMBER_BREAK_DEPTH];
    if (rule->limit == LIMIT_AT_ANY_DEPTH || rule->limit == LIMIT_CLAMP_AT_ANY_DEPTH)
        return 1;
    if (depth >= start)
        return 0;
    const double share = shoal_least(1, (start - depth) / shoal_most(start, 1e-4));
    switch (rule->limit) {
    case LIMIT_CLAMP:
    case LIMIT_UNBLENDED:
        return 1;
    case LIMIT_BLEND_REVERSED:
        return 1 - share;
    case LIMIT_RAMP_UNSCALED:
        return shoal_least(1, start - depth);
    default:
        return share;
    }
}

/* The shader model's breaking. It jumps at its threshold, so near there either side is right. */
static void squeeze(const shoal_variant *rule, const shoal_inputs *in, double depth, double target,
                    shoal_outcome *out) {
    const double *n = rule->numbers;
    const double size = fabs(out->expected), amplitude = n[NUMBER_BREAK_AMPLITUDE];
    const double threshold = rule->limit == LIMIT_NO_THRESHOLD ? 0 : amplitude;
    const double margin = out->allowed + rule->amplitude_doubt * threshold;
    if (!(size + margin > threshold) || (rule->limit == LIMIT_CRESTS_ONLY && out->expected < 0))
        return;
    const double share = break_share(rule, depth);
    if (share == 0)
        return;

    const bool hard = rule->limit >= LIMIT_CLAMP && rule->limit <= LIMIT_CLAMP_AT_ANY_DEPTH;
    const double top = hard || amplitude == 0
                           ? amplitude
                           : amplitude * tanh(size / amplitude * n[NUMBER_BREAK_SHARPNESS]);
    const double blend = size + share * (top - size);
    const double broken = rule->limit == LIMIT_SIGN_LOST ? blend : copysign(blend, out->expected);
    const double share_doubt = in->depth_doubt / shoal_most(n[NUMBER_BREAK_DEPTH], 1e-4);
    const double slope = threshold == 0 ? shoal_most(1, n[NUMBER_BREAK_SHARPNESS]) : 1;
    const double allowed = slope * out->allowed +
                           share * fabs(amplitude) * (TANH_ERROR + rule->amplitude_doubt / 8) +
                           (12 * SHOAL_EPSILON + share_doubt) * (size + fabs(amplitude));
    const bool may_stand = size - margin <= threshold;
    if (may_stand && fabs(target - out->expected) - out->allowed <= fabs(target - broken) - allowed)
        return;
    out->expected = broken;
    out->allowed = allowed;
    out->limited = true;
}

double shoal_quantum(const shoal_variant *rule, double size) {
    switch (rule->storage) {
    case SHOAL_STORAGE_FLOAT16: {
        uint64_t bits;
        memcpy(&bits, &size, sizeof bits);
        bits &= 0x7FF0000000000000u;
        memcpy(&size, &bits, sizeof size);
        return shoal_most(size, LEAST_NORMAL_HALF) * 0x1p-10;
    }
    case SHOAL_STORAGE_UNORM8:
        return (rule->unorm_high - rule->unorm_low) / 255;
    case SHOAL_STORAGE_INTEGER:
        return 2; /* integer code cuts twice: the average of the neighbours, then the damping */
    default:
        return 0;
    }
}

double shoal_lost_in_store(const shoal_variant *rule, double value, double doubt) {
    const double most = fabs(value) + doubt;
    const bool may_flush =
        rule->storage == SHOAL_STORAGE_FLOAT16 && fabs(value) - doubt < LEAST_NORMAL_HALF;
    return shoal_most(shoal_quantum(rule, most), may_flush ? LEAST_NORMAL_HALF : 0) +
           SHOAL_EPSILON * most;
}

/* A stored velocity is not quite the difference of two stored heights. */
static double velocity_doubt(const shoal_variant *rule, const shoal_inputs *in, double next) {
    const double u = in->u[SHOAL_CENTRE], step = rule->velocity_step;
    const double height = shoal_lost_in_store(rule, u, 0) + SHOAL_EPSILON * fabs(in->previous);
    const double before = shoal_lost_in_store(rule, (u - in->previous) / step, height / step);
    const double after = shoal_lost_in_store(rule, (next - u) / step, height / step);
    return height + step * (before + after);
}

static void store(const shoal_variant *rule, double found, shoal_outcome *out) {
    if (rule->storage == SHOAL_STORAGE_FLOAT16)
        out->expected = clamp(out->expected, -LARGEST_HALF, LARGEST_HALF);
    if (rule->storage == SHOAL_STORAGE_UNORM8)
        out->expected = clamp(out->expected, rule->unorm_low, rule->unorm_high);
    out->error = found - out->expected;
    if (rule->storage == SHOAL_STORAGE_FLOAT32)
        return;

    double gap = shoal_quantum(rule, shoal_least(fabs(found), fabs(out->expected) + out->allowed));
    out->cut += copysign(shoal_quantum(rule, found) / 2, found);
    if (found == 0 && rule->storage == SHOAL_STORAGE_FLOAT16) {
        gap = LEAST_NORMAL_HALF;
    } else if (rule->truncates) {
        /* Aim at the middle of the gap, and leave a quarter of it for the error of a fit. */
        out->error += out->cut;
        gap = 0.75 * shoal_quantum(rule, found);
    }
    out->allowed += gap;
}

static void predict_solid(const shoal_variant *rule, double source, double found,
                          shoal_outcome *out) {
    out->solid = true;
    out->leaked = source != 0 && found != 0 && (found > 0) == (source > 0);
    out->expected = out->leaked ? source : 0;
    out->allowed = FLUSHED + SHOAL_EPSILON * fabs(out->expected);
    if (rule->storage == SHOAL_STORAGE_UNORM8 || out->leaked)
        store(rule, found, out);
    else
        out->error = found;
}

static void find_depths(const shoal_variant *rule, const shoal_inputs *in, double *depth) {
    const double *n = rule->numbers;
    const bool ocean = rule->model == SHOAL_MODEL_OCEAN;
    const double offset = ocean ? n[NUMBER_SEA_LEVEL] : n[NUMBER_DEPTH_OFFSET];
    for (int32_t i = 0; i < 5; i++) {
        depth[i] = in->depth[i] * n[NUMBER_DEPTH_SCALE] + offset;
        if (ocean && (in->blocked[i] || (float)depth[i] < SHOAL_FLOOR))
            depth[i] = 0;
    }
}

void shoal_predict(const shoal_variant *rule, const shoal_inputs *in, shoal_outcome *out) {
    const double *n = rule->numbers;
    const double source = in->source * n[NUMBER_SOURCE_GAIN];
    const double dt = n[NUMBER_DT] * n[NUMBER_PACE + in->step];
    double depth[5];
    find_depths(rule, in, depth);
    *out = (shoal_outcome){0};
    if (in->blocked[SHOAL_CENTRE] ||
        (rule->model == SHOAL_MODEL_OCEAN && depth[SHOAL_CENTRE] == 0)) {
        predict_solid(rule, source, in->found, out);
        return;
    }

    table terms = {.gains = &n[NUMBER_GAIN], .values = out->terms};
    if (rule->model == SHOAL_MODEL_SHADER)
        shader_terms(rule, in, depth, dt, &terms);
    else if (rule->model == SHOAL_MODEL_RIPPLE)
        ripple_terms(rule, in, &terms);
    else
        ocean_terms(rule, in, depth, dt, &terms);
    add(&terms, TERM_OFFSET, 1, 1, 0);

    const double early = rule->sources == SOURCE_BEFORE_LIMIT ? source : 0, late = source - early;
    out->expected = terms.sum + early;
    /* The weights of a stable rule's inputs add up to less than 8. */
    out->allowed = ROUNDINGS * SHOAL_EPSILON * (terms.size + fabs(source)) + terms.doubt +
                   8 * in->height_doubt + FLUSHED;
    if (rule->half_arithmetic)
        out->allowed += 0x1p-9 * terms.size + 0x1p-21;
    if (rule->velocity_step > 0)
        out->allowed += velocity_doubt(rule, in, terms.sum);

    out->limited = out->terms[TERM_SURF] != 0;
    if (rule->model == SHOAL_MODEL_SHADER)
        squeeze(rule, in, depth[SHOAL_CENTRE], in->found - late, out);
    if (out->expected < n[NUMBER_LOW] || out->expected > n[NUMBER_HIGH]) {
        out->expected = clamp(out->expected, n[NUMBER_LOW], n[NUMBER_HIGH]);
        out->limited = true;
    }
    if (late != 0) {
        if (rule->storage != SHOAL_STORAGE_FLOAT32)
            out->allowed +=
                shoal_lost_in_store(rule, out->expected, out->allowed) + shoal_quantum(rule, late);
        if (rule->sources != SOURCE_OVERWRITES)
            out->cut = copysign(shoal_quantum(rule, out->expected) / 2, out->expected);
        out->expected = rule->sources == SOURCE_OVERWRITES ? late : out->expected + late;
    }
    store(rule, in->found, out);
}
