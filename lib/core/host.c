#include "core/host.h"

#include "core/error.h"
#include "core/isa.h"
#include "core/system.h"

enum {
    CACHE_LINE = 64
};

const char *shoal_version(void) {
    return PACKAGE_VERSION;
}

int32_t shoal_numerics_version(void) {
    return 1;
}

void shoal_host_defaults(shoal_host *host, size_t size) {
    const shoal_host defaults = {.isa = SHOAL_ISA_AUTO, .threads = 1};
    shoal_write_sized(&defaults, sizeof defaults, host, size);
}

shoal_status shoal_host_resolve(const shoal_host *given, shoal_host *host, shoal_error *error) {
    shoal_host_defaults(host, sizeof *host);
    if (given)
        SHOAL_TRY(shoal_read_sized("host", given, host, sizeof *host, error));
    SHOAL_TRY(shoal_check_range("threads", host->threads, 1, SHOAL_MAX_THREADS, error));
    SHOAL_TRY(shoal_check_range("tile_width", host->tile_width, 0, SHOAL_MAX_SIDE, error));
    SHOAL_TRY(shoal_check_range("tile_steps", host->tile_steps, 0, SHOAL_MAX_SIDE, error));
    if (!host->allocate != !host->release)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the host has only one of allocate and release; set both or neither");
    if (!host->allocate) {
        host->allocate = shoal_system_allocate;
        host->release = shoal_system_release;
    }
    if (host->isa == SHOAL_ISA_AUTO)
        host->isa = shoal_isa_best();
    return shoal_isa_check(host->isa, error);
}

void *shoal_allocate(const shoal_host *host, size_t count, size_t item_bytes, const char *purpose,
                     shoal_error *error) {
    size_t bytes;
    void *memory = NULL;
    if (!__builtin_mul_overflow(count, item_bytes, &bytes))
        memory = host->allocate(bytes ? bytes : 1, CACHE_LINE, host->user);
    if (!memory)
        shoal_explain(error, "no memory for %s (%.1f MiB); free some, or use a smaller grid",
                      purpose, (double)count * (double)item_bytes / (1 << 20));
    return memory;
}

void shoal_release(const shoal_host *host, void *memory) {
    if (memory)
        host->release(memory, host->user);
}
