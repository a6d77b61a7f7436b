// Moves whole arrays between the host and the device, and compares them.
#pragma once

#include <cmath>
#include <vector>

#include "device.cuh"

namespace bench {

/// Pseudo-random values from `low` to `high`.
template <class T>
std::vector<T> scattered_values(size_t count, float low, float high) {
  std::vector<T> values(count);
  unsigned long long state = count;
  for (T& value : values) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    value = static_cast<T>(low + (high - low) * static_cast<float>(state >> 40) / (1 << 24));
  }
  return values;
}

template <class T>
void upload(const std::vector<T>& values, const DeviceArray<T>& array) {
  array.write(values.data(), values.size());
  check(cudaDeviceSynchronize());  // streams that do not block would not wait for the copy
}

template <class T>
std::vector<T> download(const DeviceArray<T>& array) {
  std::vector<T> values(array.size());
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  check(cudaMemcpy(values.data(), array.data(), values.size() * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

/// Makes floating elements NaN, so that any left unwritten fail a comparison.
template <class T>
void poison(const DeviceArray<T>& array) {
  check(cudaMemset(array.data(), 0xff, array.size() * sizeof(T)));
  check(cudaDeviceSynchronize());
}

/// Ends the program unless each element is within `rtol` of the expected one.
template <class T>
void expect_close(const DeviceArray<T>& array, const std::vector<T>& expected, double rtol,
                  const std::string& what) {
  const std::vector<T> actual = download(array);
  for (size_t i = 0; i < actual.size(); ++i) {
    const auto got = static_cast<double>(actual[i]);
    const auto wanted = static_cast<double>(expected[i]);
    if (!(std::abs(got - wanted) <= rtol * std::abs(wanted)))
      fail(what + ": element " + std::to_string(i) + " is " + std::to_string(got) + " instead of " +
           std::to_string(wanted));
  }
}

}  // namespace bench
