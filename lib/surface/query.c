/* Queries, grids, normal maps and uniforms: their arguments are checked here, and the work is
 * shared out to the kernels. */
#include "surface/surface.h"

#include "core/error.h"
#include "core/isa.h"
#include "core/view.h"

SHOAL_DISPATCH(shoal_sampler, shoal_sampler)
SHOAL_DISPATCH(shoal_normal_mapper, shoal_normal_mapper)

/* The least work that pays for waking a thread. */
#define POINTS_PER_TASK 2048
#define NORMALS_PER_TASK 65536

/* Seconds: 30,000 years. */
#define LATEST 1e12

static void gather_coast(const shoal_coast *coast, shoal_world *world) {
    shoal_coast_info info;
    shoal_coast_get_info(coast, &info, sizeof info);
    world->coast_lattice = (shoal_lattice){info.origin_x,   info.origin_y, 1 / info.cell_x,
                                           1 / info.cell_y, info.width,    info.height};
    for (int32_t field = 0; field < SHOAL_COAST_FIELD_COUNT; field++)
        world->coast[field] = shoal_coast_view(coast, (shoal_coast_field)field);
    world->sea_level = info.sea_level;
    world->coast_level = (float)info.sea_level;
}

static void gather_sim(const shoal_sim *sim, const shoal_sim_info *info, shoal_world *world) {
    const double per_cell = 1 / info->cell_size;
    const shoal_view none = {0};
    world->sim_lattice = (shoal_lattice){info->origin_x, info->origin_y, per_cell,
                                         per_cell,       info->width,    info->height};
    world->heights = shoal_sim_view(sim, SHOAL_FIELD_HEIGHT);
    world->previous = shoal_sim_view(sim, SHOAL_FIELD_PREVIOUS);
    world->foam = info->foam ? shoal_sim_view(sim, SHOAL_FIELD_FOAM) : none;
    world->depth = info->model == SHOAL_MODEL_OCEAN ? shoal_sim_view(sim, SHOAL_FIELD_DEPTH) : none;
    world->sea_level = info->sea_level;
    world->cell_size = (float)info->cell_size;
    world->per_substep = (float)(info->substeps / info->dt);
}

static shoal_status gather_world(const shoal_surface *surface, double time, shoal_world *world,
                                 shoal_error *error) {
    SHOAL_REQUIRE(surface);
    SHOAL_TRY(shoal_check_range("time", time, -LATEST, LATEST, error));
    const shoal_surface_def *def = &surface->def;
    world->origin_x = def->origin_x;
    world->origin_y = def->origin_y;
    world->sea_level = def->sea_level;
    world->contacts = surface->contacts;
    world->contact_count = surface->contact_count;
    world->contact_width = def->contact_width;
    world->coast_lattice.width = 0;
    if (def->coast)
        gather_coast(def->coast, world);
    bool calm = def->analytic == SHOAL_ANALYTIC_OFF;
    world->sim = def->sim;
    if (def->sim) {
        shoal_sim_info info;
        shoal_sim_get_info(def->sim, &info, sizeof info);
        gather_sim(def->sim, &info, world);
        calm |= def->analytic == SHOAL_ANALYTIC_AUTO && info.incoming_wave;
    }
    world->sea = calm ? surface->calm : surface->sea;
    shoal_sea_advance(&world->sea, time);
    return SHOAL_OK;
}

/* Surf costs more than open sea, so there are several tasks for each thread. */
static int32_t count_tasks(const shoal_host *host, int64_t points) {
    const int64_t most = host->threads > 1 ? 8 * (int64_t)host->threads : 1;
    const int64_t tasks = points / POINTS_PER_TASK;
    return (int32_t)(tasks < 1 ? 1 : tasks < most ? tasks : most);
}

static int32_t share_start(int32_t total, int32_t index, int32_t shares) {
    return (int32_t)((int64_t)total * index / shares);
}

