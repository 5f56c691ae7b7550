#include "scene/gauges.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "util/util.h"

/* A spreadsheet runs a cell that starts with one of these as a formula, even in quotes, unless an
 * apostrophe comes first. */
static bool looks_like_formula(const char *name) {
    name += strspn(name, " ");
    return *name && strchr("=+-@\t\r\n", *name);
}

/* The first line of the file. The scene owns it. */
static const char *heading_of(scene *loaded, shoal_error *error) {
    size_t size = sizeof "time\n";
    for (int32_t i = 0; i < loaded->gauge_count; i++)
        size += 2 * strlen(loaded->gauges[i].name) + strlen(",\"'\"");
    char *heading = scene_allocate(loaded, size, 1, error);
    if (!heading)
        return NULL;
    char *at = heading + sprintf(heading, "time");
    for (int32_t i = 0; i < loaded->gauge_count; i++) {
        const char *name = loaded->gauges[i].name;
        at += sprintf(at, ",\"%s", looks_like_formula(name) ? "'" : "");
        for (; *name; name++) {
            if (*name == '"')
                *at++ = '"';
            *at++ = *name;
        }
        *at++ = '"';
    }
    *at = '\n';
    return heading;
}

/* Copies the rows that an earlier run logged before this time. */
static bool keep_earlier_rows(gauge_log *log, const char *path, const char *heading, double before,
                              shoal_error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    char *old;
    size_t size;
    if (!read_file(path, SIZE_MAX / 2, &old, &size, error))
        return false;
    const bool same = strncmp(old, heading, strlen(heading)) == 0;
    if (same) {
        const char *first = old + strlen(heading), *row = first, *end;
        while ((end = strchr(row, '\n')) && strtod(row, NULL) < before)
            row = end + 1;
        fwrite(first, 1, (size_t)(row - first), log->out.file);
    }
    free(old);
    return same || size == 0 ||
           fail(error,
                "%s is not a log of these gauges, so it cannot be carried on; name a new file",
                path);
}

static bool sample(gauge_log *log, shoal_sim_info *info, shoal_error *error) {
    shoal_sim_get_info(log->sim, info, sizeof *info);
    return shoal_surface_query(log->surface, info->time, log->points, log->count, log->samples,
                               error) == SHOAL_OK;
}

static bool place_gauges(gauge_log *log, scene *loaded, shoal_sim_info *info, shoal_error *error) {
    shoal_surface_def def;
    shoal_surface_defaults(&def, sizeof def);
    def.sim = log->sim;
    def.analytic = SHOAL_ANALYTIC_OFF;
    log->points = scene_allocate(loaded, (size_t)log->count, sizeof *log->points, error);
    log->samples = scene_allocate(loaded, (size_t)log->count, sizeof *log->samples, error);
    if (!log->points || !log->samples ||
        shoal_surface_create(&def, NULL, &log->surface, error) != SHOAL_OK)
        return false;
    for (int32_t i = 0; i < log->count; i++)
        log->points[i] = (shoal_point){loaded->gauges[i].x, loaded->gauges[i].y};
    if (!sample(log, info, error))
        return false;
    for (int32_t i = 0; i < log->count; i++) {
        const scene_gauge *gauge = &loaded->gauges[i];
        if (log->samples[i].flags & (SHOAL_DRY | SHOAL_OUTSIDE))
            return fail(error,
                        "gauge \"%.60s\" at (%.10g, %.10g) is %s; put it in the water, between "
                        "(%.10g, %.10g) and (%.10g, %.10g)",
                        gauge->name, gauge->x, gauge->y,
                        log->samples[i].flags & SHOAL_OUTSIDE ? "off the grid" : "on solid ground",
                        info->origin_x, info->origin_y,
                        info->origin_x + (info->width - 1) * info->cell_size,
                        info->origin_y + (info->height - 1) * info->cell_size);
    }
    return true;
}

bool gauges_open(gauge_log *log, const char *path, scene *loaded, const shoal_sim *sim,
                 shoal_error *error) {
    *log = (gauge_log){.sim = sim,
                       .count = loaded->gauge_count,
                       .every = (int64_t)fmax(round(loaded->gauge_interval / loaded->def.dt), 1)};
    if (log->count == 0)
        return fail(error,
                    "%s has no gauges; add \"gauges\": [{\"name\": ..., \"x\": ..., \"y\": ...}]",
                    loaded->name);
    shoal_sim_info info;
    const char *heading = heading_of(loaded, error);
    if (!heading || !place_gauges(log, loaded, &info, error) ||
        !output_open(&log->out, path, error))
        return false;
    fputs(heading, log->out.file);
    return info.steps == 0 || keep_earlier_rows(log, path, heading, info.time - info.dt / 2, error);
}

bool gauges_read(gauge_log *log, shoal_error *error) {
    shoal_sim_info info;
    if (!sample(log, &info, error))
        return false;
    if (info.steps % log->every != 0)
        return true;
    fprintf(log->out.file, "%.12g", info.time);
    for (int32_t i = 0; i < log->count; i++)
        fprintf(log->out.file, ",%.9g", log->samples[i].displacement[2]);
    fputc('\n', log->out.file);
    return true;
}

void gauges_close(gauge_log *log) {
    output_abandon(&log->out);
    shoal_surface_destroy(log->surface);
}
