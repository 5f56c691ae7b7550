#include "core/float_mode.h"

#if defined(__x86_64__)

#include <xmmintrin.h>

shoal_float_mode shoal_float_mode_enter(void) {
    const uint32_t all_traps_masked = 0x1F80;
    const shoal_float_mode saved = _mm_getcsr();
    _mm_setcsr(all_traps_masked);
    return saved;
}

void shoal_float_mode_leave(shoal_float_mode saved) {
    _mm_setcsr(saved);
}

bool shoal_float_may_have_overflowed(void) {
    return (_mm_getcsr() & _MM_EXCEPT_OVERFLOW) != 0;
}

#else

shoal_float_mode shoal_float_mode_enter(void) {
    shoal_float_mode saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

void shoal_float_mode_leave(shoal_float_mode saved) {
    fesetenv(&saved);
}

bool shoal_float_may_have_overflowed(void) {
#ifdef FE_OVERFLOW
    return fetestexcept(FE_OVERFLOW) != 0;
#else
    return true; /* WebAssembly keeps no flags */
#endif
}

#endif
