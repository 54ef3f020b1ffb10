#include "tests/support/routines/routine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const routine *routine_named(const char *name)
{
    for (int i = 0; i < routine_count; i++)
        if (strcmp(routines[i].name, name) == 0)
            return &routines[i];
    fprintf(stderr, "no routine is named %s\n", name);
    abort();
}

bool routine_takes(const routine *r, const char *field)
{
    char argument[32];
    snprintf(argument, sizeof argument, "a->%s,", field);
    return strstr(r->signature, argument);
}

bool routine_has_role(const routine *r, role which)
{
    static const char *const indices[ROLES] = {NULL,           "[ROLE_A]",    "[ROLE_B]",
                                               "[ROLE_C]",     "[ROLE_X]",    "[ROLE_Y]",
                                               "[ROLE_ALPHA]", "[ROLE_BETA]", "[ROLE_RESULT]"};
    return indices[which] && strstr(r->signature, indices[which]);
}

const char *role_name(const routine *r, role which)
{
    static const char *const names[ROLES] = {"nothing", "A",     "B",    "C",      "x",
                                             "y",       "alpha", "beta", "result", "workspace"};
    static const char *const arrays[ROLES] = {
        [ROLE_A] = "Aarray", [ROLE_B] = "Barray", [ROLE_X] = "xarray", [ROLE_Y] = "yarray"};
    if (r->traits & HAS_POINTER_ARRAYS && arrays[which])
        return arrays[which];
    if (r->traits & IS_PACKED && which == ROLE_A)
        return "AP";
    if (r->does == DOES_ROT && (which == ROLE_ALPHA || which == ROLE_BETA))
        return which == ROLE_ALPHA ? "c" : "s";
    return r->does == DOES_ROTM && which == ROLE_ALPHA ? "param" : names[which];
}

static bool are_related(const routine *x, const routine *y)
{
    return x->does == y->does && strcmp(x->signature, y->signature) == 0;
}

routine_family family_at(int index)
{
    routine_family family = {routines, 0};
    for (int i = 0; i <= index; i++) {
        family = (routine_family){family.members + family.count, 0};
        while (family.members + family.count < routines + routine_count &&
               are_related(family.members, family.members + family.count))
            family.count++;
    }
    return family;
}

int count_families(void)
{
    int count = 1;
    for (int i = 1; i < routine_count; i++)
        count += !are_related(&routines[i - 1], &routines[i]);
    return count;
}
