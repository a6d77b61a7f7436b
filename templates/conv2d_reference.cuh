// The filter that conv2d.cuh is checked against: a thread per pixel, in double precision, sharing no code.
#pragma once

template <int filter_width>
__global__ void conv2d_reference(const float* image, const float* filter, float* out, int width, int height) {
  const long long x = blockIdx.x * blockDim.x + threadIdx.x;
  const long long y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  double sum = 0;
#pragma unroll 1
  for (int i = 0; i < filter_width; ++i) {
    for (int j = 0; j < filter_width; ++j) {
      const long long row = y + i - filter_width / 2;
      const long long column = x + j - filter_width / 2;
      if (row >= 0 && row < height && column >= 0 && column < width)
        sum += static_cast<double>(filter[i * filter_width + j]) * image[row * width + column];
    }
  }
  out[y * width + x] = static_cast<float>(sum);
}
