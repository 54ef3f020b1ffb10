# What anyblas and anyblas-bench have in common.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(anyblas_program_support STATIC ${sources})
# The library exports no table reader, so the programs hold a copy.
target_link_libraries(anyblas_program_support PUBLIC anyblas::anyblas anyblas_base)
anyblas_strict_warnings(anyblas_program_support)
