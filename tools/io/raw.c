/* Reads files with no header. The layouts that the options allow are listed, and the file's length
 * must fit exactly one. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/source.h"
#include "util/util.h"

enum {
    GPU_ROW_ALIGNMENT = 256, /* of WebGPU and Direct3D 12 readbacks */
    MOST_TYPES = 4,
    MOST_FITS = 2 * MOST_TYPES
};

/* Fills a list that ends with SAMPLE_UNKNOWN. */
static void likely_types(const source *from, sample_type *types) {
    static const struct {
        const char *extension;
        sample_type type;
    } named[] = {{".r8", SAMPLE_U8},
                 {".r16", SAMPLE_U16},
                 {".r32", SAMPLE_F32},
                 {".f16", SAMPLE_F16},
                 {".f32", SAMPLE_F32}};
    const read_options *options = from->options;
    sample_type known = options->type;
    for (size_t i = 0; !known && i < COUNT(named); i++)
        if (has_extension(from->path, named[i].extension))
            known = named[i].type;
    const bool heightmap = options->role == ROLE_TERRAIN || options->preset ||
                           (options->role == ROLE_ANY && has_extension(from->path, ".raw"));
    *types++ = known ? known : SAMPLE_F32;
    if (!known && !heightmap)
        *types++ = SAMPLE_F16;
    if (!known && options->role != ROLE_FRAME) {
        *types++ = SAMPLE_U16;
        *types++ = SAMPLE_U8;
    }
    *types = SAMPLE_UNKNOWN;
}

static int64_t cells_with_mips(int64_t width, int64_t height) {
    int64_t cells = width * height;
    while (width > 1 || height > 1) {
        width = width > 1 ? width / 2 : 1;
        height = height > 1 ? height / 2 : 1;
        cells += width * height;
    }
    return cells;
}

/* The last row may come with its padding or without. */
static bool fits(const layout *shape, int64_t bytes) {
    const int64_t row = shape->width * shape->cell_stride;
    if (shape->line_stride == row &&
        bytes == cells_with_mips(shape->width, shape->height) * shape->cell_stride)
        return true;
    return shape->line_stride >= row && (bytes == shape->height * shape->line_stride ||
                                         bytes == (shape->height - 1) * shape->line_stride + row);
}

/* A side that is not given follows from the other; with neither, the plane is square. */
static bool complete_sides(const read_options *options, int64_t bytes, layout *shape) {
    const int64_t cells = bytes / shape->cell_stride;
    int64_t width = options->width, height = options->height;
    if (!width)
        width = height ? cells / height : llround(sqrt((double)cells));
    if (!height && options->width && options->pitch)
        height = (bytes + options->pitch - 1) / options->pitch;
    else if (!height)
        height = options->width ? cells / width : width;
    shape->width = (int32_t)width;
    shape->height = (int32_t)height;
    return width >= 1 && height >= 1 && width <= SHOAL_MAX_SIDE && height <= SHOAL_MAX_SIDE;
}

static bool is_padded(const layout *shape) {
    return shape->line_stride > shape->width * shape->cell_stride;
}

static int32_t list_fits(const source *from, int32_t channels, layout *found) {
    const read_options *options = from->options;
    const int64_t bytes = from->size - options->offset;
    sample_type types[MOST_TYPES + 1];
    likely_types(from, types);
    int32_t count = 0;
    for (const sample_type *type = types; *type; type++) {
        layout shape = {.type = *type,
                        .big_endian = options->order == ORDER_BIG,
                        .start = options->offset,
                        .cell_stride = (int64_t)sample_bytes(*type) * channels};
        if (!complete_sides(options, bytes, &shape))
            continue;
        const int64_t row = shape.width * shape.cell_stride;
        shape.line_stride = options->pitch ? options->pitch : row;
        if (!fits(&shape, bytes) && !options->pitch && options->width && options->height &&
            options->role != ROLE_TERRAIN)
            shape.line_stride = (row + GPU_ROW_ALIGNMENT - 1) & -GPU_ROW_ALIGNMENT;
        if (fits(&shape, bytes))
            found[count++] = shape;
    }
    return count;
}

