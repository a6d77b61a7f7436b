#pragma once

#include <string>

#include "codegen/catalog.hpp"
#include "codegen/namespaces.hpp"

namespace autotune::codegen {

/// The text of `tuned/<space>.cuh`.
std::string launcher_header(const TunedFile& file, const Namespaces& namespaces);

}  // namespace autotune::codegen
