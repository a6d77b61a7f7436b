// What the tuner checks this folder's kernels against. These work in double precision, and share no code with
// them.
#pragma once

inline __device__ long long thread_in_grid() {
  return static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
}

/// A block takes a row, and each of its threads works out the row's statistics for itself.
__global__ void layer_norm_reference(const float* x, const float* gamma, const float* beta, float* y,
                                     float epsilon, int columns) {
  x += static_cast<long long>(blockIdx.x) * columns;
  y += static_cast<long long>(blockIdx.x) * columns;
  double mean = 0;
  for (int i = 0; i < columns; ++i) mean += x[i];
  mean /= columns;
  double variance = 0;
  for (int i = 0; i < columns; ++i) variance += (x[i] - mean) * (x[i] - mean);
  const double deviation = sqrt(variance / columns + epsilon);
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    y[i] = static_cast<float>((x[i] - mean) / deviation * gamma[i] + beta[i]);
}

__global__ void adam_reference(float* weights, float* means, float* squares, const float* gradients,
                               float rate, float beta1, float beta2, float epsilon, float decay,
                               long long n) {
  const long long i = thread_in_grid();
  if (i >= n) return;
  const double gradient = gradients[i];
  const double weight = weights[i];
  const double mean = static_cast<double>(beta1) * means[i] + (1.0 - beta1) * gradient;
  const double square = static_cast<double>(beta2) * squares[i] + (1.0 - beta2) * gradient * gradient;
  means[i] = static_cast<float>(mean);
  squares[i] = static_cast<float>(square);
  weights[i] = static_cast<float>(weight - rate * (mean / (sqrt(square) + epsilon) + decay * weight));
}

/// A block counts the bytes that equal its index.
__global__ void histogram_reference(const unsigned char* bytes, unsigned* counts, long long n) {
  unsigned count = 0;
#pragma unroll 16
  for (long long i = threadIdx.x; i < n; i += blockDim.x) count += bytes[i] == blockIdx.x;
  if (threadIdx.x == 0) counts[blockIdx.x] = 0;
  __syncthreads();
  atomicAdd(&counts[blockIdx.x], count);
}

__global__ void scan_reference(const float* in, float* out, int rows, int columns) {
  const long long row = thread_in_grid();
  if (row >= rows) return;
  double sum = 0;
  for (long long i = row * columns; i < (row + 1) * columns; ++i) {
    sum += in[i];
    out[i] = static_cast<float>(sum);
  }
}

__global__ void matvec_reference(const float* a, const float* x, float* y, int rows, int columns) {
  const long long row = thread_in_grid();
  if (row >= rows) return;
  double sum = 0;
  for (int i = 0; i < columns; ++i) sum += static_cast<double>(a[row * columns + i]) * x[i];
  y[row] = static_cast<float>(sum);
}

template <int radius>
__global__ void stencil_reference(const float* in, const float* weights, float* out, long long n) {
  const long long i = thread_in_grid();
  if (i >= n) return;
  double sum = 0;
  for (int offset = -radius; offset <= radius; ++offset) {
    if (i + offset >= 0 && i + offset < n)
      sum += static_cast<double>(weights[radius + offset]) * in[i + offset];
  }
  out[i] = static_cast<float>(sum);
}
