/* PNG as data, through libpng: the stored codes, with no gamma or colour profile applied. */
#include "io/sink.h"
#include "io/source.h"
#include "util/util.h"

#if HAVE_LIBPNG

#include <inttypes.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "io/scanner.h"

/* The text chunk that holds what the lowest and highest codes stand for. */
#define RANGE_KEY "shoal:range"

enum {
    DEFLATE_BEST_RATIO = 1032
};

bool have_png(shoal_error *error) {
    (void)error;
    return true;
}

static void on_error(png_structp png, png_const_charp message) {
    explain(png_get_error_ptr(png), "it is damaged or cut short (%s); export it again", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

/* ---- Reading ---- */

typedef struct pixels {
    uint8_t *bytes; /* packed, in the host's byte order */
    int32_t width, height, channels, sample_bytes;
} pixels;

static void find_range(png_structp png, png_infop info, value_range *range) {
    png_textp texts;
    for (int32_t i = png_get_text(png, info, &texts, NULL); i-- > 0;) {
        decimal low, high;
        const char *at =
            strcmp(texts[i].key, RANGE_KEY) == 0 ? parse_decimal(texts[i].text, false, &low) : NULL;
        if (at && *at == ' ' && parse_decimal(at + 1, false, &high))
            *range = (value_range){decimal_to_double(&low), decimal_to_double(&high)};
    }
}

/* libpng leaves this by longjmp when it fails. */
static bool unpack(source *from, png_structp png, png_infop info, pixels *image,
                   shoal_error *error) {
    rewind(from->file);
    png_init_io(png, from->file);
    png_set_user_limits(png, INT32_MAX, INT32_MAX); /* ours has a better message */
    png_read_info(png, info);
    image->width = (int32_t)png_get_image_width(png, info);
    image->height = (int32_t)png_get_image_height(png, info);
    if (!check_sides(image->width, image->height, error))
        return false;
    if ((int64_t)png_get_rowbytes(png, info) * image->height > from->size * DEFLATE_BEST_RATIO)
        return fail(error,
                    "it is cut short: %" PRId64 " bytes cannot hold %dx%d; copy or export it again",
                    from->size, image->width, image->height);
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE || png_get_bit_depth(png, info) < 8)
        png_set_expand(png);
    else if (png_get_valid(png, info, PNG_INFO_tRNS) && png_get_channels(png, info) == 1) {
        png_color_16p clear; /* GDAL keeps its no-data code here */
        png_get_tRNS(png, info, NULL, NULL, &clear);
        from->nodata = from->options->role == ROLE_TEXTURE ? NAN : (double)clear->gray;
    }
    png_set_swap(png);
    const int32_t passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    image->channels = png_get_channels(png, info);
    image->sample_bytes = png_get_bit_depth(png, info) / 8;
    const size_t row = png_get_rowbytes(png, info);
    image->bytes = allocate_large(row * (size_t)image->height);
    if (!image->bytes)
        return fail(error, "there is no memory to read it");
    for (int32_t pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < (size_t)image->height; y++)
            png_read_row(png, image->bytes + y * row, NULL);
    png_read_end(png, info);
    find_range(png, info, &from->range);
    return true;
}

static bool try_unpack(source *from, png_structp png, png_infop info, pixels *image,
                       shoal_error *error) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    return unpack(from, png, info, image, error);
}

/* Paint programs save grey as RGB or with alpha. Then the channels agree and the alpha is flat. */
static bool is_plain_grey(const pixels *image) {
    const size_t size = (size_t)image->sample_bytes, cell = size * (size_t)image->channels;
    const size_t total = cell * (size_t)image->width * (size_t)image->height, alpha = cell - size;
    for (const uint8_t *at = image->bytes; at < image->bytes + total; at += cell)
        if ((image->channels >= 3 && memcmp(at, at + size, 2 * size) != 0) ||
            (image->channels % 2 == 0 && memcmp(at + alpha, image->bytes + alpha, size) != 0))
            return false;
    return true;
}

static bool pick_channel(const source *from, const pixels *image, int32_t *channel,
                         shoal_error *error) {
    const char *name = from->options->channel;
    if (*name) {
        if (image->channels != 2 || (*name | 0x20) != 'a' || name[1])
            return choose_channel(from->options, image->channels, channel, error);
        *channel = 1;
        return true;
    }
    *channel = 0;
    if (image->channels == 1 || is_plain_grey(image))
        return true;
    return fail(error,
                "it is a picture with colour or transparency, not one plane of numbers; %s, "
                "or pick one channel with --channel r, g, b or a",
                from->options->role == ROLE_FRAME ? "save the texture as EXR, DDS or raw floats"
                                                  : "export it as 16-bit grey");
}

