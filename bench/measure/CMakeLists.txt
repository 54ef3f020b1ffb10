# Checking and timing, with no command line and no report. trial.h shows how to drive it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(anyblas_bench_measure STATIC ${sources})
target_link_libraries(anyblas_bench_measure
    PUBLIC anyblas_program_support Threads::Threads ${CMAKE_DL_LIBS} m)
anyblas_strict_warnings(anyblas_bench_measure)
