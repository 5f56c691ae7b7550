#include "render/texture.h"

#include <shoal/gpu/portable.h>
#include <string.h>

#include "render/noise.h"

enum {
    SIDE = TEXTURE_SIDE,
    TEXELS = SIDE * SIDE,
    MOST_WAVES = 40 /* across a tile */
};

/* Levels shrink by four, so those before this one sum to a geometric series. */
static int32_t level_start(int32_t level) {
    return 4 * (TEXELS - (TEXELS >> 2 * level)) / 3;
}

static inline vec bilinear(const texture *image, int32_t level, float u, float v) {
    const int32_t side = SIDE >> level, wrap = side - 1;
    const float x = u * (float)side - 0.5f, y = v * (float)side - 0.5f;
    /* u and v are within 0..1, so this rounds down. */
    const int32_t i = (int32_t)(x + 1) - 1, j = (int32_t)(y + 1) - 1;
    const vec *texels = image->texels + level_start(level);
    const vec *low = texels + (ptrdiff_t)(j & wrap) * side;
    const vec *high = texels + (ptrdiff_t)((j + 1) & wrap) * side;
    const float across = x - (float)i;
    return mix(mix(low[i & wrap], low[(i + 1) & wrap], across),
               mix(high[i & wrap], high[(i + 1) & wrap], across), y - (float)j);
}

static float fraction(float x) {
    return saturate(x - (float)round_down(x));
}

vec texture_at(const texture *image, vec point, float size, vec turn, float blur) {
    const float per_size = 1 / size;
    const float u = fraction((point[X] * turn[X] + point[Y] * turn[Y]) * per_size);
    const float v = fraction((point[Y] * turn[X] - point[X] * turn[Y]) * per_size);
    const float texels = clamp(blur * per_size * SIDE, 1, SIDE - 1);
    if (texels == 1)
        return bilinear(image, 0, u, v);
    /* A float's exponent is the level, and its fraction the way to the next. */
    const uint32_t bits = shoal_to_bits(texels);
    const int32_t level = (int32_t)(bits >> 23) - 127;
    return mix(bilinear(image, level, u, v), bilinear(image, level + 1, u, v),
               (float)(bits & 0x7FFFFF) * 0x1p-23f);
}

static void make_mipmaps(texture *image) {
    for (int32_t level = 1; level < TEXTURE_LEVELS; level++) {
        const ptrdiff_t side = SIDE >> level;
        vec *to = image->texels + level_start(level);
        for (ptrdiff_t y = 0; y < side; y++)
            for (ptrdiff_t x = 0; x < side; x++) {
                const vec *from = image->texels + level_start(level - 1) + 4 * y * side + 2 * x;
                *to++ = 0.25f * (from[0] + from[1] + from[2 * side] + from[2 * side + 1]);
            }
    }
}

static vec *texel(texture *image, int32_t x, int32_t y) {
    return &image->texels[(y & (SIDE - 1)) * SIDE + (x & (SIDE - 1))];
}

/* ---- Patterns ---- */

/* Holes of random sizes, `count` across a tile: 0 at a hole's centre, rising to the walls. */
static float holes(float u, float v, int32_t count, int32_t stream) {
    const float x = u * (float)count, y = v * (float)count;
    float nearest = 9, second = 9;
    for (int32_t j = round_down(y) - 1; j <= round_down(y) + 1; j++)
        for (int32_t i = round_down(x) - 1; i <= round_down(x) + 1; i++) {
            const int32_t a = (i + 2 * count) % count, b = (j + 2 * count) % count;
            const vec apart = {(float)i + random_at(a, b, stream) - x,
                               (float)j + random_at(a, b, stream + 1) - y};
            const float distance = level_length(apart);
            second = lesser(second, greater(nearest, distance));
            nearest = lesser(nearest, distance);
        }
    return 0.6f * nearest + 0.5f * nearest / second;
}

static float lace(float u, float v) {
    const float bent_u = u + 0.035f * fractal_noise(8 * u, 8 * v, 3, 0.5f, 8, 1);
    const float bent_v = v + 0.035f * fractal_noise(8 * u, 8 * v, 3, 0.5f, 8, 2);
    return holes(bent_u, bent_v, 9, 10) + 0.6f * holes(bent_u, bent_v, 23, 20) +
           0.3f * holes(bent_u, bent_v, 53, 30) + 0.3f * fractal_noise(4 * u, 4 * v, 5, 0.7f, 4, 3);
}

/* Replaces each lace value by the share of texels that lie below it. */
static void equalise_lace(texture *image) {
    enum {
        BINS = 1024,
        BINS_PER_UNIT = 400
    };
    int32_t below[BINS + 1] = {0};
    for (int32_t i = 0; i < TEXELS; i++)
        below[1 + clamp_index(round_down(image->texels[i][W] * BINS_PER_UNIT), BINS)]++;
    for (int32_t bin = 0; bin < BINS; bin++)
        below[bin + 1] += below[bin];
    for (int32_t i = 0; i < TEXELS; i++) {
        const int32_t bin = clamp_index(round_down(image->texels[i][W] * BINS_PER_UNIT), BINS);
        image->texels[i][W] = (float)below[bin] / TEXELS;
    }
}

