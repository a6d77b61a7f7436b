autotune_library(init autotune_space)
