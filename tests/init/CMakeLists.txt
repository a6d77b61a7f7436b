autotune_test(init)
add_dependencies(init_tests autotune)
