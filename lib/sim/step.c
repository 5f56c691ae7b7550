/* Stepping: cuts a request into batches at the steps where something else must happen. */
#include <math.h>

#include "core/error.h"
#include "core/float_mode.h"
#include "sim/state.h"

/* Steps between rests. */
#define REST_EVERY 32

/* Keeps a batch's substeps within an int32_t. */
#define LONGEST_BATCH 65536

static shoal_status refuse_blown_up(const shoal_sim *sim, shoal_error *error) {
    return shoal_fail(error, SHOAL_BLOWN_UP,
                      "the simulation blew up in step %lld; lower %s, then reset or restore it",
                      (long long)sim->steps,
                      sim->def.model == SHOAL_MODEL_SHADER
                          ? "the advection or dt, or smooth the depth"
                          : "the heights or sources that it is given");
}

/* Steps in which nothing happens but waves. */
static void run_batch(shoal_sim *sim, int32_t steps) {
    const int32_t total = steps * sim->substeps;
    for (int32_t done = 0; done < total;) {
        if (sim->survey_in == 0)
            shoal_survey(sim);
        /* Heights given for solid cells are read once by their neighbours, as on a GPU. */
        const int32_t most = sim->wet_solids ? 1 : shoal_lesser(total - done, sim->survey_in);
        int32_t failed = -1;
        const int32_t taken = shoal_pass(sim, done, most, &failed);
        if (failed >= 0) {
            sim->steps += (done + failed) / sim->substeps + 1;
            sim->blown_up = true;
            return;
        }
        if (sim->wet_solids)
            shoal_dry_solids(sim, shoal_whole(sim));
        sim->wet_solids = false;
        sim->survey_in -= taken;
        done += taken;
    }
    sim->steps += steps;
}

static SHOAL_NOINLINE shoal_status step(shoal_sim *sim, int64_t steps, shoal_error *error) {
    SHOAL_TRY(shoal_check_range("steps", (double)steps, 0, 1e15, error));
    const bool rests = sim->def.rest_height > 0;
    for (const int64_t end = sim->steps + steps; sim->steps < end && !sim->blown_up;) {
        const int64_t quiet = shoal_events_apply(sim), left = end - sim->steps;
        const int64_t most = rests ? REST_EVERY - sim->steps % REST_EVERY : LONGEST_BATCH;
        const int64_t wanted = quiet < left ? quiet : left;
        run_batch(sim, (int32_t)(wanted < most ? wanted : most));
        if (rests && sim->steps % REST_EVERY == 0 && !sim->blown_up)
            shoal_rest(sim);
    }
    return sim->blown_up ? refuse_blown_up(sim, error) : SHOAL_OK;
}

shoal_status shoal_sim_step(shoal_sim *sim, int64_t steps, shoal_error *error) {
    SHOAL_REQUIRE(sim);
    SHOAL_RETURN_IN_DEFAULT_MODE(step(sim, steps, error));
}

static SHOAL_NOINLINE shoal_status advance(shoal_sim *sim, double seconds, shoal_tick *tick,
                                           shoal_error *error) {
    SHOAL_TRY(shoal_check_range("the elapsed time", seconds, 0, 1e12, error));
    if (sim->blown_up)
        return refuse_blown_up(sim, error);
    const double dt = sim->def.dt, time = sim->held + seconds;
    const double due = fmax(0, floor(time / dt + SHOAL_STEP_TOLERANCE));
    const double steps = fmin(due, sim->def.max_steps);
    sim->held = fmin(fmax(time - due * dt, -dt), dt);
    if (tick)
        *tick = (shoal_tick){(int32_t)steps, (due - steps) * dt};
    return step(sim, (int64_t)steps, error);
}

shoal_status shoal_sim_advance(shoal_sim *sim, double seconds, shoal_tick *tick,
                               shoal_error *error) {
    if (tick)
        *tick = (shoal_tick){0};
    SHOAL_REQUIRE(sim);
    SHOAL_RETURN_IN_DEFAULT_MODE(advance(sim, seconds, tick, error));
}
