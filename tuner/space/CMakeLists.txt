autotune_library(space autotune_trial autotune::yaml-cpp)
