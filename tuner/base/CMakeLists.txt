autotune_library(base ${AUTOTUNE_FMT} nlohmann_json::nlohmann_json Boost::headers autotune::xxhash Threads::Threads)
