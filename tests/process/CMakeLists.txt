# The library as part of a process: how it is loaded, and exit, fork, float modes and host memory.

add_test(NAME run_paths COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run_paths.sh
    ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
set_tests_properties(run_paths PROPERTIES LABELS programs)

# The sanitizers have their own ways with exit, fork and the address space.
if(ANYBLAS_SANITIZE)
    return()
endif()

add_executable(process_scenario scenario.c exit.c fork.c float_modes.c memory.c)
set_target_properties(process_scenario PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(process_scenario PRIVATE anyblas Threads::Threads m)
anyblas_strict_warnings(process_scenario)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scenario.h)
file(STRINGS scenario.h scenarios REGEX "^ +X\\(")
string(REGEX MATCHALL "[a-z_]+" scenarios "${scenarios}")
foreach(name IN LISTS scenarios)
    add_test(NAME process_${name} COMMAND process_scenario ${name})
    set_tests_properties(process_${name} PROPERTIES LABELS programs SKIP_RETURN_CODE 77)
endforeach()
