#pragma once

#include <string>

#include "codegen/catalog.hpp"

namespace autotune::codegen {

/// The text of `tuned/rules.mk`, which builds the programs of the kernels that take macros.
std::string make_rules(const Catalog& catalog);

}  // namespace autotune::codegen
