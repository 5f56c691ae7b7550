/* A scene's gauges, logged to a CSV file: a column of times, then one of heights for each. */
#ifndef SHOAL_SCENE_GAUGES_H
#define SHOAL_SCENE_GAUGES_H

#include "io/io.h"
#include "scene/scene.h"

typedef struct gauge_log {
    output out; /* for the caller to commit */
    const shoal_sim *sim;
    shoal_surface *surface;
    shoal_point *points;
    shoal_sample *samples;
    int32_t count;
    int64_t every; /* a reading is due at each multiple of this many steps */
} gauge_log;

/* Refuses a gauge that is not in the water. If the simulation is past time 0 and the file is a log
 * of the same gauges, its earlier rows are kept. Close the log even if this fails. */
bool gauges_open(gauge_log *log, const char *path, scene *loaded, const shoal_sim *sim,
                 shoal_error *error);

/* Adds a row, if one is due at the simulation's present step. */
bool gauges_read(gauge_log *log, shoal_error *error);

/* Abandons the file unless it was committed. A log that is all zeros is fine. */
void gauges_close(gauge_log *log);

#endif
