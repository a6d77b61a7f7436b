// init_scratch gives each scratch buffer its fill and writes nothing beyond it, with a stream or without.
#include <cmath>

#include "../program.cuh"
#include "k.cuh"
#include "tuned/k.cuh"

int main() {
  const int n = 1001;
  const auto bytes = tuned::k::scratch_bytes(n);
  const auto step = [](size_t i) { return int(i % 7) - 3; };
  cudaStream_t stream = nullptr;
  require(cudaStreamCreate(&stream), "cudaStreamCreate");

  for (const bool has_stream : {false, true}) {
    float* gain = dirty_buffer<float>(bytes.gain);
    float* staging = dirty_buffer<float>(bytes.staging);
    int* steps = dirty_buffer<int>(bytes.steps + sizeof(int));
    double* ramp = dirty_buffer<double>(bytes.ramp);
    float* lowest = dirty_buffer<float>(bytes.lowest);
    require(has_stream ? tuned::k::init_scratch(gain, staging, steps, ramp, lowest, n, stream)
                       : tuned::k::init_scratch(gain, staging, steps, ramp, lowest, n),
            "init_scratch");
    require_all(gain, 3, 1.5f, "gain");
    require_each(steps, n + 1, [&](size_t i) { return i < n ? step(i) : 0x01010101; }, "steps");
    require_each(ramp, 100, [](size_t i) { return i / 4.0; }, "ramp");
    require_all(lowest, 1, -INFINITY, "lowest");

    float* y = filled_buffer(n, -1);
    require(tuned::k::launch(filled_buffer(n, -2), y, gain, staging, steps, ramp, lowest, n), "launch");
    require_each(y, n, [&](size_t i) { return -3 + step(i) + i % 100 / 4.0f; }, "y");
  }
}
