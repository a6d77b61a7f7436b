autotune_library(base ${AUTOTUNE_FMT} nlohmann_json::nlohmann_json Boost::headers autotune::xxhash Threads::Threads)
target_compile_definitions(autotune_base PUBLIC AUTOTUNE_VERSION="${PROJECT_VERSION}")
