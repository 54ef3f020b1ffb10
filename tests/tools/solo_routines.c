#include "tests/tools/solo_routines.h"

#include "tests/support/routines/contract.h"
#include "tests/support/routines/run.h"
#include "tests/support/routines/sample.h"

#include <stdio.h>
#include <stdlib.h>

static case_list list_cases(sample_scale scale, bool in_full)
{
    case_list cases = {0};
    for (int i = 0; i < count_families(); i++) {
        add_sampled_cases(&cases, family_at(i), scale, in_full);
        add_trivial_cases(&cases, family_at(i));
        if (scale == SCALE_GPU)
            add_large_cases(&cases, family_at(i));
    }
    if (scale != SCALE_INTERPRETER) {
        add_long_cases(&cases);
        add_wide_cases(&cases);
    }
    return cases;
}

static bool is_chosen(const kernel_choice *choice, const routine_case *c)
{
    return (choice->type == CASE_TYPES || traits_of(choice->type)->input == c->routine->type) &&
           has_chosen_names(choice, describe_routine(c, NULL).text);
}

/* Such a case can take a launch for each element, and a sanitizer makes every launch slow. */
static bool repeats_an_element_often(const routine_case *c)
{
    return (c->incx == 0 || c->incy == 0) && c->n > 100;
}

int run_routine_cases(anyblasHandle_t handle, const kernel_choice *choice, sweep_options options,
                      bool list)
{
    const case_list cases =
        list_cases(options.light ? SCALE_INTERPRETER : scale_for(handle), choice->full);
    int chosen = 0, failures = 0;
    for (routine_case *c = cases.items; c < cases.items + cases.count; c++) {
        c->fenced = options.fenced;
        if (!device_can_run(handle, c->routine) || !is_chosen(choice, c) ||
            (options.light && repeats_an_element_often(c)) ||
            chosen++ % choice->parts != choice->part - 1)
            continue;
        if (list || options.verbose)
            printf("%s\n", describe_routine(c, NULL).text);
        fflush(stdout);
        const routine_outcome got = list ? (routine_outcome){0} : run_routine_case(handle, c);
        if (routine_is_right(&got))
            continue;
        printf("FAILED %s\n", describe_routine(c, &got).text);
        failures++;
        if (anyblasSynchronize(handle) != ANYBLAS_STATUS_SUCCESS)
            break; /* after a fault on a GPU, all the rest would fail */
    }
    free(cases.items);
    printf("%d cases match\n", chosen);
    return failures + (chosen == 0);
}
