// The product that sgemm.cuh is checked against: a thread per element, in double precision, sharing no code.
#pragma once

/// The grid's x covers the columns of C, and its y the rows.
template <class T>
__global__ void sgemm_reference(const T* a, const T* b, T* c, int m, int n, int k, T alpha, T beta) {
  const long long column = blockIdx.x * blockDim.x + threadIdx.x;
  const long long row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;

  double sum = 0;
  for (long long p = 0; p < k; ++p) sum += static_cast<double>(a[row * k + p]) * b[p * n + column];
  T& result = c[row * n + column];
  result = static_cast<T>(alpha * sum + (beta == 0 ? 0 : beta * result));
}