/* Whether the first 256 bytes after each row are zeros, as a new readback buffer's are. */
static bool padding_is_blank(const source *from, const layout *shape) {
    static const uint8_t zeros[GPU_ROW_ALIGNMENT];
    uint8_t padding[sizeof zeros];
    const int64_t row = shape->width * shape->cell_stride, gap = shape->line_stride - row;
    const size_t length = gap < (int64_t)sizeof zeros ? (size_t)gap : sizeof zeros;
    shoal_error ignored;
    for (int64_t y = 0; y < shape->height - 1; y++)
        if (!source_read_at(from, shape->start + y * shape->line_stride + row, padding, length,
                            &ignored) ||
            memcmp(padding, zeros, length) != 0)
            return false;
    return true;
}

/* Narrow rows pad to the same length whatever their type. Where there is a choice, a layout that
 * would take data for padding is no rival. */
static int32_t drop_false_padding(const source *from, layout *found, int32_t count) {
    int32_t kept = 0;
    for (int32_t i = 0; count > 1 && i < count; i++)
        if (!is_padded(&found[i]) || padding_is_blank(from, &found[i]))
            found[kept++] = found[i];
    return kept ? kept : count;
}

static void append_choices(const layout *found, int32_t count, shoal_error *error) {
    for (int32_t i = 0; i < count; i++) {
        const int64_t channels = found[i].cell_stride / sample_bytes(found[i].type);
        explain(error, "%s%s --type %s", error->message, i ? ", or" : "",
                sample_name(found[i].type));
        if (channels > 1)
            explain(error, "%s --channels %" PRId64, error->message, channels);
        explain(error, "%s (%dx%d)", error->message, found[i].width, found[i].height);
    }
}

static bool refuse_size(const source *from, shoal_error *error) {
    const read_options *options = from->options;
    const int64_t bytes = from->size - options->offset;
    if (!options->width || !options->height)
        return fail(error,
                    "it has no header, and its %" PRId64 " bytes fit no %s of up to %d a side; "
                    "give --width, --height and --type",
                    bytes, options->width || options->height ? "shape" : "square", SHOAL_MAX_SIDE);
    sample_type types[MOST_TYPES + 1];
    likely_types(from, types);
    const int64_t row = (int64_t)options->width * sample_bytes(types[0]) *
                        (options->channels ? options->channels : 1);
    if (options->pitch && options->pitch < row)
        return fail(error,
                    "--pitch is %" PRId64 ", but a row of %s is %" PRId64 " bytes; give it in "
                    "bytes (Unreal reports pixels)",
                    options->pitch, sample_name(types[0]), row);
    return fail(error,
                "it has no header, and its %" PRId64 " bytes do not fit %dx%d (packed %s is "
                "%" PRId64 "); check --width and --height, or give --type, --channels, --pitch or "
                "--offset",
                bytes, options->width, options->height, sample_name(types[0]),
                row * options->height);
}

static bool choose_layout(const source *from, layout *chosen, shoal_error *error) {
    const read_options *options = from->options;
    layout found[3 * MOST_FITS];
    const bool sized = options->width && options->height;
    int32_t count = list_fits(from, options->channels ? options->channels : 1, found), channel;
    /* One channel is the custom, unless the length or a later channel's name rules it out. */
    if (!options->channels && sized &&
        (count == 0 || (*options->channel && !choose_channel(options, 1, &channel, error)))) {
        count = list_fits(from, 2, found);
        count += list_fits(from, 4, found + count);
    }
    count = drop_false_padding(from, found, count);
    if (count == 0)
        return refuse_size(from, error);
    if (count > 1) {
        explain(error, "it has no header, and its %" PRId64 " bytes fit several layouts; give",
                from->size - options->offset);
        append_choices(found, count, error);
        return fail(error, "%s%s", error->message, sized ? "" : ", or --width and --height");
    }
    *chosen = found[0];
    const int32_t bytes = sample_bytes(chosen->type);
    if (!choose_channel(options, (int32_t)(chosen->cell_stride / bytes), &channel, error))
        return false;
    chosen->start += (int64_t)channel * bytes;
    return true;
}

