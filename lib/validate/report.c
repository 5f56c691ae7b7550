/* The verdict, and the notes that qualify it. */
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/error.h"
#include "core/float_mode.h"
#include "core/view.h"
#include "validate/validator.h"

#define NAME_AT(names, index)                                                                      \
    ((uint32_t)(index) < sizeof(names) / sizeof *(names) ? (names)[index] : NULL)

const char *shoal_storage_name(shoal_storage storage) {
    static const char *const names[] = {"auto", "float32", "float16", "unorm8", "integer"};
    return NAME_AT(names, storage);
}

const char *shoal_verdict_name(shoal_verdict verdict) {
    static const char *const names[] = {"unproven", "exact", "rounding", "mismatch"};
    return NAME_AT(names, verdict);
}

const char *shoal_part_name(shoal_part part) {
    static const char *const names[] = {"waves", "damping", "advection", "breaking",
                                        "edges", "solids",  "sources"};
    return __builtin_popcount(part) == 1 ? NAME_AT(names, __builtin_ctz(part)) : NULL;
}

const char *shoal_region_name(shoal_region region) {
    static const char *const names[] = {"none",    "edges", "obstacles", "surf",      "last group",
                                        "sources", "patch", "scattered", "everywhere"};
    return NAME_AT(names, region);
}

const char *shoal_fault_name(shoal_fault fault) {
    static const char *const names[] = {"unknown", "not finite", "capture", "storage", "buffers",
                                        "race",    "dispatch",   "edges",   "depth",   "obstacles",
                                        "sources", "breaking",   "term",    "uniform", "stray"};
    return NAME_AT(names, fault);
}

shoal_verdict shoal_validator_verdict(const shoal_validator *validator) {
    if (!validator)
        return SHOAL_VERDICT_UNPROVEN;
    const shoal_tally *total = &validator->total;
    if (total->wrong > 0 || total->not_finite.frame >= 0)
        return SHOAL_VERDICT_MISMATCH;
    if (!(total->exercised & SHOAL_PART_WAVES))
        return SHOAL_VERDICT_UNPROVEN;
    return total->inexact > 0 ? SHOAL_VERDICT_ROUNDING : SHOAL_VERDICT_EXACT;
}

__attribute__((format(printf, 2, 3))) static void note(shoal_report *report, const char *format,
                                                       ...) {
    if (report->note_count == SHOAL_MAX_NOTES)
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(report->notes[report->note_count++], SHOAL_SENTENCE_BYTES, format, values);
    va_end(values);
}

static void note_unproven(const shoal_validator *validator, shoal_report *report) {
    if (!validator->latest.heights[AGE_BEFORE])
        note(report, "Each frame is judged from the two before it, so give three or more.");
    else if (report->judged == 0)
        note(report, "The mask, the border and the open edges leave no cell to judge.");
    else
        note(report,
             "The frames prove nothing: %s. Disturb the water, and dump frames while waves are "
             "moving.",
             validator->total.changed ? "they are flat, or their waves are lost in rounding"
                                      : "they are flat or all alike");
}

static void note_unjudged(const shoal_validator *validator, shoal_report *report) {
    const shoal_sim_def *scene = &validator->scene;
    bool open = false;
    for (int32_t side = 0; side < 4; side++)
        open = open || scene->edges[side] == SHOAL_EDGE_OPEN;
    if (open)
        note(report, "Open edges are not judged: that is the outer %d cells along each of them.",
             SHOAL_OPEN_EDGE_CELLS);
    if (validator->border > 0 || validator->masked)
        note(report, "Cells %s were not judged.",
             validator->border == 0 ? "under the mask"
             : validator->masked    ? "under the mask or in the border"
                                    : "in the border");
    if (validator->substeps > 1)
        note(report,
             "A step of this scene is %d substeps of %.6g s, and each frame is taken as one "
             "substep. Frames a whole step apart cannot be judged.",
             validator->substeps, validator->rule.numbers[NUMBER_DT]);
    if (validator->last_judged && validator->frames > validator->last_judged + 1)
        note(report, "So much is wrong that frames after frame %lld were only searched for NaN.",
             (long long)validator->last_judged);
    if (scene->rest_height > 0)
        note(report, "Resting is not judged: the frames are held to a rest_height of 0.");
}

static void note_untested(const shoal_validator *validator, shoal_report *report) {
    const char *const sentences[] = {
        NULL,
        "Damping was too faint to tell from rounding, so it is untested.",
        "Advection was too faint to tell from rounding, so it is untested.",
        validator->scene.model == SHOAL_MODEL_RIPPLE
            ? "No cell reached the clamp, so it is untested."
            : "No cell broke, so breaking is untested.",
        "No wave was judged at an edge of the grid, so the edge rule is untested.",
        "No wave reached a solid cell, so solids are untested.",
        "No source fell on water that was judged, so sources are untested."};
    for (uint32_t bit = 1; bit < sizeof sentences / sizeof *sentences; bit++)
        if (report->untested >> bit & 1)
            note(report, "%s", sentences[bit]);
}

