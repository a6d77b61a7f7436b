// The narrow row serves the tuned size, and the launcher is right where that row's offset would wrap.
#include "../program.cuh"
#include "k.cuh"
#include "tuned/k.cuh"

int main() {
  if (!tuned::k::select(tuned::current_device(), 1 << 24).narrow) {
    std::printf("the narrow row does not serve the size at which it won\n");
    return 1;
  }
  const long long n = (1LL << 30) + 1000;
  float* y = dirty_buffer<float>(n * sizeof(float));
  require(tuned::k::launch(y, n), "launch");
  require_all(y, 2000, 1, "the start of y");
  require_all(y + n - 2000, 2000, 1, "the end of y");
}
