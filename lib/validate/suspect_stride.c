/* Frames that are several steps apart.
 *
 * Write the linear rule as next = A u - b p. Frames n steps apart obey next = 2 W(n) - b^n p, where
 * W(0) = u, W(1) = A u / 2, and the rule itself gives the rest. That is exact if b is the same
 * everywhere and nothing breaks, and otherwise very near. So this one test asks only that most
 * errors all but vanish. */
#include <math.h>
#include <stdlib.h>

#include "validate/inquiry.h"

#define LONGEST 16
#define SIDE (2 * LONGEST + 1)
#define CELLS_TRIED 30
#define MOST_MISSES 12 /* for cells within reach of surf or sources */

/* The share of its error that a cell may keep. */
#define LEFT 0.02

/* W at two steps, round a cell. */
typedef struct patch {
    double heights[2][SIDE][SIDE];
} patch;

static double linear_step(const shoal_variant *rule, const shoal_inputs *in, double *keep) {
    shoal_outcome out;
    shoal_predict(rule, in, &out);
    double sum = 0;
    for (int32_t term = 0; term < TERM_SURF; term++)
        sum += out.terms[term];
    if (keep && out.terms[TERM_MOMENTUM] != 0)
        *keep = 1 + out.terms[TERM_DAMPING] / out.terms[TERM_MOMENTUM];
    return sum;
}

static void step_cell(const shoal_inquiry *inquiry, const shoal_sample *sample, int32_t step,
                      int32_t dx, int32_t dy, patch *w) {
    const shoal_validator *validator = inquiry->validator;
    const shoal_variant *rule = &inquiry->base.rule;
    const shoal_box grid = {0, 0, validator->scene.width, validator->scene.height};
    const int32_t x = sample->x + dx, y = sample->y + dy;
    shoal_inputs in;
    if (!shoal_box_holds(grid, x, y) ||
        !shoal_gather(validator, rule, &validator->evidence[sample->step], x, y, &in))
        return;
    double(*now)[SIDE] = w->heights[(step - 1) & 1];
    double *next = &w->heights[step & 1][LONGEST + dy][LONGEST + dx];
    if (step == 1) {
        now[LONGEST + dy][LONGEST + dx] = in.u[SHOAL_CENTRE];
        in.previous = 0;
        *next = linear_step(rule, &in, NULL) / 2;
        return;
    }
    in.u[SHOAL_CENTRE] = now[LONGEST + dy][LONGEST + dx];
    for (int32_t side = 0; side < 4; side++) {
        const shoal_offset tap = rule->taps[side];
        in.u[side] = shoal_box_holds(grid, x + tap.dx, y + tap.dy)
                         ? now[LONGEST + dy + tap.dy][LONGEST + dx + tap.dx]
                         : in.u[SHOAL_CENTRE];
    }
    in.previous = *next;
    *next = linear_step(rule, &in, NULL);
}

static bool fits_stride(const shoal_inquiry *inquiry, const shoal_sample *sample,
                        const shoal_inputs *in, int32_t stride) {
    patch w = {0};
    for (int32_t step = 1; step <= stride; step++)
        for (int32_t dy = step - stride; dy <= stride - step; dy++)
            for (int32_t dx = step - stride + abs(dy); dx <= stride - step - abs(dy); dx++)
                step_cell(inquiry, sample, step, dx, dy, &w);
    double keep = 1;
    linear_step(&inquiry->base.rule, in, &keep);
    const double expected =
        2 * w.heights[stride & 1][LONGEST][LONGEST] - pow(keep, stride) * in->previous;
    const double size = shoal_most(fabs(in->u[SHOAL_CENTRE]), fabs(in->found));
    const double noise = stride * stride * shoal_quantum(&inquiry->base.rule, size);
    const double left = fabs(in->found - expected);
    return left <= LEFT * fabs(sample->error) + noise && left < fabs(sample->error) / 2;
}

int32_t shoal_find_stride(const shoal_inquiry *inquiry) {
    const shoal_validator *validator = inquiry->validator;
    if (4 * inquiry->census.wrong < inquiry->census.moving)
        return 0;
    for (int32_t stride = 2; stride <= LONGEST; stride++) {
        int32_t tried = 0, misses = 0;
        for (int32_t i = 0;
             i < inquiry->wrong_samples && tried < CELLS_TRIED && misses <= MOST_MISSES; i++) {
            const shoal_sample *sample = &inquiry->samples[i];
            shoal_inputs in;
            if (!shoal_gather(validator, &inquiry->base.rule, &validator->evidence[sample->step],
                              sample->x, sample->y, &in) ||
                shoal_may_be_limited(validator, &in) || in.source != 0)
                continue;
            tried++;
            misses += !fits_stride(inquiry, sample, &in, stride);
        }
        if (tried == CELLS_TRIED && misses <= MOST_MISSES)
            return stride;
    }
    return 0;
}
