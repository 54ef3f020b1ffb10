# A user's project: it fetches anyblas from REPOSITORY if that is set, else finds it installed.
cmake_minimum_required(VERSION 3.21)
project(outside C)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(anyblas GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
    FetchContent_MakeAvailable(anyblas)
else()
    find_package(anyblas ${WANTED_VERSION} REQUIRED)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Werror)

add_executable(shared_c main.c)
target_link_libraries(shared_c PRIVATE anyblas::anyblas)

add_executable(static_c main.c)
target_link_libraries(static_c PRIVATE anyblas::anyblas_static)

find_program(HAVE_CXX c++)
if(HAVE_CXX)
    enable_language(CXX)
    configure_file(main.c main.cpp COPYONLY)
    add_executable(shared_cxx ${CMAKE_CURRENT_BINARY_DIR}/main.cpp)
    target_link_libraries(shared_cxx PRIVATE anyblas::anyblas)
endif()
