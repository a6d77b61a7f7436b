#include "space/compiler_option.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <regex>

namespace autotune {
namespace {

using OptionKind = CompilerOption::Kind;

struct KnownOption {
  std::string_view short_name;
  std::string_view long_name;
  OptionKind kind;
  bool takes_value = true;
};

constexpr auto known_options = std::to_array<KnownOption>({
    {"-D", "--define-macro", OptionKind::macro},
    {"-U", "--undefine-macro", OptionKind::macro},
    {"-std", "--std", OptionKind::code},
    {"-ftz", "--ftz", OptionKind::code},
    {"-fmad", "--fmad", OptionKind::code},
    {"-prec-div", "--prec-div", OptionKind::code},
    {"-prec-sqrt", "--prec-sqrt", OptionKind::code},
    {"-maxrregcount", "--maxrregcount", OptionKind::code},
    {"-Xptxas", "--ptxas-options", OptionKind::code},
    {"-rdc", "--relocatable-device-code", OptionKind::code},
    {"-Ofc", "--Ofast-compile", OptionKind::code},
    {"-use_fast_math", "--use_fast_math", OptionKind::code, false},
    {"-restrict", "--restrict", OptionKind::code, false},
    {"-extra-device-vectorization", "--extra-device-vectorization", OptionKind::code, false},
    {"-Xcicc", "--cicc-options", OptionKind::nvcc_code},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", OptionKind::nvcc_code, false},
    {"-expt-extended-lambda", "--expt-extended-lambda", OptionKind::nvcc_code, false},
    {"-extended-lambda", "--extended-lambda", OptionKind::nvcc_code, false},
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler", OptionKind::nvcc_code, false},
    {"-default-device", "--device-as-default-execution-space", OptionKind::nvrtc_code, false},
    {"-minimal", "--minimal", OptionKind::nvrtc_control, false},
    {"-no-cache", "--no-cache", OptionKind::nvrtc_control, false},
    {"-device-int128", "--device-int128", OptionKind::nvrtc_control, false},
    {"-device-float128", "--device-float128", OptionKind::nvrtc_control, false},
    {"-no-source-include", "--no-source-include", OptionKind::nvrtc_control, false},
    {"-time", "--time", OptionKind::nvrtc_control},
    {"-fdevice-time-trace", "--fdevice-time-trace", OptionKind::nvrtc_control},
    {"-G", "--device-debug", OptionKind::debugging, false},
    {"-lineinfo", "--generate-line-info", OptionKind::debugging, false},
    {"-arch", "--gpu-architecture", OptionKind::architecture},
    {"-code", "--gpu-code", OptionKind::architecture},
    {"-gencode", "--generate-code", OptionKind::architecture},
    {"-I", "--include-path", OptionKind::folder},
    {"-isystem", "--system-include", OptionKind::system_folder},
    {"-include", "--pre-include", OptionKind::pre_include},
    {"-optf", "--options-file", OptionKind::options_file},
    {"-ccbin", "--compiler-bindir", OptionKind::host_compiler},
    {"-O", "--optimize", OptionKind::host},
    {"-Xcompiler", "--compiler-options", OptionKind::host},
    {"-Xlinker", "--linker-options", OptionKind::host},
    {"-Xnvlink", "--nvlink-options", OptionKind::host},
    {"-Xfatbin", "--fatbin-options", OptionKind::host},
    {"-Xcudafe", "--cudafe-options", OptionKind::host},
    {"-o", "--output-file", OptionKind::host},
    {"-g", "--debug", OptionKind::host, false},
    {"-c", "--compile", OptionKind::host, false},
    {"-dc", "--device-c", OptionKind::code, false},
});

const KnownOption* find_known(std::string_view name) {
  const auto* found = std::ranges::find_if(known_options, [&](const KnownOption& known) {
    return known.short_name == name || known.long_name == name;
  });
  return found == known_options.end() ? nullptr : found;
}

/// The length of the option's name in the word.
size_t name_length(const std::string& word) {
  const size_t whole = std::min(word.find_first_of("= "), word.size());
  if (find_known(word.substr(0, whole)) != nullptr) return whole;
  for (const std::string_view glued : {"-D", "-U", "-I", "-O", "-isystem"}) {
    if (word.starts_with(glued)) return glued.size();
  }
  return whole;
}

/// NVRTC has many options for precompiled headers and for its built-in functions.
OptionKind kind_of_unlisted(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
  const bool is_control = name.starts_with("pch") || name.ends_with("-pch") || name.starts_with("builtin-");
  return is_control ? OptionKind::nvrtc_control : OptionKind::unknown;
}

}  // namespace

bool CompilerOption::is(std::string_view short_name) const {
  const KnownOption* known = find_known(name);
  return known != nullptr && known->short_name == short_name;
}

bool CompilerOption::is_old_dialect() const {
  return is("-std") && (value.starts_with("c++0") || value == "c++11" || value == "c++14");
}

bool CompilerOption::is_for_nvcc() const {
  return !is_old_dialect() && kind != Kind::nvrtc_code && kind != Kind::nvrtc_control &&
         kind != Kind::architecture;
}

bool CompilerOption::is_for_nvrtc() const {
  return kind != Kind::nvcc_code && kind != Kind::architecture && kind != Kind::host_compiler &&
         kind != Kind::host;
}

std::string CompilerOption::macro_name() const {
  return kind == Kind::macro ? value.substr(0, value.find_first_of("=(")) : "";
}

std::string CompilerOption::specific_architecture() const {
  static const std::regex specific(R"(_(\d+[af]))");
  std::smatch match;
  return kind == Kind::architecture && std::regex_search(value, match, specific) ? match.str(1) : "";
}

std::string CompilerOption::text() const {
  if (value.empty()) return name;
  return kind == Kind::macro || kind == Kind::folder ? std::string(find_known(name)->short_name) + value
                                                     : name + "=" + value;
}

std::optional<std::string> CompilerOption::nvcc_word() const {
  CompilerOption escaped = *this;
  if (kind == Kind::macro) {
    for (const auto& [plain, replacement] :
         {std::pair{"\\", R"(\\\\)"}, {"\"", "\\\""}, {",", "\\,"}, {"$", R"(\\$)"}, {"`", R"(\\`)"}})
      boost::replace_all(escaped.value, plain, replacement);
    return escaped.text();
  }
  // nvcc escapes a dollar sign itself, but only after -I.
  if (text().find_first_of(kind == Kind::folder ? "\"\\`\n" : "\"\\`\n$") != std::string::npos)
    return std::nullopt;
  if (names_path() && value.find(',') != std::string::npos) escaped.value = '"' + value + '"';
  return escaped.text();
}

std::vector<CompilerOption> parse_options(const std::vector<std::string>& words) {
  std::vector<CompilerOption> options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const size_t end = name_length(*word);
    CompilerOption option{word->substr(0, end),
                          word->substr(std::min(word->find_first_not_of("= ", end), word->size()))};
    const KnownOption* known = find_known(option.name);
    option.kind = known != nullptr ? known->kind : kind_of_unlisted(option.name);
    if (option.value.empty() && word + 1 != words.end() &&
        (known != nullptr ? known->takes_value : word->starts_with('-') && !word[1].starts_with('-')))
      option.value = *++word;
    // Apart from choosing what nvcc writes, -dc means the same as -rdc=true.
    options.push_back(option.is("-dc") ? CompilerOption{"-rdc", "true", OptionKind::code} : option);
  }
  return options;
}

}  // namespace autotune
