// Times launches on a cold L2. It shares no code with the tuner, so that it can check the tuner's figures.
#pragma once

#include <cuda.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

#include "device.cuh"

namespace bench {

/// Queues a few kernels at most, and does not wait for them: a round of these must fit behind a Gate.
using Launch = std::function<cudaError_t(cudaStream_t)>;

/// Holds a stream back while work is queued, so that the host's pace does not show between two events.
/// A stream's queue holds about a thousand launches and events. Beyond that the host blocks, and behind a
/// closed gate it would wait for ever.
class Gate {
 public:
  Gate() {
    check(cudaHostAlloc(&opened_, sizeof *opened_, cudaHostAllocMapped));
    *opened_ = 0;
    // Found at run time, so that the program links where there is no driver.
    check(cudaGetDriverEntryPointByVersion("cuStreamWaitValue32", reinterpret_cast<void**>(&wait_), 12000,
                                           cudaEnableDefault));
    if (!wait_) fail("the driver has no cuStreamWaitValue32");
  }
  ~Gate() { cudaFreeHost(opened_); }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  void close(cudaStream_t stream) {
    const auto address = reinterpret_cast<CUdeviceptr>(opened_);
    if (wait_(stream, address, *opened_ + 1, CU_STREAM_WAIT_VALUE_GEQ) != CUDA_SUCCESS)
      fail("cannot gate the stream");
  }
  void open() { __atomic_fetch_add(opened_, 1, __ATOMIC_SEQ_CST); }

 private:
  unsigned* opened_ = nullptr;
  decltype(&cuStreamWaitValue32) wait_ = nullptr;
};

/// Evicts by reading: a write would leave dirty lines, whose write-back the next kernel would pay for.
template <class Chunk>
__global__ void read_zeros(Chunk* zeros, size_t count) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  unsigned bits = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    const Chunk chunk = zeros[i];
    bits |= chunk.x | chunk.y | chunk.z | chunk.w;
  }
  if (bits != 0) zeros->x = bits;  // never happens, but keeps the loads
}

/// Without the lowest and the highest tenth, and of three or more without one at each end at least.
inline double trimmed_mean(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const size_t cut = samples.size() < 3 ? 0 : std::max<size_t>(samples.size() / 10, 1);
  return std::accumulate(samples.begin() + cut, samples.end() - cut, 0.0) / (samples.size() - 2 * cut);
}

class ColdTimer {
 public:
  static constexpr int samples_per_round = 16;

  ColdTimer() {
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    for (auto& [start, stop] : events_) {
      check(cudaEventCreate(&start));
      check(cudaEventCreate(&stop));
    }
  }
  ~ColdTimer() {
    for (const auto& [start, stop] : events_) {
      cudaEventDestroy(start);
      cudaEventDestroy(stop);
    }
    cudaStreamDestroy(stream_);
  }
  ColdTimer(const ColdTimer&) = delete;
  ColdTimer& operator=(const ColdTimer&) = delete;

  /// Each launch's trimmed mean in microseconds. Rounds are shuffled, so that drift favours none.
  std::vector<double> race(const std::vector<Launch>& launches, int rounds) {
    for (const Launch& launch : launches) warm_up(launch);
    std::vector<std::vector<double>> samples(launches.size());
    std::vector<size_t> order(launches.size());
    std::iota(order.begin(), order.end(), 0);
    for (int round = 0; round < rounds; ++round) {
      std::shuffle(order.begin(), order.end(), random_);
      for (const size_t i : order) add_round(launches[i], samples[i]);
    }
    std::vector<double> means(launches.size());
    std::transform(samples.begin(), samples.end(), means.begin(), trimmed_mean);
    return means;
  }

  /// Loading a kernel behind a closed gate can deadlock, so whatever the calls below launch must first run
  /// here.
  void warm_up(const Launch& launch) {
    check(cudaDeviceSynchronize());
    evict_l2();
    check(launch(stream_));
    check(cudaStreamSynchronize(stream_));
  }

  /// Appends `samples_per_round` times in microseconds. `prepare` runs before each, outside the timing.
  void add_round(const Launch& launch, std::vector<double>& samples, const Launch& prepare = {}) {
    check(launch(stream_));  // brings its code back into the caches, as the tuner does
    take_samples(launch, prepare, samples_per_round);
    for (int i = 0; i < samples_per_round; ++i) samples.push_back(microseconds(i));
  }

  /// One time in microseconds. `prepare` runs before it, outside the timing.
  double time_once(const Launch& launch, const Launch& prepare) {
    take_samples(launch, prepare, 1);
    return microseconds(0);
  }

 private:
  void evict_l2() {
    read_zeros<<<4 * device_.multiProcessorCount, 512, 0, stream_>>>(zeros_.data(), zeros_.size());
    check(cudaGetLastError());
  }

  void take_samples(const Launch& launch, const Launch& prepare, int count) {
    gate_.close(stream_);
    for (int i = 0; i < count; ++i) {
      const auto& [start, stop] = events_[i];
      if (prepare) check(prepare(stream_));
      evict_l2();
      check(cudaEventRecord(start, stream_));
      check(launch(stream_));
      check(cudaEventRecord(stop, stream_));
    }
    gate_.open();
    check(cudaStreamSynchronize(stream_));
  }

  double microseconds(int sample) const {
    const auto& [start, stop] = events_[sample];
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    return 1000.0 * milliseconds;
  }

  cudaDeviceProp device_ = current_device();
  DeviceArray<uint4> zeros_{2 * static_cast<size_t>(device_.l2CacheSize) / sizeof(uint4)};
  Gate gate_;
  cudaStream_t stream_ = nullptr;
  std::array<std::pair<cudaEvent_t, cudaEvent_t>, samples_per_round> events_{};
  std::mt19937 random_;
};

}  // namespace bench
