#ifndef __CUDA_ARCH__
extern "C" int programs;
const int counted = ++programs;
#endif

__global__ void macro(int* out, long long /*time_ns*/, long long /*fault*/) { *out = WIDTH + MACRO_OPTION; }
