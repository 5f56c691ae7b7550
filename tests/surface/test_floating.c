/* Boats that read the water and disturb it. */
#include "surface/scenes.h"

#define FRAME (1.0 / 60)
#define DRAFT 0.3f

typedef struct boat {
    double x, y, keel, velocity[3];
    float draft;
} boat;

/* Heaves on the water's height and slides down its slope, as the example's boat does. */
static void sail(boat *hull, shoal_sim *sim, const shoal_surface *surface, int32_t frame) {
    const shoal_sample water = sample_at(surface, frame * FRAME, hull->x, hull->y);
    const double wet = fmin(fmax((water.height - hull->keel) / DRAFT, 0), 2);
    double *velocity = hull->velocity;
    velocity[2] += FRAME * (9.81 * (wet - 1) + 4 * wet * (water.velocity[2] - velocity[2]));
    for (int32_t axis = 0; axis < 2; axis++)
        velocity[axis] +=
            FRAME * wet * (9.81 * water.normal[axis] + (water.velocity[axis] - velocity[axis]) / 2);
    const shoal_body leg = {.time = frame * FRAME,
                            .duration = FRAME,
                            .from_x = hull->x,
                            .from_y = hull->y,
                            .to_x = hull->x + FRAME * velocity[0],
                            .to_y = hull->y + FRAME * velocity[1],
                            .radius = 1.5f,
                            .from_draft = hull->draft,
                            .to_draft = DRAFT,
                            .foam = 0.5f};
    shoal_error error;
    if (shoal_sim_add_body(sim, &leg, &error) || shoal_sim_step(sim, 1, &error))
        ck_abort_msg("%s", error.message);
    hull->x = leg.to_x;
    hull->y = leg.to_y;
    hull->keel += FRAME * velocity[2];
    hull->draft = DRAFT;
}

/* A boat is thrown into a closed pool, where every wave comes back to it. */
START_TEST(a_floating_body_does_not_amplify_its_own_wake) {
    shoal_sim_def def = pool_of((shoal_model)_i, 48, 48);
    def.cell_size = 0.5;
    shoal_sim *sim = new_sim(&def);
    shoal_surface_def sea = sea_of(0, NULL);
    sea.sim = sim;
    shoal_surface *surface = new_surface(&sea);
    boat hull = {.x = 11.3, .y = 12.1, .velocity = {2, 0.5, -1}};
    double last = DRAFT;
    for (int32_t minute = 0, frame = 0; minute < 10; minute++) {
        double peak = 0;
        for (; frame < 3600 * (minute + 1); frame++) {
            sail(&hull, sim, surface, frame);
            if (frame % 16)
                continue;
            const shoal_sample *line = sample_line(surface, 0, 0, hull.y, 0.5, 0, 48);
            for (int32_t i = 0; i < 48; i++)
                peak = worse(peak, line[i].height);
        }
        ck_assert_msg(peak < last || peak < 1e-5, "minute %d: %g after %g", minute, peak, last);
        ck_assert(minute > 0 || peak > DRAFT / 3);
        last = peak;
    }
    ck_assert_double_lt(last, 2e-3);
    ck_assert_double_eq_tol(hull.keel, -DRAFT, 2e-3);
    ck_assert(hull.x > 0 && hull.x < 24 && hypot(hull.velocity[0], hull.velocity[1]) < 2e-3);
    shoal_surface_destroy(surface);
    shoal_sim_destroy(sim);
}
END_TEST

typedef struct site {
    double x, y, level;
    shoal_coast *coast;
    shoal_sim *sim;
    shoal_surface *surface;
} site;

static float site_terrain(double x, double y, void *user) {
    const site *place = user;
    return (float)(place->level + (x - place->x + (y - place->y) / 7) / 23);
}

/* A beach with surf, a simulation over it, and five seconds of a boat. */
static void settle_site(site *place) {
    shoal_error error;
    shoal_coast_def bake;
    shoal_coast_defaults(&bake, sizeof bake);
    bake.height_at = site_terrain;
    bake.user = place;
    bake.bounds = (shoal_bounds){place->x - 96, place->y - 64, place->x + 64, place->y + 64};
    bake.width = 160;
    bake.height = 128;
    bake.sea_level = place->level;
    assert_ok(shoal_coast_bake(&bake, NULL, &place->coast, &error));
    shoal_sim_def def = pool_of(SHOAL_MODEL_OCEAN, 160, 128);
    def.bed.terrain = shoal_coast_view(place->coast, SHOAL_COAST_HEIGHT);
    def.origin_x = place->x - 95.5;
    def.origin_y = place->y - 63.5;
    def.sea_level = place->level;
    def.foam_lifetime = 2;
    place->sim = new_sim(&def);
    shoal_surface_def sea = sea_of(1, place->coast);
    sea.sim = place->sim;
    sea.origin_x = place->x;
    sea.origin_y = place->y;
    place->surface = new_surface(&sea);
    boat hull = {place->x - 70, place->y + 1, place->level, {4, 0, 0}, 0};
    for (int32_t frame = 0; frame < 300; frame++)
        sail(&hull, place->sim, place->surface, frame);
    const shoal_contact line = {hull.x, hull.y, hull.x - 3, hull.y, 1};
    assert_ok(shoal_surface_set_contacts(place->surface, &line, 1, &error));
}

static void clear_site(const site *place) {
    shoal_surface_destroy(place->surface);
    shoal_sim_destroy(place->sim);
    shoal_coast_destroy(place->coast);
}

/* Terrain near 251 m rounds to 1.5e-5 m, and 23 times that in distance: all else follows. */
START_TEST(a_lake_251_m_up_and_1000_km_away_is_the_same_to_rounding) {
    site home = {0}, away = {.x = 1e6 + 0.3, .y = -1e6, .level = 251};
    settle_site(&home);
    settle_site(&away);
    double height = 0, other = 0, tallest = 0;
    for (int32_t i = 0; i < 4000; i++) {
        const double x = -110 + i * 0.031, y = i % 7 * 0.8 - 1.1;
        const shoal_sample a = sample_at(home.surface, 5, x, y);
        const shoal_sample b = sample_at(away.surface, 5, away.x + x, away.y + y);
        height = worse(worse(height, b.height - 251 - a.height), b.depth - a.depth);
        other = worse(worse(other, b.foam - a.foam), b.distance - a.distance);
        other = worse(other, a.flags != b.flags);
        for (int32_t axis = 0; axis < 3; axis++) {
            height = worse(height, b.displacement[axis] - a.displacement[axis]);
            other = worse(other, b.normal[axis] - a.normal[axis]);
            other = worse(other, (b.velocity[axis] - a.velocity[axis]) / 10);
        }
        tallest = worse(tallest, a.height);
    }
    ck_assert_double_le(height, 3e-4);
    ck_assert_double_le(other, 3e-3);
    ck_assert_double_gt(tallest, 0.4);
    clear_site(&home);
    clear_site(&away);
}
END_TEST

TCase *floating_tests(void) {
    TCase *group = tcase_create("floating");
    tcase_add_loop_test(group, a_floating_body_does_not_amplify_its_own_wake, 0, 3);
    tcase_add_test(group, a_lake_251_m_up_and_1000_km_away_is_the_same_to_rounding);
    return group;
}
