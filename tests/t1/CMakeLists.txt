autotune_test(t1 autotune_codegen autotune_report)
add_dependencies(t1_tests autotune)
