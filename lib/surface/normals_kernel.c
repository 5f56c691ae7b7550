/* A simulation's normals from four neighbours, and its ripple mask. The taps past each edge are the
 * ones that a step reads, so a wrapped pool's map tiles. */
#include "surface/kernels.h"

#include "core/half.h"
#include "sim/state.h"

/* Where the maps of one run of cells go. */
typedef struct outputs {
    float *maps[SHOAL_MAP_COUNT];
} outputs;

/* Three rows of heights, from the run's first cell. */
typedef struct taps {
    const float *south, *middle, *north;
} taps;

typedef struct scales {
    shoal_real slope, mask;
} scales;

static const float *row_beside(const shoal_sim *sim, int32_t y, shoal_side side) {
    const int32_t height = sim->def.height, next = side == SHOAL_SOUTH ? y - 1 : y + 1;
    if (next >= 0 && next < height)
        return shoal_row(sim, sim->current, next);
    if (sim->def.edges[side] == SHOAL_EDGE_ZERO)
        return sim->zero_row;
    return shoal_row(sim, sim->current,
                     sim->def.edges[side] == SHOAL_EDGE_WRAP ? (next + height) % height : y);
}

SHOAL_FN void map_vector(taps from, scales by, int32_t i, bool normals, outputs to) {
    if (normals) {
        const shoal_real across = shoal_load(from.middle + i - 1) - shoal_load(from.middle + i + 1);
        const shoal_real along = shoal_load(from.south + i) - shoal_load(from.north + i);
        const shoal_normal normal = shoal_normal_of(across * by.slope, along * by.slope);
        shoal_store(to.maps[0] + i, normal.x);
        shoal_store(to.maps[1] + i, normal.y);
        shoal_store(to.maps[2] + i, normal.z);
    }
    const shoal_real mask = shoal_abs(shoal_load(from.middle + i)) * by.mask;
    shoal_store(to.maps[3] + i, shoal_min(mask, shoal_splat(1.0f)));
}

/* count is at least a vector. The last one steps back, so that nothing past the run is touched. */
SHOAL_FN void map_run(taps from, scales by, int32_t count, bool normals, outputs to) {
    for (int32_t i = 0; i < count - SHOAL_LANES; i += SHOAL_LANES)
        map_vector(from, by, i, normals, to);
    map_vector(from, by, count - SHOAL_LANES, normals, to);
}

/* A run shorter than a vector goes through padded copies. */
static void map_stub(taps from, scales by, int32_t count, outputs to) {
    float south[SHOAL_LANES] = {0}, middle[SHOAL_LANES + 2] = {0}, north[SHOAL_LANES] = {0};
    const size_t bytes = (size_t)count * sizeof(float);
    memcpy(south, from.south, bytes);
    memcpy(middle, from.middle - 1, bytes + 2 * sizeof(float));
    memcpy(north, from.north, bytes);
    map_vector((taps){south, middle + 1, north}, by, 0, true, to);
}

static bool is_packed(const shoal_buffer *map) {
    return map->data && map->format == SHOAL_FLOAT32 && map->x_stride == sizeof(float) &&
           ((uintptr_t)map->data | (uintptr_t)map->y_stride) % sizeof(float) == 0;
}

/* Whether the maps are the channels of one RGBA texture, in order. */
static bool is_rgba(const shoal_buffer *maps) {
    const ptrdiff_t bytes = maps->format == SHOAL_FLOAT16 ? sizeof(uint16_t) : sizeof(float);
    for (int32_t i = 0; i < SHOAL_MAP_COUNT; i++)
        if ((uintptr_t)maps[i].data != (uintptr_t)maps->data + (uintptr_t)(i * bytes) ||
            maps[i].format != maps->format || maps[i].x_stride != SHOAL_MAP_COUNT * bytes ||
            maps[i].y_stride != maps->y_stride)
            return false;
    return maps->data != NULL;
}

static char *cell_of(const shoal_buffer *map, int32_t x, int32_t y) {
    return (char *)map->data + y * map->y_stride + x * map->x_stride;
}

