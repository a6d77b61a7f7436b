autotune_test(emit autotune_emit)
