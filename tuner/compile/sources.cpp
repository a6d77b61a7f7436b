#include "compile/sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <utility>

#include "compile/prelude.hpp"
#include "space/code.hpp"

namespace autotune {
namespace {

void require_own_architecture(const Space& space, const Device& device) {
  const std::regex own(fmt::format("_{}\\D|_{}$", device.architecture(), device.architecture()));
  std::vector<std::string> stated;
  for (const CompilerOption& option : space.options) {
    if (option.kind != CompilerOption::Kind::architecture) continue;
    if (option.value == "native" || std::regex_search(option.value, own)) return;
    stated.push_back(option.text());
  }
  if (stated.empty()) return;
  throw InputError(
      space.options_where,
      fmt::format("`options` has {}, but the GPU is an sm_{}; remove the option, unless the kernel needs "
                  "that architecture's own instructions, as with -arch=sm_90a",
                  fmt::join(stated, " "), device.architecture()));
}

}  // namespace

Sources::Sources(const Space& space, Device device, Config default_config, InputHasher& hasher)
    : space_(space),
      device_(std::move(device)),
      default_(std::move(default_config)),
      options_(space.all_options()) {
  require_own_architecture(space, device_);
  // A build may have -G, but nobody wants to know which variant is fastest under it.
  const auto of_the_space = options_.begin() + std::ssize(space.build.options);
  options_.erase(std::remove_if(options_.begin(), of_the_space,
                                [](const CompilerOption& option) {
                                  return option.kind == CompilerOption::Kind::debugging;
                                }),
                 of_the_space);
  include_dirs_ = folders_of_kind(options_, CompilerOption::Kind::folder);
  add_source(space.source, hasher);
  for (const Helper* helper : space.helpers()) add_source(helper->source, hasher);
}

void Sources::add_source(const fs::path& source, InputHasher& hasher) {
  if (sources_.contains(source)) return;
  SourceFile& file = sources_[source] = {.path = real_path(source)};
  if (file.path.string().find_first_of("\"\n") != std::string::npos)
    throw InputError(
        {space_.file.string()},
        fmt::format("no #include can name '{}'; rename the file or its folder", file.path.string()));
  file.hash = hasher.hash(file.path);
  file.has_includes =
      std::ranges::any_of(seen_by(Compiler::nvrtc, directives_in(read_file(source))), &Directive::is_include);
  for (const Compiler compiler : {Compiler::nvrtc, Compiler::nvcc}) {
    std::vector<std::string>& headers = file.system_headers[compiler];
    if (space_.has_macros())
      headers = leading_system_headers(source, options_, define_lines(space_, default_, device_), compiler);
  }
}

const std::vector<std::string>& Sources::system_headers(const fs::path& source, Compiler compiler) const {
  return sources_.at(source).system_headers.at(compiler);
}

Unit Sources::bare_unit(const Toolkit& toolkit) const {
  Unit unit{toolkit.compiler, toolkit.path, toolkit.version, target_architecture(options_, device_)};
  std::ranges::copy_if(options_, std::back_inserter(unit.options), [](const CompilerOption& option) {
    return option.kind == CompilerOption::Kind::host_compiler || option.is("-allow-unsupported-compiler");
  });
  return unit;
}

Program Sources::program_of(const fs::path& source, const std::vector<Step>& steps, bool has_symbols,
                            const Config& config, int cap, const Toolkit& toolkit) const {
  const SourceFile& file = sources_.at(source);
  Program program{bare_unit(toolkit)};
  Unit& unit = program.unit;
  unit.register_cap = cap;
  unit.options = options_;
  unit.source = file.path;
  unit.source_hash = file.hash;
  for (const std::string& header : file.system_headers.at(toolkit.compiler))
    unit.prelude += include_if_found(header, toolkit.compiler);
  // Macros go in the text, since -D would reach the compiler's built-in headers and break them for names such
  // as `T` or `x`.
  unit.text = fmt::format("{}{}#include \"{}\"\n", cap > 0 ? no_launch_bounds : "",
                          define_lines(space_, config, device_), unit.source);
  if (!space_.has_macros() && file.has_includes) unit.prelude = std::exchange(unit.text, {});

  for (const Step& step : steps)
    program.kernels.push_back(kernel_address(space_, step, config, instantiate(space_, step.kernel, config)));
  for (const Argument& argument : space_.arguments) {
    if (argument.symbol && has_symbols)
      program.kernels.push_back("&" + instantiate(space_, *argument.symbol, config));
  }
  return program;
}

Program Sources::variant(const Config& config, const Toolkit& toolkit) const {
  Program program =
      program_of(space_.source, space_.steps, true, config, register_cap(space_, config, device_), toolkit);
  program.is_variant = true;
  // For the default, check_macros() gives the better message.
  if (space_.instantiation_of(config) != space_.instantiation_of(default_))
    program.unit.text += override_guards(space_, config, device_);
  return program;
}

Program Sources::helper(const Helper& helper, const Toolkit& toolkit) const {
  return program_of(helper.source, helper.steps, space_.sees_symbols(helper), default_, 0, toolkit);
}

Program Sources::generator(const std::string& source, const Toolkit& toolkit) const {
  Program program{bare_unit(toolkit), {"autotune_fill"}};
  program.unit.text = source;
  return program;
}

Program Sources::empty(const Toolkit& toolkit) const {
  Program program{bare_unit(toolkit), {"autotune_empty"}};
  program.unit.text = "__global__ void autotune_empty() {}\n";
  return program;
}

void check_architecture(const Toolkit& toolkit, const Device& device) {
  if (std::ranges::count(toolkit.architectures, device.architecture()) > 0) return;
  throw InputError(fmt::format("{} cannot compile for sm_{}; it knows sm_{}", toolkit.title(),
                               device.architecture(), fmt::join(toolkit.architectures, ", sm_")));
}

}  // namespace autotune
