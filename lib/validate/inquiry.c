/* Weighing one theory: cheaply at first, and on every cell only if it comes near. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/view.h"
#include "validate/inquiry.h"

/* Wrong cells in the first look. */
#define GLANCE 48

/* Twice the log-likelihood by which a fit must beat the base: about five standard deviations. */
#define SIGNIFICANT 25

typedef struct sampling {
    double left;    /* the share of the base's badness that remains */
    int32_t mended; /* wrong cells that now fit */
    int32_t moved;  /* cells whose expected value has changed enough to tell */
} sampling;

static sampling try_samples(const shoal_inquiry *inquiry, const shoal_variant *rule,
                            int32_t count) {
    const shoal_census *census = &inquiry->census;
    /* How many cells each right sample stands for, if each wrong one stands for one. */
    const double right_weight = (double)(census->moving - census->wrong) / (double)census->wrong *
                                inquiry->wrong_samples /
                                shoal_greater(1, inquiry->sample_count - inquiry->wrong_samples);
    sampling result = {0};
    double before = 0;
    for (int32_t i = 0; i < count; i++) {
        const shoal_sample *sample = &inquiry->samples[i];
        shoal_outcome out;
        shoal_examine(inquiry->validator, rule, sample->step, sample->x, sample->y, &out);
        const bool was_wrong = i < inquiry->wrong_samples;
        if (out.excused)
            continue;
        before += sample->badness;
        result.left += shoal_badness(&out) * (was_wrong ? 1 : right_weight);
        result.mended += was_wrong && shoal_fits(&out);
        result.moved += fabs(out.expected - sample->expected) > out.allowed / 4;
    }
    result.left = before > 0 ? result.left / before : 1;
    return result;
}

static const shoal_charge *latest_charge(const shoal_theory *theory) {
    return &theory->charges[theory->charge_count - 1];
}

static bool are_alike(const shoal_charge *a, const shoal_charge *b) {
    return a->fault == b->fault && a->fitting == b->fitting;
}

/* Keeps the best few, no two of which are alike. One that is barely better came later, and so is
 * less likely. */
static void add_lead(shoal_inquiry *inquiry, const shoal_theory *theory) {
    int32_t place = 0;
    while (place < inquiry->lead_count &&
           !are_alike(latest_charge(&inquiry->leads[place]), latest_charge(theory)))
        place++;
    if (place == SHOAL_MAX_LEADS)
        place--;
    if (place == inquiry->lead_count)
        inquiry->lead_count++;
    else if (inquiry->leads[place].score * 0.95 <= theory->score)
        return;
    for (; place > 0 && inquiry->leads[place - 1].score > theory->score; place--)
        inquiry->leads[place] = inquiry->leads[place - 1];
    inquiry->leads[place] = *theory;
}

/* A fit may miss cells that the sample lacks, so it is told of them and tried again. */
static bool stands_trial(shoal_inquiry *inquiry, shoal_theory *theory) {
    int32_t count = inquiry->sample_count;
    for (int32_t round = 0; !shoal_try_everywhere(inquiry, &theory->rule, &theory->score);
         round++) {
        if (theory->knob_count == 0 || round == SHOAL_FIT_ROUNDS)
            return false;
        const shoal_trial *trial = &inquiry->trials[0];
        memcpy(inquiry->samples + count, trial->objections,
               (size_t)trial->objection_count * sizeof *trial->objections);
        count += trial->objection_count;
        if (!shoal_fit(inquiry, theory, count) ||
            try_samples(inquiry, &theory->rule, count).left > 0)
            return false;
    }
    return true;
}

