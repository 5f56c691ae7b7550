/* Writes planes, stacks of frames and pictures. */
#include <inttypes.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

#include "io/sink.h"
#include "util/util.h"

typedef enum file_format {
    FILE_NPY,
    FILE_RAW,
    FILE_RAW_HALF,
    FILE_EXR,
    FILE_PNG
} file_format;

static bool find_format(const char *path, file_format *format, shoal_error *error) {
    static const struct {
        const char *extension;
        file_format format;
    } named[] = {{".npy", FILE_NPY}, {".raw", FILE_RAW}, {".r32", FILE_RAW},
                 {".f32", FILE_RAW}, {".bin", FILE_RAW}, {".f16", FILE_RAW_HALF},
                 {".exr", FILE_EXR}, {".png", FILE_PNG}};
    for (size_t i = 0; i < COUNT(named); i++) {
        *format = named[i].format;
        if (has_extension(path, named[i].extension))
            return ((*format != FILE_PNG || have_png(error)) &&
                    (*format != FILE_EXR || have_exr(error))) ||
                   fail(error, "%s: %s", path, error->message);
    }
    *format = FILE_NPY;
    return is_stream(path) ||
           fail(error, "%s: its name gives no format; end it in .npy, .exr, .png, .raw or .f16",
                path);
}

bool check_plane_format(const char *path, shoal_error *error) {
    file_format format;
    return find_format(path, &format, error);
}

static size_t format_bytes(shoal_format format) {
    return format == SHOAL_FLOAT16 ? 2 : 4;
}

void interleave_row(const layers *image, int32_t y, shoal_format format, void *to) {
    const ptrdiff_t bytes = (ptrdiff_t)format_bytes(format);
    for (int32_t i = 0; i < image->count; i++) {
        shoal_view row = image->views[i];
        row.data = (const char *)row.data + y * row.y_stride;
        row.height = 1;
        shoal_copy(
            row,
            (shoal_buffer){(char *)to + i * bytes, row.width, 1, bytes * image->count, 0, format},
            NULL);
    }
}

/* Whether the layers lie in memory just as they will in the file. */
static bool is_packed(const layers *image, shoal_format format) {
    const ptrdiff_t bytes = (ptrdiff_t)format_bytes(format), cell = bytes * image->count;
    for (int32_t i = 0; i < image->count; i++) {
        const shoal_view *view = &image->views[i];
        if (view->format != format || view->x_stride != cell ||
            view->y_stride != cell * image->width ||
            view->data != (const char *)image->views[0].data + i * bytes)
            return false;
    }
    return true;
}

static bool encode_samples(FILE *file, const layers *image, shoal_format format,
                           shoal_error *error) {
    const size_t row = format_bytes(format) * (size_t)image->count * (size_t)image->width;
    if (is_packed(image, format)) {
        fwrite(image->views[0].data, row, (size_t)image->height, file);
        return true;
    }
    /* Few enough rows to stay in cache, and enough to make a system call worth while. */
    const int32_t batch = (int32_t)((256 << 10) / row) + 1;
    char *rows = malloc(row * (size_t)batch);
    if (!rows)
        return fail(error, "there is no memory to write it");
    for (int32_t y = 0; y < image->height && !ferror(file);) {
        size_t count = 0;
        for (; count < (size_t)batch && y < image->height; count++)
            interleave_row(image, y++, format, rows + count * row);
        fwrite(rows, row, count, file);
    }
    free(rows);
    return true;
}

/* An axis of frames or channels is left out where it is 0. */
static void put_npy_header(FILE *file, int64_t frames, int32_t height, int32_t width,
                           int32_t channels) {
    char before[24] = "", after[16] = "", text[118];
    if (frames)
        snprintf(before, sizeof before, "%" PRId64 ", ", frames);
    if (channels)
        snprintf(after, sizeof after, ", %d", channels);
    snprintf(text, sizeof text, "{'descr': '<f4', 'fortran_order': False, 'shape': (%s%d, %d%s), }",
             before, height, width, after);
    /* Version 1.0, then the length of the text: 118, which puts the samples at byte 128. */
    fwrite("\x93NUMPY\x01\x00\x76\x00", 1, 10, file);
    fprintf(file, "%-117s\n", text);
}

