/* Every file that the program reads or writes. A call that fails returns false, leaves nothing to
 * free and nothing half-written, and words an error that starts with the file's path. */
#ifndef SHOAL_IO_IO_H
#define SHOAL_IO_IO_H

#include <jansson.h>
#include <shoal/core.h>
#include <stdio.h>

#include "cli/command.h"

/* ---- Planes ---- */

/* How a file stored its numbers. */
typedef enum sample_type {
    SAMPLE_UNKNOWN = 0,
    SAMPLE_U8,
    SAMPLE_I8,
    SAMPLE_U16,
    SAMPLE_I16,
    SAMPLE_U32,
    SAMPLE_I32,
    SAMPLE_U64,
    SAMPLE_I64,
    SAMPLE_BOOL,
    SAMPLE_F16,
    SAMPLE_F32,
    SAMPLE_F64,
    SAMPLE_TEXT
} sample_type;

/* "uint16", "float16", "text" and so on. */
const char *sample_name(sample_type type);

/* Packed rows of floats, row 0 south, and what the file and the options said about them. All zeros
 * is an empty plane, whose view has no data. */
typedef struct plane {
    float *data;
    int32_t width, height;
    const char *format; /* "npy", "GeoTIFF" and so on */
    sample_type stored; /* SAMPLE_F16 for a half-float dump */
    bool unorm;         /* stored as 8 or 16-bit fractions of a range */
    bool has_origin;
    double cell_size;          /* metres, from the options or else the file; 0 if neither gave it */
    double origin_x, origin_y; /* of the centre of cell (0, 0); 0 unless has_origin */
    double sea_level;          /* from the options. It is not subtracted from the heights. */
    int64_t voids;             /* cells that had no data */
    int64_t frames;            /* in the file that it came from */
    shoal_error doubt;         /* with ROLE_ANY, why it would be refused as a terrain; or "" */
} plane;

/* Makes a plane whose cells are not yet set. */
bool plane_create(plane *made, int32_t width, int32_t height, shoal_error *error);
void plane_free(plane *owned); /* leaves it empty; an empty plane is fine */
shoal_view plane_view(const plane *owned);
shoal_buffer plane_buffer(plane *owned);

typedef struct plane_summary {
    float low, high; /* of the finite cells; low > high if there are none */
    int64_t not_finite;
} plane_summary;

plane_summary plane_summarise(const plane *cells);

/* Between the four cells round a place, which is in cells and must not be negative. */
double plane_sample(const plane *cells, double column, double row);

/* ---- Reading ---- */

/* What a plane is for, which decides what its numbers mean and what is refused. */
typedef enum plane_role {
    ROLE_TERRAIN, /* metres up: finite, with some water, on square cells */
    ROLE_FRAME,   /* wave heights or sources, bit for bit, NaN included; no 8-bit pictures */
    ROLE_TEXTURE, /* depth or obstacles: 8 and 16-bit samples become 0..1 */
    ROLE_ANY      /* to look at: numbers as stored unless the options scale them; voids are NaN */
} plane_role;

typedef enum byte_order {
    ORDER_UNSTATED = 0,
    ORDER_LITTLE,
    ORDER_BIG
} byte_order;

typedef enum engine_preset {
    PRESET_NONE = 0,
    PRESET_UNITY,
    PRESET_UNREAL
} engine_preset;

/* Start from read_defaults. Where a field is not given, a double is NaN and the rest are 0. */
typedef struct read_options {
    plane_role role;

    /* The layout of a raw file. A file with a header ignores these, so a caller may put a scene's
     * size here before it knows the format; it must still check the size that it gets. */
    int32_t width, height, channels;
    sample_type type;
    int64_t pitch, offset; /* bytes from row to row, and before the first */
    byte_order order;

    char channel[64]; /* r, g, b, a, a number from 0, or an EXR channel's name */
    bool flip;        /* the rows run the other way from the format's custom */
    bool has_frame;
    int64_t frame; /* of a stack, from 0; -1 is the last */

    double min_height, max_height; /* what the lowest and highest code, or 0 and 1, stand for */
    double scale;                  /* multiplies the result: 0.3048 for feet, -1 for depths */
    engine_preset preset;
    double terrain_width, terrain_height, terrain_y; /* Unity's inspector, in metres */
    double scale_x, scale_z, location_z;             /* Unreal's details panel, in centimetres */

    double cell_size, sea_level; /* metres */
    bool resample;               /* cells in degrees, or not square, become square metres */
    double nodata;               /* one more value that marks a void */
    bool fill_voids;             /* from the nearest cell that has data */
    double void_height;          /* or with this */
    bool allow_dry;              /* a terrain with no water is not a mistake */
} read_options;

read_options read_defaults(plane_role role);

