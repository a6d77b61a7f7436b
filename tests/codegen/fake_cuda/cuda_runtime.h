// As much of the CUDA runtime as a launcher uses. A kernel is a host function, which is noted but not called.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

enum cudaError_t { cudaSuccess = 0, cudaErrorInvalidValue = 1, cudaErrorNoDevice = 100 };
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributeNonPortableClusterSizeAllowed = 14
};
enum cudaLaunchAttributeID {
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributePreferredSharedMemoryCarveout = 14
};
using cudaStream_t = struct CUstream_st*;
constexpr int cudaEnableDefault = 0;

struct dim3 {
  constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  unsigned x, y, z;
};

struct cudaDeviceProp {
  char name[256];
  int major, minor, multiProcessorCount;
  std::size_t sharedMemPerBlockOptin = 227 * 1024, sharedMemPerMultiprocessor = 228 * 1024;
  int warpSize = 32, maxThreadsPerBlock = 1024, maxThreadsPerMultiProcessor = 2048;
  int maxBlocksPerMultiProcessor = 32, regsPerMultiprocessor = 65536, l2CacheSize = 50 << 20;
};

struct cudaFuncAttributes {
  std::size_t sharedSizeBytes = 1024;
  int maxThreadsPerBlock = 1024;
  int maxDynamicSharedSizeBytes = 47 * 1024;
  int ptxVersion = 90;
};

struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  struct {
    unsigned sharedMemCarveout;
    int cooperative;
    struct {
      unsigned x, y, z;
    } clusterDim;
  } val;
};

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  std::size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

namespace fake {

struct Launch {
  const void* kernel = nullptr;
  cudaLaunchConfig_t config{};
  int carveout = -1;
};

struct Graph {
  unsigned long long context;
  bool is_destroyed = false;
  int launches = 0;
};

inline std::vector<cudaDeviceProp> devices;
inline std::map<int, unsigned long long> contexts;  ///< the id of each device's context, if it has one
inline unsigned long long contexts_made;
inline std::mutex mutex;
inline std::map<std::pair<int, const void*>, cudaFuncAttributes> kernels;  ///< by device and address
inline std::atomic<int> set_up_calls;
inline thread_local int current_device;
inline thread_local Launch last_launch;
inline thread_local std::function<void(void**)> on_arguments;

inline int get_context_id(void*, unsigned long long* id) {
  if (contexts.count(current_device) == 0) return 709;
  *id = contexts[current_device];
  return 0;
}

/// The real runtime may crash on a handle that has been destroyed, alone or with its context.
inline Graph& live_graph(Graph* graph) {
  for (const auto& [device, context] : contexts) {
    if (context == graph->context && !graph->is_destroyed) return *graph;
  }
  std::abort();
}

}  // namespace fake

using cudaGraphExec_t = fake::Graph*;

inline cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t) {
  ++fake::live_graph(graph).launches;
  return cudaSuccess;
}

inline cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  fake::live_graph(graph).is_destroyed = true;
  return cudaSuccess;
}

inline cudaError_t cudaGetDriverEntryPointByVersion(const char*, void** function, unsigned, int) {
  *function = reinterpret_cast<void*>(fake::get_context_id);
  return cudaSuccess;
}

inline cudaError_t cudaSetDevice(int ordinal) {
  fake::current_device = ordinal;
  fake::contexts.try_emplace(ordinal, fake::contexts_made++);
  return cudaSuccess;
}

inline cudaError_t cudaDeviceReset() {
  fake::contexts.erase(fake::current_device);
  return cudaSuccess;
}

inline cudaError_t cudaGetLastError() { return cudaSuccess; }

inline cudaError_t cudaMemset2DAsync(void* data, std::size_t pitch, int value, std::size_t width,
                                     std::size_t height, cudaStream_t) {
  for (std::size_t row = 0; row < height; ++row)
    std::memset(static_cast<char*>(data) + row * pitch, value, width);
  return cudaSuccess;
}

inline cudaError_t cudaMemsetAsync(void* data, int value, std::size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(data, bytes, value, bytes, 1, stream);
}

inline cudaError_t cudaGetDevice(int* ordinal) {
  *ordinal = fake::current_device;
  return fake::devices.empty() ? cudaErrorNoDevice : cudaSuccess;
}

inline cudaError_t cudaGetDeviceCount(int* count) {
  *count = static_cast<int>(fake::devices.size());
  return cudaSuccess;
}

inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void*, int threads,
                                                                 std::size_t) {
  *blocks = 2048 / threads;
  return cudaSuccess;
}

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int ordinal) {
  ++fake::set_up_calls;
  *properties = fake::devices.at(static_cast<std::size_t>(ordinal));
  return cudaSuccess;
}

inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  const std::lock_guard lock(fake::mutex);
  ++fake::set_up_calls;
  *attributes = fake::kernels[{fake::current_device, kernel}];
  return cudaSuccess;
}

inline cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute, int bytes) {
  const std::lock_guard lock(fake::mutex);
  ++fake::set_up_calls;
  cudaFuncAttributes& attributes = fake::kernels[{fake::current_device, kernel}];
  const std::size_t most =
      fake::devices.at(static_cast<std::size_t>(fake::current_device)).sharedMemPerBlockOptin;
  if (attributes.sharedSizeBytes + static_cast<std::size_t>(bytes) > most) return cudaErrorInvalidValue;
  attributes.maxDynamicSharedSizeBytes = bytes;
  return cudaSuccess;
}

inline cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments) {
  const std::lock_guard lock(fake::mutex);
  const int granted = fake::kernels[{fake::current_device, kernel}].maxDynamicSharedSizeBytes;
  if (config->dynamicSmemBytes > static_cast<std::size_t>(granted)) return cudaErrorInvalidValue;
  fake::last_launch = {kernel, *config,
                       config->numAttrs == 0 ? -1 : static_cast<int>(config->attrs->val.sharedMemCarveout)};
  if (fake::on_arguments) fake::on_arguments(arguments);
  return cudaSuccess;
}
