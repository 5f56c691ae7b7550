/* The script: ripples, bodies and gauges, read into a list of events and played from it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/parts.h"
#include "util/util.h"

typedef struct waypoint {
    double time, x, y;
    float draft; /* NaN takes the body's */
} waypoint;

typedef struct body {
    float radius, draft, foam;
    key_list path;
} body;

typedef struct script {
    key_list ripples, bodies, gauges;
    double gauge_interval;
} script;

#define FIELD(type, field, kind) #field, kind, .offset = offsetof(type, field)
#define LIST(type, field, item, table)                                                             \
    FIELD(type, field, KEY_LIST), .item_size = sizeof(item), .keys = (table)
#define SECONDS .low = 0, .high = 1e9
#define METRES .low = 0, .high = 1e9

static const scene_key ripple_keys[] = {
    {FIELD(shoal_ripple, time, KEY_DOUBLE), SECONDS},
    {FIELD(shoal_ripple, x, KEY_DOUBLE), .required = true},
    {FIELD(shoal_ripple, y, KEY_DOUBLE), .required = true},
    {FIELD(shoal_ripple, radius, KEY_FLOAT), METRES},
    {FIELD(shoal_ripple, height, KEY_FLOAT), .required = true},
    {FIELD(shoal_ripple, foam, KEY_FLOAT), .low = 0, .high = 1},
    {FIELD(shoal_ripple, adds_volume, KEY_BOOL)},
    {0},
};

static const scene_key waypoint_keys[] = {
    {FIELD(waypoint, time, KEY_DOUBLE), SECONDS, .required = true},
    {FIELD(waypoint, x, KEY_DOUBLE), .required = true},
    {FIELD(waypoint, y, KEY_DOUBLE), .required = true},
    {FIELD(waypoint, draft, KEY_FLOAT)},
    {0},
};

static const waypoint waypoint_defaults = {.draft = NAN};

static const scene_key body_keys[] = {
    {FIELD(body, radius, KEY_FLOAT), METRES},
    {FIELD(body, draft, KEY_FLOAT), .required = true},
    {FIELD(body, foam, KEY_FLOAT), .low = 0, .high = 1},
    {LIST(body, path, waypoint, waypoint_keys), .item_defaults = &waypoint_defaults,
     .required = true},
    {0},
};

static const scene_key gauge_keys[] = {
    {FIELD(scene_gauge, name, KEY_TEXT), .required = true},
    {FIELD(scene_gauge, x, KEY_DOUBLE), .required = true},
    {FIELD(scene_gauge, y, KEY_DOUBLE), .required = true},
    {0},
};

const scene_key script_keys[] = {
    {LIST(script, ripples, shoal_ripple, ripple_keys)},
    {LIST(script, bodies, body, body_keys)},
    {LIST(script, gauges, scene_gauge, gauge_keys)},
    {FIELD(script, gauge_interval, KEY_DOUBLE), SECONDS},
    {0},
};

/* Each event is handed over a step early, so that the library alone says which step a time falls
 * in. The moment depends on nothing but the event, so a snapshot holds just those before it. */
static scene_event *next_event(scene *loaded, double time) {
    scene_event *event = &loaded->events[loaded->event_count];
    event->step = (int64_t)fmax(floor(time / loaded->def.dt) - 1, 0);
    event->order = loaded->event_count++;
    return event;
}

static bool add_legs(scene *loaded, const body *mover, int32_t index, shoal_error *error) {
    const waypoint *points = mover->path.items;
    if (mover->path.count < 2)
        return fail(error, "bodies[%d].path has %d waypoints; give it two or more", index,
                    mover->path.count);
    for (int32_t i = 1; i < mover->path.count; i++) {
        const waypoint from = points[i - 1], to = points[i];
        if (to.time <= from.time)
            return fail(error, "bodies[%d].path[%d].time is %g; make it later than %g", index, i,
                        to.time, from.time);
        scene_event *event = next_event(loaded, from.time);
        event->is_body = true;
        event->body = (shoal_body){.time = from.time,
                                   .duration = to.time - from.time,
                                   .from_x = from.x,
                                   .from_y = from.y,
                                   .to_x = to.x,
                                   .to_y = to.y,
                                   .radius = mover->radius,
                                   .from_draft = isnan(from.draft) ? mover->draft : from.draft,
                                   .to_draft = isnan(to.draft) ? mover->draft : to.draft,
                                   .foam = mover->foam};
    }
    return true;
}

