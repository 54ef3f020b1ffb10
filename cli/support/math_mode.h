/* Math modes by name. */
#ifndef SUPPORT_MATH_MODE_H
#define SUPPORT_MATH_MODE_H

#include <anyblas/anyblas.h>
#include <stdbool.h>

/* False if no mode has the name, in any letter case. */
bool find_math_mode(const char *name, anyblasMath_t *mode);

const char *math_mode_name(anyblasMath_t mode);

#endif
