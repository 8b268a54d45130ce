/* A second copy of a hot loop, for x86 processors with AVX2 and BMI2. It has no fused arithmetic,
 * so both copies give the same bits. Write the loop as a PD_COPIED function, call that from a
 * PD_WIDE one, and choose between the two with pd_is_wide. All that it calls in its file is copied
 * too. */
#ifndef PD_BASE_WIDE_H
#define PD_BASE_WIDE_H

#include <stdbool.h>

#ifdef __GNUC__
#define PD_COPIED static inline __attribute__((always_inline))
#else
#define PD_COPIED static inline
#endif

#if defined(__GNUC__) && defined(__x86_64__)
#define PD_WIDE static __attribute__((target("avx2,bmi,bmi2"), flatten))
static inline bool pd_is_wide(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
}
#else
#define PD_WIDE static
static inline bool pd_is_wide(void)
{
    return false;
}
#endif

#endif
