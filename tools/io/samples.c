/* Binary samples of every type, and files that hold them uncompressed. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/source.h"
#include "util/util.h"

static const struct {
    const char *name;
    int32_t bytes;
} sample_types[] = {
    [SAMPLE_UNKNOWN] = {"unknown", 0}, [SAMPLE_U8] = {"uint8", 1},    [SAMPLE_I8] = {"int8", 1},
    [SAMPLE_U16] = {"uint16", 2},      [SAMPLE_I16] = {"int16", 2},   [SAMPLE_U32] = {"uint32", 4},
    [SAMPLE_I32] = {"int32", 4},       [SAMPLE_U64] = {"uint64", 8},  [SAMPLE_I64] = {"int64", 8},
    [SAMPLE_BOOL] = {"bool", 1},       [SAMPLE_F16] = {"float16", 2}, [SAMPLE_F32] = {"float32", 4},
    [SAMPLE_F64] = {"float64", 8},     [SAMPLE_TEXT] = {"text", 0},
};

const char *sample_name(sample_type type) {
    return sample_types[type].name;
}

int32_t sample_bytes(sample_type type) {
    return sample_types[type].bytes;
}

/* The packed case stands apart so that it vectorises. */
#define CONVERT(type)                                                                              \
    do {                                                                                           \
        type sample;                                                                               \
        if (stride == sizeof sample)                                                               \
            for (size_t i = 0; i < (size_t)count; i++)                                             \
                to[i] = (memcpy(&sample, from + i * sizeof sample, sizeof sample), (float)sample); \
        else                                                                                       \
            for (size_t i = 0; i < (size_t)count; i++)                                             \
                to[i] = (memcpy(&sample, from + i * stride, sizeof sample), (float)sample);        \
    } while (0)

void convert_samples(sample_type type, const uint8_t *from, size_t stride, int32_t count,
                     float *to) {
    switch (type) {
    case SAMPLE_U8:
    case SAMPLE_BOOL:
        CONVERT(uint8_t);
        break;
    case SAMPLE_I8:
        CONVERT(int8_t);
        break;
    case SAMPLE_U16:
        CONVERT(uint16_t);
        break;
    case SAMPLE_I16:
        CONVERT(int16_t);
        break;
    case SAMPLE_U32:
        CONVERT(uint32_t);
        break;
    case SAMPLE_I32:
        CONVERT(int32_t);
        break;
    case SAMPLE_U64:
        CONVERT(uint64_t);
        break;
    case SAMPLE_I64:
        CONVERT(int64_t);
        break;
    case SAMPLE_F64:
        CONVERT(double);
        break;
    default: {
        const shoal_format format = type == SAMPLE_F16 ? SHOAL_FLOAT16 : SHOAL_FLOAT32;
        shoal_copy((shoal_view){from, count, 1, (ptrdiff_t)stride, 0, format},
                   shoal_buffer_of(to, count, 1), NULL);
    }
    }
}

#define SWAP(bits)                                                                                 \
    for (size_t i = 0; i < count; i++) {                                                           \
        uint##bits##_t sample;                                                                     \
        memcpy(&sample, samples + i * sizeof sample, sizeof sample);                               \
        sample = __builtin_bswap##bits(sample);                                                    \
        memcpy(samples + i * sizeof sample, &sample, sizeof sample);                               \
    }

void swap_bytes(uint8_t *samples, size_t count, int32_t bytes_each) {
    if (bytes_each == 2) {
        SWAP(16)
    } else if (bytes_each == 4) {
        SWAP(32)
    } else if (bytes_each == 8) {
        SWAP(64)
    }
}

bool choose_channel(const read_options *options, int32_t channels, int32_t *chosen,
                    shoal_error *error) {
    static const char letters[] = "rgba";
    const char *name = options->channel;
    *chosen = 0;
    if (!*name)
        return channels == 1 ||
               fail(error, "it has %d channels; pick one with --channel r, g, b, a or 0 to %d",
                    channels, channels - 1);
    char *end;
    const char *letter = name[1] ? NULL : strchr(letters, tolower((unsigned char)*name));
    const int64_t number = strtoll(name, &end, 10);
    const int64_t index = letter ? letter - letters : *end ? -1 : number;
    if (index < 0 || index >= channels)
        return fail(error, "it has no channel \"%s\"; use --channel 0 to %d, or r for the first",
                    name, channels - 1);
    *chosen = (int32_t)index;
    return true;
}

