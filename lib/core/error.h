/* Reporting a failure. */
#ifndef SHOAL_CORE_ERROR_H
#define SHOAL_CORE_ERROR_H

#include <shoal/core.h>

/* Words the message, if there is anywhere to put it. */
void shoal_explain(shoal_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Gives the status back, for `return shoal_fail(...)`. It is a macro so that static analysis can
 * see which status that is. A message names the bad value and the way out. */
#define shoal_fail(error, status, ...) (shoal_explain(error, __VA_ARGS__), status)

/* Returns from the calling function unless the call succeeds. */
#define SHOAL_TRY(call)                                                                            \
    do {                                                                                           \
        const shoal_status tried = (call);                                                         \
        if (tried != SHOAL_OK)                                                                     \
            return tried;                                                                          \
    } while (0)

/* Returns from the calling function, which has an `error`, if an argument is NULL. */
#define SHOAL_REQUIRE(pointer)                                                                     \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return shoal_fail(error, SHOAL_BAD_ARGUMENT, "%s is NULL; pass one", #pointer);        \
    } while (0)

/* Refuses a value outside low..high, and NaN. */
shoal_status shoal_check_range(const char *name, double value, double low, double high,
                               shoal_error *error);

/* Lays a caller's def, host or the like over a full one that holds the defaults. Each starts with
 * its own size as a uint32_t, and an older program's may be shorter. */
shoal_status shoal_read_sized(const char *name, const void *given, void *full, size_t full_size,
                              shoal_error *error);

/* The other way: writes as much of a full struct as the caller's has room for, and that size. */
void shoal_write_sized(const void *full, size_t full_size, void *given, size_t given_size);

#endif
