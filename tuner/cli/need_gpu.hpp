#pragma once

#include "tuning/rig.hpp"

namespace autotune {

/// Waits for the rig's GPU. If there is none, throws a MachineError that also says what works without one.
const Hello& need_gpu(Rig& rig);

}  // namespace autotune
