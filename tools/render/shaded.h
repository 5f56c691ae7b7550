/* The shaded view: a ray-traced picture of a stage. Threads change no pixel of it. */
#ifndef SHOAL_RENDER_SHADED_H
#define SHOAL_RENDER_SHADED_H

#include "render/picture.h"
#include "render/stage.h"
#include "util/progress.h"

typedef struct shot {
    int32_t width, height;
    int32_t samples;       /* rays to a pixel */
    int32_t frame, frames; /* for the grain and the progress bar */
} shot;

/* The caller frees the picture. bar may be NULL. */
bool shaded_draw(const stage *set, const shot *wanted, progress *bar, picture *made,
                 shoal_error *error);

#endif
