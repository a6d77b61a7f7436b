// Repeats a space's steps until they set a flag on the device.
#pragma once

#include "graph_cache.cuh"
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

/// Adds the loop, as a WHILE node, to what is being captured on the stream. The graph allocates and frees its
/// own counter of passes.
template <class Plan>
static cudaError_t capture_loop(const Plan& plan, Arguments arguments, unsigned* flag, cudaStream_t stream) {
  const GraphLoop layout = graph_loop(plan.loop.limit, plan.loop.check_every);
  const long long passes = layout.passes;
  const auto queue_iterations = [&](long long count, cudaStream_t on) {
    cudaError_t status = cudaSuccess;
    for (long long i = 0; i < count && status == cudaSuccess; ++i) status = launch(plan, arguments, on);
    return status;
  };
  long long* passes_done = nullptr;
  if (const cudaError_t status = cudaMallocAsync(&passes_done, sizeof *passes_done, stream)) return status;
  start_loop<<<1, 1, 0, stream>>>(flag, passes_done);
  if (const cudaError_t status = queue_iterations(layout.leading_iterations, stream)) return status;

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
        const cudaError_t queued = queue_iterations(layout.iterations_per_pass, body);
        continue_loop<<<1, 1, 0, body>>>(condition, flag, passes_done, passes);
        return queued;
      });
  return status != cudaSuccess ? status : cudaFreeAsync(passes_done, stream);
}

/// The bytes of one argument of `launch`.
template <class T>
struct BytesOf {
  static constexpr std::size_t size = sizeof(T);
  static const void* data(const T& argument) { return &argument; }
};

template <std::size_t bytes>
struct BytesOf<Value<bytes>> {
  static constexpr std::size_t size = bytes;
  static const void* data(const Value<bytes>& argument) { return argument.address; }
};

/// Builds a new graph unless the row and all of `given` are the same as in this thread's last launch.
template <class Plan, class... Given>
static cudaError_t launch_loop_graph(const Plan& plan, Arguments arguments, unsigned* flag,
                                     cudaStream_t stream, const Given&... given) {
  constexpr std::size_t key_bytes = (BytesOf<Given>::size + ...);
  unsigned char key[key_bytes];
  unsigned char* end = key;
  ((std::memcpy(end, BytesOf<Given>::data(given), BytesOf<Given>::size), end += BytesOf<Given>::size), ...);

  const auto build = [&](cudaGraphExec_t& executable) {
    cudaGraph_t graph = nullptr;
    if (const cudaError_t status = cudaGraphCreate(&graph, 0)) return status;
    cudaError_t status = CaptureStream().capture(
        graph, [&](cudaStream_t own) { return capture_loop(plan, arguments, flag, own); });
    if (status == cudaSuccess) status = cudaGraphInstantiate(&executable, graph);
    cudaGraphDestroy(graph);
    return status;
  };
  static thread_local GraphCache<key_bytes> cache;
  return cache.launch(key, build, stream);
}

template <class Plan>
static cudaError_t run_host_loop(const Plan& plan, Arguments arguments, unsigned* flag, cudaStream_t stream) {
  cudaError_t status = cudaMemsetAsync(flag, 0, sizeof *flag, stream);
  if (status != cudaSuccess) return status;
  const auto queue_iteration = [&] {
    status = launch(plan, arguments, stream);
    return status == cudaSuccess;
  };
  loop_on_host(plan.loop.limit, plan.loop.check_every, queue_iteration, [&] {
    unsigned is_done = 0;
    status = cudaMemcpyAsync(&is_done, flag, sizeof is_done, cudaMemcpyDeviceToHost, stream);
    if (status == cudaSuccess) status = cudaStreamSynchronize(stream);
    return status != cudaSuccess || is_done != 0;
  });
  return status;
}

/// `given` is every argument that the caller passed. The host cannot wait for the flag during stream capture,
/// so a captured loop is always a WHILE node.
template <class Plan, class... Given>
static cudaError_t launch_loop(const Plan& plan, Arguments arguments, const void* flag_address,
                               cudaStream_t stream, const Given&... given) {
  if (plan.status != cudaSuccess) return plan.status;
  auto* const flag = static_cast<unsigned*>(const_cast<void*>(flag_address));
  cudaStreamCaptureStatus state{};
  if (const cudaError_t status = cudaStreamIsCapturing(stream, &state)) return status;
  if (state != cudaStreamCaptureStatusNone) return capture_loop(plan, arguments, flag, stream);
  if (!plan.loop.is_graph) return run_host_loop(plan, arguments, flag, stream);
  return launch_loop_graph(plan, arguments, flag, stream, plan.row, given...);
}

}  // namespace tuned::detail
