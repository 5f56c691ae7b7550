#include "validate/port.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define WARM_UP_STEPS 3

typedef struct gpu {
    const world *scene;
    style way;
    bug fault;
    rng *stream;
    int32_t width, height;
    float dt;
    const float *current, *previous;
} gpu;

/* ---- Arithmetic, as loose as a GPU's may be ---- */

static float to_float(const gpu *g, double exact) {
    float result = (float)exact;
    if (g->way.arithmetic != TO_NEAREST && result != exact) {
        uint32_t bits;
        memcpy(&bits, &result, sizeof bits);
        const bool away =
            g->way.arithmetic == EITHER_WAY ? bits >> 2 & 1 : g->way.arithmetic == AWAY_FROM_ZERO;
        bits = bits - (fabsf(result) > fabs(exact)) + away;
        memcpy(&result, &bits, sizeof result);
    }
    return g->way.flushes && fabsf(result) < FLT_MIN ? 0 : result;
}

static float add(const gpu *g, float a, float b) {
    return to_float(g, (double)a + b);
}

static float mul(const gpu *g, float a, float b) {
    return to_float(g, (double)a * b);
}

static float mad(const gpu *g, float a, float b, float c) {
    return g->way.fused ? to_float(g, (double)a * b + c) : add(g, mul(g, a, b), c);
}

static float divide(const gpu *g, float a, float b) {
    return mul(g, a, to_float(g, 1.0 / b));
}

static float lerp(const gpu *g, float from, float to, float share) {
    return g->way.other_lerp ? mad(g, to, share, mul(g, from, add(g, 1, -share)))
                             : mad(g, share, add(g, to, -from), from);
}

static float gpu_tanh(const gpu *g, float x) {
    if (g->fault == TANH_OVERFLOWS)
        return (expf(2 * x) - 1) / (expf(2 * x) + 1);
    return tanhf(x) * (g->way.rough_tanh ? 1 + random_float(g->stream, -0x1p-11f, 0x1p-11f) : 1);
}

float round_to_half(float value, rounding way, rng *stream) {
    if (value == 0 || !isfinite(value))
        return value;
    const int32_t exponent = ilogbf(value);
    const float gap = ldexpf(1, (exponent < -14 ? -14 : exponent) - 10), steps = fabsf(value) / gap;
    const bool away = way == EITHER_WAY ? random_bits(stream) & 1 : way == AWAY_FROM_ZERO;
    const float whole = way == TO_NEAREST ? rintf(steps) : away ? ceilf(steps) : floorf(steps);
    return copysignf(fminf(whole * gap, 65504), value);
}

static float stored(const gpu *g, float value) {
    if (g->fault == NEGATIVES_LOST)
        value = fmaxf(value, 0);
    if (!g->way.halves)
        return value;
    value = round_to_half(value, g->way.stores, g->stream);
    return g->way.flushes_halves && fabsf(value) < 0x1p-14f ? 0 : value;
}

/* ---- Reading ---- */

static int32_t clamped(int32_t at, int32_t count) {
    return at < 0 ? 0 : at >= count ? count - 1 : at;
}

/* The index that a load reads, or -1 where it gives 0. */
static int32_t index_of(const gpu *g, int32_t x, int32_t y) {
    if (g->fault == SIDES_SWAPPED) {
        const int32_t east = clamped(x, g->height), north = clamped(y, g->width);
        return east < g->width && north < g->height ? north * g->width + east : -1;
    }
    const int32_t w = g->width, h = g->height, last = g->fault == WIDTH_TOO_SMALL ? w - 3 : w;
    const bool near = x < 0 || y < 0, far = x >= last || y >= h;
    const shoal_edge edge = g->scene->def.edges[0];
    if (!near && !far)
        return y * w + x;
    if (edge == SHOAL_EDGE_ZERO || g->fault == EDGES_ZERO || (far && g->fault == FAR_EDGES_ZERO))
        return -1;
    if (edge == SHOAL_EDGE_WRAP || g->fault == EDGES_WRAP ||
        (near && g->fault == NEAR_EDGES_UNSIGNED))
        return (y + h) % h * w + (x + w) % w;
    if (g->fault == EDGES_MIRROR)
        return (y == h ? h - 2 : abs(y)) * w + (x == w ? w - 2 : abs(x));
    if (g->fault == EDGES_RUN_ON)
        return y * w + x >= 0 && y * w + x < w * h ? y * w + x : -1;
    return clamped(y, h) * w + clamped(x, last);
}

static float load(const float *plane, int32_t index) {
    return index < 0 ? 0 : plane[index];
}

static float water_depth(const gpu *g, int32_t index) {
    if (index < 0 || g->scene->obstacles[index] > 0.5f)
        return 0;
    return fmaxf(0, (float)g->scene->def.sea_level - g->scene->bed[index]);
}

static bool is_solid(const gpu *g, int32_t index) {
    return g->scene->def.model == SHOAL_MODEL_OCEAN ? water_depth(g, index) == 0
                                                    : g->scene->obstacles[index] > 0.5f;
}

typedef struct cell {
    int32_t x, y, here, taps[4]; /* west, east, south, north */
    float u, p, around[4];
} cell;

