#pragma once

#include "../slow_down.cuh"

enum Mode { leaves_padding, zeroes_padding, nan_in_padding, drops_last_column };

// Doubles rows of `width` elements, each of which is followed by 3 of padding. Only the last mode is wrong.
template <Mode mode>
__global__ void twice(const float* x, float* y, int width) {
  if (mode != drops_last_column) slow_down();
  const long long row = blockIdx.x * (width + 3LL);
  for (long long c = threadIdx.x; c < width + 3LL; c += blockDim.x) {
    if (c < (mode == drops_last_column ? width - 1 : width)) {
      y[row + c] = 2 * x[row + c];
    } else if (mode != leaves_padding) {
      y[row + c] = mode == nan_in_padding ? nanf("") : 0;
    }
  }
}