/* ---- Batches ---- */

typedef struct batch {
    shoal_world world;
    const shoal_sampler *sampler;
    const shoal_point *points;
    shoal_sample *samples;
    int32_t count, tasks;
} batch;

static void unpack(const shoal_bundle *bundle, double sea_level, shoal_sample *samples) {
    const shoal_column *channels = bundle->channels;
    for (int32_t i = 0; i < bundle->count; i++) {
        shoal_sample *sample = &samples[i];
        sample->height = sea_level + channels[SHOAL_CHANNEL_HEIGHT][i];
        for (int32_t axis = 0; axis < 3; axis++) {
            sample->normal[axis] = channels[SHOAL_CHANNEL_NORMAL + axis][i];
            sample->displacement[axis] = channels[SHOAL_CHANNEL_DISPLACEMENT + axis][i];
            sample->velocity[axis] = channels[SHOAL_CHANNEL_VELOCITY + axis][i];
        }
        sample->foam = channels[SHOAL_CHANNEL_FOAM][i];
        sample->depth = channels[SHOAL_CHANNEL_DEPTH][i];
        sample->distance = channels[SHOAL_CHANNEL_DISTANCE][i];
        sample->breaking = channels[SHOAL_CHANNEL_BREAKING][i];
        sample->flags = (uint32_t)channels[SHOAL_CHANNEL_FLAGS][i];
    }
}

static void sample_batch(int32_t index, void *given) {
    const batch *job = given;
    const int32_t end = share_start(job->count, index + 1, job->tasks);
    shoal_bundle bundle;
    bundle.phased = 0;
    for (int32_t at = share_start(job->count, index, job->tasks); at < end; at += bundle.count) {
        bundle.count = shoal_lesser(SHOAL_BUNDLE, end - at);
        for (int32_t i = 0; i < bundle.count; i++) {
            bundle.x[i] = job->points[at + i].x;
            bundle.y[i] = job->points[at + i].y;
        }
        job->sampler->sample(&job->world, &bundle);
        unpack(&bundle, job->world.sea_level, job->samples + at);
    }
}

static SHOAL_NOINLINE shoal_status run_batch(const shoal_surface *surface, double time,
                                             bool at_rest, const shoal_point *points, int32_t count,
                                             shoal_sample *samples, shoal_error *error) {
    if (count < 0)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "count is %d; give 0 or more points", count);
    if (count) {
        SHOAL_REQUIRE(points);
        SHOAL_REQUIRE(samples);
    }
    batch job;
    SHOAL_TRY(gather_world(surface, time, &job.world, error));
    job.world.at_rest = at_rest;
    job.sampler = shoal_sampler_for(surface->host.isa);
    job.points = points;
    job.samples = samples;
    job.count = count;
    job.tasks = count_tasks(&surface->host, count);
    shoal_parallel_for(&surface->host, sample_batch, job.tasks, &job);
    return SHOAL_OK;
}

shoal_status shoal_surface_query(const shoal_surface *surface, double time,
                                 const shoal_point *points, int32_t count, shoal_sample *samples,
                                 shoal_error *error) {
    SHOAL_RETURN_IN_DEFAULT_MODE(run_batch(surface, time, false, points, count, samples, error));
}

shoal_status shoal_surface_displace(const shoal_surface *surface, double time,
                                    const shoal_point *points, int32_t count, shoal_sample *samples,
                                    shoal_error *error) {
    SHOAL_RETURN_IN_DEFAULT_MODE(run_batch(surface, time, true, points, count, samples, error));
}

/* ---- Grids ---- */

/* Checks the planes that have data, and gives their one size. */
static shoal_status check_planes(const shoal_buffer *planes, const char *const *names,
                                 int32_t count, int32_t *width, int32_t *height,
                                 shoal_error *error) {
    *width = *height = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!planes[i].data)
            continue;
        SHOAL_TRY(shoal_buffer_check(names[i], planes[i], *width, *height, error));
        *width = planes[i].width;
        *height = planes[i].height;
    }
    if (!*width)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "no plane has data; give at least one");
    return SHOAL_OK;
}

