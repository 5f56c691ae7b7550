/* Ripples and bodies: a queue in order of time, stamped into the water between steps. */
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/float_mode.h"
#include "core/isa.h"
#include "sim/kernels.h"

SHOAL_DISPATCH(shoal_stamp_kernels, shoal_stamp_kernels)

/* A narrower bump would fall between cells, and flicker as it moved. */
#define LEAST_RADIUS_CELLS 2

#define FAR 1e15
#define TALL 1e9

#define CHECK(name, value, low, high) SHOAL_TRY(shoal_check_range(name, value, low, high, error))

static shoal_status check_ripple(const shoal_ripple *ripple, shoal_error *error) {
    CHECK("a ripple's time", ripple->time, -FAR, FAR);
    CHECK("a ripple's x", ripple->x, -FAR, FAR);
    CHECK("a ripple's y", ripple->y, -FAR, FAR);
    CHECK("a ripple's radius", ripple->radius, 0, TALL);
    CHECK("a ripple's height", ripple->height, -TALL, TALL);
    CHECK("a ripple's foam", ripple->foam, 0, 1);
    return SHOAL_OK;
}

static shoal_status check_body(const shoal_body *body, shoal_error *error) {
    CHECK("a body's time", body->time, -FAR, FAR);
    CHECK("a body's duration", body->duration, 0, FAR);
    CHECK("a body's from_x", body->from_x, -FAR, FAR);
    CHECK("a body's from_y", body->from_y, -FAR, FAR);
    CHECK("a body's to_x", body->to_x, -FAR, FAR);
    CHECK("a body's to_y", body->to_y, -FAR, FAR);
    CHECK("a body's radius", body->radius, 0, TALL);
    CHECK("a body's from_draft", body->from_draft, -TALL, TALL);
    CHECK("a body's to_draft", body->to_draft, -TALL, TALL);
    CHECK("a body's foam", body->foam, 0, 1);
    return SHOAL_OK;
}

shoal_status shoal_event_check(const shoal_event *event, shoal_error *error) {
    CHECK("an event's progress", event->done, 0, 1);
    return event->is_body ? check_body(&event->body, error) : check_ripple(&event->ripple, error);
}

static double start_of(const shoal_event *event) {
    return event->is_body ? event->body.time : event->ripple.time;
}

/* Floats add differently in a different order, so the order is by time, and not by arrival. */
static SHOAL_NOINLINE shoal_status enqueue(shoal_sim *sim, shoal_event event, shoal_error *error) {
    SHOAL_TRY(shoal_event_check(&event, error));
    if (sim->event_count == sim->def.max_events)
        return shoal_fail(error, SHOAL_FULL,
                          "%d ripples and bodies are waiting already; step, or raise max_events",
                          sim->event_count);
    int32_t place = sim->event_count++;
    for (; place > 0 && start_of(&sim->events[place - 1]) > start_of(&event); place--)
        sim->events[place] = sim->events[place - 1];
    sim->events[place] = event;
    return SHOAL_OK;
}

shoal_status shoal_sim_add_ripple(shoal_sim *sim, const shoal_ripple *ripple, shoal_error *error) {
    SHOAL_REQUIRE(sim);
    SHOAL_REQUIRE(ripple);
    SHOAL_RETURN_IN_DEFAULT_MODE(enqueue(sim, (shoal_event){.ripple = *ripple}, error));
}

shoal_status shoal_sim_add_body(shoal_sim *sim, const shoal_body *body, shoal_error *error) {
    SHOAL_REQUIRE(sim);
    SHOAL_REQUIRE(body);
    SHOAL_RETURN_IN_DEFAULT_MODE(
        enqueue(sim, (shoal_event){.is_body = true, .body = *body}, error));
}

static double radius_in_cells(const shoal_sim *sim, float radius) {
    return fmax(radius / sim->def.cell_size, LEAST_RADIUS_CELLS);
}

static int32_t cell_within(double place, int32_t cells) {
    return (int32_t)fmin(fmax(ceil(place), 0), cells);
}

