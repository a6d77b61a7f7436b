autotune_library(space autotune_expr autotune::yaml-cpp)
