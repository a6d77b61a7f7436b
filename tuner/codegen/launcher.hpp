#pragma once

#include <string>

#include "codegen/catalog.hpp"

namespace autotune::codegen {

/// The text of `tuned/<space>.cuh`.
std::string launcher_header(const TunedFile& file);

}  // namespace autotune::codegen
