autotune_test(gpu autotune_codegen)
add_dependencies(gpu_tests autotune)
