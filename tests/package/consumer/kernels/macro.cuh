#include <of_the_target.h>

#ifndef CELLS
#define CELLS 10000
#endif

__global__ void macro(int* out, long long /*time_ns*/, long long /*fault*/) {
#ifndef __CUDACC_RTC__
  __shared__ int cells[CELLS];  // nvcc's code has another occupancy than NVRTC's
  cells[*out] = 1;
  __syncthreads();
  *out = cells[threadIdx.x];
#endif
  *out += WIDTH + MACRO_OPTION + of_the_target;
}

#ifndef __CUDACC_RTC__
int main() { return 1; }  // it must stay out of the program
#endif
