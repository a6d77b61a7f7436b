// Evaluates a space's expressions for one configuration and size. Everything here throws InputError.
// KernelRefs are left empty, for the caller to fill once the code is compiled.
#pragma once

#include <optional>
#include <string>

#include "space/space.hpp"

namespace autotune {

/// A parameter's value as C++: `4`, `(-1)`, `true` or a word.
std::string cpp_value(const Space& space, size_t parameter, int64_t value);

/// `reduce<float, 256>`.
std::string instantiate(const Space& space, const KernelName& kernel, const Config& config);

/// A `#define` line for each of the space's defines, then its preamble. They read parameters and `device.*`,
/// but no size.
std::string define_lines(const Space& space, const Config& config, const Device& device);

Geometry resolve_geometry(const LaunchSpec& launch, std::span<const int64_t> values);

/// Why the device would refuse this launch, or nothing. An empty grid is within the limits.
std::optional<std::string> exceeded_limit(const Geometry& geometry, const Device& device);

/// A scalar that does not fit its type, or a negative count, is an error.
Launch resolve_launch(const Space& space, const Config& config, const Size& size, const Device& device);

/// The buffers, in the order of the arguments, and the reference: the space's kernel or the default variant.
/// A data file whose length differs from its buffer's at this size is an error. A generated fill's `values`
/// are those of every slot before the index.
Workload resolve_workload(const Space& space, const Config& default_config, const Size& size,
                          const Device& device);

/// CUDA source of `extern "C" __global__ void autotune_fill(...)`, the generator of this argument's fill, for
/// any one-dimensional launch. It traps if the expression overflows, divides by zero or does not fit the
/// type.
std::string fill_source(const Space& space, const Argument& argument);

}  // namespace autotune
