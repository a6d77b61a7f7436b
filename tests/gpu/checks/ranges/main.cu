// `launch` is right at shapes throughout the range, and both it and `select` take the variant that is fastest
// there.
#include "../program.cuh"
#include "k.cuh"
#include "tuned/k.cuh"

int main() {
  const float* x = filled_buffer(1 << 23, 1);
  float* y = filled_buffer(1 << 23, 0);
  for (const int rows : {1, 37, 1000, 2048, 16383}) {
    for (const int columns : {1, 13, 300, 512}) {
      require(cudaMemset(y, 0, sizeof(float) << 23), "cudaMemset");
      require(tuned::k::launch(x, y, rows, columns), "launch");
      require_each(
          y, static_cast<size_t>(rows) * columns,
          [&](size_t i) { return static_cast<float>(1 + i % columns); }, "y");

      int launched = 0;
      require(tuned::k::dispatch(rows, columns, [&](auto p) { launched = p.items; }), "dispatch");
      const int selected = tuned::k::select(tuned::current_device(), rows, columns).items;
      if (launched == selected && (rows > 1000 || selected == (columns > 64 ? 8 : 1))) continue;
      std::printf("at %d x %d, launch takes %d items and select %d\n", rows, columns, launched, selected);
      return 1;
    }
  }
}