enum {
    /* Lines are read about this many bytes at a time, so that they are converted while cached. */
    BATCH_BYTES = 256 << 10,
    /* Columns are turned into rows this many at a time, which fills whole cache lines. */
    BATCH_COLUMNS = 16
};

/* Converts `count` lines, starting at line `first`, to packed floats. */
static bool read_lines(const source *from, const layout *stored, int32_t first, int32_t count,
                       uint8_t *scratch, float *to, shoal_error *error) {
    const int32_t length = stored->by_columns ? stored->height : stored->width;
    const int32_t bytes = sample_bytes(stored->type);
    const int64_t span = (length - 1) * stored->cell_stride + bytes;
    if (!source_read_at(from, stored->start + first * stored->line_stride, scratch,
                        (size_t)((count - 1) * stored->line_stride + span), error))
        return false;
    for (int64_t i = 0; i < count; i++) {
        uint8_t *line = scratch + i * stored->line_stride;
        if (stored->big_endian)
            swap_bytes(line, (size_t)(span / bytes), bytes);
        convert_samples(stored->type, line, (size_t)stored->cell_stride, length, to + i * length);
    }
    return true;
}

static bool read_rows(const source *from, const layout *stored, plane *into, shoal_error *error) {
    const int32_t batch = (int32_t)(BATCH_BYTES / stored->line_stride) + 1;
    uint8_t *scratch = malloc((size_t)(BATCH_BYTES + stored->width * stored->cell_stride));
    bool ok = scratch || fail(error, "there is no memory to read it");
    for (int32_t y = 0; ok && y < into->height; y += batch)
        ok = read_lines(from, stored, y, batch < into->height - y ? batch : into->height - y,
                        scratch, plane_row(into, y), error);
    free(scratch);
    return ok;
}

static bool read_columns(const source *from, const layout *stored, plane *into,
                         shoal_error *error) {
    const int64_t height = into->height;
    uint8_t *scratch = malloc((size_t)(height * stored->cell_stride));
    float *columns = malloc((size_t)height * BATCH_COLUMNS * sizeof *columns);
    bool ok = (scratch && columns) || fail(error, "there is no memory to read it");
    for (int32_t x = 0; ok && x < into->width; x += BATCH_COLUMNS) {
        const int32_t count = BATCH_COLUMNS < into->width - x ? BATCH_COLUMNS : into->width - x;
        for (int32_t i = 0; ok && i < count; i++)
            ok = read_lines(from, stored, x + i, 1, scratch, columns + i * height, error);
        for (int64_t y = 0; ok && y < height; y++)
            for (int32_t i = 0; i < count; i++)
                plane_row(into, y)[x + i] = columns[i * height + y];
    }
    free(columns);
    free(scratch);
    return ok;
}

bool read_layout(const source *from, const layout *stored, plane *into, shoal_error *error) {
    const int64_t lines = stored->by_columns ? stored->width : stored->height;
    const int64_t length = stored->by_columns ? stored->height : stored->width;
    const int64_t end = stored->start + (lines - 1) * stored->line_stride +
                        (length - 1) * stored->cell_stride + sample_bytes(stored->type);
    if (end > from->size)
        return fail(error,
                    "it is cut short: %dx%d %s needs %" PRId64 " bytes and it has %" PRId64
                    "; copy or export it again",
                    stored->width, stored->height, sample_name(stored->type), end, from->size);
    if (!plane_reserve(into, stored->width, stored->height, error))
        return false;
    into->stored = stored->type;
    if (stored->by_columns)
        return read_columns(from, stored, into, error);
    if (stored->type == SAMPLE_F32 && !stored->big_endian && stored->line_stride == 4 * length)
        return source_read_at(from, stored->start, into->data, 4 * plane_cells(into), error);
    return read_rows(from, stored, into, error);
}
