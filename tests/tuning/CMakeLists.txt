autotune_test(tuning autotune_tuning)
