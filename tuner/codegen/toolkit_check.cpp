#include "codegen/toolkit_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/resource_change.hpp"
#include "compile/signature_check.hpp"
#include "compile/sources.hpp"
#include "compile/toolkit.hpp"

namespace autotune {
namespace {

/// A message for each distinct row that this nvcc fails to compile, or gives another occupancy or new spills.
std::vector<std::string> changed_rows(CompilePool& pool, const Space& space, const InstanceRecord& tuned,
                                      const Device& gpu, const Toolkit& nvcc) {
  const std::optional<Config> fallback = space.find_config(tuned.default_parameters);
  if (!fallback) return {};
  const Sources sources(space, gpu, *fallback, pool.hasher());
  std::vector<const ShippedCode*> measured;
  std::vector<Program> programs;
  for (const ShippedCode& code : tuned.code) {
    const std::optional<Config> config = space.find_config(code.parameters);
    if (!config || std::ranges::count(tuned.rows, code.parameters, &Row::parameters) == 0) continue;
    measured.push_back(&code);
    programs.push_back(sources.variant(*config, nvcc));
  }
  const std::vector<CompilePool::Result> compiled = pool.compile(programs, CompilePool::Priority::first);

  std::vector<std::string> changes;
  for (size_t i = 0; i < measured.size(); ++i) {
    const Settings& parameters = measured[i]->parameters;
    std::string change =
        compiled[i]->is_ok() ? "" : fmt::format("does not compile ({})", short_cause(*compiled[i]));
    for (const Row& row : tuned.rows) {
      if (!change.empty() || row.parameters != parameters) continue;
      change =
          resource_change(space, space.find_config(parameters).value(), space.find_size(row.size).value(),
                          gpu, measured[i]->kernels, resources_of_steps(space, *compiled[i]));
    }
    if (!change.empty()) changes.push_back(fmt::format("the row '{}' {}", to_text(parameters), change));
  }
  return changes;
}

}  // namespace

std::vector<std::string> toolkit_warnings(CompilePool& pool, const SpaceFile& file, const Record& record) {
  const Fingerprint& then = record.fingerprint;
  const BuildSettings& build = file.instances.front().build;
  const Toolkit& nvcc = find_nvcc(build.nvcc);
  const bool has_measured = then.compiler_name() == name_of(Compiler::nvcc) && then.toolkit == nvcc.version &&
                            then.build_options == build.recorded_options;
  std::vector<std::string> warnings;
  if (has_measured || std::ranges::count(nvcc.architectures, record.gpu.architecture()) == 0) return warnings;
  for (const Space& space : file.instances) {
    const InstanceRecord* tuned = record.find_instance(space.instance);
    if (tuned == nullptr || tuned->code.empty()) continue;
    for (const std::string& change : changed_rows(pool, space, *tuned, record.gpu, nvcc)) {
      warnings.push_back(fmt::format(
          "{} on {} was measured with {} {}. With {}{}, {}; retune it that way", space.title(),
          gpu_identifier(record.gpu.name), then.compiler_name(), then.toolkit, nvcc.title(),
          then.build_options == build.recorded_options ? "" : " and the build's present options", change));
    }
  }
  return warnings;
}

}  // namespace autotune
