// Rows have `w` elements, at a pitch that is a multiple of 4. Nobody reads the padding.
template <int V>
__global__ void k(const float* x, float* y, int w, int pitch) {
  const int c = (blockIdx.y * blockDim.x + threadIdx.x) * V, o = blockIdx.x * pitch + c;
  if (c >= w) return;
  if constexpr (V == 1)
    y[o] = 2 * x[o];
  else {
    float4 v = *(const float4*)(x + o);
    *(float4*)(y + o) = {2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w};
  }
}
