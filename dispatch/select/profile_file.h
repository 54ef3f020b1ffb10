/* Profiles as files, and the one that the user has chosen. docs/selector.md has the format. */
#ifndef DISPATCH_SELECT_PROFILE_FILE_H
#define DISPATCH_SELECT_PROFILE_FILE_H

#include "dispatch/select/cost_profile.h"

/* No constant is larger, which keeps every prediction finite. */
#define MAX_CONSTANT 1e9

typedef struct {
    device_caps typical; /* of the target that it is for */
    cost_profile costs;
} target_profile;

/* What the file leaves out is as shipped. A failure writes nothing. */
anyblasStatus_t read_profile(const char *path, target_profile *profile);

/* Comes before anything is selected. The first call to succeed settles the profile of the process,
 * from ANYBLAS_PROFILE, so that no cache of choices is ever stale. */
anyblasStatus_t settle_profile(void);

/* The user's constants if they are for this target, and else the shipped ones. */
const cost_profile *costs_of(const device_caps *caps);

#endif
