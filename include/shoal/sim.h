/* The wave simulation: a grid of heights, stepped by one of three models.
 *
 * A simulation belongs to one thread at a time, except that calls taking a const one may run
 * together. Separate simulations share nothing. Calls that return no status need a simulation that
 * is not NULL, unless they say otherwise. Cell (i, j) stands at
 * (origin_x + i * cell_size, origin_y + j * cell_size) in the world. */
#ifndef SHOAL_SIM_H
#define SHOAL_SIM_H

#include <shoal/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The cells that an open edge takes from the grid to absorb waves in. */
#define SHOAL_OPEN_EDGE_CELLS 32

/* Larger heights are refused as input. */
#define SHOAL_MAX_HEIGHT 1e30f

typedef enum shoal_model {
    SHOAL_MODEL_SHADER = 0, /* speed and damping by depth 0..1, advection, breaking; cell units */
    SHOAL_MODEL_RIPPLE = 1, /* a*u - b*p + k*laplacian, as most ripple shaders have it */
    SHOAL_MODEL_OCEAN = 2   /* shallow-water waves over terrain, in metres and seconds */
} shoal_model;

/* "shader", "ripple" or "ocean"; NULL for any other value. */
SHOAL_API const char *shoal_model_name(shoal_model model);

typedef enum shoal_edge {
    SHOAL_EDGE_WALL = 0, /* reflects: a shader's clamped tap */
    SHOAL_EDGE_ZERO = 1, /* ripple only: taps past the edge read 0 */
    SHOAL_EDGE_WRAP = 2, /* ripple only, and with the opposite edge */
    SHOAL_EDGE_OPEN = 3  /* absorbs; in the ocean model it also lets the incoming wave in */
} shoal_edge;

typedef enum shoal_side {
    SHOAL_WEST = 0,
    SHOAL_EAST = 1,
    SHOAL_SOUTH = 2,
    SHOAL_NORTH = 3
} shoal_side;

/* What lies under and in the water. Each plane may be absent. All are copied. */
typedef struct shoal_bed {
    shoal_view depth;     /* shader: 0 (beach) to 1 (deep); absent is 1 */
    shoal_view terrain;   /* ocean, which needs it: metres up; sea level and above is land */
    shoal_view obstacles; /* solid where over 0.5 */
    shoal_view sources;   /* added to the heights after every step, except on solid cells */
} shoal_bed;

/* What is simulated. Start from shoal_sim_defaults. A model ignores the others' fields. */
typedef struct shoal_sim_def {
    uint32_t size; /* set by shoal_sim_defaults */
    shoal_model model;
    int32_t width, height; /* cells, 1 to SHOAL_MAX_SIDE; 0 takes the size of the planes */

    /* Seconds per step; 1/60. The ocean model splits a step into as many substeps as its deepest
     * water needs. The shader model refuses a dt that is unstable. */
    double dt;

    double cell_size; /* metres; 1. Only the ocean model's waves depend on it. */
    double origin_x, origin_y, sea_level; /* metres; 0 */
    shoal_edge edges[4];                  /* by shoal_side; walls */

    /* The shader model. */
    float c_shallow, c_deep;             /* cells per second at depth 0 and 1; 8 and 30 */
    float damping_shallow, damping_deep; /* per second; 1 and 0.2 */
    float advection;                     /* drift down the depth gradient; 0.2 */
    float break_depth;                   /* waves break in less depth than this; 0.3, 0 is never */
    float break_amplitude;               /* and when higher than this; 0.15 */
    float break_sharpness;               /* how hard they are then squeezed; 3 */

    /* The ripple model: 1.97, 0.985 and 0.24625. */
    float a, b, k;
    float clamp_low, clamp_high; /* bounds on the result, either side of 0; infinite */

    /* The ocean model. */
    float gravity;  /* m/s^2; 9.81 */
    float damping;  /* per second; 0.02 */
    float settle;   /* per second, the pull of the level back to zero; 0.05 */
    float breaking; /* per second, the damping of what stands past H = 0.78 h; 5, 0 is never */

    /* The wave that the ocean model's open edges let in: a regular swell, which builds over two
     * periods, or else a record. */
    float wave_height;    /* metres, crest to trough; 0 is no swell */
    float wave_period;    /* seconds; 10 */
    float wave_direction; /* of travel, in degrees anticlockwise from east; 0 */
    float wave_depth;     /* metres, which set its speed; 0 takes the mean along the facing edges */
    const float *wave_series; /* heights where the wave leaves the absorbing cells; copied */
    int32_t wave_series_count;
    double wave_series_interval; /* seconds between them. After the last the sea is calm. */

    /* Blocks of water wholly lower than this are set to zero now and then, and still water costs
     * nothing to step. A GPU twin does not do it, so it is 0, off, by default. Try 1e-4. */
    float rest_height;

    /* Seconds for foam to fade to 1/e. The default of 0 keeps no foam, which saves 4 bytes a cell
     * and a pass over them. */
    float foam_lifetime;
    float foam_gain; /* foam per second on a breaking crest; 4 */

    int32_t max_steps;  /* in one shoal_sim_advance, which drops the time beyond; 8 */
    int32_t max_events; /* ripples and bodies waiting at once; 1024, at 80 bytes each */

    shoal_bed bed;
} shoal_sim_def;

