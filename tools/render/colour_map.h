/* The colours of plain views. */
#ifndef SHOAL_RENDER_COLOUR_MAP_H
#define SHOAL_RENDER_COLOUR_MAP_H

#include "render/plain.h"

/* A value's colour on a scale from low to high. Values past the ends take the ends' colours. */
pixel colour_of(colour_map map, double value, double low, double high);

/* A share of the way from one colour to another. */
pixel pixel_mix(pixel from, pixel to, double share);

#endif