typedef struct sheet {
    shoal_world world;
    const shoal_sampler *sampler;
    const shoal_surface_grid *grid;
    shoal_buffer planes[SHOAL_CHANNEL_COUNT];
    int32_t width, height, tasks;
} sheet;

static void sample_rows(int32_t index, void *given) {
    const sheet *job = given;
    const shoal_surface_grid *grid = job->grid;
    const int32_t end = share_start(job->height, index + 1, job->tasks);
    shoal_bundle bundle;
    bundle.phased = 0;
    for (int32_t y = share_start(job->height, index, job->tasks); y < end; y++) {
        for (int32_t x = 0; x < job->width; x += SHOAL_BUNDLE) {
            bundle.count = shoal_lesser(SHOAL_BUNDLE, job->width - x);
            for (int32_t i = 0; i < SHOAL_BUNDLE; i++) {
                bundle.x[i] = grid->x + (x + i) * grid->step_x;
                bundle.y[i] = grid->y + y * grid->step_y;
            }
            job->sampler->sample(&job->world, &bundle);
            for (int32_t plane = 0; plane < SHOAL_CHANNEL_COUNT; plane++)
                if (job->planes[plane].data)
                    shoal_buffer_write(job->planes[plane], x, y, bundle.count,
                                       bundle.channels[plane]);
        }
    }
}

static shoal_status check_grid(const shoal_surface_grid *grid, shoal_error *error) {
    SHOAL_REQUIRE(grid);
    const double most = SHOAL_FURTHEST;
    SHOAL_TRY(shoal_check_range("the grid's x", grid->x, -most, most, error));
    SHOAL_TRY(shoal_check_range("the grid's y", grid->y, -most, most, error));
    SHOAL_TRY(shoal_check_range("step_x", grid->step_x, -most, most, error));
    return shoal_check_range("step_y", grid->step_y, -most, most, error);
}

static SHOAL_NOINLINE shoal_status run_sheet(const shoal_surface *surface, double time,
                                             const shoal_surface_grid *grid, shoal_error *error) {
    static const char *const names[SHOAL_CHANNEL_COUNT] = {"normal[0]",       "normal[1]",
                                                           "normal[2]",       "displacement[0]",
                                                           "displacement[1]", "displacement[2]",
                                                           "velocity[0]",     "velocity[1]",
                                                           "velocity[2]",     "foam",
                                                           "depth",           "distance",
                                                           "breaking",        "flags"};
    SHOAL_TRY(check_grid(grid, error));
    sheet job = {.grid = grid,
                 .planes = {grid->normal[0], grid->normal[1], grid->normal[2],
                            grid->displacement[0], grid->displacement[1], grid->displacement[2],
                            grid->velocity[0], grid->velocity[1], grid->velocity[2], grid->foam,
                            grid->depth, grid->distance, grid->breaking, grid->flags}};
    SHOAL_TRY(check_planes(job.planes, names, SHOAL_CHANNEL_COUNT, &job.width, &job.height, error));
    SHOAL_TRY(gather_world(surface, time, &job.world, error));
    job.world.at_rest = grid->at_rest;
    job.sampler = shoal_sampler_for(surface->host.isa);
    job.tasks =
        shoal_lesser(job.height, count_tasks(&surface->host, (int64_t)job.width * job.height));
    shoal_parallel_for(&surface->host, sample_rows, job.tasks, &job);
    return SHOAL_OK;
}

shoal_status shoal_surface_export(const shoal_surface *surface, double time,
                                  const shoal_surface_grid *grid, shoal_error *error) {
    SHOAL_RETURN_IN_DEFAULT_MODE(run_sheet(surface, time, grid, error));
}

/* ---- Normal maps ---- */