static int by_step(const void *first, const void *second) {
    const scene_event *a = first, *b = second;
    return a->step != b->step ? (a->step > b->step) - (a->step < b->step) : a->order - b->order;
}

static bool list_events(scene *loaded, const script *written, shoal_error *error) {
    const shoal_ripple *ripples = written->ripples.items;
    const body *bodies = written->bodies.items;
    size_t room = (size_t)written->ripples.count;
    for (int32_t i = 0; i < written->bodies.count; i++)
        room += (size_t)bodies[i].path.count;
    loaded->events = scene_allocate(loaded, room, sizeof *loaded->events, error);
    if (!loaded->events)
        return false;
    for (int32_t i = 0; i < written->ripples.count; i++)
        next_event(loaded, ripples[i].time)->ripple = ripples[i];
    for (int32_t i = 0; i < written->bodies.count; i++)
        if (!add_legs(loaded, &bodies[i], i, error))
            return false;
    qsort(loaded->events, (size_t)loaded->event_count, sizeof *loaded->events, by_step);
    return true;
}

static bool check_gauge_names(const scene *loaded, shoal_error *error) {
    json_t *seen = json_pack("{s:n}", "time");
    bool fine = true;
    for (int32_t i = 0; fine && i < loaded->gauge_count; i++) {
        const char *name = loaded->gauges[i].name;
        fine =
            !json_object_get(seen, name) ||
            fail(error, "gauges[%d] is named \"%.60s\", as another column is; rename it", i, name);
        json_object_set_new(seen, name, json_null());
    }
    json_decref(seen);
    return fine;
}

bool read_script(scene *loaded, shoal_error *error) {
    script written = {0};
    if (!read_keys(&(key_place){.loaded = loaded}, script_keys, loaded->json, &written, error))
        return false;
    loaded->gauges = written.gauges.items;
    loaded->gauge_count = written.gauges.count;
    loaded->gauge_interval = written.gauge_interval;
    return check_gauge_names(loaded, error) && list_events(loaded, &written, error);
}

/* The first event that is not yet handed over at this step. */
static int32_t first_due(const scene *loaded, int64_t step) {
    int32_t low = 0, high = loaded->event_count;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (loaded->events[middle].step < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool hand_over(const scene_event *event, shoal_sim *sim, shoal_error *error) {
    const shoal_status status = event->is_body ? shoal_sim_add_body(sim, &event->body, error)
                                               : shoal_sim_add_ripple(sim, &event->ripple, error);
    return status == SHOAL_OK ||
           fail(error, "the %s at %g s: %s", event->is_body ? "body" : "ripple",
                event->is_body ? event->body.time : event->ripple.time, error->message);
}

bool scene_step(const scene *loaded, shoal_sim *sim, int64_t steps, shoal_error *error) {
    shoal_sim_info info;
    shoal_sim_get_info(sim, &info, sizeof info);
    const int64_t last = info.steps + steps;
    int32_t due = first_due(loaded, info.steps);
    for (int64_t now = info.steps, until; now < last; now = until) {
        for (; due < loaded->event_count && loaded->events[due].step == now; due++)
            if (!hand_over(&loaded->events[due], sim, error))
                return false;
        const bool cut = due < loaded->event_count && loaded->events[due].step < last;
        until = cut ? loaded->events[due].step : last;
        if (shoal_sim_step(sim, until - now, error) != SHOAL_OK)
            return false;
    }
    return true;
}