typedef struct shoal_sim shoal_sim;

/* Pass sizeof *def, so that the program keeps working when a later release grows the struct. */
SHOAL_API void shoal_sim_defaults(shoal_sim_def *def, size_t size);

/* Makes flat water, or leaves *sim NULL. */
SHOAL_API shoal_status shoal_sim_create(const shoal_sim_def *def, const shoal_host *host,
                                        shoal_sim **sim, shoal_error *error);
SHOAL_API void shoal_sim_destroy(shoal_sim *sim); /* NULL is fine */

typedef struct shoal_sim_info {
    uint32_t size; /* set by shoal_sim_get_info */
    shoal_model model;
    int32_t width, height;
    double dt, cell_size, origin_x, origin_y, sea_level; /* the origin moves with the window */
    int64_t steps;                                       /* taken since time 0 */
    double time;                                         /* of the heights: steps * dt */
    double clock;       /* time, plus what shoal_sim_advance holds over for the next step */
    int32_t substeps;   /* in each step */
    double stability;   /* the share of the stability limit that a substep uses, 0..1 */
    bool incoming_wave; /* an open edge lets a swell or a record in */
    bool foam;
    double awake; /* the share of the grid that is being stepped */
    size_t bytes;
    shoal_isa isa;
    int32_t threads;
} shoal_sim_info;

/* Pass sizeof *info. */
SHOAL_API void shoal_sim_get_info(const shoal_sim *sim, shoal_sim_info *info, size_t size);

/* ---- Stepping. It never allocates, and batching changes only the speed. ---- */

/* After SHOAL_BLOWN_UP every step fails, until a reset, a new state or a restore. */
SHOAL_API shoal_status shoal_sim_step(shoal_sim *sim, int64_t steps, shoal_error *error);

typedef struct shoal_tick {
    int32_t steps;  /* taken by this call */
    double dropped; /* seconds given up to stay within max_steps; they never reach the clock */
} shoal_tick;

/* Takes the whole steps that fit in the elapsed time, and holds the rest over. tick may be NULL. */
SHOAL_API shoal_status shoal_sim_advance(shoal_sim *sim, double seconds, shoal_tick *tick,
                                         shoal_error *error);

/* ---- Heights in and out ---- */

typedef enum shoal_field {
    SHOAL_FIELD_HEIGHT = 0,   /* above sea level */
    SHOAL_FIELD_PREVIOUS = 1, /* the height one substep ago */
    SHOAL_FIELD_VELOCITY = 2, /* upward, per second */
    SHOAL_FIELD_FOAM = 3,     /* 0..1 */
    SHOAL_FIELD_DEPTH = 4,    /* shader: 0..1; ocean: metres, 0 on solid cells; ripple: 1 */
    SHOAL_FIELD_SOLID = 5,    /* 1 on land and obstacles, else 0 */
    SHOAL_FIELD_SOURCES = 6
} shoal_field;

/* Writes the rectangle of a field that starts at cell (x, y) and has the buffer's size. */
SHOAL_API shoal_status shoal_sim_export(const shoal_sim *sim, shoal_field field, int32_t x,
                                        int32_t y, shoal_buffer to, shoal_error *error);

