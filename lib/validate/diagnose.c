/* The order in which causes are sought, and which of those that fit are reported. */
#include <math.h>
#include <string.h>

#include "core/host.h"
#include "validate/inquiry.h"

/* Wrong places that are few enough to be listed, and too few to tell two faults apart by. */
#define FEW_SPOTS 8

/* tanh by way of exp(2x) overflows past here. */
#define TANH_OVERFLOW 43

/* In twice the log-likelihood: what a knob must earn, and how far behind the best a cause may be.
 */
#define MARGIN 12

/* Gives the sentence of the next cause, for which there must be room. */
static char *new_cause(shoal_report *report, shoal_fault fault) {
    shoal_cause *cause = &report->causes[report->cause_count++];
    *cause = (shoal_cause){.fault = fault};
    return cause->text;
}

static void explain_not_finite(const shoal_validator *validator, shoal_report *report) {
    const shoal_cell_report cell = validator->total.not_finite;
    const shoal_step *step = &validator->evidence[0];
    const shoal_sim_def *scene = &validator->scene;
    char *text = new_cause(report, SHOAL_FAULT_NOT_FINITE);
    shoal_say(text, "%s first appears in frame %lld, at cell (%d, %d)",
              isnan(cell.found) ? "NaN" : "Infinity", (long long)cell.frame, cell.x, cell.y);
    if (validator->evidence_count == 0 || step->frame != cell.frame) {
        shoal_say(text, validator->stability > 1 ? ". The parameters are unstable."
                                                 : ", where no step could be judged.");
        return;
    }
    shoal_outcome out;
    shoal_judge(validator, &validator->rule, step, cell.x, cell.y, &out);
    double linear = 0;
    for (int32_t term = 0; term < TERM_COUNT; term++)
        linear += out.terms[term];
    const double argument = fabs(linear) / scene->break_amplitude * scene->break_sharpness;
    const double largest = validator->rule.storage == SHOAL_STORAGE_FLOAT16 ? 65000 : 1e37;
    if (fabs(linear) > largest)
        shoal_say(text, ", where the heights overflow%s.",
                  validator->stability > 1 ? " because the parameters are unstable" : "");
    else if (scene->model == SHOAL_MODEL_SHADER && out.limited && argument > TANH_OVERFLOW)
        shoal_say(text,
                  ", where breaking takes tanh(%.4g). Some GPUs overflow past %d: clamp the "
                  "argument to 10.",
                  argument, TANH_OVERFLOW);
    else
        shoal_say(text,
                  ", from finite heights that should give %.6g. Look for a texture that is not "
                  "initialised, or a division by zero.",
                  out.expected);
}

static bool are_same(const shoal_validator *validator, const float *a, const float *b) {
    for (int32_t y = 0; y < validator->scene.height; y++)
        if (memcmp(a + y * validator->stride, b + y * validator->stride,
                   (size_t)validator->scene.width * sizeof *a) != 0)
            return false;
    return true;
}

static bool explain_repeat(const shoal_inquiry *inquiry, shoal_report *report) {
    const shoal_validator *validator = inquiry->validator;
    const shoal_step *step = &validator->evidence[0];
    const bool last = are_same(validator, step->heights[AGE_AFTER], step->heights[AGE_NOW]);
    /* Water that starts at rest has two like frames too, but a fault would go on past them. */
    const bool first = step->frame == 2 && validator->evidence_count > 1 &&
                       inquiry->census.wrong == inquiry->census.wrong_in[0] &&
                       inquiry->census.region == SHOAL_REGION_EVERYWHERE &&
                       are_same(validator, step->heights[AGE_NOW], step->heights[AGE_BEFORE]);
    if (!last && !first)
        return false;
    char *text = new_cause(report, SHOAL_FAULT_CAPTURE);
    if (!validator->total.changed)
        shoal_say(text, "The frames are all alike, though this water should move: the kernel does "
                        "not run, or one stale buffer was dumped every time.");
    else
        shoal_say(text,
                  "Frame %lld repeats the frame before it: it was dumped twice, or from a stale "
                  "buffer, or no step was taken.",
                  (long long)step->frame - !last);
    return true;
}

