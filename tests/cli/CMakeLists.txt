# The real programs, in a folder where the worker is a scripted one.
set(rig ${PROJECT_BINARY_DIR}/tests/scripted)
add_executable(scripted_worker scripted_worker.cpp)
target_include_directories(scripted_worker PRIVATE ..)
target_link_libraries(scripted_worker PRIVATE autotune_worker)
set_target_properties(scripted_worker PROPERTIES OUTPUT_NAME autotune-worker RUNTIME_OUTPUT_DIRECTORY ${rig})
autotune_configure(scripted_worker)
add_custom_target(scripted_rig VERBATIM DEPENDS autotune scripted_worker
  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:autotune> $<TARGET_FILE:autotune-compiler> ${rig})

autotune_test(cli autotune_store)
add_dependencies(cli_tests scripted_rig)
