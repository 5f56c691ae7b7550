/* Points, directions and linear colours. The compiler's own vector type gives them + - * and /,
 * with each other and with a float. A fourth lane is 0 unless its user says otherwise. */
#ifndef SHOAL_RENDER_VEC_H
#define SHOAL_RENDER_VEC_H

#include <math.h>
#include <stdint.h>

typedef float vec __attribute__((vector_size(16), aligned(4)));

enum {
    X,
    Y,
    Z,
    W
};

#define PI 3.14159265f
#define DEGREE (PI / 180)

/* fminf, fmaxf and floorf are library calls on plain x86-64. */
static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

/* NaN gives low. */
static inline float clamp(float x, float low, float high) {
    return lesser(greater(x, low), high);
}

static inline int32_t round_down(float x) {
    const int32_t whole = (int32_t)clamp(x, -1e9f, 1e9f);
    return whole - (x < (float)whole);
}

static inline int32_t clamp_index(int32_t index, int32_t count) {
    return index < 0 ? 0 : index >= count ? count - 1 : index;
}

static inline float saturate(float x) {
    return clamp(x, 0, 1);
}

static inline float lerp(float from, float to, float share) {
    return from + share * (to - from);
}

static inline float smoothstep(float from, float to, float x) {
    const float share = saturate((x - from) / (to - from));
    return share * share * (3 - 2 * share);
}

static inline vec grey(float level) {
    return (vec){level, level, level};
}

static inline vec mix(vec from, vec to, float share) {
    return from + share * (to - from);
}

static inline float dot(vec a, vec b) {
    return a[X] * b[X] + a[Y] * b[Y] + a[Z] * b[Z];
}

static inline vec cross(vec a, vec b) {
    return (vec){a[Y] * b[Z] - a[Z] * b[Y], a[Z] * b[X] - a[X] * b[Z], a[X] * b[Y] - a[Y] * b[X]};
}

static inline vec unit(vec a) {
    return a * (1 / sqrtf(dot(a, a)));
}

/* Of the horizontal part. */
static inline float level_length(vec a) {
    return sqrtf(a[X] * a[X] + a[Y] * a[Y]);
}

static inline vec normal_of(vec slope) {
    return unit((vec){-slope[X], -slope[Y], 1});
}

static inline float luminance(vec colour) {
    return dot(colour, (vec){0.2126f, 0.7152f, 0.0722f});
}

typedef struct ray {
    vec from, along; /* along is of unit length */
} ray;

static inline vec ray_at(ray line, float distance) {
    return line.from + line.along * distance;
}

#endif
