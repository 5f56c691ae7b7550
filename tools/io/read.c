/* The one reading path: find a file's format, decode it, and settle what its numbers mean. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/source.h"
#include "util/util.h"

typedef struct signature {
    const char *magic;
    size_t length;
    format_reader *read;
    const char *refusal; /* where there is no reader */
} signature;

#define MAGIC(text) text, sizeof(text) - 1
#define BY_GDAL "; convert it with: gdal_translate -of GTiff IN OUT.tif"

static const signature signatures[] = {
    {MAGIC("\x93NUMPY"), read_npy, NULL},
    {MAGIC("\x89PNG"), read_png, NULL},
    {MAGIC("v/1\x01"), read_exr, NULL},
    {MAGIC("DDS |"), read_dds, NULL},
    {MAGIC("II*\0"), read_tiff, NULL},
    {MAGIC("MM\0*"), read_tiff, NULL},
    {MAGIC("II+\0"), read_tiff, NULL},
    {MAGIC("MM\0+"), read_tiff, NULL},
    {MAGIC("\xFF\xD8\xFF"), NULL, "a JPEG, which is 8-bit and lossy; export EXR or 16-bit PNG"},
    {MAGIC("#?RADIANCE"), NULL, "a Radiance HDR, which has no negative numbers; export EXR"},
    {MAGIC("#?RGBE"), NULL, "a Radiance HDR, which has no negative numbers; export EXR"},
    {MAGIC("\xABKTX "), NULL, "a KTX texture; export EXR, DDS or raw floats"},
    {MAGIC("CDF\x01"), NULL, "netCDF" BY_GDAL},
    {MAGIC("CDF\x02"), NULL, "netCDF" BY_GDAL},
    {MAGIC("\x89HDF"), NULL, "netCDF or HDF5" BY_GDAL},
    {MAGIC("DSAA"), NULL, "a Surfer grid" BY_GDAL},
    {MAGIC("PK\x03\x04"), NULL, "a zip archive (as .npz and .xlsx are); unpack it, or save CSV"},
    {MAGIC("\x1F\x8B\x08"), NULL, "compressed with gzip; unpack it"},
    {MAGIC("version https://git-lfs"), NULL, "a Git LFS pointer; fetch the file with git lfs pull"},
};

static bool has_any_extension(const char *path, const char *const *extensions) {
    while (*extensions && !has_extension(path, *extensions))
        extensions++;
    return *extensions != NULL;
}

static bool looks_like_text(const uint8_t *start, size_t length) {
    if (length >= 2 && (memcmp(start, "\xFF\xFE", 2) == 0 || memcmp(start, "\xFE\xFF", 2) == 0))
        return true;
    for (size_t i = 0; i < length; i++)
        if (start[i] < '\t' || (start[i] > '\r' && start[i] < ' ' && start[i] != 0x1A))
            return false;
    return true;
}

/* By content where there is a signature, since files get renamed; otherwise by extension. */
static bool find_reader(const source *from, format_reader **read, shoal_error *error) {
    static const char *const raw[] = {".raw", ".r8", ".r16", ".r32", ".f16", ".f32", ".bin", NULL};
    static const char *const text[] = {".txt", ".csv", ".tsv", ".asc", ".xyz", NULL};
    static const char *const marked[] = {".npy", ".png", ".exr", ".dds", ".tif", ".tiff", NULL};
    uint8_t start[512];
    const size_t length = from->size < (int64_t)sizeof start ? (size_t)from->size : sizeof start;
    if (!source_read_at(from, 0, start, length, error))
        return false;
    const bool named_raw = has_any_extension(from->path, raw);
    for (const signature *each = signatures; each < signatures + COUNT(signatures); each++) {
        /* Raw samples would match three bytes by chance too often. */
        if (length < each->length || memcmp(start, each->magic, each->length) != 0 ||
            (named_raw && each->length < 4))
            continue;
        *read = each->read;
        return each->read || fail(error, "it is %s", each->refusal);
    }
    if (has_any_extension(from->path, marked))
        return fail(error, "it does not start as a %s file does; export it again, or rename it",
                    strrchr(from->path, '.'));
    const bool named_text = has_any_extension(from->path, text);
    const bool is_text = looks_like_text(start, length);
    if (named_text && !is_text)
        return fail(error, "it is not text; save it as UTF-8, or rename it .raw if it is samples");
    *read = named_text || (is_text && !named_raw && !from->options->type) ? read_text : read_raw;
    return true;
}

