/* The arithmetic that every result rests on: IEEE binary32, rounded to nearest, never fused.
 *
 * Every entry point that does arithmetic brackets it with enter and leave. Tasks given to
 * shoal_parallel_for are bracketed for them. Compilers may move arithmetic across these calls, so
 * do the work between them in a function marked SHOAL_NOINLINE, or through memory. */
#ifndef SHOAL_CORE_FLOAT_MODE_H
#define SHOAL_CORE_FLOAT_MODE_H

#include <fenv.h>
#include <float.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||           \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error                                                                                             \
    "shoal gives exact bits, which -ffast-math and its parts would change. Take it out of CFLAGS."
#endif
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "shoal needs floats to be rounded to 32 bits. On 32-bit x86, add -msse2 -mfpmath=sse."
#endif

/* GCC must not even analyse such a function: 12.2 can take a loop over several arrays for a null
 * access, decide that the function does nothing, and drop the calls to it. */
#ifdef __clang__
#define SHOAL_NOINLINE __attribute__((noinline))
#else
#define SHOAL_NOINLINE __attribute__((noipa))
#endif

#if defined(__x86_64__)
typedef uint32_t shoal_float_mode; /* MXCSR: fenv_t also saves the x87 unit, which is slow */
#else
typedef fenv_t shoal_float_mode;
#endif

/* Sets the default mode, with no traps and no flushing, and returns the caller's. */
shoal_float_mode shoal_float_mode_enter(void);
void shoal_float_mode_leave(shoal_float_mode saved);

/* False only if no operation has overflowed on this thread since it entered the default mode. */
bool shoal_float_may_have_overflowed(void);

/* Returns the status of a call made between the two. */
#define SHOAL_RETURN_IN_DEFAULT_MODE(call)                                                         \
    do {                                                                                           \
        const shoal_float_mode callers_mode = shoal_float_mode_enter();                            \
        const shoal_status call_status = (call);                                                   \
        shoal_float_mode_leave(callers_mode);                                                      \
        return call_status;                                                                        \
    } while (0)

#endif
