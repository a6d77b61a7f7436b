#pragma once

#include <string>

#include "codegen/catalog.hpp"

namespace autotune::codegen {

/// The text of `tuned/rules.mk`, which builds the programs of the kernels that take macros.
std::string make_rules(const Catalog& catalog);

/// The text of `tuned/SPACE.rules.mk`, which `rules.mk` includes. The space must take macros.
std::string make_rules_of_space(const TunedFile& file);

}  // namespace autotune::codegen
