/* Each kind of fault is planted in the tests' GPU, on scenes of random size, and must come first.
 */
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#include "validate/port.h"

#define SHADER (1u << SHOAL_MODEL_SHADER)
#define RIPPLE (1u << SHOAL_MODEL_RIPPLE)
#define OCEAN (1u << SHOAL_MODEL_OCEAN)
#define ALL (SHADER | RIPPLE | OCEAN)

/* What is done to a plane of the GPU's own copy of the scene. */
typedef enum edit {
    UNTOUCHED,
    FLIPPED,
    MIRRORED,
    TRANSPOSED,
    SHIFTED,
    ZEROED,
    DOUBLED,
    RAISED,
    INVERTED,
    FROM_SRGB,
    TO_BYTES
} edit;

/* What is done to the frames afterwards. */
typedef enum mishap {
    DUMPED_WELL,
    REVERSED,
    ONE_DROPPED,
    ONE_REPEATED,
    EVERY_THIRD,
    WIDENED_TO_FLOATS,
    ONE_CELL_CHANGED
} mishap;

typedef struct plant {
    uint32_t models;
    shoal_fault fault;
    const char *words, *more_words;
    bug bug;
    edit bed, obstacles, sources;
    size_t fields[2]; /* floats of the def, which are multiplied by the factor */
    float factor, dt_factor;
    mishap mishap;
    bool needs_sources, sources_unlisted;
    bool faint; /* float16 would hide it, or hide which fault it is */
} plant;

#define FIELD(name) offsetof(shoal_sim_def, name)
#define DAMPINGS .fields = {FIELD(damping_shallow), FIELD(damping_deep)}

