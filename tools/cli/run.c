/* shoal run: steps a scene, and writes its last heights. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/command.h"
#include "io/io.h"
#include "render/plain.h"
#include "scene/gauges.h"
#include "scene/snapshot.h"
#include "util/progress.h"
#include "util/util.h"

#define MOST_STEPS 1e15

static const option options[] = {
    {"steps", OPTION_INTEGER, "N", "steps to take", 0, MOST_STEPS},
    {"seconds", OPTION_NUMBER, "T", "or the time to simulate", 0, MOST_STEPS},
    {"out", OPTION_TEXT, "FILE", "the last heights: .npy, .exr, .raw or .f16, or a .png picture", 0,
     0},
    {"field", OPTION_TEXT, "NAME", "what --out holds: height (default), previous or foam", 0, 0},
    {"frames", OPTION_INTEGER, "N", "write the last N frames, as one 3-D .npy", 1, MOST_STEPS},
    {"gauges", OPTION_TEXT, "FILE", "log the scene's gauges as CSV", 0, 0},
    {"save", OPTION_TEXT, "FILE", "write a snapshot at the end", 0, 0},
    {"resume", OPTION_TEXT, "FILE", "start from a snapshot of this scene", 0, 0},
    {0},
};

static const struct field_choice {
    const char *name;
    shoal_field field;
    colour_map map;
} fields[] = {
    {"height", SHOAL_FIELD_HEIGHT, MAP_DIVERGING},
    {"previous", SHOAL_FIELD_PREVIOUS, MAP_DIVERGING},
    {"foam", SHOAL_FIELD_FOAM, MAP_SEQUENTIAL},
};

typedef struct job {
    const char *out, *gauge_path, *save, *resume; /* each may be NULL */
    const struct field_choice *field;
    int64_t steps, frames; /* with no frames, there is no stack */

    scene loaded;
    shoal_sim *sim;
    gauge_log gauges;
    frame_stack stack;
    double step_seconds;
} job;

static shoal_sim_info info_of(const shoal_sim *sim) {
    shoal_sim_info info;
    shoal_sim_get_info(sim, &info, sizeof info);
    return info;
}

static bool check_outputs(const job *work, const char *scene_name, shoal_error *error) {
    const char *outputs[] = {work->out, work->gauge_path, work->save};
    for (size_t i = 0; i < COUNT(outputs); i++) {
        bool taken = same_file(outputs[i], scene_name) ||
                     (outputs[i] != work->save && same_file(outputs[i], work->resume));
        for (size_t j = 0; j < i; j++)
            taken = taken || same_file(outputs[i], outputs[j]);
        if (taken)
            return fail(error,
                        "%s is named twice, and would be overwritten; give each its own file",
                        outputs[i]);
        if (!check_writable(outputs[i], error))
            return false;
    }
    if (work->frames && !(work->out && has_extension(work->out, ".npy")))
        return fail(error, "--frames writes a 3-D .npy; name one with --out");
    return !work->out || has_extension(work->out, ".png") || check_plane_format(work->out, error);
}

static bool read_arguments(job *work, const arguments *given, shoal_error *error) {
    work->out = option_text(given, "out", NULL);
    work->gauge_path = option_text(given, "gauges", NULL);
    work->save = option_text(given, "save", NULL);
    work->resume = option_text(given, "resume", NULL);
    work->frames = option_integer(given, "frames", 0);
    if (option_given(given, "steps") == option_given(given, "seconds"))
        return fail(error, "say how long to run with one of --steps N and --seconds T");
    const char *name = option_text(given, "field", "height");
    for (size_t i = 0; i < COUNT(fields); i++)
        if (strcmp(name, fields[i].name) == 0)
            work->field = &fields[i];
    if (!work->field)
        return fail(error, "--field is \"%s\"; use height, previous or foam", name);
    return check_outputs(work, given->operands[0], error);
}

static bool count_steps(job *work, const arguments *given, shoal_error *error) {
    const double seconds = option_number(given, "seconds", 0);
    const double steps = option_number(given, "steps", round(seconds / work->loaded.def.dt));
    if (steps > MOST_STEPS)
        return fail(error, "--seconds %g is %g steps; the most is %g", seconds, steps, MOST_STEPS);
    work->steps = (int64_t)steps;
    if (work->frames > work->steps + 1)
        return fail(error, "--frames %" PRId64 " needs at least %" PRId64 " steps", work->frames,
                    work->frames - 1);
    return true;
}