bool read_png(source *from, plane *into, shoal_error *error) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    pixels image = {0};
    int32_t channel;
    const bool ok = (info || fail(error, "there is no memory to read it")) &&
                    try_unpack(from, png, info, &image, error) &&
                    pick_channel(from, &image, &channel, error) &&
                    plane_reserve(into, image.width, image.height, error);
    png_destroy_read_struct(&png, &info, NULL);
    into->format = "PNG";
    into->stored = image.sample_bytes == 2 ? SAMPLE_U16 : SAMPLE_U8;
    from->top_first = true;
    const int64_t size = image.sample_bytes, cell = size * image.channels;
    for (int64_t y = 0; ok && y < image.height; y++)
        convert_samples(into->stored, image.bytes + y * image.width * cell + channel * size,
                        (size_t)cell, image.width, plane_row(into, y));
    free(image.bytes);
    return ok;
}

/* ---- Writing ---- */

static bool measure(const layers *image, plane *row, value_range *range, shoal_error *error) {
    *range = (value_range){INFINITY, -INFINITY};
    for (int32_t y = 0; y < image->height; y++) {
        interleave_row(image, y, SHOAL_FLOAT32, row->data);
        const plane_summary held = plane_summarise(row);
        if (held.not_finite)
            return fail(error, "a PNG cannot hold the infinity or NaN in row %d; use .npy or .exr",
                        y);
        *range = (value_range){fmin(range->low, held.low), fmax(range->high, held.high)};
    }
    return true;
}

/* libpng would stop at a failed write, and lose its cause. */
static void put_bytes(png_structp png, png_bytep bytes, size_t size) {
    fwrite(bytes, 1, size, png_get_io_ptr(png));
}

/* PNG has no red-green type, so two layers get an empty blue. */
static void pack(png_structp png, png_infop info, const layers *image, value_range range,
                 float *row, uint16_t *codes) {
    static const int kinds[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGBA};
    char key[] = RANGE_KEY, words[64];
    snprintf(words, sizeof words, "%.17g %.17g", range.low, range.high);
    png_set_IHDR(png, info, (uint32_t)image->width, (uint32_t)image->height, 16,
                 kinds[image->count - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_text(png, info,
                 &(png_text){.compression = PNG_TEXT_COMPRESSION_NONE, .key = key, .text = words},
                 1);
    /* Low bytes are close to noise, so searching harder gains little and takes far longer. */
    png_set_compression_level(png, 1);
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_write_info(png, info);
    png_set_swap(png);
    const int32_t count = image->count, channels = count == 2 ? 3 : count;
    const double gain = range.high > range.low ? UINT16_MAX / (range.high - range.low) : 0;
    for (int32_t y = image->height; y-- > 0;) {
        interleave_row(image, y, SHOAL_FLOAT32, row);
        for (int32_t i = 0; i < count; i++)
            for (int32_t x = 0; x < image->width; x++)
                codes[x * channels + i] =
                    (uint16_t)floor((row[x * count + i] - range.low) * gain + 0.5);
        png_write_row(png, (png_bytep)codes);
    }
    png_write_end(png, NULL);
}

static bool try_pack(png_structp png, png_infop info, const layers *image, value_range range,
                     float *row, uint16_t *codes) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    pack(png, info, image, range, row, codes);
    return true;
}

bool encode_png(FILE *file, const layers *image, value_range *range, shoal_error *error) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    uint16_t *codes = calloc((size_t)image->width * 4, sizeof *codes);
    plane row = {0};
    bool ok = ((info && codes) || fail(error, "there is no memory to write it")) &&
              plane_create(&row, image->width, image->count, error) &&
              measure(image, &row, range, error);
    if (ok) {
        png_set_write_fn(png, file, put_bytes, NULL);
        ok = try_pack(png, info, image, *range, row.data, codes) ||
             fail(error, "there is no memory to write it");
    }
    png_destroy_write_struct(&png, &info);
    plane_free(&row);
    free(codes);
    return ok;
}

#else

bool have_png(shoal_error *error) {
    return fail(error, "PNG data needs libpng, which this build lacks; install it (Debian: "
                       "libpng-dev) and configure again, or use .npy or raw");
}

bool read_png(source *from, plane *into, shoal_error *error) {
    (void)from, (void)into;
    return have_png(error);
}

bool encode_png(FILE *file, const layers *image, value_range *range, shoal_error *error) {
    (void)file, (void)image, (void)range;
    return have_png(error);
}

#endif