static const plant plants[] = {
    {ALL, SHOAL_FAULT_EDGES, "the edges wrap", .bug = EDGES_WRAP},
    {SHADER | RIPPLE, SHOAL_FAULT_EDGES, "the edges read zero", .bug = EDGES_ZERO},
    {ALL, SHOAL_FAULT_EDGES, "mirrored", .bug = EDGES_MIRROR},
    {SHADER | RIPPLE, SHOAL_FAULT_EDGES, "far edges", "read zero", .bug = FAR_EDGES_ZERO},
    {ALL, SHOAL_FAULT_EDGES, "near edges", "wrap", .bug = NEAR_EDGES_UNSIGNED},
    {ALL, SHOAL_FAULT_EDGES, "next row", .bug = EDGES_RUN_ON},
    {ALL, SHOAL_FAULT_EDGES, "never updated", .bug = BORDER_SKIPPED},
    {ALL, SHOAL_FAULT_BUFFERS, "swapped", .bug = BUFFERS_SWAPPED},
    {ALL, SHOAL_FAULT_BUFFERS, "as the previous one too", .bug = PREVIOUS_IS_CURRENT},
    {ALL, SHOAL_FAULT_BUFFERS, "two steps old", .bug = PREVIOUS_TOO_OLD},
    {SHADER | OCEAN, SHOAL_FAULT_BUFFERS, "never changes", .bug = PREVIOUS_FROZEN},
    {ALL, SHOAL_FAULT_BUFFERS, "written upside down", .bug = WRITTEN_UPSIDE_DOWN},
    {ALL, SHOAL_FAULT_RACE, "in-place", .bug = WRITTEN_IN_PLACE},
    {ALL, SHOAL_FAULT_DISPATCH, "partial 8x8", .bug = GROUPS_OF_8_SHORT},
    {ALL, SHOAL_FAULT_DISPATCH, "partial 16x16", .bug = GROUPS_OF_16_SHORT},
    {SHADER | RIPPLE, SHOAL_FAULT_DISPATCH, "Width or Height", .bug = WIDTH_TOO_SMALL},
    {SHADER | RIPPLE, SHOAL_FAULT_DISPATCH, "Height are swapped", .bug = SIDES_SWAPPED},
    {ALL, SHOAL_FAULT_EDGES, "seams between 8x8", .bug = TILES_LACK_HALOS},
    {ALL, SHOAL_FAULT_TERM, "north neighbour", "(0, -1), not", .bug = NORTH_TAP_READS_SOUTH},
    {ALL, SHOAL_FAULT_TERM, "2 texels", .bug = TAPS_TWO_APART},
    {SHADER | RIPPLE, SHOAL_FAULT_TERM, "nine-point", .bug = NINE_POINTS, .faint = true},
    {SHADER | RIPPLE, SHOAL_FAULT_TERM, "y half is missing", .bug = Y_TAPS_MISSING},
    {SHADER, SHOAL_FAULT_TERM, "in y has the wrong", .bug = ADVECTION_Y_FLIPPED, .faint = true},
    {OCEAN, SHOAL_FAULT_TERM, "own depth", .bug = FACES_TAKE_OWN_DEPTH},
    {SHADER, SHOAL_FAULT_BREAKING, "is a hard clamp", .bug = BREAKING_CLAMPS},
    {SHADER, SHOAL_FAULT_BREAKING, "loses the sign", .bug = BREAKING_LOSES_SIGN},
    {SHADER, SHOAL_FAULT_BREAKING, "not blended", .bug = BREAKING_UNBLENDED},
    {ALL, SHOAL_FAULT_BREAKING, "clamped to 0..", .bug = NEGATIVES_LOST},
    {ALL, SHOAL_FAULT_OBSTACLES, "not set to 0", .bug = SOLIDS_UNWRITTEN},
    {ALL, SHOAL_FAULT_SOURCES, "overwrite", .bug = SOURCES_OVERWRITE, .needs_sources = true},
    {ALL, SHOAL_FAULT_SOURCES, "dumped before", .bug = DUMPED_BEFORE_COMBINE,
     .needs_sources = true},
    {SHADER | OCEAN, SHOAL_FAULT_UNIFORM, "dt changes", .bug = DT_JITTERS},
    {SHADER, SHOAL_FAULT_NOT_FINITE, "NaN", .bug = TANH_OVERFLOWS,
     .fields = {FIELD(break_sharpness)}, .factor = 20},
    {RIPPLE, SHOAL_FAULT_UNKNOWN, "No known fault", .bug = GATED},

    {SHADER | OCEAN, SHOAL_FAULT_DEPTH, "upside down", .bed = FLIPPED},
    {SHADER | OCEAN, SHOAL_FAULT_DEPTH, "mirrored", .bed = MIRRORED},
    {SHADER | OCEAN, SHOAL_FAULT_DEPTH, "transposed", .bed = TRANSPOSED},
    {SHADER | OCEAN, SHOAL_FAULT_DEPTH, "(x+1, y+0)", .bed = SHIFTED},
    {SHADER, SHOAL_FAULT_DEPTH, "0 everywhere", .bed = ZEROED},
    {SHADER, SHOAL_FAULT_DEPTH, "inverted", .bed = INVERTED},
    {SHADER, SHOAL_FAULT_DEPTH, "decoded as sRGB", .bed = FROM_SRGB},
    {SHADER, SHOAL_FAULT_DEPTH, "rounded to 8 bits", .bed = TO_BYTES},
    {OCEAN, SHOAL_FAULT_DEPTH, "sea_level = -0.25", .bed = RAISED, .faint = true},
    {ALL, SHOAL_FAULT_OBSTACLES, "ignored", .obstacles = ZEROED},
    {ALL, SHOAL_FAULT_OBSTACLES, "inverted", .obstacles = INVERTED},
    {ALL, SHOAL_FAULT_OBSTACLES, "upside down", .obstacles = FLIPPED},
    {ALL, SHOAL_FAULT_OBSTACLES, "shifted", .obstacles = SHIFTED},
    {ALL, SHOAL_FAULT_SOURCES, "missing", .sources = ZEROED, .needs_sources = true},
    {ALL, SHOAL_FAULT_SOURCES, "times too large", .sources = DOUBLED, .needs_sources = true},
    {ALL, SHOAL_FAULT_SOURCES, "upside down", .sources = FLIPPED, .needs_sources = true},
    {ALL, SHOAL_FAULT_SOURCES, "scene lacks", .needs_sources = true, .sources_unlisted = true},
    {ALL, SHOAL_FAULT_CAPTURE, "upside down", .bed = FLIPPED, .obstacles = FLIPPED,
     .sources = FLIPPED, .needs_sources = true},

    {SHADER, SHOAL_FAULT_UNIFORM, "dt is", "dt = 0.015", .dt_factor = 0.93f},
    {OCEAN, SHOAL_FAULT_UNIFORM, "dt is 20% too small", .dt_factor = 0.8f},
    {SHADER, SHOAL_FAULT_UNIFORM, "dt = 0.016668", .dt_factor = 1.0001f, .faint = true},
    {SHADER, SHOAL_FAULT_UNIFORM, "cDeep is 10% too", .fields = {FIELD(c_deep)}, .factor = 1.1f},
    {SHADER, SHOAL_FAULT_UNIFORM, "cShallow is", .fields = {FIELD(c_shallow)}, .factor = 0.7f},
    {SHADER, SHOAL_FAULT_UNIFORM, "wave speed is", .fields = {FIELD(c_shallow), FIELD(c_deep)},
     .factor = 0.8f},
    {SHADER, SHOAL_FAULT_UNIFORM, "Damping is", "times too strong", DAMPINGS, .factor = 3},
    {SHADER, SHOAL_FAULT_UNIFORM, "DShallow = 1.02 ", DAMPINGS, .factor = 1.02f, .faint = true},
    {SHADER, SHOAL_FAULT_TERM, "Damping is missing", DAMPINGS, .factor = 0},
    {SHADER, SHOAL_FAULT_UNIFORM, "DDeep = ", .fields = {FIELD(damping_deep)}, .factor = 4},
    {SHADER, SHOAL_FAULT_TERM, "Advection has the wrong sign", .fields = {FIELD(advection)},
     .factor = -1, .faint = true},
    {SHADER, SHOAL_FAULT_UNIFORM, "Advection", "dt were left out", .fields = {FIELD(advection)},
     .factor = 60},
    {SHADER, SHOAL_FAULT_BREAKING, "is missing", .fields = {FIELD(break_depth)}, .factor = 0},
    {SHADER, SHOAL_FAULT_BREAKING, "BreakDepth = ", .fields = {FIELD(break_depth)}, .factor = 1.5f},
    {SHADER, SHOAL_FAULT_BREAKING, "BreakMaxAmplitude = ", .fields = {FIELD(break_amplitude)},
     .factor = 0.6f},
    {SHADER, SHOAL_FAULT_BREAKING, "BreakMaxAmplitude = ", .fields = {FIELD(break_amplitude)},
     .factor = 1.5f},
    {SHADER, SHOAL_FAULT_BREAKING, "BreakSharpness = ", .fields = {FIELD(break_sharpness)},
     .factor = 0.5f},
    {RIPPLE, SHOAL_FAULT_UNIFORM, "k is 10% too small", .fields = {FIELD(k)}, .factor = 0.9f},
    {RIPPLE, SHOAL_FAULT_UNIFORM, "a is 1% too small", .fields = {FIELD(a)}, .factor = 0.99f},
    {RIPPLE, SHOAL_FAULT_UNIFORM, "b is 1% too large", .fields = {FIELD(b)}, .factor = 1.01f},
    {RIPPLE, SHOAL_FAULT_UNIFORM, "a = 1.93", "b = 0.96", .fields = {FIELD(a), FIELD(b)},
     .factor = 0.98f},
    {RIPPLE, SHOAL_FAULT_BREAKING, "clamp is missing",
     .fields = {FIELD(clamp_low), FIELD(clamp_high)}, .factor = 99},
    {OCEAN, SHOAL_FAULT_UNIFORM, "cell size", .fields = {FIELD(gravity)}, .factor = 0.8f},
    {OCEAN, SHOAL_FAULT_UNIFORM, "Damping is", .fields = {FIELD(damping)}, .factor = 3},
    {OCEAN, SHOAL_FAULT_BREAKING, "is missing", .fields = {FIELD(breaking)}, .factor = 0},

    {ALL, SHOAL_FAULT_CAPTURE, "reverse order", .mishap = REVERSED},
    {ALL, SHOAL_FAULT_CAPTURE, "between frames 2 and 3", .mishap = ONE_DROPPED},
    {ALL, SHOAL_FAULT_CAPTURE, "Frame 3 repeats", .mishap = ONE_REPEATED},
    {SHADER | OCEAN, SHOAL_FAULT_CAPTURE, "3 steps apart", .mishap = EVERY_THIRD},
    {ALL, SHOAL_FAULT_STORAGE, "halves saved as floats", .mishap = WIDENED_TO_FLOATS},
    {ALL, SHOAL_FAULT_STRAY, "One cell, (3, 5)", "dump changed", .mishap = ONE_CELL_CHANGED},

    /* Two at once. Either may be named first. */
    {SHADER, SHOAL_FAULT_UNKNOWN, "dt = 0.015", "wrap", .bug = EDGES_WRAP, .dt_factor = 0.93f},
    {SHADER, SHOAL_FAULT_UNKNOWN, "upside down", "8x8", .bug = GROUPS_OF_8_SHORT, .bed = FLIPPED},
    {SHADER, SHOAL_FAULT_UNKNOWN, "sRGB", "Damping", DAMPINGS, .factor = 3, .bed = FROM_SRGB},
    {SHADER, SHOAL_FAULT_UNKNOWN, "dt = 0.015", "Advection has the wrong",
     .fields = {FIELD(advection)}, .factor = -1, .dt_factor = 0.93f, .faint = true},
    {RIPPLE, SHOAL_FAULT_UNKNOWN, "halves saved", "k is 10%", .fields = {FIELD(k)}, .factor = 0.9f,
     .mishap = WIDENED_TO_FLOATS},
};

