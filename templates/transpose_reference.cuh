// The transpose that transpose.cuh is checked against: a thread for each element.
#pragma once

template <class T>
__global__ void transpose_reference(const T* in, T* out, int rows, int columns) {
  const long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < static_cast<long long>(rows) * columns) out[i] = in[i % rows * columns + i / rows];
}
