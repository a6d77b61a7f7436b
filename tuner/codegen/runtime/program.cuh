// The programs of a kernel that takes macros. The build compiles each from the unedited source and embeds its
// device code, and this loads that code when it is first needed.
#pragma once

#include <cstring>

#include "launch.cuh"

namespace tuned::detail {

/// The array that embed_program.sh writes. In order: the fatbin; the names of the input symbols that have an
/// initializer, with a space on each side; the mangled name of each step's kernel; and that of each variable.
using Embedded = const char* const*;

template <int steps>
class Program {
 public:
  /// One for the whole process and for all devices. It is never unloaded, so that destructors may still
  /// launch.
  template <Embedded embedded>
  static const Program& loaded() {
    static const Program program(embedded);
    return program;
  }

  /// A cudaKernel_t. Null if the code could not be loaded; the runtime then reports an invalid device
  /// function.
  const void* kernel(int step) const { return kernels_[step]; }

  /// Finds a variable on the current device. `index` counts the kernels first. Fails if it is smaller than
  /// `bytes`.
  cudaError_t find_variable(int index, std::size_t bytes, void*& address) const {
    if (status_ != cudaSuccess) return status_;
    std::size_t room = 0;
    if (const cudaError_t status = cudaLibraryGetGlobal(&address, &room, library_, symbol(index)))
      return status;
    return bytes <= room ? cudaSuccess : cudaErrorInvalidValue;
  }

  /// `name` has a space on each side.
  bool has_initializer(const char* name) const { return std::strstr(embedded_[1], name) != nullptr; }

 private:
  explicit Program(Embedded embedded)
      : embedded_(embedded),
        status_(cudaLibraryLoadData(&library_, embedded[0], nullptr, nullptr, 0, nullptr, nullptr, 0)) {
    for (int step = 0; step < steps && status_ == cudaSuccess; ++step)
      status_ = cudaLibraryGetKernel(&kernels_[step], library_, symbol(step));
  }

  const char* symbol(int index) const { return embedded_[2 + index]; }

  Embedded embedded_;
  cudaLibrary_t library_ = nullptr;
  cudaError_t status_;
  cudaKernel_t kernels_[static_cast<std::size_t>(steps)] = {};
};

/// The AddressOf of a space whose kernels are in programs.
template <class Parameters>
const void* kernel_in_program(int row, int step) {
  return LauncherOf<Parameters>::program(row).kernel(step);
}

}  // namespace tuned::detail
