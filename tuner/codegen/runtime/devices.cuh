// Caches the properties of each device, and the limits of each kernel on it, for the whole process.
#pragma once

#include <cuda_runtime.h>
#include <pthread.h>

#include <cstring>

#include "shape.cuh"
#include "small_map.hpp"

namespace tuned {
namespace detail {

/// A kernel's own limits on one device. They are not known yet while `max_threads` is 0.
struct KernelLimits {
  int max_threads;
  int max_shared_bytes;  ///< the most dynamic shared memory that it can opt in to
  bool allows_large_clusters;
  int granted_shared_bytes;  ///< the dynamic shared memory that it may use now
  int built_for;             ///< the virtual architecture that it was compiled for, such as 80

  bool needs_opt_in(long long bytes) const {
    return bytes > granted_shared_bytes && bytes <= max_shared_bytes;
  }
  bool needs_cluster_opt_in(const LaunchShape& shape) const {
    return !allows_large_clusters && volume(shape.cluster) > largest_portable_cluster;
  }
  bool needs_set_up(const LaunchShape& shape) const {
    return max_threads == 0 || needs_opt_in(static_cast<long long>(shape.shared_bytes)) ||
           needs_cluster_opt_in(shape);
  }
};

/// Reads the kernel's limits on the current device, and opts in to the shared memory and cluster size of
/// `shape`.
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
  // Always opt in to the maximum, so that no thread lowers a limit that another relies on.
  const cudaError_t status =
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limits.max_shared_bytes);
  if (status == cudaSuccess) limits.granted_shared_bytes = limits.max_shared_bytes;
  return status;
}

/// Like std::lock_guard. Including <mutex> would take longer than compiling the rest of a launcher.
class Lock {
 public:
  explicit Lock(pthread_mutex_t& mutex) : mutex_(mutex) { pthread_mutex_lock(&mutex_); }
  ~Lock() { pthread_mutex_unlock(&mutex_); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

 private:
  pthread_mutex_t& mutex_;
};

class Devices {
 public:
  /// Never destroyed, so that destructors of static objects may still launch.
  static Devices& instance() {
    static auto* const shared = new Devices;
    return *shared;
  }

  cudaError_t describe(int ordinal, const DeviceInfo*& info) {
    const Lock lock(mutex_);
    CachedDevice& cached = devices_[ordinal];
    if (cached.info.name == nullptr) {
      const cudaDeviceProp& is = cached.properties;
      if (const cudaError_t status = cudaGetDeviceProperties(&cached.properties, ordinal)) return status;
      cached.info = {is.name,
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
    info = &cached.info;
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

  /// set_up(), without repeating what any thread has done. The device must be current, and describe() must
  /// have succeeded for it.
  [[gnu::cold, gnu::noinline]] cudaError_t set_up_once(int ordinal, const LaunchShape& shape,
                                                       KernelLimits& limits) {
    const Lock lock(mutex_);
    CachedDevice& cached = devices_[ordinal];
    KernelLimits& shared = cached.kernels[shape.kernel];
    const cudaError_t status = set_up(shape, cached.info, shared);
    limits = shared;
    return status;
  }

 private:
  struct CachedDevice {
    cudaDeviceProp properties;
    DeviceInfo info;
    /// By address. A kernel template has another address in each translation unit.
    SmallMap<const void*, KernelLimits> kernels;
  };

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  SmallMap<int, CachedDevice> devices_;
};

}  // namespace detail

/// This thread's GPU, for `select`. Without a GPU the name is empty, and `select` gives the default.
inline DeviceInfo current_device() {
  DeviceInfo none{};
  none.name = "";
  const DeviceInfo* info = &none;
  int ordinal = 0;
  if (cudaGetDevice(&ordinal) == cudaSuccess) detail::Devices::instance().describe(ordinal, info);
  return *info;
}

}  // namespace tuned
