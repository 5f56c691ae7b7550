/* Reads the largest mip of an uncompressed DirectDraw Surface, as RenderDoc and PIX save them. */
#include <inttypes.h>
#include <string.h>

#include "io/source.h"
#include "util/util.h"

/* Places in the file, counted in 32-bit words. The last five follow only the code "DX10". */
enum {
    WORD_HEIGHT = 3,
    WORD_WIDTH = 4,
    WORD_PIXEL_FLAGS = 20,
    WORD_FOUR_CC = 21,
    WORD_BIT_COUNT = 22,
    WORD_RED_MASK = 23,
    WORD_CAPS2 = 28,
    LEGACY_WORDS = 32,
    WORD_DXGI_FORMAT = 32,
    WORD_DIMENSION = 33,
    WORD_MISC_FLAGS = 34,
    WORD_ARRAY_SIZE = 35,
    DX10_WORDS = 37
};

enum {
    HAS_FOUR_CC = 0x4,
    CUBE_OR_VOLUME = 0x200 | 0x200000,
    DX10_CUBE = 0x4,
    DX10_VOLUME = 4
};

typedef struct texel_format {
    uint32_t dxgi, four_cc;       /* a four_cc of 0 is known by its bit count and red mask */
    uint32_t bit_count, red_mask; /* of those that have no four_cc */
    sample_type type;
    int32_t channels;
    bool blue_first;
} texel_format;

static const texel_format texel_formats[] = {
    {41, 114, 0, 0, SAMPLE_F32, 1, false},     {16, 115, 0, 0, SAMPLE_F32, 2, false},
    {2, 116, 0, 0, SAMPLE_F32, 4, false},      {54, 111, 0, 0, SAMPLE_F16, 1, false},
    {34, 112, 0, 0, SAMPLE_F16, 2, false},     {10, 113, 0, 0, SAMPLE_F16, 4, false},
    {6, 0, 0, 0, SAMPLE_F32, 3, false},        {40, 0, 0, 0, SAMPLE_F32, 1, false},
    {56, 0, 16, 0xFFFF, SAMPLE_U16, 1, false}, {35, 0, 32, 0xFFFF, SAMPLE_U16, 2, false},
    {11, 36, 0, 0, SAMPLE_U16, 4, false},      {61, 0, 8, 0xFF, SAMPLE_U8, 1, false},
    {49, 0, 16, 0xFF, SAMPLE_U8, 2, false},    {28, 0, 32, 0xFF, SAMPLE_U8, 4, false},
    {87, 0, 32, 0xFF0000, SAMPLE_U8, 4, true},
};

static bool matches(const texel_format *format, const uint32_t *words, bool dx10) {
    if (dx10)
        return format->dxgi == words[WORD_DXGI_FORMAT];
    if (words[WORD_PIXEL_FLAGS] & HAS_FOUR_CC)
        return format->four_cc && format->four_cc == words[WORD_FOUR_CC];
    return format->bit_count && format->bit_count == words[WORD_BIT_COUNT] &&
           format->red_mask == words[WORD_RED_MASK];
}

bool read_dds(source *from, plane *into, shoal_error *error) {
    uint32_t words[DX10_WORDS] = {0};
    if (!source_read_at(from, 0, words, LEGACY_WORDS * sizeof *words, error))
        return false;
    const bool dx10 =
        (words[WORD_PIXEL_FLAGS] & HAS_FOUR_CC) && memcmp(&words[WORD_FOUR_CC], "DX10", 4) == 0;
    if ((dx10 && !source_read_at(from, 0, words, sizeof words, error)) ||
        !check_sides(words[WORD_WIDTH], words[WORD_HEIGHT], error))
        return false;
    if ((words[WORD_CAPS2] & CUBE_OR_VOLUME) || (words[WORD_MISC_FLAGS] & DX10_CUBE) ||
        words[WORD_DIMENSION] == DX10_VOLUME || words[WORD_ARRAY_SIZE] > 1)
        return fail(error, "it is a texture array, cube or volume; save one slice");

    const texel_format *format = texel_formats, *past = texel_formats + COUNT(texel_formats);
    while (format < past && !matches(format, words, dx10))
        format++;
    if (format == past)
        return fail(error,
                    "its format (%s %" PRIu32 ") is compressed, packed or typeless; save it as "
                    "R32_FLOAT or R16_FLOAT, or as EXR",
                    dx10 ? "DXGI" : "code", words[dx10 ? WORD_DXGI_FORMAT : WORD_FOUR_CC]);
    int32_t channel;
    if (!choose_channel(from->options, format->channels, &channel, error))
        return false;
    if (format->blue_first && channel < 3)
        channel = 2 - channel;

    const int64_t bytes = sample_bytes(format->type);
    const layout stored = {
        .width = (int32_t)words[WORD_WIDTH],
        .height = (int32_t)words[WORD_HEIGHT],
        .type = format->type,
        .start = (dx10 ? DX10_WORDS : LEGACY_WORDS) * (int64_t)sizeof *words + channel * bytes,
        .cell_stride = bytes * format->channels,
        .line_stride = bytes * format->channels * words[WORD_WIDTH],
    };
    into->format = "DDS";
    from->top_first = true;
    return read_layout(from, &stored, into, error);
}
