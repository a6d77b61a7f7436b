autotune_library(store autotune_records autotune::sqlite3 ${CMAKE_DL_LIBS})
