// What rms_norm.cuh is checked against: a warp for each row, in double precision.
#pragma once

template <class T>
__global__ void rms_norm_reference(const T* x, const T* weight, T* y, long long /*rows*/, long long columns,
                                   T epsilon) {
  const long long start = blockIdx.x * columns;
  double sum = 0;
  for (long long i = threadIdx.x; i < columns; i += 32)
    sum += static_cast<double>(x[start + i]) * x[start + i];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(0xffffffff, sum, distance);
  const double scale = 1 / sqrt(sum / columns + epsilon);
  for (long long i = threadIdx.x; i < columns; i += 32)
    y[start + i] = static_cast<T>(x[start + i] * scale * weight[i]);
}
