autotune_test(t1 autotune_emit)
add_dependencies(t1_tests autotune)
