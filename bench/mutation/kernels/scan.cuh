// The running sums along each row of a matrix. A block takes a row, a chunk at a time.
#pragma once

template <int block_size>
__global__ void scan(const float* in, float* out, int /*rows*/, int columns) {
  __shared__ float sums[block_size];
  const long long start = static_cast<long long>(blockIdx.x) * columns;

  float carry = 0;
  for (int first = 0; first < columns; first += block_size) {
    const int column = first + threadIdx.x;
    float value = 0;
    if (column < columns) value = in[start + column];
    sums[threadIdx.x] = value;
    __syncthreads();
    for (int distance = 1; distance < block_size; distance *= 2) {
      const float earlier = threadIdx.x >= distance ? sums[threadIdx.x - distance] : 0;
      __syncthreads();
      sums[threadIdx.x] += earlier;
      __syncthreads();
    }
    if (column < columns) out[start + column] = carry + sums[threadIdx.x];
    carry += sums[block_size - 1];
    __syncthreads();
  }
}