/* How unlike a field of heights some rows are: sum / count runs from 0 to about 1/3. Flat stretches
 * look the same either way round, so they are not counted. */
typedef struct disorder {
    double sum, count;
} disorder;

/* For wide samples it is the share of absurd numbers. 16-bit ones come as codes, and it is the mean
 * step as a share of their range. */
static void add_disorder(sample_type type, float *row, int32_t width, disorder *total) {
    if (sample_bytes(type) > 2) {
        for (int32_t i = 0; i < width; i++) {
            total->sum += row[i] != 0 && !(fabsf(row[i]) > 1e-25f && fabsf(row[i]) < 1e20f);
            total->count += i > 0 && row[i] != row[i - 1];
        }
        return;
    }
    for (int32_t i = 0; type == SAMPLE_F16 && i < width; i++)
        row[i] -= row[i] >= 0x8000 ? 0x8000 : 0; /* the sign would leap at every zero crossing */
    const plane_summary held = plane_summarise(&(plane){.data = row, .width = width, .height = 1});
    double range = fmax(1, held.high - held.low);
    /* Waves pass through many exponents, but only swapped bytes fill them all. */
    if (type == SAMPLE_F16 && range > 0x1000)
        range = 0x8000;
    for (int32_t i = 1; i < width; i++) {
        total->sum += fabsf(row[i] - row[i - 1]) / range;
        total->count += row[i] != row[i - 1];
    }
}

/* Tries some rows both ways round. */
static bool check_byte_order(const source *from, const layout *stored, shoal_error *error) {
    const int32_t bytes = sample_bytes(stored->type);
    if (from->options->order || bytes == 1 || stored->width < 16)
        return true;
    const sample_type type = stored->type == SAMPLE_F16 ? SAMPLE_U16 : stored->type;
    const size_t span = (size_t)((stored->width - 1) * stored->cell_stride + bytes);
    uint8_t *samples = malloc(span);
    float *row = malloc((size_t)stored->width * sizeof *row);
    bool ok = (samples && row) || fail(error, "there is no memory to read it");
    disorder scores[2] = {0};
    for (int64_t y = 0; ok && y < stored->height; y += stored->height / 16 + 1) {
        ok = source_read_at(from, stored->start + y * stored->line_stride, samples, span, error);
        for (int32_t swapped = 0; ok && swapped < 2; swapped++) {
            convert_samples(type, samples, (size_t)stored->cell_stride, stored->width, row);
            add_disorder(stored->type, row, stored->width, &scores[swapped]);
            swap_bytes(samples, span / (size_t)bytes, bytes);
        }
    }
    free(row);
    free(samples);
    if (ok && scores[0].count >= 64 && scores[0].sum > 0.1 * scores[0].count &&
        scores[0].sum > 3 * scores[1].sum)
        return fail(error,
                    "it is noise as little-endian %s, but smooth with its bytes swapped; "
                    "give --byte-order big (Unity's \"Mac\"), or little if it is meant",
                    sample_name(stored->type));
    return ok;
}

bool read_raw(source *from, plane *into, shoal_error *error) {
    if (from->options->offset >= from->size)
        return fail(error, "--offset is past its %" PRId64 " bytes; give a smaller one",
                    from->size);
    layout stored;
    into->format = "raw";
    /* Unreal's y grows towards the bottom of its top view. */
    from->top_first = from->options->preset == PRESET_UNREAL;
    return choose_layout(from, &stored, error) && check_byte_order(from, &stored, error) &&
           read_layout(from, &stored, into, error);
}
