/* Taking frames in: each is copied and judged in one pass, and only the last few are kept. */
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/float_mode.h"
#include "core/view.h"
#include "sim/model.h"
#include "validate/validator.h"

/* Past this many cells, two steps are evidence enough, and more would slow the diagnosis. */
#define LARGE_GRID (1 << 21)

/* Wrong cells are slow to judge. Once the evidence is in, if more than one in this many of its
 * cells are wrong, later frames are only searched for NaN. */
#define HOPELESS 50

/* One frame on its way in. */
typedef struct intake {
    const shoal_validator *validator;
    shoal_frame frame;
    shoal_step step;
    float *after, *sources, *ignore, *implied, *scrolled[2]; /* the planes that it fills */
    bool judges;
    int32_t bands;
    shoal_tally tallies[SHOAL_MAX_BANDS];
} intake;

void shoal_frame_defaults(shoal_frame *frame, size_t size) {
    const shoal_frame defaults = {0};
    shoal_write_sized(&defaults, sizeof defaults, frame, size);
}

static shoal_status check_frame(const shoal_validator *validator, const shoal_frame *frame,
                                shoal_error *error) {
    const int32_t width = validator->scene.width, height = validator->scene.height;
    if (width != height && frame->heights.width == height && frame->heights.height == width)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the frame is %dx%d and the scene %dx%d, so one is transposed; store "
                          "rows of x, one for each y",
                          height, width, width, height);
    SHOAL_TRY(shoal_view_check("the frame", frame->heights, width, height, error));
    SHOAL_TRY(shoal_check_range("scroll_x", frame->scroll_x, -width, width, error));
    SHOAL_TRY(shoal_check_range("scroll_y", frame->scroll_y, -height, height, error));
    if (frame->ignore.data)
        SHOAL_TRY(shoal_view_check("ignore", frame->ignore, width, height, error));
    SHOAL_TRY(shoal_bed_check(&(shoal_bed){.sources = frame->sources}, width, height, error));
    if (!frame->velocity.data)
        return SHOAL_OK;
    if (validator->rule.velocity_step == 0)
        return shoal_fail(
            error, SHOAL_BAD_ARGUMENT,
            "the frame has a velocity, but velocity_step is 0; set it to 1, or to dt");
    return shoal_view_check("velocity", frame->velocity, width, height, error);
}

static bool step_uses(const shoal_step *step, const float *plane) {
    for (int32_t age = 0; age < AGE_COUNT; age++)
        if (step->heights[age] == plane)
            return true;
    return step->sources == plane || step->ignore == plane;
}

static bool is_free(const intake *job, const float *plane) {
    for (int32_t i = 0; i < job->validator->evidence_count; i++)
        if (step_uses(&job->validator->evidence[i], plane))
            return false;
    return !step_uses(&job->step, plane) && plane != job->implied && plane != job->scrolled[0] &&
           plane != job->scrolled[1];
}

static shoal_status take_plane(shoal_validator *validator, intake *job, float **plane,
                               shoal_error *error) {
    for (int32_t i = validator->bed_plane_count; i < validator->plane_count; i++) {
        if (is_free(job, validator->planes[i])) {
            *plane = validator->planes[i];
            return SHOAL_OK;
        }
    }
    *plane = shoal_new_plane(validator, error);
    return *plane ? SHOAL_OK : SHOAL_NO_MEMORY;
}

