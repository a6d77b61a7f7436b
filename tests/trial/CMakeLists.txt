autotune_test(trial autotune_trial)
