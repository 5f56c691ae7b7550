/* Reading views and writing buffers, a run of cells at a time. */
#ifndef SHOAL_CORE_VIEW_H
#define SHOAL_CORE_VIEW_H

#include <shoal/core.h>

/* A run short enough for a buffer on the stack. */
#define SHOAL_RUN 512

static inline int32_t shoal_lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t shoal_greater(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* Refuses a view with no data, a bad format or a size past the limits; and, unless width is 0, any
 * size but width x height. */
shoal_status shoal_view_check(const char *name, shoal_view view, int32_t width, int32_t height,
                              shoal_error *error);
shoal_status shoal_buffer_check(const char *name, shoal_buffer buffer, int32_t width,
                                int32_t height, shoal_error *error);

/* Refuses a valid view that holds NaN or a value outside low..high, and says where. */
shoal_status shoal_view_check_values(const char *name, shoal_view view, float low, float high,
                                     shoal_error *error);

/* A rectangle of a view. A view with no data stays so. */
shoal_view shoal_view_crop(shoal_view view, int32_t x, int32_t y, int32_t width, int32_t height);

/* count cells of row y, from x on. Writing halves needs the default floating-point mode. */
void shoal_view_read(shoal_view view, int32_t x, int32_t y, int32_t count, float *to);
void shoal_buffer_write(shoal_buffer buffer, int32_t x, int32_t y, int32_t count,
                        const float *from);

#endif
