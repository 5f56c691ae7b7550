/* From a scene's planes to the ground. */
#include "render/ground.h"

#include <stdlib.h>
#include <string.h>

#include "render/noise.h"
#include "util/util.h"

enum {
    MOST_POINTS = 1536, /* along a side, before the margin; more would not show in a picture */
    POOL_MARGIN = 2
};

static const float deck_height = 0.16f, quay_height = 2.2f, sea_floor = -45;

static int32_t thinning(const shoal_sim_def *def) {
    return ((def->width > def->height ? def->width : def->height) - 1) / MOST_POINTS + 1;
}

static float *height_at(const ground *land, int32_t x, int32_t y) {
    return land->heights + (ptrdiff_t)y * land->width + x;
}

static vec *details_at(const ground *land, int32_t x, int32_t y) {
    return land->details + (ptrdiff_t)y * land->width + x;
}

/* Copies every nth cell of a plane into the part of a grid that is inside the margin. */
static void copy_inside(const ground *land, shoal_view cells, int32_t nth, void *first,
                        ptrdiff_t stride) {
    cells.width = land->width - 2 * land->margin;
    cells.height = land->height - 2 * land->margin;
    cells.x_stride *= nth;
    cells.y_stride *= nth;
    const shoal_buffer inside = {first,  cells.width,          cells.height,
                                 stride, stride * land->width, SHOAL_FLOAT32};
    shoal_copy(cells, inside, NULL);
}

static void lay_bed(ground *land, const shoal_sim_def *def, const look *dials) {
    static const float full_depth = 1;
    const shoal_bed *bed = &def->bed;
    const int32_t margin = land->margin;
    const shoal_view depth = bed->depth.data ? bed->depth : shoal_view_constant(&full_depth, 1, 1);
    copy_inside(land, bed->terrain.data ? bed->terrain : depth, thinning(def),
                height_at(land, margin, margin), sizeof(float));
    for (int32_t y = margin; y < land->height - margin; y++)
        for (int32_t x = margin; x < land->width - margin; x++) {
            float *here = height_at(land, x, y);
            *here = bed->terrain.data ? (*here - (float)def->sea_level) / dials->scale
                                      : -dials->depth * lerp(0.03f, 1, saturate(*here));
            *here = clamp(*here, -1e6f, 1e6f);
        }
}

/* Carries a line of heights outward, a little more blurred at each step. */
static void spread(float *edge, ptrdiff_t outward, ptrdiff_t along, int32_t count, int32_t steps) {
    for (int32_t step = 0; step < steps; step++, edge += outward) {
        const int32_t reach = 1 + (int32_t)sqrtf(0.25f * (float)step);
        for (int32_t i = 0; i < count; i++)
            edge[outward + i * along] =
                (edge[clamp_index(i - reach, count) * along] + edge[i * along] +
                 edge[clamp_index(i + reach, count) * along]) /
                3;
    }
}

/* A map ends at its bounds and a picture does not, so the ground runs on for a while and then sinks
 * into the open sea. */
static void run_out_to_sea(ground *land) {
    const int32_t margin = land->margin, width = land->width, height = land->height;
    const int32_t east = width - 1 - margin, north = height - 1 - margin;
    spread(height_at(land, margin, margin), -1, width, height - 2 * margin, margin);
    spread(height_at(land, east, margin), 1, width, height - 2 * margin, margin);
    spread(height_at(land, 0, margin), -width, 1, width, margin);
    spread(height_at(land, 0, north), width, 1, width, margin);
    land->outside = sea_floor;
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            const vec beyond = {greater(0, (float)(x < margin ? margin - x : x - east)),
                                greater(0, (float)(y < margin ? margin - y : y - north))};
            const float plain = level_length(beyond) / (float)margin;
            if (plain == 0)
                continue;
            const float wander = fractal_noise(2 * (float)x / (float)margin,
                                               2 * (float)y / (float)margin, 2, 0.5f, 256, 0);
            const float out = saturate(plain * (1.3f + 0.3f * wander));
            float *here = height_at(land, x, y);
            *here = lerp(*here, lesser(*here, -2), smoothstep(0.35f, 0.9f, out));
            *here = lerp(*here, sea_floor, powf(smoothstep(0.4f, 1, out), 4));
        }
}

static void lay_deck(ground *land) {
    land->outside = deck_height;
    for (int32_t y = 0; y < land->height; y++)
        for (int32_t x = 0; x < land->width; x++)
            if (x < POOL_MARGIN || x >= land->width - POOL_MARGIN || y < POOL_MARGIN ||
                y >= land->height - POOL_MARGIN)
                *height_at(land, x, y) = deck_height;
}

static bool allocate(ground *land) {
    const size_t points = (size_t)land->width * (size_t)land->height;
    land->heights = calloc(points, sizeof *land->heights);
    land->details = calloc(points, sizeof *land->details);
    for (size_t squares = 0; squares != 1; land->levels++) {
        squares = (size_t)ground_squares(land->width, land->levels) *
                  (size_t)ground_squares(land->height, land->levels);
        if (!(land->tops[land->levels] = calloc(squares, sizeof(float))))
            return false;
    }
    return land->heights && land->details;
}

