#include "base/float_environment.h"

#include <stdint.h>

/* Replacing the environment is slow, and nearly all callers have the default one. */
static bool has_default_modes(void)
{
#if defined(__x86_64__)
    enum { SSE_FLAGS = 0x3f, SSE_DEFAULT = 0x1f80, X87_DEFAULT = 0x37f };
    uint16_t x87 = 0;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    return (__builtin_ia32_stmxcsr() | SSE_FLAGS) == (SSE_DEFAULT | SSE_FLAGS) &&
           x87 == X87_DEFAULT;
#elif defined(__aarch64__)
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control == 0;
#else
    return false;
#endif
}

float_environment float_environment_reset(void)
{
    float_environment saved = {.was_default = has_default_modes()};
    if (saved.was_default) {
        saved.flags = fetestexcept(FE_ALL_EXCEPT);
    } else {
        (void)fegetenv(&saved.whole);
        (void)fesetenv(FE_DFL_ENV);
    }
    return saved;
}

void float_environment_restore(const float_environment *saved)
{
    if (!saved->was_default) {
        (void)fesetenv(&saved->whole);
        return;
    }
    const int raised = fetestexcept(FE_ALL_EXCEPT & ~saved->flags);
    if (raised)
        (void)feclearexcept(raised);
}
