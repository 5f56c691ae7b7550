/* Putting theories, and the places where errors lie, into sentences. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "validate/inquiry.h"

/* As scenes and shaders spell them. */
static const char *const number_names[NUMBER_COUNT] = {
    [NUMBER_GAIN + TERM_CENTRE] = "an extra centre weight of",
    [NUMBER_GAIN + TERM_DIAGONALS] = "a diagonal weight of",
    [NUMBER_GAIN + TERM_OFFSET] = "an added height of",
    [NUMBER_DT] = "dt",
    [NUMBER_C_SHALLOW] = "cShallow",
    [NUMBER_C_DEEP] = "cDeep",
    [NUMBER_DAMPING_SHALLOW] = "DShallow",
    [NUMBER_DAMPING_DEEP] = "DDeep",
    [NUMBER_ADVECTION] = "DepthAdvectionStrength",
    [NUMBER_BREAK_DEPTH] = "BreakDepth",
    [NUMBER_BREAK_AMPLITUDE] = "BreakMaxAmplitude",
    [NUMBER_BREAK_SHARPNESS] = "BreakSharpness",
    [NUMBER_A] = "a",
    [NUMBER_B] = "b",
    [NUMBER_K] = "k",
    [NUMBER_CELL_SIZE] = "cell_size",
    [NUMBER_GRAVITY] = "gravity",
    [NUMBER_DAMPING] = "damping",
    [NUMBER_SETTLE] = "settle",
    [NUMBER_BREAKING] = "breaking",
    [NUMBER_CREST] = "crest / depth",
    [NUMBER_SEA_LEVEL] = "sea_level",
    [NUMBER_DEPTH_SCALE] = "a depth scale of",
    [NUMBER_DEPTH_OFFSET] = "a depth offset of",
};

void shoal_say(char *text, const char *format, ...) {
    const size_t length = strlen(text);
    va_list values;
    va_start(values, format);
    vsnprintf(text + length, SHOAL_SENTENCE_BYTES - length, format, values);
    va_end(values);
}

static void say_how_far(char *text, shoal_number number, double fitted, double given) {
    const shoal_knob forces = KNOB(NUMBER_DAMPING_SHALLOW) | KNOB(NUMBER_DAMPING_DEEP) |
                              KNOB(NUMBER_ADVECTION) | KNOB(NUMBER_DAMPING) | KNOB(NUMBER_SETTLE) |
                              KNOB(NUMBER_BREAKING) | GAIN(TERM_DAMPING);
    const double ratio = fitted / given;
    const char *way =
        forces & KNOB(number) ? (ratio > 1 ? "strong" : "weak") : (ratio > 1 ? "large" : "small");
    if (given == 0 || number == NUMBER_SEA_LEVEL)
        shoal_say(text, " is off");
    else if (fabs(ratio) < 1e-4)
        shoal_say(text, " is zero");
    else if (ratio < 0)
        shoal_say(text, " has the wrong sign");
    else if (ratio >= 1.9 || ratio <= 0.1)
        shoal_say(text, " is %.3g times too %s", ratio > 1 ? ratio : 1 / ratio, way);
    else
        shoal_say(text, " is %.2g%% too %s", 100 * fabs(ratio - 1), way);
}

static void say_number(char *text, shoal_number number, double value, double other, bool named) {
    const char *name = number_names[number] ? number_names[number] : "a factor of";
    const double gap = fabs(value - other), size = shoal_most(fabs(value), fabs(other));
    if (named)
        shoal_say(text, strstr(name, " of") ? "%s " : "%s = ", name);
    shoal_say(text, "%.*g", gap > 0 && gap < 2e-3 * size ? 7 : 4,
              fabs(value) < 1e-5 * size ? 0 : value);
}

/* "a = 1 and b = 2", or without the names. Terms that are turned together are one factor, and of
 * several knobs, those that have not moved are left out. */
static void say_numbers(char *text, const shoal_fitting *fitting, const double *numbers,
                        const double *others, bool named) {
    shoal_knob told = 0;
    for (int32_t i = 0; i < SHOAL_MAX_KNOBS && fitting->knobs[i]; i++) {
        const shoal_number first = (shoal_number)__builtin_ctzll(fitting->knobs[i]);
        if (!fitting->knobs[1] || fabs(numbers[first] - others[first]) >
                                      1e-4 * (fabs(numbers[first]) + fabs(others[first])))
            told |= number_names[first] ? fitting->knobs[i] : KNOB(first);
    }
    for (told = told ? told : fitting->knobs[0]; told;) {
        const shoal_number number = (shoal_number)__builtin_ctzll(told);
        say_number(text, number, numbers[number], others[number], named);
        told &= told - 1;
        shoal_say(text, "%s", !told ? "" : told & (told - 1) ? ", " : " and ");
    }
}

