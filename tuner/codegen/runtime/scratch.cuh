// Gives scratch buffers their `fill`. The same for every space.
#pragma once

#include <initializer_list>

#include "launch.cuh"

namespace tuned::detail {

#ifdef __CUDACC__
template <class Element, class Formula, class Size>
__global__ void fill_by_index(Element* data, long long count, Size size, DeviceInfo device) {
  const long long stride = static_cast<long long>(gridDim.x) * blockDim.x;
  for (long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += stride)
    data[i] = static_cast<Element>(Formula::at(i, size, device));
}
#endif

namespace {  // each translation unit may have its own meaning of the default stream

/// One buffer that is to be filled. It is left alone if it is null.
struct ScratchFill {
  void* address;
  std::size_t bytes;
  cudaStream_t stream;

  template <class Element>
  cudaError_t with(Element value) const {
    if (address == nullptr || bytes == 0) return cudaSuccess;
    unsigned char parts[sizeof value];
    std::memcpy(parts, &value, sizeof value);
    cudaError_t status = cudaMemsetAsync(address, parts[0], bytes, stream);
    // Bytes that differ from the first are set by a 2D memset, whose rows are the elements.
    for (std::size_t part = 1; part != sizeof value && status == cudaSuccess; ++part) {
      if (parts[part] == parts[0]) continue;
      status = cudaMemset2DAsync(static_cast<char*>(address) + part, sizeof value, parts[part], 1,
                                 bytes / sizeof value, stream);
    }
    return status;
  }

  template <class Element, class Formula, class Size>
  cudaError_t by_index([[maybe_unused]] Size size, [[maybe_unused]] DeviceInfo device) const {
#ifdef __CUDACC__
    if (address == nullptr || bytes == 0) return cudaSuccess;
    void* data = address;
    auto count = static_cast<long long>(bytes / sizeof(Element));
    void* arguments[] = {&data, &count, &size, &device};
    return cudaLaunchKernel(reinterpret_cast<const void*>(fill_by_index<Element, Formula, Size>),
                            static_cast<unsigned>(count < 256 * 1024 ? (count + 255) / 256 : 1024), 256,
                            arguments, 0, stream);
#else
    static_assert(sizeof(Element) == 0, "a scratch buffer's fill reads `i`, so this file needs nvcc");
    return cudaErrorInvalidValue;
#endif
  }
};

/// In place of a row: fill as many bytes as any row needs.
constexpr int any_row = -1;

/// `pointers` has one for each buffer of LauncherOf::scratch.
template <class Parameters>
cudaError_t fill_scratch(int row, std::initializer_list<const void*> pointers,
                         const typename TableOf<Parameters>::Size& size, cudaStream_t stream) {
  using Launcher = LauncherOf<Parameters>;
  const DeviceInfo device = current_device();
  const auto buffer = [&](std::size_t index) {
    const std::size_t bytes =
        row == any_row
            ? scratch_bytes<Parameters>(index, size)
            : static_cast<std::size_t>(
                  Launcher::scratch(TableOf<Parameters>::rows[row].parameters, size, device)[index].value);
    return ScratchFill{const_cast<void*>(pointers.begin()[index]), bytes, stream};
  };
  return Launcher::fill_scratch(buffer, size, device);
}

}  // namespace
}  // namespace tuned::detail
