#include "measure/compiler_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/resource_change.hpp"
#include "compile/signature_check.hpp"
#include "compile/toolkit.hpp"

namespace autotune {
namespace {

/// Empty if nvcc can be tried.
std::string nvcc_obstacle(const Toolkit& nvcc, const Space& space, const Device& device) {
  if (!nvcc.is_present()) return nvcc.problem;
  if (std::ranges::count(nvcc.architectures, device.architecture()) == 0)
    return fmt::format("{} cannot compile for sm_{}", nvcc.title(), device.architecture());
  const auto option =
      std::ranges::find(space.options, CompilerOption::Kind::nvrtc_code, &CompilerOption::kind);
  return option == space.options.end() ? "" : fmt::format("nvcc has no option {}", option->name);
}

/// Why NVRTC's code would rank the variants differently, going by the default. Empty if nothing says so.
std::string ranking_difference(const Space& space, const Config& config, const Device& device,
                               const Compiled& by_nvrtc, const Compiled& by_nvcc) {
  const std::string change =
      resource_change(space, config, space.sizes.back(), device, resources_of_steps(space, by_nvrtc),
                      resources_of_steps(space, by_nvcc));
  if (!change.empty())
    return fmt::format("NVRTC's code would rank the variants differently: with nvcc, the default {}", change);
  // Kernels are padded to whole blocks of instructions, so a short one's length says little.
  constexpr int padding_bytes = 256;
  for (size_t step = 0; step < space.steps.size(); ++step) {
    const auto [shorter, longer] =
        std::minmax(by_nvrtc.kernels[step].code_bytes, by_nvcc.kernels[step].code_bytes);
    if (longer > shorter * 5 / 4 + padding_bytes)
      return fmt::format(
          "NVRTC seems to take other #if branches: with nvcc, the default's code has {} bytes in place of {}",
          by_nvcc.kernels[step].code_bytes, by_nvrtc.kernels[step].code_bytes);
  }
  return {};
}

}  // namespace

std::string CompilerChoice::text() const {
  if (!checks_shipped_code())
    return fmt::format(
        "Compiled with {} alone, so the code that nvcc builds is neither checked nor timed: {}.",
        search.title(), reason);
  if (search.compiler == Compiler::nvrtc)
    return fmt::format("Compiled with {} for the search, and with {} for the finalists.", search.title(),
                       finals.title());
  return fmt::format("Compiled with {}, because {}.", finals.title(), reason);
}

CompilerChoice available_compilers(CompilePool& pool, const Space& space, const Device& device) {
  const Toolkit& nvcc = find_nvcc(space.build.nvcc);
  const Toolkit& nvrtc = pool.nvrtc();
  const std::string obstacle = nvcc_obstacle(nvcc, space, device);
  if (space.compiler == Compiler::nvcc) {
    if (!obstacle.empty())
      throw MachineError(fmt::format("{} has `compiler: nvcc`, but {}", space.file.string(), obstacle));
    return {nvcc, nvcc, "the space says so"};
  }
  if (!nvrtc.is_present()) {
    if (space.compiler || !obstacle.empty()) throw MachineError(nvrtc.problem);
    return {nvcc, nvcc, "NVRTC cannot be loaded"};
  }
  if (obstacle.empty() && !space.compiler &&
      std::ranges::count(nvrtc.architectures, device.architecture()) == 0)
    return {nvcc, nvcc, fmt::format("{} cannot compile for sm_{}", nvrtc.title(), device.architecture())};
  check_architecture(nvrtc, device);
  return {nvrtc, obstacle.empty() ? nvcc : nvrtc, obstacle};
}

CompilePool::Result choose_by_default_variant(CompilerChoice& choice, CompilePool& pool,
                                              const Sources& sources, const Space& space,
                                              const Config& default_config, const Device& device) {
  constexpr auto first = CompilePool::Priority::first;
  const std::vector<CompilePool::Result> code = pool.compile(
      {sources.variant(default_config, choice.search), sources.variant(default_config, choice.finals)},
      first);
  const CompilePool::Result& by_search = code[0];
  const CompilePool::Result& by_finals = code[1];
  const bool has_both = choice.search.compiler != choice.finals.compiler;

  if (choice.checks_shipped_code() && !by_finals->is_ok()) {
    std::string problem;
    if (const CompilePool::Result empty = pool.compile({sources.empty(choice.finals)}, first).front();
        !empty->is_ok()) {
      if (!has_both)
        throw MachineError(
            fmt::format("{} cannot compile even an empty kernel:\n{}", choice.finals.path, empty->log));
      problem = fmt::format("nvcc cannot compile even an empty kernel ({})", short_cause(*empty));
    } else if (has_both && by_search->is_ok() && (by_finals->may_pass || space.compiler)) {
      // Host code that is fenced off from NVRTC may need headers that only the user's build can find.
      problem = fmt::format("nvcc cannot compile the source ({})", short_cause(*by_finals));
    }
    if (problem.empty()) return by_finals;
    choice = {choice.search, choice.search, problem};
    return by_search;
  }
  if (!has_both || space.compiler) return by_search->is_ok() ? by_finals : by_search;
  const std::string reason =
      by_search->is_ok() ? ranking_difference(space, default_config, device, *by_search, *by_finals)
                         : fmt::format("NVRTC cannot compile the source ({})", short_cause(*by_search));
  if (!reason.empty()) choice = {choice.finals, choice.finals, reason};
  return by_finals;
}

}  // namespace autotune
