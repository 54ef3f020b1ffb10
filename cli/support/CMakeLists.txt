# What anyblas and anyblas-bench have in common.
add_library(anyblas_program_support STATIC
    command_line.c data_kind.c failure.c gemm_type.c json.c shape.c shapes_file.c)
target_include_directories(anyblas_program_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
# The library exports no table reader, so the programs hold a copy.
target_link_libraries(anyblas_program_support PUBLIC anyblas::anyblas anyblas_base anyblas_tables)
anyblas_strict_warnings(anyblas_program_support)
