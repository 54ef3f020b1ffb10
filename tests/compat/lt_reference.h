/* What cublasLtMatmul must leave in a scene, worked out in f64 from cuBLAS's manual. */
#ifndef TESTS_COMPAT_LT_REFERENCE_H
#define TESTS_COMPAT_LT_REFERENCE_H

#include "tests/compat/lt_scene.h"

/* Until this is called, every value is expected to stay as it was. */
void predict_scene(lt_scene *s, const library *from);

/* Names each tensor's first wrong value, padding included. */
void expect_scene(const lt_scene *s, const library *from);

#endif
