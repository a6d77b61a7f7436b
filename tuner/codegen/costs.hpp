// The rows' cost models as code.
#pragma once

#include "codegen/catalog.hpp"

namespace autotune::codegen {

/// The members of a TableOf that estimate its rows' costs. Empty if no row has a model.
std::string cost_members(const Table& table);

}  // namespace autotune::codegen
