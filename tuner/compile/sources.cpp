#include "compile/sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "space/resolve.hpp"

namespace autotune {
namespace {

SourceFiles scan_sources(const Space& space) {
  std::vector<fs::path> sources{space.source};
  if (space.reference) sources.push_back(space.reference->source);
  return {sources, space.include_dirs, fmt::format("{}", fmt::join(space.options, " "))};
}

}  // namespace

Sources::Sources(const Space& space, Device device)
    : space_(space),
      device_(std::move(device)),
      files_(scan_sources(space)),
      architecture_option_(fmt::format("-arch=sm_{}", device_.architecture())),
      options_(space.options) {
  std::vector<std::string> parts;
  for (const auto& [path, hash] : files_.hashes()) parts.insert(parts.end(), {path.string(), hash});
  files_hash_ = hash_of_all(parts);
  for (const std::string& option : space.options) {
    if (option.starts_with("-arch") || option.starts_with("--gpu-architecture")) {
      throw InputError({space.file.string()},
                       fmt::format("`options` names an architecture ({}), but variants are compiled for the "
                                   "GPU at hand; remove it",
                                   option));
    }
  }
  options_.push_back(architecture_option_);
  for (const fs::path& folder : space.include_dirs) options_.push_back("-I" + fs::absolute(folder).string());
}

Unit Sources::unit_of(const fs::path& source, const Config& config) const {
  // Macros go in the text, since -D would reach NVRTC's built-in header and break it for names such as `T` or
  // `x`.
  return {.name = fs::absolute(source).replace_filename("autotune_program.cu"),
          .text = fmt::format("{}#include \"{}\"\n", define_lines(space_, config, device_),
                              source.filename().string()),
          .options = options_,
          .includes_hash = files_hash_};
}

Program Sources::variant(const Config& config) const {
  Program program{unit_of(space_.source, config)};
  for (const Step& step : space_.steps) program.kernels.push_back(instantiate(space_, step.kernel, config));
  return program;
}

std::optional<Program> Sources::reference(const Config& default_config) const {
  if (!space_.reference) return std::nullopt;
  return Program{unit_of(space_.reference->source, default_config),
                 {instantiate(space_, space_.reference->step.kernel, default_config)}};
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

std::optional<std::string> signature_mismatch(const Space& space, const Step& step,
                                              const CompiledKernel& kernel) {
  if (kernel.parameters.size() != step.arguments.size()) {
    return fmt::format("the kernel takes {}, but the space gives it {}",
                       counted(kernel.parameters.size(), "argument"), step.arguments.size());
  }
  for (size_t i = 0; i < step.arguments.size(); ++i) {
    const Argument& argument = space.arguments[step.arguments[i]];
    const ElementTraits& type = traits_of(argument.type);
    const KernelParameter& parameter = kernel.parameters[i];
    const int bytes = argument.is_buffer() ? int{sizeof(void*)} : type.bytes;
    const bool is_floating = !argument.is_buffer() && type.is_floating();
    if (bytes == parameter.bytes && (parameter.kind == 'b' || (parameter.kind == 'f') == is_floating))
      continue;
    const char* kind = parameter.kind == 'f' ? "a floating-point number" : "an integer or pointer";
    return fmt::format("argument {} ('{}') is {} of {} bytes, but the kernel takes {} of {} bytes there",
                       i + 1, argument.name,
                       argument.is_buffer() ? "a pointer" : "a scalar " + std::string(type.name), bytes,
                       parameter.kind == 'b' ? "a value" : kind, parameter.bytes);
  }
  return std::nullopt;
}

void require_usable(const Space& space, std::span<const Step> steps, const Compiled& compiled,
                    const std::string& what) {
  const Location where = steps.empty() ? Location{space.file.string()} : steps.front().where;
  if (compiled.status != Status::ok) {
    throw InputError(where, fmt::format("{} does not compile:\n{}", what,
                                        compiled.log.empty() ? compiled.cause : compiled.log));
  }
  for (size_t i = 0; i < steps.size(); ++i) {
    if (const auto mismatch = signature_mismatch(space, steps[i], compiled.kernels[i])) {
      throw InputError(steps[i].where,
                       fmt::format("in {}, {}; make `arguments` match the kernel's signature, in its order",
                                   what, *mismatch));
    }
  }
}

}  // namespace autotune
