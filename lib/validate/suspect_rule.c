/* Faults in the arithmetic: terms, breaking and uniforms. */
#include <math.h>

#include "validate/inquiry.h"

#define SPEEDS (KNOB(NUMBER_C_SHALLOW) | KNOB(NUMBER_C_DEEP))
#define DAMPINGS (KNOB(NUMBER_DAMPING_SHALLOW) | KNOB(NUMBER_DAMPING_DEEP))
#define WAVES (GAIN(TERM_WAVE_X) | GAIN(TERM_WAVE_Y))
#define DRIFTS (GAIN(TERM_DRIFT_X) | GAIN(TERM_DRIFT_Y))

static shoal_variant scaled(const shoal_inquiry *inquiry, shoal_knob knob, double factor) {
    shoal_variant rule = inquiry->base.rule;
    for (int32_t number = 0; number < NUMBER_COUNT; number++)
        rule.numbers[number] *= knob & KNOB(number) ? factor : 1;
    return rule;
}

static void suspect_terms(shoal_inquiry *inquiry) {
    static const struct {
        shoal_knob gains;
        const char *name;
    } terms[] = {
        {DRIFTS, "Advection"},
        {GAIN(TERM_DRIFT_X), "Advection in x"},
        {GAIN(TERM_DRIFT_Y), "Advection in y"},
        {GAIN(TERM_DAMPING), "Damping"},
        {WAVES, "The Laplacian"},
        {GAIN(TERM_WAVE_X), "The Laplacian's x half"},
        {GAIN(TERM_WAVE_Y), "The Laplacian's y half"},
        {GAIN(TERM_MOMENTUM) | GAIN(TERM_DAMPING), "The momentum term, current minus previous,"},
        {GAIN(TERM_SURF), "Breaking"},
        {KNOB(NUMBER_SETTLE), "Settling"},
    };
    for (int32_t i = 0; i < COUNT_OF(terms); i++) {
        for (int32_t factor = 0; factor >= -1; factor--) {
            const shoal_variant rule = scaled(inquiry, terms[i].gains, factor);
            shoal_suspect(inquiry, &rule,
                          terms[i].gains == GAIN(TERM_SURF) ? SHOAL_FAULT_BREAKING
                                                            : SHOAL_FAULT_TERM,
                          "%s %s.", terms[i].name, factor ? "has the wrong sign" : "is missing");
        }
    }

    static const char *const weights[WEIGHT_COUNT] = {
        NULL,
        "Damping is missing from the previous height: it is weighed by 1, not 1 - D*dt.",
        "Damping is missing from the current height: it is weighed by 2, not 2 - D*dt.",
        "The wave speed is not squared: the Laplacian is weighed by c*dt*dt.",
        "The squares of the speeds are blended by depth, where the speeds should be.",
        "Advection has its axes crossed: the depth's x slope is paired with the height's y slope.",
        "Each face takes the cell's own depth, not the mean of the two, so waves do not shoal.",
        "Each face takes the neighbour's depth, not the mean of the two.",
        "Each face takes the lesser of its two depths, not their mean.",
        "Each face takes the harmonic mean of its two depths, not the arithmetic mean.",
        "Each face takes the geometric mean of its two depths, not the arithmetic mean.",
    };
    shoal_variant rule = inquiry->base.rule;
    for (rule.weights = WEIGHT_PREVIOUS_UNDAMPED; rule.weights < WEIGHT_COUNT; rule.weights++)
        if (rule.model ==
            (rule.weights < WEIGHT_CENTRE_DEPTH ? SHOAL_MODEL_SHADER : SHOAL_MODEL_OCEAN))
            shoal_suspect(inquiry, &rule, SHOAL_FAULT_TERM, "%s", weights[rule.weights]);
}

