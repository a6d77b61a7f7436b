autotune_library(space autotune_trial autotune::yaml-cpp)
autotune_embed(autotune_space checked_arithmetic checked_arithmetic.hpp)
