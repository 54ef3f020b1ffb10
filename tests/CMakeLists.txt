# anyblas-tests is the suite. anyblas-solo runs parts of it in one process, for the tools that
# cannot follow Criterion's children. anyblas-compile reports what a Vulkan driver makes of kernels.

find_path(CRITERION_INCLUDE_DIR criterion/criterion.h)
find_library(CRITERION_LIBRARY criterion)
if(NOT CRITERION_INCLUDE_DIR OR NOT CRITERION_LIBRARY)
    message(STATUS "anyblas: tests are off; install Criterion (libcriterion-dev) to get them")
    return()
endif()

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.c interpreter/*.c)
list(FILTER support_sources EXCLUDE REGEX "/test_[^/]*$")
add_library(anyblas_test_support STATIC ${support_sources})
target_include_directories(anyblas_test_support SYSTEM PUBLIC ${CRITERION_INCLUDE_DIR})
target_compile_definitions(anyblas_test_support PUBLIC _GNU_SOURCE)
target_link_libraries(anyblas_test_support PUBLIC anyblas_internals)
anyblas_strict_warnings(anyblas_test_support)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS backends/*.c blas/*.c dispatch/*.c ptx/*.c
    interpreter/test_*.c support/test_*.c)
if(NOT ANYBLAS_HAVE_VULKAN)
    list(FILTER test_sources EXCLUDE REGEX "/backends/vulkan/")
endif()
if(NOT ANYBLAS_HAVE_CUDA)
    list(FILTER test_sources EXCLUDE REGEX "/backends/cuda/")
endif()
add_executable(anyblas-tests ${test_sources})
target_link_libraries(anyblas-tests PRIVATE anyblas_test_support ${CRITERION_LIBRARY})
# Optimising assertions triples the build time and gains nothing: the arithmetic is in support/.
target_compile_options(anyblas-tests PRIVATE -O0)
anyblas_strict_warnings(anyblas-tests)
add_test(NAME suite COMMAND anyblas-tests)
set_tests_properties(suite PROPERTIES LABELS suite TIMEOUT 0)

if(ANYBLAS_HAVE_CUDA)
    add_subdirectory(cuda)
endif()

add_executable(anyblas-solo tools/solo.c tools/solo_routines.c)
target_link_libraries(anyblas-solo PRIVATE anyblas_test_support)
anyblas_strict_warnings(anyblas-solo)

if(ANYBLAS_HAVE_VULKAN)
    target_link_libraries(anyblas-tests PRIVATE anyblas_vulkan_program)

    add_executable(anyblas-validation-canary tools/validation_canary.c)
    target_link_libraries(anyblas-validation-canary PRIVATE anyblas_internals)
    anyblas_strict_warnings(anyblas-validation-canary)

    add_executable(anyblas-compile tools/compile.c tools/pipeline_statistics.c)
    target_link_libraries(anyblas-compile PRIVATE anyblas_test_support)
    anyblas_strict_warnings(anyblas-compile)
endif()
