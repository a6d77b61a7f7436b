#include <cuda_bf16.h>

// One descent step in place. mode 1 is wrong: it does nothing at all.
template <int mode>
__global__ void step(__nv_bfloat16* w, const __nv_bfloat16* g, float rate, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (mode == 0 && i < n) w[i] = float(w[i]) - rate * float(g[i]);
}
