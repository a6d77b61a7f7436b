#pragma once

// Reads scratch with each kind of fill, and passes its result through scratch that has none.
static __global__ void combine(const float* x, float* y, const float* gain, float* staging, const int* steps,
                               const double* ramp, const float* lowest, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  staging[i] = fmaxf(x[i], *lowest) * gain[i % 3] + steps[i] + ramp[i % 100];
  y[i] = staging[i];
}
