#include "core/isa.h"

#include "core/error.h"
#include "core/float_mode.h"

SHOAL_DISPATCH(shoal_probe, shoal_probe)

const char *shoal_isa_name(shoal_isa isa) {
    static const char *const names[SHOAL_ISA_COUNT] = {"auto",   "scalar", "sse2", "avx2",
                                                       "avx512", "neon",   "wasm"};
    return (uint32_t)isa < SHOAL_ISA_COUNT ? names[isa] : NULL;
}

bool shoal_isa_available(shoal_isa isa) {
#if defined(__x86_64__)
    if (isa == SHOAL_ISA_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == SHOAL_ISA_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#endif
    return isa == SHOAL_ISA_AUTO || (shoal_isa_name(isa) && shoal_probe_for(isa));
}

shoal_isa shoal_isa_best(void) {
    int32_t isa = SHOAL_ISA_COUNT - 1;
    while (!shoal_isa_available((shoal_isa)isa))
        isa--;
    return (shoal_isa)isa;
}

shoal_status shoal_isa_check(shoal_isa isa, shoal_error *error) {
    if (!shoal_isa_name(isa))
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "isa is %d; use a SHOAL_ISA_ value", (int)isa);
    if (!shoal_isa_available(isa))
        return shoal_fail(error, SHOAL_UNSUPPORTED,
                          "this CPU lacks %s; use %s, the fastest that it has, or auto",
                          shoal_isa_name(isa), shoal_isa_name(shoal_isa_best()));
    const shoal_float_mode mode = shoal_float_mode_enter();
    const bool exact = shoal_probe_for(isa)->is_exact();
    shoal_float_mode_leave(mode);
    if (!exact)
        return shoal_fail(error, SHOAL_UNSUPPORTED,
                          "the %s code was compiled to fuse or reorder arithmetic, so its bits "
                          "would be wrong; rebuild without -ffp-contract=fast and -ffast-math",
                          shoal_isa_name(isa));
    return SHOAL_OK;
}
