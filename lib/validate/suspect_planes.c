/* Faults in the planes: where they lie, how their values are read, and how they are stored. */
#include <stdlib.h>

#include "validate/inquiry.h"

#define FARTHEST_SHIFT 2

#define PLACED_BIT(placed) (1u << (placed))
#define WHOLE_BED                                                                                  \
    (PLACED_BIT(PLACED_DEPTH) | PLACED_BIT(PLACED_OBSTACLES) | PLACED_BIT(PLACED_SOURCES))

/* Planes that may be misplaced together. */
typedef struct movable {
    uint32_t planes;
    shoal_fault fault;
    const char *subject, *ending;
} movable;

static void suspect_placing(shoal_inquiry *inquiry, const movable *what, shoal_placing placing,
                            const char *how) {
    shoal_variant rule = inquiry->base.rule;
    for (int32_t placed = 0; placed < PLACED_COUNT; placed++)
        if (what->planes & PLACED_BIT(placed))
            rule.placed[placed] = placing;
    shoal_suspect(inquiry, &rule, what->fault, "%s %s%s.", what->subject, how, what->ending);
}

static void suspect_misplaced(shoal_inquiry *inquiry, const movable *what) {
    static const char *const turns[TURN_COUNT] = {
        NULL,
        "upside down (flipped in y)",
        "mirrored left to right (flipped in x)",
        "turned half round (flipped in x and y)",
        "transposed (x and y are swapped)",
        "transposed (rows are read as columns)",
        "transposed (columns are read as rows)",
    };
    for (shoal_turn turn = TURN_FLIP_Y; turn < TURN_COUNT; turn++)
        suspect_placing(inquiry, what, (shoal_placing){.turn = turn}, turns[turn]);
    suspect_placing(inquiry, what, (shoal_placing){.turn = TURN_TRANSPOSE, .beyond = BEYOND_ZERO},
                    turns[TURN_TRANSPOSE]);

    for (int32_t far = 1; far <= 2 * FARTHEST_SHIFT; far++) {
        for (int32_t dy = -FARTHEST_SHIFT; dy <= FARTHEST_SHIFT; dy++) {
            for (int32_t dx = -FARTHEST_SHIFT; dx <= FARTHEST_SHIFT; dx++) {
                if (abs(dx) + abs(dy) != far)
                    continue;
                char how[SHOAL_SENTENCE_BYTES] = "";
                shoal_say(how, "shifted: cell (x, y) has the value from (x%+d, y%+d)", dx, dy);
                for (shoal_beyond beyond = BEYOND_CLAMP; beyond <= BEYOND_WRAP; beyond++)
                    suspect_placing(inquiry, what, (shoal_placing){TURN_NONE, dx, dy, beyond}, how);
            }
        }
    }
}

static void suspect_places(shoal_inquiry *inquiry) {
    const shoal_validator *validator = inquiry->validator;
    const uint32_t bed = (validator->depth ? PLACED_BIT(PLACED_DEPTH) : 0) |
                         (validator->obstacles ? PLACED_BIT(PLACED_OBSTACLES) : 0) |
                         (validator->parts & SHOAL_PART_SOURCES ? PLACED_BIT(PLACED_SOURCES) : 0);
    const bool alone = !(bed & (bed - 1));
    /* With one plane, nothing tells it from the frames. */
    const char *ending = alone ? "; or else the frames are, as dumped" : "";
    const movable list[] = {
        {PLACED_BIT(PLACED_DEPTH), SHOAL_FAULT_DEPTH,
         validator->terrain ? "The terrain is" : "The depth texture is", ending},
        {PLACED_BIT(PLACED_OBSTACLES), SHOAL_FAULT_OBSTACLES, "The obstacle texture is", ending},
        {PLACED_BIT(PLACED_SOURCES), SHOAL_FAULT_SOURCES, "The source texture is", ending},
        {alone ? 0 : WHOLE_BED, SHOAL_FAULT_CAPTURE,
         "The frames, or else all of the scene's planes, are", ""},
        {PLACED_BIT(PLACED_RESULT), SHOAL_FAULT_BUFFERS, "Each step's result is written", ""},
        {PLACED_BIT(PLACED_CURRENT) | PLACED_BIT(PLACED_PREVIOUS), SHOAL_FAULT_BUFFERS,
         "Both height buffers are read", ""},
        {PLACED_BIT(PLACED_PREVIOUS), SHOAL_FAULT_BUFFERS, "The previous buffer is read", ""},
        {PLACED_BIT(PLACED_CURRENT), SHOAL_FAULT_BUFFERS, "The current buffer is read", ""},
    };
    for (int32_t i = 0; i < COUNT_OF(list); i++)
        if (list[i].planes & (bed | ~WHOLE_BED))
            suspect_misplaced(inquiry, &list[i]);
}

