#include "tests/support/operator_kernel.h"

#include <stddef.h>

const anyblasDataType_t operator_types[OPERATOR_TYPES] = {ANYBLAS_R_32I, ANYBLAS_R_32U,
                                                          ANYBLAS_R_32F, ANYBLAS_R_64F};

bool operator_takes(anyblasOperator_t op, anyblasDataType_t type)
{
    if (type == ANYBLAS_R_32I || type == ANYBLAS_R_32U)
        return op != ANYBLAS_POWER && op < ANYBLAS_FLOOR;
    return op != ANYBLAS_NOT && (op < ANYBLAS_REMAINDER || op > ANYBLAS_XOR);
}

anyblasBuilder_t build_every_operator(int which)
{
    static const double constants[] = {OPERATOR_CONSTANTS};
    const anyblasDataType_t type = operator_types[which % OPERATOR_TYPES];
    anyblasBuilder_t b = NULL;
    (void)anyblasBuilderCreate(&b, "every operator", OPERATOR_THREADS, 1, 1);
    const anyblasValue_t pair = anyblasBuildIndex(b, ANYBLAS_INDEX_GLOBAL, 0);
    anyblasValue_t x[2];
    for (int i = 0; i < 2; i++) {
        const anyblasValue_t array = anyblasBuildParameter(b, ANYBLAS_PARAMETER_READ_ONLY, type);
        x[i] = which < OPERATOR_TYPES ? anyblasBuildLoad(b, array, pair)
                                      : anyblasBuildConstant(b, type, constants[i]);
    }
    const anyblasValue_t results = anyblasBuildParameter(b, ANYBLAS_PARAMETER_WRITABLE, type);
    const anyblasValue_t row = anyblasBuildConstant(b, ANYBLAS_R_32U, OPERATOR_RESULTS);
    for (int i = 0; i < OPERATOR_RESULTS; i++) {
        const anyblasOperator_t op = (anyblasOperator_t)i;
        if (i < OPERATORS ? !operator_takes(op, type)
                          : operator_types[i - OPERATORS] == ANYBLAS_R_64F && type != ANYBLAS_R_64F)
            continue;
        const anyblasValue_t result =
            i >= OPERATORS        ? anyblasBuildConvert(b, operator_types[i - OPERATORS], x[0])
            : op < ANYBLAS_NEGATE ? anyblasBuildBinary(b, op, x[0], x[1])
                                  : anyblasBuildUnary(b, op, x[0]);
        const anyblasValue_t place =
            anyblasBuildMultiplyAdd(b, pair, row, anyblasBuildConstant(b, ANYBLAS_R_32U, i));
        anyblasBuildStore(b, results, place, anyblasBuildConvert(b, type, result));
    }
    return b;
}
