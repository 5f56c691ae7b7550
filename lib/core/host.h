/* The host, checked and completed, and the memory that comes from it. */
#ifndef SHOAL_CORE_HOST_H
#define SHOAL_CORE_HOST_H

#include <shoal/core.h>

/* Checks a caller's host, which may be NULL, and fills *host with a real instruction set and
 * allocator. Everything else in the library takes a host that came from here. */
shoal_status shoal_host_resolve(const shoal_host *given, shoal_host *host, shoal_error *error);

/* Uninitialised memory on a cache line; or NULL, with a message that says what it was for. */
void *shoal_allocate(const shoal_host *host, size_t count, size_t item_bytes, const char *purpose,
                     shoal_error *error);
void shoal_release(const shoal_host *host, void *memory); /* NULL is fine */

#endif
