autotune_library(space autotune_trial autotune::yaml-cpp)
autotune_embed(autotune_space checked_arithmetic checked_arithmetic.hpp)

# The reader and the T1 translation call each other, so they are one library, in two unity files.
file(GLOB t1_sources CONFIGURE_DEPENDS t1/*.cpp)
add_library(autotune_t1 OBJECT ${t1_sources})
target_link_libraries(autotune_t1 PRIVATE autotune_trial)
autotune_configure(autotune_t1)
target_sources(autotune_space PRIVATE $<TARGET_OBJECTS:autotune_t1>)

# At -O3, GCC 12 warns falsely about the clean-up of nested aggregates that have default members.
target_compile_options(autotune_t1 PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