static bool encode(FILE *file, file_format format, const layers *image, value_range *range,
                   shoal_error *error) {
    if (format == FILE_PNG)
        return encode_png(file, image, range, error);
    if (format == FILE_EXR)
        return encode_exr(file, image, error);
    if (format == FILE_NPY)
        put_npy_header(file, 0, image->height, image->width, image->count > 1 ? image->count : 0);
    return encode_samples(file, image, format == FILE_RAW_HALF ? SHOAL_FLOAT16 : SHOAL_FLOAT32,
                          error);
}

static bool check_layers(const layers *image, shoal_error *error) {
    bool valid = image->count >= 1 && image->count <= 4 && image->width >= 1 &&
                 image->height >= 1 && image->width <= SHOAL_MAX_SIDE &&
                 image->height <= SHOAL_MAX_SIDE;
    for (int32_t i = 0; valid && i < image->count; i++)
        valid = image->views[i].data && image->views[i].width == image->width &&
                image->views[i].height == image->height;
    return valid ||
           fail(error, "it needs one to four planes, each %dx%d", image->width, image->height);
}

/* Gives up on a file, and puts its path in front of the error. */
static bool abandon(output *out, shoal_error *error) {
    explain(error, "%s: %s", out->path, error->message);
    output_abandon(out);
    return false;
}

bool write_channels(const char *path, const shoal_view *channels, int32_t count, value_range *range,
                    shoal_error *error) {
    const layers image = {channels, count, channels->width, channels->height};
    value_range unwanted;
    file_format format;
    output out;
    if (!find_format(path, &format, error) || !output_open(&out, path, error))
        return false;
    if (!check_layers(&image, error) ||
        !encode(out.file, format, &image, range ? range : &unwanted, error))
        return abandon(&out, error);
    return output_commit(&out, error);
}

bool write_plane(const char *path, shoal_view view, shoal_error *error) {
    return write_channels(path, &view, 1, NULL, error);
}

bool stack_open(frame_stack *stack, const char *path, int64_t frames, int32_t width, int32_t height,
                shoal_error *error) {
    *stack = (frame_stack){.width = width, .height = height};
    if (frames < 1)
        return fail(error, "%s: there are no frames to put in it", path);
    if (!has_extension(path, ".npy") && !is_stream(path))
        return fail(error, "%s: only NumPy's format holds many frames; end the name in .npy", path);
    if (!output_open(&stack->out, path, error))
        return false;
    put_npy_header(stack->out.file, frames, height, width, 0);
    return true;
}

bool stack_add(frame_stack *stack, shoal_view frame, shoal_error *error) {
    const layers image = {&frame, 1, stack->width, stack->height};
    if (!check_layers(&image, error) ||
        !encode_samples(stack->out.file, &image, SHOAL_FLOAT32, error))
        return abandon(&stack->out, error);
    /* A full disk ends a long run now; committing a failed file words the error and removes it. */
    return !ferror(stack->out.file) || output_commit(&stack->out, error);
}

static void put_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

bool write_picture(const char *path, const uint8_t *rgb, int32_t width, int32_t height,
                   shoal_error *error) {
    output out;
    if (!output_open(&out, path, error))
        return false;
    /* Paeth's filter and a short search: a quarter less time, for files a twentieth larger. */
    stbi_write_force_png_filter = 4;
    stbi_write_png_compression_level = 5;
    if (stbi_write_png_to_func(put_bytes, out.file, width, height, 3, rgb, 3 * width))
        return output_commit(&out, error);
    explain(error, "there is no memory for a %dx%d picture; make a smaller one", width, height);
    return abandon(&out, error);
}
