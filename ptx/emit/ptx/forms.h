/* The PTX for each opcode, as a pattern with fields:
 *
 *   $0 to $7  an operand                  $r, $R  the results; $R always in braces
 *   $t, $b    the type, and untyped       $s      operand 0's type
 *   $o, $O    the two offsets
 *   $w, $N    the width: as .v2, in bits  $x      a matrix move's count and transposition
 *   $g        operand 0 as a guard        $v      the stored values
 *   $a, $m    operand 1 + offset as an address, and its space
 *   $d, $D    a tensor's dimensions, and a ragged one's fourth coordinate
 *   $l, $L    the labels of the innermost scope and loop
 *
 * A pattern in braces is a block of statements. */
#ifndef PTX_EMIT_PTX_FORMS_H
#define PTX_EMIT_PTX_FORMS_H

#include "ptx/ir/ir.h"

typedef struct {
    const char *pattern;
    const char *other_pattern; /* where it differs: for a float type, or for an odd variant */
    int ptx_version;
} ptx_form;

extern const ptx_form ptx_forms[IR_OPCODE_COUNT];

#endif
