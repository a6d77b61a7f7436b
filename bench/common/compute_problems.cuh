// Random inputs and the reference's results for sgemm and conv2d, for their benchmarks and their tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "conv2d_reference.cuh"
#include "host_arrays.cuh"
#include "sgemm_reference.cuh"

namespace bench {

/// Floats in device memory, uniform on [-1, 1) at first.
class RandomFloats : public DeviceArray<float> {
 public:
  RandomFloats(size_t count, unsigned seed) : DeviceArray(count) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> draw(-1, 1);
    std::vector<float> values(count);
    for (float& value : values) value = draw(random);
    upload(values, *this);
  }
};

inline constexpr float float32_tolerance = 2e-5f;  // too tight for TF32

/// The tolerance is a share of the largest result, since terms of both signs leave some results near 0.
inline void expect_within(const std::vector<float>& actual, const std::vector<float>& expected,
                          const std::string& what, float tolerance = float32_tolerance) {
  float largest = 1;
  for (const float value : expected) largest = std::max(largest, std::abs(value));
  for (size_t i = 0; i < expected.size(); ++i) {
    if (!(std::abs(actual[i] - expected[i]) <= tolerance * largest))
      fail(what + ": element " + std::to_string(i) + " is " + std::to_string(actual[i]) + " instead of " +
           std::to_string(expected[i]));
  }
}

inline dim3 grid_over(int columns, int rows, dim3 per_block) {
  return {(columns + per_block.x - 1) / per_block.x, (rows + per_block.y - 1) / per_block.y};
}

inline constexpr dim3 reference_block{32, 8};

struct GemmProblem {
  int m;
  int n;
  int k;
  float alpha = 1;
  float beta = 0;
  RandomFloats a{static_cast<size_t>(m) * k, 1};
  RandomFloats b{static_cast<size_t>(k) * n, 2};
  RandomFloats c{static_cast<size_t>(m) * n, 3};

  /// Ends the program unless `launch(stream)` gives what the reference does.
  template <class Launch>
  void verify(const Launch& launch, const std::string& what) const {
    if (beta == 0) poison(c);
    const std::vector<float> before = download(c);
    check(launch(nullptr));
    const std::vector<float> actual = download(c);
    upload(before, c);
    sgemm_reference<<<grid_over(n, m, reference_block), reference_block>>>(a.data(), b.data(), c.data(), m, n,
                                                                           k, alpha, beta);
    expect_within(actual, download(c),
                  what + " at " + std::to_string(m) + " x " + std::to_string(n) + " x " + std::to_string(k));
  }
};

/// A copy of an image, as conv2d wants it: reading 0 outside.
class BorderTexture {
 public:
  BorderTexture(const float* image, int width, int height) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    const size_t row_bytes = width * sizeof(float);
    check(cudaMallocArray(&array_, &format, width, height));
    check(cudaMemcpy2DToArray(array_, 0, 0, image, row_bytes, row_bytes, height, cudaMemcpyDeviceToDevice));

    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array_;
    cudaTextureDesc sampling{};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeBorder;
    check(cudaCreateTextureObject(&object_, &resource, &sampling, nullptr));
  }
  ~BorderTexture() {
    cudaDestroyTextureObject(object_);
    cudaFreeArray(array_);
  }
  BorderTexture(const BorderTexture&) = delete;
  BorderTexture& operator=(const BorderTexture&) = delete;

  cudaTextureObject_t object() const { return object_; }

 private:
  cudaArray_t array_ = nullptr;
  cudaTextureObject_t object_ = 0;
};

template <int filter_width>
struct ConvProblem {
  int width;
  int height;
  RandomFloats image{static_cast<size_t>(width) * height, 1};
  BorderTexture texture{image.data(), width, height};
  RandomFloats filter{size_t{filter_width} * filter_width, 2};
  RandomFloats out{image.size(), 3};

  /// Ends the program unless `launch(stream)` gives what the reference does.
  template <class Launch>
  void verify(const Launch& launch, const std::string& what, float tolerance = float32_tolerance) const {
    poison(out);
    check(launch(nullptr));
    const std::vector<float> actual = download(out);
    conv2d_reference<filter_width><<<grid_over(width, height, reference_block), reference_block>>>(
        image.data(), filter.data(), out.data(), width, height);
    expect_within(actual, download(out),
                  what + " at " + std::to_string(width) + " x " + std::to_string(height), tolerance);
  }
};

}  // namespace bench
