/* The water as a game sees it: a simulation's ripples, plus an open-sea swell and the shore waves
 * that it raises on a coast. Each of the three is optional.
 *
 * Swell and shore waves are functions of place and time, so they need no stepping. A surface holds
 * only settings: it borrows its simulation and coast, and reads them afresh in every call.
 *
 * Calls that take a const surface never allocate, and any number of threads may make them at once
 * while nothing changes the surface or its simulation. x is east, y is north and z is up. */
#ifndef SHOAL_SURFACE_H
#define SHOAL_SURFACE_H

#include <shoal/coast.h>
#include <shoal/sim.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHOAL_MAX_WAVES 16
#define SHOAL_MAX_CONTACTS 256

/* One Gerstner wave of a swell. With only amplitude and wavelength set, it is a plain sine. */
typedef struct shoal_wave {
    float amplitude;  /* metres, half of crest to trough */
    float wavelength; /* metres */
    float direction;  /* of travel, in degrees anticlockwise from east */
    float phase;      /* degrees; with 0, a crest crosses the origin at time 0 */
    float choppiness; /* 0..1: the sideways motion as a share of the amplitude */
    float speed;      /* metres per second; 0 takes the speed of deep water */
} shoal_wave;

typedef enum shoal_analytic {
    /* On, unless an open edge brings waves into the simulation: they would be counted twice. */
    SHOAL_ANALYTIC_AUTO = 0,
    SHOAL_ANALYTIC_ON = 1,
    SHOAL_ANALYTIC_OFF = 2
} shoal_analytic;

/* Start from shoal_surface_defaults. */
typedef struct shoal_surface_def {
    uint32_t size; /* set by shoal_surface_defaults */

    /* Borrowed until the surface is destroyed or given others. Their sea levels must agree. */
    const shoal_sim *sim;
    const shoal_coast *coast;
    double sea_level; /* metres; 0. It counts only where there is neither. */

    /* The swell: eight waves, spread round these figures. */
    float wave_height;    /* significant, in metres; 0, a calm sea */
    float wavelength;     /* metres; 40 */
    float wave_direction; /* of travel, in degrees anticlockwise from east; 0 */
    float wave_spread;    /* degrees to either side of it; 40 */
    float choppiness;     /* 0..1; 1. It is lowered where crests would otherwise fold over. */

    /* Or your own waves, which then stand for the five fields above. They are copied. */
    const shoal_wave *waves;
    int32_t wave_count;

    double origin_x, origin_y; /* where the waves' phases are counted from; 0 */
    float gravity;             /* m/s^2; 9.81 */
    shoal_analytic analytic;   /* whether there is any swell, shore wave or swash */

    float shore_waves;     /* the breakers' height as a share of the significant height; 1 */
    float shore_foam;      /* scales breaker, swash and contact foam; 1 */
    float shore_steepness; /* 0..1, the Q k a that crests reach where they break; 0.92 */
    float contact_width;   /* metres, of the foam line round docks and hulls; 0.4, 0 is none */

    /* For shoal_surface_normals. */
    float normal_strength;      /* scales the slopes; 1 */
    float ripple_mask_strength; /* the mask is |height| times this, up to 1; 10 */
} shoal_surface_def;

typedef struct shoal_surface shoal_surface;

/* Pass sizeof *def, so that the program keeps working when a later release grows the struct. */
SHOAL_API void shoal_surface_defaults(shoal_surface_def *def, size_t size);

/* Makes a surface, or leaves *surface NULL. */
SHOAL_API shoal_status shoal_surface_create(const shoal_surface_def *def, const shoal_host *host,
                                            shoal_surface **surface, shoal_error *error);
SHOAL_API void shoal_surface_destroy(shoal_surface *surface); /* NULL is fine */

/* Turns the dials, or switches to another coast or to none. It is cheap enough for every frame and
 * does not allocate. Contacts stay. */
SHOAL_API shoal_status shoal_surface_set(shoal_surface *surface, const shoal_surface_def *def,
                                         shoal_error *error);

/* The waterline of a hull, pile or dock: all that lies within radius of a segment. */
typedef struct shoal_contact {
    double from_x, from_y, to_x, to_y;
    float radius;
} shoal_contact;

/* Replaces the things that get a contact line of foam; they are copied. A simulation's obstacles
 * get one without being listed. A contact that is not finite draws nothing. */
