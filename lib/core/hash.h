/* The hash behind shoal_hash and snapshot checksums. Stored data depends on it: never change it. */
#ifndef SHOAL_CORE_HASH_H
#define SHOAL_CORE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Chains: pass the last result as the start of the next. */
uint64_t shoal_hash_bytes(uint64_t start, const void *data, size_t bytes);

#endif
