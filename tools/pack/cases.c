#include "pack/pack.h"

#include <float.h>
#include <shoal/gpu/exact.h>

#include "util/util.h"

#define SHADER SHOAL_MODEL_SHADER
#define RIPPLE SHOAL_MODEL_RIPPLE
#define OCEAN SHOAL_MODEL_OCEAN
#define WALL SHOAL_EDGE_WALL
#define ZERO SHOAL_EDGE_ZERO
#define WRAP SHOAL_EDGE_WRAP

/* Metres, under the ocean model's deepest cells. */
#define OCEAN_DEPTH 6.0f

/* No side is a whole number of thread groups, and no grid is square. */
const pack_recipe pack_recipes[] = {
    {"waves", SHADER, 37, 21, 0, {WALL}},
    {"speed", SHADER, 21, 37, PACK_SLOPE, {WALL}},
    {"damping", SHADER, 33, 15, PACK_SLOPE | PACK_DAMPING, {WALL}},
    {"advection", SHADER, 17, 31, PACK_SLOPE | PACK_ADVECTION, {WALL}},
    {"breaking", SHADER, 65, 9, PACK_SLOPE | PACK_BREAKING, {WALL}},
    {"obstacles", SHADER, 23, 41, PACK_SOLIDS, {WALL}},
    {"sources", SHADER, 31, 19, PACK_SOURCES, {WALL}},
    {"floor", SHADER, 27, 13, PACK_SLOPE | PACK_DAMPING | PACK_ADVECTION | PACK_TINY, {WALL}},
    {"row", SHADER, 257, 1, PACK_ALL, {WALL}},
    {"column", SHADER, 1, 67, PACK_ALL, {WALL}},
    {"speck", SHADER, 3, 2, PACK_DAMPING, {WALL}},
    {"all", SHADER, 67, 45, PACK_ALL, {WALL}},

    {"waves", RIPPLE, 37, 21, 0, {WALL}},
    {"damping", RIPPLE, 33, 15, PACK_DAMPING, {WALL}},
    {"decay", RIPPLE, 17, 31, PACK_DECAY, {WALL}},
    {"clamp", RIPPLE, 65, 9, PACK_BREAKING, {WALL}},
    {"obstacles", RIPPLE, 23, 41, PACK_SOLIDS, {WALL}},
    {"sources", RIPPLE, 31, 19, PACK_SOURCES, {WALL}},
    {"floor", RIPPLE, 27, 13, PACK_DAMPING | PACK_DECAY | PACK_TINY, {WALL}},
    {"zero-edges", RIPPLE, 19, 11, 0, {ZERO, ZERO, ZERO, ZERO}},
    {"wrap-edges", RIPPLE, 11, 19, 0, {WRAP, WRAP, WRAP, WRAP}},
    {"row", RIPPLE, 257, 1, PACK_ALL, {ZERO, WALL, WRAP, WRAP}},
    {"all", RIPPLE, 67, 45, PACK_ALL, {WRAP, WRAP, WALL, ZERO}},

    {"waves", OCEAN, 37, 21, 0, {WALL}},
    {"faces", OCEAN, 21, 37, PACK_SLOPE, {WALL}},
    {"damping", OCEAN, 33, 15, PACK_DAMPING, {WALL}},
    {"settle", OCEAN, 17, 31, PACK_DECAY, {WALL}},
    {"breaking", OCEAN, 65, 9, PACK_SLOPE | PACK_BREAKING, {WALL}},
    {"land", OCEAN, 23, 41, PACK_SOLIDS, {WALL}},
    {"sources", OCEAN, 31, 19, PACK_SOURCES, {WALL}},
    {"floor", OCEAN, 27, 13, PACK_SLOPE | PACK_DAMPING | PACK_DECAY | PACK_TINY, {WALL}},
    {"column", OCEAN, 1, 67, PACK_ALL, {WALL}},
    {"all", OCEAN, 67, 45, PACK_ALL, {WALL}},
    {0},
};

