add_subdirectory(measure)

# All but main, so that the tests can link it too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    commands/*.c cpu/*.c kernels/*.c report/*.c routines/*.c shapes/*.c)
add_library(anyblas_bench_commands STATIC ${sources})
target_link_libraries(anyblas_bench_commands PUBLIC anyblas_bench_measure)
anyblas_strict_warnings(anyblas_bench_commands)
# The CPU must round each operation by itself, as the kernel does.
set_source_files_properties(kernels/mandelbrot.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

add_executable(anyblas-bench main.c)
target_link_libraries(anyblas-bench PRIVATE anyblas_bench_commands)
anyblas_strict_warnings(anyblas-bench)
if(TARGET anyblas_host)
    add_dependencies(anyblas-bench anyblas_host) # which `routines` opens at run time
endif()

# It calls the library's own cost model, and so is linked with its hidden names.
file(GLOB sources CONFIGURE_DEPENDS fit/*.c)
add_executable(anyblas-fit ${sources})
target_link_libraries(anyblas-fit PRIVATE anyblas_internals anyblas_program_support)
anyblas_strict_warnings(anyblas-fit)

# It makes a Vulkan device of its own, as the example does.
if(ANYBLAS_HAVE_VULKAN)
    add_executable(anyblas-replay vulkan/replay.c ${PROJECT_SOURCE_DIR}/base/timing.c)
    target_link_libraries(anyblas-replay PRIVATE anyblas::anyblas anyblas_vulkan_program m)
    anyblas_strict_warnings(anyblas-replay)
endif()
