/* Choosing between the builds of a kernel.
 *
 * A kernel file defines `const some_table SHOAL_PER_ISA(name) = {...}`. An ordinary file then
 * writes SHOAL_DISPATCH(some_table, name), which defines `name_for(isa)` for any available isa. */
#ifndef SHOAL_CORE_ISA_H
#define SHOAL_CORE_ISA_H

#include <shoal/core.h>

#if defined(__x86_64__)
#define SHOAL_EACH_ISA(DO, type, name)                                                             \
    DO(type, name, scalar, SCALAR)                                                                 \
    DO(type, name, sse2, SSE2) DO(type, name, avx2, AVX2) DO(type, name, avx512, AVX512)
#elif defined(__aarch64__)
#define SHOAL_EACH_ISA(DO, type, name) DO(type, name, scalar, SCALAR) DO(type, name, neon, NEON)
#elif defined(__wasm__)
#define SHOAL_EACH_ISA(DO, type, name) DO(type, name, scalar, SCALAR) DO(type, name, wasm, WASM)
#else
#define SHOAL_EACH_ISA(DO, type, name) DO(type, name, scalar, SCALAR)
#endif

#define SHOAL_DECLARE_TABLE(type, name, isa, ISA) extern const type name##_##isa;
#define SHOAL_LIST_TABLE(type, name, isa, ISA) [SHOAL_ISA_##ISA] = &name##_##isa,
#define SHOAL_DISPATCH(type, name)                                                                 \
    SHOAL_EACH_ISA(SHOAL_DECLARE_TABLE, type, name)                                                \
    static inline const type *name##_for(shoal_isa isa) {                                          \
        static const type *const tables[SHOAL_ISA_COUNT] = {                                       \
            SHOAL_EACH_ISA(SHOAL_LIST_TABLE, type, name)};                                         \
        return tables[isa];                                                                        \
    }

typedef struct shoal_probe {
    /* Whether the compiler kept to the arithmetic that it was given. */
    bool (*is_exact)(void);
} shoal_probe;

/* Refuses an instruction set that the CPU lacks, or that was built with the wrong arithmetic. */
shoal_status shoal_isa_check(shoal_isa isa, shoal_error *error);

#endif
