#include "cli/need_gpu.hpp"

#include <fmt/core.h>

#include "base/error.hpp"

namespace autotune {

const GpuInfo& need_gpu(ProcessPools& pools) try {
  return pools.gpu.gpu_info();
} catch (const MachineError& error) {
  throw MachineError(
      fmt::format("no GPU can be used: {}\nWithout one, `autotune check SPACE` validates a space and "
                  "compiles its variants, "
                  "and `autotune emit` writes the header from the records.",
                  error.what()));
}

}  // namespace autotune
