// As much of the CUDA runtime as a launcher uses. A kernel is a host function, which is noted but not called.
#pragma once

#include <atomic>
#include <cstddef>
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

inline std::vector<cudaDeviceProp> devices;
inline std::mutex mutex;
inline std::map<std::pair<int, const void*>, cudaFuncAttributes> kernels;  ///< by device and address
inline std::atomic<int> set_up_calls;
inline thread_local int current_device;
inline thread_local Launch last_launch;
inline thread_local std::function<void(void**)> on_arguments;

}  // namespace fake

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
