/* Plain views: any plane as a map with north up, beside a labelled scale.
 *
 *     plain_write("height.png", view, &(plain_style){.title = "height (m)"}, error)
 *
 * A small plane is enlarged by a whole factor, and a large one reduced by one. Reducing keeps each
 * block's peak in the diverging and heat maps, so one bad cell still shows. NaN and infinities are
 * green in the heat map and magenta in the others, and are left out of the range. */
#ifndef SHOAL_RENDER_PLAIN_H
#define SHOAL_RENDER_PLAIN_H

#include "render/picture.h"

typedef enum colour_map {
    MAP_DIVERGING,  /* wave heights and other signed values: blue, white at 0, red */
    MAP_SEQUENTIAL, /* depth, foam, distance: dark to light */
    MAP_TERRAIN,    /* blues below 0, and green, tan and white from 0 up */
    MAP_HEAT        /* sizes of errors: black at 0, to yellow */
} colour_map;

/* All zeros is a good style for heights. */
typedef struct plain_style {
    colour_map map;
    const char *title; /* ASCII, with the unit; may be NULL */
    double low, high;  /* the ends of the scale; if equal, they come from the data */
    shoal_view solid;  /* optional, of the plane's size: over 0.5 is grey, and out of the range */
    bool contours;     /* a line at each number on the scale */
    bool marked;       /* ring the cell (mark_x, mark_y) */
    int32_t mark_x, mark_y;
    int32_t longest_side; /* the most pixels along the map; 0 is 1024 */
} plain_style;

/* Where the map lies in the picture, and what its scale spans. */
typedef struct plain_layout {
    int32_t left, top, width, height; /* pixels */
    int32_t enlarged, reduced;        /* pixels per cell, and cells per pixel; one of them is 1 */
    double low, high;
} plain_layout;

/* The caller frees the picture. layout may be NULL. */
bool plain_draw(shoal_view plane, const plain_style *style, picture *made, plain_layout *layout,
                shoal_error *error);

/* Draws, and writes a PNG. */
bool plain_write(const char *path, shoal_view plane, const plain_style *style, shoal_error *error);

#endif