/* These loops are here, and not left to shoal_buffer_write, to be vectorised for this CPU. */
static void halve(const float *from, int32_t count, uint16_t *restrict to) {
    for (int32_t i = 0; i < count; i++)
        to[i] = shoal_small_float_to_half(from[i]);
}

static void write_rgba(const shoal_buffer *first, int32_t x, int32_t y, int32_t count,
                       float (*from)[SHOAL_RUN]) {
    char *restrict to = cell_of(first, x, y);
    if (first->format == SHOAL_FLOAT32) {
        for (ptrdiff_t i = 0; i < count; i++)
            for (ptrdiff_t map = 0; map < SHOAL_MAP_COUNT; map++)
                memcpy(to + 4 * (SHOAL_MAP_COUNT * i + map), &from[map][i], 4);
        return;
    }
    uint16_t halves[SHOAL_MAP_COUNT][SHOAL_RUN];
    for (int32_t map = 0; map < SHOAL_MAP_COUNT; map++)
        halve(from[map], count, halves[map]);
    for (ptrdiff_t i = 0; i < count; i++)
        for (ptrdiff_t map = 0; map < SHOAL_MAP_COUNT; map++)
            memcpy(to + 2 * (SHOAL_MAP_COUNT * i + map), &halves[map][i], 2);
}

static void write_map(const shoal_buffer *map, int32_t x, int32_t y, int32_t count,
                      const float *from) {
    if (map->format == SHOAL_FLOAT32) {
        shoal_buffer_write(*map, x, y, count, from);
        return;
    }
    uint16_t halves[SHOAL_RUN];
    halve(from, count, halves);
    char *to = cell_of(map, x, y);
    const ptrdiff_t stride = map->x_stride;
    if (stride == sizeof *halves)
        memcpy(to, halves, (size_t)count * sizeof *halves);
    else
        for (int32_t i = 0; i < count; i++)
            memcpy(to + i * stride, &halves[i], sizeof *halves);
}

static void map_piece(const shoal_normals_job *job, scales by, int32_t x, int32_t y,
                      int32_t count) {
    const shoal_sim *sim = job->sim;
    const int32_t row = job->y + y, column = job->x + x;
    const taps from = {row_beside(sim, row, SHOAL_SOUTH) + column,
                       shoal_row(sim, sim->current, row) + column,
                       row_beside(sim, row, SHOAL_NORTH) + column};
    _Alignas(64) float spare[SHOAL_MAP_COUNT][SHOAL_RUN];
    outputs to;
    for (int32_t i = 0; i < SHOAL_MAP_COUNT; i++) {
        const shoal_buffer *map = &job->maps[i];
        const bool direct = is_packed(map) && count >= SHOAL_LANES;
        to.maps[i] = direct ? (float *)cell_of(map, x, y) : spare[i];
    }
    if (count < SHOAL_LANES)
        map_stub(from, by, count, to);
    else if (job->maps[0].data || job->maps[1].data || job->maps[2].data)
        map_run(from, by, count, true, to);
    else
        map_run(from, by, count, false, to);
    if (is_rgba(job->maps)) {
        write_rgba(job->maps, x, y, count, spare);
        return;
    }
    for (int32_t i = 0; i < SHOAL_MAP_COUNT; i++)
        if (job->maps[i].data && to.maps[i] == spare[i])
            write_map(&job->maps[i], x, y, count, spare[i]);
}

static void map_rows(const shoal_normals_job *job, int32_t first, int32_t end) {
    const scales by = {shoal_splat((float)(0.5 * job->normal_strength / job->sim->def.cell_size)),
                       shoal_splat(job->mask_strength)};
    for (int32_t y = first; y < end; y++)
        for (int32_t x = 0; x < job->width; x += SHOAL_RUN)
            map_piece(job, by, x, y, shoal_lesser(SHOAL_RUN, job->width - x));
}

const shoal_normal_mapper SHOAL_PER_ISA(shoal_normal_mapper) = {map_rows};
