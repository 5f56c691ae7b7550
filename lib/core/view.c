#include "core/view.h"

#include "core/error.h"
#include "core/float_mode.h"
#include "core/half.h"

shoal_view shoal_view_of(const float *data, int32_t width, int32_t height) {
    const ptrdiff_t cell = sizeof *data;
    return (shoal_view){data, width, height, cell, cell * width, SHOAL_FLOAT32};
}

shoal_buffer shoal_buffer_of(float *data, int32_t width, int32_t height) {
    const ptrdiff_t cell = sizeof *data;
    return (shoal_buffer){data, width, height, cell, cell * width, SHOAL_FLOAT32};
}

shoal_view shoal_view_constant(const float *value, int32_t width, int32_t height) {
    return (shoal_view){value, width, height, 0, 0, SHOAL_FLOAT32};
}

shoal_status shoal_view_check(const char *name, shoal_view view, int32_t width, int32_t height,
                              shoal_error *error) {
    if (!view.data)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "%s has no data; give it a plane", name);
    if (view.format != SHOAL_FLOAT32 && view.format != SHOAL_FLOAT16)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "%s has format %d; use SHOAL_FLOAT32 or SHOAL_FLOAT16", name,
                          (int)view.format);
    if (shoal_lesser(view.width, view.height) < 1 ||
        shoal_greater(view.width, view.height) > SHOAL_MAX_SIDE)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "%s is %dx%d; each side must be 1 to %d", name,
                          view.width, view.height, SHOAL_MAX_SIDE);
    if (width && (view.width != width || view.height != height))
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "%s is %dx%d, not %dx%d; give every plane the same size", name,
                          view.width, view.height, width, height);
    return SHOAL_OK;
}

shoal_status shoal_buffer_check(const char *name, shoal_buffer buffer, int32_t width,
                                int32_t height, shoal_error *error) {
    const shoal_view view = {buffer.data,     buffer.width,    buffer.height,
                             buffer.x_stride, buffer.y_stride, buffer.format};
    SHOAL_TRY(shoal_view_check(name, view, width, height, error));
    if ((buffer.width > 1 && !buffer.x_stride) || (buffer.height > 1 && !buffer.y_stride))
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "%s has a stride of 0; give the bytes between its cells and rows", name);
    return SHOAL_OK;
}

shoal_status shoal_view_check_values(const char *name, shoal_view view, float low, float high,
                                     shoal_error *error) {
    const int32_t rows = view.y_stride ? view.height : 1;
    float run[SHOAL_RUN];
    for (int32_t y = 0; y < rows; y++) {
        for (int32_t x = 0; x < view.width; x += SHOAL_RUN) {
            const int32_t count = shoal_lesser(SHOAL_RUN, view.width - x);
            shoal_view_read(view, x, y, count, run);
            int32_t good = 0;
            for (int32_t i = 0; i < count; i++)
                good += (run[i] >= low) & (run[i] <= high);
            for (int32_t i = 0; good < count && i < count; i++)
                if (!(run[i] >= low && run[i] <= high))
                    return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                                      "%s is %.9g at cell (%d, %d); use numbers from %g to %g",
                                      name, (double)run[i], x + i, y, (double)low, (double)high);
        }
    }
    return SHOAL_OK;
}

shoal_view shoal_view_crop(shoal_view view, int32_t x, int32_t y, int32_t width, int32_t height) {
    if (view.data)
        view.data = (const char *)view.data + x * view.x_stride + y * view.y_stride;
    view.width = width;
    view.height = height;
    return view;
}

static inline void read_halves(const char *from, ptrdiff_t stride, int32_t count, float *to) {
    for (int32_t i = 0; i < count; i++) {
        uint16_t half;
        memcpy(&half, from + i * stride, sizeof half);
        to[i] = shoal_half_to_float(half);
    }
}

void shoal_view_read(shoal_view view, int32_t x, int32_t y, int32_t count, float *to) {
    const char *from = (const char *)view.data + x * view.x_stride + y * view.y_stride;
    if (view.format == SHOAL_FLOAT16 && view.x_stride == sizeof(uint16_t)) {
        read_halves(from, sizeof(uint16_t), count, to); /* apart, so that it vectorises */
    } else if (view.format == SHOAL_FLOAT16) {
        read_halves(from, view.x_stride, count, to);
    } else if (view.x_stride == sizeof *to) {
        memcpy(to, from, (size_t)count * sizeof *to);
    } else {
        for (int32_t i = 0; i < count; i++)
            memcpy(&to[i], from + i * view.x_stride, sizeof *to);
    }
}

/* In two loops, because the first vectorises whatever the stride. */
static void write_halves(const float *from, int32_t count, char *to, ptrdiff_t stride) {
    uint16_t halves[SHOAL_RUN];
    for (int32_t i = 0; i < count; i++)
        halves[i] = shoal_float_to_half(from[i]);
    if (stride == sizeof *halves)
        memcpy(to, halves, (size_t)count * sizeof *halves);
    else
        for (int32_t i = 0; i < count; i++)
            memcpy(to + i * stride, &halves[i], sizeof *halves);
}

void shoal_buffer_write(shoal_buffer buffer, int32_t x, int32_t y, int32_t count,
                        const float *from) {
    char *to = (char *)buffer.data + x * buffer.x_stride + y * buffer.y_stride;
    if (buffer.format == SHOAL_FLOAT16) {
        for (int32_t at = 0; at < count; at += SHOAL_RUN)
            write_halves(from + at, shoal_lesser(SHOAL_RUN, count - at), to + at * buffer.x_stride,
                         buffer.x_stride);
    } else if (buffer.x_stride == sizeof *from) {
        memcpy(to, from, (size_t)count * sizeof *from);
    } else {
        for (int32_t i = 0; i < count; i++)
            memcpy(to + i * buffer.x_stride, &from[i], sizeof *from);
    }
}

static SHOAL_NOINLINE shoal_status copy(shoal_view from, shoal_buffer to, shoal_error *error) {
    SHOAL_TRY(shoal_view_check("the plane to copy", from, 0, 0, error));
    SHOAL_TRY(shoal_buffer_check("the buffer", to, from.width, from.height, error));
    float run[SHOAL_RUN];
    for (int32_t y = 0; y < from.height; y++) {
        for (int32_t x = 0; x < from.width; x += SHOAL_RUN) {
            const int32_t count = shoal_lesser(SHOAL_RUN, from.width - x);
            shoal_view_read(from, x, y, count, run);
            shoal_buffer_write(to, x, y, count, run);
        }
    }
    return SHOAL_OK;
}

shoal_status shoal_copy(shoal_view from, shoal_buffer to, shoal_error *error) {
    SHOAL_RETURN_IN_DEFAULT_MODE(copy(from, to, error));
}