static shoal_sim_def def_for(const pack_recipe *recipe) {
    shoal_sim_def def;
    shoal_sim_defaults(&def, sizeof def);
    def.model = recipe->model;
    def.width = recipe->width;
    def.height = recipe->height;
    memcpy(def.edges, recipe->edges, sizeof def.edges);

    const float strength = recipe->parts & PACK_FAINT ? 0.002f : 1;
    const float damping = recipe->parts & PACK_DAMPING ? strength : 0;
    const float decay = recipe->parts & PACK_DECAY ? strength : 0;
    const bool breaking = recipe->parts & PACK_BREAKING;
    def.damping_shallow = 3 * damping;
    def.damping_deep = 0.7f * damping;
    def.advection = recipe->parts & PACK_ADVECTION ? (recipe->parts & PACK_FAINT ? 0.2f : 3) : 0;
    def.break_depth = breaking ? 0.3f : 0;

    /* Multiples of 2^-20, so that with no decay a - b is exactly 1. */
    def.b = 1 - floorf(30000 * damping) * 0x1p-20f;
    def.a = 1 + def.b - floorf(20000 * decay) * 0x1p-20f;
    def.k = 0.23f;
    def.clamp_low = breaking ? -0.4f : -FLT_MAX;
    def.clamp_high = breaking ? 0.15f : FLT_MAX;

    if (recipe->model == OCEAN) {
        def.cell_size = 1.5;
        def.dt = 0.09; /* one substep */
    }
    def.damping = 0.6f * damping;
    def.settle = decay;
    def.breaking = breaking ? 3 : 0;
    return def;
}

/* -1 to 1. Rough heights give every tap its own value, so a wrong one cannot hide. */
static float noise(int32_t x, int32_t y, uint32_t salt) {
    uint32_t bits = ((uint32_t)x * 1009u + (uint32_t)y) * 16u + salt;
    for (int32_t round = 0; round < 3; round++)
        bits = (bits ^ (bits >> 15)) * 0x9E3779B1u;
    return (float)(bits >> 8) * 0x1p-23f - 1;
}

/* 0 to 1. It slopes along both axes and is symmetric about neither, so a flip shows. */
static float depth_at(const pack_recipe *recipe, int32_t x, int32_t y) {
    if (!(recipe->parts & PACK_SLOPE))
        return 1;
    const float east = (float)x / (float)recipe->width, north = (float)y / (float)recipe->height;
    const float bars = 0.05f * shoal_sine(2.3f * east + 1.4f * north);
    return shoal_clamp(0.62f * east + 0.3f * north + bars, 0.002f, 1);
}

static float height_at(const pack_recipe *recipe, int32_t x, int32_t y, uint32_t frame) {
    if (recipe->parts & PACK_TINY)
        return noise(x, y, frame) * (noise(x, y, frame + 2) < -0.8f ? 0x1p-130f : 0x1p-37f);
    const float turns = 0.083f * (float)x + 0.057f * (float)y - 0.03f * (float)frame;
    /* The frames share most of their noise, so that the water does not drift up or down. */
    return 0.5f * shoal_sine(turns) + 0.2f * noise(x, y, 4) + 0.01f * noise(x, y, frame);
}

/* Water and solid cells both come near the threshold of 0.5, which itself is water. */
static float obstacle_at(const pack_recipe *recipe, int32_t x, int32_t y) {
    const float draw = recipe->parts & PACK_SOLIDS ? noise(x, y, 5) : -1;
    return draw > 0.92f ? 1 : draw > 0.88f ? 0.51f : draw > 0.8f ? 0.5f : 0;
}

/* The ripple model's sources lean upward, so that the water keeps meeting its clamp. */
static float source_at(const pack_recipe *recipe, int32_t x, int32_t y) {
    const float lean = recipe->model == RIPPLE ? 1 : 0;
    return noise(x, y, 6) > 0.5f ? 0.01f * (noise(x, y, 7) + lean) : 0;
}

static float cell_of(const pack_recipe *recipe, pack_plane which, int32_t x, int32_t y) {
    const bool ocean = recipe->model == OCEAN, solid = obstacle_at(recipe, x, y) > 0.5f;
    const float depth = depth_at(recipe, x, y) * (ocean ? OCEAN_DEPTH : 1);
    switch (which) {
    case PACK_PSTATE:
    case PACK_STATE:
        return solid ? 0 : height_at(recipe, x, y, which);
    case PACK_SOURCE_PLANE:
        return source_at(recipe, x, y);
    case PACK_OBSTACLES:
        return obstacle_at(recipe, x, y);
    case PACK_DEPTH:
        return ocean && solid ? 0 : depth;
    default:
        return solid ? 1 : -depth;
    }
}

