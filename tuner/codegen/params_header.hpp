// The headers with the tuned parameters. They are plain C++17, and need no CUDA.
#pragma once

#include <functional>
#include <string>

#include "codegen/catalog.hpp"
#include "codegen/namespaces.hpp"

namespace autotune::codegen {

/// The name of the namespace that holds this list of GPUs.
std::string gpus_namespace(const std::vector<NamedGpu>& gpus);

/// The text of `tuned/detail/gpus.hpp`.
std::string gpus_header(const std::vector<NamedGpu>& gpus);

/// The text of `tuned/SPACE.h`.
std::string space_header(const TunedFile& file, const Namespaces& namespaces);

/// The text of `tuned_params.h`: all of the above in one file that includes nothing. `namespaces` has an
/// entry for each of the catalog's files.
std::string params_header(const Catalog& catalog, const std::vector<Namespaces>& namespaces);

/// An `#if` on TUNED_GPU with a branch for each GPU's `best`, and with `otherwise` as its `#else`.
std::string for_chosen_gpu(const Table& table, const Namespaces& namespaces,
                           const std::function<std::string(const BestConfig&)>& code_of,
                           const std::string& otherwise);

/// Says which values of TUNED_GPU give the table a `best`.
std::string no_best_message(const Table& table);

}  // namespace autotune::codegen
