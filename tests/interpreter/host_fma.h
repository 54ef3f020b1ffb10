/* Without x86's FMA extension, which a compiler may not assume, fma is a call for each lane. So
 * code that fuses is compiled twice, and the copy marked FMA_IN_HARDWARE runs where it can. */
#ifndef TESTS_INTERPRETER_HOST_FMA_H
#define TESTS_INTERPRETER_HOST_FMA_H

#ifdef __x86_64__
#define FMA_IN_HARDWARE __attribute__((target("fma")))
#define has_fma_in_hardware() __builtin_cpu_supports("fma")
#else
#define FMA_IN_HARDWARE
#define has_fma_in_hardware() 1
#endif

#endif
