autotune_library(trial autotune_base)
