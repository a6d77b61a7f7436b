autotune_library(reader autotune_t1)
