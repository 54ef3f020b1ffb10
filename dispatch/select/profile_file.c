#include "dispatch/select/profile_file.h"

#include "base/numeric.h"
#include "base/tables/cells.h"
#include "base/tables/table.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { PROFILE_NAME, PROFILE_CLASS, PROFILE_VALUE, PROFILE_FIELDS };

static const char *const headings[PROFILE_FIELDS] = {"name", "class", "value"};

typedef struct {
    target_profile profile;
    bool is_set[PROFILE_CONSTANTS];
} profile_reading;

static anyblasStatus_t parse_constant(const char *text, double *value)
{
    if (!read_real(text, value) || *value < 0 || *value > MAX_CONSTANT)
        return MALFORMED("the value is '%.40s', but must be a number from 0 to 1e9", text);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t take_constant(profile_reading *reading, const char *name,
                                     const char *class_name, const char *value)
{
    for (int i = 0; i < PROFILE_CONSTANTS; i++) {
        const constant_label label = label_constant(i);
        if (!is_word(name, label.name) || !is_word(class_name, label.class_name))
            continue;
        if (reading->is_set[i])
            return MALFORMED("an earlier row has set this %s", label.name);
        reading->is_set[i] = true;
        return parse_constant(value, constant_at(&reading->profile.costs, i));
    }
    return MALFORMED("this release's model has no constant '%.40s' of the class '%.40s'", name,
                     class_name);
}

static anyblasStatus_t take_row(void *context, const char *const *fields, int line)
{
    (void)line;
    profile_reading *reading = context;
    target_profile *profile = &reading->profile;
    if (!fields[PROFILE_NAME] || !fields[PROFILE_VALUE])
        return MALFORMED("a row needs a name and a value");
    const bool is_first = !profile->typical.target[0];
    if (is_word(fields[PROFILE_NAME], "target") != is_first)
        return MALFORMED("the first row, and no other, must be the target, as in 'target,,sm_80'");
    if (!is_first)
        return take_constant(reading, fields[PROFILE_NAME],
                             fields[PROFILE_CLASS] ? fields[PROFILE_CLASS] : "",
                             fields[PROFILE_VALUE]);
    TRY(caps_for_target(fields[PROFILE_VALUE], &profile->typical));
    profile->costs = *shipped_costs(&profile->typical);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t read_profile(const char *path, target_profile *profile)
{
    profile_reading reading = {0};
    TRY(read_table(path, &(table_reader){headings, PROFILE_FIELDS, .take_row = take_row,
                                         .context = &reading}));
    if (!reading.profile.typical.target[0])
        return MALFORMED("%s: there are no rows", path);
    *profile = reading.profile;
    return ANYBLAS_STATUS_SUCCESS;
}

static _Atomic(const target_profile *) settled;

anyblasStatus_t settle_profile(void)
{
    static const target_profile for_no_target;
    if (atomic_load(&settled))
        return ANYBLAS_STATUS_SUCCESS;
    const char *path = getenv("ANYBLAS_PROFILE");
    target_profile *loaded = NULL;
    if (path && path[0]) {
        loaded = malloc(sizeof *loaded);
        const anyblasStatus_t status = loaded ? read_profile(path, loaded) : FAIL_OUT_OF_MEMORY();
        if (status != ANYBLAS_STATUS_SUCCESS) {
            free(loaded);
            return FAIL(status, "ANYBLAS_PROFILE: %s", error_message());
        }
    }
    const target_profile *unsettled = NULL;
    if (!atomic_compare_exchange_strong(&settled, &unsettled, loaded ? loaded : &for_no_target))
        free(loaded);
    return ANYBLAS_STATUS_SUCCESS;
}

const cost_profile *costs_of(const device_caps *caps)
{
    const target_profile *users = atomic_load(&settled);
    return users && strcmp(users->typical.target, caps->target) == 0 ? &users->costs
                                                                     : shipped_costs(caps);
}
