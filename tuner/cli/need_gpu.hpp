#pragma once

#include "measure/process_pools.hpp"

namespace autotune {

/// Waits for the rig's GPU. If there is none, throws a MachineError that also says what works without one.
const GpuInfo& need_gpu(ProcessPools& pools);

}  // namespace autotune
