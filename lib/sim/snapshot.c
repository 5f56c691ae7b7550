/* Snapshots. docs/snapshots.md gives the format.
 *
 * One list of fields, in transfer_*, serves for measuring, writing and reading, so they cannot
 * disagree. Changing that list makes a new format version, and the old one must stay readable. */
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/float_mode.h"
#include "core/hash.h"
#include "core/host.h"
#include "sim/model.h"
#include "sim/state.h"

#define FORMAT_VERSION 1

static const char magic[8] = "shoalsim";

typedef struct envelope {
    char magic[8];
    uint32_t version, numerics;
    uint64_t bytes; /* of the whole snapshot, whose last 8 are the hash of all before */
} envelope;

/* Writes if it has `to`, reads if it has `from`, and otherwise only counts. */
typedef struct stream {
    char *to;
    const char *from;
    uint64_t at, end;
} stream;

static void transfer(stream *bytes, void *value, size_t size) {
    if (bytes->to)
        memcpy(bytes->to + bytes->at, value, size);
    else if (bytes->from && bytes->at + size <= bytes->end)
        memcpy(value, bytes->from + bytes->at, size);
    bytes->at += size;
}

#define FIELD(value) transfer(bytes, &(value), sizeof(value))

static void transfer_flag(stream *bytes, bool *flag) {
    uint8_t byte = *flag;
    FIELD(byte);
    *flag = byte != 0;
}

_Static_assert(sizeof(shoal_model) == 4 && sizeof(shoal_edge) == 4, "enums are stored in 4 bytes");

/* All that a snapshot holds but its arrays. */
typedef struct summary {
    shoal_sim_def def;
    int64_t steps, window_x, window_y;
    double held, deepest;
    int32_t event_count;
    bool sources;
} summary;

static void transfer_def(stream *bytes, shoal_sim_def *def) {
    FIELD(def->model);
    FIELD(def->width);
    FIELD(def->height);
    FIELD(def->edges);
    double *const doubles[] = {&def->dt,       &def->cell_size, &def->origin_x,
                               &def->origin_y, &def->sea_level, &def->wave_series_interval};
    for (size_t i = 0; i < sizeof doubles / sizeof *doubles; i++)
        FIELD(*doubles[i]);
    /* clang-format off */
    float *const floats[] = {
        &def->c_shallow, &def->c_deep, &def->damping_shallow, &def->damping_deep, &def->advection,
        &def->break_depth, &def->break_amplitude, &def->break_sharpness,
        &def->a, &def->b, &def->k, &def->clamp_low, &def->clamp_high,
        &def->gravity, &def->damping, &def->settle, &def->breaking,
        &def->wave_height, &def->wave_period, &def->wave_direction, &def->wave_depth,
        &def->rest_height, &def->foam_lifetime, &def->foam_gain};
    /* clang-format on */
    for (size_t i = 0; i < sizeof floats / sizeof *floats; i++)
        FIELD(*floats[i]);
    FIELD(def->wave_series_count);
    FIELD(def->max_steps);
    FIELD(def->max_events);
}

static void transfer_summary(stream *bytes, summary *head) {
    transfer_def(bytes, &head->def);
    FIELD(head->steps);
    FIELD(head->window_x);
    FIELD(head->window_y);
    FIELD(head->held);
    FIELD(head->deepest);
    FIELD(head->event_count);
    transfer_flag(bytes, &head->sources);
}

static void transfer_event(stream *bytes, shoal_event *event) {
    transfer_flag(bytes, &event->is_body);
    if (event->is_body) {
        shoal_body *body = &event->body;
        FIELD(body->time);
        FIELD(body->duration);
        FIELD(body->from_x);
        FIELD(body->from_y);
        FIELD(body->to_x);
        FIELD(body->to_y);
        FIELD(body->radius);
        FIELD(body->from_draft);
        FIELD(body->to_draft);
        FIELD(body->foam);
        FIELD(event->done);
    } else {
        shoal_ripple *ripple = &event->ripple;
        FIELD(ripple->time);
        FIELD(ripple->x);
        FIELD(ripple->y);
        FIELD(ripple->radius);
        FIELD(ripple->height);
        FIELD(ripple->foam);
        transfer_flag(bytes, &ripple->adds_volume);
    }
}

/* Only reading changes the simulation's arrays. */
static void transfer_arrays(stream *bytes, const shoal_sim *sim) {
    transfer(bytes, sim->series, (size_t)sim->def.wave_series_count * sizeof *sim->series);
    for (int32_t i = 0; i < sim->event_count; i++) {
        shoal_event event = sim->events[i];
        transfer_event(bytes, &event);
        if (bytes->from)
            sim->events[i] = event;
    }
    float *const planes[] = {sim->current, sim->previous, sim->seabed ? sim->seabed : sim->depth,
                             sim->sources, sim->foam};
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        for (int32_t y = 0; planes[i] && y < sim->def.height; y++)
            transfer(bytes, shoal_row(sim, planes[i], y), (size_t)sim->def.width * sizeof(float));
    for (ptrdiff_t i = 0; !sim->seabed && i < (ptrdiff_t)sim->row_groups * sim->def.height; i++)
        FIELD(sim->groups[i].solid);
}

