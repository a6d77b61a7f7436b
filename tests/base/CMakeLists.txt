autotune_test(base autotune_base)