static void suspect_breaking(shoal_inquiry *inquiry) {
    static const char *const limits[LIMIT_COUNT] = {
        NULL,
        "is a hard clamp at BreakMaxAmplitude, not a blend toward tanh",
        "blends toward a hard clamp at BreakMaxAmplitude, not toward tanh",
        "is a hard clamp at BreakMaxAmplitude, and acts at any depth",
        "is applied in full, not blended by how shallow the cell is",
        "acts in full at any depth, not only below BreakDepth",
        "is blended the wrong way round: least where the water is shallowest",
        "is too weak: BreakDepth - depth is not divided by BreakDepth",
        "acts at any height: the test against BreakMaxAmplitude is missing",
        "loses the sign of the height, so troughs become crests",
        "acts on crests only: it tests the height, not its absolute value",
    };
    if (inquiry->base.rule.model != SHOAL_MODEL_SHADER)
        return;
    shoal_variant rule = scaled(inquiry, KNOB(NUMBER_BREAK_DEPTH), 0);
    shoal_suspect(inquiry, &rule, SHOAL_FAULT_BREAKING,
                  "Breaking is missing: high waves in the shallows are left as they are.");
    rule = inquiry->base.rule;
    for (rule.limit = LIMIT_CLAMP; rule.limit < LIMIT_COUNT; rule.limit++)
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_BREAKING, "Breaking %s.", limits[rule.limit]);
}

/* A clamp shows as wrong cells that all hold the lowest or the highest value. */
static void suspect_clamp(shoal_inquiry *inquiry) {
    const shoal_validator *validator = inquiry->validator;
    const double *given = inquiry->base.rule.numbers;
    shoal_variant rule = inquiry->base.rule;
    rule.numbers[NUMBER_LOW] = -INFINITY;
    rule.numbers[NUMBER_HIGH] = INFINITY;
    shoal_suspect(inquiry, &rule, SHOAL_FAULT_BREAKING,
                  "The clamp is missing: the scene holds heights to %g..%g.", given[NUMBER_LOW],
                  given[NUMBER_HIGH]);

    double low = INFINITY, high = -INFINITY;
    for (int32_t i = 0; i < inquiry->wrong_samples; i++) {
        const shoal_sample *sample = &inquiry->samples[i];
        const shoal_step *step = &validator->evidence[sample->step];
        const ptrdiff_t cell = sample->y * validator->stride + sample->x;
        if (!step->sources || step->sources[cell] == 0) {
            low = shoal_least(low, step->heights[AGE_AFTER][cell]);
            high = shoal_most(high, step->heights[AGE_AFTER][cell]);
        }
    }
    for (int32_t ends = 1; ends <= 3 && inquiry->census.spots > 2; ends++) {
        double *n = rule.numbers;
        n[NUMBER_LOW] = ends & 1 ? low : given[NUMBER_LOW];
        n[NUMBER_HIGH] = ends & 2 ? high : given[NUMBER_HIGH];
        if (n[NUMBER_LOW] <= 0 && n[NUMBER_HIGH] > 0)
            shoal_suspect(inquiry, &rule, SHOAL_FAULT_BREAKING,
                          "Heights are clamped to %.6g..%.6g%s; the scene says %g..%g.",
                          n[NUMBER_LOW], n[NUMBER_HIGH],
                          n[NUMBER_LOW] == 0 ? ", as an unsigned texture would do" : "",
                          given[NUMBER_LOW], given[NUMBER_HIGH]);
    }
}

static void suspect_swaps(shoal_inquiry *inquiry) {
    static const struct {
        shoal_number first;
        const char *names;
    } pairs[] = {{NUMBER_C_SHALLOW, "cShallow and cDeep"},
                 {NUMBER_DAMPING_SHALLOW, "DShallow and DDeep"},
                 {NUMBER_BREAK_DEPTH, "BreakDepth and BreakMaxAmplitude"},
                 {NUMBER_DAMPING, "damping and settle"}};
    for (int32_t i = 0; i < COUNT_OF(pairs); i++) {
        shoal_variant rule = inquiry->base.rule;
        rule.numbers[pairs[i].first] = inquiry->base.rule.numbers[pairs[i].first + 1];
        rule.numbers[pairs[i].first + 1] = inquiry->base.rule.numbers[pairs[i].first];
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_UNIFORM, "%s are swapped.", pairs[i].names);
    }
}

