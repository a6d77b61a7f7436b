#pragma once

#include "common.cuh"

enum class Form { direct, separable, integer };

// The pixels around the one with this index. The image's edge is repeated.
struct Window {
  const unsigned char* image;
  Index width, height, index;

  __device__ int operator()(int dx, int dy) const {
    const Index x = min(max(index % width + dx, Index{0}), width - 1);
    const Index y = min(max(index / width + dy, Index{0}), height - 1);
    return image[y * width + x];
  }
};

// Sixteen times the 3 x 3 binomial blur.
__device__ inline int blurred(const Window& at) {
  int sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) sum += (2 - dx * dx) * (2 - dy * dy) * at(dx, dy);
  }
  return sum;
}

// Each pixel less its blurred value, on a scale where white is 1.
template <Form form>
__global__ void high_pass(const unsigned char* image, float* y, Index width, Index height) {
  const Index i = thread_index();
  if (i >= width * height) return;
  const Window at{image, width, height, i};
  if constexpr (form == Form::direct) {
    const float weights[3][3] = {
        {-0.0625f, -0.125f, -0.0625f}, {-0.125f, 0.75f, -0.125f}, {-0.0625f, -0.125f, -0.0625f}};
    float sum = 0;
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) sum += weights[dy + 1][dx + 1] * (at(dx, dy) / 255.0f);
    }
    y[i] = sum;
  } else if constexpr (form == Form::separable) {
    const float unit = 1 / 255.0f;
    const auto across = [&](int dy) { return (0.25f * (at(-1, dy) + at(1, dy)) + 0.5f * at(0, dy)) * unit; };
    y[i] = at(0, 0) * unit - (0.25f * (across(-1) + across(1)) + 0.5f * across(0));
  } else {
    y[i] = (16 * at(0, 0) - blurred(at)) * (1 / (16 * 255.0f));
  }
}

static __global__ void high_pass_reference(const unsigned char* image, float* y, Index width, Index height) {
  const Index i = thread_index();
  if (i >= width * height) return;
  const Window at{image, width, height, i};
  y[i] = (at(0, 0) - blurred(at) / 16.0) / 255;
}
