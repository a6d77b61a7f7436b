autotune_test(gpu)
add_dependencies(gpu_tests autotune)