void shoal_suspect_rule(shoal_inquiry *inquiry) {
    suspect_terms(inquiry);
    suspect_breaking(inquiry);
    suspect_clamp(inquiry);
    suspect_swaps(inquiry);
}

static void suspect_each(shoal_inquiry *inquiry, const shoal_fitting *fittings, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        shoal_suspect_fit(inquiry, &inquiry->base.rule, &fittings[i]);
}

/* Cells that do not break give a fit no slope to follow, so it starts from several places. */
static void suspect_from_afar(shoal_inquiry *inquiry, const shoal_fitting *fitting) {
    static const double factors[] = {1, 0.4, 2.5};
    for (int32_t i = 0; i < COUNT_OF(factors); i++) {
        const shoal_variant start = scaled(inquiry, fitting->knobs[0], factors[i]);
        shoal_suspect_fit(inquiry, &start, fitting);
    }
}

void shoal_suspect_one_number(shoal_inquiry *inquiry) {
    static const shoal_fitting smooth[] = {
        {FOR_SHADER | FOR_OCEAN, SHOAL_FAULT_UNIFORM, "dt", {KNOB(NUMBER_DT)}},
        {FOR_SHADER, SHOAL_FAULT_UNIFORM, "The wave speed", {SPEEDS}},
        {FOR_SHADER, SHOAL_FAULT_UNIFORM, "cShallow", {KNOB(NUMBER_C_SHALLOW)}},
        {FOR_SHADER, SHOAL_FAULT_UNIFORM, "cDeep", {KNOB(NUMBER_C_DEEP)}},
        {FOR_SHADER, SHOAL_FAULT_UNIFORM, "Damping", {DAMPINGS}},
        {FOR_SHADER, SHOAL_FAULT_UNIFORM, "Shallow damping", {KNOB(NUMBER_DAMPING_SHALLOW)}},
        {FOR_SHADER, SHOAL_FAULT_UNIFORM, "Deep damping", {KNOB(NUMBER_DAMPING_DEEP)}},
        {FOR_SHADER, SHOAL_FAULT_UNIFORM, "Advection", {KNOB(NUMBER_ADVECTION)}},
        {FOR_RIPPLE, SHOAL_FAULT_UNIFORM, "k", {KNOB(NUMBER_K)}},
        {FOR_RIPPLE, SHOAL_FAULT_UNIFORM, "a", {KNOB(NUMBER_A)}},
        {FOR_RIPPLE, SHOAL_FAULT_UNIFORM, "b", {KNOB(NUMBER_B)}},
        {FOR_RIPPLE,
         SHOAL_FAULT_UNIFORM,
         "The damping factor on the whole result",
         {KNOB(NUMBER_A) | KNOB(NUMBER_B) | KNOB(NUMBER_K)}},
        {FOR_RIPPLE, SHOAL_FAULT_UNIFORM, "The damping of velocity, 1 - b,", {GAIN(TERM_DAMPING)}},
        {FOR_OCEAN, SHOAL_FAULT_UNIFORM, "The cell size", {KNOB(NUMBER_CELL_SIZE)}},
        {FOR_OCEAN, SHOAL_FAULT_UNIFORM, "Gravity", {KNOB(NUMBER_GRAVITY)}},
        {FOR_OCEAN, SHOAL_FAULT_UNIFORM, "Damping", {KNOB(NUMBER_DAMPING)}},
        {FOR_OCEAN, SHOAL_FAULT_BREAKING, "Breaking", {KNOB(NUMBER_BREAKING)}},
        {FOR_OCEAN, SHOAL_FAULT_DEPTH, "The sea level", {KNOB(NUMBER_SEA_LEVEL)}},
        {FOR_SHADER | FOR_OCEAN, SHOAL_FAULT_DEPTH, "Depth", {KNOB(NUMBER_DEPTH_SCALE)}},
        {FOR_SHADER, SHOAL_FAULT_DEPTH, "Depth", {KNOB(NUMBER_DEPTH_OFFSET)}},
        {FOR_ALL, SHOAL_FAULT_SOURCES, "The source term", {KNOB(NUMBER_SOURCE_GAIN)}},
        {FOR_ALL, SHOAL_FAULT_TERM, "The Laplacian's x half", {GAIN(TERM_WAVE_X)}},
        {FOR_ALL, SHOAL_FAULT_TERM, "The Laplacian's y half", {GAIN(TERM_WAVE_Y)}},
        {FOR_SHADER, SHOAL_FAULT_TERM, "Advection in x", {GAIN(TERM_DRIFT_X)}},
        {FOR_SHADER, SHOAL_FAULT_TERM, "Advection in y", {GAIN(TERM_DRIFT_Y)}},
        {FOR_SHADER, SHOAL_FAULT_TERM, "The Laplacian's centre tap", {GAIN(TERM_CENTRE)}},
        {FOR_SHADER, SHOAL_FAULT_TERM, "The weight of the current height", {GAIN(TERM_HEIGHT)}},
        {FOR_SHADER,
         SHOAL_FAULT_TERM,
         "The whole result",
         {GAIN(TERM_HEIGHT) | GAIN(TERM_MOMENTUM) | GAIN(TERM_DAMPING) | WAVES | DRIFTS}},
        {FOR_SHADER, SHOAL_FAULT_TERM, "The momentum term", {GAIN(TERM_MOMENTUM)}},
        {FOR_ALL, SHOAL_FAULT_TERM, "Every result", {GAIN(TERM_OFFSET)}},
    };
    static const shoal_fitting abrupt[] = {
        {FOR_SHADER, SHOAL_FAULT_BREAKING, "The breaking depth", {KNOB(NUMBER_BREAK_DEPTH)}},
        {FOR_SHADER,
         SHOAL_FAULT_BREAKING,
         "The breaking amplitude",
         {KNOB(NUMBER_BREAK_AMPLITUDE)}},
        {FOR_SHADER,
         SHOAL_FAULT_BREAKING,
         "The breaking sharpness",
         {KNOB(NUMBER_BREAK_SHARPNESS)}},
        {FOR_OCEAN, SHOAL_FAULT_BREAKING, "The breaking limit", {KNOB(NUMBER_CREST)}},
        {FOR_OCEAN, SHOAL_FAULT_UNIFORM, "Settling", {KNOB(NUMBER_SETTLE)}},
    };
    suspect_each(inquiry, smooth, COUNT_OF(smooth));
    for (int32_t i = 0; i < COUNT_OF(abrupt); i++)
        suspect_from_afar(inquiry, &abrupt[i]);
}