void paint_patterns(texture *image) {
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++) {
            const float u = (float)x / SIDE, v = (float)y / SIDE;
            *texel(image, x, y) =
                (vec){0, 0, fractal_noise(4 * u, 4 * v, 6, 0.6f, 4, 0), lace(u, v)};
        }
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++) {
            (*texel(image, x, y))[X] = 8 * (*texel(image, x + 1, y) - *texel(image, x - 1, y))[Z];
            (*texel(image, x, y))[Y] = 8 * (*texel(image, x, y + 1) - *texel(image, x, y - 1))[Z];
        }
    equalise_lace(image);
    make_mipmaps(image);
}

/* ---- Ripples ---- */

/* A band of waves, counted across a tile. */
typedef struct band {
    float longest;
    int32_t shortest;
    float spread; /* 0 keeps them near the wind, along x; 1 sends them every way */
} band;

/* Each wave's (cosine, sine) part of the x slope, then of the y slope. Every octave gets the same
 * slope, as in a wind sea, and every wave moves at its deep-water speed. */
static vec wave_slopes(band waves, int32_t kx, int32_t ky, double periods) {
    const float k = level_length((vec){(float)kx, (float)ky});
    if (k == 0 || k > (float)waves.shortest)
        return grey(0);
    const float along = (float)kx / k, across = (float)ky / k;
    const float size = smoothstep(0.4f * waves.longest, waves.longest, k) *
                       smoothstep((float)waves.shortest, 0.5f * (float)waves.shortest, k) *
                       lerp(along * along, 1, waves.spread) * (0.3f + random_at(kx, ky, 40)) / k;
    const float turns = (float)fmod(random_at(kx, ky, 41) - periods * sqrtf(k / waves.longest), 1);
    const float c = size * cosf(2 * PI * turns), s = size * sinf(2 * PI * turns);
    return (vec){along * c, along * s, across * c, across * s};
}

/* An inverse Fourier transform, down the columns and then along the rows. */
static void sum_waves(texture *image, band waves, double periods) {
    float cosine[SIDE], sine[SIDE], power = 0;
    for (int32_t i = 0; i < SIDE; i++) {
        cosine[i] = cosf(2 * PI * (float)i / SIDE);
        sine[i] = sinf(2 * PI * (float)i / SIDE);
    }
    memset(image->texels, 0, TEXELS * sizeof(vec));
    for (int32_t kx = 0; kx <= waves.shortest; kx++) {
        vec column[SIDE] = {0};
        for (int32_t ky = -waves.shortest; ky <= waves.shortest; ky++) {
            const vec wave = wave_slopes(waves, kx, ky, periods);
            const vec turned = {-wave[1], wave[0], -wave[3], wave[2]};
            power += (dot(wave, wave) + wave[W] * wave[W]) / 2;
            for (int32_t y = 0; y < SIDE; y++)
                column[y] +=
                    wave * cosine[ky * y & (SIDE - 1)] + turned * sine[ky * y & (SIDE - 1)];
        }
        for (int32_t y = 0; y < SIDE; y++) {
            const vec real = {column[y][0], column[y][2]}, imaginary = {column[y][1], column[y][3]};
            for (int32_t x = 0; x < SIDE; x++)
                *texel(image, x, y) +=
                    real * cosine[kx * x & (SIDE - 1)] - imaginary * sine[kx * x & (SIDE - 1)];
        }
    }
    for (int32_t i = 0; i < TEXELS; i++) {
        image->texels[i] *= 1 / sqrtf(power);
        image->texels[i][Z] = dot(image->texels[i], image->texels[i]);
    }
}

void paint_ripples(texture *image, double periods) {
    sum_waves(image, (band){3, MOST_WAVES, 0.3f}, periods);
    make_mipmaps(image);
}

void scatter_light(float *plane, int32_t width, int32_t height, vec place, float light) {
    const int32_t x = round_down(place[X]), y = round_down(place[Y]);
    const float east = saturate(place[X] - (float)x), north = saturate(place[Y] - (float)y);
    const int32_t left = (x % width + width) % width, right = left + 1 < width ? left + 1 : 0;
    const ptrdiff_t row = (y % height + height) % height;
    float *low = plane + row * width, *high = row + 1 < height ? low + width : plane;
    low[left] += light * (1 - east) * (1 - north);
    low[right] += light * east * (1 - north);
    high[left] += light * (1 - east) * north;
    high[right] += light * east * north;
}

/* Sends an even grid of light through the slopes, and adds up where it lands. */
void paint_caustics(texture *image, texture *scratch, double periods) {
    enum {
        RAYS = 2 * SIDE
    };
    const float focus = 5.6f; /* texels of shift for a slope of 1: just past the first folds */
    sum_waves(scratch, (band){8, 15, 1}, periods);
    /* The slopes need no mipmaps, which leaves room for a float to each texel. */
    float *light = memset(scratch->texels + TEXELS, 0, TEXELS * sizeof(float));
    for (int32_t row = 0; row < RAYS; row++)
        for (int32_t column = 0; column < RAYS; column++) {
            const float u = ((float)column + 0.5f) / RAYS, v = ((float)row + 0.5f) / RAYS;
            scatter_light(light, SIDE, SIDE,
                          (vec){u, v} * (float)SIDE + focus * bilinear(scratch, 0, u, v), 0.25f);
        }
    for (int32_t i = 0; i < TEXELS; i++)
        image->texels[i] = (vec){light[i]};
    make_mipmaps(image);
}