static void say_paces(char *text, const shoal_validator *validator, const double *fitted) {
    shoal_say(text, ": the frames fit dt = ");
    for (int32_t step = 0; step < validator->evidence_count; step++)
        shoal_say(text, "%s%.4g", step ? ", then " : "",
                  fitted[NUMBER_DT] * fitted[NUMBER_PACE + step]);
    shoal_say(text, "; the scene says %.4g.", validator->rule.numbers[NUMBER_DT]);
}

static void say_fitted(char *text, const shoal_validator *validator, const shoal_fitting *fitting,
                       const double *fitted) {
    const double *given = validator->rule.numbers;
    /* Of numbers that are turned together, one may be 0. */
    shoal_number first = (shoal_number)__builtin_ctzll(fitting->knobs[0]);
    if (given[first] == 0)
        first = (shoal_number)(63 - __builtin_clzll(fitting->knobs[0]));
    shoal_say(text, "%s", fitting->subject);
    if (first == NUMBER_PACE) {
        say_paces(text, validator, fitted);
        return;
    }
    if (!fitting->knobs[1])
        say_how_far(text, first, fitted[first], given[first]);
    shoal_say(text, ": the frames fit ");
    say_numbers(text, fitting, fitted, given, true);
    shoal_say(text, "; the scene says ");
    say_numbers(text, fitting, given, fitted, false);
    shoal_say(text, ".");

    const double ratio = fitted[first] / given[first], dt = given[NUMBER_DT];
    if (fitting->knobs[1])
        return;
    if (first == NUMBER_DT && ratio > 1.5 && fabs(ratio - round(ratio)) < 0.1)
        shoal_say(text, " Or the frames are %.0f steps apart.", ratio);
    else if (first != NUMBER_DT && dt < 0.2 && fabs(ratio * dt - 1) < 0.01)
        shoal_say(text, " That is as if its factor of dt were left out.");
}

void shoal_say_theory(char *text, const shoal_validator *validator, const shoal_theory *theory) {
    if (theory->charge_count > 1)
        shoal_say(text, "There are %d faults. ", theory->charge_count);
    for (int32_t i = 0; i < theory->charge_count; i++) {
        const shoal_charge *charge = &theory->charges[i];
        shoal_say(text, "%s%s", i ? " " : "", charge->text);
        if (charge->fitting)
            say_fitted(text, validator, charge->fitting, theory->rule.numbers);
    }
}

void shoal_say_where(char *text, const shoal_inquiry *inquiry) {
    static const char *const places[] = {
        [SHOAL_REGION_EDGES] = "on the edges of the grid: look at the edge rule",
        [SHOAL_REGION_OBSTACLES] = "on or beside solid cells: look at how obstacles are handled",
        [SHOAL_REGION_SURF] = "in the surf: look at breaking, or the clamp",
        [SHOAL_REGION_LAST_GROUP] = "in the last partial thread groups: look at the dispatch size",
        [SHOAL_REGION_SOURCES] = "where there are sources: look at Combine",
        [SHOAL_REGION_SCATTERED] = "scattered over the grid",
        [SHOAL_REGION_EVERYWHERE] = "wherever the water moves"};
    const shoal_validator *validator = inquiry->validator;
    const shoal_census *census = &inquiry->census;
    const shoal_box box = census->wrong_box;
    if (census->region == SHOAL_REGION_PATCH)
        shoal_say(text,
                  "The errors lie in one patch, from (%d, %d) to (%d, %d): if a splash fell there, "
                  "mask it or give it as a source.",
                  box.x0, box.y0, box.x1 - 1, box.y1 - 1);
    else
        shoal_say(text, "The errors lie %s.", places[census->region]);
    if (census->wrong_in[0] == census->wrong && validator->evidence_count > 1)
        shoal_say(text, " The frames just after frame %lld fit.",
                  (long long)validator->evidence[0].frame);
}