/* Finds room for everything, and writes nothing. */
static shoal_status plan(shoal_validator *validator, intake *job, shoal_error *error) {
    const shoal_frame *frame = &job->frame;
    const float *const *last = validator->latest.heights;
    const bool ends_step = (validator->frames - 1) % validator->substeps == 0;
    shoal_step *step = &job->step;
    *step = (shoal_step){.frame = validator->frames,
                         .heights = {validator->implied ? NULL : last[AGE_BEFORE],
                                     validator->implied ? validator->implied : last[AGE_NOW],
                                     last[AGE_AFTER]},
                         .sources = ends_step ? validator->sources : NULL,
                         .ignore = validator->ignore};

    SHOAL_TRY(take_plane(validator, job, &job->after, error));
    step->heights[AGE_AFTER] = job->after;
    if (frame->sources.data) {
        SHOAL_TRY(take_plane(validator, job, &job->sources, error));
        step->sources = job->sources;
    }
    if (frame->ignore.data) {
        SHOAL_TRY(take_plane(validator, job, &job->ignore, error));
        step->ignore = job->ignore;
    }
    if (frame->velocity.data ||
        (validator->rule.velocity_step > 0 && step->sources && step->heights[AGE_NOW]))
        SHOAL_TRY(take_plane(validator, job, &job->implied, error));
    for (int32_t i = 0; i < 2; i++)
        if ((frame->scroll_x || frame->scroll_y) && step->heights[AGE_BEFORE + i])
            SHOAL_TRY(take_plane(validator, job, &job->scrolled[i], error));
    return SHOAL_OK;
}

/* Water stays where it is in the world, and new cells are flat. */
static void scroll(const shoal_validator *validator, const shoal_frame *frame, const float *from,
                   float *to) {
    const shoal_box grid = {0, 0, validator->scene.width, validator->scene.height};
    const ptrdiff_t stride = validator->stride, shift = frame->scroll_y * stride + frame->scroll_x;
    for (int32_t y = 0; y < grid.y1; y++)
        for (int32_t x = 0; x < grid.x1; x++)
            to[y * stride + x] = shoal_box_holds(grid, x + frame->scroll_x, y + frame->scroll_y)
                                     ? from[y * stride + x + shift]
                                     : 0;
    shoal_fill_ring(validator, to);
}

static void read_row(const intake *job, shoal_view view, int32_t y, float *to, shoal_tally *tally) {
    if (shoal_screen_of(job->validator)->read(view, y, to) || tally->not_finite.frame >= 0)
        return;
    int32_t x = 0;
    while (isfinite(to[x]))
        x++;
    tally->not_finite = (shoal_cell_report){.frame = job->step.frame, x, y, to[x]};
}

/* Where state is a velocity, the next step's previous height is the height less that velocity. A
 * source moves the height and leaves the velocity. */
static void imply_row(const intake *job, int32_t y, shoal_tally *tally) {
    const shoal_validator *validator = job->validator;
    const ptrdiff_t row = y * validator->stride;
    const float *now = job->step.heights[AGE_NOW];
    float *implied = job->implied + row;
    if (!job->frame.velocity.data) {
        for (int32_t x = 0; x < validator->scene.width; x++)
            implied[x] = now[row + x] + job->step.sources[row + x];
        return;
    }
    read_row(job, job->frame.velocity, y, implied, tally);
    if (job->judges)
        shoal_check_velocities(validator, &job->step, y, implied, tally);
    for (int32_t x = 0; x < validator->scene.width; x++)
        implied[x] = (float)(job->after[row + x] - validator->rule.velocity_step * implied[x]);
}

static void take_band(int32_t band, void *data) {
    intake *job = data;
    const shoal_validator *validator = job->validator;
    const shoal_variant *rule = &validator->rule;
    const int32_t width = validator->scene.width;
    const int32_t end = shoal_band_start(validator, band + 1, job->bands);
    shoal_tally tally = shoal_tally_empty();
    for (int32_t y = shoal_band_start(validator, band, job->bands); y < end; y++) {
        const ptrdiff_t row = y * validator->stride;
        float *heights = job->after + row;
        read_row(job, job->frame.heights, y, heights, &tally);
        for (int32_t x = 0; rule->storage == SHOAL_STORAGE_UNORM8 && x < width; x++)
            heights[x] =
                (float)(rule->unorm_low + heights[x] * (rule->unorm_high - rule->unorm_low));
        if (job->sources)
            shoal_view_read(job->frame.sources, 0, y, width, job->sources + row);
        if (job->ignore)
            shoal_view_read(job->frame.ignore, 0, y, width, job->ignore + row);
        for (int32_t x = 0; job->ignore && validator->ignore && x < width; x++)
            job->ignore[row + x] = fmaxf(job->ignore[row + x], validator->ignore[row + x]);
        if (job->judges)
            shoal_check_row(validator, &job->step, y, &tally);
        if (job->implied)
            imply_row(job, y, &tally);
    }
    job->tallies[band] = tally;
}

