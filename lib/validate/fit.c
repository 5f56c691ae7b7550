/* Fitting a theory's numbers to the sample: Gauss-Newton steps on each error as a share of its
 * bound, weighted so that the cells of some other fault do not drag the fit. */
#include <math.h>
#include <string.h>

#include "validate/inquiry.h"

#define MOST_STEPS 16
#define NUDGE 1e-7

/* A step that moves no cell by more than this share of an outlier's error is the last. */
#define SETTLED 0.03

/* Huge numbers that cancel have a bound so wide that anything fits it. */
#define MOST_WIDENING 100

/* These must not cross 0, so a step changes them by a bounded factor. */
#define POSITIVE                                                                                   \
    (KNOB(NUMBER_DT) | KNOB(NUMBER_BREAK_DEPTH) | KNOB(NUMBER_BREAK_AMPLITUDE) |                   \
     KNOB(NUMBER_BREAK_SHARPNESS) | KNOB(NUMBER_CELL_SIZE) | KNOB(NUMBER_GRAVITY) |                \
     KNOB(NUMBER_CREST) | ~(KNOB(NUMBER_PACE) - 1))

/* The normal equations, with the right-hand side as the last column. */
typedef struct equations {
    double rows[SHOAL_MAX_KNOBS][SHOAL_MAX_KNOBS + 1];
    double steepest[SHOAL_MAX_KNOBS];
    double outlier; /* the error, in bounds, at which a cell counts for half */
    int32_t count;
} equations;

/* By a share of its value; or, for a lone number that may pass through 0, by that much. */
static void turn(shoal_variant *rule, shoal_knob knob, double by) {
    const bool scales = (knob & (knob - 1)) || (knob & POSITIVE);
    if (knob & POSITIVE)
        by = shoal_least(3, shoal_most(-0.6, by));
    for (int32_t number = 0; number < NUMBER_COUNT; number++)
        if (knob & KNOB(number))
            rule->numbers[number] += scales ? by * rule->numbers[number] : by;
}

static void set_up(shoal_inquiry *inquiry, const shoal_theory *theory, int32_t count,
                   equations *system) {
    const int32_t knobs = theory->knob_count;
    shoal_variant nudged[SHOAL_MAX_KNOBS];
    for (int32_t j = 0; j < knobs; j++) {
        nudged[j] = theory->rule;
        turn(&nudged[j], theory->knobs[j], NUDGE);
    }

    /* The typical error, among cells that the knobs can move, says which are outliers. */
    double logs = 0, movable = 0;
    for (int32_t i = 0; i < count; i++) {
        shoal_outcome out, other;
        shoal_predict(&theory->rule, &inquiry->inputs[i], &out);
        double *slopes = inquiry->slopes[i], steepest = 0;
        for (int32_t j = 0; j < knobs; j++) {
            shoal_predict(&nudged[j], &inquiry->inputs[i], &other);
            const bool smooth = other.limited == out.limited && other.solid == out.solid;
            slopes[j] = smooth ? (other.expected - out.expected) / (NUDGE * out.allowed) : 0;
            steepest = shoal_most(steepest, fabs(slopes[j]));
        }
        slopes[knobs] = steepest > 0 && isfinite(steepest) ? out.error / out.allowed : NAN;
        if (isfinite(slopes[knobs])) {
            logs += log(shoal_most(fabs(slopes[knobs]), 0.3));
            movable++;
        }
    }
    const double outlier = 2.5 * exp(logs / shoal_most(movable, 1));

    *system = (equations){.count = knobs, .outlier = outlier};
    for (int32_t i = 0; i < count; i++) {
        const double *slopes = inquiry->slopes[i], share = slopes[knobs] / outlier;
        for (int32_t j = 0; isfinite(share) && j < knobs; j++) {
            for (int32_t k = 0; k <= knobs; k++)
                system->rows[j][k] += slopes[j] * slopes[k] / (1 + share * share);
            system->steepest[j] = shoal_most(system->steepest[j], fabs(slopes[j]));
        }
    }
}

/* Gauss-Jordan, which needs no pivoting here. A knob that adds nothing to the others stays put. */
static void solve(equations *system, double *steps) {
    const int32_t count = system->count;
    double least[SHOAL_MAX_KNOBS];
    for (int32_t j = 0; j < count; j++)
        least[j] = 1e-11 * system->rows[j][j];
    for (int32_t j = 0; j < count; j++) {
        double *row = system->rows[j];
        const double scale = row[j] > least[j] ? 1 / row[j] : 0;
        for (int32_t k = 0; k <= count; k++)
            row[k] *= scale;
        for (int32_t other = 0; other < count; other++) {
            const double factor = other == j ? 0 : system->rows[other][j];
            for (int32_t k = 0; k <= count; k++)
                system->rows[other][k] -= factor * row[k];
        }
    }
    for (int32_t j = 0; j < count; j++)
        steps[j] = system->rows[j][count];
}

static double total_bound(const shoal_inquiry *inquiry, const shoal_variant *rule, int32_t count) {
    double total = 0;
    for (int32_t i = 0; i < count; i += 4) {
        shoal_outcome out;
        shoal_predict(rule, &inquiry->inputs[i], &out);
        total += out.allowed;
    }
    return total;
}

bool shoal_fit(shoal_inquiry *inquiry, shoal_theory *theory, int32_t count) {
    const shoal_validator *validator = inquiry->validator;
    int32_t gathered = 0;
    for (int32_t i = 0; i < count; i++) {
        const shoal_sample *sample = &inquiry->samples[i];
        gathered += shoal_gather(validator, &theory->rule, &validator->evidence[sample->step],
                                 sample->x, sample->y, &inquiry->inputs[gathered]);
    }
    for (int32_t round = 0; round < MOST_STEPS; round++) {
        equations system;
        double steps[SHOAL_MAX_KNOBS], moved = 0;
        set_up(inquiry, theory, gathered, &system);
        solve(&system, steps);
        for (int32_t j = 0; j < system.count; j++) {
            if (!isfinite(steps[j]))
                return false;
            turn(&theory->rule, theory->knobs[j], steps[j]);
            moved += fabs(steps[j]) * system.steepest[j];
        }
        if (moved < SETTLED * system.outlier)
            break;
    }
    shoal_variant given = theory->rule;
    memcpy(given.numbers, validator->rule.numbers, sizeof given.numbers);
    return total_bound(inquiry, &theory->rule, gathered) <=
           MOST_WIDENING * total_bound(inquiry, &given, gathered);
}
