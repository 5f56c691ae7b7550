/* Ripple shaders of the kinds that are published, each written in its own form. Each must pass with
 * its own coefficients, and fail with a k that is a fifth too small. */
#include <math.h>

#include "validate/port.h"

enum {
    WIDTH = 33,
    HEIGHT = 27,
    CELLS = WIDTH * HEIGHT,
    STEPS = 12
};

typedef enum kind {
    INTEGERS, /* half the neighbours less the previous, with a border left alone */
    AVERAGED, /* the same in floats, with drops that come as sources */
    VELOCITY, /* height and velocity, of which only heights are dumped */
    VELOCITY_IN_HALVES,
    VELOCITY_DUMPED, /* both, in halves, with drops that leave the velocity */
    SPONGE,          /* velocity per second, and damping that grows toward the edges */
    NEVER_NEGATIVE,  /* with one texel overwritten in each step */
    BYTES,
    SCROLLING, /* zeros past the edge */
    KIND_COUNT
} kind;

typedef struct pond {
    float u[CELLS], other[CELLS]; /* the previous height, or the velocity */
    float marks[CELLS];           /* this step's sources, or its mask */
    float a[CELLS], b[CELLS], k[CELLS];
} pond;

static float tap(kind shader, const float *plane, int32_t x, int32_t y) {
    if (shader == SCROLLING && (x < 0 || y < 0 || x >= WIDTH || y >= HEIGHT))
        return 0;
    return plane[(y < 0         ? 0
                  : y >= HEIGHT ? HEIGHT - 1
                                : y) *
                     WIDTH +
                 (x < 0        ? 0
                  : x >= WIDTH ? WIDTH - 1
                               : x)];
}

static float sponge_at(int32_t x) {
    return fminf(1, 0.95f + 0.01f * (float)(x < WIDTH / 2 ? x : WIDTH - 1 - x));
}

static bool in_halves(kind shader) {
    return shader == VELOCITY_IN_HALVES || shader == VELOCITY_DUMPED || shader == SPONGE ||
           shader == SCROLLING;
}

static float kept(kind shader, float value) {
    if (shader == BYTES)
        return rintf(fminf(1, fmaxf(0, value)) * 255) / 255;
    if (shader == INTEGERS)
        return truncf(value);
    return in_halves(shader) ? round_to_half(value, TOWARD_ZERO, NULL) : value;
}

static void step_cell(kind shader, const pond *old, int32_t x, int32_t y, pond *next) {
    const int32_t i = y * WIDTH + x;
    const float u = old->u[i], p = old->other[i];
    const float sum = tap(shader, old->u, x - 1, y) + tap(shader, old->u, x + 1, y) +
                      tap(shader, old->u, x, y - 1) + tap(shader, old->u, x, y + 1);
    float height, other = u;
    if (shader == INTEGERS) {
        const int32_t wave = ((int32_t)sum >> 1) - (int32_t)p;
        const bool border = x == 0 || y == 0 || x == WIDTH - 1 || y == HEIGHT - 1;
        height = border ? p : (float)(wave - (wave >> 5));
    } else if (shader == AVERAGED) {
        height = (sum * 0.5f - p) * 0.98f + next->marks[i];
    } else if (shader == SPONGE) {
        other = sponge_at(x) * 0.999f * (p + 900.0f / 60 * (sum - 4 * u));
        height = sponge_at(x) * (u + other / 60);
    } else if (shader == NEVER_NEGATIVE) {
        height = next->marks[i] != 0 ? 1 : fmaxf(0, 0.999f * (2 * u - p + 0.25f * (sum - 4 * u)));
    } else if (shader == BYTES) {
        height = 2 * u - p + 0.3f * (sum - 4 * u);
    } else if (shader == SCROLLING) {
        height = 0.28f * sum + 0.8f * u - 0.96f * p;
    } else {
        other = (p + (sum * 0.25f - u) * 2) * 0.995f;
        height = kept(shader, u + other) + next->marks[i];
    }
    next->u[i] = kept(shader, height);
    next->other[i] = kept(shader, other);
}

static void step_pond(kind shader, int32_t step, pond *water) {
    static pond old;
    old = *water;
    for (int32_t i = 0; shader == SCROLLING && i < CELLS; i++) {
        old.u[i] = tap(shader, water->u, i % WIDTH + 2, i / WIDTH - 1);
        old.other[i] = tap(shader, water->other, i % WIDTH + 2, i / WIDTH - 1);
    }
    memset(water->marks, 0, sizeof water->marks);
    if (shader == AVERAGED || shader == VELOCITY || shader == VELOCITY_DUMPED ||
        shader == NEVER_NEGATIVE)
        water->marks[step * 71 % CELLS] = 0.75f;
    for (int32_t i = 0; i < CELLS; i++)
        step_cell(shader, &old, i % WIDTH, i / WIDTH, water);
}

