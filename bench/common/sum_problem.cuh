// The buffers for summing n floats with templates/reduce.cuh, and the right answer.
#pragma once

#include <cmath>

#include "reduce_reference.cuh"
#include "timing.cuh"

namespace bench {

/// Pseudo-random values in [0, 1).
template <class T>
__global__ void fill_uniform(T* values, long long count) {
  const long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count) values[i] = static_cast<T>((i + 1) * 0x9e3779b97f4a7c15ull >> 40) / (1 << 24);
}

struct SumProblem {
  long long n;
  DeviceArray<float> in;
  DeviceArray<float> out{1};
  DeviceArray<float> partials{4096};
  DeviceArray<unsigned> ticket{1};
  float expected = 0;

  explicit SumProblem(long long count) : n(count), in(count) {
    fill_uniform<<<n / 256 + 1, 256>>>(in.data(), n);
    reduce_reference<<<1, reference_threads>>>(in.data(), out.data(), partials.data(), ticket.data(), n);
    check(cudaGetLastError());
    expected = out.read();
  }

  /// Ends the program unless the launch writes the right sum.
  void verify(const Launch& launch) const {
    const float poison = NAN;
    out.write(&poison, 1);
    check(launch(nullptr));
    const float sum = out.read();
    if (std::isnan(sum) || std::abs(sum - expected) > 1e-5 * expected)
      fail("the sum of " + std::to_string(n) + " floats is " + std::to_string(expected) + ", not " +
           std::to_string(sum));
  }
};

}  // namespace bench
