autotune_library(trial autotune_base)
# For cuda_occupancy.h, which needs no library.
target_link_libraries(autotune_trial PRIVATE CUDA::toolkit)
