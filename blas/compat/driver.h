/* The little that the stand-ins ask of NVIDIA's driver. If the process has not loaded it, there is
 * no context and no capture. */
#ifndef BLAS_COMPAT_DRIVER_H
#define BLAS_COMPAT_DRIVER_H

enum { NO_GPU = -1 };

/* The ordinal of the current context's GPU, or NO_GPU. */
int gpu_of_context(void);

/* The first digits of its compute capability: 9 for sm_90. */
int gpu_generation(int gpu);

/* Sets what this thread may do while a stream is being captured, and returns the former mode. */
enum { CAPTURE_RELAXED = 2 };
int exchange_capture_mode(int mode);

#endif
