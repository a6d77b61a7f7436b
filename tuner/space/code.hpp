// The C++ text that a space stands for, for the tuner's compiles and for the generated launchers alike.
#pragma once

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

/// Includes a system header, unless it is missing: the source's own directive then gives the better message.
std::string include_if_found(const std::string& name);

/// The step's kernel, spelled `name`, with a cast if it is one of several overloads.
std::string kernel_address(const Space& space, const Step& step, const Config& config,
                           const std::string& name);

/// Lines that cap the registers of the kernels that follow them, if this variant has a cap.
std::string register_cap_lines(const Space& space, const Config& config, const Device& device);

/// CUDA source of `extern "C" __global__ void autotune_fill(...)`, the generator of this argument's fill, for
/// any one-dimensional launch. It traps if the expression overflows, divides by zero or does not fit the
/// type.
std::string fill_source(const Space& space, const Argument& argument);

}  // namespace autotune
