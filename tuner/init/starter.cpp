#include "init/starter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "expr/names.hpp"
#include "init/draft.hpp"
#include "space/document.hpp"

namespace autotune::init {
namespace {

const Kernel& choose_kernel(const std::vector<Kernel>& kernels, const std::optional<std::string>& wanted,
                            const Location& where) {
  if (kernels.empty()) {
    throw InputError(where, "has no __global__ function with a body; name the file that defines the kernel");
  }
  std::vector<std::string> names;
  std::vector<const Kernel*> matches;
  for (const Kernel& kernel : kernels) {
    if (kernel.name == wanted) return kernel;
    if (!wanted || kernel.short_name() == wanted) matches.push_back(&kernel);
    names.push_back(kernel.name);
  }
  if (matches.size() == 1) return *matches.front();
  if (matches.empty())
    throw InputError(where, fmt::format("has no kernel {}; {}", excerpt(*wanted), suggest(*wanted, names)));
  throw InputError(where,
                   fmt::format("has several kernels; choose one with --kernel: {}", fmt::join(names, ", ")));
}

/// The macros that the kernel uses directly, or may use through a directive or a helper function.
std::vector<Macro> macros_of(const Kernel& kernel, const std::vector<Kernel>& kernels,
                             const TokenizedSource& code) {
  std::unordered_map<std::string_view, int64_t> uses;  // outside the other kernels
  for (const Macro& macro : code.macros) uses[macro.name] = 0;
  const auto count = [&](const Tokens& tokens, int64_t step) {
    for (const std::string& token : tokens) {
      if (const auto found = uses.find(token); found != uses.end()) found->second += step;
    }
  };
  count(code.tokens, 1);
  count(code.directive_names, 1);
  for (const Kernel& other : kernels) {
    if (&other != &kernel) count(other.tokens, -1);
  }
  std::vector<Macro> macros = code.macros;
  std::erase_if(macros, [&](const Macro& macro) { return uses.at(macro.name) == 0; });
  return macros;
}

bool is_plain_path(const std::string& path) {
  return std::ranges::all_of(path,
                             [](char c) { return is_name_character(c) || c == '.' || c == '-' || c == '/'; });
}

class SpaceWriter {
 public:
  void line(const std::string& text) { space_.text += text + "\n"; }

  void entry(std::string_view prefix, const Entry& entry) {
    const std::string text = std::string(prefix) + entry.text;
    const bool is_open = text.find(unknown) != std::string::npos;
    if (is_open) {
      space_.to_do.push_back(
          fmt::format("line {}: {}", std::ranges::count(space_.text, '\n') + 1, entry.note));
    }
    line(entry.note.empty()
             ? text
             : fmt::format("{:<44}  # {}: {}", text, is_open ? "fill in" : "guess", entry.note));
  }

  void section(const std::string& heading, std::string_view prefix, const std::vector<Entry>& entries) {
    if (!entries.empty()) line(heading);
    for (const Entry& item : entries) entry(prefix, item);
  }

  StarterSpace& space() { return space_; }

 private:
  StarterSpace space_;
};

void write_draft(SpaceWriter& writer, const Draft& draft) {
  writer.entry("kernel: ", draft.kernel);
  if (!draft.defines.empty()) writer.line(fmt::format("defines: {{{}}}", fmt::join(draft.defines, ", ")));
  writer.section("\n# Every combination is tuned.\nsizes:", "  ", draft.sizes);

  std::vector<Entry> parameters;
  std::vector<std::string> defaults;
  for (const DraftParameter& parameter : draft.parameters) {
    parameters.push_back(
        {fmt::format("{}: [{}]", parameter.name, fmt::join(parameter.values, ", ")), parameter.note});
    defaults.push_back(fmt::format("{}: {}", parameter.name, parameter.default_value));
  }
  writer.section("\n# What may vary. It must not change the results.\nparameters:", "  ", parameters);
  writer.section("constraints:", "  - ", draft.constraints);
  if (!defaults.empty()) {
    writer.line("# Every variant is checked against this one, so it must be right.");
    writer.line(fmt::format("default: {{{}}}", fmt::join(defaults, ", ")));
  }
  writer.section("\nlaunch:", "  ", draft.launch);
  writer.section("\n# In the kernel's order. A buffer's role is input, output, inout or scratch.\narguments:",
                 "  - ", draft.arguments);
}

}  // namespace
}  // namespace autotune::init

namespace autotune {

StarterSpace starter_space(const fs::path& source, const std::optional<std::string>& kernel_name,
                           const fs::path& schema) {
  const Location where{source.string()};
  std::error_code ignored;
  if (fs::is_other(source, ignored))
    throw InputError(where, "is not a regular file; name a CUDA source file");
  const init::TokenizedSource code = init::read_code(read_file(source));
  const std::vector<init::Kernel> kernels = init::find_kernels(code);
  const init::Kernel& kernel = init::choose_kernel(kernels, kernel_name, where);
  if (std::ranges::count(kernel.arguments, 0, &init::Declaration::pointers) == std::ssize(kernel.arguments)) {
    throw InputError(where, fmt::format("{} takes no pointer, so its results could not be checked; pass its "
                                        "buffers as pointer arguments",
                                        kernel.name));
  }

  init::SpaceWriter writer;
  if (!schema.empty() && init::is_plain_path(schema))
    writer.line("# yaml-language-server: $schema=" + schema.string());
  writer.line("# A starter space. Review each guess, then run `autotune check` on it.");
  const std::string stem = source.stem();
  if (kernels.size() > 1 || name_problem(stem) || stem == "gpu") writer.line("name: " + kernel.short_name());
  writer.line("source: " + yaml_scalar(source.filename()));
  init::write_draft(writer, init::draft_space(kernel, init::macros_of(kernel, kernels, code)));

  StarterSpace& space = writer.space();
  space.kernel = kernel.name;
  return space;
}

}  // namespace autotune
