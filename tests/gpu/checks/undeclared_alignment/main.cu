// The launcher is right for pointers into the middle of a buffer, whichever of the two is offset.
#include "../program.cuh"
#include "k.cuh"
#include "tuned/k.cuh"

int main() {
  const int n = 1 << 16;
  for (const int x_offset : {0, 1, 2, 4}) {
    for (const int y_offset : {0, 1, 2, 4}) {
      std::printf("x + %d, y + %d\n", x_offset, y_offset);
      const float* x = filled_buffer(n + x_offset, 1) + x_offset;
      float* y = filled_buffer(n + y_offset, -1) + y_offset;
      require(tuned::k::launch(x, y, n), "launch");
      require_all(y, n, 2, "y");
    }
  }
}
