// `launch` is right at shapes throughout the range, and takes the row that `select` names, which is not
// always the same.
#include <set>

#include "../program.cuh"
#include "k.cuh"
#include "tuned/k.cuh"

int main() {
  const float* x = filled_buffer(1 << 23, 1);
  float* y = filled_buffer(1 << 23, 0);
  std::set<int> tiles;
  for (const int rows : {1, 37, 1000, 2048, 16383}) {
    for (const int columns : {1, 41, 512}) {
      require(cudaMemset(y, 0, sizeof(float) << 23), "cudaMemset");
      require(tuned::k::launch(x, y, rows, columns), "launch");
      require_each(
          y, static_cast<size_t>(rows) * columns,
          [&](size_t i) { return static_cast<float>(1 + i % columns); }, "y");

      const auto selected = tuned::k::select(tuned::current_device(), rows, columns);
      tiles.insert(selected.block * selected.items);
      const auto agrees = [&](auto p) {
        return p.block == selected.block && p.items == selected.items ? cudaSuccess : cudaErrorUnknown;
      };
      require(tuned::k::dispatch(rows, columns, agrees), "dispatch");
    }
  }
  return tiles.size() > 1 ? 0 : 1;
}
