/* The shaded view's textures. They are computed, they tile, and they have mipmaps. */
#ifndef SHOAL_RENDER_TEXTURE_H
#define SHOAL_RENDER_TEXTURE_H

#include <shoal/core.h>

#include "render/vec.h"

#define TEXTURE_LEVELS 9
#define TEXTURE_SIDE (1 << (TEXTURE_LEVELS - 1))

typedef struct texture {
    vec texels[TEXTURE_SIDE * TEXTURE_SIDE * 4 / 3 + 1]; /* each level after the one before */
} texture;

/* The texture laid on the ground in tiles `size` across, turned by `turn` (a unit vector), and
 * averaged over a patch `blur` across. */
vec texture_at(const texture *image, vec point, float size, vec turn, float blur);

/* X and Y: fractal noise's slope. Z: the noise, within about -1..1. W: foam's lace, spread evenly
 * over 0..1, so that a threshold at 1 - x covers the share x. */
void paint_patterns(texture *image);

/* Wind ripples at a moment, in periods of the longest. X and Y: their slope, of RMS 1. Z: its
 * square, so that a mipmap knows how much roughness it has averaged away. */
void paint_ripples(texture *image, double periods);

/* X: the light that such ripples focus on a bed, with a mean of 1. `scratch` is overwritten. */
void paint_caustics(texture *image, texture *scratch, double periods);

/* Shares some light among the four cells round a place, in a plane that wraps. */
void scatter_light(float *plane, int32_t width, int32_t height, vec place, float light);

#endif
