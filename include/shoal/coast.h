/* The bake: from terrain to the shoreline's signed distance, direction and slope, per texel.
 *
 * A coast never changes once it is baked, so any number of threads may read it. To bake again while
 * a simulation runs, bake a second coast (on any thread), switch to it, and destroy the first. If
 * the bake fails, the first is as it was.
 *
 * Texels divide the bounds evenly and stand for their centres, as a texture's do: texel (i, j) is
 * at (min_x + (i + 0.5) * cell_x, min_y + (j + 0.5) * cell_y). Height above sea level is land, and
 * sea level itself is sea. The shoreline is the marching-squares contour between the two. The
 * border of the map is not shore. */
#ifndef SHOAL_COAST_H
#define SHOAL_COAST_H

#include <shoal/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most texels along either side of a bake. */
#define SHOAL_COAST_MAX_SIDE 8192

/* The size of every distance where there is no shore at all. It is finite, so it can be filtered,
 * and more than any real distance. */
#define SHOAL_NO_SHORE 1e9f

/* Texels a side. */
typedef enum shoal_quality {
    SHOAL_QUALITY_AUTO = 0,   /* a plane's own size; for a function, high */
    SHOAL_QUALITY_LOW = 1,    /* 192 */
    SHOAL_QUALITY_MEDIUM = 2, /* 256 */
    SHOAL_QUALITY_HIGH = 3,   /* 384 */
    SHOAL_QUALITY_ULTRA = 4   /* 512 */
} shoal_quality;

/* "auto", "low", "medium", "high" or "ultra"; NULL for any other value. */
SHOAL_API const char *shoal_quality_name(shoal_quality quality);

/* A rectangle of the world, in metres. */
typedef struct shoal_bounds {
    double min_x, min_y, max_x, max_y;
} shoal_bounds;

/* The terrain's height at a point of the world, in metres. */
typedef float shoal_height_at(double x, double y, void *user);

/* What is baked. Start from shoal_coast_defaults, and give the bounds and one source of heights. */
typedef struct shoal_coast_def {
    uint32_t size; /* set by shoal_coast_defaults */

    /* Metres up. Its cells cover the bounds as texels do, and it is sampled bilinearly if the bake
     * has another size. It is copied. */
    shoal_view terrain;

    /* Called once for each texel, in order, on the thread that bakes. */
    shoal_height_at *height_at;
    void *user;

    shoal_bounds bounds;
    double sea_level; /* metres, rounded to a float; 0 */

    /* Texels, each 1 to SHOAL_COAST_MAX_SIDE. Leave both 0 to let the quality choose. */
    int32_t width, height;
    shoal_quality quality;

    /* Metres. A land mass of a smaller equivalent radius raises no shore waves; 40, and with 0
     * every shore does. */
    float min_radius;
} shoal_coast_def;

typedef struct shoal_coast shoal_coast;

/* Pass sizeof *def, so that the program keeps working when a later release grows the struct. */
SHOAL_API void shoal_coast_defaults(shoal_coast_def *def, size_t size);

/* Makes a coast, or leaves *coast NULL. A height that is not finite is refused, with its place. */
SHOAL_API shoal_status shoal_coast_bake(const shoal_coast_def *def, const shoal_host *host,
                                        shoal_coast **coast, shoal_error *error);
SHOAL_API void shoal_coast_destroy(shoal_coast *coast); /* NULL is fine */

typedef struct shoal_coast_info {
    uint32_t size; /* set by shoal_coast_get_info */
    int32_t width, height;
    shoal_bounds bounds;
    double cell_x, cell_y;     /* metres between texels */
    double origin_x, origin_y; /* where texel (0, 0) stands */
    double sea_level;
    float min_radius;
    float lowest, highest; /* of the heights */
    int32_t land_masses;
    int32_t islets;   /* the land masses that are under min_radius */
    int32_t segments; /* of the shoreline */
    size_t bytes;
} shoal_coast_info;

/* Pass sizeof *info. */
SHOAL_API void shoal_coast_get_info(const shoal_coast *coast, shoal_coast_info *info, size_t size);

typedef enum shoal_coast_field {
    /* Metres up, as given: the depth is sea_level less this. It is the ocean model's terrain. */
    SHOAL_COAST_HEIGHT = 0,

    /* Metres to the nearest point of the shoreline: positive at sea, negative on land. */
    SHOAL_COAST_DISTANCE = 1,

    /* The unit vector to that point, so it turns round at the shoreline. On the shoreline it points
     * to land. With no shore it is zero. */
    SHOAL_COAST_DIRECTION_X = 2,
    SHOAL_COAST_DIRECTION_Y = 3,

    /* Rise over run, up the steepest way. */
    SHOAL_COAST_SLOPE = 4,

    /* On land, the radius in metres of a circle with the land mass's area. At sea, 0. */
    SHOAL_COAST_RADIUS = 5,

    /* Distance and direction again, to the nearest shore that raises waves: as if the land masses
     * under min_radius were sea. */
    SHOAL_COAST_WAVE_DISTANCE = 6,
    SHOAL_COAST_WAVE_DIRECTION_X = 7,
    SHOAL_COAST_WAVE_DIRECTION_Y = 8
} shoal_coast_field;

#define SHOAL_COAST_FIELD_COUNT 9

/* A field with no copy, valid until the coast is destroyed. Every field is aligned float32, with an
 * x_stride of 4 and the same y_stride. Any other field number gives a view with no data. */
SHOAL_API shoal_view shoal_coast_view(const shoal_coast *coast, shoal_coast_field field);

/* Writes the shader model's two textures. Depth runs from 0 at sea level to 1 at full_depth metres
 * down, and a full_depth of 0 takes the deepest texel. Obstacles are 1 on land and 0 at sea. Each
 * buffer has the size of the bake, or no data. */
SHOAL_API shoal_status shoal_coast_export_bed(const shoal_coast *coast, float full_depth,
                                              shoal_buffer depth, shoal_buffer obstacles,
                                              shoal_error *error);

#ifdef __cplusplus
}
#endif
#endif