/* ---- The models ---- */

/* a*u - b*p + k*laplacian, in one of three orders. */
static float propagate(const gpu *g, const cell *c, float a, float b, float k) {
    const float *n = c->around;
    if (g->fault == Y_TAPS_MISSING)
        return a * c->u - b * c->p + k * (n[0] + n[1] - 2 * c->u);
    const float sum = add(g, add(g, add(g, n[0], n[1]), n[2]), n[3]);
    if (g->fault == NINE_POINTS) {
        float corners = 0;
        for (int32_t i = 0; i < 4; i++)
            corners +=
                load(g->current, index_of(g, c->x + (i & 1 ? 1 : -1), c->y + (i & 2 ? 1 : -1)));
        return a * c->u - b * c->p + k * (4 * sum + corners - 20 * c->u) / 6;
    }
    if (g->way.order == 0)
        return mad(g, k, mad(g, -4, c->u, sum), mad(g, a, c->u, -mul(g, b, c->p)));
    float next = g->way.order == 1 ? mul(g, mad(g, -4, k, a), c->u) : mul(g, a, c->u);
    for (int32_t side = 3; side >= 0; side--)
        next = mad(g, k, g->way.order == 1 ? n[side] : add(g, n[side], -c->u), next);
    return mad(g, -b, c->p, next);
}

static float apply_breaking(const gpu *g, float next, float depth) {
    const shoal_sim_def *def = &g->scene->def;
    const float ramp = divide(g, add(g, def->break_depth, -depth), fmaxf(def->break_depth, 1e-4f));
    const float size = fabsf(next), most = def->break_amplitude;
    if (ramp <= 0 || size <= most)
        return next;
    if (g->fault == BREAKING_CLAMPS)
        return copysignf(most, next);
    const float top =
        mul(g, most, gpu_tanh(g, mul(g, divide(g, size, most), def->break_sharpness)));
    const float blend = g->fault == BREAKING_UNBLENDED ? top : lerp(g, size, top, fminf(ramp, 1));
    return next >= 0 || g->fault == BREAKING_LOSES_SIGN ? blend : -blend;
}

static float shader_cell(const gpu *g, const cell *c) {
    const shoal_sim_def *def = &g->scene->def;
    const float *bed = g->scene->bed, depth = bed[c->here];
    const float speed = lerp(g, def->c_shallow, def->c_deep, depth);
    const float damping = lerp(g, def->damping_shallow, def->damping_deep, depth);
    const float k = mul(g, mul(g, mul(g, speed, speed), g->dt), g->dt);
    const float next = propagate(g, c, mad(g, -damping, g->dt, 2), mad(g, -damping, g->dt, 1), k);
    float dot = 0;
    for (int32_t side = 0; side < 4; side += 2) {
        const float slope = add(g, load(bed, c->taps[side + 1]), -load(bed, c->taps[side])) / 2;
        const float rise = mul(g, add(g, c->around[side + 1], -c->around[side]), 0.5f);
        const bool flipped = side == 2 && g->fault == ADVECTION_Y_FLIPPED;
        dot = mad(g, mul(g, def->advection, flipped ? -slope : slope), rise, dot);
    }
    return apply_breaking(g, mad(g, g->dt, -dot, next), depth);
}

static float ripple_cell(const gpu *g, const cell *c) {
    const shoal_sim_def *def = &g->scene->def;
    const float next = def->a == 2 * def->b && g->way.other_lerp
                           ? mul(g, def->b, propagate(g, c, 2, 1, def->k / def->b))
                           : propagate(g, c, def->a, def->b, def->k);
    if (g->fault == GATED)
        return next * (1 - expf(-fabsf(next) / 0.1f));
    return fminf(def->clamp_high, fmaxf(def->clamp_low, next));
}

static float past(const gpu *g, float height, float limit) {
    return add(g, height, -fminf(limit, fmaxf(-limit, height)));
}

static float ocean_cell(const gpu *g, const cell *c) {
    const shoal_sim_def *def = &g->scene->def;
    const float depth = water_depth(g, c->here), size = (float)def->cell_size;
    const float scale =
        divide(g, divide(g, mul(g, mul(g, def->gravity, g->dt), g->dt), size), size);
    const float settle = mul(g, def->settle, g->dt), keep = mad(g, -def->damping, g->dt, 1);
    float next = mad(g, add(g, mad(g, -settle, settle, 1), keep), c->u, -mul(g, keep, c->p));
    for (int32_t side = 0; side < 4; side++) {
        const float other = water_depth(g, c->taps[side]);
        const float face = g->fault == FACES_TAKE_OWN_DEPTH ? depth : add(g, depth, other) / 2;
        const float weight = other > 0 ? mul(g, scale, face) : 0;
        next = g->way.order == 1 ? mad(g, -weight, c->u, mad(g, weight, c->around[side], next))
                                 : mad(g, weight, add(g, c->around[side], -c->u), next);
    }
    const float limit = mul(g, 0.39f, depth), rate = fminf(mul(g, def->breaking, g->dt), 0.45f);
    return mad(g, -rate, add(g, past(g, c->u, limit), -past(g, c->p, limit)), next);
}

