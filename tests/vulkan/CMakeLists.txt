# What the Vulkan back end's tests need beyond tests/test_vulkan*.c.

if(TARGET anyblas-tests AND ANYBLAS_HAVE_VULKAN)
    target_sources(anyblas-tests PRIVATE watched_driver.c)
endif()

# A sanitized library has other imports.
if(NOT ANYBLAS_SANITIZE)
    add_test(NAME portable_imports
        COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/portable_imports.sh $<TARGET_FILE:anyblas>)
    set_tests_properties(portable_imports PROPERTIES LABELS programs)
endif()
