# find_package(anyblas) gives the targets anyblas::anyblas and anyblas::anyblas_static.

include(CMakeFindDependencyMacro)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/anyblasTargets.cmake")