/* For a command's `options`. Any command that reads planes takes the first: --width --height --type
 * --channels --channel --pitch --offset --byte-order --flip --frame --min-height --max-height
 * --scale. One that reads terrain takes the second too: --cell-size --sea-level --preset
 * --terrain-width --terrain-height --terrain-y --scale-x --scale-z --location-z --resample --nodata
 * --voids --allow-dry. */
extern const option layout_options[];
extern const option terrain_options[];

/* Sets the fields that a JSON object names, and leaves the rest. Its keys are the options' names,
 * in any case and with or without dashes and underscores. `strict` is for a scene's
 * {"path": ..., ...}: any other key but "path" is an error. Pass false for arguments.options. */
bool read_options_from_json(read_options *options, const json_t *object, bool strict,
                            shoal_error *error);

/* The one way in, for every format. The caller frees the plane. */
bool read_plane(const char *path, const read_options *options, plane *result, shoal_error *error);

/* Frames from a list of files, each of which is one frame or a 3-D .npy of them. Only the frame
 * asked for is ever in memory. The paths must outlive the reader. */
typedef struct frame_reader frame_reader;

bool frames_open(char *const *paths, int32_t path_count, const read_options *options,
                 frame_reader **reader, shoal_error *error);
int64_t frames_count(const frame_reader *reader);

/* Reads frame 0..count-1, in any order. `frame` must be empty or hold an earlier frame, whose
 * memory is used again; the caller frees it. A frame whose size differs from the first that was
 * read is an error. */
bool frames_read(frame_reader *reader, int64_t index, plane *frame, shoal_error *error);

/* The file that holds a frame, for messages. */
const char *frames_path(const frame_reader *reader, int64_t index);
void frames_close(frame_reader *reader); /* NULL is fine */

/* A whole file or pipe of at most `limit` bytes, with a NUL after it, for the caller to free. */
bool read_file(const char *path, size_t limit, char **bytes, size_t *size, shoal_error *error);

/* Whether a path ends in an extension such as ".png", in any case. */
bool has_extension(const char *path, const char *extension);

/* ---- Writing ---- */

/* A file that appears whole or not at all. It is written beside its path and renamed when done;
 * Ctrl-C or SIGTERM removes it. A device or a pipe is written in place. Threads may each have some.
 * Write to `file` with stdio and check nothing: output_commit reports any failure. */
typedef struct output {
    FILE *file;
    char *path, *target;
    struct unfinished *temporary;
} output;

bool output_open(output *out, const char *path, shoal_error *error);
bool output_commit(output *out, shoal_error *error); /* closes it, whatever the result */
void output_abandon(output *out);                    /* fine on one that is closed, or all zeros */

bool write_file(const char *path, const void *bytes, size_t size, shoal_error *error);
bool write_json(const char *path, const json_t *value, shoal_error *error);

/* Refuses an output that is, by any name, the file being read. */
bool check_not_input(const char *output_path, const char *input_path, shoal_error *error);

/* Finds out now, and not after an hour of work. NULL is fine. A pipe is left alone: its reader
 * would take the trial for the whole file. */
bool check_writable(const char *path, shoal_error *error);

/* Whether two paths, either of which may be NULL, name one file. */
bool same_file(const char *a, const char *b);

/* Makes a directory and any missing parents. One that exists is fine. */
bool make_directory(const char *path, shoal_error *error);

/* What codes 0 and 65535 of a 16-bit PNG stand for. The file records it too. */
typedef struct value_range {
    double low, high;
} value_range;

/* Writes one to four views of one size as the channels of one file, in the format of its
 * extension: .npy (HxW or HxWxC), .exr, 16-bit .png, raw float32 (.raw, .r32, .f32, .bin) or raw
 * float16 (.f16). A device or pipe with no extension gets .npy. `range` may be NULL; only a PNG
 * sets it. */
bool write_channels(const char *path, const shoal_view *channels, int32_t count, value_range *range,
                    shoal_error *error);
bool write_plane(const char *path, shoal_view view, shoal_error *error);

/* Whether write_plane knows this path's format, to refuse it before the work and not after. */
bool check_plane_format(const char *path, shoal_error *error);

/* A 3-D .npy, a frame at a time. Add exactly `frames`, then output_commit(&stack.out); or
 * output_abandon(&stack.out). A failed stack_add abandons it. */
typedef struct frame_stack {
    output out;
    int32_t width, height;
} frame_stack;

bool stack_open(frame_stack *stack, const char *path, int64_t frames, int32_t width, int32_t height,
                shoal_error *error);
bool stack_add(frame_stack *stack, shoal_view frame, shoal_error *error);

/* An 8-bit PNG from packed RGB bytes, top row first. */
bool write_picture(const char *path, const uint8_t *rgb, int32_t width, int32_t height,
                   shoal_error *error);

#endif
