/* Which calls reach a device, and which device. */
#include "tests/host/blas_case.h"
#include "tests/host/spy.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static blas_case gemm_of(int m, int n, int k)
{
    return (blas_case){"sgemm_", .trans = 'N', .trans_b = 'N', .m = m,
                       .n = n,   .k = k,       .alpha = 2,     .beta = 3};
}

static bool is_served(blas_case call)
{
    const long before = spy.downloads;
    expect_case(&call);
    return spy.downloads > before;
}

Test(routing, small_calls_start_no_driver)
{
    cr_expect(!is_served(gemm_of(100, 100, 100)));
    cr_expect(!is_served(gemm_of(1000, 1000, 8)));
    cr_expect(spy.listings == 0 && spy.opens == 0);
}

Test(routing, the_threshold_is_on_the_harmonic_mean)
{
    pretend_gpu();
    setenv("ANYBLAS_HOST_THRESHOLD", "24", 1);
    cr_expect(!is_served(gemm_of(24, 24, 23)));
    cr_expect(is_served(gemm_of(24, 24, 24)));
    cr_expect(!is_served(gemm_of(300, 300, 8)));
    cr_expect(is_served(gemm_of(48, 48, 12)));
    cr_expect(!is_served(
        (blas_case){"strsm_", 'R', 'U', 'N', .diag = 'N', .m = 48, .n = 16, .alpha = 1}));
    cr_expect(
        is_served((blas_case){"strmm_", 'L', 'U', 'N', .diag = 'N', .m = 48, .n = 16, .alpha = 1}));
}

Test(routing, a_cpu_is_not_opened)
{
    pretend_gpu();
    spy.pretended_kind = ANYBLAS_DEVICE_CPU;
    cr_expect(!is_served(gemm_of(24, 24, 24)));
    cr_expect(spy.listings == 1 && spy.opens == 0);
}

Test(routing, with_no_device_all_is_forwarded)
{
    pretend_gpu();
    spy.pretended_ids = (const char *const[]){NULL};
    cr_expect(!is_served(gemm_of(24, 24, 24)));
    cr_expect(spy.opens == 0 && spy.errors == 0);
}

Test(routing, with_no_system_blas_all_is_served)
{
    setenv("ANYBLAS_HOST_BLAS", "none", 1);
    cr_expect(is_served(gemm_of(2, 2, 2)));
}

Test(routing, the_library_is_never_its_own_system_blas)
{
    setenv("ANYBLAS_HOST_BLAS", "libanyblas_host.so.0", 1);
    cr_expect(is_served(gemm_of(2, 2, 2)));
}

/* Another back end lists the same GPUs, and the first is one that the program is using. */
static void expect_rank_takes(const char *id)
{
    pretend_gpu();
    spy.pretended_ids =
        (const char *const[]){"cuda:2", "cuda:0", "cuda:10", "vulkan:0", "vulkan:1", NULL};
    spy.cannot_open = true;
    cr_expect(!is_served(gemm_of(8, 8, 8)));
    cr_expect_str_eq(spy.opened_id, id);
}

Test(ranks, without_mpi_the_best_device_serves)
{
    expect_rank_takes("cuda:2");
}

Test(ranks, open_mpi_outranks_slurm)
{
    setenv("OMPI_COMM_WORLD_LOCAL_RANK", "2", 1);
    setenv("SLURM_LOCALID", "0", 1);
    expect_rank_takes("cuda:10");
}

Test(ranks, more_ranks_than_gpus_share_them)
{
    setenv("MPI_LOCALRANKID", "3", 1);
    expect_rank_takes("cuda:0");
}

Test(ranks, a_named_back_end_is_shared_out)
{
    spy.keeps_device_name = true;
    setenv("ANYBLAS_DEVICE", "vulkan", 1);
    setenv("SLURM_LOCALID", "1", 1);
    expect_rank_takes("vulkan:1");
}

Test(ranks, a_named_device_serves_every_rank)
{
    spy.keeps_device_name = true;
    setenv("ANYBLAS_DEVICE", "cuda:10", 1);
    setenv("MV2_COMM_WORLD_LOCAL_RANK", "1", 1);
    expect_rank_takes("cuda:10");
}