static void keep_as_evidence(shoal_validator *validator) {
    const bool large = validator->scene.width * validator->scene.height > LARGE_GRID;
    const int32_t count = validator->evidence_count, most = large ? 2 : SHOAL_EVIDENCE_STEPS;
    if (validator->total.worst.frame < 0 || count == most)
        return;
    validator->evidence[count] = validator->latest;
    validator->evidence[count].index = count;
    validator->evidence_count++;
    const int64_t cells = (int64_t)validator->scene.width * validator->scene.height * most;
    if (validator->evidence_count == most && validator->total.wrong > cells / HOPELESS)
        validator->last_judged = validator->latest.frame;
}

static SHOAL_NOINLINE shoal_status take_frame(shoal_validator *validator, intake *job,
                                              shoal_error *error) {
    SHOAL_TRY(check_frame(validator, &job->frame, error));
    SHOAL_TRY(plan(validator, job, error));

    if (validator->rule.storage == SHOAL_STORAGE_AUTO)
        validator->rule.storage = job->frame.heights.format == SHOAL_FLOAT16
                                      ? SHOAL_STORAGE_FLOAT16
                                      : SHOAL_STORAGE_FLOAT32;
    for (int32_t i = 0; i < 2; i++) {
        if (!job->scrolled[i])
            continue;
        scroll(validator, &job->frame, job->step.heights[AGE_BEFORE + i], job->scrolled[i]);
        job->step.heights[AGE_BEFORE + i] = job->scrolled[i];
        job->step.heights[AGE_OLDER] = NULL;
    }
    job->judges = job->step.heights[AGE_BEFORE] && !validator->last_judged;
    job->bands = shoal_band_count(validator, validator->host.threads);
    shoal_parallel_for(&validator->host, take_band, job->bands, job);
    shoal_fill_ring(validator, job->after);

    for (int32_t band = 0; band < job->bands; band++)
        shoal_tally_add(&validator->total, &job->tallies[band]);
    validator->parts |= job->sources ? SHOAL_PART_SOURCES : 0u;
    validator->masked |= job->ignore != NULL;
    validator->latest = job->step;
    validator->implied = job->implied;
    validator->frames++;
    keep_as_evidence(validator);
    return SHOAL_OK;
}

shoal_status shoal_validator_add_frame(shoal_validator *validator, const shoal_frame *frame,
                                       shoal_error *error) {
    if (!validator)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "validator is NULL; make one with shoal_validator_create");
    intake job = {.validator = validator};
    SHOAL_TRY(shoal_read_sized("frame", frame, &job.frame, sizeof job.frame, error));
    SHOAL_RETURN_IN_DEFAULT_MODE(take_frame(validator, &job, error));
}

shoal_status shoal_validator_add(shoal_validator *validator, shoal_view heights,
                                 shoal_error *error) {
    const shoal_frame frame = {.size = sizeof frame, .heights = heights};
    return shoal_validator_add_frame(validator, &frame, error);
}

shoal_status shoal_validate(const shoal_sim_def *scene, const shoal_validate_def *def,
                            const shoal_host *host, const shoal_view *frames, int32_t count,
                            shoal_report *report, size_t size, shoal_error *error) {
    if (!frames || count < 1)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "there are no frames; give three or more");
    shoal_validator *validator;
    shoal_status status = shoal_validator_create(scene, def, host, &validator, error);
    for (int32_t i = 0; status == SHOAL_OK && i < count; i++)
        status = shoal_validator_add(validator, frames[i], error);
    if (status == SHOAL_OK)
        status = shoal_validator_report(validator, report, size, error);
    shoal_validator_destroy(validator);
    return status;
}