static bool prepare(job *work, const arguments *given, shoal_error *error) {
    scene *loaded = &work->loaded;
    if (!read_arguments(work, given, error) || !scene_load(given->operands[0], loaded, error) ||
        !scene_check_output(loaded, work->out, error) ||
        !scene_check_output(loaded, work->gauge_path, error) ||
        !scene_check_output(loaded, work->save, error) || !count_steps(work, given, error) ||
        !scene_create_sim(loaded, &given->host, &work->sim, error) ||
        (work->resume && !snapshot_resume(work->resume, loaded, work->sim, error)))
        return false;
    if (work->field->field == SHOAL_FIELD_FOAM && !info_of(work->sim).foam)
        return fail(error, "%s keeps no foam; give it a foam_lifetime, in seconds", loaded->name);
    return (!work->gauge_path ||
            gauges_open(&work->gauges, work->gauge_path, loaded, work->sim, error)) &&
           (!work->frames || stack_open(&work->stack, work->out, work->frames, loaded->def.width,
                                        loaded->def.height, error));
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* Batches are as long as they can be: they end only for a reading, a frame or the progress bar. */
static bool take_steps(job *work, progress *bar, shoal_error *error) {
    const shoal_sim_info start = info_of(work->sim);
    const int64_t last = start.steps + work->steps, first_frame = last + 1 - work->frames;
    const double updates = (double)start.width * start.height * start.substeps;
    const int64_t between_redraws = 64 * (int64_t)ceil(1e7 / updates);
    for (int64_t now = start.steps;;) {
        if ((work->gauge_path && !gauges_read(&work->gauges, error)) ||
            (now >= first_frame &&
             !stack_add(&work->stack, shoal_sim_view(work->sim, work->field->field), error)))
            return false;
        if (now == last)
            return true;
        int64_t batch = least(last - now, between_redraws);
        batch = least(batch, now < first_frame ? first_frame - now : 1);
        if (work->gauge_path)
            batch = least(batch, work->gauges.every - now % work->gauges.every);
        const double began = seconds_now();
        if (!scene_step(&work->loaded, work->sim, batch, error))
            return false;
        work->step_seconds += seconds_now() - began;
        now += batch;
        progress_update(bar, (double)(now - start.steps) / (double)work->steps);
    }
}

static bool write_view(const job *work, shoal_view view, shoal_error *error) {
    const shoal_sim_info info = info_of(work->sim);
    const bool metres = info.model == SHOAL_MODEL_OCEAN && work->field->field != SHOAL_FIELD_FOAM;
    char title[64];
    snprintf(title, sizeof title, "%s%s at %.6g s", work->field->name, metres ? " (m)" : "",
             info.time);
    plane solid;
    if (!plane_create(&solid, view.width, view.height, error))
        return false;
    /* A middling grid is clear at a pixel to a cell. Enlarged, it would take longer to compress
     * than to step. */
    const int32_t side = view.width > view.height ? view.width : view.height;
    const plain_style style = {.map = work->field->map,
                               .title = title,
                               .solid = plane_view(&solid),
                               .longest_side = side > 480 && side < 1024 ? side : 0};
    const bool fine = shoal_sim_export(work->sim, SHOAL_FIELD_SOLID, 0, 0, plane_buffer(&solid),
                                       error) == SHOAL_OK &&
                      plain_write(work->out, view, &style, error);
    plane_free(&solid);
    return fine;
}

static bool write_out(job *work, shoal_error *error) {
    const shoal_view view = shoal_sim_view(work->sim, work->field->field);
    if (work->frames)
        return output_commit(&work->stack.out, error);
    return has_extension(work->out, ".png") ? write_view(work, view, error)
                                            : write_plane(work->out, view, error);
}

/* The snapshot goes last. If it replaces the one resumed from, a run that fails can then be
 * repeated. */
static bool write_results(job *work, shoal_error *error) {
    return (!work->out || write_out(work, error)) &&
           (!work->gauge_path || output_commit(&work->gauges.out, error)) &&
           (!work->save || snapshot_write(work->save, work->sim, error));
}

static void report_run(const job *work, const arguments *given, json_t *report) {
    const shoal_sim_info info = info_of(work->sim);
    const uint64_t hash = shoal_hash(shoal_sim_view(work->sim, SHOAL_FIELD_HEIGHT));
    json_object_update_new(
        report, json_pack("{s:o, s:s, s:i, s:f, s:s, s:i, s:i, s:I, s:i, s:f}", "hash",
                          json_hash(hash), "isa", shoal_isa_name(info.isa), "threads", info.threads,
                          "step_seconds", work->step_seconds, "model", shoal_model_name(info.model),
                          "width", info.width, "height", info.height, "steps",
                          (json_int_t)work->steps, "substeps", info.substeps, "time", info.time));
    if (given->json)
        return;
    /* Standard output may be carrying the data. */
    const char *data = "/dev/stdout";
    FILE *to = same_file(work->out, data) || same_file(work->gauge_path, data) ||
                       same_file(work->save, data)
                   ? stderr
                   : stdout;
    fprintf(to, "%s, %d x %d: %" PRId64 " steps to t = %g s in %.3g s (%s, %d thread%s)\n",
            shoal_model_name(info.model), info.width, info.height, work->steps, info.time,
            work->step_seconds, shoal_isa_name(info.isa), info.threads,
            info.threads == 1 ? "" : "s");
    fprintf(to, "hash %016" PRIx64 "\n", hash);
    if (work->loaded.gauge_count > 0 && !work->gauge_path)
        fputs("The scene has gauges: --gauges FILE logs them.\n", to);
}

static exit_status run(const arguments *given, json_t *report, shoal_error *error) {
    job work = {0};
    bool fine = prepare(&work, given, error);
    progress bar = progress_start("stepping");
    fine = fine && take_steps(&work, &bar, error);
    progress_end(&bar);
    fine = fine && write_results(&work, error);
    if (fine)
        report_run(&work, given, report);
    output_abandon(&work.stack.out);
    gauges_close(&work.gauges);
    shoal_sim_destroy(work.sim);
    scene_free(&work.loaded);
    return fine ? EXIT_FINE : EXIT_BAD_INPUT;
}

const command run_command = {
    .name = "run",
    .operands = "SCENE",
    .summary = "Step a scene, and write its last heights as data or a picture.",
    .example = "shoal run harbour --steps 1000 --out harbour.png",
    .least_operands = 1,
    .most_operands = 1,
    .options = {options},
    .run = run,
};
