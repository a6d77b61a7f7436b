// y = A x for a row-major matrix. A warp takes a row, and x passes through shared memory a tile at a time.
#pragma once

template <int warps, int tile>
__global__ void matvec(const float* a, const float* x, float* y, int rows, int columns) {
  __shared__ float staged[tile];
  const int lane = threadIdx.x % 32;
  const int row = blockIdx.x * warps + threadIdx.x / 32;
  const float* line = a + static_cast<long long>(row) * columns;

  float sum = 0;
  for (int first = 0; first < columns; first += tile) {
    const int length = min(tile, columns - first);
    for (int i = threadIdx.x; i < length; i += warps * 32) staged[i] = x[first + i];
    __syncthreads();
    if (row < rows) {
      int j = threadIdx.x % 32;
      for (; j + 32 < length; j += 64) {
        const float pair = line[first + j] * staged[j] + line[first + j + 32] * staged[j + 32];
        sum += pair;
      }
      for (; j < length; j += 32) sum += line[first + j] * staged[j];
    }
    __syncthreads();
  }
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (lane == 0 && row < rows) y[row] = sum;
}
