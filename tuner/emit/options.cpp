#include "emit/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>

#include "base/hash.hpp"
#include "emit/cpp_text.hpp"
#include "emit/spelling.hpp"
#include "space/compiler_option.hpp"

namespace autotune::codegen {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

/// Options that steer only NVRTC itself, or ask for what nvcc and the launcher have anyway.
bool is_needless(const CompilerOption& option) {
  if (is_one_of(option.name, {"-std", "--std"})) return is_one_of(option.value, {"c++03", "c++11", "c++14"});
  const std::string_view bare =
      std::string_view(option.name).substr(std::min(option.name.find_first_not_of('-'), option.name.size()));
  return bare.starts_with("pch") || bare.ends_with("-pch") || bare.starts_with("builtin-") ||
         is_one_of(bare, {"minimal", "no-cache", "device-int128", "device-float128", "no-source-include",
                          "instantiate-templates-in-pch", "time", "fdevice-time-trace"});
}

/// The build chooses architectures and folders, and nvcc has no default execution space.
bool cannot_be_carried(const CompilerOption& option) {
  const bool is_path = is_one_of(option.name, {"-include", "--pre-include"}) && option.value.starts_with('/');
  const auto breaks_file = [](unsigned char c) { return c < ' ' || c == '\\' || c == '$' || c == '`'; };
  return is_path || std::ranges::any_of(option.name + option.value, breaks_file) ||
         option.names_architecture() ||
         is_one_of(option.name, {"-default-device", "--device-as-default-execution-space"});
}

std::string nvcc_spelling(const CompilerOption& option) {
  if (option.value.empty()) return option.name;
  const bool is_macro = is_one_of(option.name, {"-D", "--define-macro"});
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

/// Changes with the options, so that an old copy of them is noticed.
std::string marker_value(const BuildOptions& options) {
  return "0x1" + hash_of_all(options.carried).substr(0, 6);
}

}  // namespace

BuildOptions nvcc_options(const std::vector<std::string>& nvrtc_options) {
  BuildOptions options;
  for (size_t i = 0; i < nvrtc_options.size(); ++i) {
    std::string text = nvrtc_options[i];
    const bool has_next = i + 1 < nvrtc_options.size();
    if (has_next &&
        (is_one_of(text, {"-Xptxas", "--ptxas-options"}) || !nvrtc_options[i + 1].starts_with('-'))) {
      text += " " + nvrtc_options[++i];
    }
    const CompilerOption option = cut_option(text);
    if (is_needless(option)) continue;
    if (cannot_be_carried(option)) {
      options.left_behind.push_back(text);
    } else {
      options.carried.push_back(nvcc_spelling(option));
    }
  }
  return options;
}

std::string options_file(const Space& space) {
  const BuildOptions options = nvcc_options(space.options);
  std::string text;
  for (const std::string& option : options.carried) text += option + "\n";
  return text + fmt::format("-D{}={}\n", options_marker(space.name), marker_value(options));
}

std::string options_warning(const Space& space) {
  const BuildOptions options = nvcc_options(space.options);
  if (options.left_behind.empty()) return "";
  return fmt::format(
      "{0} was tuned with '{1}', which tuned/{0}.options cannot carry; give your build the like", space.name,
      fmt::join(options.left_behind, " "));
}

std::string options_guard(const Space& space) {
  const BuildOptions options = nvcc_options(space.options);
  std::string guard;
  if (!options.carried.empty()) {
    const std::string message =
        fmt::format("{0} was tuned with {1}; build with --options-file tuned/{0}.options", space.name,
                    fmt::join(options.carried, " "));
    guard += fmt::format("#if !defined({0}) || {0} != {1}\n#error {2}\n#endif\n\n",
                         options_marker(space.name), marker_value(options), string_literal(message));
  }
  if (!options.left_behind.empty()) {
    guard += fmt::format("#pragma message({})\n\n", string_literal(options_warning(space)));
  }
  return guard;
}

}  // namespace autotune::codegen
