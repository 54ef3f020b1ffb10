/* The reference BLAS, called with the arguments of our entry points. */
#ifndef TESTS_ROUTINES_NETLIB_H
#define TESTS_ROUTINES_NETLIB_H

#include "routine.h"

/* From Debian's libblas3, whichever BLAS the system prefers. */
bool netlib_is_installed(void);

/* `name` is that of one of our entry points. */
bool netlib_has(const char *name);

/* The signature is written as a routine's is, and the addresses are the host's. trmm works on B. */
void netlib_call(const routine *r, const call_arguments *a);

#endif