static bool has_plane(const pack_recipe *recipe, pack_plane which) {
    switch (which) {
    case PACK_SOURCE_PLANE:
        return recipe->parts & PACK_SOURCES;
    case PACK_OBSTACLES:
        return recipe->model != OCEAN;
    case PACK_DEPTH:
        return recipe->model != RIPPLE;
    case PACK_TERRAIN:
        return recipe->model == OCEAN;
    default:
        return true;
    }
}

bool pack_case_create(const pack_recipe *recipe, pack_case *made, shoal_error *error) {
    *made = (pack_case){.def = def_for(recipe)};
    for (pack_plane which = 0; which < PACK_PLANES; which++) {
        plane *cells = &made->planes[which];
        if (!has_plane(recipe, which))
            continue;
        if (!plane_create(cells, recipe->width, recipe->height, error)) {
            pack_case_free(made);
            return false;
        }
        for (int32_t y = 0; y < recipe->height; y++)
            for (int32_t x = 0; x < recipe->width; x++)
                cells->data[y * recipe->width + x] = cell_of(recipe, which, x, y);
    }
    made->def.bed = (shoal_bed){.depth = plane_view(&made->planes[PACK_DEPTH]),
                                .terrain = plane_view(&made->planes[PACK_TERRAIN]),
                                .obstacles = plane_view(&made->planes[PACK_OBSTACLES]),
                                .sources = plane_view(&made->planes[PACK_SOURCE_PLANE])};
    return true;
}

void pack_case_free(pack_case *made) {
    for (pack_plane which = 0; which < PACK_PLANES; which++)
        plane_free(&made->planes[which]);
}

bool pack_case_start(const pack_case *made, const shoal_host *host, shoal_sim **sim,
                     shoal_error *error) {
    if (shoal_sim_create(&made->def, host, sim, error) != SHOAL_OK)
        return false;
    if (shoal_sim_set_state(*sim, plane_view(&made->planes[PACK_STATE]),
                            plane_view(&made->planes[PACK_PSTATE]), error) == SHOAL_OK)
        return true;
    shoal_sim_destroy(*sim);
    *sim = NULL;
    return false;
}

#define GIVE(list) (memcpy(uniforms, list, sizeof(list)), (int32_t)COUNT(list))

int32_t pack_uniforms(const shoal_sim_def *def, int32_t substeps,
                      pack_uniform uniforms[PACK_MOST_UNIFORMS]) {
    const pack_uniform dt = {"dt", (float)(def->dt / substeps), false};
    const pack_uniform width = {"Width", def->width, true}, height = {"Height", def->height, true};
    const pack_uniform shader[] = {dt,
                                   {"cShallow", def->c_shallow, false},
                                   {"cDeep", def->c_deep, false},
                                   {"DShallow", def->damping_shallow, false},
                                   {"DDeep", def->damping_deep, false},
                                   {"DepthAdvectionStrength", def->advection, false},
                                   {"BreakDepth", def->break_depth, false},
                                   {"BreakMaxAmplitude", def->break_amplitude, false},
                                   {"BreakSharpness", def->break_sharpness, false},
                                   width,
                                   height};
    const pack_uniform ripple[] = {{"a", def->a, false},
                                   {"b", def->b, false},
                                   {"k", def->k, false},
                                   {"ClampLow", def->clamp_low, false},
                                   {"ClampHigh", def->clamp_high, false},
                                   width,
                                   height,
                                   {"EdgeWest", def->edges[SHOAL_WEST], true},
                                   {"EdgeEast", def->edges[SHOAL_EAST], true},
                                   {"EdgeSouth", def->edges[SHOAL_SOUTH], true},
                                   {"EdgeNorth", def->edges[SHOAL_NORTH], true}};
    const pack_uniform ocean[] = {dt,
                                  {"CellSize", (float)def->cell_size, false},
                                  {"Gravity", def->gravity, false},
                                  {"Damping", def->damping, false},
                                  {"Settle", def->settle, false},
                                  {"Breaking", def->breaking, false},
                                  width,
                                  height};
    if (def->model == SHADER)
        return GIVE(shader);
    return def->model == RIPPLE ? GIVE(ripple) : GIVE(ocean);
}
