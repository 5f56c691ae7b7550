#include "core/system.h"

#include <stdint.h>
#include <stdlib.h>

#if defined(_WIN32)
#include <malloc.h>
#elif defined(__linux__)
#include <sys/mman.h>
#include <unistd.h>
#endif

void *shoal_system_allocate(size_t bytes, size_t alignment, void *user) {
    (void)user;
#if defined(_WIN32)
    return _aligned_malloc(bytes, alignment);
#else
    /* A sweep down the rows of a large grid touches more small pages than the TLB holds. */
    const size_t huge_page = (size_t)2 << 20;
    /* Clearing the rest of a last huge page costs less than faulting in its small ones. */
    const size_t spare = (huge_page - bytes % huge_page) % huge_page;
    if (spare <= bytes / 5 && bytes <= SIZE_MAX - spare)
        bytes += spare;
    void *memory;
    if (posix_memalign(&memory, bytes >= huge_page ? huge_page : alignment, bytes) != 0)
        return NULL;
#if defined(__linux__)
    if (bytes >= huge_page)
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
#endif
}

void shoal_system_release(void *memory, void *user) {
    (void)user;
#if defined(_WIN32)
    _aligned_free(memory);
#else
    free(memory);
#endif
}

size_t shoal_system_cache_bytes(void) {
#if defined(_SC_LEVEL2_CACHE_SIZE)
    const long bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
    if (bytes > 0)
        return (size_t)bytes;
#endif
    return (size_t)512 << 10; /* the least that recent desktop and phone cores have */
}

size_t shoal_system_fast_cache_bytes(void) {
#if defined(__x86_64__)
    /* AMD's level 3 feeds a core nearly as fast as its level 2, and Intel's at a third of that. */
    if (__builtin_cpu_is("amd"))
        return (size_t)8 << 20;
#endif
    return shoal_system_cache_bytes();
}
