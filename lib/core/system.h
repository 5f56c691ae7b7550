/* The only calls that differ between operating systems. */
#ifndef SHOAL_CORE_SYSTEM_H
#define SHOAL_CORE_SYSTEM_H

#include <stddef.h>

void *shoal_system_allocate(size_t bytes, size_t alignment, void *user);
void shoal_system_release(void *memory, void *user);

/* The size of one core's level 2 cache. */
size_t shoal_system_cache_bytes(void);

/* How much one core can go over again and again at nearly the speed of that cache. */
size_t shoal_system_fast_cache_bytes(void);

#endif
