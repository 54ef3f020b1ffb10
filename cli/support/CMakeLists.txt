# What anyblas and anyblas-bench have in common.
add_library(anyblas_program_support STATIC command_line.c failure.c gemm_type.c math_mode.c shape.c)
target_include_directories(anyblas_program_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(anyblas_program_support PUBLIC anyblas::anyblas)
anyblas_strict_warnings(anyblas_program_support)