SHOAL_API shoal_status shoal_surface_set_contacts(shoal_surface *surface,
                                                  const shoal_contact *contacts, int32_t count,
                                                  shoal_error *error);

/* ---- Queries ----
 * time is in seconds and moves the swell and shore waves; with a simulation, pass its clock. The
 * ripples are always those of its last step. A point's result does not depend on its batch. */

typedef struct shoal_point {
    double x, y;
} shoal_point;

/* Bits of shoal_sample.flags. */
#define SHOAL_LAND 1u          /* by the coast, or else by a solid cell of the simulation */
#define SHOAL_SOLID 2u         /* in a solid cell of the simulation: land or an obstacle */
#define SHOAL_OUTSIDE_SIM 4u   /* there is a simulation, and the point is off its grid */
#define SHOAL_OUTSIDE_COAST 8u /* there is a coast, and the point is out of its bounds */
#define SHOAL_NOWHERE 16u      /* not finite, or over 1e12 m away: it gets flat, deep water */
#define SHOAL_DRY (SHOAL_LAND | SHOAL_SOLID)
#define SHOAL_OUTSIDE (SHOAL_OUTSIDE_SIM | SHOAL_OUTSIDE_COAST | SHOAL_NOWHERE)

/* The depth where neither a coast nor an ocean model gives one. */
#define SHOAL_DEEP 1e9f

typedef struct shoal_sample {
    double height;         /* in the world: sea level plus displacement[2] */
    float normal[3];       /* of unit length */
    float displacement[3]; /* from where this water rests to where it is */
    float velocity[3];     /* metres per second */
    float foam;            /* 0..1, on land too where swash runs up it */
    float depth;           /* metres of still water; on a coast's land, less than 0 */
    float distance;        /* metres to shore, less than 0 on land; or SHOAL_NO_SHORE */
    float breaking;        /* 0..1, the shore waves' H / 0.78 d */
    uint32_t flags;
} shoal_sample;

/* The water that stands over each point now. A large batch uses the host's threads. */
SHOAL_API shoal_status shoal_surface_query(const shoal_surface *surface, double time,
                                           const shoal_point *points, int32_t count,
                                           shoal_sample *samples, shoal_error *error);

/* The water that rests at each point, wherever the swell has carried it: a mesh's vertex goes to
 * its point plus the displacement. It is quicker than a query. */
SHOAL_API shoal_status shoal_surface_displace(const shoal_surface *surface, double time,
                                              const shoal_point *points, int32_t count,
                                              shoal_sample *samples, shoal_error *error);

/* A sample's fields, as planes. Any may have no data; the rest must be of one size. Cell (i, j) is
 * the point (x + i * step_x, y + j * step_y). Start from all zeros. */
typedef struct shoal_surface_grid {
    double x, y, step_x, step_y;
    bool at_rest; /* as shoal_surface_displace, not shoal_surface_query */
    shoal_buffer normal[3];
    shoal_buffer displacement[3]; /* the last is the height above sea level */
    shoal_buffer velocity[3];
    shoal_buffer foam, depth, distance, breaking, flags;
} shoal_surface_grid;

SHOAL_API shoal_status shoal_surface_export(const shoal_surface *surface, double time,
                                            const shoal_surface_grid *grid, shoal_error *error);

/* ---- Textures and shaders ---- */

/* Any plane may have no data; the rest must be of one size. */
typedef struct shoal_normal_maps {
    shoal_buffer normal[3]; /* of unit length, from the four neighbours' heights */
    shoal_buffer mask;      /* 0..1: where there are ripples */
} shoal_normal_maps;

/* Writes the simulation's own normals and ripple mask, with no swell, for the rectangle that starts
 * at cell (x, y). Taps past an edge of the grid follow that edge's rule. */
SHOAL_API shoal_status shoal_surface_normals(const shoal_surface *surface, int32_t x, int32_t y,
                                             const shoal_normal_maps *maps, shoal_error *error);

struct shoal_wave_uniforms; /* in shoal/gpu/waves.h */

/* Fills what a shader needs to draw the swell and shore waves at one time, near one point such as
 * the camera. The shader measures positions from *anchor, which is within 512 m of it each way. */
SHOAL_API shoal_status shoal_surface_uniforms(const shoal_surface *surface, double time,
                                              shoal_point near_point,
                                              struct shoal_wave_uniforms *uniforms,
                                              shoal_point *anchor, shoal_error *error);

#ifdef __cplusplus
}
#endif
#endif
