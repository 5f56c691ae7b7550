/* Passes over all of the evidence: where the errors lie, and whether a theory leaves any. */
#include <math.h>
#include <string.h>

#include "core/half.h"
#include "core/view.h"
#include "validate/inquiry.h"

/* Thread groups of 8, 16 and 32 cells. */
#define GROUP_SIZES 3

void shoal_examine(const shoal_validator *validator, const shoal_variant *rule, int32_t step,
                   int32_t x, int32_t y, shoal_outcome *out) {
    const shoal_step *evidence = &validator->evidence[step];
    shoal_judge(validator, rule, evidence, x, y, out);
    const int64_t first_nan = validator->total.not_finite.frame;
    if (first_nan >= 0 && first_nan <= evidence->frame && !isfinite(out->error))
        out->excused = true;
}

double shoal_badness(const shoal_outcome *out) {
    if (out->excused || shoal_fits(out))
        return 0;
    return 1 + log(shoal_least(fabs(out->error) / out->allowed, 1e7));
}

/* Errors are measured in a unit that no theory can change. The limits keep float32's rounding,
 * which any theory that fits explains equally well, and stray cells out of the comparison. */
static void add_misfit(const shoal_variant *rule, const shoal_step *step, ptrdiff_t cell,
                       const shoal_outcome *out, shoal_trial *trial) {
    const double found = step->heights[rule->result][cell], gap = shoal_quantum(rule, found);
    if (found == 0 || out->excused)
        return;
    const double size =
        fabs(found) + fabsf(step->heights[AGE_NOW][cell]) + fabsf(step->heights[AGE_BEFORE][cell]);
    const double unit = gap + 32 * SHOAL_EPSILON * size + 0x1p-38;
    for (int32_t cut = 0; cut < 2; cut++) {
        const double share = (found + cut * out->cut - out->expected) / unit;
        trial->squares[cut] += shoal_least(shoal_most(share * share, 0.01), 9);
    }
    trial->cells++;
}

static double misfit_of(const shoal_trial *trial) {
    return trial->cells ? shoal_least(trial->squares[0], trial->squares[1]) / (double)trial->cells
                        : 1;
}

/* ---- The census ---- */

typedef struct counts {
    int64_t on_edges, by_solids, in_surf, on_sources;
    int64_t past_group[GROUP_SIZES], moving_past_group[GROUP_SIZES];
    uint64_t random;
    shoal_trial trial;
} counts;

static void grow(shoal_box *box, int32_t x, int32_t y) {
    *box = (shoal_box){shoal_lesser(box->x0, x), shoal_lesser(box->y0, y),
                       shoal_greater(box->x1, x + 1), shoal_greater(box->y1, y + 1)};
}

/* Keeps a fair sample of a stream, shuffled. `seen` counts this item. */
static void offer(shoal_sample *kept, int64_t seen, shoal_sample item, uint64_t *random) {
    *random = *random * 6364136223846793005u + 1442695040888963407u;
    const int64_t place = (int64_t)(((*random >> 32) * (uint64_t)seen) >> 32);
    if (seen <= SHOAL_SAMPLES)
        kept[seen - 1] = kept[place];
    if (place < SHOAL_SAMPLES)
        kept[place] = item;
}

static bool is_past_group(const shoal_sim_def *scene, int32_t size, int32_t x, int32_t y) {
    const int32_t group = 8 << size;
    return x >= (scene->width & -group) || y >= (scene->height & -group);
}

static void locate(const shoal_validator *validator, const shoal_step *step, int32_t x, int32_t y,
                   const shoal_outcome *out, counts *tally) {
    const shoal_sim_def *scene = &validator->scene;
    const ptrdiff_t cell = y * validator->stride + x, stride = validator->stride;
    const ptrdiff_t cross[] = {cell, cell - 1, cell + 1, cell - stride, cell + stride};
    bool solid = false;
    for (int32_t i = 0; i < COUNT_OF(cross); i++)
        solid = solid || (validator->obstacles && validator->obstacles[cross[i]] > 0.5f) ||
                (validator->terrain && validator->depth[cross[i]] == 0);
    const bool shallow =
        scene->model == SHOAL_MODEL_SHADER && validator->depth[cell] < scene->break_depth;
    tally->on_edges += x == 0 || y == 0 || x == scene->width - 1 || y == scene->height - 1;
    tally->by_solids += solid;
    tally->in_surf += out->limited || shallow;
    tally->on_sources += step->sources && step->sources[cell] != 0;
    for (int32_t size = 0; size < GROUP_SIZES; size++)
        tally->past_group[size] += is_past_group(scene, size, x, y);
}

