#pragma once

#include <string>
#include <vector>

#include "compile/program.hpp"
#include "space/space.hpp"

namespace autotune {

/// What each step's kernel needs. The program must have compiled.
std::vector<Resources> resources_of_steps(const Space& space, const Compiled& compiled);

/// Says how a variant's code, compiled in another way, gets another occupancy at this size or starts to
/// spill: "needs 39 registers in place of 32, so that an SM holds 1 block in place of 2". Empty if it does
/// neither.
std::string resource_change(const Space& space, const Config& config, const Size& size, const Device& device,
                            const std::vector<Resources>& before, const std::vector<Resources>& after);

}  // namespace autotune
