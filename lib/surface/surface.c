/* Making a surface and changing its settings. */
#include "surface/surface.h"

#include "core/error.h"
#include "core/host.h"

_Static_assert(SHOAL_MAX_WAVES == SHOAL_SWELL_WAVES, "the uniforms must hold every wave");

void shoal_surface_defaults(shoal_surface_def *def, size_t size) {
    const shoal_surface_def defaults = {.wavelength = 40,
                                        .wave_spread = 40,
                                        .choppiness = 1,
                                        .gravity = 9.81f,
                                        .shore_waves = 1,
                                        .shore_foam = 1,
                                        .shore_steepness = 0.92f,
                                        .contact_width = 0.4f,
                                        .normal_strength = 1,
                                        .ripple_mask_strength = 10};
    shoal_write_sized(&defaults, sizeof defaults, def, size);
}

#define CHECK(owner, field, low, high)                                                             \
    SHOAL_TRY(shoal_check_range(#field, (owner)->field, low, high, error))

static shoal_status check_wave(const shoal_wave *wave, shoal_error *error) {
    CHECK(wave, amplitude, 0, 100);
    CHECK(wave, wavelength, 1e-3, 1e6);
    CHECK(wave, direction, -1e6, 1e6);
    CHECK(wave, phase, -1e6, 1e6);
    CHECK(wave, choppiness, 0, 1);
    CHECK(wave, speed, 0, 1e3);
    return SHOAL_OK;
}

static shoal_status check_waves(const shoal_surface_def *def, shoal_error *error) {
    CHECK(def, wave_count, 0, SHOAL_MAX_WAVES);
    if (!def->waves != !def->wave_count)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "only one of waves and wave_count is set; set both or neither");
    for (int32_t i = 0; i < def->wave_count; i++) {
        shoal_error cause;
        if (check_wave(&def->waves[i], &cause) != SHOAL_OK)
            return shoal_fail(error, SHOAL_BAD_ARGUMENT, "waves[%d].%.400s", i, cause.message);
    }
    return SHOAL_OK;
}

static shoal_status check_sea_levels(const shoal_surface_def *def, shoal_error *error) {
    if (!def->sim || !def->coast)
        return SHOAL_OK;
    shoal_sim_info sim;
    shoal_coast_info coast;
    shoal_sim_get_info(def->sim, &sim, sizeof sim);
    shoal_coast_get_info(def->coast, &coast, sizeof coast);
    if ((float)sim.sea_level != (float)coast.sea_level)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the simulation's sea_level is %.9g and the coast's is %.9g; give both "
                          "the same",
                          sim.sea_level, coast.sea_level);
    return SHOAL_OK;
}

static shoal_status check_def(const shoal_surface_def *def, shoal_error *error) {
    CHECK(def, sea_level, -SHOAL_FURTHEST, SHOAL_FURTHEST);
    CHECK(def, wave_height, 0, 100);
    CHECK(def, wavelength, 1e-2, 1e5);
    CHECK(def, wave_direction, -1e6, 1e6);
    CHECK(def, wave_spread, 0, 180);
    CHECK(def, choppiness, 0, 1);
    CHECK(def, origin_x, -SHOAL_FURTHEST, SHOAL_FURTHEST);
    CHECK(def, origin_y, -SHOAL_FURTHEST, SHOAL_FURTHEST);
    CHECK(def, gravity, 1e-3, 1e4);
    CHECK(def, analytic, SHOAL_ANALYTIC_AUTO, SHOAL_ANALYTIC_OFF);
    CHECK(def, shore_waves, 0, 100);
    CHECK(def, shore_foam, 0, 100);
    CHECK(def, shore_steepness, 0, 1);
    CHECK(def, contact_width, 0, 1e3);
    CHECK(def, normal_strength, 0, 1e6);
    CHECK(def, ripple_mask_strength, 0, 1e12);
    SHOAL_TRY(check_waves(def, error));
    return check_sea_levels(def, error);
}

