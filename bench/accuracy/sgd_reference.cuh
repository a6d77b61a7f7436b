// What sgd.cuh is checked against: a thread for each element.
#pragma once

template <class T>
__global__ void sgd_reference(T* weights, T* velocities, const T* gradients, long long n, T rate, T momentum,
                              T decay) {
  const long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= n) return;
  velocities[i] = fma(momentum, velocities[i], fma(decay, weights[i], gradients[i]));
  weights[i] = fma(-rate, velocities[i], weights[i]);
}