static void flip_rows(plane *cells) {
    for (int32_t y = 0; y < cells->height / 2; y++) {
        float *restrict low = plane_row(cells, y);
        float *restrict high = plane_row(cells, cells->height - 1 - y);
        for (int32_t x = 0; x < cells->width; x++) {
            const float held = low[x];
            low[x] = high[x];
            high[x] = held;
        }
    }
}

static bool decode(source *from, plane *into, shoal_error *error) {
    const read_options *options = from->options;
    format_reader *read;
    if (!find_reader(from, &read, error) || !read(from, into, error))
        return false;
    if (options->has_frame && (options->frame >= into->frames || options->frame < -into->frames))
        return fail(error, "it is one frame, not a stack; leave --frame out");
    if (from->top_first != options->flip)
        flip_rows(into);
    return interpret(from, into, error);
}

/* Like read_plane, but uses the plane's memory again. */
static bool read_over(const char *path, const read_options *options, plane *into,
                      shoal_error *error) {
    *into = (plane){.data = into->data, .width = into->width, .height = into->height, .frames = 1};
    source from;
    bool ok = source_open(&from, path, options, error);
    if (ok) {
        ok = decode(&from, into, error);
        fclose(from.file);
    }
    if (!ok)
        plane_free(into);
    return ok || fail(error, "%s: %s", path, error->message);
}

bool read_plane(const char *path, const read_options *options, plane *result, shoal_error *error) {
    *result = (plane){0};
    return read_over(path, options, result, error);
}

/* ---- Sequences ---- */

struct frame_reader {
    char *const *paths;
    int32_t path_count;
    read_options options;
    int32_t width, height; /* of the first frame read */
    int64_t starts[];      /* each file's first frame, and then the count */
};

static bool count_frames(const char *path, const read_options *options, int64_t *frames,
                         shoal_error *error) {
    source from;
    format_reader *read;
    *frames = 1;
    bool ok = source_open(&from, path, options, error);
    if (ok) {
        ok = find_reader(&from, &read, error) &&
             (read != read_npy || npy_count_frames(&from, frames, error));
        fclose(from.file);
    }
    return ok || fail(error, "%s: %s", path, error->message);
}

bool frames_open(char *const *paths, int32_t path_count, const read_options *options,
                 frame_reader **reader, shoal_error *error) {
    *reader = NULL;
    frame_reader *made = calloc(1, sizeof *made + ((size_t)path_count + 1) * sizeof(int64_t));
    if (!made)
        return fail(error, "there is no memory to list %d files", path_count);
    made->paths = paths;
    made->path_count = path_count;
    made->options = *options;
    for (int32_t i = 0; i < path_count; i++) {
        int64_t frames;
        if (!count_frames(paths[i], options, &frames, error)) {
            free(made);
            return false;
        }
        made->starts[i + 1] = made->starts[i] + frames;
    }
    *reader = made;
    return true;
}

int64_t frames_count(const frame_reader *reader) {
    return reader->starts[reader->path_count];
}

static int32_t file_of(const frame_reader *reader, int64_t index) {
    int32_t first = 0;
    for (int32_t past = reader->path_count; past - first > 1;) {
        const int32_t middle = first + (past - first) / 2;
        if (reader->starts[middle] <= index)
            first = middle;
        else
            past = middle;
    }
    return first;
}

const char *frames_path(const frame_reader *reader, int64_t index) {
    return reader->paths[file_of(reader, index)];
}

bool frames_read(frame_reader *reader, int64_t index, plane *frame, shoal_error *error) {
    if (index < 0 || index >= frames_count(reader)) {
        plane_free(frame);
        return fail(error, "there is no frame %" PRId64 " among %" PRId64, index,
                    frames_count(reader));
    }
    const int32_t file = file_of(reader, index);
    reader->options.has_frame = true;
    reader->options.frame = index - reader->starts[file];
    if (!read_over(reader->paths[file], &reader->options, frame, error))
        return false;
    if (!reader->width) {
        reader->width = frame->width;
        reader->height = frame->height;
    }
    if (frame->width == reader->width && frame->height == reader->height)
        return true;
    explain(error, "%s: it is %dx%d, but the other frames are %dx%d; give frames of one size",
            reader->paths[file], frame->width, frame->height, reader->width, reader->height);
    plane_free(frame);
    return false;
}

void frames_close(frame_reader *reader) {
    free(reader);
}