static void explain_strays(const shoal_inquiry *inquiry, shoal_report *report) {
    const shoal_validator *validator = inquiry->validator;
    const shoal_census *census = &inquiry->census;
    const shoal_cell_report worst = validator->total.worst;
    const shoal_box box = census->wrong_box;
    const bool echo = census->wrong_in[0] == 1 && census->spots > 1 && box.x0 >= worst.x - 1 &&
                      box.x1 <= worst.x + 2 && box.y0 >= worst.y - 1 && box.y1 <= worst.y + 2;
    char *text = new_cause(report, SHOAL_FAULT_STRAY);
    if (census->spots == 1 || echo)
        shoal_say(text, "One cell, (%d, %d), is off by %.3g in frame %lld", worst.x, worst.y,
                  worst.found - worst.expected, (long long)worst.frame);
    else
        shoal_say(text, "Only %d cells are wrong, such as (%d, %d), off by %.3g in frame %lld",
                  census->spots, worst.x, worst.y, worst.found - worst.expected,
                  (long long)worst.frame);
    if (echo) {
        shoal_say(text, ". The errors round it in the next frames show that the GPU did not step "
                        "from that value, so the dump changed it.");
        return;
    }
    if (census->wrong > census->spots)
        shoal_say(text, ", and again in later frames");
    shoal_say(text, "; every other cell fits. Look for a stray write, or a splash or source that "
                    "the scene lacks.");
}

static void explain_nothing(const shoal_inquiry *inquiry, shoal_report *report) {
    char *text = new_cause(report, SHOAL_FAULT_UNKNOWN);
    shoal_say(text, "No known fault explains the frames. ");
    shoal_say_where(text, inquiry);
    if (inquiry->validator->evidence_count == 1)
        shoal_say(text, " More frames would tell more.");
    if (inquiry->lead_count > 0 && inquiry->leads[0].score < 0.5 &&
        inquiry->leads[0].knob_count <= 2) {
        shoal_say(text, " This accounts for some of the error, but not all: ");
        shoal_say_theory(text, inquiry->validator, &inquiry->leads[0]);
    } else if (inquiry->census.region >= SHOAL_REGION_SCATTERED) {
        shoal_say(text, " Check that the frames are consecutive and in order, and that the scene "
                        "is theirs. iWave, pipe and shallow-water models, flow advection, gates "
                        "and taps between texels cannot be judged.");
    }
}

/* Reports the theories that fit about as well as the best, the simplest and likeliest first. */
static void report_found(shoal_inquiry *inquiry, shoal_report *report) {
    const double cells = (double)inquiry->census.moving;
    double costs[SHOAL_MAX_FOUND], least = INFINITY;
    for (int32_t i = 0; i < inquiry->found_count; i++) {
        const shoal_theory *theory = &inquiry->found[i];
        /* A fit can always soak up a little of the rounding, however many cells there are. */
        const double soaked = theory->knob_count ? 0.04 + 0.005 * theory->knob_count : 0;
        costs[i] = cells * (log(theory->score) + soaked) + theory->knob_count * MARGIN + i;
        least = shoal_least(least, costs[i]);
    }
    while (report->cause_count < SHOAL_MAX_CAUSES) {
        int32_t best = 0;
        for (int32_t i = 1; i < inquiry->found_count; i++)
            best = costs[i] < costs[best] ? i : best;
        if (!(costs[best] < least + MARGIN))
            return;
        const shoal_theory *theory = &inquiry->found[best];
        shoal_say_theory(new_cause(report, theory->charges[0].fault), inquiry->validator, theory);
        costs[best] = INFINITY;
    }
}

static void open_inquiry(shoal_inquiry *inquiry, const shoal_validator *validator,
                         const shoal_theory *base) {
    inquiry->validator = validator;
    inquiry->base = *base;
    inquiry->found_count = inquiry->lead_count = 0;
    shoal_take_census(inquiry);
}