static void write_all(stream *bytes, const shoal_sim *sim, uint64_t total) {
    envelope cover = {{0}, FORMAT_VERSION, (uint32_t)shoal_numerics_version(), total};
    memcpy(cover.magic, magic, sizeof magic);
    summary head = {sim->def,  sim->steps,   sim->window_x,    sim->window_y,
                    sim->held, sim->deepest, sim->event_count, sim->sources != NULL};
    FIELD(cover);
    transfer_summary(bytes, &head);
    transfer_arrays(bytes, sim);
    uint64_t checksum = bytes->to ? shoal_hash_bytes(0, bytes->to, (size_t)bytes->at) : 0;
    FIELD(checksum);
}

size_t shoal_sim_snapshot_size(const shoal_sim *sim) {
    stream count = {0};
    write_all(&count, sim, 0);
    return (size_t)count.at;
}

shoal_status shoal_sim_save(const shoal_sim *sim, void *snapshot, size_t capacity,
                            shoal_error *error) {
    SHOAL_REQUIRE(sim);
    SHOAL_REQUIRE(snapshot);
    if (sim->blown_up)
        return shoal_fail(error, SHOAL_BLOWN_UP,
                          "the simulation has blown up, so there is nothing to save; reset it");
    const size_t size = shoal_sim_snapshot_size(sim);
    if (capacity < size)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the snapshot needs %.0f bytes and has room for %.0f; ask "
                          "shoal_sim_snapshot_size just before saving",
                          (double)size, (double)capacity);
    write_all(&(stream){.to = snapshot}, sim, size);
    return SHOAL_OK;
}

static shoal_status check_envelope(const char *snapshot, size_t size, shoal_error *error) {
    envelope cover;
    uint64_t checksum;
    if (size < sizeof cover + sizeof checksum || memcmp(snapshot, magic, sizeof magic) != 0)
        return shoal_fail(error, SHOAL_BAD_DATA, "these %.0f bytes are not a shoal snapshot",
                          (double)size);
    memcpy(&cover, snapshot, sizeof cover);
    if (cover.bytes != size)
        return shoal_fail(error, SHOAL_BAD_DATA,
                          "the snapshot has %.0f bytes and should have %.0f; it was cut short or "
                          "added to, so use another copy",
                          (double)size, (double)cover.bytes);
    memcpy(&checksum, snapshot + size - sizeof checksum, sizeof checksum);
    if (checksum != shoal_hash_bytes(0, snapshot, size - sizeof checksum))
        return shoal_fail(error, SHOAL_BAD_DATA,
                          "the snapshot fails its checksum; it is corrupt, so use another copy");
    if (cover.version != FORMAT_VERSION)
        return shoal_fail(error, SHOAL_BAD_DATA,
                          "the snapshot has format version %u, and this shoal reads up to %d; "
                          "use a later release",
                          (unsigned)cover.version, FORMAT_VERSION);
    return SHOAL_OK;
}

/* A checksum shows damage, but not a snapshot that another program wrote wrongly. */
static shoal_status check_summary(const summary *head, size_t size, shoal_error *error) {
    const shoal_sim_def *def = &head->def;
    SHOAL_TRY(shoal_def_check(def, error));
    const double heights = 2.0 * sizeof(float) * def->width * def->height;
    const double most_series = def->model == SHOAL_MODEL_OCEAN ? (double)size / sizeof(float) : 0;
    SHOAL_TRY(shoal_check_range("the grid's bytes", heights, 0, (double)size, error));
    SHOAL_TRY(shoal_check_range("the series", def->wave_series_count, 0, most_series, error));
    SHOAL_TRY(shoal_check_range("the swell", def->wave_height, 0,
                                def->model == SHOAL_MODEL_OCEAN ? INFINITY : 0, error));
    SHOAL_TRY(shoal_check_range("steps", (double)head->steps, 0, 1e18, error));
    SHOAL_TRY(shoal_check_range("the window's x", (double)head->window_x, -1e18, 1e18, error));
    SHOAL_TRY(shoal_check_range("the window's y", (double)head->window_y, -1e18, 1e18, error));
    SHOAL_TRY(shoal_check_range("the time held over", head->held, -def->dt, def->dt, error));
    SHOAL_TRY(shoal_check_range("the greatest depth", head->deepest, 0, 1e6, error));
    SHOAL_TRY(shoal_check_range("the events", head->event_count, 0, def->max_events, error));
    return shoal_stability_check(def, head->deepest, error);
}