static float step_cell(const gpu *g, int32_t x, int32_t y) {
    const int32_t reach = g->fault == TAPS_TWO_APART ? 2 : 1;
    const int32_t north = g->fault == NORTH_TAP_READS_SOUTH ? -1 : reach;
    cell c = {x, y, y * g->width + x,
              .taps = {index_of(g, x - reach, y), index_of(g, x + reach, y),
                       index_of(g, x, y - reach), index_of(g, x, y + north)}};
    c.u = g->current[c.here];
    c.p = g->previous[c.here];
    const bool rims[] = {x % 8 == 0, x % 8 == 7, y % 8 == 0, y % 8 == 7};
    for (int32_t side = 0; side < 4; side++)
        c.around[side] =
            g->fault == TILES_LACK_HALOS && rims[side] ? c.u : load(g->current, c.taps[side]);
    const shoal_model model = g->scene->def.model;
    return model == SHOAL_MODEL_SHADER   ? shader_cell(g, &c)
           : model == SHOAL_MODEL_RIPPLE ? ripple_cell(g, &c)
                                         : ocean_cell(g, &c);
}

/* ---- Dispatch ---- */

static bool runs(const gpu *g, int32_t x, int32_t y) {
    const int32_t group = g->fault == GROUPS_OF_8_SHORT    ? 8
                          : g->fault == GROUPS_OF_16_SHORT ? 16
                                                           : 1;
    if (g->fault == BORDER_SKIPPED)
        return x > 0 && y > 0 && x < g->width - 1 && y < g->height - 1;
    if (g->fault == SIDES_SWAPPED)
        return x < g->height && y < g->width;
    if (g->fault == WIDTH_TOO_SMALL)
        return x < g->width - 3;
    if (g->fault == SOLIDS_UNWRITTEN)
        return !is_solid(g, y * g->width + x);
    return group == 1 || (x < g->width / group * group && y < g->height / group * group);
}

static void dispatch(const gpu *g, float *next) {
    for (int32_t y = 0; y < g->height; y++) {
        const int32_t row = g->fault == WRITTEN_UPSIDE_DOWN ? g->height - 1 - y : y;
        for (int32_t x = 0; x < g->width; x++)
            if (runs(g, x, y))
                next[row * g->width + x] =
                    is_solid(g, y * g->width + x) ? 0 : stored(g, step_cell(g, x, y));
    }
}

static void combine(const gpu *g, float *next) {
    const float *sources = g->scene->sources;
    for (int32_t i = 0; sources && i < g->width * g->height; i++)
        if (sources[i] != 0 && (g->way.leaks_sources || !is_solid(g, i)))
            next[i] = stored(g, add(g, g->fault == SOURCES_OVERWRITE ? 0 : next[i], sources[i]));
}

/* Three textures, which take turns as the previous, current and next. */
static void bind_textures(gpu *g, float *const *textures, const float *frozen, size_t bytes) {
    g->previous = textures[g->fault == BUFFERS_SWAPPED || g->fault == PREVIOUS_IS_CURRENT ? 1 : 0];
    g->current = textures[g->fault == BUFFERS_SWAPPED ? 0 : 1];
    if (g->fault == PREVIOUS_TOO_OLD)
        g->previous = textures[2];
    if (g->fault == PREVIOUS_FROZEN)
        g->previous = frozen;
    if (g->fault == WRITTEN_IN_PLACE)
        g->current = memcpy(textures[2], textures[1], bytes);
}

capture run_port(const world *scene, style way, bug fault, int32_t frames, rng *stream) {
    const int32_t width = scene->def.width, height = scene->def.height;
    const size_t bytes = (size_t)width * (size_t)height * sizeof(float);
    gpu g = {scene, way, fault, stream, width, height, (float)scene->def.dt, NULL, NULL};
    capture made = {.count = frames, .width = width, .height = height, .halves = way.halves};
    float *textures[3];
    for (int32_t age = 0; age < 3; age++) {
        textures[age] = new_plane(width, height);
        for (int32_t i = 0; i < width * height; i++)
            textures[age][i] = stored(&g, scene->start[age == 1][i]);
    }
    for (int32_t step = -WARM_UP_STEPS; step < frames; step++) {
        if (fault == DT_JITTERS)
            g.dt = (float)scene->def.dt * random_float(stream, 0.8f, 1.1f);
        bind_textures(&g, textures, scene->start[0], bytes);
        float *next = textures[2];
        dispatch(&g, next);
        if (fault != DUMPED_BEFORE_COMBINE)
            combine(&g, next);
        if (step >= 0)
            made.frames[step] = memcpy(new_plane(width, height), next, bytes);
        if (fault == DUMPED_BEFORE_COMBINE)
            combine(&g, next);
        textures[2] = textures[0];
        textures[0] = textures[1];
        textures[1] = next;
    }
    for (int32_t age = 0; age < 3; age++)
        free(textures[age]);
    return made;
}

void free_capture(capture *owned) {
    for (int32_t i = 0; i < MOST_FRAMES; i++)
        free(owned->frames[i]);
}
