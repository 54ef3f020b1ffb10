# A sanitized library has other imports.
if(NOT ANYBLAS_SANITIZE)
    add_test(NAME portable_imports
        COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/portable_imports.sh $<TARGET_FILE:anyblas>)
    set_tests_properties(portable_imports PROPERTIES LABELS programs)
endif()
