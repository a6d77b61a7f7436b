autotune_test(space autotune_reader)
target_compile_definitions(space_tests PRIVATE HOST_COMPILER="${CMAKE_CXX_COMPILER}")
