// Times the tuned softmax, a peer and a copy. memory_bound.py builds this as a library, and passes
// PyTorch as the peer: so all three run on the same buffers and in the same rounds.
#include "host_arrays.cuh"
#include "softmax.cuh"
#include "softmax_reference.cuh"
#include "timing.cuh"
#include "tuned/softmax.cuh"

using Peer = void (*)(const void* in, void* out, cudaStream_t stream);

namespace {

constexpr int rounds = 8;

template <class T, class Tuned>
void time_softmax(int rows, int columns, double rtol, Tuned launch_tuned, Peer launch_peer, double* times) {
  const size_t count = static_cast<size_t>(rows) * columns;
  const bench::DeviceArray<T> in(count);
  const bench::DeviceArray<T> out(count);
  upload(bench::scattered_values<T>(count, -4, 4), in);
  softmax_reference<<<rows, softmax_reference_threads>>>(in.data(), out.data(), rows, columns);
  const std::vector<T> expected = download(out);

  const bench::Launch tuned_softmax = [&](cudaStream_t stream) {
    return launch_tuned(in.data(), out.data(), rows, columns, stream);
  };
  const bench::Launch peer = [&](cudaStream_t stream) {
    launch_peer(in.data(), out.data(), stream);
    return cudaSuccess;
  };
  const bench::Launch copy = [&](cudaStream_t stream) {
    return cudaMemcpyAsync(out.data(), in.data(), count * sizeof(T), cudaMemcpyDeviceToDevice, stream);
  };

  for (const bench::Launch& launch : {tuned_softmax, peer}) {
    poison(out);
    bench::check(launch(nullptr));
    expect_close(out, expected, rtol, "softmax");
  }
  const std::vector<double> means = bench::ColdTimer().race({tuned_softmax, peer, copy}, rounds);
  std::copy(means.begin(), means.end(), times);
}

}  // namespace

/// Each writes the microseconds of the tuned kernel, the peer and the copy.
extern "C" void time_softmax_float32(int rows, int columns, Peer peer, double* times) {
  const auto launch = [](auto... arguments) { return tuned::softmax::float32::launch(arguments...); };
  time_softmax<float>(rows, columns, 1e-5, launch, peer, times);
}

extern "C" void time_softmax_bfloat16(int rows, int columns, Peer peer, double* times) {
  const auto launch = [](auto... arguments) { return tuned::softmax::bfloat16::launch(arguments...); };
  constexpr double last_bit = 1.0 / 128;
  time_softmax<__nv_bfloat16>(rows, columns, last_bit, launch, peer, times);
}
