// The launcher is right at multiples of 4 that end in a partial tile.
#include "../program.cuh"
#include "k.cuh"
#include "tuned/k.cuh"

int main() {
  for (const int n : {4, 100, 1000, 100000, 1000000, 1000001, 10000000, 10000004}) {
    std::printf("n = %d\n", n);
    float* y = filled_buffer(n, -1);
    require(tuned::k::launch(filled_buffer(n, 1), y, n), "launch");
    require_all(y, n, 2, "y");
  }
}