static void suspect_depth(shoal_inquiry *inquiry) {
    static const struct {
        uint32_t models;
        const char *text;
    } codings[CODING_COUNT] = {
        [CODING_FROM_SRGB] = {FOR_SHADER, "is decoded as sRGB. Mark the texture as linear"},
        [CODING_FROM_SRGB_BYTE] = {FOR_SHADER, "is cut to 8 bits and decoded as sRGB. Use a linear "
                                               "float texture"},
        [CODING_TO_SRGB] = {FOR_SHADER, "is encoded to sRGB. Keep it linear"},
        [CODING_FROM_GAMMA] = {FOR_SHADER, "is raised to a gamma of 2.2, as if it were sRGB"},
        [CODING_TO_GAMMA] = {FOR_SHADER, "is raised to a gamma of 1/2.2, as if to make it sRGB"},
        [CODING_BYTE] = {FOR_SHADER, "is rounded to 8 bits. Use a float texture, or give the scene "
                                     "the 8-bit one"},
        [CODING_BYTE_CUT] = {FOR_SHADER, "is truncated to 8 bits. Use a float texture, or give the "
                                         "scene the 8-bit one"},
        [CODING_SHORT] = {FOR_SHADER, "is rounded to 16-bit unorm. Use a float texture, or give "
                                      "the scene the 16-bit one"},
        [CODING_HALF] = {FOR_SHADER | FOR_OCEAN, "is rounded to float16. Use a float32 texture, or "
                                                 "give the scene the float16 one"},
        [CODING_HALF_CUT] = {FOR_SHADER | FOR_OCEAN, "is truncated to float16. Use a float32 "
                                                     "texture, or give the scene the float16 one"},
        [CODING_INVERTED] = {FOR_SHADER,
                             "is inverted: the shader reads 1 - depth, where 0 should be shallow"},
        [CODING_SQUARED] = {FOR_SHADER, "is squared"},
        [CODING_ROOT] = {FOR_SHADER, "is read as its square root"},
        [CODING_BLEND_BACK] = {FOR_SHADER | FOR_OCEAN,
                               "is shifted by half a texel: it is sampled bilinearly at the "
                               "texel's corner. Add 0.5 to the coordinates, or use Load"},
        [CODING_BLEND_FORWARD] = {FOR_SHADER | FOR_OCEAN,
                                  "is shifted by half a texel: it is sampled bilinearly at the "
                                  "texel's far corner. Use Load"},
    };
    shoal_variant rule = inquiry->base.rule;
    for (rule.coding = CODING_FROM_SRGB; rule.coding < CODING_COUNT; rule.coding++)
        if (codings[rule.coding].models & MODEL_BIT(rule.model))
            shoal_suspect(inquiry, &rule, SHOAL_FAULT_DEPTH, "Depth %s.",
                          codings[rule.coding].text);

    rule = inquiry->base.rule;
    rule.numbers[NUMBER_DEPTH_SCALE] = 0;
    for (int32_t value = 0; value <= 1 && rule.model == SHOAL_MODEL_SHADER; value++) {
        rule.numbers[NUMBER_DEPTH_OFFSET] = value;
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_DEPTH,
                      "Depth reads as %d everywhere: its texture is not bound, or the wrong "
                      "channel is read.",
                      value);
    }
}

static void suspect_solids(shoal_inquiry *inquiry) {
    const char *const texts[SOLID_COUNT] = {
        NULL,
        "Obstacles are ignored: solid cells move like water. Check the test and the binding.",
        "Obstacles are inverted: water is solid, and solid cells are water.",
        "The obstacle threshold is wrong: any value over 0 is solid, where it should be over 0.5.",
        "The obstacle threshold is wrong: 0.5 itself is solid, where it should be over 0.5.",
        "The obstacle threshold is wrong: only 1 is solid, where it should be over 0.5.",
        "Obstacle cells are not set to 0: they keep whatever the texture held.",
        inquiry->validator->terrain ? "Land and obstacles are read as water of height 0, where no "
                                      "flow should cross to them."
                                    : "Taps on obstacles read the cell's own height, where they "
                                      "should read the obstacle's 0.",
    };
    shoal_variant rule = inquiry->base.rule;
    for (rule.solids = SOLID_IGNORED; rule.solids < SOLID_COUNT; rule.solids++)
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_OBSTACLES, "%s", texts[rule.solids]);
}

static void suspect_sources(shoal_inquiry *inquiry) {
    static const char *const texts[SOURCE_COUNT] = {
        NULL,
        "The frames were dumped before sources were added. Dump the result of Combine.",
        "Sources are added before the step, to the current heights alone, not after it.",
        "Sources are added to the previous heights too, not to the new ones alone.",
        "Sources are added before breaking or the clamp, not after.",
        "Sources overwrite the height, where they should be added to it.",
    };
    if (!(inquiry->validator->parts & SHOAL_PART_SOURCES))
        return;
    shoal_variant rule = inquiry->base.rule;
    rule.numbers[NUMBER_SOURCE_GAIN] = 0;
    shoal_suspect(inquiry, &rule, SHOAL_FAULT_SOURCES,
                  "Sources are missing: Combine does not run, or its texture is not bound.");
    rule = inquiry->base.rule;
    for (rule.sources = SOURCE_NOT_RECORDED; rule.sources < SOURCE_COUNT; rule.sources++)
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_SOURCES, "%s", texts[rule.sources]);
}

static void suspect_storage(shoal_inquiry *inquiry) {
    shoal_variant rule = inquiry->base.rule;
    if (rule.storage == SHOAL_STORAGE_FLOAT32 && inquiry->census.all_halves) {
        rule.storage = SHOAL_STORAGE_FLOAT16;
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_STORAGE,
                      "The frames are halves saved as floats: every value is a float16, so the "
                      "texture is R16F. If that is meant, set the storage to float16.");
    }
    if (inquiry->base.rule.storage == SHOAL_STORAGE_FLOAT32 && inquiry->census.all_bytes) {
        rule.storage = SHOAL_STORAGE_UNORM8;
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_STORAGE,
                      "The heights are kept in an 8-bit texture: every value is a multiple of "
                      "1/255. If that is meant, set the storage to unorm8.");
    }
}

void shoal_suspect_planes(shoal_inquiry *inquiry) {
    suspect_storage(inquiry);
    suspect_solids(inquiry);
    suspect_sources(inquiry);
    suspect_depth(inquiry);
    suspect_places(inquiry);
}