void shoal_suspect_few_numbers(shoal_inquiry *inquiry) {
    static const shoal_fitting fittings[] = {
        {FOR_SHADER,
         SHOAL_FAULT_UNIFORM,
         "The wave speeds are wrong",
         {KNOB(NUMBER_C_SHALLOW), KNOB(NUMBER_C_DEEP)}},
        {FOR_SHADER,
         SHOAL_FAULT_UNIFORM,
         "Damping is wrong",
         {KNOB(NUMBER_DAMPING_SHALLOW), KNOB(NUMBER_DAMPING_DEEP)}},
        {FOR_SHADER,
         SHOAL_FAULT_DEPTH,
         "Depth is read on another scale",
         {KNOB(NUMBER_DEPTH_SCALE), KNOB(NUMBER_DEPTH_OFFSET)}},
        {FOR_SHADER,
         SHOAL_FAULT_BREAKING,
         "The breaking uniforms are wrong",
         {KNOB(NUMBER_BREAK_DEPTH), KNOB(NUMBER_BREAK_AMPLITUDE), KNOB(NUMBER_BREAK_SHARPNESS)}},
        {FOR_RIPPLE, SHOAL_FAULT_UNIFORM, "a and b are wrong", {KNOB(NUMBER_A), KNOB(NUMBER_B)}},
        {FOR_RIPPLE,
         SHOAL_FAULT_UNIFORM,
         "The coefficients are wrong",
         {KNOB(NUMBER_A), KNOB(NUMBER_B), KNOB(NUMBER_K)}},
        {FOR_SHADER | FOR_OCEAN,
         SHOAL_FAULT_UNIFORM,
         "dt changes from frame to frame, as the frame time does, where it should be fixed",
         {KNOB(NUMBER_PACE), KNOB(NUMBER_PACE + 1), KNOB(NUMBER_PACE + 2), KNOB(NUMBER_PACE + 3)}},
    };
    suspect_each(inquiry, fittings, COUNT_OF(fittings));

    static const shoal_fitting nine_points = {
        FOR_SHADER | FOR_RIPPLE,
        SHOAL_FAULT_TERM,
        "The Laplacian reads the diagonal neighbours, as a nine-point stencil does",
        {WAVES, GAIN(TERM_DIAGONALS)}};
    shoal_variant start = inquiry->base.rule;
    start.numbers[NUMBER_GAIN + TERM_DIAGONALS] = 0.1; /* or they would not be read */
    shoal_suspect_fit(inquiry, &start, &nine_points);
}

