# A pretend NVIDIA driver, and the tests of the CUDA back end that run on it.

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.c)
add_library(pretend_cuda SHARED ${driver_sources})
set_target_properties(pretend_cuda PROPERTIES
    OUTPUT_NAME cuda.so.1 SUFFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/driver
    C_VISIBILITY_PRESET default)
file(CONFIGURE OUTPUT driver.map CONTENT "{ global: cu[A-Z]*; nvPTX*; pretend_*; local: *; };\n")
target_link_options(pretend_cuda PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/driver.map)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/driver)
file(CREATE_LINK libcuda.so.1 ${CMAKE_CURRENT_BINARY_DIR}/driver/libnvidia-ptxjitcompiler.so.1 SYMBOLIC)
target_include_directories(pretend_cuda SYSTEM PUBLIC ${ANYBLAS_CUDA_INCLUDE_DIR})
target_compile_definitions(pretend_cuda PRIVATE _GNU_SOURCE)
target_link_libraries(pretend_cuda PRIVATE Threads::Threads)
anyblas_strict_warnings(pretend_cuda)
target_compile_options(pretend_cuda PRIVATE -Wno-missing-prototypes -fno-strict-aliasing)

file(GLOB test_sources CONFIGURE_DEPENDS *.c)
add_executable(anyblas-cuda-tests ${test_sources})
target_link_libraries(anyblas-cuda-tests PRIVATE pretend_cuda anyblas_test_support ${CRITERION_LIBRARY})
# Unlike a run path, the older kind comes before LD_LIBRARY_PATH, where a real driver may be.
target_link_options(anyblas-cuda-tests PRIVATE LINKER:--disable-new-dtags)
target_compile_options(anyblas-cuda-tests PRIVATE -O0)
anyblas_strict_warnings(anyblas-cuda-tests)
add_test(NAME cuda COMMAND anyblas-cuda-tests)
set_tests_properties(cuda PROPERTIES LABELS programs)
