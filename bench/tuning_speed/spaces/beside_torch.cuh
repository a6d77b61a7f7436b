// A kernel as it stands in a PyTorch extension.
#include <c10/cuda/CUDAStream.h>
#include <torch/all.h>

template <int block, int items>
__global__ void __launch_bounds__(block) swish(const float* x, float* y, int n) {
  const int first = blockIdx.x * block * items + threadIdx.x;
#pragma unroll
  for (int item = 0; item < items; ++item) {
    const int i = first + item * block;
    if (i < n) y[i] = x[i] / (1 + expf(-x[i]));
  }
}

torch::Tensor swish_forward(const torch::Tensor& x) {
  torch::Tensor y = torch::empty_like(x);
  const int n = static_cast<int>(x.numel());
  swish<256, 1><<<(n + 255) / 256, 256, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(),
                                                                                y.data_ptr<float>(), n);
  return y;
}