void shoal_suspect_all_numbers(shoal_inquiry *inquiry) {
    static const shoal_fitting fittings[] = {
        {FOR_SHADER,
         SHOAL_FAULT_UNIFORM,
         "Several uniforms are wrong",
         {KNOB(NUMBER_C_SHALLOW), KNOB(NUMBER_C_DEEP), KNOB(NUMBER_DAMPING_SHALLOW),
          KNOB(NUMBER_DAMPING_DEEP), KNOB(NUMBER_ADVECTION), KNOB(NUMBER_BREAK_DEPTH),
          KNOB(NUMBER_BREAK_AMPLITUDE), KNOB(NUMBER_BREAK_SHARPNESS)}},
        {FOR_OCEAN,
         SHOAL_FAULT_UNIFORM,
         "Several uniforms are wrong",
         {KNOB(NUMBER_CELL_SIZE), KNOB(NUMBER_DAMPING), KNOB(NUMBER_SETTLE),
          KNOB(NUMBER_BREAKING)}},
    };
    suspect_each(inquiry, fittings, COUNT_OF(fittings));
}

void shoal_suspect_loosely(shoal_inquiry *inquiry) {
    const shoal_census *census = &inquiry->census;

    /* Small errors that change slowly would pass for steady ones. */
    shoal_variant rule = inquiry->base.rule;
    rule.steady = true;
    if (census->badness > 3) {
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_SOURCES,
                      "The same pattern is added in every step: there are sources that the scene "
                      "lacks, or has otherwise.");
        rule.previous = AGE_UNBOUND;
        rule.numbers[NUMBER_LOW] = -INFINITY;
        rule.numbers[NUMBER_HIGH] = INFINITY;
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_BUFFERS,
                      "The previous buffer is stale: it never changes, so it is not rotated.");
    }

    rule = inquiry->base.rule;
    rule.coding = CODING_FROM_SRGB_TABLE;
    if (rule.model == SHOAL_MODEL_SHADER)
        shoal_suspect(
            inquiry, &rule, SHOAL_FAULT_DEPTH,
            "Depth is decoded as sRGB, from an 8-bit texture. Use a linear float texture.");

    rule = inquiry->base.rule;
    rule.storage = SHOAL_STORAGE_FLOAT16;
    rule.half_arithmetic = true;
    if (census->all_halves && census->wrong > census->moving / 20 && inquiry->found_count == 0 &&
        census->region >= SHOAL_REGION_SCATTERED)
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_STORAGE,
                      "The errors are those of half-precision arithmetic (half, mediump or "
                      "min16float), which could also hide a small fault. Compute in float32.");
}
