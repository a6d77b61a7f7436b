#include "codegen/check.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "codegen/cpp_text.hpp"
#include "codegen/spelling.hpp"
#include "space/code.hpp"

namespace autotune::codegen {
namespace {

using Names = std::set<std::string_view>;

/// Whether generated code defines this name in `tuned`, or uses it from inside a space's namespace.
bool is_taken_in_tuned(std::string_view name) {
  static const Names taken{"Buffer",      "cudaError_t", "cudaStream_t", "current_device", "detail",
                           "device_info", "DeviceInfo",  "gpu",          "LaunchShape",    "Match",
                           "Selection",   "std",         "to_string",    "tuned",          "Value"};
  return taken.contains(name);
}

/// Whether generated code defines this name in a space's namespace, which also holds the enums of word
/// parameters.
bool is_taken_in_space(std::string_view name) {
  static const Names taken{"best",     "dispatch",     "init_scratch",   "launch",    "Parameters",
                           "select",   "ScratchBytes", "scratch_bytes",  "Space",     "Visitor",
                           "no_lower", "no_upper",     "tuned_launcher", "tuned_rows"};
  return taken.contains(name) || is_taken_in_tuned(name);
}

bool is_taken_as_member(std::string_view name) {
  static const Names taken{"ConstantsOf", "is_valid",  "matched",   "Parameters",
                           "Selection",   "tuned_row", "tuned_word"};
  return taken.contains(name);
}

void check_usable(const Location& where, std::string_view kind, const std::string& name, bool is_taken) {
  const std::string_view reason = is_taken ? "is a name that the header needs" : unusable_because(name);
  if (!reason.empty()) throw InputError(where, fmt::format("the {} '{}' {}; rename it", kind, name, reason));
}

/// Detects two things in the spaces that would get the same generated name.
class GeneratedNames {
 public:
  void add(const Location& where, const std::string& generated, const std::string& origin) {
    const auto [earlier, is_new] = origins_.emplace(generated, origin);
    if (is_new) return;
    throw InputError(where, fmt::format("{} and {} would both become {} in the header; rename one",
                                        earlier->second, origin, generated));
  }

 private:
  std::map<std::string, std::string> origins_;
};

void check_parameter(const Space& space, const Parameter& parameter, GeneratedNames& macros) {
  const bool is_word = parameter.kind == ValueKind::word;
  check_usable(parameter.where, "parameter", parameter.name,
               is_taken_as_member(parameter.name) || (is_word && is_taken_in_space(parameter.name)));
  macros.add(parameter.where, parameter_macro(space, parameter),
             fmt::format("'{}' of {}", parameter.name, space.title()));
  if (!is_word) return;
  GeneratedNames enumerators;
  for (const int64_t word : parameter.values) {
    enumerators.add(parameter.where, parameter.name + "::" + enumerator_of(space, word),
                    fmt::format("'{}'", space.words.at(word)));
  }
}

void check_space(const Space& space, GeneratedNames& macros) {
  const Location where{space.file.string()};
  if (!space.instance.empty())
    check_usable(where, "instance", space.instance, is_taken_in_space(space.instance));

  if (space.has_macros() && !can_be_included(space.source.filename())) {
    throw InputError(where, fmt::format("no #include can name '{}'; rename the file", space.source.string()));
  }
  for (const Parameter& parameter : space.parameters) check_parameter(space, parameter, macros);
}

}  // namespace
}  // namespace autotune::codegen

namespace autotune {

void check_emittable(const std::vector<SpaceFile>& spaces) {
  codegen::GeneratedNames macros;
  macros.add({}, std::string(kernels_only_macro), "one of autotune's own macros");
  for (const SpaceFile& file : spaces) {
    const Location where{file.path.string()};
    codegen::check_usable(where, "space's name", file.name, codegen::is_taken_in_tuned(file.name));
    macros.add(where, codegen::options_marker(file.name), fmt::format("the space '{}'", file.name));
    for (const Space& space : file.instances) codegen::check_space(space, macros);
  }
}

}  // namespace autotune
