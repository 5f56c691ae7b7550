#include "render/post.h"

#include <stdlib.h>

#include "render/noise.h"
#include "util/util.h"

typedef struct layer {
    vec *light;
    int32_t width, height;
} layer;

typedef struct darkroom {
    const vec *light;
    layer glow;
    const look *dials;
    int32_t frame;
    picture *image;
} darkroom;

static vec *layer_cell(layer from, int32_t x, int32_t y) {
    return from.light + (ptrdiff_t)clamp_index(y, from.height) * from.width +
           clamp_index(x, from.width);
}

/* A layer's light at a pixel of the layer twice its size. */
static vec enlarged(layer from, int32_t x, int32_t y) {
    const int32_t near_x = x / 2, far_x = near_x + (x % 2 ? 1 : -1);
    const int32_t near_y = y / 2, far_y = near_y + (y % 2 ? 1 : -1);
    return mix(mix(*layer_cell(from, near_x, near_y), *layer_cell(from, far_x, near_y), 0.25f),
               mix(*layer_cell(from, near_x, far_y), *layer_cell(from, far_x, far_y), 0.25f),
               0.25f);
}

/* Halves a layer through a tent filter, keeping only what is brighter than the threshold. */
static layer halve(layer from, vec *room, float threshold) {
    static const float tent[] = {0.125f, 0.375f, 0.375f, 0.125f};
    const layer half = {room, (from.width + 1) / 2, (from.height + 1) / 2};
    for (int32_t y = 0; y < half.height; y++)
        for (int32_t x = 0; x < half.width; x++) {
            vec sum = grey(0);
            for (int32_t j = 0; j < 4; j++)
                for (int32_t i = 0; i < 4; i++)
                    sum += tent[i] * tent[j] * *layer_cell(from, 2 * x + i - 1, 2 * y + j - 1);
            *room++ = sum * saturate(1 - threshold / (luminance(sum) + 1e-9f));
        }
    return half;
}

/* Spreads the highlights over a pyramid of blurs. The result is half the picture's size. */
static layer glow_of(layer whole, vec *room) {
    layer levels[16] = {halve(whole, room, 0.9f)};
    int32_t last = 0;
    for (; levels[last].width > 16 && levels[last].height > 16; last++) {
        room += (ptrdiff_t)levels[last].width * levels[last].height;
        levels[last + 1] = halve(levels[last], room, 0);
    }
    for (; last > 0; last--) {
        const layer fine = levels[last - 1];
        for (int32_t y = 0; y < fine.height; y++)
            for (int32_t x = 0; x < fine.width; x++)
                *layer_cell(fine, x, y) =
                    mix(*layer_cell(fine, x, y), enlarged(levels[last], x, y), 0.65f);
    }
    return levels[0];
}

/* Contrast pivots on middle grey. A shoulder then rolls highlights off, and sRGB encodes them. */
static float tone(float light, float contrast) {
    const float x = 0.135f * powf(clamp(light, 0, 1e3f) / 0.18f, 1.25f * contrast);
    const float shown = 1.03f * x / sqrtf(0.55f + x * x);
    return shown < 0.0031308f ? 12.92f * shown : 1.055f * powf(shown, 1 / 2.4f) - 0.055f;
}

static void develop_row(int32_t y, void *job) {
    const darkroom *room = job;
    const look *dials = room->dials;
    const int32_t width = room->image->width, height = room->image->height;
    const vec balance =
        exp2f(dials->exposure) * (vec){1 + 0.2f * dials->warmth, 1, 1 - 0.25f * dials->warmth};
    for (int32_t x = 0; x < width; x++) {
        const ptrdiff_t at = (ptrdiff_t)y * width + x;
        const vec place = {(float)(2 * x + 1) / (float)width - 1,
                           (float)(2 * y + 1) / (float)height - 1};
        vec light = (room->light[at] + dials->bloom * enlarged(room->glow, x, y)) * balance;
        light *= 1 - dials->vignette * smoothstep(0.2f, 2.2f, dot(place, place));
        light = mix(grey(luminance(light)), light, dials->saturation);
        const float grain = 0.1f * dials->grain * (random_at(x, y, room->frame) - 0.5f);
        uint8_t code[3];
        for (int32_t c = 0; c < 3; c++)
            code[c] = (uint8_t)(255 * saturate(tone(light[c], dials->contrast) + grain) + 0.5f);
        room->image->pixels[at] = (pixel){code[0], code[1], code[2]};
    }
}

bool develop(const vec *light, const look *dials, int32_t frame, const shoal_host *host,
             picture *image, shoal_error *error) {
    /* The levels under the first add less than half as much again. */
    const size_t first = (size_t)(image->width / 2 + 1) * (size_t)(image->height / 2 + 1);
    vec *pyramid = calloc(first + first / 2, sizeof *pyramid);
    if (!pyramid)
        return fail(error, "there is no memory for the picture; use a smaller --size");
    const layer whole = {(vec *)light, image->width, image->height};
    darkroom room = {light, glow_of(whole, pyramid), dials, frame, image};
    shoal_parallel_for(host, develop_row, image->height, &room);
    free(pyramid);
    return true;
}