static void stamp(shoal_sim *sim, const shoal_ripple *bump) {
    const shoal_sim_def *def = &sim->def;
    const double x = (bump->x - def->origin_x) / def->cell_size - (double)sim->window_x;
    const double y = (bump->y - def->origin_y) / def->cell_size - (double)sim->window_y;
    const double radius = radius_in_cells(sim, bump->radius);
    const double reach = bump->adds_volume ? radius : radius * SHOAL_TROUGH;
    const shoal_area area = {
        cell_within(x - reach, def->width), cell_within(y - reach, def->height),
        cell_within(x + reach, def->width), cell_within(y + reach, def->height)};
    if (area.x0 >= area.x1 || area.y0 >= area.y1)
        return;
    const shoal_stamp placed = {.area = area,
                                .x = (float)(x - area.x0),
                                .y = (float)(y - area.y0),
                                .radius = (float)radius,
                                .height = bump->height,
                                .foam = bump->foam,
                                .balanced = !bump->adds_volume};
    shoal_stamp_kernels_for(sim->host.isa)->stamp(sim, &placed);
    shoal_heights_changed(sim, area);
}

/* Exact at both ends, so that one leg ends just where the next begins. */
static double between(double from, double to, double share) {
    return share == 1 ? to : from + (to - from) * share;
}

static shoal_ripple hull_at(const shoal_body *body, double share) {
    return (shoal_ripple){.x = between(body->from_x, body->to_x, share),
                          .y = between(body->from_y, body->to_y, share),
                          .radius = body->radius,
                          .height = (float)-between(body->from_draft, body->to_draft, share)};
}

/* Lifts the hull out where it was and presses it in where it is. Along a whole path all but the
 * first and last of these cancel, so nothing can build up. */
static void move_body(shoal_sim *sim, const shoal_body *body, double from, double to) {
    shoal_ripple lift = hull_at(body, from), press = hull_at(body, to);
    const double dx = press.x - lift.x, dy = press.y - lift.y;
    if (dx == 0 && dy == 0 && press.height == lift.height)
        return;
    const double radius = radius_in_cells(sim, body->radius) * sim->def.cell_size;
    lift.height = -lift.height;
    lift.foam = body->foam * (float)fmin(sqrt(dx * dx + dy * dy) / radius, 1);
    stamp(sim, &lift);
    stamp(sim, &press);
}

/* Whether the event is then over. */
static bool apply(shoal_sim *sim, shoal_event *event) {
    if (!event->is_body) {
        stamp(sim, &event->ripple);
        return true;
    }
    const shoal_body *body = &event->body;
    const double dt = sim->def.dt, step_end = (double)(sim->steps + 1) * dt;
    const bool ends = body->time + body->duration <= step_end + SHOAL_STEP_TOLERANCE * dt;
    const double share = ends ? 1 : fmin(fmax((step_end - body->time) / body->duration, 0), 1);
    move_body(sim, body, event->done, share);
    event->done = share;
    return ends;
}

static double steps_until(const shoal_sim *sim, const shoal_event *event) {
    return floor(start_of(event) / sim->def.dt + SHOAL_STEP_TOLERANCE) - (double)sim->steps;
}

int64_t shoal_events_apply(shoal_sim *sim) {
    if (sim->steps == 0 && sim->def.wave_series_count > 0) {
        shoal_stamp_kernels_for(sim->host.isa)->start_record(sim);
        shoal_heights_changed(sim, shoal_whole(sim));
    }
    int32_t seen = 0, kept = 0;
    for (; seen < sim->event_count && steps_until(sim, &sim->events[seen]) <= 0; seen++)
        if (!apply(sim, &sim->events[seen]))
            sim->events[kept++] = sim->events[seen];
    if (kept < seen)
        memmove(sim->events + kept, sim->events + seen,
                (size_t)(sim->event_count - seen) * sizeof *sim->events);
    sim->event_count -= seen - kept;
    if (sim->event_count == 0)
        return INT64_MAX;
    return (int64_t)fmin(fmax(steps_until(sim, sim->events), 1), FAR);
}
