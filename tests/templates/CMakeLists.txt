autotune_test(templates)