static void count_cell(shoal_inquiry *inquiry, int32_t index, int32_t x, int32_t y, counts *tally) {
    const shoal_validator *validator = inquiry->validator;
    const shoal_step *step = &validator->evidence[index];
    const ptrdiff_t cell = y * validator->stride + x;
    const float found = step->heights[AGE_AFTER][cell];
    shoal_census *census = &inquiry->census;
    shoal_outcome out;
    shoal_examine(validator, &inquiry->base.rule, index, x, y, &out);
    if (out.excused || (found == 0 && out.expected == 0 && shoal_fits(&out)))
        return;

    census->moving++;
    census->all_halves =
        census->all_halves && shoal_half_to_float(shoal_float_to_half(found)) == found;
    census->all_bytes =
        census->all_bytes && fabs(found * 255.0 - round(found * 255.0)) <= 1e-4 * found;
    for (int32_t size = 0; size < GROUP_SIZES; size++)
        tally->moving_past_group[size] += is_past_group(&validator->scene, size, x, y);
    const bool can_tell = step->heights[AGE_OLDER] || !shoal_has_older(validator);
    if (can_tell && !shoal_looks_unwritten(validator, step, x, y))
        grow(&census->fresh_box, x, y);
    add_misfit(&inquiry->base.rule, step, cell, &out, &tally->trial);

    const shoal_sample sample = {index, x, y, out.expected, out.error, shoal_badness(&out)};
    if (sample.badness == 0) {
        offer(inquiry->samples + SHOAL_SAMPLES, census->moving - census->wrong, sample,
              &tally->random);
        return;
    }
    census->wrong_in[index]++;
    census->badness += (sample.badness - census->badness) / (double)(census->wrong + 1);
    offer(inquiry->samples, ++census->wrong, sample, &tally->random);
    grow(&census->wrong_box, x, y);
    locate(validator, step, x, y, &out, tally);
}

static shoal_region region_of(const shoal_inquiry *inquiry, const counts *tally) {
    const shoal_census *census = &inquiry->census;
    const shoal_sim_def *scene = &inquiry->validator->scene;
    const int64_t wrong = census->wrong, most = wrong - wrong / 20;
    const shoal_box box = census->wrong_box;
    const int32_t side = shoal_greater(box.x1 - box.x0, box.y1 - box.y0);
    if (wrong == 0)
        return SHOAL_REGION_NONE;
    if (tally->on_edges >= most)
        return SHOAL_REGION_EDGES;
    if (side <= 3)
        return SHOAL_REGION_PATCH;
    if (tally->by_solids >= most)
        return SHOAL_REGION_OBSTACLES;
    if (tally->on_sources >= most)
        return SHOAL_REGION_SOURCES;
    const bool widespread = 3 * wrong > census->moving;
    for (int32_t size = 0; size < GROUP_SIZES; size++)
        if (tally->past_group[size] == wrong && 2 * wrong > tally->moving_past_group[size] &&
            tally->moving_past_group[size] < census->moving)
            return SHOAL_REGION_LAST_GROUP;
    if (tally->in_surf == wrong && 2 * wrong <= census->moving)
        return SHOAL_REGION_SURF;
    if (widespread)
        return SHOAL_REGION_EVERYWHERE;
    return 3 * side <= shoal_greater(scene->width, scene->height) ? SHOAL_REGION_PATCH
                                                                  : SHOAL_REGION_SCATTERED;
}

