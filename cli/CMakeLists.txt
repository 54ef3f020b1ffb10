add_subdirectory(support)

# The library has the target name anyblas.
add_executable(anyblas-cli devices_command.c emit_command.c explain_command.c main.c query.c)
set_target_properties(anyblas-cli PROPERTIES OUTPUT_NAME anyblas)
target_link_libraries(anyblas-cli PRIVATE anyblas_program_support)
anyblas_strict_warnings(anyblas-cli)
