/* Math modes by name, in ANYBLAS_MATH and in tables. */
#ifndef BASE_TABLES_MATH_NAME_H
#define BASE_TABLES_MATH_NAME_H

#include <anyblas/types.h>
#include <stdbool.h>

#define MATH_NAMES "default, pedantic, fast, tf32 or invariant"

/* Also takes "fast+invariant" and the like. False if no mode has the name, in any letter case. */
bool math_named(const char *name, anyblasMath_t *mode);

/* Leaves out what has no effect. */
const char *name_of_math(anyblasMath_t mode);

#endif
