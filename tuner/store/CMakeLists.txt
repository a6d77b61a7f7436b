autotune_library(store autotune_trial autotune::sqlite3 ${CMAKE_DL_LIBS})
