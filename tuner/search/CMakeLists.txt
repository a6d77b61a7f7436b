autotune_library(search autotune_space Threads::Threads)
target_link_libraries(autotune_search PRIVATE Eigen3::Eigen autotune::z)