static float edited(edit how, const float *plane, int32_t x, int32_t y, int32_t w, int32_t h) {
    const float value = plane[y * w + x];
    switch (how) {
    case FLIPPED:
        return plane[(h - 1 - y) * w + x];
    case MIRRORED:
        return plane[y * w + w - 1 - x];
    case TRANSPOSED:
        return plane[x * h + y];
    case SHIFTED:
        return plane[y * w + (x + 1 < w ? x + 1 : x)];
    case ZEROED:
        return 0;
    case DOUBLED:
        return 2 * value;
    case RAISED:
        return value + 0.25f;
    case INVERTED:
        return 1 - value;
    case FROM_SRGB:
        return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
    case TO_BYTES:
        return rintf(value * 255) * (1.0f / 255);
    default:
        return value;
    }
}

static world with_fault(const world *scene, const plant *fault) {
    world faulty = copy_world(scene);
    const int32_t w = scene->def.width, h = scene->def.height;
    for (int32_t i = 0; i < w * h; i++) {
        faulty.bed[i] = edited(fault->bed, scene->bed, i % w, i / w, w, h);
        faulty.obstacles[i] = edited(fault->obstacles, scene->obstacles, i % w, i / w, w, h);
        if (scene->sources)
            faulty.sources[i] = edited(fault->sources, scene->sources, i % w, i / w, w, h);
    }
    for (int32_t i = 0; i < 2 && fault->fields[i]; i++)
        *(float *)((char *)&faulty.def + fault->fields[i]) *= fault->factor;
    if (fault->dt_factor > 0)
        faulty.def.dt *= fault->dt_factor;
    return faulty;
}

