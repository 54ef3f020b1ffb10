/* A formula as steps that the host can follow on intervals. It shares nothing with the library. */
#ifndef BENCH_MEASURE_EPILOGUE_CALCULATION_H
#define BENCH_MEASURE_EPILOGUE_CALCULATION_H

#include "bench/measure/epilogue/interval.h"

#include <anyblas/anyblas.h>

/* The first values are the inputs: the operands, and then these. The last stands for C. */
enum { INPUT_X = ANYBLAS_MAX_OPERANDS, INPUT_GATE, INPUT_UP, INPUT_C, INPUT_COUNT };

typedef enum { NOT_WRITTEN, STORED, SUMMED, MAXIMISED } writing;

typedef struct {
    writing how;
    int value;
} output;

typedef struct {
    struct step *steps; /* one for each value */
    int count;
    output outputs[INPUT_COUNT]; /* what becomes of each operand, and of C */
} calculation;

/* For a formula that the library has accepted. Fails if the bench cannot follow it. Destroy the
 * calculation either way. */
bool calculation_create(calculation *c, const anyblasGemmProblem_t *problem);
void calculation_destroy(calculation *c);

bool calculation_reads(const calculation *c, int input);

/* Fills in the values that follow the inputs, up to `last`. */
void calculate(const calculation *c, interval values[], int last);

#endif