/* Gives the share of the badness that is left. */
static double weigh(shoal_inquiry *inquiry, shoal_theory *theory) {
    const sampling sampled = try_samples(inquiry, &theory->rule, inquiry->sample_count);
    const bool fitted = latest_charge(theory)->fitting != NULL;
    /* A few cells can be made to fit anything. */
    if (!(sampled.left < 0.98) || (fitted && sampled.moved < 3 * theory->knob_count))
        return sampled.left;
    if (sampled.left == 0 &&
        sampled.mended >= shoal_lesser(GLANCE, (inquiry->wrong_samples + 3) / 4) &&
        stands_trial(inquiry, theory)) {
        const double gain =
            (double)inquiry->census.moving * log(inquiry->census.misfit / theory->score);
        if (!fitted || gain > SIGNIFICANT)
            inquiry->found[inquiry->found_count++] = *theory;
        return 0;
    }
    /* Storage is seen in the values themselves, so it is the surest lead. Each knob costs a little,
     * since more of them always help. */
    const bool seen =
        latest_charge(theory)->fault == SHOAL_FAULT_STORAGE && !theory->rule.half_arithmetic;
    theory->score = seen ? 0 : sampled.left + 0.01 * theory->knob_count;
    add_lead(inquiry, theory);
    return sampled.left;
}

/* Suspects come likeliest first, so once one stands there is no need for another like it. */
static bool is_wanted(const shoal_inquiry *inquiry, const shoal_charge *charge) {
    /* Most kinds of fault are one field of a variant, where a second would undo the first. */
    for (int32_t i = 0; i < inquiry->base.charge_count; i++)
        if (are_alike(&inquiry->base.charges[i], charge) && charge->fault != SHOAL_FAULT_TERM)
            return false;
    for (int32_t i = 0; i < inquiry->found_count; i++)
        if (are_alike(latest_charge(&inquiry->found[i]), charge))
            return false;
    return inquiry->found_count < SHOAL_MAX_FOUND;
}

/* Whether coarse stores round to nearest or toward zero is not known, so a fit tries both. */
static void fit_and_weigh(shoal_inquiry *inquiry, const shoal_theory *start) {
    const int32_t ways = start->rule.storage == SHOAL_STORAGE_FLOAT32 ? 1 : 2;
    for (int32_t way = 0; way < ways && is_wanted(inquiry, latest_charge(start)); way++) {
        shoal_theory theory = *start;
        theory.rule.truncates = way == 1;
        if (!shoal_fit(inquiry, &theory, inquiry->sample_count))
            return;
        /* Half a step of rounding cannot account for errors far past the bound. */
        const double left = weigh(inquiry, &theory);
        if (left > 0.9 && inquiry->census.badness > 3)
            return;
    }
}

void shoal_suspect(shoal_inquiry *inquiry, const shoal_variant *rule, shoal_fault fault,
                   const char *format, ...) {
    shoal_charge charge = {.fault = fault};
    if (!is_wanted(inquiry, &charge) ||
        !(try_samples(inquiry, rule, shoal_lesser(GLANCE, inquiry->wrong_samples)).left < 0.995))
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(charge.text, sizeof charge.text, format, values);
    va_end(values);
    shoal_theory theory = inquiry->base;
    theory.rule = *rule;
    theory.charges[theory.charge_count++] = charge;
    if (theory.knob_count > 0)
        fit_and_weigh(inquiry, &theory);
    else
        weigh(inquiry, &theory);
}

void shoal_suspect_fit(shoal_inquiry *inquiry, const shoal_variant *start,
                       const shoal_fitting *fitting) {
    if (!(fitting->models & MODEL_BIT(start->model)))
        return;
    shoal_theory theory = inquiry->base;
    theory.rule = *start;
    theory.charges[theory.charge_count++] = (shoal_charge){fitting->fault, fitting, ""};
    shoal_knob turned = 0;
    for (int32_t i = 0; i < theory.knob_count; i++)
        turned |= theory.knobs[i];
    for (int32_t i = 0; i < SHOAL_MAX_KNOBS && fitting->knobs[i]; i++) {
        if ((fitting->knobs[i] & turned) || theory.knob_count == SHOAL_MAX_KNOBS)
            return;
        theory.knobs[theory.knob_count++] = fitting->knobs[i];
        if (fitting->knobs[i] & KNOB(NUMBER_BREAK_AMPLITUDE))
            theory.rule.amplitude_doubt = 1e-3;
    }
    fit_and_weigh(inquiry, &theory);
}
