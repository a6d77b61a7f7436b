#pragma once

#include <functional>
#include <string>

#include "codegen/catalog.hpp"

namespace autotune::codegen {

/// The text of `tuned_params.h`.
std::string params_header(const Catalog& catalog);

/// The table's `best` for each GPU, under the `#if` that TUNED_GPU decides, and `otherwise` under the
/// `#else`.
std::string for_chosen_gpu(const Table& table, const std::function<std::string(const BestConfig&)>& code_of,
                           const std::string& otherwise);

/// Says which values of TUNED_GPU give the table a `best`.
std::string no_best_message(const Table& table);

}  // namespace autotune::codegen
