/* What the readers of each format share. A reader only decodes: it stores a file's numbers in the
 * file's own row order and notes what the file says of them. What they mean is settled afterwards,
 * once for every format. Errors here leave out the path, which read.c puts in front. */
#ifndef SHOAL_IO_SOURCE_H
#define SHOAL_IO_SOURCE_H

#include "io/io.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file code is little-endian");

typedef struct source {
    FILE *file;
    const char *path;
    int64_t size;
    const read_options *options;

    /* Noted by the reader. */
    bool top_first;    /* the first row is the north */
    bool measured;     /* unsigned samples are lengths, not fractions of a range */
    double nodata;     /* NaN if none is declared */
    value_range range; /* what the lowest and highest codes stand for; NaN if unknown */
    double gain, bias; /* metres = sample * gain + bias */
    double cell_width, cell_height; /* 0 if unknown */
    bool degrees;                   /* the cells and the origin are longitude and latitude */
} source;

/* `into` is empty or holds an earlier plane's memory, and is the caller's to free either way. */
typedef bool format_reader(source *from, plane *into, shoal_error *error);

format_reader read_npy, read_raw, read_dds, read_text, read_png, read_tiff, read_exr;

bool npy_count_frames(source *from, int64_t *frames, shoal_error *error);

/* Opens a regular file. */
bool source_open(source *from, const char *path, const read_options *options, shoal_error *error);
bool source_read_at(const source *from, int64_t offset, void *to, size_t bytes, shoal_error *error);

/* ---- Samples ---- */

/* On huge pages where it is large and the system has them; release it with free. */
void *allocate_large(size_t bytes);

bool check_sides(int64_t width, int64_t height, shoal_error *error);

/* Sizes a plane, keeping its memory if that is the size already. */
bool plane_reserve(plane *into, int64_t width, int64_t height, shoal_error *error);

static inline size_t plane_cells(const plane *cells) {
    return (size_t)cells->width * (size_t)cells->height;
}

static inline float *plane_row(const plane *cells, int64_t y) {
    return cells->data + y * cells->width;
}

int32_t sample_bytes(sample_type type);

/* `count` samples that lie `stride` bytes apart, as floats. */
void convert_samples(sample_type type, const uint8_t *from, size_t stride, int32_t count,
                     float *to);
void swap_bytes(uint8_t *samples, size_t count, int32_t bytes_each);

/* Which of a file's channels the options ask for. With several, they must ask. */
bool choose_channel(const read_options *options, int32_t channels, int32_t *chosen,
                    shoal_error *error);

/* Uncompressed samples: lines of cells, one sample of each cell being wanted. */
typedef struct layout {
    int32_t width, height;
    sample_type type;
    bool big_endian;
    bool by_columns;                         /* the lines are columns, as in Fortran */
    int64_t start, cell_stride, line_stride; /* bytes */
} layout;

bool read_layout(const source *from, const layout *stored, plane *into, shoal_error *error);

/* ---- Meaning ---- */

/* Turns decoded samples into what the options' role calls for. */
bool interpret(const source *from, plane *cells, shoal_error *error);

/* Gives every NaN cell the height of the nearest that has one. There must be some. */
bool fill_from_nearest(plane *cells, shoal_error *error);

/* Interpolates cells of the given size in metres onto square ones of side `cell_size`. */
bool resample_square(plane *cells, double cell_width, double cell_height, double cell_size,
                     shoal_error *error);

#endif
