/* The reference BLAS, called with the arguments of our entry points. */
#ifndef TESTS_SUPPORT_ROUTINES_NETLIB_H
#define TESTS_SUPPORT_ROUTINES_NETLIB_H

#include "tests/support/routines/routine.h"

/* From Debian's libblas3, whichever BLAS the system prefers. */
bool netlib_is_installed(void);

/* Its form of one of our entry points, or NULL. To be cast to its true type. */
typedef void (*netlib_function)(void);
netlib_function netlib_find(const char *name);

/* The signature is written as a routine's is, and the addresses are the host's. trmm works on B. */
void netlib_call(const routine *r, const call_arguments *a);

#endif
