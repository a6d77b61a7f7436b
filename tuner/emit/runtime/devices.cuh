// What is known of each device and of each kernel on it: asked once, and shared by the whole process.
#pragma once

#include <cuda_runtime.h>

#include <map>
#include <mutex>

#include "../../tuned_params.h"

namespace tuned {
namespace detail {

/// A kernel's own limits on one device. They are not known yet while `max_threads` is 0.
struct KernelLimits {
  int max_threads;
  int max_shared_bytes;      ///< dynamic, with the opt-in
  int granted_shared_bytes;  ///< dynamic, as things are

  bool needs_opt_in(long long bytes) const {
    return bytes > granted_shared_bytes && bytes <= max_shared_bytes;
  }
  bool needs_set_up(long long shared_bytes) const { return max_threads == 0 || needs_opt_in(shared_bytes); }
};

/// The kernel's limits on the current device, after opting in to `shared_bytes` if that is needed and
/// possible.
inline cudaError_t set_up(const void* kernel, const DeviceInfo& device, long long shared_bytes,
                          KernelLimits& limits) {
  if (limits.max_threads == 0) {
    cudaFuncAttributes attributes{};
    if (const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel)) return status;
    limits = {attributes.maxThreadsPerBlock,
              static_cast<int>(device.max_shared_per_block) - static_cast<int>(attributes.sharedSizeBytes),
              attributes.maxDynamicSharedSizeBytes};
  }
  if (!limits.needs_opt_in(shared_bytes)) return cudaSuccess;
  // Always the most, so that no thread lowers what another relies on.
  const cudaError_t status =
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limits.max_shared_bytes);
  if (status == cudaSuccess) limits.granted_shared_bytes = limits.max_shared_bytes;
  return status;
}

class Devices {
 public:
  /// Never destroyed, so that destructors of static objects may still launch.
  static Devices& instance() {
    static auto* const shared = new Devices;
    return *shared;
  }

  cudaError_t describe(int ordinal, const DeviceInfo*& info) {
    const std::lock_guard<std::mutex> lock(mutex_);
    Known& known = known_[ordinal];
    if (known.info.name == nullptr) {
      const cudaDeviceProp& is = known.properties;
      if (const cudaError_t status = cudaGetDeviceProperties(&known.properties, ordinal)) return status;
      known.info = {is.name,
                    is.major,
                    is.minor,
                    is.multiProcessorCount,
                    is.warpSize,
                    is.maxThreadsPerBlock,
                    is.maxThreadsPerMultiProcessor,
                    is.maxBlocksPerMultiProcessor,
                    static_cast<long long>(is.sharedMemPerBlockOptin),
                    static_cast<long long>(is.sharedMemPerMultiprocessor),
                    is.regsPerMultiprocessor,
                    is.l2CacheSize};
    }
    info = &known.info;
    return cudaSuccess;
  }

  /// set_up(), without repeating what any thread has done. The device must be current, and described.
  cudaError_t set_up_once(int ordinal, const void* kernel, long long shared_bytes, KernelLimits& limits) {
    const std::lock_guard<std::mutex> lock(mutex_);
    Known& known = known_[ordinal];
    KernelLimits& shared = known.kernels[kernel];
    const cudaError_t status = set_up(kernel, known.info, shared_bytes, shared);
    limits = shared;
    return status;
  }

 private:
  struct Known {
    cudaDeviceProp properties;
    DeviceInfo info;
    std::map<const void*, KernelLimits>
        kernels;  ///< each translation unit has its own address for a template
  };

  std::mutex mutex_;
  std::map<int, Known> known_;
};

}  // namespace detail

/// This thread's GPU, for `select`. Without one, a device with no name that matches nothing.
inline DeviceInfo current_device() {
  DeviceInfo none{};
  none.name = "";
  const DeviceInfo* info = &none;
  int ordinal = 0;
  if (cudaGetDevice(&ordinal) == cudaSuccess) detail::Devices::instance().describe(ordinal, info);
  return *info;
}

}  // namespace tuned