static void add_notes(const shoal_validator *validator, shoal_report *report) {
    if (report->verdict == SHOAL_VERDICT_UNPROVEN)
        note_unproven(validator, report);
    if (isinf(report->stability))
        note(report, "The parameters are unstable: they amplify waves at any dt.");
    else if (report->stability > 1)
        note(report,
             "The parameters are unstable: they use %.4g%% of the stability limit, so the shortest "
             "waves grow without bound.",
             100 * report->stability);
    note_unjudged(validator, report);
    if (validator->total.sources_leaked > 0)
        note(report, "Sources on solid cells were %s. shoal ignores them; either is accepted.",
             validator->total.sources_blocked ? "let through in some cells only" : "let through");
    else if (validator->total.sources_blocked)
        note(report, "Sources on solid cells were ignored, as shoal does.");
    if (report->verdict == SHOAL_VERDICT_EXACT || report->verdict == SHOAL_VERDICT_ROUNDING)
        note_untested(validator, report);
}

static SHOAL_NOINLINE shoal_status fill(const shoal_validator *validator, shoal_report *report,
                                        shoal_error *error) {
    const shoal_tally *total = &validator->total;
    *report = (shoal_report){.verdict = shoal_validator_verdict(validator),
                             .storage = validator->rule.storage,
                             .frames = validator->frames,
                             .judged = total->judged,
                             .inexact = total->inexact,
                             .wrong = total->wrong,
                             .stability = validator->stability,
                             .exercised = total->exercised & validator->parts,
                             .untested = validator->parts & ~total->exercised,
                             .worst = total->worst,
                             .not_finite = total->not_finite};
    add_notes(validator, report);
    if (report->verdict != SHOAL_VERDICT_MISMATCH)
        return SHOAL_OK;
    SHOAL_TRY(shoal_diagnose(validator, report, error));
    if (report->worst.frame >= 0 && report->worst.found == 0 &&
        fabs(report->worst.expected) < validator->scene.rest_height) {
        report->cause_count = 1;
        report->causes[0] = (shoal_cause){
            SHOAL_FAULT_CAPTURE, "Water under the scene's rest_height was set to 0, which is not "
                                 "part of the rule. Dump frames with a rest_height of 0."};
    }
    return SHOAL_OK;
}

shoal_status shoal_validator_report(const shoal_validator *validator, shoal_report *report,
                                    size_t size, shoal_error *error) {
    if (!validator || !report)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "%s is NULL; give one",
                          validator ? "report" : "validator");
    shoal_report full;
    const int rounding = fegetround();
    const shoal_float_mode mode = shoal_float_mode_enter();
    fesetround(FE_TONEAREST); /* on x86, printf follows the x87 unit, which the mode leaves alone */
    const shoal_status status = fill(validator, &full, error);
    fesetround(rounding);
    shoal_float_mode_leave(mode);
    if (status == SHOAL_OK)
        shoal_write_sized(&full, sizeof full, report, size);
    return status;
}

typedef struct error_map {
    const shoal_validator *validator;
    const shoal_step *step;
    shoal_buffer to;
    int32_t bands;
} error_map;

static float error_share(const error_map *map, int32_t x, int32_t y) {
    if (!shoal_is_judged(map->validator, map->step, x, y))
        return 0;
    shoal_outcome out;
    shoal_judge(map->validator, &map->validator->rule, map->step, x, y, &out);
    return isfinite(out.error) ? (float)shoal_least(FLT_MAX, fabs(out.error) / out.allowed) : NAN;
}

static void map_band(int32_t band, void *data) {
    const error_map *map = data;
    const int32_t end = shoal_band_start(map->validator, band + 1, map->bands);
    for (int32_t y = shoal_band_start(map->validator, band, map->bands); y < end; y++) {
        for (int32_t x = 0; x < map->to.width; x++) {
            const float share = error_share(map, x, y);
            shoal_buffer_write(map->to, x, y, 1, &share);
        }
    }
}

shoal_status shoal_validator_errors(const shoal_validator *validator, shoal_buffer to,
                                    shoal_error *error) {
    if (!validator || !validator->latest.heights[AGE_BEFORE])
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "no frame has been judged yet; add three or more");
    SHOAL_TRY(shoal_buffer_check("the buffer", to, validator->scene.width, validator->scene.height,
                                 error));
    error_map map = {validator,
                     validator->evidence_count ? validator->evidence : &validator->latest, to,
                     shoal_band_count(validator, validator->host.threads)};
    shoal_parallel_for(&validator->host, map_band, map.bands, &map);
    return SHOAL_OK;
}
