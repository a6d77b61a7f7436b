// Times the tuned transpose, cuBLAS's geam and a copy. memory_bound.py builds this as a library and calls
// it.
#include <cublas_v2.h>

#include <memory>

#include "host_arrays.cuh"
#include "timing.cuh"
#include "transpose.cuh"
#include "transpose_reference.cuh"
#include "tuned/transpose.cuh"

namespace {

constexpr int rounds = 8;

void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) bench::fail(cublasGetStatusString(status));
}

/// geam splits a very long matrix over many launches, which would overflow the queue behind the timer's gate.
/// Such a call is replayed as a graph, which can only make it quicker.
bench::Launch as_one_launch(const bench::Launch& launch) {
  cudaGraph_t graph = nullptr;
  bench::check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed));
  bench::check(launch(cudaStreamPerThread));
  bench::check(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  size_t launches = 0;
  bench::check(cudaGraphGetNodes(graph, nullptr, &launches));
  cudaGraphExec_t instance = nullptr;
  bench::check(cudaGraphInstantiate(&instance, graph));
  bench::check(cudaGraphDestroy(graph));
  const std::shared_ptr<CUgraphExec_st> replay(instance, cudaGraphExecDestroy);
  if (launches == 1) return launch;
  return [replay](cudaStream_t stream) { return cudaGraphLaunch(replay.get(), stream); };
}

}  // namespace

/// Writes the microseconds of the tuned kernel, geam and the copy.
extern "C" void time_transpose(int rows, int columns, double* times) {
  const size_t count = static_cast<size_t>(rows) * columns;
  const bench::DeviceArray<float> in(count);
  const bench::DeviceArray<float> out(count);
  upload(bench::scattered_values<float>(count, -1, 1), in);
  transpose_reference<<<count / 256 + 1, 256>>>(in.data(), out.data(), rows, columns);
  const std::vector<float> expected = download(out);

  cublasHandle_t cublas = nullptr;
  check_cublas(cublasCreate(&cublas));
  const bench::Launch tuned_transpose = [&](cudaStream_t stream) {
    return tuned::transpose::launch(in.data(), out.data(), rows, columns, stream);
  };
  const bench::Launch geam = [&](cudaStream_t stream) {
    const float one = 1;
    const float zero = 0;
    check_cublas(cublasSetStream(cublas, stream));
    check_cublas(cublasSgeam(cublas, CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &one, in.data(), columns, &zero,
                             out.data(), rows, out.data(), rows));
    return cudaSuccess;
  };
  const bench::Launch copy = [&](cudaStream_t stream) {
    return cudaMemcpyAsync(out.data(), in.data(), count * sizeof(float), cudaMemcpyDeviceToDevice, stream);
  };

  for (const bench::Launch& launch : {tuned_transpose, geam}) {
    poison(out);
    bench::check(launch(nullptr));
    expect_close(out, expected, 0, "transpose");
  }
  bench::ColdTimer timer;
  const std::vector<double> means = timer.race({tuned_transpose, as_one_launch(geam), copy}, rounds);
  std::copy(means.begin(), means.end(), times);
  check_cublas(cublasDestroy(cublas));
}
