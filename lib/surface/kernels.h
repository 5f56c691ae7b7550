/* What the surface's kernels take and give. */
#ifndef SHOAL_SURFACE_KERNELS_H
#define SHOAL_SURFACE_KERNELS_H

#include "surface/sea.h"

/* Points are sampled this many at a time, each stage over all of them, so that loads which miss the
 * cache overlap. It is a multiple of every vector width. */
#define SHOAL_BUNDLE 32

/* Where a plane's cells lie in the world. A width of 0 means that there is no plane. */
typedef struct shoal_lattice {
    double origin_x, origin_y, per_cell_x, per_cell_y;
    int32_t width, height;
} shoal_lattice;

/* A contact, and a box that its foam lies strictly within. */
typedef struct shoal_piercer {
    shoal_contact shape;
    float west, east, south, north;
} shoal_piercer;

/* All that one call reads, gathered once. */
typedef struct shoal_world {
    shoal_sea sea; /* advanced to the call's time */
    double origin_x, origin_y, sea_level;
    bool at_rest;

    shoal_lattice coast_lattice;
    shoal_view coast[SHOAL_COAST_FIELD_COUNT];
    float coast_level;

    shoal_lattice sim_lattice;
    const shoal_sim *sim;
    shoal_view heights, previous;
    shoal_view foam, depth; /* with no data, if the simulation has no foam or no depth in metres */
    float cell_size, per_substep;

    const shoal_piercer *contacts;
    int32_t contact_count;
    float contact_width;
} shoal_world;

/* In the order of shoal_sample's fields. */
typedef enum shoal_channel {
    SHOAL_CHANNEL_NORMAL = 0,
    SHOAL_CHANNEL_DISPLACEMENT = 3,
    SHOAL_CHANNEL_HEIGHT = 5,
    SHOAL_CHANNEL_VELOCITY = 6,
    SHOAL_CHANNEL_FOAM = 9,
    SHOAL_CHANNEL_DEPTH = 10,
    SHOAL_CHANNEL_DISTANCE = 11,
    SHOAL_CHANNEL_BREAKING = 12,
    SHOAL_CHANNEL_FLAGS = 13,
    SHOAL_CHANNEL_COUNT = 14
} shoal_channel;

typedef float shoal_column[SHOAL_BUNDLE];

/* The caller sets count, x and y, with `phased` 0 the first time. The kernel fills the channels and
 * spoils x and y. */
typedef struct shoal_bundle {
    _Alignas(64) double x[SHOAL_BUNDLE], y[SHOAL_BUNDLE];
    shoal_column channels[SHOAL_CHANNEL_COUNT];

    /* Each point's anchor and the phases there, kept for the next bundle, which often shares them.
     */
    double anchor_x[SHOAL_BUNDLE], anchor_y[SHOAL_BUNDLE];
    shoal_column phases[SHOAL_PLANE_WAVES];
    int32_t phased, count;
} shoal_bundle;

typedef struct shoal_sampler {
    void (*sample)(const shoal_world *world, shoal_bundle *bundle);
} shoal_sampler;

/* The normal's x, y and z, and then the mask. */
#define SHOAL_MAP_COUNT 4

typedef struct shoal_normals_job {
    const shoal_sim *sim;
    shoal_buffer maps[SHOAL_MAP_COUNT];
    int32_t x, y, width;
    float normal_strength, mask_strength;
} shoal_normals_job;

typedef struct shoal_normal_mapper {
    /* Rows are counted in the maps. */
    void (*map_rows)(const shoal_normals_job *job, int32_t first, int32_t end);
} shoal_normal_mapper;

typedef struct shoal_normal {
    shoal_real x, y, z;
} shoal_normal;

/* normalize(x, y, 1) */
SHOAL_FN shoal_normal shoal_normal_of(shoal_real x, shoal_real y) {
    const shoal_real z = 1.0f / shoal_sqrt((x * x + y * y) + 1.0f);
    return (shoal_normal){x * z, y * z, z};
}

#endif
