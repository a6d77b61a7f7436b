// Reads what NVRTC prints: its log and its PTX.
#pragma once

#include <string>
#include <string_view>

#include "compile/program.hpp"

namespace autotune {

/// A kernel's signature from the PTX, and its resources from the log of `ptxas -v`.
CompiledKernel describe_kernel(const std::string& symbol, std::string_view ptx, std::string_view log);

/// A failed program, with the log's first error as its cause.
Compiled rejection(const std::string& log);

}  // namespace autotune
