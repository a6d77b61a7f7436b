// Identifies CUDA contexts, so that state which cudaDeviceReset destroys is not used afterwards.
#pragma once

#include <cuda_runtime.h>

namespace tuned::detail {

/// Never the same for two contexts of one process. 0 stands for no context.
using ContextId = unsigned long long;

/// The calling thread's context, or 0 if it has none or that has been destroyed. This asks the driver, which
/// unlike the runtime creates no context and may be called during stream capture.
inline ContextId existing_context() {
  using GetId = int (*)(void* context, unsigned long long* id);
  static const GetId get_id = [] {
    void* function = nullptr;
    cudaGetDriverEntryPointByVersion("cuCtxGetId", &function, 12000, cudaEnableDefault);
    return reinterpret_cast<GetId>(function);
  }();
  unsigned long long id = 0;
  return get_id != nullptr && get_id(nullptr, &id) != 0 ? 0 : id + 1;
}

/// The context of the current device, which is created if necessary. Never 0.
inline ContextId current_context() {
  if (const ContextId id = existing_context()) return id;
  int ordinal = 0;
  cudaGetDevice(&ordinal);
  cudaSetDevice(ordinal);
  const ContextId id = existing_context();
  return id != 0 ? id : 1;
}

}  // namespace tuned::detail
