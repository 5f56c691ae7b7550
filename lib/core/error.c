#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void shoal_explain(shoal_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

shoal_status shoal_check_range(const char *name, double value, double low, double high,
                               shoal_error *error) {
    if (value >= low && value <= high)
        return SHOAL_OK;
    return shoal_fail(error, SHOAL_BAD_ARGUMENT, "%s is %.9g; use a number from %g to %g", name,
                      value, low, high);
}

shoal_status shoal_read_sized(const char *name, const void *given, void *full, size_t full_size,
                              shoal_error *error) {
    if (!given)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "the %s is NULL; pass one", name);
    uint32_t size;
    memcpy(&size, given, sizeof size);
    if (size < sizeof size || size > full_size)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the %s gives its size as %u bytes, and this library's is %u; start from "
                          "its defaults function, and link a library as new as the headers",
                          name, (unsigned)size, (unsigned)full_size);
    memcpy((char *)full + sizeof size, (const char *)given + sizeof size, size - sizeof size);
    return SHOAL_OK;
}

void shoal_write_sized(const void *full, size_t full_size, void *given, size_t given_size) {
    const uint32_t size = (uint32_t)given_size;
    if (!given || given_size < sizeof size)
        return;
    memset(given, 0, given_size);
    memcpy(given, full, given_size < full_size ? given_size : full_size);
    memcpy(given, &size, sizeof size);
}