/* A whole float32 field with no copy, valid until the next call that changes the simulation.
 * Velocity and solid are not stored as planes, so their views have no data. */
SHOAL_API shoal_view shoal_sim_view(const shoal_sim *sim, shoal_field field);

/* Sets the heights now and one substep ago: a start, or a GPU's last two frames, from which the CPU
 * carries on with the same bits. With no previous plane the water starts at rest. */
SHOAL_API shoal_status shoal_sim_set_state(shoal_sim *sim, shoal_view current, shoal_view previous,
                                           shoal_error *error);

/* Back to flat water at time 0, with no foam and nothing waiting. The bed stays. */
SHOAL_API void shoal_sim_reset(shoal_sim *sim);

/* ---- Changing the world ---- */

/* Replaces the rectangle that starts at cell (x, y) in each plane that is given, at a cost in
 * proportion to it. The planes must be of one size. Sources can be changed only in a simulation
 * that was made with some. Water that becomes solid is gone. */
SHOAL_API shoal_status shoal_sim_edit(shoal_sim *sim, int32_t x, int32_t y, const shoal_bed *bed,
                                      shoal_error *error);

/* Moves the window dx cells east and dy north. Water stays where it is in the world, and new cells
 * are flat. bed covers the whole new window, but only its new cells are read; a plane that it lacks
 * takes its default there. It may be NULL, except in the ocean model. */
SHOAL_API shoal_status shoal_sim_scroll(shoal_sim *sim, int32_t dx, int32_t dy,
                                        const shoal_bed *bed, shoal_error *error);

/* ---- Events ----
 * They are placed in the world and timed on the simulation's clock, so the frame rate cannot change
 * what they do. One whose time has passed, as 0 has, happens in the next step. What falls on solid
 * cells or off the grid is left out. */

typedef struct shoal_ripple {
    double time, x, y;
    float radius;     /* metres; at least two cells are used */
    float height;     /* of its peak, or negative for a dip; 0 to add only foam */
    float foam;       /* 0..1 at its centre */
    bool adds_volume; /* false: a trough round the peak keeps the level where it was */
} shoal_ripple;

SHOAL_API shoal_status shoal_sim_add_ripple(shoal_sim *sim, const shoal_ripple *ripple,
                                            shoal_error *error);

/* One straight leg of a body's path. Give each body a leg per frame, from where the last ended, and
 * it leaves an unbroken wake that adds no volume. A body at rest makes no waves.
 *
 * The draft is the hull's own, by its weight. Do not work it out from the height of the water that
 * it stands in: that water is its own wake, and the loop can ring like a microphone's. */
typedef struct shoal_body {
    double time, duration;
    double from_x, from_y, to_x, to_y;
    float radius;               /* metres; at least two cells are used */
    float from_draft, to_draft; /* metres that it presses the water down; from 0 makes a splash */
    float foam;                 /* laid down for each radius travelled, 0..1 */
} shoal_body;

SHOAL_API shoal_status shoal_sim_add_body(shoal_sim *sim, const shoal_body *body,
                                          shoal_error *error);

/* ---- Snapshots ----
 * A snapshot holds everything but the host. It is checksummed, and it opens on any machine and in
 * every later release. */

SHOAL_API size_t shoal_sim_snapshot_size(const shoal_sim *sim);

/* Writes shoal_sim_snapshot_size bytes. A simulation that has blown up is refused. */
SHOAL_API shoal_status shoal_sim_save(const shoal_sim *sim, void *snapshot, size_t capacity,
                                      shoal_error *error);

/* Makes a new simulation from a snapshot, or leaves *sim NULL. */
SHOAL_API shoal_status shoal_sim_load(const void *snapshot, size_t bytes, const shoal_host *host,
                                      shoal_sim **sim, shoal_error *error);

/* Replaces a simulation, grid size and all, or on failure leaves it untouched. */
SHOAL_API shoal_status shoal_sim_restore(shoal_sim *sim, const void *snapshot, size_t bytes,
                                         shoal_error *error);

#ifdef __cplusplus
}
#endif
#endif
