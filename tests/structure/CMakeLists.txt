autotune_test(structure)
