#include "tests/support/fused/forms.h"

#include "tests/support/fixture.h"

static unsigned form_if(bool holds, unsigned form)
{
    return holds ? form : 0;
}

static unsigned forms_of_wgmma(const anyblasAlgorithm_t *x)
{
    const bool ping_pong = x->warpM != 16 && x->warpN != 16;
    const bool divides_m = x->warpM == (ping_pong ? 32 : 16);
    const bool is_wide = x->blockM >= 128 && x->blockN >= 64;
    const unsigned divided =
        form_if(x->splits > 1, x->splitsLastWave ? FORM_TAIL : FORM_WGMMA_SPLIT) |
        form_if(x->slices > 1, FORM_WGMMA_SLICED);
    if (divided)
        return divided;
    if (x->emulation != ANYBLAS_EMULATION_NONE)
        return FORM_WGMMA_EMULATED;
    const unsigned orientation = divides_m ? FORM_WARPS_DIVIDE_M : FORM_WARPS_DIVIDE_N;
    return form_if(x->cluster > 1, FORM_CLUSTER) | form_if(ping_pong, FORM_PING_PONG) |
           (is_wide ? orientation : FORM_NARROW_WGMMA);
}

/* A split kernel leaves the epilogue to another, so it does not stand for its kind. */
unsigned forms_of(const anyblasAlgorithm_t *x)
{
    const unsigned kind = form_if(x->splits <= 1, 1U << x->kernel);
    if (x->kernel == ANYBLAS_KERNEL_WARPGROUP)
        return kind | forms_of_wgmma(x);
    if (x->splits > 1)
        return x->splitsLastWave ? FORM_TAIL : FORM_SPLIT;
    return kind | form_if(x->slices > 1, FORM_SLICED) |
           form_if(x->emulation != ANYBLAS_EMULATION_NONE, FORM_EMULATED);
}

algorithm_list shuffle_algorithms(anyblasSelector_t from, const anyblasGemmProblem_t *problem,
                                  random_source *source)
{
    algorithm_list list = {0};
    REQUIRE(anyblasSelectorListAllAlgorithms(from, problem, NULL, 0, &list.count));
    list.items = host_array(list.count, sizeof *list.items);
    REQUIRE(anyblasSelectorListAllAlgorithms(from, problem, list.items, list.count, &list.count));
    for (int i = list.count - 1; i > 0; i--) {
        anyblasAlgorithm_t *other = &list.items[random_between(source, 0, i)];
        const anyblasAlgorithm_t moved = *other;
        *other = list.items[i];
        list.items[i] = moved;
    }
    return list;
}

void keep_each_form(algorithm_list *list, int times)
{
    enum { BITS = 32 };
    int met[BITS] = {0}, kept = 0;
    for (int i = 0; i < list->count; i++) {
        const unsigned forms = forms_of(&list->items[i]);
        bool is_wanted = false;
        for (int bit = 0; bit < BITS; bit++)
            is_wanted |= forms >> bit & 1 && met[bit]++ < times;
        if (is_wanted)
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}
