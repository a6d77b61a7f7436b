// What is known of each device and of each kernel on it: asked once, and shared by the whole process.
#pragma once

#include <cuda_runtime.h>

#include <cstring>
#include <map>
#include <mutex>

#include "shape.cuh"

namespace tuned {
namespace detail {

/// A kernel's own limits on one device. They are not known yet while `max_threads` is 0.
struct KernelLimits {
  int max_threads;
  int max_shared_bytes;  ///< dynamic, with the opt-in
  bool allows_large_clusters;
  int granted_shared_bytes;  ///< dynamic, as things are
  int built_for;             ///< the architecture for which the source was read, such as 80

  bool needs_opt_in(long long bytes) const {
    return bytes > granted_shared_bytes && bytes <= max_shared_bytes;
  }
  bool needs_cluster_opt_in(const LaunchShape& shape) const {
    return !allows_large_clusters && volume(shape.cluster) > 8;
  }
  bool needs_set_up(const LaunchShape& shape) const {
    return max_threads == 0 || needs_opt_in(static_cast<long long>(shape.shared_bytes)) ||
           needs_cluster_opt_in(shape);
  }
};

/// The kernel's limits on the current device, after the opt-ins that the shape needs and can have.
inline cudaError_t set_up(const LaunchShape& shape, const DeviceInfo& device, KernelLimits& limits) {
  const void* kernel = shape.kernel;
  if (limits.max_threads == 0) {
    cudaFuncAttributes attributes{};
    if (const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel)) return status;
    limits = {attributes.maxThreadsPerBlock,
              static_cast<int>(device.max_shared_per_block) - static_cast<int>(attributes.sharedSizeBytes),
              false, attributes.maxDynamicSharedSizeBytes, attributes.ptxVersion};
  }
  if (limits.needs_cluster_opt_in(shape)) {
    if (const cudaError_t status =
            cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1))
      return status;
    limits.allows_large_clusters = true;
  }
  if (!limits.needs_opt_in(static_cast<long long>(shape.shared_bytes))) return cudaSuccess;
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

  /// Whether the process sees only one model of GPU, so that a choice made for one device holds for all.
  bool are_alike() {
    static const bool alike = [this] {
      int count = 0;
      const DeviceInfo* first = nullptr;
      const DeviceInfo* other = nullptr;
      if (cudaGetDeviceCount(&count) != cudaSuccess || describe(0, first) != cudaSuccess) return false;
      for (int ordinal = 1; ordinal < count; ++ordinal) {
        if (describe(ordinal, other) != cudaSuccess || std::strcmp(other->name, first->name) != 0 ||
            other->sm_count != first->sm_count || other->l2_bytes != first->l2_bytes) {
          return false;
        }
      }
      return true;
    }();
    return alike;
  }

  /// set_up(), without repeating what any thread has done. The device must be current, and described.
  [[gnu::cold, gnu::noinline]] cudaError_t set_up_once(int ordinal, const LaunchShape& shape,
                                                       KernelLimits& limits) {
    const std::lock_guard<std::mutex> lock(mutex_);
    Known& known = known_[ordinal];
    KernelLimits& shared = known.kernels[shape.kernel];
    const cudaError_t status = set_up(shape, known.info, shared);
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
