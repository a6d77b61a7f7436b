// Scales scores and masks the upper triangle. mode 1 is wrong: it writes 0 for every live score.
template <int mode>
__global__ void mask(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n * n) return;
  if (i % n > i / n)
    y[i] = -1e9f;
  else
    y[i] = mode == 0 ? 0.125f * x[i] : 0.0f;
}
