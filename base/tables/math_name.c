#include "base/tables/math_name.h"

#include "base/numeric.h"
#include "base/tables/cells.h"

static const struct {
    const char *name;
    unsigned mode;
} modes[] = {
    {"default", ANYBLAS_DEFAULT_MATH},
    {"pedantic", ANYBLAS_PEDANTIC_MATH},
    {"fast", ANYBLAS_FAST_MATH},
    {"tf32", ANYBLAS_TF32_TENSOR_OP_MATH},
    {"invariant", ANYBLAS_MATH_BATCH_INVARIANT},
    {"pedantic+invariant", ANYBLAS_PEDANTIC_MATH | ANYBLAS_MATH_BATCH_INVARIANT},
    {"fast+invariant", ANYBLAS_FAST_MATH | ANYBLAS_MATH_BATCH_INVARIANT},
    {"tf32+invariant", ANYBLAS_TF32_TENSOR_OP_MATH | ANYBLAS_MATH_BATCH_INVARIANT},
};

bool math_named(const char *name, anyblasMath_t *mode)
{
    for (int i = 0; i < COUNT_OF(modes); i++) {
        if (is_word(name, modes[i].name)) {
            *mode = (anyblasMath_t)modes[i].mode;
            return true;
        }
    }
    return false;
}

const char *name_of_math(anyblasMath_t mode)
{
    const unsigned effective = mode & ~(unsigned)ANYBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    for (int i = 0; i < COUNT_OF(modes); i++)
        if (modes[i].mode == effective)
            return modes[i].name;
    return mode & ANYBLAS_MATH_BATCH_INVARIANT ? "invariant" : "default"; /* TENSOR_OP_MATH */
}
