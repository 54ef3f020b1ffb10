/* The names that the selector gives to algorithms, and the kernels that it emits. */
#include "tests/support/selector_fixture.h"

#include <stdlib.h>

SELECTOR_SUITE(selector_names);

static void expect_distinct_names(const anyblasGemmProblem_t *problem)
{
    algorithm_list list;
    REQUIRE(list_algorithms(selector, problem, &list));
    int clashes = 0;
    for (int i = 0; i < list.count; i++)
        for (int j = 0; j < i; j++)
            clashes += !strcmp(name_of(&list.items[i]).text, name_of(&list.items[j]).text);
    cr_expect_eq(clashes, 0);
    free(list.items);
}

Test(selector_names, names_tell_algorithms_apart)
{
    expect_distinct_names(&(anyblasGemmProblem_t){.m = 2000, .n = 2000, .k = 4096});
    select_for("sm_90a");
    expect_distinct_names(
        &(anyblasGemmProblem_t){.m = 2001, .n = 2000, .k = 4096, .type = ANYBLAS_R_16BF});
    expect_distinct_names(
        &(anyblasGemmProblem_t){.m = 2001, .n = 2000, .k = 4095, .math = ANYBLAS_FAST_MATH});
}

Test(selector_names, a_name_says_what_is_emulated_and_repacked)
{
    static const struct {
        anyblasEmulation_t emulation;
        int repacks;
        const char *ending;
    } forms[] = {
        {ANYBLAS_EMULATION_NONE, ANYBLAS_REPACK_A, "-repackA"},
        {ANYBLAS_EMULATION_BF16X6, ANYBLAS_REPACK_B, "-bf16x6-repackB"},
        {ANYBLAS_EMULATION_F16X3, ANYBLAS_REPACK_A | ANYBLAS_REPACK_B, "-f16x3-repackAB"},
    };
    anyblasAlgorithm_t a = heuristic(&ordinary);
    a.splits = 1;
    a.emulation = ANYBLAS_EMULATION_NONE;
    const size_t stem = strlen(name_of(&a).text);
    for (int i = 0; i < COUNT_OF(forms); i++) {
        a.emulation = forms[i].emulation;
        a.repacks = forms[i].repacks;
        const kernel_name name = name_of(&a);
        cr_expect_str_eq(name.text + stem, forms[i].ending);
    }
}

Test(selector_names, emits_like_snprintf)
{
    buffer whole = {0};
    REQUIRE(emit_source(selector, &ordinary, NULL, &whole));
    cr_expect_eq(strlen(whole.data), whole.size);

    char start[17] = "................";
    size_t length = 0;
    REQUIRE(anyblasSelectorEmit(selector, &ordinary, NULL, start, 8, &length));
    cr_expect_eq(length, whole.size);
    cr_expect(strncmp(start, whole.data, 7) == 0 && start[7] == '\0' && start[8] == '.');

    buffer named = {0};
    const anyblasAlgorithm_t chosen = heuristic(&ordinary);
    REQUIRE(emit_source(selector, &ordinary, &chosen, &named));
    cr_expect(strcmp(named.data, whole.data) == 0, "NULL must mean the heuristic's choice");
    buffer_free(&whole);
    buffer_free(&named);
}

Test(selector_names, emits_ptx_for_nvidia_and_glsl_for_the_rest)
{
    for (int t = 0; anyblasGetTargetName(t); t++) {
        select_for(anyblasGetTargetName(t));
        buffer source = {0};
        REQUIRE(emit_source(selector, &ordinary, NULL, &source));
        cr_expect(strstr(source.data, is_ptx_target(target) ? ".entry" : "#version"), "%s", target);
        buffer_free(&source);
    }
}

Test(selector_names, a_kernel_does_not_depend_on_the_sizes)
{
    const anyblasAlgorithm_t chosen = heuristic(&ordinary);
    buffer first = {0}, second = {0};
    REQUIRE(emit_source(selector, &ordinary, &chosen, &first));
    REQUIRE(emit_source(selector, &(anyblasGemmProblem_t){.m = 900, .n = 1100, .k = 700}, &chosen,
                        &second));
    cr_expect(strcmp(first.data, second.data) == 0);
    buffer_free(&first);
    buffer_free(&second);
}