/* The box is grown by more than rounding to float can move it. A contact that is not finite gets
 * one that holds nothing. */
static shoal_piercer piercer_of(shoal_contact shape, float foam_width) {
    const double size =
        fabs(shape.from_x) + fabs(shape.from_y) + fabs(shape.to_x) + fabs(shape.to_y);
    const double reach = 1.001 * ((double)shape.radius + foam_width) + 0x1p-22 * size;
    if (!(size + reach <= 4 * SHOAL_FURTHEST) || foam_width == 0)
        return (shoal_piercer){.shape = shape};
    return (shoal_piercer){shape, (float)(fmin(shape.from_x, shape.to_x) - reach),
                           (float)(fmax(shape.from_x, shape.to_x) + reach),
                           (float)(fmin(shape.from_y, shape.to_y) - reach),
                           (float)(fmax(shape.from_y, shape.to_y) + reach)};
}

static void box_contacts(shoal_surface *surface) {
    for (int32_t i = 0; i < surface->contact_count; i++)
        surface->contacts[i] = piercer_of(surface->contacts[i].shape, surface->def.contact_width);
}

static SHOAL_NOINLINE shoal_status apply_def(shoal_surface *surface, const shoal_surface_def *given,
                                             shoal_error *error) {
    shoal_surface_def def;
    shoal_surface_defaults(&def, sizeof def);
    SHOAL_TRY(shoal_read_sized("surface's def", given, &def, sizeof def, error));
    SHOAL_TRY(check_def(&def, error));
    shoal_sea_make(&def, false, &surface->sea);
    shoal_sea_make(&def, true, &surface->calm);
    surface->def = def;
    surface->def.waves = NULL;
    box_contacts(surface);
    return SHOAL_OK;
}

shoal_status shoal_surface_set(shoal_surface *surface, const shoal_surface_def *def,
                               shoal_error *error) {
    SHOAL_REQUIRE(surface);
    SHOAL_RETURN_IN_DEFAULT_MODE(apply_def(surface, def, error));
}

shoal_status shoal_surface_create(const shoal_surface_def *def, const shoal_host *given_host,
                                  shoal_surface **surface, shoal_error *error) {
    SHOAL_REQUIRE(surface);
    *surface = NULL;
    shoal_host host;
    SHOAL_TRY(shoal_host_resolve(given_host, &host, error));
    shoal_surface *made = shoal_allocate(&host, 1, sizeof *made, "a surface", error);
    if (!made)
        return SHOAL_NO_MEMORY;
    made->host = host;
    made->contact_count = 0;
    const shoal_status status = shoal_surface_set(made, def, error);
    if (status == SHOAL_OK)
        *surface = made;
    else
        shoal_surface_destroy(made);
    return status;
}

void shoal_surface_destroy(shoal_surface *surface) {
    if (!surface)
        return;
    const shoal_host host = surface->host;
    shoal_release(&host, surface);
}

static SHOAL_NOINLINE shoal_status apply_contacts(shoal_surface *surface,
                                                  const shoal_contact *contacts, int32_t count,
                                                  shoal_error *error) {
    SHOAL_TRY(shoal_check_range("the count of contacts", count, 0, SHOAL_MAX_CONTACTS, error));
    if (count)
        SHOAL_REQUIRE(contacts);
    for (int32_t i = 0; i < count; i++)
        if (contacts[i].radius < 0)
            return shoal_fail(error, SHOAL_BAD_ARGUMENT, "contacts[%d].radius is %g; use 0 or more",
                              i, (double)contacts[i].radius);
    for (int32_t i = 0; i < count; i++)
        surface->contacts[i].shape = contacts[i];
    surface->contact_count = count;
    box_contacts(surface);
    return SHOAL_OK;
}

shoal_status shoal_surface_set_contacts(shoal_surface *surface, const shoal_contact *contacts,
                                        int32_t count, shoal_error *error) {
    SHOAL_REQUIRE(surface);
    SHOAL_RETURN_IN_DEFAULT_MODE(apply_contacts(surface, contacts, count, error));
}
