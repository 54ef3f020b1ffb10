/* Products of f64 and f32 matrices from the exact int8 products of their residues. docs/residues.md
 * derives the scheme. These are its steps, and what they leave in scratch memory:
 *
 *   open cells      every cell that is wanted takes the planes of magnitudes
 *   survey          a row_survey for each row of A and of B
 *   magnitudes      their planes, whose product is a lower bound on |A| |B|
 *   certify         each cell gets the fewest planes that certify all its entries, or 0
 *   choose moduli   one number of planes for the header, and for each cell that it certifies
 *   residues        those planes, whose products leave as remainders
 *   recombine       C, in the cells that took planes. A native GEMM does the others.
 *
 * A plane of an operand is an int8 matrix whose rows run along k. Most GPUs are 32 or 64 times
 * slower in f64, so on those it only finishes an entry of C. */
#ifndef PTX_GEMM_RESIDUES_SCHEME_H
#define PTX_GEMM_RESIDUES_SCHEME_H

#include "ptx/gemm/arguments.h"

enum {
    RESIDUE_THREADS = 256,
    MAX_PLANES = 34,
    PLANE_K_UNIT = LINE_BYTES, /* planes are padded with zeros to these */
    PLANE_ROW_UNIT = CHUNK_BYTES,
    /* So that a sum of products of bytes is within SUM_OFFSET of 0. */
    MAX_RESIDUE_K = 1 << 15,
    SUM_OFFSET = 1 << 29,

    SURVEY_ROWS = 16,      /* in a block */
    RECOMBINED_ROWS = 128, /* a block's part of C */
    RECOMBINED_COLUMNS = 8,
};

/* A row's 2-norm is just under norm * 2^exponent. */
typedef struct {
    float norm;        /* from 1 to 2; 0 if the row is, and -1 if it is too wild to certify */
    uint32_t exponent; /* biased, as in the matrix's type */
    float gain;        /* a magnitude is this times an element over 2^exponent, rounded down */
    uint32_t unused;
} row_survey;

/* The operands of the formula that takes remainders. */
typedef struct {
    uint32_t modulus, reciprocal;
} plane_divisor;

typedef struct {
    uint32_t planes; /* 0: no cell takes any, and the operands need not be read */
    plane_divisor divisors[MAX_PLANES];
} residue_header;

/* That a thread puts in a plane. */
static inline int count_plane_bytes(format f, const ir_limits *limits)
{
    return CHUNK_BYTES / formats[f].parts / (prefetches(limits) ? 2 : 1);
}

/* That a block puts PLANE_K_UNIT values of in each plane. */
static inline int count_plane_rows(format f, const ir_limits *limits)
{
    return RESIDUE_THREADS * count_plane_bytes(f, limits) / PLANE_K_UNIT;
}

#endif
