// Evaluates a space's expressions for one configuration and size. Everything here throws InputError.
// KernelRefs are left empty, for the caller to fill once the code is compiled.
#pragma once

#include <optional>
#include <string>

#include "space/space.hpp"

namespace autotune {

Geometry resolve_geometry(const LaunchSpec& launch, std::span<const int64_t> values);

/// Why the device would refuse this launch, or nothing. An empty grid is within the limits.
std::optional<std::string> exceeded_limit(const Geometry& geometry, const Device& device);

/// A scalar that does not fit its type, or a negative count, is an error.
Launch resolve_launch(const Space& space, const Config& config, const Size& size, const Device& device);

/// The buffers, in the order of the arguments, and the reference: the space's reference kernel, or else the
/// default variant. A data file whose length differs from its buffer's at this size is an error. A generated
/// fill's `values` hold the value of every slot (see Space::size_slot) except the element index.
Workload resolve_workload(const Space& space, const Config& default_config, const Size& size,
                          const Device& device);

/// Whether a launcher could take the variant at this size: all conditions hold, every expression has a value
/// that fits, and the launch is within the device's limits.
bool can_run(const Space& space, const Config& config, const Size& size, const Device& device);

}  // namespace autotune
