// What the kernels of this folder must compute. They stand apart, so that no variant has to compile them.

extern "C" __global__ void scan_rows_reference(const unsigned int* in, unsigned int* out, int columns) {
  const size_t row = static_cast<size_t>(blockIdx.x) * columns;
  unsigned sum = 0;
  for (int column = 0; column < columns; ++column) out[row + column] = sum += in[row + column];
}

extern "C" __global__ void multiply_reference(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n * n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum = fmaf(a[i / n * n + k], b[k * n + i % n], sum);
  c[i] = sum;
}

extern "C" __global__ void match_reference(const float* image, const float* pattern, float* scores, int n) {
  constexpr int side = 15;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n * n) return;
  float sum = 0;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const float difference = image[(i / n + y) * (n + side - 1) + i % n + x] - pattern[y * side + x];
      sum = fmaf(difference, difference, sum);
    }
  }
  scores[i] = sum;
}

extern "C" __global__ void nearest_reference(const float* queries, const float* points, float* distances,
                                             int query_count, int point_count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= query_count) return;
  float least = 3e38F;
  for (int j = 0; j < point_count; ++j) {
    const float x = queries[3 * i] - points[3 * j];
    const float y = queries[3 * i + 1] - points[3 * j + 1];
    const float z = queries[3 * i + 2] - points[3 * j + 2];
    least = fminf(least, fmaf(z, z, fmaf(y, y, x * x)));
  }
  distances[i] = least;
}

extern "C" __global__ void square_reference(const float* in, float* out, long long n) {
  const long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}
