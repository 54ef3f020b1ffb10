/* Level 3 on matrices that are larger than the device memory allowed. */
#include "tests/host/blas_case.h"
#include "tests/host/spy.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/* Tiles have 16 rows in f32, and 8 in the other types. */
enum { BUDGET = 24 << 10 };

static void use_small_tiles(void)
{
    setenv("ANYBLAS_STRICT", "1", 1);
    setenv("ANYBLAS_HOST_MEMORY", "24K", 1);
}

static void expect_tiled(const blas_case *call)
{
    spy.downloads = 0;
    expect_case(call);
    cr_expect(spy.downloads >= 3, "%s made %ld tiles", call->routine, (long)spy.downloads);
    cr_expect(spy.peak_bytes <= BUDGET, "%s took %zu bytes", call->routine, spy.peak_bytes);
    cr_expect(spy.errors == 0);
}

typedef struct {
    const char *routine, *sides, *uplos, *transposes, *transposes_b, *diags;
} family;

/* Takes the next digit of `index`, in the base of the number of choices. */
static char choose(const char *choices, int *index)
{
    if (!choices)
        return 0;
    const int count = (int)strlen(choices);
    const char letter = choices[*index % count];
    *index /= count;
    return letter;
}

static void expect_every_form(family all, double complex alpha, double complex beta)
{
    for (int form = 0;; form++) {
        int index = form;
        blas_case call = {.routine = all.routine, .alpha = alpha, .beta = beta};
        call.side = choose(all.sides, &index);
        call.uplo = choose(all.uplos, &index);
        call.trans = choose(all.transposes, &index);
        call.trans_b = choose(all.transposes_b, &index);
        call.diag = choose(all.diags, &index);
        if (index > 0)
            return;
        expect_tiled(&call);
    }
}

TestSuite(tiling, .init = use_small_tiles);

Test(tiling, gemm)
{
    expect_every_form((family){"sgemm_", .transposes = "NT", .transposes_b = "NT"}, 2, 0);
    expect_every_form((family){"zgemm_", .transposes = "NTC", .transposes_b = "NC"}, 2 + I, 3 - I);
}

Test(tiling, symm_and_hemm)
{
    expect_every_form((family){"ssymm_", .sides = "LR", .uplos = "UL"}, 2, 0);
    expect_every_form((family){"zsymm_", .sides = "LR", .uplos = "UL"}, 2 + I, 3 - I);
    expect_every_form((family){"zhemm_", .sides = "LR", .uplos = "UL"}, 2 + I, 3 - I);
}

Test(tiling, rank_updates_write_one_triangle)
{
    expect_every_form((family){"ssyrk_", .uplos = "UL", .transposes = "NTC"}, 2, 0);
    expect_every_form((family){"ssyr2k_", .uplos = "UL", .transposes = "NT"}, 2, 3);
    expect_every_form((family){"zsyrk_", .uplos = "UL", .transposes = "NT"}, 2 + I, 3 - I);
    expect_every_form((family){"zherk_", .uplos = "UL", .transposes = "NC"}, 2, 3);
    expect_every_form((family){"zsyr2k_", .uplos = "UL", .transposes = "NT"}, 2 + I, 0);
    expect_every_form((family){"zher2k_", .uplos = "UL", .transposes = "NC"}, 2 + I, 3);
}

Test(tiling, trmm_in_place)
{
    expect_every_form((family){"strmm_", "LR", "UL", "NT", .diags = "NU"}, 2, 0);
    expect_every_form((family){"ztrmm_", "LR", "UL", "NC", .diags = "N"}, 2 + I, 0);
}

Test(tiling, trsm_in_place)
{
    expect_every_form((family){"strsm_", "LR", "UL", "NT", .diags = "NU"}, 2, 0);
    expect_every_form((family){"ztrsm_", "LR", "UL", "NC", .diags = "N"}, 2 + I, 0);
}

Test(tiling, zero_alpha_reads_no_factor)
{
    expect_every_form((family){"sgemm_", .transposes = "N", .transposes_b = "T"}, 0, 3);
    expect_every_form((family){"ssymm_", .sides = "LR", .uplos = "U"}, 0, 3);
    expect_every_form((family){"ssyr2k_", .uplos = "UL", .transposes = "N"}, 0, 0);
    expect_every_form((family){"strsm_", "LR", "U", "N", .diags = "N"}, 0, 0);
}

static const blas_case square = {"sgemm_", .trans = 'N', .trans_b = 'N', .m = 64,
                                 .n = 64,  .k = 64,      .alpha = 1};

Test(tiling, factors_that_fit_are_uploaded_once)
{
    setenv("ANYBLAS_HOST_MEMORY", "48K", 1);
    expect_case(&square);
    cr_expect(spy.downloads == 16);
    cr_expect(spy.uploaded_bytes == 2 * 64 * 64 * sizeof(float));
}

Test(tiling, factors_that_do_not_fit_are_still_reused)
{
    setenv("ANYBLAS_HOST_MEMORY", "48K", 1);
    spy.handle_limit = 1; /* what several workers evict depends on how they are scheduled */
    blas_case tall = square;
    tall.m = 16 * 24;
    expect_case(&tall);
    const long bands = 3; /* of 8 rows of tiles: A goes up once, and B at most once a band */
    const long most = (long)sizeof(float) * (tall.m + bands * tall.n) * tall.k;
    cr_expect(spy.peak_bytes <= 48 << 10);
    cr_expect(spy.uploaded_bytes <= most, "%ld bytes, over %ld", (long)spy.uploaded_bytes, most);
}

Test(tiling, copies_overlap)
{
    spy.copies_wait_for_company = true;
    expect_tiled(&square);
    cr_expect(spy.uploads_overlapped);
}

Test(tiling, makes_do_with_less_memory_than_its_budget)
{
    setenv("ANYBLAS_HOST_MEMORY", "48K", 1);
    spy.memory_limit = BUDGET;
    expect_tiled(&square);
}
