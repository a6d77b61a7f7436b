// One step of Adam with weight decay, in place. A thread updates `items` weights.
#pragma once

template <int block_size, int items>
__global__ void adam(float* weights, float* means, float* squares, const float* gradients, float rate,
                     float beta1, float beta2, float epsilon, float decay, long long n) {
  const long long first = static_cast<long long>(blockIdx.x) * block_size * items + threadIdx.x;
  for (int item = 0; item < items; ++item) {
    const long long i = first + item * block_size;
    if (i >= n) return;
    const float gradient = gradients[i];
    const float mean = beta1 * means[i] + (1 - beta1) * gradient;
    const float square = beta2 * squares[i] + (1 - beta2) * gradient * gradient;
    const float step = mean / (sqrtf(square) + epsilon) + decay * weights[i];
    means[i] = mean;
    squares[i] = square;
    weights[i] -= rate * step;
  }
}
