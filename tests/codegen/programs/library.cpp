// Compiled once for each output folder of folders_test.cpp, with REPORT as the name of its function.
#include <cstdio>

template <int block>
void add(int*) {}

#include "tuned/add.cuh"

void REPORT(long long n) {  // NOLINT(readability-identifier-naming)
  const auto chosen = tuned::add::select(tuned::current_device(), n);
  tuned::add::launch(nullptr, n);
  std::printf("%s %d %s %u %u %zu\n", to_string(tuned::gpu{}), chosen.block, to_string(chosen.matched),
              fake::last_launch.config.blockDim.x, fake::last_launch.config.gridDim.x,
              tuned::add::scratch_bytes(n).out);
}
