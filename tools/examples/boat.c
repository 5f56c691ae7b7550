/* A boat motors across a swell for 20 seconds, leaves a wake, and prints how it rides. */
#include <math.h>
#include <shoal.h>
#include <stdio.h>
#include <stdlib.h>

static shoal_error error;

static void must(shoal_status status) {
    if (status != SHOAL_OK) {
        fprintf(stderr, "boat: %s\n", error.message);
        exit(1);
    }
}

int main(void) {
    const float seabed = -3, draft = 0.3f, radius = 1.5f;
    shoal_sim_def water;
    shoal_sim_defaults(&water, sizeof water);
    water.model = SHOAL_MODEL_OCEAN;
    water.cell_size = 0.5;
    water.bed.terrain = shoal_view_constant(&seabed, 256, 128);
    water.foam_lifetime = 3;
    for (int32_t side = 0; side < 4; side++)
        water.edges[side] = SHOAL_EDGE_OPEN; /* the wake leaves, and does not come back */
    shoal_sim *sim;
    must(shoal_sim_create(&water, NULL, &sim, &error));

    shoal_surface_def sea;
    shoal_surface_defaults(&sea, sizeof sea);
    sea.sim = sim;
    sea.wave_height = 0.8f;
    sea.wavelength = 20;
    shoal_surface *surface;
    must(shoal_surface_create(&sea, NULL, &surface, &error));

    const double dt = 1.0 / 60, gravity = 9.81;
    double x = 24, y = 32, keel = -draft, vx = 0, vy = 0, vz = 0;
    puts("time,x,keel,water,foam_astern");
    for (int32_t frame = 0; frame <= 1200; frame++) {
        const double time = frame * dt;
        const shoal_point points[] = {{x, y}, {x - 2 * radius, y}};
        shoal_sample at[2];
        must(shoal_surface_query(surface, time, points, 2, at, &error));
        if (frame % 60 == 0)
            printf("%.0f,%.2f,%.3f,%.3f,%.2f\n", time, x, keel, at[0].height, at[1].foam);

        /* Buoyancy, the slope of the water, drag and the engine. */
        const double wet = fmin(fmax((at[0].height - keel) / draft, 0), 2);
        vz += dt * (gravity * (wet - 1) + 4 * wet * (at[0].velocity[2] - vz));
        vx += dt * wet * (gravity * at[0].normal[0] + 0.5 * (at[0].velocity[0] - vx) + 1.5);
        vy += dt * wet * (gravity * at[0].normal[1] + 0.5 * (at[0].velocity[1] - vy));
        keel += dt * vz;

        /* The hull presses on the water with its weight, so the draft is fixed. A draft measured
         * from the water would feed the boat's waves back into themselves. */
        const shoal_body leg = {time, dt, x, y, x + dt * vx, y + dt * vy, radius, draft, draft, 1};
        must(shoal_sim_add_body(sim, &leg, &error));
        must(shoal_sim_advance(sim, dt, NULL, &error));
        x = leg.to_x;
        y = leg.to_y;
    }
    shoal_surface_destroy(surface);
    shoal_sim_destroy(sim);
    return 0;
}
