/* An epilogue as a command line gives it: a formula, and the operands that it declares or implies.
 * It is the library that finds a formula's mistakes. */
#ifndef CLI_SUPPORT_EPILOGUE_H
#define CLI_SUPPORT_EPILOGUE_H

#include "base/gemm_type.h"

#include <anyblas/anyblas.h>

#define EPILOGUE_OPTIONS_HELP                                                                 \
    "  --epilogue FORMULA\n"                                                                  \
    "               such as 'gelu(x + bias) + residual' or 'silu(gate) * up'. A name that\n"  \
    "               it reads is an operand of C's type: per row if it starts with bias,\n"    \
    "               else per element. One that is assigned a sum() or max() is per product\n" \
    "  --operand NAME:row|column|element|product[:TYPE]\n"                                    \
    "               declare one that differs, or that is only assigned; repeatable\n"

/* As they were given; NULL if not. */
typedef struct {
    const char *formula, *declared[ANYBLAS_MAX_OPERANDS];
} epilogue_options;

enum { NAME_CAPACITY = 64 };

typedef struct {
    char name[NAME_CAPACITY];
    anyblasBroadcast_t broadcast;
    bool has_type; /* and not the default */
    anyblasDataType_t type;
    bool is_read, is_reduced;
} epilogue_operand;

typedef struct {
    const char *formula; /* NULL if there is none */
    epilogue_operand operands[ANYBLAS_MAX_OPERANDS];
    int count;
    bool is_gated;
} epilogue;

/* Anything that is wrong with the options themselves is a usage error. */
epilogue read_epilogue(const epilogue_options *options);

/* Gives a problem whose C has this type the formula, if there is one. It gets the `operands` too,
 * which are tight, have no addresses, and are named in `e`. Each product has its own. */
void add_epilogue(anyblasGemmProblem_t *problem, const epilogue *e, const gemm_type *output,
                  anyblasOperand_t operands[ANYBLAS_MAX_OPERANDS]);

/* The rows and columns that an operand has beside a C of m by n. */
int64_t operand_rows(anyblasBroadcast_t broadcast, int64_t m);
int64_t operand_columns(anyblasBroadcast_t broadcast, int64_t n);

const char *broadcast_name(anyblasBroadcast_t broadcast);
const char *operand_type_name(anyblasDataType_t type);

#endif
