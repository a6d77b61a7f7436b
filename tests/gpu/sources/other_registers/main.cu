// Prints the registers of the kernel that is shipped.
#include <cstdio>

#include "k.cuh"
#include "tuned/relax.cuh"

int main() {
  return tuned::relax::dispatch(65536, [](auto /*p*/, const tuned::LaunchShape& shape) {
    cudaFuncAttributes attributes{};
    const cudaError_t status = cudaFuncGetAttributes(&attributes, shape.kernel);
    std::printf("%d", attributes.numRegs);
    return status;
  });
}
