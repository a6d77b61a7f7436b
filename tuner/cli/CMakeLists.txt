autotune_library(cli autotune_tuning autotune_codegen autotune_report autotune_init autotune_fleet Boost::program_options)

autotune_program(autotune main.cpp)
target_link_libraries(autotune PRIVATE autotune_cli)
add_dependencies(autotune autotune-compiler autotune-worker)
