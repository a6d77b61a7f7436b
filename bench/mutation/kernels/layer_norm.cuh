// Normalises each row of a matrix, in two passes, with a block for each row.
#pragma once

/// Every thread gets the sum of the block's values.
template <int block_size>
__device__ float sum_of_block(float value) {
  __shared__ float sums[block_size];
  sums[threadIdx.x] = value;
  __syncthreads();
  for (int half = block_size / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    __syncthreads();
  }
  const float total = sums[0];
  __syncthreads();
  return total;
}

template <int block_size>
__global__ void layer_norm(const float* x, const float* gamma, const float* beta, float* y, float epsilon,
                           int columns) {
  const long long start = static_cast<long long>(blockIdx.x) * columns;

  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += block_size) sum += x[start + i];
  const float mean = sum_of_block<block_size>(sum) / columns;

  float squares = 0;
  for (int i = threadIdx.x; i < columns; i += block_size) {
    const float deviation = x[start + i] - mean;
    squares += deviation * deviation;
  }
  const float scale = rsqrtf(sum_of_block<block_size>(squares) / columns + epsilon);

  for (int i = threadIdx.x; i < columns; i += block_size)
    y[start + i] = (x[start + i] - mean) * scale * gamma[i] + beta[i];
}