typedef struct mapping {
    shoal_normals_job job;
    const shoal_normal_mapper *mapper;
    int32_t height, tasks;
} mapping;

static void map_rows(int32_t index, void *given) {
    const mapping *work = given;
    work->mapper->map_rows(&work->job, share_start(work->height, index, work->tasks),
                           share_start(work->height, index + 1, work->tasks));
}

shoal_status shoal_surface_normals(const shoal_surface *surface, int32_t x, int32_t y,
                                   const shoal_normal_maps *maps, shoal_error *error) {
    static const char *const names[] = {"normal[0]", "normal[1]", "normal[2]", "mask"};
    SHOAL_REQUIRE(surface);
    if (!surface->def.sim)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the surface has no simulation; for the swell's normals, use "
                          "shoal_surface_export");
    SHOAL_REQUIRE(maps);
    shoal_sim_info info;
    shoal_sim_get_info(surface->def.sim, &info, sizeof info);
    mapping work = {.job = {.sim = surface->def.sim,
                            .maps = {maps->normal[0], maps->normal[1], maps->normal[2], maps->mask},
                            .x = x,
                            .y = y,
                            .normal_strength = surface->def.normal_strength,
                            .mask_strength = surface->def.ripple_mask_strength},
                    .mapper = shoal_normal_mapper_for(surface->host.isa)};
    SHOAL_TRY(
        check_planes(work.job.maps, names, SHOAL_MAP_COUNT, &work.job.width, &work.height, error));
    if (x < 0 || y < 0 || x > info.width - work.job.width || y > info.height - work.height)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "%dx%d cells from (%d, %d) do not fit in the %dx%d grid; ask for fewer",
                          work.job.width, work.height, x, y, info.width, info.height);
    /* One band for each thread, as a step has, so that each finds its rows in its own cache. */
    const int32_t worth = shoal_greater(1, work.job.width * work.height / NORMALS_PER_TASK);
    work.tasks = shoal_lesser(surface->host.threads, worth);
    shoal_parallel_for(&surface->host, map_rows, work.tasks, &work);
    return SHOAL_OK;
}

/* ---- Uniforms ---- */

static SHOAL_NOINLINE shoal_status fill_uniforms(const shoal_surface *surface, double time,
                                                 shoal_point near_point,
                                                 shoal_wave_uniforms *uniforms, shoal_point *anchor,
                                                 shoal_error *error) {
    SHOAL_REQUIRE(uniforms);
    SHOAL_REQUIRE(anchor);
    const double most = SHOAL_FURTHEST;
    SHOAL_TRY(shoal_check_range("the point's x", near_point.x, -most, most, error));
    SHOAL_TRY(shoal_check_range("the point's y", near_point.y, -most, most, error));
    shoal_world world;
    SHOAL_TRY(gather_world(surface, time, &world, error));
    const double x = shoal_anchor_of(near_point.x - world.origin_x);
    const double y = shoal_anchor_of(near_point.y - world.origin_y);
    const shoal_wave_clock *clocks = world.sea.clocks;
    *uniforms = world.sea.uniforms;
    for (int32_t i = 0; i < uniforms->swell_count; i++)
        uniforms->swell[i].phase = shoal_phase_at(clocks[i], x, y);
    for (int32_t i = 0; i < SHOAL_WOBBLES; i++)
        uniforms->wobbles[i].phase = shoal_phase_at(clocks[SHOAL_SWELL_WAVES + i], x, y);
    *anchor = (shoal_point){world.origin_x + x, world.origin_y + y};
    return SHOAL_OK;
}

shoal_status shoal_surface_uniforms(const shoal_surface *surface, double time,
                                    shoal_point near_point, struct shoal_wave_uniforms *uniforms,
                                    shoal_point *anchor, shoal_error *error) {
    SHOAL_RETURN_IN_DEFAULT_MODE(fill_uniforms(surface, time, near_point, uniforms, anchor, error));
}
