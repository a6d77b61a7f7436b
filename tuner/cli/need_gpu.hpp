#pragma once

#include "measure/process_pools.hpp"

namespace autotune {

/// Waits for the GPU worker to start. If there is no GPU, throws a MachineError that also says which commands
/// work without one.
const GpuInfo& need_gpu(ProcessPools& pools);

}  // namespace autotune
