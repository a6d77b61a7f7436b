autotune_library(t1 autotune_space)

# At -O3, GCC 12 warns falsely about the clean-up of nested aggregates that have default members.
target_compile_options(autotune_t1 PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
