/* Where each value lies in the register file of a subgroup. */
#ifndef TESTS_INTERPRETER_REGISTERS_H
#define TESTS_INTERPRETER_REGISTERS_H

#include "tests/interpreter/step.h"

/* The steps must know their partners. */
void assign_registers(program *code);

#endif
