#include "core/hash.h"

#include <string.h>

#include "core/view.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "shoal's hashes and snapshots are little-endian, and so must the machine be."
#endif

enum {
    CHAINS = 4 /* independent, so that their multiplies overlap */
};

/* One-to-one in each argument, so damage within one word always changes the hash. The multiplier is
 * 2^64 over the golden ratio. */
static uint64_t mix(uint64_t state, uint64_t word) {
    const uint64_t product = (state ^ word) * 0x9E3779B97F4A7C15u;
    return product ^ (product >> 29);
}

static void mix_block(uint64_t chains[CHAINS], const char *block) {
    for (size_t i = 0; i < CHAINS; i++) {
        uint64_t word;
        memcpy(&word, block + i * sizeof word, sizeof word);
        chains[i] = mix(chains[i], word);
    }
}

uint64_t shoal_hash_bytes(uint64_t start, const void *data, size_t bytes) {
    uint64_t chains[CHAINS] = {1, 2, 3, 4};
    char tail[sizeof chains] = {0};
    const size_t whole = bytes - bytes % sizeof tail;
    for (size_t at = 0; at < whole; at += sizeof tail)
        mix_block(chains, (const char *)data + at);
    memcpy(tail, (const char *)data + whole, bytes - whole);
    mix_block(chains, tail);
    uint64_t hash = mix(start, bytes);
    for (size_t i = 0; i < CHAINS; i++)
        hash = mix(hash, chains[i]);
    return mix(hash, 0);
}

uint64_t shoal_hash(shoal_view view) {
    if (shoal_view_check("", view, 0, 0, NULL) != SHOAL_OK)
        return 0;
    enum {
        CELLS = 512
    };
    uint64_t hash = mix(mix(0, (uint64_t)view.width), (uint64_t)view.height);
    float run[CELLS];
    for (int32_t y = 0; y < view.height; y++) {
        for (int32_t x = 0; x < view.width; x += CELLS) {
            const int32_t count = shoal_lesser(CELLS, view.width - x);
            shoal_view_read(view, x, y, count, run);
            hash = shoal_hash_bytes(hash, run, (size_t)count * sizeof *run);
        }
    }
    return hash;
}
