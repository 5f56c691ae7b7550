/* An 8-bit sRGB picture, and the little drawing that a labelled one needs. */
#ifndef SHOAL_RENDER_PICTURE_H
#define SHOAL_RENDER_PICTURE_H

#include <shoal/core.h>

typedef struct pixel {
    uint8_t r, g, b;
} pixel;

/* Packed rows, the top one first. */
typedef struct picture {
    pixel *pixels;
    int32_t width, height;
} picture;

/* The cell of one character at scale 1, spacing included. */
#define GLYPH_WIDTH 6
#define GLYPH_HEIGHT 8

bool picture_create(picture *made, int32_t width, int32_t height, shoal_error *error);
void picture_free(picture *image);

/* Both take the top left corner, and leave out what falls off the picture. Characters that the font
 * lacks are drawn as '?'. */
void picture_fill(picture *image, int32_t x, int32_t y, int32_t width, int32_t height, pixel ink);
void picture_text(picture *image, int32_t x, int32_t y, int32_t scale, const char *text, pixel ink);

/* As a PNG, whole or not at all. */
bool picture_write(const picture *image, const char *path, shoal_error *error);

#endif