static bool seek_one_fault(shoal_inquiry *inquiry) {
    if (inquiry->census.wrong == 0)
        return false;
    shoal_suspect_reads(inquiry);
    shoal_suspect_rule(inquiry);
    shoal_suspect_planes(inquiry);
    shoal_suspect_dispatch(inquiry);
    if (inquiry->found_count == 0)
        shoal_suspect_any_box(inquiry);
    /* In float32 no fit could do better than a theory that has nothing to fit. */
    if (inquiry->found_count == 0 || inquiry->found[0].rule.storage != SHOAL_STORAGE_FLOAT32)
        shoal_suspect_one_number(inquiry);
    if (inquiry->found_count == 0)
        shoal_suspect_few_numbers(inquiry);
    return inquiry->found_count > 0;
}

/* Takes each lead for one fault, and seeks a second; then does so again from the best pair. Gives
 * whether `next` has found something. */
static bool seek_more_faults(const shoal_inquiry *first, shoal_inquiry *next) {
    shoal_theory pair = {.score = INFINITY};
    for (int32_t i = 0; i < first->lead_count; i++) {
        open_inquiry(next, first->validator, &first->leads[i]);
        if (seek_one_fault(next))
            return true;
        if (next->lead_count > 0 && first->leads[i].score * next->leads[0].score < pair.score) {
            pair = next->leads[0];
            pair.score *= first->leads[i].score;
        }
    }
    if (!(pair.score < 0.9))
        return false;
    open_inquiry(next, first->validator, &pair);
    return seek_one_fault(next);
}

static void seek(shoal_inquiry *inquiry, shoal_inquiry *next, shoal_report *report) {
    const shoal_census *census = &inquiry->census;
    if (explain_repeat(inquiry, report))
        return;
    if (seek_one_fault(inquiry)) {
        report_found(inquiry, report);
        return;
    }
    if (census->spots <= FEW_SPOTS) {
        explain_strays(inquiry, report);
        return;
    }
    const int32_t stride = shoal_find_stride(inquiry);
    if (stride > 0) {
        shoal_say(new_cause(report, SHOAL_FAULT_CAPTURE),
                  "The frames are %d %ssteps apart, not consecutive. Dump every one.", stride,
                  inquiry->validator->substeps > 1 ? "sub" : "");
        return;
    }
    if (seek_more_faults(inquiry, next)) {
        report_found(next, report);
        return;
    }
    shoal_suspect_all_numbers(inquiry);
    if (inquiry->found_count == 0)
        shoal_suspect_loosely(inquiry);
    if (inquiry->found_count > 0)
        report_found(inquiry, report);
    else
        explain_nothing(inquiry, report);
}

shoal_status shoal_diagnose(const shoal_validator *validator, shoal_report *report,
                            shoal_error *error) {
    const shoal_tally *total = &validator->total;
    const bool heights_wrong = validator->evidence_count > 0;
    const int64_t first_wrong = heights_wrong ? total->worst.frame : INT64_MAX;
    if (total->not_finite.frame >= 0 && total->not_finite.frame <= first_wrong)
        explain_not_finite(validator, report);
    const shoal_cell_report velocity = total->wrong_velocity;
    if (velocity.frame >= 0 && velocity.frame <= first_wrong && report->cause_count == 0) {
        shoal_say(new_cause(report, SHOAL_FAULT_BUFFERS),
                  "The velocity does not match the heights: in frame %lld at cell (%d, %d) it is "
                  "%.6g, but the height moved by %.6g times velocity_step. Check that factor, and "
                  "the channel.",
                  (long long)velocity.frame, velocity.x, velocity.y, velocity.found,
                  velocity.expected);
        report->worst = velocity.frame < first_wrong ? velocity : report->worst;
    }
    if (!heights_wrong)
        return SHOAL_OK;

    shoal_inquiry *inquiries =
        shoal_allocate(&validator->host, 2, sizeof *inquiries, "a diagnosis", error);
    if (!inquiries)
        return SHOAL_NO_MEMORY;
    open_inquiry(inquiries, validator, &(shoal_theory){.rule = validator->rule});
    report->region = inquiries->census.region;
    if (report->cause_count == 0)
        seek(&inquiries[0], &inquiries[1], report);
    else if (seek_one_fault(inquiries))
        report_found(inquiries, report);
    shoal_release(&validator->host, inquiries);
    return SHOAL_OK;
}
