/* Reads NumPy's .npy: a Python dictionary of the type, order and shape, then the samples. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/source.h"
#include "util/util.h"

enum {
    AXIS_FRAME,
    AXIS_ROW,
    AXIS_COLUMN,
    AXIS_CHANNEL,
    AXES
};

typedef struct npy_header {
    sample_type type;
    bool big_endian, fortran;
    int64_t shape[AXES], start;
} npy_header;

static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \t\r\n");
}

/* What follows "'key':", or "" if it is not there. */
static const char *value_of(const char *text, const char *key) {
    const char *at = strstr(text, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? skip_spaces(at + 1) : "";
}

static bool parse_type(const char *at, npy_header *header, shoal_error *error) {
    static const char codes[][3] = {
        [SAMPLE_U8] = "u1",   [SAMPLE_I8] = "i1",  [SAMPLE_U16] = "u2", [SAMPLE_I16] = "i2",
        [SAMPLE_U32] = "u4",  [SAMPLE_I32] = "i4", [SAMPLE_U64] = "u8", [SAMPLE_I64] = "i8",
        [SAMPLE_BOOL] = "b1", [SAMPLE_F16] = "f2", [SAMPLE_F32] = "f4", [SAMPLE_F64] = "f8"};
    if (*at == '\'' || *at == '"') {
        const char *code = at + 1 + strspn(at + 1, "<>|=");
        header->big_endian = at[1] == '>';
        for (header->type = SAMPLE_U8; header->type <= SAMPLE_F64; header->type++)
            if (strncmp(code, codes[header->type], 2) == 0 && code[2] == *at)
                return true;
    }
    return fail(error, "its type is not a plain real number; save array.astype('float32')");
}

/* Three axes are a stack of frames, unless the last is short enough to be channels. */
static bool is_stack(const int64_t *sides, const read_options *options) {
    return sides[2] > 4 || (sides[1] == options->height && sides[2] == options->width &&
                            !(sides[0] == options->height && sides[1] == options->width));
}

static bool parse_shape(const char *at, const read_options *options, int64_t *shape,
                        shoal_error *error) {
    if (*at != '(')
        return fail(error, "its header has no shape; save it again with numpy.save");
    int64_t sides[AXES];
    int32_t count = 0;
    for (at = skip_spaces(at + 1); count < AXES && isdigit((unsigned char)*at); count++) {
        char *end;
        sides[count] = strtoll(at, &end, 10);
        at = end + strspn(end, "L, ");
    }
    if (*at != ')' || count < 2)
        return fail(error, "its shape is not (height, width), (height, width, channels) or "
                           "(frames, height, width); reshape it");
    const int32_t first = count == AXES || (count == 3 && is_stack(sides, options)) ? 0 : 1;
    for (int32_t axis = 0; axis < AXES; axis++)
        shape[axis] = axis >= first && axis - first < count ? sides[axis - first] : 1;
    if (shape[AXIS_FRAME] < 1)
        return fail(error, "it is a stack of no frames; save it again");
    if (shape[AXIS_CHANNEL] < 1 || shape[AXIS_CHANNEL] > 4)
        return fail(error, "it has %" PRId64 " channels; save 1 to 4", shape[AXIS_CHANNEL]);
    return check_sides(shape[AXIS_COLUMN], shape[AXIS_ROW], error);
}

static bool check_length(const source *from, const npy_header *header, shoal_error *error) {
    double claimed = sample_bytes(header->type);
    for (int32_t axis = 0; axis < AXES; axis++)
        claimed *= (double)header->shape[axis];
    const int64_t held = from->size - header->start;
    if (claimed > (double)held)
        return fail(error,
                    "it is cut short: its header claims %.0f bytes of data and it has %" PRId64
                    "; copy or save it again",
                    claimed, held);
    /* Calling numpy.save again on one open file appends, and the rest would be lost silently. */
    if (claimed < (double)held)
        return fail(
            error,
            "it has %.0f bytes after its array; save one array, using numpy.stack for frames",
            (double)held - claimed);
    return true;
}

static bool read_header(const source *from, npy_header *header, shoal_error *error) {
    uint8_t lead[12];
    if (!source_read_at(from, 0, lead, sizeof lead, error))
        return false;
    if (lead[6] < 1 || lead[6] > 3)
        return fail(error, "it is .npy version %d; save version 1, 2 or 3", lead[6]);
    const size_t length_bytes = lead[6] == 1 ? 2 : 4;
    uint32_t length = 0;
    memcpy(&length, lead + 8, length_bytes);
    char text[10000]; /* NumPy's own limit */
    if (length >= sizeof text)
        return fail(error, "its header claims %" PRIu32 " bytes; save it again", length);
    if (!source_read_at(from, (int64_t)(8 + length_bytes), text, length, error))
        return false;
    text[length] = 0;
    header->start = (int64_t)(8 + length_bytes + length);
    const char *order = value_of(text, "fortran_order");
    header->fortran = strncmp(order, "True", 4) == 0;
    if (!header->fortran && strncmp(order, "False", 5) != 0)
        return fail(error, "its header has no fortran_order; save it again with numpy.save");
    return parse_type(value_of(text, "descr"), header, error) &&
           parse_shape(value_of(text, "shape"), from->options, header->shape, error) &&
           check_length(from, header, error);
}

bool npy_count_frames(source *from, int64_t *frames, shoal_error *error) {
    npy_header header;
    if (!read_header(from, &header, error))
        return false;
    *frames = header.shape[AXIS_FRAME];
    return true;
}

static bool choose_frame(const read_options *options, int64_t frames, int64_t *chosen,
                         shoal_error *error) {
    *chosen = options->frame < 0 ? frames + options->frame : options->frame;
    if ((frames == 1 || options->has_frame) && *chosen >= 0 && *chosen < frames)
        return true;
    return fail(error,
                "it holds %" PRId64 " frames; pick one with --frame 0 to %" PRId64
                ", or -1 for the last",
                frames, frames - 1);
}

bool read_npy(source *from, plane *into, shoal_error *error) {
    npy_header header;
    int64_t frame;
    int32_t channel;
    if (!read_header(from, &header, error) ||
        !choose_frame(from->options, header.shape[AXIS_FRAME], &frame, error) ||
        !choose_channel(from->options, (int32_t)header.shape[AXIS_CHANNEL], &channel, error))
        return false;
    int64_t strides[AXES], stride = sample_bytes(header.type);
    for (int32_t i = 0; i < AXES; i++) {
        const int32_t axis = header.fortran ? i : AXES - 1 - i;
        strides[axis] = stride;
        stride *= header.shape[axis];
    }
    const layout stored = {
        .width = (int32_t)header.shape[AXIS_COLUMN],
        .height = (int32_t)header.shape[AXIS_ROW],
        .type = header.type,
        .big_endian = header.big_endian,
        .by_columns = header.fortran,
        .start = header.start + frame * strides[AXIS_FRAME] + channel * strides[AXIS_CHANNEL],
        .cell_stride = strides[header.fortran ? AXIS_ROW : AXIS_COLUMN],
        .line_stride = strides[header.fortran ? AXIS_COLUMN : AXIS_ROW],
    };
    into->format = "npy";
    into->frames = header.shape[AXIS_FRAME];
    return read_layout(from, &stored, into, error);
}