static int32_t count_spots(const shoal_sample *samples, int32_t count) {
    int32_t spots = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t first = 0;
        while (samples[first].x != samples[i].x || samples[first].y != samples[i].y)
            first++;
        spots += first == i;
    }
    return spots;
}

void shoal_take_census(shoal_inquiry *inquiry) {
    const shoal_validator *validator = inquiry->validator;
    const shoal_box judged = validator->judged;
    const shoal_box empty = {validator->scene.width, validator->scene.height, 0, 0};
    shoal_census *census = &inquiry->census;
    *census = (shoal_census){
        .wrong_box = empty, .fresh_box = empty, .all_halves = true, .all_bytes = true};
    memset(inquiry->samples, 0, sizeof inquiry->samples);
    counts tally = {0};
    for (int32_t step = 0; step < validator->evidence_count; step++)
        for (int32_t y = judged.y0; y < judged.y1; y++)
            for (int32_t x = judged.x0; x < judged.x1; x++)
                if (shoal_is_judged(validator, &validator->evidence[step], x, y))
                    count_cell(inquiry, step, x, y, &tally);

    const int64_t right = census->moving - census->wrong;
    const int32_t right_samples = right < SHOAL_SAMPLES ? (int32_t)right : SHOAL_SAMPLES;
    inquiry->wrong_samples = census->wrong < SHOAL_SAMPLES ? (int32_t)census->wrong : SHOAL_SAMPLES;
    inquiry->sample_count = inquiry->wrong_samples + right_samples;
    memmove(inquiry->samples + inquiry->wrong_samples, inquiry->samples + SHOAL_SAMPLES,
            (size_t)right_samples * sizeof *inquiry->samples);
    census->spots = count_spots(inquiry->samples, inquiry->wrong_samples);
    census->misfit = misfit_of(&tally.trial);
    census->region = region_of(inquiry, &tally);
}

/* ---- A theory's trial ---- */

typedef struct trial_job {
    const shoal_validator *validator;
    const shoal_variant *rule;
    shoal_trial *trials;
    int32_t bands;
} trial_job;

static void try_band(int32_t band, void *data) {
    const trial_job *job = data;
    const shoal_validator *validator = job->validator;
    const int32_t end = shoal_band_start(validator, band + 1, job->bands);
    shoal_trial *trial = &job->trials[band];
    *trial = (shoal_trial){0};
    for (int32_t y = shoal_band_start(validator, band, job->bands); y < end; y++) {
        for (int32_t index = 0; index < validator->evidence_count; index++) {
            const shoal_step *step = &validator->evidence[index];
            for (int32_t x = 0; x < validator->scene.width; x++) {
                if (!shoal_is_judged(validator, step, x, y))
                    continue;
                shoal_outcome out;
                shoal_examine(validator, job->rule, index, x, y, &out);
                add_misfit(job->rule, step, y * validator->stride + x, &out, trial);
                if (out.excused || shoal_fits(&out))
                    continue;
                trial->objections[trial->objection_count++] =
                    (shoal_sample){.step = index, .x = x, .y = y};
                if (trial->objection_count == SHOAL_OBJECTIONS)
                    return;
            }
        }
    }
}

bool shoal_try_everywhere(shoal_inquiry *inquiry, const shoal_variant *rule, double *misfit) {
    const shoal_validator *validator = inquiry->validator;
    /* Split as for the most threads, so that no sum depends on how many there are. */
    trial_job job = {validator, rule, inquiry->trials,
                     shoal_band_count(validator, SHOAL_MAX_BANDS)};
    shoal_parallel_for(&validator->host, try_band, job.bands, &job);
    shoal_trial *whole = &inquiry->trials[0];
    for (int32_t band = 1; band < job.bands; band++) {
        const shoal_trial *part = &inquiry->trials[band];
        whole->cells += part->cells;
        whole->squares[0] += part->squares[0];
        whole->squares[1] += part->squares[1];
        for (int32_t i = 0; i < part->objection_count; i++)
            if (whole->objection_count < SHOAL_OBJECTIONS)
                whole->objections[whole->objection_count++] = part->objections[i];
    }
    *misfit = misfit_of(whole);
    return whole->objection_count == 0;
}
