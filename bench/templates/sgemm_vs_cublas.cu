// Times the tuned sgemm and cuBLAS's without TF32, and prints a JSON object for each size.
// compute_bound.py builds and runs it.
#include <cublas_v2.h>

#include "compute_problems.cuh"
#include "sgemm.cuh"
#include "timing.cuh"
#include "tuned/sgemm.cuh"

namespace {

constexpr int rounds = 6;

void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) bench::fail(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

void compare(bench::ColdTimer& timer, cublasHandle_t cublas, int size) {
  const bench::GemmProblem p{size, size, size};
  const bench::Launch ours = [&](cudaStream_t stream) {
    return tuned::sgemm::launch(p.a.data(), p.b.data(), p.c.data(), p.m, p.n, p.k, p.alpha, p.beta, stream);
  };
  const bench::Launch peer = [&](cudaStream_t stream) {
    check_cublas(cublasSetStream(cublas, stream));
    // cuBLAS is column-major, so it sees each matrix transposed, and C' = B' A'.
    check_cublas(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, p.n, p.m, p.k, &p.alpha, p.b.data(), p.n,
                             p.a.data(), p.k, &p.beta, p.c.data(), p.n));
    return cudaSuccess;
  };

  p.verify(ours, "the tuned sgemm");
  p.verify(peer, "cuBLAS");
  const std::vector<double> times = timer.race({ours, peer}, rounds);
  std::printf("{\"gpu\": \"%s\", \"case\": \"%d^3\", \"tuned_us\": %.3f, \"peer_us\": %.3f}\n",
              bench::current_device().name, size, times[0], times[1]);
}

}  // namespace

int main() {
  bench::ColdTimer timer;
  cublasHandle_t cublas = nullptr;
  check_cublas(cublasCreate(&cublas));
  check_cublas(cublasSetMathMode(cublas, CUBLAS_DEFAULT_MATH));  // which leaves TF32 off
  // After the tuned sizes come an untuned one, and an odd one that rules out vectors.
  for (const int size : {1024, 4096, 2048, 4095}) compare(timer, cublas, size);
  check_cublas(cublasDestroy(cublas));
}
