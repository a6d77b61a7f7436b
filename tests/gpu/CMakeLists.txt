autotune_test(gpu autotune_emit)
add_dependencies(gpu_tests autotune)
