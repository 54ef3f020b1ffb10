# Turns a profile of the cost model into C, so that the library has no file to find.

function(anyblas_ship_profile name)
    set(table ${PROJECT_SOURCE_DIR}/dispatch/select/profiles/${name}.csv)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
    file(STRINGS ${table} rows REGEX "^[a-z0-9_]+,[a-z_]*,[0-9]")
    set(members "")
    foreach(row IN LISTS rows)
        string(REGEX MATCH "^(.+),(.*),(.+)$" row ${row})
        string(TOUPPER "${CMAKE_MATCH_2}" class)
        if(class)
            set(class ".of[COST_${class}]")
        endif()
        string(APPEND members "    ${class}.${CMAKE_MATCH_1} = ${CMAKE_MATCH_3},\n")
    endforeach()
    set(source ${PROJECT_BINARY_DIR}/profiles/${name}.c)
    file(CONFIGURE OUTPUT ${source} CONTENT
        "#include \"dispatch/select/cost_profile.h\"\n\nconst cost_profile ${name}_costs = {\n${members}};\n")
    target_sources(anyblas_dispatch PRIVATE ${source})
endfunction()

anyblas_ship_profile(cuda)
anyblas_ship_profile(vulkan)