static shoal_status check_plane(const shoal_sim *sim, const char *name, shoal_field field,
                                float low, float high, shoal_error *error) {
    return shoal_view_check_values(name, shoal_sim_view(sim, field), low, high, error);
}

static shoal_status read_arrays(stream *bytes, shoal_sim *sim, shoal_error *error) {
    transfer_arrays(bytes, sim);
    if (bytes->at != bytes->end)
        return shoal_fail(error, SHOAL_BAD_DATA, "its length does not fit its contents");
    for (int32_t y = 0; y < sim->def.height; y++) {
        shoal_row_groups(sim, y)[sim->row_groups - 1].solid |= shoal_past_end(sim);
        for (int32_t x = 0; sim->seabed && x < sim->def.width; x += SHOAL_RUN) {
            const int32_t count = shoal_lesser(SHOAL_RUN, sim->def.width - x);
            float depth[SHOAL_RUN];
            uint8_t obstacles[SHOAL_RUN];
            shoal_get_bed(sim, x, y, count, depth, obstacles);
            shoal_set_bed(sim, x, y, count, depth, obstacles);
        }
    }
    for (int32_t i = 0; i < sim->event_count; i++)
        SHOAL_TRY(shoal_event_check(&sim->events[i], error));
    const float deepest = sim->seabed ? (float)sim->deepest : 1;
    SHOAL_TRY(check_plane(sim, "a height", SHOAL_FIELD_HEIGHT, -FLT_MAX, FLT_MAX, error));
    SHOAL_TRY(check_plane(sim, "a height", SHOAL_FIELD_PREVIOUS, -FLT_MAX, FLT_MAX, error));
    SHOAL_TRY(check_plane(sim, "a source", SHOAL_FIELD_SOURCES, -FLT_MAX, FLT_MAX, error));
    SHOAL_TRY(check_plane(sim, "foam", SHOAL_FIELD_FOAM, 0, 1, error));
    return check_plane(sim, "a depth", SHOAL_FIELD_DEPTH, 0, deepest, error);
}

static shoal_status refuse_contents(shoal_error *error) {
    const shoal_error cause = error ? *error : (shoal_error){{0}};
    return shoal_fail(error, SHOAL_BAD_DATA, "the snapshot is not one that shoal wrote: %.400s",
                      cause.message);
}

static SHOAL_NOINLINE shoal_status load(const char *snapshot, size_t size, const shoal_host *given,
                                        shoal_sim **made, shoal_error *error) {
    shoal_host host;
    SHOAL_TRY(shoal_host_resolve(given, &host, error));
    SHOAL_TRY(check_envelope(snapshot, size, error));
    stream bytes = {.from = snapshot, .at = sizeof(envelope), .end = size - sizeof(uint64_t)};
    summary head = {0};
    shoal_sim_defaults(&head.def, sizeof head.def);
    transfer_summary(&bytes, &head);
    if (check_summary(&head, size, error) != SHOAL_OK)
        return refuse_contents(error);

    shoal_sim *sim;
    SHOAL_TRY(shoal_sim_allocate(&head.def, head.sources, &host, &sim, error));
    sim->steps = head.steps;
    sim->window_x = head.window_x;
    sim->window_y = head.window_y;
    sim->held = head.held;
    sim->deepest = head.deepest;
    sim->substeps = shoal_substeps(&head.def, head.deepest);
    sim->event_count = head.event_count;
    if (read_arrays(&bytes, sim, error) != SHOAL_OK) {
        shoal_sim_destroy(sim);
        return refuse_contents(error);
    }
    shoal_sim_derive(sim);
    sim->wet_solids = shoal_has_wet_solids(sim);
    *made = sim;
    return SHOAL_OK;
}

shoal_status shoal_sim_load(const void *snapshot, size_t bytes, const shoal_host *host,
                            shoal_sim **sim, shoal_error *error) {
    SHOAL_REQUIRE(sim);
    *sim = NULL;
    SHOAL_REQUIRE(snapshot);
    SHOAL_RETURN_IN_DEFAULT_MODE(load(snapshot, bytes, host, sim, error));
}

shoal_status shoal_sim_restore(shoal_sim *sim, const void *snapshot, size_t bytes,
                               shoal_error *error) {
    SHOAL_REQUIRE(sim);
    shoal_sim *loaded;
    SHOAL_TRY(shoal_sim_load(snapshot, bytes, &sim->host, &loaded, error));
    const shoal_sim replaced = *sim;
    *sim = *loaded;
    *loaded = replaced;
    shoal_sim_destroy(loaded);
    return SHOAL_OK;
}