bool ground_create(ground *made, const shoal_sim_def *def, const look *dials, shoal_error *error) {
    const int32_t nth = thinning(def);
    const int32_t width = (def->width - 1) / nth + 1, height = (def->height - 1) / nth + 1;
    const int32_t margin = dials->setting == SETTING_POOL
                               ? POOL_MARGIN
                               : (int32_t)clamp(0.3f * (float)(width + height), 16, 256);
    const float step = (float)(def->cell_size / dials->scale);
    const vec first = -0.5f * step * (vec){(float)def->width - 1, (float)def->height - 1};
    *made = (ground){.width = width + 2 * margin,
                     .height = height + 2 * margin,
                     .margin = margin,
                     .cell = step * (float)nth,
                     .corner = first - step * (float)(nth * margin) * (vec){1, 1}};
    if (!allocate(made)) {
        ground_free(made);
        return fail(error, "there is no memory for the ground; use a smaller scene");
    }
    lay_bed(made, def, dials);
    if (dials->setting == SETTING_POOL)
        lay_deck(made);
    else
        run_out_to_sea(made);
    return true;
}

/* Each level's squares take the highest of four from the level below, or of four points. */
static void find_tops(ground *land) {
    const float *below = land->heights;
    int32_t columns = land->width, rows = land->height;
    for (int32_t level = 0; level < land->levels; level++) {
        const int32_t wide = ground_squares(land->width, level), stride = level ? 2 : 1;
        const int32_t high = ground_squares(land->height, level);
        float *top = land->tops[level];
        for (int32_t y = 0; y < high; y++) {
            const float *south = below + (ptrdiff_t)stride * y * columns;
            const float *north = below + (ptrdiff_t)clamp_index(stride * y + 1, rows) * columns;
            for (int32_t x = 0; x < wide; x++) {
                const int32_t west = stride * x, east = clamp_index(west + 1, columns);
                *top++ =
                    greater(greater(south[west], south[east]), greater(north[west], north[east]));
            }
        }
        below = land->tops[level];
        columns = wide;
        rows = high;
    }
}

void ground_add_obstacles(ground *land, const shoal_sim_def *def, const look *dials) {
    if (def->bed.obstacles.data)
        copy_inside(land, def->bed.obstacles, thinning(def),
                    (float *)details_at(land, land->margin, land->margin) + W, sizeof(vec));
    const float top = dials->setting == SETTING_POOL ? deck_height : quay_height;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)land->width * land->height; i++) {
        const bool built = land->details[i][W] > 0.5f && land->heights[i] < top;
        land->details[i][W] = built;
        land->heights[i] = built ? top : land->heights[i];
    }
    for (int32_t y = 1; y < land->height - 1; y++)
        for (int32_t x = 1; x < land->width - 1; x++) {
            const float *here = height_at(land, x, y);
            (*details_at(land, x, y))[X] = (here[1] - here[-1]) / (2 * land->cell);
            (*details_at(land, x, y))[Y] =
                (here[land->width] - here[-land->width]) / (2 * land->cell);
        }
    find_tops(land);
}

/* Sweeps away from the sun. A point's shadow is that of the line of points before it, lowered by
 * the sun's slope. Interpolating along that line softens long shadows, as the sun's width does. */
void ground_cast_shadows(ground *land, vec sun) {
    const bool by_columns = fabsf(sun[X]) > fabsf(sun[Y]);
    const float major = by_columns ? sun[X] : sun[Y], minor = by_columns ? sun[Y] : sun[X];
    const int32_t lines = by_columns ? land->width : land->height;
    const int32_t count = by_columns ? land->height : land->width;
    const ptrdiff_t across = by_columns ? 1 : land->width, along = by_columns ? land->width : 1;
    const float run = greater(fabsf(major), 1e-6f), drop = land->cell * sun[Z] / run;
    const int32_t aside = minor > 0 ? 1 : -1, sunward = major > 0 ? 1 : -1;
    for (int32_t done = 0; done < lines; done++) {
        const int32_t line = major > 0 ? lines - 1 - done : done;
        for (int32_t i = 0; i < count; i++) {
            const ptrdiff_t at = line * across + i * along;
            float shadow = land->heights[at];
            if (done > 0) {
                const vec *before = land->details + (line + sunward) * across;
                const float cast =
                    lerp(before[i * along][Z], before[clamp_index(i + aside, count) * along][Z],
                         fabsf(minor) / run);
                shadow = greater(shadow, cast - drop);
            }
            land->details[at][Z] = shadow;
        }
    }
}

void ground_free(ground *land) {
    free(land->heights);
    free(land->details);
    for (int32_t level = 0; level < GROUND_LEVELS; level++)
        free(land->tops[level]);
    *land = (ground){0};
}
