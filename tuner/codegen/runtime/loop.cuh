// Repeats a space's steps until they set a flag on the device.
#pragma once

#include <string>

#include "launch.cuh"

namespace tuned::detail {

static __global__ void start_loop(unsigned* flag, long long* passes_done) {
  *flag = 0;
  *passes_done = 0;
}

static __global__ void continue_loop(cudaGraphConditionalHandle condition, const unsigned* flag,
                                     long long* passes_done, long long limit) {
  if (*flag != 0 || ++*passes_done >= limit) cudaGraphSetConditional(condition, 0);
}

/// A stream that is only ever captured.
class CaptureStream {
 public:
  CaptureStream() : status_(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)) {}
  ~CaptureStream() {
    if (status_ == cudaSuccess) cudaStreamDestroy(stream_);
  }
  CaptureStream(const CaptureStream&) = delete;
  CaptureStream& operator=(const CaptureStream&) = delete;

  /// Adds to the graph what `queue(stream)` queues.
  template <class Queue>
  cudaError_t capture(cudaGraph_t graph, const Queue& queue) const {
    if (status_ != cudaSuccess) return status_;
    if (const cudaError_t status =
            cudaStreamBeginCaptureToGraph(stream_, graph, nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed))
      return status;
    const cudaError_t queued = queue(stream_);
    const cudaError_t ended = cudaStreamEndCapture(stream_, &graph);
    return queued != cudaSuccess ? queued : ended;
  }

 private:
  cudaStream_t stream_ = nullptr;
  cudaError_t status_;
};

/// Adds a WHILE node to what is being captured on the stream. A pass of it holds several iterations, and
/// those that do not fill a pass come first. The graph owns the count of passes.
template <class Plan>
static cudaError_t capture_loop(const Plan& plan, Arguments arguments, unsigned* flag, cudaStream_t stream) {
  const long long per_pass = plan.loop.check_every < 256 ? plan.loop.check_every : 256;
  const long long passes = plan.loop.limit / per_pass;
  const auto queue_iterations = [&](long long count, cudaStream_t on) {
    cudaError_t status = cudaSuccess;
    for (long long i = 0; i < count && status == cudaSuccess; ++i) status = launch(plan, arguments, on);
    return status;
  };
  long long* passes_done = nullptr;
  if (const cudaError_t status = cudaMallocAsync(&passes_done, sizeof *passes_done, stream)) return status;
  start_loop<<<1, 1, 0, stream>>>(flag, passes_done);
  if (const cudaError_t status = queue_iterations(plan.loop.limit % per_pass, stream)) return status;

  cudaStreamCaptureStatus state{};
  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* before = nullptr;
  std::size_t count = 0;
  if (const cudaError_t status =
          cudaStreamGetCaptureInfo(stream, &state, nullptr, &graph, &before, nullptr, &count))
    return status;
  cudaGraphNodeParams repeat = {};
  repeat.type = cudaGraphNodeTypeConditional;
  repeat.conditional.type = cudaGraphCondTypeWhile;
  repeat.conditional.size = 1;
  cudaGraphConditionalHandle& condition = repeat.conditional.handle;
  if (const cudaError_t status =
          cudaGraphConditionalHandleCreate(&condition, graph, passes > 0, cudaGraphCondAssignDefault))
    return status;
  cudaGraphNode_t node = nullptr;
  if (const cudaError_t status = cudaGraphAddNode(&node, graph, before, nullptr, count, &repeat))
    return status;
  if (const cudaError_t status =
          cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1, cudaStreamSetCaptureDependencies))
    return status;

  const cudaError_t status =
      CaptureStream().capture(repeat.conditional.phGraph_out[0], [&](cudaStream_t body) {
        const cudaError_t queued = queue_iterations(per_pass, body);
        continue_loop<<<1, 1, 0, body>>>(condition, flag, passes_done, passes);
        return queued;
      });
  return status != cudaSuccess ? status : cudaFreeAsync(passes_done, stream);
}

/// The graph of one thread's last launch, which serves again while nothing changes.
struct LoopGraph {
  std::string key;
  cudaGraphExec_t executable = nullptr;

  ~LoopGraph() { clear(); }
  void clear() {
    if (executable != nullptr) cudaGraphExecDestroy(executable);
    executable = nullptr;
  }
};

template <class Plan>
static cudaError_t launch_loop_graph(const Plan& plan, Arguments arguments, unsigned* flag, std::string key,
                                     cudaStream_t stream) {
  static thread_local LoopGraph last;
  int device = 0;
  if (const cudaError_t status = cudaGetDevice(&device)) return status;
  key += std::to_string(device) + " " + std::to_string(plan.row);
  if (last.executable == nullptr || last.key != key) {
    last.clear();
    last.key = key;
    cudaGraph_t graph = nullptr;
    if (const cudaError_t status = cudaGraphCreate(&graph, 0)) return status;
    cudaError_t status = CaptureStream().capture(
        graph, [&](cudaStream_t own) { return capture_loop(plan, arguments, flag, own); });
    if (status == cudaSuccess) status = cudaGraphInstantiate(&last.executable, graph);
    cudaGraphDestroy(graph);
    if (status != cudaSuccess) return status;
  }
  return cudaGraphLaunch(last.executable, stream);
}

template <class Plan>
static cudaError_t run_host_loop(const Plan& plan, Arguments arguments, unsigned* flag, cudaStream_t stream) {
  cudaError_t status = cudaMemsetAsync(flag, 0, sizeof *flag, stream);
  unsigned is_done = 0;
  for (long long iteration = 1; iteration <= plan.loop.limit && is_done == 0 && status == cudaSuccess;
       ++iteration) {
    status = launch(plan, arguments, stream);
    if (status != cudaSuccess || iteration % plan.loop.check_every != 0 || iteration == plan.loop.limit)
      continue;
    status = cudaMemcpyAsync(&is_done, flag, sizeof is_done, cudaMemcpyDeviceToHost, stream);
    if (status == cudaSuccess) status = cudaStreamSynchronize(stream);
  }
  return status;
}

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <std::size_t bytes>
std::string bytes_of(const Value<bytes>& value) {
  return {static_cast<const char*>(value.address), bytes};
}

/// `given` is all that the caller passed. A capture cannot wait for the flag, so there the loop is always a
/// graph's.
template <class Plan, class... Given>
static cudaError_t launch_loop(const Plan& plan, Arguments arguments, const void* flag_address,
                               cudaStream_t stream, const Given&... given) {
  if (plan.status != cudaSuccess) return plan.status;
  auto* const flag = static_cast<unsigned*>(const_cast<void*>(flag_address));
  cudaStreamCaptureStatus state{};
  if (const cudaError_t status = cudaStreamIsCapturing(stream, &state)) return status;
  if (state != cudaStreamCaptureStatusNone) return capture_loop(plan, arguments, flag, stream);
  if (!plan.loop.is_graph) return run_host_loop(plan, arguments, flag, stream);
  return launch_loop_graph(plan, arguments, flag, (bytes_of(given) + ...), stream);
}

}  // namespace tuned::detail