static void describe(kind shader, float k_factor, pond *water, shoal_sim_def *scene,
                     shoal_validate_def *def) {
    static const float coefficients[KIND_COUNT][3] = {{31.0f / 16, 31.0f / 32, 31.0f / 64},
                                                      {1.96f, 0.98f, 0.49f},
                                                      {1.995f, 0.995f, 0.4975f},
                                                      {1.995f, 0.995f, 0.4975f},
                                                      {1.995f, 0.995f, 0.4975f},
                                                      {0, 0, 0},
                                                      {1.998f, 0.999f, 0.24975f},
                                                      {2, 1, 0.3f},
                                                      {1.92f, 0.96f, 0.28f}};
    shoal_sim_defaults(scene, sizeof *scene);
    scene->model = SHOAL_MODEL_RIPPLE;
    scene->width = WIDTH;
    scene->height = HEIGHT;
    scene->a = coefficients[shader][0];
    scene->b = coefficients[shader][1];
    scene->k = coefficients[shader][2] * k_factor;
    scene->clamp_low = shader == NEVER_NEGATIVE ? 0 : -INFINITY;
    for (int32_t side = 0; side < 4; side++)
        scene->edges[side] = shader == SCROLLING ? SHOAL_EDGE_ZERO : SHOAL_EDGE_WALL;

    shoal_validate_defaults(def, sizeof *def);
    def->storage = shader == INTEGERS  ? SHOAL_STORAGE_INTEGER
                   : shader == BYTES   ? SHOAL_STORAGE_UNORM8
                   : in_halves(shader) ? SHOAL_STORAGE_FLOAT16
                                       : SHOAL_STORAGE_FLOAT32;
    def->border = shader == INTEGERS;
    def->velocity_step = shader >= VELOCITY && shader <= VELOCITY_DUMPED ? 1 : 0;
    if (shader != SPONGE)
        return;
    def->velocity_step = 1.0f / 60;
    for (int32_t i = 0; i < CELLS; i++) {
        const float sponge = sponge_at(i % WIDTH);
        water->a[i] = sponge + sponge * 0.999f;
        water->b[i] = sponge * sponge * 0.999f;
        water->k[i] = water->b[i] * 0.25f * k_factor;
    }
    def->a = shoal_view_of(water->a, WIDTH, HEIGHT);
    def->b = shoal_view_of(water->b, WIDTH, HEIGHT);
    def->k = shoal_view_of(water->k, WIDTH, HEIGHT);
}

static shoal_report run_pond(kind shader, float k_factor, float step_factor) {
    static pond water;
    shoal_sim_def scene;
    shoal_validate_def def;
    describe(shader, k_factor, &water, &scene, &def);
    def.velocity_step *= step_factor;
    const bool has_velocity = shader >= VELOCITY && shader <= SPONGE;
    rng stream = {shader};
    for (int32_t i = 0; i < CELLS; i++) {
        water.u[i] = kept(shader, random_float(&stream, shader == BYTES ? 0 : -0.5f, 0.5f) *
                                      (shader == INTEGERS ? 1000.0f : 1.0f));
        water.other[i] = has_velocity ? 0 : water.u[i];
    }

    shoal_error error;
    shoal_validator *validator;
    assert_ok(shoal_validator_create(&scene, &def, NULL, &validator, &error));
    shoal_frame frame;
    shoal_frame_defaults(&frame, sizeof frame);
    frame.heights = shoal_view_of(water.u, WIDTH, HEIGHT);
    frame.velocity = shoal_view_of(shader == VELOCITY_DUMPED ? water.other : NULL, WIDTH, HEIGHT);
    *(shader == NEVER_NEGATIVE ? &frame.ignore : &frame.sources) =
        shoal_view_of(water.marks, WIDTH, HEIGHT);
    frame.scroll_x = shader == SCROLLING ? 2 : 0;
    frame.scroll_y = shader == SCROLLING ? -1 : 0;
    for (int32_t step = 0; step < STEPS; step++) {
        step_pond(shader, step, &water);
        assert_ok(shoal_validator_add_frame(validator, &frame, &error));
    }
    shoal_report report;
    assert_ok(shoal_validator_report(validator, &report, sizeof report, &error));
    shoal_validator_destroy(validator);
    return report;
}

START_TEST(a_published_form_passes_and_fails_with_a_wrong_k) {
    const shoal_report right = run_pond((kind)_i, 1, 1), wrong = run_pond((kind)_i, 0.8f, 1);
    ck_assert_msg(right.verdict == SHOAL_VERDICT_ROUNDING, "%s: (%d, %d) is %g, not %g +- %g: %s",
                  shoal_verdict_name(right.verdict), right.worst.x, right.worst.y,
                  right.worst.found, right.worst.expected, right.worst.allowed,
                  right.causes[0].text);
    ck_assert_int_eq(wrong.verdict, SHOAL_VERDICT_MISMATCH);
    ck_assert_msg(strstr(wrong.causes[0].text, "k is 25% too large"), "%s", wrong.causes[0].text);
}

START_TEST(a_velocity_in_other_units_is_named) {
    const shoal_report report = run_pond(VELOCITY_DUMPED, 1, 0.5f);
    ck_assert_msg(strstr(report.causes[0].text, "velocity_step"), "%s", report.causes[0].text);
}

TCase *wild_tests(void) {
    TCase *group = tcase_create("wild");
    tcase_add_loop_test(group, a_published_form_passes_and_fails_with_a_wrong_k, 0, KIND_COUNT);
    tcase_add_test(group, a_velocity_in_other_units_is_named);
    return group;
}
