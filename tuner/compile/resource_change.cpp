#include "compile/resource_change.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "space/resolve.hpp"
#include "trial/occupancy.hpp"

namespace autotune {

std::vector<Resources> resources_of_steps(const Space& space, const Compiled& compiled) {
  std::vector<Resources> resources(space.steps.size());
  for (size_t step = 0; step < resources.size(); ++step)
    resources[step] = compiled.kernels.at(step).resources;
  return resources;
}

std::string resource_change(const Space& space, const Config& config, const Size& size, const Device& device,
                            const std::vector<Resources>& before, const std::vector<Resources>& after) {
  const std::vector<int64_t> values = space.bind(config, size, device);
  for (size_t step = 0; step < std::min(before.size(), after.size()); ++step) {
    const Resources& old = before[step];
    const Resources& now = after[step];
    if (old.spill_bytes == 0 && now.spill_bytes > 0)
      return fmt::format("spills {} bytes of registers in place of none", now.spill_bytes);
    const Geometry geometry = resolve_geometry(space.steps[step].launch, values);
    if (volume(geometry.block) < 1 || exceeded_limit(geometry, device)) continue;
    const int64_t old_blocks = resident_blocks(geometry, old, device);
    const int64_t blocks = resident_blocks(geometry, now, device);
    if (blocks == old_blocks) continue;
    std::vector<std::string> needs;
    if (now.registers != old.registers)
      needs.push_back(fmt::format("{} registers in place of {}", now.registers, old.registers));
    if (now.shared_bytes != old.shared_bytes)
      needs.push_back(
          fmt::format("{} bytes of shared memory in place of {}", now.shared_bytes, old.shared_bytes));
    return fmt::format("needs {}, so that an SM holds {} in place of {}", fmt::join(needs, " and "),
                       counted(blocks, "block"), old_blocks);
  }
  return {};
}

}  // namespace autotune