/* Picks from the frames, which stay the first capture's. */
static capture after_mishap(const capture *all, mishap how) {
    static const int32_t picks[][6] = {[REVERSED] = {5, 4, 3, 2, 1, 0},
                                       [ONE_DROPPED] = {0, 1, 2, 4, 5, 6},
                                       [ONE_REPEATED] = {0, 1, 2, 2, 3, 4},
                                       [EVERY_THIRD] = {0, 3, 6, 9}};
    capture dumped = *all;
    dumped.count = how == EVERY_THIRD ? 4 : 6;
    for (int32_t i = 0; how >= REVERSED && how <= EVERY_THIRD && i < dumped.count; i++)
        dumped.frames[i] = all->frames[picks[how][i]];
    dumped.halves = all->halves && how != WIDENED_TO_FLOATS;
    if (how == ONE_CELL_CHANGED)
        dumped.frames[3][5 * all->width + 3] += 0.0625f;
    return dumped;
}

static void try_plant(const plant *fault, shoal_model model, bool halves, uint64_t number) {
    rng stream = {number};
    /* Sides that leave different remainders by 8 and by 16. */
    const int32_t wide = random_int(&stream, 0, 1);
    const int32_t width = 16 * (1 + wide) + random_int(&stream, 9, 15);
    const int32_t height = 16 * (2 - wide) + random_int(&stream, 9, 15);
    const bool sources = fault->needs_sources || random_int(&stream, 0, 3) == 0;
    world scene = make_world(model, width, height, sources, &stream);
    scene.obstacles[5 * width + 3] = 0;
    world faulty = with_fault(&scene, fault);
    if (fault->bug == TANH_OVERFLOWS)
        scene.def.break_sharpness = faulty.def.break_sharpness;
    if (fault->sources_unlisted)
        scene.def.bed.sources.data = NULL;

    style way = random_style(&stream);
    way.halves = halves || fault->mishap == WIDENED_TO_FLOATS;
    way.arithmetic = TO_NEAREST;
    way.stores = way.stores & 1 ? TOWARD_ZERO : TO_NEAREST;
    const int32_t count = fault->mishap == EVERY_THIRD ? 10 : 7;
    capture frames = run_port(&faulty, way, fault->bug, count, &stream);
    const capture dumped = after_mishap(&frames, fault->mishap);
    const shoal_report report = judge_capture(&scene.def, NULL, NULL, &dumped);

    const char *text = report.causes[0].text;
    const bool any_kind = fault->fault == SHOAL_FAULT_UNKNOWN && fault->more_words;
    const bool named = report.verdict == SHOAL_VERDICT_MISMATCH && strstr(text, fault->words) &&
                       (!fault->more_words || strstr(text, fault->more_words)) &&
                       (report.causes[0].fault == fault->fault ||
                        (any_kind && strstr(text, "There are 2 faults") == text));
    ck_assert_msg(named, "%s, %s, scene %llu: wanted \"%s\", and got %s: %s",
                  shoal_model_name(model), shoal_storage_name(report.storage),
                  (unsigned long long)number, fault->words, shoal_verdict_name(report.verdict),
                  text);
    free_capture(&frames);
    free_world(&faulty);
    free_world(&scene);
}

/* SHOAL_FAULT_ROUNDS=N tries each on N times as many scenes. */
START_TEST(a_planted_fault_is_named_first) {
    const plant *fault = &plants[_i];
    const char *text = getenv("SHOAL_FAULT_ROUNDS");
    const uint64_t rounds = text ? strtoull(text, NULL, 10) : 1;
    for (uint64_t round = 0; round < rounds; round++)
        for (shoal_model model = 0; shoal_model_name(model); model++)
            for (uint64_t halves = 0; (fault->models >> model & 1) && halves <= !fault->faint;
                 halves++)
                try_plant(fault, model, halves,
                          round * 10000 + (uint64_t)_i * 10 + 2 * (uint64_t)model + halves);
}

TCase *cause_tests(void) {
    TCase *group = tcase_create("causes");
    tcase_add_loop_test(group, a_planted_fault_is_named_first, 0, sizeof plants / sizeof *plants);
    return group;
}
