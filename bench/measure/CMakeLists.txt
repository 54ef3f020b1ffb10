# Checking and timing, with no command line and no report. trial.h shows how to drive it.
add_library(anyblas_bench_measure STATIC
    cuda_driver.c error_bound.c excerpt.c gemm_call.c host_sgemm.c operand_values.c parallel.c peer.c
    peer_lt.c planes.c precompile.c progress.c random.c reference.c rig.c scalars.c shared_library.c
    station.c statistics.c sweep.c timing.c trial.c workload.c)
target_include_directories(anyblas_bench_measure PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(anyblas_bench_measure
    PUBLIC anyblas_program_support Threads::Threads ${CMAKE_DL_LIBS} m)
anyblas_strict_warnings(anyblas_bench_measure)
