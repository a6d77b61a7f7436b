#include "codegen/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/hash.hpp"
#include "codegen/cpp_text.hpp"
#include "codegen/spelling.hpp"
#include "space/code.hpp"

namespace autotune::codegen {
namespace {

/// True for an absolute path, which would differ between machines, for a character that breaks an options
/// file, and for
/// `-default-device`, which nvcc lacks.
bool cannot_be_stored(const CompilerOption& option) {
  const auto breaks_file = [](unsigned char c) { return c < ' ' || c == '\\' || c == '$' || c == '`'; };
  return (option.kind == CompilerOption::Kind::pre_include && option.value.starts_with('/')) ||
         std::ranges::any_of(option.text(), breaks_file) || option.kind == CompilerOption::Kind::nvrtc_code;
}

std::string nvcc_spelling(const CompilerOption& option) {
  if (option.value.empty()) return option.name;
  const bool is_macro = option.is("-D");
  std::string value;
  for (const char c : option.value) {
    // nvcc unescapes twice: as it splits the file into words, and as it splits a word into a list of macros.
    if (c == ',' && is_macro) value += R"(\\)";
    if (c == '"') value += R"(\\\)";
    value += c;
  }
  if (value.find(' ') != std::string::npos) value = '"' + value + '"';
  return is_macro ? "-D" + value : option.name + "=" + value;
}

/// A hash of the options, by which the launcher detects a build with outdated ones.
std::string marker_value(const BuildOptions& options) {
  return "0x1" + hash_of_all(options.stored).substr(0, 6);
}

}  // namespace

BuildOptions nvcc_options(const std::vector<CompilerOption>& of_the_space) {
  BuildOptions options;
  for (const CompilerOption& option : of_the_space) {
    if (const std::string own = option.specific_architecture(); !own.empty()) {
      // Unlike -arch, this adds to the architectures that the build names.
      options.stored.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", own));
    } else if (cannot_be_stored(option)) {
      options.not_stored.push_back(option.text());
    } else if (option.is_for_nvcc() && option.kind != CompilerOption::Kind::host_compiler) {
      options.stored.push_back(nvcc_spelling(option));
    }
  }
  return options;
}

std::string options_file(const Space& space) {
  const BuildOptions options = nvcc_options(space.options);
  std::string text;
  for (const std::string& option : options.stored) text += option + "\n";
  return text + fmt::format("-D{}={}\n", options_marker(space.name), marker_value(options));
}

std::string options_warning(const Space& space) {
  const BuildOptions options = nvcc_options(space.options);
  if (options.not_stored.empty()) return "";
  return fmt::format(
      "{0} was tuned with '{1}', which cannot be stored in tuned/{0}.options; pass it to your compiler "
      "yourself",
      space.name, fmt::join(options.not_stored, " "));
}

std::string options_guard(const Space& space) {
  const BuildOptions options = nvcc_options(space.options);
  std::string guard;
  if (!options.stored.empty()) {
    const std::string message =
        fmt::format("{0} was tuned with {1}; build with --options-file tuned/{0}.options", space.name,
                    fmt::join(options.stored, " "));
    guard += fmt::format("#if !defined({3}) && (!defined({0}) || {0} != {1})\n#error {2}\n#endif\n\n",
                         options_marker(space.name), marker_value(options), string_literal(message),
                         kernels_only_macro);
  }
  if (!options.not_stored.empty()) {
    guard += fmt::format("#pragma message({})\n\n", string_literal(options_warning(space)));
  }
  return guard;
}

}  // namespace autotune::codegen
