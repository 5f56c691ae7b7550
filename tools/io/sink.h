/* What the writers of each format share. Errors here leave out the path. */
#ifndef SHOAL_IO_SINK_H
#define SHOAL_IO_SINK_H

#include "io/io.h"

/* One to four valid views of one size. */
typedef struct layers {
    const shoal_view *views;
    int32_t count, width, height;
} layers;

/* Copies row y of every layer to `to`, a cell's layers side by side. */
void interleave_row(const layers *image, int32_t y, shoal_format format, void *to);

/* A failure of the file itself is left for output_commit to find. */
bool encode_png(FILE *file, const layers *image, value_range *range, shoal_error *error);
bool encode_exr(FILE *file, const layers *image, shoal_error *error);

/* False, naming the library, in a build without it. */
bool have_png(shoal_error *error);
bool have_exr(shoal_error *error);

/* A device or pipe, which is written in place. */
bool is_stream(const char *path);

#endif
