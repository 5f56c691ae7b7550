/* From light to a picture: bloom, grading, vignette and grain. */
#ifndef SHOAL_RENDER_POST_H
#define SHOAL_RENDER_POST_H

#include "render/look.h"
#include "render/picture.h"
#include "render/vec.h"

/* `light` is linear, and laid out like the picture. Each `frame` has its own grain. */
bool develop(const vec *light, const look *dials, int32_t frame, const shoal_host *host,
             picture *image, shoal_error *error);

#endif
