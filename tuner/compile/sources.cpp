#include "compile/sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <utility>

#include "base/hash.hpp"
#include "compile/cache.hpp"
#include "compile/prelude.hpp"
#include "compile/standard_headers.hpp"
#include "space/code.hpp"
#include "space/compiler_option.hpp"

namespace autotune {
namespace {

std::vector<fs::path> sources_of(const Space& space) {
  std::vector<fs::path> sources{space.source};
  if (space.reference) sources.push_back(space.reference->source);
  for (const Helper& setup : space.setup) sources.push_back(setup.source);
  return sources;
}

}  // namespace

SourceFiles scan_sources(const Space& space) {
  return {sources_of(space), space.include_dirs, fmt::format("{}", fmt::join(space.options, " ")),
          fmt::format("{}", fmt::join(space.preamble, "\n"))};
}

Sources::Sources(const Space& space, Device device, Config default_config)
    : space_(space),
      device_(std::move(device)),
      default_(std::move(default_config)),
      files_(scan_sources(space)),
      headers_(standard_headers(files_.system_includes())),
      architecture_option_(fmt::format("-arch=sm_{}", device_.architecture())),
      options_(space.options) {
  std::vector<std::string> parts;
  for (const auto& [path, hash] : files_.hashes()) parts.insert(parts.end(), {path.string(), hash});
  files_hash_ = hash_of_all(parts);
  const fs::path copies = cache_path(default_cache_folder(), files_hash_, ".sources");
  const fs::path root = files_.copy_without_marks(copies) ? copies : "/";
  const auto readable = [&](const fs::path& folder) { return root / fs::canonical(folder).relative_path(); };
  for (const fs::path& source : sources_of(space)) {
    homes_[source] = readable(fs::absolute(source).parent_path());
    if (space.has_macros())
      system_preludes_[source] = system_prelude(files_, define_lines(space, default_, device_), source);
  }

  const auto stated = std::ranges::find_if(
      options_, [](const std::string& option) { return cut_option(option).names_architecture(); });
  if (stated == options_.end()) {
    options_.push_back(architecture_option_);
  } else if (!std::regex_search(*stated,
                                std::regex(fmt::format("[= ]sm_{}[af]?$", device_.architecture())))) {
    throw InputError(
        {space.file.string()},
        fmt::format(
            "`options` has {}, but the GPU is an sm_{}; remove the option, unless the kernel needs that "
            "architecture's own instructions, as with -arch=sm_90a",
            *stated, device_.architecture()));
  }
  for (const fs::path& folder : space.include_dirs) options_.push_back("-I" + readable(folder).string());
}

Program Sources::program_of(const fs::path& source, const std::vector<Step>& steps, bool has_symbols,
                            const std::string& first_lines, const Config& config) const {
  // Macros go in the text, since -D would reach NVRTC's built-in header and break it for names such as `T` or
  // `x`.
  Program program{{.name = homes_.at(source) / "autotune_program.cu",
                   .text = fmt::format("{}{}#include \"{}\"\n", first_lines,
                                       define_lines(space_, config, device_), source.filename().string()),
                   .options = options_,
                   .headers = headers_,
                   .includes_hash = files_hash_}};
  if (space_.has_macros()) {
    program.unit.prelude = system_preludes_.at(source);
  } else if (!files_.system_includes().empty()) {
    program.unit.prelude = std::exchange(program.unit.text, {});
  }
  for (const Step& step : steps)
    program.kernels.push_back(kernel_address(space_, step, config, instantiate(space_, step.kernel, config)));
  for (const Argument& argument : space_.arguments) {
    if (argument.symbol && has_symbols)
      program.kernels.push_back("&" + instantiate(space_, *argument.symbol, config));
  }
  return program;
}

Program Sources::variant(const Config& config) const {
  return program_of(space_.source, space_.steps, true, register_cap_lines(space_, config, device_), config);
}

Program Sources::helper(const Helper& helper) const {
  return program_of(helper.source, helper.steps, space_.sees_symbols(helper), "", default_);
}

Program Sources::fill(const Argument& argument) const {
  return {
      {.name = "autotune_fill.cu", .text = fill_source(space_, argument), .options = {architecture_option_}},
      {"autotune_fill"}};
}

void check_architecture(const Toolkit& toolkit, const Device& device) {
  if (std::ranges::count(toolkit.architectures, device.architecture()) > 0) return;
  throw InputError(fmt::format("NVRTC {} cannot compile for sm_{}; it knows sm_{}", toolkit.version,
                               device.architecture(), fmt::join(toolkit.architectures, ", sm_")));
}

}  // namespace autotune
