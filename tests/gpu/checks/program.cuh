// What the cases' programs share. Each prints what is wrong, and then exits 1.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

/// Ends the program if this call failed, or any work that is queued fails.
inline void require(cudaError_t status, const char* what) {
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", what, cudaGetErrorName(status));
  std::exit(1);
}

/// A buffer of which every byte is 1, as memory that has been used before might be.
template <class T>
T* dirty_buffer(size_t bytes) {
  T* buffer = nullptr;
  require(cudaMalloc(&buffer, bytes), "cudaMalloc");
  require(cudaMemset(buffer, 1, bytes), "cudaMemset");
  return buffer;
}

inline float* filled_buffer(size_t count, float value) {
  const std::vector<float> host(count, value);
  float* buffer = dirty_buffer<float>(count * sizeof(float));
  require(cudaMemcpy(buffer, host.data(), count * sizeof(float), cudaMemcpyHostToDevice), "upload");
  return buffer;
}

/// Ends the program unless element i is `expected(i)`, for each i below `count`.
template <class T, class Expected>
void require_each(const T* buffer, size_t count, const Expected& expected, const char* what) {
  std::vector<T> host(count);
  require(cudaMemcpy(host.data(), buffer, count * sizeof(T), cudaMemcpyDeviceToHost), "download");
  for (size_t i = 0; i < count; ++i) {
    if (host[i] == expected(i)) continue;
    std::printf("%s[%zu] is %g, and should be %g\n", what, i, double(host[i]), double(expected(i)));
    std::exit(1);
  }
}

inline void require_all(const float* buffer, size_t count, float value, const char* what) {
  require_each(buffer, count, [&](size_t) { return value; }, what);
}
