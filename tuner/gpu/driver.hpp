// The CUDA driver API. It is loaded at run time, so that a machine without a driver gets a clear message
// instead of a dynamic linker's error.
#pragma once

#include <cuda.h>

#include <boost/preprocessor/stringize.hpp>
#include <memory>
#include <string>
#include <type_traits>

#include "base/error.hpp"
#include "worker/protocol.hpp"

/// A pointer to the driver's function of this name. cuda.h renames many functions by macro, so the name is
/// expanded before it is looked up.
#define DRIVER_FUNCTION(name)                                                         \
  ([] {                                                                               \
    static const auto entry_point =                                                   \
        reinterpret_cast<decltype(&(name))>(driver_symbol(BOOST_PP_STRINGIZE(name))); \
    return entry_point;                                                               \
  }())

/// Calls the driver, and throws DriverError unless it succeeds.
#define DRIVER(name, ...) check_driver(DRIVER_FUNCTION(name)(__VA_ARGS__), #name)

namespace autotune {

class DriverError : public MachineError {
 public:
  DriverError(CUresult code, const std::string& call);

  CUresult code() const { return code_; }
  /// The driver's description of the error.
  std::string cause() const;
  bool is_out_of_memory() const { return code_ == CUDA_ERROR_OUT_OF_MEMORY; }
  /// Whether a kernel did something illegal, which ruins the context.
  bool is_kernel_fault() const;

 private:
  CUresult code_;
};

void* driver_symbol(const char* name);

inline void check_driver(CUresult code, const char* call) {
  if (code != CUDA_SUCCESS) throw DriverError(code, call);
}

/// Owns a driver object, such as a CUevent.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, CUresult (*)(Handle)>;

/// Starts the driver and describes a GPU. Throws MachineError with the reason if there is none to use.
GpuInfo describe_gpu(int ordinal);

void open_context(int ordinal);

}  // namespace autotune
