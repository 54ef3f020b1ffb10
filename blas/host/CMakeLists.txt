# libanyblas_host.so, which sees the public headers alone.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(anyblas_host SHARED ${sources} ../counts/call_counts.c ../../base/notice.c)
add_library(anyblas::anyblas_host ALIAS anyblas_host)
target_compile_definitions(anyblas_host PRIVATE _GNU_SOURCE)
target_link_libraries(anyblas_host PRIVATE anyblas Threads::Threads ${CMAKE_DL_LIBS} m)
anyblas_strict_warnings(anyblas_host)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(anyblas_host PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(anyblas_host PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports})
