#include "dispatch/select/cost_profile.h"

#include "base/numeric.h"

#define NAME_TERM(name) #name,

static const char *const class_terms[] = {CLASS_TERMS(NAME_TERM)};
static const char *const shared_terms[] = {SHARED_TERMS(NAME_TERM)};

static const char *const class_names[] = {
    [COST_TILED] = "tiled",
    [COST_STREAMING] = "streaming",
    [COST_MATRICES] = "matrices",
    [COST_WGMMA] = "wgmma",
    [COST_EMULATING_WGMMA] = "emulating_wgmma",
    [COST_SHARED] = "",
};

constant_label label_constant(int index)
{
    const cost_class which = (cost_class)MIN(index / COUNT_OF(class_terms), COST_SHARED);
    const int term = index - (int)which * COUNT_OF(class_terms);
    return (constant_label){which == COST_SHARED ? shared_terms[term] : class_terms[term], which,
                            class_names[which]};
}
